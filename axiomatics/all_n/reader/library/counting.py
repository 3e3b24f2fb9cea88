"""The ways in which code counts labels: `Counter`, `np.add.at`, and SciPy's binomial coefficient."""

import ast
from collections.abc import Callable
from functools import partial

import numpy as np

from axiomatics.all_n.reader import arrays, containers, scalars
from axiomatics.all_n.reader import building as b
from axiomatics.all_n.reader.arrays import elementwise, finished
from axiomatics.all_n.reader.library.sequences import NO
from axiomatics.all_n.reader.library.table import RULES, rule
from axiomatics.all_n.reader.machine import Machine
from axiomatics.all_n.reader.values import (
    FLOAT,
    INT,
    NO_VALUE,
    Family,
    NotUnderstood,
    PyType,
    Typed,
    Value,
    constant,
    sequence,
)
from axiomatics.derivations.formula import ONE, Formula


@rule("collections.Counter")
def _counter(m: Machine, source: Value, /) -> Value:
    if containers.family(m, source) in (*containers.MAPPINGS, Family.COUNTER):
        raise NotUnderstood("makes a Counter from counts")
    found = containers.items(m, source)
    if not containers.hashable(found.element):
        raise NotUnderstood("counts values other than whole numbers")
    return sequence(found.formula, found.element, Family.COUNTER)


def _view(
    pick: Callable[[Formula, Formula], Formula],
    kind: Callable[[PyType], PyType],
    m: Machine,
    counter: Value,
    /,
) -> Value:
    counted = m.content(counter)
    keys = containers.items(m, counter)
    entries = b.mapped(keys.formula, lambda key: pick(key, containers.occurrences(counted.formula, key)))
    return m.new(sequence(entries, kind(keys.element), Family.VIEW))


RULES["counter:keys"] = partial(_view, lambda key, _: key, lambda key: key)
RULES["counter:values"] = partial(_view, lambda _, times: times, lambda _: INT)
RULES["counter:items"] = partial(_view, b.tupled, lambda key: PyType(Family.RECORD, (key, INT)))


def add_at(m: Machine, function: Value, target: Value, index: Value, values: Value, /) -> Value:
    """`np.add.at`, which unlike += counts an index as often as it is given."""
    if constant(function) is not np.add or containers.family(m, target) is not Family.ARRAY:
        raise NotUnderstood("uses `at` of a function other than np.add")
    arrays.assign(m, target, index, values, partial(scalars.arithmetic, ast.Add), repeatedly=True)
    return NO_VALUE


@rule("scipy.special.comb")
def _pairs(m: Machine, N: Value, k: Value, *, exact: Value = NO) -> Value:
    def pairs(size: Typed) -> Typed:
        if not b.natural(size.formula) or size.type.family is Family.BOOL or constant(k) != 2:
            raise NotUnderstood("calls SciPy's comb for something other than the pairs in a count")
        return Typed(b.div(b.mul(size.formula, b.sub(size.formula, ONE)), b.TWO), FLOAT)

    if not constant(exact):
        return finished(m, elementwise(m, pairs, N))
    return Typed(pairs(Typed(containers.whole(m, N), INT)).formula, INT)
