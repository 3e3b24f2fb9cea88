"""The whole procedure: partition, resample, compare with structureless data, and conclude."""

import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial
from typing import Any

import numpy as np

from axiomatics.core.errors import InputError
from axiomatics.core.ranges import values_of
from axiomatics.stability import caveats
from axiomatics.stability.experiment import Experiment
from axiomatics.stability.features import Features
from axiomatics.stability.indices import calinski_harabasz, krzanowski_lai, within_squares
from axiomatics.stability.methods import find_method
from axiomatics.stability.plan import MOST_CLUSTERS, Repeats, cluster_counts, distinct_points, share, whole
from axiomatics.stability.regions import Region, null_region
from axiomatics.stability.results import Assessment, PartitionStability
from axiomatics.stability.sampling import sample_size
from axiomatics.stability.schedule import FitStep, Schedule
from axiomatics.stability.trial import FEWEST_SAMPLES, StabilityTrial


def assess(
    data: Any,
    k: int | Iterable[int] | None = None,
    *,
    method: Any = "k-means",
    starts: int | None = None,
    params: Mapping[str, Any] | None = None,
    standardize: bool = False,
    labels: Iterable[Any] | None = None,
    drop_missing: bool = False,
    ratio: float = 0.8,
    samples: int | None = None,
    precision: float = 0.01,
    null_sets: int | None = None,
    pairs: int | None = None,
    references: int | None = None,
    timeout: float = 60,
    seed: int = 0,
    jobs: int | None = None,
    scheduler: str | None = None,
    progress: Callable[[int, int], None] | None = None,
) -> Assessment:
    """Assess each cluster of the data for each k (Bertrand and Bel Mufti, 2006).

    `data` is an array or a data frame with one row an object. `k` is 2 to 6 unless given, and is left out
    for a method that finds the number of clusters itself. `method` is `k-means` (with `starts`), a
    linkage's name, or a scikit-learn clusterer (with `params`): an instance, a class or `module:Class`.
    Each fit of such a clusterer may take `timeout` seconds. `labels` are known classes to compare the
    clusters with. `drop_missing` leaves out the rows that lack a value or a label.

    A sample takes the share `ratio` of each cluster. Unless `samples` fixes their number, samples are
    drawn until the partition's 95% intervals reach no further than `precision` from their means.
    `null_sets` give the p-values, `pairs` of samples the correlation similarity, and `references` the Gap
    statistic; 0 leaves that part out. `progress(done, total)` is called as the work goes on.
    """
    if not (isinstance(timeout, int | float) and 0 < timeout < math.inf):
        raise InputError(f"the time limit is a positive number of seconds, not {timeout}")
    features = Features.of(data, standardize, labels, drop_missing)
    k, params = _with_k_apart(k, params or {})
    n, distinct = len(features.values), distinct_points(features.values)
    ratio, precision = share(ratio, "the sampling ratio"), share(precision, "the precision")
    repeats = Repeats.of(n, samples, null_sets, pairs, references)
    seed = whole(seed, "the seed", 0, 2**64 - 1)
    experiment = Experiment(
        features.values, find_method(method, starts, params, timeout, k is not None), ratio, seed
    )
    ks = cluster_counts(k, experiment.method, n, distinct, ratio)
    jobs = jobs if jobs is None else whole(jobs, "jobs", 1, 1024)
    schedule = Schedule(jobs, scheduler, progress, experiment.method, timeout)

    study = _Study(experiment, schedule, repeats, ks, distinct)
    study.partition(precision)
    # The references come early, because they time a fit on uniform points for the estimate of what is left.
    study.draw_references()
    study.resample()
    study.compare_pairs()
    region = null_region(features.values) if repeats.null_sets else None
    if region is not None:
        study.draw_null_sets(region)
    results = study.conclude()

    notes = [*caveats.on_data(features, distinct, ratio), *caveats.on_null(region, features, null_sets == 0)]
    for result in results:
        notes += caveats.on_partition(result, repeats.null_sets, capped=samples is None)
    return Assessment(
        results=results,
        features=features,
        method=experiment.method.name,
        ratio=ratio,
        precision=precision,
        seed=seed,
        null_sets=repeats.null_sets,
        null_region=region.name if region else None,
        pairs=repeats.pairs,
        references=repeats.references,
        notes=(*notes, *caveats.on_scales(features)),
    )


def _with_k_apart(k: Any, params: Mapping[str, Any]) -> tuple[Any, dict[str, Any]]:
    """The number of clusters may be given as a parameter, as it is to `check`. No other can be a range."""
    others = {name: value for name, value in params.items() if name != "k"}
    for name, value in others.items():
        if values_of(name, value):
            raise InputError(f"stability takes a range for k alone: give {name} one value at a time")
    if "k" not in params:
        return k, others
    if k is not None:
        raise InputError("k is given twice: keep --k or --param k=..., not both")
    return values_of("k", params["k"]) or params["k"], others


class _Study:
    """The stages of an assessment. Each runs the steps of all k together, to keep the workers busy."""

    def __init__(
        self, experiment: Experiment, schedule: Schedule, repeats: Repeats, ks: Sequence[int], distinct: int
    ) -> None:
        self._experiment, self._schedule, self._repeats = experiment, schedule, repeats
        self._ks: Sequence[int | None] = ks or [None]
        # Krzanowski-Lai looks one k to either side.
        self._fitted: Sequence[int | None] = sorted(
            {m for k in ks for m in (k - 1, k, k + 1) if 1 < m <= distinct}
        ) or [None]
        self._labels: dict[int | None, np.ndarray] = {}
        self._trials: list[StabilityTrial] = []

    def _expect(self, samples: Sequence[int]) -> None:
        repeats, ks = self._repeats, len(samples)
        self._schedule.expect(
            data=len(self._fitted) + sum(samples) + 2 * repeats.pairs * ks,
            uniform=repeats.references * ks + repeats.null_sets * (ks + sum(samples)),
        )

    def partition(self, precision: float) -> None:
        self._expect([self._repeats.samples or FEWEST_SAMPLES] * len(self._ks))
        steps = [FitStep(partial(self._experiment.partition, k), 1) for k in self._fitted]
        self._labels = dict(zip(self._fitted, list(self._schedule.run("data", steps))))
        for k in self._ks:
            _require_samples(self._experiment, k, self._labels[k])
            self._trials.append(StabilityTrial(k, self._labels[k], self._repeats.samples, precision))

    def draw_references(self) -> None:
        work = [(trial, index) for index in range(self._repeats.references) for trial in self._trials]
        steps = [FitStep(partial(self._experiment.reference_squares, t.k, index), 1) for t, index in work]
        for squares, (trial, _) in zip(self._schedule.run("uniform", steps), work):
            trial.references.append(squares)

    def resample(self) -> None:
        experiment = self._experiment
        while work := [(t, b) for t in self._trials for b in experiment.batches(t.samples, t.next_stop())]:
            steps = [FitStep(partial(experiment.resample, t.k, t.labels, b), len(b)) for t, b in work]
            for resampled, (trial, _) in zip(self._schedule.run("data", steps), work):
                trial.add_samples(resampled)
            self._expect([trial.projected_samples() for trial in self._trials])

    def compare_pairs(self) -> None:
        experiment = self._experiment
        work = [(trial, b) for trial in self._trials for b in experiment.batches(0, self._repeats.pairs)]
        steps = [FitStep(partial(experiment.similarities, t.k, t.labels, b), 2 * len(b)) for t, b in work]
        for similarities, (trial, _) in zip(self._schedule.run("data", steps), work):
            trial.similarities.extend(similarities)

    def draw_null_sets(self, region: Region) -> None:
        work = [(trial, index) for index in range(self._repeats.null_sets) for trial in self._trials]
        null_set = self._experiment.null_set
        steps = [
            FitStep(partial(null_set, t.k, t.samples, region, index), 1 + t.samples) for t, index in work
        ]
        for null, (trial, _) in zip(self._schedule.run("uniform", steps), work):
            if null is not None:
                trial.null_sets.append(null)

    def conclude(self) -> tuple[PartitionStability, ...]:
        points = self._experiment.points
        # Sums of squares over different objects cannot be compared, so one with noise enters no KL or Gap.
        whole = {k: labels for k, labels in self._labels.items() if k and labels.min() >= 0}
        squares = {k: within_squares(points, x) for k, x in ({1: np.zeros(len(points), int)} | whole).items()}
        results = []
        for trial in self._trials:
            clustered = trial.labels >= 0
            within = within_squares(points, trial.labels)
            total = within_squares(points, np.where(clustered, 0, trial.labels))
            ch = calinski_harabasz(total, within, int(clustered.sum()), len(trial.sizes))
            kl = krzanowski_lai(squares, trial.k, points.shape[1]) if trial.k else None
            results.append(trial.conclude(self._experiment.ratio, within, ch, kl))
        return tuple(results)


def _require_samples(experiment: Experiment, k: int | None, labels: np.ndarray) -> None:
    name, found = experiment.method.name, labels.max() + 1
    if not found:
        raise InputError(f"{name} calls every object noise, so there is no cluster to assess")
    if found > MOST_CLUSTERS:
        raise InputError(f"{name} finds {found} clusters, and at most {MOST_CLUSTERS} can be assessed")
    if not experiment.can_resample(k, labels):
        raise InputError(
            f"k = {k or found} is too large: taking {experiment.ratio:g} of each cluster, rounded down, "
            f"leaves {sample_size(labels[labels >= 0], experiment.ratio)} of the {len(labels)} objects in a "
            "sample. It takes fewer clusters or more objects."
        )
