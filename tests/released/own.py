"""A user's file, written for version 0.1.0."""

from axiomatics import clustering, measure
from axiomatics.axioms import DISTANCE, PARTITION, axiom, forall, implies


@measure(better="lower")
def spread(d, clusters, power=1):
    return sum(d[i, j] ** power for c in clusters for i in c for j in c)


@clustering
def fragile(d):
    return list(range(len(d) - (d[0, 1] > d[0, 2])))


@axiom(of="measures")
def at_most_one(m):
    return forall(DISTANCE, PARTITION, lambda d, p: implies(m.defined(d, p), m(d, p) <= 1))
