"""A CSV, TSV, xlsx or .npy file as rows of cells, before anything is known of their meaning."""

import csv
import io
import re
import warnings
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import NamedTuple

import numpy as np

from axiomatics.core.errors import InputError
from axiomatics.system.files import read_text

#: The most cells read from text or a workbook. Each is a Python string for a while.
MAX_CELLS = 20_000_000
MAX_BYTES = 400_000_000

# A comma comes last among equals because it is also a decimal mark.
_SEPARATORS = "\t;|,"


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


def load(path: Path) -> Sheet | np.ndarray:
    """The array in a .npy file, or the cells of any other."""
    suffix = path.suffix.lower()
    if suffix in (".xls", ".ods", ".numbers", ".npz", ".parquet", ".json", ".gz", ".zip", ".pkl"):
        raise InputError(f"cannot read {path}: save it as CSV, TSV, xlsx or .npy")
    try:
        if suffix == ".npy":
            return _array(path)
        if path.stat().st_size > MAX_BYTES:
            raise InputError(f"{path} is over the limit of {MAX_BYTES // 10**6} MB. Save it as .npy.")
        sheet = _workbook(path) if suffix in (".xlsx", ".xlsm") else _delimited(path)
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror or error}") from None
    if not sheet.rows:
        raise InputError(f"{path} is empty")
    return sheet


def _array(path: Path) -> np.ndarray:
    try:
        # Mapping it checks the declared shape against the file's size before any memory is taken.
        array = np.asarray(np.lib.format.open_memmap(path, mode="r"))
    except (ValueError, SyntaxError, OverflowError) as error:
        raise InputError(f"cannot read {path} as a .npy array of numbers: {error}") from None
    if array.size == 0:
        raise InputError(f"{path} is empty")
    if array.ndim not in (1, 2):
        raise InputError(f"{path} holds an array of {array.ndim} dimensions, but a table has 1 or 2")
    return array


def _filled(path: Path, rows: Iterable[tuple[int, Iterable[str]]]) -> list[Row]:
    filled, count = [], 0
    for number, raw in rows:
        cells = [cell.strip() for cell in raw]
        count += len(cells) or 1
        if count > MAX_CELLS:
            raise InputError(f"{path} is over the limit of {MAX_CELLS:,} cells. Save it as .npy.")
        while cells and not cells[-1]:
            cells.pop()
        if cells:
            filled.append(Row(number, cells))
    return filled


def _workbook(path: Path) -> Sheet:
    import openpyxl

    decimal = None

    def text(value: object) -> str:
        nonlocal decimal
        if isinstance(value, float):
            decimal = "."
        return "" if value is None else str(value)

    with path.open("rb") as file, warnings.catch_warnings(action="ignore"):
        try:
            book = openpyxl.load_workbook(file, read_only=True, data_only=True)
            sheet = Sheet([])
            for page in book.worksheets:
                page.reset_dimensions()  # Some programs declare fewer rows than they write.
                cells = (map(text, row) for row in page.iter_rows(values_only=True))
                if page.sheet_state == "visible" and (rows := _filled(path, enumerate(cells, 1))):
                    note = f"Read the sheet '{page.title}', one of {len(book.worksheets)}."
                    sheet = Sheet(rows, None, decimal, (note,) if len(book.worksheets) > 1 else ())
                    if len(rows) > 2:  # Fewer rows are a cover page.
                        break
        except InputError:
            raise
        except Exception as error:  # openpyxl passes on whatever its zip and XML readers raise.
            raise InputError(f"cannot read {path} as an xlsx workbook: {error}") from None
    return sheet


def _delimited(path: Path) -> Sheet:
    text = read_text(path)
    if "\0" in text:
        raise InputError(f"cannot read {path}: it is not UTF-8 text. Save it as UTF-8.")
    sample = [line for line in islice(io.StringIO(text), 500) if re.search(r"\w", line)]
    separator = _separator(sample)
    if separator == " ":
        text = text.replace("\t", " ")
    return Sheet(_filled(path, _records(path, text, separator)), separator)


def _separator(lines: list[str]) -> str:
    """Of the separators in most lines, the one that cuts the most lines into equally many cells."""
    unquoted = [re.sub(r'"[^"]*"', "q", line) for line in lines if not line.startswith("#")]

    def agreement(separator: str) -> int:
        counts = Counter(count for line in unquoted if (count := line.count(separator)))
        return max(counts.values(), default=0) if 2 * counts.total() >= len(unquoted) else 0

    best = max(_SEPARATORS, key=agreement)
    return best if agreement(best) else " " if agreement(" ") else ";"


def _records(path: Path, text: str, separator: str) -> Iterator[tuple[int, list[str]]]:
    reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True)
    start = 1
    try:
        for cells in reader:
            # An unclosed quote would swallow the rows after it into one cell.
            if reader.line_num > start and any(_holds_rows(cell, separator, len(cells)) for cell in cells):
                raise InputError(f"{path}, row {start}: a quote opens here and is not closed in this row")
            yield start, cells
            start = reader.line_num + 1
    except csv.Error as error:
        raise InputError(f"{path}, row {start}: {error}. Is a quote left open?") from None


def _holds_rows(cell: str, separator: str, width: int) -> bool:
    later = [line for line in cell.split("\n")[1:] if line]
    return bool(later) and all(line.count(separator) >= max(width - 1, 1) for line in later)
