"""A case in which an axiom says nothing is no proof, and a parameter may range."""

import json

import numpy as np
import pytest

from axiomatics import InputError, check, clustering, measure, verify
from axiomatics.axioms import (
    DISTANCE,
    SUBSET,
    all_pairs,
    axiom,
    forall,
    implies,
    member,
    restricted,
    size,
    together,
)
from axiomatics.catalog import CATALOG
from axiomatics.cli.app import run
from axiomatics.data import score
from axiomatics.exploring import explore
from axiomatics.stability import assess
from axiomatics.system.saving import save_results

EMPTY = "not-applicable"


def verdicts(candidate, axioms, n, **params):
    return [result.verdict for result in check(candidate, axioms, n, params=params, timeout=120)]


@pytest.mark.parametrize("name", ["ratio-cut", pytest.param("normalized-cut", marks=pytest.mark.slow)])
def test_locality_ranges_over_every_k_unless_it_is_fixed(name, tmp_path):
    every, fixed = (check(name, "locality", 4, params=params, timeout=120)[0] for params in ({}, {"k": 3}))
    assert (every.verdict, every.witness.variables["k"]) == ("refuted", 3)
    assert fixed.verdict == "refuted" and "k" not in fixed.witness.variables
    save_results(tmp_path / "both.json", [every, fixed])
    assert [replay.status for replay in verify(tmp_path / "both.json")] == ["replayed"] * 2


def test_locality_is_proved_where_it_says_something():
    assert verdicts("single-linkage", "locality", [3, 4]) == [EMPTY, "proved"]
    assert verdicts("single-linkage", "locality", 4, k=range(1, 5)) == [EMPTY, EMPTY, "proved", EMPTY]
    assert verdicts(CATALOG["ratio-cut"].with_params(k=2), "locality", 4) == [EMPTY]


def test_a_refutation_in_an_empty_case_stands():
    always_two = clustering(lambda d, k=2: [i == 0 for i in range(len(d))])
    assert verdicts(always_two, "locality", 4, k=2) == ["refuted"]


def test_a_search_that_finds_nothing_in_an_empty_case_proves_nothing(brief):
    hidden = clustering(
        lambda d, k=2: CATALOG["single-linkage"](np.linalg.matrix_power(d, 1) * np.random.rand() ** 0, k)
    )
    floats = clustering(
        lambda d, k=2: CATALOG["single-linkage"](np.frombuffer(d.tobytes()).reshape(d.shape), k)
    )
    [result] = check(floats, "locality", 4, params={"k": 2})
    assert (result.verdict, result.vacuous) == (EMPTY, False)
    assert verdicts(hidden, "locality", 4, k=2) == ["unknown"]


def test_a_users_own_wording_is_as_empty():
    @axiom(of="functions")
    def local(f):
        def holds(d, s):
            closed = all_pairs(lambda i, j: implies(together(f(d), i, j), member(i, s) == member(j, s)))
            return implies(closed, restricted(f(d), s) == f(restricted(d, s), k=size(restricted(f(d), s))))

        return forall(DISTANCE, SUBSET, holds)

    assert verdicts("single-linkage", local, 4, k=[2, 3]) == [EMPTY, "proved"]


@pytest.mark.parametrize(
    ("name", "axioms", "n", "params", "expected"),
    [
        ("single-linkage", "refinement-confined", [3, 4], {}, [EMPTY, "proved"]),
        ("single-linkage", "refinement-confined", 4, {"k": 9}, ["proved"]),
        ("ward", "consistency", 3, {"k": "1..3"}, [EMPTY, "proved", EMPTY]),
        ("ward", ["k-richness", "scale-invariance", "richness"], 3, {"k": 3}, [EMPTY, EMPTY, "refuted"]),
        (
            "shortest-edges",
            ["near-richness", "weak-consistency", "scale-invariance"],
            2,
            {},
            [EMPTY, EMPTY, "proved"],
        ),
    ],
)
def test_other_axioms_are_empty_at_their_edges(name, axioms, n, params, expected):
    assert verdicts(name, axioms, n, **params) == expected


@pytest.mark.parametrize(("axiom", "k"), [("scale-invariance", 1), ("locality", 2)])
def test_a_case_that_is_empty_at_each_n_is_empty_for_every_n(axiom, k):
    [result] = check("single-linkage", axiom, "all", params={"k": k}, timeout=4)
    assert (result.verdict, result.proof) == ("not-applicable", None) and f"k = {k}" in result.reason


def test_a_k_that_counts_something_else_empties_nothing():
    @clustering
    def joins_close_pair(d, k=1):
        return [0, 0 if d[0, 1] < k * d[0, 2] else 1, 2]

    assert verdicts(joins_close_pair, "scale-invariance", 3) == ["proved"]


@pytest.mark.slow
def test_explore_takes_no_witness_that_is_local_only_at_two():
    found = explore("locality", n=4, candidates=["ratio-cut"], jobs=1, timeout=60)
    assert found.tried["ratio-cut"][0].verdict == "refuted" and found.witness.reference != "ratio-cut"
    assert explore("locality", n=3, jobs=1).results[0].verdict == EMPTY


def test_a_range_gives_each_value_its_table_its_row_and_its_file(cli, tmp_path):
    arguments = ["ratio-cut", "--axiom", "locality", "--n", 4, "--param", "k=2..3", "--timeout", 120]
    shown = cli("check", *arguments, "--save", "out").stdout
    assert shown.index("(k=2)") < shown.index(EMPTY) < shown.index("(k=3)") < shown.index("refuted")
    assert [path.name for path in (tmp_path / "out").iterdir()] == ["ratio-cut-k=3-locality-positive-n4.json"]
    results = json.loads(cli("atlas", *arguments, "--json").stdout)["results"]
    assert [(x["params"]["k"], x["verdict"]) for x in results] == [(2, EMPTY), (3, "refuted")]


def test_score_and_stability_take_a_range():
    points = [[0], [1], [2], [10], [11], [12], [20], [21], [23], [24]]
    kth = measure("lower", name="kth")(lambda d, clusters, k=1: sorted(d[0])[k])
    scores = score(points, [0] * 5 + [1] * 5, kth, params={"k": "2..3"})
    assert {name: x.value for name, x in scores.items()} == {"kth (k=2)": 2, "kth (k=3)": 10}
    found = assess(points, method="ward", params={"k": "2..3"}, samples=10, null_sets=0, jobs=1)
    assert [result.k for result in found.results] == [2, 3]


@pytest.mark.parametrize(
    ("setting", "message"),
    [
        ("k=4..2", "empty"),
        ("k=0..2", "at least 1"),
        ("k=1..999999999999", "limit of 100"),
        ("k=1.5..3", "whole"),
    ],
)
def test_a_bad_range_is_refused(setting, message):
    with pytest.raises(InputError, match=message):
        run(["check", "ward", "--param", setting])


def test_a_parameter_that_is_a_collection_keeps_its_range():
    summed = measure("higher")(lambda d, clusters, rows=(0,): sum(d[i, 2] for i in rows))
    assert verdicts(summed, "non-negativity", 3, rows=range(2)) == ["proved"]


def test_a_refutation_at_an_extreme_scale_is_explained():
    def notes(slack):
        near = clustering(lambda d: [0, 0 if d[0, 1] < d[0, 2] + slack else 1, 2])
        [result] = check(near, "scale-invariance", 3, timeout=120)
        assert result.verdict == "refuted"
        return " ".join(result.notes)

    tiny = clustering(lambda d: [0, 0 if d[0, 1] < 1e-9 else 1, 2])
    assert "tolerance" in " ".join(check(tiny, "scale-invariance", 3)[0].notes)
    assert "tolerance" in notes(1e-9) and "tolerance" not in notes(1)
