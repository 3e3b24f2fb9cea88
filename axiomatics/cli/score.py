"""`axiomatics score`."""

from pathlib import Path
from typing import Annotated

import typer

from axiomatics.cli.options import Columns, IsMatrix, Json, Params, Takes, parse_names, parse_params
from axiomatics.core.errors import InputError
from axiomatics.reports.document import Report


def command(
    data: Annotated[Path, typer.Argument(help="A CSV, TSV, xlsx or .npy file, with one row a point.")],
    labels: Annotated[
        list[str] | None,
        typer.Option(metavar="COLUMN", help="The column of cluster labels. Repeat it to compare several."),
    ] = None,
    measure: Annotated[
        list[str] | None,
        typer.Option(metavar="M", help="A catalogue name, file.py:name or module:name.  [default: all]"),
    ] = None,
    columns: Columns = None,
    distances: IsMatrix = False,
    labels_file: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Take the labels from this file.")
    ] = None,
    takes: Takes = None,
    param: Params = None,
    timeout: Annotated[float, typer.Option(metavar="SECONDS", help="Time limit for your own measure.")] = 60,
    json: Json = False,
) -> Report:
    """Compute quality measures of clusterings of a data file."""
    from axiomatics.data import read_distances, read_points, score
    from axiomatics.data.reading import read_label_file
    from axiomatics.data.scoring import partition_of
    from axiomatics.reports.scores import scores_report
    from axiomatics.reports.terminal import progress

    asked = parse_names(labels)
    if not asked and not labels_file:
        raise InputError("say where the cluster labels are, with --labels COLUMN or --labels-file FILE")
    if distances and columns:
        raise InputError("--columns chooses coordinates, so it does not go with --distances")
    inside = [] if labels_file else asked
    table = read_distances(data, inside) if distances else read_points(data, parse_names(columns), inside)
    notes = list(table.notes)
    labellings = read_label_file(labels_file, asked, table.row_names, notes) if labels_file else table.labels
    for name, cells in labellings.items():
        try:
            partition_of(cells, len(table.values))
        except InputError as error:
            raise InputError(f"column '{name}': {error}") from None
    scores = {}
    for name, cells in labellings.items():
        with progress("Scoring") as update:
            scores[name] = score(
                table.values, cells, parse_names(measure), distances=distances, takes=takes,
                params=parse_params(param), timeout=timeout, progress=update,
            )  # fmt: skip
    return scores_report(scores, labellings, getattr(table, "columns", None), notes)
