"""Published quality measures that need centroids, and so take points."""

import math
from itertools import combinations, permutations
from typing import Any

from axiomatics import measure
from axiomatics.catalog.terms import Clusters, Matrix, mean


def centroid(X: Matrix, cluster: list[int]) -> Any:
    return X[cluster].mean(axis=0)


def radii(X: Matrix, cluster: list[int]) -> list[Any]:
    """The distance of each member from the centroid."""
    centre = centroid(X, cluster)
    return [math.dist(X[i], centre) for i in cluster]


def separations(X: Matrix, clusters: Clusters) -> list[Any]:
    return [math.dist(*pair) for pair in combinations([centroid(X, c) for c in clusters], 2)]


@measure("lower", name="davies-bouldin", takes="points")
def davies_bouldin(X: Matrix, clusters: Clusters) -> Any:
    """Mean over clusters of the greatest (sum of two mean radii) / (distance between the two centroids)."""
    centres, spreads = [centroid(X, c) for c in clusters], [mean(radii(X, c)) for c in clusters]
    gaps = {(a, b): math.dist(centres[a], centres[b]) for a, b in permutations(range(len(clusters)), 2)}
    if min(gaps.values()) == 0:
        return None
    likeness = {(a, b): (spreads[a] + spreads[b]) / gap for (a, b), gap in gaps.items()}
    return mean([max(x for (a, _), x in likeness.items() if a == own) for own in range(len(clusters))])


@measure("lower", name="xie-beni", takes="points")
def xie_beni(X: Matrix, clusters: Clusters) -> Any:
    """Mean squared distance to the own centroid / least squared distance between two centroids."""
    closest = min(x**2 for x in separations(X, clusters))
    return None if closest == 0 else mean([r**2 for c in clusters for r in radii(X, c)]) / closest


@measure("higher", name="pbm", takes="points")
def pbm(X: Matrix, clusters: Clusters) -> Any:
    """(E1 / Ek × greatest distance between centroids / k)², where E sums the distances to the centroids."""
    whole, parts = sum(radii(X, list(range(len(X))))), sum(sum(radii(X, c)) for c in clusters)
    return (whole / parts * max(separations(X, clusters)) / len(clusters)) ** 2
