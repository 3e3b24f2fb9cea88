"""Candidates put to `check`, as witnesses that some axioms can hold together."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from axiomatics.axioms.language import Axiom
from axiomatics.axioms.terms import CONTINUOUS, Op, subterms
from axiomatics.catalog import CATALOG, find_candidate
from axiomatics.checking.api import check
from axiomatics.core.candidates import Candidate
from axiomatics.core.errors import InputError
from axiomatics.core.forms import Stated
from axiomatics.core.results import Result
from axiomatics.core.undecorated import Undecorated, name_of
from axiomatics.core.verdicts import Verdict
from axiomatics.exploring.question import Question, mentions_k

#: Seconds for each result in the first round, which leaves the slow candidates for later.
QUICK = 3.0


@dataclass(frozen=True)
class Entrant:
    """A candidate, with the name by which the command line finds it."""

    reference: str
    candidate: Candidate

    @property
    def params(self) -> dict[str, Any]:
        return dict(self.candidate.chosen)

    @property
    def options(self) -> list[str]:
        """What `check` must be told about code with no decorator."""
        found = self.candidate
        better = ["--better", found.better] if found.better and isinstance(found, Undecorated) else []
        return better + (["--takes", ",".join(found.takes)] if found.stated else [])


def entrants(
    own: Iterable[str | Candidate], question: Question, better: str | None = None, takes: Stated | None = None
) -> list[Entrant]:
    """The user's candidates, then the catalogue's, each set to the question's k."""
    found = [
        Entrant(
            x if isinstance(x, str) else getattr(x, "name", name_of(x)),
            find_candidate(x, better=better, takes=takes),
        )
        for x in own
    ]
    for entrant in found:
        if entrant.candidate.kind is not question.kind:
            raise InputError(f"{entrant.reference} is not a {question.kind}, which these axioms are about")
        if entrant.candidate.takes_points:
            raise InputError(f"{entrant.reference} takes points, and a witness must take any distances")
    given = [entrant.candidate for entrant in found]
    found += [
        Entrant(name, x)
        for name, x in CATALOG.items()
        if x.kind is question.kind and x not in given and not x.takes_points
    ]
    return [Entrant(entrant.reference, with_k(entrant.candidate, question)) for entrant in found]


def with_k(candidate: Candidate, question: Question) -> Candidate:
    differs = not question.kind.scores and candidate.parameters.get("k", question.k) != question.k
    return candidate.with_params(k=question.k) if differs else candidate


def holds(result: Result | None) -> bool:
    """Whether the formula is proved, if only vacuously."""
    return result is not None and (result.verdict is Verdict.PROVED or result.vacuous)


def undecided(results: Mapping[int, Result]) -> list[int]:
    open_verdicts = (Verdict.UNKNOWN, Verdict.NOT_APPLICABLE)
    return [place for place, x in results.items() if x.verdict in open_verdicts and not x.vacuous]


def _speaks_of(axiom: Axiom, candidate: Candidate, k: int) -> bool:
    """`check` cannot vary the k of a candidate that has none, and takes it to be 2."""
    return "k" in candidate.parameters or not (axiom.varies_k or (mentions_k(axiom) and k != 2))


def _asks_for_examples(axiom: Axiom) -> bool:
    existential = (term for term in subterms(axiom.formula) if term.op is Op.EXISTS)
    return any(variable.sort in CONTINUOUS for term in existential for variable in term.value)


def examine(
    candidate: Candidate,
    axioms: Sequence[Axiom],
    places: Sequence[int],
    question: Question,
    seconds: float,
    needs_all: bool = True,
) -> dict[int, Result]:
    """Results for the axioms at these places. With `needs_all` it stops as soon as one cannot hold."""
    asked = [place for place in places if _speaks_of(axioms[place], candidate, question.k)]
    results: dict[int, Result] = {}
    if needs_all and len(asked) < len(places):
        return results
    # A counterexample is found sooner than richness is refuted.
    for place in sorted(asked, key=lambda place: _asks_for_examples(axioms[place])):
        (results[place],) = check(
            candidate, [axioms[place].as_written()], question.n, timeout=seconds, jobs=1
        )
        if results[place].verdict is Verdict.ERROR:
            return {place: results[place]}
        if needs_all and results[place].verdict is Verdict.REFUTED:
            break
    return results
