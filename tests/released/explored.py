# A proof script found by `axiomatics explore`, format 1.

from axiomatics.cli.prove import main
from axiomatics.logic import FALSE, f, literal, named_axiom, ratio, theorem

AXIOMS = [
    named_axiom('scale-invariance'),
    named_axiom('richness'),
    named_axiom('consistency'),
]


@theorem(n=3)
def impossibility(proof):
    """On 3 points, no clustering function satisfies scale-invariance, richness and consistency."""
    scale_invariance = proof.assume(AXIOMS[0])
    richness = proof.assume(AXIOMS[1])
    consistency = proof.assume(AXIOMS[2])
    h1 = proof.instance(richness, '0,1,2')
    d1, h2 = proof.obtain(h1, 'd1')
    h3 = proof.instance(richness, '0|1|2')
    d2, h4 = proof.obtain(h3, 'd2')
    a, b, band = proof.band('a', 'b', d1, d2)
    α, α_is = proof.positive('α', ratio(b, a))
    h5 = proof.have((α * a == b) & (α > 1) & (α * b > b), α_is, band)
    h6 = proof.instance(scale_invariance, d1, α)
    h7 = proof.have(f(α * d1) == literal('0,1,2'), h2, h6, band, h5)
    h8 = proof.instance(consistency, α * d1, d2)
    h9 = proof.apply(h8, h7, band, h5)
    return proof.have(FALSE, h7, h4, h9)


if __name__ == "__main__":
    main(__file__)
