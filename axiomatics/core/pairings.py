"""What a comparison index is asked about: two partitions, either of which may be labelled or shuffled."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import combinations, permutations
from math import factorial, prod
from typing import NamedTuple

from axiomatics.core.errors import InputError
from axiomatics.core.partitions import Partition, partitions


@dataclass(frozen=True)
class Labelling:
    """One label a point. Its k clusters have the labels 0..k-1, in any order."""

    labels: tuple[int, ...]

    def __post_init__(self) -> None:
        if set(self.labels) != set(range(len(set(self.labels)))):
            raise InputError(f"the labels {self} are not 0, 1, 2, ... with none left out")

    @property
    def n(self) -> int:
        return len(self.labels)

    def __str__(self) -> str:
        return str(list(self.labels))


def labellings(n: int) -> Iterator[Labelling]:
    for partition in partitions(n):
        for names in permutations(range(partition.k)):
            yield Labelling(tuple(names[label] for label in partition.labels))


@dataclass(frozen=True)
class Shuffle:
    """A partition drawn at random from all that have these cluster sizes, which are listed largest first."""

    shape: tuple[int, ...]

    @property
    def n(self) -> int:
        return sum(self.shape)

    @property
    def count(self) -> int:
        """How many partitions have these sizes."""
        return factorial(self.n) // prod(map(factorial, (*self.shape, *Counter(self.shape).values())))

    @property
    def members(self) -> Sequence[Partition]:
        return _of_shape(self.shape)

    def __str__(self) -> str:
        return f"a random partition with the cluster sizes {', '.join(map(str, self.shape))}"


@cache
def _of_shape(shape: tuple[int, ...]) -> list[Partition]:
    def split(points: list[int], sizes: list[int]) -> Iterator[list[tuple[int, ...]]]:
        if not points:
            yield []
        for size in set(sizes):
            at = sizes.index(size)
            for others in combinations(points[1:], size - 1):
                left = [point for point in points[1:] if point not in others]
                yield from (
                    [(points[0], *others), *rest] for rest in split(left, sizes[:at] + sizes[at + 1 :])
                )

    return sorted(map(Partition.of, split(list(range(sum(shape))), list(shape))))


Side = Partition | Labelling | Shuffle


class Pairing(NamedTuple):
    """One call on an index. With a shuffle, its score is the mean over the partitions that can be drawn."""

    a: Side
    b: Side

    @property
    def n(self) -> int:
        return self.a.n

    @property
    def k(self) -> None:
        """No number of clusters is asked for."""


def contingency_table(a: Partition | Labelling, b: Partition | Labelling) -> list[list[int]]:
    """How many points each cluster of a, a row, shares with each cluster of b, a column."""
    shared = Counter(zip(a.labels, b.labels))
    return [[shared[i, j] for j in range(max(b.labels) + 1)] for i in range(max(a.labels) + 1)]
