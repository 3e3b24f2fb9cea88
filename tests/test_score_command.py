"""`axiomatics score`: its JSON, its text and its exit status."""

import io
import json

import numpy as np
import pandas as pd
import pytest
from scipy.spatial.distance import pdist, squareform
from sklearn.datasets import load_iris
from sklearn.metrics import silhouette_score

from axiomatics import InputError
from axiomatics.cli.app import run
from axiomatics.data import margins
from axiomatics.reports.terminal import show

IRIS = load_iris()
HALVES = np.arange(150) // 75


@pytest.fixture
def iris(tmp_path):
    table = pd.DataFrame(IRIS.data, columns=list("abcd"))
    table.assign(species=IRIS.target_names[IRIS.target], halves=HALVES).to_csv(tmp_path / "iris.csv")
    return str(tmp_path / "iris.csv")


def text_of(report):
    show(report.blocks, out := io.StringIO())
    return " ".join(out.getvalue().split())


def test_iris_as_json(cli, iris):
    done = cli("score", iris, "--labels", "species", "--columns", "a,b,c,d", "--json")
    document = json.loads(done.stdout)
    assert (done.returncode, done.stderr, document["format"], document["n"]) == (0, "", 1, 150)
    assert round(document["scores"]["silhouette"], 6) == 0.503477
    assert round(document["scores"]["calinski-harabasz"], 3) == 487.331


def test_labellings_side_by_side(iris):
    report = run(["score", iris, "--labels", "species", "--labels", "halves", "--measure", "silhouette"])
    halves = silhouette_score(IRIS.data, HALVES)
    assert report.data["labelings"][1]["scores"] == {"silhouette": pytest.approx(halves)}
    assert f"* 0.503477 {halves:.6g}" in text_of(report) and "the columns a, b, c, d." in text_of(report)


def test_a_matrix_with_its_labels_inside_or_apart(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    pd.DataFrame(squareform(pdist(IRIS.data))).assign(species=IRIS.target).to_csv("square.csv")
    np.save("condensed.npy", pdist(IRIS.data))
    np.save("labels.npy", IRIS.target)
    for arguments in "square.csv --labels species", "condensed.npy --labels-file labels.npy":
        report = run(["score", *arguments.split(), "--distances", "--measure", "silhouette"])
        assert report.data["scores"] == {"silhouette": pytest.approx(0.503477, abs=5e-7)}


def test_a_bound_is_shown_as_one(iris, monkeypatch):
    monkeypatch.setattr(margins, "EXACT_TERMS", 0)
    report = run(["score", iris, "--labels", "species", "--measure", "relative-margin"])
    assert report.data["scores"] == {"relative-margin": None} and report.data["upper_bounds"]
    assert "≤" in text_of(report) and "only an upper bound" in text_of(report)


def test_a_users_measure_that_crashes_leaves_the_others(iris, tmp_path):
    (tmp_path / "mine.py").write_text(
        "from axiomatics import measure\n@measure('higher')\n"
        "def broken(d, clusters):\n    return clusters[9]\n"
    )
    report = run(["score", iris, "--labels", "species", "--measure", f"{tmp_path}/mine.py:broken,dunn"])
    assert report.status == 2 and report.data["scores"]["dunn"] > 0
    assert "IndexError" in report.data["reasons"]["broken"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("", "--labels COLUMN"),
        ("--labels specie", "Did you mean 'species'"),
        ("--labels species --measure siluette", "Did you mean 'silhouette'"),
        ("--labels species --distances", "not a square matrix"),
        ("--labels 1", "no two points share a label"),
    ],
)
def test_bad_usage(iris, arguments, message):
    with pytest.raises(InputError, match=message):
        run(["score", iris, *arguments.split()])
