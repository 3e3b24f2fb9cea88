"""The exact values of the constants that a source file spells."""

import ast
import functools
import math
import operator
from collections.abc import Callable
from fractions import Fraction
from typing import Any

from flint import fmpq

from axiomatics.expressions import exact
from axiomatics.symbolic import source

#: A float of unknown origin counts as typed, and so as exact, if it has no more digits than this.
_TYPED_DIGITS = 12
_NAMED = {"pi": exact.PI, "e": exact.exp(fmpq(1))}
_FUNCTIONS = {"sqrt": lambda x: exact.power(x, exact.HALF), "log": exact.log, "exp": exact.exp}
_OPERATORS: dict[type, Callable[..., Any]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.Pow: exact.power,
}


def meant_by(x: float) -> exact.Exact | float:
    """The number that a float stands for, when its source is not at hand."""
    if not math.isfinite(x) or repr(x) == "-0.0":
        return x
    if float(f"{x:.{_TYPED_DIGITS}g}") == x:
        return exact.rational(Fraction(repr(x)))
    if abs(math.frexp(x)[0]) == 0.5:  # A power of two is what it seems.
        return exact.rational(Fraction(x))
    return next((_NAMED[name] for name in _NAMED if getattr(math, name) == x), None) or exact.about(x)


def literal(node: ast.Constant, text: str) -> Fraction:
    """The number that a float literal spells."""
    try:
        spelled = Fraction((ast.get_source_segment(text, node) or "").replace("_", ""))
    except ValueError:
        spelled = Fraction(0)
    return spelled if float(spelled) == node.value else Fraction(repr(node.value))


@functools.cache
def assignments(text: str) -> dict[str, ast.expr]:
    found = {}
    for statement in source.parse(text).body:
        match statement:
            case ast.Assign([ast.Name(name)], value) | ast.AnnAssign(ast.Name(name), _, ast.expr() as value):
                found[name] = value
    return found


def arithmetic(node: ast.expr, text: str, depth: int = 0) -> exact.Exact | None:
    """The value of an expression in literals and the module's other constants, going by the usual names."""
    match node:
        case ast.Constant(int(whole)):
            return fmpq(whole)
        case ast.Constant(float(x)) if math.isfinite(x):
            return exact.rational(literal(node, text))
        case ast.Name(name) if name in assignments(text) and depth < 10:
            return arithmetic(assignments(text)[name], text, depth + 1)
        case ast.Name(name) | ast.Attribute(_, name):
            return _NAMED.get(name)
        case ast.UnaryOp(ast.USub(), operand):
            return arithmetic(ast.BinOp(ast.Constant(0), ast.Sub(), operand), text, depth)
        case ast.Call(ast.Name(name) | ast.Attribute(_, name), [argument], []) if name in _FUNCTIONS:
            a = arithmetic(argument, text, depth)
            return _FUNCTIONS[name](a) if a is not None and (a > 0 or name == "exp") else None
        case ast.BinOp(left, op, right) if type(op) in _OPERATORS:
            a, b = arithmetic(left, text, depth), arithmetic(right, text, depth)
            if a is not None and b is not None and {ast.Div: b != 0, ast.Pow: a > 0}.get(type(op), True):
                return _OPERATORS[type(op)](a, b)
    return None
