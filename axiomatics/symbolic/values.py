"""The numbers and truth values that the exact copy computes with.

Integers and truth values that do not depend on the distances are Python's and NumPy's own. Every other
number is a `Real`, so a finite float that turns up has been rounded, and ends the run.
"""

import math
import operator
from collections.abc import Callable
from fractions import Fraction
from typing import Any, NoReturn

import numpy as np
from flint import fmpq

from axiomatics.expressions import exact, graph
from axiomatics.expressions.evaluation import Point
from axiomatics.expressions.graph import NOUGHT, ONE, Node
from axiomatics.symbolic import arithmetic, paths
from axiomatics.symbolic.arithmetic import NIL, UNIT, Value, holds
from axiomatics.symbolic.number_types import (
    BITS,
    BOOL,
    FRACTIONAL,
    INT,
    NP_BOOL,
    NP_FLOAT,
    NP_INT,
    NP_INT32,
    NUMPY,
    TRUTHS,
    WHOLE,
    ambiguous,
    members,
    result,
)
from axiomatics.symbolic.paths import decide, refuse
from axiomatics.symbolic.rounding import Rounded

_SWAPPED = {operator.gt: operator.lt, operator.ge: operator.le, operator.ne: operator.eq}
_sizes: dict[Node, Any] = {}


class Unwritten:
    """An entry of an array whose value NumPy does not promise. Using it ends the run."""

    def __init__(self, reason: str, erratic: bool = False) -> None:
        self.reason, self.erratic = reason, erratic

    def refuse(self, *_: Any) -> NoReturn:
        refuse(self.reason, self.erratic)

    __eq__ = __ne__ = __hash__ = __bool__ = refuse
    __array_ufunc__ = None


def operand(x: Any) -> tuple[Value, int] | None:
    """The value and the types of a number, or None for anything else."""
    kind = type(x)
    if kind is Real:
        return x.value, x.types
    if kind is Truth:
        return graph.ite(x.value, ONE, NOUGHT), x.types
    if kind in BITS and not BITS[kind] & FRACTIONAL:
        return fmpq(int(x)), BITS[kind]
    if kind is Unwritten:
        x.refuse()
    if isinstance(x, float | complex | Fraction | np.generic):
        refuse(f"computes with a {kind.__name__} that the exact copy did not make")
    return None


def lift(x: Any) -> Node | None:
    """The expression for a finite number."""
    found = operand(x)
    return arithmetic.node_of(found[0]) if found and arithmetic.is_finite(found[0]) else None


def is_symbolic(x: Any) -> bool:
    return isinstance(x, Symbolic) and type(x.value) is Node


def made(value: Value, types: int) -> Any:
    """The number that has this value, and one of these types."""
    if type(value) is Node:
        if paths.current.geometry is not None:
            value = paths.current.geometry.simplified(value)
        if value.op in ("const", "irrational"):
            value = exact.rational(value.value)
        elif types & TRUTHS:
            return truth(graph.compare("lt", NOUGHT, value), types)
        elif types & (NP_INT | NP_INT32) and not types & FRACTIONAL and _size(value) >= 2**31:
            refuse("counts so high that NumPy's integers could overflow")
    if types & FRACTIONAL or type(value) is Node or len(members(types)) > 1:
        return Real(value, types)
    return members(types)[0](arithmetic.floor(value))


def _size(root: Node) -> Any:
    """A bound on the absolute value of a count."""
    for node in graph.below([root], _sizes):
        args = [_sizes[arg] for arg in node.args]
        if node.op in ("add", "mul", "pow"):
            _sizes[node] = sum(args) if node.op == "add" else math.prod(args) ** abs(node.value or 1)
        elif node.op in graph.CONDITIONS or node.op == "const":
            _sizes[node] = math.ceil(abs(node.value or 0))
        else:
            _sizes[node] = max(args, default=math.inf)
    return _sizes[root]


def truth(answer: bool | Node, types: int) -> Any:
    if isinstance(answer, Node):
        if answer.op not in ("true", "false"):
            paths.current.note(answer)
            return Truth(answer, types)
        answer = answer is graph.TRUE
    if types == NP_BOOL:
        return np.True_ if answer else np.False_
    return answer if types == BOOL else Truth(graph.TRUE if answer else graph.FALSE, types)


def condition(x: Any) -> Node:
    """That a number is not zero."""
    if type(x) is Truth:
        return x.value
    zero = arithmetic.compare(operator.eq, number(x)[0], NIL)
    return graph.negate(zero) if isinstance(zero, Node) else graph.FALSE if zero else graph.TRUE


def number(x: Any) -> tuple[Value, int]:
    return operand(x) or refuse(f"uses a {type(x).__name__} as a number")


def settled(value: Value, action: str) -> Value:
    """The plain value of a count or a label, found by deciding the conditions in it."""
    if type(value) is not Node:
        return value
    point, stack = Point({}), [value]
    while stack:
        node = stack.pop()
        if node.op == "var":
            refuse(action)
        if node.op == "ite":
            point.known[node.args[0]] = decide(node.args[0])
            point.known[node] = settled(node.args[1 if point.known[node.args[0]] else 2], action)
        else:
            stack.extend(node.args)
    return exact.rational(point[value])


def anew(x: Any) -> Any:
    """NumPy gives each entry as a new object. With a NaN that shows, since `in` tests identity first."""
    return Real(x.value, x.types) if type(x) is Real and type(x.value) is float else x


def cast(x: Any, types: int) -> Any:
    """`float(x)`, `int(x)` or `bool(x)`, or the same in NumPy's types."""
    if type(x) is Real and x.types == types and (types & FRACTIONAL or type(x.value) is Node):
        return anew(x)
    if types & TRUTHS:
        return truth(condition(x), types)
    value, old = number(x)
    if types & WHOLE and old & FRACTIONAL:
        value = settled(value, "converts a distance to an integer")
        if not arithmetic.is_finite(value):
            refuse("converts an infinity or a NaN to an integer")
        negative = holds(operator.lt, value, NIL)
        value = fmpq(arithmetic.floor(arithmetic.absolute(value)) * (-1 if negative else 1))
    return made(value, types)


def _foreign(x: "Symbolic", other: Any) -> Any:
    """NumPy would try to make an array of the other operand."""
    if x.types & NUMPY and not (isinstance(other, str | None) or hasattr(other, "__array_ufunc__")):
        refuse(f"combines a NumPy number with a {type(other).__name__}")
    return NotImplemented


def _operator(plain: Callable[..., Any], compute: Callable[[Value, Value, int], Value]) -> tuple[Any, Any]:
    adds = plain in (operator.add, operator.sub)
    in_field = adds or plain in (operator.mul, operator.truediv)

    def apply(x: Value, left: int, y: Value, right: int) -> Any:
        types = NP_FLOAT if left == right == NP_FLOAT else result(plain, left, right)
        return made(compute(x, y, types), types)

    def method(self: "Symbolic", other: Any) -> Any:
        # Searches spend their time here, on floats that hold rationals. A zero needs care.
        if in_field and self.types == NP_FLOAT and type(self.value) is fmpq and not paths.current.rounds:
            b = other.value if type(other) is Real and other.types == NP_FLOAT else other
            if type(b) in (fmpq, int) and (adds or (b and self.value)):
                return Real(plain(self.value, b), NP_FLOAT)
        y = operand(other)
        return _foreign(self, other) if y is None else apply(*number(self), *y)

    def reflected(self: "Symbolic", other: Any) -> Any:
        if plain is operator.add and type(other) is int and type(self.value) is fmpq:
            return method(self, other)
        y = operand(other)
        return _foreign(self, other) if y is None else apply(*y, *number(self))

    return method, reflected


def _comparison(plain: Callable[[Any, Any], bool]) -> Callable[["Symbolic", Any], Any]:
    basic = _SWAPPED.get(plain, plain)

    def method(self: "Symbolic", other: Any) -> Any:
        if (found := operand(other)) is None:
            return _foreign(self, other)
        (x, left), (y, right) = number(self), found
        types = NP_BOOL if left == right == NP_FLOAT else result(plain, left, right)
        if type(x) is type(y) is fmpq:
            return truth(plain(x, y), types)
        answer = arithmetic.compare(basic, *((x, y) if basic is plain else (y, x)))
        if plain is operator.ne:
            answer = graph.negate(answer) if isinstance(answer, Node) else not answer
        return truth(answer, types)

    return method


def _quotient(x: Value, y: Value, _: int) -> Value:
    x, y = (settled(z, "uses // or % on a distance") for z in (x, y))
    if not (arithmetic.is_finite(x) and arithmetic.is_finite(y)) or holds(operator.eq, y, NIL):
        refuse("uses // or % with a zero, an infinity or a NaN")
    return fmpq(arithmetic.floor(arithmetic.divide(x, y, NP_FLOAT)))


def _remainder(x: Value, y: Value, types: int) -> Value:
    x, y = (settled(z, "uses // or % on a distance") for z in (x, y))
    return arithmetic.subtract(x, arithmetic.multiply(y, _quotient(x, y, types)))


def power(base: Any, exponent: Any) -> Any:
    """`base ** exponent`, for two numbers."""
    (x, left), (y, right) = number(base), number(exponent)
    if not right & FRACTIONAL:
        y = settled(y, "uses a distance as an exponent")
    sample = -1 if not right & FRACTIONAL and y < 0 else 1
    if right & FRACTIONAL and right & WHOLE and not left & FRACTIONAL:
        ambiguous()
    types = result(operator.pow, left, right, sample)
    return made(arithmetic.power(x, y, types), types)


def nearest(x: Value, digits: int = 0) -> Value:
    """Rounded to so many decimals, and a half to the even one."""
    unit = fmpq(10) ** digits
    shifted = arithmetic.add(arithmetic.multiply(settled(x, "rounds a distance"), unit), exact.HALF)
    whole = arithmetic.floor(shifted)
    return (whole - (whole % 2 and holds(operator.eq, shifted, fmpq(whole)))) / unit


class Symbolic:
    """Arithmetic and comparison build expressions. All else works only if no distance is involved."""

    __slots__ = ("types", "value")
    #: NumPy's numbers and arrays then leave the operators to this class.
    __array_ufunc__ = None

    def __init__(self, value: Value, types: int) -> None:
        self.value, self.types = value, types

    __add__, __radd__ = _operator(operator.add, lambda x, y, _: arithmetic.add(x, y))
    __sub__, __rsub__ = _operator(operator.sub, lambda x, y, _: arithmetic.subtract(x, y))
    __mul__, __rmul__ = _operator(operator.mul, lambda x, y, _: arithmetic.multiply(x, y))
    __truediv__, __rtruediv__ = _operator(operator.truediv, arithmetic.divide)
    __floordiv__, __rfloordiv__ = _operator(operator.floordiv, _quotient)
    __mod__, __rmod__ = _operator(operator.mod, _remainder)
    __lt__, __le__, __eq__ = _comparison(operator.lt), _comparison(operator.le), _comparison(operator.eq)
    __gt__, __ge__, __ne__ = _comparison(operator.gt), _comparison(operator.ge), _comparison(operator.ne)

    def __pow__(self, exponent: Any) -> Any:
        return power(self, exponent) if operand(exponent) else _foreign(self, exponent)

    def __rpow__(self, base: Any) -> Any:
        return power(base, self) if operand(base) else _foreign(self, base)

    def __divmod__(self, other: Any) -> tuple[Any, Any]:
        return self // other, self % other

    def __neg__(self) -> Any:
        return made(arithmetic.multiply(-UNIT, number(self)[0]), result(operator.neg, self.types))

    def __pos__(self) -> Any:
        return made(number(self)[0], result(operator.pos, self.types))

    def __abs__(self) -> Any:
        return made(arithmetic.absolute(number(self)[0]), result(abs, self.types))

    def __bool__(self) -> bool:
        return decide(condition(self))

    def __hash__(self) -> int:
        value = exact.simplest(settled(number(self)[0], "hashes a distance, as a set or a dict key does"))
        if isinstance(value, exact.Irrational) or value != value:
            refuse("hashes an irrational number or a NaN, as a set or a dict key does")
        return hash(value.value if isinstance(value, Rounded) else value)

    def __int__(self) -> int:
        return cast(Real(settled(number(self)[0], "converts a distance to an integer"), self.types), INT)

    __trunc__ = __int__

    def __index__(self) -> int:
        result(operator.index, self.types)
        return int(self)

    def __floor__(self) -> int:
        return arithmetic.floor(settled(number(self)[0], "rounds a distance"))

    def __ceil__(self) -> int:
        return -math.floor(-cast(self, NP_FLOAT))

    def __round__(self, digits: int | None = None) -> Any:
        if self.types & TRUTHS or not arithmetic.is_finite(self.value):
            refuse("rounds a comparison, an infinity or a NaN")
        return made(nearest(self.value, operator.index(digits or 0)), INT if digits is None else self.types)

    def __copy__(self) -> "Symbolic":
        return self

    def __deepcopy__(self, _: object) -> "Symbolic":
        return self

    def __getitem__(self, _: object) -> NoReturn:
        refuse("indexes a number")

    __iter__ = None

    def __float__(self) -> NoReturn:
        refuse("hands a distance to code that needs a float")

    def __repr__(self) -> NoReturn:
        refuse("turns a distance into text")

    def __format__(self, _: str) -> NoReturn:
        refuse("turns a distance into text")


class Real(Symbolic):
    """A float, a Fraction, or an integer that depends on the distances."""

    __slots__ = ()


def _logical(plain: Callable[..., Any], build: Callable[[Node, Node], Node]) -> Callable[..., Any]:
    def method(self: "Truth", other: Any) -> Any:
        found = operand(other)
        if found is None:
            return _foreign(self, other)
        if not found[1] & TRUTHS:
            refuse("combines a comparison and a number bit by bit")
        return truth(build(self.value, condition(other)), result(plain, self.types, found[1]))

    return method


def _differ(x: Node, y: Node) -> Node:
    return graph.any_of([graph.all_of([x, graph.negate(y)]), graph.all_of([y, graph.negate(x)])])


class Truth(Symbolic):
    """A comparison that is not decided yet. Its value is a condition."""

    __slots__ = ()

    __and__ = __rand__ = _logical(operator.and_, lambda x, y: graph.all_of([x, y]))
    __or__ = __ror__ = _logical(operator.or_, lambda x, y: graph.any_of([x, y]))
    __xor__ = __rxor__ = _logical(operator.xor, _differ)

    def __invert__(self) -> Any:
        if self.types == BOOL:
            return -1 - self
        return Truth(graph.negate(self.value), NP_BOOL) if self.types == NP_BOOL else ambiguous()

    def __bool__(self) -> bool:
        return decide(self.value)
