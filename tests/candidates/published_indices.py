"""Internal cluster validity indices. Labels are integers 0..k-1."""

from itertools import combinations

import numpy as np
from scipy.sparse.csgraph import minimum_spanning_tree
from scipy.spatial.distance import cdist, pdist, squareform

from axiomatics import measure


def _centroids(X, labels):
    return np.array([X[labels == c].mean(axis=0) for c in range(labels.max() + 1)])


def _scatter(X, labels):
    """Within- and between-cluster sums of squares."""
    grand = X.mean(axis=0)
    within = between = 0.0
    for c in np.unique(labels):
        members = X[labels == c]
        centre = members.mean(axis=0)
        within += np.sum((members - centre) ** 2)
        between += len(members) * np.sum((centre - grand) ** 2)
    return within, between


def _split_pairs(D, labels):
    """Within- and between-cluster distances, each pair once."""
    i, j = np.triu_indices(len(labels), k=1)
    same = labels[i] == labels[j]
    d = D[i, j]
    return d[same], d[~same]


# Indices on points


@measure(better="lower", takes=("points", "labels"))
def within_sum_of_squares(X, labels):
    """Within-cluster sum of squares (MacQueen, 1967)."""
    residuals = X - _centroids(X, labels)[labels]
    return float(np.einsum("ij,ij->", residuals, residuals))


@measure(better="higher", takes=("points", "labels"))
def calinski_harabasz(X, labels):
    """Variance ratio criterion (Calinski and Harabasz, 1974)."""
    n, k = len(X), len(np.unique(labels))
    within, between = _scatter(X, labels)
    if within == 0:
        return np.inf
    return float((between / (k - 1)) / (within / (n - k)))


@measure(better="lower", takes=("points", "labels"))
def davies_bouldin(X, labels):
    """Mean similarity of each cluster to its most similar one (Davies and Bouldin, 1979)."""
    centres = _centroids(X, labels)
    spread = np.array([np.linalg.norm(X[labels == c] - m, axis=1).mean() for c, m in enumerate(centres)])
    separation = squareform(pdist(centres))
    np.fill_diagonal(separation, np.inf)
    R = (spread[:, None] + spread[None, :]) / separation
    return float(R.max(axis=1).mean())


@measure(better="lower", takes=("points", "labels"))
def ball_hall(X, labels):
    """Mean of the clusters' mean dispersions (Ball and Hall, 1965)."""
    return np.mean([X[labels == c].var(axis=0).sum() for c in np.unique(labels)])


@measure(better="higher", takes=("points", "labels"))
def hartigan_log_ratio(X, labels):
    """Log ratio of between- to within-cluster sum of squares (Hartigan, 1975)."""
    within, between = _scatter(X, labels)
    return np.log(between / within)


@measure(better="lower", takes=("points", "labels"))
def xie_beni(X, labels, m=2):
    """Compactness over centre separation, with crisp memberships (Xie and Beni, 1991)."""
    U = np.eye(labels.max() + 1)[labels] ** m
    V = (U.T @ X) / U.sum(axis=0)[:, None]
    J = np.sum(U * cdist(X, V, "sqeuclidean"))
    return J / (X.shape[0] * pdist(V, "sqeuclidean").min())


@measure(better="higher", takes=("points", "labels"))
def pbm(X, labels, p=2):
    """PBM index (Pakhira, Bandyopadhyay and Maulik, 2004)."""
    centres = _centroids(X, labels)
    e_1 = np.linalg.norm(X - X.mean(axis=0), axis=1).sum()
    e_k = np.linalg.norm(X - centres[labels], axis=1).sum()
    d_k = pdist(centres).max()
    return float((e_1 / e_k * d_k / len(centres)) ** p)


@measure(better="higher", takes=("points", "labels"))
def wemmert_gancarski(X, labels):
    """Own-centre to nearest-other-centre distance ratios (Wemmert, Gançarski and Korczak, 2000)."""
    n = len(X)
    dist = cdist(X, _centroids(X, labels))
    own = dist[np.arange(n), labels]
    dist[np.arange(n), labels] = np.inf
    ratio = own / dist.min(axis=1)
    per_cluster = np.bincount(labels) - np.bincount(labels, weights=ratio)
    return float(np.clip(per_cluster, 0, None).sum() / n)


@measure(better="higher", takes=("points", "labels"))
def simplified_silhouette(X, labels, eps=1e-12):
    """Silhouette with distances to centroids (Hruschka, de Castro and Campello, 2004)."""
    centres = _centroids(X, labels)
    widths = []
    for x, c in zip(X, labels, strict=True):
        d = np.sqrt(((centres - x) ** 2).sum(axis=1))
        a, b = d[c], np.delete(d, c).min()
        widths.append((b - a) / max(a, b, eps))
    return sum(widths) / len(widths)


@measure(better="higher", takes=("points", "labels"))
def r_squared(X, labels):
    """Share of the total sum of squares explained by the partition (Sharma, 1996)."""
    sums = np.zeros((labels.max() + 1, X.shape[1]))
    np.add.at(sums, labels, X)
    means = sums / np.bincount(labels)[:, np.newaxis]
    return 1.0 - np.square(X - means[labels]).sum() / np.square(X - X.mean(0)).sum()


@measure(better="lower", takes=("points", "labels"))
def s_dbw(X, labels):
    """Scatter plus inter-cluster density (Halkidi and Vazirgiannis, 2001)."""
    k = int(labels.max()) + 1
    centres = _centroids(X, labels)
    sigma = np.array([np.linalg.norm(np.var(X[labels == c], axis=0)) for c in range(k)])
    scat = sigma.mean() / np.linalg.norm(np.var(X, axis=0))
    radius = np.sqrt(sigma.sum()) / k

    def density(points, u):
        return np.count_nonzero(np.linalg.norm(points - u, axis=1) <= radius)

    dens = 0.0
    for i, j in combinations(range(k), 2):
        both = X[np.isin(labels, (i, j))]
        peak = max(density(both, centres[i]), density(both, centres[j]))
        if peak > 0:
            dens += density(both, (centres[i] + centres[j]) / 2) / peak
    return float(scat + 2 * dens / (k * (k - 1)))


@measure(better="higher", takes=("points", "labels"))
def score_function(X, labels):
    """Bounded score function (Saitta, Raphael and Smith, 2007)."""
    centres = _centroids(X, labels)
    sizes = np.bincount(labels)
    bcd = sizes @ np.linalg.norm(centres - X.mean(axis=0), axis=1) / (len(X) * len(sizes))
    wcd = sum(cdist(X[labels == c], centres[[c]]).mean() for c in range(len(sizes)))
    return float(1 - np.exp(-np.exp(bcd - wcd)))


# Indices on a square distance matrix


@measure(better="higher", takes=("distances", "labels"))
def silhouette(D, labels):
    """Average silhouette width, with width 0 for singletons (Rousseeuw, 1987)."""
    s = np.zeros(len(labels))
    clusters = np.unique(labels)
    for i, own in enumerate(labels):
        mates = labels == own
        if mates.sum() == 1:
            continue
        a = D[i, mates].sum() / (mates.sum() - 1)
        b = min(D[i, labels == c].mean() for c in clusters if c != own)
        s[i] = (b - a) / max(a, b)
    return float(s.mean())


@measure(better="higher", takes=("distances", "labels"))
def dunn(D, labels):
    """Smallest separation over largest diameter (Dunn, 1974)."""
    same = labels[:, None] == labels[None, :]
    diameter = D[same].max()
    return D[~same].min() / diameter if diameter > 0 else np.inf


@measure(better="higher", takes=("distances", "labels"))
def generalised_dunn_31(D, labels):
    """Dunn's index with average linkage as the separation (Bezdek and Pal, 1998)."""
    groups = [np.flatnonzero(labels == c) for c in np.unique(labels)]
    separation = min(D[np.ix_(a, b)].mean() for a, b in combinations(groups, 2))
    diameter = max(D[np.ix_(g, g)].max() for g in groups)
    return float(separation / diameter)


@measure(better="lower", takes=("distances", "labels"))
def mcclain_rao(D, labels):
    """Mean within- over mean between-cluster distance (McClain and Rao, 1975)."""
    within, between = _split_pairs(D, labels)
    return within.mean() / between.mean()


@measure(better="lower", takes=("distances", "labels"))
def c_index(D, labels):
    """Within-cluster distance sum, scaled between its extremes (Hubert and Levin, 1976)."""
    within, _ = _split_pairs(D, labels)
    ordered = np.sort(squareform(D, checks=False))
    s_min = ordered[: within.size].sum()
    s_max = ordered[::-1][: within.size].sum()
    if np.isclose(s_max, s_min):
        return 0.0
    return float((within.sum() - s_min) / (s_max - s_min))


@measure(better="higher", takes=("distances", "labels"))
def baker_hubert_gamma(D, labels):
    """Concordance of within- and between-cluster distances (Baker and Hubert, 1975)."""
    within, between = _split_pairs(D, labels)
    concordant = np.sum(within[:, None] < between)
    discordant = np.sum(within[:, None] > between)
    return (concordant - discordant) / (concordant + discordant)


@measure(better="lower", takes=("distances", "labels"))
def g_plus(D, labels):
    """Share of discordant pairs of distances (Rohlf, 1974)."""
    within, between = _split_pairs(D, labels)
    discordant = int(np.searchsorted(np.sort(between), within, side="left").sum())
    t = len(within) + len(between)
    return 2 * discordant / (t * (t - 1))


@measure(better="higher", takes=("distances", "labels"))
def point_biserial(D, labels):
    """Correlation of distance with being in different clusters (Milligan, 1981)."""
    rows, cols = np.tril_indices_from(D, k=-1)
    apart = (labels[rows] != labels[cols]).astype(float)
    return float(np.corrcoef(D[rows, cols], apart)[0, 1])


@measure(better="higher", takes=("distances", "labels"))
def hubert_statistic(D, labels):
    """Raw Gamma statistic against the different-cluster indicator (Hubert and Schultz, 1976)."""
    n = D.shape[0]
    total = 0.0
    for i in range(n - 1):
        for j in range(i + 1, n):
            if labels[i] != labels[j]:
                total += D[i][j]
    return total / (n * (n - 1) / 2)


@measure(better="lower", takes=("distances", "labels"))
def normalized_cut(D, labels, sigma=1.0):
    """Normalized cut of the Gaussian affinity graph (Shi and Malik, 2000)."""
    W = np.exp(-(D**2) / (2 * sigma**2))
    H = np.eye(labels.max() + 1)[labels]
    volume = H.T @ W.sum(axis=1)
    association = np.diag(H.T @ W @ H)
    return float(np.sum((volume - association) / volume))


@measure(better="lower", takes=("distances", "labels"))
def connectivity(D, labels, n_neighbours=10):
    """Rank-weighted count of near neighbours in other clusters (Handl and Knowles, 2005)."""
    L = min(n_neighbours, len(D) - 1)
    D = D.astype(float)
    np.fill_diagonal(D, np.inf)
    neighbours = np.argsort(D, axis=1, kind="stable")[:, :L]
    foreign = labels[neighbours] != labels[:, None]
    return float((foreign / np.arange(1, L + 1)).sum())


@measure(better="higher", takes=("distances", "labels"))
def mst_dunn(D, labels):
    """Dunn-like index with the longest MST edge as a cluster's diameter (Pal and Biswas, 1997)."""
    longest, gap = 0.0, float("inf")
    for c in set(labels.tolist()):
        inside = labels == c
        gap = min(gap, D[inside][:, ~inside].min())
        if inside.sum() > 1:
            tree = minimum_spanning_tree(D[inside][:, inside])
            longest = max(longest, tree.toarray().max())
    return gap / longest if longest else float("inf")
