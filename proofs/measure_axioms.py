"""The four axioms for quality measures can be satisfied together, even with strict richness.

The axioms are those of Ackerman and Ben-David (2008). A constant satisfies the four as they stand, so it is
strict richness that gives the theorem its force. The script `dunn-index` reaches the same result from a
specification, without `check`.
"""

from axiomatics.axioms import exists
from axiomatics.axioms.measures import (
    consistency,
    isomorphism_invariance,
    richness,
    scale_invariance,
    strict_richness,
)
from axiomatics.catalog import measures
from axiomatics.logic import MEASURE, satisfies, theorem

FOUR = (scale_invariance, consistency, richness, isomorphism_invariance)
FIVE = (*FOUR, strict_richness)


@theorem(goal=satisfies(measures.dunn, *FIVE), least=3)
def dunn(proof):
    """The code of Dunn's index satisfies the four and is strictly rich, for every n from 3."""
    return proof.holds(measures.dunn, *FIVE)


@theorem(goal=exists(MEASURE, lambda m: satisfies(m, *FIVE)), least=3)
def all_five_together(proof):
    """So some measure has all five."""
    return proof.have(proof.goal, dunn(proof), witness=[measures.dunn])


@theorem(goal=satisfies(measures.relative_margin_own, *FIVE), n=range(3, 6))
def relative_margin_own(proof):
    """At small n, so does relative margin, measured from each point's own centre."""
    return proof.holds(measures.relative_margin_own, *FIVE)


@theorem(goal=satisfies(measures.weakest_link, *FIVE), n=range(3, 6))
def weakest_link(proof):
    """So does weakest link."""
    return proof.holds(measures.weakest_link, *FIVE)


if __name__ == "__main__":
    from axiomatics.cli.prove import main

    main(__file__)
