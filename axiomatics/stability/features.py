"""An array or a data frame as finite points with no constant column."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from axiomatics.core.errors import InputError

#: Sums of squares stay within the range of floats.
_LARGEST = 1e100
_NEARLY_ALL = 0.95
MOST_CLASSES = 200


@dataclass(frozen=True, eq=False)
class Features:
    values: np.ndarray
    columns: tuple[str, ...]
    #: A data frame's index, or else 0 to n - 1.
    names: Sequence[Any]
    #: The columns left out because they never vary.
    constant: tuple[str, ...]
    standardized: bool
    #: The values in the data's own units, before any standardizing.
    raw: np.ndarray
    #: Each object's known class, if any were given.
    classes: tuple[str, ...] | None = None
    #: The names of the rows left out for missing values.
    dropped: tuple[Any, ...] = ()

    @classmethod
    def of(
        cls,
        data: Any,
        standardize: bool = False,
        labels: Iterable[Any] | None = None,
        drop_missing: bool = False,
    ) -> "Features":
        import pandas

        table = _table(data)
        columns = np.array([str(name) for name in getattr(data, "columns", range(table.shape[1]))])
        names = data.index if hasattr(data, "iloc") else pandas.RangeIndex(len(table))
        classes = _classes(labels, len(table))
        unlabelled = np.zeros(len(table), bool) if classes is None else pandas.isna(classes)
        if unlabelled.any() and not drop_missing:
            raise InputError(
                f"row {names[unlabelled][0]} has no label. To leave it out, pass drop_missing=True."
            )
        kept = ~(pandas.isna(table).any(axis=1) | unlabelled) if drop_missing else ~unlabelled
        if not kept.any():
            raise InputError("every row has a missing value")
        values = _numbers(table[kept], columns, names[kept])
        spread = np.ptp(values, axis=0)
        varies = spread > 0
        if not varies.any():
            raise InputError("all objects are the same point, so there is nothing to cluster")
        if (least := spread[varies].min()) < 1 / _LARGEST:
            raise InputError(f"column '{columns[spread == least][0]}' varies by only {least:g}. Rescale it.")
        raw = np.ascontiguousarray(values[:, varies])
        return cls(
            values=(raw - raw.mean(axis=0)) / raw.std(axis=0) if standardize else raw,
            columns=tuple(columns[varies].tolist()),
            names=names[kept] if hasattr(data, "iloc") or not kept.all() else range(len(table)),
            constant=tuple(columns[~varies].tolist()),
            standardized=standardize,
            raw=raw,
            classes=None if classes is None else tuple(map(str, classes[kept])),
            dropped=tuple(names[~kept]),
        )

    @property
    def dominant(self) -> tuple[list[str], float] | None:
        """The few columns that hold nearly all the variance, if some do, and their share of it."""
        variances = self.values.var(axis=0)
        order = np.argsort(-variances, kind="stable")[: max(len(variances) // 4, 1)]
        shares = variances[order].cumsum() / variances.sum()
        count = int(np.searchsorted(shares, _NEARLY_ALL)) + 1
        if len(variances) == 1 or count > len(order):
            return None
        return [self.columns[x] for x in order[:count]], float(shares[count - 1])


def _classes(labels: Iterable[Any] | None, n: int) -> np.ndarray | None:
    if labels is None:
        return None
    if isinstance(labels, str) or not isinstance(labels, Iterable):
        raise InputError("the labels must be a list, with the known class of each object")
    classes = np.fromiter(labels, object)
    if len(classes) != n:
        raise InputError(f"there are {len(classes):,} labels for {n:,} objects")
    if (count := len(set(map(str, classes)))) > MOST_CLASSES:
        raise InputError(f"the labels name {count:,} classes, and a cross-table takes at most {MOST_CLASSES}")
    return classes


def _table(data: Any) -> np.ndarray:
    try:
        table = np.ma.filled(data.astype(float), np.nan) if np.ma.isMaskedArray(data) else np.asarray(data)
    except ValueError:
        raise InputError("the data's rows are not all of one length") from None
    if table.ndim not in (1, 2) or not table.size:
        raise InputError("the data must be a dense array or a data frame, with one row an object")
    if table.dtype.kind in "cmM":
        raise InputError(f"the data must be real numbers, not {table.dtype}")
    return table.reshape(len(table), -1)


def _number(cell: Any) -> float:
    try:
        return float(cell)
    except (TypeError, ValueError, OverflowError):
        return np.nan


def _numbers(table: np.ndarray, columns: np.ndarray, names: Sequence[Any]) -> np.ndarray:
    values = table.astype(float) if table.dtype.kind in "iubf" else np.vectorize(_number, [float])(table)
    for row, column in np.argwhere(~(np.abs(values) <= _LARGEST))[:1]:
        fault = (
            "is too large. Rescale the column."
            if np.isfinite(values[row, column])
            else "is not a finite number"
        )
        raise InputError(f"row {names[row]}, column '{columns[column]}': '{table[row, column]}' {fault}")
    return values
