"""What code is given: `takes`, the names that hint at it, noise, and scikit-learn's conventions."""

import json
from fractions import Fraction
from types import SimpleNamespace

import numpy as np
import pytest
from scipy.cluster.hierarchy import fclusterdata
from scipy.spatial.distance import cdist
from sklearn.cluster import DBSCAN, AffinityPropagation, AgglomerativeClustering, SpectralClustering
from sklearn.decomposition import PCA
from sklearn.mixture import GaussianMixture
from sklearn.neighbors import KNeighborsTransformer
from sklearn.pipeline import make_pipeline

from axiomatics import InputError, Partition, check, clustering, measure, verify
from axiomatics.catalog import find_candidate, min_over_subsets, normalized
from axiomatics.cli.app import run
from axiomatics.data import score
from axiomatics.system.saving import save_results

POINTS, LABELS = np.array([[0.0, 0], [0, 1], [5, 0], [5, 2], [9, 9]]), np.array([0, 0, 1, 1, 2])


def gap(dist, labels):
    """The least distance between clusters."""
    n = len(labels)
    return min(dist[i, j] for i in range(n) for j in range(n) if labels[i] != labels[j])


def wcss(X, clusters):
    return sum(((X[c] - X[c].mean(axis=0)) ** 2).sum() for c in clusters)


def warnings_of(result):
    return [note for note in result.notes if note.startswith("Warning")]


def test_a_measure_of_labels_is_proved_and_says_what_it_was_given():
    results = check(measure("higher", takes=("distances", "labels"))(gap), "consistency", [4, 6])
    assert [result.verdict for result in results] == ["proved"] * 2
    assert "was given the distance matrix and an array of labels" in str(results)
    assert not warnings_of(results[0])


def test_a_decorated_measure_gets_points_if_it_says_so_and_a_warning_if_not():
    (result,) = check(measure("lower", takes="points")(wcss), "scale-invariance", 3)
    witness = result.witness
    assert (result.verdict, result.domain, result.takes) == ("refuted", "euclidean", ("points", "clusters"))
    assert float(witness.value) == pytest.approx(
        wcss(np.array(witness.points, float), witness.partition.clusters)
    )
    results = check(measure("lower")(wcss), ["scale-invariance", "non-negativity"], 3, timeout=60)
    assert all("--takes points,clusters" in warnings_of(result)[0] for result in results)
    assert str(results).count("Warning") == 1


@pytest.mark.parametrize(
    ("code", "takes", "doubted"),
    [
        (lambda dist, labels: 0, "distances", False),
        (lambda distance_matrix, y: 0, "distances", False),
        (lambda X, labels: 0, "points", False),
        (lambda D, labels: 0, "points", True),
        (lambda X, clusters: 0, "points", True),
    ],
)
def test_names_of_parameters(code, takes, doubted):
    candidate = find_candidate(code, better="higher")
    assert candidate.takes == (takes, "labels")
    assert any("takes" in caveat for caveat in candidate.caveats) == doubted
    assert not candidate.taking(takes).caveats


def test_a_crash_names_takes():
    (result,) = check(measure("higher")(lambda a, b: b.max()), "consistency", 3)
    assert result.verdict == "error" and "takes" in warnings_of(result)[0]


def test_verify_uses_the_form_in_the_file(tmp_path):
    def first(D, labels):
        return D[0, 1] + D.shape[1]

    file = tmp_path / "found.json"
    save_results(file, check(first, "scale-invariance", 3, better="higher", takes="distances,labels"))
    assert json.loads(file.read_text())["results"][0]["takes"] == ["distances", "labels"]
    assert verify(file, candidate=first)[0].status == "replayed"
    with pytest.raises(InputError, match="was given the distance matrix"):
        verify(file, candidate=first, takes="points")

    def renamed(dist, labels):
        return first(dist, labels)

    save_results(file, check(renamed, "scale-invariance", 3, better="higher", takes="points"))
    document = json.loads(file.read_text())
    del document["results"][0]["takes"]
    file.write_text(json.dumps(document))
    assert verify(file, candidate=renamed)[0].status == "replayed"


def test_a_library_function_that_clusters(tmp_path):
    name = "scipy.cluster.hierarchy:fclusterdata"
    options = "--takes points --param t=2 --param criterion=distance --axiom scale-invariance --n 3 --save"
    (result,) = run(["check", name, *options.split(), str(tmp_path)]).data["results"]
    witness = result["witness"]
    for points, clusters in ("points", "partition"), ("points2", "partition2"):
        x = [[float(Fraction(c)) for c in point] for point in witness[points]]
        assert Partition(fclusterdata(x, 2, "distance")).clusters == witness[clusters]
    assert run(["verify", *map(str, tmp_path.glob("*.json")), "--candidate", name]).status == 0


@pytest.mark.slow
def test_validclust_gets_the_matrix(brief):
    from validclust import dunn

    assert score(POINTS, LABELS, dunn)["dunn"].value == pytest.approx(
        score(POINTS, LABELS, "dunn")["dunn"].value
    )
    results = check("validclust:dunn", ["scale-invariance", "consistency"], 4, better="higher", timeout=60)
    assert all(result.takes == ("distances", "labels") and not warnings_of(result) for result in results)
    assert {result.verdict for result in results} <= {"proved", "unknown"}


def test_fasterpam_is_not_consistent():
    from kmedoids import fasterpam

    (result,) = check("kmedoids:fasterpam", "consistency", 4, takes="distances", params={"k": 2}, timeout=60)
    witness = result.witness
    for d, partition in (witness.d, witness.partition), (witness.d2, witness.partition2):
        fit = fasterpam(np.array(d.matrix, float), **result.params)
        assert Partition(fit.labels) == partition
    assert witness.partition != witness.partition2


def test_a_result_object_is_read_by_its_labels():
    def pam(diss, medoids):
        return SimpleNamespace(labels=diss[:, :medoids].argmin(axis=1), loss=0)

    (result,) = check(pam, "isomorphism-invariance", 3, takes="distances", params={"k": 2})
    assert (result.verdict, result.params) == ("refuted", {"medoids": 2})


def lonely(d):
    """The first two points are a cluster if they are close, and all else is noise."""
    return [0 if i < 2 and d[0, 1] < 1 else -1 for i in range(len(d))]


def test_noise_in_a_decorated_function():
    (plain,) = check(clustering(lonely), "consistency", 3)
    assert plain.verdict == "refuted" and any("noise=-1" in note for note in plain.notes)
    (marked,) = check(clustering(noise=-1)(lonely), "consistency", 3)
    assert marked.verdict == "proved" and "Noise points (label -1) count as singletons." in marked.notes


def test_a_precomputed_affinity_is_a_similarity():
    d = cdist(POINTS[:4], POINTS[:4])
    spectral = find_candidate(SpectralClustering(2, affinity="precomputed", random_state=0))
    assert spectral.takes == ("similarities",) and Partition(spectral(d)) == Partition(LABELS[:4])
    propagation = find_candidate(AffinityPropagation).with_params(affinity="precomputed", random_state=0)
    assert (propagation(d) == AffinityPropagation(random_state=0).fit_predict(POINTS[:4])).all()
    assert find_candidate(SpectralClustering(affinity="precomputed_nearest_neighbors")).takes == (
        "distances",
    )


@pytest.mark.parametrize(
    ("steps", "k"),
    [
        ((PCA(1), DBSCAN()), None),
        ((PCA(1), GaussianMixture(3)), 3),
        ((PCA(1), make_pipeline(PCA(1), AgglomerativeClustering(4))), 4),
        ((KNeighborsTransformer(), DBSCAN(metric="precomputed")), None),
    ],
)
def test_a_pipeline_takes_what_its_first_step_does_and_has_the_k_of_its_last(steps, k):
    candidate = find_candidate(make_pipeline(*steps))
    assert candidate.takes_points and candidate.parameters.get("k") == k


def test_score_gives_each_measure_its_input():
    def unnamed(D, labels):
        return gap(D, labels)

    found = score(POINTS, LABELS, [gap, measure("lower", takes="points")(wcss), unnamed])
    assert (found["gap"].value, found["wcss"].value) == (5, 2.5)
    assert "--takes distances,labels" in found["unnamed"].warnings[0]
    assert score(POINTS, LABELS, unnamed, takes="distances")["unnamed"].value == 5


def test_combinators_keep_what_the_measure_takes():
    by_labels = min_over_subsets(measure("higher", takes="distances,labels")(gap))
    assert by_labels(cdist(POINTS, POINTS), Partition(LABELS).clusters) == 5
    share = normalized(measure("lower", takes="points")(wcss))
    assert share.takes_points
    assert share(POINTS, Partition(LABELS).clusters) == pytest.approx(2.5 / (5 * POINTS.var(axis=0).sum()))


@pytest.mark.parametrize(
    ("candidate", "options", "message"),
    [
        (gap, {"takes": "distances,labels"}, "--better higher"),
        (gap, {"takes": "distance,labels", "better": "higher"}, "Did you mean 'distances'"),
        (gap, {"takes": "distances"}, "nothing for its input labels. If it is a score, add --better"),
        (lambda data, dist, labels: 0, {"better": "lower"}, "nothing for its input labels. Wrap it"),
        (gap, {"takes": "", "better": "higher"}, "Choose from"),
        (gap, {"takes": "labels,points", "better": "higher"}, "takes distances or points, and then"),
        ("silhouette", {"takes": "points"}, "takes distances,clusters"),
        (measure("lower", takes="points")(wcss), {"takes": "distances"}, "says that it takes points"),
        (measure("lower", takes="points")(wcss), {"domain": "metric"}, "its domain is euclidean"),
    ],
)
def test_bad_takes(candidate, options, message):
    with pytest.raises(InputError, match=message):
        check(candidate, **options)


@pytest.mark.parametrize(
    ("candidate", "words"),
    [
        ("single-linkage", "0,1,2 is never returned"),
        (measure("higher")(lambda d, clusters: len(clusters[0])), "never has the best score"),
    ],
)
def test_a_failure_of_richness_is_told_in_plain_words(candidate, words):
    assert words in " ".join(str(check(candidate, "richness", 3)).split())
