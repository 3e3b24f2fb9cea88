"""NumPy's arithmetic: on each entry, along an axis, and on matrices."""

import math
import operator
from collections.abc import Callable
from functools import partial, reduce
from typing import Any

import numpy as np
from flint import fmpq

from axiomatics.expressions import graph
from axiomatics.expressions.exact import HALF
from axiomatics.symbolic import arithmetic, ordering
from axiomatics.symbolic.arrays import Array, Shadow, boxed, cells, each, scalar
from axiomatics.symbolic.library import standard
from axiomatics.symbolic.library.numpy_arrays import ADD_AT
from axiomatics.symbolic.library.standard import is_finite, is_infinite, is_nan
from axiomatics.symbolic.library.table import LIBRARY, Entry, both, entry, functions, methods
from axiomatics.symbolic.number_types import NP_BOOL, NP_FLOAT, NP_INT, TRUTHS, result
from axiomatics.symbolic.paths import refuse
from axiomatics.symbolic.values import Real, cast, condition, made, number, truth

Row = list[Any]

NAN, ROOT, NOUGHT = Real(math.nan, NP_FLOAT), Real(HALF, NP_FLOAT), Real(fmpq(0), NP_FLOAT)


def real(x: Any) -> Any:
    return cast(x, NP_FLOAT)


def reals(a: np.ndarray) -> np.ndarray:
    return each(real, a)


def _counted(x: Any) -> Any:
    """Sums and products count truth values as integers."""
    return cast(x, NP_INT) if number(x)[1] & TRUTHS else x


def _of_value(compute: Callable[[Any], Any]) -> Callable[[Any], Any]:
    return lambda x: made(compute(number(x)[0]), NP_FLOAT)


def _logarithm(base: int | None) -> Callable[[Any], Any]:
    return _of_value(lambda x: standard.logarithm(x, base and fmpq(base), NP_FLOAT))


def _function(name: str) -> Callable[[Any], Any]:
    return _of_value(lambda x: arithmetic.apply(name, x, NP_FLOAT))


def extreme(pick: Callable[[Row], Any], row: Row) -> Any:
    """NumPy's least or greatest, in which a NaN wins."""
    if any(map(is_nan, row)):
        return NAN
    types = reduce(partial(result, np.maximum), {number(x)[1] for x in row})
    return pick([cast(x, NP_INT if types & TRUTHS else types) for x in row])


least, greatest = partial(extreme, ordering.minimum), partial(extreme, ordering.maximum)


def _junction(build: Callable[[Any], Any]) -> Callable[[Row], Any]:
    return lambda row: truth(build(map(condition, row)), NP_BOOL)


_all, _any = _junction(graph.all_of), _junction(graph.any_of)


def _sign(x: Any) -> Any:
    return x if is_nan(x) else _counted(x > 0) - _counted(x < 0)


def _whole(step: Callable[[Any], Any]) -> Callable[[Any], Any]:
    return lambda x: step(x) if is_finite(x) else x


_UNARY: dict[str, Callable[[Any], Any]] = {
    "absolute fabs": abs,
    "negative": operator.neg,
    "square": lambda x: x * x,
    "sign": _sign,
    "sqrt": lambda x: NAN if is_infinite(x) and x < 0 else real(x) ** ROOT,
    "exp": _function("exp"),
    "tanh": _function("tanh"),
    "log": _logarithm(None),
    "log2": _logarithm(2),
    "log10": _logarithm(10),
    "log1p": lambda x: _logarithm(None)(real(x) + 1),
    "expm1": lambda x: _function("exp")(x) - 1,
    "floor": _whole(math.floor),
    "ceil": _whole(math.ceil),
    "isinf": is_infinite,
    "isnan": is_nan,
    "isfinite": is_finite,
    "logical_not": lambda x: ~cast(x, NP_BOOL),
    "invert": operator.invert,
}
_BINARY: dict[str, Callable[[Any, Any], Any]] = {
    "add": operator.add,
    "subtract": operator.sub,
    "multiply": operator.mul,
    "divide": scalar(operator.truediv),
    "power": scalar(operator.pow),
    "minimum": lambda *pair: least([*pair]),
    "maximum": lambda *pair: greatest([*pair]),
    "fmin": lambda *pair: _present(least)([*pair]),
    "fmax": lambda *pair: _present(greatest)([*pair]),
    "equal": operator.eq,
    "not_equal": operator.ne,
    "less": operator.lt,
    "less_equal": operator.le,
    "greater": operator.gt,
    "greater_equal": operator.ge,
    "logical_and": lambda *pair: _all([*pair]),
    "logical_or": lambda *pair: _any([*pair]),
}


def _on_outer(operation: Callable[[Any, Any], Any], x: np.ndarray, y: np.ndarray) -> np.ndarray:
    return each(operation, x.reshape(x.shape + (1,) * y.ndim), y)


def _with_out(plain: Entry) -> Callable[..., Any]:
    """A ufunc that writes to `out`, and computes only `where` it is told to."""

    def call(*args: Any, out: Array | None = None, where: Any = True) -> Any:
        if out is None:
            return plain(*args) if where is True else refuse(f"calls {plain.name} with where= and no out=")
        for widest in (True, False):
            plain.real(*map(Shadow(widest), args), out=np.ones_like(out.data, out.dtype), where=where)
        chosen = np.broadcast_to(where, out.shape)
        parts = [np.broadcast_to(cells(x), out.shape)[chosen] for x in args]
        out[chosen] = plain(*(Array(x, np.asarray(Shadow()(arg)).dtype) for x, arg in zip(parts, args)))
        return out

    return call


def _ufunc(name: str, inputs: str, operation: Callable[..., Any]) -> Entry:
    ufunc = getattr(np, name)
    plain = entry(f"numpy.{name}", ufunc, inputs, partial(each, operation))
    full = entry(plain.name, ufunc, f"{inputs} * out:target? where:truths?", _with_out(plain), shadowed=False)
    LIBRARY[id(ufunc)] = full
    return full


for _names, _unary in _UNARY.items():
    for _name in _names.split():
        _ufunc(_name, "x:array", _unary)
for _name, _binary in _BINARY.items():
    _ufunc(_name, "x1:array x2:array", _binary).members["outer"] = entry(
        f"numpy.{_name}.outer", getattr(np, _name).outer, "A:array B:array", partial(_on_outer, _binary)
    )
LIBRARY[id(np.add)].members["at"] = ADD_AT


def _clip(a: np.ndarray, low: np.ndarray | None, high: np.ndarray | None) -> np.ndarray:
    a = a if low is None else each(_BINARY["maximum"], a, low)
    return a if high is None else each(_BINARY["minimum"], a, high)


def _isclose(a: np.ndarray, b: np.ndarray, rtol: Any = None, atol: Any = None) -> np.ndarray:
    relative = Real(fmpq(1, 10**5), NP_FLOAT) if rtol is None else rtol
    absolute = Real(fmpq(1, 10**8), NP_FLOAT) if atol is None else atol
    if not (is_finite(relative) and is_finite(absolute)):
        refuse("gives np.isclose a tolerance that is not finite")

    def close(x: Any, y: Any) -> Any:
        return abs(x - y) <= absolute + relative * abs(y) if is_finite(x) and is_finite(y) else x == y

    return each(close, reals(a), reals(b))


def _nan_to_num(x: np.ndarray, nan: Any = 0, posinf: Any = None, neginf: Any = None) -> np.ndarray:
    def replaced(item: Any) -> Any:
        new = nan if is_nan(item) else item if is_finite(item) else posinf if item > 0 else neginf
        return refuse("replaces an infinity by the largest float") if new is None else new

    return each(replaced, x)


functions(np, "clip", "a:array a_min:bound a_max:bound", _clip)
methods("clip", "a:array min:bound? max:bound?", lambda a, min=None, max=None: _clip(a, min, max))
_TOLERANCES = "a:array b:array rtol:constant? atol:constant?"
functions(np, "isclose", _TOLERANCES, _isclose)
functions(np, "allclose", _TOLERANCES, lambda *args, **options: _all([*_isclose(*args, **options).flat]))
functions(
    np,
    "array_equal",
    "a1:array a2:array",
    lambda a, b: a.shape == b.shape and _all([*each(operator.eq, a, b).flat]),
)
functions(np, "nan_to_num", "x:array * nan:constant? posinf:constant? neginf:constant?", _nan_to_num)


def along(
    function: Callable[..., Any], a: np.ndarray, axis: Any = None, keepdims: bool = False, **options: Any
) -> Any:
    """A function of a list, on each row along the axes."""
    if axis is None and not keepdims:
        return function(list(a.flat), **options)
    axes = [i % a.ndim for i in (range(a.ndim) if axis is None else np.atleast_1d(axis)) if a.ndim]
    rows = np.moveaxis(a, axes, range(-len(axes), 0))
    shape = rows.shape[: a.ndim - len(axes)]
    listed = rows.reshape(math.prod(shape), math.prod(rows.shape[len(shape) :])).tolist()
    found = boxed([function(row, **options) for row in listed], shape)
    return np.expand_dims(found, axes) if keepdims else found


def total(row: Row) -> Any:
    return reduce(operator.add, map(_counted, row)) if row else 0


def mean(row: Row) -> Any:
    return real(total(row)) / len(row)


def _variance(row: Row, ddof: int = 0) -> Any:
    centre = mean(row)
    return real(total([(x - centre) ** 2 for x in row])) / max(len(row) - ddof, 0)


def _present(function: Callable[..., Any]) -> Callable[..., Any]:
    """The same function of the entries that are not NaN."""
    return lambda row: function(kept) if (kept := [x for x in row if not is_nan(x)]) else NAN


def reduction(names: str, function: Callable[..., Any], more: str = "") -> None:
    both(names, f"a:array axis:axis? * keepdims:flag? {more}", partial(along, function))


def _among(function: Callable[[Row], Any]) -> Callable[..., Any]:
    """A reduction that can begin with an `initial` value, and take only the entries `where` a mask says."""

    def reduced(
        a: np.ndarray, axis: Any = None, keepdims: bool = False, initial: Any = None, where: Any = True
    ) -> Any:
        if where is not True:
            a = np.where(where, a, np.array(None))
        start = (
            []
            if initial is None
            else [cast(initial, number(x)[1]) for x in a.flat if x is not None][:1] or [initial]
        )
        return along(lambda row: function([*start, *(x for x in row if x is not None)]), a, axis, keepdims)

    return reduced


_SOME = "a:array axis:axis? * keepdims:flag? where:truths?"
both("sum", _SOME, _among(total))
both("mean", _SOME, _among(mean))
both("min amin", f"{_SOME} initial:number?", _among(least))
both("max amax", f"{_SOME} initial:number?", _among(greatest))
reduction("prod", lambda row: math.prod(map(_counted, row)))
reduction("var", _variance, "ddof:count?")
reduction("std", lambda row, ddof=0: _variance(row, ddof) ** ROOT, "ddof:count?")
reduction("all", _all)
reduction("any", _any)
reduction("count_nonzero", lambda row: total([cast(x, NP_BOOL) for x in row]))
reduction("nansum", lambda row: total([x for x in row if not is_nan(x)]))
reduction("nanmean", _present(mean))
reduction("nanmin", _present(least))
reduction("nanmax", _present(greatest))
_REDUCED: dict[str, Any] = {"add": total, "minimum": least, "maximum": greatest}
for _name, _reduction in _REDUCED.items():
    _real = getattr(np, _name)
    LIBRARY[id(_real)].members["reduce"] = entry(
        f"numpy.{_name}.reduce", _real.reduce, "_array:array axis:axis?", partial(along, _reduction, axis=0)
    )
functions(
    np, "ptp", "a:array axis:axis? * keepdims:flag?", partial(along, lambda row: greatest(row) - least(row))
)


def _average(a: np.ndarray, axis: Any = None, weights: np.ndarray | None = None) -> Any:
    if weights is None:
        return along(mean, a, axis)
    if not a.ndim:
        refuse("takes a weighted average of a single number")
    if weights.shape != a.shape:
        weights = np.moveaxis(weights.reshape(weights.shape + (1,) * (a.ndim - 1)), 0, axis)
    weights = reals(np.broadcast_to(weights, a.shape))
    sums = np.asarray(along(total, weights, axis), object)
    if any(real(x) == 0 for x in sums.flat):
        raise ZeroDivisionError("Weights sum to zero, can't be normalized")
    return each(operator.truediv, reals(np.asarray(along(total, a * weights, axis), object)), reals(sums))


def length(row: Row, ord: Any = None) -> Any:
    """The norm of a vector."""
    sizes = list(map(real, row))
    if ord is None or ord == 2:
        return real(total([x**2 for x in sizes])) ** ROOT
    if is_infinite(ord) and ord > 0:
        return greatest([abs(x) for x in sizes]) if sizes else NOUGHT
    return total([abs(x) for x in sizes]) if ord == 1 else refuse("takes a norm that is not 1, 2 or inf")


def _norm(x: np.ndarray, ord: Any = None, axis: Any = None, keepdims: bool = False) -> Any:
    if ord is not None and (x.ndim if axis is None else np.size(axis)) > 1:
        refuse("takes the norm of a matrix")
    return along(length, x, axis, keepdims, ord=ord)


def _covariances(
    x: np.ndarray, y: np.ndarray | None = None, rowvar: bool = True, ddof: int = 1
) -> np.ndarray:
    parts = [np.atleast_2d(reals(z)) for z in (x, y) if z is not None]
    if not rowvar and (len(parts) > 1 or x.ndim < 2 or x.shape[0] < 2):
        refuse("takes covariances by column of anything but one table")
    rows = np.concatenate(parts) if rowvar else parts[0].T
    centred = each(operator.sub, rows, along(mean, rows, 1, keepdims=True))
    return each(lambda z: real(z) / max(rows.shape[1] - ddof, 0), np.dot(centred, centred.T))


def correlations(x: np.ndarray, y: np.ndarray | None = None, rowvar: bool = True) -> np.ndarray:
    """NumPy clips them to [-1, 1], where exact ones lie already."""
    spread = _covariances(x, y, rowvar)
    sizes = each(lambda z: z**ROOT, np.diagonal(spread))
    return each(lambda z, a, b: NAN if a == 0 or b == 0 else z / a / b, spread, sizes[:, None], sizes)


def _determinant(a: np.ndarray) -> Any:
    if a.ndim != 2 or len(a) > 4 or not all(map(is_finite, a.flat)):
        refuse("takes the determinant of anything but a finite matrix of up to four rows")
    minors = (real(x) * (-1) ** j * _determinant(np.delete(a[1:], j, 1)) for j, x in enumerate(a[:1].flat))
    return total(list(minors)) if len(a) else 1


def _bincount(x: np.ndarray, weights: np.ndarray | None = None, minlength: int = 0) -> np.ndarray:
    assert weights is not None
    size = len(np.bincount(x, minlength=minlength))
    return boxed([total(list(reals(weights[np.asarray(x) == label]))) for label in range(size)], (size,))


def _product(real: Callable[..., Any], a: np.ndarray, b: np.ndarray) -> Any:
    """With a single number, BLAS makes 0 times infinity 0."""
    return real(a, b) if a.ndim and b.ndim else refuse(f"calls np.{real.__name__} on a single number")


def _difference(a: np.ndarray, axis: int = -1) -> np.ndarray:
    if a.size and number(a.flat[0])[1] & TRUTHS:
        refuse("takes differences of truth values")
    return np.diff(a, axis=axis)


functions(np, "average", "a:array axis:axis? weights:bound?", _average)
functions(np.linalg, "norm", "x:array ord:constant? axis:axis? keepdims:flag?", _norm)
functions(np.linalg, "det", "a:array", _determinant)
functions(
    np, "cov", "m:array y:bound? rowvar:flag? * ddof:count?", lambda *a, **o: _covariances(*a, **o).squeeze()
)
functions(np, "corrcoef", "x:array y:bound? rowvar:flag?", lambda *a, **o: correlations(*a, **o).squeeze())
functions(np, "bincount", "x:wholes weights:bound? minlength:count?", _bincount)
functions(np, "diff", "a:array * axis:axis?", _difference)
both("cumsum", "a:array axis:axis?", lambda a, axis=None: np.cumsum(each(_counted, a), axis))
both("trace", "a:array", lambda a: along(total, np.diagonal(a), -1))
both("dot", "a:array b:array", partial(_product, np.dot))
functions(np, "inner", "a:array b:array", partial(_product, np.inner))
functions(np, "matmul outer", "a:array b:array")
functions(
    np, "einsum", "subscripts:ij,ij->i|ij,ij|ij,ij->|i,i|ijk,ijk->ij|ij,kj->ik|ij,jk->ik operands...:array"
)
