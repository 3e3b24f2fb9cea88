"""A scale-invariant, rich and weakly consistent function exists from n = 3, and not at n = 2."""

from axiomatics.axioms.functions import richness, scale_invariance, weak_consistency
from axiomatics.catalog.functions import shortest_edges
from axiomatics.logic import FALSE, literal, ratio, same, theorem


@theorem(n=2)
def not_on_two_points(proof):
    """On two points no function is even scale-invariant and rich."""
    invariant, rich = proof.assume(scale_invariance), proof.assume(richness)
    d, joins = proof.obtain(proof.instance(rich, "0,1"), "d")
    e, splits = proof.obtain(proof.instance(rich, "0|1"), "e")
    pair = literal(0), literal(1)
    alpha, alpha_is = proof.positive("α", ratio(e[pair], d[pair]))
    multiple = proof.have(same(alpha * d, e), alpha_is, why="there is only one distance")
    return proof.have(FALSE, proof.instance(invariant, d, alpha), multiple, joins, splits)


@theorem(n=range(3, 6))
def from_three_points(proof):
    """Joining the shortest edges, unless all distances are equal, satisfies all three."""
    return proof.holds(shortest_edges, scale_invariance, richness, weak_consistency)


if __name__ == "__main__":
    from axiomatics.cli.prove import main

    main(__file__)
