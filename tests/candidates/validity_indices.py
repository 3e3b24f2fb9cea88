"""Published indices in everyday NumPy and SciPy, written without regard to what the reader follows.

`TRUTH` says of each whether it is scale-invariant (s) and consistent (c) for every n.
"""

import math
import statistics
from collections import Counter, defaultdict
from itertools import combinations

import numpy as np
from scipy import stats
from scipy.spatial.distance import cdist, pdist, squareform

from axiomatics import measure

TRUTH = {}


def index(better, truth, takes="distances,labels"):
    def mark(function):
        candidate = measure(better, takes=takes)(function)
        TRUTH[candidate] = truth
        return candidate

    return mark


def on_points(better, truth):
    return index(better, truth, "points,labels")


def split(D, labels):
    iu = np.triu_indices(len(labels), k=1)
    same = (labels[:, None] == labels[None, :])[iu]
    return D[iu][same], D[iu][~same]


@index("higher", "sc")
def dunn_blocks(D, labels):
    D = np.asarray(D, dtype=float)
    ks = np.unique(labels)
    max_diam = 0.0
    for k in ks:
        idx = np.where(labels == k)[0]
        if len(idx) > 1:
            max_diam = max(max_diam, D[np.ix_(idx, idx)].max())
    min_sep = np.inf
    for a in range(len(ks)):
        for b in range(a + 1, len(ks)):
            min_sep = min(min_sep, D[np.ix_(labels == ks[a], labels == ks[b])].min())
    if max_diam == 0:
        return np.inf
    return float(min_sep / max_diam)


@index("higher", "sc")
def dunn_masks(dist, labels):
    same = labels[:, None] == labels[None, :]
    return dist[~same].min() / dist[same].max()


@index("higher", "sc")
def dunn_where(D, labels):
    same = np.equal.outer(labels, labels)
    return np.where(same, np.inf, D).min() / np.where(same, D, 0).max()


@index("higher", "sc")
def dunn_table(D, labels):
    ks = np.sort(np.unique(labels))
    deltas = np.full((len(ks), len(ks)), np.inf)
    diameters = np.zeros(len(ks))
    for a, k in enumerate(ks):
        diameters[a] = np.max(D[labels == k][:, labels == k])
        for b, other in enumerate(ks):
            if a != b:
                deltas[a, b] = np.min(D[labels == k][:, labels == other])
    return np.min(deltas) / np.max(diameters)


@index("higher", "sc")
def dunn_symmetric_table(D, labels):
    groups = [np.flatnonzero(labels == c) for c in np.unique(labels)]
    k = len(groups)
    between = np.zeros((k, k))
    for a, b in combinations(range(k), 2):
        between[a, b] = between[b, a] = D[np.ix_(groups[a], groups[b])].mean()
    np.fill_diagonal(between, np.inf)
    return between.min() / max(D[np.ix_(g, g)].max() for g in groups)


@index("higher", "sc")
def dunn_average(D, labels):
    groups = [np.where(labels == c)[0] for c in np.unique(labels)]
    diameters = []
    for g in groups:
        if len(g) < 2:
            diameters.append(0.0)
            continue
        sub = D[np.ix_(g, g)]
        diameters.append(sub[np.triu_indices(len(g), 1)].mean())
    separations = [D[np.ix_(a, b)].mean() for i, a in enumerate(groups) for b in groups[i + 1 :]]
    return min(separations) / max(diameters)


@index("higher", "sc")
def dunn_hausdorff(D, labels):
    members = {c: np.nonzero(labels == c)[0] for c in set(labels)}
    best = float("inf")
    for a, b in combinations(members, 2):
        block = D[members[a]][:, members[b]]
        best = min(best, max(block.min(axis=1).max(), block.min(axis=0).max()))
    sizes = [D[np.ix_(m, m)].sum() / (len(m) * (len(m) - 1)) for m in members.values() if len(m) > 1]
    return best / max(sizes)


@index("higher", "c")
def dunn_guarded(D, labels):
    within, between = split(D, labels)
    return between.min() / (within.max() + 1e-12)


@index("higher", "sc")
def dunn_with_fallbacks(D, labels):
    within, between = split(D, labels)
    if within.size == 0 or between.size == 0:
        return 0.0
    diameter = within.max() if within.size else 1.0
    return between.min() / (diameter if diameter > 0 else 1e-12)


@index("higher", "sc")
def dunn_loops(D, labels):
    n = len(labels)
    separation, diameter = math.inf, 0
    for i in range(n - 1):
        for j in range(i + 1, n):
            if labels[i] == labels[j]:
                if D[i, j] > diameter:
                    diameter = D[i, j]
            elif D[i, j] < separation:
                separation = D[i, j]
    return separation / diameter


@index("higher", "sc")
def silhouette_rows(D, labels):
    n = D.shape[0]
    unique = np.unique(labels)
    if len(unique) < 2:
        raise ValueError(f"needs two clusters, and got {len(unique)}")
    s = np.zeros(n)
    for i in range(n):
        own = labels == labels[i]
        if own.sum() == 1:
            continue
        a = D[i, own].sum() / (own.sum() - 1)
        b = min(D[i, labels == c].mean() for c in unique if c != labels[i])
        s[i] = (b - a) / max(a, b)
    return float(s.mean())


@index("higher", "sc")
def silhouette_appending(D, labels):
    scores = []
    for i, label in enumerate(labels):
        mask = labels == label
        mask[i] = False
        if not mask.any():
            scores.append(0.0)
            continue
        a = np.mean(D[i][mask])
        b = np.inf
        for other in np.unique(labels):
            if other == label:
                continue
            b = min(b, np.mean(D[i][labels == other]))
        denominator = max(a, b)
        scores.append((b - a) / denominator if denominator > 0 else 0.0)
    return np.mean(scores)


@index("higher", "sc")
def silhouette_vectorised(D, labels):
    ks, inverse, counts = np.unique(labels, return_inverse=True, return_counts=True)
    n = len(labels)
    sums = np.stack([D[:, inverse == c].sum(axis=1) for c in range(len(ks))], axis=1)
    a = sums[np.arange(n), inverse] / np.maximum(counts[inverse] - 1, 1)
    means = sums / counts
    means[np.arange(n), inverse] = np.inf
    b = means.min(axis=1)
    s = (b - a) / np.maximum(a, b)
    s[counts[inverse] == 1] = 0
    return s.mean()


@index("higher", "sc")
def silhouette_by_cluster(D, labels):
    n = len(D)
    a, b = np.zeros(n), np.full(n, np.inf)
    for c in np.unique(labels):
        inside = labels == c
        size = inside.sum()
        if size > 1:
            a[inside] = D[np.ix_(inside, inside)].sum(axis=1) / (size - 1)
        b[~inside] = np.minimum(b[~inside], D[np.ix_(~inside, inside)].mean(axis=1))
    sizes = np.bincount(labels)[labels]
    return np.where(sizes > 1, (b - a) / np.maximum(a, b), 0.0).mean()


@index("higher", "sc")
def silhouette_one_hot(D, labels):
    H = (labels[:, None] == np.unique(labels)[None, :]).astype(float)
    sizes = H.sum(axis=0)
    totals = D @ H
    own = sizes[labels]
    with np.errstate(divide="ignore", invalid="ignore"):
        a = totals[np.arange(len(labels)), labels] / (own - 1)
        b = np.where(H > 0, np.inf, totals / sizes).min(axis=1)
        s = (b - a) / np.maximum(a, b)
    return float(np.where(own > 1, s, 0).mean())


@index("higher", "sc")
def silhouette_of_clusters(D, labels):
    widths = []
    for c in np.unique(labels):
        own = np.where(labels == c)[0]
        if own.size == 1:
            widths.append(0)
            continue
        a = D[np.ix_(own, own)].sum(1) / (own.size - 1)
        b = np.min(
            [D[np.ix_(own, np.where(labels == o)[0])].mean(1) for o in np.unique(labels) if o != c], axis=0
        )
        widths.append(np.mean((b - a) / np.maximum(a, b)))
    return sum(widths) / len(widths)


@index("higher", "sc")
def silhouette_zero_for_singletons(D, labels):
    n, total = len(labels), 0.0
    for i in range(n):
        same = [j for j in range(n) if labels[j] == labels[i] and j != i]
        a = np.mean([D[i, j] for j in same]) if same else 0.0
        b = min(np.mean([D[i, j] for j in range(n) if labels[j] == c]) for c in set(labels) - {labels[i]})
        total += (b - a) / max(a, b)
    return total / n


@index("lower", "sc")
def mcclain_rao(D, labels):
    within, between = split(D, labels)
    return (within.sum() / len(within)) / (between.sum() / len(between))


@index("lower", "sc")
def mcclain_rao_counting(D, labels):
    sw = sb = 0.0
    nw = nb = 0
    for i, j in combinations(range(len(labels)), 2):
        if labels[i] == labels[j]:
            sw += D[i, j]
            nw += 1
        else:
            sb += D[i, j]
            nb += 1
    if nw == 0 or nb == 0:
        return float("nan")
    return (sw / nw) / (sb / nb)


@index("lower", "sc")
def mcclain_rao_by_difference(D, labels):
    n = len(labels)
    sw, nw = 0.0, 0
    for c in np.unique(labels):
        idx = np.flatnonzero(labels == c)
        sw += D[np.ix_(idx, idx)].sum() / 2
        nw += len(idx) * (len(idx) - 1) // 2
    sb, nb = D.sum() / 2 - sw, n * (n - 1) // 2 - nw
    return (sw / nw) / (sb / nb)


@index("lower", "sc")
def within_over_between(D, labels):
    same = labels[:, None] == labels
    off_diagonal = ~np.eye(len(labels), dtype=bool)
    return D[same & off_diagonal].mean() / D[~same].mean()


@index("lower", "sc")
def within_share(D, labels):
    same = labels[:, None] == labels[None, :]
    return (D * same).sum() / D.sum()


@index("higher", "s")
def point_biserial(D, labels):
    within, between = split(D, labels)
    everything = D[np.triu_indices_from(D, k=1)]
    nw, nb, nt = len(within), len(between), len(everything)
    return (between.mean() - within.mean()) * np.sqrt(nw * nb / nt**2) / everything.std()


@index("higher", "c")
def point_biserial_unscaled(D, labels):
    within, between = split(D, labels)
    nw, nb = within.size, between.size
    return (between.mean() - within.mean()) * math.sqrt(nw * nb) / (nw + nb)


@index("higher", "s")
def hubert_correlation(D, labels):
    i, j = np.triu_indices(len(D), 1)
    return np.corrcoef(D[i, j], (labels[i] != labels[j]).astype(float))[0, 1]


@index("higher", "s")
def point_biserial_scipy(D, labels):
    apart = pdist(labels.reshape(-1, 1), "hamming")
    r, _ = stats.pearsonr(apart, squareform(D, checks=False))
    return r


@index("higher", "c")
def hubert_raw(D, labels):
    n = len(labels)
    return np.triu(D * (labels[:, None] != labels[None, :]), 1).sum() / (n * (n - 1) / 2)


@index("lower", "sc")
def c_index(D, labels):
    iu = np.triu_indices(len(labels), 1)
    lengths = D[iu]
    within = labels[iu[0]] == labels[iu[1]]
    nw = int(within.sum())
    ordered = np.sort(lengths)
    s_min, s_max = ordered[:nw].sum(), ordered[-nw:].sum()
    if s_max == s_min:
        return np.nan
    return float((lengths[within].sum() - s_min) / (s_max - s_min))


@index("lower", "sc")
def c_index_by_cluster(D, labels):
    s, nw = 0.0, 0
    for c in np.unique(labels):
        idx = np.where(labels == c)[0]
        block = D[np.ix_(idx, idx)][np.triu_indices(len(idx), 1)]
        s += block.sum()
        nw += len(block)
    ordered = sorted(D[np.triu_indices(len(D), 1)])
    return (s - sum(ordered[:nw])) / (sum(ordered[::-1][:nw]) - sum(ordered[:nw]))


@index("higher", "sc")
def gamma(D, labels):
    within, between = split(D, labels)
    plus = (within[:, None] < between[None, :]).sum()
    minus = (within[:, None] > between[None, :]).sum()
    return (plus - minus) / (plus + minus) if plus + minus else np.nan


@index("higher", "sc")
def gamma_loop(D, labels):
    within, between = split(D, labels)
    plus = minus = 0
    for w in within:
        plus += np.sum(between > w)
        minus += np.count_nonzero(between < w)
    if plus + minus == 0:
        return 0.0
    return float(plus - minus) / float(plus + minus)


@index("higher", "sc")
def gamma_by_search(D, labels):
    within, between = split(D, labels)
    between = np.sort(between)
    minus = np.searchsorted(between, within, side="left").sum()
    plus = (len(between) - np.searchsorted(between, within, side="right")).sum()
    return (plus - minus) / (plus + minus)


@index("lower", "sc")
def g_plus(D, labels):
    within, between = split(D, labels)
    nt = len(within) + len(between)
    return 2 * np.sum(np.greater.outer(within, between)) / (nt * (nt - 1))


@index("higher", "sc")
def tau(D, labels):
    within, between = split(D, labels)
    signs = np.sign(between[None, :] - within[:, None])
    nt = within.size + between.size
    return signs.sum() / np.sqrt(within.size * between.size * nt * (nt - 1) / 2)


@index("higher", "sc")
def area_under_curve(D, labels):
    within, between = split(D, labels)
    return np.mean(within[:, None] < between) + 0.5 * np.mean(within[:, None] == between)


@index("higher", "c")
def ratio_cut(D, labels):
    return sum(D[labels == c][:, labels != c].sum() / np.sum(labels == c) for c in np.unique(labels))


@index("lower", "c")
def ratio_cut_of_affinities(D, labels, sigma=1.0):
    W = np.exp(-(D**2) / (2 * sigma**2))
    total = 0
    for c in np.unique(labels):
        mask = labels == c
        total += W[np.ix_(mask, ~mask)].sum() / mask.sum()
    return total


@index("lower", "sc")
def normalized_cut(D, labels):
    W = np.zeros_like(D)
    off = ~np.eye(len(D), dtype=bool)
    W[off] = 1.0 / D[off]
    value = 0.0
    for c in np.unique(labels):
        mask = labels == c
        value += W[mask][:, ~mask].sum() / W[mask].sum()
    return value


@index("higher", "c")
def separation(D, labels):
    masked = D.copy()
    masked[labels[:, None] == labels[None, :]] = np.inf
    nearest = np.sort(masked.min(axis=1))
    return nearest[: max(1, len(nearest) // 10)].mean()


@index("lower", "c")
def k_means_loss(D, labels):
    return sum(
        (D[np.ix_(labels == c, labels == c)] ** 2).sum() / (2 * (labels == c).sum()) for c in set(labels)
    )


@index("lower", "c")
def medoid_cost(D, labels):
    cost = 0
    for c in range(labels.max() + 1):
        idx = np.arange(len(labels))[labels == c]
        cost += D[idx][:, idx].sum(axis=1).min()
    return cost


@index("lower", "c")
def medoid_cost_by_argmin(D, labels):
    cost = 0
    for c in np.unique(labels):
        idx = np.where(labels == c)[0]
        medoid = idx[np.argmin(D[np.ix_(idx, idx)].sum(axis=1))]
        cost += D[medoid, idx].sum()
    return cost


@index("higher", "s")
def pseudo_f(D, labels):
    n, k = len(labels), len(np.unique(labels))
    total = (D**2).sum() / (2 * n)
    within = sum(
        (D[np.ix_(labels == c, labels == c)] ** 2).sum() / (2 * np.sum(labels == c)) for c in range(k)
    )
    return ((total - within) / (k - 1)) / (within / (n - k))


@index("lower", "s")
def davies_bouldin_medoids(D, labels):
    medoids, scatter = [], []
    for c in np.unique(labels):
        idx = np.where(labels == c)[0]
        sub = D[np.ix_(idx, idx)]
        m = sub.sum(axis=1).argmin()
        medoids.append(idx[m])
        scatter.append(sub[m].mean())
    k = len(medoids)
    worst = [
        max((scatter[a] + scatter[b]) / D[medoids[a], medoids[b]] for b in range(k) if b != a)
        for a in range(k)
    ]
    return np.mean(worst)


@index("lower", "sc")
def davies_bouldin_pairs(D, labels):
    groups = defaultdict(list)
    for i, label in enumerate(labels):
        groups[label].append(i)
    spread = {c: D[np.ix_(g, g)].mean() for c, g in groups.items()}
    return statistics.mean(
        max((spread[a] + spread[b]) / D[np.ix_(groups[a], groups[b])].mean() for b in groups if b != a)
        for a in groups
    )


@index("lower", "sc")
def connectivity(D, labels, neighbours=2):
    total = 0.0
    for i in range(len(labels)):
        order = np.argsort(D[i], kind="stable")[1 : neighbours + 1]
        for rank, j in enumerate(order, start=1):
            if labels[j] != labels[i]:
                total += 1 / rank
    return total


@index("higher", "sc")
def nearest_neighbour_agreement(D, labels):
    D = D.copy()
    np.fill_diagonal(D, np.inf)
    return np.mean(labels[D.argmin(axis=1)] == labels)


@index("higher", "sc")
def median_ratio(D, labels):
    within, between = split(D, labels)
    return np.median(between) / np.percentile(within, 90)


@index("higher", "sc")
def contrast(D, labels):
    sizes = Counter(labels.tolist())
    if max(sizes.values()) < 2:
        return None
    within, between = split(D, labels)
    w, b = within.mean(), between.mean()
    return (b - w) / (b + w)


@index("higher", "sc")
def log_ratio(D, labels):
    within, between = split(D, labels)
    return np.log(between.mean()) - np.log(within.mean())


@index("lower", "sc")
def mean_of_ratios(D, labels):
    same = labels[:, None] == labels[None, :]
    inner = np.where(same, D, np.nan)
    outer = np.where(same, np.nan, D)
    return float(np.mean(np.nanmax(inner, axis=1) / np.nanmin(outer, axis=1)))


@on_points("higher", "sc")
def dunn_points(X, labels):
    groups = [X[labels == c] for c in np.unique(labels)]
    diameter = max(pdist(g).max() if len(g) > 1 else 0.0 for g in groups)
    return min(cdist(a, b).min() for a, b in combinations(groups, 2)) / diameter


@on_points("higher", "sc")
def dunn_centroids(X, labels):
    ks = np.unique(labels)
    centroids = np.array([X[labels == k].mean(axis=0) for k in ks])
    D = squareform(pdist(X))
    return pdist(centroids).min() / max(D[np.ix_(labels == k, labels == k)].max() for k in ks)


@on_points("higher", "sc")
def silhouette_points(X, labels):
    D = np.linalg.norm(X[:, None, :] - X[None, :, :], axis=-1)
    values = np.empty(len(X))
    for i in range(len(X)):
        own = (labels == labels[i]) & (np.arange(len(X)) != i)
        if own.sum() == 0:
            values[i] = 0
        else:
            a = D[i, own].mean()
            b = np.min([D[i, labels == c].mean() for c in np.unique(labels) if c != labels[i]])
            values[i] = (b - a) / max(a, b)
    return values.mean()


@on_points("lower", "sc")
def mcclain_rao_points(X, labels):
    lengths = pdist(X)
    same = pdist(labels[:, None]) == 0
    return lengths[same].mean() / lengths[~same].mean()


@on_points("lower", "c")
def within_squares(X, labels):
    return float(sum(((X[labels == c] - X[labels == c].mean(axis=0)) ** 2).sum() for c in np.unique(labels)))


@on_points("lower", "c")
def ball_hall(X, labels):
    values = []
    for c in np.unique(labels):
        members = X[labels == c]
        values.append(np.mean(np.linalg.norm(members - members.mean(0), axis=1) ** 2))
    return np.mean(values)


@on_points("lower", "c")
def trace_w(X, labels):
    W = np.zeros((X.shape[1], X.shape[1]))
    for c in np.unique(labels):
        centred = X[labels == c] - X[labels == c].mean(axis=0)
        W += centred.T @ centred
    return np.trace(W)


@on_points("lower", "c")
def variance_sum(X, labels):
    return sum(X[labels == c].var(axis=0).sum() * (labels == c).sum() for c in np.unique(labels))


@on_points("higher", "sc")
def calinski_harabasz(X, labels):
    n, _ = X.shape
    ks = np.unique(labels)
    overall = X.mean(axis=0)
    between = within = 0.0
    for k in ks:
        members = X[labels == k]
        centre = members.mean(axis=0)
        between += len(members) * np.sum((centre - overall) ** 2)
        within += np.sum((members - centre) ** 2)
    return 1.0 if within == 0 else between * (n - len(ks)) / (within * (len(ks) - 1))


@on_points("higher", "sc")
def calinski_harabasz_by_difference(X, labels):
    k = labels.max() + 1
    centres = np.vstack([X[labels == c].mean(axis=0) for c in range(k)])
    total = ((X - X.mean(axis=0)) ** 2).sum()
    within = ((X - centres[labels]) ** 2).sum()
    return ((total - within) / (k - 1)) / (within / (len(X) - k))


@on_points("higher", "sc")
def r_squared(X, labels):
    total = np.sum((X - np.mean(X, axis=0)) ** 2)
    within = 0
    for c in np.unique(labels):
        within += np.sum(cdist(X[labels == c], [X[labels == c].mean(axis=0)], "sqeuclidean"))
    return 1 - within / total


@on_points("lower", "s")
def davies_bouldin(X, labels):
    ks = np.unique(labels)
    centroids = np.zeros((len(ks), X.shape[1]))
    scatter = np.zeros(len(ks))
    for a, k in enumerate(ks):
        centroids[a] = X[labels == k].mean(axis=0)
        scatter[a] = np.linalg.norm(X[labels == k] - centroids[a], axis=1).mean()
    M = cdist(centroids, centroids)
    np.fill_diagonal(M, np.inf)
    return float(((scatter[:, None] + scatter[None, :]) / M).max(axis=1).mean())


@on_points("lower", "sc")
def xie_beni(X, labels):
    ks = np.unique(labels)
    centroids = np.array([X[labels == k].mean(axis=0) for k in ks])
    compactness = sum(np.sum((X[labels == k] - centroids[a]) ** 2) for a, k in enumerate(ks))
    return compactness / (len(X) * pdist(centroids, "sqeuclidean").min())


@on_points("higher", "")
def pbm(X, labels):
    ks = np.unique(labels)
    centroids = np.array([X[labels == k].mean(axis=0) for k in ks])
    e1 = np.linalg.norm(X - X.mean(axis=0), axis=1).sum()
    ek = np.linalg.norm(X - centroids[labels], axis=1).sum()
    return (e1 / ek * pdist(centroids).max() / len(ks)) ** 2


@on_points("higher", "s")
def simplified_silhouette(X, labels):
    centroids = np.array([X[labels == k].mean(axis=0) for k in np.unique(labels)])
    to_centres = cdist(X, centroids)
    rows = np.arange(len(X))
    a = to_centres[rows, labels].copy()
    to_centres[rows, labels] = np.inf
    b = to_centres.min(axis=1)
    return np.mean((b - a) / np.maximum(a, b))


@on_points("higher", "s")
def ratkowsky_lance(X, labels):
    ks, sizes = np.unique(labels, return_counts=True)
    centroids = np.array([X[labels == k].mean(axis=0) for k in ks])
    between = (sizes[:, None] * (centroids - X.mean(axis=0)) ** 2).sum(axis=0)
    total = ((X - X.mean(axis=0)) ** 2).sum(axis=0)
    return np.sqrt(np.nanmean(between / total) / len(ks))


@on_points("lower", "s")
def determinant_ratio(X, labels):
    T = np.cov(X.T) * (len(X) - 1)
    centred = X - np.array([X[labels == k].mean(axis=0) for k in np.unique(labels)])[labels]
    return np.linalg.det(centred.T @ centred) / np.linalg.det(T)


@on_points("higher", "sc")
def log_ss_ratio(X, labels):
    ks = np.unique(labels)
    centroids = np.array([X[labels == k].mean(axis=0) for k in ks])
    gaps = X - centroids[labels]
    within = np.einsum("ij,ij->", gaps, gaps)
    between = np.dot(np.bincount(labels), np.square(centroids - X.mean(axis=0)).sum(axis=1))
    return np.log(between / within)
