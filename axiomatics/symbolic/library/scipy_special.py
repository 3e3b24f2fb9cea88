"""SciPy's special functions that indices apply to counts, and the best matching of a table of counts."""

import math
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from scipy import optimize, special

from axiomatics.symbolic.arrays import cells, each, follow, wrapped
from axiomatics.symbolic.library.numpy_numbers import real
from axiomatics.symbolic.library.standard import is_finite, log_gamma, logarithm
from axiomatics.symbolic.library.table import functions
from axiomatics.symbolic.number_types import NP_FLOAT
from axiomatics.symbolic.paths import refuse
from axiomatics.symbolic.values import made, number


def _whole(x: Any) -> int:
    """A count may be held as a float, as in a table made by np.zeros."""
    if not is_finite(x) or int(x) != x or abs(x) > 2**40:
        refuse("gives SciPy a number that is not whole where only counts are followed")
    return int(x)


def _comb(N: Any, k: Any, exact: bool = False) -> Any:
    def choose(x: Any, y: Any) -> int:
        return special.comb(_whole(x), _whole(y), exact=True)

    if exact and not all(isinstance(x, int | np.integer) for x in (N, k)):
        refuse("calls comb with exact=True on anything but two integers")
    return choose(N, k) if exact else follow(special.comb, lambda: each(choose, cells(N), cells(k)), N, k)


def x_log_y(x: Any, y: Any) -> Any:
    if not (is_finite(x) and is_finite(y)):
        refuse("gives an infinity or a NaN to one of SciPy's logarithms")
    return real(0) if x == 0 else real(x) * made(logarithm(number(y)[0], None, NP_FLOAT), NP_FLOAT)


def _entr(x: Any) -> Any:
    return refuse("gives a negative number to entr") if x < 0 else 0 - x_log_y(x, x)


def _gammaln(x: Any) -> Any:
    return made(math.inf, NP_FLOAT) if _whole(x) < 1 else real(log_gamma(x))


def _assignment(cost_matrix: Any, maximize: bool = False) -> Any:
    """On whole numbers SciPy's own arithmetic is exact, so it breaks the ties itself."""
    return wrapped(optimize.linear_sum_assignment(each(_whole, cells(cost_matrix)).astype(int), maximize))


_ELEMENTWISE: dict[str, tuple[str, Callable[..., Any]]] = {
    "xlogy": ("x1:array x2:array", x_log_y),
    "entr": ("x:array", _entr),
    "gammaln": ("x:array", _gammaln),
}
for _name, (_signature, _operation) in _ELEMENTWISE.items():
    functions(special, _name, _signature, partial(each, _operation))
functions(special, "comb", "N:array k:array * exact:flag?", _comb, shadowed=False)
functions(optimize, "linear_sum_assignment", "cost_matrix:array maximize:flag?", _assignment, shadowed=False)
