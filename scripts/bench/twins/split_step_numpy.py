"""A vortex pair in a trapped condensate, by Strang split-step FFT."""

from typing import Any

import numpy as np
from numpy.fft import fft2, fftfreq, ifft2

Array = Any  # NumPy's stubs lose the type of an array in arithmetic

n, box, g = 512, 24.0, 60.0
dt, steps = 0.002, 100
dx = box / n

axis = (np.arange(n) - n // 2) * dx
x, y = np.meshgrid(axis, axis, indexing="ij")
k = 2 * np.pi * fftfreq(n, d=dx)
k2 = k[:, None] ** 2 + k[None, :] ** 2
V = 0.5 * (x**2 + 1.3 * y**2)


def integral(f: Array) -> float:
    return float(f.sum() * dx**2)


def abs2(u: Array) -> Array:
    return u.real**2 + u.imag**2


def kick(u: Array, h: float) -> Array:
    return u * np.exp(-1j * h * (V + g * abs2(u)))


psi = (x - 1 + 1j * y) * (x + 1 - 1j * y) * np.exp(-(x**2 + y**2) / 3 + 0.7j * x)
psi /= np.sqrt(integral(abs2(psi)))

drift = np.exp(-0.5j * dt * k2)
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
print(density.max())
