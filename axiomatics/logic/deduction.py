"""The steps of logic. Each goes through the kernel, and is recorded for the reader."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from axiomatics.axioms.language import POINT, Axiom, handle
from axiomatics.axioms.spelling import Notation, written
from axiomatics.axioms.terms import Op, Sort, Term, expect
from axiomatics.core.distances import Domain
from axiomatics.core.errors import InputError
from axiomatics.kernel.proof_terms import all_of
from axiomatics.kernel.rules import Kernel, Setting, Theorem
from axiomatics.logic.references import borrows_a_name, caller, named_axiom
from axiomatics.logic.sites import Site, existential_sites, universal_sites
from axiomatics.solvers.backends import Solver

#: A function that takes a Proof and returns a theorem, as those marked with @theorem do.
Lemma = Callable[[Any], Theorem]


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
    """The script's current line, as `file.py:12`."""
    path, line = caller()
    return f"{path.name}:{line}"


class Deduction:
    """The part of a Proof that assumes, infers, opens quantifiers and keeps the record."""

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
        self.notation = Notation(borrows_a_name)
        #: The goal of the theorem that is being proved, if it states one.
        self.goal: Any = None
        #: What qualifies the facts that were taken from `check`.
        self.notes: list[str] = []
        #: What each theorem that was used as a lemma gave.
        self.lemmas: dict[object, Theorem] = {}
        self._watch = watch
        self._named: list[Term] = []
        self._numbers: dict[Theorem, int] = {}
        self._assumed: dict[object, Theorem] = {}
        self._supposed: list[Theorem] = []
        self._goals: dict[Term, tuple[Theorem, int, int]] = {}

    def assume(self, what: Axiom | Term | str, text: str = "") -> Theorem:
        """An axiom, or a closed hypothesis described by `text`. It stays among the theorem's assumptions."""
        what = named_axiom(what) if isinstance(what, str) else what
        if what not in self._assumed:
            why = what.summary if isinstance(what, Axiom) else text
            self._assumed[what] = self._record("Assume", self.kernel.assume(what, text), why)
        return self._assumed[what]

    def suppose(self, formula: Term, why: str = "") -> Theorem:
        """A hypothesis for the time being, until `conclude` or `discharge` removes it."""
        self._supposed.append(self._record("Suppose", self.kernel.assume(formula, for_now=True), why))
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
        quantified = claim.args[0] if expect(claim, Sort.TRUTH).op is Op.NOT else claim
        shown = [self.kernel.instantiation(quantified, witness)] if witness else []
        return self._record("Then", self._follows(claim, [*by, *shown], any_n), why, *by)

    def apply(self, theorem: Theorem, *by: Theorem, why: str = "") -> Theorem:
        """The conclusion of an implication, whose premise follows from the cited theorems."""
        if formula_of(theorem).op is not Op.IMPLIES:
            raise InputError(f"apply takes an implication, and {written(theorem.formula)} is not one")
        premise = self.have(theorem.formula.args[0], *by, why=why)
        return self._record("So", self.kernel.detach(theorem, premise), "", theorem, premise)

    def collect(self, *theorems: Theorem) -> Theorem:
        """The theorems as one."""
        whole = self._follows(all_of(theorem.formula for theorem in theorems), theorems)
        return self._record("Take these together", whole, "", *theorems, text="")

    def lemma(self, theorem: Lemma, why: str = "") -> Theorem:
        """Another theorem, proved here again in full, and printed as one step."""
        if theorem not in self.lemmas:
            steps, numbers, named = len(self.steps), dict(self._numbers), len(self._named)
            self.lemmas[theorem] = theorem(self)
            self._numbers = numbers
            self.notation.release(self._named[named:])
            del self.steps[steps:], self._named[named:]
        if self.lemmas[theorem] in self._numbers:
            return self.lemmas[theorem]
        return self._record(f"By {getattr(theorem, 'name', 'a lemma')}", self.lemmas[theorem], why)

    def instance(self, theorem: Theorem | Lemma, *values: object, which: int = 0, why: str = "") -> Theorem:
        """The theorem with its first (or `which`-th) fitting "for all" taken at these values."""
        theorem = self.lemma(theorem) if callable(theorem) else theorem
        found = universal_sites(formula_of(theorem), list(map(_is_point, values)))
        site = _chosen(found, which, theorem, f"'for all' over {len(values)} such")
        tie = self.kernel.instantiation(site.quantified, values)
        return self._record("Then", self._replace(theorem, site, tie), why, theorem)

    def obtain(self, theorem: Theorem, *names: str, which: int = 0, why: str = "") -> tuple[Any, ...]:
        """Name what the first (or `which`-th) "there is" gives: the names, then what holds of them."""
        found = existential_sites(formula_of(theorem), len(names))
        site = _chosen(found, which, theorem, f"'there is' over {len(names)}")
        fresh, tie = self.kernel.choice(site.quantified, names)
        fact = self._replace(theorem, site, tie)
        return *map(handle, fresh), self._record(f"Take {self._declared(fresh)} with", fact, why, theorem)

    def fix(self, goal: Term, *names: str, why: str = "") -> tuple[Any, ...]:
        """Begin to prove a "for all": name arbitrary values of its variables. `conclude` ends the proof."""
        fresh, tie = self.kernel.choice(goal, names)
        self._goals[goal] = tie, len(self._supposed), len(self._named)
        self.steps.append(Step(f"Fix {self._declared(fresh)}", "", why, (), calling_line()))
        return tuple(map(handle, fresh))

    def given(self, goal: Term, *names: str, why: str = "") -> tuple[Any, ...]:
        """Begin to prove "for all x, if A then B": the names that `fix` gives, and then A, supposed."""
        fresh = self.fix(goal, *names, why=why)
        body = self._goals[goal][0].formula.args[0]
        if body.op is not Op.IMPLIES:
            raise InputError(f"{written(goal)} is no 'for all' of an implication, so use fix and not given")
        return *fresh, self.suppose(body.args[0])

    def conclude(self, goal: Term, *by: Theorem, why: str = "") -> Theorem:
        """The goal, from what was shown of the names that `fix` gave. Suppositions since then are removed."""
        if goal not in self._goals:
            raise InputError("conclude takes the very goal that was given to fix")
        tie, depth, named = self._goals[goal]
        facts = list(by)
        for supposed in self._supposed[depth:]:
            facts = [self.kernel.discharge(supposed, x) if _rests_on(x, supposed) else x for x in facts]
        del self._supposed[depth:]
        proved = self._follows(goal, [*facts, tie])
        self.notation.release(self._named[named:])
        del self._named[named:]
        return self._record("So", proved, why, *by)

    def _declared(self, variables: Sequence[Term]) -> str:
        self._named += variables
        return self.notation.declared(variables)

    def _follows(self, claim: Term, premises: Sequence[Theorem], any_n: bool = False) -> Theorem:
        self._watch(self.steps, calling_line())
        return self.kernel.follows(claim, premises, any_n=any_n)

    def _replace(self, theorem: Theorem, site: Site, tie: Theorem) -> Theorem:
        """The theorem with the other side of the implication `tie` in the place of the quantified formula."""
        left, right = tie.formula.args
        new = right if left is site.quantified else left
        if site.replaced(new) is new:
            return self.kernel.detach(tie, theorem)
        return self._follows(site.replaced(new), [theorem, tie])

    def _record(
        self, word: str, theorem: Theorem, why: str, *by: Theorem, text: str | None = None
    ) -> Theorem:
        cites = tuple(sorted({self._numbers[cited] for cited in by if cited in self._numbers}))
        self.steps.append(
            Step(word, self.notation(theorem.formula) if text is None else text, why, cites, calling_line())
        )
        self._numbers[theorem] = len(self.steps)
        return theorem


def formula_of(theorem: Theorem) -> Term:
    if not isinstance(theorem, Theorem):
        raise InputError(f"expected a theorem, but found {theorem!r}. Assume or prove it first.")
    return theorem.formula


def _rests_on(theorem: Theorem, supposed: Theorem) -> bool:
    return isinstance(theorem, Theorem) and supposed.assumes[0] in theorem.assumes


def _chosen(found: Sequence[Site], which: int, theorem: Theorem, wanted: str) -> Site:
    if which not in range(len(found)):
        raise InputError(f"{written(theorem.formula)} has no {wanted} variable(s)")
    return found[which]


def _is_point(value: object) -> bool:
    return isinstance(value, int) or (isinstance(value, Term) and value.sort is POINT)
