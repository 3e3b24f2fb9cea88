"""A consistent measure is rich if it gives one and the same score to every planted partition."""

import operator

from axiomatics.axioms import (
    DISTANCE,
    PARTITION,
    REAL,
    all_pairs,
    definition,
    exists,
    forall,
    implies,
    together,
    transformation,
    trivial,
)
from axiomatics.axioms.measures import consistency, richness
from axiomatics.logic import MEASURE, cases, satisfies, theorem


def levels(p):
    return lambda i, j: cases((together(p, i, j), 1), otherwise=2)


@definition
def planted(d, p):
    """Distances are 1 within the clusters of p, and 2 between them."""
    return all_pairs(lambda i, j: d[i, j] == levels(p)(i, j))


@definition
def scores_planted(m, c):
    """m gives the score c to each non-trivial partition, on the distances in which it is planted."""
    return forall(DISTANCE, PARTITION, lambda d, p: implies(~trivial(p) & planted(d, p), m(d, p) == c))


def beats_all(m, d, p, by=operator.ge):
    def beats(q):
        return implies((q != p) & m.defined(d, q), by(m.merit(d, p), m.merit(d, q)))

    return forall(PARTITION, beats)


def is_rich_if_level(m, c):
    return implies(satisfies(m, consistency) & scores_planted(m, c), satisfies(m, richness))


@theorem(goal=forall(MEASURE, REAL, is_rich_if_level), metrics=True)
def richness_lemma(proof):
    """Where p is planted, a rival q scores no better than where q is planted, which is as well as p does."""
    m, c, given = proof.given(proof.goal, "m", "c")
    consistent, level = proof.have(satisfies(m, consistency), given), proof.have(scores_planted(m, c), given)
    rich = satisfies(m, richness)
    p, non_trivial = proof.given(rich, "p")
    d, d_is = proof.distance("d", levels(p))
    own = proof.have(m(d, p) == c, proof.instance(level, d, p), non_trivial, d_is)

    best = beats_all(m, d, p)
    q, competes = proof.given(best, "q")
    e, e_is = proof.distance("e", levels(q))
    other = proof.have(m(e, q) == c, proof.instance(level, e, q), competes, e_is)
    moved = proof.have(transformation(d, e, q), d_is, e_is, why="e is 1 within, and 2 between")
    gains = m.merit(e, q) >= m.merit(d, q)
    no_worse = proof.have(gains, proof.instance(consistent, d, q, e), moved, competes, other)
    beaten = proof.have(m.merit(d, p) >= m.merit(d, q), no_worse, own, other)

    wins = exists(DISTANCE, lambda d: m.defined(d, p) & beats_all(m, d, p))
    found = proof.have(wins, own, proof.conclude(best, beaten), witness=[d])
    return proof.conclude(proof.goal, proof.conclude(rich, found))


if __name__ == "__main__":
    from axiomatics.cli.prove import main

    main(__file__)
