"""The evidence on one k, gathered as the fits come in."""

import math

import numpy as np

from axiomatics.stability.estimates import Estimate
from axiomatics.stability.experiment import ROUND, NullSet
from axiomatics.stability.indices import gap
from axiomatics.stability.measures import MEASURES, Contingency
from axiomatics.stability.objects import ObjectTally
from axiomatics.stability.results import ClusterStability, PartitionStability
from axiomatics.stability.sampling import cluster_sizes, quota

#: A sample that fails is rare and fails badly, so a short run can show no spread at all.
FEWEST_SAMPLES = 100
MOST_SAMPLES = 2000


class StabilityTrial:
    def __init__(self, k: int | None, labels: np.ndarray, fixed: int | None, precision: float) -> None:
        self.k, self.labels, self.sizes = k, labels, cluster_sizes(labels)
        self.samples = 0
        self.similarities: list[np.ndarray] = []
        self.references: list[float] = []
        self.null_sets: list[NullSet] = []
        self._fixed, self._precision = fixed, precision
        self._measures: list[np.ndarray] = []
        self._between: list[np.ndarray] = []
        self._objects = ObjectTally(labels)

    def add_samples(self, resampled: np.ndarray) -> None:
        counts = Contingency(self.labels, resampled)
        self.samples += len(resampled)
        self._measures.append(counts.measures())
        self._between.append(counts.isolation_between())
        self._objects.add(counts)

    def _half_width(self) -> float:
        """The widest of the partition's three intervals."""
        partition = np.concatenate(self._measures)[:, -1]
        return max(Estimate.of(values).half_width or 0.0 for values in partition.T)

    def projected_samples(self) -> int:
        """How many samples there will be in the end, if the spread stays as it is."""
        if self._fixed or not self.samples:
            return self._fixed or FEWEST_SAMPLES
        needed = min(self.samples * (self._half_width() / self._precision) ** 2, MOST_SAMPLES)
        return max(self.samples, math.ceil(needed / ROUND) * ROUND)

    def next_stop(self) -> int:
        """The number of samples at which to look at the intervals again. It stays put when they will do."""
        return (
            min(self.projected_samples(), self.samples + ROUND) if self.samples else self.projected_samples()
        )

    def _estimates(self, values: np.ndarray, null_means: list[np.ndarray]) -> dict[str, Estimate]:
        null = np.reshape(null_means, (-1, len(MEASURES)))
        return {name: Estimate.of(values[:, m], null[:, m]) for m, name in enumerate(MEASURES)}

    def conclude(self, ratio: float, within: float, ch: float | None, kl: float | None) -> PartitionStability:
        measures, between = np.concatenate(self._measures), np.concatenate(self._between)
        clusters = []
        for c, size in enumerate(self.sizes):
            # A null set's clusters correspond to none of ours, so the one nearest in size stands in.
            peers = [null.means[np.abs(null.sizes - size).argmin()] for null in self.null_sets]
            isolation_from = {b: Estimate.of(between[:, c, b]) for b in range(len(self.sizes)) if b != c}
            estimates = self._estimates(measures[:, c], peers)
            clusters.append(
                ClusterStability(int(size), quota(size, ratio), isolation_from=isolation_from, **estimates)
            )
        two_sample, against_full = np.reshape(self.similarities, (-1, 2)).T
        gap_value, gap_error = gap(within, np.array(self.references if self.labels.min() >= 0 else []))
        return PartitionStability(
            k=self.k or len(self.sizes),
            labels=self.labels,
            samples=self.samples,
            precise=self.samples > 1 and self._half_width() <= self._precision,
            clusters=tuple(clusters),
            objects=self._objects.scores(),
            two_sample=Estimate.of(two_sample),
            against_full=Estimate.of(against_full),
            ch=ch,
            kl=kl,
            gap=gap_value,
            gap_error=gap_error,
            **self._estimates(measures[:, -1], [null.means[-1] for null in self.null_sets]),
        )
