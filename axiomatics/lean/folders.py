"""The folder of an export: the definitions, the lemmas, and one file for each theorem."""

import hashlib
import json
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from importlib.resources import files
from pathlib import Path

from axiomatics.core.errors import InputError
from axiomatics.core.verdicts import FORMAT
from axiomatics.lean.developments import MARK, Development
from axiomatics.system.files import check_outputs, write_atomically

DEFINITIONS = "Definitions"
_LAKEFILE = "lakefile.toml"
_LIBRARY = files("axiomatics.lean") / "library"


@dataclass(frozen=True)
class Offer:
    """Something that was proved or refuted."""

    #: The words that tell it from others, such as a candidate and an axiom.
    words: tuple[str, ...]
    summary: str
    #: Its Lean proof, or a clause that says why it has none.
    outcome: Development | str


@dataclass(frozen=True)
class Exported:
    about: str
    file: Path | None
    #: Why there is no file.
    reason: str = ""


def module_file(module: str) -> Path:
    return Path(*module.split(".")).with_suffix(".lean")


def library_text(module: str) -> str:
    source = _LIBRARY.joinpath(*module_file(module).parts).read_text(encoding="utf-8")
    return f"-- {MARK}, format {FORMAT}.\n{source}"


def library_modules(texts: Iterable[str]) -> list[str]:
    """The modules of the library that these files import, each after those that it imports itself."""
    known = {DEFINITIONS, *(f"Lemmas.{Path(entry.name).stem}" for entry in (_LIBRARY / "Lemmas").iterdir())}
    direct = [
        name for text in texts for name in re.findall(r"^import (\S+)", text, re.MULTILINE) if name in known
    ]
    wanted = (m for name in dict.fromkeys(direct) for m in (*library_modules([library_text(name)]), name))
    return list(dict.fromkeys(wanted))


def theorem_files(folder: Path) -> list[Path]:
    return sorted(path for path in folder.glob("*.lean") if path.stem != DEFINITIONS)


def module_name(words: Sequence[str]) -> str:
    """A name that Lean and every file system accept. Words that had to be changed stay distinct."""
    plain = "_".join(words).replace("-", "_")
    safe = re.sub(r"[^a-z0-9_]", "_", plain.lower())[:100]
    if safe != plain or not safe[0].isalpha():
        safe = f"{'x' * (not safe[0].isalpha())}{safe}_{hashlib.sha256(plain.encode()).hexdigest()[:8]}"
    return safe


def check_folder(folder: Path) -> None:
    """Refuse ahead of long work a folder that cannot be written to, or that holds another Lean project."""
    _check_ours([folder / _LAKEFILE, folder / module_file(DEFINITIONS)])


def _check_ours(paths: Sequence[Path]) -> None:
    check_outputs(paths)
    for path in paths:
        if path.is_file() and MARK.encode() not in path.read_bytes().partition(b"\n")[0]:
            raise InputError(
                f"cannot write {path}: no export wrote that file. Name another folder for --lean."
            )


def write_folder(folder: Path, offers: Iterable[Offer]) -> list[Exported]:
    """Files from earlier exports stay, unless they are about the same thing."""
    texts: dict[Path, str] = {}
    exported = []
    for offer in offers:
        about = ", ".join(offer.words)
        if isinstance(offer.outcome, str):
            exported.append(Exported(about, None, offer.outcome))
            continue
        module = module_name(offer.words)
        while folder / module_file(module) in texts:
            module += "_again"
        texts[folder / module_file(module)] = offer.outcome.text(module, offer.summary)
        exported.append(Exported(about, folder / module_file(module)))
    if texts:
        texts |= {folder / module_file(m): library_text(m) for m in library_modules(texts.values())}
        _check_ours([*texts, folder / _LAKEFILE])
        for path, text in texts.items():
            write_atomically(path, text)
        write_atomically(folder / _LAKEFILE, _lakefile(folder))
    return exported


def _lakefile(folder: Path) -> str:
    """With this, `lake build` checks the folder, and an editor finds the imports."""
    theorems = json.dumps([path.stem for path in theorem_files(folder)], indent=2, ensure_ascii=False)
    return (
        f'# {MARK}, format {FORMAT}.\nname = "axiomatics"\ndefaultTargets = ["Theorems"]\n\n'
        f'[[lean_lib]]\nname = "{DEFINITIONS}"\n\n[[lean_lib]]\nname = "Lemmas"\n\n'
        f'[[lean_lib]]\nname = "Theorems"\nroots = {theorems}\n'
    )
