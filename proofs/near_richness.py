"""Scale invariance, near-richness and refinement-consistency can be satisfied together, at every n.

The function joins the edges up to twice the shortest.
"""

from axiomatics.proofs.linkage import (
    define_relative_rule,
    ignores_scale,
    joins,
    one_odd_edge,
    relative,
    relative_output,
    shortest,
)

from axiomatics.axioms import (
    DISTANCE,
    PARTITION,
    all_pairs,
    axiom,
    exists,
    forall,
    implies,
    refines,
    together,
    transformation,
    trivial,
)
from axiomatics.axioms.functions import (
    consistency,
    near_richness,
    reaches,
    refinement_consistency,
    richness,
    scale_invariance,
)
from axiomatics.catalog.functions import single_linkage_min_ratio
from axiomatics.logic import FUNCTION, cases, satisfies, theorem

THREE = scale_invariance, near_richness, refinement_consistency


def up_to_twice(d, u, v, p):
    return joins(d, 2 * d[u, v], p)


@axiom(of="functions")
def min_ratio_rule(f):
    """f gives the components of the edges up to twice the shortest."""
    return forall(DISTANCE, lambda d: relative(shortest, up_to_twice, d, f(d)))


def the_rule(claim):
    return forall(FUNCTION, lambda f: implies(satisfies(f, min_ratio_rule), claim(f)))


@theorem(goal=the_rule(lambda f: satisfies(f, scale_invariance)))
def scale_invariant(proof):
    """The rule is scale-invariant."""
    f, rule = proof.given(proof.goal, "f")
    return proof.conclude(proof.goal, ignores_scale(proof, f, rule, shortest, 2))


@theorem(goal=the_rule(lambda f: satisfies(f, near_richness)))
def nearly_rich(proof):
    """It reaches every partition but the singletons."""
    f, rule = proof.given(proof.goal, "f")
    singletons, apart = proof.partition("singletons", lambda i, j: i == j)
    others = forall(PARTITION, lambda p: implies(p != singletons, reaches(f, p)))
    p, has_a_pair = proof.given(others, "p")
    d, d_is = proof.distance("d", lambda i, j: cases((together(p, i, j), 1), otherwise=3))
    u, v, gives = relative_output(proof, rule, d, p)
    bottom = proof.have(d[u, v] == 1, gives, d_is, has_a_pair, apart)
    reached = proof.have(reaches(f, p), proof.have(f(d) == p, gives, bottom, d_is), witness=[d])
    facts = proof.conclude(others, reached), proof.have(trivial(singletons), apart)
    return proof.conclude(proof.goal, proof.have(satisfies(f, near_richness), *facts, witness=[singletons]))


@theorem(goal=the_rule(lambda f: satisfies(f, refinement_consistency)))
def refinement_consistent(proof):
    """A transformation can only lower the bound, so no edge appears between clusters."""
    f, rule = proof.given(proof.goal, "f")
    consistent = satisfies(f, refinement_consistency)
    d, e, moved = proof.given(consistent, "d", "e")
    u, v, before = proof.obtain(proof.instance(rule, d), "u", "v")
    s, t, after = relative_output(proof, rule, e, f(d))
    lower = proof.have(e[s, t] <= d[u, v], before, after, moved, why="the shortest edge is within a cluster")
    finer = proof.have(refines(f(e), f(d)), before, after, moved, lower)
    return proof.conclude(proof.goal, proof.conclude(consistent, finer))


@theorem(goal=exists(FUNCTION, lambda f: satisfies(f, min_ratio_rule, *THREE)))
def all_three_together(proof):
    """Some function follows the rule, and so satisfies all three axioms."""
    f, rule = define_relative_rule(proof, shortest, up_to_twice)
    parts = [proof.instance(part, f) for part in (scale_invariant, nearly_rich, refinement_consistent)]
    return proof.have(proof.goal, rule, *parts, witness=[f])


@theorem(goal=the_rule(lambda f: ~satisfies(f, richness)))
def not_rich(proof):
    """The shortest edge is always joined, so the singletons are never reached."""
    f, rule = proof.given(proof.goal, "f")
    singletons, apart = proof.partition("singletons", lambda i, j: i == j)
    d, splits = proof.obtain(proof.instance(proof.suppose(satisfies(f, richness)), singletons), "d")
    u, v, gives = proof.obtain(proof.instance(rule, d), "u", "v")
    return proof.conclude(proof.goal, proof.have((u != v) & together(f(d), u, v), gives), splits, apart)


@theorem(goal=the_rule(lambda f: ~satisfies(f, consistency)), least=3)
def not_consistent(proof):
    """From n = 3: equal distances give one cluster, and shrinking one of them splits it."""
    f, rule = proof.given(proof.goal, "f")
    x, y, z, three = proof.points("x", "y", "z")
    d, d_is = proof.distance("d", lambda i, j: 3)
    *_, before = proof.obtain(proof.instance(rule, d), "u", "v")
    whole = proof.have(all_pairs(lambda i, j: together(f(d), i, j)), before, d_is)

    e, e_is = one_odd_edge(proof, "e", x, y, odd=1, otherwise=3)
    z_alone, z_is = proof.partition("z_alone", lambda i, j: (i == z) == (j == z))
    *_, after = relative_output(proof, rule, e, z_alone)
    split = proof.have(~together(f(e), x, z), after, e_is, z_is, three)
    moved = proof.have(transformation(d, e, f(d)) & (f(e) != f(d)), whole, split, d_is, e_is)
    return proof.conclude(proof.goal, proof.have(~satisfies(f, consistency), moved, witness=(d, e)))


@theorem(goal=satisfies(single_linkage_min_ratio, min_ratio_rule, *THREE), n=range(2, 5))
def in_the_catalogue(proof):
    """The code of single-linkage-min-ratio meets the specification, and `check` agrees about its axioms."""
    return proof.holds(single_linkage_min_ratio, min_ratio_rule, *THREE)


NEITHER = ~satisfies(single_linkage_min_ratio, richness) & ~satisfies(single_linkage_min_ratio, consistency)


@theorem(goal=NEITHER, n=range(3, 5))
def both_are_relaxed(proof):
    """It also agrees that this code is neither rich nor consistent."""
    return proof.collect(*(proof.fails(single_linkage_min_ratio, full) for full in (richness, consistency)))


# Other scripts may use the theorem about the code as a lemma under this name.
satisfiable = in_the_catalogue


if __name__ == "__main__":
    from axiomatics.cli.prove import main

    main(__file__)
