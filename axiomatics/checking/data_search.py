"""Does an axiom fail on this data set? All its rows are tried first, and then samples of them."""

import signal
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field, replace
from fractions import Fraction
from random import Random
from typing import Any

from axiomatics.axioms.blocks import Block, universal_blocks
from axiomatics.axioms.evaluation import Values, is_testable
from axiomatics.axioms.language import Axiom
from axiomatics.axioms.terms import Sort
from axiomatics.checking.data_rows import DIGITS, Rows
from axiomatics.checking.examination import Task
from axiomatics.core.candidates import Candidate
from axiomatics.core.distances import Distances, Domain
from axiomatics.core.errors import InputError
from axiomatics.core.results import MOST_WITNESS_POINTS, Result
from axiomatics.core.verdicts import Verdict
from axiomatics.replay.runner import CandidateRunner, Crash, Unsure
from axiomatics.replay.trials import Trial
from axiomatics.replay.witnesses import witness_of
from axiomatics.search.data_shrinking import FailingRows, RowShrinker
from axiomatics.search.domains import search_for
from axiomatics.search.searching import Search
from axiomatics.system.budget import Clock, Interruption, OutOfTime
from axiomatics.workers import checkpoint

#: The most rows that are tried all at once, and the most cases that are tried on them.
MOST_ROWS, _WHOLE_CASES = 2000, 200
_SAMPLE_SIZES = (3, 4, 5, 6, 8, 12, 20, 50, 150)
_FEW, _LAPS = 20, 3
_NEAR_ONE = [1 + Fraction(step, 1 << 24) for step in (1, 5, 9)]


def data_blocks(axiom: Axiom) -> list[Block]:
    """What the axiom asserts of every distance function, and so of a given one."""
    blocks = universal_blocks(axiom.formula)
    return [block for block in blocks if is_testable(block.body) and block.of_sort(Sort.DISTANCE)]


@dataclass(frozen=True)
class DataTask(Task):
    rows: Rows = field(kw_only=True)

    def result(self, verdict: Verdict, **fields: Any) -> Result:
        result = super().result(verdict, **fields)
        return replace(result, data=self.rows.source, data_notes=tuple(self.rows.notes))

    def __call__(self) -> Result:
        return _DataSearch(self).run()


def data_task(
    candidate: Candidate, axiom: Axiom, rows: Rows, domain: Domain, timeout: float, seed: int
) -> DataTask:
    if domain is Domain.EUCLIDEAN and rows.dim is None:
        raise InputError(
            f"{rows.source} holds distances, but the euclidean domain needs points"
            + f". If {candidate.name} can take a matrix, add --takes distances or --param metric=precomputed."
            * candidate.takes_points
        )
    if not candidate.kind.scores:
        rows = replace(rows, labels=None)
    elif rows.labels is None:
        rows = replace(
            rows, notes=[*rows.notes, "With no --labels, random partitions of the rows were tried."]
        )
    dim = rows.dim if domain is Domain.EUCLIDEAN else None
    if rows.dim and not dim:
        rows = replace(rows, notes=[*rows.notes, f"Euclidean distances are kept to {DIGITS} digits or more."])
    return DataTask(candidate, axiom, len(rows), domain, timeout, seed, dim=dim, rows=rows)


class _TooSlow(Interruption):
    pass


@contextmanager
def _at_most(seconds: float) -> Iterator[None]:
    """Break off Python code that takes too long on so many rows, to leave time for fewer."""

    def interrupt(*_: object) -> None:
        raise _TooSlow

    signal.signal(signal.SIGALRM, interrupt)
    signal.setitimer(signal.ITIMER_REAL, max(seconds, 0.01))
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)


class _Screen(Trial):
    """A trial for many rows, where a hypothesis about every pair costs more than the candidate does."""

    def meets(self, values: Values, anywhere: bool = False) -> bool:
        self.runner.forget()  # Each input that it remembers is large.
        try:
            broken = self._rest(values)
        except (Unsure, OverflowError):
            broken = False
        self.fitted = True
        return broken and (anywhere or super().meets(values))


class _DataSearch:
    def __init__(self, task: DataTask) -> None:
        self.task, self.rows, self.clock = task, task.rows, Clock(task.timeout)
        self.runner = CandidateRunner(task.candidate, rounds_inputs=True, domain=task.domain)
        self.random, self.blocks = Random(task.seed), data_blocks(task.axiom)
        self.fewest = max(3, self.runner.k + 1)
        self.searches: dict[tuple[Block, int], Search] = {}
        self.crash: Crash | None = None
        #: Cases that the candidate got through, by the number of rows.
        self.tried: dict[int, int] = {}
        #: Whether a failure was seen on all the rows, and whether what it shrank to was then replayed.
        self.suspected = self.fails_on_all = False
        self.refuted: Result | None = None

    def run(self) -> Result:
        reason = self.task.irrelevance or (
            None if self.blocks else "One data set cannot refute this axiom. Check it without --data."
        )
        if reason:
            return self._result(Verdict.NOT_APPLICABLE, reason=reason)
        checkpoint(self._outcome())
        try:
            with suppress(_TooSlow):
                self._on_all_rows()
            self._on_samples()
        except OutOfTime:
            pass
        except Crash as crash:
            return self._error(crash)
        if self.crash is not None and not self.tried:
            return self._error(self.crash)
        return self._outcome()

    def _on_all_rows(self) -> None:
        n = len(self.rows)
        if n > MOST_ROWS:
            return
        with _at_most(self.clock.limit / 8):
            d = self.rows.distances(range(n), self.task.domain)
        for _ in range(_WHOLE_CASES):
            if (failure := self._attempt(range(n), d)) is not None:
                self.suspected = self.fails_on_all = True
                return self._shrink(failure)
            if self.clock.spent > self.clock.limit / 3:
                return

    def _on_samples(self) -> None:
        """Small samples first. Once a failure is known, only smaller ones are of use."""
        sizes = sorted({max(size, self.fewest) for size in _SAMPLE_SIZES})
        for _ in range(1 if self.refuted else _LAPS):
            for size in sizes:
                if size >= int((self.refuted or self.task).n):
                    break
                checkpoint(self._outcome())
                try:
                    self._sample(size)
                except _TooSlow:
                    sizes = [smaller for smaller in sizes if smaller < size]
                    break
            if self.refuted:
                return

    def _sample(self, size: int) -> None:
        for _ in range(max(1200 // size, 6)):
            chosen = sorted(self.random.sample(range(len(self.rows)), size))
            try:
                failure = self._attempt(chosen, self.rows.distances(chosen, self.task.domain))
            except Crash as crash:  # Much code needs some least number of rows.
                self.crash = crash
                continue
            if failure is not None:
                self._shrink(failure)
                if self.refuted and int(self.refuted.n) <= size:
                    return

    def _search(self, block: Block, n: int) -> Search:
        if (block, n) not in self.searches:
            trial = (_Screen if n > _FEW else Trial)(self.runner, block, n, self.task.domain)
            self.searches[block, n] = search_for(trial, {}, n, self.task.seed, self.clock, self.task.dim)
        return self.searches[block, n]

    def _attempt(self, chosen: Sequence[int], d: Distances) -> FailingRows | None:
        block, n = self.random.choice(self.blocks), len(chosen)
        with _at_most(self.clock.limit / 8):
            search = self._search(block, n)
            search.sampler.given = self.rows.labels and self.rows.labels.restricted(chosen)
            values = search.attempt(first=d)
        self.tried[n] = self.tried.get(n, 0) + 1
        if values is None:
            return None
        failure = FailingRows(block, chosen, {v: values[v] for v in block.variables})
        return failure if self._fails(failure) else None

    def _fails(self, failure: FailingRows) -> bool:
        """A quick screen against rounding. What is left after shrinking gets the full replay."""
        self.clock.check()
        trial, values = self._search(failure.block, len(failure.rows)).trial, failure.values
        try:
            if not trial.meets(values):
                return False
            return not self.runner.inexact or all(trial.meets_scaled(values, x) for x in _NEAR_ONE)
        except Crash:
            return False

    def _shrink(self, failure: FailingRows) -> None:
        shrinker = RowShrinker(failure, self._fails, self.fewest)
        with suppress(_TooSlow, OutOfTime), _at_most(self.clock.left / 2):
            shrinker.shrink()
        best = shrinker.best
        trial = Trial(self.runner, best.block, len(best.rows), self.task.domain)
        with suppress(Crash, _TooSlow), _at_most(self.clock.left / 2):
            if len(best.rows) <= MOST_WITNESS_POINTS and trial.replays(best.values):
                names = tuple(self.rows.names[row] for row in best.rows)
                witness = replace(witness_of(trial, best.values), rows=names)
                result = self._result(Verdict.REFUTED, method="search", witness=witness, notes=self._scope())
                self.refuted = replace(result, n=len(names))
        self.fails_on_all &= self.refuted is not None
        checkpoint(self._outcome())

    def _scope(self) -> tuple[str, ...]:
        n = len(self.rows)
        if self.fails_on_all:
            return (f"It fails on all {n:,} rows together, and these rows are enough to show it.",)
        return (f"It fails on these rows taken alone. {self._whole_story()}",)

    def _whole_story(self) -> str:
        n = len(self.rows)
        if self.suspected:
            within = f" on {MOST_WITNESS_POINTS} rows or fewer" * (n > MOST_WITNESS_POINTS)
            return f"A failure was seen on all {n:,} rows together, but could not be confirmed{within}."
        if n in self.tried:
            return f"On all {n:,} rows together, {self.tried[n]:,} cases showed no failure."
        why = f"the limit is {MOST_ROWS:,}" if n > MOST_ROWS else "one case took too long for this --timeout"
        return f"All {n:,} rows were not tried together: {why}."

    def _result(self, verdict: Verdict, notes: tuple[str, ...] = (), **fields: Any) -> Result:
        cases, notes = sum(self.tried.values()), (*notes, *sorted(self.runner.notes))
        fields["erratic"] = self.runner.erratic
        return self.task.result(verdict, seconds=self.clock.spent, cases=cases, notes=notes, **fields)

    def _error(self, crash: Crash) -> Result:
        where = f"On {crash.call.d.n:,} rows of the data or a transformation of them"
        return self._result(Verdict.ERROR, reason=f"{where}, {self.task.candidate.name} {crash}.")

    def _outcome(self) -> Result:
        if self.refuted is not None:
            return replace(self.refuted, seconds=self.clock.spent, cases=sum(self.tried.values()))
        reason = f"A search of {sum(self.tried.values()):,} cases found no failure, which proves nothing."
        if self.runner.erratic:
            reason = "The code is random or keeps state, so no answer of it can be relied on."
        elif min(self.tried, default=_FEW) < _FEW and not any(
            x.applied for x in self.searches.values() if x.n <= _FEW
        ):
            reason += f" None was in the {self.task.domain} domain and met the axiom's hypothesis."
        advice = "Try a longer --timeout or another --seed, or check without --data."
        return self._result(Verdict.UNKNOWN, reason=f"{reason} {self._whole_story()} {advice}")
