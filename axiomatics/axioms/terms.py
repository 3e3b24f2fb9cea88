"""Formula trees: solver-free terms with explicit quantifiers."""

from collections.abc import Hashable, Iterator, Mapping
from dataclasses import dataclass
from enum import Enum, StrEnum, auto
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
    LABELLING = "labelling"  # a partition whose k clusters have the labels 0..k-1, in any order
    SHUFFLE = "shuffled partition"
    FUNCTION = "clustering function"
    MEASURE = "quality measure"


NUMBERS = (Sort.REAL, Sort.POSITIVE, Sort.COUNT)
CONTINUOUS = (Sort.REAL, Sort.POSITIVE, Sort.DISTANCE)
FINITE = (Sort.POINT, Sort.COUNT, Sort.PARTITION, Sort.RENAMING, Sort.SUBSET, Sort.LABELLING)
SUBJECTS = (Sort.FUNCTION, Sort.MEASURE)


class Op(StrEnum):
    """Every operator, with its arguments. Each interpreter matches all of them, which mypy checks."""

    VAR = auto()  # none; `value` is its name, and it is told apart by identity
    CONST = auto()  # none; `value` is a Fraction or a bool
    NOT = auto()
    AND = auto()
    OR = auto()
    IMPLIES = auto()
    FORALL = auto()  # the body; `value` is the tuple of bound variables
    EXISTS = auto()
    NAMED = auto()  # the body, then the arguments shown; `value` is a Definition or an Axiom
    EQ = auto()  # two terms of one sort
    LT = auto()
    LE = auto()
    ADD = auto()
    SUB = auto()
    MUL = auto()
    AT = auto()  # d, i, j: a distance, which is 0 when i = j
    TOGETHER = auto()  # P, i, j
    MEMBER = auto()  # i, a subset
    SIZE = auto()  # P: its number of clusters
    PAIR_SUM = auto()  # d, P: the sum of d(i, j) to the power `value` over the pairs within P's clusters
    RANK = auto()  # P, or one or two points: a number that is its own, and does not depend on any distances
    SCALED = auto()  # a positive factor, d
    RENAMED = auto()  # d, P or (in proofs) a point, then a renaming
    RESTRICTED = auto()  # d or P, a subset

    # Only axioms for comparison indices use these two. Their scores have two partitions in place of d, P.
    GROUPED = auto()  # a labelling: its partition
    SHUFFLED = auto()  # P: a random partition with its cluster sizes, on which a score is a mean

    # The `value` of these five says whose they are: None for the f or m in question, or else a Candidate.
    OUTPUT = auto()  # d, or d and k
    K = auto()  # none: the function's parameter k, or 2 if it has none
    SCORE = auto()  # d, P
    MERIT = auto()  # d, P: the score, negated if lower is better
    DEFINED = auto()  # d, P: P is not trivial, and the measure gives it a number

    # Only proofs use the rest.
    LITERAL = auto()  # none; `value` is a point, Distances, Partition, tuple of points, Candidate or None
    CASES = auto()  # a condition, then the number where it holds and the number where it does not
    DIV = auto()  # x, y. Nothing is known of x/0
    APPLY = auto()  # any terms; `value` is a Symbol, of which nothing is known
    SUM = auto()  # the summand; `value` is one bound point, or two for a sum over the unordered pairs
    OF = auto()  # a variable function or measure, then the arguments of `value`, one of the five ops above


BINDERS = (Op.FORALL, Op.EXISTS, Op.SUM)
OF_A_SUBJECT = (Op.OUTPUT, Op.K, Op.SCORE, Op.MERIT, Op.DEFINED)


@dataclass(frozen=True, eq=False, repr=False)
class Term:
    """A node of a formula tree. Operators build larger trees, so `==` gives a formula."""

    op: Op
    sort: Sort
    args: tuple["Term", ...] = ()
    value: Any = None

    __hash__ = object.__hash__

    def __post_init__(self) -> None:
        if type(self.op) is not Op:
            object.__setattr__(self, "op", Op(self.op))

    def __bool__(self) -> bool:
        raise InputError("a formula has no truth value yet: write &, | and ~ for and, or and not")

    def __and__(self, other: "Term") -> "Term":
        return connect(Op.AND, self, other)

    def __or__(self, other: "Term") -> "Term":
        return connect(Op.OR, self, other)

    def __invert__(self) -> "Term":
        return connect(Op.NOT, self)

    def __eq__(self, other: object) -> "Term":  # type: ignore[override]
        if self.sort is Sort.TRUTH:
            that = expect(other, Sort.TRUTH)
            return connect(Op.IMPLIES, self, that) & connect(Op.IMPLIES, that, self)
        if self.sort in (Sort.POINT, Sort.PARTITION):
            return Term(Op.EQ, Sort.TRUTH, (self, expect(other, self.sort)))
        return _compare(Op.EQ, self, other)

    def __ne__(self, other: object) -> "Term":  # type: ignore[override]
        return ~(self == other)

    def __lt__(self, other: object) -> "Term":
        return _compare(Op.LT, self, other)

    def __le__(self, other: object) -> "Term":
        return _compare(Op.LE, self, other)

    def __gt__(self, other: object) -> "Term":
        return _compare(Op.LT, other, self)

    def __ge__(self, other: object) -> "Term":
        return _compare(Op.LE, other, self)

    def __add__(self, other: object) -> "Term":
        return _arithmetic(Op.ADD, self, other)

    def __radd__(self, other: object) -> "Term":
        return _arithmetic(Op.ADD, other, self)

    def __sub__(self, other: object) -> "Term":
        return _arithmetic(Op.SUB, self, other)

    def __rsub__(self, other: object) -> "Term":
        return _arithmetic(Op.SUB, other, self)

    def __neg__(self) -> "Term":
        return _arithmetic(Op.SUB, 0, self)

    def __mul__(self, other: object) -> "Term":
        if self.sort is Sort.DISTANCE:
            return _scaled(other, self)
        if isinstance(other, Term) and other.sort is Sort.DISTANCE:
            return _scaled(self, other)
        return _arithmetic(Op.MUL, self, other)

    def __rmul__(self, other: object) -> "Term":
        return expect(other, *NUMBERS) * self

    def __truediv__(self, other: object) -> "Term":
        if isinstance(other, Term):
            raise InputError("a formula can divide by a constant only: multiply both sides instead")
        return self * (1 / exact(other))

    def __getitem__(self, pair: tuple["Term", "Term"]) -> "Term":
        i, j = (expect(point, Sort.POINT) for point in pair)
        return Term(Op.AT, Sort.REAL, (expect(self, Sort.DISTANCE), i, j))

    def __repr__(self) -> str:
        from axiomatics.axioms.spelling import written

        return written(self)


def expect(thing: object, *sorts: Sort) -> Term:
    """`thing` as a term of one of these sorts. Python numbers and booleans become constants."""
    if type(thing) is Term and thing.sort in sorts:
        return thing
    if isinstance(thing, bool):
        thing = Term(Op.CONST, Sort.TRUTH, value=thing)
    elif not isinstance(thing, Term) and Sort.REAL in sorts:
        thing = Term(Op.CONST, Sort.REAL, value=exact(thing))
    if not isinstance(thing, Term) or thing.sort not in sorts:
        raise InputError(f"expected a {sorts[0].value} in the formula, but found {thing!r}")
    return thing


def only_for_proofs(term: Term) -> InputError:
    return InputError(f"{term} can stand in a proof script, but not in an axiom to check or explore")


def only_for_comparisons(term: Term) -> InputError:
    return InputError(f"{term} can stand only in an axiom for comparison indices")


def connect(op: Op, *formulas: object) -> Term:
    parts = [expect(formula, Sort.TRUTH) for formula in formulas]
    if op in (Op.AND, Op.OR):
        parts = [inner for part in parts for inner in (part.args if part.op == op else (part,))]
    return Term(op, Sort.TRUTH, tuple(parts))


def _arithmetic(op: Op, x: object, y: object) -> Term:
    return Term(op, Sort.REAL, (expect(x, *NUMBERS), expect(y, *NUMBERS)))


def _compare(op: Op, x: object, y: object) -> Term:
    """A comparison that reads an undefined score is false, so no formula sees such a score."""
    atom = Term(op, Sort.TRUTH, (expect(x, *NUMBERS), expect(y, *NUMBERS)))
    scores = (t for t in subterms(atom) if (t.value if t.op is Op.OF else t.op) in (Op.SCORE, Op.MERIT))
    guards = [
        Term(Op.OF, Sort.TRUTH, t.args, Op.DEFINED)
        if t.op is Op.OF
        else Term(Op.DEFINED, Sort.TRUTH, t.args, t.value)
        for t in scores
        if free_variables(t) <= free_variables(atom)  # One under a quantifier has its guard there.
    ]
    return connect(Op.AND, *guards, atom) if guards else atom


def _scaled(factor: object, d: Term) -> Term:
    factor = expect(factor, *NUMBERS)
    if not _positive(factor):
        raise InputError(f"a distance function is scaled by a positive number, and {factor} may not be one")
    return Term(Op.SCALED, Sort.DISTANCE, (factor, d))


def _positive(term: Term) -> bool:
    if term.op in (Op.ADD, Op.MUL):
        return all(map(_positive, term.args))
    return term.value > 0 if term.op is Op.CONST else term.sort in (Sort.POSITIVE, Sort.COUNT)


def said_of(subject: Term, op: Op, sort: Sort, *args: Term) -> Term:
    """An output, k, score, merit or definedness of a function or measure: a variable, or a literal."""
    return (
        Term(op, sort, args, subject.value)
        if subject.op is Op.LITERAL
        else Term(Op.OF, sort, (subject, *args), op)
    )


def subterms(term: Term) -> Iterator[Term]:
    """The term and all that it is made of, outermost first."""
    yield term
    for arg in term.args[:1] if term.op is Op.NAMED else term.args:
        yield from subterms(arg)


def free_variables(term: Term) -> set[Term]:
    if term.op is Op.VAR:
        return {term}
    inside = set().union(*map(free_variables, term.args[:1] if term.op is Op.NAMED else term.args))
    return inside - set(term.value) if term.op in BINDERS else inside


def substitute(term: Term, values: Mapping[Term, Term]) -> Term:
    """The term with its free variables replaced. Bound variables are made afresh, so none is captured."""
    if term.op is Op.VAR:
        return values.get(term, term)
    value = term.value
    if term.op in BINDERS:
        value = tuple(Term(Op.VAR, old.sort, value=old.value) for old in term.value)
        values = {**values, **dict(zip(term.value, value))}
    args = tuple(substitute(arg, values) for arg in term.args)
    return (
        said_of(args[0], value, term.sort, *args[1:])
        if term.op is Op.OF
        else Term(term.op, term.sort, args, value)
    )


def structure(term: Term, bound: tuple[Term, ...] = ()) -> Hashable:
    """A value that is equal for two terms exactly when they differ in names alone."""
    if term.op is Op.VAR:
        depths = [depth for depth, variable in enumerate(bound) if variable is term]
        return ("bound", depths[-1]) if depths else ("free", id(term))
    if term.op is Op.NAMED or (term.op in (Op.AND, Op.OR) and len(term.args) == 1):
        return structure(term.args[0], bound)
    if term.op in BINDERS:
        return term.op, tuple(v.sort for v in term.value), structure(term.args[0], bound + term.value)
    return term.op, term.sort, term.value, tuple(structure(arg, bound) for arg in term.args)
