"""Outcomes, such as those of a note's blocks, each kept until a file that it used has changed.

The files are found by watching what the work opens, so they include a candidate's file, the modules
that it imports, the data, the libraries and Axiomatics itself.
"""

import fcntl
import hashlib
import json
import os
import sys
import sysconfig
import tempfile
import time
from collections.abc import Mapping
from contextlib import suppress
from functools import cache
from importlib.util import source_from_cache
from pathlib import Path
from typing import Any

from axiomatics import __version__
from axiomatics.core.errors import InputError
from axiomatics.core.results import FORMAT
from axiomatics.system.files import write_atomically

FOLDER = ".axiomatics-cache"
LIBRARIES = tuple(os.path.join(sysconfig.get_path(name), "") for name in ("stdlib", "purelib", "platlib"))

Stamps = dict[str, str | None]


def stamp(path: str) -> str | None:
    """A file's SHA-256, or None if there is none. Libraries are large, so size and date stand in for it."""
    try:
        if not os.path.isfile(path):
            return None
        if path.startswith(LIBRARIES):
            status = os.stat(path)
            return f"{status.st_size} {status.st_mtime_ns}"
        with open(path, "rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()
    except OSError:
        return None


class Watch:
    """The files that this process and its forks use from now on. Its hook stays, idle, after `stop`."""

    def __init__(self) -> None:
        self._started = time.time_ns()
        self._watching = True
        # Workers inherit the log, and appending keeps their entries whole.
        self._log = tempfile.TemporaryFile("a+b", buffering=0)  # noqa: SIM115
        fcntl.fcntl(self._log, fcntl.F_SETFL, os.O_APPEND)
        sys.addaudithook(self._record)

    def _record(self, event: str, arguments: tuple[Any, ...]) -> None:
        if event not in ("open", "os.rename") or not self._watching:
            return
        written = event == "os.rename" or arguments[2] & (os.O_WRONLY | os.O_RDWR)
        path = arguments[1 if event == "os.rename" else 0]
        if not isinstance(path, int):
            self._log.write((b"w" if written else b"r") + os.fsencode(os.path.abspath(path)) + b"\0")

    def stop(self) -> tuple[Stamps | None, list[str]]:
        self._watching = False
        with self._log:
            return self.so_far()

    def so_far(self) -> tuple[Stamps | None, list[str]]:
        """The stamps of the files used, and those of them that were only read.

        There are no stamps if an input changed meanwhile, since the outcome may be of its old content.
        """
        log = self._log.fileno()
        entries = os.fsdecode(os.pread(log, os.fstat(log).st_size, 0)).split("\0")[:-1]
        written = {entry[1:] for entry in entries if entry[0] == "w"}
        modules = (
            vars(module).get("__file__")
            for module in list(sys.modules.values())
            if hasattr(module, "__dict__")
        )
        used = {*(entry[1:] for entry in entries), *(path for path in modules if isinstance(path, str))}
        stamps = {path: stamp(path) for path in filter(None, map(_source, used))}
        inputs = [path for path, found in stamps.items() if found and path not in written]
        fresh = all(not self._started < os.stat(path).st_mtime_ns <= time.time_ns() for path in inputs)
        return stamps if fresh else None, inputs


def _source(path: str) -> str | None:
    """The file that a result depends on: compiled code stands for its source, and caches for nothing."""
    if path.endswith(".pyc"):
        with suppress(ValueError):
            return source_from_cache(path)
    transient = {"__pycache__", ".hypothesis", FOLDER}.intersection(path.split(os.sep))
    return None if transient or path.startswith(("/proc/", "/sys/", "/dev/")) else path


class Cache:
    """The entries in one folder. An entry that cannot be read or written is a miss."""

    def __init__(self, beside: Path, *name: str) -> None:
        self._folder = beside.resolve().joinpath(FOLDER, *name)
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
