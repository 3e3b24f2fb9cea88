"""Numbers known by their values in some samples, and what a formula says of them, as SMT-LIB.

A comparison that comes out alike in every sample is taken as settled, and any other is left to the solver.
So instances of axioms become small problems with no products of unknowns. This is a guess that guides a
search, and proves nothing.
"""

import operator
from collections.abc import Callable, Iterable, Sequence
from fractions import Fraction
from functools import cache, partial
from itertools import combinations, product
from typing import Any, assert_never

import numpy as np

from axiomatics.axioms.evaluation import applied
from axiomatics.axioms.terms import (
    NUMBERS,
    Op,
    Sort,
    Term,
    free_variables,
    only_for_comparisons,
    only_for_proofs,
)
from axiomatics.core.distances import edges
from axiomatics.core.partitions import Partition
from axiomatics.exploring.cores import Problem
from axiomatics.solvers.signature import both, either, equal, negation, number, plus


class Quantity:
    """A number with one value a sample, or an exact constant. Equal quantities are one object."""

    def __init__(self, values: np.ndarray, constant: Fraction | None = None) -> None:
        self.values, self.constant = values, constant
        # Without the last bits, α·(b/α) is b.
        mantissas, exponents = np.frexp(values)
        self.rounded = np.ldexp(np.round(mantissas * 2**28), exponents - 28)


#: A quantity, or an SMT-LIB term for a number that the solver chooses.
Number = Quantity | str
#: A distance function has a quantity for each two points. A partition has a formula: they are together.
Matrix = tuple[tuple[Any, ...], ...]
Values = dict[Term, Any]
Reader = Callable[[Values], Any]

_ARITHMETIC = {"add": ("+", operator.add), "sub": ("-", operator.sub), "mul": ("*", operator.mul)}


def symmetric(n: int, entry: Callable[[int, int], Any], diagonal: Any) -> Matrix:
    above = {edge: entry(*edge) for edge in edges(n)}
    return tuple(tuple(above.get((min(i, j), max(i, j)), diagonal) for j in range(n)) for i in range(n))


@cache
def given_partition(p: Partition) -> Matrix:
    return symmetric(p.n, lambda i, j: _truth(p.together(i, j)), "true")


def same_partition(p: Matrix, q: Matrix) -> str:
    return both(_iff(p[i][j], q[i][j]) for i, j in edges(len(p))) if len(p) == len(q) else "false"


def _truth(holds: bool) -> str:
    return "true" if holds else "false"


def _iff(x: str, y: str) -> str:
    for one, other in ((x, y), (y, x)):
        if one in ("true", "false"):
            return other if one == "true" else negation(other)
    return equal(x, y)


def _reindexed(table: Matrix, points: Sequence[int]) -> Matrix:
    return tuple(tuple(table[i][j] for j in points) for i in points)


def _trivial(p: Matrix) -> str:
    pairs = [p[i][j] for i, j in edges(len(p))]
    return either((both(pairs), both(map(negation, pairs))))


def _until(decisive: str, parts: Iterable[str]) -> str:
    """A conjunction, or a disjunction, that reads no further than a part which decides it."""
    kept = []
    for part in parts:
        if part == decisive:
            return part
        kept.append(part)
    return both(kept) if decisive == "false" else either(kept)


class Sampling:
    """Formulas about an unknown function or measure on n points, read over some number of samples."""

    def __init__(self, problem: Problem, n: int, k: int, samples: int) -> None:
        self.problem, self.n, self.k, self.samples = problem, n, k, samples
        self._quantities: dict[bytes, Quantity] = {}
        self._atoms: dict[object, str] = {}
        self._scores: dict[Matrix, dict[Matrix, tuple[str, str]]] = {}
        # A whole number and the equal fraction must be one constant, which a bare `cache` would keep apart.
        exactly = cache(self._constant)
        self.constant: Callable[[Fraction | int], Quantity] = lambda value: exactly(Fraction(value))
        self.combine = cache(self._combine)
        self.at_most, self.scaled, self.output = cache(self._at_most), cache(self._scaled), cache(self.run)
        self.reader = cache(self._reader)

    def run(self, d: Matrix, k: Quantity) -> Matrix:
        """The function's output."""
        return self.unknown_partition(len(d))

    def score(self, d: Matrix, p: Matrix) -> tuple[str, str]:
        """Whether the measure gives a number, and which."""
        known = self._scores.setdefault(d, {})
        if p not in known:
            own = self.problem.unknown("Bool"), self.problem.unknown("Real")
            for q, other in known.items():
                if (coincide := same_partition(p, q)) != "false":
                    self.problem.state(either((negation(coincide), both(map(equal, own, other)))))
            known[p] = own
        return known[p]

    def higher_is_better(self) -> str:
        return self._atom("higher", "Bool")

    def choices(self, quantified: Term) -> Iterable[Sequence[Any]] | None:
        """The values over which a quantifier is written out. With None, nothing is known of its truth."""
        over_points = all(variable.sort is Sort.POINT for variable in quantified.value)
        return product(range(self.n), repeat=len(quantified.value)) if over_points else None

    def quantity(self, values: np.ndarray) -> Quantity:
        new = Quantity(values)
        return self._quantities.setdefault(new.rounded.tobytes(), new)

    def distances(self, entry: Callable[[int, int], Quantity]) -> Matrix:
        return symmetric(self.n, entry, self.constant(0))

    def unknown_partition(self, size: int) -> Matrix:
        p = symmetric(size, lambda i, j: self.problem.unknown("Bool"), "true")
        for i, j, k in combinations(range(size), 3):
            x, y, z = p[i][j], p[j][k], p[i][k]
            self.problem.state(f"(and (=> {x} {y} {z}) (=> {y} {z} {x}) (=> {z} {x} {y}))")
        return p

    def _constant(self, value: Fraction) -> Quantity:
        new = Quantity(np.full(self.samples, float(value)), value)
        self._quantities.setdefault(new.rounded.tobytes(), new)
        return new

    def _atom(self, key: object, sort: str) -> str:
        return self._atoms.get(key) or self._atoms.setdefault(key, self.problem.unknown(sort))

    def _term(self, x: Number) -> str:
        if isinstance(x, str):
            return x
        return self._atom(x, "Real") if x.constant is None else number(x.constant)

    def _combine(self, op: str, x: Number, y: Number) -> Number:
        sign, operation = _ARITHMETIC[op]
        if isinstance(x, str) or isinstance(y, str):
            return f"({sign} {self._term(x)} {self._term(y)})"
        if x.constant is not None and y.constant is not None:
            return self.constant(operation(x.constant, y.constant))
        return self.quantity(operation(x.values, y.values))

    def _scaled(self, factor: Quantity, d: Matrix) -> Matrix:
        return tuple(tuple(self.combine("mul", factor, x) for x in row) for row in d)

    def _at_most(self, x: Number, y: Number) -> str:
        if isinstance(x, str) or isinstance(y, str):
            return f"(<= {self._term(x)} {self._term(y)})"
        if x.constant is not None and y.constant is not None:
            return _truth(x.constant <= y.constant)
        below, above = x.rounded <= y.rounded, x.rounded >= y.rounded
        if below.all() or not below.any():
            return _truth(bool(below[0]))
        # Comparisons that agree in every sample share an atom, as x ≤ y and α·x ≤ α·y must.
        atom = self._atom(below.tobytes(), "Bool")
        if not above.all():
            self.problem.state(either((atom, self._atom(above.tobytes(), "Bool"))))
        return atom

    def _equal(self, x: Number, y: Number) -> str:
        return both((self.at_most(x, y), self.at_most(y, x)))

    def _size(self, p: Matrix) -> Number:
        joined = [either(p[j][:j]) for j in range(len(p))]
        if set(joined) <= {"true", "false"}:
            return self.constant(joined.count("false"))
        return plus(f"(ite {formula} 0.0 1.0)" for formula in joined)

    def _output(self, d: Matrix, k: Number | None = None) -> Matrix:
        if not isinstance(k, str):
            return self.output(d, k or self.constant(self.k))
        counts = map(self.constant, range(1, len(d) + 1))
        outputs = [(self._equal(k, count), self.output(d, count)) for count in counts]
        return symmetric(len(d), lambda i, j: either(both((c, p[i][j])) for c, p in outputs), "true")

    def _merit(self, d: Matrix, p: Matrix) -> str:
        score = self.score(d, p)[1]
        return f"(ite {self.higher_is_better()} {score} (- {score}))"

    def _reader(self, term: Term) -> Reader:
        """A function from the values of the term's free variables to its own."""
        op = term.op
        args = [self.reader(arg) for arg in (term.args[:1] if op is Op.NAMED else term.args)]
        match op:
            case Op.VAR:
                return operator.itemgetter(term)
            case Op.CONST | Op.K:
                value = self.k if op is Op.K else term.value
                fixed = _truth(bool(value)) if term.sort is Sort.TRUTH else self.constant(value)
                return lambda _: fixed
            case Op.NAMED:
                return args[0]
            case Op.AND | Op.OR:
                return lambda values: _until(_truth(op is Op.OR), (arg(values) for arg in args))
            case Op.FORALL | Op.EXISTS:
                free = list(free_variables(term))
                read = cache(lambda *chosen: self._quantified(term, args[0], dict(zip(free, chosen))))
                return lambda values: read(*[values[x] for x in free])
            case Op.IMPLIES:
                given, then = args
                return lambda v: "true" if (x := given(v)) == "false" else either((negation(x), then(v)))
            case Op.NOT:
                return applied(negation, args)
            case Op.EQ if term.args[0].sort is Sort.PARTITION:
                return applied(same_partition, args)
            case Op.EQ:
                return applied(
                    self._equal if term.args[0].sort in NUMBERS else lambda x, y: _truth(x == y), args
                )
            case Op.LE:
                return applied(self.at_most, args)
            case Op.LT:
                return applied(lambda x, y: negation(self.at_most(y, x)), args)
            case Op.ADD | Op.SUB | Op.MUL:
                return applied(partial(self.combine, op), args)
            case Op.AT | Op.TOGETHER:
                return applied(lambda table, i, j: table[i][j], args)
            case Op.MEMBER:
                return applied(lambda i, subset: _truth(i in subset), args)
            case Op.SIZE:
                return applied(self._size, args)
            case Op.SCALED:
                return applied(self.scaled, args)
            case Op.RENAMED:
                return applied(
                    lambda x, names: _reindexed(x, sorted(range(len(x)), key=names.__getitem__)), args
                )
            case Op.RESTRICTED:
                return applied(_reindexed, args)
            case Op.OUTPUT:
                return applied(self._output, args)
            case Op.DEFINED:
                return applied(lambda d, p: both((negation(_trivial(p)), self.score(d, p)[0])), args)
            case Op.SCORE:
                return applied(lambda d, p: self.score(d, p)[1], args)
            case Op.MERIT:
                return applied(self._merit, args)
            case Op.LITERAL | Op.CASES | Op.DIV | Op.APPLY | Op.SUM | Op.OF | Op.PAIR_SUM | Op.RANK:
                raise only_for_proofs(term)
            case Op.GROUPED | Op.SHUFFLED:
                raise only_for_comparisons(term)
        assert_never(op)

    def _quantified(self, term: Term, body: Reader, values: Values) -> str:
        if (choices := self.choices(term)) is None:
            return self.problem.unknown("Bool")

        def at(chosen: Sequence[Any]) -> str:
            values.update(zip(term.value, chosen))
            return body(values)

        return _until(_truth(term.op is Op.EXISTS), map(at, choices))
