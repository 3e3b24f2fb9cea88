"""`explore` and `sweep`."""

from collections.abc import Callable, Iterable, Sequence
from contextlib import closing
from dataclasses import dataclass, field
from functools import partial
from itertools import takewhile

from axiomatics.axioms.language import Axiom
from axiomatics.axioms.registry import BUILT_IN, find_axiom
from axiomatics.core.candidates import Candidate, Kind
from axiomatics.core.errors import InputError, unknown_name
from axiomatics.core.forms import Stated
from axiomatics.exploring.maps import MOST_AXIOMS, Map, Survey
from axiomatics.exploring.question import Question
from axiomatics.exploring.refuting import Refutation, VainSearch
from axiomatics.exploring.running import Gap, Results, Runner, Task, search, solve
from axiomatics.exploring.synthesis import member
from axiomatics.exploring.witnesses import QUICK, Entrant, entrants, holds, undecided
from axiomatics.logic.references import kind_of

MOST_POINTS = 7
TIMEOUT = 20.0

_KINDS = {f"{kind}s": kind for kind in Kind}


@dataclass
class Exploration:
    """Whether anything satisfies all the axioms. Results are held by the axiom's place in the list."""

    axioms: tuple[Axiom, ...]
    question: Question
    refutation: Refutation | None = None
    witness: Entrant | None = None
    results: Results = field(default_factory=dict)
    #: What was tried in vain: the search for a proof, each candidate, and members of the family.
    #: If there is a witness, only the user's own candidates that were passed over are kept.
    failure: VainSearch = field(default_factory=VainSearch)
    tried: dict[str, Results] = field(default_factory=dict)
    proposals: int = 0

    @property
    def verdict(self) -> str:
        return "impossible" if self.refutation else "possible" if self.witness else "unknown"

    @property
    def core(self) -> list[Axiom]:
        """If impossible: the axioms that the proof cannot do without."""
        return [self.axioms[place] for place in self.refutation.core] if self.refutation else []


def explore(
    *axioms: str | Axiom,
    n: int,
    of: str | None = None,
    k: int = 2,
    candidates: Iterable[str | Candidate] = (),
    better: str | None = None,
    takes: Stated | None = None,
    timeout: float = TIMEOUT,
    jobs: int | None = None,
    scheduler: str | None = None,
    update: Callable[[int, int], None] = lambda done, total: None,
) -> Exploration:
    """Can a clustering function, or a quality measure, satisfy these axioms together on n points?

    `of` is "functions" or "measures". `candidates` are tried before those of the catalogue, and
    `better` and `takes` describe them as for `check`.
    """
    if not axioms:
        raise InputError("name at least one axiom. `axiomatics list` shows them all.")
    runner = Runner(*_posed(axioms, n, of, k, timeout), jobs, scheduler, update)
    own = list(candidates)
    found, waiting = (
        Exploration(runner.axioms, runner.question),
        entrants(own, runner.question, better, takes),
    )
    places = range(len(runner.axioms))
    rows: list[Results] = [{} for _ in waiting]
    # Both sides get a quick round first, so that neither waits while the other labours in vain.
    quick = min(QUICK, timeout)
    searching = partial(search, runner.axioms, runner.question)
    everyone = [(x, row, list(places)) for x, row in zip(waiting, rows)]
    _try(runner, found, everyone, quick, [partial(searching, patience=quick)])
    if found.verdict == "unknown":
        slow = [
            (entrant, row, undecided(row))
            for entrant, row in zip(waiting, rows)
            if sum(map(holds, row.values())) + len(undecided(row)) == len(places) and timeout > quick
        ]
        _try(runner, found, slow, timeout, [searching] * found.failure.timed_out)
    if found.verdict == "unknown":
        (solved,) = runner.all([partial(solve, runner.axioms, places, runner.question)])
        found.proposals = solved.proposals if solved else 0
        if solved and solved.params is not None:
            found.witness, found.results = member(solved.params, runner.question), solved.results
    passed = (
        waiting
        if found.verdict == "unknown"
        else takewhile(lambda x: x is not found.witness, waiting[: len(own)])
    )
    found.tried = {entrant.reference: row for entrant, row in zip(passed, rows) if not found.refutation}
    return found


def _try(
    runner: Runner,
    found: Exploration,
    trials: list[Gap],
    seconds: float,
    ahead: Sequence[Task],
) -> None:
    """Fill in the rows until there is a verdict. The witness is the first in order, not the first to end.

    `ahead` holds the search for a proof, if there is to be one.
    """
    tasks = [runner.examination(x.candidate, places, seconds, True) for x, _, places in trials]
    waiting = set(range(len(trials)))
    with closing(runner.stream([*ahead, *tasks])) as outcomes:
        for position, outcome in outcomes:
            if isinstance(outcome, Refutation):
                found.refutation = outcome
                return
            if position < len(ahead):
                found.failure = outcome or VainSearch(timed_out=True)
                continue
            waiting.remove(position - len(ahead))
            trials[position - len(ahead)][1].update(outcome or {})
            for entrant, row, _ in trials[: min(waiting, default=len(trials))]:
                if sum(map(holds, row.values())) == len(runner.axioms):
                    found.witness, found.results = entrant, row
                    return


def sweep(
    *axioms: str | Axiom,
    n: int,
    of: str | None = None,
    k: int = 2,
    candidates: Iterable[str | Candidate] = (),
    better: str | None = None,
    takes: Stated | None = None,
    timeout: float = TIMEOUT,
    jobs: int | None = None,
    scheduler: str | None = None,
    update: Callable[[int, int], None] = lambda done, total: None,
) -> Map:
    """Explore every set of these axioms; with none, of all that are built in."""
    runner = Runner(*_posed(axioms, n, of, k, timeout), jobs, scheduler, update)
    if len(runner.axioms) > MOST_AXIOMS:
        raise InputError(f"a sweep takes at most {MOST_AXIOMS} axioms, not {len(runner.axioms)}")
    return Survey(runner).run(entrants(candidates, runner.question, better, takes))


def _posed(
    references: tuple[str | Axiom, ...], n: int, of: str | None, k: int, timeout: float
) -> tuple[tuple[Axiom, ...], Question]:
    plural = None if of is None else of.strip().lower().removesuffix("s") + "s"
    if plural is not None and plural not in _KINDS:
        raise unknown_name("kind of candidate", str(of), _KINDS)
    kind = kind_of(references) if plural is None else _KINDS[plural]
    if not kind.reads_distances:
        raise InputError(f"explore does not take axioms for {kind.plural}. Use check or atlas for those.")
    if type(n) is not int or not 2 <= n <= MOST_POINTS:
        raise InputError(f"explore works on 2 points up to the limit of {MOST_POINTS}, not on {n!r}")
    if kind.scores and n == 2:
        raise InputError("two points have no non-trivial partition for a measure to score: take n from 3")
    if type(k) is not int or not 1 <= k <= n:
        raise InputError(f"k is a number of clusters from 1 to n = {n}, not {k!r}")
    if not 0 < timeout <= 1e6:
        raise InputError(f"the time limit is a positive number of seconds up to a million, not {timeout}")
    found = [find_axiom(reference, kind) for reference in references] or BUILT_IN[kind].values()
    axioms = tuple(dict.fromkeys(found))
    names = [axiom.name for axiom in axioms]
    if twice := next((name for name in names if names.count(name) > 1), None):
        raise InputError(f"two different axioms are called {twice}. Rename one with @axiom(name=...).")
    return axioms, Question(kind, n, k, timeout)
