"""Two Gaussians of one variance, as only the second grows.

k-means favours clusters of like size. Once the second Gaussian is large enough, halving it competes with
setting the first apart, and stability falls. Each figure is a mean over several data sets.
"""

import numpy as np

from axiomatics.stability import assess

FIRST_SIZE = 25


def stability(size: int, data_sets: int = 12) -> float:
    means = []
    for seed in range(data_sets):
        rng = np.random.default_rng(seed)
        points = np.vstack([rng.normal((0, 0), 1, (FIRST_SIZE, 2)), rng.normal((4, 0), 1, (size, 2))])
        found = assess(points, 2, samples=50, null_sets=0, pairs=0, references=0, seed=seed)
        means.append(found[2].stability.mean)
    return float(np.mean(means))


if __name__ == "__main__":
    print("second size  stability")
    for size in (25, 100, 200, 300, 400, 500, 700):
        print(f"{size:11}  {stability(size):9.3f}")
