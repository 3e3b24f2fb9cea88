"""A measure's mean over the samples, with its 95% interval and its Monte Carlo p-value."""

import math
from dataclasses import dataclass, field

import numpy as np

from axiomatics.stability.measures import quotient

#: Means this close are equal but for rounding. Ties matter, because exactly 1 is common.
TIE = 1e-9


def defined(value: float | np.ndarray) -> float | None:
    return float(value) if math.isfinite(value) else None


def defined_mean(values: np.ndarray) -> np.ndarray:
    """The mean over the first axis of the values that are defined."""
    return quotient(np.nansum(values, axis=0), np.isfinite(values).sum(axis=0))


@dataclass(frozen=True, eq=False)
class Estimate:
    """One measure. Whatever is undefined is None."""

    #: Its value in each sample where it is defined.
    values: np.ndarray = field(repr=False)
    #: Its mean in each null set where that is defined.
    null_means: np.ndarray = field(repr=False)

    @classmethod
    def of(cls, values: np.ndarray, null_means: np.ndarray | None = None) -> "Estimate":
        null = np.empty(0) if null_means is None else null_means
        return cls(values[np.isfinite(values)], null[np.isfinite(null)])

    @property
    def mean(self) -> float | None:
        return float(self.values.mean()) if len(self.values) else None

    @property
    def half_width(self) -> float | None:
        """Of the approximate 95% interval. It is sampling error for these data, not for a population."""
        count = len(self.values)
        return 1.96 * float(self.values.std(ddof=1)) / math.sqrt(count) if count > 1 else None

    @property
    def interval(self) -> tuple[float, float] | None:
        mean, half = self.mean, self.half_width
        return None if mean is None or half is None else (mean - half, min(mean + half, 1.0))

    @property
    def p_value(self) -> float | None:
        """How often structureless data score as high: (1 + null means at least this one) / (1 + all)."""
        return None if self.mean is None or not len(self.null_means) else self._p(self.mean)

    @property
    def p_range(self) -> tuple[float, float] | None:
        """The p-values at the ends of the interval."""
        if self.interval is None or not len(self.null_means):
            return None
        return self._p(self.interval[1]), self._p(self.interval[0])

    def _p(self, value: float) -> float:
        return (1 + int((self.null_means >= value - TIE).sum())) / (1 + len(self.null_means))

    def __repr__(self) -> str:
        return f"Estimate(mean={self.mean}, interval={self.interval}, p_value={self.p_value})"
