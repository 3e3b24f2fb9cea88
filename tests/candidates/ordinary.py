"""Candidates as users write them. The tests prove things of these."""

import heapq
import math
import statistics
from collections import defaultdict
from itertools import combinations

import numpy as np

from axiomatics import clustering, measure


def split(d, clusters):
    within = [d[i, j] for c in clusters for i in c for j in c if i < j]
    between = [d[i][j] for a in clusters for b in clusters if a != b for i in a for j in b]
    return within, between


@measure(better="higher")
def loop_silhouette(d, clusters):
    total = 0.0
    for c in clusters:
        for i in c:
            if len(c) == 1:
                continue
            a = sum(d[i][j] for j in c if j != i) / (len(c) - 1)
            b = None
            for other in clusters:
                m = sum(d[i][j] for j in other) / len(other)
                if other is not c and (b is None or m < b):
                    b = m
            total += (b - a) / max(a, b)
    return total / len(d)


@measure(better="higher")
def piecewise_silhouette(d, clusters):
    widths = []
    for c in clusters:
        for i in c:
            a = d[i, c].sum() / max(len(c) - 1, 1)
            b = min(d[i, other].mean() for other in clusters if other != c)
            if len(c) > 1 and a < b:
                widths.append(1 - a / b)
            elif len(c) > 1 and a > b:
                widths.append(b / a - 1)
            else:
                widths.append(0)
    return np.mean(widths)


@measure(better="higher")
def slices(d, clusters):
    diameter = max(d[np.ix_(c, c)].max() for c in clusters)
    return np.min([d[np.ix_(a, b)].mean() for a, b in combinations(clusters, 2)]) / diameter


@measure(better="higher")
def masks(d, clusters):
    labels = np.empty(len(d), dtype=int)
    for label, c in enumerate(clusters):
        labels[c] = label
    upper = np.triu_indices(len(d), 1)
    lengths, same = d[upper], np.equal.outer(labels, labels)[upper]
    return (lengths[~same].mean() - lengths[same].mean()) / (lengths[~same].mean() + lengths[same].mean())


@measure(better="higher")
def running_extremes(d, clusters):
    separation, diameter = float("inf"), 0.0
    for a in clusters:
        for b in clusters:
            for i in a:
                for j in b:
                    if a == b:
                        if d[i][j] > diameter:
                            diameter = d[i][j]
                    elif d[i][j] < separation:
                        separation = d[i][j]
    return separation / diameter


@measure(better="higher")
def medians(d, clusters):
    within, between = split(d, clusters)
    return statistics.median(between) / statistics.median(within)


@measure(better="higher")
def quartiles(d, clusters):
    within, between = split(d, clusters)
    return np.percentile(between, 25) / np.quantile(within, 0.75)


@measure(better="lower")
def other_means(d, clusters):
    within, between = split(d, clusters)
    return np.linalg.norm(within) / math.sqrt(len(within)) / statistics.harmonic_mean(between)


class Forest:
    def __init__(self, n):
        self.parent, self.count = list(range(n)), n

    def root(self, i):
        return i if self.parent[i] == i else self.root(self.parent[i])

    def link(self, i, j):
        if self.root(i) != self.root(j):
            self.parent[self.root(i)] = self.root(j)
            self.count -= 1

    def clusters(self):
        groups = defaultdict(list)
        for i in range(len(self.parent)):
            groups[self.root(i)].append(i)
        return list(groups.values())


@clustering
def kruskal(d, k=2):
    forest = Forest(len(d))
    for i, j in sorted(combinations(range(len(d)), 2), key=lambda edge: d[edge]):
        if forest.count == k:
            break
        forest.link(i, j)
    return forest.clusters()


@clustering
def kruskal_without_break(d, k=2):
    forest = Forest(len(d))
    for _, i, j in sorted((d[i, j], i, j) for i, j in combinations(range(len(d)), 2)):
        a, b = forest.root(i), forest.root(j)
        if a != b and forest.count > k:
            forest.link(a, b)
    return forest.clusters()


@clustering
def kruskal_by_heap(d, k=2):
    forest, heap = Forest(len(d)), [(d[i, j], i, j) for i, j in combinations(range(len(d)), 2)]
    heapq.heapify(heap)
    while forest.count > k:
        forest.link(*heapq.heappop(heap)[1:])
    return forest.clusters()


@clustering
def kruskal_by_argsort(d, k=2):
    rows, columns = np.triu_indices(len(d), 1)
    labels = np.arange(len(d))
    for edge in np.argsort(d[rows, columns], kind="stable"):
        if len(np.unique(labels)) == k:
            break
        labels[labels == labels[columns[edge]]] = labels[rows[edge]]
    return labels
