"""One result for a comparison index. At a fixed n its cases are finite, so trying them all is a proof."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice, product
from random import Random
from typing import Any

from axiomatics.axioms.blocks import Block
from axiomatics.axioms.evaluation import Values, evaluator
from axiomatics.axioms.spelling import written
from axiomatics.axioms.terms import NUMBERS, Op, subterms
from axiomatics.checking.advice import located
from axiomatics.checking.examination import Task
from axiomatics.comparing.cases import MOST_POINTS, cases, conditions, ignores_names, one_pair_a_table
from axiomatics.comparing.invariance import IGNORES_NAMES, meaning, why_names_may_matter
from axiomatics.comparing.sampling import random_cases
from axiomatics.comparing.scanning import Tally, scan
from axiomatics.comparing.scores import NamesMatter, PairScores, TableScores
from axiomatics.core.numbers import TOLERANCE
from axiomatics.core.partitions import bell, partitions
from axiomatics.core.results import Result
from axiomatics.core.verdicts import Verdict
from axiomatics.expressions.exact import Unsure
from axiomatics.replay.calls import Crash
from axiomatics.replay.comparisons import ComparisonRunner, claims
from axiomatics.symbolic.paths import NotFollowed
from axiomatics.system.budget import Clock, OutOfTime
from axiomatics.workers import checkpoint

#: From these sizes on, some random cases come before one for each table, and before all that there are.
_MANY_TABLES, _MANY_PAIRS = 8, 6
#: How many are drawn then, and how many where no list follows.
_FEW_DRAWS, _MANY_DRAWS = 150, 3000


@dataclass(frozen=True)
class ComparisonTask(Task):
    @property
    def irrelevance(self) -> None:
        return None

    def __call__(self) -> Result:
        return _Enumeration(self).run()


class _Refuted(Exception):
    pass


class _Enumeration:
    def __init__(self, task: Task) -> None:
        self.task, self.n, self.clock = task, task.n, Clock(task.timeout)
        self.runner, self.blocks = ComparisonRunner(task.candidate), claims(task.axiom.formula)
        self.tally = Tally()
        #: Why every pair of partitions must be run, once that is under way.
        self.burden = ""

    def _result(self, verdict: Verdict, notes: Sequence[str] = (), **fields: Any) -> Result:
        fields |= {"seconds": self.clock.spent, "cases": self.tally.cases, "erratic": self.runner.erratic}
        return self.task.result(verdict, notes=(*notes, *sorted(self.runner.notes)), **fields)

    def run(self) -> Result:
        try:
            try:
                return self._decide()
            except (
                NotFollowed
            ):  # From here on the code runs on floats, and exact scores do not mix with those.
                self.tally = Tally()
                return self._decide()
        except _Refuted as refuted:
            witness, method, demand = refuted.args
            return self._result(
                Verdict.REFUTED, [f"The axiom asks that {demand}."], witness=witness, method=method
            )
        except Crash as crash:
            reason = f"{self.task.candidate.name} {crash}."
            return self._result(Verdict.ERROR, reason=reason, witness=crash.witness)
        except NamesMatter:  # A pair that was run by itself has scored otherwise the second time.
            self.runner.erratic = True
            return self._unknown("")
        except Unsure:
            return self._unknown("Some scores are too close to be told apart, and are not shown to be equal.")
        except OutOfTime:
            return self._out_of_time()

    def _decide(self) -> Result:
        pairs, n = PairScores(self.runner, self.clock), self.n
        if n >= _MANY_TABLES:
            self._sample(pairs, _MANY_DRAWS if n > MOST_POINTS else _FEW_DRAWS)
        if n > MOST_POINTS:
            return self._unknown(
                f"Partitions are not listed above n = {MOST_POINTS}. A search of {self.tally.cases:,} cases "
                "found no counterexample. Try a smaller --n, or --n all."
            )
        tables = TableScores(self.runner, self.clock)
        try:
            left, method = self._by_tables(tables, pairs)
        except NamesMatter:
            left, method, self.burden = self.blocks, "pairs", "Its score depends on the names of the points"
            tables, self.tally.doubt, self.tally.applied = TableScores(self.runner, self.clock), None, False
        # One case of each kind proves nothing here, but it is where a counterexample comes soonest.
        for one_of_a_kind, block in product((True, False), left):
            if ignores_names(block.body) or not one_of_a_kind:
                self._scan(block, cases(block, n, one_of_a_kind), pairs)
        if not (tables.defined or tables.undefined):
            for pair in product(partitions(n), repeat=2):  # A crash counts, whatever the axiom asks for.
                pairs.score(*pair)
        return self._passed(method, pairs.defined or tables.defined, pairs.undefined or tables.undefined)

    def _by_tables(self, tables: TableScores, pairs: PairScores) -> tuple[list[Block], str]:
        """Let one case stand for its renamings, and then justify that. Gives the blocks that are left."""
        reason = why_names_may_matter(self.task.candidate)
        implied = IGNORES_NAMES[:1] if reason else IGNORES_NAMES  # Running every pair settles the first half.
        asked = [block for block in self.blocks if meaning(block) not in implied]
        for block in asked:
            if ignores_names(block.body):
                self._scan(block, cases(block, self.n, invariant=True), tables)
        for pair in one_pair_a_table(self.n):
            self.tally.cases += not asked
            tables.score(*pair)
        self.tally.applied |= tables.defined and len(asked) < len(self.blocks)
        if reason:
            self.burden = f"The code is not shown to depend on the contingency table alone: {reason}"
            if self.n >= _MANY_PAIRS:
                self._sample(pairs, _FEW_DRAWS)
            checkpoint(self._out_of_time())
            tables.confirm(product(partitions(self.n), repeat=2))
        else:
            tables.spot_check(Random(self.task.seed))
        return [block for block in asked if not ignores_names(block.body)], "pairs" if reason else "tables"

    def _sample(self, scores: PairScores, draws: int) -> None:
        def fitting(block: Block, drawn: Iterable[Values]) -> Iterator[Values]:
            tests = [evaluator(condition, self.n, scores) for condition in conditions(block)[0]]
            for values in drawn:
                self.clock.check()
                if all(test(values) for test in tests):
                    yield values

        streams = [random_cases(block, self.n, Random(self.task.seed)) for block in self.blocks]
        for _, (block, stream) in product(range(draws // _FEW_DRAWS), zip(self.blocks, streams)):
            if block.variables:
                self._scan(block, fitting(block, islice(stream, _FEW_DRAWS)), scores, "search")

    def _scan(
        self, block: Block, listed: Iterable[Values], scores: PairScores, method: str = "cases"
    ) -> None:
        if witness := scan(block, listed, self.n, scores, self.tally):
            raise _Refuted(witness, method, _demand(block, self.runner.direction))
        checkpoint(self._out_of_time())

    def _passed(self, method: str, defined: bool, undefined: bool) -> Result:
        """The result when every case has been tried, and none is a counterexample."""
        runner, n, doubt = self.runner, self.n, self.tally.doubt
        if not defined:
            reason = f"{self.task.candidate.name} is undefined for every pair of partitions at n = {n}."
            return self._result(Verdict.ERROR, reason=reason)
        if runner.erratic:
            return self._unknown("")
        if not (self.tally.applied or doubt):
            reason = f"The axiom's hypothesis never holds at n = {n}."
            return self._result(Verdict.NOT_APPLICABLE, reason=reason, vacuous=True)
        where = ", ".join(f"{name} = {value}" for name, value in (doubt or {}).items())
        if runner.inexact and runner.obstacle is not None:
            found = f"Every case passed, but only to a tolerance of {float(TOLERANCE):g}, which is no proof"
            if doubt is not None:
                found = (
                    f"The axiom fails at {where} if scores that tie on floats are truly equal. "
                    "A tie may come from rounding, so it refutes nothing"
                )
            return self._unknown(
                f"{found}. The code is only run on floats, because {located(runner.obstacle)}. "
                "For an exact verdict, write the index with the calls that docs/followed.md lists."
            )
        if doubt is not None:
            return self._unknown(f"At {where}, two scores are too close to be told apart, or shown equal.")
        notes = ["It holds where the index is defined."] * undefined
        return self._result(Verdict.PROVED, notes, method=method)

    def _out_of_time(self) -> Result:
        burden = f" {self.burden}. So all {bell(self.n) ** 2:,} pairs must be run." if self.burden else ""
        return self._unknown(
            f"The time limit of {self.task.timeout:g} s was reached. A search of {self.tally.cases:,} cases "
            f"found no counterexample.{burden} Try a longer --timeout or a smaller --n."
        )

    def _unknown(self, reason: str) -> Result:
        if self.runner.erratic:
            obstacle = self.runner.obstacle
            cause = located(obstacle) if obstacle and obstacle.erratic else "it is random or keeps state"
            reason = (
                f"No answer of the code can be relied on: {cause}. Make it a function of its arguments alone."
            )
        return self._result(Verdict.UNKNOWN, reason=reason)


def _demand(block: Block, direction: int) -> str:
    """The block's conclusion as a reader would put it: in scores, and with no word of their being defined."""
    claim = block.body if block.hypothesis is None else block.body.args[1]
    if claim.op is Op.AND and all(part.op is Op.DEFINED for part in claim.args[:-1]):
        claim = claim.args[-1]
    numbers = {term.op for term in subterms(claim) if term.sort in NUMBERS}
    if direction < 0 and not (claim.op in (Op.LT, Op.LE) and numbers <= {Op.MERIT, Op.ADD, Op.SUB}):
        return written(claim)
    return written(replace(claim, args=claim.args[::direction])).replace("merit(", "v(")
