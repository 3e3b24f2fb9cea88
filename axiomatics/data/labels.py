"""Cluster labels, from a column of the data or from a file of their own."""

import re
import unicodedata
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from decimal import Decimal
from itertools import product
from pathlib import Path

import numpy as np

from axiomatics.core.errors import InputError
from axiomatics.data import numerals
from axiomatics.data.delimited import listed_rows
from axiomatics.data.headers import folded, is_id_name, recurs, split
from axiomatics.data.rows import Row, Sheet
from axiomatics.data.sheets import opened
from axiomatics.data.tables import Column, DataTable, as_table, tabulate

#: By name, each point's label. A missing one is empty.
Labellings = dict[str, list[str]]

_NUMBER = re.compile(r"[-+]?(\d{1,40}\.?\d*|\.\d+)(e[-+]?\d\d?)?", re.ASCII | re.IGNORECASE)


def plain(cell: str) -> str:
    """One spelling for each number, so that 1, 1.0, 01 and 1e0 are the same label or id."""
    if not _NUMBER.fullmatch(text := cell.replace(",", ".").replace("−", "-")):
        return cell
    number = Decimal(text)
    return str(int(number)) if number == int(number) else f"{number:f}".rstrip("0")


def _label_key(cell: str) -> str:
    """What the spellings of one label share. Case tells short codes apart, as in AA, Aa and aa."""
    text = " ".join(unicodedata.normalize("NFKC", cell).split())
    return text.removesuffix(".").casefold() if len(text) > 2 else text


def read_labels(table: DataTable, column: Column, notes: list[str], gaps: bool = False) -> list[str]:
    """One label a row. setosa and Setosa are the same label. A missing one is an error, unless `gaps`."""
    spelt: dict[str, str] = {}
    first: dict[str, str] = {}
    by_case: dict[str, str] = {}
    for cell in dict.fromkeys(column.texts):
        missing = numerals.is_missing(cell) and cell.casefold() not in ("none", "-")
        if numerals.is_failure(cell) or (missing and not gaps):
            fault = numerals.fault(cell).replace("the value is", "the label is")
            advice = "Give the row a label, or leave it out with --drop-missing." * missing
            raise InputError(f"{table.place(column.texts.index(cell), column)}: {fault}. {advice}".strip())
        text = "" if missing else plain(cell)
        spelt[cell] = label = first.setdefault(_label_key(text), text)
        if label != text or ("." in text and text != cell and numerals.is_number(cell)):
            notes.append(f"In '{column.name}', took '{cell}' for the label '{label}'.")
        elif (other := by_case.setdefault(text.casefold(), text)) != text:
            notes.append(f"In '{column.name}', '{other}' and '{text}' are two clusters.")
    for cell in spelt:
        bare, *remark = re.split(r"\s+#", cell, maxsplit=1)
        if remark and _label_key(plain(bare)) in first:
            raise InputError(
                f"{table.place(column.texts.index(cell), column)}: '{cell}' may be the label '{bare}' and a "
                "comment. Put the comment on a line of its own, or write the label without #."
            )
    labels = [spelt[cell] for cell in column.texts]
    lone = [repr(x) for x, count in Counter(labels).items() if count == 1 and x and not numerals.is_number(x)]
    if 0 < len(lone) <= 3:
        notes.append(f"In '{column.name}', only one row has the label {' or '.join(lone)}.")
    return labels


def ids_in(column: Column) -> list[str] | None:
    """The column's cells, if they can tell the rows apart: all different, and no fractions."""
    ids: dict[str, None] = {}
    for cell in map(plain, map(str, column.cells)):
        if not cell or cell in ids or ("." in cell and numerals.is_number(cell)):
            return None
        ids[cell] = None
    return list(ids)


def read_label_file(
    path: Path,
    labels: Sequence[str],
    names: Sequence[str],
    notes: list[str],
    *,
    ids: Mapping[str, Sequence[str]] | None = None,
    coordinates: Sequence[str] = (),
    complete: np.ndarray | None = None,
    lines: Sequence[int] = (),
) -> Labellings:
    """Labels kept apart from the data, for the points with these names. The default is every column.

    `ids` has the data's columns that tell rows apart, and `coordinates` those that were taken for such
    unasked. With `complete`, labels may be missing, and the file may list only the rows marked there.
    `lines` are the points' row numbers in their own file.
    """
    ids = {"": names} if ids is None else ids
    counts = [len(names), *([] if complete is None else [int(complete.sum())])]
    with opened(Path(path), advice="Save the sheet of labels as a file of its own.") as content:
        table = _label_table(Path(path), content, labels, ids, counts)
        first, count = table.columns[0], len(table.row_numbers)
        # Nothing but its spelling tells the header of a single column from a label.
        guessed = len(table.columns) == 1 and first.name != "1" and not labels
        hint = f" Its first line, '{first.name}', was taken for a header." * guessed
        maybe_headed = first.name == "1" and first.texts[0] == "0" and count - 1 in counts
        maybe_headed = maybe_headed and len(table.columns) == 1 and count not in counts
        by_line = {} if maybe_headed else _by_line(table, lines, names, complete is not None, count in counts)
        if count not in counts and not by_line:
            if maybe_headed:
                hint = " If its first line is the header that pandas writes, add --labels 0."
            raise InputError(
                f"{path} has {count:,} rows of labels, but there are {len(names):,} points.{hint}"
            )
        chosen = {name: table.column(name) for name in labels}
        spare = [column for column in table.columns if column not in chosen.values()]
        keys = {c: cells for c in spare if len(table.columns) > 1 and (cells := ids_in(c))}
        if by_line:
            key, row_of = None, by_line
            unused = sorted(set(table.row_numbers) - {table.row_numbers[row] for row in row_of.values()})
            if unused:
                notes.append(f"Skipped the data's empty rows, and with them {listed_rows(unused)} of {path}.")
        else:
            partly = complete is not None and count != len(names)
            points = np.flatnonzero(np.asarray(complete)).tolist() if partly else range(len(names))
            listed = {name: [cells[i] for i in points] for name, cells in ids.items()}
            key, rows = _matching(table, keys, _distinct(table, spare, listed))
            row_of = dict(zip(points, rows))
        shared = {folded(column.name) for column in table.columns} & set(map(folded, coordinates))
        if key and shared == {folded(key.name)} and len(coordinates) > 1:
            raise InputError(
                f"the column '{key.name}' identifies the rows of {path}, so it may be no coordinate of the "
                "points. Name it id in both files, or list the coordinates with --columns."
            )
        notes.append(f"Took the labels from {path}, matching rows by {'name' if key else 'position'}.{hint}")
        if not chosen:
            labelled = [c for c in spare if c not in keys and not is_id_name(c.name)]
            chosen = {column.name: column for column in labelled or spare[-1:]}
        found = {name: read_labels(table, c, notes, complete is not None) for name, c in chosen.items()}
    return {
        name: [cells[row_of[i]] if i in row_of else "" for i in range(len(names))]
        for name, cells in found.items()
    }


def _by_line(
    table: DataTable, lines: Sequence[int], names: Sequence[str], gaps: bool, counts_agree: bool
) -> dict[int, int]:
    """Each point's row, if the two files are equally long but have their empty rows in different places.

    pandas saves a row whose values are all missing as an empty one, and skipping that would shift the rest.
    """
    own = table.row_numbers
    if not lines or lines[-1] - lines[0] != own[-1] - own[0]:
        return {}
    row_at = {line - own[0] + lines[0]: row for row, line in enumerate(own)}
    if list(row_at) == list(lines):
        return {}
    keys = [cells for column in table.columns if len(table.columns) > 1 and (cells := ids_in(column))]
    if (keys and (counts_agree or not _is_count(names))) or not all(map(_is_count, keys)):
        return {}
    if counts_agree:
        raise InputError(
            f"{table.path} and the data have empty rows in different places, so their rows can be matched in "
            "two ways. Write NA for each missing value, or delete the empty rows."
        )
    if not gaps:
        raise InputError(
            f"{table.path} has {len(own):,} rows of labels, but there are {len(lines):,} points. "
            "If the empty rows stand for missing values, add --drop-missing."
        )
    return {point: row_at[line] for point, line in enumerate(lines) if line in row_at}


def _label_table(
    path: Path,
    content: Sheet | np.ndarray,
    labels: Sequence[str],
    ids: Mapping[str, object],
    counts: list[int],
) -> DataTable:
    if isinstance(content, np.ndarray) or content.header:
        return as_table(path, content, labels)
    rows = content.rows
    if len(rows) == 1 and len(rows[0].cells) in counts:
        return tabulate(path, content, None, [Row(rows[0].number, [cell]) for cell in rows[0].cells], [])
    if content.separator == " " and _are_phrases(rows, labels):
        rows = [Row(row.number, [" ".join(row.cells)]) for row in rows]
        content = replace(content, rows=rows, comments=())
    # pandas heads a series with the name of its index, if it saves one, and then with 0.
    *index, name = rows[0].cells
    if index:
        headed = not index[0] or (name == "0" and (index[0] in ids or is_id_name(index[0])))
    else:
        headed = name == "0" and (
            "0" in labels or (len(rows) - 1 in counts and not recurs(rows[0], rows[1:]))
        )
    if headed:
        return tabulate(path, content, rows[0], rows[1:], [])
    header, body, _ = split(path, content, labels)
    if header and header in rows and recurs(header, body) and not set(labels) & set(header.cells):
        return tabulate(path, content, None, [header, *body], [])  # Words look like a header.
    return tabulate(path, content, header, body, [])


def _are_phrases(rows: list[Row], labels: Sequence[str]) -> bool:
    """Whether the blanks stand inside labels: there are words, no ids in front, and no header asked for."""
    below = rows[1:]
    return (
        set(map(folded, labels)) <= {folded(" ".join(rows[0].cells))}
        and len({row.cells[0] for row in below}) < len(below)
        and not all(numerals.is_number(cell) for row in below for cell in row.cells)
    )


def _distinct(table: DataTable, spare: Sequence[Column], ids: dict[str, list[str]]) -> dict[str, list[str]]:
    """The ids that can be matched by. Faulty ones that both files have must agree row by row."""
    distinct = {name: cells for name, cells in ids.items() if len(set(cells)) == len(cells)}
    for column, name in product(spare, ids):
        # R heads a vector of labels with x, which may also be a coordinate.
        naming = is_id_name(name) or 2 * len(set(column.texts)) > len(column.texts)
        faulty = naming and folded(name) == folded(column.name) and not (name in distinct and ids_in(column))
        if faulty and list(map(plain, column.texts)) != ids[name]:
            raise InputError(
                f"{table.path} cannot be matched to the points by '{name}': "
                "one of the two files repeats or lacks an id"
            )
    return distinct


def _is_count(ids: Sequence[str]) -> bool:
    return ids[0] in ("0", "1") and all(cell == str(i) for i, cell in enumerate(ids, int(ids[0])))


def _matching(
    table: DataTable, keys: Mapping[Column, list[str]], ids: Mapping[str, list[str]]
) -> tuple[Column | None, Sequence[int]]:
    """The column by which rows are matched, if any, and each point's row.

    Columns of the same name come first, and then any that hold the same ids. Two counts of the rows under
    different names say nothing. Ids that do not fit are an error, unless one side merely counts its rows.
    """
    position = range(len(table.row_numbers))
    namesakes = [(key, name) for key, name in product(keys, ids) if name and folded(key.name) == folded(name)]
    pairs = [
        (key, name) for key, name in product(keys, ids) if not (_is_count(keys[key]) and _is_count(ids[name]))
    ]
    fitting = [(key, name) for key, name in namesakes or pairs if set(keys[key]) == set(ids[name])]
    orders: dict[tuple[int, ...], Column] = {}
    for key, name in fitting:
        row_of = {cell: row for row, cell in enumerate(keys[key])}
        orders[tuple(row_of[cell] for cell in ids[name])] = key
        if key.unnamed and name and _is_count(keys[key]):
            orders[tuple(position)] = key
    if len(orders) == 1:
        [(order, key)] = orders.items()
        return key, order
    shuffled = [
        key for key, cells in keys.items() if set(cells) == set(map(str, position)) and not _is_count(cells)
    ]
    if orders or (shuffled and not namesakes):
        raise InputError(
            f"the rows of {table.path} can be matched to the points in more than one way. "
            "Give both files one column named id."
        )
    for key, name in namesakes or pairs:
        if namesakes or not (_is_count(keys[key]) or _is_count(ids[name])):
            stray = min(set(ids[name]) - set(keys[key]), key=ids[name].index)
            raise InputError(f"{table.path} has no row for the point '{stray}' in its column '{key.name}'")
    return None, position
