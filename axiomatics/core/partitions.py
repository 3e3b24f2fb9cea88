"""Partitions of the points 0..n-1."""

from collections.abc import Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import product

from axiomatics.core.errors import InputError


@dataclass(frozen=True, order=True, init=False)
class Partition:
    """A partition, held as one label a point with labels numbered by first appearance.

    Partitions sort by their label strings: 000, 001, 010, 011, 012.
    """

    labels: tuple[int, ...]

    def __init__(self, labels: Iterable[Hashable]) -> None:
        numbers: dict[Hashable, int] = {}
        object.__setattr__(self, "labels", tuple(numbers.setdefault(x, len(numbers)) for x in labels))

    @classmethod
    def of(cls, clusters: Iterable[Iterable[int]], n: int | None = None) -> "Partition":
        """The partition with these clusters, which must hold each of the points 0..n-1 once."""
        home: dict[int, int] = {}
        for label, cluster in enumerate(clusters):
            for point in cluster:
                if point in home:
                    raise InputError(f"point {point} appears twice")
                home[point] = label
        n = len(home) if n is None else n
        if stray := [point for point in home if point not in range(n)]:
            raise InputError(f"{stray[0]!r} is not one of the points 0..{n - 1}")
        if missing := [point for point in range(n) if point not in home]:
            raise InputError(f"point {missing[0]} is in no cluster")
        return cls(home[point] for point in range(n))

    @classmethod
    def parse(cls, text: str, n: int | None = None) -> "Partition":
        """Read a partition typed as `0,1|2`."""
        try:
            clusters = [[int(point) for point in cluster.split(",")] for cluster in text.split("|")]
        except ValueError:
            raise InputError(f"'{text}' is not a partition. Write it as 0,1|2.") from None
        try:
            return cls.of(clusters, n)
        except InputError as error:
            raise InputError(f"'{text}' is not a partition: {error}. Write it as 0,1|2.") from None

    @property
    def n(self) -> int:
        return len(self.labels)

    @cached_property
    def k(self) -> int:
        """The number of clusters."""
        return max(self.labels, default=-1) + 1

    @property
    def clusters(self) -> list[list[int]]:
        """Fresh sorted lists of points, ordered by least member."""
        clusters: list[list[int]] = [[] for _ in range(self.k)]
        for point, label in enumerate(self.labels):
            clusters[label].append(point)
        return clusters

    @property
    def trivial(self) -> bool:
        """Whether this is one cluster, or all singletons."""
        return self.k in (1, self.n)

    @cached_property
    def shape(self) -> tuple[int, ...]:
        """The cluster sizes, largest first. Partitions of one shape are isomorphic."""
        return tuple(sorted(map(len, self.clusters), reverse=True))

    def together(self, i: int, j: int) -> bool:
        return self.labels[i] == self.labels[j]

    def refines(self, other: "Partition") -> bool:
        """Whether each cluster lies inside one of `other`. Every partition refines itself."""
        return len(set(zip(self.labels, other.labels, strict=True))) == self.k

    def renamed(self, renaming: Sequence[int]) -> "Partition":
        """The partition after each point i takes the name `renaming[i]`."""
        return Partition(label for _, label in sorted(zip(renaming, self.labels)))

    def restricted(self, points: Sequence[int]) -> "Partition":
        """The partition of these points alone, numbered afresh from 0."""
        return Partition(self.labels[point] for point in points)

    def renaming_to(self, other: "Partition") -> tuple[int, ...]:
        """An isomorphism: a renaming that turns this partition into another of the same shape."""
        if self.shape != other.shape:
            raise InputError(f"{self} and {other} are not isomorphic")
        old, new = ([i for c in sorted(p.clusters, key=len) for i in c] for p in (self, other))
        return tuple(name for _, name in sorted(zip(old, new)))

    def representative_sets(self) -> Iterator[tuple[int, ...]]:
        """Every way to take one point from each cluster."""
        return product(*self.clusters)

    def __str__(self) -> str:
        return "|".join(",".join(map(str, cluster)) for cluster in self.clusters)

    def __repr__(self) -> str:
        return f"Partition.parse('{self}')"


def partitions(n: int, k: int | None = None) -> Iterator[Partition]:
    """All partitions of n points in sorted order, or those into k clusters."""

    def extend(labels: tuple[int, ...], used: int) -> Iterator[Partition]:
        if k is not None and not used <= k <= used + n - len(labels):
            return
        if len(labels) == n:
            yield Partition(labels)
            return
        for label in range(used + 1):
            yield from extend((*labels, label), max(used, label + 1))

    return extend((), 0)


@cache
def bell(n: int) -> int:
    """The number of partitions of n points."""
    row = [1]
    for _ in range(n):
        below = [row[-1]]
        for entry in row:
            below.append(below[-1] + entry)
        row = below
    return row[0]
