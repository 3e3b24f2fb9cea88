"""A proof step as quantifier-free SMT-LIB, which is unsatisfiable only if the step is valid.

Take any clustering function and measure on any set of points where the premises hold and the claim
fails. Read each sort and symbol below in the obvious way, each atom as the truth of its quantified
formula, and each Skolem point as a counterexample where there is one. Then every assertion is true.
Soundness asks no more: leaving a fact out can lose a proof, but cannot make one.

Quantifiers over points are left to `points`. Any other quantified formula is an atom, which the kernel's
rules tie to its instances.
"""

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import replace
from enum import Enum
from itertools import combinations, permutations
from typing import assert_never

from axiomatics.axioms.terms import BINDERS, NUMBERS, SUBJECTS, Op, Sort, Term, expect
from axiomatics.core.errors import InputError
from axiomatics.kernel.points import Point, Sign, StepPoints
from axiomatics.kernel.tables import (
    PairTable,
    equal_tables,
    given_table,
    is_metric,
    is_trivial,
    unknown_distances,
    unknown_partition,
)
from axiomatics.solvers.signature import Signature, both, either, equal, negation, number, plus

Scope = Mapping[Term, Point]

_SORTS = {Sort.TRUTH: "Bool", **dict.fromkeys(NUMBERS, "Real")}
_ARITHMETIC = {Op.ADD: "+", Op.SUB: "-", Op.MUL: "*", Op.DIV: "/", Op.LT: "<", Op.LE: "<="}


class Unreadable(InputError):
    """A term that has no meaning at this number of points."""


class Detail(Enum):
    """How much the solver is told."""

    LINEAR = "products of unknowns are left uninterpreted, and quantifiers get their first instances only"
    PLAIN = "the formulas, and the meaning of their symbols"
    FULL = "also that tables with equal entries are equal, and among metrics the triangle inequality"


def sort_name(sort: Sort) -> str:
    return _SORTS.get(sort) or sort.name.title()


class Translation:
    """The assertions of one step."""

    def __init__(self, formulas: Sequence[Term], n: int | None, metric: bool, detail: Detail) -> None:
        self.n, self.signature = n, Signature(opaque_products=detail is Detail.LINEAR)
        self.points = StepPoints(n, self.signature)
        self.tables: dict[str, PairTable] = {}
        #: The unknown objects that the step speaks of, each with its term.
        self.unknowns: dict[str, Term] = {}
        #: Whether a quantifier over anything but points was left as an atom.
        self.opaque = False
        self._free: dict[Term, tuple[Term, ...]] = {}
        self._named: dict[Term, str] = {}
        self._made: dict[Hashable, PairTable] = {}
        self.assertions = [self.formula(formula, {}, 1) for formula in formulas]
        if detail is Detail.FULL:
            self._add_background(metric)
        self.points.instantiate(rounds=1 if detail is Detail.LINEAR else 3)

    def formula(self, term: Term, scope: Scope, sign: Sign) -> str:
        return self.name(expect(term, Sort.TRUTH), scope, sign)

    def real(self, term: Term, scope: Scope) -> str:
        return self.name(expect(term, *NUMBERS), scope)

    def name(self, term: Term, scope: Scope, sign: Sign = 0) -> str:
        """A term of any sort."""
        op, args = term.op, term.args
        if term in self._named:
            return self._named[term]
        if term.sort is Sort.POINT:
            return self.points.spelled(self.point(term, scope))
        match op:  # The cases that a written-out quantifier repeats most come first.
            case Op.AT | Op.TOGETHER:
                return self._entry(args, scope, Sort.DISTANCE if op is Op.AT else Sort.PARTITION)
            case Op.IMPLIES:
                unless = negation(self.formula(args[0], scope, -sign))
                return unless if unless == "true" else either((unless, self.formula(args[1], scope, sign)))
            case Op.EQ:
                return self._equal(args[0], args[1], scope, sign)
            case Op.LT | Op.LE:
                return f"({_ARITHMETIC[op]} {self.real(args[0], scope)} {self.real(args[1], scope)})"
            case Op.NOT:
                return negation(self.formula(args[0], scope, -sign))
            case Op.AND | Op.OR:
                return (both if op is Op.AND else either)(self.formula(a, scope, sign) for a in args)
            case Op.VAR | Op.LITERAL if term.sort in (Sort.DISTANCE, Sort.PARTITION):
                return self.table(term, scope).name
            case Op.OUTPUT | Op.SCALED | Op.RENAMED | Op.RESTRICTED:
                return self.table(term, scope).name
            case Op.VAR | Op.APPLY:
                name = self._unknown(term, scope)
                if op is Op.VAR and term.sort is Sort.POSITIVE:
                    self.signature.state(f"(> {name} 0.0)")
                elif op is Op.VAR and term.sort is Sort.COUNT:
                    counts = (equal(name, number(k + 1)) for k in range(self.n or 0))
                    self.signature.state(either(counts) if self.n else f"(>= {name} 1.0)")
                if op is Op.VAR:
                    self._named[term] = name
                return name
            case Op.LITERAL if term.sort in SUBJECTS:
                return self._subject(term.sort, term.value)[0]
            case Op.LITERAL:
                points, everyone = set(term.value), set(range(self.n or 0))
                fits = points == everyone if term.sort is Sort.RENAMING else points <= everyone
                if not fits or len(points) < 2 or len(points) != len(term.value):
                    raise Unreadable(f"{term.value} is not a {term.sort.value} {self._here}")
                return self._literal(term)
            case Op.CONST:
                return str(bool(term.value)).lower() if term.sort is Sort.TRUTH else number(term.value)
            case Op.NAMED:
                return self.formula(args[0], scope, sign)
            case Op.FORALL | Op.EXISTS:
                return self._quantified(term, scope, sign)
            case Op.ADD | Op.SUB | Op.MUL | Op.DIV:
                return self.signature.operate(_ARITHMETIC[op], *(self.real(a, scope) for a in args))
            case Op.CASES:
                then, otherwise = self.real(args[1], scope), self.real(args[2], scope)
                return f"(ite {self.formula(args[0], scope, 0)} {then} {otherwise})"
            case Op.MEMBER:
                return self._member(self.point(args[0], scope), args[1], scope)
            case Op.SIZE | Op.PAIR_SUM:
                return self._summed(term, [self.table(arg, scope) for arg in args])
            case Op.K | Op.SCORE | Op.MERIT | Op.DEFINED | Op.OF:
                return (
                    self.table(term, scope).name
                    if term.sort is Sort.PARTITION
                    else self._of(term, scope, sign)
                )
            case Op.RANK:
                ranked = ((self.name(arg, scope), sort_name(arg.sort)) for arg in args)
                return self._note(self.signature.call("rank", "rank", "Real", *ranked), term)
            case Op.SUM:
                return self._sum(term, scope)
            case Op.GROUPED | Op.SHUFFLED:
                raise Unreadable(f"{term} stands only in axioms for comparison indices")
        assert_never(op)

    def point(self, term: Term, scope: Scope) -> Point:
        if term in scope:
            return scope[term]
        if term.sort is Sort.POINT and term.op is Op.VAR:
            return self.points.unknown(self._unknown(term, scope))
        if term.sort is Sort.POINT and term.op is Op.LITERAL and term.value in range(self.n or 0):
            return int(term.value)
        if term.sort is Sort.POINT and term.op is Op.RENAMED:
            old, by = self.points.spelled(self.point(term.args[0], scope)), term.args[1]
            new = self.signature.call(
                "new", "new", "Point", (self.name(by, scope), "Renaming"), (old, "Point")
            )
            self.signature.state(equal(self.points.spelled(self._former(self.points.unknown(new), by)), old))
            return new
        raise Unreadable(f"{term.value} is not a point {self._here}")

    def table(self, term: Term, scope: Scope) -> PairTable:
        key = (term, *(scope.get(variable) for variable in self._variables(term)))
        if key not in self._made:
            made = self._table(term, scope)
            self._made[key] = self.tables.setdefault(made.name, made)
        return self._made[key]

    @property
    def _here(self) -> str:
        return f"at n = {self.n}" if self.n else "for every n: fix n to use it"

    def _table(self, term: Term, scope: Scope) -> PairTable:
        sort, args, call = term.sort, term.args, self.signature.call
        if sort not in (Sort.DISTANCE, Sort.PARTITION):
            raise Unreadable(f"a {sort.value} is neither a distance function nor a partition")
        match term.op:
            case Op.VAR:
                name = self._unknown(term, scope)
                if sort is Sort.DISTANCE:
                    return unknown_distances(self.points, name)
                return unknown_partition(self.points, name, self.n)
            case Op.OUTPUT | Op.OF if sort is Sort.PARTITION:
                _, whose, given = self._whose(term, scope)
                d = self.table(given[0], scope)
                k = self.real(given[1], scope) if given[1:] else call("k", "k", "Real", whose)
                name = call("output", "output", "Partition", whose, (d.name, "Distance"), (k, "Real"))
                return unknown_partition(self.points, self._note(name, term), d.size)
            case Op.LITERAL if term.value.n == self.n:
                return given_table(self.points, self._literal(term), term.value)
            case Op.SCALED if sort is Sort.DISTANCE:
                factor, d = self.real(args[0], scope), self.table(args[1], scope)
                name = call("scaled", "scaled", "Distance", (factor, "Real"), (d.name, "Distance"))
                return PairTable(
                    name, sort, d.size, lambda i, j: self.signature.operate("*", factor, d.entry(i, j))
                )
            case Op.RENAMED | Op.RESTRICTED:
                return self._reindexed(term, scope)
        raise Unreadable(f"{term.value or term.op} is not a {sort.value} {self._here}")

    def _reindexed(self, term: Term, scope: Scope) -> PairTable:
        old, by = self.table(term.args[0], scope), term.args[1]
        if old.size != self.n or old.sort is not term.sort:
            raise Unreadable(f"what is restricted to a subset cannot be {term.op} afterwards")
        if term.op is Op.RESTRICTED and by.op is not Op.LITERAL:
            raise Unreadable("a restriction is read only at a fixed n, to a subset given point by point")
        kind, by_sort = sort_name(term.sort), "Renaming" if term.op is Op.RENAMED else "Subset"
        name = self.signature.call(term.op, term.op, kind, (old.name, kind), (self.name(by, scope), by_sort))
        if term.op is Op.RENAMED:
            return PairTable(
                name, term.sort, self.n, lambda *pair: old.entry(*(self._former(i, by) for i in pair))
            )
        kept = by.value
        return PairTable(name, term.sort, len(kept), lambda *pair: old.entry(*(kept[int(i)] for i in pair)))

    def _former(self, point: Point, renaming: Term) -> Point:
        """The point that took this name."""
        if renaming.op is Op.LITERAL and isinstance(point, int):
            return renaming.value.index(point)
        call, by = self.signature.call, (self.name(renaming, {}), "Renaming")
        former = call("former", "former", "Point", by, (self.points.spelled(point), "Point"))
        self.signature.state(
            equal(call("new", "new", "Point", by, (former, "Point")), self.points.spelled(point))
        )
        for old, new in enumerate(renaming.value if renaming.op is Op.LITERAL else ()):
            self.signature.state(
                either((negation(self.points.same(point, new)), self.points.same(former, old)))
            )
        return self.points.unknown(former)

    def _entry(self, args: Sequence[Term], scope: Scope, sort: Sort) -> str:
        table = self.table(args[0], scope)
        if table.size != self.n or table.sort is not sort:
            raise Unreadable("the points of a restriction are numbered afresh, so it has no entry at a point")
        return table.entry(self.point(args[1], scope), self.point(args[2], scope))

    def _subject(self, sort: Sort, candidate: object) -> tuple[str, str]:
        hint = "f" if sort is Sort.FUNCTION else "m"
        return self.signature.call(("subject", candidate), hint, sort_name(sort)), sort_name(sort)

    def _whose(self, term: Term, scope: Scope) -> tuple[Op, tuple[str, str], Sequence[Term]]:
        """What is asked of a function or measure, of which one, and on what."""
        if term.op is Op.OF:
            return term.value, (self.name(term.args[0], scope), sort_name(term.args[0].sort)), term.args[1:]
        sort = Sort.FUNCTION if term.op in (Op.OUTPUT, Op.K) else Sort.MEASURE
        return term.op, self._subject(sort, term.value), term.args

    def _of(self, term: Term, scope: Scope, sign: Sign) -> str:
        """A function's k, or a measure's score, merit or definedness."""
        (op, whose, args), call = self._whose(term, scope), self.signature.call
        if op is Op.K:
            return call("k", "k", "Real", whose)
        d, p = (self.table(arg, scope) for arg in args)
        if d.size != p.size:
            raise Unreadable("a score needs distances and a partition of the same points")
        given = whose, (d.name, "Distance"), (p.name, "Partition")
        if op is Op.DEFINED:
            defined = self._note(call("defined", "defined", "Bool", *given), term)
            return both((defined, negation(is_trivial(self.points, p, -sign))))
        plain = replace(term, value=Op.SCORE) if term.op is Op.OF else replace(term, op=Op.SCORE)
        score = self._note(call("score", "score", "Real", *given), plain)
        if op is Op.SCORE:
            return score
        return f"(ite {call('higher', 'higher_is_better', 'Bool', whose)} {score} (- {score}))"

    def _sum(self, term: Term, scope: Scope) -> str:
        """With n open, all that is known is that the same summand gives the same sum."""
        if self.n is None:
            holes: list[tuple[str, str]] = []
            shape = Op.SUM, len(term.value), self._shape(term.args[0], term.value, scope, holes)
            return self.signature.call(shape, "sum", "Real", *holes)
        places = permutations(range(self.n), len(term.value))
        total = plus(self.real(term.args[0], {**scope, **dict(zip(term.value, x))}) for x in places)
        return total if len(term.value) == 1 else f"(* 0.5 {total})"

    def _summed(self, term: Term, tables: Sequence[PairTable]) -> str:
        """The number of clusters or a sum of pairs. With n open, only its sign is known."""
        d, p = tables[0], tables[-1]
        if d.size != p.size:
            raise Unreadable("a sum of pairs needs distances and a partition of the same points")
        if p.size is None:
            args = ((table.name, sort_name(table.sort)) for table in tables)
            name = self.signature.call((term.op, term.value), term.op, "Real", *args)
            self.signature.state(f"(>= {name} 1.0)" if term.op is Op.SIZE else "true")
            return name
        if term.op is Op.SIZE:
            return plus(f"(ite {either(p.entry(i, j) for i in range(j))} 0.0 1.0)" for j in range(p.size))
        return plus(
            f"(ite {p.entry(i, j)} {self.signature.operate('*', *[d.entry(i, j)] * term.value)} 0.0)"
            for i, j in combinations(range(p.size), 2)
        )

    def _member(self, point: Point, subset: Term, scope: Scope) -> str:
        name = (self.name(subset, scope), "Subset")
        if subset.op is Op.LITERAL:
            return either(self.points.same(point, i) for i in subset.value)

        def inside(i: Point) -> str:
            return self.signature.call("member", "member", "Bool", (self.points.spelled(i), "Point"), name)

        def at_most_one(_: Sign, i: Point, j: Point) -> str:
            return either((self.points.same(i, j), negation(both((inside(i), inside(j))))))

        self.signature.state(negation(self.points.every(("small", name), 2, self.n, at_most_one, -1)))
        return inside(point)

    def _equal(self, x: Term, y: Term, scope: Scope, sign: Sign) -> str:
        if x.sort is Sort.POINT:
            return self.points.same(self.point(x, scope), self.point(y, scope))
        if x.sort in (Sort.DISTANCE, Sort.PARTITION):
            one, other = self.table(x, scope), self.table(y, scope)
            if one.size != other.size or one.sort is not other.sort:
                raise Unreadable(f"two {x.sort.value}s are compared only if they have the same points")
            return equal_tables(self.points, one, other, sign)
        whole = equal(self.name(x, scope), self.name(y, scope))

        def agree(_: Sign, i: Point) -> str:
            if x.sort is Sort.RENAMING:
                return self.points.same(self._former(i, x), self._former(i, y))
            return equal(self._member(i, x, scope), self._member(i, y, scope))

        if x.sort in (Sort.RENAMING, Sort.SUBSET):
            self.signature.state(equal(whole, self.points.every(whole, 1, self.n, agree, sign)))
        return whole

    def _quantified(self, term: Term, scope: Scope, sign: Sign) -> str:
        over_points = all(variable.sort is Sort.POINT for variable in term.value)
        holes: list[tuple[str, str]] = []
        shape = None if over_points and self.n else self._shape(term, (), scope, holes)
        if not over_points:
            self.opaque = True
            return self.signature.call(shape, "quantified", "Bool", *holes)
        flip = 1 if term.op is Op.FORALL else -1

        def body(sign: Sign, *points: Point) -> str:
            text = self.formula(term.args[0], {**scope, **dict(zip(term.value, points))}, flip * sign)
            return text if flip == 1 else negation(text)

        text = self.points.every((shape, *holes), len(term.value), self.n, body, flip * sign)
        return text if flip == 1 else negation(text)

    def _shape(
        self, term: Term, bound: tuple[Term, ...], scope: Scope, holes: list[tuple[str, str]]
    ) -> Hashable:
        """A quantified formula up to names, with a hole for each largest term that uses no bound variable."""
        depths = {variable: depth for depth, variable in enumerate(bound)}
        if term in depths:
            return depths[term]
        closed = not any(variable in depths for variable in self._variables(term))
        if term.op is Op.VAR or (closed and term.sort is not Sort.TRUTH):
            holes.append((self.name(term, scope), sort_name(term.sort)))
            return sort_name(term.sort)
        if term.op is Op.NAMED:
            return self._shape(term.args[0], bound, scope, holes)
        value = term.value
        if term.op in BINDERS:
            bound, value = bound + value, tuple(variable.sort for variable in value)
        return term.op, value, tuple(self._shape(arg, bound, scope, holes) for arg in term.args)

    def _add_background(self, metric: bool) -> None:
        for x, y in combinations(list(self.tables.values()), 2):
            if (x.sort, x.size) == (y.sort, y.size):
                equal_tables(self.points, x, y, 0 if self.n else -1)
        for name, term in list(self.unknowns.items()):
            if metric and term.sort is Sort.DISTANCE:
                self.signature.state(is_metric(self.points, self.tables[name]))

    def _unknown(self, term: Term, scope: Scope) -> str:
        key, hint = (term, term.value) if term.op is Op.VAR else (term.value, term.value.name)
        args = ((self.name(arg, scope), sort_name(arg.sort)) for arg in term.args)
        return self._note(self.signature.call(key, str(hint), sort_name(term.sort), *args), term)

    def _literal(self, term: Term) -> str:
        return self.signature.call(("literal", term.value), "given", sort_name(term.sort))

    def _note(self, name: str, term: Term) -> str:
        self.unknowns.setdefault(name, term)
        return name

    def _variables(self, term: Term) -> tuple[Term, ...]:
        """The variables that occur in a term, bound or free."""
        if term not in self._free:
            inside = (variable for arg in term.args for variable in self._variables(arg))
            self._free[term] = (term,) if term.op is Op.VAR else tuple(dict.fromkeys(inside))
        return self._free[term]
