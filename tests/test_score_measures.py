"""The fast paths against the catalogue's definitions in exact arithmetic, and against scikit-learn."""

from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.spatial.distance import pdist, squareform
from sklearn import metrics
from sklearn.datasets import load_iris, make_blobs

from axiomatics import InputError, Partition, measure
from axiomatics.catalog import CATALOG
from axiomatics.data import Status, clustered, margins, ranking, score
from axiomatics.data.measures import FAST_PATHS, MAX_RANKED

MEASURES = {
    name: entry for name, entry in CATALOG.items() if entry.kind == "measure" and not entry.takes_points
}
CENTROIDAL = ["davies-bouldin", "xie-beni", "pbm"]
MARGINS = [name for name in MEASURES if "margin" in name]


def labellings(n):
    labels = st.lists(st.integers(0, 3), min_size=n, max_size=n)
    return labels.filter(lambda labels: not Partition(labels).trivial)


@st.composite
def labelled_distances(draw, least=1):
    n, greatest = draw(st.integers(3, 8)), draw(st.sampled_from([2, 5, 1000]))
    pairs = n * (n - 1) // 2
    return draw(st.lists(st.integers(least, greatest), min_size=pairs, max_size=pairs)), draw(labellings(n))


def defined(name, condensed, labels, zero=0):
    """The catalogue's own value on fractions, with `zero` in place of each distance 0."""
    square = squareform(np.array(condensed))
    d = np.array([[Fraction(x.item()) or Fraction(zero * (i != j)) for j, x in enumerate(row)]
                  for i, row in enumerate(square)])  # fmt: skip
    value = MEASURES[name](d, Partition(labels).clusters)
    return None if value is None else pytest.approx(float(value), rel=1e-9, abs=1e-12)


def values(scores):
    return {name: found.value for name, found in scores.items()}


def test_every_measure_of_the_catalogue_has_a_fast_path():
    assert {entry.function for entry in CATALOG.values() if entry.kind == "measure"} == set(FAST_PATHS)


@pytest.mark.parametrize(("unit", "origin"), [(1, 0), (0.01, 0), (2.0**-90, 0), (2.0**90, 0), (1, 1e12)])
def test_centroid_measures_equal_their_definitions_in_any_unit(unit, origin):
    rng = np.random.default_rng(0)
    X, labels = rng.integers(0, 4, (60, 2)) * float(unit), np.append(rng.integers(0, 4, 59), 4)
    expected = {name: CATALOG[name](X, Partition(labels).clusters) for name in CENTROIDAL}
    assert values(score(X + origin, labels, CENTROIDAL)) == pytest.approx(expected, rel=1e-11, abs=0)


def test_davies_bouldin_equals_scikit_learns():
    X, labels = make_blobs(3000, 5, centers=40, random_state=0)
    found = score(X, labels, "davies-bouldin")["davies-bouldin"]
    assert found.value == pytest.approx(metrics.davies_bouldin_score(X, labels))


@pytest.mark.parametrize(
    ("points", "expected"),
    [
        ([0, 0, 0.1, 0.1, 0, 0], [None, None, 0]),
        ([np.pi] * 3 + [np.e] * 3, [0, 0, None]),
        ([np.pi] * 6, [None, None, None]),
    ],
)
def test_centroid_measures_where_points_or_centroids_coincide(points, expected):
    assert list(values(score(points, [0, 0, 0, 1, 1, 1], CENTROIDAL)).values()) == expected


def test_centroid_measures_refuse_too_many_clusters():
    with pytest.raises(InputError, match="20,001 clusters are over the limit"):
        score(np.arange(40_002), np.arange(40_002) // 2, "xie-beni")


@settings(max_examples=60)
@given(labelled_distances())
def test_fast_paths_equal_the_definitions(case):
    assert values(score(*case, distances=True)) == {name: defined(name, *case) for name in MEASURES}


@given(labelled_distances(least=0))
def test_duplicates_keep_every_value_that_the_definition_gives(case):
    for name, found in score(*case, distances=True).items():
        try:
            assert found.value == defined(name, *case), name
        except ZeroDivisionError:
            assert found.status is Status.UNDEFINED or np.isfinite(found.value)


@given(labelled_distances(least=0))
def test_zero_over_zero_is_the_limit_of_equal_small_distances(case):
    for name, found in score(*case, ["silhouette", "relative-margin"], distances=True).items():
        assert found.value == defined(name, *case, zero=Fraction(1, 10**20))


@given(st.data(), st.integers(3, 8), st.sampled_from([1, 3, 30]))
def test_points_score_as_their_distances(data, n, dimension):
    rng = np.random.default_rng(data.draw(st.integers(0, 1000)))
    points, labels = rng.integers(0, 4, (n, dimension)), data.draw(labellings(n))
    expected = values(score(pdist(points), labels, distances=True))
    assert values(score(points / 10, labels)) == pytest.approx(expected, abs=1e-9)


@pytest.mark.parametrize("decimals", [0, 15])
def test_tiles_and_bands_do_not_change_the_result(monkeypatch, decimals):
    points, labels = make_blobs([40, 25, 1, 9], cluster_std=4, random_state=0)
    points = points.round(decimals)
    expected = values(score(points, labels))
    for module, name, small in [(clustered, "TILE", 1), (ranking, "TILE", 7), (ranking, "BAND", 200)]:
        monkeypatch.setattr(module, name, small)
    monkeypatch.setattr(margins, "_TILE", 500)
    assert values(score(points, labels)) == pytest.approx(expected)
    assert values(score(pdist(points), labels, distances=True)) == pytest.approx(expected)


@given(labelled_distances())
def test_a_bound_is_never_passed_off_as_the_value_nor_below_it(case):
    exact = score(*case, MARGINS, distances=True)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(margins, "EXACT_TERMS", 0)
        for name, found in score(*case, MARGINS, distances=True).items():
            assert (found.status, found.value) == (Status.BOUNDED, None)
            assert found.at_most >= exact[name].value - 1e-12


def test_a_singleton_has_silhouette_zero():
    found = score([0, 0.1, 1], [0, 0, 1], "silhouette")["silhouette"]
    assert found.value == pytest.approx((9 / 10 + 8 / 9 + 0) / 3)


def test_iris():
    found = values(score(*load_iris(return_X_y=True)))
    assert found["silhouette"] == pytest.approx(0.503477, abs=5e-7)
    assert found["calinski-harabasz"] == pytest.approx(487.331, abs=5e-4)
    assert None not in found.values()


@pytest.mark.parametrize("dimension", [2, 50])
def test_agrees_with_scikit_learn(dimension):
    points, labels = make_blobs(1500, dimension, centers=7, cluster_std=5, random_state=1)
    points[:100] = points[100:200]
    found = values(score(points, labels, ["silhouette", "calinski-harabasz"]))
    assert found["silhouette"] == pytest.approx(metrics.silhouette_score(points, labels))
    assert found["calinski-harabasz"] == pytest.approx(metrics.calinski_harabasz_score(points, labels))


@pytest.mark.parametrize(("factor", "shift"), [(2.0**900, 0), (2.0**-900, 0), (1, 1e7)])
@pytest.mark.parametrize("dimension", [2, 30])
def test_extreme_scales_and_offsets(factor, shift, dimension):
    points, labels = make_blobs(30, dimension, cluster_std=6, random_state=2)
    assert values(score(points * factor + shift, labels)) == pytest.approx(values(score(points, labels)))


def test_equal_points_give_reasons_and_never_nan():
    scores = score(np.ones((6, 2)), [0, 0, 0, 1, 1, 1])
    assert scores["silhouette"].value == 0
    assert scores["gamma"].reason == "all distances are equal"
    assert all(found.reason or np.isfinite(found.value) for found in scores.values())


def test_a_users_measure_runs_as_written_whatever_its_name():
    @measure("higher", name="silhouette")
    def impostor(d, clusters, times=1):
        return times * d[0, 1]

    found = score([0, 0.25, 1], "aab", [impostor, "silhouette"], params={"times": 2})
    assert values(found) == {"silhouette": 0.5, "silhouette (2)": pytest.approx((3 / 4 + 2 / 3) / 3)}


@pytest.mark.parametrize(
    ("body", "status", "reason"),
    [
        (lambda d, clusters: None, Status.UNDEFINED, "returned None"),
        (lambda d, clusters: 1 / (len(d) - 3), Status.UNDEFINED, "divides by zero"),
        (lambda d, clusters: clusters[5], Status.ERROR, "IndexError"),
        (lambda d, clusters: "good", Status.ERROR, "not a number"),
        (lambda d, clusters: sum(iter(int, 1)), Status.ERROR, "still running"),
    ],
)
def test_a_users_measure_that_gives_no_number(body, status, reason):
    timeout = 0.3 if reason == "still running" else 60
    (found,) = score([0, 1, 5], "aab", measure("higher")(body), timeout=timeout).values()
    assert found.status is status and reason in found.reason


def test_a_library_function_gets_points_or_the_matrix():
    points, labels = make_blobs(20, random_state=0)
    for data, distances in [(points, False), (pdist(points), True)]:
        (found,) = score(data, labels, "sklearn.metrics:silhouette_score", distances=distances).values()
        assert found.value == pytest.approx(metrics.silhouette_score(points, labels))
    with pytest.raises(InputError, match="takes points"):
        score(pdist(points), labels, metrics.davies_bouldin_score, distances=True)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (([0, 1, 2], "aaa"), "same label"),
        (([0, 1, 2], "abc"), "no two points"),
        (([0, 1, 2], "ab"), "2 labels for 3 points"),
        (([0, 1, 2], [1, 1, np.nan]), r"labels\[2\] is missing"),
        (([0, np.nan, 2], "aab"), r"data\[1, 0\]"),
        (([0, 1, 2], "aab", "single-linkage"), "clustering function"),
        ((np.arange(MAX_RANKED + 1), np.arange(MAX_RANKED + 1) % 2, "gamma"), "over its limit"),
    ],
)
def test_bad_input(arguments, message):
    with pytest.raises(InputError, match=message):
        score(*arguments)
