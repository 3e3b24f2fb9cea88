"""Running one block in a process of its own, so that nothing but files passes from block to block."""

import json
import os
import sys
import traceback
from base64 import b64encode
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from importlib import import_module
from pathlib import Path
from typing import Any

import axiomatics
from axiomatics.core.errors import InputError, unknown_name
from axiomatics.notes.commands import CommandLine
from axiomatics.notes.source import Command, Note, NoteError, PythonBlock
from axiomatics.reports import html, latex, markdown
from axiomatics.reports.document import Block, Figure, Items, Report, Table
from axiomatics.reports.figures_files import Attachments
from axiomatics.system.loading import load_source
from axiomatics.system.watching import Stamps, Watch, stamp
from axiomatics.workers import Lost, run_tasks

#: Seconds that a note's Python may take. Commands keep their own limits.
SCRIPT_LIMIT = 60.0
#: The most paragraphs, items and rows that one block may add to a note.
LENGTH_LIMIT = 5000
#: The folder that an outcome's figures are in, until the output's name is known.
FIGURES = "figures"
_MODULE = "this_note"


@dataclass(frozen=True)
class Outcome:
    """What a block gave, set in every format so that one run serves them all. It is plain JSON."""

    markup: dict[str, str]
    #: The figures that the Markdown and the LaTeX refer to, in base 64.
    figures: dict[str, str]
    verdicts: list[str]
    status: int
    data: dict[str, Any]
    #: The SHA-256 of each of the author's files that the block read, by its path from the note.
    inputs: dict[str, str]


@dataclass(frozen=True)
class BlockRun:
    outcome: Outcome
    evidence: list[Block] = field(default_factory=list)
    files: Stamps | None = None


@dataclass(frozen=True)
class _Failure:
    line: int
    cause: str


def scripts_for(note: Note, step: Command | PythonBlock) -> list[PythonBlock]:
    return [
        other for other in note.steps.values() if isinstance(other, PythonBlock) and other.line <= step.line
    ]


def run_block(
    note: Note, step: Command | PythonBlock, commands: CommandLine, tick: Callable[[], None]
) -> BlockRun:
    # Nearly every block needs these, and a fork inherits them for nothing.
    for module in ("matplotlib.figure", "matplotlib.backends.backend_pdf", "axiomatics.catalog"):
        import_module(module)
    limit = SCRIPT_LIMIT if isinstance(step, PythonBlock) else None
    [(_, run)] = run_tasks([partial(_attempt, note, step, commands)], limit=limit, jobs=1, tick=tick)
    if isinstance(run, Lost):
        cause = f"was still running after {SCRIPT_LIMIT:g} s" if run.timed_out else "ended its own process"
        raise NoteError(note.path, step.line, f"this block {cause}")
    if isinstance(run, _Failure):
        raise NoteError(note.path, run.line, run.cause)
    return run


def _attempt(note: Note, step: Command | PythonBlock, commands: CommandLine) -> BlockRun | _Failure:
    path = note.path.resolve()
    try:
        return _run(path, scripts_for(note, step), step, commands)
    except (Exception, SystemExit) as error:
        if isinstance(error, SyntaxError) and error.filename == _source_name(path):
            return _Failure(error.lineno or step.line, f"syntax error: {error.msg}")
        frames = traceback.extract_tb(error.__traceback__)
        lines = [frame.lineno for frame in frames if frame.filename == _source_name(path) and frame.lineno]
        cause = str(error) if isinstance(error, InputError) else f"{type(error).__name__}: {error}"
        return _Failure(lines[-1] if lines else step.line, cause.removesuffix(": "))


def _source_name(path: Path) -> str:
    # It is no file's name, or a change to the prose would count as a change to the code.
    return f"{path.name} (Python)"


def _run(
    path: Path, scripts: Sequence[PythonBlock], step: Command | PythonBlock, commands: CommandLine
) -> BlockRun:
    os.chdir(path.parent)
    watch = Watch().__enter__()  # The process ends with the block.
    namespace = _load(path, scripts)
    if isinstance(step, PythonBlock):
        report = Report({}, [_figure(namespace, step.figure, step.caption)] if step.figure else [])
    else:
        named = _theorems if step.arguments[0] == "prove" else _references
        report = commands.report(step.arguments, named(namespace))
    blocks = _gathered(report)
    evidence: list[Block] = [block for block in blocks if not isinstance(block, Figure)]
    if isinstance(step, Command):
        blocks = [] if not step.detailed else blocks if step.illustrated else evidence
    attachments = Attachments(FIGURES)
    markup = {
        "html": html.render(blocks, level=4),
        "md": markdown.render(blocks, attachments, level=4),
        "tex": latex.render(blocks, attachments),
    }
    files, read = watch.so_far()
    own = {os.path.relpath(name): name for name in read if _is_authors(Path(name), path.parent, step)}
    outcome = Outcome(
        markup,
        {name: b64encode(content).decode() for name, content in attachments.files.items()},
        list(map(str, report.verdicts)),
        report.status,
        json.loads(json.dumps({k: v for k, v in report.data.items() if not isinstance(v, Iterator)})),
        {relative: stamp(name) or "" for relative, name in sorted(own.items())},
    )
    return BlockRun(outcome, evidence, files)


def _load(path: Path, scripts: Sequence[PythonBlock]) -> dict[str, Any]:
    """Run the Python blocks as one module, in which each line has its number in the note."""
    source = ""
    for script in scripts:
        source += "\n" * (script.line - source.count("\n")) + script.code
    sys.modules[_MODULE] = load_source(source, _source_name(path), path.parent)
    return vars(sys.modules[_MODULE])


def _references(namespace: dict[str, Any]) -> dict[str, str]:
    """A reference for each function and axiom, by its Python name and by the name it was given."""
    from axiomatics.axioms.language import Axiom
    from axiomatics.core.candidates import Candidate

    named = {value.name: key for key, value in namespace.items() if isinstance(value, Candidate | Axiom)}
    plain = {key: key for key, value in namespace.items() if callable(value) or isinstance(value, Axiom)}
    return {name: f"{_MODULE}:{key}" for name, key in (named | plain).items()}


def _theorems(namespace: dict[str, Any]) -> dict[str, str]:
    """A reference for each of the note's own theorems. One that it imports leaves its script's name free."""
    from axiomatics.logic.scripts import Argument

    own = (k for k, x in namespace.items() if isinstance(x, Argument) and x.write.__globals__ is namespace)
    return {name: f"{_MODULE}:{key}" for key in own for name in (key, key.replace("_", "-"))}


def _figure(namespace: dict[str, Any], name: str, caption: str) -> Figure:
    import matplotlib.figure

    figures = {key: value for key, value in namespace.items() if isinstance(value, matplotlib.figure.Figure)}
    if name not in figures:
        raise unknown_name("matplotlib figure", name, figures)
    return Figure(lambda: figures[name], caption)


def _gathered(report: Report) -> list[Block]:
    blocks, length = [], 0
    for block in report.blocks:
        blocks.append(block)
        length += len(
            block.rows if isinstance(block, Table) else block.items if isinstance(block, Items) else [block]
        )
        if length > LENGTH_LIMIT:
            raise InputError(f"this block's result has over {LENGTH_LIMIT} lines, the most that a note takes")
    return blocks


def _is_authors(file: Path, folder: Path, step: Command | PythonBlock) -> bool:
    """Whether the command names the file, or it lies with the note and is no part of an installation."""
    words = step.arguments if isinstance(step, Command) else ()
    named = {os.path.abspath(part) for word in words for part in (word, word.rpartition(":")[0])}
    installed = (sys.prefix, sys.base_prefix, os.path.dirname(axiomatics.__file__))
    nearby = file.is_relative_to(folder) and not any(map(file.is_relative_to, installed))
    return str(file) in named or (
        nearby and not any(part.startswith(".") for part in file.relative_to(folder).parts)
    )
