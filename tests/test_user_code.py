"""Verdicts on code that is not in the catalogue."""

import re
from fractions import Fraction
from pathlib import Path

import numpy as np
import pytest

from axiomatics import Partition, Verdict, check, clustering, measure
from axiomatics.axioms import DISTANCE, PARTITION, axiom, exists, forall, implies
from axiomatics.catalog import CATALOG
from axiomatics.catalog.combinators import max_over_subsets, mean_over_subsets, min_over_subsets
from axiomatics.core.distances import Distances
from axiomatics.replay.runner import Call, CandidateRunner

ORDINARY = Path(__file__).parent / "candidates" / "ordinary.py"
TRICKY = ORDINARY.with_name("tricky.py")


def one(candidate, axiom="consistency", n=4, **options):
    [result] = check(candidate, axiom, n, **{"timeout": 120, **options})
    return result


@pytest.mark.parametrize(
    "name",
    [
        "loop_silhouette",
        pytest.param("piecewise_silhouette", marks=pytest.mark.slow),
        "slices",
        "masks",
        "running_extremes",
        "medians",
        pytest.param("quartiles", marks=pytest.mark.slow),
    ],
)
def test_ordinary_measures_have_all_four_axioms_proved(name):
    assert [r.verdict for r in check(f"{ORDINARY}:{name}", n=4, timeout=120)] == [Verdict.PROVED] * 4


@pytest.mark.parametrize(
    ("name", "n"),
    [
        ("kruskal", 4),
        pytest.param("kruskal_without_break", 5, marks=pytest.mark.slow),
        pytest.param("kruskal_by_argsort", 4, marks=pytest.mark.slow),
        ("kruskal_by_heap", 3),
    ],
)
def test_kruskal_has_two_of_kleinbergs_axioms(name, n):
    verdicts = {r.axiom: r.verdict for r in check(f"{ORDINARY}:{name}", n=n, timeout=120)}
    assert verdicts == {"scale-invariance": "proved", "richness": "refuted", "consistency": "proved"}


@pytest.mark.parametrize("name", ["loop_silhouette", "slices", "medians"])
def test_measures_that_ignore_names_are_proved_among_more_points(name):
    assert one(f"{ORDINARY}:{name}", n=7).verdict is Verdict.PROVED


@pytest.mark.parametrize(
    ("name", "n"),
    [
        ("narrow_window", 4),
        ("one_partition", 4),
        pytest.param("one_partition_of_six", 6, marks=pytest.mark.slow),
        pytest.param("interleaved", 6, marks=pytest.mark.slow),
        ("gap_of_none", 4),
        ("aliased", 4),
        ("catches_conversion", 3),
        ("asks_identity", 3),
        ("catches_division", 3),
    ],
)
def test_rare_violations_are_found(name, n):
    result = one(f"{TRICKY}:{name}", n=n)
    assert result.verdict is Verdict.REFUTED
    assert result.witness.value2 < result.witness.value


def test_the_window_is_hit_exactly():
    witness = one(f"{TRICKY}:narrow_window").witness
    within = max(witness.d2[i, j] for c in witness.partition.clusters for i in c for j in c)
    between = min(
        witness.d2[i, j] for i in range(4) for j in range(4) if not witness.partition.together(i, j)
    )
    assert Fraction("3.141592") < between / within < Fraction("3.141593")


def test_a_narrow_dip_among_metrics_is_found_and_one_outside_them_is_no_failure():
    def dip_at(ratio):
        @measure(better="higher")
        def dip(d, clusters):
            within = max(d[i, j] for c in clusters for i in c for j in c)
            between = max(d[i, j] for i in clusters[0] for j in clusters[1])
            return between / within - max(0, 1e-6 - abs(between / within - ratio)) * 5

        return dip

    # No metric has a between distance under half the within distance for both of its ends.
    assert one(dip_at(0.51), n=3, domain="metric").verdict is Verdict.REFUTED
    assert one(dip_at(0.49), n=3, domain="metric").verdict is Verdict.PROVED
    assert one(dip_at(0.49), n=3).verdict is Verdict.REFUTED


def test_a_guard_of_a_billionth_breaks_scale_invariance():
    assert one(f"{TRICKY}:epsilon", "scale-invariance").verdict is Verdict.REFUTED


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("asks_type", "type"),
        ("hashes", "hashes"),
        ("reads_text", "text"),
        ("draws", "random"),
        ("reads_clock", "time"),
        ("counts_calls", "state"),
        ("sometimes_loops", ""),
        ("always_loops", "return"),
    ],
)
def test_code_that_hides_is_unknown_and_the_reason_is_given(name, cause, brief):
    result = one(f"{TRICKY}:{name}", n=3, timeout=1.5 if "loops" in name else 120)
    assert result.verdict is Verdict.UNKNOWN
    assert cause in result.reason


@pytest.mark.parametrize("bits", [np.random.MT19937, np.random.PCG64])
def test_a_draw_from_numpys_global_generator_is_noticed(bits):
    runner = CandidateRunner(measure("higher")(lambda d, clusters: np.random.rand() if d[0, 1] == 2 else 1))
    usual = np.random.get_bit_generator()
    np.random.set_bit_generator(bits(0))
    try:
        for first in (1, 2, 2):
            runner.erratic = False
            runner.on_floats(Call(Distances([first, 1, 1]), Partition([0, 0, 1])))
            assert runner.erratic == (first == 2)
    finally:
        np.random.set_bit_generator(usual)


def test_a_divisor_that_can_be_zero_is_an_error_with_that_input():
    result = one(f"{TRICKY}:can_divide_by_zero")
    assert result.verdict is Verdict.ERROR
    assert "divides by zero" in result.reason
    assert result.witness.d[0, 1] == 555555


def test_a_measure_defined_nowhere_is_an_error():
    assert one(f"{TRICKY}:nowhere_defined").verdict is Verdict.ERROR


def test_a_proof_where_defined_says_so():
    result = one("gamma")
    assert result.verdict is Verdict.PROVED
    assert any("where defined" in note for note in result.notes)


def test_literals_and_quotients_are_exact():
    @measure(better="higher")
    def nought(d, clusters):
        return (0.1 + 0.2 - 0.3) * d[0, 1] + (1 - 1 / 3 - 2 / 3) * d[0, 2]

    assert one(nought, "scale-invariance").verdict is Verdict.PROVED


def test_richness_is_proved_by_examples_even_of_code_that_is_not_followed():
    @clustering
    def near(d):
        linked = np.linalg.matrix_power(np.asarray(d, dtype=float) <= 1, len(d))
        return linked.argmax(axis=1)

    result = one(near, "richness")
    assert result.verdict is Verdict.PROVED
    assert len(result.examples) == 15
    assert all(list(p.labels) == list(type(p)(near(d.matrix)).labels) for p, d in result.examples.items())


def test_one_example_serves_a_shape_only_if_names_are_proved_not_to_matter():
    @measure(better="higher")
    def shuns_one(d, clusters):
        return int(clusters != [[0, 1, 2, 3, 5], [4]])

    honest, shunning = one("dunn", "strict-richness", n=6), one(shuns_one, "richness", n=6)
    assert honest.verdict is Verdict.PROVED
    assert len({p.shape for p in honest.examples}) == len(honest.examples) == 9
    assert shunning.verdict is Verdict.REFUTED
    assert str(shunning.witness.partition) == "0,1,2,3,5|4"


def test_the_failure_of_a_for_all_there_exists_axiom_shows_its_distances():
    @axiom(of="measures")
    def improvable(m):
        def can_gain(d, p):
            return implies(m.defined(d, p), exists(DISTANCE, lambda e: m.merit(e, p) > m.merit(d, p)))

        return forall(DISTANCE, PARTITION, can_gain)

    @measure(better="higher")
    def capped(d, clusters):
        return min(d[0, 1], 5)

    result = one(capped, improvable, n=3)
    assert result.verdict is Verdict.REFUTED
    assert Fraction(re.search(r"It fails at .*?\(([\d/]+),", " ".join(result.notes))[1]) >= 5


def test_a_name_from_the_catalogue_earns_nothing():
    impostor = measure(better="lower", name="dunn")(CATALOG["dunn"].function)
    copy = measure(better="higher", name="mine")(CATALOG["dunn"].function)
    assert (one(impostor).verdict, one(copy).verdict) == (Verdict.REFUTED, Verdict.PROVED)


def test_a_decorated_candidate_takes_plain_lists():
    assert CATALOG["dunn"]([[0, 1, 4], [1, 0, 6], [4, 6, 0]], [[0, 1], [2]]) == 4


@pytest.mark.parametrize("combinator", [min_over_subsets, max_over_subsets, mean_over_subsets])
def test_combinators_keep_consistency_and_its_failure(combinator):
    assert one(combinator(CATALOG["dunn"])).verdict is Verdict.PROVED
    assert one(combinator(CATALOG["relative-margin"])).verdict is Verdict.REFUTED
