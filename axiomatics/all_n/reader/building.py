"""Making formulas in a normal form, which equals the plain form wherever that has a value.

A loop over a list that was itself made by loops becomes those loops, so that variables run over points and
clusters, with conditions on them. A position in a filtered list is the `RANK` of its element, which indexing
undoes. So `sub[p, q]` for positions p < q in a cluster comes out as d(i, j) for members i < j.
"""

import math
from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from fractions import Fraction
from functools import cache, lru_cache, partial
from itertools import count as counter

from axiomatics.derivations.formula import (
    CHOICES,
    CLUSTERS,
    CLUSTERS_OF,
    DIMENSION,
    EMPTY,
    FALSE,
    INFINITY,
    NAN,
    NONE,
    ONE,
    POINTS,
    TRUE,
    ZERO,
    Formula,
    Head,
    K,
    N,
    bind,
    conjuncts,
    number,
    opened,
    parts,
    replaced,
    variable,
)

Body = Callable[[Formula], Formula]
#: Told of each variable and condition that a traversal enters.
Watcher = Callable[[Formula], AbstractContextManager[object]]

_serials = counter()
_NUMBERS = (Head.NUMBER, Head.ADD, Head.SUB, Head.MUL, Head.DIV, Head.DISTANCE, Head.MEAN, Head.SUM)
_LEAST = {N: 1, K: 2, DIMENSION: 1}
_WRITTEN_OUT = (Head.FOR, Head.LIST, Head.JOIN, Head.IF)
TWO, HALF = number(2), number(Fraction(1, 2))
#: One label a point, for each partition, and the reverse.
LABELS_OF = {
    side: Formula(
        Head.FOR,
        POINTS,
        Formula(Head.BIND, Formula(Head.LIST, Formula(Head.LABEL, Formula(Head.BOUND, value=0), value=side))),
    )
    for side in CLUSTERS_OF
}
LABELS = LABELS_OF[None]
_CLUSTERS_BY_LABELS = {LABELS_OF[side]: clusters for side, clusters in CLUSTERS_OF.items()}


def fresh(over: Formula = NONE) -> Formula:
    return variable(f"v{next(_serials)}", over)


def limit(f: Formula) -> Formula | None:
    """An m such that f is one of 0..m-1, if its form shows one."""
    match f.op:
        case Head.VARIABLE if f.args[0].op is Head.RANGE:
            return f.args[0].args[0]
        case Head.LABEL | Head.PICK:
            return Formula(Head.K, value=f.value) if f.op is Head.LABEL else N
        case Head.RANK | Head.ARGMIN | Head.ARGMAX:
            return count(f.args[0])
    return None


def natural(f: Formula) -> bool:
    """Whether its form shows it to be one of 0, 1, 2, ..."""
    if f.op is Head.NUMBER:
        return bool(f.value >= 0 and f.value.denominator == 1)
    if f.op in (Head.ADD, Head.MUL, Head.IF):
        return all(map(natural, f.args[-2:]))
    if f.op is Head.MIN and f.args[0].op is Head.LIST:
        return all(map(natural, f.args[0].args))
    return f.op in (Head.N, Head.K, Head.DIMENSION, Head.COUNT) or limit(f) is not None


# Arithmetic


def _two_valued(f: Formula) -> bool:
    return f.op is Head.IF and f.args[1].op is f.args[2].op is Head.NUMBER


def add(a: Formula, b: Formula) -> Formula:
    if a.op is Head.NUMBER:
        if b.op is Head.NUMBER:
            return number(a.value + b.value)
        a, b = b, a
    if b.op is Head.NUMBER and a.op is Head.ADD and a.args[1].op is Head.NUMBER:
        return add(a.args[0], add(a.args[1], b))
    return a if b is ZERO else Formula(Head.ADD, a, b)


def sub(a: Formula, b: Formula) -> Formula:
    if b.op is Head.NUMBER:
        return add(a, number(-b.value))
    if a.op is Head.NUMBER and _two_valued(b):
        return choose(b.args[0], sub(a, b.args[1]), sub(a, b.args[2]))
    if a is ZERO and b.op is Head.SUB and b.args[0] is ZERO:
        return b.args[1]
    if a.op is Head.ADD and b in a.args and natural(b):
        return a.args[a.args[0] is b]
    if a is N and b.op is Head.COUNT and b.args[0].op is Head.FOR and b.args[0].args[0] is POINTS:
        binder = b.args[0].args[1]
        if binder.args[0].op is Head.IF and binder.args[0].args[1:] == (listed(ONE), EMPTY):
            return count(keep(POINTS, lambda i: negate(opened(binder, i).args[0])))
    return Formula(Head.SUB, a, b)


def mul(a: Formula, b: Formula) -> Formula:
    if a.op is b.op is Head.NUMBER:
        return number(a.value * b.value)
    for x, y in ((a, b), (b, a)):
        if x is ONE:
            return y
        root = y.args[0] if y.op is Head.POWER and natural(y.args[1]) else y
        if x is ZERO and (root.op in (Head.DISTANCE, Head.COORDINATE) or natural(y)):
            return ZERO
        if _two_valued(x):
            return choose(x.args[0], mul(x.args[1], y), mul(x.args[2], y))
    return power(a, TWO) if a is b else Formula(Head.MUL, a, b)


def div(a: Formula, b: Formula) -> Formula:
    if a.op is b.op is Head.NUMBER and b is not ZERO:
        return number(a.value / b.value)
    if a.op is Head.SUM and count(a.args[0]) is b:
        return Formula(Head.MEAN, a.args[0])
    return a if b is ONE else Formula(Head.DIV, a, b)


def power(a: Formula, b: Formula) -> Formula:
    if a.op is b.op is Head.NUMBER and b.value.denominator == 1 and abs(b.value) <= 64 and a is not ZERO:
        return number(a.value**b.value)
    if _two_valued(a) and b.op is Head.NUMBER:
        return choose(a.args[0], power(a.args[1], b), power(a.args[2], b))
    if a is ZERO and b.op is Head.NUMBER and b.value > 0:
        return ZERO
    if b is HALF and a.op is Head.POWER and a.args[1] is TWO:
        return a.args[0] if a.args[0].op is Head.DISTANCE else Formula(Head.ABS, a.args[0])
    return a if b is ONE else Formula(Head.POWER, a, b)


def apply(name: str, a: Formula) -> Formula:
    if name == "floor" and (a.op is Head.NUMBER or natural(a)):
        return number(math.floor(a.value)) if a.op is Head.NUMBER else a
    return Formula(Head.APPLY, a, value=name)


def distance(i: Formula, j: Formula) -> Formula:
    return ZERO if i is j else Formula(Head.DISTANCE, i, j)


def label(i: Formula, side: str | None = None) -> Formula:
    return i.args[1] if i.op is Head.PICK and side is None else Formula(Head.LABEL, i, value=side)


# Conditions


def truth(holds: bool) -> Formula:
    return TRUE if holds else FALSE


def negate(c: Formula) -> Formula:
    if c.op is Head.OR:
        return both(*map(negate, c.args))
    return (
        c.args[0]
        if c.op is Head.NOT
        else FALSE
        if c is TRUE
        else TRUE
        if c is FALSE
        else Formula(Head.NOT, c)
    )


def _junction(op: Head, neutral: Formula, conditions: tuple[Formula, ...]) -> Formula:
    flat = [p for c in conditions for p in (c.args if c.op is op else [c]) if p is not neutral]
    flat = list(dict.fromkeys(flat))
    if negate(neutral) in flat or any(c.op is Head.NOT and c.args[0] in flat for c in flat):
        return negate(neutral)
    return neutral if not flat else flat[0] if len(flat) == 1 else Formula(op, *flat)


def both(*conditions: Formula) -> Formula:
    return _junction(Head.AND, TRUE, conditions)


def either(*conditions: Formula) -> Formula:
    return _junction(Head.OR, FALSE, conditions)


def cluster_of(f: Formula, element: Formula | None = None) -> Formula | None:
    """For the list of one cluster's members, or of this element once for each, that cluster."""
    if f.op is Head.FOR and f.args[0] is POINTS and (body := f.args[1].args[0]).op is Head.IF:
        c = body.args[0].args[-1] if body.args[0].op is Head.EQUAL else NONE
        if not c.loose and limit(c) is K and f is mapped(members(c), lambda i: element or i):
            return c
    return None


def members(c: Formula) -> Formula:
    return keep(POINTS, lambda i: compare(Head.EQUAL, label(i), c))


def compare(op: Head, a: Formula, b: Formula) -> Formula:
    """a < b or a ≤ b for numbers, or a = b for values of one sort."""
    if a.op is b.op is Head.NUMBER:
        return truth(
            a.value < b.value if op is Head.LESS else a is b or (op is Head.AT_MOST and a.value < b.value)
        )
    if NAN in (a, b):
        return FALSE
    if a is b and (natural(a) or a.op in (Head.NONE, Head.INFINITY, Head.DISTANCE)):
        return truth(op is not Head.LESS)
    if NONE in (a, b) and (a.op in _NUMBERS or b.op in _NUMBERS):
        return FALSE
    if _two_valued(a) and b.op is Head.NUMBER:
        return choose(a.args[0], compare(op, a.args[1], b), compare(op, a.args[2], b))
    if _two_valued(b) and a.op is Head.NUMBER:
        return choose(b.args[0], compare(op, a, b.args[1]), compare(op, a, b.args[2]))
    if b.op is Head.NUMBER and a.op is Head.ADD and a.args[1].op is Head.NUMBER:
        return compare(op, a.args[0], sub(b, a.args[1]))
    if a.op is Head.NUMBER and b.op is Head.ADD and b.args[1].op is Head.NUMBER:
        return compare(op, sub(a, b.args[1]), b.args[0])
    if op is Head.AT_MOST and a.op is Head.ADD and a.args[1] is ONE and natural(a.args[0]) and natural(b):
        return compare(Head.LESS, a.args[0], b)
    if (op is Head.LESS and limit(a) is b) or (
        op is Head.AT_MOST and a.op is Head.NUMBER and a.value <= 0 and natural(b)
    ):
        return TRUE
    if a.op is Head.NUMBER and a.value < _LEAST.get(b, -math.inf):
        return truth(op is not Head.EQUAL)
    if b.op is Head.NUMBER and b.value < _LEAST.get(a, -math.inf) + (op is Head.LESS) and natural(b):
        return FALSE
    gap = a if b is ZERO and op is Head.EQUAL else b if a is ZERO and op is Head.LESS else NONE
    if gap.op is Head.ABS or (gap.op is Head.SUB and op is Head.EQUAL):
        ends = gap.args[0] if gap.op is Head.ABS else gap
        if ends.op is Head.SUB and all(map(natural, ends.args)):
            equal = compare(Head.EQUAL, *ends.args)
            return equal if op is Head.EQUAL else negate(equal)
    if b.op is Head.NUMBER and b.value < (op is Head.LESS) and b.value <= 0 and natural(a):
        return FALSE
    if a.op is b.op is Head.RANK and a.args[0] is b.args[0]:
        keys, x, y = a.args[0], a.args[1].args, b.args[1].args
        if (
            len(x) == len(y) == 1
            and keys.op is Head.FOR
            and keys.args[0].op is Head.RANGE
            and _is_keyed(keys)
        ):
            return compare(op, x[0], y[0])
    if op is Head.EQUAL and a.op is b.op is Head.TUPLE and len(a.args) == len(b.args):
        return both(*map(partial(compare, op), a.args, b.args))
    if op is Head.EQUAL and a.op is b.op is Head.PICK and a.args[0] is b.args[0]:
        return compare(op, a.args[1], b.args[1])
    if op is Head.EQUAL and (c := cluster_of(a)) and (e := cluster_of(b)):
        return compare(op, c, e)
    if op is Head.LESS and a is ZERO and b.op is Head.DISTANCE:
        return negate(compare(Head.EQUAL, *b.args))
    if op is Head.EQUAL and b is ZERO and a.op is Head.DISTANCE:
        return compare(op, *a.args)
    return Formula(op, a, b)


def choose(c: Formula, a: Formula, b: Formula) -> Formula:
    if c is TRUE or c is FALSE or a is b:
        return b if c is FALSE else a
    if a is EMPTY or (c.op is Head.NOT and b is not EMPTY):
        return choose(negate(c), b, a) if a is not EMPTY else _filter(negate(c), b)
    if b is EMPTY:
        return _filter(c, a)
    if a.op is Head.IF and a.args[0] is c:
        return choose(c, a.args[1], b)
    if b.op is Head.IF and b.args[0] is c:
        return choose(c, a, b.args[2])
    if a.op is b.op is Head.IF and a.args[0] is b.args[0] and a.args[2] is b.args[2]:
        return choose(a.args[0], choose(c, a.args[1], b.args[1]), a.args[2])
    if c.op is Head.AND and b.op is Head.IF and b.args[0].op is Head.AND and b.args[0].args[0] is c.args[0]:
        later = choose(both(*b.args[0].args[1:]), *b.args[1:])
        return choose(c.args[0], choose(both(*c.args[1:]), a, later), b.args[2])
    if a in (TRUE, FALSE):
        return either(c, b) if a is TRUE else both(negate(c), b)
    if b in (TRUE, FALSE):
        return either(negate(c), a) if b is TRUE else both(c, a)
    if a.op is b.op and a.op in (Head.TUPLE, Head.LIST) and len(a.args) == len(b.args):
        return Formula(a.op, *[choose(c, x, y) for x, y in zip(a.args, b.args)])
    if (
        a.op is b.op is Head.FOR
        and a.args[0] is b.args[0] in (POINTS, CLUSTERS)
        and _is_map(a)
        and _is_map(b)
    ):
        return each(a.args[0], lambda x: choose(c, instance(a.args[1], x), instance(b.args[1], x)))
    *others, test = conjuncts(c)
    if test.op in (Head.LESS, Head.AT_MOST) and set(test.args) == {a, b}:
        return choose(both(*others), extreme(Head.MIN if test.args[0] is a else Head.MAX, listed(b, a)), b)
    return Formula(Head.IF, c, a, b)


def _filter(c: Formula, items: Formula) -> Formula:
    if items.op is Head.IF and items.args[2] is EMPTY:
        c, items = both(c, items.args[0]), items.args[1]
    return EMPTY if c is FALSE else Formula(Head.IF, c, items, EMPTY)


def some(items: Formula) -> Formula:
    match items.op:
        case Head.LIST:
            return truth(bool(items.args))
        case Head.JOIN:
            return either(*map(some, items.args))
        case Head.IF:
            return choose(items.args[0], some(items.args[1]), some(items.args[2]))
    size = count(items)
    return Formula(Head.SOME, size.args[0]) if size.op is Head.COUNT else compare(Head.LESS, ZERO, size)


# Lists


def listed(*items: Formula) -> Formula:
    return Formula(Head.LIST, *items)


def tupled(*items: Formula) -> Formula:
    return Formula(Head.TUPLE, *items)


def get(f: Formula, place: int) -> Formula:
    if f.op is Head.IF:
        return choose(f.args[0], get(f.args[1], place), get(f.args[2], place))
    return f.args[place] if f.op is Head.TUPLE else Formula(Head.GET, f, value=place)


def join(*lists: Formula) -> Formula:
    flat: list[Formula] = []
    for part in (p for f in lists for p in (f.args if f.op is Head.JOIN else [f]) if p is not EMPTY):
        if flat and flat[-1].op is part.op is Head.LIST:
            part = listed(*flat.pop().args, *part.args)
        flat.append(part)
    return EMPTY if not flat else flat[0] if len(flat) == 1 else Formula(Head.JOIN, *flat)


def each(items: Formula, body: Body, watch: Watcher = nullcontext) -> Formula:
    """The lists that `body` gives for the elements, end to end."""
    match items.op:
        case Head.LIST:
            return join(*map(body, items.args))
        case Head.JOIN:
            return join(*[each(part, body, watch) for part in items.args])
        case Head.IF:
            with watch(items.args[0]):
                then = each(items.args[1], body, watch)
            with watch(negate(items.args[0])):
                return choose(items.args[0], then, each(items.args[2], body, watch))
    x = fresh(items.args[0] if items.op is Head.FOR else items)
    with watch(tupled(x)):
        return loop(x, each(instance(items.args[1], x), body, watch) if items.op is Head.FOR else body(x))


def mapped(items: Formula, body: Body, watch: Watcher = nullcontext) -> Formula:
    return each(items, lambda x: listed(body(x)), watch)


def keep(items: Formula, condition: Body) -> Formula:
    return each(items, lambda x: choose(condition(x), listed(x), EMPTY))


def loop(x: Formula, body: Formula) -> Formula:
    """The lists `body`, end to end, as the variable x runs over its list."""
    over = x.args[0]
    if body is EMPTY or body is listed(x):
        return EMPTY if body is EMPTY else over
    if over.op is Head.RANGE and (size := over.args[0]).op is Head.COUNT and size.args[0].op is Head.DISTINCT:
        # A loop over the places of some keys, which only looks the keys up, is a loop over the keys.
        by_key = replaced(body, {Formula(Head.AT, size.args[0], x): (key := fresh(size.args[0]))})
        if x not in by_key.free:
            return loop(key, by_key)
    if over.op is Head.RANGE and body.op is Head.LIST and len(body.args) == 1 and body.args[0].op is Head.AT:
        items, p = body.args[0].args
        if p is x and x not in items.free and count(items) is over.args[0]:
            return items
    if over.op is Head.RANGE and body.op is Head.IF and body.args[2] is EMPTY:
        conditions = [_facing(c, x) for c in conjuncts(body.args[0])]
        for c in conditions:
            if c.op is not Head.EQUAL or x in c.args[1].free or not natural(only := c.args[1]):
                continue
            if c.args[0] is x and (limit(only) is over.args[0] or only.op in (Head.NUMBER, Head.VARIABLE)):
                return choose(compare(Head.LESS, only, over.args[0]), substituted(body, x, only), EMPTY)
            if c.args[0].op is Head.PICK and c.args[0].args[1] is x and limit(only) is N and over is CLUSTERS:
                return substituted(body, x, label(only))
        inner = body.args[1]
        if conditions == [compare(Head.LESS, add(x, ONE), over.args[0])] and inner.op is Head.FOR:
            # `for i in range(m - 1): for j in range(i + 1, m)` has nothing to do for the last i anyway.
            rest = opened(inner.args[1], y := fresh(inner.args[0]))
            filtered = y.args[0] is over and rest.op is Head.IF and rest.args[2] is EMPTY
            if filtered and conjuncts(rest.args[0])[0] is compare(Head.LESS, x, y):
                return loop(x, inner)
        body = choose(both(*conditions), body.args[1], EMPTY)
    return Formula(Head.FOR, over, bind(x, body))


def _facing(c: Formula, x: Formula) -> Formula:
    """An equation, or its negation, with x on the left."""
    if c.op is Head.NOT:
        return negate(_facing(c.args[0], x))
    turn = c.op is Head.EQUAL and x in c.args[1].free and x not in c.args[0].free
    return Formula(Head.EQUAL, *c.args[::-1]) if turn else c


def _is_map(items: Formula) -> bool:
    return items.op is Head.FOR and (body := items.args[1].args[0]).op is Head.LIST and len(body.args) == 1


def _outline(items: Formula, key: tuple[Formula, ...] | None) -> Formula:
    """The same loops and conditions around other elements: 1, or a key that says how each is reached."""

    def further(step: Formula) -> tuple[Formula, ...] | None:
        return None if key is None else (*key, step)

    match items.op:
        case Head.LIST:
            keys = [key] if len(items.args) == 1 else [further(number(p)) for p in range(len(items.args))]
            return listed(*[ONE if k is None else tupled(*k) for k in keys])
        case Head.IF if items.args[2] is EMPTY:
            return Formula(Head.IF, items.args[0], _outline(items.args[1], key), EMPTY)
        case Head.IF | Head.JOIN:
            start = int(items.op is Head.IF)
            branches = [_outline(part, further(number(p))) for p, part in enumerate(items.args[start:])]
            return Formula(items.op, *items.args[:start], *branches)
    x = fresh(items.args[0] if items.op is Head.FOR else items)
    body = opened(items.args[1], x) if items.op is Head.FOR else listed(x)
    return Formula(Head.FOR, x.args[0], bind(x, _outline(body, further(x))))


@lru_cache(4096)
def _keys(items: Formula) -> Formula:
    return _outline(items, ())


def _is_keyed(items: Formula) -> bool:
    return _keys(items) is items


def _reached(items: Formula, key: tuple[Formula, ...]) -> Formula:
    """The element with this key."""
    match items.op:
        case Head.LIST:
            return items.args[int(key[0].value) if key else 0]
        case Head.IF if items.args[2] is EMPTY:
            return _reached(items.args[1], key)
        case Head.IF | Head.JOIN:
            return _reached(items.args[int(key[0].value) + (items.op is Head.IF)], key[1:])
        case Head.FOR:
            x = fresh(items.args[0])
            return substituted(_reached(opened(items.args[1], x), key[1:]), x, key[0])
    return key[0]


def _has_keys(items: Formula) -> bool:
    """Whether it is written out down to loops over lists without repeats."""
    if items.op is Head.FOR:
        return items.args[0].op in (Head.RANGE, Head.CHOICES) and _has_keys(items.args[1].args[0])
    if items.op in (Head.IF, Head.JOIN):
        return all(map(_has_keys, items.args[items.op is Head.IF :]))
    return items.op in (Head.LIST, Head.RANGE)


@lru_cache(4096)
def count(items: Formula) -> Formula:
    match items.op:
        case Head.LIST:
            return number(len(items.args))
        case Head.RANGE if natural(items.args[0]):
            return items.args[0]
        case Head.SORT | Head.ARGSORT | Head.REVERSE:
            return count(items.args[0])
        case Head.FOR if _is_map(items):
            return count(items.args[0])
        case Head.IF:
            return choose(items.args[0], count(items.args[1]), count(items.args[2]))
    return Formula(Head.COUNT, _outline(items, None) if items.op in _WRITTEN_OUT else items)


@lru_cache(4096)
def upto(m: Formula) -> Formula:
    """The list 0..m-1."""
    if m.op is Head.NUMBER and m.value <= 4:
        return listed(*map(number, range(int(m.value))))
    if m.op is Head.ADD and m.args[1] is number(-1) and m.args[0] in (N, K):
        return keep(upto(m.args[0]), lambda p: compare(Head.LESS, add(p, ONE), m.args[0]))
    if bound := limit(m):
        return keep(upto(bound), lambda p: compare(Head.LESS, p, m))
    if m.op is Head.ADD and m.args[1] is ONE and (bound := limit(m.args[0])):
        return keep(upto(bound), lambda p: compare(Head.AT_MOST, p, m.args[0]))
    if m.op is Head.COUNT and _has_keys(m.args[0]):
        keys = _keys(m.args[0])
        return mapped(keys, lambda key: Formula(Head.RANK, keys, key))
    return Formula(Head.RANGE, m)


def at(items: Formula, p: Formula) -> Formula:
    if (
        p.op is Head.RANK
        and p.args[1].op is Head.TUPLE
        and items.op in _WRITTEN_OUT
        and _keys(items) is p.args[0]
    ):
        return _reached(items, p.args[1].args)
    if items.op is Head.RANGE and natural(p):
        return p
    if _is_map(items):
        return instance(items.args[1], at(items.args[0], p)).args[0]
    if items.op is Head.LIST and p.op is Head.NUMBER and -len(items.args) <= p.value < len(items.args):
        return items.args[int(p.value)]
    if items.op is Head.IF:
        c, then, otherwise = items.args
        return at(then, p) if otherwise is EMPTY else choose(c, at(then, p), at(otherwise, p))
    if items.op is Head.JOIN and p is number(-1):
        *front, end = items.args
        if end.op is Head.LIST:
            return end.args[-1]
        if end.op is Head.IF:
            return choose(end.args[0], *[at(join(*front, arm), p) for arm in end.args[1:]])
    return Formula(Head.AT, items, p)


def first(items: Formula) -> Formula:
    values = {part.args[0] for part in parts(items) if part.op is Head.LIST and len(part.args) == 1}
    alike = (x for x in values if not x.loose and mapped(items, partial(lambda x, _: x, x)) is items)
    return next(alike, None) or at(items, ZERO)


def last(default: Formula, items: Formula) -> Formula:
    """The last element, or the default if there is none."""
    return at(join(listed(default), items), number(-1))


def sliced(items: Formula, start: Formula, stop: Formula) -> Formula:
    if start in (NONE, ZERO) and stop is NONE:
        return items
    if _has_keys(items) and all(end is NONE or natural(end) for end in (start, stop)):

        def element(p: Formula) -> Formula:
            after = TRUE if start is NONE else compare(Head.AT_MOST, start, p)
            before = TRUE if stop is NONE else compare(Head.LESS, p, stop)
            return choose(both(after, before), listed(at(items, p)), EMPTY)

        return each(upto(count(items)), element)
    if _is_map(items):
        return each(sliced(items.args[0], start, stop), lambda x: instance(items.args[1], x))
    return Formula(Head.SLICE, items, NONE if start is ZERO else start, stop)


def increasing(items: Formula) -> bool:
    """Whether it is a range, perhaps filtered."""
    if (
        items.op is Head.FOR
        and items.args[0].op is Head.RANGE
        and (body := items.args[1].args[0]).op is Head.IF
    ):
        return body.args[1:] == (listed(Formula(Head.BOUND, value=0)), EMPTY)
    return items.op is Head.RANGE


def sort(items: Formula, mode: str) -> Formula:
    if items.op is Head.DISTINCT and items.args[0] in _CLUSTERS_BY_LABELS:
        return _CLUSTERS_BY_LABELS[items.args[0]]
    return items if increasing(items) else Formula(Head.SORT, items, value=mode)


def distinct(items: Formula) -> Formula:
    if items is LABELS:
        return CLUSTERS  # Labels are numbered by first appearance, unless they are of a side.
    plain = increasing(items) or items is EMPTY or (_has_keys(items) and _is_keyed(items))
    return items if plain else Formula(Head.DISTINCT, items)


def as_set(items: Formula) -> Formula:
    """The distinct elements, in some order."""
    return _CLUSTERS_BY_LABELS.get(items) or distinct(items)


def _summands(x: Formula) -> Formula:
    if x.op is Head.IF and ZERO in x.args[1:]:
        return choose(x.args[0], _summands(x.args[1]), _summands(x.args[2]))
    if x.op is Head.COUNT and x.args[0].op in _WRITTEN_OUT:
        return mapped(x.args[0], lambda _: ONE)
    return EMPTY if x is ZERO else x.args[0] if x.op is Head.SUM else listed(x)


def total(items: Formula) -> Formula:
    if items.op is Head.LIST and len(items.args) <= 1:
        return items.args[0] if items.args else ZERO
    terms = each(items, _summands)
    if mapped(terms, lambda _: ONE) is terms:
        return count(terms)
    if terms.op is Head.FOR and terms.args[0] is upto(DIMENSION) and _is_map(terms):
        square = instance(terms.args[1], axis := fresh(terms.args[0])).args[0]
        if square.op is Head.POWER and square.args[1] is TWO and square.args[0].op is Head.SUB:
            ends = square.args[0].args
            if all(
                e.op is Head.COORDINATE and e.args[1] is axis and axis not in e.args[0].free for e in ends
            ):
                return power(distance(ends[0].args[0], ends[1].args[0]), TWO)
    return Formula(Head.SUM, terms)


def mean(items: Formula) -> Formula:
    if items.op is Head.LIST and len(items.args) <= 1:
        return items.args[0] if items.args else NAN
    return Formula(Head.MEAN, items)


def extreme(op: Head, items: Formula, mode: str = "first") -> Formula:
    """The least or the greatest of a list of numbers."""
    if (clusters := _CLUSTERS_BY_LABELS.get(items, items)) in CLUSTERS_OF.values():
        return ZERO if op is Head.MIN else sub(clusters.args[0], ONE)
    if items.op is Head.LIST and len(set(items.args)) == 1:
        return items.args[0]
    if items.op is Head.LIST and items.args and all(x.op is Head.NUMBER for x in items.args):
        return number((min if op is Head.MIN else max)(x.value for x in items.args))
    return Formula(op, items, value=mode)


def fold(x: Formula, state: Formula, start: Formula, step: Formula) -> Formula:
    return Formula(Head.FOLD, x.args[0], start, bind(state, bind(x, step)))


# Substitution, which keeps the normal form

_MAKERS: dict[Head, Callable[..., Formula]] = {
    Head.ADD: add, Head.SUB: sub, Head.MUL: mul, Head.DIV: div, Head.POWER: power, Head.DISTANCE: distance,
    Head.NOT: negate, Head.AND: both, Head.OR: either, Head.IF: choose, Head.SOME: some,
    Head.JOIN: join, Head.RANGE: upto, Head.AT: at, Head.SLICE: sliced, Head.COUNT: count, Head.SUM: total,
    Head.DISTINCT: distinct, Head.MEAN: mean,
}  # fmt: skip


def instance(binder: Formula, x: Formula) -> Formula:
    """The body of a binder for the value x."""
    if x.op is Head.VARIABLE and x.args[0] is not NONE and x.args[0] not in (POINTS, CLUSTERS, CHOICES):
        return opened(binder, x)
    return _rebuilt(binder.args[0], (x,))


def substituted(f: Formula, x: Formula, value: Formula) -> Formula:
    return _rebuilt(bind(x, f).args[0], (value,)) if x in f.free else f


def substituted_all(f: Formula, xs: tuple[Formula, ...], values: tuple[Formula, ...]) -> Formula:
    for x, value in zip(xs, values):
        f = substituted(f, x, value)
    return f


@lru_cache(1 << 14)
def _rebuilt(f: Formula, values: tuple[Formula, ...]) -> Formula:
    if not f.loose:
        return f
    match f.op:
        case Head.BOUND:
            return values[f.value]
        case Head.BIND:
            return bind(x := fresh(), _rebuilt(f.args[0], (x, *values)))
        case Head.FOR:
            return each(_rebuilt(f.args[0], values), lambda x: _rebuilt(f.args[1].args[0], (x, *values)))
        case Head.IF if (c := _rebuilt(f.args[0], values)) in (TRUE, FALSE):
            return _rebuilt(f.args[1 if c is TRUE else 2], values)
    return remade(f, [_rebuilt(part, values) for part in f.args])


def rewritten(formula: Formula, rule: Body) -> Formula:
    """The formula with the rule applied to each part, from the inside out."""

    @cache
    def visit(f: Formula) -> Formula:
        if f.op is Head.FOR:
            return each(visit(f.args[0]), lambda x: visit(instance(f.args[1], x)))
        if f.op is Head.BIND:
            return bind(x := fresh(), visit(opened(f, x)))
        return f if f.op is Head.VARIABLE else rule(remade(f, list(map(visit, f.args))))

    return visit(formula)


def remade(f: Formula, args: list[Formula]) -> Formula:
    """The same operation on other parts."""
    match f.op:
        case Head.LESS | Head.AT_MOST | Head.EQUAL:
            return compare(f.op, *args)
        case Head.GET:
            return get(args[0], f.value)
        case Head.LABEL:
            return label(args[0], f.value)
        case Head.MIN | Head.MAX:
            return extreme(f.op, args[0], f.value)
    return _MAKERS[f.op](*args) if f.op in _MAKERS else Formula(f.op, *args, value=f.value)


MINUS_INFINITY = sub(ZERO, INFINITY)
