"""A scale-invariant, rich and weakly consistent function exists from n = 3, and not at n = 2.

The function joins the shortest edges, unless all edges are equally long.
"""

from axiomatics.proofs.linkage import (
    define_relative_rule,
    ignores_scale,
    joins,
    longest,
    one_odd_edge,
    relative,
    relative_output,
    shortest,
)

from axiomatics.axioms import DISTANCE, all_pairs, axiom, exists, forall, implies, refines, together
from axiomatics.axioms.functions import reaches, richness, scale_invariance, weak_consistency
from axiomatics.catalog.functions import shortest_edges
from axiomatics.logic import FALSE, FUNCTION, cases, literal, ratio, same, satisfies, theorem

THREE = scale_invariance, richness, weak_consistency


def allowed(d, u, v, p):
    """p joins every edge as short as (u, v), unless no edge is longer."""
    return longest(d, u, v) | joins(d, d[u, v], p)


@axiom(of="functions")
def shortest_edges_rule(f):
    """f gives the components of the shortest edges, or the singletons if all edges are equally long."""
    return forall(DISTANCE, lambda d: relative(shortest, allowed, d, f(d)))


def the_rule_has(wanted):
    return forall(FUNCTION, lambda f: implies(satisfies(f, shortest_edges_rule), satisfies(f, wanted)))


@theorem(goal=the_rule_has(scale_invariance))
def scale_invariant(proof):
    """The rule is scale-invariant."""
    f, rule = proof.given(proof.goal, "f")
    return proof.conclude(proof.goal, ignores_scale(proof, f, rule, shortest, 1))


@theorem(goal=the_rule_has(richness), least=3)
def rich(proof):
    """From n = 3 it is rich. The single cluster needs one long edge, whose ends a third point links."""
    f, rule = proof.given(proof.goal, "f")
    each = satisfies(f, richness)
    (p,) = proof.fix(each, "p")
    x, y, _, three = proof.points("x", "y", "z")
    e, e_is = one_odd_edge(proof, "e", x, y, odd=2, otherwise=1)
    *_, on_e = proof.obtain(proof.instance(rule, e), "u", "v")
    linked = proof.have(all_pairs(lambda i, j: together(f(e), i, j)), on_e, e_is, three)
    missed = proof.suppose(~reaches(f, p))
    split = proof.have(~all_pairs(lambda i, j: together(p, i, j)), proof.instance(missed, e), linked)

    d, d_is = proof.distance("d", lambda i, j: cases((together(p, i, j), 1), otherwise=2))
    *_, on_d = relative_output(proof, rule, d, p)
    reached = proof.have(reaches(f, p), proof.have(f(d) == p, on_d, d_is, split), witness=[d])
    return proof.conclude(proof.goal, proof.conclude(each, reached))


@theorem(goal=the_rule_has(weak_consistency))
def weakly_consistent(proof):
    """The singletons refine everything. From any other output, the shortest edges stay within clusters."""
    f, rule = proof.given(proof.goal, "f")
    consistent = satisfies(f, weak_consistency)
    d, e, moved = proof.given(consistent, "d", "e")
    u, v, before = relative_output(proof, rule, d, f(e))
    s, t, after = relative_output(proof, rule, e, f(d))
    all_equal = proof.have(implies(longest(d, u, v), refines(f(d), f(e))), before)
    lower = proof.have(longest(d, u, v) | (e[s, t] <= d[u, v]), before, after, moved)
    otherwise = proof.have(longest(d, u, v) | refines(f(e), f(d)), before, after, moved, lower)
    return proof.conclude(proof.goal, proof.conclude(consistent, all_equal, otherwise))


@theorem(goal=exists(FUNCTION, lambda f: satisfies(f, shortest_edges_rule, *THREE)), least=3)
def all_three_together(proof):
    """From n = 3, some function follows the rule, and so satisfies all three axioms."""
    f, rule = define_relative_rule(proof, shortest, allowed)
    parts = [proof.instance(part, f) for part in (scale_invariant, rich, weakly_consistent)]
    return proof.have(proof.goal, rule, *parts, witness=[f])


@theorem(goal=FALSE, n=2)
def not_on_two_points(proof):
    """On two points no function is even scale-invariant and rich."""
    invariant, rich = proof.assume(scale_invariance), proof.assume(richness)
    d, merges = proof.obtain(proof.instance(rich, "0,1"), "d")
    e, splits = proof.obtain(proof.instance(rich, "0|1"), "e")
    pair = literal(0), literal(1)
    alpha, alpha_is = proof.positive("α", ratio(e[pair], d[pair]))
    multiple = proof.have(same(alpha * d, e), alpha_is, why="there is only one distance")
    return proof.have(FALSE, proof.instance(invariant, d, alpha), multiple, merges, splits)


@theorem(goal=satisfies(shortest_edges, shortest_edges_rule, *THREE), n=range(3, 5))
def in_the_catalogue(proof):
    """The code of shortest-edges meets the specification, and `check` agrees about its axioms."""
    return proof.holds(shortest_edges, shortest_edges_rule, *THREE)


# Other scripts may use the theorem about the code as a lemma under this name.
from_three_points = in_the_catalogue


if __name__ == "__main__":
    from axiomatics.cli.prove import main

    main(__file__)
