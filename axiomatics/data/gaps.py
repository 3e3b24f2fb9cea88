"""Leaving out rows with missing values, and saying so."""

from collections.abc import Mapping, Sequence

import numpy as np

from axiomatics.core.errors import InputError
from axiomatics.data.delimited import listed_rows


def rows_to_keep(gaps: Mapping[str, np.ndarray], numbers: Sequence[int], notes: list[str]) -> np.ndarray:
    """The positions of the rows that have no gap. `gaps` marks them for each column, by its name."""
    dropped = np.zeros(len(numbers), bool)
    for column in gaps.values():
        dropped |= column
    where = ", ".join(f"{name} ({column.sum():,})" for name, column in gaps.items() if column.any())
    if dropped.all():
        raise InputError(f"every row has a missing value, in {where}. Choose other columns.")
    which = listed_rows([numbers[row] for row in np.flatnonzero(dropped).tolist()])
    notes.append(
        f"Dropped {dropped.sum():,} of {len(numbers):,} rows for missing values in {where}: {which}."
        if where
        else "No row has a missing value."
    )
    return np.flatnonzero(~dropped)
