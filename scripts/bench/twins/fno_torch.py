"""Train one Fourier neural operator layer, gelu(spectral(u) + pointwise(u))."""

import torch
from torch import Tensor
from torch.fft import fftfreq, irfft2, rfft2, rfftfreq
from torch.nn.functional import gelu

torch.set_default_dtype(torch.float64)
batch, width, n, modes = 16, 4, 64, 8
epochs, rate_w, rate_p = 60, 40.0, 0.5

s = torch.arange(batch * width).reshape(batch, width, 1, 1)
x = 2 * torch.pi * torch.arange(n)[:, None] / n
y = x.T
u = torch.sin((1 + s % 5) * x + 0.7 * s + 1.5 * torch.cos((1 + s % 3) * y + 1.3 * s))
u += 0.5 * torch.cos((1 + s % 7) * y - (s % 4) * x + 0.1 * s**2)

kx = fftfreq(n, d=1 / n)[:, None]
ky = rfftfreq(n, d=1 / n)
propagator = torch.exp(-0.02 * (kx**2 + ky**2) - 1j * (0.3 * kx + 0.2 * ky))
target = gelu(irfft2(propagator * rfft2(u + 0.5 * u.roll(1, 1)), s=(n, n)))

rows = torch.cat([torch.arange(modes), torch.arange(n - modes, n)])


def layer(w: Tensor, p: Tensor, v: Tensor) -> Tensor:
    spectrum = rfft2(v)
    mixed = torch.zeros_like(spectrum)
    mixed[:, :, rows, :modes] = torch.einsum("bixy,ioxy->boxy", spectrum[:, :, rows, :modes], w)
    return gelu(irfft2(mixed, s=(n, n)) + torch.einsum("bixy,io->boxy", v, p))


def loss(w: Tensor, p: Tensor) -> Tensor:
    return ((layer(w, p, u) - target) ** 2).mean()


w = 0.05 * torch.exp(0.37j * torch.arange(width**2 * 2 * modes**2))
w = w.reshape(width, width, 2 * modes, modes).requires_grad_()
p = (0.1 * torch.eye(width)).requires_grad_()
for epoch in range(epochs):
    value = loss(w, p)
    slopes = torch.autograd.grad(value, (w, p))
    if epoch == 0:
        first = value.item()
    with torch.no_grad():
        w -= rate_w * slopes[0]
        p -= rate_p * slopes[1]

print(first)
print(loss(w, p).item())
print(torch.linalg.vector_norm(w).item())
print(w[0, 0, 1, 1].imag.item())
print(torch.trace(p).item())
