"""Python's built-in functions, its collections' methods, `itertools` and `math`."""

import ast
from collections.abc import Callable
from dataclasses import replace
from fractions import Fraction
from functools import partial, wraps
from typing import Any

import numpy as np

from axiomatics.all_n.reader import building as b
from axiomatics.all_n.reader import containers, scalars
from axiomatics.all_n.reader.containers import items, scalar, whole
from axiomatics.all_n.reader.library.table import RULES, rule
from axiomatics.all_n.reader.machine import Machine
from axiomatics.all_n.reader.values import (
    BOOL,
    FLOAT,
    INT,
    NO_VALUE,
    NOTHING,
    Family,
    Fixed,
    Mutable,
    NotUnderstood,
    Pack,
    PyType,
    Typed,
    Value,
    constant,
    sequence,
    union,
)  # fmt: skip
from axiomatics.derivations.formula import CHOICES, CLUSTERS, EMPTY, FALSE, NONE, ONE, ZERO, Formula, Head

#: What `np.errstate` and `warnings.catch_warnings` give.
SILENCE = object()
NOTHING_YET, NO, NOUGHT = Pack(()), Typed(FALSE, BOOL), Typed(ZERO, INT)


def lazy(make: Callable[..., Typed]) -> Callable[..., Value]:
    """The rule of a function that gives an iterator, from one that gives the list."""

    @wraps(make)
    def iterator(m: Machine, *args: Value, **keywords: Value) -> Value:
        since = len(m.reads)
        found = make(m, *args, **keywords)
        return m.reading(sequence(found.formula, found.element, Family.ITERATOR), since)

    return iterator


def applied(m: Machine, function: Value, found: Typed) -> Typed:
    """The list of what a function gives for each element."""
    kinds = [NOTHING]

    def result(x: Formula) -> Formula:
        content = m.shared(m.call(function, [m.part(x, found.element)]))
        kinds.append(content.type)
        return b.listed(content.formula)

    return sequence(m.each(found.formula, result), union(*kinds))


def _records(formula: Formula, *lists: Typed) -> Typed:
    return sequence(formula, PyType(Family.RECORD, tuple(found.element for found in lists)))


def _positions(found: Typed) -> Formula:
    return b.upto(b.count(found.formula))


# Making collections


@rule("builtins.len")
def _len(m: Machine, value: Value, /) -> Value:
    return Typed(containers.length(m, value), INT)


@rule("builtins.range")
def _range(m: Machine, first: Value, second: Value | None = None, /) -> Value:
    start, stop = (ZERO, whole(m, first)) if second is None else (whole(m, first), whole(m, second))
    if b.natural(start):
        return sequence(b.keep(b.upto(stop), partial(b.compare, Head.AT_MOST, start)), INT, Family.RANGE)
    return sequence(b.mapped(b.upto(b.sub(stop, start)), partial(b.add, start)), INT, Family.RANGE)


@rule("builtins.list", "list:copy")
def _list(m: Machine, source: Value = NOTHING_YET, /) -> Value:
    return m.new(items(m, source))


@rule("builtins.tuple")
def _tuple(m: Machine, source: Value = NOTHING_YET, /) -> Value:
    found = items(m, source)
    return source if isinstance(source, Pack) else sequence(found.formula, found.element, Family.TUPLE)


@rule("builtins.set", "builtins.frozenset")
def _set(m: Machine, source: Value = NOTHING_YET, /) -> Value:
    found = items(m, source, in_any_order=True)
    if not containers.hashable(found.element):
        raise NotUnderstood("makes a set of values other than whole numbers")
    return m.new(sequence(b.as_set(found.formula), found.element, Family.SET))


@rule("builtins.dict")
def _dict(m: Machine, source: Value = NOTHING_YET, /) -> Value:
    if containers.family(m, source) in containers.MAPPINGS:
        raise NotUnderstood("copies a dictionary")
    return containers.mapping_of(m, items(m, source))


@rule("collections.defaultdict")
def _defaultdict(m: Machine, factory: Value, /) -> Value:
    if constant(factory) is not list:
        raise NotUnderstood("uses a defaultdict of something other than lists")
    return containers.mapping_of(m, sequence(EMPTY, NOTHING), of_lists=True)


@rule("builtins.enumerate")
@lazy
def _enumerate(m: Machine, iterable: Value, start: Value = NOUGHT) -> Typed:
    found, first = items(m, iterable), whole(m, start)
    pairs = b.mapped(_positions(found), lambda p: b.tupled(b.add(p, first), b.at(found.formula, p)))
    return _records(pairs, sequence(EMPTY, INT), found)


@rule("builtins.zip")
@lazy
def _zip(m: Machine, first: Value, /, *others: Value, strict: Value = NO) -> Typed:
    lists = [items(m, source) for source in (first, *others)]
    size = b.extreme(Head.MIN, b.listed(*[b.count(found.formula) for found in lists]))
    m.raises_if(b.truth(bool(constant(strict)) and size.op is Head.MIN))
    return _records(b.mapped(b.upto(size), lambda p: b.tupled(*[b.at(x.formula, p) for x in lists])), *lists)


@rule("builtins.map")
@lazy
def _map(m: Machine, function: Value, source: Value, /) -> Typed:
    return applied(m, function, items(m, source))


@rule("builtins.reversed")
@lazy
def _reversed(m: Machine, source: Value, /) -> Typed:
    if containers.family(m, source) in (Family.ITERATOR, Family.SET):
        raise NotUnderstood("reverses what has no order")
    found = items(m, source)
    return sequence(Formula(Head.REVERSE, found.formula), found.element)


def _selections(
    distinct: Callable[[Formula, Formula], Formula], m: Machine, iterable: Value, r: Value
) -> Typed:
    found, size = items(m, iterable), constant(r)
    if type(size) is not int or not 1 <= size <= 4:
        raise NotUnderstood("takes combinations of more than four")

    def further(*taken: Formula) -> Formula:
        if len(taken) == size:
            return b.listed(b.tupled(*[b.at(found.formula, p) for p in taken]))
        return b.each(
            _positions(found),
            lambda p: b.choose(b.both(*[distinct(q, p) for q in taken]), further(*taken, p), EMPTY),
        )

    return _records(further(), *[found] * size)


RULES["itertools.combinations"] = lazy(partial(_selections, partial(b.compare, Head.LESS)))
RULES["itertools.permutations"] = lazy(
    partial(_selections, lambda p, q: b.negate(b.compare(Head.EQUAL, p, q)))
)


@rule("itertools.product")
@lazy
def _product(m: Machine, *sources: Value) -> Typed:
    lists = [items(m, source) for source in sources]

    def further(*taken: Formula) -> Formula:
        if len(taken) == len(lists):
            return b.listed(b.tupled(*taken))
        return b.each(lists[len(taken)].formula, lambda x: further(*taken, x))

    return _records(further(), *lists)


@lazy
def choices(m: Machine, clusters: Value) -> Typed:
    """`product(*clusters)`."""
    found = items(m, clusters)
    if found.formula is not b.mapped(CLUSTERS, b.members) or found.element.family not in (
        Family.LIST,
        Family.ARRAY,
    ):
        raise NotUnderstood("takes the product of lists other than the clusters")
    picks = b.mapped(CHOICES, lambda choice: b.mapped(CLUSTERS, lambda c: Formula(Head.PICK, choice, c)))
    return sequence(picks, PyType(Family.TUPLE, found.element.parts))


@lazy
def chained(m: Machine, lists: Value) -> Typed:
    """`chain.from_iterable(lists)`."""
    inner = applied(m, Fixed(list), items(m, lists))
    return sequence(b.each(inner.formula, lambda row: row), union(*inner.element.parts))


@rule("itertools.chain")
@lazy
def _chain(m: Machine, *sources: Value) -> Typed:
    lists = [items(m, source) for source in sources]
    return sequence(b.join(*[x.formula for x in lists]), union(*[x.element for x in lists]))


@rule("axiomatics.core.partitions.partitions")
@lazy
def _partitions(m: Machine, n: Value, k: Value = NO_VALUE) -> Typed:
    found = Formula(Head.PARTITIONS, whole(m, n), NONE if k == NO_VALUE else whole(m, k))
    return sequence(found, PyType(Family.PARTITION))


# Reducing collections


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
        return m.new(containers.extended(m.content(start), items(m, chained(m, m.new(found)))))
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
def _sorted(m: Machine, source: Value, /, *, key: Value = NO_VALUE, reverse: Value = NO) -> Value:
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


# Methods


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
    m.change(target, m.content(_sorted(m, found, key=key, reverse=reverse)))
    return NO_VALUE


@rule("list:index", "tuple:index", "range:index")
def _index(m: Machine, target: Value, value: Value, /) -> Value:
    m.raises_if(b.negate(containers.truth(m, containers.comparison(m, ast.In, value, target))))
    found, x = items(m, target), m.peek(value).formula
    places = b.keep(_positions(found), lambda p: b.compare(Head.EQUAL, b.at(found.formula, p), x))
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
    others = b.keep(_positions(found), lambda p: b.negate(b.compare(Head.EQUAL, p, gone)))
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


# Numbers


@rule("builtins.bool")
def _bool(m: Machine, value: Value, /) -> Value:
    return Typed(containers.truth(m, value), BOOL)


@rule("builtins.float", "numpy.float64")
def _float(m: Machine, value: Value, /) -> Value:
    if isinstance(value, Fixed) and value.object in (
        "inf",
        "+inf",
        "-inf",
        "nan",
        "Inf",
        "-Inf",
        "NaN",
        "infinity",
    ):
        return m.lift(float(value.object))
    return Typed(scalars.numeric(scalar(m, value)).formula, FLOAT)


@rule("builtins.int")
def _int(m: Machine, value: Value, /) -> Value:
    x = scalars.numeric(scalar(m, value))
    if x.type.family is Family.INT:
        return Typed(x.formula, INT)
    m.raises_if()  # It may be NaN or infinite.
    down, up = b.apply("floor", x.formula), b.sub(ZERO, b.apply("floor", b.sub(ZERO, x.formula)))
    return Typed(b.choose(b.compare(Head.LESS, x.formula, ZERO), up, down), INT)


@rule("builtins.abs")
def _abs(m: Machine, value: Value, /) -> Value:
    return (
        m.call(Fixed(np.abs), [value])
        if containers.family(m, value) is Family.ARRAY
        else magnitude(scalar(m, value))
    )


def magnitude(x: Typed) -> Typed:
    if x.type.family is Family.BOOL:
        raise NotUnderstood("takes the magnitude of a truth value")
    return Typed(
        b.number(abs(x.formula.value)) if x.formula.op is Head.NUMBER else Formula(Head.ABS, x.formula),
        x.type,
    )


def rounded(digits: Any, x: Typed) -> Typed:
    if type(digits) is not int or not 0 <= digits <= 20 or x.type.family is Family.BOOL:
        raise NotUnderstood("rounds in a way that is not followed")
    x, unit = scalars.numeric(x), b.number(10**digits)
    return (
        x
        if x.type.family is Family.INT
        else Typed(b.div(b.apply("round", b.mul(x.formula, unit)), unit), x.type)
    )


@rule("builtins.round")
def _round(m: Machine, number: Value, ndigits: Value = NO_VALUE) -> Value:
    found = rounded(constant(ndigits) or 0, scalar(m, number))
    m.raises_if(b.truth(ndigits == NO_VALUE))
    return Typed(found.formula, INT) if ndigits == NO_VALUE else found


def _infinite(f: Formula) -> Formula:
    return b.compare(Head.EQUAL, Formula(Head.ABS, f), b.INFINITY)


def _by_cases(test: Callable[[Formula], Formula], f: Formula) -> Formula:
    return (
        b.choose(f.args[0], _by_cases(test, f.args[1]), _by_cases(test, f.args[2]))
        if f.op is Head.IF
        else test(f)
    )


#: The functions of one number that `math` and NumPy share, and when the one in `math` raises.
SHARED_FUNCTIONS: dict[str, tuple[Callable[[Formula], Formula], PyType, Callable[[Formula], Formula]]] = {
    "sqrt": (lambda x: b.power(x, b.number(Fraction(1, 2))), FLOAT, lambda x: b.compare(Head.LESS, x, ZERO)),
    "exp": (partial(b.apply, "exp"), FLOAT, partial(b.compare, Head.LESS, ZERO)),
    "log": (partial(b.apply, "log"), FLOAT, lambda x: b.compare(Head.AT_MOST, x, ZERO)),
    "log1p": (lambda x: b.apply("log", b.add(x, ONE)), FLOAT, lambda x: b.compare(Head.LESS, x, ZERO)),
    "log2": (
        lambda x: b.div(b.apply("log", x), b.apply("log", b.TWO)),
        FLOAT,
        lambda x: b.compare(Head.AT_MOST, x, ZERO),
    ),
    "log10": (
        lambda x: b.div(b.apply("log", x), b.apply("log", b.number(10))),
        FLOAT,
        lambda x: b.compare(Head.AT_MOST, x, ZERO),
    ),
    "tanh": (partial(b.apply, "tanh"), FLOAT, lambda _: FALSE),
    "fabs": (partial(Formula, Head.ABS), FLOAT, lambda _: FALSE),
    "isnan": (partial(_by_cases, lambda x: b.negate(b.compare(Head.EQUAL, x, x))), BOOL, lambda _: FALSE),
    "isinf": (partial(_by_cases, _infinite), BOOL, lambda _: FALSE),
    "isfinite": (
        partial(_by_cases, lambda x: b.compare(Head.LESS, Formula(Head.ABS, x), b.INFINITY)),
        BOOL,
        lambda _: FALSE,
    ),
}


def _from_math(name: str, m: Machine, value: Value, /) -> Value:
    x, (function, kind, raises) = scalars.numeric(scalar(m, value)).formula, SHARED_FUNCTIONS[name]
    m.raises_if(raises(x))
    return Typed(function(x), kind)


RULES.update({f"math.{name}": partial(_from_math, name) for name in SHARED_FUNCTIONS})


@rule("math.floor")
def _floor(m: Machine, value: Value, /) -> Value:
    m.raises_if()  # It may be NaN or infinite.
    return Typed(b.apply("floor", scalars.numeric(scalar(m, value)).formula), INT)


def _binomial(m: Machine, size: Formula, taken: Formula) -> Value:
    """The product of (size - i) / (i + 1) over i < taken, by its logarithm."""
    m.raises_if(b.either(*[b.compare(Head.LESS, x, ZERO) for x in (size, taken)]))
    steps = b.upto(b.extreme(Head.MAX, b.listed(taken, ZERO)))
    logs = b.mapped(steps, lambda i: b.apply("log", b.div(b.sub(size, i), b.add(i, ONE))))
    return Typed(b.choose(b.compare(Head.LESS, size, taken), ZERO, b.apply("exp", b.total(logs))), INT)


@rule("math.comb")
def _comb(m: Machine, n: Value, k: Value, /) -> Value:
    if (taken := whole(m, k)) is not b.TWO:
        return _binomial(m, whole(m, n), taken)
    m.raises_if(b.compare(Head.LESS, size := whole(m, n), ZERO))
    return Typed(
        b.count(items(m, RULES["itertools.combinations"](m, _range(m, Typed(size, INT)), k)).formula), INT
    )


@rule("axiomatics.all_n.reader.library.stand_ins.not_followed")
def _refuse(m: Machine, option: Value) -> Value:
    raise NotUnderstood(f"asks a library for {constant(option)!r}, which is not followed")


# Calls that change no result


@rule("builtins.print", "warnings.warn")
def _print(m: Machine, *_: Value) -> Value:
    return NO_VALUE


@rule("numpy.errstate", "warnings.catch_warnings", "warnings.simplefilter", "warnings.filterwarnings")
def _silence(m: Machine, *args: Value, **keywords: Value) -> Value:
    m.raises_if(b.truth(any(constant(x) != "ignore" for x in (*args[:1], *keywords.values()))))
    return Fixed(SILENCE)
