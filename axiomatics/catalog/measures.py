"""Published quality measures, written as a user would write them.

A representative set G holds one centre from each cluster.
"""

from collections.abc import Callable
from itertools import combinations, product
from typing import Any

from axiomatics import Candidate, measure
from axiomatics.catalog.combinators import normalized
from axiomatics.catalog.terms import Clusters, Matrix, across, between, k_means_loss, mean, medoid, within

Margins = list[tuple[int, Any, Any]]


def nearest_two(d: Matrix, clusters: Clusters, centres: tuple[int, ...]) -> Margins:
    """Each point, with its distances to its nearest centre and to the second nearest."""
    ranked = [(i, sorted(d[i, g] for g in centres)) for c in clusters for i in c]
    return [(i, row[0], row[1]) for i, row in ranked]


def own_and_other(d: Matrix, clusters: Clusters, centres: tuple[int, ...]) -> Margins:
    """Each point, with its distances to its own centre and to the nearest other centre."""
    return [
        (i, d[i, own], min([d[i, g] for g in centres if g != own]))
        for own, c in zip(centres, clusters)
        for i in c
    ]


def relative(d: Matrix, clusters: Clusters, margins: Callable[..., Margins]) -> Any:
    return min(
        mean([near / far for i, near, far in margins(d, clusters, centres) if i not in centres])
        for centres in product(*clusters)
    )


def additive(d: Matrix, clusters: Clusters, margins: Callable[..., Margins]) -> Any:
    gap = min(mean([far - near for _, near, far in margins(d, clusters, g)]) for g in product(*clusters))
    return gap / mean(within(d, clusters))


@measure("lower", name="relative-margin")
def relative_margin(d: Matrix, clusters: Clusters) -> Any:
    """Least over G of the mean, over non-centres, of distance to the nearest centre / second nearest."""
    return relative(d, clusters, nearest_two)


@measure("lower", name="relative-margin-own")
def relative_margin_own(d: Matrix, clusters: Clusters) -> Any:
    """Least over G of the mean, over non-centres, of distance to the own centre / nearest other."""
    return relative(d, clusters, own_and_other)


@measure("lower", name="weakest-link")
def weakest_link(d: Matrix, clusters: Clusters) -> Any:
    """Greatest minimax-path distance inside a cluster / least between distance."""
    links = []
    for c in clusters:
        path, places = [[d[i, j] for j in c] for i in c], range(len(c))
        for via in places:
            for i, j in combinations([place for place in places if place != via], 2):
                path[i][j] = path[j][i] = min(path[i][j], max(path[i][via], path[via][j]))
        links += [path[i][j] for i, j in combinations(places, 2)]
    return max(links) / min(between(d, clusters))


@measure("higher", name="additive-margin")
def additive_margin(d: Matrix, clusters: Clusters) -> Any:
    """Least over G of the mean of (second nearest centre - nearest), / mean within distance."""
    return additive(d, clusters, nearest_two)


@measure("higher", name="additive-margin-own")
def additive_margin_own(d: Matrix, clusters: Clusters) -> Any:
    """Least over G of the mean of (nearest other centre - own centre), / mean within distance."""
    return additive(d, clusters, own_and_other)


@measure("higher", name="silhouette")
def silhouette(d: Matrix, clusters: Clusters) -> Any:
    """Mean of (b - a) / max(a, b), for mean distances a to the own cluster and b to the nearest other."""
    total = 0
    for own in clusters:
        for i in own if len(own) > 1 else []:  # A singleton scores 0.
            a = mean(across(d, [i], own))
            b = min([mean(across(d, [i], other)) for other in clusters if other != own])
            total += (b - a) / max(a, b)
    return total / len(d)


@measure("higher", name="dunn")
def dunn(d: Matrix, clusters: Clusters) -> Any:
    """Least between distance / greatest within distance."""
    return min(between(d, clusters)) / max(within(d, clusters))


@measure("higher", name="calinski-harabasz")
def calinski_harabasz(d: Matrix, clusters: Clusters) -> Any:
    """((T - W) / (k - 1)) / (W / (n - k)), for the k-means loss W and that of the single cluster, T."""
    n, k = len(d), len(clusters)
    w, t = k_means_loss(d, clusters), k_means_loss(d, [list(range(n))])
    return ((t - w) / (k - 1)) / (w / (n - k))


@measure("lower", name="mcclain-rao")
def mcclain_rao(d: Matrix, clusters: Clusters) -> Any:
    """Mean within distance / mean between distance."""
    return mean(within(d, clusters)) / mean(between(d, clusters))


@measure("lower", name="c-index")
def c_index(d: Matrix, clusters: Clusters) -> Any:
    """(S - Smin) / (Smax - Smin), for sums of the m within, the m least and the m greatest distances."""
    inside = within(d, clusters)
    ranked, m = sorted(inside + between(d, clusters)), len(inside)
    least, greatest = sum(ranked[:m]), sum(ranked[-m:])
    return None if least == greatest else (sum(inside) - least) / (greatest - least)


@measure("higher", name="gamma")
def gamma(d: Matrix, clusters: Clusters) -> Any:
    """(s+ - s-) / (s+ + s-), counting pairs of a within and a between distance in and out of order."""
    compared = list(product(within(d, clusters), between(d, clusters)))
    plus, minus = sum(w < b for w, b in compared), sum(w > b for w, b in compared)
    return None if plus + minus == 0 else (plus - minus) / (plus + minus)


normalized_k_means_loss = normalized(k_means_loss)
normalized_k_means_loss.function.__doc__ = "W / T: the k-means loss / that of the single cluster."


@measure("higher", name="medoid-silhouette")
def medoid_silhouette(d: Matrix, clusters: Clusters) -> Any:
    """Mean of 1 - distance to the nearest medoid / distance to the second nearest."""
    medoids = tuple(medoid(d, c) for c in clusters)
    return mean([1 - near / far for _, near, far in nearest_two(d, clusters, medoids)])


@measure("lower", name="medoid-davies-bouldin")
def medoid_davies_bouldin(d: Matrix, clusters: Clusters) -> Any:
    """Mean over clusters of the greatest (sum of two spreads) / (distance between the two medoids)."""
    spread = {}
    for c in clusters:
        centre = medoid(d, c)
        spread[centre] = mean([d[centre, i] for i in c])
    return mean([max((spread[g] + spread[h]) / d[g, h] for h in spread if h != g) for g in spread])


def hausdorff(d: Matrix, a: list[int], b: list[int]) -> Any:
    return max([min(across(d, [i], b)) for i in a] + [min(across(d, [j], a)) for j in b])


# Bezdek and Pal's numbering. Their other separations and diameters need centroids, and so coordinates.
SEPARATIONS: dict[int, tuple[str, Callable[..., Any]]] = {
    1: ("least", lambda d, a, b: min(across(d, a, b))),
    2: ("greatest", lambda d, a, b: max(across(d, a, b))),
    3: ("mean", lambda d, a, b: mean(across(d, a, b))),
    6: ("Hausdorff", hausdorff),
}
DIAMETERS: dict[int, tuple[str, Callable[..., Any]]] = {1: ("greatest", max), 2: ("mean", mean)}


def generalized_dunn(separation_number: int, diameter_number: int) -> Candidate:
    (outer, separation), (inner, diameter) = SEPARATIONS[separation_number], DIAMETERS[diameter_number]

    def index(d: Matrix, clusters: Clusters) -> Any:
        closest = min(separation(d, a, b) for a, b in combinations(clusters, 2))
        return closest / max(diameter(within(d, [c])) for c in clusters if len(c) > 1)

    index.__doc__ = (
        f"Least separation of two clusters ({outer} distance) / greatest diameter ({inner} distance)."
    )
    return measure("higher", name=f"generalized-dunn-{separation_number}{diameter_number}")(index)


#: Number 11 is Dunn's own index.
GENERALIZED_DUNN = [generalized_dunn(*numbers) for numbers in product(SEPARATIONS, DIAMETERS)][1:]
