"""Options that several commands share."""

import re
from pathlib import Path
from typing import Annotated, Any

import typer

from axiomatics.core.errors import InputError

Json = Annotated[bool, typer.Option("--json", help="Print JSON.")]
Seed = Annotated[int, typer.Option(help="The same seed gives the same result.")]
Jobs = Annotated[int | None, typer.Option(min=1, max=1024, help="Processes to use.  [default: one a core]")]
Scheduler = Annotated[
    str | None, typer.Option(metavar="ADDRESS", help="Run on this dask.distributed scheduler.")
]
Timeout = Annotated[float, typer.Option(metavar="SECONDS", help="Time limit for each result.")]
Dim = Annotated[int | None, typer.Option(help="The dimension of the euclidean domain.  [default: 2]")]
Better = Annotated[str | None, typer.Option(help="higher or lower, for a score with no decorator.")]
Takes = Annotated[
    str | None,
    typer.Option(
        metavar="INPUTS",
        help="What your code is given: distances or points, then clusters or labels. Or labels,labels.",
    ),
]
Params = Annotated[
    list[str] | None,
    typer.Option("--param", metavar="NAME=VALUE", help="Set a parameter, or a range: k=2..4. Repeatable."),
]
Columns = Annotated[
    list[str] | None, typer.Option(metavar="A,B", help="The coordinates.  [default: all number columns]")
]
LabelsFile = Annotated[Path | None, typer.Option(metavar="FILE", help="Take the labels from this file.")]
SheetName = Annotated[
    str | None, typer.Option(metavar="NAME", help="The sheet of a workbook, by name or by number from 1.")
]
DropMissing = Annotated[
    bool, typer.Option("--drop-missing", help="Leave out the rows that lack a value, and say which.")
]
IsMatrix = Annotated[
    bool, typer.Option("--distances", help="The file is a distance matrix, square or condensed.")
]


def parse_names(options: list[str] | None) -> list[str]:
    """Read an option that may be repeated, or hold several names with commas between."""
    return [name.strip() for option in options or [] for name in option.split(",") if name.strip()]


def parse_range(text: str, option: str) -> range:
    """Read `4` or `3..6`."""
    match = re.fullmatch(r"\s*(\d{1,18})\s*(?:\.\.\s*(\d{1,18})\s*)?", text)
    if not match:
        raise InputError(f"{option} takes a whole number or a range such as 3..6, not '{text}'")
    numbers = range(int(match[1]), int(match[2] or match[1]) + 1)
    if not numbers:
        raise InputError(f"{option} {text} is empty: put the smaller number first")
    return numbers


def parse_sizes(text: str) -> range | str:
    """Read the value of --n, which may also be `all`."""
    if text.strip().lower() == "all":
        return "all"
    try:
        return parse_range(text, "--n")
    except InputError as error:
        raise InputError(str(error).replace("3..6, not", "3..6, or all, not")) from None


def parse_params(settings: list[str] | None) -> dict[str, Any]:
    """Read `name=value` pairs. A value is an integer, an exact number, true, false, none or text."""
    from axiomatics.core.numbers import read_value

    params: dict[str, Any] = {}
    for setting in settings or []:
        name, equals, text = (part.strip() for part in setting.partition("="))
        if not (name and equals and text):
            raise InputError(f"--param takes NAME=VALUE, not '{setting}'")
        params[name] = read_value(text)
    return params
