"""Flow past a cylinder in a periodic channel, by the D2Q9 lattice Boltzmann method."""

import torch
from torch import Tensor

torch.set_default_dtype(torch.float64)
width, height, steps = 400, 100, 600
relaxation, inflow = 0.6, 0.08

moves = [(0, 0), (1, 0), (0, 1), (-1, 0), (0, -1), (1, 1), (-1, 1), (-1, -1), (1, -1)]
cx, cy = torch.tensor(moves).double().T[:, :, None, None]
weights = torch.tensor([16, 4, 4, 4, 4, 1, 1, 1, 1])[:, None, None] / 36
opposite = torch.tensor([0, 3, 4, 1, 2, 7, 8, 5, 6])

y, x = torch.meshgrid(torch.arange(height), torch.arange(width), indexing="ij")
solid = (x - width / 4) ** 2 + (y - height / 2 - 1) ** 2 < (height / 8) ** 2


def equilibrium(density: Tensor, ux: Tensor, uy: Tensor) -> Tensor:
    along = 3 * (cx * ux + cy * uy)
    return weights * density * (1 + along + 0.5 * along**2 - 1.5 * (ux**2 + uy**2))


ripple = 0.1 * inflow * torch.sin(2 * torch.pi * x / width)
f = equilibrium(torch.ones(height, width), torch.tensor(inflow), ripple)
for _ in range(steps):
    density = f.sum(dim=0)
    ux = (cx * f).sum(dim=0) / density
    uy = (cy * f).sum(dim=0) / density
    relaxed = torch.lerp(f, equilibrium(density, ux, uy), 1 / relaxation)
    f = torch.where(solid, f[opposite], relaxed)
    for i, move in enumerate(moves):
        f[i] = f[i].roll(move, dims=(1, 0))

vorticity = uy.roll(-1, 1) - uy.roll(1, 1) - ux.roll(-1, 0) + ux.roll(1, 0)
print(ux[~solid].mean().item())
print(density[~solid].std().item())
print(torch.hypot(ux, uy).max().item())
print((vorticity[~solid] ** 2).sum().item())
print(uy[height // 2, width // 2].item())
