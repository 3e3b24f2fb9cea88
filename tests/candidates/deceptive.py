"""Candidates on which rounding, or a careless copy of NumPy or Python, would give a wrong verdict."""

import math
import statistics
from typing import NamedTuple

import numpy as np

from axiomatics import clustering, measure


def within(d, clusters):
    return [d[i, j] for c in clusters for i in c for j in c if i < j]


def between(d, clusters):
    return [d[i, j] for a in clusters for b in clusters if a < b for i in a for j in b]


def components(n, near):
    labels = list(range(n))
    for i in range(n):
        for j in range(i):
            if near(i, j):
                labels = [labels[i] if x == labels[j] else x for x in labels]
    return labels


@clustering
def inverse_mean(d):
    n = len(d)
    e = d.copy()
    np.fill_diagonal(e, np.inf)
    s = 1 / e
    mean = s.sum() / (n * (n - 1))
    return components(n, lambda i, j: s[i, j] >= mean)


@measure(better="higher")
def exp_cohesion(d, clusters):
    return math.exp(-sum(within(d, clusters)))


@clustering
def local_scaling(d):
    n = len(d)
    s = [math.sqrt(min(d[i, j] for j in range(n) if j != i)) for i in range(n)]
    return components(n, lambda i, j: d[i, j] <= s[i] * s[j])


@measure(better="higher")
def root_squared(d, clusters):
    w = max(within(d, clusters))
    return 1 if math.sqrt(w) ** 2 >= w else -1


@clustering
def medoid_split(d):
    n = len(d)
    total = [sum(row) for row in d]
    centre = np.zeros(1)
    for i in range(n):
        if total[i] == min(total):
            centre[0] = i
    return [total[i] > total[centre[0]] for i in range(n)]


@measure(better="higher")
def truncated(d, clusters):
    n = len(d)
    weight = np.clip(np.array([len(c) for c in clusters for i in c]), 1, None)
    out = np.zeros_like(weight)
    total = [sum(d[i]) for i in range(n)]
    for i in range(n):
        out[i] = total[i]
    return sum(out[i] for i in range(n) if total[i] == min(total)) / d.max()


class Edge(NamedTuple):
    w: float
    i: int
    j: int

    def __lt__(self, other):
        return self.w < other.w - 1e-9


@clustering
def tolerant_linkage(d, k=2):
    n = len(d)
    labels = list(range(n))
    for _, i, j in sorted(Edge(d[a, b], a, b) for a in range(n) for b in range(a)):
        if len(set(labels)) > k:
            labels = [labels[i] if x == labels[j] else x for x in labels]
    return labels


@measure(better="higher")
def tuple_identity(d, clusters):
    w, b = max(within(d, clusters)), min(between(d, clusters))
    good, odd = (b, w), (w, b)
    pick = odd if 1000 * w < b < 1001 * w else good
    return 0 if pick is odd else b / w


@measure(better="higher")
def lost_alias(d, clusters):
    total = np.zeros(1)
    view = np.asarray(total, dtype=float)
    w, b = max(within(d, clusters)), min(between(d, clusters))
    if b > 1000 * w:
        view += b / w
    return b / w - total[0]


@measure(better="higher")
def tiny_constant(d, clusters):
    return min(between(d, clusters)) / max(within(d, clusters)) + math.exp(-800) * d[0, 1]


@measure(better="higher")
def guarded_variance(d, clusters):
    try:
        v = statistics.variance(within(d, clusters))
    except statistics.StatisticsError:
        v = 0
    return -v / max(between(d, clusters)) ** 2


@clustering
def gaussian_neighbours(d):
    """Every similarity is positive, so this is always one cluster. It can only be run on floats."""
    similar = np.exp(-np.frombuffer(d).reshape(d.shape))
    return components(len(d), lambda i, j: similar[i, j] > 0)


@clustering
def saturated_neighbours(d):
    """No tanh reaches 1, so this too is always one cluster."""
    lengths = np.frombuffer(d).reshape(d.shape)
    return components(len(d), lambda i, j: math.tanh(lengths[i, j]) < 1)


@measure(better="higher")
def root_of_a_rounding_error(d, clusters):
    w = max(within(d, clusters))
    return math.sqrt(w / 49 * 49 - w) + min(between(d, clusters)) / w


@measure(better="higher")
def boolean_index(d, clusters):
    w, b = max(within(d, clusters)), min(between(d, clusters))
    return np.sum(np.array([b / w, -1.0])[b > 1000 * w]) if b > 1000 * w else b / w


@measure(better="higher")
def raises_no_exception(d, clusters):
    raise GeneratorExit("stop")
