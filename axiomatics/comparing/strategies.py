"""The ways to decide an axiom for a comparison index at one n, in the order in which they are tried.

Each gives a replayed counterexample, or says that it has covered every case, or gives up with None.
"""

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from functools import partial
from itertools import islice, product
from random import Random
from typing import NamedTuple

from axiomatics.axioms.blocks import Block
from axiomatics.axioms.evaluation import Values, evaluator
from axiomatics.comparing.cases import MOST_POINTS, cases, conditions, ignores_names, one_pair_a_table
from axiomatics.comparing.invariance import IGNORES_NAMES, meaning, why_names_may_matter
from axiomatics.comparing.sampling import random_cases
from axiomatics.comparing.scanning import Tally, scan
from axiomatics.comparing.scores import NamesMatter, PairScores, TableScores
from axiomatics.core.partitions import partitions
from axiomatics.core.results import Witness
from axiomatics.replay.comparisons import ComparisonRunner
from axiomatics.system.budget import Clock

#: From these sizes on, random cases come before one for each table, and before all that there are.
_MANY_TABLES, _MANY_PAIRS = 8, 6
#: How many are drawn at a time, and how often that is done where no list follows.
_DRAWS, _LAPS = 150, 20


class Broken(NamedTuple):
    block: Block
    witness: Witness
    method: str


class Covered(NamedTuple):
    """Every case was tried, or one that stands for it, and every pair of partitions was scored."""

    method: str
    scores: PairScores


class CaseWork:
    """What the strategies share. `progress` is called whenever the tally is worth reporting."""

    def __init__(
        self,
        runner: ComparisonRunner,
        blocks: list[Block],
        n: int,
        seed: int,
        clock: Clock,
        progress: Callable[[], None],
    ) -> None:
        self.runner, self.blocks, self.n, self.seed, self.clock = runner, blocks, n, seed, clock
        self.progress, self.tally, self.pairs = progress, Tally(), PairScores(runner, clock)
        #: Why every pair of partitions must be run, once that is under way.
        self.burden = ""

    def first_broken(
        self,
        blocks: Iterable[Block],
        listed: Callable[[Block], Iterable[Values]],
        scores: PairScores,
        method: str = "cases",
    ) -> Broken | None:
        for block in blocks:
            if witness := scan(block, listed(block), self.n, scores, self.tally):
                return Broken(block, witness, method)
            self.progress()
        return None

    def drawn(self, laps: int) -> Broken | None:
        streams = {
            block: random_cases(block, self.n, Random(self.seed)) for block in self.blocks if block.variables
        }

        def fitting(block: Block) -> Iterator[Values]:
            tests = [evaluator(condition, self.n, self.pairs) for condition in conditions(block)[0]]
            for values in islice(streams[block], _DRAWS):
                self.clock.check()
                if all(test(values) for test in tests):
                    yield values

        return self.first_broken([*streams] * laps, fitting, self.pairs, "search")


def at_random(work: CaseWork) -> Broken | None:
    return work.drawn(_LAPS if work.n > MOST_POINTS else 1) if work.n >= _MANY_TABLES else None


def by_tables(work: CaseWork) -> Broken | Covered | None:
    """Let one case stand for its renamings. The code must justify that, or else running every pair must."""
    if work.n > MOST_POINTS:
        return None
    tables, reason = TableScores(work.runner, work.clock), why_names_may_matter(work.runner.candidate)
    implied = IGNORES_NAMES[:1] if reason else IGNORES_NAMES
    asked = [block for block in work.blocks if meaning(block) not in implied]
    blind = [block for block in asked if ignores_names(block.body)]
    with suppress(NamesMatter):
        if broken := work.first_broken(blind, partial(cases, n=work.n, invariant=True), tables):
            return broken
        for pair in one_pair_a_table(work.n):
            work.tally.cases += not asked
            tables.score(*pair)
        if reason:
            work.burden = f"The code is not shown to depend on the contingency table alone: {reason}"
            if work.n >= _MANY_PAIRS and (broken := work.drawn(1)):
                return broken
            work.progress()
            tables.confirm(product(partitions(work.n), repeat=2))
        else:
            tables.spot_check(Random(work.seed))
        work.tally.applied |= tables.defined and len(asked) < len(work.blocks)
        others = [block for block in asked if block not in blind]
        broken = work.first_broken(others, partial(cases, n=work.n, invariant=False), work.pairs)
        return broken or Covered("pairs" if reason else "tables", tables)
    # What the tables seemed to show is void.
    work.burden, work.tally = "Its score depends on the names of the points", Tally(work.tally.cases)
    return None


def by_pairs(work: CaseWork) -> Broken | Covered | None:
    """Try every case. One of each kind comes first, which proves nothing but finds most counterexamples."""
    if work.n > MOST_POINTS:
        return None
    blind = [block for block in work.blocks if ignores_names(block.body)]
    for blocks, invariant in ((blind, True), (work.blocks, False)):
        if broken := work.first_broken(blocks, partial(cases, n=work.n, invariant=invariant), work.pairs):
            return broken
    for pair in product(partitions(work.n), repeat=2):  # A crash counts, whatever the axiom asks for.
        work.pairs.score(*pair)
    return Covered("pairs", work.pairs)


STRATEGIES = [at_random, by_tables, by_pairs]
