"""Every non-empty antichain A is the range of a scale-invariant, consistent function.

This is Theorem 3.2 of Kleinberg (2002). The function is sum-of-pairs: it gives the member of A with the
least sum of distances within clusters, and breaks ties by a fixed order. Each argument compares two unknown
partitions, so it covers every antichain without listing any.
"""

from axiomatics import partitions
from axiomatics.axioms import (
    DISTANCE,
    PARTITION,
    axiom,
    definition,
    exists,
    forall,
    implies,
    refines,
    size,
    together,
)
from axiomatics.axioms.functions import consistency, reaches, scale_invariance
from axiomatics.catalog.functions import sum_of_pairs
from axiomatics.logic import FUNCTION, Symbol, cases, f, pair_sum, rank, satisfies, sum_over_pairs, theorem

A = Symbol("A")


@definition
def precedes(d, p, q):
    """p has the smaller sum of pairs, or the same sum and no later place in the tie order."""
    own, other = pair_sum(d, p), pair_sum(d, q)
    return (own < other) | ((own == other) & (rank(p) <= rank(q)))


def is_first(d, p, among=A):
    return among(p) & forall(PARTITION, lambda q: implies(among(q), precedes(d, p, q)))


def has_range_a(f):
    each_member = forall(PARTITION, lambda p: implies(A(p), reaches(f, p)))
    return each_member & forall(DISTANCE, lambda d: A(f(d)))


SUM_OF_PAIRS = forall(DISTANCE, lambda d: is_first(d, f(d)))
ANTICHAIN = forall(PARTITION, PARTITION, lambda p, q: implies(A(p) & A(q) & refines(p, q), p == q))
TIE_ORDER = forall(PARTITION, PARTITION, lambda p, q: implies(rank(p) == rank(q), p == q))


def assumed(proof):
    return proof.assume(SUM_OF_PAIRS, "f(d) is the member of A with the least sum of pairs, then rank")


def chosen_over(proof, d, rival, rule=None):
    """f(d) is in A, and precedes the rival if that is in A."""
    return proof.instance(proof.instance(rule or assumed(proof), d), rival)


def untied(proof, p, q):
    return proof.untied(p, q)


# The three parts. Each is argued for any function f, from the theorem that f follows the rule.


def keeps_scale(proof, f, rule):
    goal = satisfies(f, scale_invariance)
    d, alpha = proof.fix(goal, "d", "α")
    p, q = f(d), f(alpha * d)
    scaled = [proof.sums(pair_sum(alpha * d, r) == alpha * pair_sum(d, r)) for r in (p, q)]
    tied = proof.have(
        rank(p) == rank(q),
        chosen_over(proof, d, q, rule),
        chosen_over(proof, alpha * d, p, rule),
        *scaled,
        any_n=True,
        why="scaling keeps the order of the two sums, so each output precedes the other",
    )
    return proof.conclude(goal, proof.have(q == p, tied, untied(proof, p, q)))


def keeps_transformed(proof, f, rule):
    goal = satisfies(f, consistency)
    d, e, moved = proof.given(goal, "d", "e")
    p, q = f(d), f(e)
    saves_most = proof.sums(pair_sum(d, p) - pair_sum(e, p) >= pair_sum(d, q) - pair_sum(e, q), moved)
    tied = proof.have(
        rank(p) == rank(q),
        chosen_over(proof, d, q, rule),
        chosen_over(proof, e, p, rule),
        saves_most,
        any_n=True,
        why="both are minimisers under d and under e, so each precedes the other",
    )
    return proof.conclude(goal, proof.have(q == p, tied, untied(proof, p, q)))


def covers_a(proof, f, rule):
    antichain = proof.assume(ANTICHAIN, "no member of A refines another")
    each_member, only_members = has_range_a(f).args
    (e,) = proof.fix(only_members, "e")
    nothing_else = proof.conclude(only_members, proof.instance(rule, e))

    p, member = proof.given(each_member, "p")
    pairs = sum_over_pairs(lambda i, j: 1)
    counted = proof.sums(pairs >= 0)
    d, d_is = proof.distance("d", lambda i, j: cases((together(p, i, j), 1), otherwise=pairs + 1), counted)
    cheap = proof.sums(pair_sum(d, p) <= pairs, d_is)
    each_pair = proof.each_term(pair_sum(d, f(d)))
    finer_or_dear = refines(f(d), p) | (pair_sum(d, f(d)) > pairs)
    dear = proof.have(finer_or_dear, each_pair, d_is, why="one pair across p is enough")
    best = chosen_over(proof, d, p, rule)
    finer = proof.have(refines(f(d), p), best, member, cheap, dear, any_n=True)
    equal = proof.have(f(d) == p, finer, best, member, proof.instance(antichain, f(d), p), any_n=True)
    reached = proof.conclude(each_member, proof.have(reaches(f, p), equal, witness=[d]))
    return proof.collect(reached, nothing_else)


@theorem(goal=scale_invariance)
def scale_invariant(proof):
    """Sum-of-pairs is scale-invariant."""
    return keeps_scale(proof, f, assumed(proof))


@theorem(goal=consistency)
def consistent(proof):
    """Sum-of-pairs is consistent."""
    return keeps_transformed(proof, f, assumed(proof))


@theorem(goal=has_range_a(f))
def range_is_the_antichain(proof):
    """Sum-of-pairs reaches each member of the antichain, and nothing else."""
    return covers_a(proof, f, assumed(proof))


@theorem(goal=exists(FUNCTION, lambda f: forall(DISTANCE, lambda d: is_first(d, f(d)))))
def sum_of_pairs_exists(proof):
    """If A has a member, then for each d one member precedes all, and that defines a function."""
    non_empty = proof.assume(exists(PARTITION, lambda p: A(p)), "A has a member")
    each = forall(DISTANCE, lambda d: exists(PARTITION, lambda p: is_first(d, p)))
    (d,) = proof.fix(each, "d")
    p, first = proof.minimum(non_empty, "p", by=[lambda p: pair_sum(d, p), rank])
    found = proof.have(exists(PARTITION, lambda p: is_first(d, p)), first, witness=[p])
    f, rule = proof.function("f", lambda d, p: is_first(d, p), proof.conclude(each, found))
    return proof.have(proof.goal, rule, witness=[f])


@theorem(goal=exists(FUNCTION, lambda f: satisfies(f, scale_invariance, consistency) & has_range_a(f)))
def every_antichain_is_a_range(proof):
    """Every non-empty antichain is the range of a scale-invariant, consistent function."""
    f, rule = proof.obtain(proof.lemma(sum_of_pairs_exists), "f")
    parts = [part(proof, f, rule) for part in (keeps_scale, keeps_transformed, covers_a)]
    return proof.have(proof.goal, *parts, witness=[f])


def over_the_widest_level(n):
    """By default the code's antichain is all the partitions with the commonest number of clusters."""
    k = max(range(1, n + 1), key=lambda k: len(list(partitions(n, k))))

    @axiom(of="functions", name="sum-of-pairs-rule")
    def rule(f):
        return forall(DISTANCE, lambda d: is_first(d, f(d), among=lambda p: size(p) == k))

    return rule


@theorem(goal=lambda n: satisfies(sum_of_pairs, over_the_widest_level(n)), n=range(3, 5))
def in_the_catalogue(proof):
    """The code of sum-of-pairs meets the specification."""
    return proof.holds(sum_of_pairs, over_the_widest_level(proof.n))


if __name__ == "__main__":
    from axiomatics.cli.prove import main

    main(__file__)
