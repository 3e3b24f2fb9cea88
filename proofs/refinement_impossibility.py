"""No function on n ≥ 2 points is scale-invariant, rich and refinement-consistent (Kleinberg 2002)."""

from axiomatics.axioms import all_pairs, refines, transformation
from axiomatics.axioms.functions import refinement_consistency, richness, scale_invariance
from axiomatics.logic import FALSE, f, ratio, theorem


@theorem(goal=FALSE, metrics=True)
def refinement_impossibility(proof):
    """No clustering function on n ≥ 2 points is scale-invariant, rich and refinement-consistent."""
    invariant, rich = proof.assume(scale_invariance), proof.assume(richness)
    consistent = proof.assume(refinement_consistency)
    singletons, apart = proof.partition("singletons", lambda i, j: i == j)
    whole, joined = proof.partition("whole", lambda i, j: True)
    d, splits = proof.obtain(proof.instance(rich, singletons), "d")
    e, joins = proof.obtain(proof.instance(rich, whole), "e")

    _, b, d_bounded = proof.bounds(d, "a", "b")
    c, _, e_bounded = proof.bounds(e, "c", "c′")
    alpha, alpha_is = proof.positive("α", ratio(b, c))
    stretched = proof.have(alpha * c == b, alpha_is)
    above = proof.have(all_pairs(lambda i, j: (alpha * e)[i, j] >= b), e_bounded, stretched)
    moved = proof.have(
        transformation(d, alpha * e, f(d)),
        above,
        d_bounded,
        splits,
        apart,
        why="every pair is between clusters",
    )

    finer = proof.have(refines(f(alpha * e), f(d)), proof.instance(consistent, d, alpha * e), moved)
    nested = proof.have(refines(whole, singletons), finer, proof.instance(invariant, e, alpha), splits, joins)
    _, _, two_points = proof.points("x", "y")
    return proof.have(FALSE, nested, apart, joined, two_points, why="look at x and y")


if __name__ == "__main__":
    from axiomatics.cli.prove import main

    main(__file__)
