"""The Python API: published figures, the slides' experiments, reproducibility and awkward data."""

import os
import runpy
from pathlib import Path

import numpy as np
import pandas
import pytest
from sklearn.base import BaseEstimator
from sklearn.cluster import DBSCAN, AgglomerativeClustering, KMeans
from sklearn.datasets import load_iris, make_blobs
from sklearn.decomposition import PCA
from sklearn.mixture import GaussianMixture
from sklearn.pipeline import make_pipeline

from axiomatics import InputError
from axiomatics.reports.stability import weakness
from axiomatics.reports.stability_export import objects_csv, stability_data
from axiomatics.stability import assess
from axiomatics.stability.indices import calinski_harabasz, within_squares

PETALS = load_iris().data[:, 2:]
BLOBS = make_blobs(60, centers=[(0, 0), (9, 0), (0, 30)], cluster_std=0.5, random_state=0)[0]
QUICK = {"samples": 10, "null_sets": 0, "pairs": 0, "references": 0}


def example(name):
    return runpy.run_path(str(Path(__file__).parents[1] / "examples" / "stability" / f"{name}.py"))


@pytest.fixture(scope="module")
def iris():
    return assess(PETALS, range(2, 7), samples=500, null_sets=0)


def test_iris_cells_of_the_slides(iris):
    assert iris[2].ch == pytest.approx(795.7, abs=0.1)
    assert [iris[k].gap for k in (2, 3)] == pytest.approx([0.68, 1.28], abs=0.06)
    assert [iris[k].stability.mean for k in (2, 3)] == pytest.approx([0.992, 0.959], abs=0.015)
    assert [iris[k].stability.mean for k in (4, 5, 6)] == pytest.approx([0.881, 0.900, 0.870], abs=0.05)
    assert iris.best_k == 2
    assert assess(PETALS, 2, samples=100, null_sets=200)[2].stability.p_value < 0.05


def test_iris_ch_on_the_partition_of_the_slides():
    labels = load_iris().target
    labels[84 - 1] = 2
    labels[np.array([107, 120, 124, 127, 128, 134, 139]) - 1] = 1
    total, within = within_squares(PETALS, 0 * labels), within_squares(PETALS, labels)
    assert calinski_harabasz(total, within, 150, 3) == pytest.approx(1211.2, abs=0.05)


def test_iris_flowers_between_clusters_include_those_of_the_slides(iris):
    between = set(iris[3].in_between + 1)
    assert {120, 124, 128, 134} <= between and len(between) < 15 and min(between) > 50


def test_weak_clusters_are_told_apart_as_splitting_or_merging():
    # Cut in three, two of the triangle's corners must share a cluster, and any two will do.
    corners = [(0, 0), (10, 0), (5, 8.66), (60, 60)]
    points, group = make_blobs(240, centers=corners, cluster_std=1, shuffle=False, random_state=2)
    for c in range(4):
        points[group == c] += corners[c] - points[group == c].mean(axis=0)
    result = assess(points, 3, samples=100, null_sets=0)[3]
    pair, far = np.bincount(result.labels).argmax(), result.labels[-1]
    [single] = {0, 1, 2} - {pair, far}
    assert result.clusters[pair].splits and not result.clusters[single].splits
    assert result.clusters[single].merges_with == [pair]
    assert weakness(single, result.clusters[single]).startswith(
        f"Cluster {single} merges with cluster {pair} ("
    )
    assert weakness(far, result.clusters[far]) is None


def test_sampling_stops_at_the_first_round_with_narrow_intervals():
    found = assess(PETALS, [2, 5], null_sets=0)
    assert found[2].samples == 100 < found[5].samples
    assert max(m.half_width for m in (found[5].isolation, found[5].cohesion, found[5].stability)) <= 0.01
    shorter = assess(PETALS, 5, samples=found[5].samples - 50, null_sets=0)[5]
    assert found[5].precise and not shorter.precise
    assert (shorter.stability.values == found[5].stability.values[:-50]).all()


def test_the_cap_on_samples_is_reported():
    found = assess(PETALS[::5], 4, precision=1e-6, null_sets=0, starts=1)
    assert found[4].samples == 2000 and "cap of 2,000" in found.notes[-1]


def everything(method="k-means", **where):
    found = assess(PETALS[::3], [2, 4], method=method, samples=12, null_sets=3, references=3, **where)
    return stability_data(found), objects_csv(found)


@pytest.mark.parametrize("method", ["k-means", pytest.param(KMeans(n_init=1), marks=pytest.mark.slow)])
def test_one_seed_gives_one_result_at_any_jobs(method, monkeypatch):
    monkeypatch.setattr("axiomatics.stability.schedule._SHARED_SECONDS", 0)
    assert everything(method, jobs=1) == everything(method, jobs=3) != everything(method, jobs=1, seed=1)


def test_progress_estimates_early_and_ends_complete():
    seen = []
    assess(PETALS, 4, null_sets=3, progress=lambda done, total: seen.append((done, total)))
    first, last = next(step for step in seen if step[0]), seen[-1]
    assert first[0] == 1 and first[1] > 100 and last[0] == last[1]


@pytest.mark.parametrize(
    "method",
    [GaussianMixture(), make_pipeline(PCA(n_components=2), KMeans()), "sklearn.cluster:Birch", "Average"],
)
def test_other_methods_are_given_k(method):
    found = assess(BLOBS, [2, 3], method=method, **QUICK)
    assert [len(result.clusters) for result in found.results] == [2, 3]
    assert (found.most_stable, found.best_k) == ([2, 3], 3)


def test_a_method_that_finds_k_itself_and_calls_some_objects_noise():
    found = assess(np.vstack([BLOBS, [[50, 50], [70, 70]]]), method=DBSCAN(eps=2), samples=5, null_sets=3)
    [result] = found.results
    assert (result.k, result.stability.mean, result.kl) == (3, 1, None)
    assert "calls 2 of the objects noise" in found.notes[0]
    assert found.object_table(3)["membership_0"].isna().tolist() == [False] * 60 + [True] * 2


@pytest.mark.slow
def test_the_example_in_the_manual_runs(capsys):
    manual = (Path(__file__).parents[1] / "docs" / "stability.md").read_text()
    exec(manual.split("```python")[1].split("```")[0], {})
    assert "lost_share" in capsys.readouterr().out


def test_a_data_frame_keeps_its_names_and_loses_constant_columns():
    frame = pandas.DataFrame(BLOBS, [f"p{i}" for i in range(60)], ["x", "y"]).assign(lab=7)
    found = assess(frame, 4, samples=10, null_sets=2)
    assert found.features.columns == ("x", "y") and "lab" in found.notes[0]
    assert found.object_table(4).index.equals(frame.index)
    plain = assess(BLOBS, 4, samples=10, null_sets=2)[4]
    assert (found[4].stability.mean, found[4].gap, found[4].kl) == (plain.stability.mean, plain.gap, plain.kl)


def test_standardizing_removes_the_units():
    scaled, plain = (assess(PETALS * unit, 3, standardize=True, **QUICK)[3] for unit in ([1, 1024], 1))
    assert (scaled.labels == plain.labels).all() and scaled.ch == pytest.approx(plain.ch)


def test_clusters_too_small_to_sample_are_undefined():
    found = assess(
        np.vstack([BLOBS[BLOBS[:, 1] > 20], [[99, 0], [-99, 0], [-99, 1]]]), 3, samples=10, null_sets=3
    )
    _, lone, pair = found[3].clusters
    assert (lone.isolation.mean, lone.cohesion.mean, lone.stability.mean, lone.stability.p_value) == (
        None,
    ) * 4
    assert pair.cohesion.mean is None and pair.stability.mean == pair.isolation.mean == 1
    assert "cluster 1 is too small to be sampled" in found.notes[0]


def test_nothing_but_copies():
    found = assess(np.repeat([[0.1, 0.7], [0.3, 0.2], [0.9, 0.9]], 10, axis=0), 3, samples=10, null_sets=2)
    assert (found[3].stability.mean, found[3].ch, found[3].kl, found[3].gap) == (1, None, None, None)
    assert "Only 3 of the 30 points are distinct" in found.notes[0]


class Faulty(BaseEstimator):
    def __init__(self, n_clusters=2, fault="raise"):
        self.n_clusters, self.fault = n_clusters, fault

    def fit_predict(self, points):
        if self.fault == "die":
            os._exit(1)
        return {"short": [0], "fractions": points[:, 0]}[self.fault]


@pytest.mark.parametrize(
    ("data", "settings", "message"),
    [
        (BLOBS, {"k": range(1, 4)}, "at least 2"),
        (BLOBS, {"k": 2.5}, "whole number"),
        (BLOBS, {"k": range(2, 10**15)}, "k = 49 is too large: a sample holds at most 48"),
        (BLOBS, {"k": 45}, "rounded down"),
        (np.repeat(BLOBS[:3], 9, axis=0), {"k": 4}, "only 3 distinct"),
        (np.ones((9, 2)), {}, "same point"),
        ([[1, 2], [3]], {}, "one length"),
        ([], {}, "one row an object"),
        ([[1, 2], [3, np.nan]], {}, "row 1, column '1'"),
        (pandas.DataFrame({"x": [1, 2], "kind": ["a", "b"]}), {}, "column 'kind': 'a'"),
        (BLOBS * 1e200, {}, "Rescale"),
        (BLOBS * 1e-200, {}, "Rescale"),
        (BLOBS, {"ratio": 1}, "below 1"),
        (BLOBS, {"precision": float("nan")}, "precision"),
        (BLOBS, {"samples": 0}, "number of samples"),
        (BLOBS, {"seed": -1}, "seed"),
        (BLOBS, {"method": "wart"}, "Did you mean 'ward'"),
        (BLOBS, {"method": "ward", "starts": 3}, "built-in k-means"),
        (BLOBS, {"params": {"eps": 1}}, "no parameters"),
        (np.arange(10_001), {"method": "ward"}, "at most 10,000"),
        (BLOBS, {"method": PCA()}, "not a scikit-learn clusterer"),
        (BLOBS, {"method": KMeans, "params": {"n_clusters": 3}}, "as k"),
        (BLOBS, {"method": KMeans, "params": {"colour": 3}}, "colour"),
        (BLOBS, {"method": DBSCAN(), "k": 3}, "leave k out"),
        (BLOBS, {"method": DBSCAN(eps=1e-9)}, "every object noise"),
        (BLOBS, {"method": AgglomerativeClustering(metric="precomputed")}, "matrix of pairs"),
        (BLOBS, {"method": Faulty()}, "failed on 60 objects: KeyError"),
        (BLOBS, {"method": Faulty(fault="short")}, "label for each object"),
        (BLOBS, {"method": Faulty(fault="fractions")}, "whole-number"),
        (BLOBS, {"method": Faulty(fault="die")}, "worker died"),
    ],
)
def test_bad_input_names_its_cause(data, settings, message):
    with pytest.raises(InputError, match=message):
        assess(data, **QUICK | settings)


def test_symmetric_gaussians_stay_unstable_where_skewed_ones_settle():
    stability = example("three_gaussians")["stability"]
    assert stability(3000, 1.0, data_sets=5) < 0.85 and stability(3000, 1.1, data_sets=2) > 0.98


def test_uniform_points_can_score_high_without_being_significant():
    found = [example("uniform_square")["stability"](seed, 4, null_sets=19) for seed in range(3)]
    assert (
        np.median([each.mean for each in found]) > 0.9 and np.median([each.p_value for each in found]) > 0.1
    )


@pytest.mark.slow
def test_only_the_gaussian_beside_a_uniform_law_is_significant():
    p = example("gaussian_beside_uniform")["stability_and_p"](data_sets=3, null_sets=19)[:, 1]
    assert p[0] <= 0.05 < min(p[1:3])


def test_variances_and_sizes_act_as_on_the_slides():
    wide, narrow = example("unequal_variances")["measures"](data_sets=8)
    assert wide[0] == pytest.approx(narrow[0]) and wide[1] < narrow[1]
    growing, unequal = example("growing_n")["cohesion_and_stability"], example("unequal_sizes")["stability"]
    assert (growing(25, data_sets=4) < growing(425, data_sets=4)).all()
    assert unequal(25, data_sets=3) > 0.95 > unequal(400, data_sets=3)


def test_p_values_of_uniform_points_are_about_uniform():
    p_values = example("calibration")["p_values"]
    found = pandas.DataFrame([p_values(seed, n=50, samples=10, null_sets=9) for seed in range(40)])
    assert found.mean().between(0.4, 0.7).all() and (found <= 0.2).mean().between(0.04, 0.36).all()
