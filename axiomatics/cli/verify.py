from pathlib import Path
from typing import Annotated

import typer

from axiomatics.cli.options import Json, Takes
from axiomatics.core.errors import InputError
from axiomatics.reports.document import Report


def command(
    files: Annotated[
        list[Path],
        typer.Argument(help="Files written by --save, --certificate or --json, or folders by --lean."),
    ],
    candidate: Annotated[
        str | None, typer.Option(help="The code that the files are about, if it is not in the catalogue.")
    ] = None,
    axiom: Annotated[str | None, typer.Option(help="The axiom, if it is not built in.")] = None,
    better: Annotated[
        str | None, typer.Option(help="higher or lower, for an undecorated score.  [default: as saved]")
    ] = None,
    takes: Takes = None,
    json: Json = False,
    lean: Annotated[bool, typer.Option("--lean", help="Have Lean check folders that --lean wrote.")] = False,
    timeout: Annotated[
        float | None, typer.Option(metavar="SECONDS", help="Time limit for each Lean file.  [default: 600]")
    ] = None,
) -> Report:
    """Replay saved counterexamples and check saved proofs, with no solver or search.

    Exit status: 0 all stand, 1 one does not, 2 bad input.
    """
    from axiomatics.replay.verify import ReplayStatus, verify
    from axiomatics.reports.document import Items, Span, Style

    if lean and (candidate or axiom or better or takes):
        raise InputError("Lean checks the files alone: leave out --candidate, --axiom, --better and --takes")
    if lean:
        return _in_lean(files, timeout)
    if timeout is not None:
        raise InputError("--timeout is the time that Lean gets for a file, so it needs --lean")
    if exported := next((path for path in files if path.suffix == ".lean" or any(path.glob("*.lean"))), None):
        raise InputError(f"{exported} is for Lean. Name the folder of the export, and add --lean.")
    replays = verify(*files, candidate=candidate, axiom=axiom, better=better, takes=takes)
    words: dict[ReplayStatus, tuple[str, Style]] = {
        ReplayStatus.REPLAYED: ("replayed", "good"),
        ReplayStatus.FAILED: ("does not replay", "bad"),
        ReplayStatus.CHECKED: ("checked", "good"),
        ReplayStatus.NOTHING: ("nothing to replay", "faint"),
    }
    lines = [
        [
            f"{r.file}: {r.result.candidate}, {r.result.axiom}, n = {r.result.n}: ",
            Span("rejected", "bad")
            if r.result.proof and r.status is ReplayStatus.FAILED
            else Span(*words[r.status]),
            f": {r.reason}" * bool(r.reason),
        ]
        for r in replays
    ]
    data = [
        {"file": str(r.file), "candidate": r.result.candidate, "axiom": r.result.axiom, "n": r.result.n}
        | {"status": str(r.status), "reason": r.reason}
        for r in replays
    ]
    statuses = [replay.status for replay in replays]
    return Report({"results": data}, [Items(lines)], statuses, int(ReplayStatus.FAILED in statuses))  # type: ignore[arg-type]


def _in_lean(folders: list[Path], timeout: float | None) -> Report:
    from axiomatics.lean.running import TIMEOUT, check_in_lean
    from axiomatics.reports.lean import lean_report
    from axiomatics.reports.terminal import progress

    with progress("Running Lean") as update:
        limit = TIMEOUT if timeout is None else timeout
        return lean_report([check for folder in folders for check in check_in_lean(folder, limit, update)])
