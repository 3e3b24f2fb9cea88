"""Arithmetic on the values that numbers hold in the exact copy.

A value is a rational, an `Irrational`, or an expression in the distances. It is a float only for the
four floats that are no real number: the infinities, NaN and -0.0. In a run that studies rounding, it is
`Rounded`. Where an operation is undefined, the `types` of its result say whether Python or NumPy decides.
"""

import math
import operator
from collections.abc import Callable
from fractions import Fraction
from typing import Any

import numpy as np
from flint import fmpq

from axiomatics.expressions import exact, graph
from axiomatics.expressions.exact import HALF, Irrational
from axiomatics.expressions.graph import NOUGHT, Node
from axiomatics.expressions.signs import NEGATIVE, ZERO
from axiomatics.symbolic import paths, rounding
from axiomatics.symbolic.number_types import NUMPY, ambiguous
from axiomatics.symbolic.paths import decide, refuse
from axiomatics.symbolic.rounding import Rounded

Value = Any

NIL, UNIT = fmpq(0), fmpq(1)
#: Larger powers of a distance are not followed. Those of a constant are computed through logarithms.
MAX_EXPONENT, _MULTIPLIED_OUT = 64, 1024
#: The absolute values that have been taken.
_sizes: set[Node] = set()
_NAMES = {operator.lt: "lt", operator.le: "le", operator.eq: "eq"}


def is_finite(x: Value) -> bool:
    return type(x) is not float or x == 0


def node_of(x: Value) -> Node:
    """The expression for a finite value."""
    kind = type(x)
    if kind is Node:
        return x
    if kind is float:
        paths.current.lost_zero_sign = True
        return NOUGHT
    return graph.constant(x) if kind is Irrational else graph.const(x)


def compare(operation: Callable[[Any, Any], bool], x: Value, y: Value) -> bool | Node:
    """The operation is <, <= or ==."""
    kinds = (type(x), type(y))
    if float in kinds:
        if not (is_finite(x) and is_finite(y)):
            return operation(*(0.0 if is_finite(z) else z for z in (x, y)))
        return compare(operation, *(NIL if type(z) is float else z for z in (x, y)))
    if Node in kinds:
        return graph.compare(_NAMES[operation], node_of(x), node_of(y))
    return rounding.compare(operation, x, y) if Rounded in kinds else operation(x, y)


def holds(operation: Callable[[Any, Any], bool], x: Value, y: Value) -> bool:
    answer = compare(operation, x, y)
    return decide(answer) if isinstance(answer, Node) else answer


def _like(x: Value) -> np.float64:
    """A float of the same sign. Against an infinity, a NaN or a zero, it gives the same answer."""
    if isinstance(x, float | Rounded):
        return np.float64(x if isinstance(x, float) else np.sign(x.value) or x.value)
    if holds(operator.eq, x, NIL):
        paths.current.lost_zero_sign |= type(x) is Node and _can_be_minus_zero(x)
        return np.float64(0)
    return np.float64(-1 if holds(operator.lt, x, NIL) else 1)


def _can_be_minus_zero(root: Node) -> bool:
    can: dict[Node, bool] = {}
    for node in graph.below([root]):
        args = [can[arg] for arg in node.args]
        is_size = node in _sizes or (node.op == "pow" and node.value % 2 == 0)
        if is_size or not node.sign & ZERO:
            can[node] = False
        elif node.op == "mul":
            can[node] = any(args) or any(arg.sign & NEGATIVE for arg in node.args)
        else:
            can[node] = all(args) if node.op == "add" else any(args) and node.op not in graph.CONDITIONS
    return can[root]


def from_float(x: Any) -> Value:
    """What an operation on an infinity, a NaN or a zero gave."""
    return fmpq(int(x)) if x in (1, -1) or (x == 0 and math.copysign(1, x) > 0) else float(x)


def _undefined(types: int, error: Exception, instead: Callable[[], Any]) -> Value:
    if not types & NUMPY:
        raise error
    return ambiguous() if types & ~NUMPY else from_float(instead())


def add(x: Value, y: Value) -> Value:
    kinds = (type(x), type(y))
    if float in kinds:
        if is_finite(x) and is_finite(y):
            return y if type(x) is float else x
        return sum(z for z in (x, y) if not is_finite(z))
    if Node in kinds:
        return graph.add(node_of(x), node_of(y))
    return rounding.operate(operator.add, x, y) if Rounded in kinds else x + y


def subtract(x: Value, y: Value) -> Value:
    return x - y if type(x) is type(y) is fmpq else add(x, multiply(-UNIT, y))


def multiply(x: Value, y: Value) -> Value:
    kinds = (type(x), type(y))
    if float in kinds:
        return from_float(_like(x) * _like(y))
    if Node in kinds:
        return _whole_power(x, 2) if x is y else graph.mul(node_of(x), node_of(y))
    if Rounded in kinds:
        return rounding.operate(operator.mul, x, y)
    product = x * y
    return -0.0 if type(product) is fmpq and not product and (x < 0 or y < 0) else product


def divide(x: Value, y: Value, types: int) -> Value:
    def infinite() -> Any:
        top, bottom = _like(x), _like(y)
        if top != 0 and paths.current.lost_zero_sign:
            refuse("divides by a zero that may be -0.0")
        return top / bottom

    if holds(operator.eq, y, NIL):
        return _undefined(types, ZeroDivisionError("division by zero"), infinite)
    if type(x) is float or type(y) is float:
        return from_float(_like(x) / _like(y))
    if paths.current.rounds:
        return rounding.operate(operator.truediv, x, y)
    if type(y) is Node:
        return graph.mul(node_of(x), graph.power(y, -1))
    return multiply(x, 1 / y)


def absolute(x: Value) -> Value:
    if type(x) is Node:
        # The 0 changes nothing, and lets the rule of signs see that the result is not negative.
        paths.current.note(graph.compare("lt", x, NOUGHT))
        if not x.sign & NEGATIVE:
            return x
        _sizes.add(size := graph.greatest((x, graph.neg(x), NOUGHT)))
        return size
    if type(x) is Rounded:
        return Rounded(abs(x.value), x.error)
    return from_float(abs(x)) if type(x) is float else abs(x)


def _whole_power(x: Node, exponent: int) -> Node:
    if x.op == "pow" and x.value is graph.HALF and exponent % 2 == 0 and not x.args[0].sign & NEGATIVE:
        return graph.power(x.args[0], exponent // 2)
    return graph.power(x, exponent)


def _root(x: Node) -> Node:
    factor, rest = x.args if x.op == "mul" and len(x.args) == 2 else (graph.ONE, x)
    if factor.op == "const" and factor.value > 0 and rest.op == "pow" and rest.value == 2:
        size, root = absolute(rest.args[0]), exact.power(exact.rational(factor.value), HALF)
        return size if root == 1 else graph.mul(node_of(root), size)
    return graph.power(x, graph.HALF)


def power(x: Value, y: Value, types: int, negative: Exception | None = None) -> Value:
    """`negative` is what Python raises for a fractional power of a negative number, if it does."""
    y = NIL if type(y) is float and y == 0 else exact.simplest(y)
    if type(y) is Rounded and y.value.is_integer():
        y = fmpq(int(y.value))
    if type(y) is float or (type(x) is float and type(y) is not fmpq):
        refuse("takes a power of an infinity or a NaN")
    whole = type(y) is fmpq and y.q == 1
    # An expression's root is 0 at 0, so that needs no branch.
    is_root = type(x) is Node and type(y) is fmpq and 0 < y <= MAX_EXPONENT
    if (not whole or y < 0) and not is_root and holds(operator.eq, x, NIL):
        if not holds(operator.lt, y, NIL):
            return UNIT if holds(operator.eq, y, NIL) else NIL
        if negative is not None and not types & NUMPY:
            raise negative
        return divide(UNIT, x if whole and y.p % 2 else NIL, types)
    if not whole and holds(operator.lt, x, NIL):
        if type(y) is Node or type(x) is float or (negative is None and types & ~NUMPY):
            refuse("takes a fractional power of a negative number")
        return _undefined(types, negative or ValueError(), lambda: math.nan)
    if type(x) is float:
        return from_float(np.float64(x) ** float(y))
    if paths.current.rounds:
        return rounding.operate(operator.pow, x, y)
    if type(y) is not fmpq or abs(y) > (MAX_EXPONENT if type(x) is Node else _MULTIPLIED_OUT):
        if whole and (type(x) is Node or not x > 0):
            refuse(f"raises a distance to the power {y}")
        return apply("exp", multiply(y, apply("log", x, types)), types)
    if type(x) is not Node:
        return _watched(exact.power(x, y)) if abs(y) > 4 else exact.power(x, y)
    if y.q <= 2:
        return _whole_power(x if whole else _root(x), int(y.p))
    return graph.power(graph.apply(abs(Fraction(exact.plain(y))), x), 1 if y > 0 else -1)


def apply(name: str, x: Value, types: int) -> Value:
    """`exp`, `log` or `tanh`."""
    plain = getattr(np, name)
    if name == "log" and (holds(operator.eq, x, NIL) or holds(operator.lt, x, NIL)):
        return _undefined(types, ValueError("math domain error"), lambda: plain(_like(x)))
    if type(x) is float:
        return from_float(plain(x))
    if paths.current.rounds:
        return rounding.operate(plain, x)
    if type(x) is Node:
        return graph.apply(name, x)
    return _watched(getattr(exact, name)(x))


def _watched(value: Value) -> Value:
    paths.current.beyond_floats |= not exact.fits_a_float(value)
    return value


def floor(x: Value) -> int:
    """Of a value that is no expression."""
    if isinstance(x, float | Rounded):
        return math.floor(x if isinstance(x, float) else x.value)
    return exact.floor(x)
