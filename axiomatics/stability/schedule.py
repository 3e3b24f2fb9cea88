"""Sharing steps out among workers, and estimating how much is left."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass
from functools import partial
from time import perf_counter
from typing import Any, Literal

from axiomatics.core.errors import InputError
from axiomatics.stability.methods import Method
from axiomatics.workers import Lost, cores, run_tasks

#: Fits are timed apart for the two, because on uniform points they can take many times longer.
Source = Literal["data", "uniform"]
#: Steps are packed into tasks of about this many seconds, since each task costs a process.
_TASK_SECONDS = 1.0
#: Less work than this is done sooner than it is shared out.
_SHARED_SECONDS = 0.2


@dataclass(frozen=True)
class FitStep:
    run: Callable[[], Any]
    fits: int


def _run_steps(steps: Sequence[FitStep]) -> tuple[list[Any], float]:
    start = perf_counter()
    return [step.run() for step in steps], perf_counter() - start


class Schedule:
    """Runs steps, and tells `progress` the fits done and a total in proportion to the time expected."""

    def __init__(
        self,
        jobs: int | None,
        scheduler: str | None,
        progress: Callable[[int, int], None] | None,
        method: Method,
        timeout: float,
    ) -> None:
        self._may_run_here = method.built_in and scheduler is None
        self._name, self._limit = method.name, None if method.built_in else timeout
        self._jobs, self._scheduler, self._progress = jobs or cores(), scheduler, progress
        self._done: Counter[Source] = Counter()
        self._seconds: dict[Source, float] = defaultdict(float)
        self._expected: Counter[Source] = Counter()

    def expect(self, data: int, uniform: int) -> None:
        """Revise the numbers of fits in the whole assessment."""
        self._expected = Counter({"data": data, "uniform": uniform})

    def run(self, source: Source, steps: Sequence[FitStep]) -> Iterator[Any]:
        """Yield the steps' outcomes in order."""
        start, left = 0, sum(step.fits for step in steps)
        while start < len(steps) and self._runs_here(source, left):
            yield from self._record(source, steps[start].fits, *_run_steps([steps[start]]))
            start, left = start + 1, left - steps[start].fits
        if start < len(steps):
            yield from self._share(source, self._pack(source, steps[start:]))

    def _runs_here(self, source: Source, fits: int) -> bool:
        """The first step from each source does, which times it."""
        return self._may_run_here and (
            self._jobs == 1 or not self._done[source] or fits * self._pace(source) < _SHARED_SECONDS
        )

    def _record(self, source: Source, fits: int, outcomes: list[Any], seconds: float) -> list[Any]:
        self._seconds[source] += seconds
        self._done[source] += fits
        self._show()
        return outcomes

    def _share(self, source: Source, packs: Sequence[Sequence[FitStep]]) -> Iterator[Any]:
        tasks = [partial(_run_steps, pack) for pack in packs]
        early: dict[int, list[Any]] = {}
        due = 0
        ended = run_tasks(
            tasks, limit=self._limit, jobs=self._jobs, scheduler=self._scheduler, tick=self._show, retries=1
        )
        with closing(ended):
            for position, outcome in ended:
                if isinstance(outcome, Lost) and outcome.timed_out:
                    raise InputError(
                        f"one fit of {self._name} was still running after {self._limit:g} s. "
                        "If it does always return, raise --timeout."
                    )
                if isinstance(outcome, Lost):
                    raise InputError(
                        f"a worker died while clustering with {self._name}: it {outcome.cause or 'crashed'}"
                    )
                early[position] = self._record(source, sum(step.fits for step in packs[position]), *outcome)
                while due in early:
                    yield from early.pop(due)
                    due += 1

    def _pace(self, source: Source) -> float:
        """Seconds a fit, from the other source until this one has been timed."""
        timed = source if self._done[source] else "data"
        return self._seconds[timed] / self._done[timed]

    def _pack(self, source: Source, steps: Sequence[FitStep]) -> list[list[FitStep]]:
        share = sum(step.fits for step in steps) / self._jobs
        full = min(share, _TASK_SECONDS / self._pace(source)) if self._done else 1
        packs: list[list[FitStep]] = []
        fits = full
        for step in steps:
            if fits >= full:
                packs.append([])
                fits = 0
            packs[-1].append(step)
            fits += step.fits
        return packs

    def _show(self) -> None:
        if self._progress is None:
            return
        done, left = self._done.total(), self._expected - self._done
        if not done:
            return self._progress(0, left.total())
        seconds_left = sum(fits * self._pace(source) for source, fits in left.items())
        self._progress(done, done + round(done * seconds_left / sum(self._seconds.values())))
