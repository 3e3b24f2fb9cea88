"""`explore` finds the known theorems by itself, and calls nothing impossible or possible without a proof."""

import json
import re
import shlex
from collections import defaultdict
from dataclasses import replace
from fractions import Fraction
from functools import partial
from itertools import chain, combinations
from pathlib import Path

import distributed
import pytest

from axiomatics import InputError, Verdict, clustering
from axiomatics.axioms import DISTANCE, all_pairs, axiom, exists, forall, implies, size, together
from axiomatics.axioms.registry import find_axiom
from axiomatics.catalog import CATALOG
from axiomatics.cli.app import run
from axiomatics.core.candidates import Kind
from axiomatics.exploring import api, explore, ground_terms, refuting, sweep, synthesis
from axiomatics.exploring.question import Question
from axiomatics.exploring.refuting import Refutation, VainSearch
from axiomatics.exploring.witnesses import entrants
from axiomatics.logic import prove
from axiomatics.reports.exploring import exploration_report, map_report
from axiomatics.reports.markdown import render
from axiomatics.workers import run_tasks

KLEINBERG = ("scale-invariance", "richness")


def refute(*arguments, **options):
    """In a process of its own, as `explore` runs it. What it allocates would slow every later fork."""
    [(_, found)] = run_tasks([partial(refuting.refute, *arguments, **options)])
    return found


def posed(names, n, kind=Kind.FUNCTION):
    return [find_axiom(name, kind) for name in names], Question(kind, n, 2, 20)


@pytest.fixture
def few_candidates(monkeypatch):
    """Most of the catalogue would only take time."""

    def keep(*names):
        def some(*arguments):
            return [x for x in entrants(*arguments) if x.reference in names or x.reference not in CATALOG]

        monkeypatch.setattr(api, "entrants", some)

    return keep


@pytest.mark.parametrize("n", [3, 4])
@pytest.mark.parametrize("third", ["", "refinement-", "inner-", "outer-"])
def test_kleinbergs_theorem_and_its_variants(third, n):
    found = refute(*posed([*KLEINBERG, f"{third}consistency"], n), minimise=n == 3)
    assert (found.core, found.instances, found.steps[-1].text) == ((0, 1, 2), 4, "contradiction")


def test_the_core_is_cut_down():
    found = explore("consistency", *KLEINBERG, "locality", n=2)
    assert [x.name for x in found.core] == list(KLEINBERG) and found.refutation.minimal
    assert sorted(found.refutation.assumes) == sorted(KLEINBERG)


def test_the_manual(examples_in):
    exec(examples_in("explore.md"), {})


def test_names_play_no_part():
    axioms, question = posed([*KLEINBERG, "consistency"], 3)
    shuffled = [replace(x, name=y.name) for x, y in zip(axioms, axioms[1:] + axioms[:1])]
    proofs = [refute(chosen, question, minimise=False) for chosen in (axioms, shuffled)]
    assert [step.text for step in proofs[0].steps[3:]] == [step.text for step in proofs[1].steps[3:]]
    impostor = replace(find_axiom("weak-consistency", Kind.FUNCTION), name="consistency")
    assert isinstance(refute([*axioms[:2], impostor], question), VainSearch)


@axiom(of="functions")
def joins_near_points(f):
    return forall(DISTANCE, lambda d: all_pairs(lambda i, j: implies(d[i, j] <= 1, together(f(d), i, j))))


@axiom(of="functions")
def splits_far_points(f):
    return forall(DISTANCE, lambda d: implies(all_pairs(lambda i, j: d[i, j] >= 2.5), size(f(d)) > 1))


@axiom(of="functions")
def gives_k_clusters(f):
    return forall(DISTANCE, lambda d: size(f(d)) == f.k)


@pytest.mark.parametrize(
    "names",
    [
        ["scale-invariance", "near-richness", "consistency"],
        ["scale-invariance", "threshold-richness"],
        ["scale-invariance", "k-richness", "consistency", "isomorphism-invariance"],
        ["scale-invariance", joins_near_points, splits_far_points],
        [gives_k_clusters, "isomorphism-invariance"],
    ],
)
def test_other_theorems(names):
    assert refute(*posed(names, 3), minimise=False).core == tuple(range(len(names)))


def test_no_measure_is_rich_and_prefers_refinements(cli, tmp_path):
    done = cli("explore", "richness", "refinement-preferring", "--n", 4, "--json", "--save", "found.py")
    data = json.loads(done.stdout)
    assert (done.returncode, data["verdict"], data["for"]) == (0, "impossible", "measures")
    (result,) = prove(tmp_path / "found.py", solver="cvc5")
    assert result.verdict is Verdict.PROVED and sorted(result.assumes) == sorted(data["core"])
    assert isinstance(refute(*posed(data["core"], 3, Kind.MEASURE)), VainSearch)


def test_what_holds_only_in_the_samples_is_not_reported(monkeypatch):
    """If every witness of richness is drawn alike, richness seems to contradict itself."""
    monkeypatch.setattr(ground_terms, "_SPREADS", [[1]] * 4)
    found = refute(*posed(["richness"], 3))
    assert isinstance(found, VainSearch) and found.rejected == found.stages


def proved_in_the_atlas(kind):
    """For each candidate, the axioms that the tables of the manual show proved at n = 3."""
    page = (Path(__file__).parents[1] / "docs/results/atlas.md").read_text().partition("over points")[0]
    proved, header = defaultdict(set), []
    for line in re.findall(r"^\| (.*) \|$", page, re.MULTILINE):
        name, *cells = line.split(" | ")
        if name in list(Kind):
            header = [cell.replace(" ", "-") for cell in cells] if name == kind else []
        for axiom_name, cell in zip(header, cells):
            proved[name] |= {axiom_name} if re.search(r"✓\s(3|all)", cell) else set()
    assert len(proved) > sum(x.kind is kind and not x.takes_points for x in CATALOG.values())
    return set(map(frozenset, proved.values()))


@pytest.mark.parametrize("kind", [Kind.MEASURE, pytest.param(Kind.FUNCTION, marks=pytest.mark.slow)])
def test_no_set_with_a_witness_in_the_atlas_is_impossible(kind):
    """The search is given all that each candidate is proved to have, and so every subset of that."""
    proved = proved_in_the_atlas(kind)
    greatest = [names for names in proved if not any(names < other for other in proved)]
    assert set().union(*greatest) >= {"scale-invariance", "richness", "consistency"}
    for names in greatest:
        assert not isinstance(refute(*posed(sorted(names), 3, kind)), Refutation), names


@pytest.mark.parametrize(
    "names",
    [[*KLEINBERG, "weak-consistency"], ["scale-invariance", "near-richness", "refinement-consistency"]],
)
def test_a_witness_is_confirmed_by_the_command_that_is_shown(names):
    report = run(["explore", *names, "--n", "3"])
    assert report.data["verdict"] == "possible"
    again = run(shlex.split(list(report.blocks)[-1].text[-1].text)[1:])
    assert [(x["candidate"], x["verdict"]) for x in again.data["results"]] == [
        (report.data["witness"], "proved")
    ] * 3


@pytest.mark.slow
def test_z3_solves_for_a_member_of_the_family(few_candidates):
    few_candidates()
    found = explore(joins_near_points, splits_far_points, "consistency", n=3)
    assert found.witness.params.keys() == {"r"} and 1 <= found.witness.params["r"] < 2.5
    found = explore("coarsening-preferring", "non-negativity", n=4)
    params = found.witness.params
    assert params["per_cluster"] < 0 <= params["offset"] + 3 * params["per_cluster"]


def test_the_family_is_not_limited_to_plain_numbers():
    @axiom(of="functions")
    def cuts_at_seven_thirds(f):
        def whole(d):
            return size(f(d)) == 1

        below = forall(DISTANCE, lambda d: implies(all_pairs(lambda i, j: 3 * d[i, j] <= 7), whole(d)))
        return below & exists(DISTANCE, lambda d: ~whole(d))

    found = synthesis.synthesise(
        [cuts_at_seven_thirds, *posed(["consistency"], 3)[0]], [0, 1], posed([], 3)[1]
    )
    assert found.params["r"] >= Fraction(7, 3)


def test_the_users_candidate_comes_first_and_must_be_proved(few_candidates, brief):
    few_candidates("single-linkage")

    @clustering
    def one_cluster(d):
        return [0] * len(d)

    @clustering
    def opaque(d):
        return [0 * hash(d[0, 1])] * len(d)

    assert explore("consistency", n=3, candidates=[one_cluster]).witness.candidate is one_cluster
    found = explore("consistency", n=3, candidates=[opaque])
    assert found.witness.reference == "single-linkage" and found.tried["opaque"][0].verdict is Verdict.UNKNOWN


def test_k_goes_to_the_proof_and_to_the_witness(few_candidates):
    few_candidates("single-linkage")
    assert explore("k-richness", "consistency", n=4, k=3).witness.params == {"k": 3}
    names = (gives_k_clusters, "isomorphism-invariance")
    assert "hypothesis: k = 2" in explore(*names, n=3, k=2).refutation.assumes
    assert explore(*names, n=3, k=3).verdict == "possible"


def test_a_satisfiable_instance_is_not_enough(few_candidates, monkeypatch):
    """These are impossible, but only by induction on the number of doublings."""
    few_candidates("single-linkage")
    monkeypatch.setattr(synthesis, "MOST_PROPOSALS", 1)
    doubling = axiom(of="functions", name="doubling")(lambda f: forall(DISTANCE, lambda d: f(2 * d) == f(d)))
    report = exploration_report(explore(doubling, "richness", "consistency", n=3), [], [])
    assert report.data["verdict"] == "unknown" and "core" not in report.data and "witness" not in report.data
    assert report.data["tried"]["candidates"] == {"single-linkage": "richness: refuted"}
    assert report.data["tried"]["search"]["instances"] > 100 and "--candidate" in render(report.blocks)


SWEPT = (*KLEINBERG, "consistency", "weak-consistency", "order-invariance")
WITNESSES = ("single-linkage", "single-linkage-threshold", "shortest-edges")


def test_a_sweep_gives_each_set_one_verdict(few_candidates):
    few_candidates(*WITNESSES)
    report = map_report(sweep(*SWEPT, n=3), [])
    data = report.data
    assert data["implications"] == [
        ["consistency", "weak-consistency"],
        ["order-invariance", "scale-invariance"],
    ]
    theorem = [*KLEINBERG, "consistency"]
    assert [(x["axioms"], x["core"]) for x in data["impossible"]] == [
        (theorem, theorem),
        (["richness", "consistency", "order-invariance"], theorem),
    ]
    assert {x["witness"] for x in data["possible"]} == set(WITNESSES) and data["open"] == []
    for names in map(set, chain.from_iterable(combinations(SWEPT, count) for count in range(6))):
        impossible = any(names >= set(x["axioms"]) for x in data["impossible"])
        assert impossible != any(names <= set(x["axioms"]) for x in data["possible"])
    assert data["counts"] == {"impossible": 6, "possible": 26, "unknown": 0}
    assert "Maximal possible sets" in render(report.blocks)


@pytest.mark.slow
def test_a_sweep_says_what_is_open(few_candidates, monkeypatch):
    few_candidates("single-linkage")
    monkeypatch.setattr(synthesis, "MOST_PROPOSALS", 0)
    data = map_report(sweep(*KLEINBERG, "consistency", n=3), []).data
    assert data["open"] == [["richness"]] and data["greatest_open"] == [
        list(KLEINBERG),
        ["richness", "consistency"],
    ]
    assert [(x["axioms"], x["minimal"]) for x in data["impossible"]] == [([*KLEINBERG, "consistency"], False)]


@pytest.mark.slow
def test_a_sweep_on_a_cluster(few_candidates):
    few_candidates("single-linkage", "single-linkage-threshold")
    options = {
        "host": "127.0.0.1",
        "dashboard_address": "127.0.0.1:0",
        "scheduler_kwargs": {"dashboard": False},
    }
    with distributed.LocalCluster(n_workers=1, threads_per_worker=2, silence_logs=60, **options) as cluster:
        found = sweep(*KLEINBERG, n=2, scheduler=cluster.scheduler_address)
    assert found.counts == {"impossible": 1, "possible": 3, "unknown": 0}


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("", "at least one axiom"),
        ("richnes", "Did you mean 'richness'"),
        ("richness --n 8", "limit of 7"),
        ("richness --n 3 --k 4", "from 1 to n"),
        ("richness --for measures --n 2", "no non-trivial partition"),
        ("locality non-negativity", "does not apply to a measure"),
        ("richness --for things", "unknown kind"),
        ("richness --candidate dunn", "is not a function"),
        ("richness --timeout 0", "time limit"),
        ("--sweep --save all.py", "a folder"),
        ("richness --save mine.py", "would overwrite"),
    ],
)
def test_bad_requests(arguments, message, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "mine.py").write_text("precious = 1\n")
    with pytest.raises(InputError, match=message):
        run(["explore", *arguments.split()])
