"""What an assessment says the clusters are, and how it copes with other people's estimators."""

import json
import os
import re
import subprocess
import sys
import time

import numpy as np
import pytest
from sklearn.base import BaseEstimator
from sklearn.cluster import DBSCAN
from sklearn.datasets import load_breast_cancer, load_iris, load_wine
from sklearn.metrics import adjusted_rand_score, calinski_harabasz_score
from sklearn.metrics.cluster import contingency_matrix

from axiomatics import InputError
from axiomatics.cli.app import run
from axiomatics.reports.document import Figure
from axiomatics.reports.figures_files import image
from axiomatics.reports.links import plain
from axiomatics.reports.stability import stability_blocks
from axiomatics.stability import assess
from axiomatics.system.files import check_outputs, write_atomically

IRIS = load_iris(as_frame=True)
QUICK = {"samples": 10, "null_sets": 0, "pairs": 0, "references": 0}


def test_profiles_are_in_the_datas_own_units():
    found = assess(IRIS.data, 3, standardize=True, labels=IRIS.target, **QUICK)
    labels, objects, crossed = found[3].labels, found[3].objects, found.cross_table(3)
    means = IRIS.data.groupby(labels).mean()
    for c, profile in enumerate(found.profiles(3)):
        assert profile.means == pytest.approx(means.loc[c])
        assert profile.deviations == pytest.approx((means.loc[c] - IRIS.data.mean()) / IRIS.data.std(ddof=0))
        held = (objects.membership * objects.filiation)[profile.members, c]
        assert (labels[profile.members] == c).all() and (np.diff(held) < 1e-8).all()
    assert (crossed.counts == contingency_matrix(IRIS.target, labels)).all()
    assert crossed.adjusted_rand == pytest.approx(adjusted_rand_score(IRIS.target, labels))


def test_the_command_describes_the_clusters(tmp_path):
    table = IRIS.data.assign(kind=IRIS.target_names[IRIS.target])
    table.iloc[7, 0] = np.nan
    table.to_excel(tmp_path / "a.xlsx", sheet_name="flowers", index=False)
    options = "--k 3 --samples 10 --null-sets 0 --labels kind --sheet flowers --drop-missing"
    report = run(["stability", str(tmp_path / "a.xlsx"), *options.split()])
    [result] = json.loads(json.dumps(report.data, allow_nan=False))["results"]
    assert result["cross_table"]["counts"][0] == [49, 0, 0] and len(result["clusters"][0]["loosest"]) == 3
    items = " ".join(plain(item) for block in report.blocks for item in getattr(block, "items", ()))
    assert "Cluster 0 has 49 objects (33%), all of the class setosa. It is low in petal length" in items
    assert "Dropped 1 of 150 rows" in items


def test_dropping_rows_in_python():
    points = IRIS.data.to_numpy().copy()
    points[3, 1] = np.nan
    found = assess(points, 2, labels=[None, *IRIS.target[1:]], drop_missing=True, **QUICK)
    assert list(found.object_table(2).index[:3]) == [1, 2, 4] and "values: 0, 3." in found.notes[0]
    with pytest.raises(InputError, match="3 labels for 150 objects"):
        assess(IRIS.data, 2, labels=["a", "b", "c"], **QUICK)


def test_figures_fit_a_phone_without_shrinking():
    figures = [x for x in stability_blocks(assess(IRIS.data, [2, 3], **QUICK)) if isinstance(x, Figure)]
    widths = [re.search(rb'width="([\d.]+)pt', image(Figure(x.draw_narrow, ""), "svg"))[1] for x in figures]
    assert len(widths) == 3 and max(map(float, widths)) * 4 / 3 < 364


@pytest.mark.parametrize(
    ("load", "named"),
    [
        (load_wine, "proline holds 99.8%"),
        (load_breast_cancer, "worst area, mean area hold"),
        (load_iris, None),
    ],
)
def test_columns_that_hold_nearly_all_the_variance_are_named(load, named):
    data = load(as_frame=True).data
    notes = " ".join(assess(data, 2, **QUICK).notes)
    assert (named in notes and "--standardize" in notes) if named else "variance" not in notes
    assert "variance" not in " ".join(assess(data, 2, standardize=True, **QUICK).notes)


def test_noise_is_left_out_of_calinski_harabasz():
    found = assess(IRIS.data, method=DBSCAN(eps=0.5), labels=IRIS.target, **QUICK | {"references": 2})
    [result] = found.results
    kept = result.labels >= 0
    assert result.ch == pytest.approx(calinski_harabasz_score(IRIS.data[kept], result.labels[kept]))
    assert result.gap is None and found.cross_table(result.k).noise.sum() == (~kept).sum() > 0


class Slices:
    def __init__(self, n_clusters, fault=None):
        self.n_clusters, self.fault = n_clusters, fault
        while fault == "loops when made":
            time.sleep(1)

    def fit_predict(self, points):
        while self.fault == "loops on samples" and len(points) < 150:
            time.sleep(1)
        if self.fault == "exits":
            sys.exit(3)
        time.sleep(0.25 * (self.fault == "slow"))
        return points[:, 2].argsort().argsort() * self.n_clusters // len(points)


class Inherited(Slices, BaseEstimator):
    pass


class Forgetful(BaseEstimator):
    def __init__(self, n_clusters=2):
        self.k = n_clusters

    fit_predict = Slices.fit_predict


@pytest.mark.parametrize("method", [Slices, Inherited])
def test_a_class_whose_number_of_clusters_has_no_default(method):
    found = assess(IRIS.data, 3, method=method, **QUICK)
    assert [cluster.size for cluster in found[3].clusters] == [
        50
    ] * 3 and found.method == f"{method.__name__}()"


@pytest.mark.parametrize(
    ("method", "fault", "message"),
    [
        (Slices, "loops when made", "cannot set up Slices: it took over 2 s"),
        (Slices, "loops on samples", "one fit of Slices.* still running after 2 s.*--timeout"),
        (Slices, "exits", "failed on 150 objects: SystemExit: 3"),
        (Forgetful, None, "cannot set up Forgetful: AttributeError.*n_clusters"),
    ],
)
def test_an_estimator_that_loops_or_is_malformed(method, fault, message):
    with pytest.raises(InputError, match=message):
        assess(IRIS.data, 2, method=method, params=fault and {"fault": fault}, timeout=2, **QUICK)


def test_the_time_limit_is_for_each_fit():
    assert assess(IRIS.data, 2, method=Slices, params={"fault": "slow"}, timeout=2, **QUICK)[2].samples == 10


@pytest.mark.slow
def test_it_runs_where_numba_has_no_folder_for_its_cache():
    code = (
        "from axiomatics.stability import assess; print(assess([0, 1, 2, 8, 9, 10], 2, null_sets=0).best_k)"
    )
    # This locator serves only notebooks, so numba finds no folder, as in a read-only install.
    settings = os.environ | {"NUMBA_CACHE_LOCATOR_CLASSES": "IPythonCacheLocator"}
    done = subprocess.run([sys.executable, "-c", code], env=settings, capture_output=True, text=True)
    assert (done.stdout, done.stderr) == ("2\n", "")


def test_writing_to_a_link_writes_its_target(tmp_path):
    link, target, loop = tmp_path / "link.csv", tmp_path / "kept" / "scores.csv", tmp_path / "loop.csv"
    link.symlink_to(target)
    write_atomically(link, "old")
    target.chmod(0o600)
    write_atomically(link, "new")
    assert link.is_symlink() and (target.read_text(), target.stat().st_mode & 0o777) == ("new", 0o600)
    loop.symlink_to(loop)
    with pytest.raises(InputError, match="cannot write"):
        check_outputs([loop])
