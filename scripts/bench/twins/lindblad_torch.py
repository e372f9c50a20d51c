"""A driven, damped Jaynes-Cummings system: RK4 on the Lindblad master equation."""

import torch
from torch import Tensor

torch.set_default_dtype(torch.float64)
levels = 8
g, detuning, drive = 1.0, 0.3, 0.2
kappa, gamma, dephasing = 0.12, 0.05, 0.02
dt, steps = 0.002, 20000

a = torch.kron(torch.diag(torch.arange(1, levels).sqrt(), 1), torch.eye(2)).cdouble()
sm = torch.kron(torch.eye(levels), torch.tensor([[0.0, 1], [0, 0]])).cdouble()
photons = a.H @ a
excited = sm.H @ sm
H = detuning * excited + g * (a.H @ sm + sm.H @ a) + drive * (a + a.H)

L = torch.stack([kappa**0.5 * a, gamma**0.5 * sm, dephasing**0.5 * excited])
Ld = L.mH.resolve_conj().contiguous()
K = -1j * H - 0.5 * (Ld @ L).sum(0)
Kd = K.H.resolve_conj().contiguous()


def rhs(r: Tensor) -> Tensor:
    return K @ r + r @ Kd + (L @ r @ Ld).sum(0)


def expect(op: Tensor, r: Tensor) -> float:
    return float(torch.trace(op @ r).real.item())


rho = torch.zeros(2 * levels, 2 * levels, dtype=torch.cdouble)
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
assert abs(torch.trace(rho) - 1) < 1e-9, "the trace drifted"

p = torch.linalg.eigvalsh(torch.einsum("nanb->ab", rho.reshape(levels, 2, levels, 2)))
print(expect(photons, rho))
print(expect(excited, rho))
print(expect(rho, rho))
print(-(p * p.log2()).sum().item())
print(emitted)
