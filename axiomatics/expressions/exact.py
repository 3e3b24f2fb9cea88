"""Exact real numbers: rationals, and what roots, `exp` and `log` make of them.

An irrational number carries a rigorous enclosure from Arb. Two numbers are compared by their enclosures
and, where those overlap, by the algebra of `closed_forms.py`. If neither settles it, `Unsure` is raised.
"""

import operator
from collections.abc import Callable
from fractions import Fraction
from typing import Any

from flint import arb, ctx, fmpq

from axiomatics.expressions import closed_forms
from axiomatics.expressions.closed_forms import Form, Unsure

HALF = fmpq(1, 2)
_ACCURATE_BITS, _PRECISIONS = 44, (128, 1024, 8192)
#: Floats hold numbers of about this size, and their inverses.
_LARGEST = arb(2) ** 1000


def rational(x: Any) -> Any:
    """An integer or a Fraction as FLINT's rational. Any other number stays as it is."""
    return fmpq(x.numerator, x.denominator) if isinstance(x, int | Fraction) else x


def plain(x: Any) -> Any:
    """FLINT's rational as a Fraction. Anything else stays as it is."""
    return Fraction(int(x.p), int(x.q)) if type(x) is fmpq else x


def _operation(build: Callable[[Any, Any], Any]) -> Callable[["Irrational", Any], Any]:
    def method(self: "Irrational", other: Any) -> Any:
        if type(other) not in (Irrational, fmpq, int, Fraction):
            return NotImplemented
        found = build(self, rational(other))
        return plain(found) if type(other) is Fraction else found

    return method


def _comparison(holds: Callable[[Any, Any], bool]) -> Callable[["Irrational", Any], Any]:
    def compare(x: "Irrational", y: "Exact") -> bool:
        if x.square is not None and type(y) is Irrational and y.square is not None:
            return holds(x.square, y.square)
        return holds(0 if x is y else sign(x - y), 0)

    return _operation(compare)


def _sum(x: "Irrational", y: "Exact") -> "Exact":
    if type(y) is fmpq and not y:
        return x
    return Irrational(x.ball + ball(y), closed_forms.add, x, y)


def _product(x: "Irrational", y: "Exact") -> "Exact":
    if type(y) is fmpq and not y:
        return y
    if x is y and x.square is not None:
        return x.square
    return Irrational(x.ball * ball(y), closed_forms.multiply, x, y)


class Irrational:
    """A number that is not known to be rational: its enclosure, and how it was computed."""

    __slots__ = ("_args", "_build", "_form", "ball", "square")

    def __init__(self, enclosure: arb, build: Callable[..., Form], *args: "Exact") -> None:
        self.ball, self._build, self._args = enclosure, build, args
        self._form: Form | None = None
        #: Set for the square root of a rational, as most distances between points are.
        self.square: fmpq | None = None

    @property
    def form(self) -> Form:
        """Its closed form, which is worked out only when the enclosure does not suffice."""
        stack = [self]
        while self._form is None:
            top = stack[-1]
            if waiting := [x for x in top._args if type(x) is Irrational and x._form is None]:
                stack += waiting
            elif stack.pop()._form is None:
                top._form = top._build(*map(_form, top._args))
        return self._form

    __add__ = __radd__ = _operation(_sum)
    __mul__ = __rmul__ = _operation(_product)
    __sub__, __rsub__ = _operation(lambda x, y: x + -y), _operation(lambda x, y: -x + y)
    __truediv__ = _operation(lambda x, y: x * power(y, fmpq(-1)))
    __rtruediv__ = _operation(lambda x, y: y * power(x, fmpq(-1)))
    __lt__, __le__, __eq__ = _comparison(operator.lt), _comparison(operator.le), _comparison(operator.eq)
    __gt__, __ge__, __ne__ = _comparison(operator.gt), _comparison(operator.ge), _comparison(operator.ne)
    __hash__ = None  # type: ignore[assignment]

    def __neg__(self) -> "Exact":
        return self * -1

    def __abs__(self) -> "Exact":
        return self * sign(self)

    def __bool__(self) -> bool:
        return sign(self) != 0

    def __float__(self) -> float:
        return float(_accurate(self))

    def __repr__(self) -> str:
        return f"Irrational({self.ball})"


Exact = fmpq | Irrational

PI = Irrational(arb.pi(), lambda: closed_forms.PI)


def about(x: float) -> Irrational:
    """A number of which all that is known is that a few roundings turned it into this float."""
    form = closed_forms.about(x)
    return Irrational(closed_forms.enclosure(form), lambda: form)


def ball(x: Exact) -> arb:
    return x.ball if isinstance(x, Irrational) else arb(x)


def _form(x: Exact) -> Form:
    return x.form if isinstance(x, Irrational) else closed_forms.constant(x)


def sign(x: Exact) -> int:
    """-1, 0 or 1. Raises Unsure."""
    if not isinstance(x, Irrational):
        return (x > 0) - (x < 0)
    if x.ball > 0 or x.ball < 0:
        return 1 if x.ball > 0 else -1
    form = x.form
    for bits in _PRECISIONS:
        if not form:
            return 0
        with ctx.workprec(bits):
            enclosure = closed_forms.enclosure(form)
        if enclosure > 0 or enclosure < 0:
            return 1 if enclosure > 0 else -1
        form = closed_forms.without_quotients(form)
    raise Unsure


def simplest(x: Exact) -> Exact:
    """The number as a rational, if its closed form shows it to be one."""
    found = closed_forms.rational_value(x.form) if isinstance(x, Irrational) else None
    return x if found is None else found


def _accurate(x: Irrational) -> arb:
    if x.ball.rel_accuracy_bits() >= _ACCURATE_BITS:
        return x.ball
    for bits in _PRECISIONS if sign(x) else ():
        with ctx.workprec(bits):
            enclosure = closed_forms.enclosure(x.form)
        if enclosure.rel_accuracy_bits() >= _ACCURATE_BITS:
            return enclosure
    if sign(x):
        raise Unsure
    return arb(0)


def fits_a_float(x: Exact) -> bool:
    """Whether a float holds the number, with neither overflow nor underflow."""
    size = abs(ball(x))
    return not (size > _LARGEST or size * _LARGEST < 1) or (type(x) is fmpq and not x)


def approximate(x: Exact | Fraction) -> Fraction:
    """A rational as it is, and an irrational number to 13 digits or more. Raises Unsure."""
    if not isinstance(x, Irrational):
        return plain(x)
    if not fits_a_float(x):
        raise Unsure
    return Fraction(float(x))


def bounds(x: Irrational) -> tuple[Fraction, Fraction]:
    """Rationals on either side of the number. Raises Unsure."""
    if not fits_a_float(x) or not x.ball.is_finite():
        raise Unsure
    middle, radius = plain(x.ball.mid().fmpq()), plain(x.ball.rad().fmpq())
    return middle - radius, middle + radius


def floor(x: Exact) -> int:
    if not isinstance(x, Irrational):
        return int(x.floor())
    near = round(approximate(x))
    if not -1 < x - near < 1:
        raise Unsure
    return near - (x < near)


def power(x: Exact, exponent: Exact) -> Exact:
    """x is not 0 if the exponent is negative, and not negative unless the exponent is whole."""
    if isinstance(exponent, Irrational):
        return exp(exponent * log(x)) if sign(x) else fmpq(0)
    if exponent.q == 1 and type(x) is fmpq:
        return x**exponent.p
    if isinstance(x, Irrational) and x.square is not None and exponent.q == 1 and exponent.p % 2 == 0:
        return x.square ** (exponent.p // 2)
    if exponent.q == 1 and exponent >= 0:
        enclosure = ball(x) ** int(exponent.p)
        return Irrational(enclosure, lambda form: closed_forms.whole_power(form, int(exponent.p)), x)
    side = sign(x)
    if side <= 0:
        if side == 0 and exponent < 0:
            raise ZeroDivisionError("division by zero")
        return power(-x, exponent) * (-1) ** int(exponent.p % 2) if side else fmpq(0)
    if type(x) is fmpq and exponent.q <= 64:
        root = fmpq(x.p.root(int(exponent.q)), x.q.root(int(exponent.q)))
        if root**exponent.q == x:
            return root**exponent.p
    enclosure = ball(x).sqrt() if exponent == HALF else ball(x) ** arb(exponent)
    found = Irrational(enclosure, lambda form: closed_forms.power(form, exponent), x)
    found.square = x if type(x) is fmpq and exponent == HALF else None
    return found


def exp(x: Exact) -> Exact:
    return fmpq(1) if type(x) is fmpq and not x else Irrational(ball(x).exp(), closed_forms.exp, x)


def log(x: Exact) -> Exact:
    """The natural logarithm of a positive number."""
    side = sign(x - 1)
    return Irrational(ball(x).log(), lambda form: closed_forms.log(form, side), x) if side else fmpq(0)


def tanh(x: Exact) -> Exact:
    return 1 - 2 / (exp(2 * x) + 1)
