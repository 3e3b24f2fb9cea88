"""Deciding a whole formula: its finite logic exactly, and each block by search and by proof."""

from collections.abc import Hashable, Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from fractions import Fraction
from functools import partial
from itertools import product
from math import prod
from typing import Any

from axiomatics.axioms.blocks import Block, block_of
from axiomatics.axioms.evaluation import Values, assignments, count, evaluator, is_testable
from axiomatics.axioms.terms import CONTINUOUS, Sort, Term, subterms
from axiomatics.core.distances import Distances, Domain
from axiomatics.core.partitions import Partition, bell
from axiomatics.expressions.direction import Directions
from axiomatics.fixed_n.block_search import Structures, suits
from axiomatics.fixed_n.cases import IGNORES_NAMES, by_cluster_sizes, by_generators
from axiomatics.fixed_n.grounding import Unsupported
from axiomatics.fixed_n.modelling import Models, Unfinished, UsesNames
from axiomatics.fixed_n.proving import CaseAnalysis
from axiomatics.replay.runner import Crash, Unsure
from axiomatics.replay.trials import Trial
from axiomatics.search.searching import Search
from axiomatics.symbolic.anonymous import consecutive_partitions
from axiomatics.symbolic.paths import NotFollowed
from axiomatics.system.budget import Effort

#: Partitions are not listed above this many cases or points.
MOST_CASES, MOST_POINTS = bell(11), 11
#: Below these sizes, listing the partitions is quick.
_ANONYMOUS_SIZES = range(6, 17)

_BY_SHAPE_FROM, _STRUCTURED_FROM = 6, 7
_IGNORES_NAMES = block_of(IGNORES_NAMES)
_LEMMA_WORK = 300_000
_GUESSES = [Fraction(2) ** exponent for exponent in (0, 2, 7, -7, 20, -20)]


@dataclass
class Obligation:
    """A block at fixed values of the variables around it."""

    block: Block
    fixed: Values
    search: Search | None
    structures: Structures | None = None
    proofs: list[CaseAnalysis] | None = None
    #: True once `values` are known to meet the goal, and False once nothing can.
    met: bool | None = None
    values: Values = field(default_factory=dict)
    methods: set[str] = field(default_factory=set)


@dataclass(frozen=True)
class Finding:
    holds: bool | None
    #: The questions whose answers it rests on.
    grounds: tuple[Obligation, ...] = ()


class FormulaDecider:
    def __init__(self, models: Models, n: int, seed: int, dim: int | None = None) -> None:
        """With `dim`, the search is among points. What the models rule out for metrics holds there too."""
        self.models, self.n, self.seed, self.dim = models, n, seed, dim
        self.domain = Domain.EUCLIDEAN if dim else models.domain
        self.runner, self.clock = models.runner, models.clock
        self.directions = Directions(partial(models.solver.impossible, work=_LEMMA_WORK))
        self.questions: dict[Hashable, Obligation] = {}
        #: Replayed inputs that meet the goal of an "exists" for a partition.
        self.examples: dict[Partition, Distances] = {}
        #: Whether one partition has stood for all of its shape.
        self.by_shape = False
        #: Why the last proof was not finished.
        self.hindrance = "no proof was attempted"
        #: Efforts that were too small, and so would be for an isomorphic partition too.
        self._failed: set[Hashable] = set()
        self._guesses: dict[Block, list[tuple[Fraction, ...]]] = {}
        self._blocks: dict[Term, Block] = {}
        self._trials: dict[Block, Trial] = {}

    @property
    def cases(self) -> int:
        return sum(question.search.cases for question in self.questions.values() if question.search)

    def decide(self, formula: Term, values: Values) -> Finding:
        """The truth of the formula, as far as the present effort settles it."""
        op, args = formula.op, formula.args
        if is_testable(formula):
            with suppress(Unsure, OverflowError):
                return Finding(evaluator(formula, self.n, self.runner)(values))
            return Finding(None)
        if op == "named":
            return self.decide(args[0], values)
        if op == "not":
            return _negated(self.decide(args[0], values))
        if op == "implies":
            return self._combine(True, (self.decide(part, values) for part in (~args[0], args[1])))
        if op in ("and", "or"):
            return self._combine(op == "or", (self.decide(arg, values) for arg in args))
        block = self._blocks.setdefault(formula, block_of(formula))
        if len(block.finite) < len(block.variables):
            question = self.answer(block, values)
            met = Finding(question.met, (question,))
            return _negated(met) if block.universal else met
        if self._too_many(block):
            return Finding(None)
        chosen = assignments(block.variables, self.n)
        if not values and self._could_go_by_shape(block):
            self.by_shape = self.answer(_IGNORES_NAMES, {}).met is False
            if self.by_shape:
                chosen = iter({p.shape: (p,) for p in consecutive_partitions(self.n)}.values())
            elif not self.models.effort.paths:
                return Finding(None)  # The next round may yet show it, and save most of the work.
        instances = ({**values, **dict(zip(block.variables, x))} for x in chosen)
        return self._combine(not block.universal, (self.decide(block.body, inner) for inner in instances))

    def _could_go_by_shape(self, block: Block) -> bool:
        """Whether one partition of each shape would do, if the measure is shown to ignore names."""
        if self.n < _BY_SHAPE_FROM or not self.runner.candidate.kind.scores or self.runner.obstacle:
            return False
        reads_order = any(term.op == "restricted" for term in subterms(block.body))
        return [v.sort for v in block.variables] == [Sort.PARTITION] and not (reads_order or self.dim)

    def _combine(self, decisive: bool, parts: Iterable[Finding]) -> Finding:
        """Kleene's "or" if `decisive` is true, and his "and" if it is false."""
        grounds: list[Obligation] = []
        undecided = False
        for part in parts:
            self.clock.check()
            if part.holds == decisive:
                return part
            undecided |= part.holds is None
            grounds += part.grounds
        return Finding(None) if undecided else Finding(not decisive, tuple(grounds))

    def _too_many(self, block: Block) -> bool:
        cases = prod(count(v.sort, self.n) for v in block.finite if v.sort is not Sort.RENAMING)
        if cases > MOST_CASES or self.n > MOST_POINTS:
            self.hindrance = f"partitions are not listed above n = {MOST_POINTS} or {MOST_CASES:,} cases"
        return cases > MOST_CASES or self.n > MOST_POINTS

    def answer(self, block: Block, fixed: Values) -> Obligation:
        """Work on whether some values meet the block's goal."""
        used = tuple(fixed.values())
        if (block, used) not in self.questions:
            search = None
            if is_testable(block.body):
                if block not in self._trials:
                    self._trials[block] = Trial(self.runner, block, self.n, self.domain)
                search = Search(
                    self._trials[block], fixed, self.n, self.seed + len(self.questions), self.clock, self.dim
                )
            self.questions[block, used] = Obligation(block, fixed, search)
        question = self.questions[block, used]
        for step in (self._search_structures, self._search, self._guess, self._prove):
            if question.met is None:
                step(question, self.models.effort)
        return question

    def _found(self, question: Obligation, values: Values | None, method: str) -> None:
        if values is None:
            return
        if self.dim and any(type(x) is Distances for x in values.values()):
            self.hindrance = "what settles it among metrics need not be Euclidean, so it does not carry over"
            question.proofs = []
            return
        question.met, question.values = True, values
        question.methods.add(method)
        target = next((x for x in reversed(question.fixed.values()) if isinstance(x, Partition)), None)
        example = next((values[d] for d in question.block.of_sort(Sort.DISTANCE)), None)
        if target is not None and example is not None and not question.block.universal:
            self.examples[target] = example

    def _search(self, question: Obligation, effort: Effort) -> None:
        if (search := question.search) is None:
            return
        # Where there is a question for each partition, they share the budget.
        cases = effort.cases if not question.fixed else effort.cases // 4
        self._found(question, search.run(cases, self.examples), "search")
        if question.met is None and effort.hypothesis and not question.fixed:
            self._found(question, search.with_hypothesis(), "hypothesis")

    def _search_structures(self, question: Obligation, effort: Effort) -> None:
        search = question.search
        if search is None or question.fixed or self.n < _STRUCTURED_FROM or not suits(question.block):
            return
        question.structures = question.structures or Structures(search.trial, self.n, self.seed, self.models)
        try:
            if self.runner.obstacle is None and not self.dim:
                self._found(question, question.structures.run(effort.patterns), "z3")
        except NotFollowed as obstacle:
            self.runner.fall_back(obstacle)

    def _guess(self, question: Obligation, effort: Effort) -> None:
        """For numbers with quantifiers under them, such as a forcing pair: try a few, and decide the rest."""
        block = question.block
        if question.search is not None or not effort.paths or len(block.variables) > 2:
            return
        if any(
            variable.sort not in CONTINUOUS or variable.sort is Sort.DISTANCE for variable in block.variables
        ):
            return
        guesses = self._guesses.setdefault(block, list(product(_GUESSES, repeat=len(block.variables))))
        for guess in guesses:
            values = {**question.fixed, **dict(zip(block.variables, guess))}
            decision = self.decide(block.goal, values)
            if decision.holds:
                question.methods.update(*(ground.methods for ground in decision.grounds))
                question.met, question.values = True, values
                guesses.sort(key=guess.__ne__)  # What served here is tried first next time.
                return

    def _plans(self, question: Obligation) -> list[CaseAnalysis]:
        """The ways to prove that nothing meets the goal, shortest first."""
        block, n = question.block, self.n

        def proof(target: Block, keys: Iterable[tuple[Any, ...]], anonymous: bool = False) -> CaseAnalysis:
            def confirms(values: Values) -> bool:
                if question.search is None:
                    return bool(self.decide(block.goal, values).holds)
                return Trial(self.runner, target, n, self.models.domain).replays(values)

            return CaseAnalysis(
                target, keys, question.fixed, n, self.models, self.directions, confirms, anonymous
            )

        plans: list[CaseAnalysis] = []
        inner = (v for term in subterms(block.body) if term.op in ("forall", "exists") for v in term.value)
        if self.dim and any(variable.sort is Sort.DISTANCE for variable in inner):
            self.hindrance = "no proof among metrics carries over when quantifiers over distances alternate"
            return plans
        if not question.fixed and n in _ANONYMOUS_SIZES and (keys := by_cluster_sizes(block, n)):
            plans.append(proof(block, keys, anonymous=True))
        if not self._too_many(block):
            if not question.fixed and (shortcut := by_generators(block, n)):
                plans.append(proof(*shortcut))
            plans.append(proof(block, assignments(block.finite, n)))
        return plans

    def _prove(self, question: Obligation, effort: Effort) -> None:
        if not effort.paths or self.runner.obstacle is not None:
            return
        if question.proofs is None:
            question.proofs = self._plans(question)
        shapes = (x.shape if isinstance(x, Partition) else x for x in question.fixed.values())
        attempt = (question.block, effort, *shapes)
        while question.proofs and question.met is None and attempt not in self._failed:
            proof = question.proofs[0]
            try:
                values = proof.advance()
                if values is None:
                    self.models.compare()
                    question.met = False
                    question.methods |= proof.methods
                elif proof.block is question.block:
                    self._found(question, values, "z3")
                else:
                    question.proofs.pop(0)  # The stronger statement is false.
            except Crash as crash:
                if not self.dim or crash.call.d.lies_in(self.domain):
                    raise
                self.hindrance, question.proofs = f"on the metric {crash.call.d}, the code {crash}", []
            except UsesNames:
                question.proofs.pop(0)
            except (Unfinished, Unsupported) as hindrance:
                self.hindrance = str(hindrance)
                self._failed.add(attempt)
                return
            except NotFollowed as obstacle:
                self.runner.fall_back(obstacle)
                return


def _negated(decision: Finding) -> Finding:
    return Finding(None if decision.holds is None else not decision.holds, decision.grounds)
