"""What is known of a value in two runs, and how arithmetic carries that from the parts to the whole."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from fractions import Fraction
from itertools import zip_longest
from math import floor, inf

from axiomatics.derivations.formula import (
    Formula,
)
from axiomatics.derivations.intervals import (
    ANYTHING,
    FINITE,
    NON_NEGATIVE,
    NOTHING,
    POSITIVE,
    UNIT,
    Interval,
    from_,
    only,
)
from axiomatics.derivations.lemmas import FALLS, RISES

#: A trend is a set of bits for what may happen. STAYS is equality; the others speak only of two numbers.
STAYS, LAPSES, MOVES = 0, 4, RISES | FALLS


@dataclass(frozen=True)
class Behaviour:
    """What is known of a value. A truth value counts as 0 or 1.

    A list that stays has one length, and its elements correspond in order. One that may rise can gain
    elements, and one that may fall can lose some.
    """

    span: Interval = NOTHING
    trend: int = STAYS
    #: Whether it may be NaN or None.
    undefined: bool = False
    #: Of a list's elements. None if it has none.
    element: "Behaviour | None" = None
    fields: tuple["Behaviour", ...] = ()
    #: Where the condition holds, the number lies in the span or is undefined.
    cases: tuple[tuple[Formula, Interval], ...] = field(default=(), compare=False)
    #: Where the condition holds, the list has an element that does.
    members: tuple[tuple[Formula, Interval], ...] = field(default=(), compare=False)

    @property
    def stays(self) -> bool:
        return not self.trend and all(part.stays for part in (self.element, *self.fields) if part)

    def hull(self, other: "Behaviour | None") -> "Behaviour":
        other = other or Behaviour()
        element = self.element.hull(other.element) if self.element else other.element
        fields = tuple(a.hull(b) for a, b in zip_longest(self.fields, other.fields, fillvalue=Behaviour()))
        return Behaviour(
            self.span.hull(other.span),
            self.trend | other.trend,
            self.undefined or other.undefined,
            element,
            fields,
        )

    def unrelated(self) -> "Behaviour":
        element, fields = self.element and self.element.unrelated(), tuple(f.unrelated() for f in self.fields)
        return replace(self, trend=MOVES, element=element, fields=fields)

    def through(
        self, operation: Callable[[Interval], Interval], trend: int, undefined: bool = False
    ) -> "Behaviour":
        cases = tuple((c, operation(span)) for c, span in self.cases)
        return Behaviour(operation(self.span), trend, self.undefined or undefined, cases=cases)


def flipped(trend: int) -> int:
    return trend & LAPSES | (RISES if trend & FALLS else 0) | (FALLS if trend & RISES else 0)


def scaled(trend: int, by: Interval) -> int:
    return (
        trend
        if by.inside(NON_NEGATIVE)
        else flipped(trend)
        if by.negated().inside(NON_NEGATIVE)
        else trend and MOVES
    )


def of_sum(a: Behaviour, b: Behaviour) -> Behaviour:
    clash = any(a.span.holds(x) and b.span.holds(-x) for x in (inf, -inf))
    return a.through(b.span.plus, a.trend | b.trend, b.undefined or clash)


def of_product(a: Behaviour, b: Behaviour) -> Behaviour:
    clash = (a.span.infinite and b.span.holds(0)) or (b.span.infinite and a.span.holds(0))
    a, b = (b, a) if b.cases and not a.cases else (a, b)
    return a.through(b.span.times, scaled(a.trend, b.span) | scaled(b.trend, a.span), b.undefined or clash)


def of_inverse(a: Behaviour) -> Behaviour:
    one_side = a.span.inside(NON_NEGATIVE) or a.span.negated().inside(POSITIVE)
    return a.through(Interval.inverted, flipped(a.trend) if one_side else a.trend and MOVES)


def of_magnitude(a: Behaviour) -> Behaviour:
    return a.through(
        lambda s: s.meet(NON_NEGATIVE).hull(s.negated().meet(NON_NEGATIVE)), scaled(a.trend, a.span)
    )


def of_power(a: Behaviour, exponent: Fraction) -> Behaviour:
    if exponent < 0:
        return of_inverse(of_power(a, -exponent))
    a = of_magnitude(a) if exponent % 2 == 0 else a
    if exponent.denominator > 1 and not a.span.inside(NON_NEGATIVE):
        return Behaviour(ANYTHING, a.trend and MOVES, True)
    return a.through(lambda s: s if s == only(1) else s.times(from_(0).meet(POSITIVE)), a.trend)


def image(name: str, s: Interval) -> Interval:
    if name == "floor":
        return Interval(*[(x, side) if abs(x) == inf else (floor(x), 0) for x, side in s])
    if name == "tanh":
        return (
            UNIT.meet(POSITIVE)
            if s.inside(POSITIVE)
            else UNIT
            if s.inside(NON_NEGATIVE)
            else UNIT.hull(only(-1))
        )
    if name == "exp":
        return NON_NEGATIVE if s.infinite else POSITIVE.meet(FINITE)
    return ANYTHING if s.infinite or s.holds(0) else FINITE
