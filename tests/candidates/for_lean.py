"""Measures as users write them, which between them use every rule of the export to Lean."""

import math
import statistics
from itertools import combinations

import numpy as np

from axiomatics import measure
from axiomatics.catalog.terms import between, within


def split(d, labels):
    same = labels[:, None] == labels[None, :]
    upper = np.triu(np.ones_like(same), 1)
    return d[same & upper], d[~same & upper]


@measure("higher", takes="distances,labels")
def masked_silhouette(d, labels):
    scores = []
    for i in range(len(d)):
        own = labels == labels[i]
        if own.sum() == 1:
            scores.append(0.0)
            continue
        a = d[i, own].sum() / (own.sum() - 1)
        b = min(d[i, labels == c].mean() for c in np.unique(labels) if c != labels[i])
        scores.append((b - a) / max(a, b))
    return np.mean(scores)


@measure("higher")
def silhouette_by_cases(d, clusters):
    total = 0
    for own in clusters:
        for i in own if len(own) > 1 else []:
            a = sum(d[i, j] for j in own) / (len(own) - 1)
            b = min(d[i, j] for other in clusters if other != own for j in other)
            total += 1 - a / b if a < b else 0 if a == b else b / a - 1
    return total / len(d)


@measure("higher", takes="distances,labels")
def running_dunn(d, labels):
    nearest, widest = math.inf, 0
    for i, j in combinations(range(len(d)), 2):
        if labels[i] == labels[j]:
            widest = max(widest, d[i, j])
        elif d[i, j] < nearest:
            nearest = d[i, j]
    return nearest / widest


@measure("higher", takes="distances,labels")
def median_ratio(d, labels):
    within, between = split(d, labels)
    return np.percentile(between, 25) / statistics.median(within)


@measure("lower", takes="distances,labels")
def share_of_squares(d, labels):
    within, between = split(d, labels)
    inside, outside = (within**2).sum(), (between**2).sum()
    return inside / (inside + outside)


@measure("lower", takes="distances,labels")
def neighbours(d, labels):
    """How many points have their nearest neighbour in another cluster."""
    return sum(labels[np.argsort(d[i], kind="stable")[1]] != labels[i] for i in range(len(d)))


@measure("lower", takes="distances,labels")
def affinity(d, labels):
    within, between = split(d, labels)
    return np.exp(-between).sum() + np.sqrt((within**2).mean())


@measure("higher", takes="distances,labels")
def well_placed(d, labels):
    """The share of points whose own cluster lies nearer than any other point."""
    same = labels[:, None] == labels[None, :]
    return np.mean([d[i, same[i]].max() < d[i, ~same[i]].min() for i in range(len(d))])


@measure("higher", takes="distances,labels")
def second_gap(d, labels):
    within, between = split(d, labels)
    return np.sort(between)[:2].sum() / sorted(within)[len(within) // 2]


@measure("lower")
def weighted_spread(d, clusters):
    n, k = len(d), len(clusters)
    spread = sum(d[i, j] for c in clusters for i, j in combinations(c, 2)) / (n - k)
    apart = sum(d[i, j] for a, b in combinations(clusters, 2) for i in a for j in b) / (k - 1)
    return spread / apart


@measure("higher")
def plain_gap(d, clusters):
    """Consistent, but not scale-invariant."""
    return min(between(d, clusters)) - max(within(d, clusters))


@measure("higher")
def log_ratio(d, clusters):
    return math.log(min(between(d, clusters)) / max(within(d, clusters)))


@measure("higher")
def rounded_ratio(d, clusters):
    return math.floor(min(between(d, clusters)) / max(within(d, clusters)))
