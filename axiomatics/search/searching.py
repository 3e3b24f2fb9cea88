"""The search for values that meet a block's goal."""

from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction
from functools import cached_property
from random import Random

from axiomatics.axioms.evaluation import Values
from axiomatics.core.distances import Distances
from axiomatics.core.partitions import Partition
from axiomatics.replay.runner import Unsure
from axiomatics.replay.trials import Trial
from axiomatics.search.sampling import Sampler
from axiomatics.system.budget import Clock

_UNSCOUTED = 12


class Search:
    def __init__(self, trial: Trial, fixed: Values, sampler: Sampler, seed: int, clock: Clock) -> None:
        self.trial, self.fixed, self.sampler, self.seed, self.clock = trial, fixed, sampler, seed, clock
        self.n = sampler.n
        self.cases = 0
        #: Whether any case has met the hypothesis.
        self.applied = False
        #: The distances on which the test of an "exists" got furthest, and after how many calls it failed.
        self._furthest: tuple[Distances, int] | None = None

    @cached_property
    def _preview(self) -> Trial:
        return Trial(self.sampler.scout, self.trial.block, self.n, self.trial.domain)

    def attempt(self, tidy: bool = False, first: Distances | None = None) -> Values | None:
        """Try one more case, and return it if it meets the goal."""
        self.clock.check()
        self.cases += 1
        try:
            values = self.sampler.sample(self.trial.block, self.fixed, tidy, first)
        except Unsure:
            return None
        # Some cases skip the scout, which cannot see a very small gap.
        scouted = self.sampler.scout.saves_time and self.cases > _UNSCOUTED and self.cases % _UNSCOUTED
        trial = self._preview if scouted and not self._preview.meets(values) else self.trial
        met = trial is self.trial and trial.meets(values)
        self.sampler.learn(trial.fitted)
        self.applied |= trial is self.trial and trial.fitted
        if not self.trial.block.universal and not self.sampler.dim and self.trial.distances:
            calls = len(trial.runner.calls)
            if calls >= (self._furthest[1] if self._furthest else 3):
                self._furthest = values[self.trial.distances[0]], calls
        return values if met else None

    def _confirmed(self, tidy: bool = False, first: Distances | None = None) -> Values | None:
        values = self.attempt(tidy, first)
        return values if values is not None and self.trial.replays(values, excusing=False) else None

    def run(self, cases: float, solved: dict[Partition, Distances]) -> Values | None:
        """Search until this many cases have been tried. `solved` holds examples for other partitions."""
        for first in self._planted(solved):
            if (values := self._confirmed(first=first)) is not None:
                return values
        while self.cases < cases:
            # Among rival partitions, an input that beat many is worth varying.
            near = self.sampler.varied(self._furthest[0]) if self._furthest and self.cases % 3 else None
            if (values := self._confirmed(self.n <= 7 and self.cases % 4 == 0, near)) is not None:
                return values
        return None

    def _planted(self, solved: dict[Partition, Distances]) -> Iterator[Distances]:
        """For a given partition: what worked for an isomorphic one, and tight clusters far apart."""
        target = next((x for x in self.fixed.values() if isinstance(x, Partition)), None)
        if target is None:
            return
        alike = next((other for other in reversed(solved) if other.shape == target.shape), None)
        if alike is not None:
            yield solved[alike].renamed(alike.renaming_to(target))
        if self.cases <= 1:
            for within, between in ((1, 2), (1, self.n**2), (Fraction(1, 1 << 20), 1 << 20)):
                yield self.sampler.planted(target, within, between)

    def with_hypothesis(self, examples: int = 150) -> Values | None:
        """Let Hypothesis choose the first distance function: it favours extremes and repeats."""
        from hypothesis import HealthCheck, Phase, find, settings
        from hypothesis.errors import Flaky, NoSuchExample

        found: list[Values] = []

        def meets(d: Distances) -> bool:
            if not found and (values := self._confirmed(first=d)) is not None:
                found.append(values)
            return bool(found)

        options = settings(
            max_examples=examples,
            database=None,
            deadline=None,
            phases=[Phase.generate],
            suppress_health_check=list(HealthCheck),
        )
        with suppress(NoSuchExample, Flaky):
            find(self.sampler.for_hypothesis(), meets, settings=options, random=Random(self.seed))
        return found[0] if found else None
