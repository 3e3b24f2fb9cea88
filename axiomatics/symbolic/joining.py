"""Joining the values that the branches of a fork gave into one expression."""

from collections.abc import Callable, Collection, Sequence
from fractions import Fraction

from axiomatics.expressions import graph
from axiomatics.expressions.graph import NOUGHT, ONE, Node, by_age
from axiomatics.expressions.normal import Linear, combine, from_linear

_MOST_TERMS = 2000

Ties = Sequence[Sequence[tuple[Node, Node]]]
#: What differs between some values, and the way from such a part back to the whole.
Split = tuple[list[Node], Callable[[Node], Node]]


def join(guards: Sequence[Node], values: Sequence[Node], ties: Ties = ()) -> Node:
    """An expression that equals `values[i]` where `guards[i]` holds. Exactly one guard does.

    What the branches share is kept outside the choice, so that a sum whose terms each branch stays a
    sum. Each row of `ties` gives, for every branch, two expressions that are equal under its guard:
    the key that won, and the least key. With these, a hand-written minimum becomes a minimum again.
    """
    keys = {x for row in ties for x, _ in row}
    context = []
    while len(set(values)) > 1 and not any(all(v is x for v, (x, _) in zip(values, row)) for row in ties):
        split = (_shared_terms(values, keys) if ties else None) or _shared_operation(values)
        if split is None:
            break
        values = split[0]
        context.append(split[1])
    joined = _choice(guards, values, ties)
    for restore in reversed(context):
        joined = restore(joined)
    return joined


def _terms(node: Node, whole: Collection[Node]) -> Linear:
    """The node as a weighted sum, without opening those in `whole`."""
    parts: list[tuple[Fraction, Linear]] = []
    stack = [(Fraction(1), node)]
    while stack:
        weight, node = stack.pop()
        scalars = [arg for arg in node.args if arg.op == "const"] if node.op == "mul" else []
        if node.op == "const":
            parts.append((weight, {ONE: node.value}))
        elif node.op == "add" and node not in whole and len(parts) < _MOST_TERMS:
            stack += [(weight, arg) for arg in node.args]
        elif len(scalars) == 1 and len(node.args) == 2 and node not in whole:
            stack.append((weight * scalars[0].value, node.args[node.args[0] is scalars[0]]))
        else:
            parts.append((weight, {node: Fraction(1)}))
    return combine(*parts)


def _shared_terms(values: Sequence[Node], whole: Collection[Node]) -> Split | None:
    """Take out common terms and a common factor, so that a choice looks the same in any sum."""
    sums = [_terms(value, whole) for value in values]
    common = {m: c for m, c in sums[-1].items() if m is ONE or all(terms.get(m) == c for terms in sums)}
    rests = [combine((1, terms), (-1, common)) for terms in sums]
    leading = next((terms for terms in rests if terms), None)
    if leading is None:
        return [values[0]] * len(values), lambda part: part
    unit = leading[min(leading, key=lambda m: (m is ONE, by_age(m)))]
    if unit == 1 and not common:
        return None
    parts = [from_linear(combine((1 / unit, terms))) for terms in rests]
    return parts, lambda part: graph.add(from_linear(common), graph.mul(graph.const(unit), part))


def _shared_operation(values: Sequence[Node]) -> Split | None:
    """Take out an operation, if the values differ in one of its arguments only."""
    for total in values:
        # A branch that skips a term of a sum adds 0.
        if total.op == "add" and len(total.args) == 2 and total.args[0] in values:
            values = [graph.add(v, NOUGHT) if v is total.args[0] else v for v in values]
            break
    first = values[0]
    if first.op not in ("add", "mul", "pow", "rank"):
        return None
    if any((v.op, v.value, len(v.args)) != (first.op, first.value, len(first.args)) for v in values):
        return None
    places = [i for i, arg in enumerate(first.args) if any(v.args[i] is not arg for v in values)]
    if len(places) != 1:
        return None
    before, after = first.args[: places[0]], first.args[places[0] + 1 :]
    return [v.args[places[0]] for v in values], lambda part: graph.rebuild(first, [*before, part, *after])


def _choice(guards: Sequence[Node], values: Sequence[Node], ties: Ties) -> Node:
    if len(set(values)) > 1:
        for row in ties:
            images = {graph.substitute(value, {x: y}) for value, (x, y) in zip(values, row)}
            if len(images) == 1:
                return images.pop()
    joined = values[-1]
    for guard, value in zip(guards[-2::-1], values[-2::-1]):
        joined = graph.ite(guard, value, joined)
    return joined
