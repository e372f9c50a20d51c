"""Basins of Newton's method for z^3 - 1. Only unconverged points are iterated."""

import torch
from torch import Tensor

torch.set_default_dtype(torch.float64)
n, limit, tolerance = 2400, 40, 1e-9


def abs2(u: Tensor) -> Tensor:
    return u.real**2 + u.imag**2


z = torch.complex(torch.linspace(-1.63, 1.41, n)[None, :], torch.linspace(-1.37, 1.59, n)[:, None])
roots = torch.exp(2j * torch.pi * torch.arange(3) / 3)
active = torch.ones(n, n, dtype=torch.bool)
count = torch.zeros(n, n, dtype=torch.int32)

for _ in range(limit):
    w = z.masked_select(active)
    w2 = w * w
    step = (w2 * w - 1) / (3 * w2)
    z.masked_scatter_(active, w - step)
    count += active
    active = active.masked_scatter(active, abs2(step) > tolerance**2)
    if not active.any():
        break

basin = torch.full((n, n), -1)
for k in range(3):
    basin[~active & (abs2(z - roots[k]) < 1e-12)] = k
share = torch.bincount(basin[basin >= 0]) / n**2
edge = (basin[1:, 1:] != basin[:-1, 1:]) | (basin[1:, 1:] != basin[1:, :-1])

for s in share:
    print(s.item())
print(count.double().mean().item())
print(edge.sum().item() / edge.numel())
