"""NumPy on exact numbers and symbols, which it holds in arrays of objects."""

import math
from collections.abc import Callable
from fractions import Fraction
from typing import Any, NoReturn

import numpy as np

from axiomatics.symbolic import ordering, paths, scalars
from axiomatics.symbolic.anonymous import grid
from axiomatics.symbolic.values import Symbolic, Truth, exact_float


def exactly(value: Any, inputs: Any = ()) -> Any:
    """A library's result with its floats made exact, and its comparisons decided.

    Comparisons that were stored in an array of floats among the `inputs` have become numbers.
    """
    if isinstance(value, float | np.floating):
        return exact_float(float(value))
    if isinstance(value, np.ndarray):
        if value.dtype.kind == "f":
            return _each(exact_float)(value)
        if value.dtype.kind not in "iubO":
            paths.refuse(f"makes an array of {value.dtype.name}")
        if value.dtype == object and value.size and all(isinstance(x, Truth | bool) for x in value.flat):
            return value if _holds_floats(inputs) else value.astype(bool)
    return tuple(exactly(part, inputs) for part in value) if type(value) is tuple else value


def _holds_floats(value: Any) -> bool:
    if isinstance(value, list | tuple):
        return any(map(_holds_floats, value))
    return isinstance(value, np.ndarray) and value.dtype == object


def passed_through(function: Callable[..., Any]) -> Callable[..., Any]:
    """A library function that only moves, compares, adds or multiplies its arguments."""

    def call(*args: Any, **options: Any) -> Any:
        named = {name: scalars.real_type(value) for name, value in options.items()}
        owner = getattr(function, "__self__", None)
        return exactly(function(*map(scalars.real_type, args), **named), (owner, args))

    return call


def objects(values: Any) -> np.ndarray:
    array = np.asarray(values)
    return array if array.dtype == object else exactly(array).astype(object)


def _each(function: Callable[..., Any], inputs: int = 1) -> Callable[..., Any]:
    spread = np.frompyfunc(function, inputs, 1)

    def call(*args: Any) -> Any:
        if len(args) != inputs:
            raise TypeError("unexpected arguments")
        return spread(*args)

    return call


def _elementwise(function: Callable[..., Any], inputs: int = 1) -> Callable[..., Any]:
    each = _each(function, inputs)
    return lambda *args: _like(each(*args), *args)


def _like(result: Any, *inputs: Any) -> Any:
    """Integers that came from integer arrays stay usable as indices."""
    whole = isinstance(result, np.ndarray) and all(np.asarray(x).dtype.kind in "iub" for x in inputs)
    if whole and all(isinstance(x, int) for x in result.flat):
        return np.array(result.tolist())
    return exactly(result, inputs)


def _without_nan(values: Any) -> Any:
    """NumPy puts NaN in order in ways that comparisons do not."""
    if any(x != x for x in np.ravel(values) if isinstance(x, float)):
        paths.refuse("computes with NaN")
    return values


def _along(values: Any, axis: int, function: Callable[[list[Any]], Any], width: int | None) -> np.ndarray:
    rows = np.moveaxis(_without_nan(objects(values)), axis, -1)
    result = np.empty(rows.shape[:-1] + (() if width is None else (width,)), dtype=object)
    for index in np.ndindex(rows.shape[:-1]):
        result[index] = function(list(rows[index]))
    return result


def _reduction(function: Callable[[list[Any]], Any], indices: bool = False) -> Callable[..., Any]:
    def reduce(values: Any, axis: int | None = None, *, keepdims: bool = False) -> Any:
        result = _along(np.ravel(values) if axis is None else values, axis or 0, function, None)
        result = result.astype(int) if indices else _like(result, values)
        if keepdims:
            return result.reshape([1] * np.ndim(values)) if axis is None else np.expand_dims(result, axis)
        return result[()]

    return reduce


def _sorted(function: Callable[[list[Any]], Any], values: Any, axis: int | None) -> np.ndarray:
    values, axis = (np.ravel(values), 0) if axis is None else (values, axis)
    return np.moveaxis(_along(values, axis, function, np.shape(values)[axis]), -1, axis)


def _sort(values: Any, axis: int | None = -1, kind: str | None = None) -> Any:
    return _like(_sorted(lambda row: list(ordering.sort(row)), values, axis), values)


def _sort_in_place(values: np.ndarray, axis: int = -1, kind: str | None = None) -> None:
    values[...] = _sort(values, axis)


def _argsort(values: Any, axis: int | None = -1, kind: str | None = None, *, stable: bool = False) -> Any:
    if not stable and kind not in ("stable", "mergesort"):
        paths.current.notes.add("np.argsort is read as stable. Pass kind='stable' to make it so on ties.")
    order = _sorted(lambda row: list(ordering.sort(range(len(row)), key=row.__getitem__)), values, axis)
    return order.astype(int)


def _spread(root: bool) -> Callable[..., Any]:
    def spread(values: Any, axis: int | None = None, *, ddof: int = 0, keepdims: bool = False) -> Any:
        variance = _reduction(lambda row: scalars.variance(row, ddof))(values, axis, keepdims=keepdims)
        return _each(scalars.square_root)(variance) if root else variance

    return spread


def _average(values: Any, axis: int | None = None, weights: Any = None) -> Any:
    if weights is None:
        return _mean(values, axis)
    if np.shape(weights) != np.shape(values):
        raise TypeError("weights of another shape")
    return np.sum(objects(values) * objects(weights), axis) / divisor(np.sum(objects(weights), axis))


def _quantile(values: Any, q: Any, axis: int | None = None) -> Any:
    return _reduction(lambda row: scalars.quantile(row, q))(values, axis)


def norm(values: Any, *, axis: int | None = None) -> Any:
    return _reduction(lambda row: scalars.square_root(sum(x**2 for x in row)))(values, axis)


def outer(function: Callable[..., Any], x: Any, y: Any) -> Any:
    """`ufunc.outer`."""
    return function(np.reshape(x, np.shape(x) + (1,) * np.ndim(y)), y)


def _isclose(x: Any, y: Any, rtol: Any = Fraction(1, 10**5), atol: Any = Fraction(1, 10**8)) -> Any:
    def close(a: Any, b: Any) -> Any:
        return abs(a - b) <= atol + rtol * abs(b) if scalars.finite(a) and scalars.finite(b) else a == b

    return exactly(_each(close, 2)(x, y))


def _test(plain: Callable[[float], bool]) -> Callable[..., Any]:
    return lambda values: exactly(_each(lambda x: plain(x if isinstance(x, float) else 1))(values))


def _extremum(pick: Callable[[Any, Any], Any]) -> Callable[..., Any]:
    each = _elementwise(pick, 2)
    return lambda x, y: each(_without_nan(x), _without_nan(y))


def _logical(function: Callable[..., Any]) -> Callable[..., Any]:
    """On objects, NumPy would return one of the operands, as `and` and `or` do."""
    return lambda *args: function(*(np.asarray(x, dtype=bool) for x in args))


class _Unwritten:
    """An entry of `np.empty`. It takes part in no arithmetic and no comparison."""

    def _refuse(self, *_: Any) -> NoReturn:
        paths.refuse("reads an entry of np.empty before writing it", erratic=True)

    __eq__ = __ne__ = __hash__ = __bool__ = _refuse


def _empty(shape: Any, dtype: Any = None) -> np.ndarray:
    kind = np.dtype(scalars.real_type(dtype))
    if kind.kind in "iub":
        # An unlikely value, so that code which reads it disagrees with the real function.
        return np.full(shape, 107, kind)
    return np.full(shape, _Unwritten()) if kind.kind == "f" else exactly(np.empty(shape, kind))


def divisor(value: Any) -> Any:
    """The right side of a `/`, in a form that makes the quotient exact."""
    if isinstance(value, Symbolic | Fraction):
        return value
    if isinstance(value, int | np.integer | np.bool_):
        return Fraction(int(value))
    if not isinstance(value, np.ndarray):
        return value
    if value.ndim and any(not isinstance(x, Symbolic) and x == 0 for x in value.flat):
        paths.refuse("divides by an array that holds a zero, for which NumPy gives inf or NaN")
    return _each(divisor)(value)


def power(base: Any, exponent: Any) -> Any:
    if isinstance(base, np.ndarray) or isinstance(exponent, np.ndarray):
        return _elementwise(scalars.power, 2)(base, exponent)
    return scalars.power(base, exponent)


_mean = _reduction(scalars.mean)
_minimum, _maximum = _extremum(ordering.minimum), _extremum(ordering.maximum)

#: Stand-ins by NumPy's name, for functions and array methods alike.
STAND_INS: dict[str, Callable[..., Any]] = {
    "min": _reduction(ordering.minimum),
    "max": _reduction(ordering.maximum),
    "argmin": _reduction(lambda row: ordering.first_position(row, False), indices=True),
    "argmax": _reduction(lambda row: ordering.first_position(row, True), indices=True),
    "sum": lambda values, axis=None, *, keepdims=False: (
        np.sum(values, axis, keepdims=keepdims)
        if np.asarray(values).dtype.kind in "iub" or isinstance(axis, tuple)
        else _reduction(lambda row: sum(row, Fraction(0)))(values, axis, keepdims=keepdims)
    ),
    "mean": _mean,
    "average": _average,
    "median": _reduction(scalars.median),
    "quantile": _quantile,
    "percentile": lambda values, q, axis=None: _quantile(values, q / Fraction(100), axis),
    "ptp": _reduction(lambda row: ordering.maximum(row) - ordering.minimum(row)),
    "var": _spread(root=False),
    "std": _spread(root=True),
    "sort": _sort,
    "argsort": _argsort,
    "minimum": _minimum,
    "maximum": _maximum,
    "clip": lambda values, low, high: _minimum(
        _maximum(values, -math.inf if low is None else low), math.inf if high is None else high
    ),
    "sqrt": _elementwise(scalars.square_root),
    "power": lambda base, exponent: power(np.asarray(base), exponent),
    "divide": lambda x, y: np.asarray(x) / divisor(np.asarray(y)),
    "ix_": grid,
    "isclose": _isclose,
    "allclose": lambda *args, **options: bool(np.all(_isclose(*args, **options))),
    "isinf": _test(math.isinf),
    "isnan": _test(math.isnan),
    "isfinite": _test(math.isfinite),
    "logical_and": _logical(np.logical_and),
    "logical_or": _logical(np.logical_or),
    "logical_not": _logical(np.logical_not),
    "empty": _empty,
}
STAND_INS |= {"amin": STAND_INS["min"], "amax": STAND_INS["max"]}
METHOD_STAND_INS = {name: STAND_INS[name] for name in STAND_INS if hasattr(np.ndarray, name)}
METHOD_STAND_INS["sort"] = _sort_in_place

PASSED_THROUGH = """
abs add all any append arange argwhere array array_equal asarray astype atleast_1d atleast_2d bincount
column_stack concatenate copy count_nonzero cumsum delete diag diag_indices diagonal diff dot equal
expand_dims eye fill fill_diagonal flatnonzero flatten flip full full_like greater greater_equal hstack
identity isin item less less_equal matmul multiply ndim ndindex
negative nonzero not_equal ones ones_like outer prod ravel repeat reshape setdiff1d shape sign size square
squeeze stack subtract take
take_along_axis tile tolist trace transpose tril tril_indices tril_indices_from triu triu_indices
triu_indices_from union1d unique unravel_index vstack where zeros zeros_like
""".split()  # noqa: SIM905
