"""New measures from old ones."""

from collections.abc import Callable
from itertools import combinations
from typing import Any

import numpy as np

from axiomatics import Candidate, InputError, measure
from axiomatics.catalog.terms import Clusters, Matrix, mean


def _over_subsets(aggregate: Callable[[list[Any]], Any], word: str, base: Candidate, k: int) -> Candidate:
    if not isinstance(base, Candidate) or base.better is None or k < 2:
        raise InputError(f"{word}_over_subsets takes a measure and a number of clusters of at least 2")

    @measure(base.better, name=f"{word}-{base.name}-over-{k}")
    def derived(d: Matrix, clusters: Clusters) -> Any:
        scores = []
        for chosen in combinations(clusters, k):
            points = sorted(i for c in chosen for i in c)
            if len(points) > k:
                scores.append(base(d[np.ix_(points, points)], [[points.index(i) for i in c] for c in chosen]))
        return None if not scores or any(score is None for score in scores) else aggregate(scores)

    return derived


def min_over_subsets(base: Candidate, k: int = 2) -> Candidate:
    """The least score of any k of the clusters taken alone.

    Subsets of singletons only are skipped. It is undefined with fewer than k clusters, or where the
    base measure is undefined on a subset. The same holds for the greatest and the mean.
    """
    return _over_subsets(min, "min", base, k)


def max_over_subsets(base: Candidate, k: int = 2) -> Candidate:
    """The greatest score of any k of the clusters taken alone."""
    return _over_subsets(max, "max", base, k)


def mean_over_subsets(base: Candidate, k: int = 2) -> Candidate:
    """The mean score over all ways to take k of the clusters alone."""
    return _over_subsets(mean, "mean", base, k)


def normalized(loss: Callable[[Matrix, Clusters], Any], name: str | None = None) -> Candidate:
    """The measure that divides a loss by the loss of the single cluster. Lower is better."""
    own_name = loss.name if isinstance(loss, Candidate) else loss.__name__.replace("_", "-")

    @measure("lower", name=name or f"normalized-{own_name}")
    def derived(d: Matrix, clusters: Clusters) -> Any:
        """The loss of the partition / the loss of the single cluster."""
        return loss(d, clusters) / loss(d, [list(range(len(d)))])

    return derived
