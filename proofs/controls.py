"""No impossibility theorem here is vacuous: drop any one of its axioms, and real code satisfies the rest."""

from axiomatics import measure
from axiomatics.axioms import functions, measures
from axiomatics.axioms.functions import consistency, refinement_consistency, scale_invariance
from axiomatics.catalog.functions import (
    single_linkage,
    single_linkage_scale,
    single_linkage_threshold,
    sum_of_pairs,
)
from axiomatics.catalog.measures import dunn
from axiomatics.logic import all_of, satisfies, theorem


@measure("higher", name="more-clusters")
def more_clusters(d, clusters):
    return len(clusters)


@measure("lower", name="fewer-clusters")
def fewer_clusters(d, clusters):
    return len(clusters)


def pairs_of_axioms(some_consistency):
    return [
        (single_linkage_threshold, functions.richness, some_consistency),
        (single_linkage, scale_invariance, some_consistency),
        (single_linkage_scale, scale_invariance, functions.richness),
    ]


def all_met(rows):
    return all_of(satisfies(*row) for row in rows)


def any_two(proof, some_consistency):
    return proof.collect(*(proof.holds(*row) for row in pairs_of_axioms(some_consistency)))


@theorem(goal=all_met(pairs_of_axioms(consistency)), n=range(3, 5))
def impossibility(proof):
    """Any two of scale invariance, richness and consistency can be satisfied."""
    return any_two(proof, consistency)


@theorem(goal=all_met(pairs_of_axioms(refinement_consistency)), n=range(3, 5))
def refinement_impossibility(proof):
    """Any two of scale invariance, richness and refinement-consistency can be satisfied."""
    return any_two(proof, refinement_consistency)


PREFERENCES = [
    (dunn, measures.richness),
    (more_clusters, measures.refinement_preferring),
    (fewer_clusters, measures.coarsening_preferring),
]


@theorem(goal=all_met(PREFERENCES), n=range(4, 6))
def preference(proof):
    """A measure can be rich, or prefer refinements, or prefer coarsenings."""
    return proof.collect(*(proof.holds(*row) for row in PREFERENCES))


@theorem(goal=satisfies(sum_of_pairs, scale_invariance, consistency), n=range(3, 5))
def antichain_range(proof):
    """The catalogue's sum-of-pairs is scale-invariant and consistent, as `characterization` says."""
    return proof.holds(sum_of_pairs, scale_invariance, consistency)


if __name__ == "__main__":
    from axiomatics.cli.prove import main

    main(__file__)
