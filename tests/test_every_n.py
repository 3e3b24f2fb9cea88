"""Proofs for every n: what is proved, what must not be, and what users are told."""

import json
from fractions import Fraction
from itertools import combinations
from pathlib import Path
from random import Random

import numpy as np
import pytest

from axiomatics import InputError, check, measure, verify
from axiomatics.all_n.proving import derive
from axiomatics.all_n.reader import Reading, building, read
from axiomatics.all_n.searching import HintSearch
from axiomatics.axioms import measures
from axiomatics.axioms.language import DISTANCE, PARTITION, axiom, forall
from axiomatics.catalog import CATALOG
from axiomatics.checking import cross_checks, every_n, general_proofs
from axiomatics.core.distances import Domain
from axiomatics.core.errors import NoGeneralProof
from axiomatics.core.results import GeneralProof
from axiomatics.derivations.behaviours import Behaviour
from axiomatics.derivations.directions import Situation
from axiomatics.derivations.formula import Head
from axiomatics.derivations.intervals import UNIT
from axiomatics.replay.runner import CandidateRunner
from axiomatics.system.saving import save_results
from axiomatics.testing import assert_proved
from tests.candidates import tricky
from tests.candidates.large_n import BREAKS, dunn
from tests.candidates.validity_indices import TRUTH

GAP_RATIO = f"{Path(__file__).parents[1] / 'examples' / 'candidates.py'}:gap_ratio"
AXIOMS = {"s": "scale-invariance", "c": "consistency", "i": "isomorphism-invariance", "r": "richness"}
DUNNS = ["dunn", *(name for name in CATALOG if name.startswith("generalized-dunn"))]
LOSSES = ["min-sum", "sum-of-pairs", "k-medoids", "k-means", "ratio-cut", "normalized-cut"]
#: All that the rules give. What is missing is false, but for the richness of most and two symmetries.
PROVED = {
    **dict.fromkeys([*DUNNS, "mcclain-rao", "gamma", "c-index", "relative-margin-own"], "scir"),
    **dict.fromkeys(["additive-margin", "additive-margin-own", "calinski-harabasz"], "si"),
    **dict.fromkeys(["relative-margin", "medoid-silhouette", "medoid-davies-bouldin"], "s"),
    **{"silhouette": "sci", "weakest-link": "sc", "normalized-k-means-loss": "si"},
    **{"davies-bouldin": "s", "xie-beni": "sci", "pbm": "i"},
    **dict.fromkeys([*LOSSES, "ward", "average-linkage", "single-linkage-scale"], "s"),
    **{"single-linkage-min-ratio": "s", "single-linkage-threshold": ""},
    **dict.fromkeys(["single-linkage", "complete-linkage", "shortest-edges"], "so"),
}
#: The true cases among the everyday indices that the rules miss.
UNPROVED = {
    **dict.fromkeys(["mcclain_rao_by_difference", "gamma_by_search", "area_under_curve"], "c"),
    **dict.fromkeys(["medoid_cost_by_argmin", "connectivity", "nearest_neighbour_agreement"], "c"),
    **{"silhouette_zero_for_singletons": "sc", "log_ratio": "s", "determinant_ratio": "s"},
}


def derived(candidate, letters):
    """Those of the axioms that the reader and the checker prove, with no cross-check behind them."""
    found = set()
    try:
        reading = read(candidate)
    except NoGeneralProof:
        return found
    for letter in letters:
        try:
            derive(candidate, AXIOMS.get(letter, "order-invariance"), reading)
        except NoGeneralProof:
            continue
        found.add(letter)
    return found


@pytest.mark.parametrize("name", PROVED)
def test_the_catalogue(name):
    assert derived(CATALOG[name], "scir" if CATALOG[name].kind.scores else "so") == set(PROVED[name])


@pytest.mark.slow
@pytest.mark.parametrize("candidate", TRUTH, ids=lambda candidate: candidate.name)
def test_everyday_indices_are_read_rightly_and_proved(candidate, monkeypatch):
    monkeypatch.setattr(cross_checks, "BUDGET", 0.05)
    found = derived(candidate, "sc")
    assert found == set(TRUTH[candidate]) - set(UNPROVED.get(candidate.name, ""))
    for formula in {derive(candidate, AXIOMS[letter]).certificate.formula for letter in found}:
        dim = 2 * candidate.takes_points
        assert cross_checks.compare(CandidateRunner(candidate), formula, Domain.POSITIVE, dim, 3)


@pytest.mark.parametrize("candidate", BREAKS, ids=lambda candidate: candidate.name)
def test_what_goes_wrong_only_beyond_200_points_is_not_proved(candidate):
    def fails(letter, n):
        random = np.random.default_rng(n)
        labels, upper = np.arange(n) % 2, np.triu(random.uniform(1, 2, (n, n)), 1)
        d, order = upper + upper.T, np.array([0, 1, *Random(n).sample(range(2, n), n - 2)])
        late = np.minimum.outer(np.arange(n), np.arange(n)) >= min(200, n - 3)
        apart = labels[:, None] != labels
        changes = {
            "s": [(2 * d, labels)],
            "c": [(d * (1 + where), labels) for where in (apart, apart & late)] + [(d / (2 - apart), labels)],
            "i": [(d[np.ix_(order, order)], labels[order])],
        }
        with np.errstate(all="ignore"):
            gains = [candidate(*changed) - candidate(d, labels) for changed in changes[letter]]
        return any(gain < -1e-9 or (letter != "c" and gain > 1e-9) for gain in gains)

    for letter in BREAKS[candidate]:
        assert not fails(letter, 40)
        assert any(fails(letter, n) for n in (*range(201, 262, 12), 257))
    assert not derived(candidate, BREAKS[candidate])


@pytest.mark.parametrize(
    "name", ["narrow_window", "aliased", "epsilon", "draws", "counts_calls", "asks_type"]
)
def test_what_goes_wrong_on_rare_inputs_is_not_proved(name):
    assert derived(getattr(tricky, name), "sc") != {"s", "c"}


def test_tempting_shortcuts_are_not_taken():
    @measure("higher")
    def lesser(d, clusters):
        w, b = d[clusters[0][0], clusters[0][-1]], d[clusters[0][0], clusters[1][0]]
        return w if w < b else b

    @measure("lower", takes="distances,labels")
    def chosen_end(d, labels):
        same = labels[:, None] == labels
        return sorted(d[same])[-1 if max(d[same]) < min(d[~same]) else 0]

    @measure("higher")
    def lopsided(d, clusters):
        return sum(d[i, j] for c in clusters if len(c) > 1 for i in c for j in range(len(d)) if i < j)

    @measure("higher")
    def with_nan(d, clusters):
        def spread(a, b):
            return np.mean([d[i, j] for i in a for j in b if len(a) < 150])

        return sum(max(0, max(spread(a, b), spread(b, a))) for a, b in combinations(clusters, 2))

    assert not derived(with_nan, "i")
    assert derived(lesser, "s") | derived(chosen_end, "c") | derived(lopsided, "i") == set()


def test_a_root_is_read_only_if_it_cannot_be_complex():
    def spread(d, labels):
        n = len(d)
        return sum((d[i, 0] ** 2 * n * (n - 1)) ** 0.5 for i in range(n)) / d.max()

    def turned(d, labels):
        return -1 if (float(200 - len(d)) ** 0.5) ** 2 == -1 else 1

    assert derived(measure("higher", takes="distances,labels")(spread), "s")
    with pytest.raises(NoGeneralProof, match="complex"):
        read(measure("higher", takes="distances,labels")(turned))


def test_total_needs_every_operation_to_be_safe():
    def total(function):
        return derive(
            measure("higher", takes="distances,labels")(function), "scale-invariance"
        ).certificate.total

    def refusing(d, labels):
        if len(d) > 500:
            raise ValueError
        return dunn(d, labels)

    assert total(dunn)
    assert not total(refusing)
    assert not total(lambda d, labels: dunn(d, labels) * np.sqrt(len(d) ** 8))
    assert not total(lambda d, labels: labels.max() * len(d) ** 8 * dunn(d, labels))
    assert not total(lambda d, labels: dunn(d, labels) / (len(d) - 500))
    assert not total(lambda d, labels: dunn(d, labels) * ([1] * 500)[len(d)])
    assert not total(lambda d, labels: dunn(d, labels) * min(1 for i in range(len(d), 500)))


@pytest.mark.parametrize(
    ("name", "strict"), [("dunn", True), ("mcclain-rao", True), ("generalized-dunn-21", False)]
)
def test_strict_richness(name, strict):
    if strict:
        assert derive(CATALOG[name], "strict-richness").planted
    else:
        with pytest.raises(NoGeneralProof, match="not shown to score worse"):
            derive(CATALOG[name], "strict-richness")


@pytest.mark.slow
def test_the_readmes_measure_has_all_four_axioms():
    results = assert_proved(GAP_RATIO, n="all")
    assert [(result.n, result.total) for result in results] == [("all", True)] * 4


def test_a_counterexample_comes_at_the_least_n_found():
    [result] = check("relative-margin", "consistency", "all")
    assert (result.verdict, result.n, result.total) == ("refuted", 3, None)


@pytest.mark.slow
def test_a_failure_at_37_points_is_found_there():
    @measure("higher", takes="distances,labels")
    def late(d, labels):
        return dunn(d, labels) + (len(d) >= 37) * d.max()

    [result] = check(late, "scale-invariance", "all", timeout=60)
    assert (result.verdict, result.n) == ("refuted", 37)


@pytest.mark.slow
def test_calinski_harabasz_fails_among_metrics_from_16_points(cli, tmp_path):
    done = cli(
        "check",
        "calinski-harabasz",
        "--axiom",
        "consistency",
        "--domain",
        "metric",
        "--json",
        "--timeout",
        90,
    )
    found = json.loads(done.stdout)
    assert done.returncode == 1
    assert [(x["n"], x["verdict"]) for x in found["results"]] == [(n, "proved") for n in (3, 4, 5)]
    assert [(x["n"], x["verdict"]) for x in found["answers"]] == [(16, "refuted")]
    (tmp_path / "all.json").write_text(done.stdout)
    assert [(x.result.n, x.status) for x in verify(tmp_path / "all.json")][-1] == (16, "replayed")


@pytest.mark.slow
def test_an_open_answer_says_what_is_known_and_changes_no_status(cli):
    reference = f"{Path(__file__).parent / 'candidates' / 'large_n.py'}:weighted"
    done = cli("check", reference, "--axiom", "consistency", "--json", "--timeout", 60)
    [answer] = json.loads(done.stdout)["answers"]
    assert (done.returncode, answer["n"], answer["verdict"]) == (0, "all", "unknown")
    assert answer["proved_for"] == [3, 4, 5] and "total" not in answer
    assert "proved for n = 3..5. No counterexample turned up" in answer["reason"]
    assert " at line " in answer["reason"]


def test_a_crash_that_is_found_is_an_error():
    @measure("higher", takes="distances,labels")
    def fragile(d, labels):
        if len(d) == 7:
            raise ValueError
        return dunn(d, labels)

    [result] = check(fragile, "scale-invariance", "all")
    assert (result.verdict, result.n) == ("error", 7)


def test_a_misread_formula_is_never_shown_as_proved(monkeypatch):
    right = read(CATALOG["dunn"])
    wrong = Reading(building.add(right.formula, building.number(Fraction(1, 1000))), right.faults, {}, {})
    monkeypatch.setattr(general_proofs, "read", lambda candidate: wrong)
    result = every_n.prove_for_every_n(CATALOG["dunn"], measures.consistency, Domain.POSITIVE)
    assert result.verdict == "unknown" and "differs from the code" in result.reason


def test_a_failure_of_the_reader_costs_only_the_general_proof(monkeypatch):
    monkeypatch.setattr(general_proofs, "read", lambda candidate: [][0])
    result = every_n.prove_for_every_n(CATALOG["dunn"], measures.consistency, Domain.POSITIVE)
    assert result.verdict == "unknown" and "IndexError" in result.reason


def test_a_generous_invariant_does_not_make_an_empty_list_look_filled():
    @measure("higher")
    def forged(d, clusters):
        nothing = []
        for _ in clusters:
            nothing = nothing[1:]
        if len(d) < 2 * len(clusters):
            return 0
        small = (nothing if len(d) < 2 * len(clusters) else []) + [1.0 for c in clusters if len(c) < 150]
        return 0 if np.mean(small) >= 0 else -1

    class Generous(HintSearch):
        def hint(self, f, where, found):
            return Behaviour(UNIT) if f.op is Head.FOLD else None

    assert Generous().infer(read(forged).formula, Situation()).claim.span.holds(-1)


def test_the_fixed_n_prover_can_overrule_a_general_proof(monkeypatch):
    monkeypatch.setitem(every_n.PROVERS, CATALOG["dunn"].kind, lambda task: GeneralProof(True))
    [result] = check("relative-margin", "consistency", "all")
    assert result.verdict == "refuted"


def test_an_axiom_is_known_by_its_formula_and_not_by_its_name():
    @axiom(of="measures", name="non-negativity")
    def bounded(m):
        return forall(DISTANCE, PARTITION, lambda d, p: m(d, p) < 10**30)

    result = every_n.prove_for_every_n(CATALOG["dunn"], bounded, Domain.POSITIVE)
    assert result.verdict == "unknown" and "only built-in axioms" in result.reason


def test_richness_is_not_claimed_among_points():
    result = every_n.prove_for_every_n(CATALOG["dunn"], measures.richness, Domain.EUCLIDEAN)
    assert result.verdict == "unknown" and "few dimensions" in result.reason


def test_all_starts_at_k():
    [result] = check("single-linkage", "order-invariance", "all", params={"k": 5})
    assert (result.verdict, result.total, result.notes) == ("proved", False, ("Here n is at least k = 5.",))


def test_bad_arguments_are_refused(tmp_path):
    with pytest.raises(InputError, match="or 'all', not 'every'"):
        check("dunn", n="every")
    with pytest.raises(InputError, match="use --certificate"):
        check("dunn", n="all", smtlib=tmp_path)


@pytest.mark.slow
def test_the_command_explains_and_saves_each_proof(cli, tmp_path):
    done = cli("check", GAP_RATIO, "--n", "all", "--explain", "--certificate", "proofs")
    assert done.returncode == 0
    assert "gap_ratio(d, C) = min between / mean within" in done.stdout
    assert "cannot fall, since its terms are distances between clusters" in done.stdout
    checked = cli("verify", *(tmp_path / "proofs").iterdir(), "--candidate", GAP_RATIO)
    assert (checked.returncode, checked.stdout.count(": checked: ")) == (0, 4)
    assert "about every n" in cli("check", "dunn", "--n", 4, "--explain").stderr


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    path = tmp_path_factory.mktemp("certificate") / "silhouette.json"
    save_results(path, check("silhouette", "consistency", "all", timeout=60))
    return path


def test_a_certificate_is_checked_and_tied_to_its_code(saved):
    assert [x.status for x in verify(saved) + verify(saved, candidate="silhouette")] == ["checked"] * 2
    [other] = verify(saved, candidate="dunn")
    assert other.status == "failed" and "another formula" in other.reason


def swap(old, new):
    def change(result):
        next(row for row in result["certificate"]["parts"] if row[0] == old)[0] = new

    return change


@pytest.mark.parametrize(
    ("change", "reason"),
    [
        (lambda result: result["certificate"].update(better="lower"), "moves the wrong way"),
        (lambda result: result["certificate"].update(hints=[]), "moves the wrong way"),
        (lambda result: result["certificate"]["hints"][0]["proofs"][0].pop(), "proof is wrong"),
        (lambda result: result["certificate"]["hints"][0].update(trend=2), "proof is wrong"),
        (lambda result: result["certificate"].update(total=False), "always returns"),
        (lambda result: result["certificate"].update(formula=10**6), "not well formed"),
        (lambda result: result.update(certificate="yes"), "not well formed"),
        (lambda result: result.update(axiom="richness"), "not what the file says"),
        (lambda result: result.update(better="lower"), "where higher is better"),
        (lambda result: result.update(domain="partitions"), "about distances"),
        (swap("sub", "add"), "formula"),
        (swap("sub", "abs"), "not a well-formed abs"),
    ],
)
def test_a_changed_certificate_is_rejected(saved, tmp_path, change, reason):
    document = json.loads(saved.read_text())
    change(document["results"][0])
    (path := tmp_path / "changed.json").write_text(json.dumps(document))
    [replay] = verify(path)
    assert replay.status == "failed" and reason in replay.reason
