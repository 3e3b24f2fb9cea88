"""`check`: prove or refute axioms for a candidate."""

import inspect
import math
from collections.abc import Hashable, Iterable, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from axiomatics.axioms.language import Axiom
from axiomatics.axioms.registry import find_axiom
from axiomatics.catalog import find_candidate
from axiomatics.checking.every_n import first_failure, for_every_n, task_in
from axiomatics.checking.examination import Task
from axiomatics.checking.running import carry_out as carry_out
from axiomatics.core.candidates import Candidate
from axiomatics.core.display import Displayed
from axiomatics.core.distances import Domain
from axiomatics.core.errors import InputError, unknown_name
from axiomatics.core.forms import Stated
from axiomatics.core.ranges import settings
from axiomatics.core.results import ALL, Result
from axiomatics.core.undecorated import Undecorated
from axiomatics.fixed_n.cases import require_matching_points
from axiomatics.system.files import file_stem

if TYPE_CHECKING:
    from axiomatics.checking.data_rows import Rows

MAX_POINTS = MAX_DIMENSION = 64
DEFAULT_SIZES = range(3, 6)
DEFAULT_TIMEOUT = 20.0


class Results(list[Result], Displayed):
    """One result for each axiom and n."""

    def __str__(self) -> str:
        return self._as_text()


def check(
    candidate: object,
    axioms: str | Axiom | Iterable[str | Axiom] | None = None,
    n: int | Iterable[int] | str | None = None,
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
    tie_free: bool = False,
    where_defined: bool = False,
) -> Results:
    """Prove or refute each axiom at each n. By default: the source paper's axioms, at n = 3..5.

    With `n="all"` there is one result for each axiom: proved for every n, refuted at the least n found, or
    unknown. The candidate is a name, a decorated function, an estimator with `fit_predict`, or a plain
    function: a score with `better`, or else a clustering function with `takes`, which says what the code is
    given. With `data`, a file or an array, only its rows are searched. A parameter may be a range, as in
    `params={"k": range(2, 5)}`, and is then checked at each value. `timeout` is in seconds for each result.
    `tie_free` leaves out inputs with two equal distances, and `where_defined` those on which the code fails.
    Bad arguments raise InputError.
    """
    tasks = plan(
        candidate, axioms, n, domain=domain, dim=dim, better=better, takes=takes, params=params,
        rows=rows_of(data, labels, columns, distances, sheet, drop_missing),
        timeout=timeout, seed=seed, smtlib=smtlib, tie_free=tie_free, where_defined=where_defined,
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
    n: int | Iterable[int] | str | None = None,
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
    tie_free: bool = False,
    where_defined: bool = False,
) -> list[Task]:
    """The tasks of a check, one for each setting, axiom and n, with all arguments validated."""
    if rows is not None and (n, dim, smtlib) != (None, None, None):
        raise InputError("--data settles the points, so it does not go with --n, --dim or --smtlib")
    if is_all(n) and smtlib is not None:
        raise InputError("--smtlib exports the queries at a fixed n. For --n all, use --certificate DIR.")
    sizes = [max(DEFAULT_SIZES)] if is_all(n) else valid_sizes(n)
    if not (isinstance(timeout, int | float) and 0 < timeout < math.inf):
        raise InputError(f"the timeout is a positive number of seconds, not {timeout}")
    named = find_candidate(candidate, max(timeout, 5), better, takes)
    if not named.kind.reads_distances and (rows is not None or smtlib is not None or tie_free):
        raise InputError(
            f"{named.name} is a {named.kind.noun}, which is given no distances, so --data, --smtlib and "
            "--tie-free do not apply. To compute it on data, use `axiomatics score --against`."
        )
    wanted = [axioms] if isinstance(axioms, str | Axiom) else list(axioms or named.kind.default_axioms)
    chosen = list(dict.fromkeys(find_axiom(axiom, named.kind) for axiom in wanted))
    for axiom in chosen:
        require_matching_points(axiom)
    tasks: list[Task] = []
    each = settings(params or {}, named.parameters)
    for setting in each:
        found = _configured(named, setting).confined(tie_free, where_defined)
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
        task = task_in(space)
        tasks += [
            task(found, axiom, size, space, timeout, seed, folder, axes) for axiom in asked for size in sizes
        ]
    return list(map(for_every_n, tasks)) if is_all(n) else tasks


def is_all(n: object) -> bool:
    return isinstance(n, str) and n.strip().lower() == ALL


def _space(candidate: Candidate, domain: str | None, dim: int | None) -> tuple[Domain, int | None]:
    """The domain, and its dimension if it is Euclidean."""
    own = candidate.kind.domains
    placed = candidate.takes_points or dim is not None
    name = str(domain or (Domain.EUCLIDEAN if placed and Domain.EUCLIDEAN in own else own[0])).lower()
    if name not in list(Domain):
        raise unknown_name("domain", name, map(str, own))
    if name not in own:
        raise InputError(
            f"the domain of the {candidate.kind.noun} {candidate.name} is {' or '.join(own)}, not {name}"
        )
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


def valid_sizes(n: Any) -> list[int]:
    sizes = []
    for size in (
        DEFAULT_SIZES if n is None else n if isinstance(n, Iterable) and not isinstance(n, str) else [n]
    ):
        if not hasattr(size, "__index__") or not 2 <= size <= MAX_POINTS:
            raise InputError(
                f"n is a number of points from 2 to the limit of {MAX_POINTS}, or 'all', not {size!r}"
            )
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


def questions_after(tasks: Sequence[Task], results: Sequence[Result]) -> list[Result | Task]:
    """For each setting and axiom of a check at small n: the answer for every n, or the task that finds it."""
    groups: dict[tuple[int, int], list[tuple[Task, Result]]] = {}
    for task, result in zip(tasks, results):
        groups.setdefault((id(task.candidate), id(task.axiom)), []).append((task, result))
    known = [(group[0][0], tuple(result for _, result in group)) for group in groups.values()]
    return [first_failure(small) or for_every_n(task, known=small, thorough=False) for task, small in known]
