"""Published indices and algorithms in everyday NumPy, written with no regard to what is followed."""

from pathlib import Path

import numpy as np
import pytest
from scipy.spatial.distance import pdist, squareform
from sklearn import metrics

from axiomatics import check
from axiomatics.system.loading import load_file

FOLDER = Path(__file__).parent / "candidates"
CODE = {name: x for file in FOLDER.glob("published_*.py") for name, x in vars(load_file(file)).items()}
LETTERS = {"P": "proved", "R": "refuted", "E": "error"}
#: At n = 4, a letter for each default axiom in order. A dot stands where the verdict is unknown or slow.
VERDICTS = {
    "within_sum_of_squares": "RPRP",
    "calinski_harabasz": "PPPP",
    "davies_bouldin": "E..E",
    "ball_hall": "RPRP",
    "hartigan_log_ratio": "E..E",
    "xie_beni": "E..E",
    "pbm": "RR.P",
    "wemmert_gancarski": "PR.P",
    "simplified_silhouette": "R.PP",
    "r_squared": "PPRP",
    "s_dbw": ".R..",
    "score_function": "RRPP",
    "silhouette": "PPPP",
    "dunn": "PPPP",
    "generalised_dunn_31": "PPPP",
    "mcclain_rao": "PPPP",
    "c_index": "RRPP",  # np.isclose has an absolute tolerance.
    "baker_hubert_gamma": "PPPP",
    "g_plus": "PPPP",
    "point_biserial": "PRPP",
    "hubert_statistic": "RPRP",
    "normalized_cut": "RP.P",
    "connectivity": "...R",
    "mst_dunn": "EE.E",  # SciPy drops edges of at most 1e-8.
    "single_linkage": "PRP",
    "threshold_components": "RPP",
    "complete_linkage": "PRR",
    "average_linkage": "PRR",
    "farthest_first": "PRR",
    "pam": "R.R",
    "lloyd_kmeans": "..R",
    "mutual_nearest_neighbours": "PRR",
    "dbscan": "RRR",
}
QUICK = ("calinski_harabasz", "silhouette", "g_plus", "threshold_components", "complete_linkage")


@pytest.mark.parametrize(
    "name", [x if x in QUICK else pytest.param(x, marks=pytest.mark.slow) for x in VERDICTS]
)
def test_the_default_verdicts(name):
    expected = {a: LETTERS[x] for a, x in zip(CODE[name].kind.default_axioms, VERDICTS[name]) if x != "."}
    assert {r.axiom: r.verdict for r in check(CODE[name], list(expected), 4, timeout=120)} == expected


@pytest.mark.parametrize("name", ["xie_beni", pytest.param("hartigan_log_ratio", marks=pytest.mark.slow)])
def test_an_index_that_is_infinite_where_centres_coincide_is_proved_elsewhere(name):
    results = check(CODE[name], ["scale-invariance", "consistency"], 4, where_defined=True, timeout=120)
    assert [result.verdict for result in results] == ["proved", "proved"]


@pytest.mark.parametrize("name", ["silhouette", "calinski_harabasz", "davies_bouldin"])
def test_the_corpus_computes_what_scikit_learn_does(name):
    X, labels = np.random.default_rng(0).normal(size=(12, 3)), np.arange(12) % 3
    given = X if CODE[name].takes_points else squareform(pdist(X))
    assert CODE[name](given, labels) == pytest.approx(getattr(metrics, f"{name}_score")(X, labels))
