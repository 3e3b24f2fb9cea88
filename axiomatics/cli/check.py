from collections.abc import Callable, Sequence
from contextlib import closing, suppress
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from axiomatics.cli.drawing import FigureFile, with_figure
from axiomatics.cli.exporting import LeanFolder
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
    parse_sizes,
)
from axiomatics.core.errors import InputError
from axiomatics.reports.document import Report

if TYPE_CHECKING:
    from axiomatics.checking.examination import Task
    from axiomatics.core.results import Result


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
        typer.Option(
            "--n", metavar="N", help="A number of points, a range, or all.  [default: 3..5 and all]"
        ),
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
    tie_free: Annotated[bool, typer.Option("--tie-free", help="Consider distinct distances only.")] = False,
    where_defined: Annotated[
        bool, typer.Option("--where-defined", help="Leave out the inputs on which a score's code fails.")
    ] = False,
    timeout: Timeout = 20,
    seed: Seed = 0,
    jobs: Jobs = None,
    scheduler: Scheduler = None,
    save: Annotated[Path | None, typer.Option(metavar="DIR", help="Write each refuted result here.")] = None,
    smtlib: Annotated[Path | None, typer.Option(metavar="DIR", help="Write the solver queries here.")] = None,
    explain: Annotated[
        bool, typer.Option("--explain", help="Show the formula, and each proof for every n.")
    ] = False,
    certificate: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Write each proof for every n here.")
    ] = None,
    figure: FigureFile = None,
    json: Json = False,
    lean: LeanFolder = None,
) -> Report:
    """Prove or refute axioms for a clustering function, a quality measure or a comparison index.

    Exit status: 0 all proved, 1 refuted, 2 error, 3 unknown.
    """
    from axiomatics.checking.api import is_all, plan, questions_after, rows_of
    from axiomatics.core.verdicts import Verdict, exit_status
    from axiomatics.reports.document import Paragraph
    from axiomatics.reports.results import explanation_blocks, result_blocks
    from axiomatics.system.files import make_folder
    from axiomatics.system.saving import file_name, result_json, save_results

    params = parse_params(param)
    sizes = None if n is None else parse_sizes(n)
    general = data is None and (sizes is None or is_all(sizes))
    if (explain or certificate) and not general:
        raise InputError(
            "--explain and --certificate are about every n: leave out --n and --data, or say --n all"
        )
    rows = rows_of(data, labels, parse_names(columns), distances, sheet, drop_missing)
    tasks = plan(
        candidate, axiom, sizes, domain=domain, dim=dim, better=better, takes=takes, params=params,
        rows=rows, timeout=timeout, seed=seed, smtlib=smtlib, tie_free=tie_free, where_defined=where_defined,
    )  # fmt: skip
    for folder in filter(None, (save, smtlib, certificate)):
        make_folder(folder)

    def keep(result: "Result") -> None:
        certified = result.proof and result.proof.certificate
        if folder := save if result.verdict is Verdict.REFUTED else certificate if certified else None:
            save_results(folder / file_name(result, params), [result])

    results = _gathered("Checking", tasks, keep, jobs, scheduler)
    asked = (
        questions_after(tasks, results) if general and sizes is None and len(results) == len(tasks) else []
    )
    answers = _gathered("Every n", asked, keep, jobs, scheduler)
    # An answer counts only if it is a failure that the small sizes did not show.
    news = [x for x in answers if x.verdict in (Verdict.REFUTED, Verdict.ERROR) and x not in results]
    verdicts, blocks = [x.verdict for x in (*results, *news)], list(result_blocks(results, answers))
    blocks += explanation_blocks(answers or results) if explain else []
    fields = {"results": [result_json(result, explain) for result in results]}
    fields |= {"answers": [result_json(answer, explain) for answer in answers]} if asked else {}
    if (done := len(results) + len(answers)) < (wanted := len(tasks) + len(asked)):
        cut = " The SMT-LIB export is incomplete." * (smtlib is not None and not asked)
        blocks.append(Paragraph(f"Interrupted after {done} of {wanted} results.{cut}"))
        return Report({**fields, "interrupted": True}, blocks, verdicts, 130)
    if certificate is not None:
        count = sum(bool(result.proof and result.proof.certificate) for result in answers or results)
        blocks.append(Paragraph(f"Wrote {count} certificate{'s' * (count != 1)} to {certificate}."))
    report = Report(fields, blocks, verdicts, exit_status(verdicts))
    if lean is not None:
        from axiomatics.lean.folders import write_folder
        from axiomatics.lean.measures.offers import result_offers
        from axiomatics.reports.lean import with_export

        offers = result_offers(tasks, [*results, *answers], params, jobs)
        report = with_export(report, lean, write_folder(lean, offers))
    return with_figure(report, figure)


def _gathered(
    label: str,
    questions: "Sequence[Task | Result]",
    keep: "Callable[[Result], None]",
    jobs: int | None,
    scheduler: str | None,
) -> "list[Result]":
    """The results, in order. After an interrupt, they are those that had ended."""
    from axiomatics.checking.api import carry_out
    from axiomatics.core.results import Result
    from axiomatics.reports.terminal import progress

    done = {place: x for place, x in enumerate(questions) if isinstance(x, Result)}
    tasks = {place: x for place, x in enumerate(questions) if not isinstance(x, Result)}
    if tasks:
        with suppress(KeyboardInterrupt), progress(label) as update:
            running = carry_out(
                list(tasks.values()),
                jobs=jobs,
                scheduler=scheduler,
                tick=lambda: update(len(done), len(questions)),
            )
            with closing(running):
                for position, result in running:
                    done[list(tasks)[position]] = result
                    keep(result)
    return [done[place] for place in sorted(done)]
