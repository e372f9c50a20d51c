"""Parallel MRI: conjugate gradients on the undersampled k-space of several coils."""

import torch
from torch import Tensor
from torch.fft import fft2, fftfreq, ifft2
from torch.linalg import vector_norm

torch.set_default_dtype(torch.float64)
n, coils, iterations, damping = 320, 12, 50, 0.01
y, x = torch.meshgrid(torch.linspace(-1, 1, n), torch.linspace(-1, 1, n), indexing="ij")


def ellipse(cx: float, cy: float, a: float, b: float) -> Tensor:
    return (((x - cx) / a) ** 2 + ((y - cy) / b) ** 2 < 1).double()


phantom = ellipse(0, 0, 0.7, 0.9) - 0.6 * ellipse(0, 0.02, 0.62, 0.82)
phantom += 0.3 * ellipse(0.25, -0.1, 0.15, 0.35) - 0.2 * ellipse(-0.25, 0.2, 0.2, 0.3)
truth = torch.polar(torch.ones(n, n), 0.8 * x * y) * phantom

turn = (2 * torch.pi * torch.arange(coils) / coils).reshape(coils, 1, 1)
offset = torch.complex(x - 1.5 * turn.cos(), y - 1.5 * turn.sin())
maps = torch.polar(offset.abs() ** -2, offset.angle() - turn)
maps /= vector_norm(maps, dim=0)
conjugates = maps.conj().resolve_conj()
mask = ((torch.arange(n) % 3 == 0) | (fftfreq(n).abs() < 0.04))[:, None]


def encode(u: Tensor) -> Tensor:
    return mask * fft2(maps * u, norm="ortho")


def decode(k: Tensor) -> Tensor:
    return (conjugates * ifft2(k, norm="ortho")).sum(dim=0)


def inner(u: Tensor, v: Tensor) -> Tensor:
    return torch.vdot(u.flatten(), v.flatten()).real


data = encode(truth)
image = torch.zeros_like(truth)
residual = decode(data)
direction = residual.clone()
energy = inner(residual, residual)
for _ in range(iterations):
    mapped = decode(encode(direction)) + damping * direction
    stride = energy / inner(direction, mapped)
    image += stride * direction
    residual -= stride * mapped
    previous, energy = energy, inner(residual, residual)
    direction = residual + energy / previous * direction

print((vector_norm(image - truth) / vector_norm(truth)).item())
print(vector_norm(encode(image) - data).item())
print(image.abs().mean().item())
print(image.abs().max().item())
print(image[n // 3, n // 3].angle().item())
