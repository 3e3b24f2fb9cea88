"""The catalogue's comparison indices at data scale, from the occupied cells of the contingency table."""

from collections.abc import Callable
from functools import cached_property
from math import comb, sqrt
from typing import Any

import numpy as np

from axiomatics.catalog import comparisons


class Overlaps:
    """The occupied cells of the table whose rows are the clusters of a, and whose columns are those of b."""

    def __init__(self, a: np.ndarray, b: np.ndarray) -> None:
        """Each array numbers its clusters from 0, with no gaps."""
        from pandas import factorize  # It hashes, where np.unique would sort.

        self.n, self.sizes = len(a), (np.bincount(a), np.bincount(b))
        cell_of_point, cells = factorize(a * len(self.sizes[1]) + b)
        self.counts = np.bincount(cell_of_point)
        #: Each cell's row, and each cell's column.
        self.places = np.divmod(cells, len(self.sizes[1]))

    @cached_property
    def pairs(self) -> tuple[int, int, int, int]:
        """Those joined in both, in a, in b, and all. Their products need Python's integers."""
        both, in_a, in_b = (int((x * (x - 1) // 2).sum()) for x in (self.counts, *self.sizes))
        return both, in_a, in_b, comb(self.n, 2)

    @cached_property
    def entropies(self) -> tuple[float, ...]:
        return tuple(float(np.sum(x / self.n * np.log(self.n / x))) for x in self.sizes)

    @cached_property
    def information(self) -> float:
        independent = self.sizes[0][self.places[0]] * self.sizes[1][self.places[1]]
        return max(0.0, float(np.sum(self.counts / self.n * np.log(self.n * self.counts / independent))))

    @property
    def equal(self) -> bool:
        return len(self.counts) == len(self.sizes[0]) == len(self.sizes[1])

    def ratio(self, top: float, bottom: float) -> float:
        return 1.0 if self.equal else top / bottom if bottom else 0.0

    def matched(self, side: int) -> float:
        """The share of the points that lie in the largest cell of their row, or with side 1 their column."""
        largest = np.zeros_like(self.sizes[side])
        np.maximum.at(largest, self.places[side], self.counts)
        return float(largest.sum() / self.n)

    def cubed(self, side: int) -> float:
        return float(np.sum(self.counts**2 / self.sizes[side][self.places[side]]) / self.n)


def _expected_information(table: Overlaps) -> float:
    """A cell's count is hypergeometric. Clusters of equal size share the work."""
    from scipy.special import gammaln

    n, total = table.n, 0.0
    log_factorial = gammaln(np.arange(1, n + 2))
    rows, (c, columns) = (np.unique(sizes, return_counts=True) for sizes in table.sizes)
    for r, times in zip(*rows):
        # By Bernstein's inequality, counts further than this from the mean have a chance under 1e-21.
        mean = r * c / n
        reach = 10 * np.sqrt(mean) + 40
        low = np.maximum(np.maximum(r + c - n, 0), (mean - reach).astype(int))
        lengths = np.minimum(np.minimum(r, c), (mean + reach).astype(int)) - low + 1
        starts = np.cumsum(lengths) - lengths
        x, size = np.arange(lengths.sum()) + np.repeat(low - starts, lengths), np.repeat(c, lengths)
        logs = -sum(log_factorial[count] for count in (x, r - x, size - x, n - r - size + x))
        weights = np.exp(logs - np.repeat(np.maximum.reduceat(logs, starts), lengths))
        terms = weights * x / n * np.log(n * np.maximum(x, 1) / (r * size))
        total += times * columns @ (np.add.reduceat(terms, starts) / np.add.reduceat(weights, starts))
    return float(total)


def _ami(table: Overlaps) -> float:
    if any(len(sizes) in (1, table.n) for sizes in table.sizes):
        return float(table.equal)  # Every shuffle has the same information, which rounding would hide.
    chance = _expected_information(table)
    return table.ratio(table.information - chance, sum(table.entropies) / 2 - chance)


def _variation(table: Overlaps) -> float:
    shares = (np.log(sizes[places] / table.counts) for sizes, places in zip(table.sizes, table.places))
    return float(np.sum(table.counts / table.n * sum(shares)))


def _of_pairs(formula: Callable[[int, int, int, int], tuple[float, float]]) -> Callable[[Overlaps], float]:
    """`formula` gives the two terms of a ratio."""
    return lambda table: table.ratio(*formula(*table.pairs))


#: By the catalogue's function.
FAST_INDICES: dict[Any, Callable[[Overlaps], float]] = {
    entry.function: compute
    for entry, compute in {
        comparisons.rand: _of_pairs(lambda x, a, b, n: (n - a - b + 2 * x, n)),
        comparisons.adjusted_rand: _of_pairs(
            lambda x, a, b, n: (2 * (n * x - a * b), n * (a + b) - 2 * a * b)
        ),
        comparisons.jaccard: _of_pairs(lambda x, a, b, _: (x, a + b - x)),
        comparisons.fowlkes_mallows: _of_pairs(lambda x, a, b, _: (x, sqrt(a * b))),
        comparisons.correlation: _of_pairs(
            lambda x, a, b, n: (n * x - a * b, sqrt(a * b * (n - a) * (n - b)))
        ),
        comparisons.nmi: lambda t: t.ratio(t.information, sum(t.entropies) / 2),
        comparisons.nmi_max: lambda t: t.ratio(t.information, max(t.entropies)),
        comparisons.variation_of_information: _variation,
        comparisons.ami: _ami,
        comparisons.f_measure: lambda t: comparisons.harmonic_mean(t.matched(0), t.matched(1)),
        comparisons.bcubed: lambda t: comparisons.harmonic_mean(t.cubed(0), t.cubed(1)),
        comparisons.purity: lambda t: t.matched(1),
    }.items()
}
