"""The marks that all figures share. Matplotlib is imported only when one is drawn."""

from collections.abc import Sequence
from math import cos, pi, sin
from typing import TYPE_CHECKING

from axiomatics.core.partitions import Partition

if TYPE_CHECKING:
    import matplotlib.figure
    from matplotlib.axes import Axes

Point = tuple[float, float]

INK, GREY, FAINT, CHANGED, WRONG = "#1d2025", "#6a717c", "#c9ced6", "#b0268f", "#c22f2f"
# After Okabe and Ito's palette for colour-blind readers, without the pink that marks a change here.
_CLUSTERS = ("#0072b2", "#d55e00", "#009e73", "#b8860b", "#3f9fd6", "#5d3a9b", "#7a5230", "#444444")


def colour(label: int) -> str:
    return _CLUSTERS[label % len(_CLUSTERS)]


def tint(shade: str, strength: float = 0.18) -> tuple[float, ...]:
    """The colour mixed with white. It is opaque, so that overlapping strokes look like one."""
    return tuple(1 - strength * (1 - part / 255) for part in bytes.fromhex(shade[1:]))


def canvas(width: float, height: float) -> "matplotlib.figure.Figure":
    from matplotlib.figure import Figure

    return Figure(figsize=(width, height), layout="constrained")


def stage(axes: "Axes", half_width: float, half_height: float) -> None:
    """Bare axes around the origin, with one scale in both directions."""
    axes.set(xlim=(-half_width, half_width), ylim=(-half_height, half_height), aspect="equal")
    axes.set_axis_off()


def circle(order: Sequence[int]) -> list[Point]:
    """Where each point lies when they go clockwise round the unit circle in this order, from top left."""
    step = 2 * pi / len(order)
    first = pi / 2 + step / 2 if len(order) % 2 == 0 else pi / 2 + step
    angles = {point: first - step * place for place, point in enumerate(order)}
    return [(cos(angles[point]), sin(angles[point])) for point in sorted(angles)]


def by_cluster(partition: Partition) -> list[int]:
    return [point for cluster in partition.clusters for point in cluster]


def shade_clusters(axes: "Axes", points: Sequence[Point], partition: Partition, width: float) -> None:
    """Put a rounded patch, `width` points wider than the cluster, behind each cluster."""
    for label, cluster in enumerate(partition.clusters):
        shade = tint(colour(label))
        xs, ys = zip(*_hull([points[i] for i in cluster]))
        axes.fill(xs, ys, color=shade, linewidth=width, joinstyle="round", zorder=0, clip_on=False)
        axes.scatter(xs, ys, s=width**2, color=shade, linewidths=0, zorder=0, clip_on=False)


def draw_points(axes: "Axes", points: Sequence[Point], partition: Partition | None, size: float) -> None:
    """Discs `size` points across in their cluster's colour, numbered if there is room."""
    shades = [colour(label) for label in partition.labels] if partition else GREY
    xs, ys = zip(*points)
    axes.scatter(xs, ys, s=size**2, c=shades, edgecolors="white", linewidths=0.6, zorder=4, clip_on=False)
    for point, (x, y) in enumerate(points if size >= 12 else ()):
        style = {"color": "white", "size": size * 0.58, "weight": "bold", "zorder": 5}
        axes.text(x, y, str(point), style, ha="center", va="center_baseline")


def _hull(points: Sequence[Point]) -> list[Point]:
    """The corners of the convex hull in order, by Andrew's monotone chain. Points may be collinear."""

    def half(ordered: Sequence[Point]) -> list[Point]:
        chain: list[Point] = []
        for x, y in ordered:
            while len(chain) > 1:
                (ax, ay), (bx, by) = chain[-2:]
                if (bx - ax) * (y - ay) > (by - ay) * (x - ax):
                    break
                chain.pop()
            chain.append((x, y))
        return chain

    return half(sorted(points)) + half(sorted(points, reverse=True))
