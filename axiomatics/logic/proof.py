"""The steps in which proofs are written. Each goes through the kernel, and is recorded for the reader."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import Any

from axiomatics.axioms.language import POINT, POSITIVE, Axiom, all_pairs, exists
from axiomatics.axioms.spelling import written
from axiomatics.axioms.terms import Op, Sort, Term, expect
from axiomatics.core.candidates import Candidate
from axiomatics.core.distances import Domain
from axiomatics.core.errors import InputError
from axiomatics.kernel.proof_terms import all_of, greatest, least
from axiomatics.kernel.rules import Kernel, Setting, Source, Theorem
from axiomatics.logic import evidence
from axiomatics.logic.references import caller, named_axiom, named_candidate
from axiomatics.logic.sites import Site, existential_sites, universal_sites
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
    """The script's current line, as `file.py:12`."""
    path, line = caller()
    return f"{path.name}:{line}"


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

    def assume(self, what: Axiom | Term | str, text: str = "") -> Theorem:
        """An axiom, or a closed hypothesis described by `text`. It stays among the theorem's assumptions."""
        what = named_axiom(what) if isinstance(what, str) else what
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
        quantified = claim.args[0] if expect(claim, Sort.TRUTH).op is Op.NOT else claim
        shown = [self.kernel.instantiation(quantified, witness)] if witness else []
        return self._record("Then", self._follows(claim, [*by, *shown], any_n), why, *by)

    def apply(self, theorem: Theorem, *by: Theorem, why: str = "") -> Theorem:
        """The conclusion of an implication, whose premise follows from the cited theorems."""
        if _formula(theorem).op is not Op.IMPLIES:
            raise InputError(f"apply takes an implication, and {written(theorem.formula)} is not one")
        premise = self.have(theorem.formula.args[0], *by, why=why)
        return self._record("So", self.kernel.detach(theorem, premise), "", theorem, premise)

    def collect(self, *theorems: Theorem) -> Theorem:
        """The theorems as one."""
        whole = self._follows(all_of(theorem.formula for theorem in theorems), theorems)
        return self._record("Take these together", whole, "", *theorems, text="")

    def instance(self, theorem: Theorem, *values: object, which: int = 0, why: str = "") -> Theorem:
        """The theorem with its first (or `which`-th) fitting "for all" taken at these values."""
        found = universal_sites(_formula(theorem), list(map(_is_point, values)))
        site = _chosen(found, which, theorem, f"'for all' over {len(values)} such")
        tie = self.kernel.instantiation(site.quantified, values)
        return self._record("Then", self._replace(theorem, site, tie), why, theorem)

    def obtain(self, theorem: Theorem, *names: str, which: int = 0, why: str = "") -> tuple[Any, ...]:
        """Name what the first (or `which`-th) "there is" gives: the names, then what holds of them."""
        found = existential_sites(_formula(theorem), len(names))
        site = _chosen(found, which, theorem, f"'there is' over {len(names)}")
        fresh, tie = self.kernel.choice(site.quantified, names)
        fact = self._replace(theorem, site, tie)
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
        return self.obtain(self._bounded(d), low, high, why=why or "the points are finitely many")

    def band(self, low: str, high: str, *things: object, why: str = "") -> tuple[Any, ...]:
        """Name 0 < low < high, with some distance functions and positive numbers strictly between them."""
        inside = [expect(thing, Sort.DISTANCE, POSITIVE, Sort.REAL) for thing in things]

        def between(a: Term, b: Term, x: Term) -> Term:
            if x.sort is Sort.DISTANCE:
                return all_pairs(lambda i, j: (a < x[i, j]) & (x[i, j] < b))
            return (a < x) & (x < b)

        def there_are(some: Sequence[Term]) -> Term:
            return exists(POSITIVE, POSITIVE, lambda a, b: all_of([a < b, *(between(a, b, x) for x in some)]))

        def named(theorem: Theorem, *names: str) -> tuple[Any, ...]:
            fresh, tie = self.kernel.choice(theorem.formula, names)
            return *fresh, self.kernel.detach(tie, theorem)

        # Widened for one thing at a time: the least of many values is a term of exponential size.
        shown = self._follows(there_are([]), [self.kernel.instantiation(there_are([]), [1, 2])])
        for count, x in enumerate(inside, 1):
            a, b, *facts = named(shown, low, high)
            lower, upper, *more = named(self._bounded(x), "x", "y") if x.sort is Sort.DISTANCE else (x, x)
            goal = there_are(inside[:count])
            tie = self.kernel.instantiation(goal, [least(a, lower / 2), greatest(b, 2 * upper)])
            shown = self._follows(goal, [*facts, *more, tie])
        return self.obtain(shown, low, high, why=why)

    def points(self, *names: str) -> tuple[Any, ...]:
        """Name distinct points. With n open, the theorem then assumes that there are so many."""
        fresh = tuple(Term(Op.VAR, POINT, value=name) for name in names)
        distinct = all_of(x != y for x, y in combinations(fresh, 2))
        there_are = Term(Op.EXISTS, Sort.TRUTH, (distinct,), fresh)
        if self.n is None:
            return self.obtain(self.kernel.assume(there_are, f"n ≥ {len(names)}"), *names)
        return self.obtain(self._follows(there_are, []), *names)

    def split(self, term: Term, why: str = "") -> Theorem:
        """At a fixed n: the term is one of the points, partitions, counts, renamings or subsets."""
        return self._record("By cases", self.kernel.case_split(term), why)

    def algebra(self, claim: Term, why: str = "") -> Theorem:
        """A closed "for all" about numbers, where no divisor is zero: by sympy, or else by the solver."""
        from axiomatics.logic.algebra import simplify

        if expect(claim, Sort.TRUTH).op is not Op.FORALL:
            raise InputError("algebra takes a claim that begins with forall. Use have for any other.")
        self._watch(self.steps, calling_line())
        fact, shown = simplify(claim)
        if shown:
            return self._record("By sympy", self.kernel.outside(Source.SYMPY, written(fact), fact), why)
        _, tie = self.kernel.choice(fact, [variable.value for variable in fact.value])
        return self._record("By the solver", self._follows(fact, [tie]), why)

    def holds(self, candidate: Candidate | str, *axioms: Axiom | str, why: str = "") -> Theorem:
        """The candidate satisfies these axioms at this n, as `check` proves."""
        found = named_candidate(candidate)
        facts = [self._checked(found, axiom, True) for axiom in axioms]
        return self._record("By check", self._follows(all_of(f.formula for f in facts), facts), why)

    def fails(self, candidate: Candidate | str, axiom: Axiom | str, why: str = "") -> Theorem:
        """The candidate does not satisfy the axiom at this n, as `check` shows."""
        return self._record("By check", self._checked(named_candidate(candidate), axiom, False), why)

    def replay(
        self, candidate: Candidate | str, d: object, partition: object = None, why: str = ""
    ) -> Theorem:
        """What the candidate gives on concrete distances (and a partition, for a measure), run exactly."""
        self._watch(self.steps, calling_line())
        fact, text = evidence.replayed(named_candidate(candidate), d, partition, self.n)
        return self._record("By replay", self.kernel.outside(Source.REPLAY, text, fact), why, text=text)

    def _bounded(self, d: Term) -> Theorem:
        finite = self.kernel.finiteness()
        return self.kernel.detach(self.kernel.instantiation(finite.formula, [d]), finite)

    def _checked(self, candidate: Candidate, axiom: Axiom | str, holds: bool) -> Theorem:
        axiom = named_axiom(axiom, candidate.kind)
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
            Step(word, written(theorem.formula) if text is None else text, why, cites, calling_line())
        )
        self._numbers[theorem] = len(self.steps)
        return theorem


def _formula(theorem: Theorem) -> Term:
    if not isinstance(theorem, Theorem):
        raise InputError(f"expected a theorem, but found {theorem!r}. Assume or prove it first.")
    return theorem.formula


def _chosen(found: Sequence[Site], which: int, theorem: Theorem, wanted: str) -> Site:
    if which not in range(len(found)):
        raise InputError(f"{written(theorem.formula)} has no {wanted} variable(s)")
    return found[which]


def _is_point(value: object) -> bool:
    return isinstance(value, int) or (isinstance(value, Term) and value.sort is POINT)


def _declared(variables: Sequence[Term]) -> str:
    return ", ".join(f"{x.value} > 0" if x.sort is POSITIVE else x.value for x in variables)
