"""Intervals of the reals with ±∞. An operation's interval holds every result that is not NaN."""

from fractions import Fraction
from math import inf
from typing import NamedTuple

#: A value, and 0 if it belongs to the interval, else 1 for "just above" or -1 for "just below".
End = tuple[Fraction | float, int]


class Interval(NamedTuple):
    low: End
    high: End

    @property
    def empty(self) -> bool:
        return self.low > self.high

    @property
    def infinite(self) -> bool:
        return self.holds(inf) or self.holds(-inf)

    def holds(self, x: Fraction | float) -> bool:
        return self.low <= (x, 0) <= self.high

    def inside(self, other: "Interval") -> bool:
        return self.empty or (other.low <= self.low and self.high <= other.high)

    def may_precede(self, other: "Interval", strictly: bool) -> bool:
        return self.low[0] < other.high[0] if strictly else self.low <= other.high

    def hull(self, other: "Interval") -> "Interval":
        if self.empty or other.empty:
            return other if self.empty else self
        return Interval(min(self.low, other.low), max(self.high, other.high))

    def meet(self, other: "Interval") -> "Interval":
        return Interval(max(self.low, other.low), min(self.high, other.high))

    def negated(self) -> "Interval":
        return Interval((-self.high[0], -self.high[1]), (-self.low[0], -self.low[1]))

    def plus(self, other: "Interval") -> "Interval":
        def low(a: End, b: End) -> End:
            unbounded = [end for end in (a, b) if abs(end[0]) == inf]
            return min(unbounded) if unbounded else (a[0] + b[0], max(a[1], b[1]))

        if self.empty or other.empty:
            return NOTHING
        top, side = low(self.negated().low, other.negated().low)
        return Interval(low(self.low, other.low), (-top, -side))

    def times(self, other: "Interval") -> "Interval":
        if self.empty or other.empty:
            return NOTHING
        corners = [
            (
                _product(x, y),
                not (s or t) or any(not u and abs(z) in (0, inf) for z, u in ((x, s), (y, t))),
            )
            for x, s in self
            for y, t in other
        ]
        return Interval(min((x, 1 - met) for x, met in corners), max((x, met - 1) for x, met in corners))

    def inverted(self) -> "Interval":
        def end(x: Fraction | float, side: int) -> End:
            return inf if x == 0 else 0 if x == inf else 1 / Fraction(x), -side

        if self.inside(NON_NEGATIVE):
            return NOTHING if self.empty else Interval(end(*self.high), end(*self.low))
        if self.negated().inside(POSITIVE):
            return self.negated().inverted().negated()
        return ANYTHING if self.holds(0) else FINITE


def _product(x: Fraction | float, y: Fraction | float) -> Fraction | float:
    if x and y and inf in (abs(x), abs(y)):
        return inf if (x > 0) == (y > 0) else -inf
    return x * y if x and y else 0


def only(x: Fraction | float) -> Interval:
    return Interval((x, 0), (x, 0))


def from_(x: Fraction | int) -> Interval:
    """The finite numbers that are at least x."""
    return Interval((x, 0), (inf, -1))


NOTHING, ANYTHING, FINITE = (
    Interval((inf, 0), (-inf, 0)),
    Interval((-inf, 0), (inf, 0)),
    Interval((-inf, 1), (inf, -1)),
)
NON_NEGATIVE, POSITIVE, UNIT = (
    Interval((0, 0), (inf, 0)),
    Interval((0, 1), (inf, 0)),
    Interval((0, 0), (1, 0)),
)
