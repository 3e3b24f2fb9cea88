"""`axiomatics stability`: its JSON, its text, its page and its CSV."""

import csv
import io
import json
import re

import numpy as np
import pytest
from sklearn.datasets import load_iris

from axiomatics import InputError
from axiomatics.cli.app import run
from axiomatics.reports.document import Figure
from axiomatics.reports.terminal import show

QUICK = ["--samples", "20", "--null-sets", "3"]


@pytest.fixture
def flowers(tmp_path):
    names = ["=1+1", *(f"<b>{i}</b>" for i in range(149))]
    rows = [f"{name},{length},{width}\n" for name, (length, width) in zip(names, load_iris().data[:, 2:])]
    (tmp_path / "flowers.csv").write_text("name,length,$width^$\n" + "".join(rows))
    return tmp_path / "flowers.csv"


def text_of(report):
    out = io.StringIO()
    show(report.blocks, out)
    return out.getvalue()


def test_json_page_and_csv(cli, flowers, tmp_path):
    done = cli("stability", flowers, "--k", "2..3", *QUICK, "--json", "--report", "r.html", "--csv", "o.csv")
    assert (done.returncode, done.stderr) == (0, "")
    document = json.loads(done.stdout)
    two, three = document["results"]
    assert (document["format"], document["best_k"], document["null_region"]) == (1, 2, "convex hull")
    assert {"k", "stability", "isolation", "cohesion", "p_value", "ch", "kl", "gap"} <= set(two)
    assert [cluster["size"] for cluster in three["clusters"]] == [50, 52, 48]
    assert three["clusters"][0]["isolation_from"] == [None, 1, 1]

    page = (tmp_path / "r.html").read_text()
    assert re.findall(r'src="([^;]*);', page) == ["data:image/svg+xml"] * 4
    assert f"&lt;b&gt;{three['in_between'][0][3:-4]}&lt;/b&gt;" in page and "<b>" not in page

    rows = list(csv.DictReader((tmp_path / "o.csv").read_text().splitlines()))
    assert len(rows) == 300 and rows[0]["object"] == "'=1+1"
    assert (rows[0]["membership_2"], rows[0]["lost_share"]) == ("", "undefined")
    assert {row["object"] for row in rows[150:] if row["in_between"] == "True"} == set(three["in_between"])
    for row in rows[150:]:
        assert sum(float(row[f"membership_{c}"]) for c in range(3)) == pytest.approx(1, abs=1e-5)


def test_text_marks_each_choice_and_explains_weak_clusters(flowers):
    text = text_of(run(["stability", str(flowers), "--k", "2..4", *QUICK]))
    assert text.startswith("The most stable k is 2") and "too few to give a p-value of 0.05" in text
    assert text.count("* ") == 6
    assert re.search(r"Cluster \d splits", text) and re.search(r"merges with cluster \d", text)


@pytest.mark.slow
def test_an_estimator_with_parameters_matches_the_built_in_linkage(flowers):
    common = [
        "stability",
        str(flowers),
        "--k",
        "3",
        "--columns",
        "length",
        "--samples",
        "3",
        "--null-sets",
        "0",
    ]
    theirs = run(
        [*common, "--method", "sklearn.cluster:AgglomerativeClustering", "--param", "linkage=average"]
    )
    assert "linkage='average'" in theirs.data["method"]
    assert (
        theirs.data["results"][0]["labels"]
        == run([*common, "--method", "average"]).data["results"][0]["labels"]
    )


RNG = np.random.default_rng(0)


@pytest.mark.parametrize(
    ("points", "options", "expected"),
    [
        (RNG.normal(size=(40, 9)), ["--k", "2"], "principal-axis box"),
        (np.outer(RNG.random(40), [1, 2, 3]), ["--k", "2"], "span 1 of 3 dimensions"),
        (np.array([[0.5], [1.2], [2.4], [3.3], [99.5]]), ["--k", "2"], "too small to be sampled"),
        (
            RNG.random((30, 2)),
            ["--method", "sklearn.cluster:DBSCAN", "--param", "eps=9"],
            "Stability is undefined",
        ),
    ],
)
def test_awkward_data_are_explained_and_drawn_without_nan(tmp_path, points, options, expected):
    np.save(tmp_path / "points.npy", points)
    report = run(["stability", str(tmp_path / "points.npy"), "--samples", "5", "--null-sets", "2", *options])
    text = text_of(report)
    assert expected in text and "nan" not in text.lower() and "-0.000" not in text
    json.dumps(report.data, allow_nan=False)
    assert all(block.draw().axes for block in report.blocks if isinstance(block, Figure))


@pytest.mark.parametrize(
    ("option", "target"),
    [("--csv", "flowers.csv"), ("--csv", "."), ("--csv", "flowers.csv/scores.csv"), ("--report", "r.pdf")],
)
def test_an_output_that_would_lose_work_is_refused_first(flowers, option, target):
    before = flowers.read_text()
    with pytest.raises(InputError, match="cannot write"):
        run(["stability", str(flowers), "--k", "999", option, str(flowers.parent / target)])
    assert flowers.read_text() == before
