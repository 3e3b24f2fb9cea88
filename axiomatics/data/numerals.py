"""Numbers as spreadsheets spell them: with a decimal point or comma, and perhaps in groups of three."""

import re
from collections.abc import Iterable, Sequence

import numpy as np

from axiomatics.core.errors import InputError

_MISSING = {"", "na", "n/a", "#n/a", "nan", "<na>", "null", "none", "?", "-", "--", ".", "–", "—"}
#: Stands for a formula whose value was not saved, as #DIV/0! does for one that failed.
UNSAVED = "#UNSAVED!"
_SPACES = " '’\u00a0\u202f\u2009"


def _spelling(mark: str, group: str) -> re.Pattern[str]:
    whole = rf"(\d+|[1-9]\d{{0,2}}([{group}{_SPACES}]\d{{3}})+)"
    return re.compile(rf"[-+−]?({whole}([{mark}]\d*)?|[{mark}]\d+)([eE][-+−]?\d+)?", re.ASCII)


_SPELLING = {".": _spelling(".", ","), ",": _spelling(",", ".")}
_TO_PYTHON = {
    ".": str.maketrans("−", "-", "," + _SPACES),
    ",": str.maketrans("−,", "-.", "." + _SPACES),
}
_QUANTITY = re.compile(r"[-+−(]?[$€£¥]\s*-?[\d.,\s]+\)?|[-+−]?\d[\d.,\s]*([%$€£¥°]|\s[^\W\d]{1,3})")


def is_missing(cell: str) -> bool:
    return cell.casefold() in _MISSING


def is_number(cell: str) -> bool:
    """Whether the cell is a number with either decimal mark."""
    return any(spelling.fullmatch(cell) for spelling in _SPELLING.values())


def is_quantity(cell: str) -> bool:
    """Whether the cell is a number with a unit, such as `12%` or `5 cm`."""
    return bool(_QUANTITY.fullmatch(cell))


def is_failure(cell: str) -> bool:
    """Whether the cell is a spreadsheet's formula that gave no value."""
    return bool(re.fullmatch(r"#[A-Z/0]+[!?]", cell))


def _is_infinite(cell: str) -> bool:
    return cell.casefold().lstrip("+-") in ("inf", "infinity")


def _are_several(cell: str) -> bool:
    return " " in cell and all(map(is_number, cell.split()))


def is_meant_as_number(cell: str) -> bool:
    """Whether a column of such cells must be read or refused, and not be left out as text."""
    return any(test(cell) for test in (is_number, is_quantity, is_failure, _is_infinite, _are_several))


def evident_mark(cells: Iterable[str]) -> str | None:
    """The decimal mark of the first number that can be read in only one way."""
    for cell in cells:
        if "." in cell or "," in cell:
            marks = [mark for mark, spelling in _SPELLING.items() if spelling.fullmatch(cell)]
            if len(marks) == 1:
                return marks[0]
    return None


def assumed_mark(cells: Iterable[tuple[str, str]], separator: str | None, notes: list[str]) -> str:
    """The decimal mark where every number, like 1,234, can be read both ways. Cells come with their places.

    Semicolons between cells are what spreadsheets write when the comma is the decimal mark.
    """
    doubtful = {
        mark: (place, cell) for place, cell in cells for mark in ".," if mark in cell and is_number(cell)
    }
    if "," in doubtful and (separator != ";" or "." in doubtful):
        place, cell = doubtful[","]
        raise InputError(
            f"{place}: '{cell}' is ambiguous, as its comma may mark decimals or thousands. "
            "Write the numbers with a decimal point and no thousands separator."
        )
    mark = "," if "," in doubtful else "."
    if doubtful and separator == ";":
        notes.append(f"Took the '{mark}' in '{doubtful[mark][1]}' to mark decimals, not thousands.")
    return mark


def parse(cells: Sequence[str], mark: str) -> np.ndarray:
    """The cells as floats, with NaN for each that is not a number with this decimal mark."""
    joined = "".join(cells)
    if joined.isascii() and "_" not in joined and (mark == "." or "." not in joined):
        try:
            return np.array(cells if mark == "." else [cell.replace(",", ".") for cell in cells], dtype=float)
        except ValueError:
            pass
    spelling, table = _SPELLING[mark], _TO_PYTHON[mark]
    return np.array([float(cell.translate(table)) if spelling.fullmatch(cell) else np.nan for cell in cells])


def fault(cell: str) -> str:
    """Why a cell did not give a finite number."""
    if is_missing(cell):
        return "the value is missing" + (f" ('{cell}')" if cell else "")
    if cell == UNSAVED:
        return "its formula has no saved value. Open the workbook in a spreadsheet program, and save it again"
    if is_failure(cell):
        return f"its formula gave '{cell}'"
    if _is_infinite(cell) or any(np.isinf(parse([cell], mark)[0]) for mark in ".,"):
        return f"'{cell[:40]}' is not a finite number"
    if is_number(cell):
        return f"'{cell[:40]}' has another decimal mark than the numbers around it"
    if _are_several(cell):
        return f"'{cell[:40]}' is several numbers, so the file may mix two separators"
    return f"'{cell[:40]}' is text, not a number"
