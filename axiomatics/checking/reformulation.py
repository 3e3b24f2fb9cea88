"""Other ways to put a condition to a solver. Each takes a normal form."""

from collections.abc import Callable
from fractions import Fraction
from functools import cache

from axiomatics.solvers.encoding import is_linear
from axiomatics.symbolic import graph
from axiomatics.symbolic.evaluation import square_root
from axiomatics.symbolic.graph import HALF, NOUGHT, ONE, Node
from axiomatics.symbolic.normal import factors, linear, normal
from axiomatics.symbolic.signs import NEGATIVE, POSITIVE

_COMPARISONS = ("lt", "le", "eq")


def is_linear_throughout(condition: Node) -> bool:
    return all(map(is_linear, graph.below([condition])))


def powers_as_variables(condition: Node) -> tuple[Node, Callable[[Fraction], Fraction]] | None:
    """If distances occur only squared, or only inverted: the condition on those, and the way back."""
    nodes = graph.below([condition])
    for exponent, back in ((2, square_root), (-1, lambda y: 1 / y)):
        images: dict[Node, Node] = {}
        for node in nodes:
            if node.op == "pow" and _is_positive_variable(node.args[0]) and node.value is not HALF:
                if node.value % exponent == 0 and node.value * exponent > 0:
                    images[node] = graph.power(node.args[0], node.value // exponent)
            elif node.op in _COMPARISONS and all(map(_is_multiple, node.args)):
                sides = [_raised(side, exponent) for side in node.args]
                images[node] = graph.compare(node.op, *(sides if exponent > 0 else sides[::-1]))
        untouched = graph.below([condition], images)
        if any(node.op == "pow" for node in images) and all(node.op != "var" for node in untouched):
            return graph.rewrite(condition, images), back
    return None


def _is_positive_variable(node: Node) -> bool:
    return node.op == "var" and node.sign == POSITIVE


def _is_multiple(node: Node) -> bool:
    """A positive constant, or one times a positive variable."""
    terms = linear(node)
    return len(terms) == 1 and all(c > 0 and (m is ONE or _is_positive_variable(m)) for m, c in terms.items())


def _raised(node: Node, exponent: int) -> Node:
    [(monomial, coefficient)] = linear(node).items()
    return graph.mul(graph.const(coefficient**exponent), monomial)


def without_products(condition: Node) -> Node:
    """A linear condition that holds whenever this one does: each product is a new unknown of its sign."""
    nodes = graph.below([condition])
    start = 1 + max((node.value for node in nodes if node.op == "var"), default=0)
    products = [node for node in nodes if not is_linear(node)]
    return graph.substitute(condition, {x: graph.var(start + i, x.sign) for i, x in enumerate(products)})


def without_quotients(condition: Node) -> Node:
    """The same condition, with comparisons multiplied through by the factors whose signs are known."""
    images: dict[Node, Node] = {}
    for node in graph.below([condition]):
        rebuilt = graph.rebuild(node, [images[arg] for arg in node.args])
        images[node] = _cleared(rebuilt) if rebuilt.op in _COMPARISONS else rebuilt
    return normal(images[condition])


@cache
def _cleared(comparison: Node) -> Node:
    terms = [(factors(m), c) for m, c in linear(graph.sub(*comparison.args)).items()]
    bases = {base for found, _ in terms for base in found if base.sign in (POSITIVE, NEGATIVE)}
    common = {base: min(found.get(base, 0) for found, _ in terms) for base in sorted(bases, key=graph.by_age)}
    clearing = [graph.power(base, -exponent) for base, exponent in common.items() if exponent]
    if not clearing or len(clearing) > 6:
        return comparison
    gap = graph.add(
        *(graph.mul(graph.const(c), m, *clearing) for m, c in linear(graph.sub(*comparison.args)).items())
    )
    flipped = graph.mul(*clearing).sign == NEGATIVE
    return graph.compare(comparison.op, *((NOUGHT, gap) if flipped else (gap, NOUGHT)))
