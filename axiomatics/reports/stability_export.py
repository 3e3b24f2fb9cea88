"""An assessment of stability for programs: JSON, and CSV of the objects' scores."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas

from axiomatics.reports.stability import weakness
from axiomatics.reports.stability_profiles import ends
from axiomatics.stability import Assessment, ClusterStability, Estimate, PartitionStability
from axiomatics.stability.measures import MEASURES

_QUANTILES = (0, 0.025, 0.25, 0.5, 0.75, 0.975, 1)


def stability_data(assessment: Assessment, notes: Sequence[str] = ()) -> dict[str, Any]:
    """The fields of the JSON document. Whatever is undefined is null."""
    features = assessment.features
    return {
        "best_k": assessment.best_k,
        "choices": assessment.choices,
        "local_maxima": assessment.local_maxima,
        "n": len(features.values),
        "columns": features.columns,
        "means": features.raw.mean(axis=0).tolist(),
        "standardized": features.standardized,
        "method": assessment.method,
        "ratio": assessment.ratio,
        "seed": assessment.seed,
        "null_sets": assessment.null_sets,
        "null_region": assessment.null_region,
        "notes": [*notes, *assessment.notes],
        "results": [_partition(assessment, result) for result in assessment.results],
    }


def _estimate(estimate: Estimate) -> dict[str, Any]:
    values = estimate.values
    return {
        "interval": estimate.interval,
        "samples": len(values),
        "quantiles": np.quantile(values, _QUANTILES).tolist() if len(values) else None,
        "p_value": estimate.p_value,
        "p_range": estimate.p_range,
        "null_sets": len(estimate.null_means),
    }


def _measures(subject: PartitionStability | ClusterStability) -> dict[str, Any]:
    return {
        **{name: getattr(subject, name).mean for name in MEASURES},
        "p_value": subject.stability.p_value,
        "estimates": {name: _estimate(getattr(subject, name)) for name in MEASURES},
    }


def _partition(assessment: Assessment, result: PartitionStability) -> dict[str, Any]:
    names, crossed = assessment.features.names, assessment.cross_table(result.k)
    clusters = [
        {
            "size": cluster.size,
            **_measures(cluster),
            "isolation_from": [
                None if other == c else cluster.isolation_from[other].mean
                for other in range(len(result.clusters))
            ],
            "weakness": weakness(c, cluster),
            "means": profile.means.tolist(),
            "deviations": profile.deviations.tolist(),
            **dict(zip(("firmest", "loosest"), ends(assessment, profile))),
        }
        for c, (cluster, profile) in enumerate(zip(result.clusters, assessment.profiles(result.k)))
    ]
    return {
        "k": result.k,
        "samples": result.samples,
        "precise": result.precise,
        **_measures(result),
        "ch": result.ch,
        "kl": result.kl,
        "gap": result.gap,
        "gap_error": result.gap_error,
        "two_sample": result.two_sample.mean,
        "against_full": result.against_full.mean,
        "clusters": clusters,
        "cross_table": crossed
        and {
            "classes": crossed.classes,
            "counts": crossed.counts.tolist(),
            "noise": crossed.noise.tolist(),
            "adjusted_rand": crossed.adjusted_rand,
        },
        "in_between": [str(names[position]) for position in result.in_between],
        "labels": result.labels.tolist(),
    }


def _inert(name: object) -> str:
    """A name that a spreadsheet will not run as a formula."""
    text = str(name)
    return f"'{text}" if text.lstrip().startswith(("=", "+", "-", "@")) else text


def objects_csv(assessment: Assessment) -> str:
    """One row for each k and object. Cells for a cluster that does not exist at that k are empty."""
    widest = max(assessment.results, key=lambda result: len(result.clusters))
    header = ["object", "k", *assessment.object_table(widest.k).columns]
    parts = [pandas.DataFrame(columns=header).to_csv(index=False, lineterminator="\n")]
    for result in assessment.results:
        table = assessment.object_table(result.k).assign(
            object=list(map(_inert, assessment.features.names)), k=result.k
        )
        parts.append(
            table.reindex(columns=header, fill_value="").to_csv(
                index=False, header=False, na_rep="undefined", float_format="%.6g", lineterminator="\n"
            )
        )
    return "".join(parts)
