"""The `--figure` option."""

from dataclasses import replace
from itertools import chain, tee
from pathlib import Path
from typing import Annotated

import typer

from axiomatics.reports.document import Figure, Paragraph, Report


def _drawable(path: Path | None) -> Path | None:
    """Refuse a bad name before the long work."""
    from axiomatics.reports.figures_files import image_kind
    from axiomatics.system.files import check_outputs

    if path is not None:
        image_kind(path)
        check_outputs([path])
    return path


FigureFile = Annotated[
    Path | None,
    typer.Option(metavar="FILE", callback=_drawable, help="Draw the result, as .svg, .pdf or .png."),
]


def with_figure(report: Report, path: Path | None) -> Report:
    """Write the report's first figure to the path, if there are both, and add a line that says so."""
    from axiomatics.reports.figures_files import save_figure

    if path is None:
        return report
    searched, blocks = tee(report.blocks)
    figure = next((block for block in searched if isinstance(block, Figure)), None)
    if figure:
        save_figure(figure, path)
    line = (
        f"Wrote {path}: {figure.caption}"
        if figure
        else f"This result has no figure, so {path} was not written."
    )
    data = {**report.data, "figure": str(path) if figure else None}
    return replace(report, data=data, blocks=chain(blocks, [Paragraph(line)]))
