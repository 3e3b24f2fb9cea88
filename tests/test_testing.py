"""`axiomatics.testing`, as a library's own test suite would use it."""

from random import Random

import hypothesis
import numpy as np
import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st
from scipy.spatial.distance import is_valid_dm, pdist
from sklearn.metrics import davies_bouldin_score, silhouette_score

from axiomatics import InputError, testing


def test_a_failed_assertion_shows_the_counterexample():
    with pytest.raises(AssertionError, match=r"(?s)scale-invariance, n = 3: refuted.*scores.*\(\d+, \d+\)"):
        testing.assert_not_refuted(davies_bouldin_score, "scale-invariance", 3, better="lower")


def test_unknown_passes_one_assertion_and_fails_the_other():
    arguments, options = (
        (lambda X, labels: X.itemsize, "consistency", 3),
        {"better": "higher", "timeout": 0.5},
    )
    assert testing.assert_not_refuted(*arguments, **options)[0].verdict == "unknown"
    with pytest.raises(AssertionError, match="unknown"):
        testing.assert_proved(*arguments, **options)
    assert testing.assert_proved("dunn", "consistency", 3)[0].verdict == "proved"


@pytest.mark.parametrize(
    "score",
    [
        lambda X, labels: sum(iter(int, 1)),
        lambda X, labels: np.random.default_rng().random(),
        lambda X, labels: X[99],
    ],
)
def test_code_that_hangs_is_random_or_crashes_does_not_pass(score):
    with pytest.raises(AssertionError):
        testing.assert_not_refuted(score, "scale-invariance", 3, better="higher", timeout=0.5)


def test_an_assertion_about_nothing_fails():
    with pytest.raises(AssertionError, match="nothing was checked"):
        testing.assert_proved("dunn", "consistency", 2)


@given(testing.distances(), testing.metrics(5), testing.points(4, dim=3))
def test_inputs_are_valid(d, metric, points):
    assert is_valid_dm(d) and (d + np.eye(len(d)) > 0).all()
    assert (metric[:, None] <= metric[:, :, None] + metric).all()
    assert points.shape == (4, 3) and pdist(points).all()


@given(testing.partitions(), testing.partitions(5, k=3))
def test_partitions_are_as_asked(partition, in_three):
    assert not partition.trivial and (in_three.n, in_three.k) == (5, 3)


def find(strategy, condition):
    options = settings(max_examples=2000, phases=[Phase.generate])
    return hypothesis.find(strategy, condition, settings=options, random=Random(0))


def test_ties_broken_triangles_and_trivial_partitions_all_occur():
    assert len(set(find(testing.distances(3), lambda d: d[0, 1] == d[0, 2] != d[1, 2]).flat)) == 3
    assert len(find(testing.distances(3), lambda d: d[0, 1] > d[0, 2] + d[1, 2])) == 3
    assert find(testing.partitions(4, trivial=True), lambda partition: partition.k == 4).trivial


@given(testing.distances(5), testing.partitions(5), st.data())
def test_scikit_learns_silhouette_is_consistent(d, partition, data):
    changed = data.draw(testing.transformations(d, partition))
    before, after = (silhouette_score(x, partition.labels, metric="precomputed") for x in (d, changed))
    assert after >= before - 1e-12


def test_a_transformation_can_be_kept_to_one_kind_of_distance():
    outer = testing.transformations(1 - np.eye(3), "aab", within=False)
    assert find(outer, lambda d: d[0, 2] > 1 and d[1, 2] > 1)[0, 1] == 1
    with pytest.raises(InputError, match="3 points"):
        testing.transformations(np.eye(4), "aab")
    with pytest.raises(InputError, match="at least 4"):
        testing.partitions(3, k=4)
