"""Parametrised families, whose parameters z3 solves for when no catalogue entry will do.

On given distances, what a member returns is decided by comparisons that are linear in its parameters.
"""

from collections.abc import Sequence
from itertools import combinations
from typing import Any

from axiomatics import clustering, measure, partitions
from axiomatics.catalog.functions import components, single_linkage
from axiomatics.catalog.measures import dunn
from axiomatics.catalog.terms import Clusters, Matrix, pairs


def least_connecting(d: Matrix) -> Any:
    """The least threshold at which the edges connect all points: the widest gap between two halves."""
    halves = (p.clusters for p in partitions(len(d), 2))
    return max(min(d[i][j] for i in one for j in other) for one, other in halves)


def landmarks(d: Matrix) -> Sequence[Any]:
    """What the parameters r, least, greatest and connecting multiply, each worked out only when called."""
    lengths = [d[i][j] for i, j in combinations(range(len(d)), 2)]
    return lambda: 1, lambda: min(lengths), lambda: max(lengths), lambda: least_connecting(d)


@clustering(name="threshold-rule")
def threshold_rule(
    d: Matrix,
    k: int = 2,
    r: float = 0,
    least: float = 0,
    greatest: float = 0,
    connecting: float = 0,
    strict: bool = False,
    split_ties: bool = False,
    points: int = 0,
) -> list[int]:
    """The components of the edges up to a threshold, or below it if strict.

    The threshold is r, plus multiples of the least distance, of the greatest, and of the least threshold that
    connects all points. With split_ties, all singletons are returned when all distances are equal.
    On fewer than `points` points it is single linkage into k clusters, and otherwise it ignores k.
    """
    if len(d) < points:
        return single_linkage(d, k)
    lengths = [d[edge] for edge in pairs(d)]
    if split_ties and min(lengths) == max(lengths):
        return list(range(len(d)))
    weights = (r, least, greatest, connecting)
    bound = sum(weight * landmark() for weight, landmark in zip(weights, landmarks(d)) if weight)
    return components(len(d), [e for e in pairs(d) if (d[e] < bound if strict else d[e] <= bound)])


def separation(d: Matrix, clusters: Clusters) -> Any:
    """Dunn's index, taken into the interval from 0 to 1."""
    return 1 - 1 / (1 + dunn(d, clusters))


@measure("higher", name="linear-score")
def linear_score(
    d: Matrix, clusters: Clusters, offset: float = 0, per_cluster: float = 0, separated: float = 0
) -> Any:
    """An offset, plus multiples of the number of clusters and of Dunn's index taken into (0, 1)."""
    return offset + per_cluster * len(clusters) + (separated * separation(d, clusters) if separated else 0)
