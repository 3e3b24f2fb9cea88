"""Classic indices for choosing k. W(k) is the within-cluster sum of squares, and W(1) the total."""

import math
from collections.abc import Mapping

import numpy as np

from axiomatics.stability.estimates import TIE, defined


def within_squares(points: np.ndarray, labels: np.ndarray) -> float:
    """W, without the noise."""
    total = 0.0
    for cluster in range(labels.max() + 1):
        members = points[labels == cluster]
        # Measured from a member, copies of one point give exactly 0.
        total += float((members - members[0]).var(axis=0).sum()) * len(members)
    return total


def calinski_harabasz(total: float, within: float, n: int, k: int) -> float | None:
    if not 1 < k < n or within == 0:
        return None
    return defined((total - within) / (k - 1) / (within / (n - k)))


def krzanowski_lai(within: Mapping[int, float], k: int, features: int) -> float | None:
    """|DIFF(k) / DIFF(k + 1)|, where DIFF(k) = (k - 1)^(2/d) W(k - 1) - k^(2/d) W(k)."""
    if not {k - 1, k, k + 1} <= set(within):
        return None
    before, here, after = (m ** (2 / features) * within[m] for m in (k - 1, k, k + 1))
    return (
        None if math.isclose(here, after, rel_tol=1e-12) else defined(abs((before - here) / (here - after)))
    )


def gap(within: float, references: np.ndarray) -> tuple[float | None, float | None]:
    """Gap and its standard error (Tibshirani, Walther and Hastie, 2001), from W of each reference set."""
    if within == 0 or not len(references) or references.min() == 0:
        return None, None
    logs = np.log(references)
    return float(logs.mean()) - math.log(within), float(logs.std()) * math.sqrt(1 + 1 / len(logs))


def maxima(values: Mapping[int, float | None]) -> list[int]:
    """The k that share the greatest defined value."""
    known = {k: value for k, value in values.items() if value is not None}
    greatest = max(known.values(), default=0.0)
    return [k for k, value in known.items() if value >= greatest - TIE]


def local_maxima(values: Mapping[int, float | None]) -> list[int]:
    """The k whose value is no less than those of the nearest k tried on either side."""
    ks = sorted(values)
    return [k for i, k in enumerate(ks) if k in maxima({m: values[m] for m in ks[max(i - 1, 0) : i + 2]})]


def gap_rule(gaps: Mapping[int, tuple[float | None, float | None]]) -> int | None:
    """The least k whose Gap is within one standard error of Gap(k + 1), or above it."""
    for k in sorted(gaps):
        (here, _), (after, error) = gaps[k], gaps.get(k + 1, (None, None))
        if here is not None and after is not None and error is not None and here >= after - error:
            return k
    return None
