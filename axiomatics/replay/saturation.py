"""Watching a run on floats for values that underflow, overflow or saturate.

Such values tie where the real numbers differ, and the tie survives any slight change of the input.
"""

import math
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np

#: Functions that level off, by their names in `math`, NumPy and `scipy.special`.
_LEVELLING = "exp exp2 exp10 expm1 tanh atan arctan erf erfc expit log_expit ndtr log_ndtr cos cosh softplus"
_NUDGE, _FLAT, _ABSORBED = 1 + 2.0**-8, 2.0**-44, 2.0**-50


def _is_saturated(function: Callable[..., Any], x: Any) -> bool:
    """Whether the function no longer follows its argument, or gives a value that vanishes beside 1."""
    x = np.asarray(x, float)
    x = x[np.isfinite(x) & (x != 0)]
    here, near = (np.vectorize(function, otypes=[float])(z) for z in (x, x * _NUDGE))
    return bool(np.any((abs(near - here) <= _FLAT * abs(here)) | ((abs(here) < _ABSORBED) & (abs(x) > 1))))


@contextmanager
def saturations(namespace: dict[str, Any]) -> Iterator[list[str]]:
    """The list grows with each such value. `namespace` may hold the watched functions under any names."""
    seen: list[str] = []

    def watched(real: Callable[..., Any]) -> Callable[..., Any]:
        def call(x: Any, *args: Any, **options: Any) -> Any:
            seen.extend([real.__name__] * _is_saturated(real, x))
            return real(x, *args, **options)

        return call

    modules = [vars(x) for x in (math, np, sys.modules.get("scipy.special")) if x is not None]
    reals = {id(module[name]) for module in modules for name in _LEVELLING.split() if name in module}
    places = [(x, key, x[key]) for x in (*modules, namespace) for key in x if id(x[key]) in reals]
    for place, key, real in places:
        place[key] = watched(real)
    try:
        with np.errstate(all="ignore", under="call", over="call", call=lambda kind, _: seen.append(kind)):
            yield seen
    finally:
        for place, key, real in places:
            place[key] = real
