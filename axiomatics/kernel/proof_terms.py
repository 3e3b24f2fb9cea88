"""Terms that proofs need beyond those in which axioms are written."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import reduce
from operator import index

from axiomatics.axioms.language import POINT, Axiom, Function, Measure
from axiomatics.axioms.terms import NUMBERS, OF_A_SUBJECT, SUBJECTS, Op, Sort, Term, connect, expect, said_of
from axiomatics.core.candidates import Candidate, Kind
from axiomatics.core.distances import Distances
from axiomatics.core.errors import InputError
from axiomatics.core.partitions import Partition

f, m = Function(), Measure()
FALSE = Term(Op.CONST, Sort.TRUTH, value=False)


def literal(value: object, sort: Sort | None = None) -> Term:
    """A concrete point, distance function or partition; or a tuple, as a RENAMING or a SUBSET."""
    if isinstance(value, str):
        value = Partition.parse(value)
    if isinstance(value, Distances | Partition):
        return Term(
            Op.LITERAL, Sort.DISTANCE if isinstance(value, Distances) else Sort.PARTITION, value=value
        )
    if isinstance(value, int) and sort in (None, Sort.POINT):
        return Term(Op.LITERAL, Sort.POINT, value=int(value))
    if isinstance(value, Iterable) and sort in (Sort.RENAMING, Sort.SUBSET):
        points = tuple(map(index, value))
        return Term(Op.LITERAL, sort, value=tuple(sorted(points)) if sort is Sort.SUBSET else points)
    raise InputError(f"{value!r} is not a point, a Distances or a Partition")


def term_of(value: object, sort: Sort) -> Term:
    """`value` as a term that a variable of this sort can stand for."""
    if isinstance(value, tuple | list) and any(isinstance(part, Term) for part in value):
        raise InputError(
            "a tuple of terms stands where one is needed. Unpack it, as in (d,) = proof.fix(...)"
        )
    if sort in NUMBERS:
        return expect(value, *NUMBERS)
    if sort in SUBJECTS and isinstance(value, Candidate | Function | Measure):
        value = _subject(value)
    if sort is Sort.DISTANCE and isinstance(value, tuple | list):
        value = Distances(value)
    return expect(value if isinstance(value, Term) else literal(value, sort), sort)


def cases(*branches: tuple[Term, object], otherwise: object) -> Term:
    """The value beside the first condition that holds: `cases((c, 1), otherwise=2)`."""
    value = expect(otherwise, *NUMBERS)
    for condition, then in reversed(branches):
        value = Term(Op.CASES, Sort.REAL, (expect(condition, Sort.TRUTH), expect(then, *NUMBERS), value))
    return value


def ratio(x: object, y: object) -> Term:
    """x / y, of which nothing follows unless y is known not to be zero."""
    return Term(Op.DIV, Sort.REAL, (expect(x, *NUMBERS), expect(y, *NUMBERS)))


def least(*values: Term) -> Term:
    return reduce(lambda x, y: cases((x <= y, x), otherwise=y), values)


def greatest(*values: Term) -> Term:
    return reduce(lambda x, y: cases((x >= y, x), otherwise=y), values)


def pair_sum(d: Term, p: Term, power: int = 1) -> Term:
    """The sum of the distances, or of a power of them, over the pairs within the clusters of p."""
    if not isinstance(power, int) or power < 1:
        raise InputError(f"the power in a sum of pairs is a whole number from 1, not {power!r}")
    return Term(Op.PAIR_SUM, Sort.REAL, (expect(d, Sort.DISTANCE), expect(p, Sort.PARTITION)), power)


def sum_over_points(summand: Callable[[Term], object]) -> Term:
    i = Term(Op.VAR, POINT, value="i")
    return Term(Op.SUM, Sort.REAL, (expect(summand(i), *NUMBERS),), (i,))


def sum_over_pairs(summand: Callable[[Term, Term], object]) -> Term:
    """Each pair of distinct points counts once, with the mean of summand(i, j) and summand(j, i)."""
    i, j = Term(Op.VAR, POINT, value="i"), Term(Op.VAR, POINT, value="j")
    return Term(Op.SUM, Sort.REAL, (expect(summand(i, j), *NUMBERS),), (i, j))


def rank(*things: Term) -> Term:
    """The place of a partition, a point or two points in a fixed order, by which ties are broken."""
    if [expect(x, *Sort).sort for x in things] not in ([Sort.PARTITION], [POINT], [POINT, POINT]):
        raise InputError("a rank is that of a partition, a point or two points")
    return Term(Op.RANK, Sort.REAL, things)


def same(x: Term, y: Term) -> Term:
    """Equality for every sort, distance functions included."""
    return x == y if x.sort in (*NUMBERS, Sort.TRUTH) else Term(Op.EQ, Sort.TRUTH, (x, expect(y, x.sort)))


def all_of(formulas: Iterable[Term]) -> Term:
    return connect(Op.AND, *formulas)


@dataclass(frozen=True, eq=False)
class Symbol:
    """An arbitrary property (TRUTH) or real-valued function (REAL), such as a set of partitions."""

    name: str
    sort: Sort = Sort.TRUTH

    def __call__(self, *args: Term) -> Term:
        if self.sort not in (Sort.TRUTH, Sort.REAL):
            raise InputError(f"the symbol {self.name} must give a truth value or a real number")
        return Term(Op.APPLY, self.sort, tuple(expect(arg, *Sort) for arg in args), self)


Subject = Candidate | Function | Measure


def _subject(subject: Subject) -> Term:
    if isinstance(subject, Function | Measure):
        return subject.term
    if not isinstance(subject, Candidate):
        raise InputError(f"expected a clustering function or a measure, but found {subject!r}")
    return Term(Op.LITERAL, _sort_of(subject.kind), value=subject)


def _sort_of(kind: Kind) -> Sort:
    if kind not in (Kind.FUNCTION, Kind.MEASURE):
        raise InputError(
            f"a proof is about clustering functions and quality measures, and not about a {kind}"
        )
    return Sort.FUNCTION if kind is Kind.FUNCTION else Sort.MEASURE


def about(candidate: Subject, term: Term) -> Term:
    """The term with this candidate, or this variable, in the place of f or m."""
    subject = _subject(candidate)

    def said(term: Term) -> Term:
        if term.op is Op.VAR:
            return term
        args = tuple(map(said, term.args))
        if term.op is Op.LITERAL and term.sort is subject.sort and term.value is None:
            return subject
        of_its_kind = (term.op in (Op.OUTPUT, Op.K)) == (subject.sort is Sort.FUNCTION)
        if term.op in OF_A_SUBJECT and term.value is None and of_its_kind:
            return said_of(subject, term.op, term.sort, *args)
        return Term(term.op, term.sort, args, term.value)

    return said(term)


def stated(axiom: Axiom) -> Term:
    """The axiom's own formula, printed by its name."""
    return Term(Op.NAMED, Sort.TRUTH, (axiom.formula, Term(Op.LITERAL, _sort_of(axiom.kind))), axiom)


def satisfies(candidate: Subject, *axioms: Axiom) -> Term:
    """The axioms' own formulas, said of this candidate or this variable."""
    subject = _subject(candidate)
    for axiom in axioms:
        if _sort_of(axiom.kind) is not subject.sort:
            raise InputError(f"{axiom.name} is an axiom for {axiom.kind}s, and {subject} is not one")
    parts = [about(candidate, stated(axiom)) for axiom in axioms]
    return parts[0] if len(parts) == 1 else all_of(parts)
