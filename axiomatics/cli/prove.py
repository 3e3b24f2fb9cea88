"""`axiomatics prove`."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from axiomatics.cli.drawing import FigureFile, with_figure
from axiomatics.cli.exporting import LeanFolder
from axiomatics.cli.options import Jobs, Json, parse_range
from axiomatics.reports.document import Report


def command(
    scripts: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="[NAME | script.py]...", help="Add :THEOREM for one. By default, all that ship."
        ),
    ] = None,
    n: Annotated[
        str | None, typer.Option("--n", metavar="N", help="Write the proof out over N points, or 3..6.")
    ] = None,
    solver: Annotated[str, typer.Option(metavar="z3|cvc5", help="The solver that decides each step.")] = "z3",
    smtlib: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Write each step as an SMT-LIB file.")
    ] = None,
    timeout: Annotated[
        float, typer.Option(metavar="SECONDS", help="Time limit for each theorem at each n.")
    ] = 60.0,
    jobs: Jobs = None,
    figure: FigureFile = None,
    json: Json = False,
    derivations: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Write each theorem's derivation as a JSON file.")
    ] = None,
    lean: LeanFolder = None,
) -> Report:
    """Run proof scripts, and check every step."""
    from axiomatics.lean.folders import write_folder
    from axiomatics.lean.scripts.offers import EXPORTS, script_offers
    from axiomatics.logic import prove
    from axiomatics.logic.derivations import as_data
    from axiomatics.reports.lean import with_export
    from axiomatics.reports.terminal import progress
    from axiomatics.reports.theorems import report, write_derivations, write_smtlib
    from axiomatics.system.files import make_folder

    sizes = None if n is None else parse_range(n, "--n")
    for folder in filter(None, (smtlib, derivations)):
        make_folder(folder)
    exports = {"derivation": as_data} if derivations else {}
    with progress("proving") as update:
        results = prove(
            *scripts or (),
            n=sizes,
            solver=solver.strip().lower(),
            timeout=timeout,
            jobs=jobs,
            update=update,
            exports={**exports, **(EXPORTS if lean else {})},
        )
    if smtlib is not None:
        write_smtlib(results, smtlib)
    if derivations is not None:
        write_derivations(results, derivations)
    shown = report(results, steps=bool(scripts))
    if lean is not None:
        shown = with_export(shown, lean, write_folder(lean, script_offers(results)))
    return with_figure(shown, figure)


def main(script: str) -> None:
    """End a script with `main(__file__)`, and `python script.py [options]` runs this command on it."""
    from axiomatics.cli import app

    sys.argv[1:] = ["prove", script, *sys.argv[1:]]
    app.main()
