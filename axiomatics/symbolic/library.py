"""The library code that a followed candidate may call. Whatever is not listed here ends the run."""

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
from collections.abc import Callable
from fractions import Fraction
from typing import Any

import numpy as np

from axiomatics.core.errors import InputError
from axiomatics.core.partitions import Partition, partitions
from axiomatics.symbolic import arrays, ordering, paths, scalars
from axiomatics.symbolic.values import Symbolic, exact_float

#: The `__module__` of classes that rewritten code defines, and the name by which it reaches its hooks.
MODULE, HOOKS = "axiomatics_twin", "__hooks__"


def _fraction(numerator: Any = 0, denominator: Any = None) -> Any:
    if denominator is not None:
        return numerator / arrays.divisor(denominator)
    return Fraction(numerator) if isinstance(numerator, str) else scalars.to_float(numerator)


def _print(*_: Any, sep: str = " ", end: str = "\n", flush: bool = False) -> None:
    """Printing changes no result."""


def _inexact(name: str, function: Callable[..., float]) -> Callable[..., Any]:
    def call(*args: Any) -> Any:
        if any(isinstance(arg, Symbolic) for arg in args):
            paths.refuse(f"takes math.{name} of a distance")
        return exact_float(function(*args))

    return call


def _named(module: object, names: str) -> list[Any]:
    return [getattr(module, name) for name in names.split()]


_AS_THEY_ARE = [
    *_named(
        builtins, "abs all any bool classmethod dict divmod enumerate filter frozenset int iter len list"
    ),
    *_named(builtins, "map next object property range reversed round set slice staticmethod sum tuple zip"),
    *(x for x in vars(builtins).values() if isinstance(x, type) and issubclass(x, BaseException)),
    *_named(itertools, "accumulate chain combinations combinations_with_replacement compress count cycle"),
    *_named(itertools, "dropwhile filterfalse groupby islice pairwise permutations product repeat starmap"),
    *_named(itertools, "takewhile tee zip_longest"),
    *_named(operator, "add eq ge getitem gt itemgetter le lt mul ne neg not_ sub"),
    *_named(functools, "cache cmp_to_key lru_cache partial reduce"),
    *_named(collections, "Counter OrderedDict defaultdict deque"),
    *_named(heapq, "heapify heappop heappush heappushpop heapreplace"),
    *_named(bisect, "bisect_left bisect_right insort_left insort_right"),
    *_named(math, "ceil comb factorial floor gcd isqrt perm prod"),
    *_named(np, "bool_ errstate int32 int64 intp ndarray"),
    statistics.StatisticsError,
    InputError,
    Partition,
    partitions,
]

_STAND_INS: list[tuple[Any, Any]] = [
    (min, ordering.minimum),
    (max, ordering.maximum),
    (sorted, ordering.sort),
    (float, scalars.to_float),
    (str, scalars.to_text),
    (np.float64, scalars.to_float),
    (Fraction, _fraction),
    (isinstance, scalars.is_instance),
    (print, _print),
    (pow, arrays.power),
    (math.pow, scalars.power),
    (operator.truediv, lambda x, y: x / arrays.divisor(y)),
    (math.sqrt, scalars.square_root),
    (math.hypot, lambda *xs: scalars.square_root(sum(x**2 for x in xs))),
    (math.fabs, abs),
    (math.fsum, sum),
    (math.isclose, scalars.is_close),
    (math.isfinite, scalars.finite),
    (math.isinf, arrays.STAND_INS["isinf"]),
    (math.isnan, arrays.STAND_INS["isnan"]),
    (statistics.mean, scalars.mean),
    (statistics.fmean, scalars.mean),
    (statistics.harmonic_mean, scalars.harmonic_mean),
    (np.linalg.norm, arrays.norm),
    (statistics.median, scalars.median),
    (statistics.median_low, lambda xs: (ranked := ordering.sort(xs))[(len(ranked) - 1) // 2]),
    (statistics.median_high, lambda xs: (ranked := ordering.sort(xs))[len(ranked) // 2]),
    (statistics.pvariance, lambda xs: scalars.variance(xs, 0)),
    (statistics.variance, lambda xs: scalars.variance(xs, 1)),
    (statistics.pstdev, lambda xs: scalars.square_root(scalars.variance(xs, 0))),
    (statistics.stdev, lambda xs: scalars.square_root(scalars.variance(xs, 1))),
    (heapq.nsmallest, lambda n, xs, key=None: ordering.sort(xs, key=key)[: max(n, 0)]),
    (heapq.nlargest, lambda n, xs, key=None: ordering.sort(xs, key=key, reverse=True)[: max(n, 0)]),
    (copy.copy, copy.copy),
    (copy.deepcopy, copy.deepcopy),
    *((getattr(math, name), _inexact(name, getattr(math, name))) for name in ("exp", "log", "log2", "log10")),
    *((getattr(np, name), stand_in) for name, stand_in in arrays.STAND_INS.items()),
    *((f, arrays.passed_through(f)) for name in arrays.PASSED_THROUGH if (f := getattr(np, name, None))),
]

#: What a followed candidate gets for each library object, by the object's id.
LIBRARY: dict[int, Any] = {id(x): x for x in _AS_THEY_ARE} | {id(x): y for x, y in _STAND_INS}

#: The ids of the stand-ins for NumPy's functions of two arrays, which have the method `outer`.
UFUNCS = {id(y) for x, y in _STAND_INS if isinstance(x, np.ufunc) and x.nin == 2 and x.signature is None}

BUILTINS = {name: LIBRARY[id(value)] for name, value in vars(builtins).items() if id(value) in LIBRARY}
# The interpreter needs these two. Rewriting refuses code that names them.
BUILTINS |= {"__import__": __import__, "__build_class__": builtins.__build_class__}
