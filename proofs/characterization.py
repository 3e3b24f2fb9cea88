"""Sum-of-pairs over an antichain A, with a fixed tie order, is scale-invariant and consistent with range A.

This is Theorem 3.2 of Kleinberg (2002). Nothing is known of the set A or of the tie order beyond the three
hypotheses below, and each argument compares two unknown partitions. So it covers every non-empty antichain
and every order without listing any.
"""

from axiomatics.proofs.scaling import homogeneity

from axiomatics.axioms import (
    DISTANCE,
    PARTITION,
    REAL,
    all_pairs,
    definition,
    forall,
    implies,
    refines,
    together,
    transformation,
)
from axiomatics.axioms.functions import consistency, reaches, scale_invariance
from axiomatics.logic import Symbol, cases, f, pair_sum, stated, theorem

A, rank = Symbol("A"), Symbol("rank", REAL)


@definition
def precedes(d, p, q):
    """p has the smaller sum of pairs, or the same sum and no later place in the tie order."""
    own, other = pair_sum(d, p), pair_sum(d, q)
    return (own < other) | ((own == other) & (rank(p) <= rank(q)))


SUM_OF_PAIRS = forall(
    DISTANCE, lambda d: A(f(d)) & forall(PARTITION, lambda q: implies(A(q), precedes(d, f(d), q)))
)
TIE_ORDER = forall(PARTITION, PARTITION, lambda p, q: implies(rank(p) == rank(q), p == q))
ANTICHAIN = forall(PARTITION, PARTITION, lambda p, q: implies(A(p) & A(q) & refines(p, q), p == q))


def chosen_over(proof, d, rival):
    """f(d) is in A, and precedes the rival if that is in A."""
    defined = proof.assume(SUM_OF_PAIRS, "f(d) is the member of A with the least sum of pairs, then rank")
    return proof.instance(proof.instance(defined, d), rival)


def untied(proof, p, q):
    return proof.instance(proof.assume(TIE_ORDER, "no two partitions have the same rank"), p, q)


@theorem()
def scale_invariant(proof):
    """Sum-of-pairs is scale-invariant."""
    homogeneous = homogeneity(proof)
    goal = stated(scale_invariance)
    d, alpha = proof.fix(goal, "d", "α")
    p, q = f(d), f(alpha * d)
    tied = proof.have(
        rank(p) == rank(q),
        chosen_over(proof, d, q),
        chosen_over(proof, alpha * d, p),
        proof.instance(homogeneous, d, p, alpha),
        proof.instance(homogeneous, d, q, alpha),
        any_n=True,
        why="scaling keeps the order of the two sums, so each output precedes the other",
    )
    return proof.conclude(goal, proof.have(q == p, tied, untied(proof, p, q)))


@theorem(n=range(2, 6))
def consistent(proof):
    """Sum-of-pairs is consistent."""
    goal = stated(consistency)
    d, e = proof.fix(goal, "d", "e")
    p, q = f(d), f(e)
    moved = proof.suppose(transformation(d, e, p))

    def saving(r, i, j):
        within = together(r, i, j)
        return cases((within, d[i, j]), otherwise=0) - cases((within, e[i, j]), otherwise=0)

    each = proof.have(all_pairs(lambda i, j: saving(p, i, j) >= saving(q, i, j)), moved, why="pair by pair")
    saves_most = proof.have(pair_sum(d, p) - pair_sum(e, p) >= pair_sum(d, q) - pair_sum(e, q), each)
    tied = proof.have(
        rank(p) == rank(q),
        chosen_over(proof, d, q),
        chosen_over(proof, e, p),
        saves_most,
        any_n=True,
        why="both are minimisers under d and under e, so each precedes the other",
    )
    return proof.conclude(goal, proof.have(q == p, tied, untied(proof, p, q)))


@theorem(n=range(2, 6))
def range_is_the_antichain(proof):
    """Sum-of-pairs reaches each member of the antichain, and nothing else."""
    antichain = proof.assume(ANTICHAIN, "no member of A refines another")
    inside = forall(DISTANCE, lambda d: A(f(d)))
    (e,) = proof.fix(inside, "e")
    nothing_else = proof.conclude(inside, chosen_over(proof, e, f(e)))

    goal = forall(PARTITION, lambda p: implies(A(p), reaches(f, p)))
    (p,) = proof.fix(goal, "p")
    member = proof.suppose(A(p))
    far = proof.n**2
    d, d_is = proof.distance("d", lambda i, j: cases((together(p, i, j), 1), otherwise=far))
    cheap = proof.have(pair_sum(d, p) < far, d_is, why="there are fewer pairs than that")
    dear = proof.have(refines(f(d), p) | (pair_sum(d, f(d)) >= far), d_is, why="one pair across p is enough")
    best = chosen_over(proof, d, p)
    finer = proof.have(refines(f(d), p), best, member, cheap, dear, any_n=True)
    equal = proof.have(f(d) == p, finer, best, member, proof.instance(antichain, f(d), p), any_n=True)
    each_member = proof.conclude(goal, proof.have(reaches(f, p), equal, witness=[d]))
    return proof.collect(each_member, nothing_else)


if __name__ == "__main__":
    from axiomatics.cli.prove import main

    main(__file__)
