"""`check`: prove or refute axioms for a candidate."""

import inspect
import math
from collections.abc import Callable, Generator, Iterable, Mapping, Sequence
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from typing import Any

from axiomatics.axioms.language import Axiom
from axiomatics.axioms.registry import DEFAULTS, find_axiom
from axiomatics.catalog import find_candidate
from axiomatics.checking.examination import Task
from axiomatics.core.candidates import Candidate, Kind
from axiomatics.core.display import Displayed
from axiomatics.core.distances import Domain
from axiomatics.core.errors import InputError, unknown_name
from axiomatics.core.results import Result, Verdict
from axiomatics.workers import Lost, run_tasks

MAX_POINTS = 64
DEFAULT_SIZES = range(3, 6)
DEFAULT_TIMEOUT = 20.0
#: Seconds past its own time limit after which a task is ended from outside.
GRACE = 0.5


class Results(list[Result], Displayed):
    """One result for each axiom and n."""

    def __str__(self) -> str:
        from io import StringIO

        from axiomatics.reports.results import result_blocks
        from axiomatics.reports.terminal import show

        show(result_blocks(self), text := StringIO())
        return text.getvalue()


def check(
    candidate: str | Candidate,
    axioms: str | Axiom | Iterable[str | Axiom] | None = None,
    n: int | Iterable[int] | None = None,
    *,
    domain: str | None = None,
    params: Mapping[str, Any] | None = None,
    timeout: float = DEFAULT_TIMEOUT,
    seed: int = 0,
    jobs: int | None = None,
    smtlib: str | Path | None = None,
) -> Results:
    """Prove or refute each axiom at each n. By default: the source paper's axioms, at n = 3..5.

    `timeout` is in seconds for each result. Bad arguments raise InputError.
    """
    tasks = plan(
        candidate, axioms, n, domain=domain, params=params, timeout=timeout, seed=seed, smtlib=smtlib
    )
    return Results(result for _, result in sorted(carry_out(tasks, jobs=jobs), key=lambda pair: pair[0]))


def plan(
    candidate: str | Candidate,
    axioms: str | Axiom | Iterable[str | Axiom] | None = None,
    n: int | Iterable[int] | None = None,
    *,
    domain: str | None = None,
    params: Mapping[str, Any] | None = None,
    timeout: float = DEFAULT_TIMEOUT,
    seed: int = 0,
    smtlib: str | Path | None = None,
) -> list[Task]:
    """The tasks of a check, one for each axiom and n, with all arguments validated."""
    sizes = valid_sizes(n)
    if not (isinstance(timeout, int | float) and 0 < timeout < math.inf):
        raise InputError(f"the timeout is a positive number of seconds, not {timeout}")
    name = str(domain or Domain.POSITIVE).lower()
    if name not in list(Domain):
        raise unknown_name("domain", name, map(str, Domain))
    found = _configured(find_candidate(candidate, limit=max(timeout, 5)), params or {})
    wanted = [axioms] if isinstance(axioms, str | Axiom) else list(axioms or DEFAULTS[found.kind])
    chosen = dict.fromkeys(find_axiom(axiom, found.kind) for axiom in wanted)
    folder = None if smtlib is None else Path(smtlib)
    return [
        Task(found, axiom, size, Domain(name), timeout, seed, folder) for axiom in chosen for size in sizes
    ]


def valid_sizes(n: int | Iterable[int] | None) -> list[int]:
    sizes = []
    for size in DEFAULT_SIZES if n is None else n if isinstance(n, Iterable) else [n]:
        if not hasattr(size, "__index__") or not 2 <= size <= MAX_POINTS:
            raise InputError(f"n is a number of points from 2 to the limit of {MAX_POINTS}, not {size!r}")
        sizes.append(int(size))
    if not sizes:
        raise InputError("give at least one n")
    return list(dict.fromkeys(sizes))


def _configured(candidate: Candidate, params: Mapping[str, Any]) -> Candidate:
    defaults = candidate.parameters
    candidate = candidate.with_params(**params)
    for name, value in candidate.parameters.items():
        if value is inspect.Parameter.empty:
            raise InputError(
                f"{candidate.name} needs a value for its parameter {name}: add --param {name}=VALUE"
            )
        if isinstance(value, str) and type(defaults[name]) in (int, float):
            raise InputError(f"the parameter {name} of {candidate.name} is a number, not '{value}'")
    k = params.get("k", 1)
    if candidate.kind is Kind.FUNCTION and not (hasattr(k, "__index__") and k >= 1):
        raise InputError(f"the parameter k is a whole number of clusters, at least 1, not {k}")
    return candidate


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
    outcomes = run_tasks(tasks, limit=limit, jobs=jobs, scheduler=scheduler, tick=tick, retries=1)
    with closing(outcomes):
        for position, outcome in outcomes:
            yield position, _salvaged(tasks[position], outcome) if isinstance(outcome, Lost) else outcome


def _salvaged(task: Task, lost: Lost) -> Result:
    last: Result | None = lost.last
    if last is not None and last.verdict is not Verdict.UNKNOWN:
        return last
    if not lost.timed_out:
        reason = "The process that ran the candidate died. It may have run out of memory, or exited."
        return task.result(Verdict.UNKNOWN, reason=reason, cases=last.cases if last else 0)
    if last is not None:
        return replace(last, seconds=task.timeout)
    reason = (
        f"The time limit of {task.timeout:g} s was reached within the first few cases. "
        "Does the code always return? If so, try a longer --timeout or a smaller --n."
    )
    return task.result(Verdict.UNKNOWN, reason=reason, seconds=task.timeout)
