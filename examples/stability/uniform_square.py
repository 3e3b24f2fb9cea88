"""Uniform points have no clusters, and yet they can score high. The p-value shows it.

A square has one best cut in four, which nearly every sample finds. It has four equally good cuts in three,
so there the score depends on how far the data set happens to lean towards one.
"""

import numpy as np

from axiomatics.stability import Estimate, assess


def stability(seed: int, k: int, null_sets: int = 99) -> Estimate:
    points = np.random.default_rng(seed).random((300, 2))
    return assess(points, k, samples=100, null_sets=null_sets, pairs=0, references=0, seed=seed)[k].stability


if __name__ == "__main__":
    print("data set  k = 3     p  k = 4     p")
    for seed in range(10):
        print(f"{seed:8}", *(f" {e.mean:.3f}  {e.p_value:.2f}" for e in (stability(seed, k) for k in (3, 4))))
