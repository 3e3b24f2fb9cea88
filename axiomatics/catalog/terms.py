"""The quantities that the catalogue's definitions are built from."""

from itertools import combinations
from typing import Any

Matrix = Any
Clusters = list[list[int]]


def pairs(d: Matrix) -> list[tuple[int, int]]:
    return list(combinations(range(len(d)), 2))


def within(d: Matrix, clusters: Clusters) -> list[Any]:
    return [d[edge] for c in clusters for edge in combinations(c, 2)]


def across(d: Matrix, a: list[int], b: list[int]) -> list[Any]:
    return [d[i, j] for i in a for j in b if i != j]


def between(d: Matrix, clusters: Clusters) -> list[Any]:
    return [d[i, j] for a, b in combinations(clusters, 2) for i in a for j in b]


def mean(values: list[Any]) -> Any:
    return sum(values) / len(values)


def k_means_loss(d: Matrix, clusters: Clusters) -> Any:
    """W: the sum over clusters of (sum of squared within distances) / size."""
    return sum(sum(x**2 for x in within(d, [c])) / len(c) for c in clusters)


def medoid(d: Matrix, cluster: list[int]) -> int:
    """The member with the least sum of distances to the others. A tie goes to the least number."""
    return min(cluster, key=lambda i: sum(across(d, [i], cluster)))
