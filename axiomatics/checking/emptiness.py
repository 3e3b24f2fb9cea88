"""Cases in which an axiom holds of anything, and so says nothing of the candidate.

Locality at k = 2 is the type: it only asks that k = 1 gives one cluster. Such a case is never a tick.
"""

from dataclasses import replace
from fractions import Fraction
from functools import cache, partial
from random import Random
from typing import Any

from axiomatics.axioms import functions
from axiomatics.axioms.blocks import block_of
from axiomatics.axioms.evaluation import assignments, evaluator, is_testable
from axiomatics.axioms.language import Axiom
from axiomatics.axioms.terms import CONTINUOUS, Op, Sort, Term, structure, subterms
from axiomatics.core.candidates import Candidate
from axiomatics.core.distances import Distances
from axiomatics.core.partitions import Partition, partitions
from axiomatics.core.points import Placement
from axiomatics.core.results import ALL, Result, Size
from axiomatics.core.verdicts import Verdict
from axiomatics.replay.runner import CandidateRunner, Crash, Unsure
from axiomatics.workers import run_tasks

#: Both partitions of two points are trivial, one refines the other, and no renaming changes either.
_EMPTY_ON_TWO = {
    structure(axiom.formula)
    for axiom in (functions.near_richness, functions.weak_consistency, functions.isomorphism_invariance)
}
#: Every way for a function to answer is tried on so many points at most.
_MOST_POINTS = 5


def emptiness(axiom: Axiom, n: Size, k: int) -> str | None:
    """Why the axiom holds here whatever the function is, if it does."""
    if axiom.kind.scores:
        return None
    if n == 2 and structure(axiom.formula) in _EMPTY_ON_TWO:
        return "On two points it holds of every function."
    if axiom.varies_k and _holds_of_all(axiom.formula, *_reduced(n, k if axiom.uses_own_k else 1)):
        place = f"k = {k} and " * axiom.uses_own_k + ("every n" if n == ALL else f"n = {n}")
        return f"At {place} it holds of every function that returns k clusters when it is asked for k."
    return None


def without_empty_tick(result: Result, candidate: Candidate, axiom: Axiom, timeout: float) -> Result:
    """The result, or `not-applicable` in its place if the axiom asks nothing here. A refutation stands."""
    proved = result.verdict is Verdict.PROVED
    if not (proved or (result.verdict is Verdict.UNKNOWN and result.cases and not result.erratic)):
        return result
    k = candidate.parameters.get("k")
    reason = emptiness(axiom, result.n, k if isinstance(k, int) else 2)
    n = _MOST_POINTS if isinstance(result.n, str) else result.n
    forced = proved and axiom.uses_own_k and not axiom.varies_k and k in (1, result.n)
    if forced and _returns_k_clusters(candidate, n, timeout):
        among = "" if result.n == ALL else f" of {result.n} points"
        reason = f"Only one partition{among} has k = {k} clusters, so the function has no choice."
    if reason is None:
        return result
    return replace(
        result, verdict=Verdict.NOT_APPLICABLE, reason=reason, vacuous=proved, examples={}, proof=None
    )


def _reduced(n: Size, k: int) -> tuple[int, int]:
    """A smaller case in which k lies as near to 1 or to n, if it lies near to either."""
    if isinstance(n, str):
        return _MOST_POINTS, min(k, 3)
    return min(n, _MOST_POINTS), k if n <= _MOST_POINTS or k <= 3 else max(3, _MOST_POINTS - (n - k))


class _Asked(Exception):
    pass


class _AnyFunction:
    """A function into k clusters that has made some choices, and says when it needs another."""

    def __init__(self, k: int) -> None:
        self.k = k
        self.answers: dict[tuple[Distances, int], Partition] = {}

    def output(self, d: Distances, k: int | None = None) -> Partition:
        if (call := (d, self.k if k is None else k)) not in self.answers:
            raise _Asked(*call)
        return self.answers[call]


@cache
def _holds_of_all(formula: Term, n: int, k: int) -> bool:
    """Whether it is true of every function that returns k clusters when it is asked for k.

    This is decided for formulas that only hand one d and its restrictions to the function. Where all
    distances differ, the function is free to answer each of those calls as it likes.
    """
    if formula.op is not Op.FORALL or any(t.op in (Op.AT, Op.SCALED, Op.RENAMED) for t in subterms(formula)):
        return False
    block = block_of(formula)
    continuous = [variable for variable in block.variables if variable.sort in CONTINUOUS]
    if [variable.sort for variable in continuous] != [Sort.DISTANCE] or not is_testable(block.body):
        return False
    function: Any = _AnyFunction(k)
    body, d = evaluator(block.body, n, function), Distances(range(1, n * (n - 1) // 2 + 1))
    for chosen in assignments(block.finite, n):
        waiting: list[dict[Any, Partition]] = [{}]
        while waiting:
            function.answers = waiting.pop()
            try:
                if not body({continuous[0]: d, **dict(zip(block.finite, chosen))}):
                    return False
            except _Asked as call:
                points, count = call.args[0].n, call.args[1]
                if not 1 <= count <= points:
                    return False
                waiting += [{**function.answers, call.args: p} for p in partitions(points, count)]
    return True


def _returns_k_clusters(candidate: Candidate, n: int, timeout: float) -> bool:
    """A k may be something else, such as a number of neighbours. A few runs tell."""
    [(_, outcome)] = run_tasks([partial(_counts, candidate, n)], limit=timeout, jobs=1)
    return bool(outcome == {candidate.parameters["k"]})


def _counts(candidate: Candidate, n: int) -> set[int]:
    runner, random = CandidateRunner(candidate), Random(0)
    lines = [random.sample(range(4 * n), n) for _ in range(4)]
    placed = [
        Placement([[x * Fraction(2) ** power] for x in line]) for line in lines for power in (-12, 0, 12)
    ]
    try:
        return {runner.output(d if candidate.takes_points else Distances(d.values)).k for d in placed}
    except (Crash, Unsure):
        return set()
