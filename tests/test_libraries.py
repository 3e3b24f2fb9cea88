"""Undecorated candidates: scikit-learn's own, and others that are called the same way."""

import json
from fractions import Fraction
from itertools import combinations

import numpy as np
import pytest
from sklearn.cluster import DBSCAN, AgglomerativeClustering, KMeans
from sklearn.metrics import davies_bouldin_score, silhouette_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from axiomatics import InputError, Partition, check, verify
from axiomatics.checking.api import plan
from axiomatics.cli.app import run
from axiomatics.system.saving import save_results


def exactly(rows):
    return np.array([[Fraction(x) for x in row] for row in rows])


def squares(points):
    return ((points[:, None] - points) ** 2).sum(axis=2)


def is_transformation(before, after, partition):
    return all(
        after[pair] <= before[pair] if partition.together(*pair) else after[pair] >= before[pair]
        for pair in combinations(range(partition.n), 2)
    )


def refuted_by_command(folder, candidate, options):
    report = run(["check", candidate, *options.split(), "--timeout", "120", "--save", str(folder)])
    (result,), (file,) = report.data["results"], folder.glob("*.json")
    assert (report.status, result["verdict"]) == (1, "refuted")
    assert run(["verify", str(file), "--candidate", candidate]).data["results"][0]["status"] == "replayed"
    return result, file


def test_single_linkage_is_inconsistent_on_ties(tmp_path):
    result, _ = refuted_by_command(
        tmp_path,
        "sklearn.cluster:AgglomerativeClustering",
        "--param linkage=single --param metric=precomputed --axiom consistency --n 4",
    )
    witness = result["witness"]
    d, d2 = exactly(witness["d"]), exactly(witness["d2"])
    model = AgglomerativeClustering(2, linkage="single", metric="precomputed")
    before, after = (Partition(model.fit_predict(x.astype(float))) for x in (d, d2))
    assert before.clusters == witness["partition"] and after != before
    assert is_transformation(d, d2, before)
    assert not witness["tie_free"] and "rests on a tie" in result["notes"][0]


@pytest.mark.slow
def test_davies_bouldin_is_not_scale_invariant(tmp_path):
    name = "sklearn.metrics:davies_bouldin_score"
    result, file = refuted_by_command(tmp_path, name, "--better lower --axiom scale-invariance --n 4")
    witness = result["witness"]
    points, points2 = exactly(witness["points"]), exactly(witness["points2"])
    factor, labels = Fraction(witness["variables"]["alpha"]), Partition.of(witness["partition"]).labels
    assert (points * factor == points2).all() and np.log2(float(factor)).is_integer()
    assert (
        davies_bouldin_score(points2.astype(float), labels)
        < davies_bouldin_score(points.astype(float), labels) - 0.01
    )

    document = json.loads(file.read_text())
    saved = document["results"][0]["witness"]
    for change, status in (1e-12, "replayed"), (1e-6, "failed"):
        saved["value"] = str(Fraction(witness["value"]) * Fraction(1 + change))
        file.write_text(json.dumps(document))
        assert verify(file, candidate=name)[0].status == status


@pytest.mark.slow
def test_k_means_is_not_consistent_in_the_plane(tmp_path):
    result, _ = refuted_by_command(tmp_path, "sklearn.cluster:KMeans", "--axiom consistency --n 3")
    assert (result["domain"], result["dim"]) == ("euclidean", 2)
    points, points2 = (exactly(result["witness"][name]) for name in ("points", "points2"))
    before, after = (Partition(KMeans(**result["params"]).fit_predict(x)) for x in (points, points2))
    assert before != after and is_transformation(squares(points), squares(points2), before)
    assert all(x.denominator == 1 and abs(x) < 50 for x in (*points.flat, *points2.flat))


def test_silhouette_on_a_matrix_is_unknown(brief):
    (result,) = check(silhouette_score, "consistency", 4, better="higher", params={"metric": "precomputed"})
    assert (result.verdict, result.domain) == ("unknown", "positive")
    assert result.cases > 0 and f"{result.cases:,} cases" in result.reason


def in_single_precision(X, labels):
    """The share of the spread that lies within clusters. Only its rounding depends on the order of rows."""
    X = X.astype(np.float32) / np.float32(3)
    within = sum(((X[labels == c] - X[labels == c].mean(axis=0)) ** 2).sum() for c in set(labels))
    return float(within / ((X - X.mean(axis=0)) ** 2).sum())


def test_rounding_noise_is_no_counterexample(brief):
    (result,) = check(in_single_precision, "isomorphism-invariance", 5, better="lower")
    assert result.verdict == "unknown" and result.cases > 0


def test_nothing_about_all_inputs_is_proved_of_a_constant_that_only_runs_on_floats(brief):
    results = check(lambda X, labels: X.itemsize, ["non-negativity", "richness"], 3, better="higher")
    assert [result.verdict for result in results] == ["unknown", "proved"]


def test_the_direction_decides_consistency(brief):
    def first_distance(d, labels, **options):
        return d[0, 1] * (1 if labels[0] == labels[1] else -1)

    options = {"params": {"metric": "precomputed"}}
    assert check(first_distance, "consistency", 3, better="higher", **options)[0].verdict == "refuted"
    assert check(first_distance, "consistency", 3, better="lower", **options)[0].verdict == "proved"


@pytest.mark.slow
def test_noise_points_are_singletons():
    (result,) = check(DBSCAN(eps=1.5, min_samples=2), "scale-invariance", 3)
    witness = result.witness
    labels = DBSCAN(eps=1.5, min_samples=2).fit_predict(np.array(witness.points2, float))
    assert witness.partition2.k == len(set(labels) - {-1}) + (labels == -1).sum()
    assert 3 in (witness.partition.k, witness.partition2.k)
    assert "Noise points (label -1) count as singletons." in result.notes


class ByLot:
    """Clusters by the global generator, or by one of its own that nobody seeds."""

    def __init__(self, own=False):
        self.own = own

    def fit_predict(self, X):
        return (np.random.default_rng() if self.own else np.random).choice(2, len(X))


def test_the_global_generator_is_seeded_and_any_other_is_not_trusted(tmp_path, brief):
    (result,) = check(ByLot, "isomorphism-invariance", 4)
    save_results(tmp_path / "lot.json", [result])
    assert verify(tmp_path / "lot.json", candidate=ByLot)[0].status == "replayed"
    (result,) = check(ByLot(own=True), "scale-invariance", 4)
    assert result.verdict == "unknown" and "random" in result.reason


@pytest.mark.parametrize(
    ("estimator", "params", "shown"),
    [
        (KMeans, {}, {"n_clusters": 2, "random_state": 7}),
        (KMeans, {"k": 8, "random_state": 1}, {"n_clusters": 8, "random_state": 1}),
        (KMeans(3, random_state=5), {}, {"n_clusters": 3}),
        (
            make_pipeline(StandardScaler(), KMeans(3)),
            {},
            {"kmeans__n_clusters": 3, "kmeans__random_state": 7},
        ),
    ],
)
def test_seeds_and_numbers_of_clusters(estimator, params, shown):
    (task,) = plan(estimator, "consistency", 4, params=params, seed=7)
    assert task.candidate.parameters_shown == shown
    assert len(set(task.candidate.with_params(k=2)(np.arange(8.0).reshape(4, 2)))) == 2


def test_an_estimators_own_complaint_is_an_error():
    (result,) = check(AgglomerativeClustering, "consistency", 3, params={"linkage": "simple"})
    assert result.verdict == "error" and "'linkage' parameter" in result.reason


@pytest.mark.parametrize(
    ("candidate", "options", "message"),
    [
        (silhouette_score, {}, "--better higher"),
        (silhouette_score, {"better": "more"}, "higher or lower"),
        (silhouette_score, {"better": "higher", "domain": "metric"}, "metric=precomputed"),
        (
            davies_bouldin_score,
            {"better": "lower", "params": {"metric": "precomputed"}},
            "only be given points",
        ),
        (KMeans, {"better": "lower"}, "is a clustering function"),
        (KMeans, {"params": {"n_cluster": 2}}, "Did you mean 'n_clusters'"),
        (StandardScaler, {}, "no fit_predict"),
        ("silhouette", {"better": "lower"}, "higher is better"),
    ],
)
def test_bad_usage(candidate, options, message):
    with pytest.raises(InputError, match=message):
        check(candidate, **options)
