"""A wide Gaussian of 100 points beside a narrow one of 200.

With two clusters, both have the same isolation. Only cohesion tells them apart: the border runs through
the edge of the wide Gaussian, whose cluster loses the larger share of its objects across it. Each figure
is a mean over several data sets.
"""

import numpy as np

from axiomatics.stability import assess


def measures(data_sets: int = 40) -> np.ndarray:
    """Isolation, cohesion and stability: one row for the wide Gaussian's cluster, one for the narrow."""
    rows = []
    for seed in range(data_sets):
        rng = np.random.default_rng(seed)
        points = np.vstack([rng.normal((0, 0), 1.5, (100, 2)), rng.normal((3, 0), 0.5, (200, 2))])
        result = assess(points, 2, samples=100, null_sets=0, pairs=0, references=0, seed=seed)[2]
        narrow = np.bincount(result.labels[100:]).argmax()
        clusters = result.clusters[1 - narrow], result.clusters[narrow]
        rows.append([(c.isolation.mean, c.cohesion.mean, c.stability.mean) for c in clusters])
    return np.mean(rows, axis=0)


if __name__ == "__main__":
    print("        isolation   cohesion  stability")
    for name, row in zip(("wide", "narrow"), measures()):
        print(f"{name:6}", *(f"{value:10.3f}" for value in row))
