"""Deterministic clustering algorithms. Each returns an integer array of labels."""

from collections import deque
from itertools import combinations

import numpy as np
from scipy.sparse import csr_matrix
from scipy.sparse.csgraph import connected_components
from scipy.spatial.distance import cdist, pdist, squareform

from axiomatics import clustering


@clustering(takes="distances")
def single_linkage(D, k=2):
    """Single linkage, by stopping Kruskal's spanning tree at k components (Gower and Ross, 1969)."""
    n = len(D)
    parent = list(range(n))

    def find(i):
        while parent[i] != i:
            parent[i] = parent[parent[i]]
            i = parent[i]
        return i

    components = n
    for _, i, j in sorted((D[i, j], i, j) for i, j in combinations(range(n), 2)):
        if components <= k:
            break
        a, b = find(i), find(j)
        if a != b:
            parent[b] = a
            components -= 1
    return np.unique([find(i) for i in range(n)], return_inverse=True)[1]


@clustering(takes="distances")
def threshold_components(D, threshold=1.0):
    """Connected components of the graph of distances within a threshold (Sneath, 1957)."""
    _, labels = connected_components(csr_matrix(threshold >= D), directed=False)
    return labels


@clustering(takes="distances")
def complete_linkage(D, k=2):
    """Agglomerative clustering by the farthest pair (Sørensen, 1948)."""
    n = D.shape[0]
    M = np.array(D, dtype=float)
    np.fill_diagonal(M, np.inf)
    labels = np.arange(n)
    for _ in range(n - k):
        i, j = np.unravel_index(np.argmin(M), M.shape)
        M[i, :] = M[:, i] = np.maximum(M[i], M[j])
        M[j, :] = M[:, j] = np.inf
        labels[labels == j] = i
    return np.unique(labels, return_inverse=True)[1]


@clustering(takes="distances")
def average_linkage(D, k=2):
    """UPGMA (Sokal and Michener, 1958)."""
    clusters = [[i] for i in range(len(D))]
    while len(clusters) > k:
        pairs = list(combinations(range(len(clusters)), 2))
        heights = [D[np.ix_(clusters[a], clusters[b])].mean() for a, b in pairs]
        a, b = pairs[int(np.argmin(heights))]
        clusters[a].extend(clusters.pop(b))
    labels = np.empty(len(D), dtype=int)
    for c, members in enumerate(clusters):
        labels[members] = c
    return labels


@clustering(takes="distances")
def farthest_first(D, k=2):
    """Greedy k-centre, starting from the first point (Gonzalez, 1985)."""
    centres = [0]
    nearest = D[0].copy()
    for _ in range(1, k):
        centres.append(int(nearest.argmax()))
        nearest = np.minimum(nearest, D[centres[-1]])
    return D[:, centres].argmin(axis=1)


@clustering(takes="distances")
def pam(D, k=2, tol=1e-12):
    """Partitioning around medoids, BUILD then SWAP (Kaufman and Rousseeuw, 1990)."""
    n = len(D)

    def cost(medoids):
        return D[:, medoids].min(axis=1).sum()

    medoids = []
    while len(medoids) < k:
        candidates = [h for h in range(n) if h not in medoids]
        medoids.append(min(candidates, key=lambda h: cost([*medoids, h])))

    while True:
        swaps = [[*medoids[:i], h, *medoids[i + 1 :]] for i in range(k) for h in range(n) if h not in medoids]
        best = min(swaps, key=cost, default=medoids)
        if cost(best) >= cost(medoids) - tol:
            return np.argmin(D[:, medoids], axis=1)
        medoids = best


@clustering(takes="points")
def lloyd_kmeans(X, k=2, max_iter=100):
    """k-means (Lloyd, 1982) from the maximin start of Katsavounidis, Kuo and Zhang (1994)."""
    centres = X[[np.argmax(np.linalg.norm(X, axis=1))]]
    while len(centres) < k:
        centres = np.vstack([centres, X[cdist(X, centres).min(axis=1).argmax()]])

    for _ in range(max_iter):
        labels = ((X[:, None, :] - centres[None, :, :]) ** 2).sum(axis=2).argmin(axis=1)
        updated = np.array(
            [X[labels == c].mean(axis=0) if np.any(labels == c) else centres[c] for c in range(k)]
        )
        if np.allclose(updated, centres):
            break
        centres = updated
    return labels


@clustering(takes="distances")
def mutual_nearest_neighbours(D, k=2):
    """Components of the mutual k-nearest-neighbour graph (Brito, Chávez, Quiroz and Yukich, 1997)."""
    n = len(D)
    masked = np.where(np.eye(n, dtype=bool), np.inf, D)
    nearest = np.argsort(masked, axis=1, kind="stable")[:, :k]
    A = np.zeros((n, n), dtype=bool)
    np.put_along_axis(A, nearest, True, axis=1)
    return connected_components(A & A.T, directed=False)[1]


@clustering(takes="points")
def dbscan(X, eps=1.0, min_pts=3):
    """DBSCAN, with noise labelled -1 (Ester, Kriegel, Sander and Xu, 1996)."""
    neighbours = [np.flatnonzero(row <= eps) for row in squareform(pdist(X))]
    core = [len(nb) >= min_pts for nb in neighbours]
    labels = np.full(len(X), -1)
    cluster = 0
    for seed in range(len(X)):
        if labels[seed] != -1 or not core[seed]:
            continue
        labels[seed] = cluster
        queue = deque([seed])
        while queue:
            for q in neighbours[queue.popleft()]:
                if labels[q] == -1:
                    labels[q] = cluster
                    if core[q]:
                        queue.append(q)
        cluster += 1
    return labels
