"""What follows from conditions on points and clusters, in every non-trivial partition.

This is a tableau. It knows equality and order of points and of clusters, that no cluster is empty, and that
some two points are together and some two apart. Any other condition is an unanalysed proposition. Where it
runs out of steps it answers "does not follow", which is always safe.
"""

import math
from functools import lru_cache

from axiomatics.derivations.formula import (
    CHOICES,
    CLUSTERS,
    EMPTY,
    FALSE,
    ONE,
    POINTS,
    TRUE,
    Formula,
    Head,
    bind,
    number,
    opened,
    parts,
    variable,
)

_STEPS = 300
#: Two points in one cluster, the lesser first, and two in different clusters. Any such pairs will do.
SOME_TOGETHER, SOME_APART = (
    (variable(f"{name} 1", POINTS), variable(f"{name} 2", POINTS)) for name in ("together", "apart")
)


def not_(c: Formula) -> Formula:
    return c.args[0] if c.op is Head.NOT else Formula(Head.NOT, c)


def exists(x: Formula, condition: Formula) -> Formula:
    return Formula(
        Head.SOME, Formula(Head.FOR, x.args[0], bind(x, Formula(Head.IF, condition, _UNIT, EMPTY)))
    )


def together(i: Formula, j: Formula) -> Formula:
    return Formula(Head.EQUAL, _label(i), _label(j))


def _label(i: Formula) -> Formula:
    return Formula(Head.LABEL, i)


def _among(t: Formula) -> Formula | None:
    """POINTS or CLUSTERS, if the term's form shows it to be one of them."""
    if t.op is Head.VARIABLE and t.args[0] in (POINTS, CLUSTERS):
        return t.args[0]
    return (
        CLUSTERS
        if t.op is Head.LABEL
        else POINTS
        if t.op is Head.PICK and _among(t.args[1]) is CLUSTERS
        else None
    )


def relates_names(c: Formula) -> bool:
    """Whether it compares two points, or two clusters."""
    comparison = c.op in (Head.EQUAL, Head.LESS, Head.AT_MOST)
    return comparison and _among(c.args[0]) is _among(c.args[1]) is not None


def _at_least(items: Formula, m: int) -> Formula:
    if m <= 1:
        return TRUE if m <= 0 else Formula(Head.SOME, items)
    unanalysed = Formula(Head.TUPLE, items, number(m))
    body = items.args[1].args[0] if items.op is Head.FOR and items.args[0] is POINTS else EMPTY
    if m > 2 or body.op is not Head.IF or body.args[1:] != (_UNIT, EMPTY):
        return Formula(Head.AND, _at_least(items, min(m - 1, 2)), unanalysed)
    i, j = (variable(f"{name} of {len(items.free)}", POINTS) for name in ("first", "second"))
    tests = [opened(items.args[1], x).args[0] for x in (i, j)]
    return exists(
        i, Formula(Head.AND, tests[0], exists(j, Formula(Head.AND, tests[1], Formula(Head.LESS, i, j))))
    )


@lru_cache(1 << 14)
def _plain(c: Formula) -> Formula:
    """An equivalent condition whose head the tableau knows, if there is one."""
    if c.op is Head.IF:
        test, then, otherwise = c.args
        return Formula(Head.OR, Formula(Head.AND, test, then), Formula(Head.AND, not_(test), otherwise))
    if c.op is Head.SOME and (items := c.args[0]).op is not Head.FOR:
        inner = [Formula(Head.SOME, part) for part in items.args]
        match items.op:
            case Head.LIST:
                return TRUE if items.args else FALSE
            case Head.IF:
                return (
                    Formula(Head.AND, items.args[0], inner[1])
                    if items.args[2] is EMPTY
                    else _plain(Formula(Head.IF, items.args[0], *inner[1:]))
                )
            case Head.JOIN | Head.SORT | Head.ARGSORT | Head.REVERSE | Head.DISTINCT:
                return Formula(Head.OR, *inner)
        return TRUE if items in (POINTS, CLUSTERS, CHOICES) else c
    if c.op is Head.AT_MOST and relates_names(c):
        return not_(Formula(Head.LESS, *c.args[::-1]))
    if c.op in (Head.LESS, Head.AT_MOST, Head.EQUAL) and {x.op for x in c.args} == {Head.COUNT, Head.NUMBER}:
        size, bound = c.args if c.args[0].op is Head.COUNT else c.args[::-1]
        reaches, exceeds = (
            _at_least(size.args[0], m) for m in (math.ceil(bound.value), math.floor(bound.value) + 1)
        )
        if c.op is Head.EQUAL:
            return Formula(Head.AND, reaches, not_(exceeds))
        if size is c.args[0]:
            return Formula(Head.NOT, reaches if c.op is Head.LESS else exceeds)
        return _plain(exceeds if c.op is Head.LESS else reaches)
    return c


class _Branch:
    def __init__(self, earlier: "_Branch | None" = None) -> None:
        self.merged: dict[Formula, Formula] = dict(earlier.merged) if earlier else {}
        self.literals: dict[Formula, bool] = dict(earlier.literals) if earlier else {}
        self.terms: list[Formula] = list(earlier.terms) if earlier else []
        self.waiting: list[Formula] = list(earlier.waiting) if earlier else []
        self.clash = False

    def name(self, t: Formula) -> Formula:
        if t.op in (Head.LABEL, Head.PICK):
            t = Formula(t.op, *map(self.name, t.args))
        while t in self.merged:
            t = self.merged[t]
        return t

    def merge(self, a: Formula, b: Formula) -> None:
        labels = [self.name(_label(x)) for x in (a, b)] if _among(a) is POINTS else []
        if self.name(a) is not self.name(b):
            self.merged[self.name(a)] = self.name(b)
        for old in labels:
            self.merge(_label(b), old)

    def meet(self, t: Formula) -> None:
        if t not in self.terms:
            self.terms.append(t)
            if t.op is Head.PICK:
                self.merge(_label(t), t.args[1])
            if t.op is Head.VARIABLE and _among(t) is CLUSTERS:
                self.meet(member := variable(f"member {len(self.terms)}", POINTS))
                self.merge(_label(member), t)

    def assume(self, c: Formula, holds: bool = True) -> None:
        c = _plain(c)
        if c.op is Head.NOT:
            self.assume(c.args[0], not holds)
        elif c.op is (Head.AND if holds else Head.OR):
            for part in c.args:
                self.assume(part, holds)
        elif c.op in (Head.AND, Head.OR):
            self.waiting.append(c if holds else Formula(Head.OR, *map(not_, c.args)))
        elif relates_names(c) and (c.op is Head.EQUAL) == holds:
            if holds:
                self.merge(*c.args)
            else:
                self.waiting.append(
                    Formula(Head.OR, Formula(Head.LESS, *c.args[::-1]), Formula(Head.EQUAL, *c.args))
                )
        else:
            self.clash |= self.literals.setdefault(c, holds) != holds or c is (FALSE if holds else TRUE)
            if c.op is Head.SOME and c.args[0].op is Head.FOR:
                over, body = c.args[0].args
                if holds:
                    self.meet(x := variable(f"witness {len(self.terms)}", over))
                    self.assume(Formula(Head.SOME, opened(body, x)))
                else:
                    self.waiting.append(not_(c))

    def settle(self) -> None:
        known = [(c.op, *map(self.name, c.args)) for c in self.literals if relates_names(c)]
        self.unequal = {pair for _, a, b in known for pair in ((a, b), (b, a))}
        self.less = {(a, b) for op, a, b in known if op is Head.LESS}
        self.clash |= any(a is b for a, b in self.unequal) or any((b, a) in self.less for a, b in self.less)
        points = [t for t in self.terms if _among(t) is POINTS]
        self.examples = {
            POINTS: list({self.name(t): t for t in points}.values()),
            CLUSTERS: list({self.name(_label(t)): _label(t) for t in points}.values()),
            CHOICES: [variable("any choice", CHOICES)],
        }

    def missing(self, c: Formula, holds: bool = True) -> list[Formula] | None:
        """The comparisons to decide before c has this truth value, or None if no way is seen."""
        c = _plain(c)
        if c.op is Head.NOT:
            return self.missing(c.args[0], not holds)
        if c.op is (Head.AND if holds else Head.OR):
            needed: list[Formula] = []
            for part in c.args:
                if (more := self.missing(part, holds)) is None:
                    return None
                needed += more
            return needed
        if relates_names(c):
            a, b = map(self.name, c.args)
            if c.op is Head.LESS:
                value = True if (a, b) in self.less else False if a is b or (b, a) in self.less else None
            else:
                apart = _among(a) is POINTS and (self.name(_label(a)), self.name(_label(b))) in self.unequal
                value = True if a is b else False if apart or (a, b) in self.unequal else None
            return [c] if value is None else [] if value == holds else None
        if c is (TRUE if holds else FALSE) or self.literals.get(c) == holds:
            return []
        ways = c.args if c.op in (Head.AND, Head.OR) else ()
        if holds and c.op is Head.SOME and c.args[0].op is Head.FOR:
            ways = tuple(_instance(c, t) for t in self.examples.get(c.args[0].args[0], ()))
        best = None
        for way in ways:
            if (found := self.missing(way, holds)) is not None and (best is None or len(found) < len(best)):
                best = found
            if best == []:
                break
        return best


@lru_cache(1 << 14)
def _instance(c: Formula, t: Formula) -> Formula:
    return Formula(Head.SOME, opened(c.args[0].args[1], t))


def _closes(branch: _Branch, steps: list[int]) -> bool:
    branch.settle()
    steps[0] -= 1
    if branch.clash or steps[0] < 0:
        return branch.clash
    against = [needed for c in branch.waiting if (needed := branch.missing(c, False)) is not None]
    if [] in against:
        return True
    if split := next((c for c in branch.waiting if c.op is Head.OR and branch.missing(c) != []), None):
        branch.waiting.remove(split)
    elif against:
        split = Formula(Head.OR, test := min(against, key=len)[0], not_(test))
    else:
        return False
    for case in split.args:
        (further := _Branch(branch)).assume(case)
        if not _closes(further, steps):
            return False
    return True


@lru_cache(1 << 12)
def entails(conditions: tuple[Formula, ...], claim: Formula) -> bool:
    branch = _Branch()
    (u, v), (x, y) = SOME_TOGETHER, SOME_APART
    everything = (Formula(Head.LESS, u, v), together(u, v), not_(together(x, y)), *conditions, not_(claim))
    for t in parts(*everything):
        if not t.loose and _among(t):
            branch.meet(t)
    for c in everything:
        branch.assume(c)
    return _closes(branch, [_STEPS])


_UNIT = Formula(Head.LIST, ONE)
