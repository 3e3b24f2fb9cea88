"""NumPy's functions that make, convert, reshape and index arrays."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial, reduce

import numpy as np

from axiomatics.all_n.reader import arrays, containers, scalars
from axiomatics.all_n.reader import building as b
from axiomatics.all_n.reader.arrays import Shape, as_grid, finished, flat, integers
from axiomatics.all_n.reader.containers import whole
from axiomatics.all_n.reader.library.sequences import NO, NOUGHT, applied
from axiomatics.all_n.reader.library.table import RULES, rule
from axiomatics.all_n.reader.machine import Machine
from axiomatics.all_n.reader.values import (
    BOOL,
    FLOAT,
    INT,
    NO_VALUE,
    Family,
    Fixed,
    Grid,
    NotUnderstood,
    Pack,
    PyType,
    Typed,
    Value,
    constant,
    in_array,
    nested_lists,
    sequence,
)
from axiomatics.derivations.formula import EMPTY, ONE, ZERO, Formula, Head

_DTYPES = {
    FLOAT: (float, np.float64, "float", "float64"),
    INT: (int, np.int64, "int", "int64"),
    BOOL: (bool, np.bool_, "bool"),
}


def size_of(shape: Shape) -> Formula:
    return reduce(b.mul, shape, ONE)


def array_of(m: Machine, value: Value, ndim: int | None = None) -> Grid:
    grid = as_grid(m, value)
    if not grid.shape or ndim not in (None, len(grid.shape)):
        raise NotUnderstood(
            f"gives a function an array of {len(grid.shape)} axes, for which it is not followed"
        )
    return grid


def _view(m: Machine, value: Value, make: Callable[[Grid], Grid]) -> Value:
    since = len(m.reads)
    return m.reading(make(array_of(m, value)), since)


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
    return m.new(_converted(array_of(m, source), dtype))


@rule("numpy.copy")
def _plain_copy(m: Machine, source: Value, /) -> Value:
    return _copy(m, source)


@rule("numpy.asarray", "numpy.asanyarray")
def _asarray(m: Machine, source: Value, /, dtype: Value = NO_VALUE) -> Value:
    if containers.family(m, source) is not Family.ARRAY:
        return _copy(m, source, dtype)
    new = _converted(grid := array_of(m, source), dtype)
    if grid.element != FLOAT and new.element == FLOAT:
        m.shared(source)  # It is no copy if it holds floats after all, as one made from an empty list does.
        return m.new(new, "may be another array")
    return source if new.element == grid.element else m.new(new)


@rule("numpy.fromiter")
def _fromiter(m: Machine, source: Value, /, dtype: Value) -> Value:
    return m.new(_converted(array_of(m, m.new(containers.items(m, source)), 1), dtype))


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
    grid = array_of(m, _full(m, shape, NOUGHT, Fixed(float) if dtype == NO_VALUE else dtype))
    return m.new(Grid(grid.shape, lambda *places: reduce(b.at, places, unset), grid.element))


@rule("numpy.arange")
def _arange(m: Machine, first: Value, /, *second: Value) -> Value:
    return m.new(integers(containers.items(m, m.call(Fixed(range), [first, *second])).formula))


def _like(name: str, m: Machine, model: Value, /, *fill: Value, dtype: Value = NO_VALUE) -> Value:
    grid = array_of(m, model)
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
    rows = applied(m, Fixed(np.array), containers.items(m, parts))
    if rows.element.ndim != 1:
        raise NotUnderstood("concatenates arrays of several axes")
    m.raises_if(b.negate(b.some(rows.formula)))
    return m.new(Grid.of(sequence(b.each(rows.formula, lambda row: row), rows.element.parts[0])))


@rule("numpy.stack")
def _stack(m: Machine, rows: Value, /, axis: Value = NOUGHT) -> Value:
    if constant(axis) not in (0, 1, -1):
        raise NotUnderstood("stacks along a third axis")
    stacked = m.new(array_of(m, rows, 2))
    return _copy(m, _transpose(m, stacked)) if constant(axis) else stacked


RULES["numpy.vstack"] = lambda m, rows, /: _stack(m, rows)
RULES["numpy.column_stack"] = lambda m, rows, /: _stack(m, rows, Typed(ONE, INT))


@rule("array:tolist")
def _tolist(m: Machine, source: Value, /) -> Value:
    grid = array_of(m, source)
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


@rule("numpy.diagonal")
def _diagonal(m: Machine, source: Value, /) -> Value:
    def along(grid: Grid) -> Grid:
        if len(grid.shape) != 2:
            raise NotUnderstood("takes the diagonal of something other than a matrix")
        return Grid((b.extreme(Head.MIN, b.listed(*grid.shape)),), lambda p: grid.cell(p, p), grid.element)

    return _view(m, source, along)


def flattened(grid: Grid) -> Grid:
    return grid if len(grid.shape) == 1 else Grid.of(sequence(flat(grid), grid.element))


@rule("numpy.ravel")
def _ravel(m: Machine, source: Value, /) -> Value:
    return _view(m, source, flattened)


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
def true_places(m: Machine, source: Value, /) -> Value:
    return Pack(tuple(map(m.new, arrays.where_true(_converted(array_of(m, source), Fixed(bool))))))


@rule("numpy.ix_")
def _ix(m: Machine, *lists: Value) -> Value:
    def along(axis: int, source: Value) -> Value:
        grid = integers(EMPTY) if m.peek(source).formula is EMPTY else array_of(m, source, 1)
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
    grid, x = array_of(m, target, 2), containers.scalar(m, finished(m, as_grid(m, val)))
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
    grid = array_of(m, source, 1)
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
