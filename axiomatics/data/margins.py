"""Margins: the least, over all ways to take one centre from each cluster, of a sum over the points.

There are up to (n/k)^k ways. All are tried where that is feasible. Elsewhere a local search finds
a good one, whose sum is an upper bound on the least.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from math import prod

import numpy as np

from axiomatics.data.clustered import Clustered

#: The most terms added up for an exact margin: the product of the cluster sizes, times n.
EXACT_TERMS = 10**9
#: The most terms added up in one round of the search for a bound.
SEARCH_TERMS = 2 * 10**7
#: A step in Python takes about as long as this many terms.
_STEP = 5000
_ROUNDS = 4
_TILE = 2**16

#: For each point, the distances to its first and second centre among those chosen so far.
Reach = tuple[np.ndarray, np.ndarray]


def ratio(near: np.ndarray, far: np.ndarray) -> np.ndarray:
    """near / far. A point that coincides with two centres is as near to one as to the other."""
    with np.errstate(divide="ignore", invalid="ignore"):
        quotient = near / far
    np.copyto(quotient, 1.0, where=near == far)
    return quotient


@dataclass(frozen=True)
class Margin:
    data: Clustered
    #: Whether a point's first centre is that of its own cluster, and not the nearest.
    own: bool
    #: Whether a term is first / second over non-centres, and not second - first over all points.
    relative: bool

    @property
    def feasible(self) -> bool:
        *others, largest = sorted(self.data.sizes.tolist())
        return prod(others) * (largest * self.data.n + _STEP) <= EXACT_TERMS

    def least(self) -> float:
        """The least sum over all representative sets."""
        data = self.data
        *others, largest = np.argsort(data.sizes).tolist()
        free = [c for c in others if data.sizes[c] > 1]
        singletons = self._reach({c: data.starts[c] for c in others if c not in free})
        rows = {c: data.space.block(data.clusters[c], slice(None)) for c in free}

        def extensions(reach: Reach, centres: list[int]) -> Iterator[tuple[Reach, list[int]]]:
            if len(centres) == len(others):
                yield reach, centres
                return
            c = free[len(centres) - len(others)]
            for centre, row in enumerate(rows[c], data.starts[c]):
                yield from extensions(self._with(reach, c, row), [*centres, centre])

        fixed = [data.starts[c] for c in others if c not in free]
        members = np.arange(data.n)[data.clusters[largest]]
        return min(
            self._sums(reach, centres, largest, last, block).min()
            for last, block in self._blocks(members)
            for reach, centres in extensions(singletons, fixed)
        )

    def searched(self) -> float:
        """The sum of a representative set found by changing one centre at a time, from the medoids."""
        data = self.data
        centres = dict(enumerate(data.medoids.tolist()))
        tries = max(SEARCH_TERMS // (data.n * data.k), 1)
        # A change costs k rows of distances, so with many clusters only some get their turn.
        turns = np.argsort(-data.sizes, kind="stable")[:tries].tolist()
        best = np.inf
        for round_ in range(_ROUNDS):
            before = best
            for c in turns:
                members = data.starts[c] + np.argsort(data.sums.own[data.clusters[c]], kind="stable")
                step = -(-len(members) // tries)
                others = {other: centre for other, centre in centres.items() if other != c}
                reach = self._reach(others)
                for last, block in self._blocks(np.append(centres[c], members[round_ % step :: step])):
                    sums = self._sums(reach, list(others.values()), c, last, block)
                    if sums.min() < best:
                        best, centres[c] = sums.min(), last[sums.argmin()]
            if best == before:
                break
        return best

    def _blocks(self, centres: np.ndarray) -> Iterator[tuple[np.ndarray, np.ndarray]]:
        height = max(_TILE // self.data.n, 1)
        for start in range(0, len(centres), height):
            part = centres[start : start + height]
            yield part, self.data.space.block(part, slice(None))

    def _reach(self, centres: dict[int, int]) -> Reach:
        return reach_of(self.data, centres, self.own)

    def _with(self, reach: Reach, c: int, rows: np.ndarray) -> Reach:
        return _with_centre(reach, rows, self.data.clusters[c] if self.own else None)

    def _sums(
        self, reach: Reach, centres: list[int], c: int, last: np.ndarray, block: np.ndarray
    ) -> np.ndarray:
        """The sum for each of the `last` centres of cluster c, whose distances are `block`."""
        first, second = self._with(reach, c, block)
        if not self.relative:
            return (second - first).sum(axis=1)
        terms = ratio(first, second)
        terms[:, centres] = 0
        terms[np.arange(len(last)), last] = 0
        return terms.sum(axis=1)


def reach_of(data: Clustered, centres: dict[int, int], own: bool) -> Reach:
    """The reach of these centres, given by cluster."""
    reach = np.full(data.n, np.inf), np.full(data.n, np.inf)
    for c, centre in centres.items():
        row = data.space.block(slice(centre, centre + 1), slice(None))[0]
        reach = _with_centre(reach, row, data.clusters[c] if own else None)
    return reach


def _with_centre(reach: Reach, rows: np.ndarray, owners: slice | None) -> Reach:
    """The reach after adding a centre with these distances, or each of several in turn."""
    first, second = reach
    if owners is None:
        return np.minimum(first, rows), np.minimum(second, np.maximum(first, rows))
    new_first, new_second = np.broadcast_to(first, rows.shape).copy(), np.minimum(second, rows)
    new_first[..., owners], new_second[..., owners] = rows[..., owners], second[owners]
    return new_first, new_second
