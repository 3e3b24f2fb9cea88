"""Other ways to put a condition to a solver. Each takes a normal form."""

import itertools
from collections.abc import Callable, Iterator
from fractions import Fraction
from functools import cache, reduce
from math import isqrt

from axiomatics.expressions import graph
from axiomatics.expressions.graph import HALF, NOUGHT, ONE, Node
from axiomatics.expressions.normal import combine, factors, from_linear, linear, normal
from axiomatics.expressions.signs import NEGATIVE, POSITIVE
from axiomatics.solvers.encoding import is_linear

_COMPARISONS = ("lt", "le", "eq")
_MOST_TERMS = 400


def square_root(x: Fraction) -> Fraction:
    """A rational at or near the root. It serves as a guess, which a replay must confirm."""
    return Fraction(isqrt(x.numerator * x.denominator << 400), x.denominator << 200)


def is_linear_throughout(condition: Node) -> bool:
    return all(map(is_linear, graph.below([condition])))


def becomes_linear(condition: Node) -> bool:
    changed = powers_as_variables(condition)
    return is_linear_throughout(condition if changed is None else normal(changed[0]))


def is_in_squares(node: Node) -> bool:
    changed = powers_as_variables(node)
    return changed is not None and changed[1] is square_root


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
    """A linear condition that holds whenever this one does.

    Each product or power is a new unknown. All that is kept of a quotient is how it lies to -1, 0 and 1,
    which is where most indices have their bounds.
    """
    nodes = graph.below([condition])
    start = 1 + max((node.value for node in nodes if node.op == "var"), default=0)
    products = [node for node in nodes if not is_linear(node)]
    kept = graph.all_of([condition, *(bound for node in products for bound in _bounds(node))])
    return graph.substitute(kept, {x: graph.var(start + i, x.sign) for i, x in enumerate(products)})


def _bounds(product: Node) -> Iterator[Node]:
    """Linear facts about a product of the form top * (1 / bottom)."""
    if product.op != "mul" or len(product.args) != 2:
        return
    for top, inverse in (product.args, product.args[::-1]):
        if inverse.op == "pow" and inverse.value == -1 and is_linear(top):
            bottom = inverse.args[0]
            for sign, level in itertools.product((1, -1), (-1, 0, 1)):
                gap = graph.mul(graph.const(sign), graph.sub(top, graph.mul(graph.const(level), bottom)))
                wrong_sign = graph.compare("le", graph.mul(graph.const(sign), bottom), NOUGHT)
                for op in ("lt", "le"):
                    x, y = graph.compare(op, product, graph.const(level)), graph.compare(op, gap, NOUGHT)
                    yield graph.any_of([wrong_sign, graph.negate(x), y])
                    yield graph.any_of([wrong_sign, x, graph.negate(y)])


def without_roots(condition: Node) -> Node:
    """The same condition, with roots squared away where two of them are compared, or a sum of them with 0."""
    nodes = graph.below([condition])
    if not any(node.op == "pow" and node.value is HALF for node in nodes):
        return condition
    images: dict[Node, Node] = {}
    for node in nodes:
        images[node] = graph.rebuild(node, [images[arg] for arg in node.args])
        if node.op in _COMPARISONS and images[node].op == node.op:
            x, y = (_square(side, NOUGHT in node.args) for side in images[node].args)
            images[node] = images[node] if x is None or y is None else graph.compare(node.op, x, y)
    return normal(images[condition])


@cache
def _square(node: Node, against_zero: bool) -> Node | None:
    """Of a number that is not negative. Against zero, anything with the same zeros will do."""
    if node.sign & NEGATIVE:
        return None
    if node.op == "pow" and node.value is HALF:
        return graph.greatest((node.args[0], NOUGHT)) if node.args[0].sign & NEGATIVE else node.args[0]
    if node.op in ("const", "var") or (node.op == "irrational" and against_zero):
        return ONE if against_zero and node.sign == POSITIVE else graph.power(node, 2)
    if node.op in ("mul", "rank") or (node.op == "add" and against_zero):
        args = [square for arg in node.args if (square := _square(arg, against_zero)) is not None]
        return graph.rebuild(node, args) if len(args) == len(node.args) else None
    return None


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


def multiplied_out(condition: Node, positives: tuple[Node, ...]) -> Node:
    """The same condition with its squares and products of sums expanded.

    A linear comparison is also stated times each of the positive variables. That adds nothing, until each
    product is taken as an unknown of its own: then it is what ties those unknowns together.
    """
    images = _multiplied.setdefault(positives, {})
    for node in graph.below([condition], images):
        args = [images[arg] for arg in node.args]
        if node.op == "mul" or (node.op == "pow" and node.value == 2):
            images[node] = reduce(_expanded_product, args * 2 if node.op == "pow" else args)
        elif node.op in _COMPARISONS and is_linear_throughout(node):
            multiples = (
                graph.compare(node.op, *(_expanded_product(x, by) for x in args)) for by in positives
            )
            images[node] = graph.all_of([node, *multiples])
        else:
            images[node] = graph.rebuild(node, args)
    return images[condition]


_multiplied: dict[tuple[Node, ...], dict[Node, Node]] = {}


@cache
def _expanded_product(x: Node, y: Node) -> Node:
    left, right = linear(x), linear(y)
    if len(left) * len(right) > _MOST_TERMS:
        return graph.mul(x, y)
    return from_linear(
        combine(*((a * b, linear(graph.mul(m, n))) for m, a in left.items() for n, b in right.items()))
    )
