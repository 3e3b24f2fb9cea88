"""On uniform data a p-value should be uniform: at most 0.05 in one data set of twenty, and so on.

A cluster is compared with the cluster nearest in size in each null set, so its p-values are measured too,
apart for the smallest and the largest cluster.
"""

from collections import defaultdict

import numpy as np

from axiomatics.reports.terminal import progress
from axiomatics.stability import assess

LEVELS = (0.05, 0.1, 0.25, 0.5, 0.75)


def p_values(seed: int, n: int = 100, samples: int = 50, null_sets: int = 39) -> dict[str, float]:
    """The p-values of one set of uniform points in a square, at k = 3."""
    points = np.random.default_rng(seed).random((n, 2))
    result = assess(points, 3, samples=samples, null_sets=null_sets, pairs=0, references=0, seed=seed)[3]
    smallest, _, largest = sorted(result.clusters, key=lambda cluster: cluster.size)
    subjects = {"partition": result, "smallest cluster": smallest, "largest cluster": largest}
    return {
        f"{name}, {measure}": getattr(subject, measure).p_value
        for name, subject in subjects.items()
        for measure in ("isolation", "cohesion", "stability")
    }


if __name__ == "__main__":
    data_sets, found = 400, defaultdict(list)
    with progress("data sets") as update:
        for seed in range(data_sets):
            for name, p in p_values(seed).items():
                found[name].append(p)
            update(seed + 1, data_sets)
    print(f"{'share with p at most':28}", *(f"{level:6.2f}" for level in LEVELS))
    for name, ps in found.items():
        print(f"{name:28}", *(f"{np.mean(np.array(ps) <= level):6.3f}" for level in LEVELS))
    errors = (np.sqrt(level * (1 - level) / data_sets) for level in LEVELS)
    print(f"{'standard error':28}", *(f"{error:6.3f}" for error in errors))
