"""One sheet of an xlsx workbook."""

import warnings
from pathlib import Path
from typing import IO, Any

from axiomatics.core.errors import InputError
from axiomatics.data.numerals import UNSAVED
from axiomatics.data.rows import MAX_CELLS, Sheet, filled


def workbook(path: Path, file: IO[bytes], name: str | int | None) -> Sheet:
    """The sheet of this name or number, or else the first visible one that is more than a cover page."""
    import openpyxl

    with warnings.catch_warnings(action="ignore"):
        try:
            # openpyxl gives either the formulas or the values that were saved with them.
            book, saved = (openpyxl.load_workbook(file, read_only=True, data_only=x) for x in (False, True))
            visible = [page.title for page in book.worksheets if page.sheet_state == "visible"]
            sheet = Sheet([])
            for title in visible if name is None else [_title(path, str(name), book.sheetnames)]:
                values = _values(book[title], saved[title])
                cells = (("" if value is None else str(value) for value in row) for row in values)
                if rows := filled(path, enumerate(cells, 1)):
                    others = tuple(other for other in visible if other != title)
                    note = f"Read the sheet '{title}', and not {', '.join(map(repr, others))}."
                    decimal = "." if any(isinstance(x, float) for row in values for x in row) else None
                    sheet = Sheet(rows, None, decimal, (note,) if others else (), others=others)
                if len(rows) > 2:
                    break
        except InputError:
            raise
        except Exception as error:  # openpyxl passes on whatever its zip and XML readers raise.
            raise InputError(f"cannot read {path} as an xlsx workbook: {error}") from None
    return sheet


def _title(path: Path, name: str, titles: list[str]) -> str:
    by_name = {str(number): title for number, title in enumerate(titles, 1)}
    by_name |= {title.strip().casefold(): title for title in titles}
    if name.strip().casefold() not in by_name:
        raise InputError(f"{path} has no sheet '{name}'. Its sheets are {', '.join(map(repr, titles))}.")
    return by_name[name.strip().casefold()]


def _values(page: Any, saved: Any) -> list[list[Any]]:
    """A program that writes formulas and cannot compute them saves no value, or 0 for every one."""
    page.reset_dimensions()  # Some programs declare fewer rows than they write.
    saved.reset_dimensions()
    values: list[list[Any]] = []
    formulas, count = [], 0
    for r, row in enumerate(page.iter_rows()):
        values.append([cell.value for cell in row])
        formulas += [(r, c) for c, cell in enumerate(row) if cell.data_type == "f"]
        if (count := count + (len(row) or 1)) > MAX_CELLS:
            return values
    cells = list(saved.iter_rows()) if formulas else []
    placeholders = len(formulas) > 2 and all(cells[r][c].value == 0 for r, c in formulas)
    for r, c in formulas:
        cell = cells[r][c]
        values[r][c] = (
            UNSAVED if placeholders or (cell.value is None and cell.data_type == "n") else cell.value
        )
    return values
