"""z3 proposes a member of a family, `check` answers with a counterexample, and so on until it proves all."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import product
from random import Random
from typing import Any

import numpy as np

from axiomatics.axioms.evaluation import members
from axiomatics.axioms.language import Axiom
from axiomatics.axioms.terms import NUMBERS, Op, Sort, Term, subterms
from axiomatics.catalog.functions import single_linkage
from axiomatics.catalog.terms import across
from axiomatics.core.candidates import Candidate, Kind
from axiomatics.core.distances import Distances, edges
from axiomatics.core.partitions import Partition, partitions
from axiomatics.core.results import Result, Witness
from axiomatics.core.verdicts import Verdict
from axiomatics.exploring import families
from axiomatics.exploring.cores import NoAnswer, Problem
from axiomatics.exploring.question import Question
from axiomatics.exploring.samples import Matrix, Quantity, Sampling, given_partition, symmetric
from axiomatics.exploring.witnesses import Entrant, examine, holds, with_k
from axiomatics.solvers.signature import both, either, equal, negation, number, plus
from axiomatics.workers import checkpoint

FAMILIES = {Kind.FUNCTION: families.threshold_rule, Kind.MEASURE: families.linear_score}
MOST_PROPOSALS = 8
#: The values that a parameter takes if it can, best first.
_PLAIN = tuple(map(Fraction, ("0", "1", "2", "1/2", "-1", "-2")))


@dataclass(frozen=True)
class Synthesis:
    proposals: int
    #: The parameters of a member that has every axiom, with the results of `check`.
    params: dict[str, Any] | None = None
    results: dict[int, Result] | None = None


def member(params: dict[str, Any], question: Question) -> Entrant:
    family = FAMILIES[question.kind]
    reference = f"{families.__name__}:{family.function.__name__}"
    return Entrant(reference, with_k(family, question).with_params(**params))


def _starting_distances(n: int) -> tuple[list[Distances], list[Distances]]:
    """A few for the quantifiers over two distance functions, and more for those over one."""
    everything, random = list(partitions(n)), Random(0)
    shapes = {p.shape: p for p in everything}.values()
    paired = [
        Distances.planted(p, *pair) for p in shapes for pair in ((1, 4), (3, 4), (1, 100), (4, 1), (4, 3))
    ]
    more = [Distances.planted(p, *pair) for p in everything for pair in ((1, 4), (4, 1))]
    uneven = (Fraction(1, 100), 1), (4, 100)
    for p in shapes:
        more += (Distances(random.choice(uneven[not p.together(*e)]) for e in edges(n)) for _ in range(4))
    return paired, more


def _exact(d: Matrix) -> np.ndarray:
    return np.array([[x.constant for x in row] for row in d], dtype=object)


class _Member(Sampling):
    """An unknown member of a family. Quantifiers range over the few values that have come up so far."""

    def __init__(self, family: Candidate, question: Question, seen: Sequence[Witness]) -> None:
        super().__init__(Problem(question.timeout), question.n, question.k, 1)
        self.parameters = {
            name: self.problem.unknown("Bool" if isinstance(default, bool) else "Real")
            for name, default in family.parameters.items()
            if name not in ("k", "points")
        }
        self.weights = [name for name in self.parameters if not isinstance(family.parameters[name], bool)]
        learnt = [d for witness in seen for d in (witness.d, witness.d2) if d is not None and d.n == self.n]
        paired, more = _starting_distances(self.n)
        self._paired = list(map(self._matrix, dict.fromkeys(learnt + paired)))
        self._all = list(map(self._matrix, dict.fromkeys(learnt + paired + more)))
        numbers = [x for witness in seen for x in witness.variables.values() if isinstance(x, Fraction)]
        self._numbers = list(
            dict.fromkeys([Fraction(1), Fraction(4), Fraction(1, 10**6), Fraction(10**6), *numbers])
        )

    def _matrix(self, d: Distances) -> Matrix:
        return self.distances(lambda i, j: self.constant(d[i, j]))

    def choices(self, quantified: Term) -> Iterable[Sequence[Any]]:
        sorts = [variable.sort for variable in quantified.value]

        def values(sort: Sort) -> Iterable[Any]:
            if sort is Sort.DISTANCE:
                return self._all if sorts.count(sort) == 1 else self._paired
            if sort is Sort.PARTITION:
                return map(given_partition, partitions(self.n))
            if sort is Sort.COUNT:
                return map(self.constant, members(sort, self.n))
            if sort in NUMBERS and quantified.op is Op.EXISTS:  # An extreme one could leave nothing to test.
                return map(self.constant, (1, 4))
            if sort in NUMBERS:
                return [self.constant(x) for x in self._numbers if x > 0 or sort is Sort.REAL]
            return members(sort, self.n)

        return product(*map(values, sorts))

    def _weighted(self, **features: Fraction) -> str:
        return plus(f"(* {number(x)} {self.parameters[name]})" for name, x in features.items())

    def run(self, d: Matrix, k: Quantity) -> Matrix:
        exact = _exact(d)
        if len(d) < self.n:
            labels = single_linkage(exact, int(k.constant or 1))
            return given_partition(Partition(labels))
        marks = [mark() for mark in families.landmarks(exact)]
        bound = self._weighted(**dict(zip(("r", "least", "greatest", "connecting"), marks)))
        allowed = negation(self.parameters["split_ties"]) if marks[1] == marks[2] else "true"
        strict = self.parameters["strict"]
        halves = [(p, min(across(exact, *p.clusters))) for p in partitions(len(d), 2)]

        def joined(i: int, j: int) -> str:
            # They are joined if every way to part them cuts an edge that is short enough.
            step = number(max(gap for p, gap in halves if not p.together(i, j)))
            return both((allowed, f"(ite {strict} (< {step} {bound}) (<= {step} {bound}))"))

        return symmetric(len(d), joined, "true")

    def score(self, d: Matrix, p: Matrix) -> tuple[str, str]:
        given = Partition(row.index("true") for row in p)
        if given.trivial:
            return "false", "0.0"
        apart = families.separation(_exact(d), given.clusters)
        return "true", self._weighted(offset=Fraction(1), per_cluster=Fraction(given.k), separated=apart)

    def higher_is_better(self) -> str:
        return "true"

    def taking(self, name: str, value: object) -> str:
        text = number(value) if isinstance(value, Fraction) else str(value).lower()
        return equal(self.parameters[name], text)

    def propose(self, axioms: Sequence[Axiom], failed: Sequence[dict[str, Any]]) -> dict[str, Any] | None:
        """The plainest parameters that meet the axioms on the values so far, and have not failed before."""
        given = [self.reader(axiom.formula)({}) for axiom in axioms]
        given += [either(negation(self.taking(*item)) for item in params.items()) for params in failed]
        zeros = [self.taking(name, Fraction(0)) for name in self.weights]
        in_use = plus(f"(ite {zero} 0.0 1.0)" for zero in zeros)
        plain = both(either(self.taking(name, x) for x in _PLAIN) for name in self.weights)
        few = [f"(<= {in_use} {number(most)})" for most in range(1, len(zeros) + 1)]
        budgets = (both((kind, count)) for count in few for kind in (plain, "true"))
        given.append(next((x for x in budgets if self.problem.satisfiable([*given, x])), "false"))
        params: dict[str, Any] = {}
        for name in reversed(self.parameters):
            if not self.problem.satisfiable(given):
                return None
            (found,) = self.problem.values([self.parameters[name]])
            wishes = (False,) if isinstance(found, bool) else _PLAIN
            params[name] = next(
                (x for x in wishes if self.problem.satisfiable([*given, self.taking(name, x)])), found
            )
            given.append(self.taking(name, params[name]))
        return params


def synthesise(axioms: Sequence[Axiom], places: Sequence[int], question: Question) -> Synthesis:
    """A member of the family that has the axioms at these places."""
    wanted = [axioms[place] for place in places]
    restricts = any(term.op is Op.RESTRICTED for axiom in axioms for term in subterms(axiom.formula))
    fixed = {"points": question.n} if restricts and not question.kind.scores else {}
    seen: list[Witness] = []
    failed: list[dict[str, Any]] = []
    while len(failed) < MOST_PROPOSALS:
        try:
            params = _Member(FAMILIES[question.kind], question, seen).propose(wanted, failed)
        except NoAnswer:
            break
        if params is None:
            break
        changed = {name: x for name, x in reversed(params.items()) if x} | fixed
        candidate = member(changed, question).candidate
        results = examine(candidate, axioms, places, question, question.timeout)
        if all(holds(results.get(place)) for place in places):
            return Synthesis(len(failed) + 1, changed, results)
        if not any(result.verdict is Verdict.REFUTED for result in results.values()):
            return Synthesis(len(failed) + 1)  # Nothing was learnt, and the next would be as hard to check.
        seen += [result.witness for result in results.values() if result.witness is not None]
        failed.append(params)
        checkpoint(Synthesis(len(failed)))
    return Synthesis(len(failed))
