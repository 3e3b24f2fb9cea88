"""What an assessment finds. Clusters are numbered from 0, in order of their first object."""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING

import numpy as np

from axiomatics.core.display import Displayed
from axiomatics.core.errors import InputError
from axiomatics.stability import indices
from axiomatics.stability.estimates import Estimate
from axiomatics.stability.features import Features
from axiomatics.stability.objects import ObjectScores
from axiomatics.stability.profiles import CrossTable, Profile, profile

if TYPE_CHECKING:
    import pandas

#: Below this a cohesion, an isolation or an object's membership of its own cluster is pointed out.
#: It is a convention, not a test.
WEAK = 0.9
_CLEARLY = 0.05


def is_weak(estimate: Estimate) -> bool:
    return estimate.mean is not None and estimate.mean < WEAK


@dataclass(frozen=True, eq=False)
class ClusterStability:
    size: int
    #: The number of its objects in each sample.
    sampled: int
    isolation: Estimate
    cohesion: Estimate
    stability: Estimate
    #: Its isolation from each other cluster.
    isolation_from: dict[int, Estimate] = field(repr=False)

    @property
    def splits(self) -> bool:
        return is_weak(self.cohesion)

    @property
    def merges_with(self) -> list[int]:
        """If its isolation is weak, the clusters to blame, worst first."""
        if not is_weak(self.isolation):
            return []
        blamed = [(pair.mean, other) for other, pair in self.isolation_from.items() if is_weak(pair)]
        return [other for _, other in sorted(blamed)]


@dataclass(frozen=True, eq=False)
class PartitionStability:
    """The findings for one k."""

    k: int
    #: Each object's cluster, or -1 for noise.
    labels: np.ndarray = field(repr=False)
    samples: int
    #: Whether the partition's three intervals are as narrow as was asked.
    precise: bool
    isolation: Estimate
    cohesion: Estimate
    stability: Estimate
    clusters: tuple[ClusterStability, ...]
    objects: ObjectScores = field(repr=False)
    #: Correlation similarity of two samples, and of one sample and the full data.
    two_sample: Estimate
    against_full: Estimate
    ch: float | None
    kl: float | None
    gap: float | None
    gap_error: float | None

    @property
    def in_between(self) -> np.ndarray:
        """The positions of the objects that lie between clusters, least attached first.

        Their membership of their own cluster is weak, and clearly below that cluster's median. Without the
        second condition, all objects of two clusters that merge whole would be named.
        """
        own = self.objects.membership[np.arange(len(self.labels)), self.labels].filled(1.0)
        medians = np.array([np.median(own[self.labels == c]) for c in range(len(self.clusters))])
        weak = np.flatnonzero((own < WEAK) & (own < medians[self.labels] - _CLEARLY))
        return weak[np.argsort(own[weak], kind="stable")]


@dataclass(frozen=True, eq=False)
class Assessment(Displayed):
    """The findings for each k tried. `assessment[3]` is the partition into three."""

    results: tuple[PartitionStability, ...]
    features: Features = field(repr=False)
    method: str
    ratio: float
    precision: float
    seed: int
    null_sets: int
    #: `convex hull` or `principal-axis box`, if there were null sets.
    null_region: str | None
    #: The numbers of pairs of samples for the correlation similarity, and of Gap's reference sets.
    pairs: int
    references: int
    #: What a reader must know in order not to be misled.
    notes: tuple[str, ...]

    def __getitem__(self, k: int) -> PartitionStability:
        for result in self.results:
            if result.k == k:
                return result
        raise InputError(f"k = {k} was not tried, only {', '.join(str(r.k) for r in self.results)}")

    __iter__ = None  # Python would otherwise iterate from k = 0.

    @property
    def most_stable(self) -> list[int]:
        """The k that share the greatest stability."""
        return indices.maxima({r.k: r.stability.mean for r in self.results})

    @property
    def best_k(self) -> int | None:
        """The most stable k. Of equals the largest, which tells most and is no less safe."""
        return max(self.most_stable, default=None)

    @property
    def local_maxima(self) -> list[int]:
        return indices.local_maxima({r.k: r.stability.mean for r in self.results})

    @property
    def choices(self) -> dict[str, int | None]:
        """The k at each criterion's maximum, and under `gap_rule` that of Gap's one-standard-error rule."""
        criteria = {
            "stability": {r.k: r.stability.mean for r in self.results},
            "ch": {r.k: r.ch for r in self.results},
            "kl": {r.k: r.kl for r in self.results},
            "gap": {r.k: r.gap for r in self.results},
            "two_sample": {r.k: r.two_sample.mean for r in self.results},
            "against_full": {r.k: r.against_full.mean for r in self.results},
        }
        chosen = {name: max(indices.maxima(values), default=None) for name, values in criteria.items()}
        return chosen | {"gap_rule": indices.gap_rule({r.k: (r.gap, r.gap_error) for r in self.results})}

    def profiles(self, k: int) -> list[Profile]:
        """What each cluster is at this k."""
        result = self[k]
        return [profile(self.features, result.labels, result.objects, c) for c in range(len(result.clusters))]

    def cross_table(self, k: int) -> CrossTable | None:
        """The clusters at this k against the known classes, if there are any."""
        return CrossTable.of(self.features.classes, self[k].labels) if self.features.classes else None

    def object_table(self, k: int) -> "pandas.DataFrame":
        """Each object's scores at this k, indexed as the data were. An undefined score is `pandas.NA`."""
        import pandas

        result = self[k]
        objects = result.objects
        scores = {
            **{f"membership_{c}": column for c, column in enumerate(objects.membership.T)},
            **{f"filiation_{c}": column for c, column in enumerate(objects.filiation.T)},
            "lost_isolation": objects.lost_isolation,
            "lost_share": objects.lost_share,
        }
        columns = {
            "cluster": result.labels,
            "draws": objects.draws,
            "in_between": np.isin(np.arange(len(result.labels)), result.in_between),
            **{
                name: pandas.arrays.FloatingArray(column.filled(0.0), np.ma.getmaskarray(column).copy())
                for name, column in scores.items()
            },
        }
        return pandas.DataFrame(columns, index=self.features.names)
