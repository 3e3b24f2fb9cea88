"""The variables for the four pair counts and for n, and polynomials in them."""

from itertools import product
from math import prod
from typing import Any

from flint import fmpq_mpoly_ctx

from axiomatics.expressions import exact, graph
from axiomatics.expressions.graph import Node
from axiomatics.expressions.signs import POSITIVE, ZERO

#: The number of points, and how many pairs are joined in both partitions, in a only, in b only, in neither.
POINT_COUNT = graph.var(0)
PAIR_COUNTS = tuple(graph.var(index, POSITIVE | ZERO) for index in range(1, 5))
NAMES = dict(zip((POINT_COUNT, *PAIR_COUNTS), ("n", "N11", "N10", "N01", "N00")))

_RING = fmpq_mpoly_ctx.get(("n", "both", "a", "b", "neither"), "lex")
_GENERATORS = dict(zip(NAMES, _RING.gens()))
#: It is 0, because there are n(n - 1)/2 pairs.
_ALL_PAIRS = _RING.gen(0) ** 2 - _RING.gen(0) - 2 * sum(_RING.gens()[1:])
_MOST_DEGREE = 6


def _polynomial(node: Node) -> Any:
    """None if it is no polynomial in the five variables."""
    if node.op in ("const", "var"):
        return _RING.constant(exact.rational(node.value)) if node.op == "const" else _GENERATORS.get(node)
    is_power = node.op == "pow" and type(node.value) is int and 0 < node.value <= _MOST_DEGREE
    if node.op not in ("add", "mul") and not is_power:
        return None
    parts = [_polynomial(arg) for arg in node.args]
    if any(part is None for part in parts):
        return None
    return parts[0] ** node.value if is_power else sum(parts) if node.op == "add" else prod(parts)


def tidy(node: Node) -> Node:
    """The node as a linear form, with pair counts in place of n², if it is one. Otherwise the same node."""
    found = _polynomial(node)
    if found is None or (found := divmod(found, _ALL_PAIRS)[1]).total_degree() > 1:
        return node
    terms = []
    for powers, factor in found.to_dict().items():
        variables = [variable for variable, power in zip(NAMES, powers) if power]
        terms.append(graph.mul(*variables) if factor == 1 else graph.mul(graph.const(factor), *variables))
    return graph.add(*terms)


def is_whole(node: Node) -> bool:
    """Whether it is a polynomial with a whole value wherever its variables are whole, as x(x - 1)/2 is.

    Such a polynomial is whole everywhere if it is so on a box as wide as its degrees.
    """
    found = _polynomial(node)
    if found is None or found.total_degree() > _MOST_DEGREE:
        return False
    return all(found(*point).q == 1 for point in product(*(range(top + 1) for top in found.degrees())))


def fits_64_bits(node: Node, most_points: int) -> bool:
    """Whether it is a polynomial that stays within NumPy's integers on up to so many points."""
    if (found := _polynomial(node)) is None:
        return False
    # The counts add up to the number of pairs, so the terms of one degree share one bound.
    largest: dict[tuple[int, int], Any] = {}
    for (of_n, *of_counts), factor in found.to_dict().items():
        degrees = int(of_n), int(sum(of_counts))
        largest[degrees] = max(largest.get(degrees, 0), abs(factor))
    return bool(sum(x * most_points**i * (most_points**2 // 2) ** j for (i, j), x in largest.items()) < 2**63)
