"""Sums over points and clusters, and their values in terms of the pair counts.

Whatever an index adds up is a sum of counts. Each counts the ways to choose some points and clusters so that
some ties hold, such as "these two points have one label in a". A cluster's size is a count over one point,
and its square is one over two. Once nothing is left free, a count falls into connected parts, and a part of
one or two points is n or a number of pairs.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import product
from typing import NamedTuple

from axiomatics.comparing.count_polynomials import PAIR_COUNTS, POINT_COUNT, tidy
from axiomatics.expressions import graph
from axiomatics.expressions.graph import MINUS_ONE, NOUGHT, ONE, Node

POINT = "point"
_MOST_TERMS = 4000


class NotCounted(Exception):
    """It is not shown to be a function of the pair counts. The text completes "it ..."."""


@dataclass(frozen=True, eq=False)
class Dummy:
    """A variable that runs over the points, or over the clusters of the side "a" or "b"."""

    over: str


class Tie(NamedTuple):
    """A condition on two dummies.

    "a" or "b": they are, or lie in, one cluster of that side. "point": they are one point. "before": the
    first point has the smaller number. "occupied": a cluster of a and one of b share a point.
    """

    relation: str
    first: Dummy
    second: Dummy


class Count(NamedTuple):
    """The factor, times the number of values of the dummies at which all the ties hold."""

    factor: Node = ONE
    dummies: frozenset[Dummy] = frozenset()
    ties: frozenset[Tie] = frozenset()


Counts = list[Count]


def times(*factors: Counts) -> Counts:
    """The product. A dummy that one factor sums over may be tied in another, but not summed over again."""
    result = [Count()]
    for other in factors:
        if len(result) * len(other) > _MOST_TERMS:
            raise NotCounted("adds up terms with too many cases")
        merged: dict[tuple[frozenset[Dummy], frozenset[Tie]], Node] = {}
        for x, y in product(result, other):
            key = x.dummies | y.dummies, x.ties | y.ties
            merged[key] = tidy(graph.add(merged.get(key, NOUGHT), graph.mul(x.factor, y.factor)))
        result = [Count(factor, *key) for key, factor in merged.items() if factor is not NOUGHT]
    return result


def minus(counts: Counts) -> Counts:
    return times([Count(MINUS_ONE)], counts)


def unless(condition: Counts) -> Counts:
    return [Count(), *minus(condition)]


def settled(counts: Counts) -> Node:
    """The value of a sum in which every dummy is summed over."""
    by_factor: dict[Node, list[Node]] = {}
    for count in times(counts):
        by_factor.setdefault(count.factor, []).append(_ways(count))
    terms = [(factor, tidy(graph.add(*ways))) for factor, ways in by_factor.items()]
    return tidy(graph.add(*(graph.mul(*term) for term in terms if term[1] is not NOUGHT)))


def _classes(dummies: Iterable[Dummy], ties: Iterable[Tie], *relations: str) -> dict[Dummy, frozenset[Dummy]]:
    classes = {dummy: frozenset([dummy]) for dummy in dummies}
    for relation, first, second in ties:
        if relation in relations:
            joined = classes[first] | classes[second]
            classes.update(dict.fromkeys(joined, joined))
    return classes


def _ways(count: Count) -> Node:
    _, dummies, ties = count
    points = [dummy for dummy in dummies if dummy.over == POINT]
    same = _classes(dummies, ties, POINT)
    sides = {side: _classes(dummies, ties, side, POINT) for side in "ab"}
    # A cluster that holds one of the points has just one value, so it drops out.
    if any(x.over != POINT and sides[x.over][x].isdisjoint(points) for x in dummies) or any(
        relation == "occupied" and (sides["a"][row] & sides["b"][column]).isdisjoint(points)
        for relation, row, column in ties
    ):
        raise NotCounted("depends on the number of clusters, or of occupied cells")
    order = {(same[first], same[second]) for relation, first, second in ties if relation == "before"}
    if any((second, first) in order for first, second in order):
        return NOUGHT
    ways = []
    for part in dict.fromkeys(_classes(dummies, ties, "a", "b", POINT, "before").values()):
        members = list({same[x]: x for x in part if x.over == POINT}.values())
        if len(members) > 2:
            raise NotCounted("looks at three or more points at a time")
        first, second = members[0], members[-1]
        in_a, in_b = (second in sides[side][first] for side in "ab")
        kinds = zip(PAIR_COUNTS, product((True, False), repeat=2))
        pairs = graph.add(*(x for x, (a, b) in kinds if a >= in_a and b >= in_b))
        if first is second:
            ways.append(POINT_COUNT)
        elif {(same[first], same[second]), (same[second], same[first])} & order:
            ways.append(pairs)
        else:
            ways.append(graph.add(pairs, pairs, POINT_COUNT))
    return graph.mul(*ways)
