"""One result: a candidate, an axiom and a number of points, within a time limit."""

import sys
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path
from typing import Any

from axiomatics.axioms.blocks import Block, block_of, universal_blocks
from axiomatics.axioms.language import DISTANCE, PARTITION, Axiom, Measure, exists
from axiomatics.checking.advice import why_unknown
from axiomatics.checking.deciding import MOST_POINTS, Finding, FormulaDecider, Met, Obligation
from axiomatics.checking.strategies import STRATEGIES, sampling
from axiomatics.core.candidates import Candidate
from axiomatics.core.distances import Distances, Domain
from axiomatics.core.partitions import Partition, partitions
from axiomatics.core.results import Result, Size, Witness
from axiomatics.core.undecorated import Undecorated
from axiomatics.core.verdicts import Verdict
from axiomatics.fixed_n.cases import premise
from axiomatics.fixed_n.exporting import Exporter
from axiomatics.fixed_n.modelling import Models, Unfinished
from axiomatics.fixed_n.solving import Portfolio
from axiomatics.replay.runner import CandidateRunner, Crash
from axiomatics.replay.witnesses import witness_of
from axiomatics.search.distance_shrinking import simplest_crash
from axiomatics.search.domains import shrinker_for
from axiomatics.symbolic.paths import NotFollowed
from axiomatics.system.budget import ROUNDS, Clock, Effort, OutOfTime
from axiomatics.workers import checkpoint

_SOMEWHERE_DEFINED = block_of(exists(DISTANCE, PARTITION, lambda d, p: Measure().defined(d, p)))
_FOR_CRASHES = Effort(0, ROUNDS[1].paths, ROUNDS[2].work)


@dataclass(frozen=True)
class Task:
    """Calling it gives the result. It runs the candidate, so it belongs in a process that can be ended."""

    candidate: Candidate
    axiom: Axiom
    n: int
    domain: Domain
    timeout: float
    seed: int
    smtlib: Path | None = None
    #: The number of coordinates, in the Euclidean domain.
    dim: int | None = None

    @property
    def size(self) -> Size:
        """What its result is about."""
        return self.n

    def result(self, verdict: Verdict, **fields: Any) -> Result:
        candidate = self.candidate
        advice = self._advice(verdict, has_input=bool(fields.get("witness")))
        fields["notes"] = tuple(dict.fromkeys((*fields.get("notes", ()), *candidate.caveats, *advice)))
        return Result(
            candidate.name,
            candidate.parameters_shown,
            self.axiom.name,
            self.size,
            self.domain,
            verdict,
            dim=self.dim,
            takes=candidate.takes,
            tie_free=candidate.tie_free,
            where_defined=candidate.where_defined,
            better=candidate.better if isinstance(candidate, Undecorated) else None,
            **fields,
        )

    def _advice(self, verdict: Verdict, has_input: bool) -> Iterator[str]:
        candidate = self.candidate
        if verdict is Verdict.ERROR:
            if candidate.kind.scores and has_input and not candidate.where_defined:
                yield "To decide the axiom on the inputs where it does not fail, add --where-defined."
            yield from candidate.crash_advice
        if candidate.tie_free and verdict is Verdict.PROVED:
            yield "This is proved for distinct distances only."
        if candidate.where_defined and verdict in (Verdict.PROVED, Verdict.REFUTED):
            yield "An input on which the code fails counts as one where the score is undefined."

    @property
    def irrelevance(self) -> str | None:
        """Why the axiom says nothing here, if that is plain from the start."""
        k = self.candidate.parameters.get("k")
        if self.candidate.kind.scores:
            return "Two points have no non-trivial partition." if self.n == 2 else None
        if self.axiom.varies_k and "k" not in self.candidate.parameters:
            return "The axiom varies k, and the candidate has no such parameter."
        too_many = isinstance(k, int) and k > self.n and self.axiom.uses_own_k
        return f"{self.n} points cannot form k = {k} clusters." if too_many else None

    def exporter(self) -> Exporter:
        return Exporter(self.smtlib, f"{self.candidate.name}-{self.axiom.name}-{self.domain}-n{self.n}")

    def __call__(self) -> Result:
        sys.setrecursionlimit(max(sys.getrecursionlimit(), 5000))
        return _Examination(self).run()


class _Examination:
    def __init__(self, task: Task, quiet: bool = False) -> None:
        """A `quiet` one is a step of another, so its results are no checkpoints."""
        self._checkpoint = (lambda _: None) if quiet else checkpoint
        self.task, self.clock = task, Clock(task.timeout)
        self.runner = CandidateRunner(task.candidate, domain=task.domain)
        self.exporter = task.exporter()
        solver = Portfolio(self.clock, self.exporter.query)
        self.models = Models(self.runner, task.domain.widened, solver, self.clock, ROUNDS[0], task.dim)
        self.decider = FormulaDecider(self.models, task.n, task.seed, task.dim, STRATEGIES)
        #: Why the last round proved nothing.
        self.hindrance = "no proof was attempted"

    def _result(self, verdict: Verdict, **fields: Any) -> Result:
        fields["notes"] = (*fields.get("notes", ()), *sorted(self.runner.notes))
        fields["erratic"] = self.runner.erratic
        return self.task.result(verdict, seconds=self.clock.spent, cases=self.decider.cases, **fields)

    def run(self) -> Result:
        if reason := self.task.irrelevance:
            return self._result(Verdict.NOT_APPLICABLE, reason=reason)
        try:
            result = self._rounds()
        except OutOfTime:
            return self._unknown(timed_out=True)
        except Crash as crash:
            self._checkpoint(self._crashed(crash))
            return self._refuted_elsewhere(crash) or self._crashed(
                simplest_crash(self.runner, crash, self.task.domain)
            )
        self._checkpoint(result)
        self.exporter.obligations(self.task.axiom.formula, self.task.n, self.models)
        return result

    def _refuted_elsewhere(self, crash: Crash) -> Result | None:
        """Many indices on points are infinite where two centres coincide. A counterexample says more."""
        task = self.task
        if not (task.dim and crash.infinite and universal_blocks(task.axiom.formula)):
            return None
        confined = task.candidate.confined(task.candidate.tie_free, where_defined=True)
        rest = _Examination(
            replace(task, candidate=confined, timeout=self.clock.left / 2, smtlib=None), quiet=True
        )
        witness = (result := rest.run()).witness
        if (
            result.verdict is not Verdict.REFUTED
            or not (witness and witness.calls)
            or None in dict(witness.calls).values()
        ):
            return None
        note = f"Warning: on the points {crash.call.d} with the clusters {crash.call.partition}, it {crash}."
        return self._result(Verdict.REFUTED, method=result.method, witness=witness, notes=(note,))

    def _crashed(self, crash: Crash) -> Result:
        return self._result(
            Verdict.ERROR, reason=f"{self.task.candidate.name} {crash}.", witness=crash.witness
        )

    def _rounds(self) -> Result:
        rounds = ROUNDS if self.task.n <= MOST_POINTS else (*ROUNDS, replace(ROUNDS[-1], cases=sys.maxsize))
        for effort in rounds:
            self.models.effort = effort
            if self.task.candidate.kind.scores:
                defined = self.decider.answer(_SOMEWHERE_DEFINED, {}).met
                if self.runner.passed_over and not defined and (defined is False or effort.patterns):
                    return self._fails_throughout(self.runner.passed_over, shown=defined is False)
                if defined is False:
                    name, n = self.task.candidate.name, self.task.n
                    reason = f"{name} returns None or NaN for every input at n = {n}."
                    return self._result(Verdict.ERROR, reason=reason)
                if defined is None:
                    self.hindrance = "the measure returned None in every case tried"
                    continue
            decision = self.decider.decide(self.task.axiom.formula, {})
            self.hindrance = decision.reason or self.hindrance
            if decision.holds is False:
                return self._refuted(decision)
            if decision.holds and (result := self._proved(decision)) is not None:
                return result
            self._checkpoint(self._unknown(timed_out=True))
        return self._unknown(timed_out=False)

    def _fails_throughout(self, crash: Crash, shown: bool) -> Result:
        """With --where-defined. Code that needs two points in each cluster rightly has no input at n = 3."""
        task = self.task
        larger = FormulaDecider(self.models, task.n + 1, task.seed, task.dim, [sampling])
        self.models.effort = ROUNDS[1]
        if shown and larger.answer(_SOMEWHERE_DEFINED, {}).met:
            return self._result(
                Verdict.NOT_APPLICABLE, reason=f"The code fails on every input at n = {task.n}."
            )
        return self._crashed(
            Crash(f"gave no score on any input that was tried. On one it {crash}", crash.call)
        )

    def _unknown(self, timed_out: bool) -> Result:
        task, cases = self.task, self.decider.cases
        limit = task.timeout if timed_out and task.n <= MOST_POINTS else None
        why, advice = why_unknown(self.runner, self.hindrance, limit, task.dim)
        return self._result(
            Verdict.UNKNOWN, reason=f"{why}. A search of {cases:,} cases settled nothing. {advice}"
        )

    def _proved(self, decision: Finding) -> Result | None:
        """The result for a true formula, or None if it is too soon to say that it holds of something."""
        applies = [self._applies(question) for question in decision.grounds]
        if not any(applies):
            reason = f"The axiom's hypothesis never holds at n = {self.task.n}."
            return (
                None if None in applies else self._result(Verdict.NOT_APPLICABLE, reason=reason, vacuous=True)
            )
        if not self.models.built and not self.task.dim:
            self._look_for_crashes()
        if self.runner.erratic:
            return self._unknown(timed_out=False)
        by_example = all(question.met for question in decision.grounds if question.search)
        notes = self.models.notes
        if by_example and self.runner.inexact:
            notes.append("The examples were run in floating point.")
        if self.decider.by_shape:
            notes.append(
                "The measure is proved to ignore names, so one partition stands for all of its shape."
            )
        if self.task.dim and not (
            by_example or self.task.candidate.takes_points or self.models.placer.relied_on
        ):
            notes.append("The proof is for all metrics, and so covers points in any dimension.")
        return self._result(
            Verdict.PROVED, method=_method(decision), notes=tuple(notes), examples=self.decider.examples
        )

    def _applies(self, question: Obligation) -> bool | None:
        hypothesis = premise(question.block)
        searched = question.search is not None and question.search.applied
        if hypothesis is None or (searched and hypothesis is question.block.hypothesis):
            return True
        return self.decider.answer(Block(False, question.block.variables, hypothesis), question.fixed).met

    def _look_for_crashes(self) -> None:
        """Examples prove richness, but code that can crash should be reported all the same."""
        n, models = self.task.n, self.models
        models.effort = _FOR_CRASHES
        measured = self.task.candidate.kind.scores
        inputs: list[Partition | None] = [None]
        if measured:
            inputs = [*islice((p for p in partitions(n) if not p.trivial), 250)]
        with suppress(Unfinished):
            try:
                for partition in inputs:
                    if self.clock.left > self.clock.limit / 2:
                        models(n, partition, None)
            except NotFollowed as obstacle:
                if obstacle.erratic:
                    self.runner.fall_back(obstacle)

    def _refuted(self, decision: Finding) -> Result:
        outright = {block.variables[0] for block in universal_blocks(self.task.axiom.formula)}
        for question in decision.grounds:
            if question.met and question.search and question.block.variables[0] in outright:
                return self._counterexample(question)
        missed = [
            x for q in decision.grounds for x in list(q.fixed.values())[-1:] if isinstance(x, Partition)
        ]
        missed = sorted(set(missed), key=lambda p: (p.trivial, p))
        notes = [f"It also fails for {partition}." for partition in missed[1:3]] + self.models.notes
        found = (
            x for q in decision.grounds if isinstance(q.progress, Met) for x in q.progress.values.values()
        )
        if not missed and (shown := [str(x) for x in found if isinstance(x, Distances | Partition)]):
            notes.append(f"It fails at {' and '.join(shown[:3])}, with distances listed as d01, d02, ...")
        witness = Witness(partition=missed[0] if missed else None)
        return self._result(Verdict.REFUTED, method=_method(decision), witness=witness, notes=tuple(notes))

    def _counterexample(self, question: Obligation) -> Result:
        assert question.search is not None and isinstance(question.progress, Met)
        trial, method = question.search.trial, "+".join(sorted(question.progress.methods))
        result = self._result(
            Verdict.REFUTED, method=method, witness=witness_of(trial, question.progress.values)
        )
        self._checkpoint(result)
        shrinker = shrinker_for(question.search, question.progress.values)
        self.clock.limit -= self.clock.left / 4  # The last replay needs time too, if the code is slow.
        values = shrinker.shrink()
        with suppress(Crash):
            if trial.replays(values):
                notes = (
                    "It rests on a tie. No counterexample without one turned up.",
                ) * shrinker.rank.fragile
                result = self._result(
                    Verdict.REFUTED, method=method, witness=witness_of(trial, values), notes=notes
                )
        return self._unknown(timed_out=False) if self.runner.erratic and not trial.replays(values) else result


def _method(decision: Finding) -> str:
    names = {"search": "examples", "hypothesis": "examples"}
    return "+".join(sorted({names.get(method, method) for method in decision.methods - {"form"}})) or "form"
