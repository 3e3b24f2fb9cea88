"""Plausible claims that are false, each refuted by a replayed counterexample, beside its repair.

They come from the two source papers as commonly summarised. The chief one is that relative margin is
consistent.
"""

from itertools import product

from axiomatics.proofs import characterization, derived_measures, measure_axioms, weak_consistency
from axiomatics.proofs.derived_measures import inconsistent

from axiomatics import Distances, Partition, clustering, measure, partitions
from axiomatics.axioms import (
    DISTANCE,
    PARTITION,
    POINT,
    exists,
    forall,
    implies,
    refines,
    together,
    transformation,
    trivial,
)
from axiomatics.axioms import functions as of_functions
from axiomatics.axioms.measures import consistency, richness, strict_richness
from axiomatics.catalog import measures
from axiomatics.catalog.terms import between, mean, within
from axiomatics.logic import FALSE, about, all_of, literal, m, ratio, satisfies, theorem


def none_consistent(*candidates):
    return all_of(~satisfies(candidate, consistency) for candidate in candidates)


# The textbook proof that relative margin is consistent


def own_centre(p, x, g, h):
    """g is another point of x's cluster, and h is a point outside it."""
    return together(p, x, g) & ~together(p, x, h)


def own_is_nearest(d, p, x, g, h):
    return implies(own_centre(p, x, g, h), d[x, g] <= d[x, h])


@theorem(goal=~forall(DISTANCE, PARTITION, POINT, POINT, POINT, own_is_nearest), n=3)
def nearest_centre_is_not_own(proof):
    """False: a point's nearest centre is the one in its own cluster."""
    return proof.have(proof.goal, witness=((3, 1, 2), "0,1|2", 1, 0, 2), why="d(1,0) = 3, but d(1,2) = 2")


def shrinks(d, e, p, x, g, h):
    allowed = transformation(d, e, p) & own_centre(p, x, g, h)
    return implies(allowed, ratio(e[x, g], e[x, h]) <= ratio(d[x, g], d[x, h]))


@theorem(goal=forall(DISTANCE, DISTANCE, PARTITION, POINT, POINT, POINT, shrinks))
def nearest_centre_repaired(proof):
    """Repair: own centre / other centre never grows under a transformation, whichever is nearer."""
    d, e, _, x, g, h, given = proof.given(proof.goal, "d", "e", "p", "x", "g", "h")
    moves = proof.have((e[x, g] >= 0) & (e[x, g] <= d[x, g]) & (d[x, h] > 0) & (d[x, h] <= e[x, h]), given)
    lower = proof.have(ratio(e[x, g], e[x, h]) <= ratio(d[x, g], d[x, h]), moves)
    return proof.conclude(proof.goal, lower)


@theorem(goal=none_consistent(measures.relative_margin), n=3)
def relative_margin_is_not_consistent(proof):
    """False: relative margin, as nearest centre / second nearest, is consistent."""
    return inconsistent(proof, measures.relative_margin, "0,1|2", (3, 1, 2), (3, 4, 2))


@theorem(goal=satisfies(measures.relative_margin_own, consistency), n=range(3, 6))
def relative_margin_repaired(proof):
    """Repair: as own centre / nearest other centre, it is."""
    return proof.holds(measures.relative_margin_own, consistency)


PLANTED = Distances.planted(Partition.parse("0,1|2|3"), 1, 10)
ALL_A_TENTH = forall(PARTITION, lambda q: implies(~trivial(q), m(literal(PLANTED), q) == 0.1))


@theorem(goal=~about(measures.relative_margin, ALL_A_TENTH), n=4)
def not_every_partition_scores_a_tenth(proof):
    """False: with distances 1 within a partition and 10 between, every non-trivial partition scores 1/10."""
    score = proof.replay(measures.relative_margin, PLANTED, "0,1|2,3")
    return proof.have(proof.goal, score, witness=["0,1|2,3"])


@theorem(goal=satisfies(measures.relative_margin, richness), n=range(3, 6))
def a_tenth_repaired(proof):
    """Repair: each partition is still among the best for some distances, so relative margin is rich."""
    return proof.holds(measures.relative_margin, richness)


# Additive margin


def widest(margins, name):
    """Additive margin with the greatest over representative sets, in place of the least."""

    @measure("higher", name=name)
    def margin(d, clusters):
        gaps = (mean([b - a for _, a, b in margins(d, clusters, g)]) for g in product(*clusters))
        return max(gaps) / mean(within(d, clusters))

    return margin


@measure("higher", name="additive-margin-clipped")
def additive_margin_clipped(d, clusters):
    gaps = (mean([b - a for _, a, b in measures.own_and_other(d, clusters, g)]) for g in product(*clusters))
    return max(0, min(gaps)) / mean(within(d, clusters))


WIDEST = widest(measures.nearest_two, "additive-margin-max")
WIDEST_OWN = widest(measures.own_and_other, "additive-margin-own-max")


@theorem(goal=none_consistent(measures.additive_margin, WIDEST), n=3)
def additive_margin_is_not_consistent(proof):
    """False: additive margin is consistent, with the least or the greatest over representative sets."""
    return proof.collect(
        inconsistent(proof, measures.additive_margin, "0,1|2", (5, 2, 3), (5, 2, 4)),
        inconsistent(proof, WIDEST, "0,1|2", (3, 1, 4), (3, 2, 4)),
    )


@theorem(goal=none_consistent(measures.additive_margin_own, WIDEST_OWN), n=4)
def additive_margin_own_is_not_consistent(proof):
    """False: either becomes consistent when measured from each point's own centre."""
    return proof.collect(
        inconsistent(proof, measures.additive_margin_own, "0,1,2|3", (4, 7, 5, 6, 3, 1), (2, 7, 5, 6, 3, 1)),
        inconsistent(proof, WIDEST_OWN, "0,1,2|3", (7, 4, 1, 6, 3, 2), (5, 4, 1, 6, 3, 2)),
    )


@theorem(goal=none_consistent(measures.additive_margin_own, WIDEST_OWN), n=5, metrics=True)
def additive_margin_own_fails_among_metrics(proof):
    """False: the triangle inequality rescues them."""
    d, e = (6, 5, 4, 9, 8, 11, 1, 2, 3), (14, 6, 7, 15, 9, 5, 8, 10, 13)
    return proof.collect(
        inconsistent(proof, measures.additive_margin_own, "0,1,2|3,4", (10, *d), (7, *d)),
        inconsistent(proof, WIDEST_OWN, "0,1,2|3,4", (12, *e), (11, *e)),
    )


@theorem(goal=satisfies(additive_margin_clipped, *measure_axioms.FOUR), n=range(3, 6))
def additive_margin_repaired(proof):
    """Repair: from the own centre, and with negative values raised to 0, it satisfies all four axioms."""
    return proof.holds(additive_margin_clipped, *measure_axioms.FOUR)


# Weakest link


@measure("lower", name="weakest-link-any-path")
def weakest_link_any_path(d, clusters):
    """Weakest link, with paths that may leave their cluster."""
    points = range(len(d))
    path = {(i, j): d[i, j] for i in points for j in points}
    for via, i, j in product(points, repeat=3):
        path[i, j] = min(path[i, j], max(path[i, via], path[via, j]))
    return max(within(path, clusters)) / min(between(d, clusters))


@theorem(goal=none_consistent(weakest_link_any_path), n=3)
def paths_may_not_leave_the_cluster(proof):
    """False: weakest link is consistent when its paths may pass through any point."""
    return inconsistent(proof, weakest_link_any_path, "0,1|2", (4, 2, 3), (4, 2, 5))


@theorem(goal=satisfies(measures.weakest_link, consistency), n=range(3, 5))
def paths_repaired(proof):
    """Repair: it is when they stay inside the cluster."""
    return proof.holds(measures.weakest_link, consistency)


# Kleinberg's theorems


@theorem(goal=~forall(PARTITION, PARTITION, lambda p, q: implies(refines(p, q), p != q)), n=2)
def a_refinement_need_not_differ(proof):
    """False: a refinement of a partition is another partition."""
    return proof.have(proof.goal, witness=("0,1", "0,1"), why="every partition refines itself")


def splits_a_pair(p, q):
    return exists(POINT, POINT, lambda i, j: together(q, i, j) & ~together(p, i, j))


def splits_if_proper(p, q):
    return implies(refines(p, q) & (p != q), splits_a_pair(p, q))


@theorem(goal=forall(PARTITION, PARTITION, splits_if_proper))
def refinement_repaired(proof):
    """Repair: assume that the two differ. Then some pair is together in one and apart in the other."""
    p, q, proper = proof.given(proof.goal, "p", "q")
    return proof.conclude(proof.goal, proof.have(splits_a_pair(p, q), proper))


@clustering(name="sum-of-pairs-with-moving-ties")
def moving_ties(d):
    """The lesser sum of pairs of 0,1|2 and 0,2|1, with a tie broken by the third distance."""
    first = d[0, 1] < d[0, 2] or (d[0, 1] == d[0, 2] and d[1, 2] <= d[0, 1])
    return [[0, 1], [2]] if first else [[0, 2], [1]]


@theorem(goal=~satisfies(moving_ties, of_functions.consistency), n=3)
def the_minimiser_is_not_unique(proof):
    """False: after a transformation the old output is the only minimiser, whatever breaks ties."""
    d, e = (1, 1, 1), (1, 1, 2)
    outputs = proof.replay(moving_ties, d), proof.replay(moving_ties, e)
    return proof.have(proof.goal, *outputs, witness=(d, e))


@theorem(goal=of_functions.consistency)
def minimiser_repaired(proof):
    """Repair: break ties by an order that does not depend on the distances."""
    return characterization.consistent(proof)


@theorem(goal=FALSE, n=2)
def weak_consistency_fails_on_two_points(proof):
    """False at n = 2: some function is scale-invariant, rich and weakly consistent."""
    return weak_consistency.not_on_two_points(proof)


@theorem(goal=weak_consistency.all_three_together.goal, least=3)
def weak_consistency_repaired(proof):
    """Repair: there is one from n = 3."""
    return proof.lemma(weak_consistency.all_three_together)


# Measures against functions


@clustering(name="best-silhouette")
def best_silhouette(d):
    rivals = [p.clusters for p in partitions(len(d)) if not p.trivial]
    return max(rivals, key=lambda clusters: measures.silhouette(d, clusters))


NOT_EVEN_WEAKLY = ~satisfies(best_silhouette, of_functions.weak_consistency)


@theorem(goal=satisfies(measures.silhouette, consistency) & NOT_EVEN_WEAKLY, n=4)
def the_optimiser_is_not_consistent(proof):
    """False: the function that optimises a consistent measure is at least weakly consistent."""
    d, e = (4, 5, 5, 7, 4, 7), (4, 5, 5, 7, 3, 7)
    outputs = proof.replay(best_silhouette, d), proof.replay(best_silhouette, e)
    fails = proof.have(NOT_EVEN_WEAKLY, *outputs, witness=(d, e))
    return proof.collect(proof.holds(measures.silhouette, consistency), fails)


def stays(d, e, p, q):
    gains_more = m.merit(e, p) - m.merit(d, p) >= m.merit(e, q) - m.merit(d, q)
    return implies((m.merit(d, p) >= m.merit(d, q)) & gains_more, m.merit(e, p) >= m.merit(e, q))


@theorem(goal=forall(DISTANCE, DISTANCE, PARTITION, PARTITION, stays))
def optimiser_repaired(proof):
    """Repair: the best partition stays at least as good as any rival that gains no more than it does."""
    return proof.conclude(proof.goal, proof.have(stays(*proof.fix(proof.goal, "d", "e", "p", "q"))))


def incomparable(p, q):
    return implies(~trivial(p) & ~trivial(q) & refines(p, q), p == q)


NONE_NESTED = forall(PARTITION, PARTITION, incomparable)


@theorem(goal=NONE_NESTED & satisfies(measures.normalized_k_means_loss, strict_richness), n=3)
def preference_is_empty_on_three_points(proof):
    """False at n = 3: preferring refinements excludes richness. No non-trivial partition refines another."""
    vacuous = proof.conclude(NONE_NESTED, proof.have(incomparable(*proof.fix(NONE_NESTED, "p", "q"))))
    return proof.collect(vacuous, proof.holds(measures.normalized_k_means_loss, strict_richness))


@theorem(goal=FALSE, least=4)
def preferring_refinements_repaired(proof):
    """Repair: it does from n = 4."""
    return derived_measures.refinement_preferring_is_not_rich(proof)


if __name__ == "__main__":
    from axiomatics.cli.prove import main

    main(__file__)
