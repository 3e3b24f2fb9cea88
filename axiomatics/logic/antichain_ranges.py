"""Whether a set of partitions can be the range of a scale-invariant, consistent function, and why."""

from collections.abc import Iterable
from dataclasses import dataclass
from fractions import Fraction
from typing import TypeVar

import numpy as np

from axiomatics.catalog.functions import optimum, sum_of_pairs
from axiomatics.catalog.terms import within
from axiomatics.core.candidates import Candidate
from axiomatics.core.display import Displayed
from axiomatics.core.distances import Distances, edges
from axiomatics.core.errors import InputError
from axiomatics.core.numbers import exact
from axiomatics.core.partitions import Partition
from axiomatics.logic.antichains import comparable_pair, read_partitions

MAX_POINTS = 20
MAX_MEMBERS = 500

T = TypeVar("T")


@dataclass(frozen=True)
class Realisation(Displayed):
    """A function with exactly the given range, and for each member an input on which it is returned."""

    function: Candidate
    inputs: dict[Partition, Distances]


@dataclass(frozen=True)
class Contradiction(Displayed):
    """Two comparable partitions, which no scale-invariant, consistent function has in its range.

    A pair a < b forces a partition if the function returns it on every d that is at most a within its
    clusters and at least b between them. Consistency gives each partition of the range such a pair.
    """

    finer: Partition
    coarser: Partition

    def layered(self, inner: T, middle: T, outer: T) -> list[T]:
        """One value for each pair of points: together in both partitions, in the coarser, or in neither."""
        return [
            inner if self.finer.together(*edge) else middle if self.coarser.together(*edge) else outer
            for edge in edges(self.finer.n)
        ]

    def distances(
        self, finer_pair: tuple[object, object] = (2, 4), coarser_pair: tuple[object, object] = (2, 4)
    ) -> tuple[Distances, Distances]:
        """From forcing pairs: a d that forces the coarser partition, and a multiple that forces the finer."""
        (a0, b0), (a1, b1) = (map(exact, pair) for pair in (finer_pair, coarser_pair))
        if not (0 < a0 < b0 and 0 < a1 < b1):
            raise InputError("a forcing pair is two numbers with 0 < a < b")
        d = Distances(self.layered(a0 * a1 / b0, a1, b1))
        scaled = d.scaled(b0 / a1)
        if not (_conforms(d, self.coarser, a1, b1) and _conforms(scaled, self.finer, a0, b0)):
            raise InputError(f"{self.finer} does not refine {self.coarser}")
        return d, scaled


def _conforms(d: Distances, partition: Partition, a: Fraction, b: Fraction) -> bool:
    return all(d[edge] <= a if partition.together(*edge) else d[edge] >= b for edge in edges(d.n))


def decide_range(partitions: Iterable[Partition | str], n: int | None = None) -> Realisation | Contradiction:
    """A scale-invariant, consistent function whose range is these partitions, or the reason there is none."""
    members = read_partitions(partitions, n)
    if not members:
        raise InputError("a function's range is never empty: give at least one partition")
    if not 2 <= members[0].n <= MAX_POINTS or len(members) > MAX_MEMBERS:
        raise InputError(f"the limit for a range is {MAX_MEMBERS} partitions of 2 to {MAX_POINTS} points")
    if pair := comparable_pair(members):
        return Contradiction(*pair)
    function = sum_of_pairs.with_params(antichain=";".join(map(str, members)))
    return Realisation(function, {member: _input_for(member, members) for member in members})


def _input_for(member: Partition, members: list[Partition]) -> Distances:
    """Every other member joins a pair that this one parts, so one such distance outweighs all its own."""
    joined = sum(member.together(*edge) for edge in edges(member.n))
    d = Distances.planted(member, 1, max(joined + 1, 2))
    # This is the body of sum-of-pairs, which on each call would first compare all members pairwise.
    whole = np.array(d.matrix, dtype=int)
    if optimum(members, lambda clusters: sum(within(whole, clusters))) != member.clusters:
        raise AssertionError(f"sum-of-pairs does not return {member} on {d}")
    return d
