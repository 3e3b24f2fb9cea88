"""The vocabulary and the catalogue, beside other people's implementations."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.cluster.hierarchy import cut_tree, linkage
from scipy.spatial.distance import pdist, squareform
from sklearn.metrics import calinski_harabasz_score, silhouette_score
from sympy import bell
from sympy.utilities.iterables import multiset_partitions

from axiomatics import Distances, InputError, Partition, partitions
from axiomatics.catalog import CATALOG

seeds = st.integers(0, 2**32 - 1)


def sample(seed, n):
    random = np.random.default_rng(seed)
    points = random.normal(size=(n, 3))
    k = random.integers(2, n)
    labels = random.permutation([*range(k), *random.integers(k, size=n - k)])
    return points, squareform(pdist(points)), Partition(labels)


@pytest.mark.parametrize("n", range(1, 7))
def test_partitions_are_those_of_sympy_in_the_order_of_their_labels(n):
    ours = list(partitions(n))
    assert len(ours) == bell(n)
    assert ours == sorted(map(Partition.of, multiset_partitions(list(range(n)))))


def test_refinement_is_inclusion_of_clusters():
    for p in partitions(4):
        for q in partitions(4):
            assert p.refines(q) == all(any(set(a) <= set(b) for b in q.clusters) for a in p.clusters)


def test_isomorphisms_carry_a_partition_to_any_of_its_shape():
    for p in partitions(5):
        assert all(p.renamed(p.renaming_to(q)) == q for q in partitions(5) if q.shape == p.shape)


@pytest.mark.parametrize("text", ["0,1|1", "0|2", "a|b", ""])
def test_what_is_no_partition_is_refused(text):
    with pytest.raises(InputError, match="not a partition"):
        Partition.parse(text)


def test_distances_are_positive_symmetric_and_exact():
    assert Distances(["0.1", "0.2", "0.3"]).is_metric
    assert not Distances(["0.1", "0.2", "0.30000000000000001"]).is_metric
    for matrix in ([[0, 0], [0, 0]], [[0, 1], [2, 0]], [[1, 1], [1, 0]]):
        with pytest.raises(InputError):
            Distances.from_matrix(matrix)


@given(seeds, st.integers(3, 9))
def test_indices_agree_with_scikit_learn(seed, n):
    points, d, p = sample(seed, n)
    assert CATALOG["silhouette"](d, p.clusters) == pytest.approx(silhouette_score(points, p.labels))
    assert CATALOG["calinski-harabasz"](d, p.clusters) == pytest.approx(
        calinski_harabasz_score(points, p.labels)
    )


@pytest.mark.parametrize("method", ["single", "complete", "average", "ward"])
@given(seeds, st.integers(3, 8))
def test_linkages_agree_with_scipy_on_distinct_distances(method, seed, n):
    points, d, p = sample(seed, n)
    ours = CATALOG.get(f"{method}-linkage", CATALOG["ward"])(d, k=p.k)
    ours = Partition(ours) if method == "single" else Partition.of(ours)
    assert ours == Partition(cut_tree(linkage(points, method), p.k).ravel())


@given(seeds, st.integers(3, 6))
def test_k_means_has_the_least_inertia_about_the_centroids(seed, n):
    points, d, p = sample(seed, n)

    def inertia(clusters):
        return sum(((points[c] - points[c].mean(axis=0)) ** 2).sum() for c in clusters)

    best = min(inertia(q.clusters) for q in partitions(n, p.k))
    assert inertia(CATALOG["k-means"](d, k=p.k)) == pytest.approx(best)


@pytest.mark.parametrize("name", ["ratio-cut", "normalized-cut"])
@given(seeds, st.integers(3, 6))
def test_cuts_have_the_least_rayleigh_quotients_of_the_laplacian(name, seed, n):
    _, d, p = sample(seed, n)
    weights = squareform(1 / squareform(d))
    degrees = np.diag(weights.sum(axis=1))
    mass = np.eye(n) if name == "ratio-cut" else degrees

    def cost(clusters):
        members = [np.isin(range(n), c).astype(float) for c in clusters]
        return sum(x @ (degrees - weights) @ x / (x @ mass @ x) for x in members)

    assert cost(CATALOG[name](d, k=p.k)) == pytest.approx(min(cost(q.clusters) for q in partitions(n, p.k)))


@given(seeds, st.integers(3, 9))
def test_the_weakest_link_is_the_last_merge_of_single_linkage(seed, n):
    points, d, p = sample(seed, n)
    link = max(linkage(points[c], "single")[-1, 2] for c in p.clusters if len(c) > 1)
    gap = d[np.not_equal.outer(p.labels, p.labels)].min()
    assert CATALOG["weakest-link"](d, p.clusters) == pytest.approx(link / gap)
