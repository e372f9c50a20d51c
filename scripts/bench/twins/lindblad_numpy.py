"""A driven, damped Jaynes-Cummings system: RK4 on the Lindblad master equation."""

from typing import Any

import numpy as np

Array = Any  # NumPy's stubs lose the type of an array in arithmetic

levels = 8
g, detuning, drive = 1.0, 0.3, 0.2
kappa, gamma, dephasing = 0.12, 0.05, 0.02
dt, steps = 0.002, 20000

a = np.kron(np.diag(np.sqrt(np.arange(1, levels)), 1), np.eye(2))
sm = np.kron(np.eye(levels), [[0, 1], [0, 0]])
photons = a.T @ a
excited = sm.T @ sm
H = detuning * excited + g * (a.T @ sm + sm.T @ a) + drive * (a + a.T)

L = np.array([kappa**0.5 * a, gamma**0.5 * sm, dephasing**0.5 * excited], dtype=complex)
Ld = L.conj().transpose(0, 2, 1).copy()
K = -1j * H - 0.5 * (Ld @ L).sum(0)
Kd = K.conj().T.copy()


def rhs(r: Array) -> Array:
    return K @ r + r @ Kd + (L @ r @ Ld).sum(0)


def expect(op: Array, r: Array) -> float:
    return float(np.trace(op @ r).real)


rho = np.zeros((2 * levels, 2 * levels), dtype=complex)
rho[5, 5] = 1
emitted = 0.0
for step in range(steps):
    k1 = rhs(rho)
    k2 = rhs(rho + dt / 2 * k1)
    k3 = rhs(rho + dt / 2 * k2)
    k4 = rhs(rho + dt * k3)
    rho += dt / 6 * (k1 + 2 * k2 + 2 * k3 + k4)
    if step % 10 == 9:
        emitted += 10 * dt * kappa * expect(photons, rho)
assert abs(np.trace(rho) - 1) < 1e-9, "the trace drifted"

p = np.linalg.eigvalsh(np.einsum("nanb->ab", rho.reshape(levels, 2, levels, 2)))
print(expect(photons, rho))
print(expect(excited, rho))
print(expect(rho, rho))
print(-(p * np.log2(p)).sum())
print(emitted)
