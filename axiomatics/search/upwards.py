"""Looking for a counterexample on up to 64 points, and then for one on as few as possible."""

import signal
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from fractions import Fraction
from itertools import product
from random import Random
from typing import NamedTuple

from axiomatics.axioms.blocks import Block
from axiomatics.axioms.evaluation import Values
from axiomatics.axioms.terms import Sort
from axiomatics.core.distances import Distances, Domain, edges
from axiomatics.core.partitions import Partition
from axiomatics.replay.runner import CandidateRunner
from axiomatics.replay.trials import Trial
from axiomatics.search.domains import search_for
from axiomatics.search.searching import Search
from axiomatics.system.budget import Clock, OutOfTime

RUNGS = (6, 7, 8, 11, 16, 24, 40, 64)
#: Two clusters are tried in every way up to this size, and above it in a few.
_EVERY_LAYOUT_TO = 24


class TwoClusters(NamedTuple):
    """The distances within the first cluster, within the second and between them, before and after."""

    before: tuple[int, int, int]
    after: tuple[int, int, int]

    def values(self, block: Block, n: int, first: int) -> Values:
        partition = Partition(i >= first for i in range(n))
        kinds = [0 if j < first else 1 if i >= first else 2 for i, j in edges(n)]
        lengths = [Distances(map(list(map(Fraction, levels)).__getitem__, kinds)) for levels in self]
        return {block.finite[0]: partition, **dict(zip(block.of_sort(Sort.DISTANCE), lengths))}


#: A distance within a cluster that is twice that between is as far as a metric can go.
_LAYOUTS = [
    TwoClusters((u, v, 8), after)
    for u, v in product((16, 8, 2), repeat=2)
    for after in ((u // 2, v, 8), (u, v // 2, 8), (u, v, 12))
]


class Counterexample(NamedTuple):
    search: Search
    values: Values


@contextmanager
def computing_at_most(seconds: float) -> Iterator[None]:
    """Break off after so much CPU time, even in the middle of the candidate's code."""

    def interrupt(*_: object) -> None:
        raise OutOfTime

    signal.signal(signal.SIGPROF, interrupt)
    with suppress(OutOfTime):
        signal.setitimer(signal.ITIMER_PROF, seconds)
        try:
            yield
        finally:
            signal.setitimer(signal.ITIMER_PROF, 0)


class Climb:
    """The search on one block. `patience` is the CPU time for one size, in seconds."""

    def __init__(
        self,
        runner: CandidateRunner,
        block: Block,
        domain: Domain,
        dim: int | None,
        seed: int,
        clock: Clock,
        patience: float,
    ) -> None:
        self.runner, self.block, self.domain, self.dim = runner, block, domain, dim
        self.seed, self.clock, self.patience = seed, clock, patience
        #: The largest size at which some case was tried, and the number of cases at all sizes.
        self.reached = self.cases = 0
        self._promising: tuple[TwoClusters, Fraction] | None = None

    def least(self, start: int, report: Callable[[Counterexample | None], None]) -> Counterexample | None:
        """Go up from this size until a counterexample turns up, and then down by halves."""
        found, clear = None, start - 1
        for n in (start, *(n for n in RUNGS if n > start)):
            report(found := self._at(n))
            if found or self.reached < n:
                break
        while found and found.search.n > clear + 1 and self.clock.left > 0:
            if smaller := self._at(n := (clear + found.search.n) // 2):
                report(found := smaller)
            else:
                clear = n
        return found

    def _at(self, n: int) -> Counterexample | None:
        trial = Trial(self.runner, self.block, n, self.domain)
        search, values = search_for(trial, {}, n, self.seed, self.clock, self.dim), None
        if [variable.sort for variable in self.block.variables] == _OF_CONSISTENCY and not self.dim:
            with computing_at_most(self.patience * (3 if self._promising or n == _EVERY_LAYOUT_TO else 0.5)):
                for layout, first in self._layouts(n):
                    self.clock.check()
                    self.cases += 1
                    if trial.meets(values := layout.values(self.block, n, first)):
                        self._promising = layout, Fraction(first, n)
                        break
                    self.reached, values = max(self.reached, n), None
        with computing_at_most(self.patience / 2):
            while (
                not (values and self._promising)
                and search.cases < 20 + 3000 // n
                and not (values := search.attempt())
            ):
                self.reached = max(self.reached, n)
        self.cases += search.cases
        with computing_at_most(10 * self.patience):
            if values and trial.replays(values):
                return Counterexample(search, values)
        return None

    def _layouts(self, n: int) -> Iterator[tuple[TwoClusters, int]]:
        """Each with the size of its first cluster. What served at another size comes first."""
        if self._promising:
            layout, share = self._promising
            yield from (
                (layout, first) for first in sorted(range(1, n), key=lambda size: abs(size - share * n))
            )
            yield from ((other, max(round(share * n), 1)) for other in _LAYOUTS)
        choices = list(product(_LAYOUTS, dict.fromkeys(max(n // part, 1) for part in (4, 8, 2, n))))
        Random(self.seed).shuffle(choices)
        yield from sorted(choices, key=lambda choice: 16 not in choice[0].before)


_OF_CONSISTENCY = [Sort.DISTANCE, Sort.PARTITION, Sort.DISTANCE]
