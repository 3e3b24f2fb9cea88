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
    #: The length, in the data's own units, that 1 stands for here.
    unit: float = 1.0

    def __len__(self) -> int:
        return len(self.points)

    def block(self, rows: Index, columns: Index) -> np.ndarray:
        """The distances from these points to those. Equal points are exactly 0 apart."""
        return cdist(self.points[rows], self.points[columns])

    def onward(self, rows: slice) -> np.ndarray:
        """The distances from a run of points to all from its first on.

        They have about 12 digits, which is quicker for many coordinates but may break ties.
        """
        columns = slice(rows.start, None)
        if self.points.shape[1] < _WIDE:
            return self.block(rows, columns)
        centred = self._centred
        # One product gives |x|² + |y|² - 2 x·y, since each row ends with |x|² and 1.
        ours = centred[rows]
        squares = np.column_stack([-2 * ours[:, :-2], ours[:, -1], ours[:, -2]]) @ centred[columns].T
        # Digits cancel only between points that are much nearer each other than the centre.
        cancelled = squares < 2e-3 * ours[:, -2, None]
        np.fill_diagonal(squares, 0)
        np.fill_diagonal(cancelled, False)
        points, others = self.points[rows], self.points[columns]
        for i in np.flatnonzero(cancelled.any(axis=1)):
            near = np.flatnonzero(cancelled[i])
            squares[i, near] = cdist(points[i : i + 1], others[near], "sqeuclidean")
        return np.sqrt(squares, out=squares)

    def paired(self, first: np.ndarray, second: np.ndarray) -> np.ndarray:
        """The distance from each of the first points to the second one in its place, to within rounding."""
        return np.linalg.norm(self.points[first] - self.points[second], axis=1)

    @cached_property
    def _centred(self) -> np.ndarray:
        centred = np.ones((len(self), self.points.shape[1] + 2))
        moved = np.subtract(self.points, self.points.mean(axis=0), out=centred[:, :-2])
        centred[:, -2] = np.einsum("ij,ij->i", moved, moved)
        return centred

    def taken(self, order: Index) -> "Euclidean":
        return Euclidean(np.ascontiguousarray(self.points[order]), self.unit)

    def rescaled(self) -> "Euclidean":
        """The same shape at a scale where squares neither overflow nor vanish.

        Short decimals become whole numbers, so that distances that tie on paper tie here too.
        """
        varies = (self.points != self.points[0]).any(axis=0)
        points = self.points if varies.all() else self.points[:, varies]
        largest = max(points.max(initial=0), -points.min(initial=0))
        for digits in range(13):
            unit = 10.0**digits
            if largest > _EXACT / unit:
                break
            if all((np.rint(part * unit) / unit == part).all() for part in (points[:16], points)):
                return Euclidean(np.rint(points * unit), self.unit / unit)
        exponent = int(np.frexp(largest)[1]) - 1
        return Euclidean(np.ldexp(points, -exponent), self.unit * 2.0**exponent)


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

    def onward(self, rows: slice) -> np.ndarray:
        return self.block(rows, slice(rows.start, None))

    def paired(self, first: np.ndarray, second: np.ndarray) -> np.ndarray:
        return np.ldexp(self.matrix[self.members[first], self.members[second]], self.exponent, dtype=float)

    def taken(self, order: Index) -> "Tabulated":
        return Tabulated(self.matrix, self.members[order], self.exponent)

    def rescaled(self) -> "Tabulated":
        return Tabulated(self.matrix, self.members, -int(np.frexp(self.matrix.max())[1]))


Space = Euclidean | Tabulated
