"""Degrees of homogeneity: g(a d) = a ** degree * g(d) for every a > 0."""

from fractions import Fraction

from axiomatics.expressions import graph
from axiomatics.expressions.graph import NOUGHT, Node
from axiomatics.expressions.normal import normal

_degrees: dict[Node, Fraction | int | None] = {}


def degree(root: Node) -> Fraction | int | None:
    """The degree, if the form of the expression shows one. A condition's is 0 if scaling keeps it."""
    found = _by_form(root)
    return _by_form(normal(root)) if found is None else found


def _by_form(root: Node) -> Fraction | int | None:
    for node in graph.below([root], _degrees):
        _degrees[node] = _degree_of(node)
    return _degrees[root]


def _degree_of(node: Node) -> Fraction | int | None:
    if not node.args:
        return int(node.op == "var")
    known = [d for arg in node.args if (d := _degrees[arg]) is not None]
    if len(known) < len(node.args):
        return None
    if node.op == "mul":
        return sum(known)
    if node.op == "pow":
        return known[0] * node.value
    # The rest need their numbers to share a degree. Zero has every degree.
    numbers = node.args[1:] if node.op == "ite" else node.args
    shared = {_degrees[arg] for arg in numbers if arg.sign != NOUGHT.sign}
    if len(shared) > 1:
        return None
    return 0 if node.op in graph.CONDITIONS or not shared else shared.pop()
