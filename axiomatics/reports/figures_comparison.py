"""A counterexample for a comparison index, drawn as contingency tables with the points in their cells."""

from collections.abc import Sequence
from functools import partial
from math import ceil, sqrt
from typing import TYPE_CHECKING, Any

from axiomatics.core.results import Result, Witness
from axiomatics.reports import figures_marks as marks
from axiomatics.reports.comparisons import Compared, worth_a_table
from axiomatics.reports.document import Figure

if TYPE_CHECKING:
    import matplotlib.figure
    from matplotlib.axes import Axes

#: Above this many points, a cell shows its count alone.
_MOST_DRAWN = 10
_PANEL = 2.7


def comparison_figure(result: Result, witness: Witness) -> Figure:
    calls = worth_a_table(witness)
    inside = "its points" if calls[0].pairing.n <= _MOST_DRAWN else "how many points they share"
    caption = (
        f"{result.candidate} against {result.axiom}, on {result.n} points. Rows are the clusters of the "
        f"first partition and columns those of the second, and each cell shows {inside}."
    )
    if any(call.shuffled for call in calls):
        caption += " For a shuffle it shows the mean count."
    columns = len(calls) if len(calls) <= 3 else 2
    return Figure(partial(_draw, calls, columns), caption, partial(_draw, calls, 1))


def _draw(calls: Sequence[Compared], columns: int) -> "matplotlib.figure.Figure":
    rows = ceil(len(calls) / columns)
    figure = marks.canvas(3.0 * columns, _PANEL * rows)
    panels = list(figure.subplots(rows, columns, squeeze=False).flat)
    # Cells have one size in all panels.
    span = max(max(len(call.table), len(call.table[0])) for call in calls)
    for axes in panels:
        axes.set_axis_off()
    for axes, call in zip(panels, calls):
        _draw_table(axes, call, span)
    return figure


def _draw_table(axes: "Axes", call: Compared, span: int) -> None:
    from matplotlib.patches import Rectangle

    a: Any
    b: Any
    a, b = call.pairing
    table, n = call.table, a.n
    middle = len(table[0]) / 2
    axes.set(
        xlim=(middle - span / 2 - 0.02, middle + span / 2 + 0.02), ylim=(span + 0.02, -0.02), aspect="equal"
    )
    title = f"{call.call}\n{call.score}"
    axes.set_title(title, size=min(11, 390 / len(call.call)), color=marks.INK, parse_math=False)
    cell = 72 * (_PANEL - 0.65) / span
    for i, row in enumerate(table):
        for j, count in enumerate(row):
            shade = marks.tint(marks.colour(i)) if count else "white"
            axes.add_patch(
                Rectangle((j, i), 1, 1, facecolor=shade, edgecolor=marks.FAINT, linewidth=min(1, 6 / span))
            )
            if not call.shuffled and n <= _MOST_DRAWN:
                _draw_members(axes, [p for p in range(n) if (a.labels[p], b.labels[p]) == (i, j)], i, j, cell)
            elif count:
                size = min(11, cell / 2.6)
                axes.text(j + 0.5, i + 0.5, str(count), size=size, ha="center", va="center_baseline")


def _draw_members(axes: "Axes", points: Sequence[int], row: int, column: int, cell: float) -> None:
    """Numbered discs in a small grid. `cell` is the cell's width, in typographic points."""
    across = ceil(sqrt(len(points))) or 1
    size = min(21, 0.8 * cell / across)
    for place, point in enumerate(points):
        line, beside = divmod(place, across)
        x = column + 0.5 + (beside - (min(across, len(points) - line * across) - 1) / 2) * 1.1 * size / cell
        y = row + 0.5 + (line - (ceil(len(points) / across) - 1) / 2) * 1.1 * size / cell
        axes.scatter([x], [y], s=size**2, color=marks.colour(row), linewidths=0)
        axes.text(
            x, y, str(point), color="white", size=size * 0.6, weight="bold", ha="center", va="center_baseline"
        )
