"""Distance matrices, square or condensed, from arrays and from files."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import pairwise
from math import isqrt
from pathlib import Path

import numpy as np
from scipy.spatial.distance import squareform

from axiomatics.core.errors import InputError
from axiomatics.core.numbers import TOLERANCE
from axiomatics.data import numerals
from axiomatics.data.gaps import rows_to_keep
from axiomatics.data.headers import header_by_name, title_note, usual_width
from axiomatics.data.labels import plain, read_label_file, read_labels
from axiomatics.data.rows import Row, Sheet
from axiomatics.data.sheets import opened
from axiomatics.data.tables import Column, DataTable, as_table, tabulate

_STRIP = 256
#: The share of the largest distance that rounding, in single precision too, may leave on the diagonal.
_DIAGONAL = 1e-6
_ADVICE = "A distance matrix has a number in every cell."


@dataclass(frozen=True, eq=False)
class DistanceTable:
    #: Square, symmetric and not negative, with 0 on the diagonal.
    values: np.ndarray
    #: The file's own names if it has any, else the points counted from 1.
    row_names: list[str]
    labels: dict[str, list[str]]
    notes: list[str]


def distance_matrix(
    array: np.ndarray, place: Callable[..., str] | None = None, gaps: bool = False
) -> np.ndarray:
    """The square form of a square or condensed matrix of distances. Points may be 0 apart.

    `place` names an entry, given its indices. Faults of the size of rounding are forgiven. With `gaps`,
    NaN fills the row and column of each point that lacks all its distances, or one to a point that has some.
    """
    place = place or (lambda *at: f"data[{', '.join(map(str, at))}]")
    if array.ndim not in (1, 2) or not array.size or array.shape[0] != array.shape[-1]:
        raise InputError(
            f"a distance matrix is square or condensed, but this one has the shape {array.shape}"
        )
    if gaps and np.isnan(array).any():
        square = array if array.ndim == 2 else _uncondensed(array)
        absent = (np.isnan(square) | np.eye(len(square), dtype=bool)).all(axis=1)
        absent |= np.isnan(square[:, ~absent]).any(axis=1) | np.isnan(square[~absent]).any(axis=0)
        lost = absent[:, None] | absent
        matrix = distance_matrix(
            np.where(lost if array.ndim == 2 else squareform(lost, checks=False), 0, array), place
        )
        return np.where(lost, np.nan, matrix)
    largest, least = array.max(), array.min()
    if np.isfinite(largest):
        if array.ndim == 2:
            _require_zero_diagonal(array, largest, place)
        if least < 0:
            # Rounding leaves equal points a little below 0 apart, as in 1 - cosine.
            noise = max(1e-12, 8 * float(np.finfo(array.dtype).eps)) * largest
            array = np.where((array < 0) & (array >= -noise), 0, array)
            if array.ndim == 2:
                np.fill_diagonal(array, 0)
    if not (array.min() >= 0 and np.isfinite(largest)):
        at = tuple(np.argwhere(~(np.isfinite(array) & (array >= 0)))[0])
        fault = f"the distance {array[at]:g} is negative" if array[at] < 0 else numerals.fault(str(array[at]))
        raise InputError(f"{place(*at)}: {fault}")
    return _uncondensed(array) if array.ndim == 1 else _symmetric(array, largest, place)


def _uncondensed(array: np.ndarray) -> np.ndarray:
    n = (1 + isqrt(1 + 8 * len(array))) // 2
    if n * (n - 1) != 2 * len(array):
        raise InputError(
            f"{len(array):,} distances are not one for each pair: {n:,} points have "
            f"{n * (n - 1) // 2:,} and {n + 1:,} have {n * (n + 1) // 2:,}"
        )
    return squareform(array, checks=False)


def _require_zero_diagonal(matrix: np.ndarray, largest: float, place: Callable[..., str]) -> None:
    if len(faults := np.flatnonzero(abs(matrix.diagonal()) > _DIAGONAL * max(largest, 0))):
        i = faults[0]
        raise InputError(
            f"{place(i, i)}: the distance of a point to itself is {matrix[i, i]:g}, not 0. "
            "Are these similarities, or points?"
        )


def _symmetric(matrix: np.ndarray, largest: float, place: Callable[..., str]) -> np.ndarray:
    noise = 8 * float(np.finfo(matrix.dtype).eps)
    rounding = max(float(TOLERANCE), noise)
    clean = not matrix.diagonal().any()
    for start in range(0, len(matrix), _STRIP):
        rows, mirror = matrix[start : start + _STRIP], matrix[:, start : start + _STRIP].T
        if (rows != mirror).any():
            clean = False
            allowed = rounding * np.maximum(rows, mirror) + noise * largest
            if len(uneven := np.argwhere(abs(rows - mirror) > allowed)):
                i, j = uneven[0] + (start, 0)
                raise InputError(
                    f"the matrix is not symmetric: {place(i, j)} is {matrix[i, j]}, "
                    f"but {place(j, i)} is {matrix[j, i]}"
                )
    if clean:
        return matrix
    upper = np.triu(matrix, 1)
    return upper + upper.T


def holds_distances(values: np.ndarray) -> bool:
    """Whether a table of supposed points is a distance matrix, perhaps beside a row or column of names."""
    n = min(values.shape)
    if n < 3 or max(values.shape) > n + 1:
        return False
    for size in {n, max(n - 1, 3)}:
        for square in (values[-size:, :size], values[-size:, -size:]):
            filled = square != 0
            half = size > 3 and (filled ^ filled.T).sum() == size * (size - 1)  # One triangle was left 0.
            with suppress(InputError):
                if distance_matrix(square + square.T if half else square).any() and size >= len(values) - 1:
                    return True
    return False


def read_distances(
    path: Path,
    labels: Sequence[str] = (),
    *,
    labels_file: Path | None = None,
    sheet: str | int | None = None,
    drop_missing: bool = False,
) -> DistanceTable:
    """Read a square matrix, perhaps with names and columns of labels, or a condensed one.

    A condensed matrix is one row or column that lists d01, d02, ..., d12, ... as SciPy does.
    `drop_missing` leaves out the points that lack a label or a distance.
    """
    with opened(Path(path), sheet) as content:
        table, numbers = _read(Path(path), content, () if labels_file else labels, drop_missing)
    values, names, found, notes = table.values, table.row_names, table.labels, table.notes
    absent = np.isnan(values.diagonal())
    if labels_file:
        complete = ~absent if drop_missing else None
        found = read_label_file(labels_file, labels, list(map(plain, names)), notes, complete=complete)
    if drop_missing:
        unlabelled = {f"the labels '{name}'": np.array(cells) == "" for name, cells in found.items()}
        kept = rows_to_keep({"the distances": absent} | unlabelled, numbers, notes)
        values, names = values[np.ix_(kept, kept)], [names[row] for row in kept]
        found = {name: [cells[row] for row in kept] for name, cells in found.items()}
    return DistanceTable(values, names, found, [*notes, f"Used the distances among {len(values):,} points."])


def _read(
    path: Path, content: Sheet | np.ndarray, labels: Sequence[str], gaps: bool
) -> tuple[DistanceTable, Sequence[int]]:
    """The matrix, and the number of each point's row."""
    if isinstance(content, np.ndarray):
        values, notes = _from_array(path, content, gaps), []
    else:
        rows = content.rows
        start = next((i for i, row in enumerate(rows) if any(map(numerals.is_number, row.cells))), 0)
        if len(rows) - start > 1 and usual_width(rows[start:]) > 1:
            table = _matrix_table(path, content, labels)
            return _square(table, labels, gaps), table.row_numbers
        notes = [*content.notes, *title_note(rows[:start])]
        values = _condensed(path, replace(content, rows=rows[start:]), notes, gaps)
    if labels:
        raise InputError(f"{path} holds only distances. Give the labels with --labels-file.")
    numbers = range(1, len(values) + 1)
    return DistanceTable(values, list(map(str, numbers)), {}, notes), numbers


def _from_array(path: Path, array: np.ndarray, gaps: bool) -> np.ndarray:
    if array.dtype.kind not in "iuf":
        raise InputError(f"{path}: distances are real numbers, not {array.dtype}")

    def place(*at: int) -> str:
        return (
            f"{path}, entry {at[0] + 1}" if len(at) == 1 else f"{path}, row {at[0] + 1}, column {at[1] + 1}"
        )

    flat = array.ravel() if 1 in array.shape else array
    return distance_matrix(flat if flat.dtype.kind == "f" else flat.astype(float), place, gaps)


def _condensed(path: Path, sheet: Sheet, notes: list[str], gaps: bool) -> np.ndarray:
    table = tabulate(path, sheet, None, sheet.rows, notes)
    if (len(sheet.rows) > 1 and len(table.columns) > 1) or len(table.columns) < len(sheet.rows[0].cells) > 1:
        row = next(row for row in sheet.rows if len(row.cells) > 1)
        raise InputError(f"{path}, row {row.number}: a condensed matrix is one full row or one column")
    width = len(table.columns)
    values = table.numbers(table.columns, notes, _ADVICE, gaps).ravel()
    return distance_matrix(values, lambda i: table.place(i // width, table.columns[i % width]), gaps)


def _matrix_table(path: Path, sheet: Sheet, labels: Sequence[str]) -> DataTable:
    """The matrix as columns. Its header may be numbers, so it is told from the data by counting."""
    rows, width = sheet.rows, usual_width(sheet.rows)
    tail = [len(row.cells) for row in rows[-3:]]
    if len(tail) == 3 and all(b == a + 1 for a, b in pairwise(tail)) and tail[-1] >= len(rows) - 2 > 1:
        raise InputError(f"{path} holds a triangle. Fill in the whole square, or give a condensed matrix.")
    if sheet.header or (labels and header_by_name(list(sheet.comments), width, labels) is not None):
        return as_table(path, sheet, labels)
    at = header_by_name(rows, width, labels)
    if at is None:
        at = next(i for i, row in enumerate(rows) if len(row.cells) >= max(width - 1, 2))
        if not _is_header(rows[at], rows[at + 1 :], len(labels)):
            return tabulate(path, sheet, None, rows[at:], [*sheet.notes, *title_note(rows[:at])])
    return tabulate(path, sheet, rows[at], rows[at + 1 :], [*sheet.notes, *title_note(rows[:at])])


def _is_header(first: Row, below: list[Row], labels: int) -> bool:
    numbers = [cell for cell in first.cells if numerals.is_number(cell)]
    if not below or 2 * len(numbers) < len(first.cells) - labels:
        return True
    if not numerals.is_number(first.cells[0]) and (
        not first.cells[0] or numerals.is_number(below[0].cells[0])
    ):
        return len(below) < len(first.cells) and len(set(numbers)) == len(numbers) >= len(below)
    return len(set(numbers)) == len(numbers) == len(below) and all(map(str.isdigit, numbers))


def _square(table: DataTable, labels: Sequence[str], gaps: bool) -> DistanceTable:
    notes, n = list(table.notes), len(table.row_numbers)
    labelled = {name: table.column(name) for name in labels}
    columns = [column for column in table.columns if column not in labelled.values()]
    text = [c for c in columns if not any(map(numerals.is_meant_as_number, c.texts))]
    text = [c for c in text if not (gaps and all(map(numerals.is_missing, c.texts)))]
    if len(columns) - len(text) < n:
        text = [column for column in text if column is columns[0]]
    heads = {column.name for column in columns}
    naming = next((column for column in text if len(heads & set(column.texts)) == n), None)
    if naming is None and columns and _names_rows(columns[0], len(columns) - len(text) > n):
        naming = columns[0]
    columns = [column for column in columns if column not in text and column is not naming]
    if len(columns) != n:
        raise InputError(
            f"{table.path} is not a square matrix: {n:,} rows and {len(columns):,} columns of numbers. "
            "Name each column of labels with --labels, or drop --distances if the rows are points."
        )
    names = list(naming.texts) if naming else [column.name for column in columns]
    by_name = {column.name: column for column in columns}
    if set(names) == set(by_name) and len(by_name) == n and columns[0].name != str(columns[0].position):
        columns = [by_name[name] for name in names]
    values = table.numbers(columns, notes, _ADVICE, gaps)
    matrix = distance_matrix(values, lambda i, j: table.place(i, columns[j]), gaps)
    if naming:
        notes.append(f"The points are named in column {naming.position}.")
    if spare := [column.name for column in text if column is not naming]:
        notes.append(f"Left out: {', '.join(f'{name} (text)' for name in spare)}.")
    return DistanceTable(
        matrix, names, {x: read_labels(table, c, notes, gaps) for x, c in labelled.items()}, notes
    )


def _names_rows(column: Column, surplus: bool) -> bool:
    """Whether the first column holds names: words, or whole numbers in a column too many."""
    cells = column.texts
    distinct = len(set(cells)) == len(cells)
    return distinct and (
        not any(map(numerals.is_number, cells)) or (surplus and all(map(str.isdigit, cells)))
    )
