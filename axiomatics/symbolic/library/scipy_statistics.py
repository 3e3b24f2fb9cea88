"""SciPy's ranks, correlations and entropy."""

import operator
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from scipy import stats

from axiomatics.symbolic.arrays import boxed, cells
from axiomatics.symbolic.library.numpy_numbers import correlations, real, total
from axiomatics.symbolic.library.scipy_special import x_log_y
from axiomatics.symbolic.library.standard import is_finite, is_nan
from axiomatics.symbolic.library.table import Followed, functions
from axiomatics.symbolic.number_types import NP_FLOAT
from axiomatics.symbolic.paths import refuse


def _ranks(a: np.ndarray) -> np.ndarray:
    """The mean rank of each entry, from 1, as a count of comparisons."""
    row = list(map(real, a.flat))
    if any(map(is_nan, row)):
        refuse("ranks a NaN")
    return boxed([real(total([(y < x) * 1 + (y <= x) * 1 for y in row]) + 1) / 2 for x in row], (len(row),))


class Correlation(Followed):
    """The statistic of a test. Its p-value is not followed."""

    attributes = ("statistic", "correlation")

    def __init__(self, statistic: Any) -> None:
        self.statistic = self.correlation = statistic

    def __iter__(self) -> Any:
        return iter((self.statistic, Followed()))

    def __getitem__(self, place: int) -> Any:
        return list(self)[operator.index(place)]


def _correlation(test: Any, prepare: Callable[[np.ndarray], np.ndarray], x: Any, y: Any) -> Correlation:
    a, b = cells(x, NP_FLOAT), cells(y, NP_FLOAT)
    if a.ndim != 1 or a.shape != b.shape or len(a) < 2 or not all(map(is_finite, (*a, *b))):
        refuse(f"calls {test.__name__} on anything but two finite lists of one length")
    return Correlation(correlations(prepare(a), prepare(b))[0, 1])


def _entropy(pk: Any, base: Any = None) -> Any:
    weights = cells(pk, NP_FLOAT)
    if weights.ndim != 1 or not all(is_finite(x) and x >= 0 for x in weights) or not any(weights):
        refuse("calls entropy on anything but one list of weights, some of them positive")
    if base is not None and not (is_finite(base) and base > 1):
        refuse("calls entropy with a base that is not above 1")
    whole = total(list(weights))
    nats = 0 - total([x_log_y(x / whole, x / whole) for x in weights])
    return nats if base is None else nats / x_log_y(1, base)


functions(stats, "entropy", "pk:array * base:constant?", _entropy, shadowed=False)
functions(stats, "rankdata", "a:array", _ranks)
functions(stats, "pearsonr", "x:array y:array", partial(_correlation, stats.pearsonr, lambda a: a), False)
functions(stats, "spearmanr", "a:array b:array", partial(_correlation, stats.spearmanr, _ranks), False)
