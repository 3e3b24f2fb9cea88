"""A block as finitely many cases, each a conjunction of conditions on real variables."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from axiomatics.axioms import functions, measures
from axiomatics.axioms.blocks import Block, block_of
from axiomatics.axioms.evaluation import Values, assignments
from axiomatics.axioms.language import DISTANCE, PARTITION, RENAMING, Axiom, Measure, forall, implies, renamed
from axiomatics.axioms.terms import (
    BINDERS,
    CONTINUOUS,
    SUBJECTS,
    Op,
    Sort,
    Term,
    only_for_proofs,
    structure,
    subterms,
)
from axiomatics.core.errors import InputError
from axiomatics.core.partitions import Partition
from axiomatics.expressions import graph
from axiomatics.expressions.graph import FALSE, Node
from axiomatics.fixed_n.grounding import Grounder, Lengths
from axiomatics.fixed_n.modelling import Models
from axiomatics.fixed_n.solving import Solution
from axiomatics.symbolic.anonymous import consecutive_partitions


@dataclass
class Case:
    """The goal is met in this case exactly when all the conditions hold."""

    conditions: list[Node]
    #: The block's variables: finite ones at their values, the others as unknowns.
    values: Values
    lengths: list[Lengths]
    universal: set[Node]
    #: The partition that the case is about, if any.
    partition: Partition | None

    @cached_property
    def literals(self) -> set[Node]:
        return {literal for condition in self.conditions for literal in graph.conjuncts(condition)}

    @property
    def condition(self) -> Node:
        return graph.all_of(self.conditions)

    def at(self, solution: Solution, placed: bool = False) -> Values:
        def value(x: Any) -> Any:
            if isinstance(x, Lengths):
                return x.at(solution, placed)
            return solution.get(x, graph.ONE.value) if isinstance(x, Node) else x

        return {variable: value(x) for variable, x in self.values.items()}


def cases(block: Block, fixed: Values, chosen: tuple[Any, ...], n: int, models: Models) -> Iterator[Case]:
    """The cases at these values of the finite variables: one for each output on the first distances."""
    runner = models.runner
    base = Grounder(
        n,
        models.domain,
        models,
        runner.k,
        runner.direction,
        dim=models.dim,
        tie_free=runner.candidate.tie_free,
    )
    values = {**fixed, **dict(zip(block.finite, chosen))}
    # The first distance function gets the variables that the models use.
    for variable in sorted(block.variables, key=lambda v: v.sort is not Sort.DISTANCE):
        if variable.sort in CONTINUOUS:
            values[variable] = base.fresh(variable.sort)
    distances = block.of_sort(Sort.DISTANCE)
    lengths = [values[d] for d in distances]
    given = next((x for x in values.values() if isinstance(x, Partition)), None)
    output = _first_output(block)
    splits: dict[Any, Node] = {None: graph.TRUE} if output is None else base.value(output, values)
    for partition, when in splits.items():
        grounder = replace(
            base, known={when}, universal=set(), outputs={lengths[0]: partition} if partition else {}
        )
        conditions = [when]
        for condition in grounder.conjuncts(block.goal, values):
            conditions.append(condition)
            if condition is FALSE:
                break
        yield Case(conditions, values, lengths, grounder.universal, given or partition)


def _first_output(block: Block) -> Term | None:
    first = block.of_sort(Sort.DISTANCE)[:1]
    outputs = (term for term in subterms(block.body) if term.op is Op.OUTPUT and len(term.args) == 1)
    return next((term for term in outputs for d in first if term.args[0] is d), None)


def require_matching_points(axiom: Axiom) -> None:
    """What is restricted to a subset has fewer points, so the variables' points are not its own."""

    def subset(term: Term) -> Term | None:
        if term.op is Op.RESTRICTED:
            return term.args[1]
        return (
            subset(term.args[term.op is Op.SCALED]) if term.op in (Op.SCALED, Op.OUTPUT, Op.RENAMED) else None
        )

    for term in subterms(axiom.formula):
        # The shortcuts by symmetry, which serve measures, need a formula that cannot tell points apart.
        ranks = term.op is Op.RANK and axiom.kind.scores
        renames_a_point = term.op is Op.RENAMED and term.sort is Sort.POINT
        if ranks or renames_a_point or (term.op in BINDERS and any(x.sort in SUBJECTS for x in term.value)):
            raise only_for_proofs(term)
        scores = term.op in (Op.SCORE, Op.MERIT, Op.DEFINED, Op.PAIR_SUM)
        if scores and subset(term.args[0]) is not subset(term.args[1]):
            raise InputError(f"{axiom.name} scores a partition of other points than the distances': {term}")
        if term.op in (Op.AT, Op.TOGETHER, Op.RENAMED, Op.RESTRICTED) and subset(term.args[0]) is not None:
            raise InputError(
                f"{axiom.name} names the points of {term.args[0]}, which are numbered afresh. "
                "What is restricted can only be scaled, clustered, scored, counted and compared with ==."
            )


def premise(block: Block) -> Term | None:
    """What must be possible for a "for all" to say anything: its hypotheses, however they are nested."""

    def of(formula: Term) -> Term | None:
        if formula.op not in (Op.FORALL, Op.IMPLIES):
            return None
        inner = of(formula.args[-1])
        if formula.op is Op.IMPLIES:
            return formula.args[0] if inner is None else formula.args[0] & inner
        return None if inner is None else Term(Op.EXISTS, Sort.TRUTH, (inner,), formula.value)

    return of(block.body) if block.universal else None


def by_cluster_sizes(block: Block, n: int) -> Iterable[tuple[Any, ...]] | None:
    """One key for each list of cluster sizes, if the block scores its own partition and no other.

    No formula can name a point, so only the measure could tell two such partitions apart.
    """
    if not block.finite or block.finite[0].sort is not Sort.PARTITION:
        return None
    for term in subterms(block.body):
        scores_another = term.op in (Op.SCORE, Op.MERIT, Op.DEFINED) and term.args[1] is not block.finite[0]
        if scores_another or term.op in (Op.OUTPUT, Op.RENAMED, Op.RESTRICTED):
            return None
    return ((p, *others) for p in consecutive_partitions(n) for others in assignments(block.finite[1:], n))


def _keeps_defined_score(d: Term, p: Term, renaming: Term) -> Term:
    m = Measure()
    return implies(m.defined(d, p), m(renamed(d, renaming), renamed(p, renaming)) == m(d, p))


#: That renaming the points keeps a measure's score, and also whether it has one.
IGNORES_NAMES = forall(DISTANCE, PARTITION, RENAMING, _keeps_defined_score)

#: Statements that hold for a product of renamings if they hold for each, by the formulas they imply.
_CLOSED_UNDER_PRODUCTS = {
    structure(functions.isomorphism_invariance.formula): functions.isomorphism_invariance.formula,
    structure(measures.isomorphism_invariance.formula): IGNORES_NAMES,
    structure(IGNORES_NAMES): IGNORES_NAMES,
}


def by_generators(block: Block, n: int) -> tuple[Block, Iterable[tuple[Any, ...]]] | None:
    """A stronger block that needs only a swap and a rotation, which generate all renamings.

    This goes by the formula, never by its name.
    """
    shape = structure(
        Term(Op.FORALL if block.universal else Op.EXISTS, Sort.TRUTH, (block.body,), block.variables)
    )
    if shape not in _CLOSED_UNDER_PRODUCTS:
        return None
    stronger = block_of(_CLOSED_UNDER_PRODUCTS[shape])
    generators = ((1, 0, *range(2, n)), (*range(1, n), 0))
    others = assignments(stronger.finite[:-1], n)
    return stronger, ((*other, generator) for other in others for generator in generators)
