"""The four axioms for quality measures can be satisfied together, even with strict richness.

The axioms are those of Ackerman and Ben-David (2008). A constant satisfies the four as they stand, so it is
strict richness that gives the theorem its force.
"""

from axiomatics.axioms.measures import (
    consistency,
    isomorphism_invariance,
    richness,
    scale_invariance,
    strict_richness,
)
from axiomatics.catalog import measures
from axiomatics.logic import satisfies, theorem

FOUR = (scale_invariance, consistency, richness, isomorphism_invariance)


@theorem(goal=satisfies(measures.relative_margin_own, *FOUR, strict_richness), n=range(3, 6))
def relative_margin_own(proof):
    """Relative margin, measured from each point's own centre, satisfies the four and is strictly rich."""
    return proof.holds(measures.relative_margin_own, *FOUR, strict_richness)


@theorem(goal=satisfies(measures.weakest_link, *FOUR, strict_richness), n=range(3, 6))
def weakest_link(proof):
    """So does weakest link."""
    return proof.holds(measures.weakest_link, *FOUR, strict_richness)


@theorem(goal=satisfies(measures.dunn, *FOUR, strict_richness), n=range(3, 6))
def dunn(proof):
    """So does Dunn's index."""
    return proof.holds(measures.dunn, *FOUR, strict_richness)


if __name__ == "__main__":
    from axiomatics.cli.prove import main

    main(__file__)
