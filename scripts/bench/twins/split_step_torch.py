"""A vortex pair in a trapped condensate, by Strang split-step FFT."""

import torch
from torch import Tensor
from torch.fft import fft2, fftfreq, ifft2

torch.set_default_dtype(torch.float64)
n, box, g = 512, 24.0, 60.0
dt, steps = 0.002, 100
dx = box / n

axis = (torch.arange(n) - n // 2) * dx
x, y = torch.meshgrid(axis, axis, indexing="ij")
k = 2 * torch.pi * fftfreq(n, d=dx)
k2 = k[:, None] ** 2 + k[None, :] ** 2
V = 0.5 * (x**2 + 1.3 * y**2)


def integral(f: Tensor) -> float:
    return float(f.sum().item() * dx**2)


def abs2(u: Tensor) -> Tensor:
    return u.real**2 + u.imag**2


def cis(t: Tensor) -> Tensor:
    return torch.complex(t.cos(), t.sin())


def kick(u: Tensor, h: float) -> Tensor:
    return u * cis(-h * (V + g * abs2(u)))


psi = torch.complex(x - 1, y) * torch.complex(x + 1, -y) * torch.exp(-(x**2 + y**2) / 3 + 0.7j * x)
psi /= integral(abs2(psi)) ** 0.5

drift = cis(-0.5 * dt * k2)
psi = kick(psi, dt / 2)
for step in range(steps):
    psi = ifft2(drift * fft2(psi))
    psi = kick(psi, dt if step < steps - 1 else dt / 2)

density = abs2(psi)
assert abs(integral(density) - 1) < 1e-9, "the norm drifted"
print(integral(0.5 * k2 * abs2(fft2(psi, norm="ortho"))))
print(integral(V * density))
print(integral(0.5 * g * density**2))
print(integral(x * density))
print(density.max().item())
