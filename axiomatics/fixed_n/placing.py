"""Solving a condition for the coordinates of points.

On a line, each distance is a sum of gaps between neighbours once the order of the points is known. So the
orders are tried in turn, with the gaps as positive unknowns.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import cache
from itertools import accumulate, permutations

import numpy as np

from axiomatics.core.distances import Distances, edges
from axiomatics.core.points import Placement
from axiomatics.expressions import graph
from axiomatics.expressions.evaluation import Point
from axiomatics.expressions.graph import FALSE, NOUGHT, Node
from axiomatics.expressions.normal import normal
from axiomatics.fixed_n.grounding import Lengths
from axiomatics.fixed_n.reformulation import multiplied_out, without_products
from axiomatics.fixed_n.solving import Portfolio, Solution

#: Off a line z3 rarely decides anything. After a few short tries, the search makes better use of the time.
_MOST_WORK, _TRIES = 100_000, 3
_MOST_ORDERED = 6
_LINEAR_WORK = 20_000_000

#: What each distance and each coordinate is, in one order of the points. It grows into a cache.
Layout = dict[Node, Node]


@cache
def _layouts(d: Lengths, mirrored: bool) -> list[Layout]:
    """The first distances stand for the gaps, and the first coordinate for the leftmost point."""
    gaps, layouts = d.nodes[: d.n - 1], []
    for order in permutations(range(d.n)):
        if mirrored or order[0] < order[-1]:
            spans = (sorted(map(order.index, edge)) for edge in edges(d.n))
            layout = {x: graph.add(*gaps[start:end]) for x, (start, end) in zip(d.nodes, spans)}
            places = accumulate(gaps, graph.add, initial=d.points[0][0])
            layouts.append(layout | {d.points[i][0]: place for i, place in zip(order, places)})
    return layouts


def _laid(condition: Node, layout: Layout) -> Node:
    """Expanded, so that the same condition on the gaps is the same node."""
    return normal(multiplied_out(graph.rewrite(condition, layout), ()))


def embedded(d: Distances, dim: int) -> Placement:
    """Points with about these distances, by classical scaling. Raises InputError if two coincide."""
    unit = max(d.values)
    squares, centring = (
        np.array([[float(x / unit) ** 2 for x in row] for row in d.matrix]),
        np.eye(d.n) - 1 / d.n,
    )
    spreads, axes = np.linalg.eigh(-centring @ squares @ centring / 2)
    points = (axes * np.sqrt(np.maximum(spreads, 0)))[:, ::-1][:, :dim]
    return Placement(
        [*(unit * Fraction(x) for x in point), *[0] * (dim - len(point))] for point in points.tolist()
    )


@dataclass
class Placer:
    solver: Portfolio
    #: Whether each condition on gaps was ruled out, so that it is not asked again.
    _ruled_out: dict[Node, bool] = field(default_factory=lambda: {FALSE: True})
    _failures: int = 0
    #: Whether anything was ruled out here. A proof that rests on that holds in this dimension alone.
    relied_on: bool = False

    def solve(self, condition: Node, lengths: Sequence[Lengths], work: int) -> Solution | bool | None:
        """As `Portfolio.solve`, where the distances are those between the points."""
        found = self._solve(condition, lengths, work)
        self.relied_on |= found is False
        return found

    def _solve(self, condition: Node, lengths: Sequence[Lengths], work: int) -> Solution | bool | None:
        if len(lengths) not in (1, 2) or len(lengths[0].points[0]) > 1 or lengths[0].n > _MOST_ORDERED:
            return self._unordered(condition, lengths, min(work, _MOST_WORK))
        for laid, layouts in self._open_orders(graph.expand(condition), lengths):
            found = False if self._is_ruled_out(laid, lengths) else self.solver.solve(laid, work)
            if isinstance(found, dict):
                places = {x: layout[x] for d, layout in zip(lengths, layouts) for x in d.images}
                point = Point({x: found.get(x, Fraction(1)) for x in graph.variables(*places.values())})
                return found | {x: point[place] for x, place in places.items()}
            if found is None:
                return None
            self._ruled_out[laid] = True
        return False

    def _unordered(self, condition: Node, lengths: Sequence[Lengths], work: int) -> Solution | bool | None:
        if self._failures >= _TRIES:
            return None
        placed = graph.all_of([condition, *(d.placed() for d in lengths)])
        found = self._in_a_row(condition, lengths, work) or self.solver.solve(placed, work, slack=0)
        self._failures += found is None
        return found

    def _in_a_row(self, condition: Node, lengths: Sequence[Lengths], work: int) -> Solution | None:
        """A solution with all points on the first axis, where the distances are linear."""
        rest = {x: NOUGHT for d in lengths for point in d.points for x in point[1:]}
        rows = (replace(d, points=tuple(point[:1] for point in d.points)).placed() for d in lengths)
        found = self.solver.solve(
            graph.all_of([graph.substitute(graph.expand(condition), rest), *rows]), work, slack=0
        )
        return found if isinstance(found, dict) else None

    def _open_orders(
        self, condition: Node, lengths: Sequence[Lengths]
    ) -> Iterator[tuple[Node, list[Layout]]]:
        """The condition in each order of the points. Orders often give the same one, which is asked once."""
        used, own = set(graph.variables(condition)), set(lengths[0].images)
        first, *others = (_layouts(d, any(x in used for (x,) in d.points)) for d in lengths)
        alone = graph.all_of(x for x in graph.conjuncts(condition) if own.issuperset(graph.variables(x)))
        for layout in first:
            self.solver.clock.check()
            if not self._is_ruled_out(_laid(alone, layout), lengths[:1]):
                laid = _laid(condition, layout)
                yield from (
                    [(laid, [layout])] if not others else ((_laid(laid, x), [layout, x]) for x in others[0])
                )

    def _is_ruled_out(self, condition: Node, lengths: Sequence[Lengths]) -> bool:
        """Whether it fails even with each product of gaps as an unknown of its own."""
        if condition not in self._ruled_out:
            gaps = tuple(x for d in lengths for x in d.nodes[: d.n - 1])
            relaxed = without_products(normal(multiplied_out(condition, gaps)))
            self._ruled_out[condition] = self.solver.impossible(relaxed, _LINEAR_WORK)
        return self._ruled_out[condition]
