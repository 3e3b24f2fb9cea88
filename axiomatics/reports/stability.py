"""An assessment of stability for readers."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Any

import numpy as np

from axiomatics.reports import stability_figures as figures
from axiomatics.reports.document import Block, Figure, Heading, Items, Paragraph, Span, Table, Text
from axiomatics.reports.stability_profiles import profile_blocks, series
from axiomatics.stability import Assessment, ClusterStability, Estimate, PartitionStability
from axiomatics.stability.measures import MEASURES
from axiomatics.stability.results import WEAK, is_weak

_SIGNIFICANT = 0.05
_LISTED_OBJECTS = 12
#: A table of all pairs of more clusters would not fit a page.
_TABULATED_CLUSTERS = 10
_UNDEFINED = Span("undefined", "faint")


def stability_blocks(assessment: Assessment, notes: Sequence[str] = (), every_k: bool = False) -> list[Block]:
    """The choice of k, then each k's clusters. The details are for the best k, or for every k."""
    blocks: list[Block] = [Paragraph(_conclusion(assessment)), Paragraph(_procedure(assessment))]
    if remarks := [*notes, *assessment.notes]:
        blocks.append(Items(remarks))
    blocks += _choice_of_k(assessment)
    for result in sorted(assessment.results, key=lambda result: every_k and result.k != assessment.best_k):
        blocks.append(Heading(f"k = {result.k}"))
        detailed = every_k or result.k == assessment.best_k or len(assessment.results) == 1
        if detailed:
            blocks += profile_blocks(assessment, result.k)
        blocks += _clusters(result, bool(assessment.null_sets))
        if detailed:
            blocks += _details(assessment, result)
    return blocks


def weakness(number: int, cluster: ClusterStability) -> str | None:
    """One sentence on why the cluster is weak, if it is."""
    faults = [f"splits (cohesion {cluster.cohesion.mean:z.3f})"] if cluster.splits else []
    if others := cluster.merges_with:
        partners = [
            f"with cluster {b} (isolation from it {cluster.isolation_from[b].mean:z.3f})" for b in others
        ]
        faults.append(f"merges {series(partners)}")
    return f"Cluster {number} {', and it '.join(faults)}." if faults else None


def _figure(draw: Callable[..., Any], caption: str) -> Figure:
    return Figure(draw, caption, partial(draw, narrow=True))


def _number(value: float | None, digits: int = 3) -> Span:
    if value is None or value is np.ma.masked:
        return _UNDEFINED
    return Span(f"{value:z.{digits}f}" if abs(value) < 1e7 else f"{value:.2e}")


def _p(p: float | None) -> Span:
    return _number(p, 4 if p is not None and p < 0.001 else 3)


def _with_error(estimate: Estimate) -> Span:
    if estimate.mean is None:
        return _UNDEFINED
    error = "" if estimate.half_width is None else f"±{estimate.half_width:.3f}"
    return Span(_number(estimate.mean).text + error, "doubt" if is_weak(estimate) else "plain")


def _conclusion(assessment: Assessment) -> Text:
    if assessment.best_k is None:
        return (
            "Stability is undefined: the method puts all objects together, in the data and in every sample."
        )
    best, several = assessment[assessment.best_k], len(assessment.results) > 1
    score, p = _number(best.stability.mean).text, best.stability.p_value
    lead = (
        f"The most stable k is {best.k}, at {score}." if several else f"At k = {best.k} stability is {score}."
    )
    rest = []
    if equals := [k for k in assessment.most_stable if k != best.k]:
        rest.append(f"It ties with k = {series(equals)}, and the largest is taken.")
    if p is not None:
        count = len(best.stability.null_means)
        if 1 / (count + 1) > _SIGNIFICANT:
            finding = f"The null sets are too few to give a p-value of {_SIGNIFICANT} or less"
        elif p <= _SIGNIFICANT:
            finding = "Uniform points are seldom as stable"
        else:
            finding = "That is no evidence of clusters: uniform points can be as stable"
        rest.append(f"{finding} (p = {_p(p).text}{', not corrected for choosing k' * several}).")
    if dominant := assessment.features.dominant:
        rest.append(f"But this rests almost wholly on {series(dominant[0])}: try --standardize.")
    return [Span(lead, "strong"), *(f" {sentence}" for sentence in rest)]


def _procedure(assessment: Assessment) -> str:
    features = assessment.features
    n, d = features.values.shape
    columns = f"{d} {'standardized ' * features.standardized}column{'s' * (d > 1)}"
    text = (
        f"{assessment.method} on {n:,} objects and {columns}, seed {assessment.seed}. Each sample takes "
        f"{assessment.ratio * 100:g}% of every cluster and is clustered afresh. A cluster is isolated if its "
        "objects stay apart from the rest, and cohesive if they stay together: 1 is always, 0 is chance."
    )
    if count := assessment.null_sets:
        text += (
            f" The p-values come from {count:,} null set{'s' * (count > 1)} of uniform points in the data's "
            f"{assessment.null_region}."
        )
    return text


def _choice_of_k(assessment: Assessment) -> Iterator[Block]:
    results, choices = assessment.results, assessment.choices
    several = len(results) > 1

    def criterion(name: str, values: Sequence[float | None], digits: int) -> list[Text]:
        cells = [_number(value, digits) for value in values]
        return [
            Span(f"* {cell.text}", "strong") if several and result.k == choices[name] else cell
            for result, cell in zip(results, cells)
        ]

    columns: dict[str, Sequence[Text]] = {
        "k": [str(r.k) for r in results],
        "stability": criterion("stability", [r.stability.mean for r in results], 3),
        "p": [_p(r.stability.p_value) for r in results],
        "CH": criterion("ch", [r.ch for r in results], 1),
        "KL": criterion("kl", [r.kl for r in results], 2),
        "Gap": criterion("gap", [r.gap for r in results], 2),
        "two samples": criterion("two_sample", [r.two_sample.mean for r in results], 3),
        "against full": criterion("against_full", [r.against_full.mean for r in results], 3),
    }
    if not assessment.null_sets:
        del columns["p"]
    yield Heading("The choice of k" if several else "Other criteria")
    yield Table(list(columns), list(zip(*columns.values())), "r" * len(columns))
    legend = (
        "CH is Calinski-Harabasz and KL is Krzanowski-Lai. The last two columns are Ben-Hur's correlation "
        "similarity of two samples, and of a sample and the full data."
    )
    if several:
        legend = f"A star marks each criterion's maximum. {legend}"
        if len(assessment.local_maxima) > 1:
            legend += f" Stability has local maxima at k = {series(assessment.local_maxima)}."
        rule = choices["gap_rule"]
        legend += (
            f" Gap's one-standard-error rule picks {f'k = {rule}' if rule else 'no k below the largest'}."
        )
    yield Paragraph(legend)
    if assessment.best_k is None:
        return
    if several:
        yield _figure(
            partial(figures.stability_against_k, assessment), "Stability against k, with 95% intervals."
        )
    yield _figure(
        partial(figures.cumulative_distribution, assessment),
        "The cumulative distribution of the partition's stability over the samples. "
        "A long level stretch means that the samples fall between rival partitions.",
    )


def _clusters(result: PartitionStability, tested: bool) -> Iterator[Block]:
    def row(name: Text, size: int, subject: ClusterStability | PartitionStability) -> list[Text]:
        cells: list[Text] = [name, f"{size:,}"]
        for estimate in (getattr(subject, measure) for measure in MEASURES):
            cells += [_with_error(estimate), _p(estimate.p_value)] if tested else [_with_error(estimate)]
        return cells

    header = [
        "cluster",
        "size",
        *(title for name in MEASURES for title in ([name, "p"] if tested else [name])),
    ]
    rows = [row(str(c), cluster.size, cluster) for c, cluster in enumerate(result.clusters)]
    rows.append(row(Span("partition", "strong"), sum(cluster.size for cluster in result.clusters), result))
    caption = (
        f"Means of {result.samples:,} samples, with 95% intervals." if result.samples > 1 else "One sample."
    )
    if (ends := result.stability.p_range) and ends[0] != ends[1]:
        low, high = (_p(end).text for end in ends)
        caption += f" Across its interval, the partition's stability has p from {low} to {high}."
    yield Table(header, rows, "l" + "r" * (len(header) - 1), caption)
    if sentences := [
        sentence for c, cluster in enumerate(result.clusters) if (sentence := weakness(c, cluster))
    ]:
        yield Items(sentences)
    else:
        yield Paragraph(f"No cluster has a cohesion or an isolation below {WEAK}.")


def _details(assessment: Assessment, result: PartitionStability) -> Iterator[Block]:
    numbers = range(len(result.clusters))
    if 2 < len(numbers) <= _TABULATED_CLUSTERS:
        rows: list[list[Text]] = [
            [
                str(c),
                *(_number(result.clusters[c].isolation_from[b].mean) if b < c else "" for b in numbers[:-1]),
            ]
            for c in numbers[1:]
        ]
        header = ["cluster", *map(str, numbers[:-1])]
        yield Table(header, rows, "l" + "r" * len(rows), "Isolation between each two clusters.")
    yield _in_between(result, assessment.features.names)
    yield _figure(
        partial(figures.clusters_and_measures, assessment.features, result),
        f"k = {result.k}. First, the data by cluster, with any in-between objects ringed. "
        "Second, each cluster's isolation against its cohesion, with 95% intervals.",
    )


def _in_between(result: PartitionStability, names: Sequence[object]) -> Block:
    positions, objects = result.in_between, result.objects
    if not len(positions):
        return Paragraph("No object lies between clusters.")
    rows: list[list[Text]] = []
    for x in positions[:_LISTED_OBJECTS]:
        own, membership = result.labels[x], objects.membership[x]
        rival = max((c for c in range(len(membership)) if c != own), key=membership.__getitem__)
        scores: list[list[Text]] = [
            [str(c), _number(membership[c], 2), _number(objects.filiation[x, c], 2)] for c in (own, rival)
        ]
        rows.append([str(names[x]), *scores[0], *scores[1], f"{objects.lost_share[x]:.1%}"])
    count = len(positions)
    caption = (
        f"{count:,} object{'s lie' if count > 1 else ' lies'} between clusters"
        + (f"; these are the {len(rows)} least attached" if count > len(rows) else "")
        + ". Membership is the share of an object's mates in a sample that come from a cluster, and "
        "filiation the share of a cluster that are its mates. Loss is its share of its own cluster's lost "
        "isolation."
    )
    header = ["object", "cluster", "membership", "filiation", "rival", "membership", "filiation", "loss"]
    return Table(header, rows, "lrrrrrrr", caption)
