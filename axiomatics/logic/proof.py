"""The steps in which proofs are written. Each goes through the kernel, and is recorded for the reader."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from axiomatics.axioms.language import POINT, POSITIVE, Axiom, Function, Measure, all_pairs, exists, handle
from axiomatics.axioms.spelling import Notation, written
from axiomatics.axioms.terms import NUMBERS, Op, Sort, Term, expect
from axiomatics.core.candidates import Candidate
from axiomatics.core.distances import Domain
from axiomatics.core.errors import InputError, unknown_name
from axiomatics.kernel.principles import Counting, joined
from axiomatics.kernel.proof_terms import all_of, greatest, least
from axiomatics.kernel.rules import Kernel, Setting, Source, Theorem
from axiomatics.logic import evidence
from axiomatics.logic.hypotheses import distinct_points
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
        self.notation = Notation()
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
        if _formula(theorem).op is not Op.IMPLIES:
            raise InputError(f"apply takes an implication, and {written(theorem.formula)} is not one")
        premise = self.have(theorem.formula.args[0], *by, why=why)
        return self._record("So", self.kernel.detach(theorem, premise), "", theorem, premise)

    def collect(self, *theorems: Theorem) -> Theorem:
        """The theorems as one."""
        whole = self._follows(all_of(theorem.formula for theorem in theorems), theorems)
        return self._record("Take these together", whole, "", *theorems, text="")

    def lemma(self, theorem: Callable[["Proof"], Theorem], why: str = "") -> Theorem:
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
        return *map(handle, fresh), self._record(f"Take {self._declared(fresh)} with", fact, why, theorem)

    def fix(self, goal: Term, *names: str, why: str = "") -> tuple[Any, ...]:
        """Begin to prove a "for all": name arbitrary values of its variables. `conclude` ends the proof."""
        fresh, tie = self.kernel.choice(goal, names)
        self._goals[goal] = tie, len(self._supposed), len(self._named)
        self.steps.append(Step(f"Fix {self._declared(fresh)}", "", why, (), calling_line()))
        return tuple(map(handle, fresh))

    def conclude(self, goal: Term, *by: Theorem, why: str = "") -> Theorem:
        """The goal, from what was shown of the names that `fix` gave. Suppositions since then are removed."""
        if goal not in self._goals:
            raise InputError("conclude takes the very goal that was given to fix")
        tie, depth, named = self._goals[goal]
        facts = list(by)
        for supposed in self._supposed[depth:]:
            facts = [self.kernel.discharge(supposed, fact) for fact in facts]
        del self._supposed[depth:]
        proved = self._follows(goal, [*facts, tie])
        self.notation.release(self._named[named:])
        del self._named[named:]
        return self._record("So", proved, why, *by)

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

    def function(
        self, name: str, fits: Callable[[Term, Term], object], *by: Theorem, why: str = ""
    ) -> tuple[Function, Theorem]:
        """Define a clustering function whose output p fits d, once some p is shown to fit each d."""
        return self._define(name, self.kernel.function_definition(fits), by, why)

    def measure(
        self, name: str, fits: Callable[[Term, Term, Term], object], *by: Theorem, better: str, why: str = ""
    ) -> tuple[Measure, Theorem]:
        """Define a measure whose score x fits d and p, once some x is shown to fit each non-trivial p."""
        if better not in ("higher", "lower"):
            raise InputError('say which scores are better: better="higher" or better="lower"')
        return self._define(name, self.kernel.measure_definition(fits, better == "higher"), by, why)

    def join(
        self, name: str, p: Term, u: Term, v: Term, *by: Theorem, why: str = ""
    ) -> tuple[Term, Theorem, Theorem]:
        """Join the clusters of u and v, which are apart in p: the result, its definition, and its size."""
        q, q_is = self.partition(name, lambda i, j: joined(p, u, v, i, j), why=why)
        law = self._at(self.kernel.counting(Counting.JOIN), p, q, u, v)
        return (
            q,
            q_is,
            self._record("Then", self._follows(law.formula.args[1], [law, q_is, *by]), "", q_is, *by),
        )

    def counting(self, law: str, *values: object, why: str = "") -> Theorem:
        """A law of the number of clusters, at these values."""
        if law not in tuple(Counting):
            raise unknown_name("law of counting", law, Counting)
        return self._record("By counting", self._at(self.kernel.counting(Counting(law)), *values), why)

    def minimum(self, theorem: Theorem, *names: str, by: Any, why: str = "") -> tuple[Any, ...]:
        """Like `obtain`, for the least there is by a key. In a list of keys, later ones break ties."""
        keys = by if isinstance(by, Sequence) else [by]
        attained = self.kernel.detach(self.kernel.minimum(_formula(theorem), *keys), theorem)
        fresh, tie = self.kernel.choice(attained.formula, names)
        fact = self.kernel.detach(tie, attained)
        return *fresh, self._record(f"Take the least {self._declared(fresh)}, with", fact, why, theorem)

    def untied(self, first: Any, second: Any, why: str = "") -> Theorem:
        """Two partitions, two points or two pairs (i, j) are the same if their ranks are."""
        first, second = (x if isinstance(x, tuple) else (x,) for x in (first, second))
        order = self.kernel.tie_order(*(expect(x, *Sort).sort for x in first))
        return self._record("By the order of ties", self._at(order, *first, *second), why)

    def sums(self, claim: Term, *by: Theorem, why: str = "") -> Theorem:
        """An equation or a weak inequality between combinations of sums, if it holds term by term."""
        if expect(claim, Sort.TRUTH).op not in (Op.LE, Op.EQ) or claim.args[0].sort not in NUMBERS:
            raise InputError(f"sums takes a claim with <=, >= or ==, and {written(claim)} is not one")
        low, high = claim.args
        gaps = [high - low] if claim.op is Op.LE else [high - low, low - high]
        return self._record(
            "Term by term", self._follows(claim, [self._summed(gap, by) for gap in gaps]), why, *by
        )

    def each_term(self, total: Term, *by: Theorem, why: str = "") -> Theorem:
        """A sum, or a combination of sums, none of whose terms is negative is at least each of them."""
        return self._record("Term by term", self._summed(total, by), why, *by)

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
        there_are = distinct_points(names)
        if self.n is not None:
            return self.obtain(self._follows(there_are, []), *names)
        if len(names) not in self._assumed:
            self._assumed[len(names)] = self.kernel.assume(there_are, f"n ≥ {len(names)}")
        return self.obtain(self._assumed[len(names)], *names)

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
            return self._record(
                "By sympy", self.kernel.outside(Source.SYMPY, self.notation.explained(fact), fact), why
            )
        _, tie = self.kernel.choice(fact, [variable.value for variable in fact.value])
        return self._record("By the solver", self._follows(fact, [tie]), why)

    def holds(self, candidate: Candidate | str, *axioms: Axiom | str, why: str = "") -> Theorem:
        """The candidate satisfies these axioms at this n, as `check` proves."""
        found = named_candidate(candidate)
        if not axioms:
            raise InputError(
                f'say which axioms {found.name} satisfies, as in holds(candidate, "consistency")'
            )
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
        fact, text, notes = evidence.replayed(named_candidate(candidate), d, partition, self.n, self.notation)
        self.notes += (f"{text}: {note}" for note in notes)
        return self._record("By replay", self.kernel.outside(Source.REPLAY, text, fact), why, text=text)

    def _bounded(self, d: Term) -> Theorem:
        return self._at(self.kernel.finiteness(), d)

    def _at(self, law: Theorem, *values: object) -> Theorem:
        return self.kernel.detach(self.kernel.instantiation(law.formula, values), law)

    def _summed(self, total: Term, by: Sequence[Theorem]) -> Theorem:
        rule = self.kernel.summation(total)
        return self.kernel.detach(rule, self._follows(rule.formula.args[0], by))

    def _declared(self, variables: Sequence[Term]) -> str:
        self._named += variables
        return self.notation.declared(variables)

    def _checked(self, candidate: Candidate, axiom: Axiom | str, holds: bool) -> Theorem:
        axiom = named_axiom(axiom, candidate.kind)
        self._watch(self.steps, calling_line())
        fact, notes = evidence.checked(self.kernel, candidate, axiom, holds, self.notation)
        self.notes += notes
        return fact

    def _define(self, name: str, rule: Theorem, by: Sequence[Theorem], why: str) -> tuple[Any, Theorem]:
        condition, there_is = rule.formula.args
        any_n = (self.n or 0) > _MOST_EXPLICIT_TRIPLES
        shown = self.kernel.detach(rule, self._follows(condition, by, any_n))
        (defined,), tie = self.kernel.choice(there_is, [name])
        fact = self.kernel.detach(tie, shown)
        return handle(defined), self._record(f"Define {self._declared([defined])} by", fact, why, *by)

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
