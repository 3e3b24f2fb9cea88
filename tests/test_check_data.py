"""`check --data`: failures on a user's own rows."""

import io
import json
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest
from scipy.spatial.distance import pdist, squareform
from sklearn.datasets import load_iris
from sklearn.metrics import davies_bouldin_score

from axiomatics import InputError, check, clustering, measure, verify
from axiomatics.checking import data_search
from axiomatics.checking.data_rows import read_rows
from axiomatics.cli.app import run
from axiomatics.core.distances import Domain
from axiomatics.reports.terminal import show
from axiomatics.system.saving import save_results

IRIS = load_iris()
LINE = np.arange(30.0) ** 2 / 10


@pytest.fixture
def iris(tmp_path):
    table = pd.DataFrame(IRIS.data, [f"flower{i}" for i in range(150)], list("abcd"))
    table.assign(species=IRIS.target_names[IRIS.target]).to_csv(tmp_path / "iris.csv", sep=";", decimal=",")
    return str(tmp_path / "iris.csv")


def test_a_failure_on_all_of_iris_shrinks_to_three_of_its_rows(iris, tmp_path):
    name = "sklearn.metrics:davies_bouldin_score"
    options = "--better lower --labels species --axiom scale-invariance --timeout 120 --save"
    report = run(["check", name, "--data", iris, *options.split(), str(tmp_path / "out")])
    (result,) = report.data["results"]
    witness = result["witness"]
    rows = [int(row.removeprefix("flower")) for row in witness["rows"]]
    before, after = ([[float(Fraction(x)) for x in p] for p in witness[key]] for key in ("points", "points2"))
    assert (report.status, result["n"], before) == (1, 3, IRIS.data[rows].tolist())
    assert davies_bouldin_score(before, IRIS.target[rows]) != davies_bouldin_score(after, IRIS.target[rows])
    assert verify(*(tmp_path / "out").iterdir(), candidate=name)[0].status == "replayed"
    show(report.blocks, out := io.StringIO())
    text = " ".join(out.getvalue().split())
    assert "fails on all 149 rows" in text and "(1 in all): flower142" in text and witness["rows"][0] in text


def test_the_rows_that_matter_are_found():
    class Picky:
        """Cares about the unit only if the rows at 4.9 and 40 are both there."""

        def fit_predict(self, X):
            return (X[:, 0] > 20) * ({5, 40} <= set(X[:, 0].round()))

    (result,) = check(Picky, "scale-invariance", data=LINE)
    assert result.n == 3 and {"7", "20"} <= set(result.witness.rows)


def test_a_transformation_of_a_matrix_changes_few_distances(tmp_path):
    points = np.random.default_rng(0).integers(100, size=(9, 2)) / 10
    matrix = squareform(pdist(points, "cityblock")).round(1)
    (result,) = check("complete-linkage", "consistency", data=matrix, distances=True, timeout=120)
    witness, rows = result.witness, list(map(int, result.witness.rows))
    assert result.n == 4 and (np.array(witness.d.matrix, float) == matrix[np.ix_(rows, rows)]).all()
    assert sum(x != y for x, y in zip(witness.d.values, witness.d2.values)) <= 2
    save_results(tmp_path / "w.json", [result])
    assert verify(tmp_path / "w.json")[0].status == "replayed"


def test_a_failure_on_a_sample_is_not_passed_off_as_one_on_the_whole():
    @measure("higher")
    def wrong_on_few(d, clusters):
        return d[0, 1] if len(d) < 5 else 1

    (result,) = check(wrong_on_few, "scale-invariance", data=LINE[:8], labels=list("aaaabbbb"))
    assert result.verdict == "refuted" and "taken alone. On all 8 rows together" in result.notes[0]


def test_code_that_is_too_slow_for_all_rows_is_tried_on_fewer():
    @clustering
    def slow(d):
        while len(d) > 5:
            pass
        return [d[0, i] > 10 for i in range(len(d))]

    (result,) = check(slow, "scale-invariance", data=LINE, timeout=8)
    assert result.verdict == "refuted" and "took too long" in result.notes[0]


def test_data_proves_nothing_and_says_nothing_of_richness():
    results = check("single-linkage", ["consistency", "richness"], data=LINE[:6], timeout=3)
    assert [result.verdict for result in results] == ["unknown", "not-applicable"]
    assert results[0].cases > 0


def test_a_crash_on_the_data_is_an_error():
    (result,) = check(clustering(lambda d: d[99]), "consistency", data=LINE)
    assert result.verdict == "error" and "IndexError" in result.reason


def test_distances_between_rows_keep_ties_and_triangles():
    d = read_rows([[0, 0], [0.1, 0.1], [0.2, 0.2], [0.7, 0.7]], None, None, False).distances(
        range(4), Domain.METRIC
    )
    assert d.is_metric and d[0, 1] == d[1, 2] and float(d[0, 1]) == pytest.approx(0.02**0.5, rel=1e-9)


def test_repeated_rows_of_a_matrix_are_named():
    rows = read_rows(pdist([[0], [1], [0], [5]]), None, None, True)
    assert rows.names == ["0", "1", "3"] and rows.notes[0].endswith("(1 in all): 2.")


@pytest.mark.parametrize(
    ("candidate", "options", "message"),
    [
        ("silhouette", {"labels": "species"}, "add --data"),
        ("silhouette", {"data": LINE, "n": 4}, "does not go with --n"),
        ("silhouette", {"data": [1, 1, 2, 2]}, "fewer than 3 distinct"),
        ("silhouette", {"data": LINE, "labels": [0, 1]}, "2 labels for 30 points"),
        ("sklearn.cluster:KMeans", {"data": [1, 2, 2], "distances": True}, "needs points"),
    ],
)
def test_bad_usage(candidate, options, message):
    with pytest.raises(InputError, match=message):
        check(candidate, **options)


@pytest.mark.parametrize(("n", "rows"), [(501, 3), (3, 501)])
def test_verify_refuses_a_witness_past_the_limit_before_reading_it(tmp_path, n, rows):
    result = {"candidate": "dunn", "axiom": "consistency", "n": n, "verdict": "refuted"}
    saved = {"format": 1, "results": [result | {"witness": {"d": ["unread"] * rows}}]}
    (tmp_path / "large.json").write_text(json.dumps(saved))
    with pytest.raises(InputError, match="witness of 501 points, over the limit of 500"):
        run(["verify", str(tmp_path / "large.json")])


def test_no_witness_is_past_the_limit_of_verify(monkeypatch):
    @measure("higher")
    def unscaled_from_eight_points(d, clusters):
        return d[0, 1] if sum(map(len, clusters)) >= 8 else 0

    monkeypatch.setattr(data_search, "_SAMPLE_SIZES", ())
    for limit, verdict in (8, "refuted"), (7, "unknown"):
        monkeypatch.setattr(data_search, "MOST_WITNESS_POINTS", limit)
        [result] = check(unscaled_from_eight_points, "scale-invariance", data=np.arange(10.0) ** 2)
        assert result.verdict == verdict
    assert "could not be confirmed on 7 rows or fewer" in result.reason
