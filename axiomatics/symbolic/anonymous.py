"""Points without names, for running a measure once for many partitions.

A measure gets its clusters as sorted lists, ordered by least member. If it only uses points to look up
distances, to tell them apart and to ask what that order already says, then its run depends on the list
of cluster sizes alone. There are 2 ** (n - 1) such lists: 512 at n = 10, for 115,975 partitions.
Any other use of a point ends the run, and every partition is then taken in turn.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate, product
from typing import Any, NoReturn

import numpy as np

from axiomatics.core.partitions import Partition
from axiomatics.symbolic.arrays import Array, decided, wrapped
from axiomatics.symbolic.paths import refuse


def consecutive_partitions(n: int) -> Iterator[Partition]:
    """One partition for each list of cluster sizes."""
    return (Partition(accumulate((0, *cuts))) for cuts in product((0, 1), repeat=n - 1))


class Nameless:
    """Python gives every object these operations, so they must be taken away."""

    __slots__ = ()
    __array_ufunc__ = None

    def _refuse(self, *_: Any, **__: Any) -> NoReturn:
        refuse("uses the names of the points")

    __eq__ = __ne__ = __hash__ = __bool__ = __repr__ = __format__ = __array__ = _refuse

    def __copy__(self) -> "Nameless":
        return self

    def __deepcopy__(self, _: object) -> "Nameless":
        return self


class AnonymousPoint(Nameless):
    __slots__ = ("cluster", "number", "place")

    def __init__(self, number: int, cluster: int, place: int) -> None:
        self.number, self.cluster, self.place = number, cluster, place

    def __eq__(self, other: object) -> bool:  # type: ignore[override]
        return self is other if type(other) is AnonymousPoint else self._refuse()

    def __ne__(self, other: object) -> bool:  # type: ignore[override]
        return self is not other if type(other) is AnonymousPoint else self._refuse()

    def __lt__(self, other: object) -> bool:
        if type(other) is not AnonymousPoint:
            self._refuse()
        earlier = self if self.cluster < other.cluster else other
        if self.cluster != other.cluster and earlier.place:
            self._refuse()
        return (self.cluster, self.place) < (other.cluster, other.place)

    def __le__(self, other: object) -> bool:
        return self is other or self < other

    def __gt__(self, other: object) -> bool:
        return not self <= other

    def __ge__(self, other: object) -> bool:
        return not self < other


def anonymous_clusters(partition: Partition) -> list[list[AnonymousPoint]]:
    return [
        [AnonymousPoint(point, label, place) for place, point in enumerate(cluster)]
        for label, cluster in enumerate(partition.clusters)
    ]


@dataclass(frozen=True, eq=False, repr=False)
class _Grid(Nameless):
    axes: tuple[np.ndarray, ...]


def grid(*axes: Any) -> Any:
    """`np.ix_`."""
    if any(type(axis) in (list, tuple) and AnonymousPoint in map(type, axis) for axis in axes):
        return _Grid(np.ix_(*map(_numbers, axes)))
    return wrapped(np.ix_(*map(decided, axes)))


def _numbers(points: Sequence[Any]) -> list[int]:
    if not all(type(point) is AnonymousPoint for point in points):
        refuse("uses the names of the points")
    return [point.number for point in points]


class AnonymousMatrix(Nameless):
    """The distances, or a row of them, with anonymous points as the only indices."""

    __slots__ = ("_array", "shape")

    def __init__(self, array: Array) -> None:
        self._array, self.shape = array, array.shape

    def __len__(self) -> int:
        return len(self._array)

    def __getitem__(self, index: Any) -> Any:
        array = self._array
        parts = index if type(index) is tuple else (index,)
        if type(index) is _Grid and len(index.axes) == array.data.ndim:
            return array[index.axes]
        if len(parts) == array.data.ndim:
            if type(parts[0]) is type(parts[-1]) is AnonymousPoint:
                return array.data[(parts[0].number, parts[1].number) if len(parts) == 2 else parts[0].number]
            return array[tuple(_numbers(x) if type(x) is list else _numbers([x])[0] for x in parts)]
        return AnonymousMatrix(array[_numbers([index])[0]])
