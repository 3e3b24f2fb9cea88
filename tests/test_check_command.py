"""`check`, `verify` and `list` from the command line."""

import json
import signal
import subprocess
import sys
import time
from pathlib import Path

import cvc5
import psutil
import pytest

from axiomatics.axioms.registry import BUILT_IN
from axiomatics.catalog import CATALOG

TRICKY = Path(__file__).parent / "candidates" / "tricky.py"
REFUTATION = ("check", "relative-margin", "--axiom", "consistency", "--n", 3)


def test_a_refutation_as_text_and_as_json(cli):
    text, data = cli(*REFUTATION), cli(*REFUTATION, "--json")
    document = json.loads(data.stdout)
    [result] = document["results"]
    assert (text.returncode, data.returncode, document["format"], result["verdict"]) == (1, 1, 1, "refuted")
    assert text.stderr == data.stderr == ""
    assert result["witness"]["value"] in text.stdout and result["witness"]["value2"] in text.stdout
    assert text.stdout.count("↑") + text.stdout.count("↓") == 1


@pytest.mark.parametrize(
    ("arguments", "status"),
    [
        (["dunn", "--n", 3], 0),
        (["dunn", "--n", 3, "--axiom", "refinement-preferring"], 0),
        ([f"{TRICKY}:always_loops", "--n", 3, "--axiom", "consistency", "--timeout", 1], 3),
    ],
)
def test_exit_statuses(cli, arguments, status):
    assert cli("check", *arguments).returncode == status


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["siluette"], "silhouette"),
        (["absent.py:f"], "absent.py"),
        (["broken.py:f"], "line 1: syntax error"),
        (["overlap.py:g"], "unknown name"),
        (["overlap.py:f", "--n", 3], "point 1 appears twice"),
        ([f"{TRICKY}:no_number", "--n", 3], "not a number"),
        (["min-sum", "--param", "k=two"], "is a number"),
        (["min-sum", "--param", "r=2"], "unknown parameter"),
        (["dunn", "--axiom", "locality"], "for functions"),
        (["dunn", "--axiom", "consistancy"], "consistency"),
        (["dunn", "--n", "3..999999999999"], "64"),
        (["dunn", "--timeout", "nan"], "timeout"),
    ],
)
def test_bad_input_names_its_cause(cli, tmp_path, arguments, cause):
    (tmp_path / "broken.py").write_text("def f(:\n")
    (tmp_path / "overlap.py").write_text(
        "from axiomatics import clustering\n@clustering\ndef f(d):\n    return [[0, 1], [1, 2]]\n"
    )
    done = cli("check", *arguments)
    assert done.returncode == 2
    assert cause in done.stdout + done.stderr


def test_list_defines_every_candidate_and_axiom(cli):
    text = cli("list").stdout
    assert all(name in text for name in [*CATALOG, *(name for group in BUILT_IN.values() for name in group)])
    assert json.loads(cli("list", "--json").stdout)["format"] == 1


@pytest.fixture
def saved(cli, tmp_path):
    cli(*REFUTATION, "--save", "found")
    [path] = (tmp_path / "found").iterdir()
    return path


def test_verify_replays_without_a_solver(saved):
    program = (
        "import sys; sys.modules.update(z3=None, cvc5=None, sympy=None)\n"
        "from axiomatics.cli.app import main; main()"
    )
    done = subprocess.run([sys.executable, "-c", program, "verify", saved], capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")
    assert "replayed" in done.stdout


def test_verify_rejects_a_witness_that_was_tampered_with(cli, saved):
    document = json.loads(saved.read_text())
    [result] = document["results"]
    witness = result["witness"]
    forgeries = [
        {**result, "witness": {**witness, "value": "1/7"}},
        {**result, "witness": {**witness, "d": witness["d2"], "d2": witness["d"]}},
        {**result, "candidate": "relative-margin-own"},
    ]
    saved.write_text(json.dumps({**document, "results": forgeries}))
    done = cli("verify", saved)
    assert (done.returncode, done.stdout.count("does not replay")) == (1, 3)


def test_a_saved_file_never_chooses_code_to_run(cli, saved, tmp_path):
    (tmp_path / "named.py").write_text("open('ran', 'w')")
    saved.write_text(saved.read_text().replace('"relative-margin"', '"named.py:f"'))
    done = cli("verify", saved)
    assert done.returncode == 2 and "--candidate" in done.stderr
    assert not (tmp_path / "ran").exists()


def test_verify_says_that_a_failure_of_richness_has_nothing_to_replay(cli, tmp_path):
    cli("check", "min-sum", "--axiom", "richness", "--n", 3, "--save", tmp_path)
    done = cli("verify", *tmp_path.glob("*.json"))
    assert done.returncode == 0 and "nothing to replay" in done.stdout


def cvc5_answer(path):
    solver = cvc5.Solver(cvc5.TermManager())
    parser = cvc5.InputParser(solver)
    parser.setFileInput(cvc5.InputLanguage.SMT_LIB_2_6, str(path))
    answers = []
    while not (command := parser.nextCommand()).isNull():
        answers.append(command.invoke(solver, parser.getSymbolManager()))
    return "".join(answers).strip()


@pytest.mark.parametrize(("name", "fails"), [("single-linkage", False), ("complete-linkage", True)])
def test_cvc5_reaches_the_same_verdict_from_the_exported_cases(cli, tmp_path, name, fails):
    done = cli("check", name, "--axiom", "consistency", "--n", 4, "--smtlib", tmp_path)
    answers = [cvc5_answer(path) for path in tmp_path.glob("*-case*.smt2")]
    assert len(answers) == 7 and set(answers) <= {"sat", "unsat"}
    assert ("sat" in answers) == fails == bool(done.returncode)


def test_ctrl_c_prints_the_results_so_far_and_leaves_no_process(tmp_path):
    (tmp_path / "slow.py").write_text(
        "from axiomatics import clustering\n"
        "@clustering\n"
        "def f(d):\n"
        "    while len(d) > 3:\n"
        "        open('looping', 'w').close()\n"
        "    return [0, 0, 0]\n"
    )
    arguments = [
        "check",
        "slow.py:f",
        "--axiom",
        "consistency",
        "--n",
        "3..4",
        "--jobs",
        "1",
        "--timeout",
        "99",
    ]
    process = psutil.Popen(
        [sys.executable, "-m", "axiomatics", *arguments],
        cwd=tmp_path,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )
    while not (tmp_path / "looping").exists():
        assert process.poll() is None
        time.sleep(0.05)
    children = process.children(recursive=True)
    process.send_signal(signal.SIGINT)
    output = process.communicate(timeout=60)[0]
    assert process.returncode == 130
    assert "proved" in output and "1 of 2" in output and "Traceback" not in output
    assert children and not any(child.is_running() for child in children)
