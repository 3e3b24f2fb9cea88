"""The methods, the null regions and the indices, against scikit-learn and SciPy."""

from itertools import product

import numpy as np
import pytest
from scipy.spatial import ConvexHull, Delaunay
from scipy.stats import ks_2samp, kstest
from sklearn.cluster import AgglomerativeClustering, KMeans
from sklearn.datasets import make_blobs
from sklearn.metrics import adjusted_rand_score, calinski_harabasz_score
from threadpoolctl import threadpool_limits

from axiomatics.stability import assess
from axiomatics.stability.indices import gap, gap_rule, krzanowski_lai, local_maxima, within_squares
from axiomatics.stability.kmeans import kmeans
from axiomatics.stability.methods import LINKAGES, find_method
from axiomatics.stability.regions import null_region
from axiomatics.stability.sampling import stratified_samples


@pytest.fixture
def rng():
    return np.random.default_rng(0)


@pytest.mark.parametrize(("n", "d", "k", "starts"), [(80, 1, 3, 10), (160, 2, 6, 10), (500, 7, 5, 1)])
def test_kmeans_reaches_the_inertia_of_scikit_learn(rng, n, d, k, starts):
    points = rng.random((n, d))
    samples = stratified_samples(np.zeros(n, int), 0.8, 25, rng)
    ours = [within_squares(points[s], q) for s, q in zip(samples, kmeans(points, samples, k, starts, rng))]
    with threadpool_limits(1):
        theirs = [KMeans(k, n_init=starts, random_state=0).fit(points[s]).inertia_ for s in samples]
    assert np.mean(ours) == pytest.approx(np.mean(theirs), rel=0.007)


@pytest.mark.parametrize(("scale", "offset"), [(1, 0), (1e-80, 0), (1e80, 0), (1, 1e12)])
def test_kmeans_finds_planted_clusters_at_any_scale(rng, scale, offset):
    points, planted = make_blobs(131, 3, centers=4, cluster_std=0.3, random_state=1)
    assert adjusted_rand_score(planted, find_method("k-means").cluster(points * scale + offset, 4, rng)) == 1


def test_kmeans_does_not_favour_one_of_two_equal_optima(rng):
    square = np.array(list(product([0.1, 0.4, 0.7, 1.0], repeat=2)))
    labels = kmeans(square, np.tile(np.arange(16), (400, 1)), 2, 10, rng)
    assert np.mean(labels[:, 0] == labels[:, 3]) == pytest.approx(0.5, abs=0.1)


@pytest.mark.parametrize("name", ["k-means", *LINKAGES])
def test_copies_stay_together_when_a_sample_has_fewer_points_than_k(rng, name):
    points = np.repeat([[0.1, 0.7], [0.3, 0.2]], 7, axis=0)
    assert find_method(name).cluster(points, 4, rng).tolist() == [0] * 7 + [1] * 7


@pytest.mark.parametrize("name", ["ward", "single", "complete", "average"])
def test_linkages_equal_scikit_learn(rng, name):
    points = rng.normal(size=(60, 3))
    for k in (2, 5, 59):
        theirs = AgglomerativeClustering(k, linkage=name).fit_predict(points)
        assert adjusted_rand_score(theirs, find_method(name).cluster(points, k, rng)) == 1


@pytest.mark.parametrize("name", LINKAGES)
def test_linkages_give_k_clusters_despite_ties(rng, name):
    grid = np.array(list(product(range(4), repeat=2)), float)
    assert [find_method(name).cluster(grid, k, rng).max() + 1 for k in range(2, 17)] == list(range(2, 17))


@pytest.mark.parametrize("d", [2, 3, 4])
def test_hull_points_match_rejection_sampling(rng, d):
    points = rng.exponential(size=(30, d)) * np.arange(1, d + 1)
    drawn, inside = null_region(points).draw(4000, rng), Delaunay(points)
    box = rng.uniform(points.min(axis=0), points.max(axis=0), (30_000, d))
    accepted = box[inside.find_simplex(box) >= 0]
    assert (inside.find_simplex(drawn) >= 0).all()
    for statistic in (lambda x: x[:, 0], lambda x: x.sum(axis=1), lambda x: np.linalg.norm(x - 1, axis=1)):
        assert ks_2samp(statistic(drawn), statistic(accepted)).pvalue > 0.002


def test_simplices_tile_the_hull_of_a_grid():
    grid = np.array(list(product(range(3), repeat=4)), float)
    hull = null_region(grid)
    assert np.abs(np.linalg.det(hull.rays[hull.facets])).sum() / 24 == pytest.approx(ConvexHull(grid).volume)


def test_collinear_points_give_a_uniform_segment(rng):
    direction = np.array([1, -2, 0.1, 3, 5, 7, 1e4, 9])
    drawn = null_region(np.outer([0, 0.1, 0.15, 0.2, 1], direction) + 5).draw(2000, rng)
    along = drawn[:, 0] - 5
    assert drawn == pytest.approx(np.outer(along, direction) + 5)
    assert kstest(along, "uniform").pvalue > 0.01


def test_a_column_in_tiny_units_is_not_taken_for_flat(rng):
    assert null_region(rng.random((50, 2)) * [1e9, 1e-9]).facets.shape[1] == 2


def test_high_dimension_gives_a_box_on_the_principal_axes(rng):
    rotation = np.linalg.qr(rng.normal(size=(8, 8)))[0]
    corners = np.array(list(product([0, 1], repeat=8))) * np.arange(1, 9)
    box = null_region(corners @ rotation)
    assert box.name == "principal-axis box"
    unit = box.draw(2000, rng) @ rotation.T / np.arange(1, 9)
    assert min(kstest(column, "uniform").pvalue for column in unit.T) > 0.001


def test_indices_of_an_assessment_follow_their_definitions():
    points = make_blobs(90, 3, centers=4, random_state=3)[0]
    found = assess(np.column_stack([points, np.ones(90)]), [2, 3, 4], method="ward", samples=2, null_sets=0)
    w = {k: within_squares(points, found[k].labels) for k in (2, 3, 4)}
    difference = {k: (k - 1) ** (2 / 3) * w[k - 1] - k ** (2 / 3) * w[k] for k in (3, 4)}
    assert found[3].kl == pytest.approx(abs(difference[3] / difference[4]))
    for result in found.results:
        assert result.ch == pytest.approx(calinski_harabasz_score(points, result.labels))


def test_rules_for_choosing_k():
    assert gap(1.0, np.exp([1.0, 3.0])) == pytest.approx((2, np.sqrt(1.5)))
    assert gap_rule({2: (0.1, 0.5), 3: (1.0, 0.0), 4: (1.05, 0.1), 5: (2.0, 0.1)}) == 3
    assert gap_rule({2: (0.1, 0.1), 3: (1.0, 0.1)}) is None
    assert local_maxima({2: 0.9, 3: 0.8, 4: 0.95, 5: 0.7, 6: None}) == [2, 4]
    assert krzanowski_lai({1: 6.0, 2: 0.0, 3: 0.0}, 2, 2) is None
