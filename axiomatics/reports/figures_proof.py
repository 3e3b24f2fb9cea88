"""Kleinberg's impossibility proof as a strip of six pictures, on four points in the plane.

The pictures share one scale. Under each, a ruler shows its six distances against the forcing pair.
"""

from dataclasses import dataclass
from functools import partial
from math import dist
from typing import TYPE_CHECKING

from axiomatics.core.distances import edges
from axiomatics.core.partitions import Partition
from axiomatics.reports import figures_marks as marks
from axiomatics.reports.document import Figure

if TYPE_CHECKING:
    import matplotlib.figure
    from matplotlib.axes import Axes

_HALF_WIDTH, _RULER_HEIGHT, _RULER_LENGTH = 2.15, -1.25, 4.0


@dataclass(frozen=True)
class Scene:
    """Points, the partition that f must give for them, and the thresholds on the ruler by name."""

    title: str
    text: str
    points: list[marks.Point]
    output: Partition
    within: tuple[str, float] | None = None
    between: tuple[str, float] | None = None

    def distances(self, together: bool) -> list[float]:
        pairs = [pair for pair in edges(len(self.points)) if self.output.together(*pair) == together]
        return [dist(self.points[i], self.points[j]) for i, j in pairs]


def scenes() -> list[Scene]:
    fine, coarse = Partition.parse("0,1|2,3"), Partition.parse("0,1,2,3")
    loose = [(-1.2, 0.45), (-0.9, -0.5), (0.75, 0.55), (1.3, -0.45)]
    tight = [(-1.7, -0.2), (-1.4, 0.25), (1.5, 0.4), (1.6, -0.35)]
    cloud = [(-1.5, 0.35), (-0.45, -0.55), (0.45, 0.55), (1.55, -0.3)]
    large = [(-1.65, 0.33), (-1.5, -0.33), (1.45, 0.38), (1.7, -0.3)]
    small = [(x / 3, y / 3) for x, y in large]
    source = Scene("", "", loose, fine)
    a, b = ("a", min(source.distances(True))), ("b", max(source.distances(False)))
    c = ("c", min(Scene("", "", cloud, coarse).distances(True)))
    return [
        Scene(
            "One output",
            "Some input gives two pairs. Its least\nwithin is a, its greatest between is b.",
            loose,
            fine,
            a,
            b,
        ),
        Scene(
            "Consistency: (a, b) forces",
            "Within ≤ a and between ≥ b is an allowed\nchange of picture 1, so it gives two pairs.",
            tight,
            fine,
            a,
            b,
        ),
        Scene(
            "A coarser output",
            "Some input gives one cluster.\nLet c be its least distance.",
            cloud,
            coarse,
            c,
        ),
        Scene(
            "Consistency: c forces",
            "All distances ≤ c gives one cluster, even\nfor this d, which is two tiny pairs.",
            small,
            coarse,
            c,
        ),
        Scene("Scale invariance", "Enlarging d changes nothing:\nα·d gives one cluster.", large, coarse),
        Scene(
            "Contradiction",
            "But α·d has within ≤ a and between ≥ b,\nso by picture 2 it gives two pairs.",
            large,
            fine,
            a,
            b,
        ),
    ]


def forcing_figure() -> Figure:
    """The first two pictures, which need consistency alone."""
    return _strip(scenes()[:2], "How one output of a consistent function forces others")


def impossibility_figure() -> Figure:
    return _strip(scenes(), "Why a consistent, scale-invariant function cannot reach two nested partitions")


def _strip(shown: list[Scene], subject: str) -> Figure:
    caption = (
        f"{subject}, shown on four points. Colours are the clusters that the function must return. Each "
        "ruler shows the six distances: filled within clusters, hollow between them."
    )
    return Figure(partial(_draw, shown, 2), caption, partial(_draw, shown, 1))


def _draw(shown: list[Scene], columns: int) -> "matplotlib.figure.Figure":
    rows = len(shown) // columns
    figure = marks.canvas(3.0 * columns, 2.4 * rows)
    for number, (axes, scene) in enumerate(zip(figure.subplots(rows, columns).flat, shown), 1):
        marks.stage(axes, _HALF_WIDTH, 1)
        axes.set_ylim(-1.85, 1.5)
        ink = marks.WRONG if number == 6 else marks.INK
        axes.set_title(f"{number}. {scene.title}", loc="left", size=10.5, weight="bold", color=ink, pad=2)
        axes.text(-_HALF_WIDTH, 1.45, scene.text, size=9, color=marks.INK, va="top", in_layout=False)
        marks.shade_clusters(axes, scene.points, scene.output, 20)
        marks.draw_points(axes, scene.points, scene.output, 8)
        _draw_ruler(axes, scene)
    return figure


def _draw_ruler(axes: "Axes", scene: Scene) -> None:
    zero, y = -_RULER_LENGTH / 2, _RULER_HEIGHT
    axes.plot([zero, -zero], [y, y], color=marks.GREY, linewidth=0.8, marker="|", markevery=[0])
    axes.text(zero, y - 0.17, "0", size=9, color=marks.GREY, ha="center", va="top")
    for threshold, end in ((scene.within, zero), (scene.between, -zero)):
        if threshold:
            name, x = threshold[0], zero + threshold[1]
            axes.fill_between(
                [x, end], y - 0.12, y + 0.12, color=marks.tint(marks.GREY), linewidth=0, zorder=0
            )
            axes.plot([x, x], [y - 0.14, y + 0.14], color=marks.INK, linewidth=1)
            axes.text(x, y - 0.17, name, size=10, style="italic", ha="center", va="top")
    for together, fill in ((True, marks.INK), (False, "white")):
        xs = [zero + distance for distance in scene.distances(together)]
        axes.scatter(xs, [y] * len(xs), s=18, facecolors=fill, edgecolors=marks.INK, linewidths=0.8, zorder=3)
