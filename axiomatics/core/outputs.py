"""Reading what a candidate returned."""

import math
from collections.abc import Hashable, Iterable, Mapping
from fractions import Fraction
from numbers import Rational, Real
from typing import Any

from axiomatics.core.errors import InputError
from axiomatics.core.partitions import Partition


class BadOutput(Exception):
    """A candidate returned something that is no partition, or no number."""


class InfiniteScore(BadOutput):
    """A score is a real number, or undefined."""


def describe(value: Any) -> str:
    return "None" if value is None else f"a {type(value).__name__}"


def as_score(value: Any, notes: set[str]) -> Fraction | None:
    """Read a number, or None where the score is undefined."""
    if getattr(value, "ndim", None) == 0:
        value = value.item()
    if value is None:
        return None
    if isinstance(value, Rational):
        return Fraction(int(value.numerator), int(value.denominator))
    if not isinstance(value, Real):
        raise BadOutput(f"returned {describe(value)}, not a number. Return a number, or None if undefined")
    if math.isinf(value):
        raise InfiniteScore(
            f"returned {value}, not a finite number. Does it divide by zero? Return None if undefined"
        )
    if math.isnan(value):
        notes.add("The code returns NaN on some inputs, which means that the score is undefined there.")
        return None
    return Fraction(float(value))


def as_partition(value: Any, n: int, noise: Hashable = None, notes: set[str] | None = None) -> Partition:
    """Read clusters, one label a point, or a library's result that holds such labels."""
    notes = set() if notes is None else notes
    value = getattr(value, "labels_", getattr(value, "labels", value))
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
    if noise is None:
        if any(isinstance(label, Real) and label == -1 for label in items):
            notes.add("The label -1 counts as one cluster. If it marks noise, write @clustering(noise=-1).")
        return Partition(items)
    if noise in items:
        notes.add(f"Noise points (label {noise}) count as singletons.")
    return Partition((i,) if label == noise else label for i, label in enumerate(items))


def _point(member: Any) -> int:
    if isinstance(member, bool) or not hasattr(member, "__index__"):
        raise InputError(f"{describe(member)} is not a point")
    return int(member.__index__())
