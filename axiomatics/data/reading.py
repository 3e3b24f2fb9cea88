"""A table of points: which columns are coordinates, which name the rows, and which are labels."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from axiomatics.core.errors import InputError
from axiomatics.data import numerals
from axiomatics.data.tables import Column, Table, is_id_name, read_table

_LABEL_NAME = re.compile(
    r"(^|[\s_.-])(label|cluster|class|group|target|species)s?($|[\s_.\d-])", re.IGNORECASE
)
_SUMMARY = re.compile(r"(grand )?(totals?|sum|mean|average):?", re.IGNORECASE)
#: From this many rows on, a first column that counts them is unlikely to be a coordinate.
_LONG_COUNT = 10


@dataclass(frozen=True, eq=False)
class Points:
    #: One row a point, one column a coordinate. All are finite.
    values: np.ndarray
    columns: list[str]
    #: The id column if there is one, else the points counted from 1.
    row_names: list[str]
    #: One label a point, under each name that was asked for.
    labels: dict[str, list[str]]
    #: Sentences on which columns were used, and what was left out and why.
    notes: list[str]


def read_points(path: Path, columns: Sequence[str] | None = None, labels: Sequence[str] = ()) -> Points:
    """Read a CSV, TSV, xlsx or .npy table. No row is left out: a faulty one is an InputError.

    Columns are given by name or by number from 1. Without `columns`, every column of numbers is a
    coordinate unless it holds ids or labels.
    """
    table = read_table(Path(path), [*(columns or ()), *labels])
    notes = list(table.notes)
    labelled = {name: table.column(name) for name in labels}
    others = [column for column in table.columns if column not in labelled.values()]
    if columns:
        used = list(dict.fromkeys(map(table.column, columns)))
        reasons = {column: "not asked for" for column in others if column not in used}
    else:
        reasons = {column: reason for column in others if (reason := _why_left_out(column))}
        used = [column for column in others if column not in reasons]
    left_out = ", ".join(f"{column.name} ({reason})" for column, reason in reasons.items())
    if not used:
        raise InputError(
            f"{path} has no column of coordinates" + (f". Left out: {left_out}." if reasons else "")
        )
    _refuse_summary_row(table)
    values = _coordinates(table, used, notes)
    if not columns:
        notes += _doubts(table, used, values)
    names = [column.name for column in used]
    notes.append(f"Used {len(values):,} rows and the column{'s' * (len(used) > 1)} {', '.join(names)}.")
    if reasons:
        notes.append(f"Left out: {left_out}.")
    found = {name: read_labels(table, column, notes) for name, column in labelled.items()}
    return Points(values, names, row_names(table, list(reasons)), found, notes)


def _why_left_out(column: Column) -> str | None:
    """Why the column is no coordinate, or None if it is one."""
    if is_id_name(column.name) or (column.unnamed and column.position == 1):
        return "identifies the rows"
    step = max(len(column.cells) // 1000, 1)
    filled = [cell for cell in map(str, column.cells[::step]) if not numerals.is_missing(cell)]
    if not filled:
        return None if any(not numerals.is_missing(cell) for cell in column.texts) else "empty"
    numbers = [cell for cell in filled if numerals.is_number(cell) or numerals.is_quantity(cell)]
    if 3 * len(numbers) < len(filled):
        return "text"
    if _LABEL_NAME.search(column.name) and all(re.fullmatch(r"-?\d+([.,]0*)?", cell) for cell in numbers):
        return "looks like labels"
    return None


def _refuse_summary_row(table: Table) -> None:
    for column in table.columns:
        last = str(column.cells[-1])
        if _SUMMARY.fullmatch(last) and column.texts.count(last) == 1:
            raise InputError(
                f"{table.place(-1, column)}: '{last}' looks like a summary, not a point. Delete or rename the row."
            )


def _coordinates(table: Table, used: list[Column], notes: list[str]) -> np.ndarray:
    written = [column for column in used if not isinstance(column.cells, np.ndarray)]
    marks = {column: table.decimal or numerals.evident_mark(column.texts) for column in written}
    if None in marks.values():
        evident = set(marks.values()) - {None}
        cells = (
            (table.place(row, column), cell)
            for column in written
            if not marks[column]
            for row, cell in enumerate(column.texts)
            if not cell.isdigit()
        )
        usual = evident.pop() if len(evident) == 1 else numerals.assumed_mark(cells, table.separator, notes)
        marks = {column: mark or usual for column, mark in marks.items()}
    values = np.column_stack(
        [numerals.parse(c.texts, marks[c] or ".") if c in marks else np.asarray(c.cells) for c in used]
    )
    if len(faults := np.argwhere(~np.isfinite(values))):
        row, column = faults[0][0], used[faults[0][1]]
        more = f" ({len(faults):,} cells are faulty in all)" if len(faults) > 1 else ""
        raise InputError(
            f"{table.place(row, column)}: {numerals.fault(column.texts[row])}{more}. "
            "Correct it, delete the row, or choose other columns with --columns."
        )
    if "," in marks.values():
        notes.append("Read commas as decimal marks.")
    return values


def _doubts(table: Table, used: list[Column], values: np.ndarray) -> list[str]:
    """Warnings about columns that were taken for coordinates but may be ids or labels."""
    doubts = []
    n, first = len(values), values[:, 0]
    if len(used) > 1 and n > 2 and first[0] in (0, 1) and (np.diff(first) == 1).all():
        doubt = f"column '{used[0].name}' counts the rows, so it may be an id and not a coordinate"
        if n >= _LONG_COUNT:
            raise InputError(f"{table.path}: {doubt}. Name it id, or list the coordinates with --columns.")
        doubts.append(f"The {doubt}. To leave it out, use --columns.")
    whole = (values == np.round(values)).all(axis=0)
    if not whole.all():
        for column, cells, is_whole in zip(used, values.T, whole):
            if is_whole and 1 < len(np.unique(cells)) <= min(10, n // 3):
                doubts.append(
                    f"The column '{column.name}' holds a few whole numbers, as labels do. "
                    "To leave it out, use --columns."
                )
    return doubts


def row_names(table: Table, spare: Sequence[Column]) -> list[str]:
    """The cells of a spare column that tells the rows apart, or else the numbers from 1."""
    for column in spare:
        if is_id_name(column.name) or column is table.columns[0] or column.name.casefold() == "name":
            texts = column.texts
            if (
                all(texts)
                and len(set(texts)) == len(texts)
                and not any("." in x and numerals.is_number(x) for x in texts)
            ):
                return list(texts)
    return [str(row + 1) for row in range(len(table.row_numbers))]


def read_labels(table: Table, column: Column, notes: list[str]) -> list[str]:
    """One label a row. 1 and 1.0 are the same label."""
    spelt = {cell: re.sub(r"^(-?\d+)[.,]0+$", r"\1", cell) for cell in dict.fromkeys(column.texts)}
    by_case: dict[str, str] = {}
    for cell in spelt:
        if numerals.is_missing(cell) and cell.casefold() not in ("none", "-"):
            raise InputError(
                f"{table.place(column.texts.index(cell), column)}: the label is missing"
                + (f" ('{cell}')" if cell else "")
                + ". Give the row a label or delete it."
            )
        if (other := by_case.setdefault(cell.casefold(), cell)) != cell:
            notes.append(
                f"In '{column.name}', '{other}' and '{cell}' differ only in case, and are two clusters."
            )
    return [spelt[cell] for cell in column.texts]
