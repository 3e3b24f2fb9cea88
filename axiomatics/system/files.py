"""Reading and writing users' files."""

import hashlib
import os
import re
import shutil
from collections.abc import Iterable
from pathlib import Path

from axiomatics.core.errors import InputError


def read_text(path: Path) -> str:
    """The text of a UTF-8 file, with or without a byte-order mark."""
    try:
        return path.read_text(encoding="utf-8-sig")
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from None
    except UnicodeDecodeError:
        raise InputError(f"cannot read {path}: it is not UTF-8 text. Save it as UTF-8.") from None


def file_stem(name: str) -> str:
    """A name that is safe for a file. Names that had to be changed stay distinct."""
    safe = re.sub(r"[^\w=-]", "_", name, flags=re.ASCII)[:120]
    return safe if safe == name else f"{safe}-{hashlib.sha256(name.encode()).hexdigest()[:8]}"


def make_folder(path: Path) -> None:
    """Make an output folder ahead of long work, so that a bad one is refused at once."""
    try:
        path.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"cannot make the folder {path}: {error.strerror}") from None


def _target(path: Path) -> Path:
    """The file that a path leads to. Unlike Path.resolve, this never raises on a loop of links."""
    return Path(os.path.realpath(path))


def check_outputs(outputs: Iterable[Path], inputs: Iterable[Path] = ()) -> None:
    """Refuse ahead of long work what would lose a file, or fail after it."""
    taken = set(map(_target, inputs))
    for path in outputs:
        if (target := _target(path)) in taken:
            raise InputError(f"cannot write {path}: that would overwrite an input or another output")
        taken.add(target)
        folder = next((parent for parent in target.parents if os.path.exists(parent)), path)
        if (
            os.path.isdir(path)
            or os.path.islink(target)
            or not (folder.is_dir() and os.access(folder, os.W_OK))
        ):
            raise InputError(f"cannot write {path}: name a file in a folder that you can write to")


def write_atomically(path: Path, content: str | bytes) -> None:
    """Write the whole file or leave the old one as it was. Links are followed, and missing folders made."""
    target, data = _target(path), content.encode() if isinstance(content, str) else content
    draft = target.parent / f".{target.name}.{os.getpid()}.tmp"
    try:
        if path.exists() and not path.is_file():  # A pipe or a device must not be replaced.
            path.write_bytes(data)
            return
        target.parent.mkdir(parents=True, exist_ok=True)
        try:
            draft.write_bytes(data)
            if target.exists():
                shutil.copymode(target, draft)
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise InputError(f"cannot write {path}: {error.strerror}") from None
