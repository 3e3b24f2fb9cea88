"""What the rules of single linkage have in common: each gives the components of some set of edges.

The components are specified as the finest partition that joins those edges, so no proof follows an algorithm.
"""

from axiomatics.axioms import (
    DISTANCE,
    PARTITION,
    POINT,
    POSITIVE,
    REAL,
    all_pairs,
    definition,
    exists,
    forall,
    implies,
    refines,
    size,
    together,
)
from axiomatics.axioms.functions import scale_invariance
from axiomatics.logic import cases, satisfies, theorem


def finest(allowed, p):
    return allowed(p) & forall(PARTITION, lambda q: implies(allowed(q), refines(p, q)))


@definition
def joins(d, r, p):
    """Every two points at a distance of at most r are together in p."""
    return all_pairs(lambda i, j: implies(d[i, j] <= r, together(p, i, j)))


@definition
def components(d, r, p):
    """The clusters of p are the components of the edges of length at most r."""
    return finest(lambda q: joins(d, r, q), p)


@definition
def shortest(d, u, v):
    return (u != v) & all_pairs(lambda i, j: d[u, v] <= d[i, j])


@definition
def longest(d, u, v):
    return (u != v) & all_pairs(lambda i, j: d[i, j] <= d[u, v])


def an_edge(d, kind):
    return exists(POINT, POINT, lambda u, v: kind(d, u, v))


def take_finest(proof, allowed):
    """The finest partition that joins some edges: of those that join them, one with the most clusters."""
    whole, whole_is = proof.partition("whole", lambda i, j: True)
    some = proof.have(exists(PARTITION, lambda p: allowed(p)), whole_is, witness=[whole])
    p, most = proof.minimum(some, "p", by=lambda p: -size(p))

    finer = forall(PARTITION, lambda q: implies(allowed(q), refines(p, q)))
    q, q_joins = proof.given(finer, "q")
    meet, meet_is = proof.partition("meet", lambda i, j: together(p, i, j) & together(q, i, j))
    rival = proof.have(allowed(meet) & refines(meet, p), meet_is, most, q_joins)
    no_more = proof.have(meet == p, rival, proof.instance(most, meet), proof.counting("refinement", meet, p))
    return p, proof.have(finest(allowed, p), most, proof.conclude(finer, no_more, meet_is))


@theorem(goal=forall(DISTANCE, REAL, lambda d, r: exists(PARTITION, lambda p: components(d, r, p))))
def components_exist(proof):
    """Of the partitions that join all edges up to r, one refines every other."""
    d, r = proof.fix(proof.goal, "d", "r")
    p, p_is = take_finest(proof, lambda q: joins(d, r, q))
    found = proof.have(exists(PARTITION, lambda p: components(d, r, p)), p_is, witness=[p])
    return proof.conclude(proof.goal, found)


@theorem(goal=forall(DISTANCE, lambda d: an_edge(d, shortest) & an_edge(d, longest)))
def extremes_exist(proof):
    """There is a shortest edge, and a longest."""
    (d,) = proof.fix(proof.goal, "d")
    _, _, two = proof.points("x", "y")
    edges = proof.have(exists(POINT, POINT, lambda u, v: u != v), two)
    u, v, least = proof.minimum(edges, "u", "v", by=lambda u, v: d[u, v])
    s, t, greatest = proof.minimum(edges, "s", "t", by=lambda s, t: -d[s, t])
    short, long = proof.have(shortest(d, u, v), least), proof.have(longest(d, s, t), greatest)
    both = proof.have(an_edge(d, shortest), short), proof.have(an_edge(d, longest), long)
    return proof.conclude(proof.goal, *both)


def compares_alike(d, c, x):
    def alike(i, j):
        return ((d[i, j] <= x) == ((c * d)[i, j] <= c * x)) & ((x <= d[i, j]) == (c * x <= (c * d)[i, j]))

    return all_pairs(alike)


@theorem(goal=forall(DISTANCE, POSITIVE, REAL, compares_alike))
def scaling_keeps_order(proof):
    """Each distance compares with x as it does once both are scaled."""
    return proof.conclude(proof.goal, proof.have(compares_alike(*proof.fix(proof.goal, "d", "c", "x"))))


def one_odd_edge(proof, name, x, y, odd, otherwise):
    """A distance function in which only the edge from x to y stands out."""

    def entry(i, j):
        return cases(((i == x) & (j == y) | (i == y) & (j == x), odd), otherwise=otherwise)

    return proof.distance(name, entry)


# A relative rule picks the shortest or the longest edge (u, v), and gives the finest partition that is
# allowed(d, u, v, ...). What follows serves every such rule.


def relative(kind, allowed, d, p):
    return exists(POINT, POINT, lambda u, v: kind(d, u, v) & finest(lambda q: allowed(d, u, v, q), p))


def relative_output(proof, rule, d, rival):
    """The edge that the rule picks on d, and how its output there compares with a rival."""
    u, v, output = proof.obtain(proof.instance(rule, d), "u", "v")
    return u, v, proof.instance(output, rival)


def define_relative_rule(proof, kind, allowed):
    """A function that follows the rule, and the fact that it does."""

    def fits(d, p):
        return relative(kind, allowed, d, p)

    each = forall(DISTANCE, lambda d: exists(PARTITION, lambda p: fits(d, p)))
    (d,) = proof.fix(each, "d")
    u, v, picked = proof.obtain(proof.have(an_edge(d, kind), proof.instance(extremes_exist, d)), "u", "v")
    p, p_is = take_finest(proof, lambda q: allowed(d, u, v, q))
    p_fits = proof.have(fits(d, p), picked, p_is, witness=(u, v))
    found = proof.have(exists(PARTITION, lambda p: fits(d, p)), p_fits, witness=[p])
    return proof.function("f", fits, proof.conclude(each, found))


def ignores_scale(proof, f, rule, kind, share):
    """A rule that stops at a share of the edge it picks is scale-invariant: that edge grows with the rest."""
    invariant = satisfies(f, scale_invariance)
    d, c = proof.fix(invariant, "d", "c")
    u, v, before = relative_output(proof, rule, d, f(c * d))
    s, t, after = relative_output(proof, rule, c * d, f(d))
    order = proof.instance(scaling_keeps_order, d, c, d[s, t])
    picked = proof.have(kind(d, s, t), after, order)
    equal = proof.have(d[u, v] == d[s, t], before, picked)
    bound = proof.have(c * (share * d[u, v]) == share * (c * d)[s, t], equal)
    same_edges = proof.instance(scaling_keeps_order, d, c, share * d[u, v])
    return proof.conclude(invariant, proof.have(f(c * d) == f(d), before, after, equal, bound, same_edges))


if __name__ == "__main__":
    from axiomatics.cli.prove import main

    main(__file__)
