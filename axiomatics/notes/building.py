"""Building a note: run its blocks, check its claims, and write it only if they all hold."""

import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import asdict, dataclass
from functools import partial
from importlib.resources import files
from pathlib import Path

from axiomatics.core.errors import InputError
from axiomatics.notes.as_html import HtmlSetter
from axiomatics.notes.as_latex import LatexSetter
from axiomatics.notes.as_markdown import MarkdownSetter
from axiomatics.notes.commands import CommandLine
from axiomatics.notes.record import record
from axiomatics.notes.references import References
from axiomatics.notes.running import BlockRun, Outcome, run_block, scripts_for
from axiomatics.notes.source import Command, Note, PythonBlock, located, read_note
from axiomatics.notes.typesetting import Setter
from axiomatics.reports.document import Block
from axiomatics.system.cache import Cache
from axiomatics.system.files import check_outputs, write_atomically

_SETTERS: dict[str, type[Setter]] = {".html": HtmlSetter, ".md": MarkdownSetter, ".tex": LatexSetter}


@dataclass(frozen=True)
class Checked:
    """A block that has run, or whose outcome was in the cache."""

    step: Command | PythonBlock
    outcome: Outcome
    cached: bool
    #: Why the block stops the build, and what it reported.
    objection: str | None = None
    evidence: tuple[Block, ...] = ()


def build(
    path: Path,
    output: Path,
    commands: CommandLine,
    fresh: bool = False,
    update: Callable[[int, int], None] = lambda *_: None,
) -> list[Checked]:
    """Check every block, and write the output unless one has an objection."""
    note = read_note(path)
    setter = _setter(path, output)
    folder = re.sub(r"[^A-Za-z0-9-]", "-", output.stem) + "-figures"
    # Slips in a command, a formula, a citation or an image's name come to light before anything slow has run.
    seeds = {}
    for step in note.steps.values():
        if isinstance(step, Command):
            with located(path, step.line):
                seeds[step.line] = commands.seed_of(step.arguments)
    references = References(note)
    setter(note, references, {}, folder).document([])

    cache, checked = Cache(path.resolve().parent, "notes", path.name), []
    for done, step in enumerate(note.steps.values()):
        with located(path, step.line):
            run = partial(run_block, note, step, commands, partial(update, done, len(note.steps)))
            checked.append(_check(note, step, cache, fresh, run))
    if not any(block.objection for block in checked):
        outcomes = {block.step.line: block.outcome for block in checked}
        setting = setter(note, references, outcomes, folder)
        _write(output, setting.document(record(note, outcomes, seeds, output)), setting)
        cache.prune()
    return checked


def write_starter(path: Path) -> None:
    if path.suffix.lower() != ".md":
        raise InputError(f"a note is a Markdown file, so end the name {path} with .md")
    starter = files("axiomatics.notes").joinpath("templates", "starter.md").read_bytes()
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with path.open("xb") as file:
            file.write(starter)
    except FileExistsError as error:
        raise InputError(f"{error.filename} exists, and was left as it is. Choose another name.") from None
    except OSError as error:
        raise InputError(f"cannot write {path}: {error.strerror}") from None


def _setter(path: Path, output: Path) -> type[Setter]:
    if output.suffix.lower() not in _SETTERS:
        raise InputError(f"cannot write a note as {output}: end the name with .html, .md or .tex")
    if output.exists() and output.samefile(path):
        raise InputError(f"{output} is the note itself. Give the output another name.")
    check_outputs([output])
    return _SETTERS[output.suffix.lower()]


def _check(
    note: Note, step: Command | PythonBlock, cache: Cache, fresh: bool, run_it: Callable[[], BlockRun]
) -> Checked:
    # The key holds no line number and no claim, so that editing the prose or a claim reruns nothing.
    asked = (
        [step.arguments, step.detailed, step.illustrated]
        if isinstance(step, Command)
        else [step.figure, step.caption]
    )
    key = [asked, [script.code for script in scripts_for(note, step)]]
    if not fresh and (saved := cache.get(key)):
        outcome = Outcome(**saved)
        # A build fails only on fresh evidence, because a time-out may not happen twice.
        if _objection(step, outcome) is None:
            return Checked(step, outcome, cached=True)
    run = run_it()
    cache.put(key, asdict(run.outcome), run.files)
    return Checked(step, run.outcome, False, _objection(step, run.outcome), tuple(run.evidence))


def _objection(step: Command | PythonBlock, outcome: Outcome) -> str | None:
    if isinstance(step, PythonBlock):
        return None
    if step.claim and (objection := step.claim.objection(outcome.verdicts, outcome.data)):
        return f"the note claims {step.claim}, but {objection}"
    if "error" in outcome.verdicts and not step.claim.verdicts:
        return "the verdict is error. If that is the point, claim it with expect=error"
    # A command with verdicts may report any of them. Any other must have done its job.
    if outcome.status and not outcome.verdicts:
        return f"the command failed, with exit status {outcome.status}"
    return None


def _write(output: Path, text: str, setting: Setter) -> None:
    """The figures first and the old ones last, so that the output never refers to a missing one."""
    attached = {output.parent / name: content for name, content in setting.attachments.files.items()}
    for path, content in attached.items():
        write_atomically(path, content)
    write_atomically(output, text)
    with suppress(OSError):
        for path in (output.parent / setting.attachments.folder).glob(
            f"{'[0-9a-f]' * 12}.{setting.figure_kind}"
        ):
            if path not in attached:
                path.unlink()
