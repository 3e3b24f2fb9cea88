"""Counterexamples for comparison indices: shown, saved, replayed, drawn, tabulated and cited."""

import json
from pathlib import Path

import pytest

from axiomatics import InputError, check, comparison, verify
from axiomatics.atlas.cells import plan_atlas
from axiomatics.axioms import PARTITION, axiom, exists
from axiomatics.reports.figures import save_figure, witness_figure
from axiomatics.system.saving import load_results, save_results

OWN = str(Path(__file__).parent / "candidates" / "indices.py") + ":"
FAILURES = [
    ("purity", "maximal-agreement", 3),
    ("nmi", "distance", 3),
    ("jaccard", "monotonicity", 3),
    ("variation-of-information", "constant-baseline", 4),
    (OWN + "accuracy", "isomorphism-invariance", 3),
    (OWN + "same_labels", "isomorphism-invariance", 3),
    ("purity", "symmetry", 12),
]


@pytest.fixture
def saved(tmp_path):
    def save(*arguments, **options):
        save_results(tmp_path / "saved.json", check(*arguments, **options))
        return tmp_path / "saved.json"

    return save


@pytest.mark.parametrize(("name", "claim", "n"), FAILURES, ids=lambda x: str(x).removeprefix(OWN))
def test_a_counterexample_is_shown_saved_replayed_and_drawn(tmp_path, name, claim, n):
    results = check(name, claim, n)
    assert "contingency table" in str(results) and "The axiom asks that" in str(results)
    save_results(file := tmp_path / "saved.json", results)
    [again] = load_results(file)
    assert (again.witness, again.witness.calls) == (results[0].witness, results[0].witness.calls)
    assert [replay.status for replay in verify(file, candidate=name)] == ["replayed"]
    save_figure(witness_figure(again), tmp_path / "figure.svg")
    assert "<svg" in (tmp_path / "figure.svg").read_text()


def test_the_demand_is_turned_round_where_lower_is_better():
    [result] = check(OWN + "van_dongen", "monotonicity", 5)
    assert result.notes == ("The axiom asks that v(a, c) < v(a, b).",)


def test_a_witness_on_floats_replays_with_the_inputs_that_it_records(saved):
    name = "sklearn.metrics:normalized_mutual_info_score"
    file = saved(name, "distance", 3, better="higher", takes="labels,labels")
    assert [replay.status for replay in verify(file, candidate=name)] == ["replayed"]
    assert [replay.status for replay in verify(file, candidate="nmi-max")] == ["failed"]


@pytest.mark.parametrize(
    ("change", "reason"),
    [
        (lambda w: w["calls"][0].update(value="1/7"), "but the file says 1/7"),
        (lambda w: w["variables"].update(b=w["variables"]["a"]), "the axiom holds"),
        (lambda w: w["variables"].update(b=[[0, 1]]), "not those of the axiom"),
        (lambda w: w["variables"].pop("c"), "not those of the axiom"),
        (lambda w: w.update(tie_free=True), "marked tie-free"),
    ],
)
def test_a_forged_witness_does_not_replay(saved, change, reason):
    file = saved("jaccard", "monotonicity", 3)
    document = json.loads(file.read_text())
    change(document["results"][0]["witness"])
    file.write_text(json.dumps(document))
    [replay] = verify(file)
    assert replay.status == "failed" and reason in replay.reason


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda r: r["witness"]["calls"][0].update(contingency_table=[[3]]), "is not the one given"),
        (lambda r: r["witness"]["calls"][0].update(a=7), "does not compare two partitions"),
        (lambda r: r["witness"]["variables"].update(a={"labels": [0, 5, 5]}), "none left out"),
        (lambda r: r.update(domain="metric"), "no results in the domain"),
    ],
)
def test_a_malformed_witness_is_refused(saved, change, message):
    file = saved("jaccard", "monotonicity", 3)
    document = json.loads(file.read_text())
    change(document["results"][0])
    file.write_text(json.dumps(document))
    with pytest.raises(InputError, match=message):
        verify(file)


def test_a_claim_with_no_variables_replays_by_trying_every_case(saved):
    negative = axiom(of="comparisons")(lambda v: exists(PARTITION, PARTITION, lambda a, b: v(a, b) < 0))
    file = saved("rand", negative, 3)
    statuses = [verify(file, candidate=name, axiom=negative)[0].status for name in ("rand", "adjusted-rand")]
    assert statuses == ["replayed", "failed"]


def test_a_crash_shows_its_labels():
    text = str(check(comparison(better="higher")(lambda a, b: 1 / int(a.max())), "symmetry", 3))
    assert "divides by zero" in text and "on the labels [0, 0, 0] and" in text


def test_the_atlas_has_a_table_for_them_and_saves_their_witnesses(cli, tmp_path):
    done = cli(
        "atlas", "purity", "dunn", "--axiom", "symmetry", "--axiom", "richness", "--n", 3, "--save", "found"
    )
    assert "Comparison indices, over all partitions" in done.stdout and "v(a, b) =" in done.stdout
    [file] = (tmp_path / "found").iterdir()
    assert cli("verify", file).returncode == 0


@pytest.mark.parametrize(
    ("settings", "kinds"),
    [({}, 3), ({"domain": "metric"}, 2), ({"dim": 1}, 2), ({"domain": "partitions"}, 1)],
)
def test_the_whole_atlas_keeps_to_the_kinds_that_have_the_domain(settings, kinds):
    cells = plan_atlas([], ["isomorphism-invariance"], [3], params={}, **settings)
    assert len({cell.tasks[0].candidate.kind for cell in cells}) == kinds


@pytest.mark.slow
def test_a_note_checks_its_claims_about_them(cli, tmp_path):
    block = "```axiomatics expect={}\ncheck jaccard --axiom monotonicity --n 3\n```\n"
    for verdict, status in (("refuted", 0), ("proved", 1)):
        (tmp_path / "note.md").write_text("# Jaccard\n\n" + block.format(verdict))
        assert cli("note", "note.md", "-o", f"{verdict}.html").returncode == status
    assert "contingency table" in (tmp_path / "refuted.html").read_text()


def test_proofs_and_explore_say_that_they_do_not_take_them(cli):
    done = cli("explore", "symmetry", "monotonicity", "--n", 3)
    assert done.returncode == 2 and "does not take axioms for comparison indices" in done.stderr
