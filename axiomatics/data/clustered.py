"""A partition of real data, and the sweeps over all pairs that its measures share.

A sweep takes quadratic time and linear memory, whatever the number of clusters.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import numpy as np

from axiomatics.core.numbers import TOLERANCE
from axiomatics.data.centroids import Centroids
from axiomatics.data.spaces import Euclidean, Space

#: Distances held at once.
TILE = 2**20
#: With this many rows, a matrix product runs at nearly full speed.
_SHARED = 256


@dataclass(frozen=True)
class Sums:
    #: Each point's sum of distances to its own cluster.
    own: np.ndarray
    #: Each point's mean distance to the nearest other cluster.
    neighbour: np.ndarray
    between: float
    #: The least mean distance between two clusters.
    least_mean: float


@dataclass(frozen=True)
class Extremes:
    greatest_within: float
    least_between: float
    #: The least, over two clusters, of their greatest distance.
    least_greatest: float
    least_hausdorff: float


class Clustered:
    """The points renumbered so that each cluster is a slice, in their old order within it.

    Distances are rescaled. A measure that can see that multiplies them by the `unit` of the points' space.
    """

    def __init__(self, space: Space, labels: np.ndarray) -> None:
        """`labels` uses each of 0..k-1."""
        self.space = space.rescaled().taken(np.argsort(labels, kind="stable"))
        self.sizes = np.bincount(labels)
        self.n, self.k = len(labels), len(self.sizes)
        self.starts = np.cumsum(self.sizes) - self.sizes
        self.clusters = [slice(a, b) for a, b in pairwise([*self.starts.tolist(), self.n])]
        self.labels = np.repeat(np.arange(self.k), self.sizes)
        self.pairs_within = int((self.sizes * (self.sizes - 1) // 2).sum())
        self.pairs_between = self.n * (self.n - 1) // 2 - self.pairs_within
        self._ahead = 0, np.empty((0, 0))

    def strips(self, cluster: slice) -> Iterator[slice]:
        """The cluster in runs of points so short that their distances to all later points fit a tile."""
        height = max(TILE // (self.n - cluster.start), 8)
        for start in range(cluster.start, cluster.stop, height):
            yield slice(start, min(start + height, cluster.stop))

    def _tiles(self, cluster: slice) -> Iterator[tuple[slice, np.ndarray, np.ndarray]]:
        """Each strip, its distances to the cluster from the strip on, and those to all later clusters."""
        for rows in self.strips(cluster):
            tile = self._onward(rows)
            yield rows, tile[:, : cluster.stop - rows.start], tile[:, cluster.stop - rows.start :]

    def _onward(self, rows: slice) -> np.ndarray:
        """The distances from a strip to all points from it on. Small clusters share one matrix product."""
        start, block = self._ahead
        if not start <= rows.start < rows.stop <= start + len(block):
            start, stop = rows.start, max(rows.stop, rows.start + min(TILE // self.n, _SHARED))
            block = self.space.onward(slice(start, stop))
            self._ahead = start, block
        return block[rows.start - start : rows.stop - start, rows.start - start :]

    @cached_property
    def sums(self) -> Sums:
        own, neighbour = np.zeros(self.n), np.full(self.n, np.inf)
        between, least_mean = 0.0, np.inf
        for c, cluster in enumerate(self.clusters):
            starts, sizes = self.starts[c + 1 :] - cluster.stop, self.sizes[c + 1 :]
            received = np.zeros(self.n - cluster.stop)
            for rows, inside, outside in self._tiles(cluster):
                own[rows] += inside.sum(axis=1)
                own[rows.stop : cluster.stop] += inside[:, len(inside) :].sum(axis=0)
                means = np.add.reduceat(outside, starts, axis=1) / sizes
                neighbour[rows] = np.minimum(neighbour[rows], means.min(axis=1, initial=np.inf))
                received += outside.sum(axis=0)
            between += received.sum()
            received /= self.sizes[c]
            neighbour[cluster.stop :] = np.minimum(neighbour[cluster.stop :], received)
            least_mean = (np.add.reduceat(received, starts) / sizes).min(initial=least_mean)
        return Sums(own, neighbour, between, least_mean)

    @cached_property
    def extremes(self) -> Extremes:
        within, between, greatest, hausdorff = 0.0, np.inf, np.inf, np.inf
        for c, cluster in enumerate(self.clusters):
            starts = self.starts[c + 1 :] - cluster.stop
            nearest, farthest = np.full(self.n - cluster.stop, np.inf), np.zeros(self.n - cluster.stop)
            outward = np.zeros(len(starts))
            for _, inside, outside in self._tiles(cluster):
                within = inside.max(initial=within)
                np.minimum(nearest, outside.min(axis=0), out=nearest)
                np.maximum(farthest, outside.max(axis=0), out=farthest)
                np.maximum(outward, np.minimum.reduceat(outside, starts, axis=1).max(axis=0), out=outward)
            between = nearest.min(initial=between)
            greatest = np.maximum.reduceat(farthest, starts).min(initial=greatest)
            hausdorff = np.maximum(outward, np.maximum.reduceat(nearest, starts)).min(initial=hausdorff)
        return Extremes(within, between, greatest, hausdorff)

    @cached_property
    def medoids(self) -> np.ndarray:
        """Each cluster's first member whose sum of distances is least, to within rounding."""
        own = self.sums.own
        least = np.minimum.reduceat(own, self.starts)[self.labels]
        tied = np.flatnonzero(own <= least * (1 + float(TOLERANCE) / 1000))
        return tied[np.searchsorted(tied, self.starts)]

    @cached_property
    def centroids(self) -> Centroids:
        assert isinstance(self.space, Euclidean), "only points have centroids"
        return Centroids(self.space, self.sizes)

    @cached_property
    def losses(self) -> tuple[float, float]:
        """The k-means loss W, and T - W for the loss T of the single cluster. Linear time for points."""
        if isinstance(self.space, Euclidean):
            return self.centroids.squares.sum(), self.centroids.explained
        loss = total = 0.0
        for cluster, size in zip(self.clusters, self.sizes):
            for _, inside, outside in self._tiles(cluster):
                squares = (np.triu(inside) ** 2).sum()
                loss += squares / size
                total += (squares + (outside**2).sum()) / self.n
        return loss, total - loss

    def longest_link(self, cluster: slice) -> float:
        """The greatest minimax-path distance in the cluster: the longest edge of Prim's spanning tree."""
        outside = self.space.taken(np.arange(cluster.start, cluster.stop))
        movable = outside.points if isinstance(outside, Euclidean) else outside.members
        reach, longest = np.full(len(outside), np.inf), 0.0
        # The tree's newest point is kept just after those that are still outside it.
        for last in range(len(outside) - 1, 0, -1):
            reach = np.minimum(reach[:last], outside.block(slice(last, last + 1), slice(last))[0])
            nearest = reach.argmin()
            longest = max(longest, reach[nearest])
            movable[[nearest, last - 1]] = movable[[last - 1, nearest]]
            reach[nearest] = reach[-1]
        return longest
