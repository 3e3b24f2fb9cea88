"""Axioms for indices that compare two partitions, after Gösgens, Tikhonov and Prokhorenkova (2021).

Each asks something only where the index is defined. The first argument of `v` is the reference.
"""

from collections.abc import Callable

from axiomatics.axioms.language import (
    LABELLING,
    PARTITION,
    RENAMING,
    Comparison,
    axiom,
    forall,
    grouped,
    implies,
    improves,
    renamed,
    shuffled,
    trivial,
)
from axiomatics.axioms.terms import Term


def _same_score(v: Comparison, a: Term, b: Term, x: Term, y: Term) -> Term:
    return implies(v.defined(a, b) & v.defined(x, y), v(a, b) == v(x, y))


def _maximal_agreement(v: Comparison) -> Term:
    def falls_short(a: Term, b: Term) -> Term:
        return implies((a != b) & v.defined(a, b) & v.defined(a, a), v.merit(a, b) < v.merit(a, a))

    one_constant = forall(PARTITION, PARTITION, lambda a, b: _same_score(v, a, a, b, b))
    return one_constant & forall(PARTITION, PARTITION, falls_short)


def _symmetry(v: Comparison) -> Term:
    return forall(PARTITION, PARTITION, lambda a, b: _same_score(v, a, b, b, a))


def _triangle_inequality(v: Comparison) -> Term:
    def holds(a: Term, b: Term, c: Term) -> Term:
        defined = v.defined(a, b) & v.defined(b, c) & v.defined(a, c) & v.defined(b, b)
        return implies(defined, v.merit(a, b) + v.merit(b, c) <= v.merit(a, c) + v.merit(b, b))

    return forall(PARTITION, PARTITION, PARTITION, holds)


def _rewards_improvement(v: Comparison, beats: Callable[[Term, Term], Term]) -> Term:
    def in_order(pair: Callable[[Term, Term], tuple[Term, Term]]) -> Term:
        def holds(a: Term, b: Term, c: Term) -> Term:
            before, after = pair(a, b), pair(a, c)
            given = ~trivial(a) & improves(c, b, a) & v.defined(*before) & v.defined(*after)
            return implies(given, beats(v.merit(*after), v.merit(*before)))

        return forall(PARTITION, PARTITION, PARTITION, holds)

    return in_order(lambda a, b: (a, b)) & in_order(lambda a, b: (b, a))


@axiom(of="comparisons", name="maximal-agreement")
def maximal_agreement(v: Comparison) -> Term:
    """Equal partitions always get the same score, and different ones get a worse score."""
    return _maximal_agreement(v)


@axiom(of="comparisons", name="symmetry")
def symmetry(v: Comparison) -> Term:
    """Exchanging the two partitions keeps the score."""
    return _symmetry(v)


@axiom(of="comparisons", name="distance")
def distance(v: Comparison) -> Term:
    """How far the score falls short of that of equal partitions is a metric on partitions."""
    return _maximal_agreement(v) & _symmetry(v) & _triangle_inequality(v)


@axiom(of="comparisons", name="monotonicity")
def monotonicity(v: Comparison) -> Term:
    """Mending some disagreements with a non-trivial partition, and making no new one, improves the score."""
    return _rewards_improvement(v, lambda after, before: after > before)


@axiom(of="comparisons", name="constant-baseline")
def constant_baseline(v: Comparison) -> Term:
    """The mean score of a shuffled partition is the same for all cluster sizes and non-trivial references."""

    def holds(a: Term, b: Term, a2: Term, b2: Term) -> Term:
        first, second = (a, shuffled(b)), (a2, shuffled(b2))
        given = ~trivial(a) & ~trivial(a2) & v.defined(*first) & v.defined(*second)
        return implies(given, v(*first) == v(*second))

    return forall(PARTITION, PARTITION, PARTITION, PARTITION, holds)


@axiom(of="comparisons", name="weak-monotonicity")
def weak_monotonicity(v: Comparison) -> Term:
    """Mending some disagreements with a non-trivial partition, and making no new one, never does harm."""
    return _rewards_improvement(v, lambda after, before: after >= before)


@axiom(of="comparisons", name="triangle-inequality")
def triangle_inequality(v: Comparison) -> Term:
    """The scores of a with b and of b with c are together no better than those of a with c and b with b."""
    return _triangle_inequality(v)


@axiom(of="comparisons", name="isomorphism-invariance")
def isomorphism_invariance(v: Comparison) -> Term:
    """Renaming the points in both partitions together, or renumbering their clusters, keeps the score."""

    def ignores_points(a: Term, b: Term, renaming: Term) -> Term:
        return _same_score(v, a, b, renamed(a, renaming), renamed(b, renaming))

    ignores_labels = forall(LABELLING, LABELLING, lambda a, b: _same_score(v, a, b, grouped(a), grouped(b)))
    return forall(PARTITION, PARTITION, RENAMING, ignores_points) & ignores_labels
