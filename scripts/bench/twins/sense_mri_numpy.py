"""Parallel MRI: conjugate gradients on the undersampled k-space of several coils."""

from typing import Any

import numpy as np
from numpy.fft import fft2, fftfreq, ifft2
from numpy.linalg import norm

Array = Any  # NumPy's stubs lose the type of an array in arithmetic

n, coils, iterations, damping = 320, 12, 50, 0.01
y, x = np.meshgrid(np.linspace(-1, 1, n), np.linspace(-1, 1, n), indexing="ij")


def ellipse(cx: float, cy: float, a: float, b: float) -> Array:
    return (((x - cx) / a) ** 2 + ((y - cy) / b) ** 2 < 1).astype(float)


phantom = ellipse(0, 0, 0.7, 0.9) - 0.6 * ellipse(0, 0.02, 0.62, 0.82)
phantom += 0.3 * ellipse(0.25, -0.1, 0.15, 0.35) - 0.2 * ellipse(-0.25, 0.2, 0.2, 0.3)
truth = phantom * np.exp(0.8j * x * y)

turn = (2 * np.pi * np.arange(coils) / coils).reshape(coils, 1, 1)
offset = x - 1.5 * np.cos(turn) + 1j * (y - 1.5 * np.sin(turn))
maps = np.exp(1j * (np.angle(offset) - turn)) / abs(offset) ** 2
maps /= norm(maps, axis=0)
conjugates = maps.conj()
mask = ((np.arange(n) % 3 == 0) | (abs(fftfreq(n)) < 0.04))[:, None]


def encode(u: Array) -> Array:
    return mask * fft2(maps * u, norm="ortho")


def decode(k: Array) -> Array:
    return (conjugates * ifft2(k, norm="ortho")).sum(axis=0)


data = encode(truth)
image = np.zeros_like(truth)
residual = decode(data)
direction = residual.copy()
energy = np.vdot(residual, residual).real
for _ in range(iterations):
    mapped = decode(encode(direction)) + damping * direction
    stride = energy / np.vdot(direction, mapped).real
    image += stride * direction
    residual -= stride * mapped
    previous, energy = energy, np.vdot(residual, residual).real
    direction = residual + energy / previous * direction

print(norm(image - truth) / norm(truth))
print(norm(encode(image) - data))
print(abs(image).mean())
print(abs(image).max())
print(np.angle(image[n // 3, n // 3]))
