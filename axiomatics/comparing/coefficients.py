"""Settling comparisons of quotients of polynomials by the signs of their coefficients.

Every variable is at least 1, so it is 1 + x for some x ≥ 0. A polynomial in those x with no negative
coefficient is not negative, and it is positive if its constant term is.
"""

from typing import Any

from flint import fmpq_mpoly_ctx

from axiomatics.expressions import exact, graph
from axiomatics.expressions.graph import FALSE, TRUE, Node
from axiomatics.expressions.signs import ANY, NEGATIVE, POSITIVE, ZERO

_SATISFYING = {"lt": NEGATIVE, "le": NEGATIVE | ZERO, "eq": ZERO}
#: No multiplication has more pairs of terms than this.
_MOST_PRODUCTS = 4_000_000

#: A numerator, and a denominator that is positive.
Quotient = tuple[Any, Any]


def _signs(polynomial: Any) -> int:
    terms = polynomial.to_dict()
    found = {POSITIVE if factor > 0 else NEGATIVE for factor in terms.values()}
    has_constant = any(not any(powers) for powers in terms)
    return ANY if len(found) > 1 else sum(found) | (0 if has_constant else ZERO)


def _quotient(node: Node, args: list[Quotient]) -> Quotient | None:
    top, bottom = args[0]
    if node.op == "pow" and type(node.value) is int:
        if node.value > 0:
            return top**node.value, bottom**node.value
        side = {POSITIVE: 1, NEGATIVE: -1}.get(_signs(top))
        return ((side * bottom) ** -node.value, (side * top) ** -node.value) if side else None
    if node.op not in ("add", "mul"):
        return None
    for x, y in args[1:]:
        if max(len(top), len(bottom)) * max(len(x), len(y)) > _MOST_PRODUCTS:
            return None
        if node.op == "add" and y == bottom:
            top += x
        else:
            top, bottom = (top * y + x * bottom if node.op == "add" else top * x), bottom * y
    return top, bottom


def by_coefficients(condition: Node) -> Node:
    """A condition that is equivalent wherever every variable is at least 1, with fewer comparisons in it."""
    variables = graph.variables(condition)
    ring = fmpq_mpoly_ctx.get(("x", len(variables) or 1), "lex")
    one = ring.constant(1)
    quotients: dict[Node, Quotient | None] = {
        x: (1 + shifted, one) for x, shifted in zip(variables, ring.gens())
    }

    def quotient(node: Node) -> Quotient | None:
        if node not in quotients:
            args = [quotient(arg) for arg in node.args] if node.op in ("add", "mul", "pow") else [None]
            known = [arg for arg in args if arg is not None]
            if node.op == "const":
                quotients[node] = exact.rational(node.value) * one, one
            else:
                quotients[node] = _quotient(node, known) if len(known) == len(args) else None
        return quotients[node]

    images: dict[Node, Node] = {}
    for node in graph.below([condition]):
        images[node] = new = graph.rebuild(node, [images[arg] for arg in node.args]) if node.args else node
        if new.op in _SATISFYING and (gap := quotient(graph.sub(*new.args))):
            possible, wanted = _signs(gap[0]), _SATISFYING[new.op]
            images[node] = FALSE if not possible & wanted else new if possible & ~wanted else TRUE
        elif new.op == "rank" and len(new.args) == 2 and (gap := quotient(graph.sub(*new.args))):
            ordered = new.args[::-1] if _signs(gap[0]) & POSITIVE else new.args
            images[node] = new if _signs(gap[0]) == ANY else ordered[new.value]
    return images[condition]
