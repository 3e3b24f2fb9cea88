"""NumPy's functions that work element by element."""

import ast
from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np

from axiomatics.all_n.reader import arrays, containers, scalars
from axiomatics.all_n.reader import building as b
from axiomatics.all_n.reader.arrays import as_grid, elementwise, finished
from axiomatics.all_n.reader.library import stand_ins
from axiomatics.all_n.reader.library.array_shapes import array_of, true_places
from axiomatics.all_n.reader.library.numbers import SHARED_FUNCTIONS, magnitude, rounded
from axiomatics.all_n.reader.library.sequences import NOUGHT
from axiomatics.all_n.reader.library.table import RULES, rule
from axiomatics.all_n.reader.machine import Machine
from axiomatics.all_n.reader.values import (
    FLOAT,
    INT,
    NUMPY_BOOL,
    Family,
    Fixed,
    Grid,
    Mutable,
    NotUnderstood,
    PyType,
    Typed,
    Value,
    constant,
)
from axiomatics.derivations.formula import Formula, Head


def _mapping(operation: Callable[..., Typed], arity: int) -> Callable[..., Value]:
    def mapping(m: Machine, *args: Value) -> Value:
        if len(args) != arity:
            raise NotUnderstood("gives a NumPy function an array to write to")
        return finished(m, elementwise(m, operation, *args))

    return mapping


def _shared(name: str, x: Typed) -> Typed:
    function, kind, _ = SHARED_FUNCTIONS[name]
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
    **{name: partial(_shared, name) for name in SHARED_FUNCTIONS},
    "absolute": magnitude,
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
    return finished(m, elementwise(m, partial(rounded, constant(decimals)), source))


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
    return m.new(array_of(m, _select(m, condition, *arms))) if arms else true_places(m, condition)


@rule(f"{stand_ins.__name__}.typed_like")
def _typed_like(m: Machine, result: Value, model: Value, numpy: Value | None = None) -> Value:
    given, found = m.peek(model), m.peek(result)
    kind = given.element if given.type.parts else given.type
    if kind.family is Family.BOOL or (kind.numpy and numpy is not None):
        raise NotUnderstood(f"gives NumPy's {kind.family}s to a function that treats them in its own way")
    if kind.family is Family.FLOAT:
        return result
    whole = PyType(Family.NUMBER, numpy=numpy is None)
    return m.new(
        Grid(found.shape, found.cell, whole) if isinstance(found, Grid) else Typed(found.formula, whole)
    )


@rule(f"{stand_ins.__name__}.select")
def _select(m: Machine, *operands: Value) -> Value:
    def choice(c: Typed, x: Typed, y: Typed) -> Typed:
        if x.type.family is y.type.family is Family.BOOL:
            return Typed(b.choose(scalars.nonzero(c), x.formula, y.formula), NUMPY_BOOL)
        x, y = scalars.numeric(x), scalars.numeric(y)
        return Typed(b.choose(scalars.nonzero(c), x.formula, y.formula), scalars.result_type(x.type, y.type))

    return _mapping(choice, 3)(m, *operands)


@rule("float:item", "whole number:item", "number:item")
def _item(m: Machine, source: Value, /) -> Value:
    m.raises_if()  # Python's own numbers have no such method.
    x = containers.scalar(m, source)
    return Typed(x.formula, replace(x.type, numpy=False))


def outer(m: Machine, function: Value, left: Value, right: Value, /) -> Value:
    """`ufunc.outer`."""
    column = m.new(array_of(m, left, 1))
    return m.call(function, [arrays.subscript(m, column, m.lift((..., None))), m.new(array_of(m, right, 1))])
