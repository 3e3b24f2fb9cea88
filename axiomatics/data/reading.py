"""A table of points: which columns are coordinates, which name the rows, and which are labels."""

import re
import shlex
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from axiomatics.core.errors import InputError
from axiomatics.data import numerals
from axiomatics.data.gaps import rows_to_keep
from axiomatics.data.headers import is_id_name
from axiomatics.data.labels import ids_in, plain, read_label_file, read_labels
from axiomatics.data.matrices import DistanceTable, holds_distances, read_distances
from axiomatics.data.sheets import opened
from axiomatics.data.tables import Column, DataTable, as_table

_LABEL_NAME = re.compile(
    r"(^|[\s_.-])(label|cluster|class|group|target|species)s?($|[\s_.\d-])", re.IGNORECASE
)
_UNIT_NAME = re.compile(
    r"(patient|subject|participant|respondent|customer|student|user|sample|case|record|specimen)"
    r"[\s_.-]*(no\.?|nr\.?|num|number|code|#)?",
    re.IGNORECASE,
)
#: What R and pandas call a column of row names when they read it again.
_UNNAMED = re.compile(r"X(\.\d+)?|\.\.\.\d+|Unnamed: .*")
_SUMMARY = re.compile(r"(grand )?(totals?|sum|mean|average):?", re.IGNORECASE)
#: From this many rows on, a column that numbers them is unlikely to be a coordinate.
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


def read_data(
    path: Path,
    columns: Sequence[str] | None,
    labels: Sequence[str],
    distances: bool,
    *,
    labels_file: Path | None = None,
    sheet: str | int | None = None,
    drop_missing: bool = False,
) -> Points | DistanceTable:
    """Points or distances, as a command's options say."""
    if not distances:
        return read_points(
            path, columns, labels, labels_file=labels_file, sheet=sheet, drop_missing=drop_missing
        )
    if columns:
        raise InputError("--columns chooses coordinates, so it does not go with --distances")
    return read_distances(path, labels, labels_file=labels_file, sheet=sheet, drop_missing=drop_missing)


def read_points(
    path: Path,
    columns: Sequence[str] | None = None,
    labels: Sequence[str] = (),
    *,
    labels_file: Path | None = None,
    sheet: str | int | None = None,
    drop_missing: bool = False,
) -> Points:
    """Read a CSV, TSV, ARFF, xlsx or .npy table. A faulty row is an InputError.

    Columns are given by name or by number from 1. Without `columns`, every column of numbers is a
    coordinate unless it holds ids or labels. With `labels_file`, the `labels` are columns of that file.
    `drop_missing` leaves out the rows that lack a coordinate or a label.
    """
    inside = () if labels_file else labels
    with opened(Path(path), sheet) as content:
        table = as_table(Path(path), content, [*(columns or ()), *inside])
        notes = list(table.notes)
        labelled = {name: table.column(name) for name in inside}
        used, reasons = _coordinates(table, columns, list(labelled.values()))
        refuse_summary_row(table)
        advice = "Correct it, or choose other columns with --columns."
        values = table.numbers(used, notes, advice, drop_missing)
        gaps = np.isnan(values)
        complete = ~gaps.any(axis=1)
        if not columns and complete.any():
            notes += _doubts(table, used, values[complete])
        found = {name: read_labels(table, c, notes, drop_missing) for name, c in labelled.items()}
    names, coordinates = row_names(table, list(reasons)), [column.name for column in used]
    if labels_file:
        found = read_label_file(
            labels_file, labels, names, notes, ids=ids_of(table, used, names),
            coordinates=() if columns else coordinates, complete=complete if drop_missing else None,
            lines=table.row_numbers,
        )  # fmt: skip
    if drop_missing:
        unlabelled = {f"the labels '{name}'": np.array(cells) == "" for name, cells in found.items()}
        kept = rows_to_keep(dict(zip(_distinct(used), gaps.T)) | unlabelled, table.row_numbers, notes)
        values, names = values[kept], [names[row] for row in kept]
        found = {name: [cells[row] for row in kept] for name, cells in found.items()}
    notes.append(f"Used {len(values):,} rows and the column{'s' * (len(used) > 1)} {', '.join(coordinates)}.")
    if reasons:
        notes.append(_left_out(reasons))
    return Points(values, coordinates, names, found, notes)


def _distinct(columns: Sequence[Column]) -> list[str]:
    """What --columns calls them: their names, or their numbers where names would not do."""
    names = [column.name for column in columns]
    usable = len(set(names)) == len(names) and "," not in "".join(names)
    return names if usable else [str(column.position) for column in columns]


def _left_out(reasons: dict[Column, str]) -> str:
    return f"Left out: {', '.join(f'{column.name} ({reason})' for column, reason in reasons.items())}."


def _coordinates(
    table: DataTable, asked: Sequence[str] | None, labelled: list[Column]
) -> tuple[list[Column], dict[Column, str]]:
    """The coordinates, and why each other column is none."""
    others = [column for column in table.columns if column not in labelled]
    if asked:
        used = list(dict.fromkeys(map(table.column, asked)))
        return used, {column: "not asked for" for column in others if column not in used}
    reasons = {column: reason for column in others if (reason := _why_left_out(column))}
    if len(reasons) == len(others):
        raise InputError(
            f"{table.path} has no column of coordinates" + f". {_left_out(reasons)}" * bool(others)
        )
    return [column for column in others if column not in reasons], reasons


def _why_left_out(column: Column) -> str | None:
    """Why the column is no coordinate, or None if it is one."""
    if is_id_name(column.name) or (column.unnamed and column.position == 1):
        return "identifies the rows"
    if column.categorical:
        return "declared as categories"
    step = max(len(column.cells) // 1000, 1)
    filled = [cell for cell in map(str, column.cells[::step]) if not numerals.is_missing(cell)]
    if not filled:
        return None if any(not numerals.is_missing(cell) for cell in column.texts) else "empty"
    numbers = [cell for cell in filled if numerals.is_meant_as_number(cell)]
    if 3 * len(numbers) < len(filled):
        return "text"
    if _LABEL_NAME.search(column.name) and all(re.fullmatch(r"-?\d+([.,]0*)?", cell) for cell in numbers):
        return "looks like labels"
    return None


def refuse_summary_row(table: DataTable) -> None:
    for column in table.columns:
        last = str(column.cells[-1])
        if _SUMMARY.fullmatch(last) and column.texts.count(last) == 1:
            raise InputError(
                f"{table.place(-1, column)}: '{last}' looks like a summary, not a point. "
                "Delete or rename the row."
            )


def _doubts(table: DataTable, used: list[Column], values: np.ndarray) -> Iterator[str]:
    """Refuse what is probably no table of coordinates, and warn of columns that may be ids or labels."""
    if holds_distances(values):
        raise InputError(
            f"{table.path} is square and symmetric with 0 on its diagonal, as a distance matrix is. "
            "To score or check it as one, add --distances. "
            "If its rows are points, list the coordinates with --columns."
        )
    n, whole = len(values), (values == np.round(values)).all(axis=0)
    has_y = any(column.name == "Y" for column in used)
    for column, cells, is_whole in zip(used, values.T, whole):
        if not is_whole or len(used) == 1 or n < 3:
            continue
        distinct, numbering = len(np.unique(cells)), _numbers_rows(cells)
        few, stands_out = distinct <= min(10, n // 3), not whole.all()
        if (
            (numbering and n >= _LONG_COUNT)
            or (_UNIT_NAME.fullmatch(column.name) and not few)
            or (_UNNAMED.fullmatch(column.name) and distinct == n and stands_out and not has_y)
        ):
            others = _distinct([other for other in used if other is not column])
            rest = shlex.quote(",".join(others[:30] + ["..."] * (len(others) > 30)))
            raise InputError(
                f"{table.path}: column '{column.name}' numbers or counts the rows, so it may be an id and "
                f"not a coordinate. Name it id, or list the coordinates, as in --columns {rest}"
            )
        if distinct == n and (numbering or stands_out):
            holds = "a different whole number in each row, as ids do"
        elif distinct > 1 and few and stands_out:
            holds = "a few whole numbers, as labels do"
        else:
            continue
        yield f"The column '{column.name}' holds {holds}. To leave it out, use --columns."


def _numbers_rows(cells: np.ndarray) -> bool:
    """Whether whole numbers all differ, and are in order or too close together to differ by chance.

    Of n measurements spread over a range R, about n (n - 1) / 2R pairs would be equal.
    """
    n, steps = len(cells), np.sign(np.diff(cells))
    return len(np.unique(cells)) == n and (len(set(steps)) == 1 or n * (n - 1) > 8 * np.ptp(cells))


def row_names(table: DataTable, spare: Sequence[Column]) -> list[str]:
    """The cells of a spare column that tells the rows apart, or else the numbers from 1."""
    for column in spare:
        naming = is_id_name(column.name) or column is table.columns[0] or column.name.casefold() == "name"
        if naming and ids_in(column):
            return list(column.texts)
    return [str(row + 1) for row in range(len(table.row_numbers))]


def ids_of(table: DataTable, used: Sequence[Column], names: list[str]) -> dict[str, Sequence[str]]:
    """What a file of labels may refer to the points by. Their numbers stand in for a column of ids."""
    found = {c: list(map(plain, c.texts)) for c in table.columns if is_id_name(c.name) or ids_in(c)}
    ids: dict[str, Sequence[str]] = {"" if c.unnamed else c.name: cells for c, cells in found.items()}
    return ids if set(found) - set(used) else ids | {"": names}
