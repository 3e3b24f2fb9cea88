"""The kernel's facts of finite mathematics are true at small n, and a false use of each fails."""

import pytest

from axiomatics import Distances, InputError
from axiomatics.axioms import (
    COUNT,
    DISTANCE,
    PARTITION,
    POINT,
    POSITIVE,
    REAL,
    all_pairs,
    exists,
    forall,
    implies,
    refines,
    size,
    together,
    trivial,
)
from axiomatics.axioms.evaluation import evaluator
from axiomatics.axioms.terms import Op, Term
from axiomatics.catalog.measures import dunn
from axiomatics.kernel.assumptions import Source
from axiomatics.kernel.principles import Counting
from axiomatics.logic import (
    FALSE,
    FUNCTION,
    Kernel,
    Proof,
    StepFailed,
    Symbol,
    cases,
    f,
    m,
    pair_sum,
    rank,
    sum_over_pairs,
    sum_over_points,
)
from axiomatics.replay.runner import CandidateRunner

d, e = (Term(Op.VAR, DISTANCE, value=name) for name in "de")
p, q = (Term(Op.VAR, PARTITION, value=name) for name in "pq")
x, y = (Term(Op.VAR, POINT, value=name) for name in "xy")
c, g = Term(Op.VAR, REAL, value="c"), Symbol("g", REAL)


def is_true(formula, n, values=None):
    """By listing every case, with no solver."""
    return evaluator(formula, n, CandidateRunner(dunn))(values or {})


def fails(step, *args, **options):
    with pytest.raises(StepFailed) as failure:
        step(*args, **options)
    return failure.value.decision.verdict == "refuted"


# Sums


@pytest.mark.parametrize("n", [2, 3])
@pytest.mark.parametrize(
    "total",
    [
        sum_over_points(g),
        sum_over_pairs(g),
        2 * sum_over_points(g) - sum_over_points(lambda i: d[x, i]) / 3,
        -sum_over_pairs(lambda i, j: d[x, i]) + pair_sum(d, p),
        pair_sum(d, p) - pair_sum(e, q),
        pair_sum(d, p, 2),
        sum_over_points(lambda i: sum_over_points(lambda j: g(i, j))),
    ],
    ids=str,
)
def test_the_rule_for_sums_follows_once_the_sums_are_written_out(total, n):
    Proof(n).have(Kernel().summation(total).formula)


def test_sums_are_linear_and_monotone_for_every_n():
    proof = Proof()
    both = sum_over_points(lambda i: c * g(i) + d[x, i])
    linear = proof.sums(both == sum_over_points(g) * c + sum_over_points(lambda i: d[x, i]))
    proof.sums(pair_sum(d, p) <= pair_sum(d, q), proof.suppose(refines(p, q)))
    proof.have(
        sum_over_points(lambda i: d[x, i]) >= d[x, y], proof.each_term(sum_over_points(lambda i: d[x, i]))
    )
    assert [assumption.source for assumption in linear.assumes] == [Source.FINITENESS]


def test_a_false_use_of_sums_fails():
    proof = Proof()
    assert fails(proof.sums, pair_sum(d, p) <= pair_sum(d, q))
    assert fails(proof.sums, pair_sum(d, q) <= pair_sum(d, p), proof.suppose(refines(p, q)))
    assert fails(proof.sums, c * pair_sum(d, p) >= 0)
    assert fails(proof.sums, pair_sum(2 * d, p, 2) == 2 * pair_sum(d, p, 2))
    assert fails(proof.each_term, sum_over_points(g))
    at_least_each = proof.each_term(sum_over_pairs(lambda i, j: cases((i == x, 1), otherwise=0)))
    assert fails(proof.have, sum_over_pairs(lambda i, j: cases((i == x, 1), otherwise=0)) >= 1, at_least_each)


@pytest.mark.parametrize(
    "claim",
    [
        sum_over_points(lambda i: 1) <= sum_over_pairs(lambda i, j: 1),
        sum_over_points(lambda i: 1) <= 1,
        sum_over_points(g) < sum_over_points(lambda i: g(i) + 1),
    ],
    ids=str,
)
def test_what_cannot_be_compared_term_by_term_is_refused(claim):
    with pytest.raises(InputError, match=r"not a combination|<=, >= or =="):
        Proof().sums(claim)


# Least members, and ties


@pytest.mark.parametrize("n", [2, 3, 4])
def test_a_least_member_is_attained(n):
    values, kernel = {d: Distances([2, 1, 1, 3, 1, 2][: n * (n - 1) // 2])}, Kernel()
    partitions, pairs = exists(PARTITION, lambda p: ~trivial(p)), exists(POINT, POINT, lambda i, j: i != j)
    assert is_true(kernel.minimum(partitions, lambda p: pair_sum(d, p), rank).formula, n, values)
    assert is_true(kernel.minimum(pairs, lambda i, j: d[i, j], rank).formula, n, values)
    assert is_true(kernel.minimum(exists(COUNT, lambda k: k > 1), lambda k: -k).formula, n)
    for sorts in ([PARTITION], [POINT], [POINT, POINT]):
        assert is_true(kernel.tie_order(*sorts).formula, n)


@pytest.mark.parametrize("sort", [POSITIVE, REAL, DISTANCE, FUNCTION])
def test_an_infinite_family_need_have_no_least_member(sort):
    with pytest.raises(InputError, match="finite family"):
        Kernel().minimum(exists(sort, lambda x: True), lambda x: 0)


def test_a_false_use_of_a_minimum_fails():
    proof = Proof()
    with pytest.raises(InputError, match="finite family"):
        proof.minimum(proof.suppose(forall(PARTITION, lambda p: FALSE)), "p", by=size)
    assert fails(proof.have, FALSE, proof.kernel.minimum(exists(PARTITION, lambda p: FALSE), size))

    least, first = proof.minimum(proof.suppose(exists(PARTITION, lambda p: True)), "least", by=size)
    beside_q = proof.instance(first, q)
    proof.have(size(least) <= size(q), beside_q)
    assert fails(proof.have, implies(size(least) == size(q), least == q), beside_q, proof.untied(least, q))
    assert fails(proof.have, rank(x, y) == rank(y, x), proof.untied((x, y), (y, x)))


def test_a_least_score_is_not_thereby_defined():
    proof = Proof()
    best, first = proof.minimum(
        proof.suppose(exists(PARTITION, lambda p: True)), "best", by=lambda p: m(d, p)
    )
    assert fails(proof.have, m.defined(d, q), proof.instance(first, q))
    assert fails(proof.have, m.defined(d, best), proof.instance(first, best))


# Counting


@pytest.mark.parametrize("n", [2, 3, 4])
@pytest.mark.parametrize("law", Counting)
def test_the_laws_of_counting(law, n):
    assert is_true(Kernel().counting(law).formula, n)


def test_a_false_use_of_counting_fails():
    proof = Proof()
    law, finer = proof.counting("refinement", p, q), proof.suppose(refines(p, q))
    proof.have(size(p) >= size(q), law, finer)
    assert fails(proof.have, size(p) > size(q), law, finer)
    assert fails(proof.have, size(p) <= size(q) + 1, law, finer)
    assert fails(proof.join, "q", p, x, y)
    joined, _, fewer = proof.join("q", p, x, y, proof.suppose(~together(p, x, y)))
    proof.have(size(joined) < size(p), fewer)
    assert fails(proof.have, exists(PARTITION, lambda p: size(p) == 5), proof.counting("every-count", 5))
    with pytest.raises(InputError, match="unknown law of counting"):
        proof.counting("pigeonhole", p)


# Defining a function or a measure


def test_a_function_is_defined_only_once_an_output_is_shown_for_every_input():
    proof = Proof()
    whole, whole_is = proof.partition("whole", lambda i, j: True)
    each = forall(DISTANCE, lambda d: exists(PARTITION, lambda p: p == whole))
    proof.fix(each, "d")
    always = proof.conclude(each, proof.have(exists(PARTITION, lambda p: p == whole), witness=[whole]))
    one, one_is = proof.function("one", lambda d, p: p == whole, always)
    proof.have(all_pairs(lambda i, j: together(one(d), i, j)), proof.instance(one_is, d), whole_is)

    assert fails(proof.function, "g", lambda d, p: p != p)
    assert fails(proof.function, "g", lambda d, p: (p == whole) & (d[x, y] < 1), always)
    assert fails(proof.have, f(d) == whole, proof.instance(one_is, d))
    other, other_is = proof.function("one", lambda d, p: p == whole, always)
    assert fails(proof.have, other(d) == whole, proof.instance(one_is, d))
    assert other_is.assumes == ()


def test_a_measure_is_defined_only_once_a_score_is_shown_for_every_input():
    proof = Proof()

    def scored(p):
        return exists(REAL, lambda x: x == size(p))

    each = forall(DISTANCE, PARTITION, lambda d, p: implies(~trivial(p), scored(p)))
    _, fixed = proof.fix(each, "d", "p")
    always = proof.conclude(each, proof.have(scored(fixed), witness=[size(fixed)]))
    count, count_is = proof.measure("count", lambda d, p, x: x == size(p), always, better="lower")
    here, non_trivial = proof.instance(count_is, d, p), proof.suppose(~trivial(p))
    proof.have(count.merit(d, p) == -size(p), here, non_trivial)

    assert fails(proof.have, count.merit(d, p) == size(p), here, non_trivial)
    assert fails(proof.have, count.defined(d, p), here)
    assert fails(proof.have, m.defined(d, p), here, non_trivial)
    assert fails(proof.measure, "m", lambda d, p, x: x < x, always, better="higher")
