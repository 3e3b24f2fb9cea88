"""The steps in which proofs are written. Each goes through the kernel, and is recorded for the reader."""

import inspect
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations
from pathlib import Path
from typing import Any

from axiomatics.axioms.language import POINT, POSITIVE, Axiom, exists
from axiomatics.axioms.terms import NUMBERS, Sort, Term, expect
from axiomatics.core.candidates import Candidate
from axiomatics.core.distances import Domain
from axiomatics.core.errors import InputError
from axiomatics.logic import evidence
from axiomatics.logic.kernel import Kernel, Setting, Source, Theorem
from axiomatics.logic.words import all_of, written
from axiomatics.solvers.backends import Solver

#: Above this n a definition is checked for any number of points, rather than for each triple of them.
_MOST_EXPLICIT_TRIPLES = 8


@dataclass(frozen=True)
class Step:
    """One line of a printed proof."""

    word: str
    text: str
    why: str
    #: The numbers of the earlier steps that it uses, counted from 1.
    cites: tuple[int, ...]
    place: str


def calling_line() -> str:
    """The innermost line on the stack that belongs to a script, as `file.py:12`."""
    frame = inspect.currentframe()
    while frame and frame.f_back and Path(frame.f_code.co_filename).parent == Path(__file__).parent:
        frame = frame.f_back
    return f"{Path(frame.f_code.co_filename).name}:{frame.f_lineno}" if frame else ""


class Proof:
    """A proof in progress, about n points (any number if None) and one domain of distance functions."""

    def __init__(
        self,
        n: int | None = None,
        domain: Domain | str = Domain.POSITIVE,
        solver: Solver | str = Solver.Z3,
        seconds: float = 20.0,
        watch: Callable[[Sequence[Step], str], None] = lambda steps, place: None,
    ) -> None:
        """`watch` is told the steps so far, and the script's line, before each wait for a solver."""
        self.n, self.domain = n, Domain(domain)
        self.kernel = Kernel(Setting(n, self.domain), Solver(solver), seconds)
        self.steps: list[Step] = []
        self._watch = watch
        self._numbers: dict[Theorem, int] = {}
        self._assumed: dict[object, Theorem] = {}
        self._supposed: list[Theorem] = []
        self._goals: dict[Term, tuple[Theorem, int]] = {}

    def assume(self, what: Axiom | Term, text: str = "") -> Theorem:
        """An axiom, or a closed hypothesis described by `text`. It stays among the theorem's assumptions."""
        if what not in self._assumed:
            why = what.summary if isinstance(what, Axiom) else text
            self._assumed[what] = self._record("Assume", self.kernel.assume(what, text), why)
        return self._assumed[what]

    def suppose(self, formula: Term, why: str = "") -> Theorem:
        """A hypothesis for the time being, until `conclude` or `discharge` removes it."""
        self._supposed.append(self._record("Suppose", self.kernel.assume(formula), why))
        return self._supposed[-1]

    def discharge(self, hypothesis: Theorem, theorem: Theorem, why: str = "") -> Theorem:
        """`hypothesis → theorem`, which no longer assumes the hypothesis."""
        return self._record("So", self.kernel.discharge(hypothesis, theorem), why, hypothesis, theorem)

    def have(
        self, claim: Term, *by: Theorem, witness: Sequence[object] = (), any_n: bool = False, why: str = ""
    ) -> Theorem:
        """A claim that follows from the cited theorems.

        "There is" and "not for all" need a witness. With `any_n` the points are not written out.
        """
        quantified = claim.args[0] if expect(claim, Sort.TRUTH).op == "not" else claim
        shown = [self.kernel.instantiation(quantified, witness)] if witness else []
        return self._record("Then", self._follows(claim, [*by, *shown], any_n), why, *by)

    def collect(self, *theorems: Theorem) -> Theorem:
        """The theorems as one."""
        whole = self._follows(all_of(theorem.formula for theorem in theorems), theorems)
        return self._record("Take these together", whole, "", *theorems, text="")

    def instance(self, theorem: Theorem, *values: object, which: int = 0, why: str = "") -> Theorem:
        """The theorem with its first (or `which`-th) fitting "for all" taken at these values."""
        quantified, rebuild = self._find(theorem, "forall", values, which)
        tie = self.kernel.instantiation(quantified, values)
        return self._record("Then", self._replace(theorem, quantified, rebuild, tie), why, theorem)

    def obtain(self, theorem: Theorem, *names: str, which: int = 0, why: str = "") -> tuple[Any, ...]:
        """Name what the first (or `which`-th) "there is" gives: the names, then what holds of them."""
        quantified, rebuild = self._find(theorem, "exists", names, which)
        fresh, tie = self.kernel.choice(quantified, names)
        fact = self._replace(theorem, quantified, rebuild, tie)
        return *fresh, self._record(f"Take {_declared(fresh)} with", fact, why, theorem)

    def fix(self, goal: Term, *names: str, why: str = "") -> tuple[Term, ...]:
        """Begin to prove a "for all": name arbitrary values of its variables. `conclude` ends the proof."""
        fresh, tie = self.kernel.choice(goal, names)
        self._goals[goal] = tie, len(self._supposed)
        self.steps.append(Step(f"Fix {_declared(fresh)}", "", why, (), calling_line()))
        return fresh

    def conclude(self, goal: Term, *by: Theorem, why: str = "") -> Theorem:
        """The goal, from what was shown of the names that `fix` gave. Suppositions since then are removed."""
        if goal not in self._goals:
            raise InputError("conclude takes the very goal that was given to fix")
        tie, depth = self._goals[goal]
        facts = list(by)
        for supposed in self._supposed[depth:]:
            facts = [self.kernel.discharge(supposed, fact) for fact in facts]
        del self._supposed[depth:]
        return self._record("So", self._follows(goal, [*facts, tie]), why, *by)

    def positive(self, name: str, value: Term, *by: Theorem, why: str = "") -> tuple[Term, Theorem]:
        """Name a number, which must be shown to be positive."""
        there_is = exists(POSITIVE, lambda x: x == value)
        return self._define(name, self.kernel.instantiation(there_is, [value]), by, why)

    def distance(
        self, name: str, entry: Callable[[Term, Term], object], *by: Theorem, why: str = ""
    ) -> tuple[Term, Theorem]:
        """Define a distance function, once it is shown symmetric, positive and, among metrics, a metric."""
        return self._define(name, self.kernel.distance_definition(entry), by, why)

    def partition(
        self, name: str, related: Callable[[Term, Term], object], *by: Theorem, why: str = ""
    ) -> tuple[Term, Theorem]:
        """Define a partition by which points are together, which must be shown an equivalence relation."""
        return self._define(name, self.kernel.partition_definition(related), by, why)

    def bounds(self, d: Term, low: str, high: str, why: str = "") -> tuple[Any, ...]:
        """Name 0 < low < high between which d lies. This is how finiteness enters a proof."""
        finite = self.kernel.finiteness()
        there_are = self.kernel.detach(self.kernel.instantiation(finite.formula, [d]), finite)
        return self.obtain(there_are, low, high, why=why or "the points are finitely many")

    def points(self, *names: str) -> tuple[Any, ...]:
        """Name distinct points. With n open, the theorem then assumes that there are so many."""
        fresh = tuple(Term("var", POINT, value=name) for name in names)
        distinct = all_of(x != y for x, y in combinations(fresh, 2))
        there_are = Term("exists", Sort.TRUTH, (distinct,), fresh)
        if self.n is None:
            return self.obtain(self.kernel.assume(there_are, f"n ≥ {len(names)}"), *names)
        return self.obtain(self._follows(there_are, []), *names)

    def split(self, term: Term, why: str = "") -> Theorem:
        """At a fixed n: the term is one of the points, partitions, counts, renamings or subsets."""
        return self._record("By cases", self.kernel.case_split(term), why)

    def algebra(self, claim: Term, why: str = "") -> Theorem:
        """A closed "for all" about numbers, where no divisor is zero: by sympy, or else by the solver."""
        from axiomatics.logic.algebra import simplify

        if expect(claim, Sort.TRUTH).op != "forall":
            raise InputError("algebra takes a claim that begins with forall. Use have for any other.")
        self._watch(self.steps, calling_line())
        fact, shown = simplify(claim)
        if shown:
            return self._record("By sympy", self.kernel.outside(Source.SYMPY, written(fact), fact), why)
        _, tie = self.kernel.choice(fact, [variable.value for variable in fact.value])
        return self._record("By the solver", self._follows(fact, [tie]), why)

    def holds(self, candidate: Candidate, *axioms: Axiom, why: str = "") -> Theorem:
        """The candidate satisfies these axioms at this n, as `check` proves."""
        facts = [self._checked(candidate, axiom, True) for axiom in axioms]
        return self._record("By check", self._follows(all_of(f.formula for f in facts), facts), why)

    def fails(self, candidate: Candidate, axiom: Axiom, why: str = "") -> Theorem:
        """The candidate does not satisfy the axiom at this n, as `check` shows."""
        return self._record("By check", self._checked(candidate, axiom, False), why)

    def replay(self, candidate: Candidate, d: object, partition: object = None, why: str = "") -> Theorem:
        """What the candidate gives on concrete distances (and a partition, for a measure), run exactly."""
        self._watch(self.steps, calling_line())
        fact, text = evidence.replayed(candidate, d, partition, self.n)
        return self._record("By replay", self.kernel.outside(Source.REPLAY, text, fact), why, text=text)

    def _checked(self, candidate: Candidate, axiom: Axiom, holds: bool) -> Theorem:
        self._watch(self.steps, calling_line())
        fact, text = evidence.checked(candidate, axiom, holds, self.kernel.setting, self.kernel.seconds)
        return self.kernel.outside(Source.CHECK, text, fact)

    def _define(self, name: str, rule: Theorem, by: Sequence[Theorem], why: str) -> tuple[Term, Theorem]:
        condition, there_is = rule.formula.args
        any_n = (self.n or 0) > _MOST_EXPLICIT_TRIPLES
        shown = self.kernel.detach(rule, self._follows(condition, by, any_n))
        (defined,), tie = self.kernel.choice(there_is, [name])
        fact = self.kernel.detach(tie, shown)
        return defined, self._record(f"Define {_declared([defined])} by", fact, why, *by)

    def _follows(self, claim: Term, premises: Sequence[Theorem], any_n: bool = False) -> Theorem:
        self._watch(self.steps, calling_line())
        return self.kernel.follows(claim, premises, any_n=any_n)

    def _find(
        self, theorem: Theorem, op: str, fillers: Sequence[object], which: int
    ) -> tuple[Term, Callable[[Term], Term]]:
        def fits(quantified: Term) -> bool:
            return len(quantified.value) == len(fillers) and all(
                (variable.sort is POINT) == _is_point(filler)
                for variable, filler in zip(quantified.value, fillers)
                if op == "forall" and variable.sort not in NUMBERS
            )

        if not isinstance(theorem, Theorem):
            raise InputError(f"expected a theorem, but found {theorem!r}. Assume or prove it first.")
        found = [site for site in _sites(theorem.formula, op, lambda new: new) if fits(site[0])]
        if op == "exists":
            found.sort(key=lambda site: all(variable.sort is POINT for variable in site[0].value))
        if which not in range(len(found)):
            kind = "'for all'" if op == "forall" else "'there is'"
            raise InputError(f"{written(theorem.formula)} has no {kind} over {len(fillers)} such variable(s)")
        return found[which]

    def _replace(
        self, theorem: Theorem, quantified: Term, rebuild: Callable[[Term], Term], tie: Theorem
    ) -> Theorem:
        """The theorem with the other side of the implication `tie` in the place of the quantified formula."""
        left, right = tie.formula.args
        new = right if left is quantified else left
        if rebuild(new) is new:
            return self.kernel.detach(tie, theorem)
        return self._follows(rebuild(new), [theorem, tie])

    def _record(
        self, word: str, theorem: Theorem, why: str, *by: Theorem, text: str | None = None
    ) -> Theorem:
        cites = tuple(sorted({self._numbers[cited] for cited in by if cited in self._numbers}))
        self.steps.append(
            Step(word, written(theorem.formula) if text is None else text, why, cites, calling_line())
        )
        self._numbers[theorem] = len(self.steps)
        return theorem


def _is_point(value: object) -> bool:
    return isinstance(value, int) or (isinstance(value, Term) and value.sort is POINT)


def _declared(variables: Sequence[Term]) -> str:
    return ", ".join(f"{x.value} > 0" if x.sort is POSITIVE else x.value for x in variables)


def _sites(
    formula: Term, op: str, rebuild: Callable[[Term], Term]
) -> Iterator[tuple[Term, Callable[[Term], Term]]]:
    """The outermost quantifiers that act as `op`, each with the way to put another formula in its place."""
    dual = "exists" if op == "forall" else "forall"
    if formula.op == op:
        yield formula, rebuild
    elif formula.op == "named":
        yield from _sites(formula.args[0], op, rebuild)
    elif formula.op in ("and", "or", "not", "implies"):
        for place, part in enumerate(formula.args):

            def put(new: Term, place: int = place) -> Term:
                args = (*formula.args[:place], new, *formula.args[place + 1 :])
                return rebuild(Term(formula.op, Sort.TRUTH, args))

            denied = formula.op == "not" or (formula.op == "implies" and place == 0)
            yield from _sites(part, dual if denied else op, put)
