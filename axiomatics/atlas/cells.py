"""The atlas: each candidate against each axiom that applies to it."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import product
from typing import Any, Final, TypeVar

from axiomatics.axioms.language import Axiom
from axiomatics.axioms.registry import BUILT_IN, find_axiom
from axiomatics.catalog import CATALOG, find_candidate
from axiomatics.checking.api import is_all, plan, valid_sizes
from axiomatics.checking.every_n import EveryNTask
from axiomatics.checking.examination import Task
from axiomatics.core import ranges
from axiomatics.core.candidates import Candidate, Kind
from axiomatics.core.errors import InputError, unknown_name
from axiomatics.core.results import Result, Size
from axiomatics.core.verdicts import Verdict
from axiomatics.system.loading import load_reference

#: Stands for the whole catalogue, or for every built-in axiom.
ALL: Final = "all"

Named = TypeVar("Named", Candidate, Axiom)


@dataclass(frozen=True, eq=False)
class Cell:
    """One candidate and one axiom: a task for each n, and the results that have come in."""

    tasks: Sequence[Task]
    #: How the candidate and the axiom were named: a built-in name, or where to load them from.
    references: tuple[str, str]
    found: dict[Size, Result] = field(default_factory=dict)

    @property
    def results(self) -> list[Result]:
        sizes = [task.size for task in sorted(self.tasks, key=lambda task: task.n)]
        return [self.found[size] for size in sizes if size in self.found]

    def sizes(self, verdict: Verdict) -> list[int]:
        """The numbers of points at which the verdict is known to be this one."""
        if verdict is Verdict.PROVED and ALL in self.found:
            return list(self.found[ALL].proved_for)
        return [r.n for r in self.results if r.verdict is verdict and isinstance(r.n, int)]

    def least(self, verdict: Verdict) -> Result | None:
        return next((result for result in self.results if result.verdict is verdict), None)


def plan_atlas(
    candidates: Sequence[str],
    axioms: Sequence[str],
    n: Iterable[int] | str,
    *,
    params: Mapping[str, Any],
    better: str | None = None,
    takes: str | None = None,
    **settings: Any,
) -> list[Cell]:
    """The cells, row by row. A parameter goes to the candidates that have it, and `settings` to `plan`."""
    sizes = n if is_all(n) else valid_sizes(n)
    rows = _distinct(
        pair for name in dict.fromkeys(candidates or [ALL]) for pair in _candidates(name, better, takes)
    )
    # The whole catalogue is cut down to the entries that have the domain which is asked for.
    domain = str(settings.get("domain") or "euclidean" * (settings.get("dim") is not None)).lower()
    fitting = {c: name for c, name in rows.items() if name in candidates or domain in ("", *c.domains)}
    rows = fitting or rows
    kinds = {candidate.kind for candidate in rows}
    columns = _distinct(pair for reference in axioms or [ALL] for pair in _axioms(reference, kinds))
    known = {name: None for candidate in rows for name in candidate.parameters}
    for name in params.keys() - known:
        raise unknown_name("parameter", name, known)
    cells = []
    for candidate, reference in rows.items():
        applying = {axiom: name for axiom, name in columns.items() if axiom.kind is candidate.kind}
        if not applying and reference in candidates:
            raise InputError(f"none of the axioms applies to {candidate.name}, which is a {candidate.kind}")
        own = {name: value for name, value in params.items() if name in candidate.parameters}
        for setting, (axiom, name) in product(ranges.settings(own, candidate.parameters), applying.items()):
            tasks = plan(candidate, axiom, sizes, params=setting, **settings)
            brief = [replace(x, thorough=False) if isinstance(x, EveryNTask) else x for x in tasks]
            cells.append(Cell(brief, (reference, name)))
    return cells


def _candidates(reference: str, better: str | None, takes: str | None) -> Iterable[tuple[Candidate, str]]:
    if reference.lower() == ALL:
        return [(candidate, name) for name, candidate in CATALOG.items()]
    found = (
        find_candidate(reference, better=better, takes=takes)
        if ":" in reference
        else find_candidate(reference)
    )
    return [(found, reference)]


def _axioms(reference: str, kinds: set[Kind]) -> Iterator[tuple[Axiom, str]]:
    """A built-in name may stand for several axioms, one of each kind."""
    if reference.lower() == ALL:
        yield from ((axiom, name) for kind in Kind for name, axiom in BUILT_IN[kind].items())
        return
    found = load_reference(reference) if ":" in reference else reference
    if not isinstance(found, Axiom):
        found = reference
    names = [name for kind in Kind for name in BUILT_IN[kind]]
    if ":" not in reference and reference.strip().lower().replace("_", "-") not in names:
        raise unknown_name("axiom", reference, names, "`axiomatics list` shows them all.")
    errors = []
    for kind in sorted(kinds):
        try:
            axiom = find_axiom(found, kind)
        except InputError as error:
            errors.append(error)
        else:
            yield axiom, reference if ":" in reference else axiom.name
    if len(errors) == len(kinds):
        raise errors[0]


def _distinct(pairs: Iterable[tuple[Named, str]]) -> dict[Named, str]:
    """Each one once. A result records only a name, so two of one name could not be told apart."""
    references: dict[Named, str] = {}
    by_name: dict[tuple[Kind, str], Named] = {}
    for item, reference in pairs:
        if (other := by_name.setdefault((item.kind, item.name), item)) is not item:
            raise InputError(
                f"{references[other]} and {reference} are both called '{item.name}'. "
                "Give one of them another name, with name= in its decorator."
            )
        references.setdefault(item, reference)
    return references
