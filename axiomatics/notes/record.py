"""What a reader needs to reproduce a note: versions, files, seeds and commands."""

import hashlib
import platform
import shlex
from collections.abc import Mapping
from importlib import metadata
from pathlib import Path

from axiomatics import __version__
from axiomatics.notes.commands import seed_of
from axiomatics.notes.running import Outcome
from axiomatics.notes.source import Command, Note, Script
from axiomatics.reports.document import Block, Paragraph, Span, Table, Text

#: The libraries that can affect a result.
_LIBRARIES = ("z3-solver", "cvc5", "sympy", "hypothesis", "numpy", "scipy", "scikit-learn", "numba", "pandas")
_DIGITS = 16


def record(note: Note, outcomes: Mapping[int, Outcome], output: Path) -> list[Block]:
    # A folder elsewhere says more about the author's machine than about the note.
    folder, output = note.path.resolve().parent, output.resolve()
    place = output.relative_to(folder) if output.is_relative_to(folder) else Path("build", output.name)
    command = shlex.join(["axiomatics", "note", note.path.name, "-o", str(place)])
    how: Text = ["In the note's folder, run ", Span(command, "code"), f". This build used {_versions()}."]
    blocks: list[Block] = [Paragraph(how)]
    if commands := [step for step in note.steps.values() if isinstance(step, Command)]:
        scripted = any(isinstance(step, Script) for step in note.steps.values())
        caption = "The commands, by their line in the note."
        caption += " To run one alone, save the note's Python as a file and write file.py:name." * scripted
        blocks.append(Table(["line", "command", "seed", "claim"], list(map(_row, commands)), "rlrl", caption))
    files = {note.path.name: hashlib.sha256(note.path.read_bytes()).hexdigest()}
    for outcome in outcomes.values():
        files |= outcome.inputs
    rows = [[Span(name, "code"), Span(digest[:_DIGITS], "code")] for name, digest in files.items()]
    return [*blocks, Table(["file", f"SHA-256, first {_DIGITS} digits"], rows, caption="The files read.")]


def _row(command: Command) -> list[Text]:
    seed = seed_of(command.arguments)
    claim = str(command.claim) or Span("none", "faint")
    return [str(command.line), Span(str(command), "code"), "–" if seed is None else str(seed), claim]


def _versions() -> str:
    versions = [f"Axiomatics {__version__}", f"Python {platform.python_version()}"]
    for library in _LIBRARIES:
        versions += [f"{library} {found.version}" for found in metadata.distributions(name=library)][:1]
    return ", ".join(versions)
