"""Axioms for clustering functions: Kleinberg (2002), and Ackerman, Ben-David and Loker (2010)."""

from collections.abc import Callable
from dataclasses import replace

from axiomatics.axioms.language import (
    COUNT,
    DISTANCE,
    PARTITION,
    POSITIVE,
    RENAMING,
    SUBSET,
    Axiom,
    Function,
    all_pairs,
    axiom,
    conforms,
    exists,
    forall,
    implies,
    inner_transformation,
    member,
    outer_transformation,
    refines,
    renamed,
    restricted,
    same_order,
    size,
    together,
    transformation,
    trivial,
)
from axiomatics.axioms.terms import Term


def reaches(f: Function, p: Term) -> Term:
    return exists(DISTANCE, lambda d: f(d) == p)


def forcing_pair(f: Function, p: Term, a: Term, b: Term) -> Term:
    """f gives p on every distance function that (a, b)-conforms to p."""
    return forall(DISTANCE, lambda d: implies(conforms(d, p, a, b), f(d) == p))


def _can_be_forced(f: Function, p: Term) -> Term:
    return exists(POSITIVE, POSITIVE, lambda a, b: (a < b) & forcing_pair(f, p, a, b))


def _under(f: Function, change: Callable[..., Term], holds: Callable[[Term, Term], Term]) -> Term:
    return forall(DISTANCE, DISTANCE, lambda d, e: implies(change(d, e, f(d)), holds(f(e), f(d))))


@axiom(of="functions", name="scale-invariance")
def scale_invariance(f: Function) -> Term:
    """Multiplying all distances by one positive number keeps the output."""
    return forall(DISTANCE, POSITIVE, lambda d, alpha: f(alpha * d) == f(d))


@axiom(of="functions", name="richness")
def richness(f: Function) -> Term:
    """Every partition is the output for some distances."""
    return forall(PARTITION, lambda p: reaches(f, p))


@axiom(of="functions", name="consistency")
def consistency(f: Function) -> Term:
    """Shrinking distances within the output's clusters and stretching those between keeps the output."""
    return _under(f, transformation, lambda new, old: new == old)


@axiom(of="functions", name="near-richness")
def near_richness(f: Function) -> Term:
    """Every partition is reached, except at most one trivial partition."""
    return exists(
        PARTITION, lambda q: trivial(q) & forall(PARTITION, lambda p: implies(p != q, reaches(f, p)))
    )


@axiom(of="functions", name="k-richness")
def k_richness(f: Function) -> Term:
    """Every partition into k clusters is reached (k is the candidate's parameter, or 2)."""
    return forall(PARTITION, lambda p: implies(size(p) == f.k, reaches(f, p)))


@axiom(of="functions", name="refinement-consistency")
def refinement_consistency(f: Function) -> Term:
    """After the change that consistency allows, the new output refines the old."""
    return _under(f, transformation, refines)


@axiom(of="functions", name="weak-consistency")
def weak_consistency(f: Function) -> Term:
    """After the change that consistency allows, one of the two outputs refines the other."""
    return _under(f, transformation, lambda new, old: refines(new, old) | refines(old, new))


@axiom(of="functions", name="weak-scale-invariance")
def weak_scale_invariance(f: Function) -> Term:
    """Multiplying all distances by a number above 1 can only split clusters."""
    return forall(DISTANCE, POSITIVE, lambda d, alpha: implies(alpha > 1, refines(f(alpha * d), f(d))))


@axiom(of="functions", name="inner-consistency")
def inner_consistency(f: Function) -> Term:
    """Shrinking distances within the output's clusters keeps the output."""
    return _under(f, inner_transformation, lambda new, old: new == old)


@axiom(of="functions", name="outer-consistency")
def outer_consistency(f: Function) -> Term:
    """Stretching distances between the output's clusters keeps the output."""
    return _under(f, outer_transformation, lambda new, old: new == old)


@axiom(of="functions", name="order-invariance")
def order_invariance(f: Function) -> Term:
    """The output depends only on the order of the distances."""
    return forall(DISTANCE, DISTANCE, lambda d, e: implies(same_order(d, e), f(e) == f(d)))


@axiom(of="functions", name="isomorphism-invariance")
def isomorphism_invariance(f: Function) -> Term:
    """Renaming the points renames the output."""
    return forall(DISTANCE, RENAMING, lambda d, renaming: f(renamed(d, renaming)) == renamed(f(d), renaming))


def _local(f: Function, d: Term, output: Term, subset: Term) -> Term:
    union = all_pairs(lambda i, j: implies(member(i, subset) & together(output, i, j), member(j, subset)))
    part = restricted(output, subset)
    return implies(union, f(restricted(d, subset), k=size(part)) == part)


def _at_fixed_k(write: Callable[[Function], Term]) -> Callable[[Axiom], Axiom]:
    return lambda general: replace(general, formula_at_k=write(Function()))


@_at_fixed_k(lambda f: forall(DISTANCE, SUBSET, lambda d, subset: _local(f, d, f(d), subset)))
@axiom(of="functions", name="locality")
def locality(f: Function) -> Term:
    """For every k: run on a union of k' of its k clusters with k = k', it returns those clusters."""
    return forall(DISTANCE, COUNT, SUBSET, lambda d, k, subset: _local(f, d, f(d, k=k), subset))


@axiom(of="functions", name="refinement-confined")
def refinement_confined(f: Function) -> Term:
    """The output for a larger k refines the output for a smaller k."""
    return forall(DISTANCE, COUNT, COUNT, lambda d, k, k2: implies(k < k2, refines(f(d, k=k2), f(d, k=k))))


@axiom(of="functions", name="threshold-richness")
def threshold_richness(f: Function) -> Term:
    """Each partition has a forcing pair a < b: within at most a and between at least b gives it."""
    return forall(PARTITION, lambda p: _can_be_forced(f, p))


@axiom(of="functions", name="k-threshold-richness")
def k_threshold_richness(f: Function) -> Term:
    """Each partition into k clusters has a forcing pair a < b."""
    return forall(PARTITION, lambda p: implies(size(p) == f.k, _can_be_forced(f, p)))
