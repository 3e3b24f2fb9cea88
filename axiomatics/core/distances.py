"""Distance functions: symmetric, and positive between distinct points."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from enum import StrEnum
from fractions import Fraction
from functools import cache, cached_property
from itertools import combinations
from math import isqrt, lcm
from typing import Any

from axiomatics.core.errors import InputError
from axiomatics.core.numbers import exact
from axiomatics.core.partitions import Partition


class Domain(StrEnum):
    """What an axiom's quantifiers range over: some distance functions, or partitions alone."""

    POSITIVE = "positive"
    METRIC = "metric"
    EUCLIDEAN = "euclidean"
    PARTITIONS = "partitions"

    @property
    def widened(self) -> "Domain":
        """The least domain that holds this one, and over which the solvers reason."""
        return Domain.METRIC if self is Domain.EUCLIDEAN else self


@cache
def edges(n: int) -> tuple[tuple[int, int], ...]:
    """The pairs i < j, in the order in which distances are listed: 01, 02, ..., 12, ..."""
    return tuple(combinations(range(n), 2))


@dataclass(frozen=True, init=False)
class Distances:
    """An exact distance function, listed as (d01, d02, ..., d12, ...)."""

    n: int
    values: tuple[Fraction, ...]

    def __init__(self, values: Iterable[object]) -> None:
        listed = tuple(x if type(x) is Fraction else exact(x) for x in values)
        n = (1 + isqrt(1 + 8 * len(listed))) // 2
        if n * (n - 1) != 2 * len(listed):
            raise InputError(f"{len(listed)} distances are not one for each pair of some number of points")
        for (i, j), x in zip(edges(n), listed):
            if x.numerator <= 0:
                raise InputError(f"d({i},{j}) is {x}, but distances between distinct points are positive")
        object.__setattr__(self, "n", n)
        object.__setattr__(self, "values", listed)

    @classmethod
    def of(cls, n: int, distance: Callable[[int, int], object]) -> "Distances":
        return cls(distance(i, j) for i, j in edges(n))

    @classmethod
    def from_matrix(cls, matrix: Sequence[Sequence[object]]) -> "Distances":
        n = len(matrix)
        if n < 2 or any(len(row) != n for row in matrix):
            raise InputError("a distance matrix is square, with at least two rows")
        d = cls.of(n, lambda i, j: matrix[i][j])
        for i in range(n):
            for j in range(i + 1):
                if exact(matrix[i][j]) != d[i, j]:
                    raise InputError(f"d({i},{j}) is {matrix[i][j]}, but d({j},{i}) must be {d[i, j]} too")
        return d

    @classmethod
    def planted(cls, partition: Partition, within: object, between: object) -> "Distances":
        """One distance inside the clusters and another between them."""
        return cls.of(partition.n, lambda i, j: within if partition.together(i, j) else between)

    @property
    def entries(self) -> tuple[Any, ...]:
        """The parts that it is built from, each of which can change alone."""
        return self.values

    @cached_property
    def matrix(self) -> tuple[tuple[Fraction, ...], ...]:
        return self._spread(self.values)

    def _spread(self, listed: Sequence[Fraction]) -> tuple[tuple[Fraction, ...], ...]:
        rows = [[Fraction(0)] * self.n for _ in range(self.n)]
        for (i, j), x in zip(edges(self.n), listed):
            rows[i][j] = rows[j][i] = x
        return tuple(map(tuple, rows))

    @cached_property
    def comparable(self) -> tuple[tuple[Fraction, ...], ...]:
        """A matrix whose entries compare exactly as the distances do."""
        return self.matrix

    @cached_property
    def rounded(self) -> bool:
        """Whether some of `values` only approximate irrational distances."""
        return False

    def __getitem__(self, pair: tuple[int, int]) -> Fraction:
        return self.matrix[pair[0]][pair[1]]

    def __hash__(self) -> int:
        return self._hash

    @cached_property
    def _hash(self) -> int:
        return hash(tuple(x.as_integer_ratio() for x in self.values))

    @cached_property
    def is_metric(self) -> bool:
        unit = lcm(*(x.denominator for x in self.values))
        d = [[x.numerator * (unit // x.denominator) for x in row] for row in self.matrix]
        return all(d[i][j] <= min(map(int.__add__, d[i], d[j])) for i, j in edges(self.n))

    @property
    def distinct(self) -> bool:
        return len(set(self.values)) == len(self.values)

    def lies_in(self, domain: Domain) -> bool:
        return domain is Domain.POSITIVE or (domain is Domain.METRIC and self.is_metric)

    def scaled(self, factor: Fraction | int) -> "Distances":
        return Distances(factor * x for x in self.values)

    def renamed(self, renaming: Sequence[int]) -> "Distances":
        """The same distances after each point i takes the name `renaming[i]`."""
        return self.restricted(sorted(range(self.n), key=renaming.__getitem__))

    def restricted(self, points: Sequence[int]) -> "Distances":
        """The distances among these points alone, numbered afresh from 0."""
        return Distances.of(len(points), lambda i, j: self[points[i], points[j]])

    def __str__(self) -> str:
        return f"({', '.join(map(str, self.values))})"
