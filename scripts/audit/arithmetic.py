"""The judge's own arithmetic: decimals of 200 digits, which neither underflow nor overflow.

Two numbers that agree to 170 digits are equal. That is wrong only beside a value as tiny as exp(-1000), so
once such a value has appeared, the judge abstains from every tie.
"""

import decimal
from collections.abc import Sequence
from decimal import Decimal
from fractions import Fraction
from functools import lru_cache
from itertools import combinations

CONTEXT = decimal.Context(200, Emin=decimal.MIN_EMIN, Emax=decimal.MAX_EMAX)
ZERO, ONE = Decimal(0), Decimal(1)
_TIE = Decimal("1e-170")
_EXTREME, _BEYOND_REACH = 50, 10**15

Matrix = tuple[tuple[Decimal, ...], ...]
#: One label a point, numbered in order of first appearance.
Labels = tuple[int, ...]


class Unsettled(Exception):
    """The judge cannot tell."""


class Raises(Exception):
    """The candidate raises an exception on this input."""


def as_decimal(x: Fraction | int) -> Decimal:
    return CONTEXT.divide(x.numerator, x.denominator)


def canonical(labels: Sequence[object]) -> Labels:
    seen: dict[object, int] = {}
    return tuple(seen.setdefault(label, len(seen)) for label in labels)


def order(x: Decimal, y: Decimal, blurred: bool = False) -> int:
    """-1, 0 or 1, as x is below, at or above y."""
    if abs(x - y) > _TIE * max(abs(x), abs(y)):
        return 1 if x > y else -1
    if blurred:
        raise Unsettled
    return 0


_exp, _ln = lru_cache(4096)(CONTEXT.exp), lru_cache(4096)(CONTEXT.ln)


class Scene:
    """One input of a candidate, and the operations whose outcome rounding could change."""

    def __init__(self, d: Matrix, labels: Labels = ()) -> None:
        self.d, self.labels, self.n = d, labels, len(d)
        self.pairs = list(combinations(range(self.n), 2))
        self.edges = [d[i][j] for i, j in self.pairs]
        self.within = [d[i][j] for i, j in self.pairs if labels and labels[i] == labels[j]]
        self.between = [d[i][j] for i, j in self.pairs if labels and labels[i] != labels[j]]
        #: Whether an extreme exponential has appeared.
        self.blurred = False

    def order(self, x: Decimal, y: Decimal) -> int:
        return order(x, y, self.blurred)

    def minus(self, x: Decimal, y: Decimal) -> Decimal:
        return x - y if self.order(x, y) else ZERO

    def floor(self, x: Decimal) -> Decimal:
        if x > _BEYOND_REACH:  # NumPy's integers end at 2**63.
            raise Unsettled
        nearest = x.to_integral_value()
        return nearest - (self.order(x, nearest) < 0)

    def exp(self, x: Decimal) -> Decimal:
        if abs(x) > _BEYOND_REACH:
            raise Unsettled
        self.blurred |= abs(x) > _EXTREME
        return _exp(x)

    def log(self, x: Decimal) -> Decimal:
        if not self.order(x, ONE):
            raise Unsettled
        return _ln(x)
