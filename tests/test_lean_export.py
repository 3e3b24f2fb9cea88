"""Export to Lean, and all of `verify --lean` that needs no Lean. For the rest see test_lean_proofs.py."""

import json
import math
import operator
import re
from pathlib import Path

import pytest
from axiomatics.proofs.forcing import forcing
from hypothesis import given, settings
from hypothesis import strategies as st

from axiomatics.all_n.reader import read
from axiomatics.catalog import CATALOG
from axiomatics.core.errors import InputError
from axiomatics.derivations.evaluation import Valuation
from axiomatics.derivations.formula import INFINITY, NAN, ZERO, Formula, Head, number
from axiomatics.lean.developments import Development, NotExportable
from axiomatics.lean.folders import Offer, module_name, write_folder
from axiomatics.lean.measures.claims import develop_axiom
from axiomatics.lean.measures.courses import Course, Sign
from axiomatics.lean.measures.definitions import LeanMeasure
from axiomatics.lean.running import check_in_lean
from axiomatics.lean.scripts.theorems import develop_theorem
from axiomatics.logic import Proof

MINE = Path(__file__).parent / "candidates" / "for_lean.py"
TRUTH = Development(("Examples",), (), "True", (), "trivial")


def exported(done):
    return {entry["about"]: entry["file"] or entry["reason"] for entry in json.loads(done.stdout)["lean"]}


@pytest.fixture
def no_lean(monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))


@pytest.fixture
def folder(tmp_path):
    write_folder(tmp_path / "out", [Offer(("some", "truth"), "", TRUTH)])
    return tmp_path / "out"


@pytest.mark.slow
def test_check_writes_what_it_can_and_names_the_rest(cli, tmp_path, no_lean):
    done = cli("check", "mcclain-rao", "--n", "all", "--lean", "out", "--json")
    assert done.returncode == 0
    assert exported(done) == {
        "mcclain-rao, scale-invariance": "out/mcclain_rao_scale_invariance.lean",
        "mcclain-rao, consistency": "out/mcclain_rao_consistency.lean",
        "mcclain-rao, richness": "the export has no rules for this axiom",
        "mcclain-rao, isomorphism-invariance": "the export has no rules for this axiom",
    }
    texts = {path.stem: path.read_text() for path in (tmp_path / "out").rglob("*.lean")}
    assert "better := .lower" in texts["mcclain_rao_consistency"]
    for text in texts.values():
        assert text.startswith("-- Written by Axiomatics, format 1.\n")
        assert not re.search(r"\b(sorry|axiom|native_decide)\b", text)
        assert {name.split(".")[-1] for name in re.findall(r"^import (\S+)", text, re.M)} <= texts.keys()


@pytest.mark.slow
def test_the_smallest_counterexample_is_exported_and_the_status_stays(cli, tmp_path):
    done = cli("check", "additive-margin", "--n", "3..4", "--axiom", "consistency", "--lean", "out", "--json")
    assert done.returncode == 1
    [file] = exported(done).values()
    text, witness = (tmp_path / file).read_text(), json.loads(done.stdout)["results"][0]["witness"]
    assert "¬ (measure .positive 3 Rat).Consistent" in text
    assert f"d p ({witness['value']} : Rat)" in text and f"e p ({witness['value2']} : Rat)" in text


@pytest.mark.slow
@pytest.mark.parametrize(
    ("arguments", "reason"),
    [
        ("check dunn --n 3 --axiom consistency", "Ask for one with --n all"),
        ("check single-linkage --n 3 --axiom richness", "only quality measures are exported"),
        (
            f"check {MINE}:rounded_ratio --n all --axiom consistency",
            "has the function floor",
        ),
        ("prove impossibility --n 3", "proved at a fixed n"),
    ],
)
def test_what_is_not_exported_gets_a_reason_and_no_file(cli, tmp_path, arguments, reason):
    done = cli(*arguments.split(), "--lean", "out")
    assert "Not exported to Lean" in done.stdout and reason in " ".join(done.stdout.split())
    assert not (tmp_path / "out").exists()


def test_a_theorem_states_its_assumptions_by_their_names():
    statement = develop_theorem(forcing(Proof(domain="metric"))).statement
    assert "(f : Clustering .metric n K)" in statement and "Clustering.Consistent f →" in statement
    assert "ScaleInvariant" not in statement


@pytest.mark.parametrize(
    ("name", "better"), [("dunn", "lower"), ("mcclain-rao", "higher"), ("additive-margin", "higher")]
)
def test_no_proof_is_written_for_a_false_direction(name, better):
    with pytest.raises(NotExportable):
        develop_axiom(LeanMeasure(read(CATALOG[name]).formula, better), "consistency")


def test_users_text_stays_in_a_comment(tmp_path):
    name = '-/ "x"\n#eval 1\r\u2028/- ../é'
    [written] = write_folder(tmp_path, [Offer((name, "consistency"), name, TRUTH)])
    assert written.file.parent == tmp_path and re.fullmatch(r"[a-z]\w*", written.file.stem, re.ASCII)
    assert [line[:3] for line in written.file.read_text().splitlines() if "#eval" in line] == ["-- "]


def test_names_that_differ_get_files_that_differ(tmp_path):
    names = ["dunn", "Dunn", "dünn", "dönn", "1", "a-b", "a_b"]
    files = [x.file for x in write_folder(tmp_path, [Offer((name, "x"), "", TRUTH) for name in names])]
    assert len({file.name.lower() for file in files}) == len(names)
    assert module_name(("generalized-dunn-12", "consistency")) == "generalized_dunn_12_consistency"


def test_a_later_export_keeps_the_earlier(folder):
    write_folder(folder, [Offer(("another", "truth"), "", TRUTH)])
    assert re.findall(r"\w+_truth", (folder / "lakefile.toml").read_text()) == ["another_truth", "some_truth"]


@pytest.mark.parametrize("name", ["lakefile.toml", "Definitions.lean", "some_truth.lean"])
def test_a_file_of_the_user_is_never_replaced(tmp_path, name):
    (tmp_path / name).write_text("mine")
    with pytest.raises(InputError, match="no export wrote that file"):
        write_folder(tmp_path, [Offer(("some", "truth"), "", TRUTH)])
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {name: "mine"}


def test_a_missing_lean_says_how_to_get_it(folder, no_lean):
    with pytest.raises(InputError, match="conda install -c conda-forge lean4"):
        check_in_lean(folder)


def test_changed_definitions_fail(folder):
    path = folder / "Definitions.lean"
    path.write_text(path.read_text().replace("m.merit x ≤ m.merit y", "True"))
    [check] = check_in_lean(folder)
    assert check.file == path and "is not the file that this version of Axiomatics writes" in check.reason


def test_a_missing_lemma_file_fails(folder):
    (folder / "Lemmas" / "Finite.lean").unlink()
    assert [check.reason for check in check_in_lean(folder)] == ["it is missing. Export again."]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("verify . --lean", "holds no theorem in Lean"),
        ("verify out/some_truth.lean --lean", "is not a folder"),
        ("verify out", "add --lean"),
        ("verify out --lean --candidate dunn", "leave out --candidate"),
        ("verify out --lean --timeout 0", "positive number of seconds"),
        ("prove forcing --lean out/some_truth.lean", "cannot write"),
    ],
)
def test_bad_input(cli, folder, arguments, message):
    done = cli(*arguments.split())
    assert done.returncode == 2 and message in " ".join(done.stderr.split())


VALUES = {x: number(x) for x in (-3, -2, -1, 0, 1, 2, 3)}
VALUES |= {math.inf: INFINITY, -math.inf: Formula(Head.SUB, ZERO, INFINITY), math.nan: NAN}
MOVE = st.tuples(*[st.sampled_from(list(VALUES))] * 2)
OPERATIONS = [
    *(
        (getattr(operator, op.replace("div", "truediv")), lambda *x, op=op: Formula(Head(op), *x))
        for op in ("add", "sub", "mul", "div")
    ),
    *(
        (
            lambda a, b, m=method, r=rule: m(a, b, r),
            lambda *x, h=head, r=rule: Formula(h, Formula(Head.LIST, *x), value=r),
        )
        for method, head in ((Course.lesser, Head.MIN), (Course.greater, Head.MAX))
        for rule in ("first", "last", "nan")
    ),
]


def course(before, after):
    return Course(frozenset([(Sign.of(before), Sign.of(after))]), before < after, after < before)


@settings(max_examples=300)
@given(MOVE, MOVE)
def test_courses_allow_what_formulas_do(x, y):
    def runs(make):
        return [Valuation([]).value(make(VALUES[a], VALUES[b])) for a, b in zip(x, y)]

    for rule, make in OPERATIONS:
        allowed = rule(course(*x), course(*y)).tidied()
        assert allowed | course(*runs(make)) == allowed
    assert tuple(runs(lambda a, b: Formula(Head.LESS, a, b))) in course(*x).less(course(*y))
