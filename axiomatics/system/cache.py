"""Outcomes, such as those of a note's blocks, each kept until an input that it used has changed."""

import hashlib
import json
import os
import sys
from collections.abc import Mapping
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

from axiomatics import __version__
from axiomatics.core.errors import InputError
from axiomatics.core.results import FORMAT
from axiomatics.system.files import write_atomically
from axiomatics.system.watching import CACHE_FOLDER, Stamps, stamp


class Cache:
    """The entries in one folder. An entry that cannot be read or written is a miss."""

    def __init__(self, beside: Path, *name: str) -> None:
        self._folder = beside.resolve().joinpath(CACHE_FOLDER, *name)
        self._used: set[Path] = set()
        self._stamp = cache(stamp)

    def _entry(self, key: object) -> Path:
        whole = json.dumps(
            [key, str(self._folder), __version__, sys.version, sys.prefix, os.getenv("PYTHONPATH")]
        )
        self._used.add(path := self._folder / f"{hashlib.sha256(whole.encode()).hexdigest()[:24]}.json")
        return path

    def get(self, key: object) -> dict[str, Any] | None:
        with suppress(OSError, ValueError, KeyError, TypeError, AttributeError):
            entry = json.loads(self._entry(key).read_bytes())
            if entry["format"] == FORMAT and all(
                self._stamp(path) == old for path, old in entry["files"].items()
            ):
                return entry["outcome"]
        return None

    def put(self, key: object, outcome: Mapping[str, Any], files: Stamps | None) -> None:
        """Record work that has just been done, unless its files are not known."""
        self._stamp.cache_clear()  # The work may have written files.
        if files is None:
            return
        with suppress(InputError):
            write_atomically(
                self._entry(key), json.dumps({"format": FORMAT, "files": files, "outcome": outcome})
            )

    def prune(self) -> None:
        """Drop the entries that have not been asked for."""
        with suppress(OSError):
            for path in set(self._folder.glob("*.json")) - self._used:
                path.unlink()
