"""What a finished proof says: from which n on, and whether it says anything at all."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import combinations

from axiomatics.axioms.language import POINT, forall
from axiomatics.axioms.terms import BINDERS, Op, Sort, Term, connect, structure, substitute, subterms
from axiomatics.core.distances import Domain
from axiomatics.kernel.deciding import StepDecider
from axiomatics.kernel.proof_terms import all_of
from axiomatics.kernel.rules import Rule, Source, Theorem, walk
from axiomatics.kernel.steps import Unreadable
from axiomatics.logic.sites import sites
from axiomatics.solvers.backends import Solver

CONTRADICTORY = (
    "The hypotheses contradict each other, so anything follows from them and this says nothing. "
    "If the contradiction is the point, conclude FALSE."
)
_SECONDS, _LARGEST_TRIED, _MOST_CASES = 2.0, 12, 5_000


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
    n, metric = theorem.setting.n, theorem.setting.domain is Domain.METRIC
    assumed = [a for a in theorem.assumes if a.source in (Source.AXIOM, Source.HYPOTHESIS)]
    formulas = [a.formula for a in assumed if a.formula is not None]

    def clash(facts: Sequence[Term], size: int | None) -> bool:
        if size and size ** max(map(_depth, facts)) > _MOST_CASES:
            facts, size = [*facts, _at_most(size)], None
        with suppress(Unreadable):
            return StepDecider(size, metric, solver, _SECONDS, lambda _: "").contradictory(facts)
        return False

    counts = [_points_asked(formula) for formula in formulas]
    least, opened = max([2, *counts]), _opened(formulas)
    warnings = []
    if structure(theorem.formula) in map(structure, formulas):
        warnings.append("The conclusion is one of the assumptions, so this says nothing.")
    if not all(counts) and not is_empty(theorem.formula, False):
        if clash(opened, n) or any(clash(facts, n if n and n < 10 else None) for facts in _cited(theorem)):
            return least, [*warnings, CONTRADICTORY]
    elif n and least > n:
        return least, warnings if is_empty(theorem.formula, False) else [*warnings, CONTRADICTORY]
    if n is None and any(a.source is Source.HYPOTHESIS and not count for a, count in zip(assumed, counts)):
        sizes = range(least, max(least, _LARGEST_TRIED) + 1)
        # Hypotheses that exclude all sizes, as those of an impossibility theorem may, single out none.
        least = next(
            (size for size in sizes if not clash(opened, size)), least if clash(opened, None) else sizes.stop
        )
    return least, warnings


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
