"""No clustering function on n ≥ 2 points is scale-invariant, rich and consistent (Kleinberg 2002)."""

from axiomatics.proofs.antichain_range import antichain_range

from axiomatics.axioms import refines
from axiomatics.axioms.functions import richness
from axiomatics.cli.prove import main
from axiomatics.logic import FALSE, f, theorem


@theorem(metrics=True)
def impossibility(proof):
    """No clustering function on n ≥ 2 points is scale-invariant, rich and consistent."""
    antichain = antichain_range(proof)
    rich = proof.assume(richness)
    singletons, apart = proof.partition("singletons", lambda i, j: i == j)
    whole, joined = proof.partition("whole", lambda i, j: True)
    d0, gives_singletons = proof.obtain(proof.instance(rich, singletons), "e0")
    d1, gives_whole = proof.obtain(proof.instance(rich, whole), "e1")

    nested = proof.have(refines(f(d0), f(d1)), gives_singletons, apart)
    equal = proof.have(
        singletons == whole, proof.instance(antichain, d0, d1), nested, gives_singletons, gives_whole
    )
    _, _, two_points = proof.points("x", "y")
    return proof.have(FALSE, equal, apart, joined, two_points, why="x and y are both together and apart")


if __name__ == "__main__":
    main(__file__)
