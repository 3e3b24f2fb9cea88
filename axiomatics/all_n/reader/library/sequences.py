"""Python's functions that make collections and iterators, and `itertools`."""

from collections.abc import Callable
from functools import partial, wraps

from axiomatics.all_n.reader import building as b
from axiomatics.all_n.reader import containers
from axiomatics.all_n.reader.containers import items, whole
from axiomatics.all_n.reader.library.table import RULES, rule
from axiomatics.all_n.reader.machine import Machine
from axiomatics.all_n.reader.values import (
    BOOL,
    INT,
    NO_VALUE,
    NOTHING,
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
from axiomatics.derivations.formula import CHOICES, CLUSTERS, EMPTY, FALSE, NONE, ZERO, Formula, Head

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


def positions(found: Typed) -> Formula:
    return b.upto(b.count(found.formula))


@rule("builtins.len")
def _len(m: Machine, value: Value, /) -> Value:
    return Typed(containers.length(m, value), INT)


@rule("builtins.range")
def range_of(m: Machine, first: Value, second: Value | None = None, /) -> Value:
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
    pairs = b.mapped(positions(found), lambda p: b.tupled(b.add(p, first), b.at(found.formula, p)))
    return _records(pairs, sequence(EMPTY, INT), found)


@rule("builtins.zip")
@lazy
def _zip(m: Machine, first: Value, /, *others: Value, strict: Value = NO) -> Typed:
    lists = [items(m, source) for source in (first, *others)]
    size = b.extreme(Head.MIN, b.listed(*[b.count(found.formula) for found in lists]))
    m.raises_if(b.truth(bool(constant(strict)) and len({b.count(found.formula) for found in lists}) > 1))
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
            positions(found),
            lambda p: b.choose(b.both(*[distinct(q, p) for q in taken]), further(*taken, p), EMPTY),
        )

    return _records(further(), *[found] * size)


RULES["itertools.combinations"] = lazy(partial(_selections, partial(b.compare, Head.LESS)))
RULES["itertools.permutations"] = lazy(
    partial(_selections, lambda p, q: b.negate(b.compare(Head.EQUAL, p, q)))
)


@rule("itertools.product")
@lazy
def _product(m: Machine, *sources: Value, repeat: Value | None = None) -> Typed:
    times = 1 if repeat is None else constant(repeat)
    if type(times) is not int or not 1 <= times <= 4:
        raise NotUnderstood("repeats a product more than four times")
    lists = [items(m, source) for source in sources] * times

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
