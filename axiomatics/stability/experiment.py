"""The fits of an assessment, as steps that can run anywhere and in any order.

Each step has its own random stream, named by what the step is. So one seed gives one result however the
steps are shared out, and the result for one k does not depend on which others are tried.
"""

from dataclasses import dataclass
from enum import IntEnum

import numpy as np

from axiomatics.stability.estimates import defined_mean
from axiomatics.stability.indices import within_squares
from axiomatics.stability.measures import Contingency, correlation_similarity
from axiomatics.stability.methods import Method
from axiomatics.stability.regions import Region, bounding_box
from axiomatics.stability.sampling import cluster_sizes, sample_size, stratified_samples

#: Samples are added this many at a time, until the interval is narrow enough.
ROUND = 50
#: A batch of samples holds about this many labels at most.
_BATCH_LABELS = 200_000


class _Stream(IntEnum):
    PARTITION = 0
    SAMPLES = 1
    PAIRS = 2
    REFERENCE = 3
    NULL = 4


@dataclass(frozen=True, eq=False)
class NullSet:
    """What one structureless data set scored."""

    sizes: np.ndarray
    #: The mean measures of each cluster, and last of the partition.
    means: np.ndarray


@dataclass(frozen=True, eq=False)
class Experiment:
    points: np.ndarray
    method: Method
    ratio: float
    seed: int
    #: Names the data set, if these are not the user's points.
    origin: tuple[int, ...] = ()

    def _rng(self, stream: _Stream, k: int | None, index: int = 0) -> np.random.Generator:
        key = (*self.origin, stream, k or 0, index)
        return np.random.default_rng(np.random.SeedSequence(self.seed, spawn_key=key))

    def _redrawn(self, region: Region, stream: _Stream, index: int) -> "Experiment":
        points = region.draw(len(self.points), self._rng(stream, None, index))
        return Experiment(points, self.method, self.ratio, self.seed, (stream, index))

    def batches(self, start: int, stop: int) -> list[range]:
        """The numbers of samples start to stop, in the groups that are drawn together."""
        most = max(1, min(ROUND, _BATCH_LABELS // len(self.points)))
        size = max(size for size in range(1, most + 1) if ROUND % size == 0)
        return [range(first, min(first + size, stop)) for first in range(start, stop, size)]

    def partition(self, k: int | None) -> np.ndarray:
        return self.method.cluster(self.points, k, self._rng(_Stream.PARTITION, k))

    def can_resample(self, k: int | None, labels: np.ndarray) -> bool:
        counted = sample_size(labels[labels >= 0], self.ratio)
        return counted >= 2 and sample_size(labels, self.ratio) >= (k or 0)

    def resample(self, k: int | None, labels: np.ndarray, batch: range) -> np.ndarray:
        """The labellings of a batch of samples, stratified by the partition. Noise is one more stratum."""
        rng = self._rng(_Stream.SAMPLES, k, batch.start)
        samples = stratified_samples(labels, self.ratio, len(batch), rng)
        return self.method.cluster_samples(self.points, samples, k, rng)

    def similarities(self, k: int | None, labels: np.ndarray, batch: range) -> np.ndarray:
        """For each pair of simple random samples: how alike they are, and the first and the full data."""
        rng = self._rng(_Stream.PAIRS, k, batch.start)
        samples = stratified_samples(np.zeros_like(labels), self.ratio, 2 * len(batch), rng)
        found = self.method.cluster_samples(self.points, samples, k, rng).reshape(len(batch), 2, -1)
        return np.array([[correlation_similarity(a, b), correlation_similarity(a, labels)] for a, b in found])

    def reference_squares(self, k: int | None, index: int) -> float:
        """W of one of the Gap statistic's reference sets, or 0 if the method leaves noise in it."""
        reference = self._redrawn(bounding_box(self.points), _Stream.REFERENCE, index)
        labels = reference.partition(k)
        return within_squares(reference.points, labels) if labels.min() >= 0 else 0.0

    def null_set(self, k: int | None, samples: int, region: Region, index: int) -> NullSet | None:
        """The whole procedure on uniform points, or None if their partition cannot be sampled."""
        null = self._redrawn(region, _Stream.NULL, index)
        labels = null.partition(k)
        if not null.can_resample(k, labels):
            return None
        values = [
            Contingency(labels, null.resample(k, labels, b)).measures() for b in null.batches(0, samples)
        ]
        return NullSet(cluster_sizes(labels), defined_mean(np.concatenate(values)))
