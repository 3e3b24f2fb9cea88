"""`axiomatics atlas`: its cells, its pages and its saved results."""

import io
import json
import re
import shutil
import signal
import subprocess
import sys
import time
from dataclasses import replace

import pytest

from axiomatics import InputError, check
from axiomatics.atlas.cells import plan_atlas
from axiomatics.axioms.registry import BUILT_IN
from axiomatics.catalog import CATALOG
from axiomatics.cli.app import run
from axiomatics.core.verdicts import Verdict
from axiomatics.reports.atlas import table_blocks
from axiomatics.reports.document import Table
from axiomatics.reports.links import plain
from axiomatics.reports.terminal import show
from axiomatics.system.saving import result_json

MINE = """
import pathlib
from axiomatics import measure
from axiomatics.axioms import DISTANCE, PARTITION, axiom, forall, implies
import atlas_power

SIGN = int(pathlib.Path("sign.txt").read_text())

@measure(better="higher", name="<b>_$|x")
def spread(d, clusters):
    return SIGN * (d[0, 1] / d[0, 2]) ** atlas_power.POWER

@measure(better="higher")
def dunn(d, clusters):
    return 1 / (d[0, 1] - d[0, 2])

@measure(better="higher")
def endless(d, clusters):
    while pathlib.Path("wait").exists():
        pass
    return 1

@axiom(of="measures")
def at_most_one(m):
    return forall(DISTANCE, PARTITION, lambda d, p: implies(m.defined(d, p), m(d, p) <= 1))
"""
SMALL = ["--n", "3", "--jobs", "1"]


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    (tmp_path / "mine.py").write_text(MINE)
    (tmp_path / "atlas_power.py").write_text("POWER = 1")
    (tmp_path / "sign.txt").write_text("1")
    monkeypatch.chdir(tmp_path)


def timeless(results):
    return [{**result, "seconds": 0} for result in results]


def cells_of(blocks):
    return {
        (plain(row[0]), axiom): plain(cell).replace("\N{NO-BREAK SPACE}", " ")
        for table in blocks
        if isinstance(table, Table)
        for row in table.rows
        for axiom, cell in zip(table.header[1:], row[1:])
    }


def test_cells_give_the_n_proved_or_the_least_refuted_and_equal_check():
    axioms = ["--axiom", "consistency", "--axiom", "locality", "--axiom", "non-negativity"]
    report = run(["atlas", "complete-linkage", "shortest-edges", "dunn", *axioms, "--jobs", "3"])
    assert report.status == 0
    assert cells_of(report.blocks) == {
        ("complete-linkage (k=2)", "consistency"): "✗ 4",
        ("complete-linkage (k=2)", "locality"): "✓ 4†",
        ("shortest-edges", "consistency"): "✗ 3",
        ("shortest-edges", "locality"): "–",
        ("dunn", "consistency"): "✓ 3..4",
        ("dunn", "non negativity"): "✓ 3..4",
    }
    alone = map(result_json, check("complete-linkage", "consistency", [3, 4], jobs=1))
    assert timeless(report.data["results"][:2]) == timeless(alone)


@pytest.mark.parametrize(
    ("verdicts", "shown"),
    [
        ("proved proved unknown proved", "✓ 3..4,6 ? 5"),
        ("proved unknown refuted unknown", "? 4 ✗ 5"),
        ("refuted proved proved refuted", "✗ 3 ✓ 4..5"),
        ("not-applicable proved error error", "✓ 4 ! 5..6"),
    ],
)
def test_a_cell_hides_no_doubt_that_matters(verdicts, shown):
    [cell] = plan_atlas(["dunn"], ["consistency"], range(3, 7), params={})
    for task, verdict in zip(cell.tasks, verdicts.split()):
        cell.found[task.n] = replace(task.result(Verdict(verdict)), reason="why")
    assert list(cells_of(table_blocks([cell])).values()) == [shown]


def test_a_screen_gets_every_column_with_no_name_cut():
    cells = plan_atlas([], [], [4], params={})
    tables = [block for block in table_blocks(cells, screen=80) if isinstance(block, Table)]
    assert sum(len(table.rows) * (len(table.header) - 1) for table in tables) == len(cells)
    show(tables, text := io.StringIO())
    assert max(len(line.rstrip()) for line in text.getvalue().splitlines()) <= 80


def test_by_default_every_candidate_meets_every_axiom_of_its_kind():
    cells = plan_atlas([], [], [4], params={"k": 3})
    assert [cell.references for cell in cells] == [(c, a) for c in CATALOG for a in BUILT_IN[CATALOG[c].kind]]
    assert {cell.tasks[0].candidate.parameters.get("k") for cell in cells} == {3, None}


def test_pages_link_to_witnesses_that_replay_and_keep_names_as_text(tmp_path):
    pages = ["-o", "out/a.md", "-o", "a.tex", "-o", "a.html", "--save", "w"]
    axioms = ["--axiom", "consistency", "--axiom", "mine.py:at_most_one"]
    report = run(["atlas", "mine.py:spread", "relative-margin", *axioms, *SMALL, *pages])
    assert cells_of(report.blocks)["<b>_$|x", "at_most_one"] == "✗ 3"
    markdown = (tmp_path / "out" / "a.md").read_text()
    assert r"| &lt;b&gt;\_\$\|x |" in markdown and "<b>" not in (tmp_path / "a.html").read_text()
    links = re.findall(r"\]\((.*?)\)", markdown)
    assert len(links) == 3 and all((tmp_path / "out" / link).is_file() for link in links)
    assert run(["verify", f"out/{links[-1]}"]).verdicts == ["replayed"]
    if shutil.which("pdflatex"):
        subprocess.run(["pdflatex", "-halt-on-error", "a.tex"], check=True, capture_output=True, input=b"")


def test_saved_results_are_reused_only_for_the_same_question(tmp_path, monkeypatch):
    def atlas(*more):
        return run(["atlas", "single-linkage-scale", "--axiom", "consistency", *SMALL, *more]).data

    first = atlas()
    assert first["resumed"] == 0 and atlas() == {**first, "resumed": 1}
    for change in ("--fresh", "--seed=1", "--domain=metric", "--param=alpha=1/3"):
        assert atlas(change)["resumed"] == 0
    for entry in (tmp_path / ".axiomatics-cache" / "atlas").iterdir():
        entry.write_text(entry.read_text().replace('"verdict"', '"damaged"'))
    assert timeless(atlas()["results"]) == timeless(first["results"])
    monkeypatch.setattr("axiomatics.system.cache.__version__", "99")
    assert [atlas()["resumed"], atlas()["resumed"]] == [0, 1]


@pytest.mark.slow
def test_code_that_takes_points_gets_a_table_of_its_own():
    arguments = ["atlas", "dunn", "sklearn.metrics:silhouette_score", "--axiom", "non-negativity", *SMALL]
    first = run([*arguments, "--better", "higher"])
    show(first.blocks, text := io.StringIO())
    assert "over positive distances" in text.getvalue() and "over points in the plane" in text.getvalue()
    assert first.verdicts == ["proved", "refuted"] and "d = the points (" in text.getvalue()
    assert run([*arguments, "--better", "higher"]).data == {**first.data, "resumed": 2}
    assert run([*arguments, "--better", "lower"]).data["resumed"] == 1
    assert run([*arguments, "--better", "higher", "--dim", "1"]).data["resumed"] == 0


@pytest.mark.slow
def test_a_change_in_any_file_behind_a_candidate_discards_its_results(cli, tmp_path):
    def atlas():
        done = cli("atlas", "mine.py:spread", "silhouette", "--axiom", "non-negativity", *SMALL, "--json")
        document = json.loads(done.stdout)
        return document["resumed"], document["results"][0]["verdict"]

    assert [atlas(), atlas()] == [(0, "proved"), (2, "proved")]
    (tmp_path / "sign.txt").write_text("-1")
    assert atlas() == (1, "refuted")
    (tmp_path / "mine.py").write_text(MINE.replace("return SIGN", "return -SIGN"))
    assert atlas() == (1, "proved")
    (tmp_path / "atlas_power.py").write_text("POWER = None")
    assert atlas() == (1, "error")


@pytest.mark.parametrize("sent", [signal.SIGINT, signal.SIGKILL])
def test_an_interrupted_atlas_resumes(cli, tmp_path, sent):
    arguments = ["atlas", "dunn", "mine.py:endless", "--axiom", "richness", *SMALL, "--json"]
    (tmp_path / "wait").touch()
    with subprocess.Popen(
        [sys.executable, "-m", "axiomatics", *arguments],
        stdout=subprocess.PIPE,
        # A shell's background job ignores Ctrl-C, and so would its children.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as first:
        while first.poll() is None and not list(tmp_path.glob(".axiomatics-cache/atlas/*.json")):
            time.sleep(0.05)
        time.sleep(0.2)
        first.send_signal(sent)
        partial = first.communicate()[0]
    if sent == signal.SIGINT:
        assert first.returncode == 130 and json.loads(partial)["interrupted"]
    (tmp_path / "wait").unlink()
    document = json.loads(cli(*arguments).stdout)
    assert document["resumed"] == 1 and [r["verdict"] for r in document["results"]] == ["proved"] * 2


def test_an_unknown_is_explained_and_tried_again(tmp_path):
    arguments = ["atlas", "mine.py:endless", "--axiom", "richness", *SMALL]
    (tmp_path / "wait").touch()
    report = run([*arguments, "--timeout", "0.1"])
    assert (report.status, list(cells_of(report.blocks).values())) == (0, ["? 3"])
    assert "time limit" in plain(report.blocks[-1].items[0])
    (tmp_path / "wait").unlink()
    assert run(arguments).verdicts == ["proved"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["dun"], "Did you mean 'dunn'"),
        (["dunn", "mine.py:dunn"], "both called 'dunn'"),
        (["--axiom", "consistancy"], "Did you mean 'consistency'"),
        (["--axiom", "mine.py:spread"], "not an axiom"),
        (["dunn", "--axiom", "locality"], "does not apply to a measure"),
        (["dunn", "ward", "--axiom", "locality"], "none of the axioms applies to dunn"),
        (["dunn", "--param", "k=3"], "unknown parameter 'k'"),
        (["--n", "3..999999999999"], "limit of 64"),
        (["--domain", "metrik"], "Did you mean 'metric'"),
        (["-o", "atlas.pdf"], r"\.md, \.tex or \.html"),
        (["-o", "mine.py/atlas.md"], "cannot write"),
        (["--save", "mine.py"], "cannot make the folder"),
    ],
)
def test_bad_input_is_refused_before_any_work(arguments, message):
    with pytest.raises(InputError, match=message):
        run(["atlas", *arguments])


@pytest.mark.slow
def test_an_atlas_for_every_n_shows_proofs_failures_and_what_is_open(cli):
    axioms = [word for name in ("scale-invariance", "consistency", "richness") for word in ("--axiom", name)]
    command = ("atlas", "relative-margin", "silhouette", "--n", "all", "--timeout", 90, *axioms)
    rows = [" ".join(line.split()) for line in cli(*command).stdout.splitlines()]
    assert "silhouette ✓ all ✓ all ✓ 3..5 ? all" in rows
    assert any(row.startswith("relative-margin ✓ all ✗ 3") for row in rows)
    assert "6 of 6 results were saved ones" in cli(*command).stdout
