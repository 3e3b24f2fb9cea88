"""From n = 3, each stopping rule of single linkage has two of Kleinberg's axioms and lacks the third.

These are also the controls of the impossibility theorem: it needs all three of its axioms.
"""

from axiomatics.axioms.functions import consistency, richness, scale_invariance
from axiomatics.catalog.functions import single_linkage, single_linkage_scale, single_linkage_threshold
from axiomatics.logic import theorem


@theorem(n=range(3, 6))
def k_clusters(proof):
    """Stopping at k = 2 clusters is scale-invariant and consistent, and not rich."""
    rule = single_linkage
    return proof.collect(proof.holds(rule, scale_invariance, consistency), proof.fails(rule, richness))


@theorem(n=range(3, 6))
def threshold(proof):
    """Stopping at the distance r = 2 is rich and consistent, and not scale-invariant."""
    rule = single_linkage_threshold
    return proof.collect(proof.holds(rule, richness, consistency), proof.fails(rule, scale_invariance))


@theorem(n=range(3, 6))
def scale(proof):
    """Stopping at half the greatest distance is scale-invariant and rich, and not consistent."""
    rule = single_linkage_scale
    return proof.collect(proof.holds(rule, scale_invariance, richness), proof.fails(rule, consistency))


if __name__ == "__main__":
    from axiomatics.cli.prove import main

    main(__file__)
