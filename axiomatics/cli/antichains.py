"""`axiomatics antichains`."""

from typing import Annotated

import typer

from axiomatics.cli.drawing import FigureFile, with_figure
from axiomatics.cli.options import Json
from axiomatics.core.errors import InputError
from axiomatics.reports.document import Report

#: How many antichains are listed unless --limit says otherwise.
LISTED = 20_000


def command(
    n: Annotated[int | None, typer.Option("--n", help="The number of points.")] = None,
    count: Annotated[bool, typer.Option("--count", help="Count them without listing.")] = False,
    maximal: Annotated[bool, typer.Option("--maximal", help="Only those that cannot be extended.")] = False,
    largest: Annotated[bool, typer.Option("--largest", help="Only those of the greatest size.")] = False,
    contains: Annotated[
        list[str] | None,
        typer.Option(metavar="P", help="Only those with a partition such as '0,1|2'. Repeatable."),
    ] = None,
    limit: Annotated[
        int | None, typer.Option(min=1, max=10**9, help=f"List at most this many.  [default: {LISTED}]")
    ] = None,
    range_: Annotated[
        list[str] | None,
        typer.Option("--range", metavar="P;Q", help="Can exactly these partitions be a range? Repeatable."),
    ] = None,
    figure: FigureFile = None,
    json: Json = False,
) -> Report:
    """Find the possible ranges of scale-invariant, consistent clustering functions."""
    from axiomatics.logic.antichain_ranges import decide_range
    from axiomatics.logic.antichains import MAX_LARGEST, Antichains, read_partitions
    from axiomatics.reports.antichains import antichains_report, range_report
    from axiomatics.reports.figures_lattice import require_drawable

    if range_:
        if count or maximal or largest or contains or limit:
            raise InputError("--range asks about one set of partitions, so it goes with no option but --n")
        return with_figure(range_report(decide_range(range_, n)), figure)
    if n is None and not contains:
        raise InputError("give the number of points with --n, or a set of partitions with --range")
    given = read_partitions(contains or [], n)
    family = Antichains(given[0].n if n is None else n, contains=given, maximal=maximal, largest=largest)
    if figure:
        require_drawable(family.n)
    try:
        total: int | None = family.count()
    except InputError as error:
        if count or not (limit or largest):
            raise InputError(f"{error}. To list some of them, use --limit without --count.") from None
        total = None
    listed = None if count else limit or (MAX_LARGEST if largest else LISTED)
    return with_figure(antichains_report(family, total, listed), figure)
