"""Bits of Python for the reader. Each may use d, X, labels, clusters and n, and gives its last line."""

HEADER = """
import heapq, math, statistics, sys, warnings
from collections import Counter, defaultdict
from fractions import Fraction
from itertools import chain, combinations, permutations, product
import numpy as np
from scipy import spatial, special, stats
from scipy.spatial.distance import cdist, euclidean, pdist, squareform
from axiomatics import partitions
LIMITS = [1, 2]
"""

EXPRESSIONS = """
[(i, j) for c in clusters for i, j in combinations(c, 2)], list(permutations(clusters[0], 2))
list(combinations(range(n), 3)), list(product(clusters[0], labels)), list(product(*clusters))
list(zip(d[0], clusters[-1])), list(enumerate(clusters[0], start=1)), list(map(len, reversed(clusters)))
list(chain(clusters[1], range(2))), list(chain.from_iterable(clusters)), sum(clusters, [])
[list(range(i)) + list(range(i + 1, n)) + list(range(i - 2, 3)) for i in range(n - 1)]
[(c[1:], c[:-1], c[::-1], c[-1], c[-2:], c[: len(c) // 2], c.copy() * 2) for c in clusters]
clusters[0][1], clusters[2]
sorted(d[0]), sorted(range(n), key=lambda i: labels[i], reverse=True), sorted(set(labels[1:]))
min(clusters, key=len), max(range(n), key=lambda i: d[0][i]), min(clusters[0][1:], default=-1)
max((labels[i], d[0, i]) for i in range(n)), min(0, math.nan), min(math.nan, 0), max(frozenset(labels))
any(len(c) > 2 for c in clusters), all(len(c) > 1 for c in clusters), bool(clusters[0][1:])
[c.index(c[-1]) + labels.tolist().count(1) + tuple(c).index(c[0]) + range(n).index(c[0]) for c in clusters]
[(a is b, a == b, 2 in a, 1 not in set(a) - set(b), len(set(a) & {0, 1})) for a in clusters for b in clusters]
7 // 2, -n // 2, -n % 3, n % len(clusters[0]), abs(2 - n), int(-n / 4), round(n / 2), round(n / 7, 2), 2**-n
n / (len(clusters[0]) - 1)
1 < len(clusters[0]) <= 2, (n - 4) or 7, (n - 4) and 7, None if n == 4 else 0.1, (d[0, 1] < 3) + 1
math.sqrt(n - 4), math.log(n - 3), math.exp(-n), math.tanh(n), math.log1p(n), math.log2(n), math.log10(n)
math.fabs(-n), math.isnan(n), math.isinf(float("inf")), math.isfinite(d[0, 1]), math.comb(n, 2)
math.floor(n / 3), math.ceil(n / 3), math.pow(n, 2), math.fsum(d[0]), math.dist(X[0], X[1]), np.float64(n)
statistics.mean(d[0]), statistics.fmean(d[1]), statistics.median(d[0]), sys.float_info.epsilon
[p.clusters for p in partitions(n, 2)]
list({c: len(clusters[c]) for c in labels}.items()), list(dict(zip(labels, d[0])).values())
list({label: 0 for label in labels[::-1]}.keys()), {i: d[0, i] for i in clusters[0]}[1]
d[0], d[:, -1], d[1:, :2], d[clusters[0]], d[clusters[0], 0], d[::-1, None, 0], d[..., 1], d.T[labels == 0]
d[labels, labels[::-1]], d[labels[:, None], labels], d[d > d[0, 1]], d[:, labels == 1][labels != 1]
d[:, :, None][labels, :, 0], (d[:, :, None] + d)[labels, :, labels], (d[:, :, None] + d)[:, labels, labels]
d[0, labels - 1], d[np.ix_(clusters[0], labels > 0)], d[0, clusters[0][1:]], d.shape, d.size, X.ndim
d[0, np.array(clusters[0][1:])]
d[0, clusters[0]] + d[0, clusters[1]]
d[np.triu_indices(n, 1)], d[np.tril_indices(n, -1)], np.triu_indices_from(d[1:]), np.tril_indices_from(d, 1)
np.triu(d, 1), np.tril(d > 2), d[np.diag_indices(n)], np.diag_indices_from(d), np.trace(d[1:]), np.eye(n)
np.diag(d[1:] + 1), np.diag(labels), (d @ d).diagonal()
np.setdiff1d(np.arange(n), clusters[0]), np.argwhere(d > 2), np.sign(n - 4), Fraction(n, 3), Fraction(d[0, 1])
list(product(clusters[0], repeat=2)), {(i, j): d[i, j] for i, j in combinations(range(n), 2)}[0, 2]
np.zeros((n, 2)), np.ones(n, dtype=bool), np.full(n, 3), np.identity(2, dtype=int), np.arange(2, n)
np.zeros_like(labels), np.ones_like(d), np.full_like(d, np.inf), np.empty_like(d).shape, np.empty(n).size
np.array([d[0], d[1]]), np.asanyarray(labels, float), np.copy(d).astype(bool), np.fromiter(labels, float)
np.concatenate([d[0], labels]), np.hstack([d[0, c] for c in clusters]), np.append(d[0], 1)
np.delete(d[0], -2), np.unravel_index(np.argmax(d[1:]), d[1:].shape), np.linalg.norm(X, 1, axis=1)
np.stack([d[c].sum(0) for c in clusters], axis=1), np.vstack([d[0]]), np.column_stack((d[0], d[1]))
d.ravel(), d[1:].flatten(), labels.reshape(-1, 1), d.reshape(1, -1), np.atleast_2d(labels), d[:2].tolist()
np.nonzero(d > 2), np.where(labels)[0], np.flatnonzero(labels == 1), np.where(d > 2, d, labels)
np.unique(labels, return_inverse=True, return_counts=True), np.unique(labels[1:] * -2, return_inverse=True)
np.bincount(labels), np.bincount(labels, weights=d[0], minlength=4), np.isin(labels, [0, 2]), np.cumsum(d[0])
np.add(d, 1), np.subtract.outer(d[0], labels), np.multiply(d > 1, d), np.power(d, 2), np.divide(1, d), d / d
np.equal(labels, 1), np.not_equal(d, 1), np.less(d, 2), np.less_equal(d, 2), np.greater(d, 2), -d, ~(d > 2)
np.greater_equal(d, 2) & (d < 9), np.logical_and(d, labels), np.logical_or(d, labels), np.logical_not(labels)
np.minimum(d / d, 3), np.maximum(labels, 0.5), np.abs(d - 2), np.square(labels), np.sign(d - 2), abs(-d)
np.sqrt(d - 1), np.exp(-d), np.log(d), np.log1p(d), np.log2(d), np.log10(d), np.tanh(d), np.fabs(-d)
np.isnan(d / d), np.isinf(1 / d), np.isfinite(1 / d), np.nan_to_num(d / d, nan=3), np.finfo(float).eps
np.floor(d / 2), np.ceil(d / 2), np.round(d / 4), d.clip(2, 5), np.isclose(d, 2), np.allclose(d, d.T)
np.divide(1, d, out=np.zeros_like(d), where=d > 0), d[0, 1].item(), labels[0].item()
np.array([0.5, n])[0].item(), np.triu(np.ones_like(labels[:, None] == labels[None, :]), 1), np.isclose(n, 4)
heapq.nsmallest(2, d[0]), heapq.nlargest(n - 1, range(n), key=lambda i: labels[i]), math.isclose(d[0, 1], 2)
[(a < b, a >= b) for a in clusters for b in clusters], statistics.harmonic_mean(d[0, 1:])
[(sorted(c.items()), list(c.keys()), list(c.values())) for c in [Counter(labels)]], special.comb(n, 2)
np.array_equal(d, d.T), np.array_equal(labels, labels[::-1])
np.array_equal(d[0], d[0, 1:]), (d > 2) ^ (d < 4)
special.xlogy(labels, d), stats.entropy(d[0]), math.comb(n, 3)
d.sum(), d.mean(axis=0), d.sum(1, keepdims=True), (d > 2).sum(), (d > 2).mean(-1)
d.min(1), np.amax(d), np.amin(d, axis=0), d[0, clusters[0][1:]].max(initial=0), d.argmax(1), (d / d).argmin()
d[0, clusters[0][1:]].max(), (d / d).max(0)
list(zip((1, 2), clusters[0], strict=True))
d[0, np.add(clusters[0][1:], 0)], np.median(d[0, clusters[0][2:]])
d[0, clusters[0][1:]].mean(), (d > 2).any(0), np.all(d), np.count_nonzero(labels), np.ptp(d, axis=1)
np.nansum(d / d), np.nanmean(d / d, axis=0), np.nanmin(d / d * d, axis=1), np.nanmax(d[:1] / d[:1] * d[:1], 0)
np.median(d, axis=0), np.quantile(d[0], 0.3), np.percentile(d, 90), np.average(d[0], weights=labels)
d.var(), d.std(axis=0), np.var(d[0], ddof=1), np.corrcoef(d[0], labels), stats.rankdata(d[0])
stats.pearsonr(d[0], labels)[0], stats.pointbiserialr(labels > 0, d[1])[0]
np.sort(d), np.sort(d, axis=0), np.sort(d, axis=None), np.argsort(d, kind="stable"), np.sort(d[0])[::-1][:2]
np.take_along_axis(d, np.argsort(-d, axis=1, kind="stable"), 1), np.searchsorted(np.sort(d[0]), d[1], "right")
np.argsort(d[0] + np.arange(n) / 64)
d @ d, d[0] @ X, np.matmul(d, labels), labels.dot(labels), np.outer(d[0], labels), sum(d[i] for i in range(n))
np.einsum("ij,jk->ik", d, X), np.einsum("ij,ij->", X, X), np.linalg.norm(X, axis=1), np.linalg.norm(d)
pdist(X), squareform(d), cdist(X, X[:2], "cityblock"), squareform(pdist(X))
[squareform(pdist(X[c], "sqeuclidean")) for c in clusters]
pdist(labels[:, None], "hamming"), pdist(labels[:, None]) == 0, euclidean(X[0], X[1])
spatial.distance_matrix(X, X), labels ** 2 * labels.sum()
"""

PROGRAMS = [
    """
    from sklearn.metrics.pairwise import euclidean_distances, pairwise_distances
    pairwise_distances(X), euclidean_distances(X, X[:2])
    """,
    """
    from sklearn.metrics.cluster import contingency_matrix, mutual_info_score, pair_confusion_matrix
    other = labels[::-1]
    contingency_matrix(labels, other), pair_confusion_matrix(labels, other), mutual_info_score(labels, other)
    """,
    """
    total, least, most, seen, odd, last = 0, np.inf, None, [], False, -1
    for c in clusters:
        for i in c:
            if i == 1:
                continue
            total -= d[0, i]
            least = min(d[1, i], least)
            if most is None or d[2, i] > most:
                most = d[2, i]
            seen += [i, -i]
            odd = odd or i % 2 == 1
            if d[0, i] > 2:
                last = i
    total, least, most, seen, odd, last
    """,
    """
    best, where, running = np.inf, None, []
    for i in range(1, n):
        if d[0, i] < best:
            best, where = d[0, i], (i, labels[i])
        running.append(best)
    best, where, running
    """,
    """
    total = 1
    for i in range(n):
        if total > 9:
            break
        total *= 1 + d[0, i]
    steps = 0
    while True:
        steps += 1
        if steps * steps > n:
            break
    total, steps
    """,
    """
    def first_large(limit):
        for c in clusters:
            for i in c:
                if len(c) > limit:
                    return i + 0.5
        return None
    first_large(1), first_large(2)
    """,
    """
    near, far = [], []
    for x in d[0]:
        (near if x < 3 else far).append(x)
    near, far
    """,
    """
    marks = alias = []
    def mark(x, into=marks):
        nonlocal count
        count += 1
        if x > 2:
            into.append(x)
            return
        into.extend([0, x])
    count = 0
    for x in d[0]:
        mark(x)
    alias, count
    """,
    """
    scale = 1
    scaled = lambda x, *rest, **options: scale * x + len(rest) + options["shift"]
    scale = n
    scaled(2, *(3, 4), shift=(m := 1)) + m
    """,
    """
    own, sums, sizes, table = np.empty(n, dtype=int), np.zeros(n), [0] * n, np.zeros((n, n))
    for number, c in enumerate(clusters):
        own[c] = number
        table[np.ix_(c, c)] += d[np.ix_(c, c)]
        for i in c:
            sums[number] += d[0, i]
            sizes[labels[i]] += 1
            table[i][0] = -1
    own, sums, sizes, table
    """,
    """
    once, often, copy = np.zeros(n), np.zeros(n), d.copy()
    once[labels] += d[0]
    np.add.at(often, labels, d[0])
    same = np.asarray(copy, dtype=float)
    same[labels == 0] = d[1]
    same[1:, -1] = same[:-1, -1]
    same /= 2
    np.fill_diagonal(same, np.inf)
    row = d[0].copy()
    row.sort()
    once, often, copy, row
    """,
    """
    groups, others, known, totals = defaultdict(list), {}, {c: [] for c in range(n)}, {c: 0 for c in labels}
    for i, label in enumerate(labels):
        groups[label].append(i)
        others.setdefault(label * 2, []).append(d[0, i])
        known[label].append(-i)
        totals[label] += d[0, i]
    list(groups.items()), list(others.values()), list(known.values()), list(totals.values())
    """,
    """
    rows = [[] for _ in clusters]
    path = [[d[i, j] ** 2 for j in range(n)] for i in range(n)]
    for via in range(n):
        rows[labels[via]].append(via)
        for i, j in product(range(n), range(n)):
            path[i][j] = min(path[i][j], path[i][via] + path[via][j])
    rows, path
    """,
    """
    left, order = list(range(n)), []
    while len(left) > 1:
        order.append(left.pop(int(np.argmax(d[left[0], left]))))
    rest = list(labels)
    rest.remove(1)
    del rest[-1]
    rest.sort(key=lambda x: -x)
    order, left, rest
    """,
    """
    if len(clusters) > 2:
        raise ValueError("too many")
    assert n != 5
    print("checking", n)
    with np.errstate(divide="ignore"), warnings.catch_warnings():
        warnings.simplefilter("ignore")
        warnings.filterwarnings("ignore")
        warnings.warn("careful")
        inverse = 1 / d
    inverse
    """,
]

FOLLOWED = [*EXPRESSIONS.strip().splitlines(), *PROGRAMS]

#: Each would be misread by a reader that took Python for mathematics.
REFUSED = [
    "pairs = combinations(range(n), 2)\nlen(list(pairs)) + len(list(pairs))",
    "pairs = (i for i in range(n))\n[sum(pairs) for c in clusters]",
    "pairs, total = zip(labels, labels), 0\nfor c in clusters:\n    total += len(list(pairs))\ntotal",
    "weight = 1\nterms = (weight * x for x in d[0])\nweight = 2\nsum(terms)",
    "total = 0\nfor x in (total + i for i in range(n)):\n    total += x\ntotal",
    "scales = [lambda x: x * i for i in range(n)]\nscales[0](1)",
    "copy = d.copy()\nrow = copy[0]\nrow[1] = 5\ncopy",
    "copy = d.copy()\nrow = copy.T\ncopy[0, 1] = 5\nrow",
    "copy = d.copy()\nrows = list(copy)\ncopy[0, 1] = 5\nrows",
    "copy = d.copy()\nrow, total = copy[0], 0\nfor i in range(n):\n    total += row[1]\n    copy[0, 1] = "
    "5\ntotal",
    "table = [[0] * n] * n\ntable[0][0] = 1\ntable",
    "table = [[0] for c in clusters]\nrow = table[0]\ntable[0][0] = 1\nrow",
    "table = [[0] for c in clusters]\nshallow = list(table)\ntable[0].append(1)\nshallow",
    "row = []\ntable = [row]\nrow.append(1)\ntable",
    "a, b = [], []\neither = a if n > 200 else b\neither.append(1)\na",
    "row, kept, late = [], [], False\nfor i in range(n):\n    row.append(i)\n"
    "    kept.append(row if late else [0])\n    late = True\nkept",
    "log = []\ndef scan():\n    for c in clusters:\n        if len(c) > 200:\n"
    "            log.append(1)\n            return 1\n    return 0\nscan() + len(log)",
    "for c in clusters:\n    c.append(0)\nclusters",
    "todo = [0]\nfor x in todo:\n    if x < n:\n        todo.append(x + 1)\ntodo",
    "for c in clusters:\n    if len(c) > 200:\n        break\nelse:\n    n = 0\nn",
    "total = 0\nfor c in clusters:\n    if len(c) < 200:\n        size = 1\n    total += size\ntotal",
    "LIMITS.append(n)\nlen(LIMITS)",
    "global LIMITS\nLIMITS = n\nn",
    "try:\n    x = 1 / (n - 201)\nexcept ZeroDivisionError:\n    x = 0\nx",
    "sizes = np.zeros(n, dtype=int)\nsizes[0] = d[0, 1]\nsizes",
    "sizes = np.array([0 if len(c) > 1 else 0.5 for c in clusters])\nsizes[0] = d[0, 1]\nsizes",
    "values = [1.0]\nvalues += d[0]\nvalues",
    "values = np.empty(n)\nvalues[:200] = 1\nvalues.sum()",
    "def pairs():\n    yield 1\nlist(pairs())",
    "values = [1]\nvalues += (len(values) for _ in range(2))\nvalues",
    "table = np.ones((2, 2))\ntable[range(2)][range(2)] = 0\ntable",
    "row = np.zeros(2)\ncell = row[0, ...]\ncell += 1\nrow",
    "start = [0]\nsum([c for c in clusters if len(c) > 200], start).append(1)\nstart",
    "row, table = [0], {}\ntable[None] = row\ntable.setdefault(None, []).append(1)\nrow",
    "some = np.array([0 for c in clusters if len(c) > 200])\nnp.asarray(some, float)[:] = 1\nsome",
    "signs = np.sign(labels)\nsigns[0] = 0.5\nsigns",
    "means = np.full(2, statistics.mean([1, 3]))\nmeans[0] = 0.5\nmeans",
    "statistics.mean(labels)",
    "(0.5 < n / 2) * (n / 2 < 9.5)",
    "labels.astype(np.uint8)",
    "np.arange(n, dtype=np.int8)",
    "d.astype('float32')",
    "(d > 1) ** 2 * n",
    "(d[0, 1] > 1) + (d[0, 2] > 1)",
    "~(n > 200)",
    "sum(set(d[0]))",
    "list({i * 8 for i in range(n)})",
    "n is 3 + n - 3",
    "list(clusters[0]) is clusters[0]",
    "isinstance(d[0, 1], float)",
    "np.random.rand()",
    "len(str(n))",
    "np.array([d[0] for c in clusters if len(c) < 200]).ndim",
    "np.partition(d[0], 1)",
    "np.searchsorted(d[0], 2)",
    "cdist(X, X, 'cosine')",
]
