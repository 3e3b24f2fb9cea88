"""Partitions ordered by refinement, and the antichains of that order.

A set of partitions is an integer, with one bit for each partition in sorted order.
"""

from collections.abc import Iterator
from functools import cache

import numpy as np

from axiomatics.core.distances import edges
from axiomatics.core.partitions import partitions


class TooMany(Exception):
    """A count was given up at its limit of steps."""


def elements(chosen: int) -> Iterator[int]:
    while chosen:
        lowest = chosen & -chosen
        yield lowest.bit_length() - 1
        chosen ^= lowest


class RefinementOrder:
    def __init__(self, n: int) -> None:
        self.partitions = list(partitions(n))
        self.everything = (1 << len(self.partitions)) - 1
        joined = np.array(
            [sum(p.together(*edge) << bit for bit, edge in enumerate(edges(n))) for p in self.partitions],
            dtype=np.uint32,
        )
        #: Entry i, j says whether partition i refines partition j.
        self.refines = (joined[:, None] & ~joined) == 0
        packed = np.packbits(self.refines | self.refines.T, axis=1, bitorder="little")
        #: For each partition, the set of those comparable with it, itself included.
        self.comparable = [int.from_bytes(row.tobytes(), "little") for row in packed]

    def antichains(self, free: int) -> Iterator[tuple[int, ...]]:
        """Every antichain within `free`, the empty one first, in dictionary order."""
        yield ()
        stack: list[tuple[tuple[int, ...], int]] = [((), free)]
        while stack:
            chosen, left = stack.pop()
            if left:
                first = next(elements(left))
                longer = (*chosen, first)
                yield longer
                stack += [(chosen, left ^ 1 << first), (longer, left & ~self.comparable[first])]

    def maximal_antichains(self, free: int) -> Iterator[tuple[int, ...]]:
        """Every antichain to which nothing in `free` can be added, by Bron and Kerbosch's search."""
        stack: list[tuple[tuple[int, ...], int, int]] = [((), free, 0)]
        while stack:
            chosen, left, passed = stack.pop()
            if not left | passed:
                yield chosen
                continue
            # Each partition must end up comparable with a member. Branch on the one with fewest options.
            options = min((left & self.comparable[i] for i in elements(left | passed)), key=int.bit_count)
            for i in elements(options):
                stack.append(((*chosen, i), left & ~self.comparable[i], passed & ~self.comparable[i]))
                left, passed = left ^ 1 << i, passed | 1 << i

    def count(self, free: int, steps: int) -> int:
        """The number of antichains within `free`, without listing them.

        Counts multiply over the components of the comparability graph. Within one, the antichains
        either lack its best-connected partition or lack all that is comparable with it.
        """

        @cache
        def connected(part: int) -> int:
            if connected.cache_info().currsize > steps:
                raise TooMany
            hub = max(elements(part), key=lambda i: (self.comparable[i] & part).bit_count())
            return within(part ^ 1 << hub) + within(part & ~self.comparable[hub])

        def within(left: int) -> int:
            product = 1
            while left:
                part = frontier = left & -left
                while frontier:
                    reached = 0
                    for i in elements(frontier):
                        reached |= self.comparable[i]
                    frontier = reached & left & ~part
                    part |= frontier
                product *= connected(part)
                left ^= part
            return product

        return within(free)

    def chain_cover(self, free: int) -> list[list[int]]:
        """The fewest chains that cover `free`. By Dilworth's theorem, a largest antichain meets each once."""
        from scipy.sparse import csr_array
        from scipy.sparse.csgraph import maximum_bipartite_matching

        members = list(elements(free))
        if not members:
            return []
        finer = self.refines[np.ix_(members, members)] & ~np.eye(len(members), dtype=bool)
        above = maximum_bipartite_matching(csr_array(finer), perm_type="column").tolist()
        chains = [[i] for i in sorted(set(range(len(members))) - set(above))]
        for chain in chains:
            while above[chain[-1]] >= 0:
                chain.append(above[chain[-1]])
        return [[members[i] for i in chain] for chain in chains]
