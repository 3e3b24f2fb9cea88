"""The order of all distances, which the C-index and gamma need.

Of the within and the between distances, the fewer are sorted and held. The others pass by in sorted runs,
and each run is counted against them. So a distance is computed once unless the fewer are too many to hold.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from axiomatics.data.clustered import TILE, Clustered

#: How many distances are held at once. A passing run has a fifth as many.
BAND = 70_000_000
#: A run is looked up this many values at a time, in a stretch of the held ones that fits the cache.
_LOOKUP = 2**12
#: How many standard errors a sampled quantile is allowed to be off.
_LEEWAY = 6.0


@dataclass(frozen=True)
class Ranking:
    #: Pairs of a within and a between distance in which the within one is less, and greater.
    concordant: int
    discordant: int
    #: The sums of the m within distances, of the m least of all, and of the m greatest.
    sum_within: float
    sum_least: float
    sum_greatest: float


class _Cut:
    """Sums the distances below a rank and those from it on. Only those near its likely value are kept."""

    def __init__(self, rank: int, total: int, sample: np.ndarray, leeway: float) -> None:
        middle, reach = len(sample) * rank / total, leeway * np.sqrt(len(sample)) / 2
        self._low = sample[int(middle - reach)] * (1 - 1e-9) if middle > reach else -np.inf
        self._high = sample[int(middle + reach)] * (1 + 1e-9) if middle + reach < len(sample) else np.inf
        self._rank, self._below, self._above = rank, 0.0, 0.0
        self._near: list[tuple[np.ndarray, np.ndarray]] = []

    def add(self, run: np.ndarray) -> None:
        start, stop = int(run.searchsorted(self._low)), int(run.searchsorted(self._high, "right"))
        self._rank -= start
        self._below += run[:start].sum()
        self._above += run[stop:].sum()
        # Counted, because one value may be most of all the distances.
        for at in range(start, stop, TILE):
            self._near.append(np.unique(run[at : min(at + TILE, stop)], return_counts=True))

    def sums(self) -> tuple[float, float] | None:
        """None if the sample misled."""
        if not 0 < self._rank <= sum(counts.sum() for _, counts in self._near):
            return None
        values, counts = map(np.concatenate, zip(*self._near))
        order = values.argsort(kind="stable")
        values, counts = values[order], counts[order]
        taken = np.clip(self._rank - (counts.cumsum() - counts), 0, counts)
        return self._below + (values * taken).sum(), self._above + (values * (counts - taken)).sum()


def rank(data: Clustered, leeway: float = _LEEWAY) -> Ranking:
    """The result is exact, and does not depend on the sample that guides it."""
    m, total = data.pairs_within, data.pairs_within + data.pairs_between
    sample = _sample(data, total // 500 + 100)
    cuts = _Cut(m, total, sample, leeway), _Cut(total - m, total, sample, leeway)
    less, greater, sum_within = _count(data, cuts)
    least, greatest = (cut.sums() for cut in cuts)
    if least is None or greatest is None:
        return rank(data, 2 * leeway + 1)
    return Ranking(less, greater, sum_within, least[0], greatest[1])


def _count(data: Clustered, cuts: tuple[_Cut, ...]) -> tuple[int, int, float]:
    """The concordant and discordant pairs, and the within sum. The cuts see each distance once."""
    holds_within = data.pairs_within <= data.pairs_between
    less = greater = 0
    sum_within = 0.0

    def seen(run: np.ndarray, within: bool) -> None:
        nonlocal sum_within
        sum_within += run.sum() if within else 0.0
        for cut in cuts:
            cut.add(run)

    for turn, held in enumerate(_runs(data, holds_within, BAND)):
        seen(held, holds_within)
        for run in _runs(data, not holds_within, BAND // 5):
            if turn == 0:
                seen(run, not holds_within)
            below, tied = _placed(held, run)
            less, greater = less + below, greater + len(held) * len(run) - below - tied
    return (less, greater, sum_within) if holds_within else (greater, less, sum_within)


def _placed(held: np.ndarray, run: np.ndarray) -> tuple[int, int]:
    """The pairs of a held value and one of the run in which the held one is less, and equal."""
    below = tied = 0
    for at in range(0, len(run), _LOOKUP):
        part = run[at : at + _LOOKUP]
        start, stop = int(held.searchsorted(part[0])), int(held.searchsorted(part[-1], "right"))
        below += start * len(part)
        if start < stop:
            stretch = held[start:stop]
            places = stretch.searchsorted(part)
            equal = stretch.take(places, mode="clip") == part
            below += int(places.sum())
            tied += int((stretch.searchsorted(part[equal], "right") - places[equal]).sum())
    return below, tied


def _sample(data: Clustered, size: int) -> np.ndarray:
    """The distances of independent random pairs, sorted."""
    rng = np.random.default_rng(0)
    first = rng.integers(data.n, size=size)
    second = (first + rng.integers(1, data.n, size=size)) % data.n
    parts = range(0, size, _LOOKUP)
    return np.sort(
        np.hstack([data.space.paired(first[i : i + _LOOKUP], second[i : i + _LOOKUP]) for i in parts])
    )


def _runs(data: Clustered, within: bool, size: int) -> Iterator[np.ndarray]:
    """The within or the between distances in sorted runs. Each run overwrites the last."""
    run, used = np.empty(min(size, data.pairs_within if within else data.pairs_between)), 0
    for values in _distances(data, within):
        while len(values):
            count = min(len(values), len(run) - used)
            run[used : used + count], values, used = values[:count], values[count:], used + count
            if used == len(run):
                run.sort()
                yield run
                used = 0
    if used:
        run[:used].sort()
        yield run[:used]


def _distances(data: Clustered, within: bool) -> Iterator[np.ndarray]:
    for cluster in data.clusters:
        for rows in data.strips(cluster):
            if within:
                square = data.space.block(rows, rows)
                yield square[~np.tri(len(square), dtype=np.bool_)]
            later = slice(rows.stop, cluster.stop) if within else slice(cluster.stop, data.n)
            yield data.space.block(rows, later).ravel()
