"""Loading the Python object that `file.py:name` or `package.module:name` stands for."""

import hashlib
import importlib
import os
import signal
import sys
import threading
import traceback
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout
from importlib.util import decode_source
from pathlib import Path
from time import monotonic
from types import FrameType, ModuleType
from typing import Any

from axiomatics.core.errors import InputError, unknown_name
from axiomatics.system.watching import PACKAGE, depends_on, is_library
from axiomatics.system.workspaces import remember_source, workspace_for

#: Seconds that a user's module may take to import.
IMPORT_LIMIT = 20.0
#: Seconds that the libraries which it imports may take besides. On a cold disk, some need most of a minute.
LIBRARY_LIMIT = 120.0
_TICK = 0.1


def load_reference(reference: str, limit: float = IMPORT_LIMIT) -> Any:
    """Import the file or module, and return the named object in it."""
    place, _, name = reference.rpartition(":")
    module = load_file(Path(place), limit) if place.endswith(".py") else _load_module(place, limit)
    if not hasattr(module, name):
        public = [key for key in vars(module) if not key.startswith("_")]
        raise unknown_name(f"name in {place}:", name, public)
    return getattr(module, name)


def load_file(path: Path, limit: float = IMPORT_LIMIT) -> ModuleType:
    """Run a Python file as a module that can import its neighbours, all as they are on disk now."""
    try:
        content = path.read_bytes()
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from None
    depends_on(f"@{path.absolute()}")
    with _running(str(path), limit):
        return load_source(decode_source(content), str(path.resolve()), path.resolve().parent)


def load_source(source: str, filename: str, folder: Path | None = None) -> ModuleType:
    """Run source text as a module with neighbours in `folder`, again only if an input of it has changed."""
    workspace = workspace_for(None if folder is None else str(folder))
    digest = hashlib.sha256(os.fsencode(f"{filename}\0{source}")).hexdigest()[:16]
    name = f"{workspace.name}_{digest}"
    remember_source(source, filename)
    if name not in sys.modules:
        module = sys.modules[name] = ModuleType(name)
        module.__file__ = filename
        try:
            workspace.run(module, compile(source, filename, "exec", dont_inherit=True))
        except BaseException:
            del sys.modules[name]
            raise
    return sys.modules[name]


def _load_module(name: str, limit: float) -> ModuleType:
    if not all(part.isidentifier() for part in name.split(".")):
        raise InputError(f"'{name}' is neither a .py file nor a module. Write file.py:name or module:name.")
    with _running(name, limit):
        if name.partition(".")[0] in sys.modules:  # The calling program means the one that it has imported.
            return importlib.import_module(name)
        with workspace_for(None).entered():
            return importlib.import_module(name)


class _Overtime(BaseException):
    pass


def _last_line(error: BaseException) -> str:
    """The statement of the user's that was running."""
    frames = traceback.extract_tb(error.__traceback__)
    own = [f for f in frames if not (is_library(f.filename) or f.filename.startswith(PACKAGE))]
    return f", at line {own[-1].lineno} of {Path(own[-1].filename).name}: `{own[-1].line}`" if own else ""


def _is_importing_library(frame: FrameType | None) -> bool:
    """Whether the innermost module whose top-level code is running belongs to a library."""
    while frame is not None and frame.f_code.co_name != "<module>":
        frame = frame.f_back
    # The outermost module is the calling program, whose code is not being imported.
    if frame is None or frame.f_globals.get("__name__") == "__main__":
        return False
    return is_library(frame.f_code.co_filename)


@contextmanager
def _running(place: str, limit: float) -> Iterator[None]:
    """Run a user's top-level code: within a time limit, off stdout, and failing in one line."""
    start = last = monotonic()
    own = 0.0

    def interrupt(_: int, frame: FrameType | None) -> None:
        nonlocal last, own
        own += 0 if _is_importing_library(frame) else monotonic() - last
        last = monotonic()
        if own >= limit or last - start >= limit + LIBRARY_LIMIT:
            raise _Overtime

    timed = threading.current_thread() is threading.main_thread() and not any(
        signal.getitimer(signal.ITIMER_REAL)
    )
    if timed:
        previous = signal.signal(signal.SIGALRM, interrupt)
        signal.setitimer(signal.ITIMER_REAL, _TICK, _TICK)
    try:
        with redirect_stdout(sys.stderr):
            yield
    except _Overtime as overtime:
        raise InputError(
            f"the import of {place} was still running after {last - start:.0f} s{_last_line(overtime)}. "
            "If it is only slow, give `check` a longer --timeout."
        ) from None
    except SyntaxError as error:
        raise InputError(
            f"{error.filename or place}, line {error.lineno}: syntax error: {error.msg}"
        ) from None
    except KeyboardInterrupt:
        raise
    except BaseException as error:
        lines = [f.lineno for f in traceback.extract_tb(error.__traceback__) if f.name == "<module>"]
        where = f"{place}, line {lines[0]}" if place.endswith(".py") and lines else place
        cause = error if isinstance(error, InputError) else f"{type(error).__name__}: {error}"
        raise InputError(f"cannot load {where}: {cause}") from None
    finally:
        if timed:
            signal.setitimer(signal.ITIMER_REAL, 0)
            signal.signal(signal.SIGALRM, previous)
