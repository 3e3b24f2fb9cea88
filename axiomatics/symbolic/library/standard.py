"""Python's built-in functions and its standard library."""

import bisect
import builtins
import collections
import copy
import functools
import heapq
import itertools
import math
import operator
import statistics
import sys
import warnings
from collections.abc import Callable, Iterable, Sequence
from fractions import Fraction
from types import SimpleNamespace
from typing import Any

import numpy as np
from flint import fmpq

from axiomatics.core.errors import InputError
from axiomatics.core.partitions import Partition, partitions
from axiomatics.expressions.exact import HALF, rational
from axiomatics.symbolic import arithmetic, ordering, values
from axiomatics.symbolic.anonymous import Nameless
from axiomatics.symbolic.arrays import Array, Shadow, scalar
from axiomatics.symbolic.library.table import LIBRARY, as_they_are, entry, functions, real_type
from axiomatics.symbolic.number_types import FLOAT, FRACTION, FRACTIONAL, INT, members
from axiomatics.symbolic.paths import refuse
from axiomatics.symbolic.values import Real, Symbolic, cast, is_symbolic, made, number, operand


def divide(x: Any, y: Any) -> Any:
    """`x / y`."""
    if type(x) is Real:
        return x / y
    if operand(x) and operand(y):
        return scalar(operator.truediv)(x, y)
    return _exactly(x / y)


def power(x: Any, y: Any) -> Any:
    """`x ** y`."""
    if isinstance(x, Symbolic) or isinstance(y, Symbolic) or not (operand(x) and operand(y)):
        return _exactly(x**y)
    return values.power(x, y) if y < 0 else x**y


def _exactly(result: Any) -> Any:
    if isinstance(result, np.ndarray | float):
        refuse("divides a list by a NumPy integer, or takes its power")
    return result


def to_float(x: Any = 0, types: int = FLOAT) -> Any:
    if isinstance(x, str):
        value = float(x)
        return Real(rational(Fraction(x.replace("_", ""))) if math.isfinite(value) else value, types)
    return cast(x.converted(float) if type(x) is Array else x, types)


def _to_int(x: Any = 0) -> Any:
    """A count of comparisons stays undecided."""
    return cast(x, INT) if isinstance(x, Symbolic) else int(x)


def _fraction(numerator: Any = 0, denominator: Any = None) -> Any:
    Fraction(*map(Shadow(), (numerator, denominator)))
    top = Real(rational(Fraction(numerator)), FRACTION) if isinstance(numerator, str) else numerator
    return cast(top, FRACTION) / cast(1 if denominator is None else denominator, FRACTION)


def spellable(value: Any) -> Any:
    """A value that is about to become text. The real run must spell it the same way."""
    if type(value) in (list, tuple, set, frozenset, dict):
        for item in value.items() if type(value) is dict else value:
            spellable(item)
    elif not (type(value) in (int, bool, str, range, Partition, type(None)) or isinstance(value, np.integer)):
        refuse("turns a distance into text")
    return value


def _is_instance(value: Any, kinds: Any) -> bool:
    if is_symbolic(value) or isinstance(value, Nameless):
        refuse("asks for the type of a distance")
    wanted = tuple(map(real_type, kinds)) if type(kinds) is tuple else real_type(kinds)
    if isinstance(value, Symbolic):
        [kind] = members(value.types) if len(members(value.types)) == 1 else refuse("asks for a type")
        return issubclass(kind, wanted)
    return issubclass({Array: np.ndarray, ordering.LazyList: list}.get(type(value), type(value)), wanted)


def _print(*_: Any, **__: Any) -> None:
    """Printing and warning change no result."""


def float_limits(real: Any, names: str, types: int) -> SimpleNamespace:
    return SimpleNamespace(**{x: Real(rational(Fraction(getattr(real, x))), types) for x in names.split()})


def _math(compute: Callable[..., Any]) -> Callable[..., Any]:
    """A function of `math`, from what it does to values."""
    return lambda *numbers: made(compute(*(number(x)[0] for x in numbers)), FLOAT)


def _real_power(x: Any, y: Any) -> Any:
    return arithmetic.power(x, y, FLOAT, ValueError("math domain error"))


def logarithm(x: Any, base: Any = None, types: int = FLOAT) -> Any:
    natural = arithmetic.apply("log", x, types)
    return natural if base is None else arithmetic.divide(natural, logarithm(base, None, types), types)


def log_gamma(x: Any) -> Any:
    if not is_finite(x) or int(x) != x or not 1 <= x <= 10_000:
        refuse("calls lgamma on anything but a whole number from 1 to 10,000")
    return made(logarithm(fmpq(math.factorial(int(x) - 1))), FLOAT)


def is_infinite(x: Any) -> bool:
    return type(value := number(x)[0]) is float and math.isinf(value)


def is_nan(x: Any) -> bool:
    return type(value := number(x)[0]) is float and math.isnan(value)


def is_finite(x: Any) -> bool:
    return arithmetic.is_finite(number(x)[0])


def _is_close(a: Any, b: Any, *, rel_tol: Any = Real(fmpq(1, 10**9), FLOAT), abs_tol: Any = 0) -> Any:  # noqa: B008
    a, b = to_float(a), to_float(b)
    if rel_tol < 0 or abs_tol < 0:
        raise ValueError("tolerances must be non-negative")
    _finite([rel_tol, abs_tol])
    if not (is_finite(a) and is_finite(b)):
        return a == b
    return abs(a - b) <= ordering.maximum(
        to_float(rel_tol) * ordering.maximum(abs(a), abs(b)), to_float(abs_tol)
    )


def _length(*sides: Any) -> Any:
    return to_float(sum(to_float(x) ** 2 for x in _finite(sides))) ** Real(HALF, FLOAT)


def _finite(numbers: Iterable[Any]) -> list[Any]:
    listed = list(numbers)
    return listed if all(map(is_finite, listed)) else refuse("gives an infinity or a NaN to `math`")


def _distance(p: Any, q: Any) -> Any:
    return _length(*(to_float(x) - to_float(y) for x, y in zip(p, q, strict=True)))


def _mean(data: Sequence[Any]) -> Any:
    return to_float(sum(map(to_float, data))) / len(data)


def _variance(lost: int, root: bool = False) -> Callable[[Sequence[Any]], Any]:
    def variance(data: Sequence[Any]) -> Any:
        centre = _mean(data)
        square = sum((to_float(x) - centre) ** 2 for x in data) / (len(data) - lost)
        return square ** Real(HALF, FLOAT) if root else square

    return variance


def _harmonic_mean(data: Sequence[Any]) -> Any:
    if not data or any(x < 0 for x in data):
        raise statistics.StatisticsError("harmonic_mean needs data that are not negative")
    if not all(number(x)[1] & FRACTIONAL for x in data) or any(x == 0 for x in data):
        refuse("takes a harmonic mean of zeros or integers")
    return len(data) / sum(1 / x for x in data)


def _median(pick: Callable[[Any, Any], Any]) -> Callable[[Sequence[Any]], Any]:
    def median(data: Sequence[Any]) -> Any:
        if not data:
            raise statistics.StatisticsError("no median for empty data")
        low, high = (
            ordering.order_statistic(data, place) for place in ((len(data) - 1) // 2, len(data) // 2)
        )
        return low if len(data) % 2 else pick(low, high)

    return median


def _first(reverse: bool) -> Callable[..., Any]:
    def first(n: int, iterable: Iterable[Any], key: Any = None) -> Any:
        if n <= 0:
            refuse("asks a heap for no items")
        pairs = [(item if key is None else key(item), item) for item in iterable]
        if any(type(x) is Real and is_nan(x) for x, _ in pairs):
            refuse("puts a NaN in a heap")
        return [item for _, item in ordering.sort(pairs, key=operator.itemgetter(0), reverse=reverse)[:n]]

    return first


def _named(module: object, names: str) -> list[Any]:
    return [getattr(module, name) for name in names.split()]


as_they_are(
    [
        *_named(builtins, "abs all any bool classmethod dict divmod enumerate filter frozenset iter len"),
        *_named(builtins, "list map next object property range reversed round set slice staticmethod sum"),
        *_named(builtins, "tuple zip"),
        *(x for x in vars(builtins).values() if isinstance(x, type) and issubclass(x, BaseException)),
        *_named(itertools, "accumulate chain combinations combinations_with_replacement compress count"),
        *_named(itertools, "cycle dropwhile filterfalse groupby islice pairwise permutations product repeat"),
        *_named(itertools, "starmap takewhile tee zip_longest"),
        *_named(operator, "add eq ge getitem gt itemgetter le lt mul ne neg not_ sub"),
        *_named(functools, "cache cmp_to_key lru_cache partial reduce"),
        *_named(collections, "Counter OrderedDict defaultdict deque"),
        *_named(heapq, "heapify heappop heappush heappushpop heapreplace"),
        *_named(bisect, "bisect_left bisect_right insort_left insort_right"),
        *_named(math, "ceil comb factorial floor gcd isqrt perm prod trunc"),
        *_named(copy, "copy deepcopy"),
        statistics.StatisticsError,
        InputError,
        Partition,
        partitions,
    ]
)


def _direct(module: Any, names: str, signature: str, stand_in: Callable[..., Any]) -> None:
    functions(module, names, signature, stand_in, shadowed=False)


_direct(builtins, "min", "args...:items * key:key? default:anything?", ordering.minimum)
_direct(builtins, "max", "args...:items * key:key? default:anything?", ordering.maximum)
_direct(builtins, "sorted", "iterable:items * key:key? reverse:flag?", ordering.sort)
_direct(builtins, "float", "_x:anything?", to_float)
_direct(builtins, "int", "_x:anything?", _to_int)
_direct(builtins, "str", "_object:anything?", lambda value="": str(spellable(value)))
_direct(builtins, "isinstance", "obj:anything kinds:anything", _is_instance)
_direct(builtins, "pow", "base:array exp:array", power)
_direct(operator, "pow", "a:array b:array", power)
_direct(operator, "truediv", "a:array b:array", divide)
_direct(builtins, "print", "args...:items * sep:text? end:text? flush:flag?", _print)
_direct(warnings, "warn", "message:text category:warning? stacklevel:count?", _print)
LIBRARY[id(sys.float_info)] = float_limits(sys.float_info, "epsilon max min", FLOAT)
_direct(warnings, "simplefilter filterwarnings", "action:ignore * category:warning?", _print)
_direct(warnings, "catch_warnings", "", np.errstate)
LIBRARY[id(Fraction)] = entry(
    "Fraction", Fraction, "numerator:anything? denominator:number?", _fraction, False
)

_direct(math, "pow", "x:number y:number", _math(_real_power))
_direct(math, "sqrt", "x:number", _math(lambda x: _real_power(x, HALF)))
_direct(math, "exp", "x:number", _math(lambda x: arithmetic.apply("exp", x, FLOAT)))
_direct(math, "tanh", "x:number", _math(lambda x: arithmetic.apply("tanh", x, FLOAT)))
_direct(math, "log", "x:number base:number?", _math(logarithm))
_direct(math, "log2", "x:number", _math(lambda x: logarithm(x, fmpq(2))))
_direct(math, "log10", "x:number", _math(lambda x: logarithm(x, fmpq(10))))
_direct(math, "log1p", "x:number", _math(lambda x: logarithm(arithmetic.add(x, fmpq(1)))))
_direct(math, "lgamma", "x:number", log_gamma)
_direct(math, "fabs", "x:number", _math(arithmetic.absolute))
_direct(math, "fsum", "seq:numbers", lambda seq: to_float(sum(map(to_float, _finite(seq)))))
_direct(math, "hypot", "sides...:number", _length)
_direct(math, "dist", "p:numbers q:numbers", _distance)
_direct(math, "isclose", "a:number b:number * rel_tol:constant? abs_tol:constant?", _is_close)
_direct(math, "isfinite", "x:number", is_finite)
_direct(math, "isinf", "x:number", is_infinite)
_direct(math, "isnan", "x:number", is_nan)

functions(statistics, "mean fmean", "data:data", _mean)
functions(statistics, "pvariance", "data:data", _variance(0))
functions(statistics, "variance", "data:data", _variance(1))
functions(statistics, "pstdev", "data:data", _variance(0, root=True))
functions(statistics, "stdev", "data:data", _variance(1, root=True))
functions(statistics, "harmonic_mean", "data:data", _harmonic_mean)
_direct(statistics, "median", "data:data", _median(lambda low, high: divide(low + high, 2)))
_direct(statistics, "median_low", "data:data", _median(lambda low, high: low))
_direct(statistics, "median_high", "data:data", _median(lambda low, high: high))
_direct(heapq, "nsmallest", "n:count iterable:items key:key?", _first(reverse=False))
_direct(heapq, "nlargest", "n:count iterable:items key:key?", _first(reverse=True))
