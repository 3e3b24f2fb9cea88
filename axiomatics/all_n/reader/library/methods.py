"""The methods of lists and dictionaries."""

import ast
from collections.abc import Callable
from functools import partial

from axiomatics.all_n.reader import building as b
from axiomatics.all_n.reader import containers
from axiomatics.all_n.reader.containers import items, whole
from axiomatics.all_n.reader.library.aggregates import sorted_list
from axiomatics.all_n.reader.library.sequences import NO, positions
from axiomatics.all_n.reader.library.table import RULES, rule
from axiomatics.all_n.reader.machine import Machine
from axiomatics.all_n.reader.values import (
    INT,
    NO_VALUE,
    NOTHING,
    Family,
    Mutable,
    NotUnderstood,
    PyType,
    Typed,
    Value,
    sequence,
)
from axiomatics.derivations.formula import EMPTY, ZERO, Formula, Head


@rule("list:append")
def _append(m: Machine, target: Value, value: Value, /) -> Value:
    m.change(target, containers.extended(m.content(target), m.listed([value])))
    return NO_VALUE


@rule("list:extend")
def _extend(m: Machine, target: Value, source: Value, /) -> Value:
    if isinstance(source, Mutable) and target in source.sources:
        raise NotUnderstood("extends a list by an iterator that reads it")
    m.change(target, containers.extended(m.content(target), items(m, source)))
    return NO_VALUE


@rule("list:sort")
def _sort(m: Machine, target: Value, /, *, key: Value = NO_VALUE, reverse: Value = NO) -> Value:
    found = m.new(m.content(target))
    m.change(target, sequence(EMPTY, NOTHING))  # So it looks to a key that reads it.
    m.change(target, m.content(sorted_list(m, found, key=key, reverse=reverse)))
    return NO_VALUE


@rule("list:index", "tuple:index", "range:index")
def _index(m: Machine, target: Value, value: Value, /) -> Value:
    m.raises_if(b.negate(containers.truth(m, containers.comparison(m, ast.In, value, target))))
    found, x = items(m, target), m.peek(value).formula
    places = b.keep(positions(found), lambda p: b.compare(Head.EQUAL, b.at(found.formula, p), x))
    return Typed(b.at(places, ZERO), INT)


@rule("list:count")
def _count(m: Machine, target: Value, value: Value, /) -> Value:
    containers.comparison(m, ast.In, value, target)  # It refuses what == does not settle.
    x = m.peek(value).formula
    return Typed(b.count(b.keep(items(m, target).formula, lambda y: b.compare(Head.EQUAL, y, x))), INT)


@rule("list:pop")
def _pop(m: Machine, target: Value, index: Value | None = None, /) -> Value:
    found, place = items(m, target), b.number(-1) if index is None else whole(m, index)
    taken = containers.subscript(m, target, Typed(place, INT))
    gone = containers.arrays.position(place, b.count(found.formula))
    others = b.keep(positions(found), lambda p: b.negate(b.compare(Head.EQUAL, p, gone)))
    m.change(target, sequence(b.mapped(others, partial(b.at, found.formula)), found.element))
    return taken


@rule("list:remove")
def _remove(m: Machine, target: Value, value: Value, /) -> Value:
    _pop(m, target, _index(m, target, value))
    return NO_VALUE


def _entries(
    pick: Callable[[Formula, Formula], Formula], kind: Callable[..., PyType], m: Machine, target: Value, /
) -> Value:
    since = len(m.reads)
    mapping = m.content(target)
    found = b.mapped(containers.keys(mapping), lambda key: pick(key, containers.looked_up(mapping, key)))
    return m.reading(sequence(found, kind(*mapping.type.parts), Family.VIEW), since)


RULES["dictionary:keys"] = partial(_entries, lambda key, _: key, lambda key, _: key)
RULES["dictionary:values"] = partial(_entries, lambda _, value: value, lambda _, value: value)
RULES["dictionary:items"] = partial(_entries, b.tupled, lambda *both: PyType(Family.RECORD, both))
