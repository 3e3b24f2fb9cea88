"""`axiomatics note`: build a research note whose claims are checked."""

from pathlib import Path
from typing import Annotated

import typer

from axiomatics.cli.options import Json
from axiomatics.core.errors import InputError
from axiomatics.reports.document import Paragraph, Report, Span


def command(
    file: Annotated[Path, typer.Argument(metavar="FILE.md", help="Markdown with TeX mathematics.")],
    output: Annotated[
        Path | None,
        typer.Option(
            "--output", "-o", metavar="OUT", help="A .html, .md or .tex file.  [default: FILE.html]"
        ),
    ] = None,
    new: Annotated[bool, typer.Option("--new", help="Write a starter note to FILE.md.")] = False,
    fresh: Annotated[
        bool, typer.Option("--fresh", help="Run every block, whatever the cache holds.")
    ] = False,
    json: Json = False,
) -> Report:
    """Build a research note whose claims are checked.

    A note runs its author's Python. Build only notes that you trust.
    """
    import shlex

    from axiomatics.cli.app import command_line
    from axiomatics.notes.building import build, write_starter
    from axiomatics.notes.summary import summary
    from axiomatics.reports.terminal import progress

    if new:
        if output:
            raise InputError("--new writes the note itself. Build it afterwards, with -o and without --new.")
        write_starter(file)
        advice = Span(shlex.join(["axiomatics", "note", str(file)]), "code")
        return Report({"output": str(file)}, [Paragraph([f"Wrote {file}. Build it with: ", advice])])
    output = output or file.parent / f"{file.stem}.html"
    with progress("Blocks") as update:
        return summary(file, output, build(file, output, command_line(), fresh, update))
