"""NumPy's and SciPy's functions that cannot be written in terms of the others."""

import ast
from collections.abc import Callable
from dataclasses import replace
from fractions import Fraction
from functools import partial, reduce
from typing import Any

import numpy as np

from axiomatics.all_n.reader import arrays, containers, scalars
from axiomatics.all_n.reader import building as b
from axiomatics.all_n.reader.arrays import Shape, as_grid, elementwise, finished, flat, integers, reduced
from axiomatics.all_n.reader.containers import whole
from axiomatics.all_n.reader.library import plain, stand_ins
from axiomatics.all_n.reader.library.plain import NO, NOUGHT
from axiomatics.all_n.reader.library.table import RULES, rule
from axiomatics.all_n.reader.machine import Machine
from axiomatics.all_n.reader.values import (
    BOOL,
    FLOAT,
    INT,
    NO_VALUE,
    NUMPY_BOOL,
    NUMPY_INT,
    Family,
    Fixed,
    Grid,
    Mutable,
    NotUnderstood,
    Pack,
    PyType,
    Typed,
    Value,
    constant,
    in_array,
    nested_lists,
    sequence,
)  # fmt: skip
from axiomatics.derivations.formula import EMPTY, NAN, ONE, ZERO, Formula, Head

_DTYPES = {
    FLOAT: (float, np.float64, "float", "float64"),
    INT: (int, np.int64, "int", "int64"),
    BOOL: (bool, np.bool_, "bool"),
}


def size_of(shape: Shape) -> Formula:
    return reduce(b.mul, shape, ONE)


def _array(m: Machine, value: Value, ndim: int | None = None) -> Grid:
    grid = as_grid(m, value)
    if not grid.shape or ndim not in (None, len(grid.shape)):
        raise NotUnderstood(
            f"gives a function an array of {len(grid.shape)} axes, for which it is not followed"
        )
    return grid


def _view(m: Machine, value: Value, make: Callable[[Grid], Grid]) -> Value:
    since = len(m.reads)
    return m.reading(make(_array(m, value)), since)


# Making arrays


def _converted(grid: Grid, dtype: Value) -> Grid:
    if dtype == NO_VALUE:
        return grid
    kind = next(
        (
            kind
            for kind, names in _DTYPES.items()
            if any(constant(dtype) is x or (type(x) is str and constant(dtype) == x) for x in names)
        ),
        None,
    )
    if kind is None:
        raise NotUnderstood(
            "asks for a dtype other than float, int or bool, in which values may be cut short"
        )
    if kind == INT and grid.element.family not in (Family.INT, Family.BOOL) and grid.formula is not EMPTY:
        raise NotUnderstood("converts floats to whole numbers")

    if in_array(kind) == grid.element:
        return grid

    def cell(*places: Formula) -> Formula:
        x = Typed(grid.cell(*places), grid.element)
        return scalars.nonzero(x) if kind == BOOL else scalars.numeric(x).formula

    return Grid(grid.shape, cell, kind)


@rule("numpy.array", "array:astype")
def _copy(m: Machine, source: Value, /, dtype: Value = NO_VALUE, *, copy: Value | None = None) -> Value:
    if copy is not None and constant(copy) is not True:
        return _asarray(m, source, dtype)
    grid = _array(m, source)
    if dtype == NO_VALUE and grid.element != FLOAT and containers.family(m, source) is not Family.ARRAY:
        m.raises_if(b.negate(b.some(flat(grid))))  # An empty list becomes floats, which cannot index.
    return m.new(_converted(grid, dtype))


@rule("numpy.copy")
def _plain_copy(m: Machine, source: Value, /) -> Value:
    return _copy(m, source)


@rule("numpy.asarray", "numpy.asanyarray")
def _asarray(m: Machine, source: Value, /, dtype: Value = NO_VALUE) -> Value:
    if containers.family(m, source) is not Family.ARRAY:
        return _copy(m, source, dtype)
    new = _converted(grid := _array(m, source), dtype)
    if grid.element.family is Family.NUMBER and dtype != NO_VALUE:
        m.shared(source)  # It is a copy or not, according to the numbers in it.
        return m.new(new, "may be another array")
    return source if new.element == grid.element else m.new(new)


@rule("numpy.fromiter")
def _fromiter(m: Machine, source: Value, /, dtype: Value) -> Value:
    return m.new(_converted(_array(m, m.new(containers.items(m, source)), 1), dtype))


@rule("numpy.full")
def _full(m: Machine, shape: Value, fill_value: Value, dtype: Value = NO_VALUE) -> Value:
    sizes = tuple(whole(m, size) for size in (shape.items if isinstance(shape, Pack) else [shape]))
    if not sizes:
        raise NotUnderstood("makes an array with no axes")
    m.raises_if(b.either(*[b.compare(Head.LESS, size, ZERO) for size in sizes]))
    if (filling := as_grid(m, fill_value)).shape:
        raise NotUnderstood("fills an array with another")
    return m.new(_converted(Grid(sizes, lambda *_: filling.cell(), filling.element), dtype))


@rule("numpy.empty")
def _empty(m: Machine, shape: Value, dtype: Value = NO_VALUE) -> Value:
    """Its elements are left over from other uses. They are a variable that no proof may mention."""
    unset = b.fresh()
    grid = _array(m, _full(m, shape, NOUGHT, Fixed(float) if dtype == NO_VALUE else dtype))
    return m.new(Grid(grid.shape, lambda *places: reduce(b.at, places, unset), grid.element))


@rule("numpy.arange")
def _arange(m: Machine, first: Value, /, *second: Value) -> Value:
    return m.new(integers(containers.items(m, m.call(Fixed(range), [first, *second])).formula))


def _like(name: str, m: Machine, model: Value, /, *fill: Value, dtype: Value = NO_VALUE) -> Value:
    grid = _array(m, model)
    own = {Family.FLOAT: float, Family.INT: int, Family.BOOL: bool}.get(grid.element.family, object)
    shape = Pack(tuple(Typed(size, INT) for size in grid.shape))
    return m.call(
        Fixed(getattr(np, name)), [shape, *fill], {"dtype": Fixed(own) if dtype == NO_VALUE else dtype}
    )


RULES.update({f"numpy.{name}_like": partial(_like, name) for name in ("zeros", "ones", "full", "empty")})


@rule("numpy.concatenate", "numpy.hstack")
def _concatenate(m: Machine, parts: Value, /) -> Value:
    if isinstance(parts, Pack):
        parts = Pack(tuple(_copy(m, part) for part in parts.items))
    if containers.family(m, parts) not in (Family.LIST, Family.TUPLE, Family.RECORD):
        raise NotUnderstood("concatenates something other than a list of arrays")
    rows = plain.applied(m, Fixed(np.array), containers.items(m, parts))
    if rows.element.ndim != 1:
        raise NotUnderstood("concatenates arrays of several axes")
    m.raises_if(b.negate(b.some(rows.formula)))
    return m.new(Grid.of(sequence(b.each(rows.formula, lambda row: row), rows.element.parts[0])))


@rule("numpy.stack")
def _stack(m: Machine, rows: Value, /, axis: Value = NOUGHT) -> Value:
    if constant(axis) not in (0, 1, -1):
        raise NotUnderstood("stacks along a third axis")
    stacked = m.new(_array(m, rows, 2))
    return _copy(m, _transpose(m, stacked)) if constant(axis) else stacked


RULES["numpy.vstack"] = lambda m, rows, /: _stack(m, rows)
RULES["numpy.column_stack"] = lambda m, rows, /: _stack(m, rows, Typed(ONE, INT))


@rule("array:tolist")
def _tolist(m: Machine, source: Value, /) -> Value:
    grid = _array(m, source)
    kind = reduce(
        lambda inner, _: PyType(Family.LIST, (inner,)), grid.shape, replace(grid.element, numpy=False)
    )
    return m.new(Typed(nested_lists(grid.shape, grid.cell), kind))


# Shapes and positions


@rule("numpy.transpose")
def _transpose(m: Machine, source: Value, /) -> Value:
    return _view(
        m, source, lambda grid: Grid(grid.shape[::-1], lambda *ps: grid.cell(*ps[::-1]), grid.element)
    )


def _flattened(grid: Grid) -> Grid:
    return grid if len(grid.shape) == 1 else Grid.of(sequence(flat(grid), grid.element))


@rule("numpy.ravel")
def _ravel(m: Machine, source: Value, /) -> Value:
    return _view(m, source, _flattened)


@rule("array:flatten")
def _flatten(m: Machine, source: Value, /) -> Value:
    return _copy(m, _ravel(m, source))


@rule("array:reshape")
def _reshape(m: Machine, source: Value, /, *sizes: Value) -> Value:
    shape = constant(sizes[0] if len(sizes) == 1 else Pack(sizes))
    index = {-1: (...,), (-1,): (...,), (-1, 1): (..., None), (1, -1): (None, ...)}.get(shape)
    if index is None:
        raise NotUnderstood("reshapes an array to something other than one row or one column")
    return arrays.subscript(m, _ravel(m, source), m.lift(index))


@rule("numpy.nonzero")
def _nonzero(m: Machine, source: Value, /) -> Value:
    return Pack(tuple(map(m.new, arrays.where_true(_converted(_array(m, source), Fixed(bool))))))


@rule("numpy.ix_")
def _ix(m: Machine, *lists: Value) -> Value:
    def along(axis: int, source: Value) -> Value:
        grid = integers(EMPTY) if m.peek(source).formula is EMPTY else _array(m, source, 1)
        if grid.element.family is Family.BOOL:
            source = m.new(arrays.where_true(grid)[0])
        elif grid.formula is EMPTY:
            source = m.new(grid)
        index = tuple(... if other == axis else None for other in range(len(lists)))
        return arrays.subscript(m, _asarray(m, source), m.lift(index))

    return Pack(tuple(along(axis, source) for axis, source in enumerate(lists)))


@rule("numpy.fill_diagonal")
def _fill_diagonal(m: Machine, target: Value, /, val: Value) -> Value:
    if containers.family(m, target) is not Family.ARRAY:
        raise NotUnderstood("fills the diagonal of something other than an array")
    grid, x = _array(m, target, 2), containers.scalar(m, finished(m, as_grid(m, val)))
    if grid.element.family is Family.BOOL:
        x = Typed(scalars.nonzero(x), BOOL)
    new = arrays.storable(x, grid)
    m.change(
        target,
        Grid(
            grid.shape, lambda p, q: b.choose(b.compare(Head.EQUAL, p, q), new, grid.cell(p, q)), grid.element
        ),
    )
    return NO_VALUE


@rule("numpy.unique")
def _unique(m: Machine, source: Value, /, *, return_inverse: Value = NO, return_counts: Value = NO) -> Value:
    grid = _array(m, source, 1)
    if grid.element.family is not Family.INT:
        raise NotUnderstood("takes the distinct values of an array of floats")
    values = b.sort(b.distinct(grid.formula), "python")

    def place(x: Formula) -> Formula:
        return (
            x if values.op is Head.RANGE and b.limit(x) is values.args[0] else Formula(Head.RANK, values, x)
        )

    def size(x: Formula) -> Formula:
        return b.count(b.keep(grid.formula, lambda y: b.compare(Head.EQUAL, y, x)))

    found = [values, *[b.mapped(grid.formula, place)] * bool(constant(return_inverse))]
    found += [b.mapped(values, size)] * bool(constant(return_counts))
    results = tuple(m.new(integers(items)) for items in found)
    return Pack(results) if results[1:] else results[0]


# Functions of elements


def _mapping(operation: Callable[..., Typed], arity: int) -> Callable[..., Value]:
    def mapping(m: Machine, *args: Value) -> Value:
        if len(args) != arity:
            raise NotUnderstood("gives a NumPy function an array to write to")
        return finished(m, elementwise(m, operation, *args))

    return mapping


def _shared(name: str, x: Typed) -> Typed:
    function, kind, _ = plain.SHARED_FUNCTIONS[name]
    if x.type.family is Family.BOOL:
        raise NotUnderstood(f"takes {name} of truth values, which NumPy does in 16 bits")
    return Typed(function(x.formula), kind)


def _pairwise(op: Head, x: Typed, y: Typed) -> Typed:
    if x.type.family is y.type.family is Family.BOOL:
        raise NotUnderstood("orders truth values")
    x, y = scalars.numeric(x), scalars.numeric(y)
    return Typed(b.extreme(op, b.listed(x.formula, y.formula), "nan"), scalars.result_type(x.type, y.type))


def _logical(junction: Callable[..., Formula], *values: Typed) -> Typed:
    return Typed(junction(*map(scalars.nonzero, values)), NUMPY_BOOL)


_ARITHMETIC = {"add": ast.Add, "subtract": ast.Sub, "multiply": ast.Mult, "power": ast.Pow}
_ORDERS = {
    "equal": ast.Eq,
    "not_equal": ast.NotEq,
    "less": ast.Lt,
    "less_equal": ast.LtE,
    "greater": ast.Gt,
    "greater_equal": ast.GtE,
}
_OF_TWO: dict[str, Callable[..., Typed]] = {
    **{name: partial(scalars.arithmetic, op) for name, op in _ARITHMETIC.items()},
    **{name: partial(scalars.comparison, op) for name, op in _ORDERS.items()},
    "minimum": partial(_pairwise, Head.MIN),
    "maximum": partial(_pairwise, Head.MAX),
    "logical_and": partial(_logical, b.both),
    "logical_or": partial(_logical, b.either),
}
_OF_ONE: dict[str, Callable[..., Typed]] = {
    **{name: partial(_shared, name) for name in plain.SHARED_FUNCTIONS},
    "absolute": plain.magnitude,
    "logical_not": partial(_logical, b.negate),
    "square": lambda x: scalars.arithmetic(ast.Pow, x, Typed(b.TWO, INT)),
}
RULES.update({f"numpy.{name}": _mapping(operation, 2) for name, operation in _OF_TWO.items()})
RULES.update({f"numpy.{name}": _mapping(operation, 1) for name, operation in _OF_ONE.items()})


@rule("numpy.power")
def _power(m: Machine, base: Value, exponent: Value, /) -> Value:
    containers.note_faults(m, ast.Pow, base, exponent)
    return _mapping(_OF_TWO["power"], 2)(m, base, exponent)


@rule("numpy.finfo")
def _finfo(m: Machine, dtype: Value, /) -> Value:
    if constant(dtype) not in (float, np.float64):
        raise NotUnderstood("asks about floats of another width")
    return Fixed(np.finfo(float))


@rule("numpy.floor")
def _floor(m: Machine, source: Value, /) -> Value:
    if as_grid(m, source).element != FLOAT:
        raise NotUnderstood(
            "takes the floor of what may be whole numbers, which versions of NumPy do differently"
        )
    return _mapping(lambda x: Typed(b.apply("floor", x.formula), FLOAT), 1)(m, source)


@rule("numpy.round")
def _round(m: Machine, source: Value, /, decimals: Value = NOUGHT) -> Value:
    return finished(m, elementwise(m, partial(plain.rounded, constant(decimals)), source))


@rule("numpy.divide")
def _divide(
    m: Machine, top: Value, bottom: Value, /, out: Value | None = None, where: Value | None = None
) -> Value:
    quotient = _mapping(partial(scalars.arithmetic, ast.Div), 2)(m, top, bottom)
    if out is None and where is None:
        return quotient
    if not isinstance(out, Mutable):
        raise NotUnderstood("leaves some quotients unset")
    arrays.assign(m, out, Fixed(...), quotient if where is None else _where(m, where, quotient, out))
    return out


@rule("numpy.where")
def _where(m: Machine, condition: Value, /, *arms: Value) -> Value:
    def choice(c: Typed, x: Typed, y: Typed) -> Typed:
        if x.type.family is y.type.family is Family.BOOL:
            return Typed(b.choose(scalars.nonzero(c), x.formula, y.formula), NUMPY_BOOL)
        x, y = scalars.numeric(x), scalars.numeric(y)
        return Typed(b.choose(scalars.nonzero(c), x.formula, y.formula), scalars.result_type(x.type, y.type))

    if not arms:
        return _nonzero(m, condition)
    return m.new(_array(m, _mapping(choice, 3)(m, condition, *arms)))


@rule("float:item", "whole number:item", "number:item")
def _item(m: Machine, source: Value, /) -> Value:
    m.raises_if()  # Python's own numbers have no such method.
    x = containers.scalar(m, source)
    return Typed(x.formula, replace(x.type, numpy=False))


def outer(m: Machine, function: Value, left: Value, right: Value, /) -> Value:
    """`ufunc.outer`."""
    column = m.new(_array(m, left, 1))
    return m.call(function, [arrays.subscript(m, column, m.lift((..., None))), m.new(_array(m, right, 1))])


# Reductions


def _reduction(
    reduction: Callable[[Typed], Typed], needs_some: bool = False, pairwise: bool = False
) -> Callable[..., Value]:
    def reducing(
        m: Machine,
        source: Value,
        /,
        axis: Value = NO_VALUE,
        *,
        keepdims: Value = NO,
        initial: Value | None = None,
    ) -> Value:
        grid, along = as_grid(m, source), constant(axis)
        if initial is not None:
            if not pairwise:
                raise NotUnderstood("gives `initial` to a function for which it is not followed")
            start = arrays.storable(containers.scalar(m, initial), grid)
            found = reduced(
                grid,
                along,
                lambda line: reduction(sequence(b.join(b.listed(start), line.formula), line.element)),
                bool(constant(keepdims)),
            )
            return finished(m, found)
        found = reduced(grid, along, reduction, bool(constant(keepdims)))
        for size in (grid.shape if along is None else [grid.shape[along]]) if needs_some else ():
            m.raises_if(b.negate(b.some(b.upto(size))))
        return finished(m, found)

    return reducing


def _extreme(op: Head, found: Typed) -> Typed:
    if found.element.family is Family.BOOL:
        raise NotUnderstood("orders truth values")
    if op in (Head.ARGMIN, Head.ARGMAX):
        return Typed(Formula(op, found.formula, value="nan"), NUMPY_INT)
    return Typed(b.extreme(op, found.formula, "nan"), found.element)


def _mean(found: Typed) -> Typed:
    return Typed(b.mean(plain.numbers(found).formula), FLOAT)


def _true(found: Typed, holds: bool = True) -> Formula:
    return b.keep(
        found.formula, lambda x: (b.both if holds else b.negate)(scalars.nonzero(Typed(x, found.element)))
    )


def _without_nan(reduction: Callable[[Typed], Typed], empty: Formula | None, found: Typed) -> Typed:
    is_nan = plain.SHARED_FUNCTIONS["isnan"][0]
    rest = sequence(
        b.keep(plain.numbers(found).formula, lambda x: b.negate(is_nan(x))),
        scalars.result_type(found.element),
    )
    result = reduction(rest)
    return (
        result if empty is None else Typed(b.choose(b.some(rest.formula), result.formula, empty), result.type)
    )


def _quantile(share: Any, found: Typed) -> Typed:
    if not (isinstance(share, int | Fraction) and 0 <= share <= 1) or found.element.family is Family.BOOL:
        raise NotUnderstood("asks for something other than one quantile of numbers")
    return Typed(Formula(Head.QUANTILE, found.formula, value=Fraction(share)), FLOAT)


_REDUCTIONS: dict[str, Callable[[Typed], Typed]] = {
    "sum": plain.added,
    "mean": _mean,
    "any": lambda found: Typed(b.some(_true(found)), NUMPY_BOOL),
    "all": lambda found: Typed(b.negate(b.some(_true(found, False))), NUMPY_BOOL),
    "count_nonzero": lambda found: Typed(b.count(_true(found)), NUMPY_INT),
    "nansum": partial(_without_nan, plain.added, None),
    "nanmean": partial(_without_nan, _mean, None),
}
_OF_SOME: dict[str, Callable[[Typed], Typed]] = {
    **{op.value: partial(_extreme, op) for op in (Head.MIN, Head.MAX, Head.ARGMIN, Head.ARGMAX)},
    "amin": partial(_extreme, Head.MIN),
    "amax": partial(_extreme, Head.MAX),
    "nanmin": partial(_without_nan, partial(_extreme, Head.MIN), NAN),
    "nanmax": partial(_without_nan, partial(_extreme, Head.MAX), NAN),
    "median": partial(_quantile, Fraction(1, 2)),
}
RULES.update({f"numpy.{name}": _reduction(reduction) for name, reduction in _REDUCTIONS.items()})
RULES.update(
    {
        f"numpy.{name}": _reduction(reduction, True, name in ("min", "max", "amin", "amax"))
        for name, reduction in _OF_SOME.items()
    }
)


def _quantiles(scale: int, m: Machine, source: Value, /, q: Value, axis: Value = NO_VALUE) -> Value:
    share = constant(q)
    return _reduction(
        partial(_quantile, Fraction(share, scale) if isinstance(share, int | Fraction) else None), True
    )(m, source, axis)


RULES["numpy.quantile"], RULES["numpy.percentile"] = partial(_quantiles, 1), partial(_quantiles, 100)


def _ordering(
    op: Head, m: Machine, source: Value, /, axis: Value | None = None, kind: Value = NO_VALUE
) -> Value:
    grid, along = _array(m, source), -1 if axis is None else constant(axis)
    grid, along = (_flattened(grid), 0) if along is None else (grid, along)
    if grid.element.family is Family.BOOL or constant(kind) not in (None, "stable", "mergesort", "quicksort"):
        raise NotUnderstood("sorts in a way that is not followed")
    mode = "numpy" if op is Head.SORT or constant(kind) in ("stable", "mergesort") else "unstable"
    lines = reduced(
        grid,
        along,
        lambda line: Typed(
            b.sort(line.formula, mode) if op is Head.SORT else Formula(op, line.formula, value=mode), FLOAT
        ),
        keep=True,
    )
    element = grid.element if op is Head.SORT else NUMPY_INT
    if len(grid.shape) == 1:
        return m.new(Grid.of(sequence(lines.cell(ZERO), element)))
    return m.new(Grid(grid.shape, lambda *places: b.at(lines.cell(*places), places[along]), element))


RULES["numpy.sort"], RULES["numpy.argsort"] = partial(_ordering, Head.SORT), partial(_ordering, Head.ARGSORT)


@rule("array:sort")
def _sort_in_place(m: Machine, target: Value, /) -> Value:
    m.change(target, m.content(_ordering(Head.SORT, m, target)))
    return NO_VALUE


@rule("numpy.dot", "numpy.matmul")
def _dot(m: Machine, left: Value, right: Value, /) -> Value:
    x, y = _array(m, left), _array(m, right)
    if max(len(x.shape), len(y.shape)) > 2 or x.element.family is y.element.family is Family.BOOL:
        raise NotUnderstood("multiplies matrices in a way that is not followed")
    arrays.require_equal(m, x.shape[-1], y.shape[0])
    own = len(x.shape) - 1

    def product(p: Formula, *places: Formula) -> Typed:
        return scalars.arithmetic(
            ast.Mult, Typed(x.cell(*places[:own], p), x.element), Typed(y.cell(p, *places[own:]), y.element)
        )

    shape = (y.shape[0], *x.shape[:-1], *y.shape[1:])
    terms = Grid(shape, lambda *places: product(*places).formula, product(*arrays.anywhere(shape)).type)
    return finished(m, reduced(terms, 0, plain.added))


@rule("numpy.einsum")
def _einsum(m: Machine, subscripts: Value, /, *operands: Value) -> Value:
    given, arrow, kept = str(constant(subscripts)).replace(" ", "").partition("->")
    terms, grids = given.split(","), [_array(m, operand) for operand in operands]
    sizes = {pair for term, grid in zip(terms, grids) for pair in zip(term, grid.shape)}
    letters = [*kept, *sorted(dict(sizes).keys() - set(kept))]
    fits = [len(term) for term in terms] == [len(grid.shape) for grid in grids] and len(letters) == len(sizes)
    floats = any(grid.element == FLOAT for grid in grids)
    if not (arrow and fits and floats and len(grids) > 1 and set(letters) == set(given) - {",", "."}):
        raise NotUnderstood("calls einsum in a way that is not followed")

    def product(*places: Formula) -> Formula:
        cells = (
            Typed(grid.cell(*[places[letters.index(x)] for x in term]), grid.element)
            for term, grid in zip(terms, grids)
        )
        return reduce(b.mul, (scalars.numeric(cell).formula for cell in cells))

    shape = tuple(dict(sizes)[letter] for letter in letters)

    def cell(*places: Formula) -> Formula:
        return b.total(arrays.over(shape, lambda *more: b.listed(product(*more)), *places))

    return finished(m, Grid(shape[: len(kept)], cell, FLOAT))


@rule("numpy.searchsorted")
def _searchsorted(m: Machine, a: Value, v: Value, side: Value = Fixed("left")) -> Value:  # noqa: B008
    ranked = _array(m, a, 1).formula
    if ranked.op is not Head.SORT or ranked.value != "numpy" or constant(side) not in ("left", "right"):
        raise NotUnderstood("searches an array that it has not just sorted")

    def place(x: Typed) -> Typed:
        op = Head.LESS if constant(side) == "left" else Head.AT_MOST
        is_nan = plain.SHARED_FUNCTIONS["isnan"][0]

        def before(y: Formula) -> Formula:
            """NumPy sorts NaN last."""
            last = b.both(is_nan(x.formula), b.negate(is_nan(y)) if op is Head.LESS else b.TRUE)
            return b.either(b.compare(op, y, scalars.numeric(x).formula), last)

        return Typed(b.count(b.keep(ranked.args[0], before)), NUMPY_INT)

    return finished(m, elementwise(m, place, v))


# Condensed distances


@rule("scipy.spatial.distance.pdist")
def _pdist(m: Machine, X: Value, metric: Value = Fixed("euclidean")) -> Value:  # noqa: B008
    square = m.call(Fixed(stand_ins.cdist), [X, X, metric])
    condensed = _array(m, m.call(Fixed(stand_ins.upper_triangle), [square]))
    condensed.square = _array(m, square)
    return m.new(condensed)


@rule("scipy.spatial.distance.squareform")
def _squareform(m: Machine, X: Value, *, checks: Value | None = None) -> Value:
    grid = _array(m, X)
    if len(grid.shape) == 2:
        p, q = arrays.anywhere(grid.shape)
        symmetric = (
            grid.shape[0] is grid.shape[1] and grid.cell(p, q).op is Head.DISTANCE and grid.cell(p, p) is ZERO
        )
        m.raises_if(b.truth(not symmetric))
        return m.call(Fixed(stand_ins.upper_triangle), [m.new(grid)])
    if (square := grid.square) is None:
        raise NotUnderstood("takes the square form of something other than what pdist gave")
    if not m.shows(b.some(b.upto(square.shape[0]))):
        raise NotUnderstood("takes the square form for a set of points that may be empty")
    p, _ = arrays.anywhere(square.shape)
    if square.cell(p, p) is ZERO:
        return m.new(square)
    return m.new(
        Grid(square.shape, lambda p, q: b.choose(b.compare(Head.EQUAL, p, q), ZERO, square.cell(p, q)), FLOAT)
    )
