"""The exact value of an expression at given values of its variables."""

from collections.abc import Mapping
from fractions import Fraction
from functools import lru_cache
from math import prod
from typing import Any

from flint import fmpq

from axiomatics.core.distances import Distances, edges
from axiomatics.core.points import Placement
from axiomatics.expressions import exact
from axiomatics.expressions.graph import Node

#: One argument with this value settles the node, and the rest are not evaluated.
_DECISIVE = {"and": False, "or": True}


@lru_cache(maxsize=8)
def exact_matrix(d: Distances) -> list[list[exact.Exact]]:
    """The distances as they are. Between points, most are irrational."""
    rows: list[list[exact.Exact]] = [[fmpq(0)] * d.n for _ in range(d.n)]
    placed = isinstance(d, Placement)
    for (i, j), x in zip(
        edges(d.n), map(exact.rational, d.squares if isinstance(d, Placement) else d.values)
    ):
        rows[i][j] = rows[j][i] = exact.power(x, exact.HALF) if placed else x
    return rows


class Point:
    """Values for the variables. It remembers the value of every node that it has been asked for."""

    def __init__(self, values: Mapping[Node, Fraction | exact.Exact]) -> None:
        self.known: dict[Node, Any] = {node: exact.rational(x) for node, x in values.items()}

    def __getitem__(self, root: Node) -> Any:
        """A truth value, a Fraction or an Irrational. Raises Unsure."""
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
        return exact.plain(known[root])


def _apply(node: Node, args: list[Any]) -> Any:
    match node.op:
        case "add":
            return sum(args[1:], args[0])
        case "mul":
            return prod(args[1:], start=args[0])
        case "const" | "irrational":
            return exact.rational(node.value)
        case "apply" if node.value == "log":
            return exact.log(args[0]) if args[0] > 0 else fmpq(0)
        case "apply" if node.value in ("exp", "tanh"):
            return getattr(exact, node.value)(args[0])
        case "pow" | "apply":
            defined = args[0] != 0 if node.value.denominator == 1 else args[0] > 0
            return exact.power(args[0], exact.rational(node.value)) if defined else fmpq(0)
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
