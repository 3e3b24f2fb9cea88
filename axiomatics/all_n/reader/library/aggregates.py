"""Python's functions that sum, order or quantify over a collection."""

import ast
from dataclasses import replace
from functools import partial

import numpy as np

from axiomatics.all_n.reader import building as b
from axiomatics.all_n.reader import containers, scalars
from axiomatics.all_n.reader.containers import items, scalar
from axiomatics.all_n.reader.library.sequences import NO, NOUGHT, applied, chained
from axiomatics.all_n.reader.library.table import RULES, rule
from axiomatics.all_n.reader.machine import Machine
from axiomatics.all_n.reader.values import (
    BOOL,
    INT,
    NO_VALUE,
    Family,
    Fixed,
    NotUnderstood,
    Pack,
    PyType,
    Typed,
    Value,
    constant,
    sequence,
    union,
)
from axiomatics.derivations.formula import FALSE, NONE, Formula, Head


def numbers(found: Typed) -> Typed:
    """A list of numbers, with truth values as 0 and 1."""
    kind = scalars.numeric(Typed(FALSE, found.element)).type
    if kind == found.element:
        return found
    return sequence(b.mapped(found.formula, lambda x: scalars.numeric(Typed(x, found.element)).formula), kind)


def added(found: Typed) -> Typed:
    found = numbers(found)
    return scalars.fitted(Typed(b.total(found.formula), found.element))


def _present(m: Machine, found: Typed) -> Typed:
    if found.element.optional:
        m.raises_if(b.some(b.keep(found.formula, lambda x: b.compare(Head.EQUAL, x, NONE))))
    return sequence(found.formula, replace(found.element, optional=False))


@rule("builtins.sum")
def _sum(m: Machine, source: Value, /, start: Value = NOUGHT) -> Value:
    found = _present(m, items(m, source))
    if containers.family(m, start) is Family.LIST and found.element.family is Family.LIST:
        joined = containers.extended(m.shared(start), items(m, chained(m, m.new(found))))
        return m.new(joined, "may be the list that the sum started from")
    if found.element.family is Family.ARRAY and start == NOUGHT:
        faults, whole_sum = len(m.faults), m.call(Fixed(np.sum), [m.new(found)], {"axis": NOUGHT})
        if len(m.faults) > faults:
            raise NotUnderstood("adds up arrays whose shapes may differ")
        return whole_sum
    terms, first = added(found), scalar(m, start)
    if first.type.family is Family.BOOL:
        raise NotUnderstood("starts a sum from a truth value")
    return scalars.arithmetic(ast.Add, first, Typed(terms.formula, union(terms.type, INT)))


def _ordered(kind: PyType) -> PyType:
    plain = kind.family in (Family.RECORD, Family.LIST, Family.TUPLE) or kind.scalar
    if not plain or kind.optional or kind.family is Family.BOOL:
        raise NotUnderstood(f"orders values of which one may be a {kind.family}{' or None' * kind.optional}")
    return replace(kind, parts=tuple(map(_ordered, kind.parts)))


def _extreme(
    op: Head, m: Machine, *args: Value, key: Value = NO_VALUE, default: Value | None = None
) -> Value:
    source = args[0] if len(args) == 1 else Pack(args)
    given = items(m, source, in_any_order=key == NO_VALUE)
    found = _present(m, given) if key == NO_VALUE else given
    if key == NO_VALUE:
        best = (
            b.extreme(op, found.formula)
            if _ordered(found.element).scalar
            else Formula(op, found.formula, value="first")
        )
    else:
        keys = _present(m, applied(m, key, found))
        _ordered(keys.element)
        best = b.at(
            found.formula,
            Formula(Head.ARGMIN if op is Head.MIN else Head.ARGMAX, keys.formula, value="first"),
        )
    if default is None or len(args) != 1:
        m.raises_if(b.negate(b.some(found.formula)) if default is None else b.TRUE)
        return m.part(best, given.element)
    otherwise = m.shared(default)
    return m.part(
        b.choose(b.some(found.formula), best, otherwise.formula), union(given.element, otherwise.type)
    )


RULES["builtins.min"], RULES["builtins.max"] = partial(_extreme, Head.MIN), partial(_extreme, Head.MAX)


@rule("builtins.sorted")
def sorted_list(m: Machine, source: Value, /, *, key: Value = NO_VALUE, reverse: Value = NO) -> Value:
    found = items(m, source, in_any_order=key == NO_VALUE)
    if constant(reverse):  # Python reverses before and after, which keeps the order of ties.
        found = sequence(Formula(Head.REVERSE, found.formula), found.element)
    if key == NO_VALUE:
        _ordered(found.element)
        ranked = b.sort(found.formula, "python")
    else:
        keys = applied(m, key, found)
        _ordered(keys.element)
        ranked = b.mapped(Formula(Head.ARGSORT, keys.formula, value="python"), partial(b.at, found.formula))
    return m.new(sequence(Formula(Head.REVERSE, ranked) if constant(reverse) else ranked, found.element))


def _quantified(every: bool, m: Machine, source: Value, /) -> Value:
    truths = applied(m, Fixed(bool), items(m, source)).formula
    found = b.some(b.keep(truths, b.negate if every else lambda x: x))
    return Typed(b.negate(found) if every else found, BOOL)


RULES["builtins.all"], RULES["builtins.any"] = partial(_quantified, True), partial(_quantified, False)
