"""The catalogue's measures at data scale, in floating point.

Each path is bound to the function that defines its measure, so a user's measure of the same name
never takes it.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from itertools import product
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np

from axiomatics.catalog import centroids
from axiomatics.catalog import measures as catalog
from axiomatics.core.candidates import Candidate
from axiomatics.data.centroids import Centroids, Gaps
from axiomatics.data.clustered import Clustered
from axiomatics.data.margins import Margin, ratio, reach_of
from axiomatics.data.ranking import Ranking, rank

#: The most points for a measure that looks at every pair, and for one that sorts them all.
MAX_SWEPT = 300_000
MAX_RANKED = 25_000


class Undefined(Exception):
    """The measure has no value on this data. The message says why."""


@dataclass(frozen=True)
class AtMost:
    """An upper bound, where the value itself would take too long."""

    bound: float


@dataclass(frozen=True)
class FastPath:
    compute: Callable[[Clustered], float | AtMost]
    max_points: int | None


FAST_PATHS: dict[Callable[..., Any], FastPath] = {}

_NO_SPREAD = "all points of each cluster coincide"
_ALL_EQUAL = "all distances are equal"


def _computes(definition: Candidate, max_points: int | None = MAX_SWEPT) -> Callable[[Any], Any]:
    def bind(compute: Callable[[Clustered], float | AtMost]) -> Any:
        FAST_PATHS[definition.function] = FastPath(compute, max_points)
        return compute

    return bind


def _quotient(numerator: float, denominator: float, why_zero: str) -> float:
    if denominator == 0:
        raise Undefined(why_zero)
    return numerator / denominator


def _mean_within(data: Clustered) -> float:
    return data.sums.own.sum() / (2 * data.pairs_within)


@_computes(catalog.silhouette)
def silhouette(data: Clustered) -> float:
    mates = data.sizes[data.labels] - 1
    a, b = data.sums.own / np.maximum(mates, 1), data.sums.neighbour
    scored = (mates > 0) & (a != b)
    return ((b - a)[scored] / np.maximum(a, b)[scored]).sum() / data.n


@_computes(catalog.weakest_link)
def weakest_link(data: Clustered) -> float:
    longest = max(map(data.longest_link, data.clusters))
    return _quotient(longest, data.extremes.least_between, "two points in different clusters coincide")


@_computes(catalog.calinski_harabasz, None)
def calinski_harabasz(data: Clustered) -> float:
    loss, explained = data.losses
    return _quotient(explained / (data.k - 1), loss / (data.n - data.k), _NO_SPREAD)


@_computes(catalog.normalized_k_means_loss, None)
def normalized_k_means_loss(data: Clustered) -> float:
    loss, explained = data.losses
    return _quotient(loss, loss + explained, "all points coincide")


def _distinct_centroids(data: Clustered) -> Gaps:
    if data.centroids.gaps.least == 0:
        raise Undefined("two centroids coincide")
    return data.centroids.gaps


@_computes(centroids.davies_bouldin, None)
def davies_bouldin(data: Clustered) -> float:
    return _distinct_centroids(data).likeness.mean()


@_computes(centroids.xie_beni, None)
def xie_beni(data: Clustered) -> float:
    return data.centroids.squares.mean() / _distinct_centroids(data).least ** 2


@_computes(centroids.pbm, None)
def pbm(data: Clustered) -> float:
    parts = data.centroids
    whole = Centroids(parts.space, np.array([data.n]))
    gain = _quotient(whole.radii.sum(), parts.radii.sum(), _NO_SPREAD)
    root = float(gain * parts.gaps.greatest / data.k) * parts.space.unit
    if root and not 0 < root * root < np.inf:
        raise Undefined("it is outside the range of floating point")
    return root * root


@_computes(catalog.mcclain_rao)
def mcclain_rao(data: Clustered) -> float:
    return _quotient(
        _mean_within(data), data.sums.between / data.pairs_between, "every between distance is 0"
    )


_rankings: WeakKeyDictionary[Clustered, Ranking] = WeakKeyDictionary()


def _ranking(data: Clustered) -> Ranking:
    if data not in _rankings:
        _rankings[data] = rank(data)
    ranking = _rankings[data]
    if ranking.concordant + ranking.discordant == 0:
        raise Undefined(_ALL_EQUAL)
    return ranking


@_computes(catalog.c_index, MAX_RANKED)
def c_index(data: Clustered) -> float:
    r = _ranking(data)
    excess = r.sum_within - r.sum_least if r.discordant else 0.0  # Rounding must not blur a perfect 0.
    return _quotient(excess, r.sum_greatest - r.sum_least, _ALL_EQUAL)


@_computes(catalog.gamma, MAX_RANKED)
def gamma(data: Clustered) -> float:
    r = _ranking(data)
    return (r.concordant - r.discordant) / (r.concordant + r.discordant)


@_computes(catalog.medoid_silhouette)
def medoid_silhouette(data: Clustered) -> float:
    return 1 - ratio(*reach_of(data, dict(enumerate(data.medoids)), own=False)).mean()


@_computes(catalog.medoid_davies_bouldin)
def medoid_davies_bouldin(data: Clustered) -> float:
    medoids, spreads = data.space.taken(data.medoids), data.sums.own[data.medoids] / data.sizes
    total = 0.0
    for c in range(data.k):
        apart = medoids.block(slice(c, c + 1), slice(None))[0]
        apart[c] = np.inf
        if not apart.all():
            raise Undefined("two medoids coincide")
        total += ((spreads[c] + spreads) / apart).max()
    return total / data.k


def _margin(data: Clustered, own: bool, relative: bool) -> float | AtMost:
    margin = Margin(data, own, relative)
    divisor = data.n - data.k if relative else data.n * _mean_within(data)
    value = _quotient(margin.least() if margin.feasible else margin.searched(), divisor, _NO_SPREAD)
    if not margin.feasible:
        return AtMost(value)
    if np.isinf(value):
        raise Undefined("every choice of centres puts one on a point of another cluster")
    return value


_computes(catalog.relative_margin)(partial(_margin, own=False, relative=True))
_computes(catalog.relative_margin_own)(partial(_margin, own=True, relative=True))
_computes(catalog.additive_margin)(partial(_margin, own=False, relative=False))
_computes(catalog.additive_margin_own)(partial(_margin, own=True, relative=False))


def _greatest_mean_within(data: Clustered) -> float:
    return (np.add.reduceat(data.sums.own, data.starts) / np.maximum(data.sizes * (data.sizes - 1), 1)).max()


_SEPARATIONS: dict[int, Callable[[Clustered], float]] = {
    1: lambda data: data.extremes.least_between,
    2: lambda data: data.extremes.least_greatest,
    3: lambda data: data.sums.least_mean,
    6: lambda data: data.extremes.least_hausdorff,
}
_DIAMETERS: dict[int, Callable[[Clustered], float]] = {
    1: lambda data: data.extremes.greatest_within,
    2: _greatest_mean_within,
}


def _dunn(data: Clustered, separation: int, diameter: int) -> float:
    return _quotient(_SEPARATIONS[separation](data), _DIAMETERS[diameter](data), _NO_SPREAD)


for _index, (_separation, _diameter) in zip(
    [catalog.dunn, *catalog.GENERALIZED_DUNN], product(catalog.SEPARATIONS, catalog.DIAMETERS), strict=True
):
    _computes(_index)(partial(_dunn, separation=_separation, diameter=_diameter))
