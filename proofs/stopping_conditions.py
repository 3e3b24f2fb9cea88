"""Each stopping rule of single linkage has two of Kleinberg's axioms and lacks the third, at every parameter.

A rule is given by a specification. Some function meets it, and whatever meets it has those two axioms and
not the third. The last theorem of each group ties the specification to the catalogue's code.
"""

from axiomatics.proofs import kruskal
from axiomatics.proofs.linkage import (
    components,
    components_exist,
    define_relative_rule,
    ignores_scale,
    joins,
    longest,
    one_odd_edge,
    relative,
    relative_output,
)

from axiomatics.axioms import (
    COUNT,
    DISTANCE,
    PARTITION,
    POSITIVE,
    all_pairs,
    axiom,
    definition,
    exists,
    forall,
    implies,
    refines,
    size,
    together,
    transformation,
)
from axiomatics.axioms.functions import consistency, reaches, richness, scale_invariance
from axiomatics.catalog.functions import single_linkage, single_linkage_scale, single_linkage_threshold
from axiomatics.logic import FUNCTION, cases, satisfies, theorem


def has(wanted):
    return lambda f: satisfies(f, wanted)


def lacks(wanted):
    return lambda f: ~satisfies(f, wanted)


def profile(code, held, lacked):
    return satisfies(code, *held) & ~satisfies(code, lacked)


def checked(proof, code, held, lacked):
    return proof.collect(proof.holds(code, *held), proof.fails(code, lacked))


# Stopping at k clusters


@definition
def k_rule(f, k):
    """f gives the stage of Kruskal's algorithm that has k clusters."""
    return forall(DISTANCE, lambda d: kruskal.stage(d, f(d)) & (size(f(d)) == k))


def each_k_rule(claim):
    return forall(FUNCTION, COUNT, lambda f, k: implies(k_rule(f, k), claim(f)))


@theorem(goal=forall(COUNT, lambda k: exists(FUNCTION, lambda f: k_rule(f, k))))
def k_rule_exists(proof):
    """For every k from 1 to n, some function stops at k clusters."""
    (k,) = proof.fix(proof.goal, "k")
    each = forall(DISTANCE, lambda d: kruskal.some_stage(d, lambda p: size(p) == k))
    (d,) = proof.fix(each, "d")
    always = proof.conclude(each, proof.instance(kruskal.every_size, d, k))
    f, f_is = proof.function("f", lambda d, p: kruskal.stage(d, p) & (size(p) == k), always)
    return proof.conclude(proof.goal, proof.have(exists(FUNCTION, lambda f: k_rule(f, k)), f_is, witness=[f]))


@theorem(goal=each_k_rule(has(scale_invariance)))
def k_rule_is_scale_invariant(proof):
    """Stopping at k clusters is scale-invariant."""
    f, _, rule = proof.given(proof.goal, "f", "k")
    invariant = satisfies(f, scale_invariance)
    d, c = proof.fix(invariant, "d", "c")
    outputs = proof.instance(rule, d), proof.instance(rule, c * d)
    still = proof.have(kruskal.stage(c * d, f(d)), proof.instance(kruskal.scaled, d, f(d), c), *outputs)
    unique = proof.instance(kruskal.transformed, c * d, c * d, f(d), f(c * d))
    kept = proof.have(f(c * d) == f(d), unique, still, *outputs, why="changing nothing is a transformation")
    return proof.conclude(proof.goal, proof.conclude(invariant, kept))


@theorem(goal=each_k_rule(has(consistency)))
def k_rule_is_consistent(proof):
    """Stopping at k clusters is consistent."""
    f, _, rule = proof.given(proof.goal, "f", "k")
    consistent = satisfies(f, consistency)
    d, e, moved = proof.given(consistent, "d", "e")
    outputs = proof.instance(rule, d), proof.instance(rule, e)
    kept = proof.have(f(e) == f(d), proof.instance(kruskal.transformed, d, e, f(d), f(e)), moved, *outputs)
    return proof.conclude(proof.goal, proof.conclude(consistent, kept))


@theorem(goal=each_k_rule(lacks(richness)))
def k_rule_is_not_rich(proof):
    """It cannot give both the singletons and the single cluster."""
    f, k, rule = proof.given(proof.goal, "f", "k")
    rich = proof.suppose(satisfies(f, richness))

    def has_k_clusters(p):
        d, gives = proof.obtain(proof.instance(rich, p), "d")
        return proof.have(size(p) == k, gives, proof.instance(rule, d))

    singletons, apart = proof.partition("singletons", lambda i, j: i == j)
    whole, joined = proof.partition("whole", lambda i, j: True)
    _, _, two = proof.points("x", "y")
    finer = proof.have(refines(singletons, whole) & (singletons != whole), apart, joined, two)
    more = proof.have(size(singletons) > size(whole), finer, proof.counting("refinement", singletons, whole))
    return proof.conclude(proof.goal, more, has_k_clusters(singletons), has_k_clusters(whole))


@axiom(of="functions", name="k-rule-at-every-k")
def k_rule_at_every_k(f):
    return forall(DISTANCE, COUNT, lambda d, k: kruskal.stage(d, f(d, k=k)) & (size(f(d, k=k)) == k))


K_CODE = single_linkage, (k_rule_at_every_k, scale_invariance, consistency), richness


@theorem(goal=profile(*K_CODE), n=range(3, 5))
def k_rule_in_the_catalogue(proof):
    """The code of single-linkage meets the specification, and `check` agrees about its axioms."""
    return checked(proof, *K_CODE)


# Stopping at a distance r


@definition
def threshold_rule(f, r):
    """f gives the components of the edges of length at most r."""
    return forall(DISTANCE, lambda d: components(d, r, f(d)))


def each_threshold_rule(claim):
    return forall(FUNCTION, POSITIVE, lambda f, r: implies(threshold_rule(f, r), claim(f)))


def output(proof, rule, d, rival):
    return proof.instance(proof.instance(rule, d), rival)


@theorem(goal=forall(POSITIVE, lambda r: exists(FUNCTION, lambda f: threshold_rule(f, r))))
def threshold_rule_exists(proof):
    """For every r > 0, some function stops at the distance r."""
    (r,) = proof.fix(proof.goal, "r")
    each = forall(DISTANCE, lambda d: exists(PARTITION, lambda p: components(d, r, p)))
    (d,) = proof.fix(each, "d")
    always = proof.conclude(each, proof.instance(components_exist, d, r))
    f, f_is = proof.function("f", lambda d, p: components(d, r, p), always)
    found = proof.have(exists(FUNCTION, lambda f: threshold_rule(f, r)), f_is, witness=[f])
    return proof.conclude(proof.goal, found)


@theorem(goal=each_threshold_rule(has(richness)))
def threshold_rule_is_rich(proof):
    """Stopping at the distance r is rich."""
    f, r, rule = proof.given(proof.goal, "f", "r")
    rich = satisfies(f, richness)
    (p,) = proof.fix(rich, "p")
    d, d_is = proof.distance("d", lambda i, j: cases((together(p, i, j), r), otherwise=2 * r))
    gives = proof.have(f(d) == p, output(proof, rule, d, p), d_is)
    return proof.conclude(proof.goal, proof.conclude(rich, proof.have(reaches(f, p), gives, witness=[d])))


@theorem(goal=each_threshold_rule(has(consistency)))
def threshold_rule_is_consistent(proof):
    """Stopping at the distance r is consistent."""
    f, _, rule = proof.given(proof.goal, "f", "r")
    consistent = satisfies(f, consistency)
    d, e, moved = proof.given(consistent, "d", "e")
    outputs = output(proof, rule, d, f(e)), output(proof, rule, e, f(d))
    finer = proof.have(refines(f(e), f(d)), *outputs, moved, why="no edge appears between clusters")
    coarser = proof.have(refines(f(d), f(e)), *outputs, moved, why="no edge vanishes within them")
    return proof.conclude(proof.goal, proof.conclude(consistent, finer, coarser))


@theorem(goal=each_threshold_rule(lacks(scale_invariance)))
def threshold_rule_is_not_scale_invariant(proof):
    """Points that are all r apart form one cluster, and singletons once the distances are doubled."""
    f, r, rule = proof.given(proof.goal, "f", "r")
    d, d_is = proof.distance("d", lambda i, j: r)
    singletons, apart = proof.partition("singletons", lambda i, j: i == j)
    outputs = proof.instance(rule, d), output(proof, rule, 2 * d, singletons)
    _, _, two = proof.points("x", "y")
    differ = proof.have(f(2 * d) != f(d), *outputs, d_is, apart, two)
    return proof.conclude(proof.goal, proof.have(~satisfies(f, scale_invariance), differ, witness=(d, 2)))


@axiom(of="functions", name="threshold-rule-at-2")
def threshold_rule_at_2(f):
    return threshold_rule(f, 2)


THRESHOLD_CODE = single_linkage_threshold, (threshold_rule_at_2, richness, consistency), scale_invariance


@theorem(goal=profile(*THRESHOLD_CODE), n=range(3, 5))
def threshold_rule_in_the_catalogue(proof):
    """The code of single-linkage-threshold meets the specification, and `check` agrees about its axioms."""
    return checked(proof, *THRESHOLD_CODE)


# Stopping at a share α of the greatest distance


def up_to_share(α):
    return lambda d, u, v, p: joins(d, α * d[u, v], p)


@definition
def scale_rule(f, α):
    """f gives the components of the edges up to α times the longest."""
    return forall(DISTANCE, lambda d: relative(longest, up_to_share(α), d, f(d)))


def each_scale_rule(claim):
    return forall(FUNCTION, POSITIVE, lambda f, α: implies((α < 1) & scale_rule(f, α), claim(f)))


def one_long_edge(proof, f, α, rule):
    """With one edge at 1 and the others at α, a third point links its ends, and all points are together."""
    x, y, _, three = proof.points("x", "y", "z")
    e, e_is = one_odd_edge(proof, "e", x, y, odd=1, otherwise=α)
    u, v, gives = proof.obtain(proof.instance(rule, e), "u", "v")
    top = proof.have(α * e[u, v] == α, proof.have(e[u, v] == 1, gives, e_is, three))
    linked = proof.have(all_pairs(lambda i, j: together(f(e), i, j)), gives, top, e_is, three)
    return e, e_is, linked


@theorem(goal=forall(POSITIVE, lambda α: exists(FUNCTION, lambda f: scale_rule(f, α))))
def scale_rule_exists(proof):
    """For every α > 0, some function stops at α times the greatest distance."""
    (α,) = proof.fix(proof.goal, "α")
    f, f_is = define_relative_rule(proof, longest, up_to_share(α))
    found = proof.have(exists(FUNCTION, lambda f: scale_rule(f, α)), f_is, witness=[f])
    return proof.conclude(proof.goal, found)


@theorem(goal=each_scale_rule(has(scale_invariance)))
def scale_rule_is_scale_invariant(proof):
    """Stopping at a share α < 1 of the greatest distance is scale-invariant."""
    f, α, rule = proof.given(proof.goal, "f", "α")
    return proof.conclude(proof.goal, ignores_scale(proof, f, rule, longest, α))


@theorem(goal=each_scale_rule(has(richness)), least=3)
def scale_rule_is_rich(proof):
    """From n = 3, stopping at a share α < 1 of the greatest distance is rich."""
    f, α, rule = proof.given(proof.goal, "f", "α")
    rich = satisfies(f, richness)
    (p,) = proof.fix(rich, "p")
    e, _, linked = one_long_edge(proof, f, α, rule)
    missed = proof.suppose(~reaches(f, p))
    split = proof.have(~all_pairs(lambda i, j: together(p, i, j)), proof.instance(missed, e), linked)

    d, d_is = proof.distance("d", lambda i, j: cases((together(p, i, j), α), otherwise=1))
    u, v, gives = relative_output(proof, rule, d, p)
    top = proof.have(α * d[u, v] == α, proof.have(d[u, v] == 1, gives, d_is, split))
    reached = proof.have(reaches(f, p), proof.have(f(d) == p, gives, top, d_is), witness=[d])
    return proof.conclude(proof.goal, proof.conclude(rich, reached))


@theorem(goal=each_scale_rule(lacks(consistency)), least=3)
def scale_rule_is_not_consistent(proof):
    """From n = 3: equal distances give singletons, and stretching one of them joins all points."""
    f, α, rule = proof.given(proof.goal, "f", "α")
    d, d_is = proof.distance("d", lambda i, j: α)
    singletons, apart = proof.partition("singletons", lambda i, j: i == j)
    u, v, gives = relative_output(proof, rule, d, singletons)
    low = proof.have(α * d[u, v] < α, proof.have((d[u, v] == α) & (α < 1), gives, d_is))
    splits = proof.have(f(d) == singletons, gives, low, d_is, apart)

    e, e_is, linked = one_long_edge(proof, f, α, rule)
    moved = proof.have(transformation(d, e, f(d)) & (f(e) != f(d)), splits, apart, linked, d_is, e_is, gives)
    return proof.conclude(proof.goal, proof.have(~satisfies(f, consistency), moved, witness=(d, e)))


@axiom(of="functions", name="scale-rule-at-a-half")
def scale_rule_at_a_half(f):
    return scale_rule(f, 0.5)


SCALE_CODE = single_linkage_scale, (scale_rule_at_a_half, scale_invariance, richness), consistency


@theorem(goal=profile(*SCALE_CODE), n=range(3, 5))
def scale_rule_in_the_catalogue(proof):
    """The code of single-linkage-scale meets the specification, and `check` agrees about its axioms."""
    return checked(proof, *SCALE_CODE)


# Other scripts may use the theorems about the code as lemmas under these names.
k_clusters = k_rule_in_the_catalogue
threshold = threshold_rule_in_the_catalogue
scale = scale_rule_in_the_catalogue


if __name__ == "__main__":
    from axiomatics.cli.prove import main

    main(__file__)
