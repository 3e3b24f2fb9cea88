"""The expression graph. Equal expressions are one object, so `is` compares them.

| op | meaning |
|---|---|
| const | `value`, a Fraction |
| irrational | `value`, an Irrational |
| var | `value` is its index |
| add, mul | the sum or product of the arguments |
| pow | the argument to the power `value`, an integer or 1/2 |
| apply | a rising function of the argument: `value` is "exp", "log", "tanh", or a positive exponent |
| rank | the argument that is number `value`, from 0, in sorted order: min and max are ranks |
| ite | if, then, else |
| call | `value` is an expression and the images of its variables: a substitution put off till needed |
| true, false, lt, le, eq, not, and, or | conditions |

Every operation is total: 1/0, the root of a negative number and the logarithm of one that is not positive
are 0. A run never computes any of them, because it branches first.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from fractions import Fraction
from itertools import count
from operator import attrgetter
from typing import Any

from flint import fmpq

from axiomatics.expressions import exact, signs
from axiomatics.expressions.signs import ANY, NEGATIVE, POSITIVE, ZERO

HALF = Fraction(1, 2)
CONDITIONS = frozenset({"true", "false", "lt", "le", "eq", "not", "and", "or"})


class Node:
    """An expression, with what can be read off its form.

    `sign` is the set of signs it may take. `rises` and `falls` are bit sets of variables: it cannot
    rise when only variables outside `rises` grow, nor fall when only those outside `falls` do.
    For a condition, true is above false.
    """

    __slots__ = ("args", "falls", "op", "rises", "serial", "sign", "value")

    def __init__(self, op: str, args: tuple["Node", ...], value: Any, sign: int, rises: int, falls: int):
        self.op, self.args, self.value = op, args, value
        self.sign, self.rises, self.falls = sign, rises, falls
        self.serial = next(_serials)

    def __repr__(self) -> str:
        if self.op in ("const", "var", "irrational"):
            return f"x{self.value}" if self.op == "var" else str(self.value)
        return f"{self.op}{'' if self.value is None else [self.value]}({', '.join(map(repr, self.args))})"


_serials = count()
_nodes: dict[tuple[Any, ...], Node] = {}
by_age = attrgetter("serial")

TRUE = Node("true", (), None, ANY, 0, 0)
FALSE = Node("false", (), None, ANY, 0, 0)


def _make(op: str, args: tuple[Node, ...], value: Any = None) -> Node:
    key = (op, args, value)
    node = _nodes.get(key)
    if node is None:
        sign, rises, falls = signs.sign_of(op, value, [arg.sign for arg in args]), 0, 0
        for arg, slope in zip(args, slopes(op, args, value)):
            if slope & POSITIVE:
                rises, falls = rises | arg.rises, falls | arg.falls
            if slope & NEGATIVE:
                rises, falls = rises | arg.falls, falls | arg.rises
        node = _nodes[key] = Node(op, args, value, sign, rises, falls)
    return node


def slopes(op: str, args: tuple[Node, ...], value: Any) -> Sequence[int]:
    """For each argument, the signs that the change of the node may take when that argument grows."""
    if op == "mul":
        if len(args) == 2:
            return args[1].sign, args[0].sign
        each = [arg.sign for arg in args]
        return [signs.sign_of("mul", None, each[:i] + each[i + 1 :]) for i in range(len(args))]
    if op == "pow":
        return (signs.slope_of_power(args[0].sign, value),)
    if op == "apply" and value == "log" and args[0].sign != POSITIVE:
        return (ANY,)
    if op == "ite":
        return gap_sign(args[1], args[2]), POSITIVE, POSITIVE
    if op in ("lt", "le"):
        return NEGATIVE, POSITIVE
    if op == "eq":
        return ANY, ANY
    return (NEGATIVE,) if op == "not" else (POSITIVE,) * len(args)


def gap_sign(x: Node, y: Node) -> int:
    """The signs that x - y may take."""
    if x is y:
        return ZERO
    if x.op == y.op == "const":
        return signs.of_number(x.value - y.value)
    return signs.SUM[x.sign][signs.PRODUCT[NEGATIVE][y.sign]]


def const(number: Fraction | fmpq | int) -> Node:
    key = ("const", number.numerator, number.denominator)
    node = _nodes.get(key)
    if node is None:
        node = _nodes[key] = Node("const", (), Fraction(exact.plain(number)), signs.of_number(number), 0, 0)
    return node


def constant(number: exact.Exact) -> Node:
    """Raises Unsure if the sign of an irrational number is not known."""
    number = exact.simplest(number)
    if not isinstance(number, exact.Irrational):
        return const(exact.plain(number))
    key = ("irrational", frozenset(number.form.items()))
    if key not in _nodes:
        _nodes[key] = Node("irrational", (), number, signs.of_number(exact.sign(number)), 0, 0)
    return _nodes[key]


def var(index: int, sign: int = POSITIVE) -> Node:
    key = ("var", index, sign)
    node = _nodes.get(key)
    if node is None:
        node = _nodes[key] = Node("var", (), index, sign, 1 << index, 0)
    return node


def call(body: Node, images: tuple[Node, ...]) -> Node:
    """`body` with variable i read as `images[i]`, which has the same sign."""
    if body.op in ("const", "true", "false"):
        return body
    key = ("call", body, images)
    if key not in _nodes:
        _nodes[key] = Node("call", (), (body, images), body.sign, -1, -1)
    return _nodes[key]


NOUGHT, ONE, MINUS_ONE = const(0), const(1), const(-1)


# Sums and products keep the shape they were written in, which the rules of inference make use of.
def add(*terms: Node) -> Node:
    node = _nodes.get(("add", terms, None))
    if node is not None:
        return node
    if all(term.op == "const" for term in terms):
        return const(sum(term.value for term in terms))
    return terms[0] if len(terms) == 1 else _make("add", terms)


def mul(*factors: Node) -> Node:
    node = _nodes.get(("mul", factors, None))
    if node is not None:
        return node
    if all(factor.op == "const" for factor in factors):
        product = Fraction(1)
        for factor in factors:
            product *= factor.value
        return const(product)
    if len(factors) == 2 and factors[0] is factors[1]:
        return power(factors[0], 2)
    return factors[0] if len(factors) == 1 else _make("mul", factors)


def neg(x: Node) -> Node:
    return mul(MINUS_ONE, x)


def sub(x: Node, y: Node) -> Node:
    return add(x, neg(y))


def power(x: Node, exponent: int | Fraction) -> Node:
    if exponent in (0, 1):
        return x if exponent else ONE
    if x.op == "const" and exponent is not HALF:
        return const(x.value**exponent) if x.value else NOUGHT
    return _make("pow", (x,), exponent)


def apply(function: str | Fraction, x: Node) -> Node:
    if x.op == "apply" and (function, x.value) == ("log", "exp"):
        return x.args[0]
    if x.op == "apply" and (function, x.value) == ("exp", "log") and x.args[0].sign == POSITIVE:
        return x.args[0]
    return _make("apply", (x,), function)


def rank(position: int, args: Iterable[Node]) -> Node:
    listed = sorted(args, key=by_age)
    if position in (0, len(listed) - 1):
        listed = list(dict.fromkeys(listed))
        position = position and len(listed) - 1
    if all(arg.op == "const" for arg in listed):
        return const(sorted(arg.value for arg in listed)[position])
    return listed[0] if len(listed) == 1 else _make("rank", tuple(listed), position)


def least(args: Iterable[Node]) -> Node:
    return rank(0, args)


def greatest(args: Sequence[Node]) -> Node:
    return rank(len(args) - 1, args)


def ite(condition: Node, x: Node, y: Node) -> Node:
    if condition is TRUE or x is y:
        return x
    if condition is FALSE:
        return y
    if condition.op in ("lt", "le") and {x, y} == set(condition.args):
        return least((x, y)) if x is condition.args[0] else greatest((x, y))
    return _make("ite", (condition, x, y))


_SATISFYING = {"lt": NEGATIVE, "le": NEGATIVE | ZERO, "eq": ZERO}


def compare(op: str, x: Node, y: Node) -> Node:
    node = _nodes.get((op, (x, y), None))
    if node is not None:
        return node
    gap = gap_sign(x, y)
    if not gap & _SATISFYING[op]:
        return FALSE
    if not gap & ~_SATISFYING[op]:
        return TRUE
    return _make(op, (y, x) if op == "eq" and y.serial < x.serial else (x, y))


def negate(condition: Node) -> Node:
    op, args = condition.op, condition.args
    if op in ("true", "false"):
        return FALSE if condition is TRUE else TRUE
    if op in ("lt", "le"):
        return compare("le" if op == "lt" else "lt", args[1], args[0])
    return args[0] if op == "not" else _make("not", (condition,))


def _junction(op: str, neutral: Node, absorbing: Node, conditions: Iterable[Node]) -> Node:
    kept = set()
    for condition in conditions:
        if condition is absorbing:
            return absorbing
        if condition is not neutral:
            kept.add(condition)
    if len(kept) < 2:
        return kept.pop() if kept else neutral
    return _make(op, tuple(sorted(kept, key=by_age)))


def all_of(conditions: Iterable[Node]) -> Node:
    return _junction("and", TRUE, FALSE, conditions)


def any_of(conditions: Iterable[Node]) -> Node:
    return _junction("or", FALSE, TRUE, conditions)


def conjuncts(condition: Node) -> Iterator[Node]:
    if condition.op == "and":
        for arg in condition.args:
            yield from conjuncts(arg)
    elif condition is not TRUE:
        yield condition


def rebuild(node: Node, args: Sequence[Node]) -> Node:
    """The same operation on other arguments."""
    op = node.op
    if op in ("add", "mul"):
        return add(*args) if op == "add" else mul(*args)
    if op == "pow":
        return power(args[0], node.value)
    if op == "apply":
        return apply(node.value, args[0])
    if op == "rank":
        return rank(node.value, args)
    if op == "ite":
        return ite(*args)
    if op in _SATISFYING:
        return compare(op, *args)
    if op in ("and", "or"):
        return all_of(args) if op == "and" else any_of(args)
    return negate(args[0]) if op == "not" else node


def below(roots: Iterable[Node], done: Any = ()) -> list[Node]:
    """The roots and all under them, arguments first. Nodes in `done` are neither listed nor entered."""
    seen = {root for root in roots if root not in done}
    stack = list(seen)
    while stack:
        for arg in stack.pop().args:
            if arg not in seen and arg not in done:
                seen.add(arg)
                stack.append(arg)
    return sorted(seen, key=by_age)


def rewrite(root: Node, images: dict[Node, Node]) -> Node:
    """Replace nodes by their images. The dictionary grows, and so serves as a cache for later calls."""
    for node in below([root], images):
        images[node] = rebuild(node, [images[arg] for arg in node.args]) if node.args else node
    return images[root]


def substitute(root: Node, images: Mapping[Node, Node]) -> Node:
    return rewrite(root, dict(images))


_substitutions: dict[tuple[Node, ...], dict[Node, Node]] = {}


def expand(root: Node) -> Node:
    """Carry out the substitutions that `call` put off."""
    done = {}
    for node in below([root]):
        if node.op == "call":
            body, images = node.value
            if images not in _substitutions:
                _substitutions[images] = {
                    var(index, sign): image for index, image in enumerate(images) for sign in (POSITIVE, ANY)
                }
            done[node] = rewrite(body, _substitutions[images])
    return rewrite(root, done) if done else root


def variables(*roots: Node) -> list[Node]:
    return [node for node in below(roots) if node.op == "var"]
