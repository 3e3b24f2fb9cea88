"""Closed forms for the variables that a loop only adds to, appends to, lowers, raises or overwrites."""

from collections.abc import Callable, Iterator
from functools import partial

from axiomatics.all_n.reader import building as b
from axiomatics.derivations.formula import EMPTY, NONE, ONE, TRUE, ZERO, Formula, Head, parts

#: For a new value, the list of what one round contributes, given the same for the older values inside it.
Pattern = Callable[[Formula, Callable[[Formula], Formula], Callable[[Formula], bool]], Formula]


class _OtherPattern(Exception):
    pass


def closed_form(steps: Formula, old: Formula, start: Formula, carried: frozenset[Formula]) -> Formula | None:
    """The variable's last value. `steps` lists its new value in each round, in terms of `old`.

    `carried` holds the variables that stand for the loop's state. No contribution may depend on them.
    """
    for pattern, finish in _patterns():
        if (terms := _contributions(steps, old, pattern, carried)) is not None:
            return finish(start, terms)
    return _least_so_far(steps, old, start, carried) if old.op is Head.VARIABLE else None


def _contributions(
    steps: Formula, old: Formula, pattern: Pattern, carried: frozenset[Formula]
) -> Formula | None:
    def holds_old(f: Formula) -> bool:
        return bool(f.free & carried) and old in parts(f)

    def terms(new: Formula) -> Formula:
        if new is old:
            return EMPTY
        if new.op is Head.IF and holds_old(new):
            return b.choose(new.args[0], terms(new.args[1]), terms(new.args[2]))
        return pattern(new, terms, holds_old)

    try:
        found = b.each(steps, terms)
    except _OtherPattern:
        return None
    return None if found.free & carried else found


def _patterns() -> Iterator[tuple[Pattern, Callable[[Formula, Formula], Formula]]]:
    yield _added, lambda start, terms: b.add(start, b.total(terms))
    yield _appended, b.join
    for op in (Head.MIN, Head.MAX):
        for mode in ("first", "last", "nan"):
            yield partial(_extreme, op, mode), partial(_extreme_of, op, mode)
    yield partial(_flag, Head.OR), lambda start, terms: b.either(start, b.some(terms))
    yield partial(_flag, Head.AND), lambda start, terms: b.both(start, b.negate(b.some(terms)))
    yield lambda new, *_: b.listed(new), b.last


def _added(
    new: Formula, terms: Callable[[Formula], Formula], holds_old: Callable[[Formula], bool]
) -> Formula:
    if new.op is Head.SUB:
        return b.join(terms(new.args[0]), b.listed(b.sub(ZERO, new.args[1])))
    if new.op is not Head.ADD:
        raise _OtherPattern
    earlier, term = new.args if holds_old(new.args[0]) else new.args[::-1]
    return b.join(terms(earlier), b.listed(term))


def _appended(new: Formula, terms: Callable[[Formula], Formula], _: object) -> Formula:
    if new.op is not Head.JOIN:
        raise _OtherPattern
    return b.join(terms(new.args[0]), *new.args[1:])


def _extreme(
    op: Head,
    mode: str,
    new: Formula,
    terms: Callable[[Formula], Formula],
    holds_old: Callable[[Formula], bool],
) -> Formula:
    if new.op is not op:
        raise _OtherPattern
    first, *rest = new.args[0].args if new.args[0].op is Head.JOIN else new.args
    if first.op is not Head.LIST or not first.args:
        raise _OtherPattern
    values, found = first.args, new.value
    if len(values) == 2 and not rest and holds_old(values[1]):
        values, found = values[::-1], {"first": "last", "last": "first"}.get(found, found)
    if found != mode:
        raise _OtherPattern
    return b.join(terms(values[0]), b.listed(*values[1:]), *rest)


def _extreme_of(op: Head, mode: str, start: Formula, terms: Formula) -> Formula:
    return b.extreme(op, b.join(b.listed(start), terms), mode)


def _flag(
    op: Head, new: Formula, terms: Callable[[Formula], Formula], holds_old: Callable[[Formula], bool]
) -> Formula:
    """The rounds that set a truth value, for OR, or that clear it, for AND."""
    earlier = [part for part in new.args if holds_old(part)]
    if new.op is not op or len(earlier) != 1:
        raise _OtherPattern
    tests = [part if op is Head.OR else b.negate(part) for part in new.args if part is not earlier[0]]
    if new.args[0] is earlier[0]:
        return b.join(terms(earlier[0]), b.choose(b.either(*tests), b.listed(ONE), EMPTY))
    if new.args[-1] is not earlier[0]:
        raise _OtherPattern
    return b.choose(b.either(*tests), b.listed(ONE), terms(earlier[0]))


def _least_so_far(
    steps: Formula, old: Formula, start: Formula, carried: frozenset[Formula]
) -> Formula | None:
    """For `if best is None or x < best: best = x`, and the like with the greatest."""
    some_number = Formula(Head.MEAN, old)
    if_number, if_none = (b.substituted(steps, old, x) for x in (some_number, NONE))
    for op in (Head.MIN, Head.MAX):
        pattern = partial(_extreme, op, "first")

        def alone(terms: Formula, op: Head = op) -> Formula:
            if terms.op is Head.IF:
                return b.choose(terms.args[0], alone(terms.args[1]), alone(terms.args[2]))
            return b.choose(b.some(terms), b.extreme(op, terms), NONE)

        def first_round(new: Formula, pattern: Pattern = pattern) -> Formula:
            return alone(_contributions(b.listed(new), some_number, pattern, carried) or EMPTY)

        terms = _contributions(if_number, some_number, pattern, carried)
        if terms is not None and b.mapped(if_number, first_round) is if_none:
            unset = b.compare(Head.EQUAL, start, NONE)
            return (
                alone(terms)
                if unset is TRUE
                else b.choose(unset, alone(terms), _extreme_of(op, "first", start, terms))
            )
    return None
