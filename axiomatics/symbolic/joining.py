"""Joining the values that the branches of a fork gave into one expression."""

from collections.abc import Sequence

from axiomatics.symbolic import graph
from axiomatics.symbolic.graph import NOUGHT, Node


def join(guards: Sequence[Node], values: Sequence[Node], ties: Sequence[Sequence[tuple[Node, Node]]]) -> Node:
    """An expression that equals `values[i]` where `guards[i]` holds. Exactly one guard does.

    What the branches share is kept outside the choice, so that a sum whose terms each branch stays a
    sum. Each row of `ties` gives, for every branch, two expressions that are equal under its guard:
    the key that won, and the least key. With these, a hand-written minimum becomes a minimum again.
    """
    context = []
    while len(set(values)) > 1 and not any(all(v is x for v, (x, _) in zip(values, row)) for row in ties):
        step = _shared_operation(values)
        if step is None:
            break
        model, place, values = step
        context.append((model, place))
    joined = _choice(guards, values, ties)
    for model, place in reversed(context):
        joined = graph.rebuild(model, [*model.args[:place], joined, *model.args[place + 1 :]])
    return joined


def _shared_operation(values: Sequence[Node]) -> tuple[Node, int, list[Node]] | None:
    """If the values are one operation that differs in one argument: it, the place and those arguments."""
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
    return (first, places[0], [v.args[places[0]] for v in values]) if len(places) == 1 else None


def _choice(
    guards: Sequence[Node], values: Sequence[Node], ties: Sequence[Sequence[tuple[Node, Node]]]
) -> Node:
    if len(set(values)) > 1:
        for row in ties:
            images = {graph.substitute(value, {x: y}) for value, (x, y) in zip(values, row)}
            if len(images) == 1:
                return images.pop()
    joined = values[-1]
    for guard, value in zip(guards[-2::-1], values[-2::-1]):
        joined = graph.ite(guard, value, joined)
    return joined
