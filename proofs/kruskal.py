"""The stages of Kruskal's algorithm, which adds edges by length and breaks ties by a fixed order.

A stage is specified by its last edge (u, v). With u = v, at distance 0, no edge has been added yet.
"""

from axiomatics.proofs.linkage import finest, take_finest

from axiomatics.axioms import (
    COUNT,
    DISTANCE,
    PARTITION,
    POINT,
    POSITIVE,
    all_pairs,
    definition,
    exists,
    forall,
    implies,
    refines,
    size,
    together,
    transformation,
)
from axiomatics.logic import FALSE, rank, theorem


@definition
def no_later(d, i, j, u, v):
    """The edge (i, j) is shorter than (u, v), or as long and no later in the order of ties."""
    return (d[i, j] < d[u, v]) | ((d[i, j] == d[u, v]) & (rank(i, j) <= rank(u, v)))


@definition
def joins_up_to(d, u, v, p):
    return all_pairs(lambda i, j: implies(no_later(d, i, j, u, v), together(p, i, j)))


@definition
def ends_with(d, u, v, p):
    """The clusters of p are the components of the edges up to (u, v)."""
    return finest(lambda q: joins_up_to(d, u, v, q), p)


@definition
def stage(d, p):
    return exists(POINT, POINT, lambda u, v: ends_with(d, u, v, p))


def some_stage(d, condition):
    return exists(PARTITION, lambda p: stage(d, p) & condition(p))


@theorem(
    goal=forall(DISTANCE, POINT, POINT, lambda d, u, v: exists(PARTITION, lambda p: ends_with(d, u, v, p)))
)
def each_edge_ends_a_stage(proof):
    """The edges up to any one have components."""
    d, u, v = proof.fix(proof.goal, "d", "u", "v")
    p, p_is = take_finest(proof, lambda q: joins_up_to(d, u, v, q))
    found = proof.have(exists(PARTITION, lambda p: ends_with(d, u, v, p)), p_is, witness=[p])
    return proof.conclude(proof.goal, found)


def has_a_next(d, p):
    return implies(stage(d, p) & (size(p) > 1), some_stage(d, lambda q: size(q) == size(p) - 1))


@theorem(goal=forall(DISTANCE, PARTITION, has_a_next))
def next_stage(proof):
    """The first edge between two clusters of a stage leads to a stage with one cluster fewer."""
    d, p, unfinished = proof.given(proof.goal, "d", "p")
    _, _, p_is = proof.obtain(proof.have(stage(d, p), unfinished), "s", "t")
    between = exists(POINT, POINT, lambda u, v: ~together(p, u, v))
    some = proof.have(between, unfinished, proof.counting("one-cluster", p))
    u, v, first = proof.minimum(some, "u", "v", by=[lambda u, v: d[u, v], rank])
    joined, joined_is, fewer = proof.join("joined", p, u, v, first)

    enough = joins_up_to(d, u, v, joined)
    i, j = proof.fix(enough, "i", "j")
    only = proof.conclude(enough, first, proof.untied((i, j), (u, v)), joined_is, why="p has all before it")

    q, q_is = proof.obtain(proof.instance(each_edge_ends_a_stage, d, u, v), "q")
    later = proof.have(refines(p, q) & together(q, u, v), proof.instance(p_is, q), q_is, first)
    equal = proof.have(q == joined, proof.instance(q_is, joined), only, later, joined_is)
    is_stage = proof.have(stage(d, q), q_is, witness=(u, v))
    found = proof.have(has_a_next(d, p).args[1], is_stage, equal, fewer, witness=[q])
    return proof.conclude(proof.goal, found)


@theorem(goal=forall(DISTANCE, COUNT, lambda d, k: some_stage(d, lambda p: size(p) == k)))
def every_size(proof):
    """For every k from 1 to n, some stage has k clusters."""
    d, k = proof.fix(proof.goal, "d", "k")
    x, _, _ = proof.points("x", "y")
    start, start_is = proof.obtain(proof.instance(each_edge_ends_a_stage, d, x, x), "start")
    other, has_k = proof.obtain(proof.counting("every-count", k), "other")
    finer = proof.have(refines(start, other), proof.instance(start_is, other), why="no edge has been added")
    large = proof.have(size(start) >= k, finer, has_k, proof.counting("refinement", start, other))
    is_stage = proof.have(stage(d, start), start_is, witness=(x, x))
    some = proof.have(some_stage(d, lambda p: size(p) >= k), is_stage, large, witness=[start])
    p, last = proof.minimum(some, "p", by=size)

    too_many = proof.suppose(size(p) > k)
    q, q_is = proof.obtain(proof.apply(proof.instance(next_stage, d, p), last, too_many), "q")
    still = proof.have(size(q) >= k, q_is, too_many, has_k, proof.counting("whole-number", p, other))
    exactly = proof.discharge(too_many, proof.have(FALSE, proof.instance(last, q), q_is, still))
    found = proof.have(some_stage(d, lambda p: size(p) == k), last, exactly, witness=[p])
    return proof.conclude(proof.goal, found)


def stays_the_stage(d, e, p, q):
    return implies(stage(d, p) & transformation(d, e, p) & stage(e, q) & (size(q) == size(p)), q == p)


@theorem(goal=forall(DISTANCE, DISTANCE, PARTITION, PARTITION, stays_the_stage))
def transformed(proof):
    """After a transformation for a stage p, no other partition of its size is a stage."""
    d, e, p, q, given = proof.given(proof.goal, "d", "e", "p", "q")
    u, v, p_is = proof.obtain(proof.have(stage(d, p), given), "u", "v")
    s, t, q_is = proof.obtain(proof.have(stage(e, q), given), "s", "t")
    moved = proof.have(transformation(d, e, p) & (size(q) == size(p)), given)
    crossed = joins_up_to(d, u, v, q) | joins_up_to(e, s, t, p)
    one_joins = proof.have(crossed, p_is, q_is, moved, why="p's edges still precede all between clusters")
    finest_of_each = proof.instance(p_is, q), proof.instance(q_is, p)
    nested = proof.have(refines(p, q) | refines(q, p), one_joins, *finest_of_each)
    sizes = proof.counting("refinement", p, q), proof.counting("refinement", q, p)
    return proof.conclude(proof.goal, proof.have(q == p, nested, moved, *sizes))


@theorem(goal=forall(DISTANCE, PARTITION, POSITIVE, lambda d, p, c: implies(stage(d, p), stage(c * d, p))))
def scaled(proof):
    """Scaling keeps the order of the edges, and so keeps every stage."""
    d, p, c, is_stage = proof.given(proof.goal, "d", "p", "c")
    u, v, p_is = proof.obtain(is_stage, "u", "v")
    order = proof.have(all_pairs(lambda i, j: no_later(c * d, i, j, u, v) == no_later(d, i, j, u, v)))
    finer = forall(PARTITION, lambda q: implies(joins_up_to(c * d, u, v, q), refines(p, q)))
    q, q_joins = proof.given(finer, "q")
    still = proof.conclude(finer, proof.have(refines(p, q), proof.instance(p_is, q), q_joins, order))
    ends = proof.have(ends_with(c * d, u, v, p), p_is, order, still)
    return proof.conclude(proof.goal, proof.have(stage(c * d, p), ends, witness=(u, v)))


if __name__ == "__main__":
    from axiomatics.cli.prove import main

    main(__file__)
