"""A counterexample before and after.

Points are drawn where they lie. Distances alone need not fit in a plane, so they are drawn as a graph
with labelled edges, or as a matrix when there are too many for that.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import partial
from itertools import combinations
from math import dist, log
from statistics import pvariance
from typing import TYPE_CHECKING

from axiomatics.core.distances import Distances, edges
from axiomatics.core.errors import InputError
from axiomatics.core.partitions import Partition
from axiomatics.core.points import Coordinates, Placement
from axiomatics.core.results import Result, Witness
from axiomatics.reports import figures_marks as marks
from axiomatics.reports.document import Figure
from axiomatics.reports.figures_comparison import comparison_figure

if TYPE_CHECKING:
    import matplotlib.figure
    from matplotlib.axes import Axes

Pairs = set[tuple[int, int]]

#: The most points that are drawn as a graph, and the most whose distances are written in a matrix.
_GRAPH, _WRITTEN = 6, 16
#: How far along an edge its label stands, by the number of points and the clockwise steps between its
#: ends, for the edges that another one crosses in the middle.
_OFF_CENTRE = {(4, 2): 0.3, (6, 2): 0.21, (6, 3): 0.385, (6, 4): 0.79}


@dataclass(frozen=True)
class _Side:
    """One half of a witness."""

    name: str
    n: int
    d: Distances | None
    points: Coordinates | None
    partition: Partition | None
    value: Fraction | None

    @property
    def title(self) -> str:
        clusters = "" if self.partition is None else f"{self.partition}"
        if self.partition and len(clusters) > 24:
            clusters = f"{self.partition.k} clusters"
        score = "" if self.value is None else f"score {_number(self.value, 11)}"
        return "\n".join(filter(None, (": ".join(filter(None, (self.name, clusters))), score)))

    def separation(self, i: int, j: int) -> Fraction | None:
        """The distance, or between points its square, which is exact."""
        if self.points:
            return sum(((x - y) ** 2 for x, y in zip(self.points[i], self.points[j])), Fraction(0))
        return self.d[i, j] if self.d else None


def witness_figure(result: Result) -> Figure:
    """The result's counterexample, with clusters coloured and the changed distances marked."""
    if result.witness and result.witness.d is None and result.witness.calls:
        return comparison_figure(result, result.witness)
    sides = _sides(result.witness) if result.witness else []
    if not sides:
        raise InputError(
            f"{result.axiom} is {result.verdict} at n = {result.n}, with no counterexample to draw"
        )
    first, last = sides[0], sides[-1]
    pairs = edges(first.n) if first.n == last.n else ()
    changed = {pair for pair in pairs if first.separation(*pair) != last.separation(*pair)}
    caption = f"{result.candidate} against {result.axiom}, on {first.n} points. {_legend(first, changed)}"
    return Figure(partial(_draw, sides, changed), caption, partial(_draw, sides, changed, stacked=True))


def _sides(w: Witness) -> list[_Side]:
    placed = all(isinstance(d, Placement) for d in (w.d, w.d2 or w.d))

    def side(name: str, d: Distances | None, p: Partition | None, value: Fraction | None) -> _Side:
        points = d.points if placed and isinstance(d, Placement) else None
        return _Side(name, d.n if d else p.n if p else 0, d, points, p, value)

    if w.d2 or w.partition2:
        # A measure scores one partition twice, and a function may be run twice on one input.
        kept = w.partition if w.value2 is not None else None
        return [
            side("before", w.d, w.partition, w.value),
            side("after", w.d2 or w.d, w.partition2 or kept, w.value2),
        ]
    only = side("", w.d, w.partition, w.value)
    return [only] if only.n else []


def _legend(side: _Side, changed: Pairs) -> str:
    if side.points:
        flat = len(side.points[0]) <= 2
        where = "in their true positions" if flat else "projected on the plane in which they spread most"
        return (
            f"The points are {where}, on the scales shown."
            + " Dashes mark changed distances, and any rings the old places." * bool(changed)
        )
    if side.d is None:
        return "No distances lead to this partition."
    if side.n > _GRAPH:
        return (
            "The distance matrix is sorted by cluster, and darker is nearer."
            + " Changes are boxed." * bool(changed)
        )
    return "Colours are clusters, and edges are not to scale." + " Changed distances are boxed." * bool(
        changed
    )


def _draw(sides: Sequence[_Side], changed: Pairs, stacked: bool = False) -> "matplotlib.figure.Figure":
    first = sides[0]
    rows, columns = (len(sides), 1) if stacked else (1, len(sides))
    if first.points:
        height = (1.5 if len(first.points[0]) == 1 else 2.9) + 0.4 * (first.value is not None)
    else:
        height = 1.1 if first.n == 2 else 2.3 if first.n <= 4 else 3.2
    figure = marks.canvas(3.0 * columns, rows * height)
    panels = list(figure.subplots(rows, columns, squeeze=False).flat)
    if first.points:
        _draw_positions(panels, sides, changed)
    for axes, side in zip(panels, sides):
        axes.set_title(side.title, size=11, color=marks.INK)
        # Each point keeps its place from one panel to the next.
        leader = first.partition if side.n == first.n else side.partition
        order = marks.by_cluster(leader) if leader else list(range(side.n))
        if first.points:
            continue
        if side.d and side.n > _GRAPH:
            _draw_matrix(axes, side.d, side.partition, order, changed)
        else:
            _draw_graph(axes, side, order, changed)
    return figure


def _draw_graph(axes: "Axes", side: _Side, order: Sequence[int], changed: Pairs) -> None:
    points = marks.circle(order)
    xs, ys = zip(*points)
    axes.set(xlim=(min(xs) - 0.3, max(xs) + 0.3), ylim=(min(ys) - 0.25, max(ys) + 0.25), aspect="equal")
    axes.set_axis_off()
    size = 21 if side.n <= 12 else max(5, 300 / side.n)
    if side.partition:
        marks.shade_clusters(axes, points, side.partition, size * 1.6)
    marks.draw_points(axes, points, side.partition, size)
    if side.d is None:
        return
    for i, j in edges(side.n):
        marked = (i, j) in changed
        shade = marks.CHANGED if marked else marks.GREY
        (x, y), (x2, y2) = points[i], points[j]
        axes.plot([x, x2], [y, y2], color=shade, linewidth=2.2 if marked else 0.7, zorder=2 if marked else 1)
        steps = (order.index(j) - order.index(i)) % side.n
        along = _OFF_CENTRE.get((side.n, steps), 0.5)
        box = {"boxstyle": "round,pad=0.18", "facecolor": "white", "edgecolor": shade if marked else "none"}
        font = {"size": 11 if side.n < 6 else 9, "weight": "bold" if marked else "normal"}
        at = (x + along * (x2 - x), y + along * (y2 - y))
        ink = marks.CHANGED if marked else marks.INK
        axes.text(
            *at, _number(side.d[i, j], 9), font, color=ink, ha="center", va="center", bbox=box, zorder=3
        )


def _draw_matrix(
    axes: "Axes", d: Distances, partition: Partition | None, order: Sequence[int], changed: Pairs
) -> None:
    from matplotlib.collections import PolyCollection

    def square(row: int, column: int) -> list[marks.Point]:
        return [(column + x, row + y) for x, y in ((-0.5, -0.5), (0.5, -0.5), (0.5, 0.5), (-0.5, 0.5))]

    logs = {x: log(x.numerator) - log(x.denominator) for x in d.values}
    near, far = min(logs.values()), max(logs.values())
    squares, shades, boxed = [], [], []
    for row, i in enumerate(order):
        for column, j in enumerate(order):
            if i == j:
                continue
            inside = partition is not None and partition.together(i, j)
            shade = marks.colour(partition.labels[i]) if partition and inside else marks.GREY
            squares.append(square(row, column))
            shades.append(marks.tint(shade, 0.5 - 0.36 * (logs[d[i, j]] - near) / (far - near or 1)))
            if (min(i, j), max(i, j)) in changed:
                boxed.append(squares[-1])
            if d.n <= _WRITTEN:
                text = _number(d[i, j], 4)
                size = min(9, 130 / d.n, 250 / d.n / len(text))
                axes.text(column, row, text, size=size, ha="center", va="center_baseline")
    axes.add_collection(PolyCollection(squares, facecolors=shades, edgecolors="white", linewidths=4 / d.n))
    axes.add_collection(
        PolyCollection(boxed, facecolors="none", edgecolors=marks.CHANGED, linewidths=1.5, clip_on=False)
    )
    axes.set(xlim=(-0.5, d.n - 0.5), ylim=(d.n - 0.5, -0.5), aspect="equal", frame_on=False)
    ticks = range(0, d.n, 1 + (d.n - 1) // _WRITTEN)
    for axis in (axes.xaxis, axes.yaxis):
        axis.set_ticks(ticks, [str(order[tick]) for tick in ticks])
    axes.tick_params(length=0, labelsize=7)


def _draw_positions(panels: Sequence["Axes"], sides: Sequence[_Side], changed: Pairs) -> None:
    import numpy as np

    clouds = [np.array(side.points, dtype=float) for side in sides]
    dimension = clouds[0].shape[1]
    plane = np.eye(dimension, 2)
    if dimension > 2:
        plane = np.linalg.svd(np.vstack([cloud - cloud.mean(axis=0) for cloud in clouds]))[2][:2].T
    clouds = [cloud @ plane for cloud in clouds]
    # One frame serves both panels, unless one of them would shrink to a dot in it.
    both = np.vstack(clouds)
    shared = np.ptp(both, axis=0).max() <= 5 * min(np.ptp(cloud, axis=0).max() for cloud in clouds)
    for axes, side, cloud in zip(panels, sides, clouds):
        frame = both if shared else cloud
        low, high = frame.min(axis=0), frame.max(axis=0)
        # The frame has one shape whatever the points are, and one scale in both directions.
        shape = np.array([1, 0.8 if dimension > 1 else 0.25])
        half = 0.64 * ((high - low) / shape).max() * shape
        (left, bottom), (right, top) = (low + high) / 2 - half, (low + high) / 2 + half
        axes.set(xlim=(left, right), ylim=(bottom, top), aspect="equal")
        axes.locator_params(nbins=5, integer=True)
        axes.tick_params(labelsize=8, colors=marks.GREY, left=dimension > 1, labelleft=dimension > 1)
        axes.xaxis.offsetText.set_fontsize(8)
        axes.yaxis.offsetText.set_fontsize(8)
        axes.spines[:].set_color(marks.FAINT)
        points = [(x, y) for x, y in cloud]
        crowded = min(dist(p, q) for p, q in combinations(points, 2)) < (right - left) / 14
        size = 6 if crowded or side.n > _WRITTEN else 14
        if crowded and side.n <= _WRITTEN:
            _number_beside(axes, points)
        if side.partition:
            marks.shade_clusters(axes, points, side.partition, size + 10)
        marks.draw_points(axes, points, side.partition, size)
        for i, j in sorted(changed):
            width = 1.2 if len(changed) <= 15 else 0.3
            axes.plot(*cloud[[i, j]].T, color=marks.CHANGED, linewidth=width, linestyle="--", zorder=2)
        if changed and shared and side is sides[-1]:
            old = clouds[0][(clouds[0] != cloud).any(axis=1)]
            axes.scatter(
                old[:, 0], old[:, 1], s=(size * 0.8) ** 2, facecolors="none", edgecolors=marks.GREY, zorder=3
            )


def _number_beside(axes: "Axes", points: Sequence[marks.Point]) -> None:
    """Numbers for discs too small to hold them. Neighbours have theirs on opposite sides."""
    along = max((0, 1), key=lambda axis: pvariance([point[axis] for point in points]))
    for place, point in enumerate(sorted(range(len(points)), key=lambda i: points[i][along])):
        away = 10 if place % 2 else -10
        offset = (away, 0) if along else (0, away)
        axes.annotate(
            str(point),
            points[point],
            offset,
            textcoords="offset points",
            size=8,
            ha="center",
            va="center",
            zorder=5,
        )


def _number(x: Fraction, room: int) -> str:
    """The exact number if it fits in so many characters, else a rounding marked as one."""
    return str(x) if len(str(x)) <= room else f"≈{float(x):.{max(min(room - 3, 6), 2)}g}"
