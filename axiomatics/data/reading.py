"""A table of points: which columns are coordinates, which name the rows, and which are labels."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from axiomatics.core.errors import InputError
from axiomatics.data import numerals
from axiomatics.data.headers import is_id_name
from axiomatics.data.tables import Column, DataTable, read_table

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
    values = table.numbers(used, notes, "Correct it, delete the row, or choose other columns with --columns.")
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


def _refuse_summary_row(table: DataTable) -> None:
    for column in table.columns:
        last = str(column.cells[-1])
        if _SUMMARY.fullmatch(last) and column.texts.count(last) == 1:
            raise InputError(
                f"{table.place(-1, column)}: '{last}' looks like a summary, not a point. "
                "Delete or rename the row."
            )


def _doubts(table: DataTable, used: list[Column], values: np.ndarray) -> list[str]:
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


def row_names(table: DataTable, spare: Sequence[Column]) -> list[str]:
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


def _label_key(cell: str) -> str:
    """What the spellings of one label share. Case tells short codes apart, as in AA, Aa and aa."""
    text = " ".join(unicodedata.normalize("NFKC", cell).split())
    return text.removesuffix(".").casefold() if len(text) > 2 else text


def read_labels(table: DataTable, column: Column, notes: list[str]) -> list[str]:
    """One label a row. 1 and 1.0 are the same label, and so are setosa and Setosa."""
    spelt: dict[str, str] = {}
    first: dict[str, str] = {}
    by_case: dict[str, str] = {}
    for cell in dict.fromkeys(column.texts):
        if numerals.is_missing(cell) and cell.casefold() not in ("none", "-"):
            raise InputError(
                f"{table.place(column.texts.index(cell), column)}: the label is missing"
                + (f" ('{cell}')" if cell else "")
                + ". Give the row a label or delete it."
            )
        text = re.sub(r"^(-?\d+)[.,]0+$", r"\1", cell)
        spelt[cell] = label = first.setdefault(_label_key(text), text)
        if label != text:
            notes.append(f"In '{column.name}', took '{text}' for the label '{label}'.")
        elif (other := by_case.setdefault(text.casefold(), text)) != text:
            notes.append(f"In '{column.name}', '{other}' and '{text}' are two clusters.")
    return [spelt[cell] for cell in column.texts]


def read_label_file(
    path: Path, labels: Sequence[str], names: Sequence[str], notes: list[str]
) -> dict[str, list[str]]:
    """Labels kept apart from the data, for the points with these names. The default is every column.

    Rows are matched by name where both files have names, and otherwise by position.
    """
    table = read_table(Path(path), labels)
    first, n = table.columns[0], len(names)
    if len(table.row_numbers) == n - 1 and all(column.name in column.texts for column in table.columns):
        # Labels that are words look like a header, but a header does not recur below.
        whole = [replace(c, name=str(c.position), cells=[c.name, *c.texts]) for c in table.columns]
        table = replace(table, columns=whole, row_numbers=[table.row_numbers[0] - 1, *table.row_numbers])
    if len(table.row_numbers) != n:
        raise InputError(f"{path} has {len(table.row_numbers):,} rows of labels, but there are {n:,} points")
    chosen = {name: table.column(name) for name in labels}
    keyed = len(table.columns) > 1 and len(set(first.texts)) == n and first not in chosen.values()
    rows = {name: row for row, name in enumerate(first.texts)} if keyed else {}
    numbered = list(names) == [str(row + 1) for row in range(n)]
    order: Sequence[int] = range(n)
    if keyed and set(rows) == set(names):
        order = [rows[name] for name in names]
    elif keyed and not numbered and list(rows) != [str(row) for row in range(n)]:
        stray = next(name for name in names if name not in rows)
        raise InputError(f"{path} has no row for the point '{stray}' in its column '{first.name}'")
    notes.append(
        f"Took the labels from {path}, matching rows by {'position' if order == range(n) else 'name'}."
    )
    chosen = chosen or {column.name: column for column in table.columns[keyed:]}
    found = {name: read_labels(table, column, notes) for name, column in chosen.items()}
    return {name: [cells[row] for row in order] for name, cells in found.items()}
