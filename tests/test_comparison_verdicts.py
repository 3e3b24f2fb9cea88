"""Verdicts on comparison indices at a fixed n."""

import random
from itertools import permutations, product
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn import metrics

from axiomatics import InputError, Partition, Verdict, check, comparison, partitions, testing
from axiomatics.axioms import (
    DISTANCE,
    PARTITION,
    POINT,
    SUBSET,
    axiom,
    exists,
    forall,
    implies,
    refines,
    restricted,
    size,
    together,
)  # fmt: skip
from axiomatics.axioms.comparisons import constant_baseline, monotonicity, triangle_inequality
from axiomatics.catalog import CATALOG
from axiomatics.comparing.cases import cases, one_pair_a_table, table_key
from axiomatics.core.pairings import Shuffle
from axiomatics.replay.comparisons import claims

OWN = str(Path(__file__).parent / "candidates" / "indices.py") + ":"
PROVED, REFUTED, UNKNOWN = Verdict.PROVED, Verdict.REFUTED, Verdict.UNKNOWN
AXIOMS = ("maximal-agreement", "symmetry", "distance", "monotonicity", "constant-baseline")
#: The least n at which each of those axioms fails, or 0 if none up to 7. A separate program found these,
#: with 60 digits.
FAILS_FROM = {
    "rand": (0, 0, 0, 0, 3),
    "adjusted-rand": (0, 0, 4, 0, 0),
    "jaccard": (0, 0, 0, 3, 3),
    "fowlkes-mallows": (0, 0, 3, 3, 3),
    "correlation": (0, 0, 4, 0, 0),
    "nmi": (0, 0, 3, 0, 3),
    "nmi-max": (0, 0, 0, 4, 3),
    "variation-of-information": (0, 0, 0, 0, 3),
    "ami": (0, 0, 4, 6, 0),
    "f-measure": (0, 0, 3, 5, 3),
    "bcubed": (0, 0, 3, 0, 3),
    "purity": (3, 3, 3, 3, 3),
    OWN + "mirkin": (0, 0, 0, 0, 3),
    OWN + "wallace": (3, 3, 3, 3, 3),
    OWN + "dice": (0, 0, 4, 3, 3),
    OWN + "sokal_sneath": (0, 0, 4, 0, 0),
    OWN + "nmi_min": (3, 0, 3, 3, 3),
    OWN + "nmi_geometric": (0, 0, 3, 0, 3),
    OWN + "nmi_joint": (0, 0, 0, 0, 3),
    OWN + "fair_nmi": (0, 3, 3, 4, 3),
    OWN + "van_dongen": (0, 0, 0, 5, 3),
    OWN + "ari_by_table": (0, 0, 4, 0, 0),
    OWN + "ari_by_loop": (0, 0, 4, 0, 0),
    OWN + "vi_by_masks": (0, 0, 0, 0, 3),
    OWN + "purity_by_groups": (3, 3, 3, 3, 3),
}


def short(name):
    return name.removeprefix(OWN)


def one(candidate, name, n, **options):
    [result] = check(candidate, name, n, timeout=200, **options)
    return result


def index(function):
    return comparison(better="higher")(function)


def assert_known_verdicts(name, sizes):
    found = {(r.axiom, r.n): r.verdict for r in check(name, n=sizes, timeout=200)}
    least = dict(zip(AXIOMS, FAILS_FROM[name]))
    # A failure need not last as n grows, so nothing is expected above the least one.
    expected = {(x, n): REFUTED if n == least[x] else PROVED for x, n in found if n <= (least[x] or n)}
    assert {key: found[key] for key in expected} == expected
    assert set(found.values()) <= {PROVED, REFUTED}


@pytest.mark.parametrize("name", ["rand", "jaccard", "nmi-max", OWN + "fair_nmi"], ids=short)
def test_some_known_verdicts(name):
    assert_known_verdicts(name, [3, 4])


@pytest.mark.slow
@pytest.mark.parametrize("name", FAILS_FROM, ids=short)
def test_all_known_verdicts(name):
    assert_known_verdicts(name, [3, 4, 5])


def test_ami_can_fall_when_a_clustering_is_improved():
    witness = one("ami", "monotonicity", 6).witness
    a, b, c = (witness.variables[name].labels for name in "abc")
    assert [str(score) for _, score in witness.calls] == ["-7/38", "-4/21"]
    assert metrics.adjusted_mutual_info_score(a, c) < metrics.adjusted_mutual_info_score(a, b) - 0.006


def test_a_tie_refutes_monotonicity_and_not_its_weak_form():
    strict, weak = check("jaccard", ["monotonicity", "weak-monotonicity"], 3)
    assert (strict.verdict, strict.witness.tie_free, weak.verdict) == (REFUTED, False, PROVED)


def test_a_gap_that_floats_cannot_hold_is_seen():
    rand = CATALOG["rand"]
    tilted = index(lambda a, b: rand(a, b) + np.log(len(set(a))) / 10**30)
    assert one(tilted, "symmetry", 3).verdict is REFUTED
    saturated = index(lambda a, b: np.exp(-300 * (1 - rand(a, b))) + 1)
    assert one(saturated, "monotonicity", 4).verdict is PROVED


# One case stands for others only where that is justified.


def canonical(case):
    return min(tuple(p.renamed(renaming) for p in case) for renaming in permutations(range(case[0].n)))


def improves(c, b, a):
    wrong = [
        {(i, j) for i in range(a.n) for j in range(i) if p.together(i, j) != a.together(i, j)} for p in (c, b)
    ]
    return wrong[0] < wrong[1]


@pytest.mark.parametrize(
    ("claim", "fits"),
    [
        (triangle_inequality, lambda *_: True),
        (monotonicity, lambda a, b, c: not a.trivial and improves(c, b, a)),
    ],
)
def test_the_listed_cases_are_all_there_are(claim, fits):
    block = claims(claim.formula)[0]
    every = {case for case in product(partitions(4), repeat=3) if fits(*case)}
    full, few = ([tuple(map(v.get, block.variables)) for v in cases(block, 4, x)] for x in (False, True))
    assert sorted(full) == sorted(every) and len(few) < len(full) / 3
    assert set(map(canonical, few)) == set(map(canonical, every))


def test_a_shuffled_partition_goes_by_its_sizes_and_the_reference_only_if_names_do_not_matter():
    [block] = claims(constant_baseline.formula)
    assert [sum(1 for _ in cases(block, 4, invariant)) for invariant in (False, True)] == [
        (13 * 5) ** 2,
        (3 * 5) ** 2,
    ]


def test_pairs_with_one_key_differ_by_a_renaming():
    classes = {}
    for pair in product(partitions(4), repeat=2):
        assert classes.setdefault(table_key(*pair), canonical(pair)) == canonical(pair)
    assert set(map(canonical, one_pair_a_table(4))) == set(classes.values())
    assert len(set(classes.values())) == 33  # OEIS A007716


def test_a_shuffle_draws_from_every_partition_of_its_sizes():
    for shape in {p.shape for p in partitions(6)}:
        assert Shuffle(shape).members == [p for p in partitions(6) if p.shape == shape]
        assert Shuffle(shape).count == len(Shuffle(shape).members)


@pytest.mark.parametrize(
    ("name", "n"),
    [
        ("accuracy", 3),
        ("same_labels", 3),
        ("rand_of_neighbours", 3),
        ("rand_without_a_pair", 4),
        ("rand_but_for_one_input", 4),
        ("greedy_matching", 4),
    ],
)
def test_code_that_reads_names_is_not_invariant(name, n):
    assert one(OWN + name, "isomorphism-invariance", n).verdict is REFUTED


def test_a_flaw_at_one_input_is_found():
    witness = one(OWN + "rand_but_for_one_input", "symmetry", 4).witness
    assert {p.labels for p in witness.variables.values()} == {(0, 1, 2, 2), (0, 1, 0, 2)}


def test_an_axiom_can_hold_of_code_that_reads_names():
    assert one(OWN + "accuracy", "distance", 4).verdict is PROVED


def test_a_crash_at_one_input_is_an_error_whatever_the_axiom_asks():
    def brittle(a, b):
        assert not (a.max() == 0 and b[1] != b[2] and b[0] == b[2])
        return CATALOG["adjusted-rand"](a, b)

    assert one(index(brittle), "constant-baseline", 3).verdict is Verdict.ERROR


def test_two_points_leave_nothing_to_improve():
    assert one("rand", "monotonicity", 2).verdict is Verdict.NOT_APPLICABLE


def test_undefined_scores():
    result = one(OWN + "ari_unguarded", "maximal-agreement", 4)
    assert result.verdict is PROVED and "It holds where the index is defined." in result.notes
    assert "undefined for every pair" in one(index(lambda a, b: None), "symmetry", 3).reason


def test_a_proof_says_when_rounding_takes_the_real_function_elsewhere():
    def truncated(a, b):
        i, j = np.triu_indices(len(a), 1)
        x, y = a[i] == a[j], b[i] == b[j]
        return int((1 - (x & ~y).sum() / len(i) - (~x & y).sum() / len(i)) * len(i))

    a, b = np.array([0, 1, 2, 2, 2]), np.array([0, 1, 2, 1, 0])
    assert truncated(a, b) != truncated(b, a)
    result = one(index(truncated), "symmetry", 5)
    assert result.verdict is PROVED and "On floats, rounding makes it" in result.notes[0]
    assert one("nmi", "symmetry", 4).notes == ()


def test_a_proof_says_when_it_rests_on_the_numbering_of_the_clusters():
    accuracy = one(index(lambda a, b: np.mean(a == b)), "distance", 3)
    assert accuracy.verdict is PROVED and "in order of first appearance" in accuracy.notes[0]
    first_two = one(index(lambda a, b: int((a[0] == a[1]) == (b[0] == b[1]))), "symmetry", 3)
    assert (first_two.verdict, first_two.method, first_two.notes) == (PROVED, "pairs", ())


@pytest.mark.parametrize(("bound", "verdict"), [(1, PROVED), (0.5, REFUTED)])
def test_a_hypothesis_can_have_a_quantifier_of_its_own(bound, verdict):
    @axiom(of="comparisons")
    def bounded(v):
        none_above = ~exists(PARTITION, lambda p: v(p, p) > 1)
        return forall(PARTITION, PARTITION, lambda a, b: implies(none_above, v(a, b) <= bound))

    assert one("rand", bounded, 3).verdict is verdict


def test_a_crash_can_count_as_undefined():
    fragile = index(lambda a, b: CATALOG["rand"](a, b) / int(a.max() + b.max()))
    verdicts = [one(fragile, "symmetry", 3, where_defined=x).verdict for x in (False, True)]
    assert verdicts == [Verdict.ERROR, PROVED]


def test_random_code_settles_nothing():
    results = check(index(lambda a, b: random.random()), n=3)
    assert {(result.verdict, result.erratic) for result in results} == {(UNKNOWN, True)}


@pytest.mark.parametrize(("name", "claim"), [("purity", "symmetry"), ("jaccard", "monotonicity")])
def test_beyond_the_lists_there_is_a_search(name, claim):
    assert one(name, claim, 14).verdict is REFUTED


# Code that only runs on floats


def of_scikit_learn(score, claim, n):
    return one(f"sklearn.metrics:{score}", claim, n, better="higher", takes="labels,labels")


def test_rounding_refutes_nothing_and_proves_nothing():
    result = of_scikit_learn("adjusted_mutual_info_score", "symmetry", 4)
    assert result.verdict is UNKNOWN and "Every case passed" in result.reason


def test_magnified_rounding_refutes_nothing():
    *others, baseline = check(OWN + "correlation_distance", n=4, timeout=200)
    assert all("Every case passed" in result.reason for result in others) and baseline.verdict is REFUTED
    huge = index(lambda a, b: 1e12 * metrics.adjusted_rand_score(a, b))
    assert "Every case passed" in one(huge, "constant-baseline", 4).reason


def test_the_name_of_the_first_parameter_tells_the_kind():
    [result] = check(metrics.homogeneity_score, "symmetry", 3, better="higher")
    assert (result.verdict, result.takes) == (REFUTED, ("labels", "labels"))


def test_a_tie_on_floats_is_no_evidence():
    result = of_scikit_learn("fowlkes_mallows_score", "monotonicity", 3)
    assert result.verdict is UNKNOWN and "tie on floats" in result.reason and "passed" not in result.reason


def test_a_tie_of_whole_numbers_is():
    shared = index(lambda a, b: int(metrics.cluster.contingency_matrix(a, b, sparse=True).max()))
    result = one(shared, "monotonicity", 3)
    assert (result.verdict, result.witness.tie_free) == (REFUTED, False)


def test_a_clear_gap_on_floats_refutes():
    assert of_scikit_learn("adjusted_rand_score", "distance", 4).witness.tolerance is not None
    assert of_scikit_learn("fowlkes_mallows_score", "maximal-agreement", 3).verdict is REFUTED


# Users' axioms


@axiom(of="comparisons")
def refinements_are_perfect(v):
    return forall(PARTITION, PARTITION, lambda a, b: implies(refines(b, a), v(a, b) == 1))


@axiom(of="comparisons")
def reaches_zero(v):
    return forall(PARTITION, lambda a: implies(size(a) > 1, exists(PARTITION, lambda b: v(a, b) <= 0)))


@axiom(of="comparisons")
def sometimes_negative(v):
    return exists(PARTITION, PARTITION, lambda a, b: v(a, b) < 0)


@axiom(of="comparisons")
def perfect_on_parts(v):
    def holds(a, b, s):
        return implies(v(a, b) == 1, v(restricted(a, s), restricted(b, s)) == 1)

    return forall(PARTITION, PARTITION, SUBSET, holds)


@axiom(of="comparisons")
def a_shared_pair_counts(v):
    def holds(i, a, j, b):
        return implies((i != j) & together(a, i, j) & together(b, i, j), v(a, b) > 0)

    return forall(POINT, PARTITION, POINT, PARTITION, holds)


@pytest.mark.parametrize(
    ("claim", "holds_of", "fails_of"),
    [
        (refinements_are_perfect, "purity", "rand"),
        (reaches_zero, "jaccard", "purity"),
        (sometimes_negative, "adjusted-rand", "rand"),
        (perfect_on_parts, "rand", OWN + "rand_of_neighbours"),
        (a_shared_pair_counts, "jaccard", "adjusted-rand"),
    ],
    ids=lambda x: getattr(x, "name", None) or short(x),
)
def test_an_axiom_of_ones_own(claim, holds_of, fails_of):
    assert [one(name, claim, 4).verdict for name in (holds_of, fails_of)] == [PROVED, REFUTED]


def test_an_axiom_for_comparisons_has_no_distances():
    with pytest.raises(InputError, match="d ranges over DISTANCE"):
        axiom(of="comparisons")(lambda v: forall(DISTANCE, lambda d: True))


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"domain": "metric"}, "is partitions, not metric"),
        ({"tie_free": True}, "--tie-free do not apply"),
        ({"dim": 2}, "--dim goes with"),
        ({"data": np.eye(3), "n": None}, "score --against"),
        ({"axioms": "richness"}, "does not apply to a comparison"),
        ({"takes": "points,labels"}, "takes labels, and then labels"),
    ],
)
def test_options_that_do_not_fit(options, message):
    with pytest.raises(InputError, match=message):
        check("rand", **options)


# For libraries' test suites


@given(st.data())
def test_drawn_improvements_are_improvements(data):
    a, b = data.draw(testing.label_pairs().filter(lambda pair: list(pair[0]) != list(pair[1])))
    assert improves(*map(Partition, (data.draw(testing.improvements(a, b)), b, a)))


def test_assertions_show_the_counterexample():
    testing.assert_proved("rand", "distance", 4)
    testing.assert_not_refuted(metrics.rand_score, "symmetry", 3, better="higher", takes="labels,labels")
    with pytest.raises(AssertionError, match="contingency table"):
        testing.assert_not_refuted("purity", "symmetry", 3)
