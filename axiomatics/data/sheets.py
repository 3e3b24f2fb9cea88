"""Opening a data file, by the ending of its name."""

import bz2
import gzip
import io
import lzma
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np

from axiomatics.core.errors import InputError
from axiomatics.data.delimited import arff, delimited
from axiomatics.data.rows import Sheet
from axiomatics.data.workbooks import workbook

#: The most bytes of text or of a workbook, once decompressed.
MAX_BYTES = 400_000_000

_OPENERS: dict[str, Callable[..., Any]] = {".gz": gzip.open, ".bz2": bz2.open, ".xz": lzma.open}
_WORKBOOKS = (".xlsx", ".xlsm")
_UNREAD = (".xls", ".ods", ".numbers", ".npz", ".parquet", ".json", ".zip", ".tar", ".pkl")


@contextmanager
def opened(
    path: Path, sheet: str | int | None = None, advice: str = "Choose one with --sheet."
) -> Iterator[Sheet | np.ndarray]:
    """The array in a .npy file, or the cells of any other. An error within names a workbook's sheets."""
    content = _load(path, sheet)
    try:
        yield content
    except InputError as error:
        if isinstance(content, Sheet) and content.others and sheet is None:
            raise InputError(f"{str(error).removesuffix('.')}. {content.notes[0]} {advice}") from None
        raise


def _load(path: Path, name: str | int | None) -> Sheet | np.ndarray:
    opener = _OPENERS.get(path.suffix.lower())
    kind = Path(path.stem if opener else path.name).suffix.lower()
    if kind in _UNREAD:
        raise InputError(f"cannot read {path}: save it as CSV, TSV, ARFF, xlsx or .npy")
    if name is not None and kind not in _WORKBOOKS:
        raise InputError(f"--sheet chooses a sheet of an xlsx workbook, and {path} is not one")
    try:
        if kind == ".npy" and not opener:
            return _array(path, None)
        with (opener or open)(path, "rb") as file:
            content = io.BytesIO(file.read(MAX_BYTES + 1))
        if content.getbuffer().nbytes > MAX_BYTES:
            raise InputError(f"{path} is over the limit of {MAX_BYTES // 10**6} MB. Save it as plain .npy.")
        if kind == ".npy":
            return _array(path, content)
        if kind in _WORKBOOKS:
            sheet = workbook(path, content, name)
        else:
            text = io.TextIOWrapper(content, encoding="utf-8-sig").read()
            sheet = arff(path, text) if kind == ".arff" else delimited(path, text)
    except (OSError, EOFError, zlib.error, lzma.LZMAError) as error:
        raise InputError(f"cannot read {path}: {getattr(error, 'strerror', None) or error}") from None
    except UnicodeDecodeError:
        raise InputError(f"cannot read {path}: it is not UTF-8 text. Save it as UTF-8.") from None
    if not sheet.rows:
        raise InputError(f"{path} is empty" if name is None else f"the sheet '{name}' of {path} is empty")
    return sheet


def _array(path: Path, content: io.BytesIO | None) -> np.ndarray:
    try:
        # Mapping it checks the declared shape against the file's size before any memory is taken.
        array = np.asarray(
            np.lib.format.read_array(content) if content else np.lib.format.open_memmap(path, mode="r")
        )
    except (ValueError, SyntaxError, OverflowError, MemoryError) as error:
        raise InputError(f"cannot read {path} as a .npy array of numbers: {error}") from None
    if array.size == 0:
        raise InputError(f"{path} is empty")
    if array.ndim not in (1, 2):
        raise InputError(f"{path} holds an array of {array.ndim} dimensions, but a table has 1 or 2")
    return array
