"""Scale invariance, near-richness and refinement-consistency can be satisfied together."""

from axiomatics.axioms.functions import (
    consistency,
    near_richness,
    refinement_consistency,
    richness,
    scale_invariance,
)
from axiomatics.catalog.functions import single_linkage_min_ratio as rule
from axiomatics.logic import theorem


@theorem(n=range(2, 6))
def satisfiable(proof):
    """Joining the edges up to twice the least distance satisfies all three."""
    return proof.holds(rule, scale_invariance, near_richness, refinement_consistency)


@theorem(n=range(3, 6))
def both_are_relaxed(proof):
    """From n = 3 that function is neither rich nor consistent."""
    return proof.collect(
        proof.fails(rule, richness, why="the shortest edge is always joined"), proof.fails(rule, consistency)
    )


if __name__ == "__main__":
    from axiomatics.cli.prove import main

    main(__file__)
