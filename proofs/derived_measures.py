"""What combinators of measures keep and lose; preferring refinements or coarsenings excludes richness."""

from axiomatics import measure
from axiomatics.axioms import refines, trivial
from axiomatics.axioms.measures import (
    coarsening_preferring,
    consistency,
    isomorphism_invariance,
    refinement_preferring,
    richness,
    scale_invariance,
    strict_richness,
)
from axiomatics.catalog import max_over_subsets, mean_over_subsets, min_over_subsets, normalized
from axiomatics.catalog.measures import dunn, normalized_k_means_loss
from axiomatics.catalog.terms import across, within
from axiomatics.logic import FALSE, all_of, satisfies, theorem

COMBINATORS = (min_over_subsets, max_over_subsets, mean_over_subsets)


@measure("higher", name="size-and-dunn")
def size_and_dunn(d, clusters):
    """The number of points, plus a number below 1 that grows with Dunn's index."""
    return len(d) + 1 - 1 / (1 + dunn(d, clusters))


def min_sum(d, clusters):
    return sum(within(d, clusters))


def sum_and_squares(d, clusters):
    return sum(x + x**2 for x in within(d, clusters))


def k_medoids(d, clusters):
    return sum(min(sum(across(d, [centre], c)) for centre in c) for c in clusters)


def inconsistent(proof, candidate, partition, d, e):
    """The measure is not consistent, because the partition scores worse on e than on d."""
    before, after = proof.replay(candidate, d, partition), proof.replay(candidate, e, partition)
    return proof.have(~satisfies(candidate, consistency), before, after, witness=(d, partition, e))


KEPT = scale_invariance, isomorphism_invariance, consistency
OF_DUNN = [over_pairs(dunn) for over_pairs in COMBINATORS]


@theorem(goal=all_of(satisfies(derived, *KEPT) for derived in OF_DUNN), n=range(4, 6))
def subsets_keep(proof):
    """The least, greatest and mean of Dunn's index over pairs of clusters keep three of its axioms."""
    return proof.collect(*(proof.holds(derived, *KEPT) for derived in OF_DUNN))


OF_SIZE_AND_DUNN = [over_pairs(size_and_dunn) for over_pairs in COMBINATORS]
NONE_RICH = all_of(~satisfies(derived, richness) for derived in OF_SIZE_AND_DUNN)


@theorem(goal=satisfies(size_and_dunn, strict_richness) & NONE_RICH, n=4)
def subsets_lose_richness(proof):
    """All three combinators can lose richness, even of a strictly rich measure."""
    return proof.collect(
        proof.holds(size_and_dunn, strict_richness),
        *(proof.fails(derived, richness) for derived in OF_SIZE_AND_DUNN),
    )


MIN_SUM, SUM_AND_SQUARES, K_MEDOIDS = map(normalized, (min_sum, sum_and_squares, k_medoids))


@theorem(goal=satisfies(MIN_SUM, scale_invariance, consistency), n=range(3, 6))
def normalized_min_sum(proof):
    """The sum of within distances, over that of the single cluster, is scale-invariant and consistent."""
    return proof.holds(MIN_SUM, scale_invariance, consistency)


@theorem(goal=~satisfies(SUM_AND_SQUARES, scale_invariance), n=3)
def normalizing_needs_homogeneity(proof):
    """Normalising a loss that is not homogeneous does not make it scale-invariant."""
    candidate, d = SUM_AND_SQUARES, (1, 2, 3)
    small, large = proof.replay(candidate, d, "0,1|2"), proof.replay(candidate, (2, 4, 6), "0,1|2")
    return proof.have(proof.goal, small, large, witness=(d, "0,1|2", 2))


@theorem(goal=~satisfies(K_MEDOIDS, consistency), n=4)
def normalized_k_medoids_is_not_consistent(proof):
    """The normalised k-medoids loss is not consistent."""
    return inconsistent(proof, K_MEDOIDS, "0,1,2|3", (2, 1, 1, 1, 1, 2), (1, 1, 1, 1, 1, 2))


@theorem(goal=~satisfies(normalized_k_means_loss, consistency), n=5)
def normalized_k_means_is_not_consistent(proof):
    """Nor is the normalised k-means loss."""
    d, e = (14, 1, 2, 3, 4, 5, 6, 8, 9, 10), (14, 1, 2, 3, 4, 5, 6, 7, 9, 10)
    return inconsistent(proof, normalized_k_means_loss, "0,1|2,3,4", d, e)


def nested_pair(proof):
    """Non-trivial partitions {x | y | the rest} and {x, y | the rest}, one finer than the other."""
    x, y, _, _, distinct = proof.points("x", "y", "u", "v")
    fine, fine_is = proof.partition("fine", lambda i, j: ((i == x) == (j == x)) & ((i == y) == (j == y)))
    coarse, coarse_is = proof.partition("coarse", lambda i, j: ((i == x) | (i == y)) == ((j == x) | (j == y)))
    nested = refines(fine, coarse) & (fine != coarse) & ~trivial(fine) & ~trivial(coarse)
    return fine, coarse, proof.have(nested, distinct, fine_is, coarse_is)


def never_best(proof, preference, p, rival, nested):
    """Richness makes p best for some d. It has a rival there, so the preference gives a better one."""
    prefers, rich = proof.assume(preference), proof.assume(richness)
    d, best = proof.obtain(proof.instance(rich, p), "d")
    q, better = proof.obtain(proof.instance(proof.instance(prefers, d, p), rival), "q")
    return proof.have(FALSE, proof.instance(best, q), better, nested)


@theorem(goal=FALSE, least=4)
def refinement_preferring_is_not_rich(proof):
    """From n = 4, no measure is refinement-preferring and rich."""
    fine, coarse, nested = nested_pair(proof)
    return never_best(proof, refinement_preferring, coarse, fine, nested)


@theorem(goal=FALSE, least=4)
def coarsening_preferring_is_not_rich(proof):
    """From n = 4, no measure is coarsening-preferring and rich."""
    fine, coarse, nested = nested_pair(proof)
    return never_best(proof, coarsening_preferring, fine, coarse, nested)


if __name__ == "__main__":
    from axiomatics.cli.prove import main

    main(__file__)
