"""The models that a proof rests on, each shown to be total and to match the real function."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from fractions import Fraction
from math import lcm

from axiomatics.core.distances import Distances, Domain
from axiomatics.core.errors import InputError
from axiomatics.core.partitions import Partition
from axiomatics.core.points import Placement
from axiomatics.expressions import graph
from axiomatics.expressions.graph import FALSE, Node
from axiomatics.fixed_n.comparing import Comparer
from axiomatics.fixed_n.grounding import Lengths, unknowns
from axiomatics.fixed_n.placing import Placer, embedded
from axiomatics.fixed_n.probes import meets, point_at, probe_where
from axiomatics.fixed_n.solving import Portfolio
from axiomatics.replay.runner import Call, CandidateRunner, Unsure
from axiomatics.symbolic.model import CRASH, UNDEFINED, Model, build_model
from axiomatics.symbolic.paths import NotFollowed
from axiomatics.system.budget import Clock, Effort

Key = tuple[int, Partition | None, int | None]

#: Asking whether a path is possible takes as long as following this many.
_PATHS_A_QUERY = 25
_PRUNING_WORK, _AIMING_WORK = 100_000, 30_000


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
    #: The number of coordinates, among points. The domain is then that of metrics.
    dim: int | None = None
    built: dict[Key, Model] = field(default_factory=dict)
    _total: set[Key] = field(default_factory=set)
    _compared: set[Key] = field(default_factory=set)
    _anonymous: set[Key] = field(default_factory=set)

    def __post_init__(self) -> None:
        #: The number of coordinates that the code itself sees.
        self._given = self.dim if self.runner.candidate.takes_points else None
        self.placer = Placer(self.solver)
        self._comparer = Comparer(self.runner, self.domain, self.dim, self._aim)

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
        (n, partition, k), paths = key, 0.0

        def on_path(effort: float) -> None:
            nonlocal paths
            self.clock.check()
            paths += effort
            if paths > most_paths:
                raise Unfinished("the code has too many paths")

        def possible(path: list[Node]) -> bool:
            nonlocal paths
            paths += _PATHS_A_QUERY
            return not self.solver.impossible(self.untied(graph.all_of(path), unknowns(n, 0)), _PRUNING_WORK)

        return build_model(self.runner.twin(k), n, partition, possible, on_path, anonymous, self._given)

    def _show_total(self, key: Key) -> None:
        """No input of the domain reaches a path that crashes."""
        (n, partition, k), crash = key, self.built[key].when(CRASH)
        if crash is FALSE:
            return
        found = self._input_where(crash, n)
        if found is False:
            return
        if not isinstance(found, Distances):
            raise Unfinished("it is not shown that the code never crashes or divides by zero")
        for simple in _simpler(found):
            with suppress(Unsure, OverflowError):
                if self.runner.admits(simple, self.domain):
                    self.runner.outcome(Call(simple, partition, k))
        raise NotFollowed(f"may fail on inputs near {found}, though no float input was seen to")

    def _input_where(self, condition: Node, n: int) -> Distances | bool | None:
        """An input that seems to meet the condition, False if the domain has none, or else None."""
        lengths, work = unknowns(n, 0, self.dim), self.effort.work
        found = self.solver.solve(self.within_scope(condition, lengths), work)
        condition = self.untied(condition, lengths)
        if self.dim and found is not False:
            if (probe := probe_where(condition, n, self.dim)) is not None:
                return probe
            found = self.placer.solve(condition, [lengths], work)
        with suppress(InputError):
            return lengths.at(found, placed=bool(self.dim)) if isinstance(found, dict) else found
        return None

    def within_scope(self, condition: Node, *lengths: Lengths) -> Node:
        tie_free = self.runner.candidate.tie_free
        return graph.all_of([condition, *(d.allowed(self.domain, tie_free) for d in lengths)])

    def untied(self, condition: Node, *lengths: Lengths) -> Node:
        """The same for points, which need no triangle inequalities."""
        tie_free = self.runner.candidate.tie_free
        return graph.all_of([condition, *(d.allowed(Domain.POSITIVE, tie_free) for d in lengths)])

    def _aim(self, condition: Node, n: int) -> Distances | None:
        """As `_input_where`, in a hurry. It is no part of the proof, so its queries are not recorded."""
        lengths, solver = unknowns(n, 0, self._given), Portfolio(self.clock, lambda _: None)
        found = solver.solve(self.within_scope(condition, lengths), _AIMING_WORK, slack=0)
        if not self._given:
            return lengths.at(found) if isinstance(found, dict) else None
        if found is False:
            return None
        with suppress(InputError):
            near = embedded(lengths.at(found), self._given) if isinstance(found, dict) else None
            if near is not None and meets(point_at(near), [condition]):
                return near
        with suppress(InputError):
            found = Placer(solver).solve(self.untied(condition, lengths), [lengths], _AIMING_WORK)
            return lengths.at(found, placed=True) if isinstance(found, dict) else None
        return None

    def compare(self) -> None:
        """Run the real function beside each model that is new. Raises NotFollowed or Crash."""
        for key in [key for key in self.built if key in self._total and key not in self._compared]:
            self.clock.check()
            self._comparer.compare(self.built[key], *key, len(self.built), key in self._anonymous)
            self._compared.add(key)

    @property
    def notes(self) -> list[str]:
        models = self.built.values()
        notes = sorted({note for model in models for note in model.notes} | self._comparer.notes)
        if not self.runner.candidate.where_defined and any(x.when(UNDEFINED) is not FALSE for x in models):
            notes.append("This holds where defined: the measure can be undefined on some inputs.")
        return notes


def _simpler(d: Distances) -> Iterator[Distances]:
    """Inputs like this one that floats hold exactly, and then itself."""
    if isinstance(d, Placement):
        yield d.scaled(1 / d.lattice[0])
    else:
        yield Distances(max(1, round(x)) for x in d.values)
        yield d.scaled(Fraction(lcm(*(x.denominator for x in d.values))))
    yield d
