"""`check`: prove or refute axioms for a candidate."""

import inspect
import math
from collections.abc import Callable, Generator, Hashable, Iterable, Mapping, Sequence
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from axiomatics.axioms.language import Axiom
from axiomatics.axioms.registry import find_axiom
from axiomatics.catalog import find_candidate
from axiomatics.checking.emptiness import without_empty_tick
from axiomatics.checking.examination import Task
from axiomatics.checking.scales import with_scale_explained
from axiomatics.core.candidates import Candidate
from axiomatics.core.display import Displayed
from axiomatics.core.distances import Domain
from axiomatics.core.errors import InputError, unknown_name
from axiomatics.core.forms import Stated
from axiomatics.core.ranges import settings
from axiomatics.core.results import Result
from axiomatics.core.undecorated import Undecorated
from axiomatics.core.verdicts import Verdict
from axiomatics.fixed_n.cases import require_matching_points
from axiomatics.system.files import file_stem
from axiomatics.workers import Lost, run_tasks

if TYPE_CHECKING:
    from axiomatics.checking.data_rows import Rows

MAX_POINTS = MAX_DIMENSION = 64
DEFAULT_SIZES = range(3, 6)
DEFAULT_TIMEOUT = 20.0
#: Seconds past its own time limit after which a task is ended from outside.
GRACE = 0.5


class Results(list[Result], Displayed):
    """One result for each axiom and n."""

    def __str__(self) -> str:
        return self._as_text()


def check(
    candidate: object,
    axioms: str | Axiom | Iterable[str | Axiom] | None = None,
    n: int | Iterable[int] | None = None,
    *,
    domain: str | None = None,
    dim: int | None = None,
    better: str | None = None,
    takes: Stated | None = None,
    params: Mapping[str, Any] | None = None,
    data: Any = None,
    labels: str | Iterable[Hashable] | None = None,
    columns: Sequence[str] | None = None,
    distances: bool = False,
    sheet: str | int | None = None,
    drop_missing: bool = False,
    timeout: float = DEFAULT_TIMEOUT,
    seed: int = 0,
    jobs: int | None = None,
    scheduler: str | None = None,
    smtlib: str | Path | None = None,
) -> Results:
    """Prove or refute each axiom at each n. By default: the source paper's axioms, at n = 3..5.

    The candidate is a name, a decorated function, an estimator with `fit_predict`, or a plain function:
    a score with `better`, or else a clustering function with `takes`, which says what the code is given.
    With `data`, a file or an array, only its rows are searched.
    A parameter may be a range, as in `params={"k": range(2, 5)}`, and is then checked at each value.
    `timeout` is in seconds for each result. Bad arguments raise InputError.
    """
    tasks = plan(
        candidate, axioms, n, domain=domain, dim=dim, better=better, takes=takes, params=params,
        rows=rows_of(data, labels, columns, distances, sheet, drop_missing),
        timeout=timeout, seed=seed, smtlib=smtlib,
    )  # fmt: skip
    done = dict(carry_out(tasks, jobs=jobs, scheduler=scheduler))
    return Results(done[position] for position in sorted(done))


def rows_of(
    data: Any,
    labels: str | Iterable[Hashable] | None,
    columns: Sequence[str] | None,
    distances: bool,
    sheet: str | int | None = None,
    drop_missing: bool = False,
) -> "Rows | None":
    if data is None:
        if labels is not None or columns or distances or sheet is not None or drop_missing:
            options = "--labels, --columns, --distances, --sheet and --drop-missing"
            raise InputError(f"{options} describe a data file: add --data FILE")
        return None
    from axiomatics.checking.data_rows import read_rows

    return read_rows(data, labels, columns, distances, sheet, drop_missing)


def plan(
    candidate: object,
    axioms: str | Axiom | Iterable[str | Axiom] | None = None,
    n: int | Iterable[int] | None = None,
    *,
    domain: str | None = None,
    dim: int | None = None,
    better: str | None = None,
    takes: Stated | None = None,
    params: Mapping[str, Any] | None = None,
    rows: "Rows | None" = None,
    timeout: float = DEFAULT_TIMEOUT,
    seed: int = 0,
    smtlib: str | Path | None = None,
) -> list[Task]:
    """The tasks of a check, one for each setting, axiom and n, with all arguments validated."""
    if rows is not None and (n, dim, smtlib) != (None, None, None):
        raise InputError("--data settles the points, so it does not go with --n, --dim or --smtlib")
    sizes = valid_sizes(n)
    if not (isinstance(timeout, int | float) and 0 < timeout < math.inf):
        raise InputError(f"the timeout is a positive number of seconds, not {timeout}")
    named = find_candidate(candidate, max(timeout, 5), better, takes)
    wanted = [axioms] if isinstance(axioms, str | Axiom) else list(axioms or named.kind.default_axioms)
    chosen = list(dict.fromkeys(find_axiom(axiom, named.kind) for axiom in wanted))
    for axiom in chosen:
        require_matching_points(axiom)
    tasks: list[Task] = []
    each = settings(params or {}, named.parameters)
    for setting in each:
        found = _configured(named, setting)
        fixed_k = getattr(found, "count_name", "k") in found.chosen
        asked = [axiom.at_own_k() if fixed_k or rows is not None else axiom for axiom in chosen]
        if isinstance(found, Undecorated):
            # A class's own default, such as 8 clusters, may be more than there are points.
            k = found.parameters.get("k")
            unfit = isinstance(found.function, type) and isinstance(k, int) and not 1 < k <= max(sizes)
            found = found.seeded(seed).with_params(
                **({"k": 2} if unfit and not fixed_k and rows is None else {})
            )
        space, axes = _space(found, domain, dim)
        if rows is not None:
            from axiomatics.checking.data_search import data_blocks, data_task

            relevant = [axiom for axiom in asked if axioms or data_blocks(axiom)]
            tasks += [data_task(found, axiom, rows, space, timeout, seed) for axiom in relevant]
            continue
        label = file_stem("-".join(f"{name}={x}" for name, x in setting.items())) if each[1:] else ""
        folder = None if smtlib is None else Path(smtlib, label)
        tasks += [
            Task(found, axiom, size, space, timeout, seed, folder, axes) for axiom in asked for size in sizes
        ]
    return tasks


def _space(candidate: Candidate, domain: str | None, dim: int | None) -> tuple[Domain, int | None]:
    """The domain, and its dimension if it is Euclidean."""
    default = Domain.EUCLIDEAN if candidate.takes_points or dim is not None else Domain.POSITIVE
    name = str(domain or default).lower()
    if name not in list(Domain):
        raise unknown_name("domain", name, map(str, Domain))
    if name == Domain.EUCLIDEAN:
        if dim is not None and not (hasattr(dim, "__index__") and 1 <= dim <= MAX_DIMENSION):
            raise InputError(f"--dim is a whole number from 1 to the limit of {MAX_DIMENSION}, not {dim!r}")
        return Domain.EUCLIDEAN, int(dim or 2)
    if candidate.takes_points:
        raise InputError(
            f"{candidate.name} takes points, so its domain is euclidean. "
            "If it can take a matrix, add --takes distances or --param metric=precomputed."
        )
    if dim is not None:
        raise InputError(f"--dim goes with the euclidean domain, not with {name}")
    return Domain(name), None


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
        # An estimator's number may also be a word, such as "auto", and it checks that itself.
        numeric = type(defaults.get(name)) in (int, float) and not isinstance(candidate, Undecorated)
        if isinstance(value, str) and numeric:
            raise InputError(f"the parameter {name} of {candidate.name} is a number, not '{value}'")
    k = params.get("k", 1)
    if not candidate.kind.scores and not (hasattr(k, "__index__") and k >= 1):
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
    return replace(result, notes=tuple(notes))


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
