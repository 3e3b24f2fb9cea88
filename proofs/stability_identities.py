"""The weighted-mean identities of cluster stability, and that a partition's is the adjusted Rand index.

P is the partition and Q that of a sample. A share π of the T pairs of objects are together in Q. Of the w
pairs inside a cluster of P, Q splits s; of the u pairs with just one member in it, Q joins x. Over all of P,
Q splits S of the W pairs that are together, and joins V of the U that are apart. Every count is symbolic.
"""

from axiomatics.axioms import POSITIVE, REAL, forall
from axiomatics.logic import ratio, theorem, with_nonzero_divisors


def loevinger(violations, expected):
    return 1 - ratio(violations, expected)


def isolation(x, u, π):
    return loevinger(x, u * π)


def cohesion(s, w, π):
    return loevinger(s, w * (1 - π))


def stability(s, w, x, u, π):
    return loevinger(s + x, w * (1 - π) + u * π)


def mean(*weighted):
    return ratio(sum(weight * value for weight, value in weighted), sum(weight for weight, _ in weighted))


def pairs(count):
    return count * (count - 1) / 2


def for_all_counts(claim):
    return forall(*[REAL] * claim.__code__.co_argcount, claim)


def from_two_sets(a, a1, a2, x1, x2, π):
    parts = (a1, isolation(x1, a * a1, π)), (a2, isolation(x2, a * a2, π))
    return isolation(x1 + x2, a * (a1 + a2), π) == mean(*parts)


FROM_TWO_SETS = forall(POSITIVE, POSITIVE, POSITIVE, REAL, REAL, POSITIVE, from_two_sets)


@theorem(goal=with_nonzero_divisors(FROM_TWO_SETS))
def isolation_of_a_cluster(proof):
    """The isolation of C is the mean of its isolations from two sets of other clusters, weighted by size.

    Taking one cluster at a time gives the mean over any number. The same goes for the next two theorems.
    """
    return proof.algebra(FROM_TWO_SETS)


@for_all_counts
def isolations_average(x1, u1, x2, u2, π):
    V, U = (x1 + x2) / 2, (u1 + u2) / 2  # A pair that is apart is counted from both its ends.
    return isolation(V, U, π) == mean((u1, isolation(x1, u1, π)), (u2, isolation(x2, u2, π)))


@theorem(goal=with_nonzero_divisors(isolations_average))
def isolation_of_the_partition(proof):
    """The isolation of P is the mean of the isolations of two sets of its clusters, weighted by u."""
    return proof.algebra(isolations_average)


@for_all_counts
def cohesions_average(s1, w1, s2, w2, π):
    return cohesion(s1 + s2, w1 + w2, π) == mean((w1, cohesion(s1, w1, π)), (w2, cohesion(s2, w2, π)))


@theorem(goal=with_nonzero_divisors(cohesions_average))
def cohesion_of_the_partition(proof):
    """The cohesion of P is the mean of the cohesions of two sets of its clusters, weighted by w."""
    return proof.algebra(cohesions_average)


@for_all_counts
def both_average(s, w, x, u, π):
    return stability(s, w, x, u, π) == mean((w * (1 - π), cohesion(s, w, π)), (u * π, isolation(x, u, π)))


@theorem(goal=with_nonzero_divisors(both_average))
def stability_is_a_mean(proof):
    """For a cluster or for P, stability is the mean of cohesion and isolation weighted by w(1 − π) and uπ."""
    return proof.algebra(both_average)


def counts(T, W, M, J):
    """S, W, V, U and π, when M pairs are together in Q and J are together in both."""
    return W - J, W, M - J, T - W, ratio(M, T)


@for_all_counts
def cells_add_up(b, t):
    return pairs(b + t) == pairs(b) + pairs(t) + b * t


@for_all_counts
def is_adjusted_rand(T, W, M, J):
    by_chance = ratio(W * M, T)
    return stability(*counts(T, W, M, J)) == ratio(J - by_chance, (W + M) / 2 - by_chance)


@theorem(goal=cells_add_up & with_nonzero_divisors(is_adjusted_rand))
def adjusted_rand_index(proof):
    """The stability of P is the adjusted Rand index of P and Q, as defined by Hubert and Arabie (1985)."""
    return proof.collect(
        proof.algebra(cells_add_up, why="adding the cells of a column one by one gives V = M − J"),
        proof.algebra(is_adjusted_rand),
    )


@for_all_counts
def is_harmonic(T, W, M, J):
    S, W, V, U, π = counts(T, W, M, J)
    return stability(S, W, V, U, π) == ratio(2, ratio(1, cohesion(S, W, π)) + ratio(1, isolation(V, U, π)))


@theorem(goal=with_nonzero_divisors(is_harmonic))
def harmonic_mean(proof):
    """The stability of P is also the harmonic mean of its cohesion and its isolation."""
    return proof.algebra(is_harmonic)


if __name__ == "__main__":
    from axiomatics.cli.prove import main

    main(__file__)
