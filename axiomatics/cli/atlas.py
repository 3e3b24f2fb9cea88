"""`axiomatics atlas`: every candidate against every axiom."""

import os
import sys
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from shutil import get_terminal_size
from typing import TYPE_CHECKING, Annotated

import typer

from axiomatics.cli.options import (
    Better,
    Dim,
    Jobs,
    Json,
    Params,
    Scheduler,
    Seed,
    Takes,
    Timeout,
    parse_params,
    parse_sizes,
)
from axiomatics.core.errors import InputError
from axiomatics.reports.document import Block, Paragraph, Report

if TYPE_CHECKING:
    from axiomatics.atlas.cells import Cell

#: More witnesses than this would push the table off the screen.
_MOST_WITNESSES = 30


def command(
    candidates: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="[CANDIDATE]...", help="Catalogue names, file.py:name, or all.  [default: all]"
        ),
    ] = None,
    axiom: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME", help="A name, file.py:name, or all. Repeatable.  [default: all]"),
    ] = None,
    n: Annotated[str, typer.Option("--n", metavar="N", help="A number of points, a range, or all.")] = "3..4",
    domain: Annotated[str | None, typer.Option(help="positive, metric or euclidean, as for check.")] = None,
    dim: Dim = None,
    better: Better = None,
    takes: Takes = None,
    param: Params = None,
    timeout: Timeout = 20,
    seed: Seed = 0,
    jobs: Jobs = None,
    scheduler: Scheduler = None,
    output: Annotated[
        list[Path] | None,
        typer.Option("--output", "-o", metavar="OUT", help="Write a .md, .tex or .html file. Repeatable."),
    ] = None,
    save: Annotated[Path | None, typer.Option(metavar="DIR", help="Write each cell's witness here.")] = None,
    fresh: Annotated[bool, typer.Option("--fresh", help="Compute every result, whatever is saved.")] = False,
    json: Json = False,
) -> Report:
    """Tabulate every candidate against every axiom that applies to it.

    Results are saved as they come, in .axiomatics-cache, so an interrupted run resumes.
    """
    from axiomatics.atlas.cells import plan_atlas
    from axiomatics.atlas.resuming import SavedResults
    from axiomatics.reports.atlas import table_blocks, witness_blocks
    from axiomatics.reports.terminal import progress
    from axiomatics.system.files import check_outputs, make_folder, write_atomically
    from axiomatics.system.saving import result_json

    sizes, params = parse_sizes(n), parse_params(param)
    pages = {path: _renderer(path) for path in output or ()}
    check_outputs(pages)
    with SavedResults() as saved:
        cells = plan_atlas(
            candidates or [], axiom or [], sizes, params=params, better=better, takes=takes,
            domain=domain, dim=dim, timeout=timeout, seed=seed,
        )  # fmt: skip
        if save is not None:
            make_folder(save)
        resumed = 0 if fresh else saved.restore(cells)
        with suppress(KeyboardInterrupt), progress("Atlas") as update:
            saved.complete(cells, jobs, scheduler, update)

    results = [result for cell in cells for result in cell.results]
    total, verdicts = sum(len(cell.tasks) for cell in cells), [result.verdict for result in results]
    data = {"results": list(map(result_json, results)), "resumed": resumed}
    blocks = _on_screen(cells)
    if resumed:
        blocks.append(
            Paragraph(f"{resumed} of {total} results were saved ones. --fresh computes them again.")
        )
    if len(results) < total:
        blocks.append(
            Paragraph(f"Interrupted after {len(results)} of {total} results. Run it again to resume.")
        )
        return Report({**data, "interrupted": True}, blocks, verdicts, 130)
    files = {} if save is None else _save_witnesses(cells, save, list(params))
    for path, page in pages.items():
        links = {cell: os.path.relpath(file, path.parent) for cell, file in files.items()}
        write_atomically(path, page("Atlas", [*table_blocks(cells, files=links), *witness_blocks(cells)]))
    return Report(data, blocks, verdicts)


def _renderer(path: Path) -> Callable[[str, list[Block]], str]:
    from axiomatics.reports import html, latex, markdown

    pages: dict[str, Callable[[str, list[Block]], str]] = {
        ".md": lambda title, blocks: f"# {title}\n\n{markdown.render(blocks)}",
        ".tex": latex.page,
        ".html": html.page,
    }
    if path.suffix.lower() not in pages:
        raise InputError(f"cannot write {path}: name a .md, .tex or .html file. For JSON, use --json.")
    return pages[path.suffix.lower()]


def _on_screen(cells: Sequence["Cell"]) -> list[Block]:
    from axiomatics.core.verdicts import Verdict
    from axiomatics.reports.atlas import table_blocks, witness_blocks

    screen = get_terminal_size().columns if sys.stdout.isatty() else None
    if sum(bool(cell.least(Verdict.REFUTED)) for cell in cells) > _MOST_WITNESSES:
        advice = Paragraph("For the witnesses, name a candidate, or add -o, --save or --json.")
        return [*table_blocks(cells, screen, files=dict.fromkeys(cells)), advice]
    return [*table_blocks(cells, screen), *witness_blocks(cells)]


def _save_witnesses(cells: Sequence["Cell"], folder: Path, params: list[str]) -> dict["Cell", Path]:
    """A failure of richness is a proof, with nothing to replay, so it gets no file."""
    from axiomatics.core.verdicts import Verdict
    from axiomatics.system.saving import file_name, save_results

    files = {}
    for cell in cells:
        if (result := cell.least(Verdict.REFUTED)) and result.witness and result.witness.replayable:
            files[cell] = folder / file_name(result, params)
            save_results(files[cell], [result])
    return files
