"""A fixed list of inputs that floats hold exactly, for running a model beside the real function."""

from contextlib import suppress
from fractions import Fraction
from functools import cache
from random import Random

from axiomatics.core.distances import Distances, Domain, edges
from axiomatics.core.points import Placement
from axiomatics.expressions.evaluation import Point, exact_matrix
from axiomatics.expressions.exact import Unsure
from axiomatics.expressions.graph import Node
from axiomatics.fixed_n.grounding import unknowns

#: The greatest numerator, and the denominator: by turns full of ties, and free of them.
_GRIDS = ((3, 1), (4000, 64), (8, 2), (1 << 20, 1 << 20))
_COARSE = 300


@cache
def probe(n: int, number: int, domain: Domain, dim: int | None) -> tuple[Distances, Point]:
    """Distances of the domain, or with `dim` points."""
    random, (high, unit) = Random(number), _GRIDS[number % len(_GRIDS)]
    if dim:
        side = max(high, round(n ** (1 / dim)) + 1)
        cells: dict[tuple[Fraction, ...], None] = {}
        while len(cells) < n:
            cells[tuple(Fraction(random.randrange(side), unit) for _ in range(dim))] = None
        d: Distances = Placement(cells)
    else:
        low = (high + 1) // 2 if domain is Domain.METRIC else 1
        d = Distances(Fraction(random.randint(low, high), unit) for _ in edges(n))
    return d, point_at(d)


def point_at(d: Distances) -> Point:
    """The values that a model's variables have on this input."""
    rows, points = exact_matrix(d), d.points if isinstance(d, Placement) else ()
    values = [*(rows[i][j] for i, j in edges(d.n)), *(x for point in points for x in point)]
    return Point(dict(zip(unknowns(d.n, 0, len(points[0]) if points else None).images, values)))


def meets(point: Point, conditions: list[Node]) -> bool:
    with suppress(Unsure):
        return all(point[x] for x in conditions)
    return False


def probe_where(condition: Node, n: int, dim: int) -> Distances | None:
    """Points on a coarse grid that meet the condition. A solver is slow to find any."""
    coarse = (probe(n, 2 * number, Domain.METRIC, dim) for number in range(_COARSE))
    return next((d for d, point in coarse if meets(point, [condition])), None)
