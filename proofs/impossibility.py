"""No clustering function on n ≥ 2 points is scale-invariant, rich and consistent (Kleinberg 2002)."""

from axiomatics.proofs.antichain_range import antichain_range

from axiomatics.axioms.functions import richness
from axiomatics.logic import FALSE, f, theorem


@theorem(goal=FALSE, metrics=True, figure="impossibility")
def impossibility(proof):
    """No clustering function on n ≥ 2 points is scale-invariant, rich and consistent."""
    antichain = antichain_range(proof)
    rich = proof.assume(richness)
    singletons, apart = proof.partition("singletons", lambda i, j: i == j)
    whole, joined = proof.partition("whole", lambda i, j: True)
    e0, splits = proof.obtain(proof.instance(rich, singletons), "e0")
    e1, joins = proof.obtain(proof.instance(rich, whole), "e1")

    unless_nested = proof.instance(antichain, e0, e1)
    equal = proof.have(f(e0) == f(e1), unless_nested, splits, apart, why="singletons refine everything")
    _, _, two_points = proof.points("x", "y")
    return proof.have(FALSE, equal, splits, joins, apart, joined, two_points, why="look at x and y")


if __name__ == "__main__":
    from axiomatics.cli.prove import main

    main(__file__)
