"""`axiomatics score`."""

from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any

import typer

from axiomatics.cli.options import (
    Columns,
    DropMissing,
    IsMatrix,
    Json,
    LabelsFile,
    Params,
    SheetName,
    Takes,
    parse_names,
    parse_params,
)
from axiomatics.core.errors import InputError
from axiomatics.reports.document import Report


def command(
    data: Annotated[Path, typer.Argument(help="A CSV, TSV, ARFF, xlsx or .npy file, with one row a point.")],
    labels: Annotated[
        list[str] | None,
        typer.Option(metavar="COLUMN", help="The column of cluster labels. Repeat it to compare several."),
    ] = None,
    against: Annotated[
        str | None,
        typer.Option(metavar="COLUMN", help="Compare the labels with this column of reference labels."),
    ] = None,
    measure: Annotated[
        list[str] | None,
        typer.Option(metavar="M", help="A catalogue name, file.py:name or module:name.  [default: all]"),
    ] = None,
    columns: Columns = None,
    distances: IsMatrix = False,
    labels_file: LabelsFile = None,
    sheet: SheetName = None,
    drop_missing: DropMissing = False,
    takes: Takes = None,
    param: Params = None,
    timeout: Annotated[float, typer.Option(metavar="SECONDS", help="Time limit for your own measure.")] = 60,
    json: Json = False,
) -> Report:
    """Compute quality measures of clusterings of a data file, or compare them with a reference."""
    from axiomatics.data.agreement import compare, read_rivals
    from axiomatics.data.reading import read_data
    from axiomatics.data.scoring import Score, Status, score, why_unscorable
    from axiomatics.reports.scores import scores_report
    from axiomatics.reports.terminal import progress

    asked = parse_names(labels)
    if not asked and not labels_file:
        raise InputError("say where the cluster labels are, with --labels COLUMN or --labels-file FILE")
    if against is not None:
        if columns or distances:
            raise InputError(
                "--against compares labels alone, so it does not go with --columns or --distances"
            )
        rivals = read_rivals(
            data, against, asked, labels_file=labels_file, sheet=sheet, drop_missing=drop_missing
        )
        options: dict[str, Any] = {"takes": takes, "params": parse_params(param), "timeout": timeout}
        compared = {
            name: compare(rivals.reference, cells, parse_names(measure), **options)
            for name, cells in rivals.labels.items()
        }
        report = scores_report(compared, rivals.labels, None, rivals.notes)
        return replace(report, data={**report.data, "against": against})
    table = read_data(
        data, parse_names(columns), asked, distances,
        labels_file=labels_file, sheet=sheet, drop_missing=drop_missing,
    )  # fmt: skip
    unscorable = {name: why for name, cells in table.labels.items() if (why := why_unscorable(cells))}
    if len(unscorable) == len(table.labels):
        raise InputError("; ".join(f"column '{name}': {why}" for name, why in unscorable.items()))
    scores: dict[str, dict[str, Score]] = {}
    for name in [name for name in table.labels if name not in unscorable]:
        with progress("Scoring") as update:
            scores[name] = scored = score(
                table.values, table.labels[name], parse_names(measure), distances=distances, takes=takes,
                params=parse_params(param), timeout=timeout, progress=update,
            )  # fmt: skip
    for name, why in unscorable.items():
        scores[name] = {key: Score(Status.UNDEFINED, x.better, reason=why) for key, x in scored.items()}
    in_order = {name: scores[name] for name in table.labels}
    return scores_report(in_order, table.labels, getattr(table, "columns", None), table.notes)
