"""What the clusters are: their means beside the whole's, their members, and the known classes in them."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from axiomatics.stability.features import Features
from axiomatics.stability.measures import pairs
from axiomatics.stability.objects import ObjectScores
from axiomatics.stability.sampling import NOISE


@dataclass(frozen=True, eq=False)
class Profile:
    """One cluster, with one entry a column, in the data's own units."""

    means: np.ndarray
    #: How far each mean lies from that of all objects, in standard deviations of the column.
    deviations: np.ndarray
    #: The positions of its sampled members, from the most firmly held to the least.
    members: np.ndarray


def profile(features: Features, labels: np.ndarray, objects: ObjectScores, cluster: int) -> Profile:
    """Members are ranked by membership times filiation, and equals by their nearness to the mean."""
    raw, inside = features.raw, labels == cluster
    means = raw[inside].mean(axis=0)
    members = np.flatnonzero(inside & (objects.draws > 0))
    held = (objects.membership[members, cluster] * objects.filiation[members, cluster]).filled(0.0)
    distance = np.linalg.norm(features.values[members] - features.values[inside].mean(axis=0), axis=1)
    order = np.lexsort([distance, -held.round(9)])
    return Profile(means, (means - raw.mean(axis=0)) / raw.std(axis=0), members[order])


@dataclass(frozen=True, eq=False)
class CrossTable:
    """How many objects of each known class each cluster holds."""

    classes: tuple[str, ...]
    #: One row a class, one column a cluster.
    counts: np.ndarray
    #: For each class, its objects that the method calls noise.
    noise: np.ndarray

    @classmethod
    def of(cls, known: Sequence[str], labels: np.ndarray) -> "CrossTable":
        row_of = {name: row for row, name in enumerate(dict.fromkeys(known))}
        counts = np.zeros((len(row_of), labels.max() + 2), int)
        np.add.at(counts, (np.array([row_of[name] for name in known]), labels), 1)
        return cls(tuple(row_of), counts[:, :NOISE], counts[:, NOISE])

    @property
    def adjusted_rand(self) -> float | None:
        """Hubert and Arabie's index of the classes and the clusters, without the noise."""
        both, in_class, in_cluster, total = (
            float(pairs(self.counts.sum(axis=axes)).sum()) for axes in ((), 1, 0, (0, 1))
        )
        expected, most = in_class * in_cluster / max(total, 1), (in_class + in_cluster) / 2
        return None if most == expected else (both - expected) / (most - expected)
