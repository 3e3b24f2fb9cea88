from pathlib import Path
from typing import Annotated

import typer

from axiomatics.cli.options import Json, Takes
from axiomatics.reports.document import Report


def command(
    files: Annotated[list[Path], typer.Argument(help="Files written by --save, --certificate or --json.")],
    candidate: Annotated[
        str | None, typer.Option(help="The code that the files are about, if it is not in the catalogue.")
    ] = None,
    axiom: Annotated[str | None, typer.Option(help="The axiom, if it is not built in.")] = None,
    better: Annotated[
        str | None, typer.Option(help="higher or lower, for an undecorated score.  [default: as saved]")
    ] = None,
    takes: Takes = None,
    json: Json = False,
) -> Report:
    """Replay saved counterexamples and check saved proofs, with no solver or search.

    Exit status: 0 all stand, 1 one does not, 2 bad input.
    """
    from axiomatics.replay.verify import ReplayStatus, verify
    from axiomatics.reports.document import Items, Span, Style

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
