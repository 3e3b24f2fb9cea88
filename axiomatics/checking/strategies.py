"""The ways to settle an obligation, in the order in which they are tried.

A strategy is a generator. It is resumed once in each round, works as hard as `decider.effort` allows,
and yields how far it got. One that does not suit the obligation simply ends.
"""

from collections.abc import Hashable, Iterable, Iterator
from fractions import Fraction
from itertools import product
from typing import Any

from axiomatics.axioms.blocks import Block
from axiomatics.axioms.evaluation import Values, assignments
from axiomatics.axioms.terms import Op, Sort, subterms
from axiomatics.checking.deciding import FormulaDecider, GaveUp, Met, Obligation, Progress, Unmet, too_many
from axiomatics.core.partitions import Partition
from axiomatics.fixed_n.block_search import Structures, suits
from axiomatics.fixed_n.cases import by_cluster_sizes, by_generators
from axiomatics.fixed_n.grounding import Unsupported
from axiomatics.fixed_n.modelling import Unfinished, UsesNames
from axiomatics.fixed_n.proving import CaseAnalysis
from axiomatics.replay.runner import Crash
from axiomatics.replay.trials import Trial
from axiomatics.symbolic.paths import NotFollowed

#: Below these sizes, listing the partitions is quick.
_ANONYMOUS_SIZES = range(6, 17)
_STRUCTURED_FROM = 7
_GUESSES = [Fraction(2) ** exponent for exponent in (0, 2, 7, -7, 20, -20)]


def _met(values: Values | None, method: str) -> Progress:
    return GaveUp() if values is None else Met(values, {method})


def structured_search(decider: FormulaDecider, question: Obligation) -> Iterator[Progress]:
    """Where n is large, ask z3 about distances with few unknowns."""
    search, runner = question.search, decider.runner
    if (
        not search
        or question.fixed
        or decider.dim
        or decider.n < _STRUCTURED_FROM
        or not suits(question.block)
    ):
        return
    structures = Structures(search.trial, decider.n, decider.seed, decider.models)
    while runner.obstacle is None:
        try:
            yield _met(structures.run(decider.effort.patterns), "z3")
        except NotFollowed as obstacle:
            runner.bar_proofs(obstacle)


def sampling(decider: FormulaDecider, question: Obligation) -> Iterator[Progress]:
    while question.search:
        # Where there is a question for each partition, they share the budget.
        cases = decider.effort.cases // (4 if question.fixed else 1)
        # Among points, the solver seldom finds what the search has missed.
        cases *= 4 if decider.dim and decider.effort.patterns else 1
        yield _met(question.search.run(cases, decider.examples), "search")


def extremes(decider: FormulaDecider, question: Obligation) -> Iterator[Progress]:
    while question.search and not question.fixed:
        yield _met(question.search.with_hypothesis(), "hypothesis") if decider.effort.hypothesis else GaveUp()


def guessing(decider: FormulaDecider, question: Obligation) -> Iterator[Progress]:
    """For numbers with quantifiers under them, such as a forcing pair: try a few, and decide the rest."""
    block = question.block
    numbers = all(variable.sort in (Sort.REAL, Sort.POSITIVE) for variable in block.variables)
    if question.search or not numbers or len(block.variables) > 2:
        return
    guesses = decider.lessons.setdefault(block, list(product(_GUESSES, repeat=len(block.variables))))
    while True:
        for guess in guesses if decider.effort.paths else ():
            values = {**question.fixed, **dict(zip(block.variables, guess))}
            finding = decider.decide(block.goal, values)
            if finding.holds:
                guesses.sort(key=guess.__ne__)  # What served here is tried first next time.
                yield Met(values, finding.methods)
        yield GaveUp()


def case_analysis(decider: FormulaDecider, question: Obligation) -> Iterator[Progress]:
    """Prove, on the candidate's models, that nothing meets the goal."""
    quantifiers = (term for term in subterms(question.block.body) if term.op in (Op.FORALL, Op.EXISTS))
    if decider.dim and any(v.sort is Sort.DISTANCE for term in quantifiers for v in term.value):
        yield GaveUp("no proof among metrics carries over when quantifiers over distances alternate")
        return
    while not decider.effort.paths:
        yield GaveUp()
    for proof in _plans(decider, question):
        while decider.runner.obstacle is None and (progress := _advance(decider, question, proof)):
            yield progress
            if isinstance(progress, GaveUp) and progress.for_good:
                return
    yield GaveUp(too_many(question.block, decider.n))


def _plans(decider: FormulaDecider, question: Obligation) -> Iterator[CaseAnalysis]:
    """The ways to split into cases, shortest first."""
    block, n, models = question.block, decider.n, decider.models

    def proof(target: Block, keys: Iterable[tuple[Any, ...]], anonymous: bool = False) -> CaseAnalysis:
        def confirms(values: Values) -> bool:
            if question.search is None:
                return bool(decider.decide(block.goal, values).holds)
            return Trial(decider.runner, target, n, models.domain).replays(values)

        return CaseAnalysis(target, keys, question.fixed, n, models, decider.directions, confirms, anonymous)

    if not question.fixed and n in _ANONYMOUS_SIZES and (keys := by_cluster_sizes(block, n)):
        yield proof(block, keys, anonymous=True)
    if not too_many(block, n):
        if not question.fixed and (shortcut := by_generators(block, n)):
            yield proof(*shortcut)
        yield proof(block, assignments(block.finite, n))


def _advance(decider: FormulaDecider, question: Obligation, proof: CaseAnalysis) -> Progress | None:
    """How far this plan gets with the present effort, or None if it cannot serve."""
    # An effort that was too small would be so for an isomorphic partition too.
    shapes = (x.shape if isinstance(x, Partition) else x for x in question.fixed.values())
    attempt: Hashable = (question.block, decider.effort, *shapes)
    if attempt in decider.lessons:
        return decider.lessons[attempt]
    try:
        values = proof.advance()
        if values is None:
            decider.models.compare()
            return Unmet(proof.methods)
    except Crash as crash:
        if not decider.dim or crash.call.d.lies_in(decider.domain):
            raise
        return GaveUp(f"on the metric {crash.call.d}, the code {crash}", for_good=True)
    except (Unfinished, Unsupported) as hindrance:
        return decider.lessons.setdefault(attempt, GaveUp(str(hindrance)))
    except NotFollowed as obstacle:
        decider.runner.bar_proofs(obstacle)
        return None
    except UsesNames:
        return None
    if proof.block is not question.block:
        return None  # The stronger statement is false.
    return Met(values, {"z3"})


STRATEGIES = [structured_search, sampling, extremes, guessing, case_analysis]
