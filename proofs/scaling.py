"""The algebra of scaling, for symbolic constants: ε and α, sums of pairs, margins and normalised losses.

Φ(d, p) is the sum of the distances within the clusters of p, and Φ2 the sum of their squares.
"""

from axiomatics.axioms import DISTANCE, PARTITION, POINT, POSITIVE, REAL, forall, implies
from axiomatics.logic import greatest, least, pair_sum, ratio, theorem


@theorem()
def epsilon_and_alpha(proof):
    """With α = b0/a2 and ε < a0·a2/b0, scaling by α takes a2 to b0 and ε below a0, and ε lies below a2."""

    def for_all_constants(claim):
        return forall(POSITIVE, POSITIVE, POSITIVE, POSITIVE, claim)

    def exact(a0, b0, a2):
        alpha = ratio(b0, a2)
        return (alpha * a2 == b0) & (alpha * ratio(a0 * a2, b0) == a0)

    def halfway(a0, b0, a2):
        return (ratio(a0 * a2, 2 * b0) > 0) & (ratio(a0 * a2, 2 * b0) < ratio(a0 * a2, b0))

    def scaled_below(a0, b0, a2, ε):
        return implies(ε < ratio(a0 * a2, b0), ratio(b0, a2) * ε < a0)

    def ordered(a0, b0, a2, ε):
        return implies((a0 < b0) & (ε < ratio(a0 * a2, b0)), ε < a2)

    return proof.collect(
        proof.algebra(forall(POSITIVE, POSITIVE, POSITIVE, exact)),
        proof.algebra(forall(POSITIVE, POSITIVE, POSITIVE, halfway), why="so there is such an ε"),
        proof.algebra(for_all_constants(scaled_below)),
        proof.algebra(for_all_constants(ordered), why="so the levels of the distance function are in order"),
    )


@theorem()
def homogeneity(proof):
    """Scaling all distances by α scales the sum of pairs by α."""
    return proof.algebra(
        forall(DISTANCE, PARTITION, POSITIVE, lambda d, p, α: pair_sum(α * d, p) == α * pair_sum(d, p))
    )


@theorem()
def margins(proof):
    """Scaling keeps the order of the centres g and h, and cancels in the relative and additive margins."""

    def nearer_and_farther(x, y, α):
        return (least(α * x, α * y) == α * least(x, y)) & (greatest(α * x, α * y) == α * greatest(x, y))

    def relative(d, x, g, h, α):
        return ratio((α * d)[x, g], (α * d)[x, h]) == ratio(d[x, g], d[x, h])

    def additive(d, p, x, g, h, pairs, α):
        def margin(d):
            return ratio(d[x, h] - d[x, g], ratio(pair_sum(d, p), pairs))

        return margin(α * d) == margin(d)

    return proof.collect(
        proof.algebra(forall(REAL, REAL, POSITIVE, nearer_and_farther)),
        proof.algebra(forall(DISTANCE, POINT, POINT, POINT, POSITIVE, relative)),
        proof.algebra(forall(DISTANCE, PARTITION, POINT, POINT, POINT, POSITIVE, POSITIVE, additive)),
    )


@theorem()
def normalization(proof):
    """The loss of p over the loss of q does not change with scale, for sums of distances or of squares."""

    def cancels(power):
        def normalized(d, p, q):
            return ratio(pair_sum(d, p, power), pair_sum(d, q, power))

        return forall(
            DISTANCE,
            PARTITION,
            PARTITION,
            POSITIVE,
            lambda d, p, q, α: normalized(α * d, p, q) == normalized(d, p, q),
        )

    any_degree = forall(REAL, REAL, POSITIVE, lambda L, T, c: ratio(c * L, c * T) == ratio(L, T))
    return proof.collect(
        proof.algebra(cancels(1)),
        proof.algebra(cancels(2)),
        proof.algebra(any_degree, why="any homogeneous loss, with c a power of α"),
    )


if __name__ == "__main__":
    from axiomatics.cli.prove import main

    main(__file__)
