"""Notes on whatever would make an assessment's numbers mislead."""

from collections.abc import Iterator, Sequence

import numpy as np

from axiomatics.stability.features import Features
from axiomatics.stability.plan import DEFAULT_NULL_SETS, SMALL
from axiomatics.stability.regions import Box, Region
from axiomatics.stability.results import PartitionStability
from axiomatics.stability.sampling import NOISE


def _clusters(numbers: Sequence[int]) -> str:
    return (
        f"cluster {numbers[0]}" if len(numbers) == 1 else f"each of clusters {', '.join(map(str, numbers))}"
    )


def on_scales(features: Features) -> Iterator[str]:
    if dominant := features.dominant:
        names, share = dominant
        yield (
            (f"The column {names[0]} holds" if len(names) == 1 else f"The columns {', '.join(names)} hold")
            + f" {min(share, 0.999):.1%} of the variance, so the others hardly affect the clusters. "
            "To give all columns the same weight, add --standardize."
        )


def on_data(features: Features, distinct: int, ratio: float) -> Iterator[str]:
    if dropped := features.dropped:
        listed = ", ".join(map(str, dropped[:20])) + ", ..." * (len(dropped) > 20)
        total = len(dropped) + len(features.values)
        yield f"Dropped {len(dropped):,} of {total:,} rows for missing values: {listed}."
    raw = features.raw
    if len(raw) == raw.shape[1] > 2 and np.allclose(raw, raw.T) and np.allclose(raw.diagonal(), 0):
        yield "The data look like a distance matrix, but each row was taken for a point."
    if features.constant:
        yield f"Left out, because they never vary: {', '.join(features.constant)}."
    if 2 * distinct <= len(features.values):
        yield (
            f"Only {distinct} of the {len(features.values)} points are distinct. Copies keep a point in "
            "nearly every sample and uniform points have none, which can raise stability and lower p."
        )
    if ratio <= 0.7:
        yield f"The method is meant for a sampling ratio above 0.7, and this one is {ratio:g}."


def on_null(region: Region | None, features: Features, asked: bool) -> Iterator[str]:
    if region is None:
        if not asked:
            yield (
                f"There are no p-values, because above {SMALL:,} objects null sets are drawn only on request "
                f"(--null-sets {DEFAULT_NULL_SETS})."
            )
    elif isinstance(region, Box):
        yield (
            f"The data span {len(region.edges)} dimensions, and their convex hull has too many facets to "
            "build. The null sets fill a box along the principal axes instead, which is a different null "
            "hypothesis."
        )
    elif (dimension := region.facets.shape[1]) < len(features.columns):
        yield (
            f"The columns are collinear: the data span {dimension} of {len(features.columns)} dimensions, "
            "and so do the null sets."
        )


def on_partition(result: PartitionStability, null_sets: int, capped: bool) -> Iterator[str]:
    at = f"At k = {result.k},"
    if len(result.clusters) != result.k:
        yield f"{at} the method returned {len(result.clusters)} clusters."
    if noise := int((result.labels == NOISE).sum()):
        yield (
            f"{at} the method calls {noise} of the objects noise. They are sampled, and left out of every "
            "count and of Calinski-Harabasz. An object that becomes noise in a sample counts as split from "
            "its cluster. Krzanowski-Lai and Gap need all objects in clusters, so they are undefined."
        )
    if unseen := [c for c, cluster in enumerate(result.clusters) if cluster.sampled == 0]:
        yield (
            f"{at} {_clusters(unseen)} is too small to be sampled. Its measures are undefined, and the "
            "partition's leave it out. A method that is given k must then split another cluster."
        )
    if lone := [c for c, cluster in enumerate(result.clusters) if cluster.sampled == 1]:
        yield f"{at} {_clusters(lone)} has one object in a sample, so its cohesion is undefined."
    counted = min(len(measure.values) for measure in (result.isolation, result.cohesion, result.stability))
    if counted < result.samples:
        yield (
            f"{at} a measure of the partition is undefined in {result.samples - counted} of {result.samples} "
            "samples, where all objects are together or all apart. Its mean leaves those out."
        )
    if (usable := len(result.stability.null_means)) < null_sets:
        yield f"{at} only {usable} of {null_sets} null sets have a stability. The p-values rest on those."
    if capped and not result.precise:
        yield f"{at} sampling stopped at its cap of {result.samples:,}, short of the precision asked for."
