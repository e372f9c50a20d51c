"""Basins of Newton's method for z^3 - 1. Only unconverged points are iterated."""

from typing import Any

import numpy as np

Array = Any  # NumPy's stubs lose the type of an array in arithmetic

n, limit, tolerance = 2400, 40, 1e-9


def abs2(u: Array) -> Array:
    return u.real**2 + u.imag**2


z = np.linspace(-1.63, 1.41, n)[None, :] + 1j * np.linspace(-1.37, 1.59, n)[:, None]
roots = np.exp(2j * np.pi * np.arange(3) / 3)
active = np.ones((n, n), dtype=bool)
count = np.zeros((n, n), dtype=np.int32)

for _ in range(limit):
    w = z[active]
    w2 = w * w
    step = (w2 * w - 1) / (3 * w2)
    z[active] = w - step
    count += active
    moving = np.zeros_like(active)
    moving[active] = abs2(step) > tolerance**2
    active = moving
    if not active.any():
        break

basin = np.full((n, n), -1)
for k in range(3):
    basin[~active & (abs2(z - roots[k]) < 1e-12)] = k
share = np.bincount(basin[basin >= 0]) / n**2
edge = (basin[1:, 1:] != basin[:-1, 1:]) | (basin[1:, 1:] != basin[1:, :-1])

for s in share:
    print(s)
print(count.mean())
print(edge.sum() / edge.size)
