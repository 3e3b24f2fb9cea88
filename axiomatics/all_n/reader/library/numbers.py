"""Python's functions of one number, `math`, and the calls that change no result."""

from collections.abc import Callable
from fractions import Fraction
from functools import partial
from typing import Any

import numpy as np

from axiomatics.all_n.reader import building as b
from axiomatics.all_n.reader import containers, scalars
from axiomatics.all_n.reader.containers import items, scalar, whole
from axiomatics.all_n.reader.library.sequences import range_of
from axiomatics.all_n.reader.library.table import RULES, rule
from axiomatics.all_n.reader.machine import Machine
from axiomatics.all_n.reader.values import (
    BOOL,
    FLOAT,
    INT,
    NO_VALUE,
    Family,
    Fixed,
    NotUnderstood,
    PyType,
    Typed,
    Value,
    constant,
)
from axiomatics.derivations.formula import FALSE, ONE, ZERO, Formula, Head

#: What `np.errstate` and `warnings.catch_warnings` give.
SILENCE = object()


@rule("builtins.bool")
def _bool(m: Machine, value: Value, /) -> Value:
    return Typed(containers.truth(m, value), BOOL)


@rule("builtins.float", "numpy.float64")
def _float(m: Machine, value: Value, /) -> Value:
    if isinstance(value, Fixed) and value.object in (
        "inf",
        "+inf",
        "-inf",
        "nan",
        "Inf",
        "-Inf",
        "NaN",
        "infinity",
    ):
        return m.lift(float(value.object))
    return Typed(scalars.numeric(scalar(m, value)).formula, FLOAT)


@rule("builtins.int")
def _int(m: Machine, value: Value, /) -> Value:
    x = scalars.numeric(scalar(m, value))
    if x.type.family is Family.INT:
        return Typed(x.formula, INT)
    m.raises_if()  # It may be NaN or infinite.
    down, up = b.apply("floor", x.formula), b.sub(ZERO, b.apply("floor", b.sub(ZERO, x.formula)))
    return Typed(b.choose(b.compare(Head.LESS, x.formula, ZERO), up, down), INT)


@rule("builtins.abs")
def _abs(m: Machine, value: Value, /) -> Value:
    return (
        m.call(Fixed(np.abs), [value])
        if containers.family(m, value) is Family.ARRAY
        else magnitude(scalar(m, value))
    )


def magnitude(x: Typed) -> Typed:
    if x.type.family is Family.BOOL:
        raise NotUnderstood("takes the magnitude of a truth value")
    return Typed(
        b.number(abs(x.formula.value)) if x.formula.op is Head.NUMBER else Formula(Head.ABS, x.formula),
        x.type,
    )


def rounded(digits: Any, x: Typed) -> Typed:
    if type(digits) is not int or not 0 <= digits <= 20 or x.type.family is Family.BOOL:
        raise NotUnderstood("rounds in a way that is not followed")
    x, unit = scalars.numeric(x), b.number(10**digits)
    return (
        x
        if x.type.family is Family.INT
        else Typed(b.div(b.apply("round", b.mul(x.formula, unit)), unit), x.type)
    )


@rule("builtins.round")
def _round(m: Machine, number: Value, ndigits: Value = NO_VALUE) -> Value:
    found = rounded(constant(ndigits) or 0, scalar(m, number))
    m.raises_if(b.truth(ndigits == NO_VALUE))
    return Typed(found.formula, INT) if ndigits == NO_VALUE else found


def _infinite(f: Formula) -> Formula:
    return b.compare(Head.EQUAL, Formula(Head.ABS, f), b.INFINITY)


def _by_cases(test: Callable[[Formula], Formula], f: Formula) -> Formula:
    return (
        b.choose(f.args[0], _by_cases(test, f.args[1]), _by_cases(test, f.args[2]))
        if f.op is Head.IF
        else test(f)
    )


#: The functions of one number that `math` and NumPy share, and when the one in `math` raises.
SHARED_FUNCTIONS: dict[str, tuple[Callable[[Formula], Formula], PyType, Callable[[Formula], Formula]]] = {
    "sqrt": (lambda x: b.power(x, b.number(Fraction(1, 2))), FLOAT, lambda x: b.compare(Head.LESS, x, ZERO)),
    "exp": (partial(b.apply, "exp"), FLOAT, partial(b.compare, Head.LESS, ZERO)),
    "log": (partial(b.apply, "log"), FLOAT, lambda x: b.compare(Head.AT_MOST, x, ZERO)),
    "log1p": (lambda x: b.apply("log", b.add(x, ONE)), FLOAT, lambda x: b.compare(Head.LESS, x, ZERO)),
    "log2": (
        lambda x: b.div(b.apply("log", x), b.apply("log", b.TWO)),
        FLOAT,
        lambda x: b.compare(Head.AT_MOST, x, ZERO),
    ),
    "log10": (
        lambda x: b.div(b.apply("log", x), b.apply("log", b.number(10))),
        FLOAT,
        lambda x: b.compare(Head.AT_MOST, x, ZERO),
    ),
    "tanh": (partial(b.apply, "tanh"), FLOAT, lambda _: FALSE),
    "fabs": (partial(Formula, Head.ABS), FLOAT, lambda _: FALSE),
    "isnan": (partial(_by_cases, lambda x: b.negate(b.compare(Head.EQUAL, x, x))), BOOL, lambda _: FALSE),
    "isinf": (partial(_by_cases, _infinite), BOOL, lambda _: FALSE),
    "isfinite": (
        partial(_by_cases, lambda x: b.compare(Head.LESS, Formula(Head.ABS, x), b.INFINITY)),
        BOOL,
        lambda _: FALSE,
    ),
}


def _from_math(name: str, m: Machine, value: Value, /) -> Value:
    x, (function, kind, raises) = scalars.numeric(scalar(m, value)).formula, SHARED_FUNCTIONS[name]
    m.raises_if(raises(x))
    return Typed(function(x), kind)


RULES.update({f"math.{name}": partial(_from_math, name) for name in SHARED_FUNCTIONS})


@rule("math.floor")
def _floor(m: Machine, value: Value, /) -> Value:
    m.raises_if()  # It may be NaN or infinite.
    return Typed(b.apply("floor", scalars.numeric(scalar(m, value)).formula), INT)


def _binomial(m: Machine, size: Formula, taken: Formula) -> Value:
    """The product of (size - i) / (i + 1) over i < taken, by its logarithm."""
    m.raises_if(b.either(*[b.compare(Head.LESS, x, ZERO) for x in (size, taken)]))
    steps = b.upto(b.extreme(Head.MAX, b.listed(taken, ZERO)))
    logs = b.mapped(steps, lambda i: b.apply("log", b.div(b.sub(size, i), b.add(i, ONE))))
    return Typed(b.choose(b.compare(Head.LESS, size, taken), ZERO, b.apply("exp", b.total(logs))), INT)


@rule("math.comb")
def _comb(m: Machine, n: Value, k: Value, /) -> Value:
    if (taken := whole(m, k)) is not b.TWO:
        return _binomial(m, whole(m, n), taken)
    m.raises_if(b.compare(Head.LESS, size := whole(m, n), ZERO))
    return Typed(
        b.count(items(m, RULES["itertools.combinations"](m, range_of(m, Typed(size, INT)), k)).formula), INT
    )


@rule("axiomatics.all_n.reader.library.stand_ins.not_followed")
def _refuse(m: Machine, option: Value) -> Value:
    raise NotUnderstood(f"asks a library for {constant(option)!r}, which is not followed")


# Calls that change no result


@rule("builtins.print", "warnings.warn")
def _print(m: Machine, *_: Value) -> Value:
    return NO_VALUE


@rule("numpy.errstate", "warnings.catch_warnings", "warnings.simplefilter", "warnings.filterwarnings")
def _silence(m: Machine, *args: Value, **keywords: Value) -> Value:
    m.raises_if(b.truth(any(constant(x) != "ignore" for x in (*args[:1], *keywords.values()))))
    return Fixed(SILENCE)
