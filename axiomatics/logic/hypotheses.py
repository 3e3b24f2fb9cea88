"""What a finished proof says: from which n on, and whether it says anything at all."""

import time
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import combinations

from axiomatics.axioms import functions, measures
from axiomatics.axioms.language import POINT, forall
from axiomatics.axioms.terms import BINDERS, Op, Sort, Term, connect, structure, substitute, subterms
from axiomatics.core.distances import Domain
from axiomatics.kernel.assumptions import Assumption, Source
from axiomatics.kernel.deciding import StepDecider
from axiomatics.kernel.proof_terms import all_of
from axiomatics.kernel.rules import Rule, Theorem, walk
from axiomatics.kernel.steps import Unreadable
from axiomatics.logic.sites import sites
from axiomatics.solvers.backends import Solver

CONTRADICTORY = (
    "The hypotheses contradict each other, so anything follows from them and this says nothing. "
    "If the contradiction is the point, conclude FALSE."
)
#: Axioms that shipped scripts show to be contradictory, each set with the first and last n where it is.
#: No solver sees that by itself.
IMPOSSIBLE = [
    ((functions.scale_invariance, functions.richness, functions.consistency), 2, None),
    ((functions.scale_invariance, functions.richness, functions.refinement_consistency), 2, None),
    ((functions.scale_invariance, functions.richness), 2, 2),
    ((measures.richness, measures.refinement_preferring), 4, None),
    ((measures.richness, measures.coarsening_preferring), 4, None),
]
#: The seconds for one question to the solver, and the processor's seconds for all of them.
_SECONDS, _SECONDS_IN_ALL = 2.0, 5.0
_LARGEST_TRIED, _MOST_CASES = 12, 5_000


def distinct_points(names: Sequence[str]) -> Term:
    """There are so many points."""
    points = tuple(Term(Op.VAR, POINT, value=name) for name in names)
    return Term(Op.EXISTS, Sort.TRUTH, (all_of(x != y for x, y in combinations(points, 2)),), points)


def is_empty(formula: Term, true: bool = True) -> bool:
    """Whether it is true, or false, by its outer form alone, as a conjunction of nothing is."""
    op, args = formula.op, formula.args
    if op is Op.CONST:
        return formula.value == true
    if op in (Op.NOT, Op.NAMED) or (op in BINDERS and true):
        return is_empty(args[0], true != (op is Op.NOT))
    if op is Op.IMPLIES:
        return true and (is_empty(args[0], False) or is_empty(args[1]))
    if op in (Op.AND, Op.OR):
        return (all if (op is Op.AND) == true else any)(is_empty(arg, true) for arg in args)
    return False


def review(theorem: Theorem, solver: Solver) -> tuple[int, list[str]]:
    """The least n that the hypotheses are not seen to exclude, and warnings. Neither bears on the proof."""
    hypotheses = _Hypotheses(theorem, solver)
    least = hypotheses.least()
    if is_empty(theorem.formula, False):
        return least, []
    if hypotheses.contradictory(least):
        return hypotheses.points, [CONTRADICTORY]
    warnings = []
    assumed = {structure(part) for formula in hypotheses.formulas for part in _conjuncts(formula)}
    if assumed.issuperset(map(structure, _conjuncts(theorem.formula))):
        warnings.append("The conclusion is among the assumptions, so this says nothing.")
    if hypotheses.exclude_the_condition():
        warnings.append(
            "The conclusion is an implication whose hypotheses contradict each other, so it says nothing."
        )
    if size := hypotheses.first_excluded(least):
        warnings.append(f"The hypotheses cannot hold at n = {size}, so this says nothing there.")
    return least, warnings


class _Hypotheses:
    """The axioms and hypotheses of a theorem. A contradiction is reported only once it is shown."""

    def __init__(self, theorem: Theorem, solver: Solver) -> None:
        self.theorem, self.solver, self.n = theorem, solver, theorem.setting.n
        assumed = [a for a in theorem.assumes if a.source in (Source.AXIOM, Source.HYPOTHESIS)]
        self.formulas = [a.formula for a in assumed if a.formula is not None]
        #: How many points they ask for in so many words.
        self.points = max([2, *map(_points_asked, self.formulas)])
        self._may_bound_n = self.n is None and any(map(_may_bound_n, assumed))
        self._opened, self._deadline = _opened(self.formulas), time.process_time() + _SECONDS_IN_ALL

    def least(self) -> int:
        if not self._may_bound_n or self._clash(self._opened, None):
            return self.points
        sizes = range(self.points, max(self.points, _LARGEST_TRIED) + 1)
        return next((size for size in sizes if not self._clash(self._opened, size)), sizes.stop)

    def first_excluded(self, least: int) -> int | None:
        known = [first for first, last in self._impossible() if last is None and self.n is None]
        sizes = range(least + 1, min(least + 5, _LARGEST_TRIED)) if self._may_bound_n else ()
        return next((size for size in sizes if self._clash(self._opened, size)), min(known, default=None))

    def contradictory(self, least: int) -> bool:
        n = self.n
        if any(first <= (n or least) and last in (None, n) for first, last in self._impossible()):
            return True
        if all(map(_points_asked, self.formulas)):
            return n is not None and n < self.points
        return self._clash(self._opened, n) or any(self._clash(facts, n) for facts in _cited(self.theorem))

    def exclude_the_condition(self) -> bool:
        """Whether the conclusion reads "for all x, if A then B", and A cannot hold."""
        formula = self.theorem.formula
        conditions: list[Term] = []
        while formula.op in (Op.FORALL, Op.IMPLIES):
            conditions += formula.args[:-1]
            formula = formula.args[-1]
        if not conditions or is_empty(formula, False):
            return False
        return self._clash([*self._opened, *_opened(conditions)], self.n)

    def _impossible(self) -> list[tuple[int, int | None]]:
        assumed = {structure(part) for formula in self.formulas for part in _conjuncts(formula)}
        return [
            (first, last)
            for axioms, first, last in IMPOSSIBLE
            if assumed.issuperset(structure(axiom.formula) for axiom in axioms)
        ]

    def _clash(self, facts: Sequence[Term], size: int | None) -> bool:
        if time.process_time() > self._deadline:
            return False
        if size and size ** max(map(_depth, facts)) > _MOST_CASES:
            facts, size = [*facts, *[_at_most(size)] * (size <= _LARGEST_TRIED)], None
        metric = self.theorem.setting.domain is Domain.METRIC
        with suppress(Unreadable):
            return StepDecider(size, metric, self.solver, _SECONDS, lambda _: "").contradictory(facts)
        return False


def _conjuncts(formula: Term) -> list[Term]:
    if formula.op is Op.NAMED:
        return _conjuncts(formula.args[0])
    return [x for part in formula.args for x in _conjuncts(part)] if formula.op is Op.AND else [formula]


def _may_bound_n(assumption: Assumption) -> bool:
    formula = assumption.formula
    return formula is not None and not assumption.built_in and not _points_asked(formula)


def _points_asked(formula: Term) -> int:
    count = len(formula.value) if formula.op is Op.EXISTS else 0
    return count if count and structure(formula) == structure(distinct_points("x" * count)) else 0


def _at_most(n: int) -> Term:
    points = tuple(Term(Op.VAR, POINT, value="x") for _ in range(n))
    covered = forall(POINT, lambda i: connect(Op.OR, *(i == x for x in points)))
    return Term(Op.EXISTS, Sort.TRUTH, (covered,), points)


def _depth(term: Term) -> int:
    own = sum(x.sort is POINT for x in term.value) if term.op in BINDERS else 0
    return own + max(map(_depth, term.args), default=0)


def _opened(formulas: Sequence[Term]) -> list[Term]:
    """The formulas, and what they say of one object of each sort, with a name for what they say there is."""
    generic: dict[Sort, Term] = {sort: Term(Op.VAR, sort, value="x") for sort in Sort}

    def instance(formula: Term) -> Term:
        for site in sites(formula):
            inside = (x for part in subterms(site.quantified) if part.op in BINDERS for x in part.value)
            variables = site.quantified.value
            if any(x.sort is not POINT for x in inside):
                named = {
                    x: generic[x.sort] if site.universal else Term(Op.VAR, x.sort, value="x")
                    for x in variables
                }
                return instance(site.replaced(substitute(site.quantified.args[0], named)))
        return formula

    readable = [x for x in formulas if not any(part.op is Op.RESTRICTED for part in subterms(x))]
    return [*formulas, *map(instance, readable)]


def _cited(theorem: Theorem) -> Iterator[list[Term]]:
    """For each step that uses a hypothesis, those of its premises that rest on no passing supposition."""
    standing, seen = set(theorem.assumes), set()
    for step in walk(theorem):
        premises = tuple(x for x in step.derivation.premises if standing.issuperset(x.assumes))
        sources = {a.source for premise in premises for a in premise.assumes}
        if (
            step.derivation.rule is Rule.FOLLOWS
            and sources & {Source.AXIOM, Source.HYPOTHESIS}
            and premises not in seen
        ):
            seen.add(premises)
            yield [premise.formula for premise in premises]
