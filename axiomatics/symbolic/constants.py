"""The exact values of the constants that a source file spells."""

import ast
import functools
import math
import operator
from collections.abc import Callable
from fractions import Fraction
from typing import Any

from axiomatics.symbolic import source

_OPERATORS: dict[type, Callable[..., Any]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.Pow: operator.pow,
}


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


def arithmetic(node: ast.expr, text: str, depth: int = 0) -> Fraction | None:
    """The exact value of an expression in literals and the module's other constants."""
    match node:
        case ast.Constant(int(whole)):
            return Fraction(whole)
        case ast.Constant(float(x)) if math.isfinite(x):
            return literal(node, text)
        case ast.Name(name) if name in assignments(text) and depth < 10:
            return arithmetic(assignments(text)[name], text, depth + 1)
        case ast.UnaryOp(ast.USub(), operand):
            return arithmetic(ast.BinOp(ast.Constant(0), ast.Sub(), operand), text, depth)
        case ast.BinOp(left, op, right) if type(op) in _OPERATORS:
            a, b = arithmetic(left, text, depth), arithmetic(right, text, depth)
            if a is not None and b is not None and (b or not isinstance(op, ast.Div)):
                result = _OPERATORS[type(op)](a, b)
                return result if isinstance(result, Fraction) else None
    return None
