"""Watching what some work takes from outside the process, so as to tell later whether that has changed.

Each such input has a key: a file's path, whether it was opened or only looked for; `PATH/` for the
listing of a folder; `@PATH` for the place that a path leads to; `$NAME` for an environment variable.
"""

import fcntl
import hashlib
import json
import os
import stat
import sys
import sysconfig
from collections.abc import Callable, Iterable
from contextlib import ExitStack, suppress
from functools import cache, wraps
from importlib.util import source_from_cache
from types import FrameType
from typing import Any, Self

CACHE_FOLDER = ".axiomatics-cache"
PACKAGE = os.path.join(os.path.dirname(os.path.dirname(__file__)), "")
#: The key of an input that cannot be watched, such as the output of another program.
UNSEEN = "?"

_STANDARD = (os.path.join(sysconfig.get_path("stdlib"), ""), "<frozen ")
_TRANSIENT = {"__pycache__", ".hypothesis", CACHE_FOLDER}
_BLINDING = {"subprocess.Popen", "os.system", "os.posix_spawn", "socket.connect"}
_EVENTS = {"open", "os.rename", "os.listdir", "os.scandir", "sqlite3.connect", *_BLINDING}
_WRITTEN = "written"

Stamps = dict[str, str | None]

_stat, _listdir = os.stat, os.listdir
_active: list["Inputs"] = []
_patches = ExitStack()


def is_library(path: str) -> bool:
    """Whether the file is part of Python or of an installed package."""
    return path.startswith(_STANDARD) or _holds_packages(os.path.dirname(path))


@cache
def _holds_packages(folder: str) -> bool:
    parent, name = os.path.split(folder)
    if name in ("site-packages", "dist-packages"):
        return True
    if folder in sys.path:  # As after `pip install --target`.
        with suppress(OSError):
            if any(entry.endswith(".dist-info") for entry in _listdir(folder)):
                return True
    return parent != folder and _holds_packages(parent)


def stamp(key: str) -> str | None:
    """What changes when the input does: for a file its SHA-256, or None if there is none."""
    try:
        if key.startswith("$"):
            return _digest(os.environ[key[1:]])
        if key.startswith("@"):
            return os.path.realpath(key[1:])
        if key.endswith(os.sep):
            return _digest(sorted(set(_listdir(key)) - _TRANSIENT))
        status = _stat(key)
        if not stat.S_ISREG(status.st_mode):
            return "no file"
        if is_library(key):  # Libraries are large, so size and date stand in for the content.
            return f"{status.st_size} {status.st_mtime_ns}"
        with open(key, "rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()
    except (OSError, KeyError, ValueError):
        return None


def _digest(value: object) -> str:
    return hashlib.sha256(ascii(value).encode()).hexdigest()


def depends_on(key: str, written: bool = False) -> None:
    """Tell all who are watching that the work uses this input, as it is now."""
    for watch in _active:
        watch.note(key, written)


class Inputs:
    """The user's own inputs that this process reads inside `with`, which may be entered again and again."""

    def __init__(self) -> None:
        #: Each input's stamp when it was first used.
        self._first: Stamps = {}

    def __enter__(self) -> Self:
        if not _active:
            _start_watching()
        _active.append(self)
        return self

    def __exit__(self, *_: object) -> None:
        _active.remove(self)
        if not _active:
            _patches.close()

    def note(self, key: str, written: bool) -> None:
        if key not in self._first and not is_library(key):
            self._note(key, written)

    def _note(self, key: str, written: bool) -> None:
        self._first[key] = _WRITTEN  # Taking the stamp opens the file, which must not be noted again.
        if not written:
            self._first[key] = stamp(key)

    @property
    def read(self) -> Stamps:
        return {key: old for key, old in self._first.items() if old != _WRITTEN}

    def unchanged(self) -> bool:
        """Whether the work could stand for a new run of it. If so, it counts as one to those who watch."""
        read = self.read
        if UNSEEN in read or any(stamp(key) != old for key, old in read.items()):
            return False
        for key in read:
            depends_on(key)
        return True


class Watch(Inputs):
    """All inputs, libraries included, of this process and of its forks."""

    def __enter__(self) -> Self:
        import tempfile

        # Forks inherit the log, and appending keeps their entries whole.
        self._log = tempfile.TemporaryFile("a+b", buffering=0)
        fcntl.fcntl(self._log, fcntl.F_SETFL, os.O_APPEND)
        return super().__enter__()

    def __exit__(self, *_: object) -> None:
        super().__exit__()
        self._log.close()

    def note(self, key: str, written: bool) -> None:
        if key not in self._first:
            self._note(key, written)
            self._log.write(json.dumps([key, self._first[key]]).encode() + b"\n")

    def so_far(self) -> tuple[Stamps | None, list[str]]:
        """The stamps of all that was used, and the files that were only read.

        There are no stamps if an input changed meanwhile, since the outcome may be of its old content.
        """
        log = self._log.fileno()
        lines = os.pread(log, os.fstat(log).st_size, 0).split(b"\n")[:-1]
        entries = json.loads(b"[" + b",".join(lines) + b"]")
        made = {key for key, first in dict(reversed(entries)).items() if first == _WRITTEN}
        read = [(key, old) for key, old in entries if key not in made and old != _WRITTEN]
        stamps = {key: stamp(key) for key in {*(key for key, _ in entries), *_loaded_files()}}
        files = [key for key in stamps if key not in made and os.path.isfile(key)]
        fresh = UNSEEN not in stamps and all(stamps[key] == old for key, old in read)
        return stamps if fresh else None, files


def _loaded_files() -> Iterable[str]:
    for module in list(sys.modules.values()):
        path = getattr(module, "__dict__", {}).get("__file__")
        if isinstance(path, str) and (key := _key_of(path)):
            yield key


def _key_of(path: Any) -> str | None:
    """The file that a result depends on: compiled code stands for its source, and caches for nothing."""
    if not isinstance(path, str | bytes | os.PathLike):
        return None
    key = os.path.abspath(os.fsdecode(path))
    if key.endswith(".pyc"):
        with suppress(ValueError):
            return source_from_cache(key)
    transient = _TRANSIENT.intersection(key.split(os.sep)) or key.startswith(("/proc/", "/sys/", "/dev/"))
    return None if transient or key == os.sep else key


def _asked_by_user() -> bool:
    """Whether the user's code is behind the present call, and not Axiomatics or the import of a library."""
    frame: FrameType | None = sys._getframe(2)
    while frame is not None:
        file = frame.f_code.co_filename
        if file.startswith(PACKAGE) or file.startswith("<frozen importlib"):
            return False
        if not is_library(file) and file != "<string>":
            return True
        frame = frame.f_back
    return False


def _audit(event: str, arguments: tuple[Any, ...]) -> None:
    if event not in _EVENTS or not _active:
        return
    if event in ("open", "os.rename"):
        if key := _key_of(arguments[event == "os.rename"]):
            depends_on(
                key, event == "os.rename" or bool(arguments[2] & (os.O_WRONLY | os.O_TRUNC | os.O_EXCL))
            )
    elif _asked_by_user():
        if event in _BLINDING:
            depends_on(UNSEEN)
        elif key := _key_of(arguments[0] or os.curdir):
            depends_on(key if event == "sqlite3.connect" else key + os.sep)


@cache
def _listen() -> None:
    sys.addaudithook(_audit)  # It cannot be removed, and idles while nobody watches.


def _start_watching() -> None:
    """Python raises no audit event for a look at a file or at the environment, so those calls are wrapped."""
    _listen()
    for name in ("stat", "lstat", "access"):
        _wrap(os, name, lambda path=None, *_, **__: _key_of(path))
    _wrap(type(os.environ), "__getitem__", lambda _, name: f"${os.fsdecode(name)}")


def _wrap(owner: Any, name: str, key_of: Callable[..., str | None]) -> None:
    original = getattr(owner, name)

    @wraps(original)
    def watched(*args: Any, **options: Any) -> Any:
        if _active and _asked_by_user() and (key := key_of(*args, **options)):
            depends_on(key)
        return original(*args, **options)

    # shutil asks these sets what the function can do.
    for able in (os.supports_dir_fd, os.supports_fd, os.supports_follow_symlinks, os.supports_effective_ids):
        if original in able:
            able.add(watched)
            _patches.callback(able.discard, watched)
    setattr(owner, name, watched)
    _patches.callback(setattr, owner, name, original)
