"""Squared distances between centroids, in terms of the distances between points.

For lists of points A and B, write gap(A, B) for the squared distance between their centroids. Then

    gap(A, B) = mean d²(A, B) - mean d²(A, A) / 2 - mean d²(B, B) / 2,
    the sum of gap(i, A) over i in A = the sum of d² over the pairs in A / |A|,
    the sum of |A| gap(A, all) over clusters = the sum of |A| |B| gap(A, B) over pairs of clusters / n,

and the total sum of squares is that within clusters plus that between. All this holds among points only.
"""

from collections.abc import Callable
from functools import cache

from axiomatics.all_n.reader import building as b
from axiomatics.derivations.formula import (
    CLUSTERS,
    DIMENSION,
    EMPTY,
    POINTS,
    ZERO,
    Formula,
    Head,
    K,
    N,
    parts,
)

_AXES = b.upto(DIMENSION)


class _OtherShape(Exception):
    pass


def in_distances(formula: Formula) -> Formula:
    """The formula with no coordinates, or the formula itself if some would remain."""
    if not _has(formula, Head.COORDINATE):
        return formula
    found = b.rewritten(b.rewritten(formula, _rule), _expanded)
    return formula if _has(found, Head.COORDINATE) else found


def _has(f: Formula, op: Head) -> bool:
    return any(part.op is op for part in parts(f))


def _gap(one: Formula, other: Formula) -> Formula:
    """It stands in the formula only until `_expanded`."""
    return Formula(
        Head.APPLY, *sorted((one, other), key=lambda x: (x.op is not Head.LIST, x is POINTS)), value="gap"
    )


def _is_gap(f: Formula) -> bool:
    return f.op is Head.APPLY and f.value == "gap"


def _squares(one: Formula, other: Formula) -> Formula:
    return b.each(one, lambda i: b.mapped(other, lambda j: b.power(b.distance(i, j), b.TWO)))


def _expanded(f: Formula) -> Formula:
    if not _is_gap(f):
        return f
    spreads = [ZERO if points.op is Head.LIST else b.mean(_squares(points, points)) for points in f.args]
    gap = b.sub(b.mean(_squares(*f.args)), b.div(b.add(*spreads), b.TWO))
    return b.extreme(Head.MAX, b.listed(ZERO, gap), "nan")  # It is never negative, and this says so.


def _scatter(points: Formula) -> Formula:
    return b.div(b.total(_squares(points, points)), b.mul(b.TWO, b.count(points)))


@cache
def _within() -> Formula:
    return b.total(b.mapped(CLUSTERS, lambda c: _scatter(b.members(c))))


@cache
def _between() -> Formula:
    def term(c: Formula, e: Formula) -> Formula:
        one, other = b.members(c), b.members(e)
        weighted = b.mul(b.mul(b.count(one), b.count(other)), _gap(one, other))
        return b.choose(b.compare(Head.LESS, c, e), b.listed(weighted), EMPTY)

    return b.div(b.total(b.each(CLUSTERS, lambda c: b.each(CLUSTERS, lambda e: term(c, e)))), N)


def _rule(f: Formula) -> Formula:
    if (
        f.op is Head.POWER
        and f.args[1] is b.TWO
        and f.args[0].args[1:] == (b.HALF,)
        and f.args[0].op is Head.POWER
    ):
        return f.args[0].args[0] if _is_gap(f.args[0].args[0]) else f
    if f.op is Head.SUB and f.args == (b.add(_within(), _between()), _within()):
        return _between()
    if f.op not in (Head.SUM, Head.MEAN):
        return f
    terms = _each_loop(_each_loop(f.args[0], _over_axes), _about_a_centroid)
    if terms is f.args[0]:
        return f
    return b.total(terms) if f.op is Head.SUM else b.div(b.total(terms), b.count(f.args[0]))


def _each_loop(items: Formula, replace: Callable[[Formula], Formula]) -> Formula:
    """The list with each outermost loop that fits replaced by one of the same sum."""
    if items.op is Head.JOIN:
        return b.join(*[_each_loop(part, replace) for part in items.args])
    if items.op is Head.IF:
        return b.choose(items.args[0], *[_each_loop(part, replace) for part in items.args[1:]])
    if items.op is not Head.FOR:
        return items
    try:
        return replace(items)
    except _OtherShape:
        return b.each(items.args[0], lambda x: _each_loop(b.instance(items.args[1], x), replace))


def _over_axes(loop: Formula) -> Formula:
    axis = b.fresh(_AXES)

    def terms(items: Formula) -> Formula:
        if axis in b.mapped(items, lambda _: ZERO).free:
            raise _OtherShape
        return b.mapped(items, summed)

    def summed(term: Formula) -> Formula:
        weight, core = _weighted(term, axis)
        if core.op in (Head.SUM, Head.MEAN):
            return b.mul(weight, _rule(b.remade(core, [terms(core.args[0])])))
        if core.op is not Head.POWER or core.args[1] is not b.TWO or core.args[0].op is not Head.SUB:
            raise _OtherShape
        one, other = map(points, core.args[0].args)
        plain = one.op is other.op is Head.LIST
        return b.mul(weight, _squares(one, other).args[0] if plain else _gap(one, other))

    def points(centroid: Formula) -> Formula:
        found = b.mapped(centroid.args[0], point) if centroid.op is Head.MEAN else b.listed(point(centroid))
        if axis in found.free or (centroid.op is Head.MEAN and found.op is Head.LIST):
            raise _OtherShape
        return found

    def point(coordinate: Formula) -> Formula:
        if coordinate.op is not Head.COORDINATE or coordinate.args[1] is not axis:
            raise _OtherShape
        return coordinate.args[0]

    if loop.args[0] is not _AXES:
        raise _OtherShape
    return terms(b.instance(loop.args[1], axis))


def _weighted(term: Formula, x: Formula | None = None) -> tuple[Formula, Formula]:
    """A finite factor in which the variable does not occur, and the rest."""
    if term.op is Head.MUL:
        for factor, rest in (term.args, term.args[::-1]):
            if x not in factor.free and (factor.op is Head.NUMBER or b.natural(factor)):
                weight, core = _weighted(rest, x)
                return b.mul(factor, weight), core
    if term.op is Head.DIV and x not in term.args[1].free and _positive(term.args[1]):
        weight, core = _weighted(term.args[0], x)
        return b.div(weight, term.args[1]), core
    return b.ONE, term


def _positive(f: Formula) -> bool:
    return f in (N, K) or (f.op is Head.COUNT and b.cluster_of(f.args[0], b.ONE) is not None)


def _about_a_centroid(loop: Formula) -> Formula:
    """The terms of the sum of squares within one cluster or all, between the clusters, or in total."""
    x = b.fresh(loop.args[0])
    body = b.instance(loop.args[1], x)
    term = body.args[1] if body.op is Head.IF and body.args[2] is EMPTY else body
    if term.op is not Head.LIST or len(term.args) != 1:
        raise _OtherShape
    over, (weight, gap) = (
        b.each(loop.args[0], lambda y: b.substituted(b.mapped(body, lambda _: x), x, y)),
        _weighted(term.args[0]),
    )
    if over is CLUSTERS and (weight, gap) == (b.count(b.members(x)), _gap(b.members(x), POINTS)):
        return b.listed(_between())
    if loop.args[0] is POINTS and x not in weight.free:
        own = b.members(b.label(x))
        if gap is _gap(b.listed(x), over) and (over is POINTS or b.cluster_of(over)):
            return b.listed(b.mul(weight, b.add(_within(), _between()) if over is POINTS else _scatter(over)))
        if over is POINTS and gap in (_gap(b.listed(x), own), _gap(own, POINTS)):
            return b.listed(b.mul(weight, _between() if gap.args[1] is POINTS else _within()))
    raise _OtherShape
