"""The models that a proof rests on, each shown to be total and to match the real function."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from fractions import Fraction
from math import lcm

from axiomatics.core.distances import Distances, Domain
from axiomatics.core.errors import InputError
from axiomatics.core.partitions import Partition
from axiomatics.core.points import Placement
from axiomatics.expressions import graph
from axiomatics.expressions.graph import FALSE, TRUE, Node
from axiomatics.fixed_n.comparing import Comparer
from axiomatics.fixed_n.grounding import Lengths, unknowns
from axiomatics.fixed_n.placing import solve_among_points
from axiomatics.fixed_n.probes import probe_where
from axiomatics.fixed_n.solving import Portfolio, Solution
from axiomatics.replay.runner import Call, CandidateRunner, Unsure
from axiomatics.symbolic.model import CRASH, UNDEFINED, Model, build_model
from axiomatics.symbolic.paths import NotFollowed
from axiomatics.system.budget import Clock, Effort

Key = tuple[int, Partition | None, int | None]

_PRUNING_WORK = 100_000
#: So many probes are tried for a crash among points, where the solver is slow and its answers irrational.
_CRASH_PROBES = 400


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
        (n, partition, k), paths = key, 0

        def on_path() -> None:
            nonlocal paths
            self.clock.check()
            paths += 1
            if paths > most_paths:
                raise Unfinished("the code has too many paths")

        def possible(path: list[Node]) -> bool:
            return not self.solver.impossible(graph.all_of(path), _PRUNING_WORK)

        return build_model(self.runner.twin(k), n, partition, possible, on_path, anonymous, self._given)

    def _show_total(self, key: Key) -> None:
        """No input of the domain reaches a path that crashes."""
        (n, partition, k), crash = key, self.built[key].when(CRASH)
        if crash is FALSE:
            return
        found = self._input_where(crash, n, self.effort.work, self.dim, _CRASH_PROBES if self.dim else 0)
        if found is False:
            return
        if not isinstance(found, Distances):
            raise Unfinished("it is not shown that the code never crashes or divides by zero")
        for simple in _simpler(found):
            with suppress(Unsure, OverflowError):
                if simple.lies_in(self.domain):
                    self.runner.outcome(Call(simple, partition, k))
        raise NotFollowed(f"may fail on inputs near {found}, though no float input was seen to")

    def _input_where(
        self, condition: Node, n: int, work: int, dim: int | None, probes: int = 0
    ) -> Distances | bool | None:
        """An input that seems to meet the condition, False if the domain has none, or else None."""
        lengths = unknowns(n, 0, dim)
        allowed = lengths.triangles() if self.domain is Domain.METRIC else TRUE
        if (probe := probe_where(condition, n, self.domain, dim, probes)) is not None:
            return probe
        found = self.solver.solve(graph.all_of([condition, allowed]), work)
        if dim and found is not False:
            found = self.among_points(condition, [lengths], work)
        with suppress(InputError):
            return lengths.at(found, placed=bool(dim)) if isinstance(found, dict) else found
        return None

    def among_points(self, condition: Node, lengths: Sequence[Lengths], work: int) -> Solution | bool | None:
        return solve_among_points(self.solver, condition, lengths, work)

    def _aim(self, condition: Node, n: int) -> Distances | None:
        self.clock.check()
        found = self._input_where(condition, n, _PRUNING_WORK, self._given)
        return found if isinstance(found, Distances) else None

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
        if any(model.when(UNDEFINED) is not FALSE for model in models):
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
