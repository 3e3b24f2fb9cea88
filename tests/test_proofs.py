"""The scripts that ship are proved, by two solvers, and fail when they are broken."""

import json
import re
import subprocess
import sys
from importlib import import_module

import cvc5
import pytest
import z3
from axiomatics.proofs import characterization, stopping_conditions

from axiomatics import InputError, Verdict, clustering
from axiomatics.catalog.functions import single_linkage
from axiomatics.logic import Proof, StepFailed, prove
from axiomatics.logic.scripts import shipped

FOR_ALL_N = ["forcing", "antichain-range", "impossibility", "refinement-impossibility"]
SYMBOLIC = ["scaling", "stability-identities", "richness-lemma"]
#: Scripts that prove theorems of a specification, and those of their theorems that need three points.
SPECIFIED = {
    "linkage": [],
    "kruskal": [],
    "characterization": [],
    "stopping-conditions": ["scale-rule-is-rich", "scale-rule-is-not-consistent"],
    "near-richness": ["not-consistent"],
    "weak-consistency": ["rich", "all-three-together"],
    "dunn-index": [],
}
OTHERS = sorted(set(shipped()) - {*FOR_ALL_N, *SYMBOLIC, *SPECIFIED})
slow = pytest.mark.slow


def runs(result):
    return [run for theorem in result.theorems for run in theorem.runs]


def failures(result):
    return [run.failure for run in runs(result) if run.failure]


def script(tmp_path, body, name="mine.py"):
    imports = "from axiomatics.axioms import *\nfrom axiomatics.logic import *\n"
    (tmp_path / name).write_text(imports + body)
    return tmp_path / name


def theorems_of(name):
    return import_module(f"axiomatics.proofs.{shipped()[name].stem}").__theorems__


@pytest.mark.parametrize("solver", [pytest.param("z3", marks=slow), "cvc5"])
@pytest.mark.parametrize("name", [*FOR_ALL_N, *SYMBOLIC])
def test_both_solvers_prove(name, solver):
    (result,) = prove(name, solver=solver)
    assert (result.verdict, result.scope, result.warnings) == (Verdict.PROVED, "all n", []), failures(result)


@pytest.mark.parametrize(
    "name", [pytest.param(x, marks=[slow] * (x not in ("linkage", "characterization"))) for x in SPECIFIED]
)
def test_the_specifications_are_proved_for_every_n_and_the_code_at_small_n(name):
    (result,) = prove(name)
    assert (result.verdict, result.warnings) == (Verdict.PROVED, []), failures(result)
    for found in result.theorems:
        by_check = any(assumption.startswith("check: ") for assumption in found.assumes)
        if found.name.endswith(("in-the-catalogue", "both-are-relaxed")):
            assert by_check and 4 in found.scope
        elif found.name != "not-on-two-points":
            assert not by_check and found.scope == ("all n ≥ 3" if found.name in SPECIFIED[name] else "all n")


@slow
@pytest.mark.parametrize("name", ["stopping-conditions", "near-richness", "weak-consistency", "dunn-index"])
def test_cvc5_proves_them_too_from_finiteness_and_the_number_of_points_alone(name):
    proof = Proof(solver="cvc5")
    for argument in (x for x in theorems_of(name) if x.n is None):
        labels = {assumption.label for assumption in proof.lemma(argument).assumes}
        assert labels <= {"the set of points is finite", "n ≥ 2", "n ≥ 3"}


def test_the_function_for_an_antichain_is_shown_to_exist_and_not_assumed():
    proved = characterization.every_antichain_is_a_range(Proof(solver="cvc5"))
    assert str(proved.formula).startswith("∃ f ∈ functions: scale-invariance(f) ∧ consistency(f) ∧ (∀ p")
    assert {assumption.label for assumption in proved.assumes} == {
        "A has a member",
        "no member of A refines another",
        "the set of points is finite",
    }


@slow
@pytest.mark.parametrize("name", OTHERS)
def test_the_scripts_that_rest_on_check(name):
    (result,) = prove(name, n=4 if name in ("controls", "derived-measures") else 3)
    assert (result.verdict, result.warnings) == (Verdict.PROVED, []), failures(result)
    assert any(assumption.startswith("check: ") for assumption in result.assumes)


@slow
def test_the_axioms_for_measures_hold_together_from_three_points():
    (found,) = prove("measure-axioms:all-five-together")
    assert (found.verdict, found.scope) == (Verdict.PROVED, "all n ≥ 3")
    assert re.fullmatch(r"∃ m ∈ measures: (\S+\(m\) ∧ ){4}strict-richness\(m\)", found.runs[0].conclusion)
    assert "check: dunn satisfies strict-richness for all n ≥ 3" in found.assumes


def test_every_shipped_theorem_states_its_goal():
    arguments = [argument for name in shipped() for argument in theorems_of(name)]
    assert len(arguments) > 100 and all(argument.goal is not None for argument in arguments)


def test_the_impossibility_theorem_lists_exactly_what_it_assumes(cli):
    done = cli("prove", "impossibility", "--json")
    (result,) = json.loads(done.stdout)["results"]
    assert (done.returncode, result["verdict"], result["scope"]) == (0, "proved", "all n")
    assert [assumption.split(",")[0] for assumption in result["assumes"]] == [
        "consistency",
        "scale-invariance",
        "richness",
        "hypothesis: n ≥ 2",
        "finiteness: the set of points is finite",
    ]
    assert result["theorems"][0]["domains"] == ["positive", "metric"]


@pytest.mark.parametrize("name", FOR_ALL_N)
@pytest.mark.slow
def test_written_out_over_n_points(name):
    (result,) = prove(name, n=[2, 4])
    assert (result.verdict, result.scope) == (Verdict.PROVED, [2, 4])


def test_large_steps_go_row_by_row_and_still_notice_a_mistake(tmp_path):
    source = shipped()["forcing"].read_text()
    (tmp_path / "broken.py").write_text(source.replace("transformation(d, e,", "transformation(e, d,"))
    whole, broken = prove("forcing", tmp_path / "broken.py", n=10)
    assert (whole.verdict, broken.verdict) == (Verdict.PROVED, Verdict.REFUTED)


#: A script and one of its theorems, the n to run it at, a piece of the script, and a wrong piece for it.
BREAKS = [
    ("forcing", None, "(a < b) & forces", "(a > b) & forces"),
    ("forcing", None, "fits, bounded, why", "fits, why"),
    ("forcing", None, "consistency, forcing_pair", "inner_consistency as consistency, forcing_pair"),
    ("antichain-range", None, "ratio(b0, a1)", "ratio(a0, a1)"),
    ("antichain-range", None, "(epsilon < a1)", "(epsilon > a1)"),
    ("antichain-range", None, ", proof.instance(invariant, d, alpha)", ""),
    ("antichain-range", 3, "otherwise=b1", "otherwise=a1"),
    ("impossibility", None, "equal, splits, joins,", "equal, splits,"),
    ("impossibility", 3, "lambda i, j: True", "lambda i, j: i == j"),
    ("refinement-impossibility", None, "[i, j] >= b", "[i, j] <= b"),
    ("refinement-impossibility", None, "ratio(b, c)", "ratio(c, b)"),
    ("refinement-impossibility", None, "        apart,\n", ""),
    ("scaling:epsilon_and_alpha", None, "* ε < a0", "* ε > a0"),
    ("scaling:epsilon_and_alpha", None, "(a0 < b0) & ", ""),
    ("scaling:homogeneity", None, "== α * pair_sum", "== 2 * α * pair_sum"),
    ("characterization:consistent", None, "pair_sum(e, p) >= pair_sum", "pair_sum(e, p) <= pair_sum"),
    ("characterization:consistent", None, "tied, untied(proof, p, q)", "tied"),
    ("characterization:range_is_the_antichain", None, "otherwise=pairs + 1", "otherwise=2"),
    ("characterization:sum_of_pairs_exists", None, "pair_sum(d, p), rank]", "pair_sum(d, p)]"),
    ("characterization:in_the_catalogue", 3, "(rank(p) <= rank(q))", "(rank(p) >= rank(q))"),
    ("linkage:components_exist", None, "by=lambda p: -size(p)", "by=size"),
    ("kruskal:next_stage", None, "d[u, v], rank]", "d[u, v]]"),
    ("kruskal:transformed", None, " & (size(q) == size(p))", ""),
    ("stopping-conditions:threshold_rule_is_rich", None, "otherwise=2 * r", "otherwise=r"),
    ("stopping-conditions:scale_rule_is_not_consistent", None, "(α < 1) & scale", "(α <= 1) & scale"),
    ("stopping-conditions:threshold_rule_in_the_catalogue", 3, "rule(f, 2)", "rule(f, 3)"),
    ("stopping-conditions:scale_rule_in_the_catalogue", 3, "rule(f, 0.5)", "rule(f, 0.6)"),
    ("near-richness:nearly_rich", None, "1), otherwise=3", "1), otherwise=2"),
    ("near-richness:in_the_catalogue", 3, "2 * d[u, v]", "3 * d[u, v]"),
    ("weak-consistency:in_the_catalogue", 3, "longest(d, u, v) | joins", "joins"),
    ("weak-consistency:rich", None, "on_e, e_is, three", "on_e, e_is"),
    ("weak-consistency:not_on_two_points", 2, "ratio(e[pair], d[pair])", "ratio(d[pair], e[pair])"),
    ("weak-consistency:not_on_two_points", 2, "multiple, merges, splits", "merges, splits"),
    ("richness-lemma", None, "non_trivial, d_is", "d_is"),
    ("richness-lemma", None, "by=operator.ge", "by=operator.gt"),
    ("dunn-index:strictly_rich", None, "have(a <= b", "have(a < b"),
    ("dunn-index:in_the_catalogue", 3, "m(d, p) * b == a", "m(d, p) * a == b"),
    ("stability-identities:harmonic_mean", None, "w * (1 - π) + u * π", "w * π + u * π"),
    ("measure-axioms:relative_margin_own", 3, "measures.relative_margin_own", "measures.relative_margin"),
    ("controls:impossibility", 3, "any_two(proof, consistency)", "any_two(proof, functions.richness)"),
    ("derived-measures:normalized_k_medoids_is_not_consistent", 4, "(1, 1, 1, 1,", "(2, 1, 1, 1,"),
    ("pitfalls:relative_margin_is_not_consistent", 3, "(3, 1, 2), (3, 4, 2)", "(3, 4, 2), (3, 1, 2)"),
]


@pytest.mark.parametrize(("reference", "n", "right", "wrong"), BREAKS, ids=[row[0] for row in BREAKS])
def test_a_broken_script_fails_at_one_of_its_lines(tmp_path, reference, n, right, wrong):
    name, colon, one = reference.partition(":")
    source = shipped()[name].read_text()
    assert right in source
    (tmp_path / "broken.py").write_text(source.replace(right, wrong))
    (result,) = prove(f"{tmp_path / 'broken.py'}{colon}{one}", n=n)
    assert result.verdict is Verdict.REFUTED, failures(result)
    assert all(failure.place.split(":")[1].isdigit() for failure in failures(result))


def test_the_k_rule_fixes_the_order_of_ties():
    @clustering
    def last_first(d, k=2):
        return single_linkage(d[::-1, ::-1], k=k)[::-1]

    with pytest.raises(StepFailed, match="refuted"):
        Proof(3).holds(last_first, stopping_conditions.k_rule_at_every_k)


def test_the_impossibility_proof_needs_two_points(tmp_path):
    (tmp_path / "broken.py").write_text(
        shipped()["impossibility"].read_text().replace(", two_points, ", ", ")
    )
    assert prove(tmp_path / "broken.py")[0].verdict is Verdict.UNKNOWN


def test_a_wrong_step_shows_its_line_and_a_countermodel(cli, tmp_path):
    body = """
@theorem()
def symmetric(proof):
    goal = forall(PARTITION, PARTITION, lambda p, q: implies(refines(p, q), refines(q, p)))
    p, q = proof.fix(goal, "p", "q")
    back = proof.have(refines(q, p), proof.suppose(refines(p, q)))
    return proof.conclude(goal, back)
"""
    done = cli("prove", script(tmp_path, body), "--json")
    (result,) = json.loads(done.stdout)["results"]
    assert done.returncode == 1 and result["reason"].startswith("mine.py:8:")
    assert {x["term"]: x["value"] for x in result["countermodel"]["values"]} == {
        "p": [[0], [1]],
        "q": [[0, 1]],
    }


@pytest.mark.parametrize(
    ("line", "verdict", "reason"),
    [
        ("return FALSE", Verdict.ERROR, "must return a theorem"),
        ("return Proof(3).assume(FALSE)", Verdict.ERROR, "another n"),
        (
            "return proof.suppose(proof.points('x')[0] != proof.points('y')[0])",
            Verdict.ERROR,
            "still supposes",
        ),
        ("return proof.points('x', 'y')[2]", Verdict.ERROR, "named inside its proof"),
        ("return proof.fails('c-index', 'strict-richness')", Verdict.ERROR, "one n at a time"),
        ("raise SystemExit(0)", Verdict.ERROR, "SystemExit"),
        ("while True: pass", Verdict.UNKNOWN, "not finished"),
    ],
)
def test_a_script_that_ends_without_a_theorem(tmp_path, line, verdict, reason):
    path = script(tmp_path, f"@theorem()\ndef claim(proof):\n    {line}\n")
    (result,) = prove(path, timeout=0.3 if verdict is Verdict.UNKNOWN else 60)
    assert result.verdict is verdict and reason in failures(result)[0].reason


@pytest.mark.parametrize(
    ("options", "message"),
    [({"n": 1}, "2 to 60"), ({"n": range(2, 10**9)}, "2 to 60"), ({"solver": "yices"}, "unknown solver")],
)
def test_bad_requests(options, message):
    with pytest.raises(InputError, match=message):
        prove("forcing", **options)


def test_one_theorem_of_a_script_that_ships():
    (result,) = prove("Linkage:extremes_exist")
    assert [(x.name, x.verdict) for x in result.theorems] == [("extremes-exist", Verdict.PROVED)]
    with pytest.raises(InputError, match="Did you mean 'extremes-exist'"):
        prove("linkage:extreme-exist")


def cvc5_answer(path):
    terms = cvc5.TermManager()
    solver, symbols = cvc5.Solver(terms), cvc5.SymbolManager(terms)
    solver.setOption("strict-parsing", "true")
    parser = cvc5.InputParser(solver, symbols)
    parser.setFileInput(cvc5.InputLanguage.SMT_LIB_2_6, str(path))
    replies = []
    while not (command := parser.nextCommand()).isNull():
        replies.append(command.invoke(solver, symbols))
    return "".join(replies).strip()


@pytest.mark.parametrize("options", [[], pytest.param(["--n", "3"], marks=pytest.mark.slow)])
def test_each_smtlib_file_is_standard_and_unsat_by_itself(cli, tmp_path, options):
    assert cli("prove", "impossibility", "--smtlib", "steps", *options).returncode == 0
    files = sorted((tmp_path / "steps").glob("*.smt2"))
    assert len(files) > 30
    for path in files:
        solver = z3.Solver()
        solver.from_file(str(path))
        assert (solver.check(), cvc5_answer(path)) == (z3.unsat, "unsat"), path.name


def test_the_steps_of_the_impossibility_proof_are_not_vacuous():
    """Without its denied claim, each step but the contradiction itself is satisfiable."""
    (result,) = prove("impossibility")
    answers = []
    for _, text in runs(result)[0].smtlib:
        lines = text.splitlines()
        del lines[next(i for i, line in enumerate(lines) if line.startswith("; Denied")) + 1]
        solver = z3.Solver()
        solver.from_string("\n".join(lines))
        answers.append(solver.check())
    assert answers == [z3.sat] * (len(answers) - 1) + [z3.unsat]


def test_a_script_runs_by_itself(tmp_path):
    command = [sys.executable, shipped()["forcing"], "--n", "3"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 0 and "proved for n = 3" in done.stdout and "Suppose conforms" in done.stdout


def test_the_manual(tmp_path, examples_in):
    (tmp_path / "mine.py").write_text(examples_in("proofs.md"))
    (result,) = prove(tmp_path / "mine.py")
    assert (result.verdict, result.scope, result.assumes) == (Verdict.PROVED, "all n", ["consistency"])
    exec(examples_in("antichains.md"), {})
