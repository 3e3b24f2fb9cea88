"""Floats with a bound on their rounding error, which can show that rounding explains a disagreement."""

import math
import operator
from collections.abc import Callable
from fractions import Fraction
from typing import Any

import numpy as np

from axiomatics.expressions import exact
from axiomatics.symbolic import paths

#: A few units in the last place, since a library may add in another order or fuse two operations.
_SLACK, _TINIEST = 2.0**-50, 2.0**-1073


class Rounded:
    """A finite float, within `error` of whatever the real run can hold in its place."""

    __slots__ = ("error", "value")

    def __init__(self, value: float, error: float) -> None:
        self.value, self.error = value, error


def rounded(x: Any) -> Rounded | float:
    """The float nearest to an exact number."""
    if isinstance(x, Rounded | float):
        return Rounded(x, 0.0) if isinstance(x, float) and x and math.isfinite(x) else x
    try:
        value = float(exact.plain(x))
    except OverflowError:
        return math.inf * exact.sign(x)
    return _result(value, 0.0, not isinstance(x, exact.Irrational) and exact.plain(x) == value)


def _result(value: float, error: float, is_exact: bool) -> Rounded | float:
    if not math.isfinite(value):
        return value
    return Rounded(value, error if is_exact else error + abs(value) * _SLACK + _TINIEST)


def operate(operation: Callable[..., Any], *numbers: Any) -> Rounded | float:
    """An operator or a NumPy function that is monotone in each argument, near these."""
    args = [x if isinstance(x := rounded(number), Rounded) else Rounded(x, 0.0) for number in numbers]
    values = [np.float64(x.value) for x in args]
    value, error = float(operation(*values)), 0.0
    for place, x in enumerate(args):
        ends = [x.value + way * x.error for way in (1, -1) if x.error]
        moved = [float(operation(*values[:place], np.float64(end), *values[place + 1 :])) for end in ends]
        error += max((abs(y - value) for y in moved if y == y), default=0.0)
    plain = operation in (operator.add, operator.sub, operator.mul, operator.truediv)
    is_exact = plain and all(map(math.isfinite, (value, *values)))
    return _result(value, error, is_exact and not error and operation(*map(Fraction, values)) == value)


def compare(operation: Callable[[float, float], bool], x: Any, y: Any) -> bool:
    """Where the errors leave it open, some runs take the other answer."""
    a, b = (z if isinstance(z := rounded(number), Rounded) else Rounded(z, 0.0) for number in (x, y))
    errors, luck = a.error + b.error, paths.current.luck
    if x is not y and errors and abs(a.value - b.value) <= errors:
        paths.current.had_doubt = True
        return operation(a.value, b.value) != (luck is not None and luck.random() < 0.25)
    return operation(a.value, b.value)
