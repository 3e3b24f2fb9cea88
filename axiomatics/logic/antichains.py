"""Antichains of partitions: by Kleinberg's theorems, the ranges of scale-invariant, consistent functions."""

from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import combinations, islice

import numpy as np

from axiomatics.core.errors import InputError
from axiomatics.core.partitions import Partition
from axiomatics.logic.antichain_order import RefinementOrder, TooMany

MAX_POINTS = 8
#: Counting is tried when at most this many partitions are left to choose from.
MAX_FREE = 120
#: The most subproblems solved in a count, and the most maximal or largest antichains counted one by one.
MAX_STEPS = 40_000
MAX_MAXIMAL = 100_000
MAX_LARGEST = 200

Antichain = tuple[Partition, ...]


def read_partitions(given: Iterable[Partition | str], n: int | None = None) -> list[Partition]:
    """The distinct partitions, sorted. One text may hold several, as in `0,1|2;0|1,2`."""
    found: list[Partition] = []
    for item in [given] if isinstance(given, str) else given:
        texts = [text for text in str(item).split(";") if text.strip()]
        found += [Partition.parse(text, n) for text in texts or [""]]
    for other in found:
        if other.n != found[0].n:
            raise InputError(f"{found[0]} has {found[0].n} points, but {other} has {other.n}")
    return sorted(set(found))


def comparable_pair(members: Iterable[Partition]) -> tuple[Partition, Partition] | None:
    """Two of the partitions, of which the first properly refines the second. An antichain has none."""
    # A refinement sorts after what it refines.
    return next(((q, p) for p, q in combinations(sorted(set(members)), 2) if q.refines(p)), None)


class Antichains:
    """The antichains of partitions of n points that contain the given ones. Iterating streams them.

    With `maximal`, only those to which no partition can be added. With `largest`, only those of the
    greatest size that the given partitions allow.
    """

    def __init__(
        self,
        n: int,
        *,
        contains: Iterable[Partition | str] = (),
        maximal: bool = False,
        largest: bool = False,
    ) -> None:
        if not 1 <= n <= MAX_POINTS:
            raise InputError(f"antichains are found for n from 1 to the limit of {MAX_POINTS}, not for {n}")
        self.n, self.maximal, self.largest = n, maximal, largest
        self.contains = read_partitions(contains, n)
        #: Two of the given partitions that no antichain holds together.
        self.conflict = comparable_pair(self.contains)
        self._order = RefinementOrder(n)
        self._given = [self._order.partitions.index(p) for p in self.contains]
        self._free = self._order.everything
        for i in self._given:
            self._free &= ~self._order.comparable[i]

    @cached_property
    def _chains(self) -> list[list[int]]:
        return self._order.chain_cover(self._free)

    @property
    def width(self) -> int:
        """The size of a largest antichain that contains the given partitions, or 0 if none does."""
        return 0 if self.conflict else len(self._given) + len(self._chains)

    def _additions(self) -> Iterator[tuple[int, ...]]:
        if self.conflict:
            return iter(())
        if self.largest:
            return self._largest()
        return (self._order.maximal_antichains if self.maximal else self._order.antichains)(self._free)

    def _largest(self) -> Iterator[tuple[int, ...]]:
        from axiomatics.logic.transversals import transversal_antichains

        refines = self._order.refines

        def above(i: int) -> list[int]:
            return [j for j in np.flatnonzero(refines[i]).tolist() if j != i]

        for found in transversal_antichains(self._chains, above):
            if refines[np.ix_(found, found)].sum() != len(found):
                raise AssertionError("the solver's model is not an antichain")
            yield found

    def __iter__(self) -> Iterator[Antichain]:
        listed = self._order.partitions
        for added in self._additions():
            yield tuple(listed[i] for i in sorted((*self._given, *added)))

    def count(self) -> int:
        """How many there are, the empty antichain included. Past a limit, an InputError names it."""
        if self.conflict:
            return 0
        if not self.largest and self._free.bit_count() > MAX_FREE:
            raise InputError(
                f"too many antichains to count: {self._free.bit_count():,} partitions are left to choose "
                f"from, and the limit is {MAX_FREE}"
            )
        if self.largest or self.maximal:
            limit = MAX_LARGEST if self.largest else MAX_MAXIMAL
            if (count := sum(1 for _ in islice(self._additions(), limit + 1))) > limit:
                raise InputError(f"too many antichains to count one by one: the limit is {limit:,}")
            return count
        try:
            return self._order.count(self._free, MAX_STEPS)
        except TooMany:
            raise InputError(
                f"too many antichains to count within the limit of {MAX_STEPS:,} steps"
            ) from None
