"""Distance matrices, square or condensed, from arrays and from files."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from math import isqrt
from pathlib import Path

import numpy as np
from scipy.spatial.distance import squareform

from axiomatics.core.errors import InputError
from axiomatics.core.numbers import TOLERANCE
from axiomatics.data import numerals
from axiomatics.data.headers import header_by_name, title_note, usual_width
from axiomatics.data.reading import read_labels
from axiomatics.data.sheets import Row, Sheet, load
from axiomatics.data.tables import Column, DataTable, tabulate

_STRIP = 256
_ADVICE = "A distance matrix has a number in every cell."


@dataclass(frozen=True, eq=False)
class DistanceTable:
    #: Square, symmetric and not negative, with 0 on the diagonal.
    values: np.ndarray
    #: The file's own names if it has any, else the points counted from 1.
    row_names: list[str]
    labels: dict[str, list[str]]
    notes: list[str]


def distance_matrix(array: np.ndarray, place: Callable[..., str] | None = None) -> np.ndarray:
    """The square form of a square or condensed matrix of distances. Points may be 0 apart.

    `place` names an entry, given its indices. Faults of the size of rounding are forgiven.
    """
    place = place or (lambda *at: f"data[{', '.join(map(str, at))}]")
    if array.ndim not in (1, 2) or not array.size or array.shape[0] != array.shape[-1]:
        raise InputError(
            f"a distance matrix is square or condensed, but this one has the shape {array.shape}"
        )
    if not (array.min() >= 0 and np.isfinite(array.max())):
        at = tuple(np.argwhere(~(np.isfinite(array) & (array >= 0)))[0])
        fault = f"the distance {array[at]:g} is negative" if array[at] < 0 else numerals.fault(str(array[at]))
        raise InputError(f"{place(*at)}: {fault}")
    if array.ndim == 1:
        n = (1 + isqrt(1 + 8 * len(array))) // 2
        if n * (n - 1) != 2 * len(array):
            raise InputError(
                f"{len(array):,} distances are not one for each pair: {n:,} points have "
                f"{n * (n - 1) // 2:,} and {n + 1:,} have {n * (n + 1) // 2:,}"
            )
        return squareform(array, checks=False)
    return _symmetric(array, place)


def _symmetric(matrix: np.ndarray, place: Callable[..., str]) -> np.ndarray:
    rounding = max(float(TOLERANCE), 8 * float(np.finfo(matrix.dtype).eps))
    if len(faults := np.flatnonzero(matrix.diagonal() > rounding * matrix.max())):
        i = faults[0]
        raise InputError(
            f"{place(i, i)}: the distance of a point to itself is {matrix[i, i]:g}, not 0. "
            "Are these similarities, or points?"
        )
    clean = not matrix.diagonal().any()
    for start in range(0, len(matrix), _STRIP):
        rows, mirror = matrix[start : start + _STRIP], matrix[:, start : start + _STRIP].T
        if (rows != mirror).any():
            clean = False
            if len(uneven := np.argwhere(abs(rows - mirror) > rounding * np.maximum(rows, mirror))):
                i, j = uneven[0] + (start, 0)
                raise InputError(
                    f"the matrix is not symmetric: {place(i, j)} is {matrix[i, j]}, "
                    f"but {place(j, i)} is {matrix[j, i]}"
                )
    if clean:
        return matrix
    upper = np.triu(matrix, 1)
    return upper + upper.T


def read_distances(path: Path, labels: Sequence[str] = ()) -> DistanceTable:
    """Read a square matrix, perhaps with names and columns of labels, or a condensed one.

    A condensed matrix is one row or column that lists d01, d02, ..., d12, ... as SciPy does.
    """
    path = Path(path)
    content = load(path)
    if isinstance(content, np.ndarray):
        values, notes = _from_array(path, content), []
    else:
        rows = content.rows
        start = next((i for i, row in enumerate(rows) if any(map(numerals.is_number, row.cells))), 0)
        if len(rows) - start > 1 and usual_width(rows[start:]) > 1:
            return _square(_matrix_table(path, content, labels), labels)
        notes = [*content.notes, *title_note(rows[:start])]
        values = _condensed(path, replace(content, rows=rows[start:]), notes)
    if labels:
        raise InputError(f"{path} holds only distances. Give the labels with --labels-file.")
    notes.append(f"Used the distances among {len(values):,} points.")
    return DistanceTable(values, [str(i + 1) for i in range(len(values))], {}, notes)


def _from_array(path: Path, array: np.ndarray) -> np.ndarray:
    if array.dtype.kind not in "iuf":
        raise InputError(f"{path}: distances are real numbers, not {array.dtype}")

    def place(*at: int) -> str:
        return (
            f"{path}, entry {at[0] + 1}" if len(at) == 1 else f"{path}, row {at[0] + 1}, column {at[1] + 1}"
        )

    flat = array.ravel() if 1 in array.shape else array
    return distance_matrix(flat if flat.dtype.kind == "f" else flat.astype(float), place)


def _condensed(path: Path, sheet: Sheet, notes: list[str]) -> np.ndarray:
    table = tabulate(path, sheet, None, sheet.rows, notes)
    if (len(sheet.rows) > 1 and len(table.columns) > 1) or len(table.columns) < len(sheet.rows[0].cells) > 1:
        row = next(row for row in sheet.rows if len(row.cells) > 1)
        raise InputError(f"{path}, row {row.number}: a condensed matrix is one full row or one column")
    width = len(table.columns)
    values = table.numbers(table.columns, notes, _ADVICE).ravel()
    return distance_matrix(values, lambda i: table.place(i // width, table.columns[i % width]))


def _matrix_table(path: Path, sheet: Sheet, labels: Sequence[str]) -> DataTable:
    """The matrix as columns. Its header may be numbers, so it is told from the data by counting."""
    rows, width = sheet.rows, usual_width(sheet.rows)
    tail = [len(row.cells) for row in rows[-3:]]
    if len(tail) == 3 and all(b == a + 1 for a, b in pairwise(tail)) and tail[-1] >= len(rows) - 2 > 1:
        raise InputError(f"{path} holds a triangle. Fill in the whole square, or give a condensed matrix.")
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


def _square(table: DataTable, labels: Sequence[str]) -> DistanceTable:
    notes, n = list(table.notes), len(table.row_numbers)
    labelled = {name: table.column(name) for name in labels}
    columns = [column for column in table.columns if column not in labelled.values()]
    text = [column for column in columns if not any(map(numerals.is_number, column.texts))]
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
    values = table.numbers(columns, notes, _ADVICE)
    matrix = distance_matrix(values, lambda i, j: table.place(i, columns[j]))
    notes.append(
        f"Used the distances among {n:,} points"
        + (f", named in column {naming.position}." if naming else ".")
    )
    if spare := [column.name for column in text if column is not naming]:
        notes.append(f"Left out: {', '.join(f'{name} (text)' for name in spare)}.")
    return DistanceTable(matrix, names, {x: read_labels(table, c, notes) for x, c in labelled.items()}, notes)


def _names_rows(column: Column, surplus: bool) -> bool:
    """Whether the first column holds names: words, or whole numbers in a column too many."""
    cells = column.texts
    distinct = len(set(cells)) == len(cells)
    return distinct and (
        not any(map(numerals.is_number, cells)) or (surplus and all(map(str.isdigit, cells)))
    )
