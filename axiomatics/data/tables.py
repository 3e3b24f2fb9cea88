"""A file as named columns."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import zip_longest
from pathlib import Path

import numpy as np

from axiomatics.core.errors import InputError, unknown_name
from axiomatics.data import numerals
from axiomatics.data.headers import column_names, folded, split
from axiomatics.data.rows import Row, Sheet


@dataclass(frozen=True, eq=False)
class Column:
    #: The header's text, or else the position.
    name: str
    #: Counted from 1.
    position: int
    cells: Sequence[str] | np.ndarray
    #: Whether the table has a header that leaves this column without a name.
    unnamed: bool = False
    #: Whether the file declares that it holds categories.
    categorical: bool = False

    @cached_property
    def texts(self) -> Sequence[str]:
        return list(map(str, self.cells.tolist())) if isinstance(self.cells, np.ndarray) else self.cells


@dataclass(frozen=True)
class DataTable:
    path: Path
    columns: list[Column]
    row_numbers: Sequence[int]
    notes: list[str]
    separator: str | None = None
    decimal: str | None = None

    def place(self, row: int, column: Column) -> str:
        return f"{self.path}, row {self.row_numbers[row]}, column '{column.name}'"

    def column(self, name: str) -> Column:
        """The column of this name, in any letter case, or at this position."""
        found = (
            [column for column in self.columns if column.name == name]
            or [column for column in self.columns if folded(column.name) == folded(name)]
            or [column for column in self.columns if str(column.position) == name.strip()]
        )
        if len(found) > 1:
            positions = " and ".join(str(column.position) for column in found)
            raise InputError(
                f"{self.path}: columns {positions} are all named '{name}'. Give one by its number."
            )
        if not found:
            names = [column.name for column in self.columns]
            if all(column.name == str(column.position) for column in self.columns):
                raise InputError(
                    f"{self.path} has no header, so no column '{name}'. "
                    f"Give its number, from 1 to {names[-1]}."
                )
            raise unknown_name(f"column of {self.path}", name, names)
        return found[0]

    def numbers(
        self, used: Sequence[Column], notes: list[str], advice: str, gaps: bool = False
    ) -> np.ndarray:
        """These columns as finite floats, or with `gaps` NaN where missing. A faulty cell is named."""
        written = [column for column in used if not isinstance(column.cells, np.ndarray)]
        marks = {column: self.decimal or numerals.evident_mark(column.texts) for column in written}
        if None in marks.values():
            evident = set(marks.values()) - {None}
            cells = (
                (self.place(row, column), cell)
                for column in written
                if not marks[column]
                for row, cell in enumerate(column.texts)
                if not cell.isdigit()
            )
            usual = (
                evident.pop() if len(evident) == 1 else numerals.assumed_mark(cells, self.separator, notes)
            )
            marks = {column: mark or usual for column, mark in marks.items()}
        values = np.column_stack(
            [numerals.parse(c.texts, marks[c] or ".") if c in marks else np.asarray(c.cells) for c in used]
        )
        unread = np.argwhere(~np.isfinite(values)).tolist()
        if faults := [(r, c) for r, c in unread if not (gaps and numerals.is_missing(used[c].texts[r]))]:
            row, column = faults[0][0], used[faults[0][1]]
            more = f" ({len(faults):,} cells are faulty in all)" if len(faults) > 1 else ""
            if numerals.is_missing(column.texts[row]) and not gaps:
                advice += " To leave out the rows with missing values, add --drop-missing."
            raise InputError(
                f"{self.place(row, column)}: {numerals.fault(column.texts[row])}{more}. " + advice
            )
        if "," in marks.values():
            notes.append("Read commas as decimal marks.")
        return values


def as_table(path: Path, content: Sheet | np.ndarray, expected: Sequence[str] = ()) -> DataTable:
    """The columns of a file. Names that are `expected` in the header help to find it."""
    if isinstance(content, np.ndarray):
        return _array_table(path, content)
    return tabulate(path, content, *split(path, content, expected))


def tabulate(path: Path, sheet: Sheet, header: Row | None, body: list[Row], notes: list[str]) -> DataTable:
    """The rows as columns, without those that have neither a name nor a cell."""
    if not body:
        raise InputError(f"{path} has a header but no rows of data")
    names = column_names(path, header, body)
    if sheet.separator == " " and not sheet.header and all(len(row.cells) < len(names) for row in body):
        raise InputError(f"{path} has more names than columns. Put quotes around a name that holds a space.")
    columns = [
        Column(
            name or str(position),
            position,
            cells or [""] * len(body),
            bool(header) and not name,
            position in sheet.categories,
        )
        for position, (name, cells) in enumerate(
            zip_longest(names, zip_longest(*(row.cells for row in body), fillvalue=""), fillvalue=""), 1
        )
        if name or any(cells)
    ]
    return DataTable(path, columns, [row.number for row in body], notes, sheet.separator, sheet.decimal)


def _array_table(path: Path, array: np.ndarray) -> DataTable:
    if array.dtype.names:
        named = [(name, array[name]) for name in array.dtype.names]
    else:
        named = [(str(position), cells) for position, cells in enumerate(array.reshape(len(array), -1).T, 1)]
    columns = []
    for position, (name, cells) in enumerate(named, 1):
        if cells.ndim != 1 or cells.dtype.kind not in "biufUS":
            raise InputError(f"{path}, column '{name}': expected real numbers or text, not {array.dtype}")
        text = cells.dtype.kind in "US"
        columns.append(Column(name, position, cells.astype(str).tolist() if text else cells.astype(float)))
    return DataTable(path, columns, range(1, len(array) + 1), [], decimal=".")
