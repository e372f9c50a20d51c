"""Flow past a cylinder in a periodic channel, by the D2Q9 lattice Boltzmann method."""

from typing import Any

import numpy as np

Array = Any  # NumPy's stubs lose the type of an array in arithmetic

width, height, steps = 400, 100, 600
relaxation, inflow = 0.6, 0.08

moves = [(0, 0), (1, 0), (0, 1), (-1, 0), (0, -1), (1, 1), (-1, 1), (-1, -1), (1, -1)]
cx, cy = np.array(moves, float).T[:, :, None, None]
weights = np.array([16, 4, 4, 4, 4, 1, 1, 1, 1])[:, None, None] / 36
opposite = [0, 3, 4, 1, 2, 7, 8, 5, 6]

y, x = np.mgrid[:height, :width]
solid = (x - width / 4) ** 2 + (y - height / 2 - 1) ** 2 < (height / 8) ** 2


def equilibrium(density: Array, ux: Array, uy: Array) -> Array:
    along = 3 * (cx * ux + cy * uy)
    return weights * density * (1 + along + 0.5 * along**2 - 1.5 * (ux**2 + uy**2))


f = equilibrium(np.ones((height, width)), inflow, 0.1 * inflow * np.sin(2 * np.pi * x / width))
for _ in range(steps):
    density = f.sum(axis=0)
    ux = (cx * f).sum(axis=0) / density
    uy = (cy * f).sum(axis=0) / density
    relaxed = f + (equilibrium(density, ux, uy) - f) / relaxation
    f = np.where(solid, f[opposite], relaxed)
    for i, move in enumerate(moves):
        f[i] = np.roll(f[i], move, axis=(1, 0))

vorticity = np.roll(uy, -1, 1) - np.roll(uy, 1, 1) - np.roll(ux, -1, 0) + np.roll(ux, 1, 0)
print(ux[~solid].mean())
print(density[~solid].std(ddof=1))
print(np.hypot(ux, uy).max())
print((vorticity[~solid] ** 2).sum())
print(uy[height // 2, width // 2])
