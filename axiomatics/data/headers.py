"""Where a file's title ends, whether it has a header, and what that names."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import zip_longest
from pathlib import Path

from axiomatics.core.errors import InputError
from axiomatics.data import numerals
from axiomatics.data.rows import Row, Sheet

#: How many rows are looked at to find the header.
_SAMPLE = 200


def folded(name: str) -> str:
    return re.sub(r"[\s_.-]+", " ", name).strip().casefold()


def usual_width(rows: Sequence[Row]) -> int:
    counts = Counter(len(row.cells) for row in rows[:_SAMPLE])
    return max(counts, key=lambda width: (width > 1, counts[width], width))


def _has_number(row: Row) -> bool:
    return any(map(numerals.is_number, row.cells))


def recurs(row: Row, below: Sequence[Row]) -> bool:
    """Whether one of the row's cells is found again in its column, as a label is and a heading is not."""
    return any(cell and cell == other for later in below for cell, other in zip(row.cells, later.cells))


def title_note(rows: Sequence[Row]) -> list[str]:
    """The sentence that owns up to the rows above the table."""
    if not rows:
        return []
    which = f"row {rows[0].number}" if len(rows) == 1 else f"rows {rows[0].number} to {rows[-1].number}"
    return [f"Took {which} for a title: '{' '.join(rows[0].cells).strip()[:60]}'."]


def split(path: Path, sheet: Sheet, expected: Sequence[str]) -> tuple[Row | None, list[Row], list[str]]:
    """The header if there is one, the rows of data, and what to tell the user about the rest."""
    rows, width = sheet.rows, usual_width(sheet.rows)
    if sheet.header:
        return sheet.header, rows, list(sheet.notes)
    at = header_by_name(rows, width, expected)
    comments = [row for row in reversed(sheet.comments) if len(row.cells) == width and not _has_number(row)]
    if at is None and (named := header_by_name(comments, width, expected)) is not None:
        return comments[named], rows, list(sheet.notes)
    if at is None:
        at = _header_by_shape(path, rows, width)
    if at is not None:
        return rows[at], rows[at + 1 :], [*sheet.notes, *title_note(rows[:at])]
    if comments and _has_number(rows[0]):  # As numpy.savetxt writes a header.
        return comments[0], rows, list(sheet.notes)
    start = next((i for i, row in enumerate(rows) if _has_number(row)), 0)
    # Decimal commas between commas leave whole numbers, in up to twice as many cells as there are names.
    names = len(rows[start - 1].cells) if start and sheet.separator == "," else 0
    if names < width <= 2 * names and not any("." in cell for row in rows[start:] for cell in row.cells):
        raise InputError(
            f"{path}, row {rows[start].number}: '{','.join(rows[start].cells)[:60]}' has more cells than the "
            "row above has names, and may hold a decimal comma. Name every column, or use a decimal point."
        )
    numbering = "There is no header, so the columns are numbered from 1."
    return None, rows[start:], [*sheet.notes, *title_note(rows[:start]), numbering]


def header_by_name(rows: list[Row], width: int, expected: Sequence[str]) -> int | None:
    """The first row, about as wide as the table, that holds the names the user gave."""
    names = {folded(name) for name in expected if not numerals.is_number(name)}
    for at, row in enumerate(rows[:_SAMPLE] if names else ()):
        if len(row.cells) >= max(width - 1, min(width, 2)) and names <= set(map(folded, row.cells)):
            return at
    return None


def _header_by_shape(path: Path, rows: list[Row], width: int) -> int | None:
    """The first row as wide as the table, if it has words where the rows below have numbers."""
    at = next(i for i, row in enumerate(rows) if len(row.cells) >= width)
    while at + 1 < len(rows) and rows[at + 1].number > rows[at].number + 1 and not _has_number(rows[at + 1]):
        if recurs(rows[at + 1], rows[at + 2 : at + _SAMPLE]):
            break
        at += 1  # An empty row sets a wide title off from the header.
    first, below = rows[at].cells, rows[at + 1 : at + _SAMPLE]
    by_column = zip_longest(*(row.cells for row in below), fillvalue="")
    numeric = [2 * sum(map(numerals.is_number, cells)) >= len(cells) for cells in by_column]
    heads = [cell for cell, holds_numbers in zip(first, numeric) if holds_numbers]
    words = [
        x for x in heads if not (numerals.is_number(x) or numerals.is_missing(x) or numerals.is_quantity(x))
    ]
    numbers = [cell for cell in heads if numerals.is_number(cell)]
    if not _has_number(rows[at]) or len(words) > len(numbers) or is_id_name(first[0]):
        return at
    counting = len(numbers) > 1 and numbers == [str(i) for i in range(len(numbers))]
    if not first[0] and (counting or numbers == [row.cells[0] for row in below]):
        return at
    if words or (counting and len(numbers) > 2):
        doubt = (
            f"'{words[0][:40]}' in column {first.index(words[0]) + 1} is text"
            if words
            else "it counts from 0"
        )
        raise InputError(
            f"{path}, row {rows[at].number} may be a header or data: it holds numbers, but {doubt}. "
            "Give every column a name that is not a number, or correct the row. "
            "For a distance matrix, add --distances."
        )
    above = rows[at - 1] if at else None
    return at - 1 if above and len(above.cells) == width - 1 > 1 and not _has_number(above) else None


def is_id_name(name: str) -> bool:
    """Whether a column of this name identifies rows: id, Sample ID, patientId, No., index and the like."""
    words = folded(re.sub(r"(?<=[a-z])(?=[A-Z])|(?<=ID)(?=[A-Z][a-z])", " ", name)).split()
    return words[-1:] == ["id"] or words[:1] == ["id"] or " ".join(words) in _ID_NAMES


_ID_NAMES = {"#", "idx", "index", "no", "nr", "obs", "row", "row names", "rownames", "rowid", "unnamed: 0"}


def column_names(path: Path, header: Row | None, body: list[Row]) -> list[str]:
    """One name for each column, after checking that no row has cells beyond them."""
    if header is None:
        names = [""] * max(usual_width(body), len(body[0].cells))
    else:
        names = [" ".join(cell.split()) for cell in header.cells]
        if all(len(row.cells) == len(names) + 1 for row in body) and _are_row_names(body):
            names.insert(0, "")  # R writes no header cell above the row names.
    for row in body:
        if len(row.cells) > len(names):
            raise InputError(
                f"{path}, row {row.number} has {len(row.cells)} cells, but there are {len(names)} columns. "
                "Is a name missing from the header, or is the separator also used inside a value?"
            )
    return names


def _are_row_names(body: list[Row]) -> bool:
    firsts = [row.cells[0] for row in body]
    counted = firsts == [str(i + 1) for i in range(len(body))]
    return counted or (len(set(firsts)) == len(firsts) and not any(map(numerals.is_number, firsts)))
