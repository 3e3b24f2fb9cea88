"""The facts of finite mathematics that the kernel takes as given, each as a formula.

Nothing here makes a theorem: `rules.py` does. A formula that was false would let anything be proved, so the
tests evaluate each on small sets of points.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from enum import StrEnum
from functools import partial

from axiomatics.axioms.language import (
    COUNT,
    DISTANCE,
    FUNCTION,
    MEASURE,
    PARTITION,
    POINT,
    POSITIVE,
    REAL,
    Measure,
    all_pairs,
    exists,
    forall,
    implies,
    refines,
    size,
    together,
    trivial,
)
from axiomatics.axioms.terms import FINITE, Op, Sort, Term, expect, substitute, subterms
from axiomatics.core.errors import InputError
from axiomatics.kernel.proof_terms import all_of, cases, rank, same


@dataclass(frozen=True, eq=False)
class Abstraction:
    """A term as a function of some of its variables."""

    variables: tuple[Term, ...]
    body: Term

    @classmethod
    def of(cls, write: Callable[..., object], result: Sequence[Sort], **sorts: Sort) -> "Abstraction":
        """`write` is called once, so that it cannot define one thing and have another checked."""
        variables = tuple(Term(Op.VAR, sort, value=name) for name, sort in sorts.items())
        return cls(variables, expect(write(*variables), *result))

    def __call__(self, *values: Term) -> Term:
        return substitute(self.body, dict(zip(self.variables, values, strict=True)))


def distance_exists(at: Abstraction, metric: bool) -> Term:
    valid = all_pairs(lambda i, j: (at(i, j) > 0) & (at(i, j) == at(j, i)))

    def triangle(i: Term, j: Term, k: Term) -> Term:
        return implies((i != j) & (j != k) & (i != k), at(i, k) <= at(i, j) + at(j, k))

    if metric:
        valid &= forall(POINT, POINT, POINT, triangle)
    return implies(valid, exists(DISTANCE, lambda d: all_pairs(lambda i, j: d[i, j] == at(i, j))))


def partition_exists(at: Abstraction) -> Term:
    valid = (
        forall(POINT, lambda i: at(i, i))
        & forall(POINT, POINT, lambda i, j: implies(at(i, j), at(j, i)))
        & forall(POINT, POINT, POINT, lambda i, j, k: implies(at(i, j) & at(j, k), at(i, k)))
    )
    return implies(valid, exists(PARTITION, lambda p: all_pairs(lambda i, j: together(p, i, j) == at(i, j))))


def function_exists(fits: Abstraction) -> Term:
    each = forall(DISTANCE, lambda d: exists(PARTITION, lambda p: fits(d, p)))
    return implies(each, exists(FUNCTION, lambda f: forall(DISTANCE, lambda d: fits(d, f(d)))))


def measure_exists(fits: Abstraction, higher: bool) -> Term:
    def non_trivial(holds: Callable[[Term, Term], Term]) -> Term:
        return forall(DISTANCE, PARTITION, lambda d, p: implies(~trivial(p), holds(d, p)))

    def scores(m: Measure, d: Term, p: Term) -> Term:
        return (m.merit(d, p) == (m(d, p) if higher else -m(d, p))) & fits(d, p, m(d, p))

    each = non_trivial(lambda d, p: exists(REAL, lambda x: fits(d, p, x)))
    return implies(each, exists(MEASURE, lambda m: non_trivial(lambda d, p: scores(m, d, p))))


def distances_are_bounded() -> Term:
    def between(d: Term, low: Term, high: Term) -> Term:
        return (low < high) & all_pairs(lambda i, j: (low <= d[i, j]) & (d[i, j] <= high))

    return forall(DISTANCE, lambda d: exists(POSITIVE, POSITIVE, lambda low, high: between(d, low, high)))


def _compared(op: Op, x: Term, y: Term) -> Term:
    """Python's `<=` would also claim that each score in x and y is defined, which no principle may."""
    return Term(op, Sort.TRUTH, (x, y))


def sum_is_monotone(total: Term) -> Term:
    """If no term of a sum is negative, then neither is the sum, and it is at least each term."""
    arity, at = _summand(total)
    zero, at_most = expect(0, REAL), partial(_compared, Op.LE)
    if arity == 1:
        signs = forall(POINT, lambda i: at_most(zero, at(i)))
        each = forall(POINT, lambda i: at_most(at(i), total))
    else:
        signs = all_pairs(lambda i, j: at_most(zero, at(i, j)))
        each = all_pairs(lambda i, j: at_most(at(i, j) + at(j, i), 2 * total))
    return implies(signs, at_most(zero, total) & each)


def _summand(total: Term) -> tuple[int, Callable[..., Term]]:
    """Sums are linear: a combination of them is one sum, over so many points, of this term."""
    op, args = total.op, total.args
    if op is Op.SUM:
        return len(total.value), Abstraction(total.value, args[0])
    if op is Op.PAIR_SUM and not any(part.op is Op.RESTRICTED for part in _tables(total)):
        d, p = args
        return 2, lambda i, j: cases((together(p, i, j), _power(d[i, j], total.value)), otherwise=0)
    if op is Op.MUL:
        factor, summed = args if any(x.op in (Op.SUM, Op.PAIR_SUM) for x in subterms(args[1])) else args[::-1]
        arity, at = _summand(summed)
        return arity, lambda *points: factor * at(*points)
    if op in (Op.ADD, Op.SUB):
        parts = [None if arg.op is Op.CONST and arg.value == 0 else _summand(arg) for arg in args]
        if len(arities := {part[0] for part in parts if part}) == 1:
            return arities.pop(), lambda *points: Term(
                op, REAL, tuple(part[1](*points) if part else arg for part, arg in zip(parts, args))
            )
    raise InputError(
        f"{total} is not a combination, such as 2·S − T, of sums that are all over points or all over pairs"
    )


def _tables(term: Term) -> list[Term]:
    return [x for arg in term.args if arg.sort in (DISTANCE, PARTITION) for x in (arg, *_tables(arg))]


def _power(x: Term, exponent: int) -> Term:
    return x if exponent == 1 else x * _power(x, exponent - 1)


def least_is_attained(family: Term, keys: Sequence[Abstraction]) -> Term:
    """If there is an x with M(x), there is one that is least by the first key, then by the next."""
    variables, member = family.value, Abstraction(family.value, family.args[0])
    if family.op is not Op.EXISTS or any(x.sort not in FINITE for x in variables):
        raise InputError(
            f'a least member is sure only in a finite family, and {family} is no "there is" over one'
        )
    ours, theirs = _copies(variables), _copies(variables)
    no_later = _compared(Op.LE, keys[-1](*ours), keys[-1](*theirs))
    for key in keys[-2::-1]:
        x, y = key(*ours), key(*theirs)
        no_later = _compared(Op.LT, x, y) | (_compared(Op.EQ, x, y) & no_later)
    first = Term(Op.FORALL, Sort.TRUTH, (implies(member(*theirs), no_later),), theirs)
    return implies(family, Term(Op.EXISTS, Sort.TRUTH, (member(*ours) & first,), ours))


def _copies(variables: Sequence[Term]) -> tuple[Term, ...]:
    return tuple(Term(Op.VAR, x.sort, value=x.value) for x in variables)


def ranks_differ(sorts: Sequence[Sort]) -> Term:
    ours, theirs = (
        tuple(Term(Op.VAR, sort, value=name) for sort, name in zip(sorts, names)) for names in ("xy", "uv")
    )
    if len(ours) != len(sorts):
        raise InputError("a rank is that of a partition, a point or two points")
    one = implies(rank(*ours) == rank(*theirs), all_of(map(same, ours, theirs)))
    return Term(Op.FORALL, Sort.TRUTH, (one,), ours + theirs)


class Counting(StrEnum):
    """What is known of the number of clusters."""

    REFINEMENT = "refinement"
    JOIN = "join"
    WHOLE_NUMBER = "whole-number"
    ONE_CLUSTER = "one-cluster"
    EVERY_COUNT = "every-count"


def joined(p: Term, u: Term, v: Term, i: Term, j: Term) -> Term:
    """Points i and j are together once the clusters of u and v in p are joined."""
    return (
        together(p, i, j) | (together(p, i, u) & together(p, j, v)) | (together(p, i, v) & together(p, j, u))
    )


def counting_law(law: Counting) -> Term:
    def join(p: Term, q: Term, u: Term, v: Term) -> Term:
        joins = all_pairs(lambda i, j: together(q, i, j) == joined(p, u, v, i, j))
        return implies(~together(p, u, v) & joins, size(q) == size(p) - 1)

    two = (PARTITION, PARTITION)
    match law:
        case Counting.REFINEMENT:
            return forall(*two, lambda p, q: implies(refines(p, q) & (p != q), size(p) > size(q)))
        case Counting.JOIN:
            return forall(*two, POINT, POINT, join)
        case Counting.WHOLE_NUMBER:
            return forall(*two, lambda p, q: implies(size(p) > size(q), size(p) >= size(q) + 1))
        case Counting.ONE_CLUSTER:
            return forall(PARTITION, lambda p: (size(p) == 1) == all_pairs(lambda i, j: together(p, i, j)))
        case Counting.EVERY_COUNT:
            return forall(COUNT, lambda k: exists(PARTITION, lambda p: size(p) == k))
