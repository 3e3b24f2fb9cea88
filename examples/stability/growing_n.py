"""Two overlapping Gaussians of one size and variance, as both grow.

One cut is best, so stability climbs towards 1 although the overlap stays the same. Stability therefore
tells most about small and middling data sets. Each figure is a mean over several data sets.
"""

import numpy as np

from axiomatics.stability import assess


def cohesion_and_stability(size: int, data_sets: int = 12) -> np.ndarray:
    means = []
    for seed in range(data_sets):
        rng = np.random.default_rng(seed)
        points = np.vstack([rng.normal((0, 0), 1, (size, 2)), rng.normal((2.5, 0), 1, (size, 2))])
        found = assess(points, 2, samples=50, null_sets=0, pairs=0, references=0, seed=seed)
        means += [(cluster.cohesion.mean, cluster.stability.mean) for cluster in found[2].clusters]
    return np.mean(means, axis=0)


if __name__ == "__main__":
    print("cluster size  cohesion  stability")
    for size in (25, 50, 100, 200, 425, 1000):
        cohesion, stability = cohesion_and_stability(size)
        print(f"{size:12}  {cohesion:8.3f}  {stability:9.3f}")
