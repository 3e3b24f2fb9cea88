"""The models that a proof rests on, each shown to be total and to match the real function."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cache
from itertools import islice
from random import Random

from axiomatics.core.distances import Distances, Domain, edges
from axiomatics.core.numbers import TOLERANCE
from axiomatics.core.partitions import Partition
from axiomatics.expressions import graph
from axiomatics.expressions.evaluation import Point
from axiomatics.expressions.graph import FALSE, NOUGHT, TRUE, Node
from axiomatics.expressions.homogeneity import degree
from axiomatics.fixed_n.grounding import unknowns
from axiomatics.fixed_n.solving import Portfolio
from axiomatics.replay.runner import Call, CandidateRunner, Crash, Outcome, Unsure
from axiomatics.replay.trials import agree
from axiomatics.symbolic.model import CRASH, DEFINED, UNDEFINED, Model, build_model, symbolic_matrix
from axiomatics.symbolic.paths import NotFollowed
from axiomatics.system.budget import Clock, Effort

Key = tuple[int, Partition | None, int | None]

#: About this many concrete runs check the models of one proof, and at least two check each.
_COMPARISONS = 150
#: A very large model gets fewer: a few, and as many more as evaluate this many nodes in all.
_COMPARED_NODES = 200_000
#: At most this many more are aimed at branches that those miss, in this many of the models.
_AIMED, _AIMED_MODELS = 12, 64
_PRUNING_WORK = 100_000


class Unfinished(Exception):
    """More effort is needed. The text completes "the proof is unfinished: ..."."""


class UsesNames(Exception):
    """The measure cannot be run on anonymous points."""


@dataclass
class Models:
    runner: CandidateRunner
    domain: Domain
    solver: Portfolio
    clock: Clock
    effort: Effort
    built: dict[Key, Model] = field(default_factory=dict)
    _total: set[Key] = field(default_factory=set)
    _compared: set[Key] = field(default_factory=set)
    _anonymous: set[Key] = field(default_factory=set)
    _aimed: int = 0

    def __call__(self, n: int, partition: Partition | None, k: int | None) -> Model:
        key = n, partition, k
        if key not in self.built:
            self.built[key] = self.build(key, self.effort.paths)
        if key not in self._total:
            self._show_total(key)
            self._total.add(key)
        return self.built[key]

    def anonymously(self, partition: Partition) -> None:
        """Show that this partition's model serves all with its list of cluster sizes, or raise UsesNames."""
        key = partition.n, partition, None
        if partition.trivial or key in self._anonymous:
            return
        self._total.discard(key)
        self._compared.discard(key)
        try:
            self.built[key] = self.build(key, self.effort.paths, anonymous=True)
            self(*key)
        except (NotFollowed, Unfinished) as hindrance:
            self.built.pop(key, None)
            raise UsesNames if isinstance(hindrance, NotFollowed) else hindrance from None
        self._anonymous.add(key)

    def build(self, key: Key, most_paths: float, anonymous: bool = False) -> Model:
        """A model that is not yet shown to be total, and so is fit for search only."""
        (n, partition, k), paths = key, 0

        def on_path() -> None:
            nonlocal paths
            self.clock.check()
            paths += 1
            if paths > most_paths:
                raise Unfinished("the code has too many paths")

        def possible(path: list[Node]) -> bool:
            return not self.solver.impossible(graph.all_of(path), _PRUNING_WORK)

        return build_model(self.runner.twin(k), _symbolic_matrix(n), partition, possible, on_path, anonymous)

    def _show_total(self, key: Key) -> None:
        """No input of the domain reaches a path that crashes."""
        (n, partition, k), crash = key, self.built[key].when(CRASH)
        if crash is FALSE:
            return
        found = self._input_where(crash, n, self.effort.work)
        if found is False:
            return
        if not isinstance(found, Distances):
            raise Unfinished("it is not shown that the code never crashes or divides by zero")
        for simple in (Distances(max(1, round(x)) for x in found.values), found):
            with suppress(Unsure, OverflowError):
                if simple.lies_in(self.domain):
                    self.runner.outcome(Call(simple, partition, k))
        raise NotFollowed("can fail at an irrational input, or else does something that symbols do not allow")

    def _input_where(self, condition: Node, n: int, work: int) -> Distances | bool | None:
        """Distances that seem to meet the condition, False if the domain has none, or else None."""
        lengths = unknowns(n, 0)
        allowed = lengths.triangles() if self.domain is Domain.METRIC else TRUE
        found = self.solver.solve(graph.all_of([condition, allowed]), work)
        return Distances(found.get(x, 1) for x in lengths.nodes) if isinstance(found, dict) else found

    def compare(self) -> None:
        """Run the real function beside each model: exactly, ties included, and on floats."""
        keys = [key for key in self.built if key in self._total and key not in self._compared]
        for key in keys:
            self.clock.check()
            size = len(graph.below(self.built[key].cases.values()))
            count = min(max(2, _COMPARISONS // len(self.built)), 4 + _COMPARED_NODES // size)
            probes = [_probe(key[0], i, self.domain) for i in range(count)]
            for number, (d, point) in enumerate(probes):
                self._compare_at(key, d, point, number)
            if len(self._compared) < _AIMED_MODELS:
                missed = _missed_branches(self.built[key], [point for _, point in probes])
                for condition in islice(missed, _AIMED - self._aimed):
                    self._compare_where(key, condition)
            self._compared.add(key)

    def _compare_where(self, key: Key, condition: Node) -> None:
        self._aimed += 1
        found = self._input_where(condition, key[0], _PRUNING_WORK)
        # Further out, floats overflow in ordinary formulas.
        if isinstance(found, Distances) and all(1e-30 < x < 1e30 for x in found.values):
            d = Distances(Fraction(float(x)) for x in found.values)
            if d.lies_in(self.domain):
                self._compare_at(key, d, _point(d), self._aimed)

    def _compare_at(self, key: Key, d: Distances, point: Point, seed: int) -> None:
        (_, partition, k), model = key, self.built[key]
        call = Call(d, partition, k)
        if partition is not None and key in self._anonymous:
            renaming = _interleaving(partition, Random(seed))
            call = Call(d.renamed(renaming), partition.renamed(renaming))
        self.runner.calls.clear()
        exact, predicted = self.runner.outcome(call), _predict(model, point)
        if self.runner.obstacle is not None:
            raise self.runner.obstacle
        rounded = self.runner.inexact
        matches = agree(exact, predicted, TOLERANCE if rounded else Fraction(0))
        if not matches and not (rounded and _near_a_tie(model, point)):
            raise NotFollowed(f"disagrees with its symbolic model at d = {call.d}")
        if not self._floats_agree(call, exact) and not _near_a_tie(model, point):
            raise NotFollowed(f"gives another answer on floats than on exact numbers at d = {call.d}")

    def _floats_agree(self, call: Call, exact: Outcome) -> bool:
        try:
            return agree(exact, self.runner.on_floats(call))
        except Crash:
            return False

    @property
    def notes(self) -> list[str]:
        models = self.built.values()
        notes = sorted({note for model in models for note in model.notes})
        if any(model.when(UNDEFINED) is not FALSE for model in models):
            notes.append("This holds where defined: the measure can return None.")
        if any(model.inexact for model in models):
            notes.append("A constant that the code computes in floating point is taken at its float value.")
        return notes


_symbolic_matrix = cache(symbolic_matrix)


@cache
def _probe(n: int, number: int, domain: Domain) -> tuple[Distances, Point]:
    """Inputs that floats hold exactly: by turns full of ties, and free of them."""
    random = Random(number)
    low, high, unit = ((1, 3, 1), (1, 4000, 64), (1, 8, 2), (1, 1 << 20, 1 << 20))[number % 4]
    low = (high + 1) // 2 if domain is Domain.METRIC else low
    d = Distances(Fraction(random.randint(low, high), unit) for _ in edges(n))
    return d, _point(d)


def _point(d: Distances) -> Point:
    return Point(dict(zip(unknowns(d.n, 0).nodes, d.values)))


def _missed_branches(model: Model, points: list[Point]) -> Iterator[Node]:
    """Conditions, clear of ties, for the sides of the code's thresholds that none of the points takes."""
    for test, path in model.branches.items():
        if degree(test) is None or any(arg.op == "const" and arg is not NOUGHT for arg in test.args):
            for side in (test, graph.negate(test)):
                way = list(graph.conjuncts(graph.all_of([*path, side])))
                if not any(all(point[x] for x in way) for point in points):
                    yield graph.all_of(graph.compare("lt", *x.args) if x.op == "le" else x for x in way)


def _interleaving(partition: Partition, random: Random) -> list[int]:
    """A renaming of a consecutive partition that keeps the order of its clusters, and within each."""
    free, renaming = list(range(partition.n)), []
    for cluster in partition.clusters:
        names = [free[0], *sorted(random.sample(free[1:], len(cluster) - 1))]
        renaming += names
        free = [name for name in free if name not in names]
    return renaming


def _predict(model: Model, point: Point) -> Outcome:
    taken = [outcome for outcome, when in model.cases.items() if point[when]]
    if len(taken) != 1 or taken[0] == CRASH:
        raise NotFollowed("has a symbolic model that does not match it")
    if isinstance(taken[0], Partition):
        return taken[0]
    return point[model.score] if taken[0] == DEFINED and model.score is not None else None


def _near_a_tie(model: Model, point: Point) -> bool:
    """Whether rounding could decide a comparison. It cannot between distances as they were given."""
    nodes = graph.below([*model.cases.values(), *([model.score] if model.score else [])])
    given: set[Node] = set()
    for node in nodes:
        if node.op == "var" or (node.op == "rank" and given.issuperset(node.args)):
            given.add(node)
    return any(
        agree(point[node.args[0]], point[node.args[1]], TOLERANCE)
        for node in nodes
        if node.op in ("lt", "le", "eq") and not given.issuperset(node.args)
    )
