"""Proofs about code that takes points, and about points on a line."""

from itertools import permutations

import numpy as np
import pytest
from scipy.spatial.distance import cdist, pdist
from sklearn.datasets import load_iris
from sklearn.metrics import davies_bouldin_score

from axiomatics import Partition, check, clustering, measure
from axiomatics.catalog import CATALOG


def test_the_indices_on_points_have_their_published_values():
    X, labels = load_iris(return_X_y=True)
    clusters = Partition(labels).clusters
    centres = np.array([X[c].mean(axis=0) for c in clusters])
    own = cdist(X, centres)[np.arange(len(X)), labels]
    assert CATALOG["davies-bouldin"](X, clusters) == pytest.approx(davies_bouldin_score(X, labels))
    assert CATALOG["xie-beni"](X, clusters) == pytest.approx((own**2).mean() / pdist(centres).min() ** 2)
    whole = cdist(X, [X.mean(axis=0)]).sum()
    assert CATALOG["pbm"](X, clusters) == pytest.approx((whole / own.sum() * pdist(centres).max() / 3) ** 2)


@pytest.mark.parametrize(
    ("name", "scales"), [("davies-bouldin", "proved"), ("xie-beni", "proved"), ("pbm", "refuted")]
)
@pytest.mark.slow
def test_their_invariances_come_from_the_form(name, scales):
    results = check(name, ["scale-invariance", "isomorphism-invariance"], 4, timeout=120)
    assert [result.verdict for result in results] == [scales, "proved"]


def test_a_sum_that_is_no_function_of_the_distances_is_not_taken_for_one():
    @measure("lower", takes="points")
    def first_axis(X, clusters):
        return sum(X[c, 0].var() * len(c) for c in clusters)

    assert check(first_axis, "consistency", 3, dim=1, timeout=120)[0].verdict == "proved"
    assert check(first_axis, "consistency", 3, dim=2, timeout=120)[0].verdict == "refuted"


@pytest.mark.parametrize("n", [4, pytest.param(5, marks=pytest.mark.slow)])
def test_exact_k_means_is_consistent_on_a_line(n):
    assert check("k-means", "consistency", n, dim=1, timeout=300)[0].verdict == "proved"


@pytest.mark.parametrize("order", list(permutations(range(3))))
def test_a_rare_failure_in_any_order_on_a_line_is_found(order, brief):
    @clustering(takes="points")
    def splits_once(X):
        a, b, c = X[list(order), 0]
        return [0, 1, 2] if a < b < c and 1000 < (c - b) / (b - a) < 1000.001 else [0, 0, 0]

    [result] = check(splits_once, "consistency", 3, dim=1, timeout=120)
    assert result.verdict == "refuted"
