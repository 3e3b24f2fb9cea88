"""Distances among many points, a block at a time, so that no n x n matrix is needed."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.spatial.distance import cdist

Index = slice | np.ndarray

#: From this many coordinates on, a matrix product beats subtracting points.
_WIDE = 24
#: Whole numbers up to this size add up exactly, and have distinct square roots.
_EXACT = 2.0**50


@dataclass(frozen=True, eq=False)
class Euclidean:
    """Points, one a row."""

    points: np.ndarray

    def __len__(self) -> int:
        return len(self.points)

    def block(self, rows: Index, columns: Index) -> np.ndarray:
        """The distances from these points to those. Equal points are exactly 0 apart."""
        return cdist(self.points[rows], self.points[columns])

    def rough_block(self, rows: slice, columns: slice) -> np.ndarray:
        """The same to about 12 digits, which is quicker for many coordinates but may break ties."""
        if self.points.shape[1] < _WIDE:
            return self.block(rows, columns)
        centred, norms = self._centred
        size = norms[rows, None] + norms[columns]
        squares = size - 2 * centred[rows] @ centred[columns].T
        cancelled = squares < 1e-3 * size
        for i in np.flatnonzero(cancelled.any(axis=1)):
            near = self.points[columns][cancelled[i]] - self.points[rows][i]
            squares[i, cancelled[i]] = np.einsum("ij,ij->i", near, near)
        return np.sqrt(squares, out=squares)

    @cached_property
    def _centred(self) -> tuple[np.ndarray, np.ndarray]:
        centred = self.points - self.points.mean(axis=0)
        return centred, np.einsum("ij,ij->i", centred, centred)

    def taken(self, order: Index) -> "Euclidean":
        return Euclidean(np.ascontiguousarray(self.points[order]))

    def rescaled(self) -> "Euclidean":
        """The same shape at a scale where squares neither overflow nor vanish.

        Short decimals become whole numbers, so that distances that tie on paper tie here too.
        """
        points = self.points[:, (self.points != self.points[0]).any(axis=0)]
        largest = np.abs(points).max(initial=0)
        for digits in range(13):
            unit = 10.0**digits
            if largest > _EXACT / unit:
                break
            if all((np.rint(part * unit) / unit == part).all() for part in (points[:16], points)):
                return Euclidean(np.rint(points * unit))
        return Euclidean(np.ldexp(points, -np.frexp(largest)[1]))


@dataclass(frozen=True, eq=False)
class Tabulated:
    """Some of the points of a distance matrix, in some order. The matrix is never copied."""

    matrix: np.ndarray
    members: np.ndarray
    #: Distances are multiplied by 2 to this power.
    exponent: int = 0

    def __len__(self) -> int:
        return len(self.members)

    def block(self, rows: Index, columns: Index) -> np.ndarray:
        chosen = self.matrix[np.ix_(self.members[rows], self.members[columns])]
        return np.ldexp(chosen, self.exponent, dtype=float)

    rough_block = block

    def taken(self, order: Index) -> "Tabulated":
        return Tabulated(self.matrix, self.members[order], self.exponent)

    def rescaled(self) -> "Tabulated":
        return Tabulated(self.matrix, self.members, -int(np.frexp(self.matrix.max())[1]))


Space = Euclidean | Tabulated
