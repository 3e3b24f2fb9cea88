"""The models that a proof rests on, each shown to be total and to match the real function."""

from dataclasses import dataclass, field
from fractions import Fraction
from functools import cache
from random import Random

from axiomatics.checking.budget import Clock, Effort
from axiomatics.checking.grounding import unknowns
from axiomatics.checking.solving import Solver
from axiomatics.checking.subject import Call, Crash, Outcome, Subject
from axiomatics.checking.trials import agree
from axiomatics.core.distances import Distances, Domain, edges
from axiomatics.core.numbers import TOLERANCE
from axiomatics.core.partitions import Partition
from axiomatics.symbolic import graph
from axiomatics.symbolic.evaluation import Point
from axiomatics.symbolic.graph import FALSE, TRUE, Node
from axiomatics.symbolic.model import CRASH, DEFINED, UNDEFINED, Model, build_model, symbolic_matrix
from axiomatics.symbolic.paths import NotFollowed

Key = tuple[int, Partition | None, int | None]

#: About this many concrete runs check the models of one proof, and at least three check each.
_COMPARISONS = 150
_PRUNING_WORK = 100_000


class Unfinished(Exception):
    """More effort is needed. The text completes "the proof is unfinished: ..."."""


class UsesNames(Exception):
    """The measure cannot be run on anonymous points."""


@dataclass
class Models:
    subject: Subject
    domain: Domain
    solver: Solver
    clock: Clock
    effort: Effort
    built: dict[Key, Model] = field(default_factory=dict)
    _total: set[Key] = field(default_factory=set)
    _compared: set[Key] = field(default_factory=set)
    _anonymous: set[Key] = field(default_factory=set)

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

        return build_model(self.subject.twin(k), _symbolic_matrix(n), partition, possible, on_path, anonymous)

    def _show_total(self, key: Key) -> None:
        """No input of the domain reaches a path that crashes."""
        (n, partition, k), crash = key, self.built[key].when(CRASH)
        if crash is FALSE:
            return
        lengths = unknowns(n, 0)
        allowed = lengths.triangles() if self.domain is Domain.METRIC else TRUE
        found = self.solver.solve(graph.all_of([crash, allowed]), self.effort.work)
        if found is False:
            return
        if not isinstance(found, dict):
            raise Unfinished("it is not shown that the code never crashes or divides by zero")
        d = Distances(found.get(x, 1) for x in lengths.nodes)
        for simple in (Distances(max(1, round(x)) for x in d.values), d):
            if simple.lies_in(self.domain):
                self.subject.outcome(Call(simple, partition, k))
        raise NotFollowed("can fail at an irrational input, or else does something that symbols do not allow")

    def compare(self) -> None:
        """Run the real function beside each model: exactly, ties included, and on floats."""
        keys = [key for key in self.built if key in self._total and key not in self._compared]
        for key in keys:
            self.clock.check()
            n, partition, k = key
            for number in range(max(2, _COMPARISONS // len(self.built))):
                d, point = _probe(n, number, self.domain)
                call, model = Call(d, partition, k), self.built[key]
                if partition is not None and key in self._anonymous:
                    renaming = _interleaving(partition, Random(number))
                    d = d.renamed(renaming)
                    call = Call(d, partition.renamed(renaming))
                self.subject.calls.clear()
                exact, predicted = self.subject.outcome(call), _predict(model, point)
                if self.subject.obstacle is not None:
                    raise self.subject.obstacle
                rounded = self.subject.inexact
                matches = agree(exact, predicted, TOLERANCE if rounded else Fraction(0))
                if not matches and not (rounded and _near_a_tie(model, point)):
                    raise NotFollowed(f"disagrees with its symbolic model at d = {d}")
                if not self._floats_agree(call, exact) and not _near_a_tie(model, point):
                    raise NotFollowed(f"gives another answer on floats than on exact numbers at d = {d}")
            self._compared.add(key)

    def _floats_agree(self, call: Call, exact: Outcome) -> bool:
        try:
            return agree(exact, self.subject.on_floats(call))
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
    return d, Point(dict(zip(unknowns(n, 0).nodes, d.values)))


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

    @cache
    def given(node: Node) -> bool:
        return node.op == "var" or (node.op == "rank" and all(map(given, node.args)))

    roots = [*model.cases.values(), *([model.score] if model.score else [])]
    return any(
        agree(point[node.args[0]], point[node.args[1]], TOLERANCE)
        for node in graph.below(roots)
        if node.op in ("lt", "le", "eq") and not all(map(given, node.args))
    )
