"""Solving a condition for the coordinates of points."""

from collections.abc import Sequence

from axiomatics.expressions import graph
from axiomatics.expressions.graph import Node
from axiomatics.fixed_n.grounding import Lengths
from axiomatics.fixed_n.solving import Portfolio, Solution

#: Off a line z3 rarely decides anything, and the search makes better use of the time.
_MOST_WORK = 200_000


def solve_among_points(
    solver: Portfolio, condition: Node, lengths: Sequence[Lengths], work: int
) -> Solution | bool | None:
    """As `Portfolio.solve`, where the distances are those between the points."""
    placed = graph.all_of([condition, *(d.placed() for d in lengths)])
    return solver.solve(placed, min(work, _MOST_WORK))
