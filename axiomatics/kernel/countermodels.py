"""A solver's model of a step that fails: replayed in exact fractions, then read as clustering data."""

import operator
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import reduce
from typing import Any

from axiomatics.axioms.terms import NUMBERS, Op, Sort, Term, subterms
from axiomatics.core.distances import Distances, edges
from axiomatics.core.partitions import Partition
from axiomatics.kernel.steps import Translation
from axiomatics.solvers.backends import Dialogue

Expression = str | tuple["Expression", ...]

_TRUTHS: dict[Expression, Any] = {"true": True, "false": False}
_OPERATORS: dict[Expression, Callable[..., Any]] = {
    "and": lambda *xs: all(xs),
    "or": lambda *xs: any(xs),
    "not": operator.not_,
    "ite": lambda condition, x, y: x if condition else y,
    "distinct": lambda *xs: len(set(xs)) == len(xs),
    "=": operator.eq,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "+": lambda *xs: sum(xs),
    "-": lambda x, y=None: -x if y is None else x - y,
    "*": lambda *xs: reduce(operator.mul, xs),
    "/": operator.truediv,
    "as": lambda element, sort: element,
}


@dataclass(frozen=True)
class Countermodel:
    """Values on n points for which the premises of a step hold and its claim does not."""

    n: int
    values: tuple[tuple[Term, Distances | Partition | Fraction | int], ...]


class NotReplayed(Exception):
    """The model cannot be confirmed exactly. The message says why."""


def _parse(text: str) -> Expression:
    stack: list[list[Expression]] = [[]]
    for token in re.findall(r"[()]|[^\s()]+", text):
        if token == "(":
            stack.append([])
        else:
            item = tuple(stack.pop()) if token == ")" else token
            stack[-1].append(item)
    return stack[0][0]


def _value(expression: Expression, known: dict[Expression, Any]) -> Any:
    if expression in known:
        return known[expression]
    if isinstance(expression, str):
        return Fraction(expression) if expression[0].isdigit() else expression
    if expression[0] not in _OPERATORS:
        raise NotReplayed("the solver's countermodel has irrational values")
    try:
        return _OPERATORS[expression[0]](*(_value(arg, known) for arg in expression[1:]))
    except ZeroDivisionError:
        raise NotReplayed("the cited facts leave room for a divisor to be zero") from None


def values_in_model(terms: Sequence[str], ask: Dialogue) -> list[Any]:
    """The values that the solver's model gives to these terms."""
    replies = _parse(ask(f"(get-value ({' '.join(terms)}))")) if terms else ()
    return [_value(reply[1], _TRUTHS) for reply in replies]


def fill_in(step: Translation) -> None:
    """Mention every entry of every table, so that a model gives each a valid value."""
    for table in step.tables.values():
        for i, j in edges(table.size or 0):
            table.entry(i, j)


def replay(step: Translation, ask: Dialogue) -> Countermodel:
    """Check the solver's model against every assertion of a step at a fixed n, without the solver."""
    assert step.n is not None
    asked = list(step.signature.applications)
    known = _TRUTHS | dict(zip(map(_parse, asked), values_in_model(asked, ask), strict=True))

    graph: dict[tuple[Any, ...], Any] = {}
    for application, result in known.items():
        if isinstance(application, tuple):
            at = (application[0], *(_value(arg, known) for arg in application[1:]))
            if graph.setdefault(at, result) != result:
                raise NotReplayed("the solver's countermodel gives a function two values at one input")

    def value(text: str) -> Any:
        return _value(_parse(text), known)

    if not all(value(text) is True for text in (*step.signature.facts, *step.assertions)):
        raise NotReplayed("the solver's countermodel does not replay")

    values: list[tuple[Term, Any]] = []
    for name, term in step.unknowns.items():
        if term.sort is Sort.DISTANCE:
            values.append((term, Distances(value(step.tables[name].entry(*e)) for e in edges(step.n))))
        elif term.sort is Sort.PARTITION:
            table = step.tables[name]
            firsts = [
                next(i for i in range(j + 1) if value(table.entry(i, j))) for j in range(table.size or 0)
            ]
            values.append((term, Partition(firsts)))
        elif term.sort is Sort.POINT:
            values.append(
                (term, next(i for i in range(step.n) if value(step.points.spelled(i)) == value(name)))
            )
        elif term.op is not Op.K and term.sort in (*NUMBERS, Sort.TRUTH) and not _ranges(term, step):
            values.append((term, value(name)))
    return Countermodel(step.n, tuple(values))


def _ranges(term: Term, step: Translation) -> bool:
    """Whether the term has a bound point in it, and so no single value."""
    named = set(step.unknowns.values())
    return any(part.op is Op.VAR and part not in named for part in subterms(term))
