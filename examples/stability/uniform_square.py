"""Uniform points have no clusters, and yet cut in three they often score high. The p-value shows it."""

import numpy as np

from axiomatics.stability import Estimate, assess


def stability(seed: int, null_sets: int = 99) -> Estimate:
    points = np.random.default_rng(seed).random((300, 2))
    return assess(points, 3, samples=100, null_sets=null_sets, pairs=0, references=0, seed=seed)[3].stability


if __name__ == "__main__":
    print("data set  stability     p")
    for seed in range(10):
        estimate = stability(seed)
        print(f"{seed:8}  {estimate.mean:9.3f}  {estimate.p_value:.2f}")
