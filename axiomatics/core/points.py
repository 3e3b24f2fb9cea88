"""Euclidean distances, held as the exact coordinates of points."""

from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction
from functools import cached_property
from itertools import combinations
from math import gcd, isqrt, lcm, sqrt
from random import Random

from axiomatics.core.distances import Distances, Domain
from axiomatics.core.errors import InputError
from axiomatics.core.numbers import exact

Coordinates = tuple[tuple[Fraction, ...], ...]


def _is_square(x: Fraction) -> bool:
    return all(isqrt(part) ** 2 == part for part in x.as_integer_ratio())


def _root(square: Fraction) -> Fraction:
    """The square root: exact if it is rational, and otherwise rounded as a float would be."""
    top, bottom = square.as_integer_ratio()
    if _is_square(square):
        return Fraction(isqrt(top), isqrt(bottom))
    size = Fraction(2) ** ((top.bit_length() - bottom.bit_length()) // 2)  # Keeps the float in range.
    return Fraction(sqrt(square / size**2)) * size


class Placement(Distances):
    """The distances among distinct points. Their squares are exact, and decide every comparison."""

    points: Coordinates

    def __init__(self, points: Iterable[Iterable[object]]) -> None:
        rows = tuple(tuple(x if type(x) is Fraction else exact(x) for x in point) for point in points)
        if len(rows) < 2 or len({len(row) for row in rows}) != 1:
            raise InputError("give two points or more, all with the same number of coordinates")
        first: dict[tuple[Fraction, ...], int] = {}
        for i, row in enumerate(rows):
            if first.setdefault(row, i) != i:
                raise InputError(f"points {first[row]} and {i} coincide, but distances are positive")
        vars(self).update(points=rows, n=len(rows))

    @property
    def entries(self) -> Coordinates:
        return self.points

    @property
    def dim(self) -> int:
        return len(self.points[0])

    @cached_property
    def lattice(self) -> tuple[Fraction, list[list[int]]]:
        """The largest unit in which all coordinates are whole numbers, and those numbers."""
        flat = [x for point in self.points for x in point]
        unit = Fraction(gcd(*(x.numerator for x in flat)), lcm(*(x.denominator for x in flat)))
        return unit, [[int(x / unit) for x in point] for point in self.points]

    def _each_square(self) -> Iterator[Fraction]:
        unit, cells = self.lattice
        top, bottom = (unit**2).as_integer_ratio()
        for p, q in combinations(cells, 2):
            yield Fraction(top * sum((x - y) ** 2 for x, y in zip(p, q)), bottom)

    @cached_property
    def squares(self) -> tuple[Fraction, ...]:
        return tuple(self._each_square())

    @cached_property
    def values(self) -> tuple[Fraction, ...]:
        return tuple(map(_root, self.squares))

    @cached_property
    def comparable(self) -> tuple[tuple[Fraction, ...], ...]:
        return self._spread(self.squares)

    @cached_property
    def rounded(self) -> bool:
        return not all(map(_is_square, self._each_square()))

    @property
    def is_metric(self) -> bool:
        return True

    @property
    def distinct(self) -> bool:
        return len(set(self.squares)) == len(self.squares)

    def lies_in(self, domain: Domain) -> bool:
        return True

    def scaled(self, factor: Fraction | int) -> "Placement":
        return Placement((factor * x for x in point) for point in self.points)

    def restricted(self, points: Sequence[int]) -> "Placement":
        return Placement(self.points[i] for i in points)

    def nudged(self, d: "Placement", seed: int, bits: int) -> "Placement":
        """`d` with each point moved by about 2 ** -bits of the least distance here.

        A point moves alike in every `d`, which keeps the distances that two of them share.
        """
        random, sign = Random(abs(seed)), 1 if seed > 0 else -1
        top, bottom = min(self.squares).as_integer_ratio()
        step = sign * Fraction(2) ** ((top.bit_length() - bottom.bit_length()) // 2 - bits - 6)
        return Placement([x + step * random.randint(-256, 256) for x in point] for point in d.points)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Placement) and self.points == other.points

    def __hash__(self) -> int:
        return self._hash

    @cached_property
    def _hash(self) -> int:
        return hash(tuple(x.as_integer_ratio() for point in self.points for x in point))

    def __str__(self) -> str:
        return ", ".join(f"({', '.join(map(str, point))})" for point in self.points)

    def __repr__(self) -> str:
        return f"Placement({[[str(x) for x in point] for point in self.points]})"
