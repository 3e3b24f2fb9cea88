"""The numbers and truth values that a candidate computes with when the distances are symbols."""

import math
import operator
from collections.abc import Callable
from fractions import Fraction
from typing import Any, NoReturn

import numpy as np

from axiomatics.expressions import graph
from axiomatics.expressions.evaluation import Point
from axiomatics.expressions.graph import HALF, NOUGHT, ONE, Node
from axiomatics.expressions.signs import NEGATIVE, POSITIVE
from axiomatics.symbolic import paths
from axiomatics.symbolic.paths import decide, refuse

MAX_EXPONENT = 64


def exact_float(x: float) -> Fraction | float:
    """A computed float as the rational it holds. Unless it is a whole number, the run is inexact."""
    if not math.isfinite(x):
        return float(x)
    if x != int(x) or abs(x) > 2**53:
        paths.current.inexact = True
    return Fraction(float(x))


def lift(x: Any) -> Node | None:
    """The expression for a finite number."""
    kind = type(x)
    if kind is Real:
        return x.node
    if kind is int or kind is Fraction:
        return graph.const(x)
    if kind is Truth:
        return graph.ite(x.node, ONE, NOUGHT)
    if isinstance(x, int | np.integer | np.bool_):
        return graph.const(int(x))
    if isinstance(x, float | np.floating) and math.isfinite(x):
        return graph.const(Fraction(exact_float(float(x))))
    return None


def number(node: Node) -> Any:
    return node.value if node.op == "const" else Real(node)


def truth(node: Node) -> Any:
    return node is graph.TRUE if node.op in ("true", "false") else Truth(node)


def settle(x: "Symbolic", action: str) -> Any:
    """The plain value of a count or a label, found by deciding the conditions in it."""
    node = lift(x)
    assert node is not None
    return _settled(node, action)


def _settled(root: Node, action: str) -> Fraction | int:
    point, stack = Point({}), [root]
    while stack:
        node = stack.pop()
        if node.op == "var":
            refuse(action)
        if node.op == "ite":
            point.known[node.args[0]] = decide(node.args[0])
            taken = node.args[1 if point.known[node.args[0]] else 2]
            point.known[node] = Fraction(_settled(taken, action))
        else:
            stack.extend(node.args)
    value = point[root]
    return int(value) if value.denominator == 1 else value


def _divide(x: Node, y: Node) -> Node:
    return graph.mul(x, _power(y, -1))


def _power(x: Node, exponent: Fraction | int) -> Node:
    if exponent.denominator > 2 or not -MAX_EXPONENT <= exponent <= MAX_EXPONENT:
        refuse(f"raises a distance to the power {exponent}")
    if exponent.numerator < 0 and decide(graph.compare("eq", x, NOUGHT)):
        raise ZeroDivisionError("the divisor is zero")
    if exponent.denominator == 2:
        if decide(graph.compare("lt", x, NOUGHT)):
            raise ValueError("square root of a negative number")
        x = graph.power(x, HALF)
    return graph.power(x, exponent.numerator)


def _with_infinity(plain: Callable[[Any, Any], Any], x: "Symbolic", other: Any, flipped: bool) -> Any:
    """Against an infinity, any number of the same sign gives the same answer."""
    if not isinstance(other, float | np.floating):
        return NotImplemented
    stand_in = 1.0
    if plain is operator.mul or (plain is operator.truediv and flipped):
        sign = x.node.sign
        if sign not in (POSITIVE, NEGATIVE):
            refuse("multiplies or divides infinity by a number that may be zero")
        stand_in = 1.0 if sign == POSITIVE else -1.0
    answer = plain(float(other), stand_in) if flipped else plain(stand_in, float(other))
    return exact_float(answer) if isinstance(answer, float) else answer


def _binary(
    build: Callable[[Node, Node], Node], plain: Callable[[Any, Any], Any], flipped: bool = False
) -> Callable[["Symbolic", Any], Any]:
    wrap = number if plain in (operator.add, operator.sub, operator.mul, operator.truediv) else truth

    def method(self: "Symbolic", other: Any) -> Any:
        y = other.node if type(other) is Real else lift(other)
        if y is None:
            return _with_infinity(plain, self, other, flipped)
        if type(self) is Real:
            x: Any = self.node
        else:
            if wrap is number and plain is not operator.mul and isinstance(other, Truth | bool | np.bool_):
                refuse("adds or subtracts two comparisons, which Python and NumPy do differently")
            x = lift(self)
        return wrap(build(y, x) if flipped else build(x, y))

    return method


def _comparison(op: str, swapped: bool = False) -> Callable[[Node, Node], Node]:
    return lambda x, y: graph.compare(op, y, x) if swapped else graph.compare(op, x, y)


def _on_plain_value(plain: Callable[..., Any], action: str, flipped: bool = False) -> Callable[..., Any]:
    def method(self: "Symbolic", *others: Any) -> Any:
        value = settle(self, action)
        return plain(*others, value) if flipped else plain(value, *others)

    return method


class Symbolic:
    """Arithmetic and comparison build expressions. All else works only if no distance is involved."""

    __slots__ = ("node",)

    def __init__(self, node: Node) -> None:
        self.node = node

    __add__, __radd__ = _binary(graph.add, operator.add), _binary(graph.add, operator.add, True)
    __sub__, __rsub__ = _binary(graph.sub, operator.sub), _binary(graph.sub, operator.sub, True)
    __mul__, __rmul__ = _binary(graph.mul, operator.mul), _binary(graph.mul, operator.mul, True)
    __truediv__, __rtruediv__ = _binary(_divide, operator.truediv), _binary(_divide, operator.truediv, True)
    __lt__, __le__ = _binary(_comparison("lt"), operator.lt), _binary(_comparison("le"), operator.le)
    __gt__ = _binary(_comparison("lt", swapped=True), operator.gt)
    __ge__ = _binary(_comparison("le", swapped=True), operator.ge)
    __eq__ = _binary(_comparison("eq"), operator.eq)
    __ne__ = _binary(lambda x, y: graph.negate(graph.compare("eq", x, y)), operator.ne)

    __hash__ = _on_plain_value(hash, "hashes a distance, as a set or a dict key does")
    __int__ = __trunc__ = _on_plain_value(int, "converts a distance to an integer")
    __index__ = _on_plain_value(operator.index, "uses a distance as an integer")
    __round__ = _on_plain_value(round, "rounds a distance")
    __floor__ = _on_plain_value(math.floor, "rounds a distance")
    __ceil__ = _on_plain_value(math.ceil, "rounds a distance")
    __floordiv__ = _on_plain_value(operator.floordiv, "uses // on a distance")
    __rfloordiv__ = _on_plain_value(operator.floordiv, "uses // on a distance", flipped=True)
    __mod__ = _on_plain_value(operator.mod, "uses % on a distance")
    __rmod__ = _on_plain_value(operator.mod, "uses % on a distance", flipped=True)
    __rpow__ = _on_plain_value(lambda x, y: Fraction(x) ** y, "uses a distance as an exponent", flipped=True)

    def __pow__(self, exponent: Any) -> Any:
        base, fixed = lift(self), lift(exponent)
        if base is None or fixed is None:
            return NotImplemented
        return number(_power(base, _settled(fixed, "uses a distance as an exponent")))

    def __neg__(self) -> Any:
        return -1 * self

    def __pos__(self) -> Any:
        return self

    def __abs__(self) -> Any:
        x = lift(self)
        assert x is not None
        return number(_absolute(x))

    def __copy__(self) -> "Symbolic":
        return self

    def __deepcopy__(self, _: object) -> "Symbolic":
        return self

    def __float__(self) -> NoReturn:
        refuse("converts a distance to a float")

    def __repr__(self) -> NoReturn:
        refuse("turns a distance into text")

    def __format__(self, _: str) -> NoReturn:
        refuse("turns a distance into text")


def _absolute(x: Node) -> Node:
    # The 0 changes nothing, and lets the rule of signs see that the result is not negative.
    return graph.greatest((x, graph.neg(x), NOUGHT)) if x.sign & NEGATIVE else x


class Real(Symbolic):
    __slots__ = ()

    def __bool__(self) -> bool:
        return not decide(graph.compare("eq", self.node, NOUGHT))


def _logical(build: Callable[[list[Node]], Node]) -> Callable[["Truth", Any], Any]:
    def method(self: "Truth", other: Any) -> Any:
        if isinstance(other, bool | np.bool_):
            return truth(build([self.node, graph.TRUE if other else graph.FALSE]))
        return truth(build([self.node, other.node])) if isinstance(other, Truth) else NotImplemented

    return method


class Truth(Symbolic):
    __slots__ = ()

    __and__ = __rand__ = _logical(graph.all_of)
    __or__ = __ror__ = _logical(graph.any_of)

    # NumPy keeps these as truth values, which it then adds differently from numbers.
    def __mul__(self, other: Any) -> Any:
        return self & other if isinstance(other, Truth | bool | np.bool_) else super().__mul__(other)

    def __abs__(self) -> Any:
        return self

    __rmul__ = __mul__

    def __bool__(self) -> bool:
        return decide(self.node)
