"""What a reader needs to reproduce a note: versions, files, seeds and commands."""

import hashlib
import platform
import shlex
from collections.abc import Mapping
from importlib import metadata
from pathlib import Path

from axiomatics import __version__
from axiomatics.notes.running import Outcome
from axiomatics.notes.source import Command, Note, PythonBlock
from axiomatics.reports.document import Block, Items, Paragraph, Span, Table, Text

#: The libraries that can affect a result.
_LIBRARIES = ("z3-solver", "cvc5", "sympy", "hypothesis", "numpy", "scipy", "scikit-learn", "numba", "pandas")
_DIGITS = 16


def record(
    note: Note, outcomes: Mapping[int, Outcome], seeds: Mapping[int, int | None], output: Path
) -> list[Block]:
    # A folder elsewhere says more about the author's machine than about the note.
    folder, output = note.path.resolve().parent, output.resolve()
    place = output.relative_to(folder) if output.is_relative_to(folder) else Path("build", output.name)
    command = shlex.join(["axiomatics", "note", note.path.name, "-o", str(place)])
    how: Text = ["In the note's folder, run ", Span(command, "code"), f". This build used {_versions()}."]
    blocks: list[Block] = [Paragraph(how)]
    if commands := [step for step in note.steps.values() if isinstance(step, Command)]:
        scripted = any(isinstance(step, PythonBlock) for step in note.steps.values())
        lead = "These are its commands."
        lead += " Outside the note, a name from its Python is written file.py:name." * scripted
        blocks += [Paragraph(lead), Items([_entry(step, seeds[step.line]) for step in commands])]
    sources = {note.path.name: note.path} | dict(zip(note.matter.bibliography, note.bibliography))
    files = {name: hashlib.sha256(path.read_bytes()).hexdigest() for name, path in sources.items()}
    for outcome in outcomes.values():
        files |= outcome.inputs
    rows = [[Span(name, "code"), Span(digest[:_DIGITS], "code")] for name, digest in files.items()]
    return [*blocks, Table(["file", f"SHA-256, first {_DIGITS} digits"], rows, caption="The files read.")]


def _entry(command: Command, seed: int | None) -> Text:
    facts = (
        f"line {command.line}" + f", seed {seed}" * (seed is not None) + ", no claim" * (not command.claim)
    )
    return [Span(str(command), "code"), Span(f" ({facts})", "faint")]


def _versions() -> str:
    versions = [f"Axiomatics {__version__}", f"Python {platform.python_version()}"]
    for library in _LIBRARIES:
        versions += [f"{library} {found.version}" for found in metadata.distributions(name=library)][:1]
    return ", ".join(versions)
