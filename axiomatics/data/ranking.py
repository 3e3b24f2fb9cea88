"""The order of all distances, which the C-index and gamma need.

The distances are sorted one band of values at a time. Memory stays bounded, at the price of
computing them afresh for each band.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from axiomatics.data.clustered import TILE, Clustered

#: About how many distances are sorted at once.
BAND = 30_000_000


@dataclass
class Ranking:
    """Running totals over the distances seen so far, which come in increasing order."""

    #: The number of within distances, and of all.
    m: int
    total: int
    seen_within: int = 0
    seen_between: int = 0
    #: Pairs of a within and a between distance in which the within one is less, and greater.
    concordant: int = 0
    discordant: int = 0
    sum_within: float = 0.0
    sum_least: float = 0.0
    sum_greatest: float = 0.0

    def _ends(self, count: int) -> tuple[int, int]:
        """How many of the next `count` distances are among the m least of all, and the m greatest."""
        seen = self.seen_within + self.seen_between
        return min(max(self.m - seen, 0), count), min(max(seen + count - (self.total - self.m), 0), count)

    def _advance(self, within: int, between: int) -> None:
        self.concordant += self.seen_within * between
        self.discordant += self.seen_between * within
        self.seen_within += within
        self.seen_between += between

    def add_tie(self, value: float, within: int, between: int) -> None:
        least, greatest = self._ends(within + between)
        self.sum_within += value * within
        self.sum_least += value * least
        self.sum_greatest += value * greatest
        self._advance(within, between)

    def add_band(self, within: np.ndarray, between: np.ndarray) -> None:
        within.sort()
        between.sort()
        for start in range(0, len(within), TILE):
            part = within[start : start + TILE]
            self.discordant += int(np.searchsorted(between, part, "left").sum())
            self.concordant += len(part) * len(between) - int(np.searchsorted(between, part, "right").sum())
        count = len(within) + len(between)
        least, greatest = self._ends(count)
        self.sum_within += within.sum()
        i, j = _split(within, between, least)
        self.sum_least += within[:i].sum() + between[:j].sum()
        i, j = _split(within, between, count - greatest)
        self.sum_greatest += within[i:].sum() + between[j:].sum()
        self._advance(len(within), len(between))


def _split(a: np.ndarray, b: np.ndarray, count: int) -> tuple[int, int]:
    """How many of the `count` least entries of two sorted arrays come from each."""
    low, high = max(count - len(b), 0), min(count, len(a))
    while low < high:
        i = (low + high) // 2
        low, high = (i + 1, high) if a[i] < b[count - i - 1] else (low, i)
    return low, count - low


def rank(data: Clustered) -> Ranking:
    ranking = Ranking(data.pairs_within, data.pairs_within + data.pairs_between)
    for low, high in pairwise([-np.inf, *_cuts(data, ranking.total), np.inf]):
        # Distances on a cut are only counted, as one value may be taken more often than a band holds.
        kept, tied = (bytearray(), bytearray()), [0, 0]
        for parts in _distances(data):
            for side, values in enumerate(parts):
                kept[side].extend(values[(low < values) & (values < high)].data)
                tied[side] += int(np.count_nonzero(values == high))
        ranking.add_band(np.frombuffer(kept[0]), np.frombuffer(kept[1]))
        if any(tied):
            ranking.add_tie(high, *tied)
    return ranking


def _cuts(data: Clustered, total: int) -> np.ndarray:
    """Values that part the distances into bands of about equal size. The result does not depend on them."""
    bands = -(-total // BAND)
    rows, columns = np.random.default_rng(0).integers(data.n, size=(2, min(data.n, 1000)))
    return np.unique(
        np.quantile(data.space.block(rows, columns), np.arange(1, bands) / bands, method="lower")
    )


def _distances(data: Clustered) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """Every within and every between distance once, a tile at a time."""
    for cluster in data.clusters:
        for rows in data.strips(cluster):
            tile = data.space.block(rows, slice(rows.start, data.n))
            inside = tile[:, : cluster.stop - rows.start]
            yield inside[~np.tri(*inside.shape, dtype=np.bool_)], tile[:, cluster.stop - rows.start :]
