"""Rows of cells, before anything is known of their meaning."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from axiomatics.core.errors import InputError

#: The most cells read from text or a workbook. Each is a Python string for a while.
MAX_CELLS = 20_000_000


class Row(NamedTuple):
    #: As an editor or a spreadsheet counts it, from 1.
    number: int
    #: Stripped, and without the empty cells at the end.
    cells: list[str]


@dataclass(frozen=True)
class Sheet:
    """The rows of a file that are not empty."""

    rows: list[Row]
    separator: str | None = None
    #: The decimal mark, where the kind of file settles it.
    decimal: str | None = None
    notes: tuple[str, ...] = ()
    #: The comments above the first row, without their #. One of them may be the header.
    comments: tuple[Row, ...] = ()
    #: The header, and the positions of the columns of categories, where the file declares them.
    header: Row | None = None
    categories: frozenset[int] = frozenset()
    #: The names of a workbook's other sheets.
    others: tuple[str, ...] = ()


def filled(path: Path, rows: Iterable[tuple[int, Iterable[str]]]) -> list[Row]:
    """The numbered rows that hold something."""
    found, count = [], 0
    for number, raw in rows:
        cells = [cell.strip() for cell in raw]
        count += len(cells) or 1
        if count > MAX_CELLS:
            raise InputError(f"{path} is over the limit of {MAX_CELLS:,} cells. Save it as .npy.")
        while cells and not cells[-1]:
            cells.pop()
        if cells:
            found.append(Row(number, cells))
    return found
