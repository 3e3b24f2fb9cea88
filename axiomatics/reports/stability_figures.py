"""The figures of an assessment of stability. Matplotlib is imported only when one is drawn."""

from collections import defaultdict
from typing import TYPE_CHECKING, Any

import numpy as np

from axiomatics.reports.figures_marks import canvas, colour
from axiomatics.stability import Assessment, Estimate, PartitionStability
from axiomatics.stability.features import Features
from axiomatics.stability.results import WEAK
from axiomatics.stability.sampling import NOISE

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

#: Clusters differ in shape too, for print and for when the colours come round again.
_MARKERS = "os^Dv<P"
#: More points are drawn as pixels, to keep the file small.
_MOST_VECTOR_POINTS = 2000
_MOST_KEYS = 14
#: Inches that a phone shows without shrinking the text.
_PHONE = 3.7


def _panels(count: int, width: float, narrow: bool) -> tuple["Figure", list["Axes"]]:
    """Side by side, or for a phone one above the other."""
    figure = canvas(_PHONE, 0.6 + 2.9 * count) if narrow else canvas(width, 3.6)
    panels = list(figure.subplots(*((count, 1) if narrow else (1, count)), squeeze=False).flat)
    for axes in panels:
        axes.spines[["top", "right"]].set_visible(False)
    return figure, panels


def _legend(figure: "Figure", axes: "Axes", narrow: bool) -> None:
    handles, labels = axes.get_legend_handles_labels()
    if len(labels) > _MOST_KEYS:
        return
    if not narrow:
        figure.legend(handles, labels, loc="outside right upper", frameon=False)
        return
    columns = 3 if max(map(len, labels)) <= 10 else 2
    figure.legend(
        handles,
        labels,
        loc="outside upper center",
        frameon=False,
        ncols=columns,
        columnspacing=0.8,
        handletextpad=0.4,
    )


def _look(number: int) -> dict[str, Any]:
    return {"color": colour(number), "marker": _MARKERS[number % len(_MARKERS)]}


def _error_bar(estimate: Estimate) -> np.ndarray:
    """How far the interval reaches below and above the mean."""
    if estimate.mean is None or estimate.interval is None:
        return np.zeros((2, 1))
    return np.abs(np.array(estimate.interval)[:, None] - estimate.mean)


def stability_against_k(assessment: Assessment, narrow: bool = False) -> "Figure":
    figure, [axes] = _panels(1, 7.0, narrow)
    results = assessment.results
    ks = [result.k for result in results]
    if tested := [result for result in results if len(result.stability.null_means)]:
        low, high = np.array([np.quantile(r.stability.null_means, [0.05, 0.95]) for r in tested]).T
        axes.bar(
            [r.k for r in tested], high - low, 0.3, low, color="0.87", label="middle 90% of\nthe null sets"
        )
        axes.use_sticky_edges = False
    for number, name in enumerate(("stability", "isolation", "cohesion")):
        estimates = [getattr(result, name) for result in results]
        means = np.array([estimate.mean for estimate in estimates], float)
        if name == "stability":
            bars = np.hstack([_error_bar(estimate) for estimate in estimates])
            axes.errorbar(ks, means, bars, capsize=3, linewidth=2, zorder=3, label=name, **_look(number))
        else:
            axes.plot(ks, means, linestyle=":", markersize=4, label=name, **_look(number))
    axes.set(
        xlabel="number of clusters, k",
        ylabel="mean over the samples",
        xticks=ks[:: len(ks) // (10 if narrow else 20) + 1],
    )
    _legend(figure, axes, narrow)
    return figure


def cumulative_distribution(assessment: Assessment, narrow: bool = False) -> "Figure":
    figure, [axes] = _panels(1, 7.0, narrow)
    results = [result for result in assessment.results if len(result.stability.values)]
    left = min(WEAK, *(result.stability.values.min() - 0.02 for result in results))
    for number, result in enumerate(results):
        values = np.sort(result.stability.values)
        axes.step(
            [left, *values],
            np.linspace(0, 1, len(values) + 1),
            where="post",
            color=colour(number),
            linestyle=("-", "--", ":")[number % 3],
            label=f"k = {result.k}",
        )
    axes.set(xlabel="stability in one sample", ylabel="share of samples at or below")
    _legend(figure, axes, narrow)
    return figure


def clusters_and_measures(features: Features, result: PartitionStability, narrow: bool = False) -> "Figure":
    figure, [left, right] = _panels(2, 8.4, narrow)
    _draw_data(left, features, result)
    _draw_measures(right, result)
    _legend(figure, left, narrow)
    return figure


def _plane(features: Features, labels: np.ndarray) -> tuple[np.ndarray, tuple[str, ...]]:
    """Two coordinates for each object, and their names."""
    points = features.values
    if points.shape[1] == 1:
        return np.column_stack([points, labels]), (*features.columns, "cluster")
    if points.shape[1] == 2:
        return points, features.columns
    scores, extents, _ = np.linalg.svd(points - points.mean(axis=0), full_matrices=False)
    shares = extents**2 / (extents**2).sum()
    names = tuple(f"principal axis {axis + 1} ({shares[axis]:.1%} of variance)" for axis in range(2))
    return scores[:, :2] * extents[:2], names


def _draw_data(axes: "Axes", features: Features, result: PartitionStability) -> None:
    plane, names = _plane(features, result.labels)
    x, y = plane.T
    size = float(np.clip(4000 / len(plane), 1.5, 18))
    rasterized = len(plane) > _MOST_VECTOR_POINTS
    for c in np.unique(result.labels):
        look = {"color": "0.7", "marker": "X"} if c == NOISE else _look(c)
        members = result.labels == c
        label = "noise" if c == NOISE else f"cluster {c}"
        axes.scatter(x[members], y[members], s=size, linewidths=0, label=label, rasterized=rasterized, **look)
    if len(between := result.in_between):
        axes.scatter(
            x[between],
            y[between],
            s=3.5 * size,
            facecolors="none",
            edgecolors="black",
            linewidths=min(0.7, size / 12),
            label="in between",
            rasterized=rasterized,
        )
    axes.set(xlabel=names[0], ylabel=names[1])
    if len(features.columns) == 1:
        axes.set_yticks(np.unique(result.labels))


def _draw_measures(axes: "Axes", result: PartitionStability) -> None:
    placed = {
        c: (x, y)
        for c, cluster in enumerate(result.clusters)
        if (x := cluster.cohesion.mean) is not None and (y := cluster.isolation.mean) is not None
    }
    least = min([WEAK - 0.05, *(min(place) for place in placed.values())])
    margin = 0.12 * (1 - least)
    # Clusters on one spot, as perfect ones are, share a label.
    spots: dict[tuple[int, int], list[int]] = defaultdict(list)
    for c, (x, y) in placed.items():
        cluster = result.clusters[c]
        axes.errorbar(x, y, _error_bar(cluster.isolation), _error_bar(cluster.cohesion), **_look(c))
        spots[round(2 * (1 - x) / margin), round(2 * (1 - y) / margin)].append(c)
    for together in spots.values():
        label = ", ".join(map(str, together))
        axes.annotate(label, placed[together[0]], xytext=(-5, 5), textcoords="offset points", ha="right")
    for line in (axes.axvline, axes.axhline):
        line(WEAK, color="0.75", linewidth=0.8, linestyle="--", zorder=0)
    limits = (least - margin, 1 + margin)
    axes.set(
        xlim=limits, ylim=limits, xlabel="cohesion (low: it splits)", ylabel="isolation (low: it merges)"
    )
