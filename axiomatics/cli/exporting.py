"""The `--lean DIR` option."""

from pathlib import Path
from typing import Annotated

import typer


def _writable(folder: Path | None) -> Path | None:
    """Refuse a bad folder before the long work."""
    if folder is not None:
        from axiomatics.lean.folders import check_folder

        check_folder(folder)
    return folder


LeanFolder = Annotated[
    Path | None,
    typer.Option(metavar="DIR", callback=_writable, help="Write what was shown as Lean 4 files."),
]
