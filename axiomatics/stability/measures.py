"""Isolation, cohesion and stability (Bertrand and Bel Mufti, 2006), from contingency tables.

P is the partition of the data and Q that of a sample. Each measure is Loevinger's measure of a rule about
pairs of sampled objects. Arrays have one row a sample, and inside this package NaN marks an undefined value.
"""

import numpy as np

from axiomatics.stability.sampling import NOISE

#: The order of the measures along an array's last axis.
MEASURES = ("isolation", "cohesion", "stability")
ISOLATION, COHESION, STABILITY = range(3)


def quotient(numerator: np.ndarray | float, denominator: np.ndarray | float) -> np.ndarray:
    """Undefined where the denominator is zero."""
    return numerator / np.where(denominator == 0, np.nan, denominator)


def loevinger(violations: np.ndarray, expected: np.ndarray) -> np.ndarray:
    """1 if a rule is never violated, 0 if as often as by chance, and negative if more often."""
    return 1 - quotient(violations, expected)


def pairs(count: np.ndarray) -> np.ndarray:
    return count * (count - 1) / 2


class Contingency:
    """P against each of several Q, over the objects that are sampled and are not noise in P.

    An object that is noise in Q is a cluster of its own. Counts are floats, because products of pair
    counts overflow 64-bit integers from about 80,000 objects.
    """

    def __init__(self, labels: np.ndarray, resampled: np.ndarray) -> None:
        noise = resampled == NOISE
        if noise.any():
            resampled = np.where(
                noise, resampled.max(axis=1, keepdims=True) + noise.cumsum(axis=1) + 1, resampled
            )
        sample, self.object = np.nonzero((resampled >= 0) & (labels >= 0))
        row, column = labels[self.object], resampled[sample, self.object]
        shape = (len(resampled), labels.max() + 1, column.max(initial=0) + 1)
        #: For each entry of `object`, which lists the counted objects of each sample: its place in the table.
        self.cell = (sample * shape[1] + row) * shape[2] + column
        self.table = np.bincount(self.cell, minlength=np.prod(shape)).reshape(shape).astype(float)
        self.row_sums, self.column_sums = self.table.sum(axis=2), self.table.sum(axis=1)
        self.total = self.row_sums.sum(axis=1, keepdims=True)
        #: The share of all pairs that Q joins, and so the chance that it joins a given pair.
        self.pi = quotient(pairs(self.column_sums).sum(axis=1, keepdims=True), pairs(self.total))

    def measures(self) -> np.ndarray:
        """Indexed by sample, cluster and measure. The partition comes after the last cluster.

        Isolation: a pair with exactly one object in the cluster stays apart. Cohesion: a pair inside it
        stays together. Stability pools the violations of both rules.
        """
        inside = pairs(self.row_sums)
        across = self.row_sums * (self.total - self.row_sums)
        split = inside - pairs(self.table).sum(axis=2)
        joined = (self.table * (self.column_sums[:, None] - self.table)).sum(axis=2)

        def with_partition(counts: np.ndarray, times_counted: int) -> np.ndarray:
            return np.column_stack([counts, counts.sum(axis=1) / times_counted])

        split, joined = with_partition(split, 1), with_partition(joined, 2)
        expected_split = with_partition(inside, 1) * (1 - self.pi)
        expected_joined = with_partition(across, 2) * self.pi
        isolation = loevinger(joined, expected_joined)
        cohesion = loevinger(split, expected_split)
        stability = loevinger(split + joined, expected_split + expected_joined)
        return np.stack([isolation, cohesion, stability], axis=2)

    def isolation_between(self) -> np.ndarray:
        """Indexed by sample and two clusters: a pair with one object in each stays apart."""
        joined = np.einsum("jcq,jbq->jcb", self.table, self.table)
        across = self.row_sums[:, :, None] * self.row_sums[:, None, :] * (1 - np.eye(self.table.shape[1]))
        return loevinger(joined, across * self.pi[:, :, None])


def correlation_similarity(first: np.ndarray, second: np.ndarray) -> float:
    """Ben-Hur, Elisseeff and Guyon (2002): the cosine of two labellings' sets of joined pairs.

    Only objects in both labellings count. Noise is joined to nothing.
    """
    shared = (first >= NOISE) & (second >= NOISE)
    first, second = first[shared].astype(np.int64), second[shared].astype(np.int64)

    def joined(labels: np.ndarray) -> float:
        return float(pairs(np.unique(labels[labels >= 0], return_counts=True)[1]).sum())

    meet = np.where((first >= 0) & (second >= 0), first * (second.max(initial=0) + 1) + second, NOISE)
    return float(quotient(joined(meet), np.sqrt(joined(first) * joined(second))))
