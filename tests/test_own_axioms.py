"""The axioms of docs/axioms.md work wherever a built-in one does."""

import json
import re
from pathlib import Path

import pytest

from axiomatics import InputError, Verdict, axioms, check
from axiomatics.axioms import DISTANCE, POSITIVE, axiom, forall
from axiomatics.axioms.registry import BUILT_IN
from axiomatics.cli.app import run
from axiomatics.exploring import explore
from axiomatics.logic import prove


@pytest.fixture
def mine(tmp_path, examples_in):
    (tmp_path / "mine.py").write_text(examples_in("axioms.md"))
    return tmp_path / "mine.py"


def test_the_manual_names_every_word_and_every_axiom():
    page = (Path(__file__).parent.parent / "docs" / "axioms.md").read_text()
    names = [*(set(axioms.__all__) - {"Axiom"}), *(name for kind in BUILT_IN.values() for name in kind)]
    assert [name for name in names if not re.search(rf"[`@]{name}[`(]", page)] == []


@pytest.mark.slow
def test_consistency_when_the_number_of_clusters_is_unchanged(mine):
    assert check("shortest-edges", f"{mine}:same_k_consistency", 3)[0].verdict is Verdict.PROVED
    found = check("complete-linkage", f"{mine}:same_k_consistency", 4)[0].witness
    assert found.partition != found.partition2 and found.partition.k == found.partition2.k
    assert explore("scale-invariance", "richness", f"{mine}:same_k_consistency", n=3).verdict == "possible"


def test_consistency_within_a_factor(mine):
    assert check("single-linkage", f"{mine}:within_2", 3)[0].verdict is Verdict.PROVED
    (result,) = check("single-linkage-scale", f"{mine}:within_2", 3)
    assert (result.axiom, result.verdict) == ("consistency-within-2", Verdict.REFUTED)
    assert all(x <= 2 * y and y <= 2 * x for x, y in zip(result.witness.d.values, result.witness.d2.values))


def test_an_axiom_for_measures_in_the_atlas(mine, monkeypatch):
    monkeypatch.chdir(mine.parent)
    report = run(["atlas", "silhouette", "dunn", "--axiom", "mine.py:at_most_one", "--n", "3"])
    assert [result["verdict"] for result in report.data["results"]] == ["proved", "refuted"]


def test_a_proof_script_finds_the_file_beside_it(mine):
    (mine.parent / "script.py").write_text(
        """
from axiomatics.logic import named_axiom, stated, theorem

@theorem()
def weaker(proof):
    goal = stated(named_axiom("mine.py:within_2"))
    return proof.conclude(goal, proof.instance(proof.assume("consistency"), *proof.fix(goal, "d", "e")))

@theorem(n=3)
def witnessed(proof):
    return proof.collect(proof.assume("mine.py:within_2"), proof.holds("single-linkage", "mine.py:within_2"))
"""
    )
    (result,) = prove(mine.parent / "script.py")
    assert result.verdict is Verdict.PROVED
    assert result.assumes[0] == "consistency" and result.assumes[1].startswith("consistency-within-2: ∀ d, e")


@pytest.mark.slow
def test_a_saved_proof_finds_the_file_from_any_folder(cli, mine):
    renamed = """

@axiom(of="functions", name='a "strange"\\nname {0}')
def strange(f):
    return forall(DISTANCE, DISTANCE, lambda x, y: implies(transformation(x, y, f(x)), f(y) == f(x)))
"""
    mine.write_text(mine.read_text() + renamed)
    done = cli(
        "explore", "mine.py:strange", "richness", "scale-invariance", "--n", 3, "--save", "out", "--json"
    )
    (saved,) = json.loads(done.stdout)["saved"]
    (result,) = prove(mine.parent / saved, solver="cvc5")
    assert result.verdict is Verdict.PROVED and result.theorems[0].runs[0].conclusion == "contradiction"


@pytest.mark.parametrize(
    ("write", "message"),
    [
        (lambda f: forall(DISTANCE, lambda d: f(d) == f(d) and True), "write &, | and ~"),
        (lambda f: forall(DISTANCE, lambda d, e: f(d) == f(e)), "one sort for each variable"),
        (lambda f: forall(DISTANCE, POSITIVE, lambda d, a: f((a - 1) * d) == f(d)), "may not be one"),
        (lambda f: forall(DISTANCE, lambda d: d[0, 1] > 0), "expected a point"),
        (lambda f: None, "expected a formula"),
    ],
)
def test_a_mistake_in_an_axiom_is_named(write, message):
    with pytest.raises(InputError, match=re.escape(message)):
        axiom(of="functions")(write)
