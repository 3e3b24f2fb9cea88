"""Instances of axioms at a stock of things, as formulas for the solver."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from itertools import product

from axiomatics.axioms.language import Axiom
from axiomatics.axioms.terms import CONTINUOUS, Op, Sort, Term, subterms
from axiomatics.core.partitions import Partition, bell, partitions
from axiomatics.exploring.cores import Problem
from axiomatics.exploring.ground_terms import (
    SAMPLES,
    Arbitrary,
    Ladder,
    Thing,
    finite_things,
    number_thing,
    partition_thing,
)
from axiomatics.exploring.openings import Opening, Plan, plan
from axiomatics.exploring.question import Question
from axiomatics.exploring.samples import Sampling, Values

MOST_INSTANCES = 30_000
#: The most partitions that are all taken at once.
MOST_PARTITIONS = 52


class TooManyInstances(Exception):
    """A stage has more instances than are worth trying."""


@dataclass(frozen=True)
class Stage:
    """Which partitions the axioms are taken at, and which chains shape new distance functions."""

    partitions: tuple[Partition, ...]
    chains: tuple[tuple[Partition, ...], ...] = ()
    #: Whether a chain takes all four levels. Otherwise it is one partition, with a within and b between.
    all_levels: bool = True


def stages(n: int) -> Iterator[Stage]:
    """From the smallest up. No axiom can name a point, so one chain of each shape serves for all."""
    trivial = (Partition([0] * n), Partition(range(n)))
    yield Stage(trivial)
    yield Stage(trivial, ((),))
    shapes = {p.shape: p for p in reversed(list(partitions(n))) if not p.trivial}
    for p in sorted(shapes.values()):
        yield Stage((*trivial, p), ((p,),))
    for coarse in sorted(shapes.values()):
        finer = (p for p in partitions(n, coarse.k + 1) if p.refines(coarse) and not p.trivial)
        for fine in {p.shape: p for p in reversed(list(finer))}.values():
            yield Stage((*trivial, fine, coarse), ((fine, coarse),))
    if 2 < bell(n) <= MOST_PARTITIONS:
        yield Stage(tuple(partitions(n)), ((), *((p,) for p in partitions(n) if not p.trivial)), False)


@dataclass(eq=False)
class Lineage:
    """An axiom with some quantifiers opened: by `opening`, at `things`, after those of its parent."""

    axiom: Axiom
    plan: Plan
    parent: "Lineage | None" = None
    opening: Opening | None = None
    things: tuple[Thing, ...] = ()
    children: dict[tuple[Opening, tuple[Thing, ...]], "Lineage"] = field(default_factory=dict)

    def line(self) -> list["Lineage"]:
        """From the axiom down to this one."""
        return [*(self.parent.line() if self.parent else ()), self]

    def bound(self) -> dict[Term, Thing]:
        return {
            x: t for step in self.line() if step.opening for x, t in zip(step.opening.variables, step.things)
        }

    def values(self) -> Values:
        return {variable: thing.value for variable, thing in self.bound().items()}


class Instances:
    """All instances of some axioms at one stage."""

    def __init__(self, axioms: Sequence[Axiom], question: Question, stage: Stage) -> None:
        self.problem = Problem(question.timeout)
        self.sampling = Sampling(self.problem, question.n, question.k, SAMPLES)
        #: Each formula, with the first lineage that gave it.
        self.facts: dict[str, Lineage] = {}
        #: The lineage that names each thing said to exist.
        self.origins: dict[Thing, Lineage] = {}
        self.count = 0
        self._arbitrary = Arbitrary(self.sampling)
        self._stock: dict[Sort, list[Thing]] = {sort: [] for sort in CONTINUOUS}
        self._stock |= finite_things(self.sampling)
        given = {partition_thing(p): p for p in stage.partitions}
        self._stock[Sort.PARTITION] = list(given)
        roots = [Lineage(axiom, plan(axiom.formula)) for axiom in axioms]
        for root in roots:
            self._note(root)

        # First comes what exists whatever the distances, such as the witnesses of richness.
        self._expand(roots)
        self._stock[Sort.PARTITION] += [x for x in self.origins if x.sort is Sort.PARTITION]
        self._expand(roots)
        early = list(self.origins)
        constants = [number_thing(self.sampling, x) for x in _thresholds(axioms)]
        #: What lies strictly between the levels a and b.
        self.banded = [x for x in early if x.sort in (Sort.DISTANCE, Sort.POSITIVE)] + constants
        self.ladder = Ladder(self.sampling, *self._arbitrary.band(self.banded))
        self._fill_stock(stage, given, early, {term.op for x in axioms for term in subterms(x.formula)})
        self._expand(roots)
        for late in list(self.origins)[len(early) :]:
            self._expand(roots, late)

    def _fill_stock(
        self, stage: Stage, given: dict[Thing, Partition], early: Sequence[Thing], ops: set[str]
    ) -> None:
        """Axioms that never read a distance cannot tell the new distance functions from one another."""
        ladder = self.ladder
        witnesses = [x for x in self.banded if x.sort is Sort.DISTANCE]
        numbers = [x for x in self.banded if x.sort is Sort.POSITIVE]
        distances = [*witnesses, *map(ladder.scaled, witnesses if ops & {"at", "scaled"} else ())]
        distances += [ladder.scaled(d, x) for d in witnesses for x in self.origins[d].things if x in numbers]
        if "at" not in ops and stage.chains:
            distances.append(ladder.layered((), [ladder.a]))
        for chain in stage.chains if "at" in ops else ():
            if stage.all_levels or not chain:
                distances += ladder.all_layered(chain)
            else:
                distances.append(ladder.layered(chain, (ladder.a, ladder.b)))
        for d in witnesses if stage.all_levels and "at" in ops else ():
            for p in (given[x] for x in self.origins[d].bound().values() if x in given):
                distances += () if p.trivial else ladder.spliced(d, p)
        factors = list(ladder.matching_factors(witnesses)) if self.sampling.n == 2 else []
        positive = [*factors, ladder.alpha, *numbers, ladder.a, ladder.b]
        self._stock[Sort.DISTANCE] = list({d.value: d for d in distances[::-1]}.values())
        self._stock[Sort.DISTANCE].sort(key=distances.index)
        self._stock[Sort.POSITIVE] = positive
        reals = [x for x in early if x.sort is Sort.REAL]
        self._stock[Sort.REAL] = [*positive, number_thing(self.sampling, 0), *reals]

    def _expand(self, lineages: Iterable[Lineage], late: Thing | None = None) -> None:
        for lineage in lineages:
            for opening in lineage.plan.openings:
                if opening.universal:
                    choices = self._choices(lineage, opening, late)
                else:  # The last round names nothing new.
                    choices = [()] * (late is None or (opening, ()) in lineage.children)
                self._expand((self._child(lineage, opening, things) for things in choices), late)

    def _choices(self, lineage: Lineage, opening: Opening, late: Thing | None) -> Iterable[tuple[Thing, ...]]:
        """A thing that exists for certain distances is tried only beside those, to keep instances few."""
        if late is None:
            return product(*(self._stock[x.sort] for x in opening.variables))
        near = [x for x in self.origins[late].bound().values() if x.sort in CONTINUOUS or x is late]
        if any(x.sort in CONTINUOUS and x not in near for x in lineage.bound().values()):
            return ()

        def options(sort: Sort) -> list[Thing]:
            own = [x for x in near if x.sort is sort]
            return own if sort in CONTINUOUS else [*self._stock[sort], *own]

        return product(*(options(x.sort) for x in opening.variables))

    def _child(self, parent: Lineage, opening: Opening, things: tuple[Thing, ...]) -> Lineage:
        if (child := parent.children.get((opening, things))) is None:
            child = parent.children[opening, things] = Lineage(
                parent.axiom, opening.then, parent, opening, things
            )
            if not opening.universal:
                child.things = tuple(
                    Thing(x.sort, self._arbitrary.value(x.sort), name=x.value) for x in opening.variables
                )
                self.origins |= dict.fromkeys(child.things, child)
            self._note(child)
        return child

    def _note(self, lineage: Lineage) -> None:
        if (fact := lineage.plan.fact) is not None:
            self.count += 1
            if self.count > MOST_INSTANCES:
                raise TooManyInstances
            if (formula := self.sampling.reader(fact)(lineage.values())) != "true":
                self.facts.setdefault(formula, lineage)


def _thresholds(axioms: Sequence[Axiom]) -> list[Fraction]:
    """The positive constants with which the axioms compare a distance."""
    terms = (term for axiom in axioms for term in subterms(axiom.formula))
    compared = (
        term.args
        for term in terms
        if {arg.op for arg in term.args} == {Op.AT, Op.CONST} and term.sort is Sort.TRUTH
    )
    return sorted({arg.value for args in compared for arg in args if arg.op is Op.CONST and arg.value > 0})
