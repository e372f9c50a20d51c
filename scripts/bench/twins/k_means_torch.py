"""Cluster points by Lloyd's algorithm, from centres that are picked farthest first."""

import torch
from torch import Tensor

torch.set_default_dtype(torch.float64)
count, features, clusters, rounds = 100000, 16, 24, 60


def noise(rows: int, salt: int) -> Tensor:
    i = torch.arange(salt, salt + rows * features).reshape(rows, features)
    return (i * i % 1000003 * 7919 + i * 104729) % 1000003 / 1000003 - 0.5


sources = 2 * noise(40, 5)
points = sources[torch.arange(count) % 40] + noise(count, 1000) + noise(count, 777777)
points = (points - points.mean(dim=0)) / points.std(dim=0)

centres = torch.zeros(clusters, features)
nearest = torch.full((count,), torch.inf)
pick = 0
for j in range(clusters):
    centres[j] = points[pick]
    nearest = torch.minimum(nearest, (points - centres[j]).square().sum(dim=1))
    pick = int(nearest.argmax())

for _ in range(rounds):
    labels = torch.addmm(centres.square().sum(dim=1), points, centres.T, alpha=-2).argmin(dim=1)
    sizes = torch.bincount(labels, minlength=clusters)
    centres = torch.zeros(clusters, features).index_add_(0, labels, points) / sizes[:, None]

distances = torch.linalg.vector_norm(points - centres[labels], dim=1)
print(distances.square().mean().item())
print(distances.quantile(0.9).item())
print(sizes.min().item())
print(sizes.max().item())
print(torch.linalg.norm(centres).item())
