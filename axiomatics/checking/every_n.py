"""One answer for every n: a general proof, a counterexample at the least n found, or what is known."""

import sys
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import groupby
from typing import Any

from axiomatics.axioms.blocks import universal_blocks
from axiomatics.axioms.evaluation import is_testable
from axiomatics.axioms.language import Axiom
from axiomatics.checking.comparisons import ComparisonTask
from axiomatics.checking.examination import Task
from axiomatics.checking.general_proofs import prove_from_source
from axiomatics.checking.running import carry_out
from axiomatics.comparing.every_n import prove_on_pair_counts
from axiomatics.core.candidates import Candidate
from axiomatics.core.distances import Domain
from axiomatics.core.errors import NoGeneralProof
from axiomatics.core.kinds import Kind
from axiomatics.core.results import ALL, GeneralProof, Result, Size
from axiomatics.core.verdicts import Verdict
from axiomatics.replay.runner import CandidateRunner, Crash
from axiomatics.replay.witnesses import witness_of
from axiomatics.search.domains import shrinker_for
from axiomatics.search.upwards import RUNGS, Climb, Counterexample, computing_at_most
from axiomatics.system.budget import Clock
from axiomatics.workers import checkpoint

#: It is given the task, and raises NoGeneralProof, or Crash if it sees the candidate fail.
Prover = Callable[[Task], GeneralProof]
PROVERS: dict[Kind, Prover] = {
    Kind.FUNCTION: prove_from_source,
    Kind.MEASURE: prove_from_source,
    Kind.COMPARISON: lambda task: prove_on_pair_counts(task.candidate, task.axiom, Clock(task.timeout)),
}

#: Seconds for each size at which the fixed-n prover gets the chance to contradict a general proof.
_SECOND_OPINION = 1.5
_FAILURES = (Verdict.REFUTED, Verdict.ERROR)


@dataclass(frozen=True)
class EveryNTask(Task):
    """Its `n` is the least that "all" covers."""

    #: Results at small n. If there are any, no other fixed n is decided.
    known: tuple[Result, ...] = ()
    #: Whether to decide a fourth size too, and to search for longer. That suits one question, but not many.
    thorough: bool = True
    #: Whether to look for a counterexample when there is no general proof.
    searches: bool = True

    @property
    def size(self) -> Size:
        return ALL

    def __call__(self) -> Result:
        sys.setrecursionlimit(max(sys.getrecursionlimit(), 5000))
        if reason := self.irrelevance:
            return self.result(Verdict.NOT_APPLICABLE, reason=reason)
        return _INQUIRIES.get(self.domain, _Inquiry)(self).run()


def task_in(domain: Domain) -> type[Task]:
    """What examines a candidate at one n in this domain."""
    return _INQUIRIES.get(domain, _Inquiry).at_one_n


def least_for_every_n(candidate: Candidate, axiom: Axiom) -> int:
    """All n means every n ≥ 3, and n ≥ k if the axiom depends on the candidate's k."""
    k = candidate.parameters.get("k")
    return max(k, 3) if isinstance(k, int) and axiom.uses_own_k and not candidate.kind.scores else 3


def for_every_n(task: Task, **options: Any) -> EveryNTask:
    """The same question, for every n."""
    least = least_for_every_n(task.candidate, task.axiom)
    return EveryNTask(
        task.candidate, task.axiom, least, task.domain, task.timeout, task.seed, None, task.dim, **options
    )


def prove_for_every_n(candidate: Candidate, axiom: Axiom, domain: Domain, timeout: float = 20) -> Result:
    """The answer, with no search for a counterexample if there is no general proof."""
    task = Task(candidate, axiom, 3, domain, timeout, 0, dim=2 if domain is Domain.EUCLIDEAN else None)
    [(_, result)] = carry_out([for_every_n(task, searches=False)], jobs=1)
    return result


def first_failure(results: Sequence[Result]) -> Result | None:
    """The counterexample or crash at the least n. Being undefined throughout one n says little of all n."""
    failures = [r for r in results if r.verdict in _FAILURES]
    return next((r for r in failures if r.witness or len(failures) == len(results)), None)


def runs(sizes: Sequence[int]) -> str:
    """3, 4, 5, 7 as `3..5,7`."""
    found = ([n for _, n in run] for _, run in groupby(enumerate(sizes), lambda pair: pair[1] - pair[0]))
    return ",".join(f"{run[0]}..{run[-1]}" if len(run) > 1 else str(run[0]) for run in found)


class _Inquiry:
    at_one_n = Task

    def __init__(self, task: EveryNTask) -> None:
        self.task, self.clock = task, Clock(task.timeout)
        self.small, self.runner = list(task.known), CandidateRunner(task.candidate, domain=task.domain)
        self.climbs: list[Climb] = []
        self.obstacle = NoGeneralProof("the time limit was reached")

    def run(self) -> Result:
        try:
            return replace(self._answer(), seconds=self.clock.spent)
        except Crash as crash:
            found = self._at(crash.call.n).result(
                Verdict.ERROR, reason=f"{self.task.candidate.name} {crash}.", witness=crash.witness
            )
            checkpoint(found)
            # The search at a small n shrinks its input, if it meets the crash too.
            return first_failure(self._small_results(2, _SECOND_OPINION)) or found

    def _answer(self) -> Result:
        task, proof = self.task, None
        checkpoint(self._open())
        with computing_at_most(task.timeout / 2):
            try:
                proof = PROVERS[task.candidate.kind](task)
            except NoGeneralProof as obstacle:
                self.obstacle = obstacle
        if proof:
            self.obstacle = NoGeneralProof(
                "the time limit was reached during its cross-checks", proof.formula
            )
            return first_failure(self._small_results(2, _SECOND_OPINION)) or self._proved(proof)
        if not task.searches:
            return self._open()
        failure = first_failure(self._small_results(3 + task.thorough, task.timeout)) or self._search()
        return replace(failure, formula=self.obstacle.formula) if failure else self._open()

    def _at(self, n: int, timeout: float = 0) -> Task:
        task = self.task
        return self.at_one_n(task.candidate, task.axiom, n, task.domain, timeout, task.seed, dim=task.dim)

    def _small_results(self, count: int, seconds: float) -> list[Result]:
        """Decide the first few sizes, each in a process of its own, until one fails."""
        for n in range(self.task.n, min(self.task.n + count, RUNGS[-1] + 1)) if not self.small else ():
            checkpoint(self._open())
            # Once a size is left open, a proof at the next is unlikely, and a counterexample comes soon.
            stuck = any(result.verdict is Verdict.UNKNOWN for result in self.small)
            if stuck and n == self.task.n + 3:
                break
            share = 0.12 if stuck else 0.2 if n == self.task.n + 3 else 0.35
            [(_, result)] = carry_out([self._at(n, min(seconds, self.clock.left * share))], jobs=1)
            self.small.append(result)
            if result.verdict in _FAILURES and result.witness:
                break
        return self.small

    def _search(self) -> Result | None:
        task, found = self.task, None
        start = max([task.n - 1, *(r.n for r in self.small if isinstance(r.n, int))]) + 1
        patience = task.timeout / 30 if task.thorough else min(task.timeout / 80, 0.25)
        blocks = [block for block in universal_blocks(task.axiom.formula) if is_testable(block.body)]
        for block in blocks if start <= RUNGS[-1] else ():
            self.climbs.append(
                Climb(self.runner, block, task.domain, task.dim, task.seed, self.clock, patience)
            )
            if found := self.climbs[-1].least(
                start, lambda x: checkpoint(self._refuted(x) if x else self._open())
            ):
                break
        if found is None or self.runner.erratic:
            return None
        result = self._refuted(found)
        with computing_at_most(4 * patience), suppress(Crash):
            if found.search.trial.replays(values := shrinker_for(*found).shrink()):
                result = self._refuted(found._replace(values=values))
        return result

    def _refuted(self, found: Counterexample) -> Result:
        witness = witness_of(found.search.trial, found.values)
        notes = tuple(sorted(self.runner.notes))
        return self._at(found.search.n).result(
            Verdict.REFUTED, method="search", witness=witness, cases=self._cases, notes=notes
        )

    @property
    def _cases(self) -> int:
        return sum(result.cases for result in self.small) + sum(climb.cases for climb in self.climbs)

    @property
    def _reached(self) -> int:
        """The largest n at which the search tried some case."""
        return min((climb.reached for climb in self.climbs), default=0)

    def _proved(self, proof: GeneralProof) -> Result:
        notes = (*proof.notes, *[f"Here n is at least k = {self.task.n}."] * (self.task.n > 3))
        return self.task.result(
            Verdict.PROVED,
            method=proof.method,
            proof=proof,
            formula=proof.formula,
            notes=notes,
            cases=self._cases,
        )

    def _open(self) -> Result:
        proved = [r.n for r in self.small if r.verdict is Verdict.PROVED and isinstance(r.n, int)]
        reached = self._reached
        erratic = self.runner.erratic or any(result.erratic for result in self.small)
        known = [f"It is proved for n = {runs(proved)}."] * bool(proved)
        known += [f"No counterexample turned up on up to {reached} points."] * (reached > 0 and not erratic)
        known += [f"There is no general proof, because {self.obstacle}."]
        known += ["The code is random or keeps state, so no answer of it can be relied on."] * erratic
        fields = {"cases": self._cases, "erratic": erratic, "formula": self.obstacle.formula}
        return self.task.result(
            Verdict.UNKNOWN,
            reason=" ".join(known),
            proved_for=tuple(proved),
            seconds=self.clock.spent,
            **fields,
        )


class _InquiryAmongPartitions(_Inquiry):
    """The examination at one n draws cases where it cannot list them, so it serves as the search too."""

    at_one_n = ComparisonTask

    def _search(self) -> Result | None:
        start = max([self.task.n - 1, *(int(result.n) for result in self.small)]) + 1
        sizes = {start, *range(start, 10), *RUNGS} if self.task.thorough else {start, *RUNGS[2::2]}
        for n in sorted(n for n in sizes if n >= start):
            checkpoint(self._open())
            share = (0.35 if n == start else 0.12) if self.task.thorough else 0.15 if n == start else 0.02
            [(_, result)] = carry_out([self._at(n, self.clock.left * share)], jobs=1)
            self.small.append(result)
            if result.verdict in _FAILURES and result.witness:
                return result
        return None

    @property
    def _reached(self) -> int:
        return max((int(result.n) for result in self.small if result.cases), default=0)


_INQUIRIES = {Domain.PARTITIONS: _InquiryAmongPartitions}
