"""Carrying out tasks in processes that can be ended, and saying what became of each."""

from collections.abc import Callable, Generator, Sequence
from contextlib import closing
from dataclasses import replace

from axiomatics.checking.emptiness import without_empty_tick
from axiomatics.checking.examination import Task
from axiomatics.checking.scales import with_scale_explained
from axiomatics.core.errors import InputError
from axiomatics.core.results import Result
from axiomatics.core.verdicts import Verdict
from axiomatics.workers import Lost, run_tasks

#: Seconds past its own time limit after which a task is ended from outside.
GRACE = 0.5


def carry_out(
    tasks: Sequence[Task],
    *,
    jobs: int | None = None,
    scheduler: str | None = None,
    tick: Callable[[], None] | None = None,
) -> Generator[tuple[int, Result], None, None]:
    """Yield each task's position and result as it ends."""
    limit = max((task.timeout for task in tasks), default=0) + GRACE
    if scheduler is not None and any(task.smtlib for task in tasks):
        raise InputError("--smtlib cannot be used with --scheduler: the files would stay on the workers")
    for task in tasks:
        if task.smtlib is not None and not task.irrelevance:
            task.exporter().begin()
    outcomes = run_tasks(tasks, limit=limit, jobs=jobs, scheduler=scheduler, tick=tick, retries=1)
    with closing(outcomes):
        for position, outcome in outcomes:
            task = tasks[position]
            yield (
                position,
                _qualified(task, _salvaged(task, outcome) if isinstance(outcome, Lost) else outcome),
            )


def _qualified(task: Task, result: Result) -> Result:
    """What must be said of a result, however its process ended."""
    result = with_scale_explained(without_empty_tick(result, task.candidate, task.axiom, task.timeout))
    notes = list(result.notes)
    if result.verdict is Verdict.PROVED and task.axiom.varies_k and not task.axiom.uses_own_k:
        notes.append(f"For {task.axiom.name}, k takes every value from 1 to n.")
    if shortfall := task.exporter().shortfall():
        notes.append(f"Warning: {shortfall}")
    return replace(result, notes=tuple(dict.fromkeys(notes)))


def _salvaged(task: Task, lost: Lost) -> Result:
    last: Result | None = lost.last
    if last is not None and last.verdict is not Verdict.UNKNOWN:
        return last
    if not lost.timed_out:
        reason = f"The process that ran the candidate {lost.cause or 'died'}."
        return task.result(Verdict.UNKNOWN, reason=reason, cases=last.cases if last else 0)
    if lost.cause is not None:
        reason = f"After {task.timeout:g} s the process {lost.cause}. Try a longer --timeout."
        return task.result(Verdict.UNKNOWN, reason=reason, seconds=task.timeout)
    if last is not None:
        return replace(last, seconds=task.timeout)
    reason = (
        f"The time limit of {task.timeout:g} s was reached within the first few cases. "
        "Does the code always return? If so, try a longer --timeout or a smaller --n."
    )
    return task.result(Verdict.UNKNOWN, reason=reason, seconds=task.timeout)
