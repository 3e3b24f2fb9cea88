"""Published clustering functions, written as a user would write them."""

from collections.abc import Callable, Iterable
from itertools import combinations
from typing import Any

from axiomatics import InputError, Partition, clustering, partitions
from axiomatics.catalog.terms import Clusters, Matrix, across, k_means_loss, pairs, within


def components(n: int, links: Iterable[tuple[int, int]]) -> list[int]:
    labels = list(range(n))
    for i, j in links:
        labels = [labels[i] if label == labels[j] else label for label in labels]
    return labels


def up_to(d: Matrix, bound: Any) -> list[int]:
    return components(len(d), [edge for edge in pairs(d) if d[edge] <= bound])


def agglomerate(d: Matrix, k: int, linkage: Callable[[list[int], list[int]], Any]) -> Clusters:
    """Merge the least (linkage, least member of A, least member of B) until k clusters remain."""
    clusters = [[i] for i in range(len(d))]
    while len(clusters) > k:
        a, b = min(combinations(clusters, 2), key=lambda pair: linkage(*pair))
        clusters = sorted([c for c in clusters if c not in (a, b)] + [sorted(a + b)])
    return clusters


def optimum(choices: Iterable[Partition], loss: Callable[[Clusters], Any]) -> Clusters:
    """The choice of least loss. A tie goes to the first label string: 000, 001, 010, 011, 012."""
    return min((p.clusters for p in choices), key=loss)


@clustering(name="single-linkage")
def single_linkage(d: Matrix, k: int = 2) -> list[int]:
    """Add edges in order of (distance, i, j) until k components remain."""
    labels, crossing = list(range(len(d))), pairs(d)
    for _ in range(len(d) - k):
        i, j = min(crossing, key=lambda edge: d[edge])
        labels = [labels[i] if label == labels[j] else label for label in labels]
        crossing = [(u, v) for u, v in crossing if labels[u] != labels[v]]
    return labels


@clustering(name="single-linkage-threshold")
def single_linkage_threshold(d: Matrix, r: float = 2) -> list[int]:
    """The components of the edges of length at most r."""
    return up_to(d, r)


@clustering(name="single-linkage-scale")
def single_linkage_scale(d: Matrix, alpha: float = 0.5) -> list[int]:
    """The components of the edges up to alpha times the greatest distance."""
    return up_to(d, alpha * max(d[edge] for edge in pairs(d)))


@clustering(name="single-linkage-min-ratio")
def single_linkage_min_ratio(d: Matrix, alpha: float = 2) -> list[int]:
    """The components of the edges up to alpha times the least distance."""
    return up_to(d, alpha * min(d[edge] for edge in pairs(d)))


@clustering(name="shortest-edges")
def shortest_edges(d: Matrix) -> list[int]:
    """All singletons if all distances are equal, else the components of the shortest edges."""
    lengths = [d[edge] for edge in pairs(d)]
    return list(range(len(d))) if min(lengths) == max(lengths) else up_to(d, min(lengths))


@clustering(name="complete-linkage")
def complete_linkage(d: Matrix, k: int = 2) -> Clusters:
    """Merge the two clusters whose greatest distance is least, until k remain."""
    return agglomerate(d, k, lambda a, b: max(across(d, a, b)))


@clustering(name="average-linkage")
def average_linkage(d: Matrix, k: int = 2) -> Clusters:
    """Merge the two clusters whose mean distance is least, until k remain."""
    return agglomerate(d, k, lambda a, b: sum(across(d, a, b)) / (len(a) * len(b)))


@clustering(name="ward")
def ward(d: Matrix, k: int = 2) -> Clusters:
    """Merge the two clusters that raise the k-means loss least, until k remain."""
    return agglomerate(d, k, lambda a, b: k_means_loss(d, [sorted(a + b)]) - k_means_loss(d, [a, b]))


@clustering(name="min-sum")
def min_sum(d: Matrix, k: int = 2) -> Clusters:
    """The k clusters with the least sum of within distances."""
    return optimum(partitions(len(d), k), lambda clusters: sum(within(d, clusters)))


@clustering(name="sum-of-pairs")
def sum_of_pairs(d: Matrix, antichain: str | None = None) -> Clusters:
    """The member of an antichain with the least sum of within distances; by default, of the largest."""
    n = len(d)
    if antichain is None:
        members = max((list(partitions(n, k)) for k in range(1, n + 1)), key=len)
    else:
        members = sorted({Partition.parse(text) for text in str(antichain).split(";")})
        if any(p.n != n for p in members):
            raise InputError(f"the antichain is not over {n} points. Give the matching --n.")
        for p, q in combinations(members, 2):
            if q.refines(p):
                raise InputError(f"that is not an antichain: {q} refines {p}")
    return optimum(members, lambda clusters: sum(within(d, clusters)))


@clustering(name="k-medoids")
def k_medoids(d: Matrix, k: int = 2) -> Clusters:
    """The k clusters with the least sum of distances to each cluster's best member."""

    def loss(clusters: Clusters) -> Any:
        return sum(min(sum(across(d, [centre], c)) for centre in c) for c in clusters)

    return optimum(partitions(len(d), k), loss)


@clustering(name="k-means")
def k_means(d: Matrix, k: int = 2) -> Clusters:
    """The k clusters with the least k-means loss, exactly."""
    return optimum(partitions(len(d), k), lambda clusters: k_means_loss(d, clusters))


def weight(d: Matrix, a: Iterable[int], b: Iterable[int]) -> Any:
    return sum(1 / d[i, j] for i in a for j in b if i != j)


def cut(d: Matrix, cluster: list[int]) -> Any:
    return weight(d, cluster, [j for j in range(len(d)) if j not in cluster])


@clustering(name="ratio-cut")
def ratio_cut(d: Matrix, k: int = 2) -> Clusters:
    """The k clusters with the least sum of cut weight / size, where an edge weighs 1 / distance."""
    return optimum(partitions(len(d), k), lambda clusters: sum(cut(d, c) / len(c) for c in clusters))


@clustering(name="normalized-cut")
def normalized_cut(d: Matrix, k: int = 2) -> Clusters:
    """The k clusters with the least sum of cut weight / volume, where an edge weighs 1 / distance."""

    def loss(clusters: Clusters) -> Any:
        return sum(cut(d, c) / weight(d, c, range(len(d))) for c in clusters)

    return optimum(partitions(len(d), k), loss)
