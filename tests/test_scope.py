"""Axioms on part of the inputs: distinct distances, or those on which the code returns."""

import json

import numpy as np
import pytest

from axiomatics import InputError, check, clustering, measure, verify
from axiomatics.axioms import DISTANCE, PARTITION, axiom, forall, implies, size, trivial
from axiomatics.system.saving import save_results


@clustering
def nearest_of_first(d):
    """The first point joins its nearest neighbour, or stays alone if two tie."""
    near = np.flatnonzero(d[0] == d[0, 1:].min())
    return [0 if len(near) == 1 and i in near else i for i in range(len(d))]


@measure("higher", takes=("distances", "labels"))
def needs_pairs(D, labels):
    groups = [np.flatnonzero(labels == c) for c in np.unique(labels)]
    widest = max(max(D[i, j] for i in g for j in g if i < j) for g in groups)
    return D[labels[:, None] != labels].min() / widest


def test_single_linkage_ignores_names_only_without_ties():
    tied, untied = (
        check("single-linkage", "isomorphism-invariance", 4, tie_free=x)[0] for x in (False, True)
    )
    assert (tied.verdict, untied.verdict, untied.tie_free) == ("refuted", "proved", True)


def test_a_tie_free_counterexample_has_no_ties():
    [result] = check("complete-linkage", "consistency", 4, tie_free=True)
    assert result.verdict == "refuted" and result.witness.d.distinct and result.witness.d2.distinct


def test_tie_free_richness_needs_examples_without_ties():
    @axiom(of="functions")
    def sometimes_alone(f):
        return ~forall(DISTANCE, lambda d: size(f(d)) < 3)

    verdicts = [check(nearest_of_first, sometimes_alone, 3, tie_free=x)[0].verdict for x in (False, True)]
    assert verdicts == ["proved", "refuted"]
    [rich] = check("dunn", "richness", 4, tie_free=True)
    assert rich.verdict == "proved" and all(d.distinct for d in rich.examples.values())


def test_the_proof_of_richness_for_every_n_has_ties():
    assert check("dunn", "richness", "all", tie_free=True, timeout=3)[0].verdict == "unknown"


def test_a_crash_on_a_tie_is_out_of_scope():
    quotient = measure("higher")(lambda d, clusters: float(d[0, 1]) / float(d[0, 1] - d[0, 2]))
    verdicts = [check(quotient, "scale-invariance", 3, tie_free=x)[0].verdict for x in (False, True)]
    assert verdicts == ["error", "proved"]


def test_a_crash_on_singletons_is_an_error_that_names_the_way_on():
    [result] = check(needs_pairs, "consistency", 4)
    assert result.verdict == "error" and 1 in result.witness.partition.shape
    assert any("--where-defined" in note for note in result.notes)
    assert check(needs_pairs, "consistency", 4, where_defined=True)[0].verdict == "proved"
    assert check(needs_pairs, "consistency", 3, where_defined=True)[0].verdict == "not-applicable"


def test_code_that_always_fails_is_an_error_all_the_same(brief):
    [result] = check(
        measure("higher")(lambda d, labels: labels[:, None]), "consistency", 3, where_defined=True
    )
    assert result.verdict == "error" and "TypeError" in result.reason


def test_a_saved_counterexample_keeps_its_scope(tmp_path):
    @axiom(of="measures")
    def always_defined(m):
        return forall(DISTANCE, PARTITION, lambda d, p: implies(~trivial(p), m.defined(d, p)))

    results = check(needs_pairs, always_defined, 4, where_defined=True)
    save_results(tmp_path / "w.json", results)
    assert verify(tmp_path, candidate=needs_pairs, axiom=always_defined)[0].status == "replayed"


def test_a_returned_nan_is_undefined_and_the_result_says_so():
    @measure("lower", takes=("distances", "labels"))
    def first_cluster(D, labels):
        inside = D[labels == 0][:, labels == 0]
        return inside[inside > 0].mean()

    [result] = check(first_cluster, "consistency", 4)
    assert result.verdict == "proved" and any("NaN" in note for note in result.notes)


def test_the_command_shows_the_scope(cli):
    arguments = ["check", "single-linkage", "--axiom", "isomorphism-invariance", "--n", "3", "--tie-free"]
    assert "all distinct" in cli(*arguments).stdout
    assert json.loads(cli(*arguments, "--json").stdout)["results"][0]["tie_free"] is True


def test_a_clustering_function_must_return_everywhere():
    with pytest.raises(InputError, match="--where-defined is for scores"):
        check("single-linkage", where_defined=True)
