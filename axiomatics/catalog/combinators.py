"""New measures from old ones."""

from collections.abc import Callable
from itertools import combinations
from typing import Any

import numpy as np

from axiomatics import Candidate, InputError, measure
from axiomatics.catalog.terms import Clusters, Matrix, mean
from axiomatics.core.forms import Form
from axiomatics.core.kinds import Kind


def _on_clusters(base: Callable[..., Any]) -> Callable[[Matrix, Clusters], Any]:
    """The measure as a function of clusters, even if it takes labels."""

    def by_labels(d: Matrix, clusters: Clusters) -> Any:
        home = {i: label for label, cluster in enumerate(clusters) for i in cluster}
        return base(d, np.array([home[i] for i in range(len(d))]))

    return by_labels if isinstance(base, Candidate) and Form.LABELS in base.takes else base


def _over_subsets(aggregate: Callable[[list[Any]], Any], word: str, base: Candidate, k: int) -> Candidate:
    if not isinstance(base, Candidate) or base.kind is not Kind.MEASURE or not base.better or k < 2:
        raise InputError(f"{word}_over_subsets takes a measure and a number of clusters of at least 2")
    on_points, score = base.takes_points, _on_clusters(base)

    @measure(base.better, name=f"{word}-{base.name}-over-{k}", takes=base.takes[:1])
    def derived(d: Matrix, clusters: Clusters) -> Any:
        scores = []
        for chosen in combinations(clusters, k):
            points = sorted(i for c in chosen for i in c)
            if len(points) > k:
                part = d[points] if on_points else d[np.ix_(points, points)]
                scores.append(score(part, [[points.index(i) for i in c] for c in chosen]))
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
    takes, score = loss.takes[:1] if isinstance(loss, Candidate) else None, _on_clusters(loss)

    @measure("lower", name=name or f"normalized-{own_name}", takes=takes)
    def derived(d: Matrix, clusters: Clusters) -> Any:
        """The loss of the partition / the loss of the single cluster."""
        return score(d, clusters) / score(d, [list(range(len(d)))])

    return derived
