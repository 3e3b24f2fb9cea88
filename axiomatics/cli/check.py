from pathlib import Path
from typing import Annotated

import typer

from axiomatics.cli.drawing import FigureFile, with_figure
from axiomatics.cli.options import (
    Better,
    Columns,
    Dim,
    DropMissing,
    IsMatrix,
    Jobs,
    Json,
    Params,
    Scheduler,
    Seed,
    SheetName,
    Takes,
    Timeout,
    parse_names,
    parse_params,
    parse_range,
)
from axiomatics.reports.document import Report


def command(
    candidate: Annotated[str, typer.Argument(help="A catalogue name, file.py:name or package.module:name.")],
    axiom: Annotated[
        list[str] | None,
        typer.Option(
            metavar="NAME", help="A name or file.py:name. Repeatable.  [default: the source paper's]"
        ),
    ] = None,
    n: Annotated[
        str | None,
        typer.Option("--n", metavar="N", help="The number of points, or a range.  [default: 3..5]"),
    ] = None,
    domain: Annotated[
        str | None,
        typer.Option(
            help="positive, metric or euclidean.  [default: positive; for code that takes points, euclidean]"
        ),
    ] = None,
    dim: Dim = None,
    better: Better = None,
    takes: Takes = None,
    param: Params = None,
    data: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Look for a failure on this data.")
    ] = None,
    labels: Annotated[str | None, typer.Option(metavar="COLUMN", help="The data's cluster labels.")] = None,
    columns: Columns = None,
    distances: IsMatrix = False,
    sheet: SheetName = None,
    drop_missing: DropMissing = False,
    timeout: Timeout = 20,
    seed: Seed = 0,
    jobs: Jobs = None,
    scheduler: Scheduler = None,
    save: Annotated[Path | None, typer.Option(metavar="DIR", help="Write each refuted result here.")] = None,
    smtlib: Annotated[Path | None, typer.Option(metavar="DIR", help="Write the solver queries here.")] = None,
    figure: FigureFile = None,
    json: Json = False,
) -> Report:
    """Prove or refute axioms for a clustering function or a quality measure.

    Exit status: 0 all proved, 1 refuted, 2 error, 3 unknown.
    """
    from contextlib import closing

    from axiomatics.checking.api import carry_out, plan, rows_of
    from axiomatics.core.results import Result
    from axiomatics.core.verdicts import Verdict, exit_status
    from axiomatics.reports.document import Paragraph
    from axiomatics.reports.results import result_blocks
    from axiomatics.reports.terminal import progress
    from axiomatics.system.files import make_folder
    from axiomatics.system.saving import file_name, result_json, save_results

    params = parse_params(param)
    sizes = None if n is None else parse_range(n, "--n")
    rows = rows_of(data, labels, parse_names(columns), distances, sheet, drop_missing)
    tasks = plan(
        candidate, axiom, sizes, domain=domain, dim=dim, better=better, takes=takes, params=params,
        rows=rows, timeout=timeout, seed=seed, smtlib=smtlib,
    )  # fmt: skip
    for folder in filter(None, (save, smtlib)):
        make_folder(folder)
    done: dict[int, Result] = {}
    try:
        with progress("Checking") as update:
            running = carry_out(
                tasks, jobs=jobs, scheduler=scheduler, tick=lambda: update(len(done), len(tasks))
            )
            with closing(running):
                for position, result in running:
                    done[position] = result
                    if save is not None and result.verdict is Verdict.REFUTED:
                        save_results(save / file_name(result, params), [result])
    except KeyboardInterrupt:
        pass
    results = [done[position] for position in sorted(done)]
    verdicts, blocks = [result.verdict for result in results], list(result_blocks(results))
    fields = {"results": list(map(result_json, results))}
    if len(done) < len(tasks):
        cut = " The SMT-LIB export is incomplete." * (smtlib is not None)
        blocks.append(Paragraph(f"Interrupted after {len(done)} of {len(tasks)} results.{cut}"))
        return Report({**fields, "interrupted": True}, blocks, verdicts, 130)
    return with_figure(Report(fields, blocks, verdicts, exit_status(verdicts)), figure)
