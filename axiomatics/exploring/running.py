"""The tasks of an exploration, each in a process that can be ended."""

from collections.abc import Callable, Generator, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from functools import partial
from math import inf
from typing import Any

from axiomatics.axioms.language import Axiom
from axiomatics.core.candidates import Candidate
from axiomatics.core.results import Result
from axiomatics.exploring.question import Question
from axiomatics.exploring.refuting import Depth, Refutation, VainSearch, refute
from axiomatics.exploring.synthesis import Synthesis, synthesise
from axiomatics.exploring.witnesses import Entrant, examine
from axiomatics.workers import Lost, run_tasks

Task = Callable[[], Any]
#: A candidate's results, by the places of the axioms.
Results = dict[int, Result]
#: A candidate, its results so far, and the places still to be checked.
Gap = tuple[Entrant, Results, list[int]]


def _within(limit: float, task: Task) -> Any:
    """Tasks of one batch have different limits, so each keeps its own, in a process of its own."""
    [(_, outcome)] = run_tasks([task], limit=limit, jobs=1)
    return outcome


def search(
    axioms: Sequence[Axiom],
    question: Question,
    minimise: bool = True,
    depth: Depth = Depth.FULL,
    patience: float = inf,
) -> Refutation | VainSearch:
    outcome = _within(question.search_limit, partial(refute, axioms, question, minimise, depth, patience))
    if not isinstance(outcome, Lost):
        return outcome
    last = outcome.last or VainSearch()
    return last if isinstance(last, Refutation) else replace(last, timed_out=True)


def solve(axioms: Sequence[Axiom], places: Sequence[int], question: Question) -> Synthesis:
    outcome = _within(question.search_limit, partial(synthesise, axioms, places, question))
    return (outcome.last or Synthesis(0)) if isinstance(outcome, Lost) else outcome


@dataclass(frozen=True)
class Runner:
    axioms: tuple[Axiom, ...]
    question: Question
    jobs: int | None
    scheduler: str | None
    #: Told how many tasks of the current batch are done, and how many it has.
    update: Callable[[int, int], None]

    def examination(
        self, candidate: Candidate, places: Sequence[int], seconds: float, needs_all: bool
    ) -> Task:
        return partial(examine, candidate, self.axioms, places, self.question, seconds, needs_all)

    def stream(self, tasks: Sequence[Task]) -> Generator[tuple[int, Any], None, None]:
        """Each task's position and outcome as it ends. That of a task whose process died is None."""
        done = 0
        running = run_tasks(
            tasks,
            jobs=self.jobs,
            scheduler=self.scheduler,
            tick=lambda: self.update(done, len(tasks)),
            retries=1,
        )
        with closing(running):
            for position, outcome in running:
                done += 1
                yield position, None if isinstance(outcome, Lost) else outcome

    def all(self, tasks: Sequence[Task]) -> list[Any]:
        outcomes = dict(self.stream(tasks)) if tasks else {}
        return [outcomes[position] for position in range(len(tasks))]
