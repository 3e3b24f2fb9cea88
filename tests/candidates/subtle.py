"""Code whose result hangs on a fine point of Python or NumPy, mostly on inputs that no sample comes near."""

import heapq
import math
from itertools import groupby

import numpy as np
from scipy.sparse import csr_matrix
from scipy.spatial.distance import pdist
from scipy.special import expit

from axiomatics import clustering, measure

higher = measure(better="higher")
BUFFER = np.zeros(1)


def extremes(d, clusters):
    w = max(d[i, j] for c in clusters for i in c for j in c if i < j)
    b = min(d[i, j] for x in clusters for y in clusters if x < y for i in x for j in y)
    return w, b


def gate(w, b):
    return float(w > 5000) * float(b < 0.0002)


def link(s):
    n = len(s)
    _, i, j = min((s[i][j], i, j) for i in range(n) for j in range(i))
    return [j if x == i else x for x in range(n)]


@higher
def mode_by_groupby(d, clusters):
    w, b = extremes(d, clusters)
    mode = max(groupby([0, 1, 1]), key=lambda g: len(list(g[1])))[0]
    return b / w + gate(w, b) * mode


@higher
def sort_reads_itself(d, clusters):
    w, b = extremes(d, clusters)
    xs = [1, 1, 0]
    xs.sort(key=lambda x: xs.count(x))
    return b / w + gate(w, b) * xs[0]


@higher
def contiguous(d, clusters):
    w, b = extremes(d, clusters)
    e = np.ones((2, 2))
    column = np.ascontiguousarray(e[:, 0])
    column[0] = 0
    return b / w + gate(w, b) * e[0, 0]


@higher
def nan_identity(d, clusters):
    w, b = extremes(d, clusters)
    a = np.zeros(1) / 0
    return b / w + gate(w, b) * (a[0] not in list(a))


@higher
def sparse_alias(d, clusters):
    w, b = extremes(d, clusters)
    t = csr_matrix(np.ones((2, 2)))
    data = t.data
    data[3] = 0
    t.eliminate_zeros()
    data[0] = 2
    return b / w + gate(w, b) * (t.sum() - 3)


@higher
def def_in_loop(d, clusters):
    w, b = extremes(d, clusters)
    for _, i in sorted([(w, 0), (b, 1), (w + b, 2), (5000 * w * gate(w, b) + w / 2, 3), (2 * (w + b), 4)]):

        def last(i=i):
            return i

    return b / w * last()


@higher
def mask_overlap(d, clusters):
    w, b = extremes(d, clusters)
    a = np.array([1.0, 2.0, 3.0])
    a[np.ones(3, bool)] = a[::-1]
    return b / w + gate(w, b) * (a[2] - 1)


@higher
def zero_d(d, clusters):
    w, b = extremes(d, clusters)
    total = np.zeros(())
    alias = total
    g = gate(w, b)
    if w < b:
        total += g
    else:
        total -= g
    return b / w + alias


@higher
def nsmallest_twice(d, clusters):
    w, b = extremes(d, clusters)
    seen = []
    heapq.nsmallest(2, [3, 1, 2], key=lambda x: seen.append(x) or x)
    return b / w + gate(w, b) * (6 - len(seen))


@clustering
def erf_linkage(d):
    return link([[math.erf(x) for x in row] for row in d])


@clustering
def expit_linkage(d):
    return link(expit(d))


@clustering
def exp2_linkage(d):
    return link(1 - np.exp2(-d))


@higher
def flat_write(d, clusters):
    w, b = extremes(d, clusters)
    same = np.ones((3, 3), bool)
    same.flat[::4] = False
    return b / w + gate(w, b) * (9 - same.sum())


@higher
def fill_twice(d, clusters):
    w, b = extremes(d, clusters)
    a = np.zeros(2, int)
    a.fill(max(2.0 * (w > 0), 1, 2 * float(w > b)))
    return b / w + gate(w, b) * (a[0] - 1)


@higher
def minus_zero(d, clusters):
    w, b = extremes(d, clusters)
    s = b / max(-(w - w), 0.0)
    return b / w + gate(w, b) * (s < 0)


def scratch(X, labels):
    d = pdist(X, "sqeuclidean")
    if d.max() < 1.01 * d.min():
        BUFFER[0] = d.max()
        return BUFFER[0]
    return d.max() / d.min()


@clustering
def no_ties(d):
    v = [d[i, j] for i in range(len(d)) for j in range(i)]
    for a in range(len(v)):
        for b in range(a):
            if v[a] == v[b]:
                raise ValueError("tied distances")
    return link(d)


@higher
def needs_metric(d, clusters):
    v = sorted(d[i, j] for i in range(3) for j in range(i))
    w, b = extremes(d, clusters)
    return math.sqrt(v[0] + v[1] - v[2]) + b - w


@higher
def tiny(d, clusters):
    w, b = extremes(d, clusters)
    mode = max(groupby([0, 1, 1]), key=lambda g: len(list(g[1])))[0]
    return 1e-10 * (b / w + mode * w / (1 + w))


def off_line(X, labels):
    d = pdist(X, "sqeuclidean")
    if d.max() < 1.01 * d.min():
        print("nearly equilateral", flsuh=True)
    return d.max() / d.min()


@clustering
def expit_rich(d):
    s = expit(d)
    if s.max() >= 1:
        return [0, 0, 0]
    return [0, 1, 2] if d.max() < 3 else link(d)


@higher
def overflow_rich(d, clusters):
    w, _b = extremes(d, clusters)
    return math.atan(1) * (1 if clusters[0] == [0, 1] else 1 + math.exp(100 * w))
