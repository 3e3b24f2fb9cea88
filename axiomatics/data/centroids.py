"""The centroids of clustered points, and how far the points and the other centroids are from them."""

from functools import cached_property
from typing import NamedTuple

import numpy as np

from axiomatics.core.errors import InputError
from axiomatics.data.spaces import Euclidean

#: The most clusters for a measure that looks at every two centroids.
MAX_CENTROIDS = 20_000
#: Two centroids that are closer than this share of their clusters' radii differ by rounding alone.
_ROUNDING = 1e-14


class Gaps(NamedTuple):
    """Over the distances between two centroids."""

    least: float
    greatest: float
    #: Each cluster's greatest (sum of two mean radii) / distance, over the centroids apart from its own.
    likeness: np.ndarray


def _lengths(vectors: np.ndarray) -> np.ndarray:
    return np.sqrt(np.einsum("ij,ij->i", vectors, vectors))


class Centroids:
    """Each is kept as a shift from a member, so that equal points are exactly 0 from theirs."""

    def __init__(self, space: Euclidean, sizes: np.ndarray) -> None:
        """The points come cluster by cluster."""
        self.space, self._sizes, self._starts = space, sizes, np.cumsum(sizes) - sizes
        self._members = space.points[self._starts]
        offsets = space.points - np.repeat(self._members, sizes, axis=0)
        self._shifts = np.add.reduceat(offsets, self._starts) / sizes[:, None]
        offsets -= np.repeat(self._shifts, sizes, axis=0)
        #: Each point's squared distance from its centroid.
        self.squares = np.einsum("ij,ij->i", offsets, offsets)

    @cached_property
    def radii(self) -> np.ndarray:
        """Each cluster's sum of distances from its centroid."""
        return np.add.reduceat(np.sqrt(self.squares), self._starts)

    @property
    def explained(self) -> float:
        """The sum, over the points, of the squared distance from their centroid to that of all."""
        centroids, sizes = self._members - self._members[0] + self._shifts, self._sizes[:, None]
        return (sizes * (centroids - (sizes * centroids).sum(axis=0) / sizes.sum()) ** 2).sum()

    @cached_property
    def gaps(self) -> Gaps:
        if (k := len(self._sizes)) > MAX_CENTROIDS:
            raise InputError(
                f"{k:,} clusters are over the limit of {MAX_CENTROIDS:,} for comparing centroids"
            )
        members, shifts, means = self._members, self._shifts, self.radii / self._sizes
        least, greatest, likeness = np.inf, 0.0, np.zeros(k)
        for c in range(1, k):
            apart = _lengths((members[:c] - members[c]) + (shifts[:c] - shifts[c]))
            both = means[:c] + means[c]
            apart[apart <= _ROUNDING * both] = 0
            least, greatest = min(least, apart.min()), max(greatest, apart.max())
            ratios = np.divide(both, apart, out=np.zeros(c), where=apart > 0)
            likeness[:c], likeness[c] = np.maximum(likeness[:c], ratios), ratios.max()
        return Gaps(least, greatest, likeness)
