"""Degrees of homogeneity: g(a d) = a ** degree * g(d) for every a > 0."""

from contextlib import suppress
from fractions import Fraction
from math import prod
from typing import Any, NamedTuple

from axiomatics.expressions import graph
from axiomatics.expressions.exact import Unsure
from axiomatics.expressions.graph import Node
from axiomatics.expressions.normal import normal
from axiomatics.expressions.signs import POSITIVE, ZERO


class Shift(NamedTuple):
    """How a logarithm scales: g(a d) = g(d) + by * log(a). A shift by 0 is the degree 0."""

    by: Any


Scaling = Fraction | int | Shift | None

_scalings: dict[Node, Scaling] = {}


def degree(root: Node) -> Fraction | int | None:
    """The degree, if the form of the expression shows one. A condition's is 0 if scaling keeps it."""
    found = _by_form(root)
    return _by_form(normal(root)) if found is None else found


def _by_form(root: Node) -> Fraction | int | None:
    for node in graph.below([root], _scalings):
        _scalings[node] = _scaling_of(node)
    found = _scalings[root]
    return None if isinstance(found, Shift) else found


def _scaling_of(node: Node) -> Scaling:
    if not node.args:
        return int(node.op == "var")
    known: list[Any] = [_scalings[arg] for arg in node.args]
    if None in known:
        return None
    if any(isinstance(x, Shift) for x in known):
        with suppress(Unsure):
            return _shifted(node, known)
        return None
    if node.op == "mul":
        return sum(known)
    if node.op in ("pow", "apply") and not isinstance(node.value, str):
        return known[0] * node.value
    if node.op == "apply" and known[0]:
        return Shift(known[0]) if node.value == "log" and node.args[0].sign == POSITIVE else None
    # The rest need their numbers to share a degree. Zero has every degree.
    numbers = node.args[1:] if node.op == "ite" else node.args
    shared = {_scalings[arg] for arg in numbers if arg.sign != ZERO}
    if len(shared) > 1:
        return None
    return 0 if node.op in graph.CONDITIONS or not shared else shared.pop()


def _shifted(node: Node, known: list[Any]) -> Scaling:
    if any(x != 0 for x in known if not isinstance(x, Shift)):
        return None
    shifts = [x.by if isinstance(x, Shift) else 0 for x in known[node.op == "ite" :]]
    factors = [arg.value for arg in node.args if arg.op in ("const", "irrational")]
    if node.op == "add" or (node.op == "mul" and len(factors) == len(shifts) - 1):
        total = sum(shifts) * prod(factors if node.op == "mul" else [])
        return Shift(total) if total else 0
    if node.op == "apply":
        return shifts[0] if node.value == "exp" and isinstance(shifts[0], int | Fraction) else None
    if node.op in ("mul", "pow") or any(x != shifts[0] for x in shifts):
        return None
    return 0 if node.op in graph.CONDITIONS else Shift(shifts[0])
