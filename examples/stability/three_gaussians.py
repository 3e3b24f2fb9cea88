"""Three symmetric Gaussians cut in two stay unstable however many points there are.

The three ways to pair two of them are equally good, so the samples keep changing their minds. Move one
Gaussian outwards and one cut is best: then more points do bring stability. Any one data set leans a
little by chance, so each figure is a mean over several.
"""

import numpy as np

from axiomatics.stability import assess

ANGLES = 2 * np.pi * np.arange(3) / 3
CORNERS = 4 * np.column_stack([np.sin(ANGLES), np.cos(ANGLES)])


def stability(n: int, stretch: float, data_sets: int = 12) -> float:
    centres = CORNERS * [[stretch], [1], [1]]
    means = []
    for seed in range(data_sets):
        points = np.repeat(centres, n // 3, axis=0) + np.random.default_rng(seed).normal(size=(n, 2))
        found = assess(points, 2, samples=50, null_sets=0, pairs=0, references=0, seed=seed)
        means.append(found[2].stability.mean)
    return float(np.mean(means))


if __name__ == "__main__":
    print("     n  symmetric  one 4% further out")
    for n in (90, 300, 3000, 30_000):
        print(f"{n:6}  {stability(n, 1.0):9.3f}  {stability(n, 1.04):18.3f}")
