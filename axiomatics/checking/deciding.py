"""Deciding a whole formula: its finite logic exactly, and each block by the strategies."""

from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from math import prod
from typing import Any, NamedTuple

from axiomatics.axioms.blocks import Block, block_of
from axiomatics.axioms.evaluation import Values, assignments, count, evaluator, is_testable
from axiomatics.axioms.terms import Sort, Term, subterms
from axiomatics.core.distances import Distances, Domain
from axiomatics.core.partitions import Partition, bell
from axiomatics.expressions.direction import Directions
from axiomatics.fixed_n.cases import IGNORES_NAMES
from axiomatics.fixed_n.modelling import Models
from axiomatics.replay.runner import Unsure
from axiomatics.replay.trials import Trial
from axiomatics.search.domains import search_for
from axiomatics.search.searching import Search
from axiomatics.symbolic.anonymous import consecutive_partitions
from axiomatics.system.budget import Effort

#: Partitions are not listed above this many cases or points.
MOST_CASES, MOST_POINTS = bell(11), 11
_BY_SHAPE_FROM = 6
_IGNORES_NAMES = block_of(IGNORES_NAMES)
_LEMMA_WORK = 300_000


class Met(NamedTuple):
    """Replayed values that meet the goal. They refute a "for all", and prove an "exists"."""

    values: Values
    methods: set[str]


class Unmet(NamedTuple):
    """A proof, by these methods, that nothing meets the goal."""

    methods: set[str]


class GaveUp(NamedTuple):
    #: It completes "Nothing was proved: ...". A search that finds nothing has none to give.
    reason: str = ""
    #: Whether more effort would change nothing.
    for_good: bool = False


Progress = Met | Unmet | GaveUp
Strategy = Callable[["FormulaDecider", "Obligation"], Iterator[Progress]]


@dataclass
class Obligation:
    """A block at fixed values of the variables around it."""

    block: Block
    fixed: Values
    search: Search | None
    attempts: list[Iterator[Progress]] = field(default_factory=list)
    progress: Progress = field(default_factory=GaveUp)

    @property
    def met(self) -> bool | None:
        return None if isinstance(self.progress, GaveUp) else isinstance(self.progress, Met)


@dataclass(frozen=True)
class Finding:
    holds: bool | None
    #: The obligations that it rests on.
    grounds: tuple[Obligation, ...] = ()
    #: Why it is undecided, if a strategy has said.
    reason: str = ""

    @property
    def methods(self) -> set[str]:
        settled = (x.progress for x in self.grounds if not isinstance(x.progress, GaveUp))
        return {method for progress in settled for method in progress.methods}

    def __invert__(self) -> "Finding":
        return Finding(None if self.holds is None else not self.holds, self.grounds, self.reason)


def too_many(block: Block, n: int) -> str:
    """Why the values of the block's finite variables are not listed, if they are not."""
    cases = prod(count(v.sort, n) for v in block.finite if v.sort is not Sort.RENAMING)
    reason = f"partitions are not listed above n = {MOST_POINTS} or {MOST_CASES:,} cases"
    return reason if cases > MOST_CASES or n > MOST_POINTS else ""


class FormulaDecider:
    def __init__(
        self, models: Models, n: int, seed: int, dim: int | None, strategies: Sequence[Strategy]
    ) -> None:
        """With `dim`, the search is among points. What the models rule out for metrics holds there too."""
        self.models, self.n, self.seed, self.dim, self.strategies = models, n, seed, dim, strategies
        self.domain = Domain.EUCLIDEAN if dim else models.domain
        self.runner, self.clock = models.runner, models.clock
        self.directions = Directions(partial(models.solver.impossible, work=_LEMMA_WORK))
        self.questions: dict[Hashable, Obligation] = {}
        #: Replayed inputs that meet the goal of an "exists" for a partition.
        self.examples: dict[Partition, Distances] = {}
        #: Whether one partition has stood for all of its shape.
        self.by_shape = False
        #: What strategies learn on one obligation, to save work on the next.
        self.lessons: dict[Hashable, Any] = {}
        self._blocks: dict[Term, Block] = {}
        self._trials: dict[Block, Trial] = {}

    @property
    def effort(self) -> Effort:
        return self.models.effort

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
            return ~self.decide(args[0], values)
        if op == "implies":
            return self._combine(True, (self.decide(part, values) for part in (~args[0], args[1])))
        if op in ("and", "or"):
            return self._combine(op == "or", (self.decide(arg, values) for arg in args))
        block = self._blocks.setdefault(formula, block_of(formula))
        if len(block.finite) < len(block.variables):
            question = self.answer(block, values)
            met = Finding(question.met, (question,), getattr(question.progress, "reason", ""))
            return ~met if block.universal else met
        if reason := too_many(block, self.n):
            return Finding(None, reason=reason)
        chosen = assignments(block.variables, self.n)
        if not values and self._could_go_by_shape(block):
            self.by_shape = self.answer(_IGNORES_NAMES, {}).met is False
            if self.by_shape:
                chosen = iter({p.shape: (p,) for p in consecutive_partitions(self.n)}.values())
            elif not self.effort.paths:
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
        undecided: Finding | None = None
        for part in parts:
            self.clock.check()
            if part.holds == decisive:
                return part
            if part.holds is None and (part.reason or not undecided):
                undecided = Finding(None, reason=part.reason)
            grounds += part.grounds
        return undecided or Finding(not decisive, tuple(grounds))

    def answer(self, block: Block, fixed: Values) -> Obligation:
        """Work on whether some values meet the block's goal."""
        used = tuple(fixed.values())
        if (block, used) not in self.questions:
            search = None
            if is_testable(block.body):
                if block not in self._trials:
                    self._trials[block] = Trial(self.runner, block, self.n, self.domain)
                seed = self.seed + len(self.questions)
                search = search_for(self._trials[block], fixed, self.n, seed, self.clock, self.dim)
            new = self.questions[block, used] = Obligation(block, fixed, search)
            new.attempts = [strategy(self, new) for strategy in self.strategies]
        question = self.questions[block, used]
        for attempt in question.attempts:
            if (progress := next(attempt, GaveUp())) != GaveUp():
                question.progress = progress
            if question.met is not None:
                self._settle(question)
                break
        return question

    def _settle(self, question: Obligation) -> None:
        question.attempts = []
        target = next((x for x in reversed(question.fixed.values()) if isinstance(x, Partition)), None)
        if isinstance(question.progress, Met) and target is not None and not question.block.universal:
            for d in question.block.of_sort(Sort.DISTANCE)[:1]:
                self.examples[target] = question.progress.values[d]
