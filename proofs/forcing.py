"""Each partition that a consistent function reaches has a forcing pair (Kleinberg 2002)."""

from axiomatics.axioms import DISTANCE, POSITIVE, conforms, definition, exists, forall, transformation
from axiomatics.axioms.functions import consistency, forcing_pair
from axiomatics.logic import f, theorem


@definition
def forces(a, b, p):
    """f gives p whenever distances are at most a within its clusters and at least b between them."""
    return forcing_pair(f, p, a, b)


def has_forcing_pair(p):
    return exists(POSITIVE, POSITIVE, lambda a, b: (a < b) & forces(a, b, p))


@theorem(goal=forall(DISTANCE, lambda d: has_forcing_pair(f(d))), metrics=True, figure="forcing")
def forcing(proof):
    """If f is consistent, then for every d there are 0 < a < b that force f(d)."""
    consistent = proof.assume(consistency)
    (d,) = proof.fix(proof.goal, "d")
    a, b, bounded = proof.bounds(d, "a", "b")

    forced = forces(a, b, f(d))
    (e,) = proof.fix(forced, "e")
    fits = proof.suppose(conforms(e, f(d), a, b))
    moved = proof.have(transformation(d, e, f(d)), fits, bounded, why="e ≤ a ≤ d within, e ≥ b ≥ d between")
    kept = proof.have(f(e) == f(d), proof.instance(consistent, d, e), moved)

    pair = proof.have(has_forcing_pair(f(d)), proof.conclude(forced, kept), bounded, witness=(a, b))
    return proof.conclude(proof.goal, pair)


if __name__ == "__main__":
    from axiomatics.cli.prove import main

    main(__file__)
