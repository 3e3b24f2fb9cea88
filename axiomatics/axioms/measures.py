"""Axioms for quality measures, after Ackerman and Ben-David (2008).

A partition competes only where its score is defined, which a trivial partition's never is.
"""

from collections.abc import Callable

from axiomatics.axioms.language import (
    DISTANCE,
    PARTITION,
    POSITIVE,
    RENAMING,
    Measure,
    axiom,
    exists,
    forall,
    implies,
    refines,
    renamed,
    transformation,
    trivial,
)
from axiomatics.axioms.terms import Term


def _each_wins(m: Measure, beats: Callable[[Term, Term], Term]) -> Term:
    def wins(d: Term, p: Term) -> Term:
        return m.defined(d, p) & forall(
            PARTITION, lambda q: implies((q != p) & m.defined(d, q), beats(m.merit(d, p), m.merit(d, q)))
        )

    return forall(PARTITION, lambda p: implies(~trivial(p), exists(DISTANCE, lambda d: wins(d, p))))


def _prefers(m: Measure, related: Callable[[Term, Term], Term]) -> Term:
    def holds(d: Term, p: Term) -> Term:
        def rival(q: Term) -> Term:
            return (q != p) & related(q, p) & ~trivial(q)

        better_one = exists(PARTITION, lambda q: rival(q) & (m.merit(d, q) > m.merit(d, p)))
        return implies(m.defined(d, p) & exists(PARTITION, rival), better_one)

    return forall(DISTANCE, PARTITION, holds)


def _keeps_score(m: Measure, d: Term, p: Term, e: Term, q: Term) -> Term:
    return implies(m.defined(d, p) & m.defined(e, q), m(e, q) == m(d, p))


@axiom(of="measures", name="scale-invariance")
def scale_invariance(m: Measure) -> Term:
    """Multiplying all distances by one positive number keeps the score."""
    return forall(DISTANCE, PARTITION, POSITIVE, lambda d, p, alpha: _keeps_score(m, d, p, alpha * d, p))


@axiom(of="measures", name="consistency")
def consistency(m: Measure) -> Term:
    """Shrinking distances within clusters and stretching those between never makes the score worse."""

    def holds(d: Term, p: Term, e: Term) -> Term:
        allowed = transformation(d, e, p) & m.defined(d, p) & m.defined(e, p)
        return implies(allowed, m.merit(e, p) >= m.merit(d, p))

    return forall(DISTANCE, PARTITION, DISTANCE, holds)


@axiom(of="measures", name="richness")
def richness(m: Measure) -> Term:
    """Every non-trivial partition scores best, perhaps with others, for some distances."""
    return _each_wins(m, lambda own, other: own >= other)


@axiom(of="measures", name="isomorphism-invariance")
def isomorphism_invariance(m: Measure) -> Term:
    """Renaming the points in the distances and the partition together keeps the score."""

    def holds(d: Term, p: Term, renaming: Term) -> Term:
        return _keeps_score(m, d, p, renamed(d, renaming), renamed(p, renaming))

    return forall(DISTANCE, PARTITION, RENAMING, holds)


@axiom(of="measures", name="strict-richness")
def strict_richness(m: Measure) -> Term:
    """Every non-trivial partition is the only best one for some distances."""
    return _each_wins(m, lambda own, other: own > other)


@axiom(of="measures", name="non-negativity")
def non_negativity(m: Measure) -> Term:
    """The score is never negative."""
    return forall(DISTANCE, PARTITION, lambda d, p: implies(m.defined(d, p), m(d, p) >= 0))


@axiom(of="measures", name="refinement-preferring")
def refinement_preferring(m: Measure) -> Term:
    """A partition that has a non-trivial proper refinement has one that scores strictly better."""
    return _prefers(m, refines)


@axiom(of="measures", name="coarsening-preferring")
def coarsening_preferring(m: Measure) -> Term:
    """A partition that has a non-trivial proper coarsening has one that scores strictly better."""
    return _prefers(m, lambda q, p: refines(p, q))
