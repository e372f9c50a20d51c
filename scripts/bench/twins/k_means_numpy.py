"""Cluster points by Lloyd's algorithm, from centres that are picked farthest first."""

from typing import Any

import numpy as np

Array = Any  # NumPy's stubs lose the type of an array in arithmetic

count, features, clusters, rounds = 100000, 16, 24, 60


def noise(rows: int, salt: int) -> Array:
    i = np.arange(rows * features).reshape(rows, features) + salt
    return (i * i % 1000003 * 7919 + i * 104729) % 1000003 / 1000003 - 0.5


sources = 2 * noise(40, 5)
points = sources[np.arange(count) % 40] + noise(count, 1000) + noise(count, 777777)
points = (points - points.mean(axis=0)) / points.std(axis=0, ddof=1)

centres: Array = np.zeros((clusters, features))
nearest = np.full(count, np.inf)
pick = 0
for j in range(clusters):
    centres[j] = points[pick]
    nearest = np.minimum(nearest, ((points - centres[j]) ** 2).sum(axis=1))
    pick = int(nearest.argmax())

columns = points.T.copy()
for _ in range(rounds):
    labels = ((centres**2).sum(axis=1) - 2 * (points @ centres.T)).argmin(axis=1)
    sizes = np.bincount(labels, minlength=clusters)
    totals = [np.bincount(labels, column, clusters) for column in columns]
    centres = np.stack(totals, axis=1) / sizes[:, None]

distances = np.linalg.norm(points - centres[labels], axis=1)
print((distances**2).mean())
print(np.quantile(distances, 0.9))
print(sizes.min())
print(sizes.max())
print(np.linalg.norm(centres))
