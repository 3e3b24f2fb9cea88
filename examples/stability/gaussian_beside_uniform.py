"""A Gaussian beside a uniform law, cut in three.

The partition as a whole scores high. Cluster by cluster, only the Gaussian stands out from the null sets:
the other two are halves of the uniform law, and trade objects across an arbitrary border. Each figure is
a median over several data sets.
"""

import numpy as np

from axiomatics.stability import assess

SUBJECTS = ("Gaussian", "a uniform half", "the other half", "partition")


def stability_and_p(data_sets: int = 11, null_sets: int = 99) -> np.ndarray:
    """One row for each of SUBJECTS."""
    rows = []
    for seed in range(data_sets):
        rng = np.random.default_rng(seed)
        # Clusters are numbered by their first object, so the Gaussian's is cluster 0.
        points = np.vstack([rng.normal((-4, 2), 0.6, (70, 2)), rng.uniform((0, 0), (5, 4), (130, 2))])
        result = assess(points, 3, samples=100, null_sets=null_sets, pairs=0, references=0, seed=seed)[3]
        rows.append([(each.stability.mean, each.stability.p_value) for each in (*result.clusters, result)])
    return np.median(rows, axis=0)


if __name__ == "__main__":
    print("                stability     p")
    for name, (stability, p) in zip(SUBJECTS, stability_and_p()):
        print(f"{name:14}  {stability:9.3f}  {p:.2f}")
