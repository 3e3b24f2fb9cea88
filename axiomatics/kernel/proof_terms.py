"""Terms that proofs need beyond those in which axioms are written."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import reduce
from operator import index

from axiomatics.axioms.language import Axiom, Function, Measure
from axiomatics.axioms.spelling import title
from axiomatics.axioms.terms import NUMBERS, Op, Sort, Term, connect, expect
from axiomatics.core.candidates import Candidate
from axiomatics.core.distances import Distances
from axiomatics.core.errors import InputError
from axiomatics.core.partitions import Partition

f, m = Function(), Measure()
FALSE = Term(Op.CONST, Sort.TRUTH, value=False)

_OF_A_SUBJECT = (Op.OUTPUT, Op.K, Op.SCORE, Op.MERIT, Op.DEFINED)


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
    if sort in NUMBERS:
        return expect(value, *NUMBERS)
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


def about(candidate: Candidate, term: Term) -> Term:
    """The term with this candidate in the place of f or m."""
    if term.op is Op.VAR:
        return term
    value = candidate if term.op in _OF_A_SUBJECT and term.value is None else term.value
    return Term(term.op, term.sort, tuple(about(candidate, arg) for arg in term.args), value)


def stated(axiom: Axiom) -> Term:
    """The axiom's own formula, printed by its name."""
    return Term(Op.NAMED, Sort.TRUTH, (axiom.formula,), axiom.name)


def satisfies(candidate: Candidate, *axioms: Axiom) -> Term:
    """The axioms' own formulas, said of this candidate."""
    shown = Term(Op.TEXT, Sort.TRUTH, value=title(candidate))
    for axiom in axioms:
        if axiom.kind is not candidate.kind:
            raise InputError(f"{axiom.name} is an axiom for {axiom.kind}s, and {candidate.name} is not one")
    parts = [Term(Op.NAMED, Sort.TRUTH, (about(candidate, a.formula), shown), a.name) for a in axioms]
    return parts[0] if len(parts) == 1 else all_of(parts)
