"""One result for a comparison index. At a fixed n its cases are finite, so trying them all is a proof."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from random import Random
from typing import Any

from axiomatics.axioms.blocks import Block
from axiomatics.axioms.spelling import written
from axiomatics.axioms.terms import NUMBERS, Op, subterms
from axiomatics.checking.advice import located
from axiomatics.checking.examination import Task
from axiomatics.comparing.cases import MOST_POINTS, one_pair_a_table
from axiomatics.comparing.sampling import relabelled
from axiomatics.comparing.scores import NamesMatter
from axiomatics.comparing.strategies import STRATEGIES, Broken, CaseWork, Covered
from axiomatics.core.partitions import bell
from axiomatics.core.results import Result
from axiomatics.core.verdicts import Verdict
from axiomatics.expressions.exact import Unsure
from axiomatics.replay.calls import Crash, agree
from axiomatics.replay.comparisons import SLACK, ComparisonRunner, claims
from axiomatics.symbolic.paths import NotFollowed
from axiomatics.system.budget import Clock, OutOfTime
from axiomatics.workers import checkpoint


@dataclass(frozen=True)
class ComparisonTask(Task):
    @property
    def irrelevance(self) -> None:
        return None

    def __call__(self) -> Result:
        return _Enumeration(self).run()


class _Enumeration:
    def __init__(self, task: Task) -> None:
        self.task, self.clock, self.runner = task, Clock(task.timeout), ComparisonRunner(task.candidate)
        self.work = self._fresh_work()

    def _fresh_work(self) -> CaseWork:
        task, blocks = self.task, claims(self.task.axiom.formula)
        return CaseWork(
            self.runner, blocks, task.n, task.seed, self.clock, lambda: checkpoint(self._out_of_time())
        )

    def _result(self, verdict: Verdict, notes: Sequence[str] = (), **fields: Any) -> Result:
        fields |= {
            "seconds": self.clock.spent,
            "cases": self.work.tally.cases,
            "erratic": self.runner.erratic,
        }
        if self.runner.drift and not self.runner.inexact:
            notes = [*notes, self.runner.drift]
        return self.task.result(verdict, notes=(*notes, *sorted(self.runner.notes)), **fields)

    def run(self) -> Result:
        try:
            try:
                return self._decide()
            except NotFollowed:  # From here on the code runs on floats, so the exact scores must go.
                self.work = self._fresh_work()
                return self._decide()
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
        for strategy in STRATEGIES:
            match strategy(self.work):
                case Broken(block, witness, method):
                    note = f"The axiom asks that {_demand(block, self.runner.direction)}."
                    return self._result(Verdict.REFUTED, [note], witness=witness, method=method)
                case Covered(method, scores):
                    return self._passed(method, scores.defined, scores.undefined or self.work.pairs.undefined)
        return self._unknown(
            f"Partitions are not listed above n = {MOST_POINTS}. A search of {self.work.tally.cases:,} cases "
            "found no counterexample. Try a smaller --n, or --n all."
        )

    def _passed(self, method: str, defined: bool, undefined: bool) -> Result:
        """The result when every case has been tried, and none is a counterexample."""
        runner, n, doubt = self.runner, self.task.n, self.work.tally.doubt
        if not defined:
            reason = f"{self.task.candidate.name} is undefined for every pair of partitions at n = {n}."
            return self._result(Verdict.ERROR, reason=reason)
        if runner.erratic:
            return self._unknown("")
        if not self.work.tally.applied and doubt is None:
            reason = f"The axiom's hypothesis never holds at n = {n}."
            return self._result(Verdict.NOT_APPLICABLE, reason=reason, vacuous=True)
        where = ", ".join(f"{name} = {value}" for name, value in (doubt or {}).items())
        if runner.inexact and runner.obstacle is not None:
            found = f"Every case passed, but only to a tolerance of {float(SLACK):g}, which is no proof"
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
        if method == "pairs" and self._reads_labels():
            notes.append(
                "It holds for labels 0, 1, 2, ... in order of first appearance. The score changes when "
                "the clusters are numbered otherwise: see isomorphism-invariance."
            )
        return self._result(Verdict.PROVED, notes, method=method)

    def _reads_labels(self) -> bool:
        """Whether the real function is seen to score a pair otherwise once one side is renumbered."""
        run, random = self.runner.as_written, Random(self.task.seed)
        try:
            return not all(
                agree(run(a, b), run(*renumbered), SLACK)
                for a, b in one_pair_a_table(self.task.n)
                for renumbered in ((relabelled(a, random), b), (a, relabelled(b, random)))
            )
        except Crash:
            return True

    def _out_of_time(self) -> Result:
        task, work = self.task, self.work
        burden = f" {work.burden}. So all {bell(task.n) ** 2:,} pairs must be run." if work.burden else ""
        return self._unknown(
            f"The time limit of {task.timeout:g} s was reached. A search of {work.tally.cases:,} cases "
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
