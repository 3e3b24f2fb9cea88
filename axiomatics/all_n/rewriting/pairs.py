"""Sums over all pairs of points, as a part within clusters and a part between them.

Each part is written in one standard way, so that a sum which the code computes twice is seen to be one sum.
"""

from dataclasses import dataclass, replace

from axiomatics.all_n.reader import building as b
from axiomatics.derivations.entailment import entails, not_, relates_names, together
from axiomatics.derivations.formula import (
    CLUSTERS,
    EMPTY,
    POINTS,
    TRUE,
    ZERO,
    Formula,
    Head,
    conjuncts,
    opened,
    parts,
)
from axiomatics.derivations.trimmed_sums import trimmed_sum


@dataclass(frozen=True)
class _Pairs:
    """The term for each i and j that meet the conditions. It mentions them only as d(i, j)."""

    i: Formula
    j: Formula
    conditions: tuple[Formula, ...]
    term: Formula

    def given(self, *conditions: Formula) -> "_Pairs":
        return replace(self, conditions=(*self.conditions, *conditions))

    def shows(self, claim: Formula) -> bool:
        return entails(self.conditions, claim)

    def same_as(self, other: "_Pairs") -> bool:
        return all(map(self.shows, other.conditions)) and all(map(other.shows, self.conditions))

    @property
    def items(self) -> Formula:
        return b.loop(self.i, b.loop(self.j, b.choose(b.both(*self.conditions), b.listed(self.term), EMPTY)))


def split_by_cluster(formula: Formula) -> Formula:
    """The formula itself, unless it sums or sorts distances of both kinds together."""
    mixed = []

    def rule(f: Formula) -> Formula:
        if f.op is Head.SUB and (split := _range_of_sums(*f.args)):
            return split
        if f.op is Head.EQUAL and (split := _range_of_sums(*f.args) or _range_of_sums(*f.args[::-1])):
            return b.compare(Head.EQUAL, split, ZERO)
        if f.op is Head.DIV and all(x.op is Head.DIV and b.natural(x.args[1]) for x in f.args):
            (top, size), (bottom, other_size) = (x.args for x in f.args)
            return b.mul(b.div(top, bottom), b.div(other_size, size))  # The counts stay out of the lemma.
        if f.op is Head.MEAN and _standard(f.args[0], summed=False):
            return Formula(Head.DIV, rule(Formula(Head.SUM, f.args[0])), rule(b.count(f.args[0])))
        if f.op not in (Head.SUM, Head.COUNT, Head.SORT):
            return f
        given = f.args[0].args if f.args[0].op is Head.JOIN else f.args
        found = [_standard(items, f.op is Head.SUM) for items in given]
        lists = [part for known in found for part in known or ()]
        if not all(found) or (f.op is Head.SORT and any(times > 1 for times, _ in lists)):
            return f
        mixed.append(len(lists) > 1 and f.op is not Head.COUNT)
        if f.op is Head.SORT:
            # With a NaN the order could matter, and a distance is none.
            plain = all(x.op is Head.DISTANCE for x in parts(f) if x.op not in _STRUCTURE)
            return Formula(f.op, b.join(*[items for _, items in lists]), value=f.value) if plain else f
        whole = ZERO
        for times, items in lists:
            whole = b.add(whole, b.mul(b.number(times), b.remade(f, [items])))
        return whole

    found = b.rewritten(formula, rule)
    return found if any(mixed) else formula


def _range_of_sums(greatest: Formula, least: Formula) -> Formula | None:
    """The sum of the m greatest less that of the m least, by way of the sum of the m in the first list."""
    high, low = trimmed_sum(greatest), trimmed_sum(least)
    if high and low and high.greatest and high[:2] == low[:2] and not low.greatest:
        own = Formula(Head.SUM, low.own)
        return b.add(b.sub(greatest, own), b.sub(own, least))
    return None


def _opened(items: Formula) -> _Pairs | None:
    """Nested loops over two points and their clusters, as loops over the points alone."""
    names: list[Formula] = []
    conditions: list[Formula] = []
    while items.op is Head.FOR or (items.op is Head.IF and items.args[2] is EMPTY):
        if items.op is Head.FOR:
            names.append(b.fresh(items.args[0]))
        conditions += conjuncts(items.args[0]) if items.op is Head.IF else ()
        items = opened(items.args[1], names[-1]) if items.op is Head.FOR else items.args[1]
    points = [x for x in names if x.args[0] is POINTS]
    if items.op is not Head.LIST or len(items.args) != 1 or len(points) != 2:
        return None
    whole = b.tupled(b.both(*conditions), items.args[0])
    for c in (x for x in names if x not in points):
        member = next((i for i in points if Formula(Head.EQUAL, b.label(i), c) in conditions), None)
        if member is None or c.args[0] is not CLUSTERS:
            return None
        whole = b.substituted(whole, c, b.label(member))
    (i, j), (test, term) = points, whole.args
    named = all(relates_names(c.args[0] if c.op is Head.NOT else c) or c is TRUE for c in conjuncts(test))
    rest = b.rewritten(term, lambda f: ZERO if f.op is Head.DISTANCE and set(f.args) == {i, j} else f)
    if not named or rest.free & {i, j}:
        return None
    return _Pairs(
        i,
        j,
        tuple(conjuncts(test)),
        b.rewritten(term, lambda f: b.distance(i, j) if f is b.distance(j, i) else f),
    )


def _standard(items: Formula, summed: bool) -> list[tuple[int, Formula]] | None:
    """Lists, each with how often it counts, that have the same terms, or if `summed` all but zeros."""
    if (pairs := _opened(items)) is None:
        return None
    i, j, found = pairs.i, pairs.j, []
    before, differ = b.compare(Head.LESS, i, j), not_(b.compare(Head.EQUAL, i, j))
    if not pairs.shows(differ) and not (summed and b.substituted(pairs.term, j, i) is ZERO):
        return None
    pairs, blank = pairs.given(differ), replace(pairs, conditions=())
    outer = [x for c in pairs.conditions for x in c.free if x.args[0] is CLUSTERS]
    for side in (together(i, j), not_(together(i, j))):
        part = pairs.given(side)
        if part.shows(b.FALSE):
            continue
        halves = [before, b.compare(Head.LESS, j, i)]
        halves += [b.compare(Head.LESS, b.label(i), b.label(j))] * (side.op is Head.NOT)
        if any(part.same_as(blank.given(half, side)) for half in halves):
            found.append((1, blank.given(before, side).items))
        elif part.same_as(blank.given(differ, side)):
            found.append((2, blank.given(before, side).items))
        elif outer and part.same_as(
            row := blank.given(b.compare(Head.EQUAL, b.label(i), outer[0]), side, differ)
        ):
            found.append((1, row.items))
        else:
            return None
    return found


_STRUCTURE = (
    Head.SORT, Head.FOR, Head.BIND, Head.BOUND, Head.VARIABLE, Head.IF, Head.LIST, Head.JOIN, Head.RANGE,
    Head.N, Head.K, Head.LABEL, Head.EQUAL, Head.LESS, Head.NOT, Head.AND,
)  # fmt: skip
