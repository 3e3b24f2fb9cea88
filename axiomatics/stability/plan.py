"""The settings of an assessment, checked and with their defaults filled in."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import islice
from numbers import Integral, Real
from typing import Any

import numpy as np

from axiomatics.core.errors import InputError
from axiomatics.stability.methods import Method
from axiomatics.stability.sampling import quota

DEFAULT_KS = range(2, 7)
DEFAULT_NULL_SETS = 99
#: Above this many objects there are no null sets unless asked for, and the side statistics repeat less.
SMALL = 1000
MOST_CLUSTERS = 100
MOST_REPEATS = 10_000


def whole(value: Any, what: str, least: int, most: int) -> int:
    if not isinstance(value, Integral) or not least <= int(value) <= most:
        raise InputError(f"{what} must be a whole number from {least} to {most:,}, not {value!r}")
    return int(value)


def share(value: Any, what: str) -> float:
    if not isinstance(value, Real) or not 0 < float(value) < 1:
        raise InputError(f"{what} must be above 0 and below 1, not {value!r}")
    return float(value)


@dataclass(frozen=True)
class Repeats:
    """How often each kind of draw is made. `samples` is None if the intervals decide."""

    samples: int | None
    null_sets: int
    pairs: int
    references: int

    @classmethod
    def of(
        cls, n: int, samples: int | None, null_sets: int | None, pairs: int | None, references: int | None
    ) -> "Repeats":
        def count(given: int | None, what: str, default: int) -> int:
            return default if given is None else whole(given, f"the number of {what}", 0, MOST_REPEATS)

        if samples is not None:
            samples = whole(samples, "the number of samples", 1, MOST_REPEATS)
        thinning = min(max(n / SMALL, 1), 10)
        return cls(
            samples,
            count(null_sets, "null sets", DEFAULT_NULL_SETS if n <= SMALL else 0),
            count(pairs, "pairs of samples", min(round(100 / thinning), samples or 100)),
            count(references, "reference sets", round(50 / thinning)),
        )


def cluster_counts(
    k: int | Iterable[int] | None, method: Method, n: int, distinct: int, ratio: float
) -> list[int]:
    """The k to try, in order. There are none for a method that finds the number of clusters itself."""
    if not method.takes_k:
        if k is not None:
            raise InputError(f"{method.name} finds the number of clusters itself, so leave k out")
        return []
    asked = DEFAULT_KS if k is None else islice(k, MOST_REPEATS) if isinstance(k, Iterable) else [k]
    ks = set()
    for value in asked:
        if value == 1:
            raise InputError("k must be at least 2: one cluster has no stability, as it can never change")
        ks.add(whole(value, "k", 2, MOST_CLUSTERS))
        if value > quota(n, ratio):
            raise InputError(
                f"k = {value} is too large: a sample holds at most {quota(n, ratio)} of the {n} objects"
            )
        if value > distinct:
            raise InputError(f"k = {value} is too large: the data hold only {distinct} distinct points")
    if not ks:
        raise InputError("there is no k to try")
    return sorted(ks)


def distinct_points(points: np.ndarray) -> int:
    return len(np.unique(points, axis=0))
