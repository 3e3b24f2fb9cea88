"""`axiomatics explore`."""

from pathlib import Path
from typing import Annotated, Any

import typer

from axiomatics.cli.options import Better, Jobs, Json, Scheduler, Takes
from axiomatics.core.errors import InputError
from axiomatics.reports.document import Report


def command(
    axioms: Annotated[
        list[str] | None, typer.Argument(metavar="AXIOM...", help="Built-in names, or file.py:name.")
    ] = None,
    n: Annotated[int, typer.Option("--n", metavar="N", help="The number of points.")] = 4,
    of: Annotated[
        str | None,
        typer.Option("--for", metavar="functions|measures", help="[default: functions, if the axioms allow]"),
    ] = None,
    k: Annotated[int, typer.Option("--k", metavar="K", help="The k of k-richness and the like.")] = 2,
    sweep: Annotated[
        bool, typer.Option("--sweep", help="Map every set of the axioms; with none, of the built-in ones.")
    ] = False,
    candidate: Annotated[
        list[str] | None, typer.Option(metavar="FILE.py:NAME", help="Try your own code first. Repeatable.")
    ] = None,
    better: Better = None,
    takes: Takes = None,
    save: Annotated[
        Path | None, typer.Option(metavar="FILE.py|DIR", help="Write each proof as a runnable script.")
    ] = None,
    timeout: Annotated[
        float,
        typer.Option(metavar="SECONDS", help="Time limit for each check. A search gets three times it."),
    ] = 20,
    jobs: Jobs = None,
    scheduler: Scheduler = None,
    json: Json = False,
) -> Report:
    """Can anything satisfy these axioms together? Find the impossibility theorem, or the function."""
    from axiomatics import exploring
    from axiomatics.exploring.saving import check_target, save_script, script_name
    from axiomatics.reports.exploring import exploration_report, map_report
    from axiomatics.reports.terminal import progress
    from axiomatics.system.files import make_folder
    from axiomatics.system.loading import load_reference

    names = [
        name.strip() for typed in axioms or () for name in ([typed] if ":" in typed else typed.split(","))
    ]
    names = list(filter(None, names))
    to_file = save is not None and save.suffix.lower() == ".py"
    if to_file and sweep:
        raise InputError("a sweep finds many proofs: give --save a folder")
    if save is not None:
        (check_target if to_file else make_folder)(save)
    options: dict[str, Any] = {"n": n, "of": of, "k": k, "candidates": candidate or (), "timeout": timeout}
    options |= {"better": better, "takes": takes}
    with progress("Exploring") as update:
        run = exploring.sweep if sweep else exploring.explore
        found = run(*names, **options, jobs=jobs, scheduler=scheduler, update=update)

    if isinstance(found, exploring.Map):
        proofs = {x.core: x.refutation for x in found.impossible}
    else:
        proofs = {tuple(found.core): found.refutation} if found.refutation else {}
    saved = []
    if save is not None:
        typed = {load_reference(name): name for name in names if ":" in name}
        for core, refutation in proofs.items():
            saved.append(save if to_file else save / script_name(core, found.question))
            save_script(saved[-1], core, refutation, found.question, typed)
    return (
        map_report(found, saved)
        if isinstance(found, exploring.Map)
        else exploration_report(found, names, saved)
    )
