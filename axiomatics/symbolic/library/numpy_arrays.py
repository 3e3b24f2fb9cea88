"""NumPy's calls that make arrays, or move their entries about."""

from collections.abc import Callable
from typing import Any

import numpy as np

from axiomatics.symbolic import anonymous
from axiomatics.symbolic.arrays import Array, Shadow, cells, decided, each, either, types_of, wrapped
from axiomatics.symbolic.library.standard import float_limits, to_float
from axiomatics.symbolic.library.table import LIBRARY, as_they_are, both, entry, functions, methods
from axiomatics.symbolic.number_types import (
    BITS,
    BOOL,
    FLOAT,
    FRACTIONAL,
    INT,
    NP_BOOL,
    NP_FLOAT,
    TRUTHS,
    ambiguous,
    result,
)
from axiomatics.symbolic.paths import refuse
from axiomatics.symbolic.values import Unwritten, cast, number


def _itself(a: np.ndarray, **_: Any) -> np.ndarray:
    return a


def _whole(function: Callable[..., Any]) -> Callable[..., Any]:
    """A call that gives zeros and ones, made on integers."""
    return lambda *args, **options: function(*args, **options, dtype=int)


def _full(shape: Any, fill_value: np.ndarray) -> np.ndarray:
    return np.broadcast_to(fill_value, shape)


def _unwritten(make: Callable[..., np.ndarray]) -> Callable[..., Array]:
    def empty(first: Any, dtype: Any = None) -> Array:
        model = make((shadow := Shadow())(first), dtype)
        if shadow.mixed:
            ambiguous()
        types_of(model.dtype)
        return Array(
            np.full_like(
                model, Unwritten("reads an entry of np.empty before writing it", erratic=True), object
            ),
            model.dtype,
        )

    return empty


def _fill_diagonal(a: Array, val: Any) -> None:
    places = np.zeros(a.shape, bool)
    np.fill_diagonal(places, True)
    a[places] = val


def _put_along_axis(arr: Array, indices: Any, values: Any, axis: int) -> None:
    np.put_along_axis(np.ones_like(arr.data, arr.dtype), indices, Shadow()(values), axis)
    places = np.take_along_axis(np.arange(arr.data.size).reshape(arr.shape), indices, axis)
    arr[np.unravel_index(places, arr.shape)] = values


def _from_items(items: Any, dtype: Any) -> Any:
    return LIBRARY[id(np.array)]([x for x in items if number(x)], np.dtype(dtype))


def _fill(a: Array, value: Any) -> None:
    a[...] = value


def _where(condition: Any, *arms: Any) -> Any:
    if not arms:
        return wrapped(np.where(decided(Array(cells(condition, NP_BOOL), np.dtype(bool)))))
    return _chosen(condition, *arms)


def _choose(condition: np.ndarray, x: np.ndarray, y: np.ndarray) -> np.ndarray:
    def pick(test: Any, a: Any, b: Any) -> Any:
        types = result(np.maximum, number(a)[1], number(b)[1])
        return either(cast(test, NP_BOOL), cast(a, types), cast(b, types))

    return each(pick, condition, x, y)


def _to_python(a: Any) -> Any:
    """`tolist` and `item` give Python's numbers."""
    if isinstance(a, list):
        return list(map(_to_python, a))
    types = number(a)[1]
    return cast(a, FLOAT if types & FRACTIONAL else BOOL if types & TRUTHS else INT)


def _scalar(kind: type) -> Callable[..., Any]:
    def convert(x: Any = 0) -> Any:
        return to_float(x, NP_FLOAT) if isinstance(x, str) and kind is np.float64 else cast(x, BITS[kind])

    return convert


def _limits(kind: Any = float) -> Any:
    if np.dtype(kind) != np.float64:
        refuse(f"asks for the limits of {np.dtype(kind).name}")
    return FLOAT_LIMITS


def _errstate(**settings: str) -> np.errstate:
    """Every run ignores NumPy's warnings already."""
    return np.errstate()


def _add_at(a: Array, indices: Any, b: Any) -> None:
    np.add.at(np.ones_like(a.data, a.dtype), indices, Shadow()(b))
    places = np.arange(a.data.size).reshape(a.shape)[indices]
    for place, x in zip(np.ravel(places), np.broadcast_to(cells(b).copy(), np.shape(places)).flat):
        a[np.unravel_index(place, a.shape)] += x


FLOAT_LIMITS = float_limits(np.finfo(float), "eps max min tiny", NP_FLOAT)
ADD_AT = entry("numpy.add.at", np.add.at, "a:target indices:wholes b:array", _add_at, shadowed=False)
_chosen = entry("numpy.where", np.where, "condition:array x:array y:array", _choose)

as_they_are([np.ndindex, np.integer, np.floating, np.number, np.generic])
LIBRARY[id(np.ndarray)] = entry("numpy.ndarray", np.ndarray, "", lambda: refuse("calls numpy.ndarray"), False)
LIBRARY[id(np.where)] = _where
LIBRARY[id(np.ix_)] = anonymous.grid
for _kind in (np.float64, np.int64, np.int32, np.bool_):
    functions(np, _kind.__name__, "_x:number?", _scalar(_kind), shadowed=False)
functions(np, "finfo", "dtype:dtype", _limits, shadowed=False)
_QUIET = " ".join(f"{name}:ignore|warn?" for name in ("all", "divide", "over", "under", "invalid"))
functions(np, "errstate", f"* {_QUIET}", _errstate, shadowed=False)

functions(np, "array", "object:array dtype:dtype? * copy:flag?", _itself)
functions(np, "asarray asanyarray", "a:array dtype:dtype?", _itself)
functions(np, "ascontiguousarray", "a:array dtype:dtype?")
methods("astype", "a:array dtype:dtype * copy:flag?", _itself)
both("copy", "a:array", _itself)
methods("tolist", "a:array", lambda a: _to_python(cells(a).tolist()), shadowed=False)
methods("item", "a:array", lambda a: _to_python(cells(a).item()), shadowed=False)

functions(np, "zeros", "shape:shape dtype:dtype?", _whole(np.zeros))
functions(np, "ones", "shape:shape dtype:dtype?", _whole(np.ones))
functions(np, "eye", "N:count M:count? k:count? dtype:dtype?", _whole(np.eye))
functions(np, "identity", "n:count dtype:dtype?", _whole(np.identity))
functions(np, "arange", "ends...:count * dtype:dtype?", _whole(np.arange))
functions(np, "full", "shape:shape fill_value:array dtype:dtype?", _full)
functions(np, "zeros_like", "a:array dtype:dtype?", lambda a: np.zeros(a.shape, int))
functions(np, "ones_like", "a:array dtype:dtype?", lambda a: np.ones(a.shape, int))
functions(np, "full_like", "a:array fill_value:array dtype:dtype?", lambda a, x: _full(a.shape, x))
functions(np, "empty", "shape:shape dtype:dtype?", _unwritten(np.empty), shadowed=False)
functions(np, "empty_like", "prototype:array dtype:dtype?", _unwritten(np.empty_like), shadowed=False)
functions(np, "fill_diagonal", "a:target val:number", _fill_diagonal)
functions(np, "put_along_axis", "arr:target indices:wholes values:array axis:count", _put_along_axis, False)
functions(np, "fromiter", "iter:items dtype:dtype", _from_items, shadowed=False)
methods("fill", "a:target value:number", _fill)

functions(np, "shape ndim size", "a:array")
both("ravel squeeze", "a:array")
methods("flatten", "a:array")
functions(np, "transpose atleast_1d atleast_2d", "a:array")
methods("transpose", "a:array axes...:shape")
functions(np, "reshape", "a:array shape:shape")
methods("reshape", "a:array shape...:shape")
functions(np, "expand_dims", "a:array axis:axis")
both("swapaxes", "a:array _axis1:count _axis2:count")
functions(np, "broadcast_to", "array:array shape:shape")
functions(np, "roll", "a:array shift:count axis:axis?")
functions(np, "meshgrid", "xi...:array * indexing:xy|ij?")
functions(np, "flip", "m:array axis:axis?")
functions(np, "concatenate stack", "arrays:arrays axis:axis?")
functions(np, "hstack vstack column_stack", "tup:arrays")
functions(np, "append", "arr:array values:array axis:axis?")
functions(np, "delete", "arr:array obj:wholes axis:axis?")
both("take", "a:array indices:wholes axis:axis?")
functions(np, "take_along_axis", "arr:array indices:wholes axis:axis")
both("repeat", "a:array repeats:wholes axis:axis?")
functions(np, "tile", "A:array reps:shape")
both("diagonal", "a:array offset:count?")
functions(np, "diag", "v:array k:count?")
functions(np, "triu tril", "m:array k:count?")

functions(np, "triu_indices tril_indices", "n:count k:count? m:count?")
functions(np, "triu_indices_from tril_indices_from", "arr:array k:count?")
functions(np, "diag_indices", "n:count")
functions(np, "diag_indices_from", "arr:array")
functions(np, "unravel_index", "indices:wholes shape:shape")
functions(np, "nonzero flatnonzero argwhere", "a:mask")
methods("nonzero", "a:mask")
functions(np, "setdiff1d union1d intersect1d", "ar1:wholes ar2:wholes")
functions(np, "isin", "element:wholes test_elements:wholes * invert:flag?")
