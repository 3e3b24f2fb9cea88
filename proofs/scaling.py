"""The algebra of scaling, for symbolic constants: ε and α, sums of pairs, margins and normalised losses.

Φ(d, p) is the sum of the distances within the clusters of p, and Φ^2 the sum of their squares.
"""

from axiomatics.axioms import DISTANCE, PARTITION, POINT, POSITIVE, REAL, forall, implies
from axiomatics.logic import all_of, greatest, least, pair_sum, ratio, theorem, with_nonzero_divisors


def exact(a0, b0, a2):
    alpha = ratio(b0, a2)
    return (alpha * a2 == b0) & (alpha * ratio(a0 * a2, b0) == a0)


def halfway(a0, b0, a2):
    """So there is such an ε."""
    return (ratio(a0 * a2, 2 * b0) > 0) & (ratio(a0 * a2, 2 * b0) < ratio(a0 * a2, b0))


def scaled_below(a0, b0, a2, ε):
    return implies(ε < ratio(a0 * a2, b0), ratio(b0, a2) * ε < a0)


def ordered(a0, b0, a2, ε):
    """So the levels of the distance function are in order."""
    return implies((a0 < b0) & (ε < ratio(a0 * a2, b0)), ε < a2)


CONSTANTS = [
    forall(POSITIVE, POSITIVE, POSITIVE, exact),
    forall(POSITIVE, POSITIVE, POSITIVE, halfway),
    forall(POSITIVE, POSITIVE, POSITIVE, POSITIVE, scaled_below),
    forall(POSITIVE, POSITIVE, POSITIVE, POSITIVE, ordered),
]


@theorem(goal=all_of(CONSTANTS))
def epsilon_and_alpha(proof):
    """With α = b0/a2 and ε < a0·a2/b0, scaling by α takes a2 to b0 and ε below a0, and ε lies below a2."""
    return proof.collect(*map(proof.algebra, CONSTANTS))


@theorem(goal=forall(DISTANCE, PARTITION, POSITIVE, lambda d, p, α: pair_sum(α * d, p) == α * pair_sum(d, p)))
def homogeneity(proof):
    """Scaling all distances by α scales the sum of pairs by α."""
    d, p, α = proof.fix(proof.goal, "d", "p", "α")
    return proof.conclude(proof.goal, proof.sums(pair_sum(α * d, p) == α * pair_sum(d, p)))


def nearer_and_farther(x, y, α):
    return (least(α * x, α * y) == α * least(x, y)) & (greatest(α * x, α * y) == α * greatest(x, y))


def relative(d, x, g, h, α):
    return ratio((α * d)[x, g], (α * d)[x, h]) == ratio(d[x, g], d[x, h])


def additive(d, p, x, g, h, pairs, α):
    def margin(d):
        return ratio(d[x, h] - d[x, g], ratio(pair_sum(d, p), pairs))

    return margin(α * d) == margin(d)


MARGINS = [
    forall(REAL, REAL, POSITIVE, nearer_and_farther),
    forall(DISTANCE, POINT, POINT, POINT, POSITIVE, relative),
    forall(DISTANCE, PARTITION, POINT, POINT, POINT, POSITIVE, POSITIVE, additive),
]


@theorem(goal=all_of(map(with_nonzero_divisors, MARGINS)))
def margins(proof):
    """Scaling keeps the order of the centres g and h, and cancels in the relative and additive margins."""
    return proof.collect(*map(proof.algebra, MARGINS))


def cancels(power):
    def normalized(d, p, q):
        return ratio(pair_sum(d, p, power), pair_sum(d, q, power))

    def kept(d, p, q, α):
        return normalized(α * d, p, q) == normalized(d, p, q)

    return forall(DISTANCE, PARTITION, PARTITION, POSITIVE, kept)


# For any homogeneous loss, with c a power of α.
ANY_DEGREE = forall(REAL, REAL, POSITIVE, lambda L, T, c: ratio(c * L, c * T) == ratio(L, T))
LOSSES = [cancels(1), cancels(2), ANY_DEGREE]


@theorem(goal=all_of(map(with_nonzero_divisors, LOSSES)))
def normalization(proof):
    """The loss of p over the loss of q does not change with scale, for sums of distances or of squares."""
    return proof.collect(*map(proof.algebra, LOSSES))


if __name__ == "__main__":
    from axiomatics.cli.prove import main

    main(__file__)
