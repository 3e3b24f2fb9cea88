"""The `axiomatics` command.

Each module named in COMMANDS has a function `command` that returns a Report and prints nothing, so
that a note can run the same command. It imports what it needs inside that function.
"""

import atexit
import gc
import json
import os
import sys
from collections.abc import Iterator, Sequence
from importlib import import_module
from typing import TYPE_CHECKING, Annotated, Any

import typer

from axiomatics import __version__
from axiomatics.core.errors import InputError

if TYPE_CHECKING:
    from axiomatics.notes.commands import CommandLine
    from axiomatics.reports.document import Report

COMMANDS = (
    "check",
    "verify",
    "list",
    "prove",
    "antichains",
    "atlas",
    "explore",
    "score",
    "stability",
    "note",
)

app = typer.Typer(add_completion=False, rich_markup_mode=None, pretty_exceptions_enable=False)


def _version(asked: bool) -> None:
    if asked:
        print(f"axiomatics {__version__}")
        raise typer.Exit


@app.callback(no_args_is_help=True)
def _root(
    version: Annotated[
        bool, typer.Option("--version", callback=_version, is_eager=True, help="Show the version.")
    ] = False,
) -> None:
    """Prove or refute the axioms of clustering theory for ordinary Python code."""


for _name in COMMANDS:
    _command = import_module(f"axiomatics.cli.{_name}").command
    # Left to itself, the list of commands cuts each description to one line.
    app.command(_name, short_help=" ".join((_command.__doc__ or "").split("\n\n")[0].split()))(_command)


def run(arguments: Sequence[str]) -> "Report | int":
    """Run a command line for its report. `--help` prints and gives a status; bad usage raises InputError."""
    try:
        outcome = typer.main.get_command(app).main(list(arguments), "axiomatics", standalone_mode=False)
    except Exception as error:
        if not hasattr(error, "format_message"):  # Typer does not export the class of its usage errors.
            raise
        raise InputError(error.format_message()) from None
    return 0 if outcome is None else outcome


def command_line() -> "CommandLine":
    """The commands, as a note needs them."""
    from axiomatics.notes.commands import CommandLine

    group: Any = typer.main.get_command(app)
    return CommandLine(group.commands, run)


def _print_json(report: "Report") -> None:
    from axiomatics.core.results import FORMAT

    def dump(value: Any) -> str:
        return json.dumps(value, allow_nan=False)

    print(f'{{"format": {FORMAT}', end="")
    for key, value in report.data.items():
        print(f", {dump(key)}: ", end="")
        if isinstance(value, Iterator | list):
            print("[", end="")
            for position, item in enumerate(value):
                print(",\n " if position else "\n ", dump(item), end="")
            print("]", end="")
        else:
            print(dump(value), end="")
    print("}")


def main() -> None:
    # Modules and expressions live to the end, so frequent collections and a last one would free little.
    gc.set_threshold(20_000)
    atexit.register(gc.freeze)
    arguments = sys.argv[1:] or ["--help"]
    try:
        outcome = run(arguments)
        if isinstance(outcome, int):
            sys.exit(outcome)
        if "--json" in arguments:
            _print_json(outcome)
        else:
            from axiomatics.reports.terminal import show

            show(outcome.blocks)
        sys.stdout.flush()
        sys.exit(outcome.status)
    except InputError as error:
        print(f"error: {error}", file=sys.stderr)
        sys.exit(2)
    except KeyboardInterrupt:
        sys.exit(130)
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        sys.exit(141)
