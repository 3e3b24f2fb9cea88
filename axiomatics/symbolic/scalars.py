"""Exact stand-ins for the functions of Python that give floats or ask for types."""

import math
from collections.abc import Iterable, Sequence
from fractions import Fraction
from typing import Any

import numpy as np

from axiomatics.core.partitions import Partition
from axiomatics.expressions import evaluation
from axiomatics.expressions.graph import HALF
from axiomatics.symbolic import paths
from axiomatics.symbolic.anonymous import Nameless
from axiomatics.symbolic.ordering import LazyList, maximum, order_statistic
from axiomatics.symbolic.paths import refuse
from axiomatics.symbolic.values import Symbolic, exact_float, settle


def finite(x: Any) -> bool:
    return not isinstance(x, float) or math.isfinite(x)


def to_float(x: Any = 0) -> Any:
    """`float(x)`."""
    if isinstance(x, Symbolic):
        return Fraction(settle(x, "converts a distance to a float"))
    if isinstance(x, int | np.integer | np.bool_):
        return Fraction(int(x))
    if isinstance(x, Fraction):
        return x
    return Fraction(repr(float(x))) if isinstance(x, str) and finite(float(x)) else exact_float(float(x))


def spellable(value: Any, inside: bool = False) -> Any:
    """A value that is about to become text. The real run must spell it the same way."""
    if type(value) in (list, tuple, set, frozenset, dict):
        for item in value.items() if type(value) is dict else value:
            spellable(item, inside=True)
    elif value is not None and type(value) not in (int, str, range, Partition):
        alike = isinstance(value, bool | np.integer) and not inside  # In a list, NumPy's say their type.
        if not alike:
            refuse("turns a distance into text")
    return value


def to_text(value: Any = "") -> str:
    """`str(value)`."""
    return str(spellable(value))


def real_type(value: Any) -> Any:
    """The type `float` or `str` where its stand-in was passed as one."""
    return float if value is to_float else str if value is to_text else value


def _opaque(value: Any) -> bool:
    """Whether the real run has something of another type here."""
    return isinstance(value, Symbolic | Fraction | LazyList | Nameless | bool | np.bool_)


def is_instance(value: Any, kinds: Any) -> bool:
    if _opaque(value):
        refuse("asks for the type of a distance")
    return isinstance(value, tuple(map(real_type, kinds)) if isinstance(kinds, tuple) else real_type(kinds))


def identical(x: Any, y: Any) -> bool:
    """`x is y`."""
    if (
        x is not None
        and y is not None
        and any(isinstance(z, Symbolic | Fraction | Nameless | bool) for z in (x, y))
    ):
        refuse("asks for the identity of a distance or a comparison")
    return x is y


def square_root(x: Any) -> Any:
    if isinstance(x, Symbolic):
        return x**HALF
    if not finite(x):
        return math.sqrt(x)
    square = to_float(x)
    if square < 0:
        raise ValueError("square root of a negative number")
    root = evaluation.square_root(square)
    paths.current.inexact |= root * root != square
    return root


def power(base: Any, exponent: Any) -> Any:
    if (
        isinstance(base, Symbolic)
        or isinstance(exponent, Symbolic)
        or not isinstance(exponent, int | Fraction)
    ):
        return base**exponent
    if exponent.denominator == 2:
        base, exponent = square_root(base), exponent.numerator
    result = (to_float(base) if exponent < 0 else base) ** exponent
    return exact_float(result) if isinstance(result, float) else result


def mean(values: Iterable[Any]) -> Any:
    listed = list(values)
    return sum(listed) / Fraction(len(listed))


def median(values: Iterable[Any]) -> Any:
    listed = list(values)
    low, high = (order_statistic(listed, middle) for middle in ((len(listed) - 1) // 2, len(listed) // 2))
    return low if len(listed) % 2 else (low + high) / Fraction(2)


def harmonic_mean(values: Iterable[Any]) -> Any:
    listed = list(values)
    if any(x < 0 for x in listed):
        raise ValueError("harmonic mean of a negative number")
    return Fraction(0) if any(x == 0 for x in listed) else 1 / mean(Fraction(1) / x for x in listed)


def quantile(values: Sequence[Any], share: Any) -> Any:
    """By linear interpolation, as NumPy does by default."""
    if not isinstance(share, int | Fraction) or not 0 <= share <= 1:
        raise TypeError("not one share from 0 to 1")
    position, part = divmod(Fraction(share) * (len(values) - 1), 1)
    low = order_statistic(values, position)
    return (1 - part) * low + part * order_statistic(values, position + 1) if part else low


def variance(values: Iterable[Any], lost: int) -> Any:
    listed = list(values)
    centre = mean(listed)
    return sum((x - centre) ** 2 for x in listed) / Fraction(len(listed) - lost)


def is_close(x: Any, y: Any, *, rel_tol: Any = Fraction(1, 10**9), abs_tol: Any = 0) -> Any:
    if not (finite(x) and finite(y)):
        return x == y
    return abs(x - y) <= maximum(rel_tol * maximum(abs(x), abs(y)), abs_tol)
