"""The distance functions and partitions of a proof step, as tables with an entry for each two points."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from itertools import product

from axiomatics.axioms.terms import Sort
from axiomatics.core.distances import Distances
from axiomatics.core.partitions import Partition
from axiomatics.kernel.points import Point, Sign, StepPoints
from axiomatics.solvers.signature import both, either, equal, negation, number


@dataclass(frozen=True)
class PairTable:
    """Its term, its number of points, and its entry: a distance, or whether two points are together."""

    name: str
    sort: Sort
    size: int | None
    entry: Callable[[Point, Point], str]


def unknown_distances(points: StepPoints, name: str) -> PairTable:
    """Symmetric, zero from a point to itself, and otherwise positive."""
    call, state = points.signature.call, points.signature.state

    def at(*pair: Point) -> str:
        return call("at", "at", "Real", (name, "Distance"), *((points.spelled(i), "Point") for i in pair))

    @cache
    def distance(i: Point, j: Point) -> str:
        if i == j:
            return "0.0"
        i, j = sorted((i, j), key=str)
        value, coincide = at(i, j), points.same(i, j)
        state(either((coincide, f"(> {value} 0.0)")))
        if coincide != "false":
            state(both((equal(value, at(j, i)), either((negation(coincide), equal(value, "0.0"))))))
        return value

    return PairTable(name, Sort.DISTANCE, points.n, distance)


def unknown_partition(points: StepPoints, name: str, size: int | None) -> PairTable:
    """Points are together when they have the same label, which makes that an equivalence relation."""

    @cache
    def label(i: Point) -> str:
        args = (name, "Partition"), (points.spelled(i), "Point")
        return points.signature.call("cluster", "cluster", "Cluster", *args)

    return PairTable(name, Sort.PARTITION, size, cache(lambda i, j: equal(label(i), label(j))))


def given_table(points: StepPoints, name: str, given: Distances | Partition) -> PairTable:
    def cell(i: int, j: int) -> str:
        return number(given[i, j]) if isinstance(given, Distances) else str(given.together(i, j)).lower()

    def entry(i: Point, j: Point) -> str:
        if isinstance(i, int) and isinstance(j, int):
            return cell(i, j)
        value = cell(0, 0)
        for u, v in product(range(given.n), repeat=2):
            value = f"(ite {both((points.same(i, u), points.same(j, v)))} {cell(u, v)} {value})"
        return value

    return PairTable(name, Sort.DISTANCE if isinstance(given, Distances) else Sort.PARTITION, given.n, entry)


def equal_tables(points: StepPoints, x: PairTable, y: PairTable, sign: Sign) -> str:
    """Two tables of one sort and size are equal exactly when their entries are."""
    whole = equal(x.name, y.name)
    pointwise = points.every(whole, 2, x.size, lambda _, i, j: equal(x.entry(i, j), y.entry(i, j)), sign)
    points.signature.state(equal(whole, pointwise))
    return whole


def is_trivial(points: StepPoints, p: PairTable, sign: Sign) -> str:
    def apart(_: Sign, i: Point, j: Point) -> str:
        return either((points.same(i, j), negation(p.entry(i, j))))

    one_cluster = points.every(("one", p.name), 2, p.size, lambda _, i, j: p.entry(i, j), sign)
    return either((one_cluster, points.every(("apart", p.name), 2, p.size, apart, sign)))


def is_metric(points: StepPoints, d: PairTable) -> str:
    def triangle(_: Sign, i: Point, j: Point, k: Point) -> str:
        return f"(<= {d.entry(i, k)} (+ {d.entry(i, j)} {d.entry(j, k)}))"

    return points.every(("triangle", d.name), 3, d.size, triangle, 1)
