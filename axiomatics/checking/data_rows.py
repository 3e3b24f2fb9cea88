"""A user's data set, as exact distances among any of its rows."""

from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from math import floor, isqrt, log10
from pathlib import Path
from typing import Any

import numpy as np

from axiomatics.core.distances import Distances, Domain
from axiomatics.core.errors import InputError
from axiomatics.core.partitions import Partition
from axiomatics.core.points import Placement
from axiomatics.data.matrices import holds_distances
from axiomatics.data.reading import read_data
from axiomatics.data.scoring import complete_rows, partition_of, space_of
from axiomatics.data.spaces import Euclidean

#: The significant digits kept of the least distance between rows, where distances stand in for points.
DIGITS = 10


@dataclass(frozen=True, eq=False)
class Rows:
    """The distinct rows of a data set. A number is taken as it is written: 0.1 is one tenth."""

    source: str
    #: Points, or else a square matrix.
    values: np.ndarray
    #: The number of coordinates, or None for a matrix.
    dim: int | None
    names: Sequence[str]
    labels: Partition | None
    notes: Sequence[str]

    def __len__(self) -> int:
        return len(self.values)

    def distances(self, chosen: Sequence[int], domain: Domain) -> Distances:
        if self.dim is None:
            return Distances.of(len(chosen), lambda i, j: self.values[chosen[i], chosen[j]])
        placement = Placement(self.values[list(chosen)].tolist())
        return placement if domain is Domain.EUCLIDEAN else _rounded_up(placement)


def _rounded_up(placement: Placement) -> Distances:
    """Rounding up to one grid keeps every tie, and the triangle inequality."""
    top, bottom = min(placement.squares).as_integer_ratio()
    step = Fraction(10) ** (floor((log10(top) - log10(bottom)) / 2) + 1 - DIGITS)
    per_cell = 1 / step**2
    cells = (-(-square * per_cell // 1) for square in placement.squares)
    return Distances(step * (isqrt(square - 1) + 1) for square in cells)


def read_rows(
    data: Any,
    labels: str | Iterable[Hashable] | None,
    columns: Sequence[str] | None,
    distances: bool,
    sheet: str | int | None = None,
    drop_missing: bool = False,
) -> Rows:
    """Read a file or an array. `labels` names a column of the file, or gives one label a row in use."""
    asked = [labels] if isinstance(labels, str) else []
    if isinstance(data, str | Path):
        table = read_data(Path(data), columns, asked, distances, sheet=sheet, drop_missing=drop_missing)
        source, values, names, notes = str(data), table.values, table.row_names, list(table.notes)
        labels = table.labels[asked[0]] if asked else labels
    elif asked or columns or sheet is not None:
        raise InputError("an array has no named columns: give the coordinates alone, and a list of labels")
    else:
        notes, rows = [], None
        if drop_missing:
            data, complete, rows = complete_rows(data, labels, distances, notes)
            labels = None if labels is None else complete
        space = space_of(data, distances)
        source, values = "the data", space.points if isinstance(space, Euclidean) else space.matrix
        names = [str(i) for i in (range(len(values)) if rows is None else rows)]
        if not distances and holds_distances(values):
            notes.append("The data looks like a distance matrix. To check it as one, pass distances=True.")
    partition = None if labels is None else partition_of(labels, len(values))
    if distances:
        kept = np.flatnonzero((values == 0).argmax(axis=1) == np.arange(len(values)))
    else:
        kept = np.sort(np.unique(values + 0.0, axis=0, return_index=True)[1])
    if len(kept) < 3:
        raise InputError(f"{source} has fewer than 3 distinct rows")
    if len(repeats := np.setdiff1d(np.arange(len(values)), kept)):
        listed = ", ".join(names[i] for i in repeats[:5]) + ", ..." * (len(repeats) > 5)
        notes.append(
            f"The axioms are about distinct points, so rows that repeat an earlier one are left out "
            f"({len(repeats):,} in all): {listed}."
        )
        values = values[np.ix_(kept, kept)] if distances else values[kept]
    return Rows(
        source,
        values,
        None if distances else values.shape[1],
        [names[i] for i in kept],
        partition and partition.restricted(kept.tolist()),
        notes,
    )
