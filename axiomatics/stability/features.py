"""An array or a data frame as finite points with no constant column."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from axiomatics.core.errors import InputError

#: Sums of squares stay within the range of floats.
_LARGEST = 1e100


@dataclass(frozen=True, eq=False)
class Features:
    values: np.ndarray
    columns: tuple[str, ...]
    #: A data frame's index, or else 0 to n - 1.
    names: Sequence[Any]
    #: The columns left out because they never vary.
    constant: tuple[str, ...]
    standardized: bool

    @classmethod
    def of(cls, data: Any, standardize: bool = False) -> "Features":
        table = _table(data)
        columns = np.array([str(name) for name in getattr(data, "columns", range(table.shape[1]))])
        names = data.index if hasattr(data, "iloc") else range(len(table))
        values = _numbers(table, columns, names)
        spread = np.ptp(values, axis=0)
        varies = spread > 0
        if not varies.any():
            raise InputError("all objects are the same point, so there is nothing to cluster")
        if (least := spread[varies].min()) < 1 / _LARGEST:
            raise InputError(f"column '{columns[spread == least][0]}' varies by only {least:g}. Rescale it.")
        values = np.ascontiguousarray(values[:, varies])
        if standardize:
            values = (values - values.mean(axis=0)) / values.std(axis=0)
        return cls(
            values, tuple(columns[varies].tolist()), names, tuple(columns[~varies].tolist()), standardize
        )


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
