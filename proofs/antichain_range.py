"""The range of a scale-invariant, consistent function is an antichain (Kleinberg 2002, Theorem 3.1)."""

from axiomatics.proofs.forcing import forcing

from axiomatics.axioms import DISTANCE, conforms, forall, implies, refines, together
from axiomatics.axioms.functions import scale_invariance
from axiomatics.logic import cases, f, ratio, theorem

NONE_NESTED = forall(DISTANCE, DISTANCE, lambda d0, d1: implies(refines(f(d0), f(d1)), f(d0) == f(d1)))


@theorem(goal=NONE_NESTED, metrics=True, figure="impossibility")
def antichain_range(proof):
    """If f is scale-invariant and consistent, no output of f properly refines another."""
    has_pairs = forcing(proof)
    invariant = proof.assume(scale_invariance)
    d0, d1 = proof.fix(proof.goal, "d0", "d1")
    fine, coarse = f(d0), f(d1)
    nested = proof.suppose(refines(fine, coarse))
    a0, b0, pair0 = proof.obtain(proof.instance(has_pairs, d0), "a0", "b0")
    a1, b1, pair1 = proof.obtain(proof.instance(has_pairs, d1), "a1", "b1")

    alpha, alpha_is = proof.positive("α", ratio(b0, a1))
    epsilon, epsilon_is = proof.positive("ε", ratio(a0, alpha))
    stretched = proof.have((alpha * epsilon == a0) & (alpha * a1 == b0), alpha_is, epsilon_is)
    ordered = proof.have((epsilon < a1) & (a1 < b1) & (b0 < alpha * b1), stretched, pair0, pair1)

    def levels(i, j):
        return cases((together(fine, i, j), epsilon), (together(coarse, i, j), a1), otherwise=b1)

    d, d_is = proof.distance("d", levels, nested, ordered, why="three nested levels: an ultrametric")
    fits_coarse = proof.have(conforms(d, coarse, a1, b1), d_is, nested, ordered)
    fits_fine = proof.have(conforms(alpha * d, fine, a0, b0), d_is, stretched, ordered)

    gives_coarse = proof.have(f(d) == coarse, proof.instance(pair1, d), fits_coarse)
    gives_fine = proof.have(f(alpha * d) == fine, proof.instance(pair0, alpha * d), fits_fine)
    equal = proof.have(fine == coarse, gives_coarse, gives_fine, proof.instance(invariant, d, alpha))
    return proof.conclude(proof.goal, equal)


if __name__ == "__main__":
    from axiomatics.cli.prove import main

    main(__file__)
