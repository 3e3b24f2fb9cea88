"""Dunn's index, given by its specification, has the four axioms for measures and is strictly rich.

This shows for every n, by the kernel alone and without `check`, that these axioms can be met together.
"""

import operator

from axiomatics.proofs.linkage import scaling_keeps_order
from axiomatics.proofs.richness_lemma import beats_all, levels, richness_lemma, scores_planted

from axiomatics.axioms import (
    DISTANCE,
    PARTITION,
    POINT,
    POSITIVE,
    REAL,
    all_pairs,
    axiom,
    definition,
    exists,
    forall,
    implies,
    renamed,
    together,
    trivial,
)
from axiomatics.axioms.measures import (
    consistency,
    isomorphism_invariance,
    richness,
    scale_invariance,
    strict_richness,
)
from axiomatics.catalog.measures import dunn
from axiomatics.logic import MEASURE, all_of, ratio, satisfies, theorem

FIVE = scale_invariance, consistency, richness, isomorphism_invariance, strict_richness


def between(d, p, a):
    return exists(POINT, POINT, lambda u, v: ~together(p, u, v) & (d[u, v] == a))


def within(d, p, b):
    return exists(POINT, POINT, lambda s, t: together(p, s, t) & (d[s, t] == b))


@definition
def extremes(d, p, a, b):
    """The least distance between clusters is a, and the greatest within a cluster is b."""
    apart = all_pairs(lambda i, j: implies(~together(p, i, j), a <= d[i, j]))
    close = all_pairs(lambda i, j: implies(together(p, i, j), d[i, j] <= b))
    return between(d, p, a) & within(d, p, b) & apart & close


def has_extremes(d, p):
    return exists(POSITIVE, POSITIVE, lambda a, b: extremes(d, p, a, b))


@axiom(of="measures")
def dunn_rule(m):
    """The score is a / b, and higher is better."""

    def holds(d, p, a, b):
        return implies(extremes(d, p, a, b), (m(d, p) * b == a) & (m.merit(d, p) == m(d, p)))

    return forall(DISTANCE, PARTITION, POSITIVE, POSITIVE, holds)


def the_index(claim):
    return forall(MEASURE, lambda m: implies(satisfies(m, dunn_rule), claim(m)))


@theorem(goal=forall(DISTANCE, PARTITION, lambda d, p: implies(~trivial(p), has_extremes(d, p))))
def extremes_exist(proof):
    """A non-trivial partition has a closest pair between clusters, and a farthest pair within one."""
    d, p, non_trivial = proof.given(proof.goal, "d", "p")
    apart = proof.have(exists(POINT, POINT, lambda u, v: ~together(p, u, v)), non_trivial)
    close = proof.have(exists(POINT, POINT, lambda s, t: (s != t) & together(p, s, t)), non_trivial)
    u, v, closest = proof.minimum(apart, "u", "v", by=lambda u, v: d[u, v])
    s, t, farthest = proof.minimum(close, "s", "t", by=lambda s, t: -d[s, t])
    found = proof.have(has_extremes(d, p), closest, farthest, witness=(d[u, v], d[s, t]))
    return proof.conclude(proof.goal, found)


def take_extremes(proof, d, p, *by):
    return proof.obtain(proof.apply(proof.instance(extremes_exist, d, p), *by), "a", "b")


def score(proof, m, rule, d, p, a, b, *by):
    """The score is a / b, if the cited facts show a and b to be the extremes."""
    shown = proof.have(all_of([a > 0, b > 0, extremes(d, p, a, b)]), *by)
    claim = (m(d, p) * b == a) & (m.merit(d, p) == m(d, p))
    return proof.have(claim, proof.instance(rule, d, p, a, b), shown)


@theorem(goal=the_index(lambda m: satisfies(m, scale_invariance)))
def scale_invariant(proof):
    """Scaling multiplies both extremes alike."""
    m, rule = proof.given(proof.goal, "m")
    invariant = satisfies(m, scale_invariance)
    d, p, c, defined = proof.given(invariant, "d", "p", "c")
    a, b, found = take_extremes(proof, d, p, defined)
    before = score(proof, m, rule, d, p, a, b, found)
    order = [proof.instance(scaling_keeps_order, d, c, x) for x in (a, b)]
    positive = proof.have((c * a > 0) & (c * b > 0))
    after = score(proof, m, rule, c * d, p, c * a, c * b, found, positive, *order)
    kept = proof.have(m(c * d, p) == m(d, p), before, after)
    return proof.conclude(proof.goal, proof.conclude(invariant, kept))


@theorem(goal=the_index(lambda m: satisfies(m, consistency)))
def consistent(proof):
    """A transformation does not lower a, and does not raise b."""
    m, rule = proof.given(proof.goal, "m")
    goal = satisfies(m, consistency)
    d, p, e, moved = proof.given(goal, "d", "p", "e")
    (a, b, old), (a2, b2, new) = take_extremes(proof, d, p, moved), take_extremes(proof, e, p, moved)
    ordered = proof.have((a <= a2) & (b2 <= b), old, new, moved)
    scores = score(proof, m, rule, d, p, a, b, old), score(proof, m, rule, e, p, a2, b2, new)
    no_worse = proof.have(m.merit(e, p) >= m.merit(d, p), ordered, *scores)
    return proof.conclude(proof.goal, proof.conclude(goal, no_worse))


@theorem(goal=the_index(lambda m: satisfies(m, isomorphism_invariance)))
def isomorphism_invariant(proof):
    """The two extreme pairs are still there under their new names."""
    m, rule = proof.given(proof.goal, "m")
    invariant = satisfies(m, isomorphism_invariance)
    d, p, names, defined = proof.given(invariant, "d", "p", "names")
    e, q = renamed(d, names), renamed(p, names)
    a, b, found = take_extremes(proof, d, p, defined)

    def still(attained, x):
        i, j, pair = proof.obtain(proof.have(attained(d, p, x), found), "i", "j")
        return proof.have(attained(e, q, x), pair, witness=(renamed(i, names), renamed(j, names)))

    before = score(proof, m, rule, d, p, a, b, found)
    after = score(proof, m, rule, e, q, a, b, found, still(between, a), still(within, b))
    kept = proof.have(m(e, q) == m(d, p), before, after)
    return proof.conclude(proof.goal, proof.conclude(invariant, kept))


@theorem(goal=the_index(lambda m: satisfies(m, richness)))
def rich(proof):
    """Each planted partition scores 2, so the richness lemma applies."""
    m, rule = proof.given(proof.goal, "m")
    level = scores_planted(m, 2)
    d, p, is_planted = proof.given(level, "d", "p")
    always_two = proof.conclude(level, score(proof, m, rule, d, p, 2, 1, is_planted))
    lemmas = proof.instance(richness_lemma, m, 2), proof.instance(consistent, m)
    return proof.conclude(proof.goal, proof.have(satisfies(m, richness), *lemmas, always_two, rule))


@theorem(goal=the_index(lambda m: satisfies(m, strict_richness)))
def strictly_rich(proof):
    """A planted partition scores 2. Any other splits a pair at 1 or joins one at 2, and scores at most 1."""
    m, rule = proof.given(proof.goal, "m")
    goal = satisfies(m, strict_richness)
    p, non_trivial = proof.given(goal, "p")
    d, d_is = proof.distance("d", levels(p))
    own = score(proof, m, rule, d, p, 2, 1, d_is, non_trivial)

    best = beats_all(m, d, p, by=operator.gt)
    q, competes = proof.given(best, "q")
    a, b, found = take_extremes(proof, d, q, competes)
    poor = proof.have(a <= b, found, d_is, competes)
    beaten = proof.have(m.merit(d, p) > m.merit(d, q), own, poor, score(proof, m, rule, d, q, a, b, found))

    wins = exists(DISTANCE, lambda d: m.defined(d, p) & beats_all(m, d, p, by=operator.gt))
    found = proof.have(wins, own, proof.conclude(best, beaten), witness=[d])
    return proof.conclude(proof.goal, proof.conclude(goal, found))


def fits(d, p, x):
    return forall(POSITIVE, POSITIVE, lambda a, b: implies(extremes(d, p, a, b), x * b == a))


def has_a_score(d, p):
    return exists(REAL, lambda x: fits(d, p, x))


@theorem(goal=exists(MEASURE, lambda m: satisfies(m, dunn_rule)))
def index_exists(proof):
    """The extremes are unique, so their ratio defines a measure."""
    each = forall(DISTANCE, PARTITION, lambda d, p: implies(~trivial(p), has_a_score(d, p)))
    d, p, non_trivial = proof.given(each, "d", "p")
    a, b, found = take_extremes(proof, d, p, non_trivial)
    its_ratio = fits(d, p, ratio(a, b))
    a2, b2, again = proof.given(its_ratio, "a", "b")
    unique = proof.have((a2 == a) & (b2 == b), found, again)
    fitting = proof.conclude(its_ratio, proof.have(ratio(a, b) * b2 == a2, unique))
    always = proof.conclude(each, proof.have(has_a_score(d, p), fitting, witness=[ratio(a, b)]))
    m, m_is = proof.measure("m", fits, always, better="higher")

    rule = satisfies(m, dunn_rule)
    d, p, a, b, found = proof.given(rule, "d", "p", "a", "b")
    scored = proof.apply(proof.instance(m_is, d, p), found)
    return proof.have(proof.goal, proof.conclude(rule, proof.instance(scored, a, b)), witness=[m])


@theorem(goal=exists(MEASURE, lambda m: satisfies(m, *FIVE)))
def all_five_together(proof):
    """Some measure satisfies the four axioms and is strictly rich."""
    m, rule = proof.obtain(proof.lemma(index_exists), "m")
    parts = scale_invariant, consistent, rich, isomorphism_invariant, strictly_rich
    return proof.have(proof.goal, rule, *(proof.instance(part, m) for part in parts), witness=[m])


@theorem(goal=satisfies(dunn, dunn_rule), n=range(3, 5))
def in_the_catalogue(proof):
    """The code of dunn meets the specification."""
    return proof.holds(dunn, dunn_rule)


if __name__ == "__main__":
    from axiomatics.cli.prove import main

    main(__file__)
