"""The verdicts that the literature and arguments on paper lead us to expect."""

import pytest

from axiomatics import Verdict, check

HOLDS = None
FUNCTION_AXIOMS = (
    "scale-invariance",
    "richness",
    "consistency",
    "inner-consistency",
    "outer-consistency",
    "refinement-consistency",
)
#: The least n from 3 at which each axiom fails.
FUNCTIONS = {
    "single-linkage": (HOLDS, 3, HOLDS, HOLDS, HOLDS, HOLDS),
    "min-sum": (HOLDS, 3, HOLDS, HOLDS, HOLDS, HOLDS),
    "single-linkage-threshold": (3, HOLDS, HOLDS, HOLDS, HOLDS, HOLDS),
    "single-linkage-scale": (HOLDS, HOLDS, 3, 3, 3, 3),
    "single-linkage-min-ratio": (HOLDS, 3, 3, 3, HOLDS, HOLDS),
    "complete-linkage": (HOLDS, 3, 4, 4, HOLDS, 4),
    "average-linkage": (HOLDS, 3, 4, 4, HOLDS, 4),
    "k-means": (HOLDS, 3, 4, 4, HOLDS, 4),
    "k-medoids": (HOLDS, 3, 4, 4, HOLDS, 4),
}
MEASURE_AXIOMS = ("scale-invariance", "isomorphism-invariance", "consistency", "richness", "strict-richness")
MEASURES = {
    "relative-margin-own": (HOLDS, HOLDS, HOLDS),
    "weakest-link": (HOLDS, HOLDS, HOLDS),
    "silhouette": (HOLDS, HOLDS, HOLDS),
    "dunn": (HOLDS, HOLDS, HOLDS),
    "mcclain-rao": (HOLDS, HOLDS, HOLDS),
    "relative-margin": (3, HOLDS, 3),
    "additive-margin": (3, HOLDS, HOLDS),
    "additive-margin-own": (4, HOLDS, HOLDS),
    "c-index": (HOLDS, HOLDS, 4),
    "gamma": (HOLDS, HOLDS, 4),
    "calinski-harabasz": (5, HOLDS, HOLDS),
    "normalized-k-means-loss": (5, 4, 4),
}
each_n = pytest.mark.parametrize("n", [pytest.param(3, marks=pytest.mark.slow), 4])


def verdicts(name, axioms, n, **options):
    return {(r.axiom, r.n): str(r.verdict) for r in check(name, axioms, n, timeout=120, **options)}


def expected(axioms, failures, n):
    return {
        (axiom, n): "proved" if least is HOLDS or n < least else "refuted"
        for axiom, least in zip(axioms, failures, strict=True)
    }


@each_n
@pytest.mark.parametrize("name", FUNCTIONS)
def test_functions(name, n):
    assert verdicts(name, FUNCTION_AXIOMS, n) == expected(FUNCTION_AXIOMS, FUNCTIONS[name], n)


@each_n
@pytest.mark.parametrize("name", MEASURES)
def test_measures(name, n):
    assert verdicts(name, MEASURE_AXIOMS, n) == expected(MEASURE_AXIOMS, (HOLDS, HOLDS, *MEASURES[name]), n)


@pytest.mark.parametrize(
    ("name", "axiom", "n", "domain", "verdict"),
    [
        ("calinski-harabasz", "consistency", 5, "positive", "refuted"),
        ("normalized-k-means-loss", "consistency", 5, "positive", "refuted"),
        ("calinski-harabasz", "consistency", 5, "metric", "proved"),
        ("calinski-harabasz", "consistency", 16, "metric", "refuted"),
        pytest.param("additive-margin-own", "consistency", 4, "metric", "proved", marks=pytest.mark.slow),
        ("additive-margin-own", "consistency", 5, "metric", "refuted"),
        ("c-index", "consistency", 5, "positive", "proved"),
        ("gamma", "consistency", 5, "positive", "proved"),
        ("weakest-link", "consistency", 8, "positive", "proved"),
        pytest.param("complete-linkage", "consistency", 12, "positive", "refuted", marks=pytest.mark.slow),
        ("single-linkage", "k-richness", 4, "positive", "proved"),
        ("single-linkage", "near-richness", 4, "positive", "refuted"),
        ("single-linkage-min-ratio", "near-richness", 4, "positive", "proved"),
        ("single-linkage-scale", "richness", 2, "positive", "refuted"),
        ("shortest-edges", "weak-consistency", 4, "positive", "proved"),
        ("single-linkage-threshold", "weak-scale-invariance", 4, "positive", "proved"),
        ("single-linkage", "order-invariance", 4, "positive", "proved"),
        ("average-linkage", "order-invariance", 4, "positive", "refuted"),
        ("single-linkage-threshold", "isomorphism-invariance", 4, "positive", "proved"),
        ("single-linkage", "isomorphism-invariance", 3, "positive", "refuted"),
        ("ward", "locality", 4, "positive", "proved"),
        ("single-linkage-threshold", "locality", 4, "positive", "not-applicable"),
        ("complete-linkage", "refinement-confined", 4, "positive", "proved"),
        ("min-sum", "refinement-confined", 4, "positive", "refuted"),
        ("single-linkage-threshold", "threshold-richness", 3, "positive", "proved"),
        ("single-linkage-scale", "threshold-richness", 3, "positive", "refuted"),
        ("single-linkage", "k-threshold-richness", 4, "positive", "proved"),
        ("silhouette", "non-negativity", 3, "positive", "refuted"),
        ("c-index", "non-negativity", 4, "positive", "proved"),
        ("normalized-k-means-loss", "refinement-preferring", 3, "positive", "not-applicable"),
        ("normalized-k-means-loss", "refinement-preferring", 4, "positive", "proved"),
        ("normalized-k-means-loss", "coarsening-preferring", 4, "positive", "refuted"),
    ],
)
def test_further_cases(name, axiom, n, domain, verdict):
    assert verdicts(name, axiom, n, domain=domain) == {(axiom, n): verdict}


@pytest.mark.slow
def test_own_centres_repair_the_relative_margin():
    assert [r.verdict for r in check("relative-margin-own", timeout=120)] == [Verdict.PROVED] * 12


@pytest.mark.slow
def test_k_medoids_needs_a_tie_among_four_points_and_none_among_five():
    four, five = check("k-medoids", "consistency", (4, 5), timeout=120)
    assert (four.witness.tie_free, five.witness.tie_free) == (False, True)
    assert any("tie" in note for note in four.notes)


@pytest.mark.parametrize(
    ("name", "n"), [("relative-margin", 3), ("complete-linkage", 4), ("average-linkage", 4), ("k-means", 4)]
)
@pytest.mark.parametrize("seed", [0, pytest.param(1, marks=pytest.mark.slow)])
def test_counterexamples_can_be_checked_by_hand(name, n, seed):
    [result] = check(name, "consistency", n, seed=seed, timeout=120)
    d, d2 = result.witness.d, result.witness.d2
    assert result.witness.tie_free and d.is_metric and d2.is_metric
    assert sum(x != y for x, y in zip(d.values, d2.values)) == 1
    assert all(x.denominator == 1 and x <= 30 for x in d.values + d2.values)


@pytest.mark.slow
def test_a_seed_gives_one_counterexample():
    first, second = (check("complete-linkage", "consistency", 5, seed=7, timeout=120)[0] for _ in range(2))
    assert first.witness == second.witness
