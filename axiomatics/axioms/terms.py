"""Formula trees: solver-free terms with explicit quantifiers.

| op | sort | args |
|---|---|---|
| var | any | none; `value` is its name, and it is told apart by identity |
| const | Real, Truth | none; `value` is a Fraction or a bool |
| at | Real | d, i, j (0 when i = j) |
| add, sub, mul | Real | x, y |
| size | Real | a partition: its number of clusters |
| k | Real | none: the candidate's parameter k, or 2 if it has none |
| score, merit | Real | d, P. The merit is the score, negated if lower is better |
| output | Partition | d, or d and k |
| scaled | Distance | a positive factor, d |
| renamed | Distance, Partition | it, a renaming |
| restricted | Distance, Partition | it, a subset |
| lt, le | Truth | two numbers |
| eq | Truth | two numbers, points or partitions |
| together | Truth | P, i, j |
| member | Truth | i, a subset |
| defined | Truth | d, P: P is not trivial, and the measure gives it a number |
| not, and, or, implies | Truth | formulas |
| forall, exists | Truth | the body; `value` is the tuple of bound variables |
| named | Truth | the body, then the arguments shown; `value` is the definition's name |
"""

from collections.abc import Hashable, Iterator, Mapping
from dataclasses import dataclass
from enum import Enum
from typing import Any

from axiomatics.core.errors import InputError
from axiomatics.core.numbers import exact


class Sort(Enum):
    TRUTH = "formula"
    POINT = "point"
    REAL = "real number"
    POSITIVE = "positive number"
    COUNT = "number of clusters"  # 1..n
    DISTANCE = "distance function"
    PARTITION = "partition"
    RENAMING = "renaming"  # a permutation of the points
    SUBSET = "subset"  # of two points or more


NUMBERS = (Sort.REAL, Sort.POSITIVE, Sort.COUNT)
CONTINUOUS = (Sort.REAL, Sort.POSITIVE, Sort.DISTANCE)


@dataclass(frozen=True, eq=False, repr=False)
class Term:
    """A node of a formula tree. Operators build larger trees, so `==` gives a formula."""

    op: str
    sort: Sort
    args: tuple["Term", ...] = ()
    value: Any = None

    __hash__ = object.__hash__

    def __bool__(self) -> bool:
        raise InputError("a formula has no truth value yet: write &, | and ~ for and, or and not")

    def __and__(self, other: "Term") -> "Term":
        return connect("and", self, other)

    def __or__(self, other: "Term") -> "Term":
        return connect("or", self, other)

    def __invert__(self) -> "Term":
        return connect("not", self)

    def __eq__(self, other: object) -> "Term":  # type: ignore[override]
        if self.sort is Sort.TRUTH:
            that = expect(other, Sort.TRUTH)
            return connect("implies", self, that) & connect("implies", that, self)
        if self.sort in (Sort.POINT, Sort.PARTITION):
            return Term("eq", Sort.TRUTH, (self, expect(other, self.sort)))
        return _compare("eq", self, other)

    def __ne__(self, other: object) -> "Term":  # type: ignore[override]
        return ~(self == other)

    def __lt__(self, other: object) -> "Term":
        return _compare("lt", self, other)

    def __le__(self, other: object) -> "Term":
        return _compare("le", self, other)

    def __gt__(self, other: object) -> "Term":
        return _compare("lt", other, self)

    def __ge__(self, other: object) -> "Term":
        return _compare("le", other, self)

    def __add__(self, other: object) -> "Term":
        return _arithmetic("add", self, other)

    def __radd__(self, other: object) -> "Term":
        return _arithmetic("add", other, self)

    def __sub__(self, other: object) -> "Term":
        return _arithmetic("sub", self, other)

    def __rsub__(self, other: object) -> "Term":
        return _arithmetic("sub", other, self)

    def __neg__(self) -> "Term":
        return _arithmetic("sub", 0, self)

    def __mul__(self, other: object) -> "Term":
        if self.sort is Sort.DISTANCE:
            return _scaled(other, self)
        if isinstance(other, Term) and other.sort is Sort.DISTANCE:
            return _scaled(self, other)
        return _arithmetic("mul", self, other)

    def __rmul__(self, other: object) -> "Term":
        return expect(other, *NUMBERS) * self

    def __truediv__(self, other: object) -> "Term":
        if isinstance(other, Term):
            raise InputError("a formula can divide by a constant only: multiply both sides instead")
        return self * (1 / exact(other))

    def __getitem__(self, pair: tuple["Term", "Term"]) -> "Term":
        i, j = (expect(point, Sort.POINT) for point in pair)
        return Term("at", Sort.REAL, (expect(self, Sort.DISTANCE), i, j))

    def __repr__(self) -> str:
        from axiomatics.axioms.spelling import spell

        return spell(self)


def expect(thing: object, *sorts: Sort) -> Term:
    """`thing` as a term of one of these sorts. Python numbers and booleans become constants."""
    if isinstance(thing, bool):
        thing = Term("const", Sort.TRUTH, value=thing)
    elif not isinstance(thing, Term) and Sort.REAL in sorts:
        thing = Term("const", Sort.REAL, value=exact(thing))
    if not isinstance(thing, Term) or thing.sort not in sorts:
        raise InputError(f"expected a {sorts[0].value} in the formula, but found {thing!r}")
    return thing


def connect(op: str, *formulas: object) -> Term:
    parts = [expect(formula, Sort.TRUTH) for formula in formulas]
    if op in ("and", "or"):
        parts = [inner for part in parts for inner in (part.args if part.op == op else (part,))]
    return Term(op, Sort.TRUTH, tuple(parts))


def _arithmetic(op: str, x: object, y: object) -> Term:
    return Term(op, Sort.REAL, (expect(x, *NUMBERS), expect(y, *NUMBERS)))


def _compare(op: str, x: object, y: object) -> Term:
    """A comparison that reads an undefined score is false, so no formula sees such a score."""
    atom = Term(op, Sort.TRUTH, (expect(x, *NUMBERS), expect(y, *NUMBERS)))
    guards = [Term("defined", Sort.TRUTH, t.args) for t in subterms(atom) if t.op in ("score", "merit")]
    return connect("and", *guards, atom) if guards else atom


def _scaled(factor: object, d: Term) -> Term:
    factor = expect(factor, *NUMBERS)
    if not _positive(factor):
        raise InputError(f"a distance function is scaled by a positive number, and {factor} may not be one")
    return Term("scaled", Sort.DISTANCE, (factor, d))


def _positive(term: Term) -> bool:
    if term.op in ("add", "mul"):
        return all(map(_positive, term.args))
    return term.value > 0 if term.op == "const" else term.sort in (Sort.POSITIVE, Sort.COUNT)


def subterms(term: Term) -> Iterator[Term]:
    """The term and all that it is made of, outermost first."""
    yield term
    for arg in term.args[:1] if term.op == "named" else term.args:
        yield from subterms(arg)


def substitute(term: Term, values: Mapping[Term, Term]) -> Term:
    """The term with its free variables replaced. Bound variables are made afresh, so none is captured."""
    if term.op == "var":
        return values.get(term, term)
    value = term.value
    if term.op in ("forall", "exists"):
        value = tuple(Term("var", old.sort, value=old.value) for old in term.value)
        values = {**values, **dict(zip(term.value, value))}
    return Term(term.op, term.sort, tuple(substitute(arg, values) for arg in term.args), value)


def structure(term: Term, bound: tuple[Term, ...] = ()) -> Hashable:
    """A value that is equal for two terms exactly when they differ in names alone."""
    if term.op == "var":
        depths = [depth for depth, variable in enumerate(bound) if variable is term]
        return ("bound", depths[-1]) if depths else ("free", id(term))
    if term.op == "named":
        return structure(term.args[0], bound)
    if term.op in ("forall", "exists"):
        return term.op, tuple(v.sort for v in term.value), structure(term.args[0], bound + term.value)
    return term.op, term.sort, term.value, tuple(structure(arg, bound) for arg in term.args)
