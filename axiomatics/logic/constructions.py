"""The steps that make objects, and those that rest on the points being finitely many."""

from collections.abc import Callable, Sequence
from typing import Any

from axiomatics.axioms.language import POSITIVE, Function, Measure, all_pairs, exists, handle
from axiomatics.axioms.spelling import written
from axiomatics.axioms.terms import NUMBERS, Op, Sort, Term, expect
from axiomatics.core.errors import InputError, unknown_name
from axiomatics.kernel.principles import Counting, joined
from axiomatics.kernel.proof_terms import all_of, greatest, least
from axiomatics.kernel.rules import Theorem
from axiomatics.logic.deduction import Deduction, formula_of
from axiomatics.logic.hypotheses import distinct_points

#: Above this n a definition is checked for any number of points, rather than for each triple of them.
_MOST_EXPLICIT_TRIPLES = 8


class Constructions(Deduction):
    """The part of a Proof that defines, counts, sums and takes least members."""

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
        fewer = self._follows(law.formula.args[1], [law, q_is, *by])
        return q, q_is, self._record("Then", fewer, "", q_is, *by)

    def counting(self, law: str, *values: object, why: str = "") -> Theorem:
        """A law of the number of clusters, at these values."""
        if law not in tuple(Counting):
            raise unknown_name("law of counting", law, Counting)
        return self._record("By counting", self._at(self.kernel.counting(Counting(law)), *values), why)

    def minimum(self, theorem: Theorem, *names: str, by: Any, why: str = "") -> tuple[Any, ...]:
        """Like `obtain`, for the least there is by a key. In a list of keys, later ones break ties."""
        keys = by if isinstance(by, Sequence) else [by]
        attained = self.kernel.detach(self.kernel.minimum(formula_of(theorem), *keys), theorem)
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
        signs = [self._summed(gap, by) for gap in gaps]
        return self._record("Term by term", self._follows(claim, signs), why, *by)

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
        return self.obtain(self._enough_points(there_are), *names)

    def split(self, term: Term, why: str = "") -> Theorem:
        """At a fixed n: the term is one of the points, partitions, counts, renamings or subsets."""
        return self._record("By cases", self.kernel.case_split(term), why)

    def _enough_points(self, there_are: Term) -> Theorem:
        if self.n is not None:
            return self._follows(there_are, [])
        if (count := len(there_are.value)) not in self._assumed:
            self._assumed[count] = self.kernel.assume(there_are, f"n ≥ {count}")
        return self._assumed[count]

    def _bounded(self, d: Term) -> Theorem:
        return self._at(self.kernel.finiteness(), d)

    def _at(self, law: Theorem, *values: object) -> Theorem:
        return self.kernel.detach(self.kernel.instantiation(law.formula, values), law)

    def _summed(self, total: Term, by: Sequence[Theorem]) -> Theorem:
        rule = self.kernel.summation(total)
        return self.kernel.detach(rule, self._follows(rule.formula.args[0], by))

    def _define(self, name: str, rule: Theorem, by: Sequence[Theorem], why: str) -> tuple[Any, Theorem]:
        condition, there_is = rule.formula.args
        any_n = (self.n or 0) > _MOST_EXPLICIT_TRIPLES
        shown = self.kernel.detach(rule, self._follows(condition, by, any_n))
        (defined,), tie = self.kernel.choice(there_is, [name])
        fact = self.kernel.detach(tie, shown)
        return handle(defined), self._record(f"Define {self._declared([defined])} by", fact, why, *by)
