"""NumPy's calls that put numbers in order."""

import math
from collections.abc import Callable
from fractions import Fraction
from functools import cache, partial
from itertools import accumulate, pairwise, product
from typing import Any

import numpy as np

from axiomatics.expressions import exact, graph
from axiomatics.expressions.graph import Node
from axiomatics.symbolic import ordering, paths
from axiomatics.symbolic.arrays import Array, boxed, cells, conformed, each, wrapped
from axiomatics.symbolic.library.numpy_numbers import NAN, Row, along, real, reduction, total
from axiomatics.symbolic.library.standard import is_finite, is_nan
from axiomatics.symbolic.library.table import LIBRARY, both, functions, methods
from axiomatics.symbolic.number_types import NP_FLOAT, NP_INT, TRUTHS
from axiomatics.symbolic.paths import refuse
from axiomatics.symbolic.rounding import Rounded
from axiomatics.symbolic.values import Real, Unwritten, cast, condition, number

#: With more places where entries may tie, an unstable sort has too many cases.
_MOST_TIES = 10


def _sortable(row: Row) -> Row:
    if any(map(is_nan, row)):
        refuse("sorts a NaN")
    return [cast(x, NP_INT) if number(x)[1] & TRUTHS else x for x in row]


def _rows(function: Callable[[Row], Row], a: np.ndarray, axis: int | None) -> np.ndarray:
    """A function from a list to one as long, on each row along the axis."""
    a, axis = (a.ravel(), 0) if axis is None or not a.ndim else (a, axis)
    rows = np.moveaxis(a, axis, -1)
    listed = rows.reshape(math.prod(rows.shape[:-1]), rows.shape[-1]).tolist()
    return np.moveaxis(boxed([x for row in listed for x in function(_sortable(row))], rows.shape), -1, axis)


def _sort(a: np.ndarray, axis: int | None = -1, kind: str | None = None) -> np.ndarray:
    return _rows(ordering.sort, a, axis)


def _sort_in_place(a: Array, axis: int = -1, kind: str | None = None) -> None:
    a[...] = Array(_sort(cells(a), axis), a.dtype)


def stable_order(row: Row) -> list[int]:
    return list(ordering.sort(range(len(row)), key=row.__getitem__))


@cache
def _tied_order(order: tuple[int, ...], ties: tuple[bool, ...], dtype: type) -> tuple[int, ...]:
    ranks: np.ndarray = np.empty(len(order), dtype)
    ranks[list(order)] = list(accumulate((not tie for tie in ties), initial=0))
    return tuple(np.argsort(ranks).tolist())


def _unstable_order(row: Row) -> Any:
    """The order depends only on which entries tie, so NumPy is asked for each way in which they can."""
    order = tuple(stable_order(row))
    ties = [condition(row[i] == row[j]) for i, j in pairwise(order)]
    if len(row) < 2 or all(tie is graph.FALSE for tie in ties):
        return order
    possible = [(False, True) if tie.args else (tie is graph.TRUE,) for tie in ties]
    if math.prod(map(len, possible)) > 2**_MOST_TIES:
        refuse("sorts many distances with np.argsort, whose order of ties is not fixed")
    ways: dict[tuple[int, ...], list[Node]] = {}
    for case in product(*possible):
        given = graph.all_of(tie if holds else graph.negate(tie) for tie, holds in zip(ties, case))
        dtype = np.float64 if number(row[0])[1] == NP_FLOAT else np.int64
        ways.setdefault(_tied_order(order, case, dtype), []).append(given)
    if list(ways) != [order]:
        paths.current.notes.add(
            "np.argsort orders ties as it does on this machine. Pass kind='stable' for one order everywhere."
        )
    if len(ways) == 1:
        return next(iter(ways))
    return list(ways)[paths.current.choose((order, *ties), lambda: list(map(graph.any_of, ways.values())))]


def _argsort(a: np.ndarray, axis: int | None = -1, kind: str | None = None, stable: bool = False) -> Any:
    stable = stable or kind in ("stable", "mergesort")
    if not stable and any(not number(x)[1] & (NP_FLOAT | NP_INT) for x in a.flat):
        refuse("sorts truth values or short integers with np.argsort, whose order of ties is not fixed")
    return _rows(stable_order if stable else _unstable_order, a, axis)


def _first(descending: bool, row: Row) -> int:
    missing = [place for place, x in enumerate(row) if is_nan(x)]
    return missing[0] if missing else ordering.first_position(_sortable(row), descending)


def ranks_of(a: np.ndarray) -> np.ndarray:
    """Integers from 0 that are in the same order as the entries, and tie where they do."""
    row = _sortable(list(a.flat))
    order, ranks = stable_order(row), np.zeros(a.size, int)
    for i, j in pairwise(order):
        ranks[j] = ranks[i] + bool(row[i] != row[j])
    return ranks.reshape(a.shape)


def _unique(ar: Any, **options: Any) -> Any:
    if type(ar) is Array and ar.data.dtype != object:
        return wrapped(np.unique(ar.data, **options))
    if options.pop("axis", None) is not None:
        refuse("takes the distinct rows of anything but an array of plain integers")
    items, dtype = cells(ar), LIBRARY[id(np.asarray)](ar).dtype
    ranks = ranks_of(items)
    firsts = np.unique(ranks, return_index=True)[1]
    found = conformed(items.ravel()[firsts], np.empty(len(firsts), dtype))
    return (found, *wrapped(tuple(np.unique(ranks, **options)[1:]))) if any(options.values()) else found


def _quantile(share: Fraction, row: Row) -> Any:
    """By linear interpolation, as NumPy does by default."""
    if not row or any(map(is_nan, row)):
        return NAN
    position, part = divmod(share * (len(row) - 1), 1)
    low = real(ordering.order_statistic(_sortable(row), position))
    if not part:
        return low
    weight = Real(exact.rational(part), NP_FLOAT)
    return (1 - weight) * low + weight * ordering.order_statistic(_sortable(row), position + 1)


def _quantiles(whole: int, a: np.ndarray, q: Any, axis: Any = None) -> Any:
    share = number(q)[0]
    if not all(map(is_finite, a.flat)) or isinstance(share, exact.Irrational | float):
        refuse("takes a quantile of infinities, or an irrational one")
    share = Fraction(share.value) if isinstance(share, Rounded) else exact.plain(share)
    return along(partial(_quantile, share / whole), a, axis)


def _partition(a: np.ndarray, kth: int, axis: int | None = -1) -> np.ndarray:
    """NumPy promises the place of one entry alone, so reading any other ends the run."""

    def placed(row: Row) -> Row:
        kept = kth % max(len(row), 1)
        return [
            ordering.order_statistic(row, i)
            if i == kept
            else Unwritten("reads an entry whose place np.partition does not fix")
            for i in range(len(row))
        ]

    return _rows(placed, a, axis)


def _searchsorted(a: np.ndarray, v: np.ndarray, side: str = "left") -> np.ndarray:
    row = _sortable(list(a.flat))
    if not all(map(_in_order, row, row[1:])):
        refuse("calls np.searchsorted on numbers that are not sorted")
    return each(
        lambda y: total([x < y if side == "left" else x <= y for x in row]),
        boxed(_sortable(list(v.flat)), v.shape),
    )


def _in_order(x: Any, y: Any) -> bool:
    a, b = number(x)[0], number(y)[0]
    ranks = type(a) is type(b) is Node and a.op == b.op == "rank" and a.args == b.args
    return a.value <= b.value if ranks else bool(x <= y)


def _lexsort(keys: np.ndarray) -> np.ndarray:
    if keys.ndim != 2:
        refuse("calls np.lexsort on anything but a list of keys")
    order = stable_order([tuple(_sortable(list(column[::-1]))) for column in keys.T])
    return boxed(order, (len(order),))


_KIND = "kind:None|stable|mergesort|quicksort?"
functions(np, "sort", f"a:array axis:axis? {_KIND}", _sort)
methods("sort", f"a:target axis:axis? {_KIND}", _sort_in_place)
both("argsort", f"a:array axis:axis? {_KIND} * stable:flag?", _argsort)
functions(np, "partition", "a:array kth:count axis:axis?", _partition)
both("searchsorted", "a:array v:array side:left|right?", _searchsorted)
functions(np, "lexsort", "keys:array", _lexsort)
reduction("argmin", partial(_first, False))
reduction("argmax", partial(_first, True))
reduction("median", partial(_quantile, Fraction(1, 2)))
functions(np, "quantile", "a:array q:constant axis:axis?", partial(_quantiles, 1))
functions(np, "percentile", "a:array q:constant axis:axis?", partial(_quantiles, 100))
functions(
    np,
    "unique",
    "ar:array * return_index:flag? return_inverse:flag? return_counts:flag? axis:axis?",
    _unique,
    shadowed=False,
)
