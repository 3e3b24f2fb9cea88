"""Reading what a candidate returned."""

from collections.abc import Iterable, Mapping
from typing import Any

from axiomatics.core.errors import InputError
from axiomatics.core.partitions import Partition


class BadOutput(Exception):
    """A candidate returned something that is no partition, or no number."""


def describe(value: Any) -> str:
    return "None" if value is None else f"a {type(value).__name__}"


def as_partition(value: Any, n: int) -> Partition:
    """Read clusters, or one label a point."""
    if not isinstance(value, Iterable) or isinstance(value, str | Mapping):
        raise BadOutput(f"returned {describe(value)}, not a partition. Return clusters, or one label a point")
    items = list(value)
    grouped = [isinstance(item, Iterable) and not isinstance(item, str) for item in items]
    if items and all(grouped):
        try:
            return Partition.of(([_point(i) for i in cluster] for cluster in items), n)
        except InputError as error:
            raise BadOutput(f"returned clusters that are not a partition: {error}") from None
    if any(grouped) or isinstance(value, set | frozenset):
        raise BadOutput("returned neither a list of clusters nor a list of labels, so not a partition")
    if len(items) != n:
        raise BadOutput(f"returned {len(items)} labels for {n} points, which is not a partition")
    if any(label is None or (isinstance(label, float) and label != label) for label in items):
        raise BadOutput("returned a label that is None or NaN, so not a partition")
    return Partition(items)


def _point(member: Any) -> int:
    if isinstance(member, bool) or not hasattr(member, "__index__"):
        raise InputError(f"{describe(member)} is not a point")
    return int(member.__index__())
