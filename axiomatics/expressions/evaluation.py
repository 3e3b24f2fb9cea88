"""The exact value of an expression at given values of its variables."""

from collections.abc import Mapping
from fractions import Fraction
from math import isqrt, prod
from typing import Any

from axiomatics.expressions.graph import HALF, Node

_ROOT_BITS = 200
#: One argument with this value settles the node, and the rest are not evaluated.
_DECISIVE = {"and": False, "or": True}


def square_root(x: Fraction) -> Fraction:
    """The root of x >= 0: exact if it is rational, and otherwise right to 200 bits."""
    return Fraction(isqrt(x.numerator * x.denominator << 2 * _ROOT_BITS), x.denominator << _ROOT_BITS)


class Point:
    """Values for the variables. It remembers the value of every node that it has been asked for."""

    def __init__(self, values: Mapping[Node, Fraction]) -> None:
        self.known: dict[Node, Any] = dict(values)

    def __getitem__(self, root: Node) -> Any:
        known = self.known
        # A node, and the number of its arguments that are known not to settle it.
        stack = [] if root in known else [(root, 0)]
        while stack:
            node, first = stack.pop()
            args, decisive = node.args, _DECISIVE.get(node.op)
            for place in range(first, len(args)):
                value = known.get(args[place])
                if value is None:
                    stack += (node, place), (args[place], 0)
                    break
                if value is decisive:
                    known[node] = value
                    break
            else:
                known[node] = _apply(node, [known[arg] for arg in args])
        return known[root]


def _apply(node: Node, args: list[Any]) -> Any:
    match node.op:
        case "add":
            return sum(args[1:], args[0])
        case "mul":
            return prod(args[1:], start=args[0])
        case "const":
            return node.value
        case "pow" if node.value is HALF:
            return square_root(max(args[0], Fraction(0)))
        case "pow":
            return args[0] and args[0] ** node.value
        case "rank":
            return sorted(args)[node.value] if node.value else min(args)
        case "ite":
            return args[1] if args[0] else args[2]
        case "lt":
            return args[0] < args[1]
        case "le":
            return args[0] <= args[1]
        case "eq":
            return args[0] == args[1]
        case "not":
            return not args[0]
        case "and" | "true":
            return all(args)
        case "or" | "false":
            return any(args)
    raise KeyError(node)
