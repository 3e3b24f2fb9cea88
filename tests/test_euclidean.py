"""The Euclidean domain: exact squares, witnesses made of points, and which proofs carry over."""

import json
from fractions import Fraction
from itertools import combinations

import numpy as np
import pytest
from hypothesis import given
from scipy.spatial.distance import pdist

from axiomatics import InputError, Partition, check, clustering, measure, verify
from axiomatics.axioms.evaluation import evaluator
from axiomatics.axioms.language import DISTANCE, PARTITION, axiom, exists, forall, size, transformation
from axiomatics.axioms.terms import Term
from axiomatics.catalog import CATALOG
from axiomatics.core.points import Placement
from axiomatics.replay.runner import CandidateRunner
from axiomatics.search.generators import placements
from axiomatics.system.saving import load_results, save_results


@given(placements(5, 3))
def test_distances_are_scipys(d):
    assert np.array(d.values, float) == pytest.approx(pdist(np.array(d.points, float)), rel=1e-15)


def test_a_transformation_is_judged_on_squares_where_floats_see_no_change():
    d, e, p = (Term("var", sort) for sort in (DISTANCE, DISTANCE, PARTITION))
    allowed = evaluator(transformation(d, e, p), 2, CandidateRunner(CATALOG["single-linkage"]))
    near, far = (Placement([(0, 0), (2**40, y)]) for y in (1, 2))
    assert near.values == far.values
    assert allowed({d: far, e: near, p: Partition("aa")})
    assert not allowed({d: near, e: far, p: Partition("aa")})


@pytest.fixture(scope="module")
def refuted():
    return check("relative-margin", "consistency", 3, dim=2)[0]


def test_a_witness_is_small_points_before_and_after(refuted):
    witness = refuted.witness
    before, after = (np.array(points) for points in (witness.points, witness.points2))
    assert before.shape == after.shape == (3, 2)
    assert all(x.denominator == 1 and 0 <= x <= 12 for x in (*before.flat, *after.flat))
    for i, j in combinations(range(3), 2):
        growth = sum((after[i] - after[j]) ** 2) - sum((before[i] - before[j]) ** 2)
        assert growth <= 0 if witness.partition.together(i, j) else growth >= 0
    assert witness.value2 > witness.value


def test_a_saved_witness_replays_until_it_is_altered(refuted, tmp_path):
    save_results(file := tmp_path / "w.json", [refuted])
    assert load_results(file)[0].witness == refuted.witness and verify(file)[0].status == "replayed"
    document = json.loads(file.read_text())
    witness = document["results"][0]["witness"]
    assert "d" not in witness
    witness["points2"] = [[str(2 * Fraction(x)) for x in point] for point in witness["points"]]
    file.write_text(json.dumps(document))
    assert "hypothesis does not hold" in verify(file)[0].reason


def test_a_matrix_is_no_euclidean_witness(tmp_path):
    save_results(file := tmp_path / "w.json", check("relative-margin", "consistency", 3))
    file.write_text(file.read_text().replace('"positive"', '"euclidean"'))
    assert "not in the euclidean domain" in verify(file)[0].reason


def test_proofs_and_failures_of_richness_carry_over():
    results = check("single-linkage", ["consistency", "richness", "k-richness"], 4, domain="euclidean")
    assert [result.verdict for result in results] == ["proved", "refuted", "proved"]
    assert "all metrics" in results[0].notes[0]
    for partition, d in results[2].examples.items():
        assert d.dim == 2 and Partition(CATALOG["single-linkage"](np.array(d.matrix, float))) == partition


@clustering
def splits_fat_triangles(d):
    """On a line, the longest of three distances is the sum of the others."""
    a, b, c = sorted([d[0, 1], d[0, 2], d[1, 2]])
    return [0, 1, 2] if 4 * c < 3 * (a + b) else [0, 0, 0]


@axiom(of="functions")
def sometimes_splits(f):
    return exists(DISTANCE, lambda d: size(f(d)) > 1)


@axiom(of="functions")
def never_splits(f):
    return forall(DISTANCE, lambda d: size(f(d)) == 1)


@pytest.mark.parametrize(("dim", "verdicts"), [(1, ["refuted", "proved"]), (2, ["proved", "refuted"])])
def test_an_input_among_metrics_does_not_carry_over(dim, verdicts, brief):
    results = check(splits_fat_triangles, [sometimes_splits, never_splits], 3, dim=dim)
    assert [result.verdict for result in results] == verdicts


def test_a_crash_on_a_metric_that_is_not_euclidean_is_no_error(brief):
    @measure("higher")
    def fails_off_the_line(d, clusters):
        a, _, c = sorted([d[0, 1], d[0, 2], d[1, 2]])
        return 1 / (c - a)

    assert check(fails_off_the_line, "non-negativity", 3, domain="metric")[0].verdict == "error"
    [on_a_line] = check(fails_off_the_line, "non-negativity", 3, dim=1)
    assert on_a_line.verdict == "proved"
    assert not any("any dimension" in note for note in on_a_line.notes)
    assert any("any dimension" in note for note in check("dunn", "consistency", 3, dim=1)[0].notes)


def test_rounded_roots_do_not_refute_an_identity_of_the_plane():
    @clustering
    def by_pythagoras(d):
        return [0, 0, 1] if d[0, 1] ** 2 + d[0, 2] ** 2 == d[1, 2] ** 2 else [0, 1, 1]

    @axiom(of="functions")
    def ignores_tripling(f):
        return forall(DISTANCE, lambda d: f(3 * d) == f(d))

    assert check(by_pythagoras, ignores_tripling, 3, dim=2)[0].verdict == "proved"


@pytest.mark.parametrize(
    ("options", "message"),
    [({"dim": 0}, "from 1"), ({"dim": 10**6}, "limit"), ({"dim": 2, "domain": "metric"}, "goes with")],
)
def test_bad_usage(options, message):
    with pytest.raises(InputError, match=message):
        check("silhouette", **options)
