"""Running the real function beside a model, on probes and on both sides of each comparison.

On each input the model must give exactly what the exact copy gives. The real function must agree with
them, unless rounding is shown to explain the difference. Nothing excuses a crash.
"""

from collections import Counter
from collections.abc import Callable, Hashable, Iterator
from contextlib import suppress
from fractions import Fraction
from itertools import combinations, islice
from random import Random
from typing import Any

from axiomatics.core.distances import Distances, Domain
from axiomatics.core.errors import InputError
from axiomatics.core.partitions import Partition
from axiomatics.core.points import Placement
from axiomatics.expressions import exact, graph
from axiomatics.expressions.evaluation import Point
from axiomatics.expressions.graph import FALSE, NOUGHT, Node
from axiomatics.fixed_n.probes import meets, point_at, probe
from axiomatics.replay.calls import Call, agree, follows
from axiomatics.replay.runner import CandidateRunner, Unsure
from axiomatics.symbolic.model import CRASH, DEFINED, Model
from axiomatics.symbolic.paths import NotFollowed

#: About this many probes check the models of one proof, and at least two check each.
_PROBES = 100
#: A very large model gets fewer: a few, and as many more as evaluate this many nodes in all.
_PROBED_NODES = 200_000
#: A side of a comparison is looked for among so many probes, before the solver is asked.
_POOL = 16
#: Each side of each comparison in the source is aimed at until it is hit, or was missed this often.
_MISSES = 2
#: A loop makes one comparison of the source on many values. So many of these repeats are aimed at too,
#: and a miss counts as several.
_REPEATS, _A_MISS = 48, 8
#: So many pairs of sides that no probe meets are aimed at together.
_PAIRS = 6
#: Further out, floats overflow in ordinary formulas.
_RANGE = (1e-60, 1e60)


class Comparer:
    def __init__(
        self,
        runner: CandidateRunner,
        domain: Domain,
        dim: int | None,
        aim: Callable[[Node, int], Distances | None],
    ) -> None:
        """`aim` asks a solver for an input on n points that meets a condition."""
        self.runner, self.domain, self.aim, self.among_points = runner, domain, aim, bool(dim)
        #: Code that takes distances is tried on metrics, which are rational.
        self.dim = dim if runner.candidate.takes_points else None
        self.notes: set[str] = set()
        self._tries, self._repeats, self._pairs = Counter[Hashable](), 0.0, 0

    def compare(
        self, model: Model, n: int, partition: Partition | None, k: int | None, models: int, anonymous: bool
    ) -> None:
        """`models` is how many share the probes. An anonymous one is run on other partitions than its own."""
        visited: list[Point] = []

        def run(d: Distances, point: Point) -> bool:
            if not self.runner.admits(d, self.domain):
                return False
            if self.among_points and meets(point, [model.when(CRASH)]):
                return False  # The code is shown to return on points, and this metric has none.
            call = Call(d, partition, k)
            if partition is not None and anonymous:
                renaming = _interleaving(partition, Random(len(visited)))
                call = Call(d.renamed(renaming), partition.renamed(renaming))
            try:
                self._compare_at(model, call, point)
            except Unsure:
                self.notes.add(
                    "On some inputs floats overflow or lose a tie. The proof is about real numbers."
                )
                return False
            visited.append(point)
            return True

        size = len(graph.below(model.cases.values()))
        count = min(max(2, _PROBES // models), 4 + _PROBED_NODES // size)
        for number in range(max(count, _POOL)):
            if number < count or not visited:
                run(*probe(n, number, self.domain, self.dim))
        if not visited:
            raise NotFollowed("computes numbers that floats cannot hold, so its model cannot be tested")
        rare: list[list[Node]] = []
        for node, way in model.comparisons.items():
            for number in range(_count_sides(node)):
                place = way.site, way.option, node.op, number
                repeat = self._tries[place] >= _MISSES
                if repeat and self._repeats >= _REPEATS:
                    continue
                conditions = [*way.path, _side(node, number)]
                hit = any(meets(point, conditions) for point in visited)
                if not hit and conditions[-1] is not FALSE:
                    hit = any(
                        run(d, point) and meets(point, conditions) for d, point in self._inputs(conditions, n)
                    )
                    rare += [conditions] * (
                        hit and not any(meets(point, conditions) for _, point in self._pool(n))
                    )
                    self._repeats += repeat * (1 if hit else _A_MISS)
                self._repeats += repeat / 8
                self._tries[place] += _MISSES if hit else 1
        # Two tests that are multiplied, or counted, lie on no common path.
        for first, second in islice(combinations(rare, 2), _PAIRS - self._pairs):
            if not any(meets(point, first + second) for point in visited):
                self._pairs += 1
                any(run(*found) for found in self._inputs(first + second, n))

    def _pool(self, n: int) -> Iterator[tuple[Distances, Point]]:
        return (probe(n, number, self.domain, self.dim) for number in range(_POOL))

    def _inputs(self, way: list[Node], n: int) -> Iterator[tuple[Distances, Point]]:
        yield from (found for found in self._pool(n) if meets(found[1], way))
        if (d := self.aim(graph.all_of(way), n)) is not None:
            with suppress(InputError, OverflowError):
                d = _in_floats(d)
                if all(_RANGE[0] < x < _RANGE[1] for x in d.values):
                    yield d, point_at(d)

    def _compare_at(self, model: Model, call: Call, point: Point) -> None:
        runner = self.runner
        runner.calls.clear()
        outcome = runner.outcome(call)
        if runner.inexact and runner.obstacle is not None:
            raise runner.obstacle
        # An irrational score is known here to thirteen digits.
        predicted = _predict(model, point)
        irrational = isinstance(predicted, exact.Irrational)
        shown = exact.approximate(predicted) if irrational else predicted
        if not agree(outcome, shown, Fraction(irrational or runner.rounded, 10**11)):
            raise NotFollowed(f"disagrees with its symbolic model at d = {call.d}")
        real = runner.on_floats(call)
        if not follows(outcome, real) and not runner.explains(call, real):
            runner.fall_back(
                obstacle := NotFollowed(
                    f"gives another answer on floats than on exact numbers at d = {call.d}"
                )
            )
            raise obstacle


def _count_sides(node: Node) -> int:
    if node.op != "rank":
        return 3 if node.op == "eq" else 2
    # Among the distances themselves, any may be the least. The probes put them in many orders.
    return 0 if all(arg.op == "var" or arg is NOUGHT for arg in node.args) else len(node.args)


def _side(node: Node, number: int) -> Node:
    """The condition for one outcome of a comparison, clear of ties unless it is about one."""
    if node.op == "rank":
        winner = node.args[number]
        if node.value not in (0, len(node.args) - 1):
            return graph.compare("eq", winner, node)
        pairs = ((x, winner) if node.value else (winner, x) for x in node.args if x is not winner)
        return graph.all_of(graph.compare("lt", *pair) for pair in pairs)
    if node.op in ("lt", "le", "eq") and number < 2:
        return graph.compare("lt", node.args[number], node.args[1 - number])
    return graph.negate(node) if number == 1 else node


def _in_floats(d: Distances) -> Distances:
    if isinstance(d, Placement):
        return Placement([Fraction(float(x)) for x in point] for point in d.points)
    return Distances(Fraction(float(x)) for x in d.values)


def _interleaving(partition: Partition, random: Random) -> list[int]:
    """A renaming of a consecutive partition that keeps the order of its clusters, and within each."""
    free, renaming = list(range(partition.n)), []
    for cluster in partition.clusters:
        names = [free[0], *sorted(random.sample(free[1:], len(cluster) - 1))]
        renaming += names
        free = [name for name in free if name not in names]
    return renaming


def _predict(model: Model, point: Point) -> Any:
    taken = [outcome for outcome, when in model.cases.items() if point[when]]
    if len(taken) != 1 or taken[0] == CRASH:
        raise NotFollowed("has a symbolic model that does not match it")
    if isinstance(taken[0], Partition):
        return taken[0]
    return point[model.score] if taken[0] == DEFINED and model.score is not None else None
