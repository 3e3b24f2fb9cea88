"""`axiomatics stability`: which clusters of a data set can be trusted."""

from pathlib import Path
from typing import Annotated

import typer

from axiomatics.cli.options import (
    DropMissing,
    Jobs,
    Json,
    LabelsFile,
    Params,
    Scheduler,
    Seed,
    SheetName,
    parse_names,
    parse_params,
    parse_range,
)
from axiomatics.core.errors import InputError
from axiomatics.reports.document import Report


def command(
    data: Annotated[Path, typer.Argument(help="A CSV, TSV, ARFF, xlsx or .npy table, one row an object.")],
    k: Annotated[
        str | None, typer.Option("--k", metavar="K", help="Numbers of clusters: 3, or 2..6.  [default: 2..6]")
    ] = None,
    columns: Annotated[
        str | None, typer.Option(metavar="A,B", help="The columns to cluster on.  [default: all numbers]")
    ] = None,
    labels: Annotated[
        str | None, typer.Option(metavar="COLUMN", help="Known classes to compare the clusters with.")
    ] = None,
    labels_file: LabelsFile = None,
    sheet: SheetName = None,
    drop_missing: DropMissing = False,
    standardize: Annotated[bool, typer.Option("--standardize", help="Give each column variance 1.")] = False,
    method: Annotated[
        str, typer.Option(metavar="NAME", help="k-means, ward or another linkage, or module:Estimator.")
    ] = "k-means",
    starts: Annotated[int | None, typer.Option(metavar="N", help="Starts of k-means.  [default: 10]")] = None,
    param: Params = None,
    ratio: Annotated[float, typer.Option(help="The share of each cluster that a sample takes.")] = 0.8,
    samples: Annotated[
        int | None, typer.Option(metavar="N", help="Samples for each k.  [default: enough for --precision]")
    ] = None,
    precision: Annotated[float, typer.Option(help="Half the length of the 95% intervals to reach.")] = 0.01,
    null_sets: Annotated[
        int | None,
        typer.Option(metavar="M", help="Uniform data sets for p-values.  [default: 99; 0 above 1,000 rows]"),
    ] = None,
    report: Annotated[
        Path | None, typer.Option(metavar="OUT.html", help="Write a page with figures.")
    ] = None,
    csv: Annotated[Path | None, typer.Option(metavar="OUT.csv", help="Write each object's scores.")] = None,
    timeout: Annotated[
        float, typer.Option(metavar="SECONDS", help="Time limit for each fit of a module:Estimator.")
    ] = 60,
    seed: Seed = 0,
    jobs: Jobs = None,
    scheduler: Scheduler = None,
    json: Json = False,
) -> Report:
    """Isolation, cohesion and stability of each cluster of a data set."""
    import pandas

    from axiomatics.data.reading import read_points
    from axiomatics.reports import html
    from axiomatics.reports.stability import stability_blocks
    from axiomatics.reports.stability_export import objects_csv, stability_data
    from axiomatics.reports.terminal import progress
    from axiomatics.stability import assess
    from axiomatics.system.files import check_outputs, write_atomically

    ks = None if k is None else parse_range(k, "--k")
    if report and report.suffix.lower() not in (".html", ".htm"):
        raise InputError(f"cannot write {report}: the report is a web page, so name an .html file")
    check_outputs(filter(None, (report, csv)), inputs=filter(None, (data, labels_file)))
    points = read_points(
        data, parse_names([columns or ""]), [labels] if labels else [],
        labels_file=labels_file, sheet=sheet, drop_missing=drop_missing,
    )  # fmt: skip
    if len(points.labels) > 1:
        raise InputError(
            f"{labels_file} has the columns {', '.join(points.labels)}. Choose one with --labels."
        )
    with progress("stability") as update:
        assessment = assess(
            pandas.DataFrame(points.values, points.row_names, points.columns),
            ks,
            method=method,
            starts=starts,
            params=parse_params(param),
            standardize=standardize,
            labels=next(iter(points.labels.values()), None),
            timeout=timeout,
            ratio=ratio,
            samples=samples,
            precision=precision,
            null_sets=null_sets,
            seed=seed,
            jobs=jobs,
            scheduler=scheduler,
            progress=update,
        )
    if csv:
        write_atomically(csv, objects_csv(assessment))
    if report:
        blocks = stability_blocks(assessment, points.notes, every_k=True)
        write_atomically(report, html.page(f"Cluster stability of {data.name}", blocks, wide=False))
    return Report(stability_data(assessment, points.notes), stability_blocks(assessment, points.notes))
