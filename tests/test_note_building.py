"""Running a note's blocks: claims, the cache and the files written."""

import json

import pytest

from axiomatics import InputError
from axiomatics.cli.app import command_line
from axiomatics.notes import running
from axiomatics.notes.building import build
from axiomatics.system import cache

SPREAD = """\
from axiomatics import measure
from signs import SIGN

@measure(better="higher", name="my-spread")
def spread(d, clusters):
    return SIGN * d[0, 1]
"""
BOUNDED = """\
from axiomatics.axioms import DISTANCE, PARTITION, axiom, forall, implies

@axiom(of="measures")
def bounded(m):
    return forall(DISTANCE, PARTITION, lambda d, p: implies(m.defined(d, p), m(d, p) > 0))
"""
NON_NEGATIVE = "--axiom non-negativity --n 3"


def block(body, opening="axiomatics"):
    return f"```{opening}\n{body.rstrip()}\n```\n\n"


@pytest.fixture
def built(tmp_path):
    def run(text, output="out.md", **options):
        (tmp_path / "note.md").write_text(text)
        return build(tmp_path / "note.md", tmp_path / output, command_line(), **options)

    return run


def test_a_false_claim_fails_with_its_line_and_evidence_and_keeps_the_output(cli, tmp_path):
    command = "check relative-margin --axiom consistency --n 3"
    (tmp_path / "note.md").write_text("# Margins\n\n" + block(command, "axiomatics expect=proved"))
    (tmp_path / "out.html").write_text("the last good output")
    done = cli("note", "note.md", "-o", "out.html")
    assert done.returncode == 1
    assert "note.md, line 3: the note claims proved, but the verdict is refuted" in done.stdout + done.stderr
    assert "The partition" in done.stdout and "between" in done.stdout
    assert (tmp_path / "out.html").read_text() == "the last good output"


@pytest.mark.slow
def test_the_starter_builds_and_overwrites_nothing(cli, tmp_path):
    assert cli("note", "--new", "first.md").returncode == 0
    report = json.loads(cli("note", "first.md", "--json").stdout)
    assert [(entry["claim"], entry["objection"]) for entry in report["blocks"]] == [
        ("refuted", None),
        ("proved", None),
    ]
    assert "as claimed" in (tmp_path / "first.html").read_text()
    (tmp_path / "first.md").write_text("mine")
    again = cli("note", "--new", "first.md")
    assert (again.returncode, (tmp_path / "first.md").read_text()) == (2, "mine")


@pytest.mark.parametrize("in_note", [True, False])
@pytest.mark.slow
def test_a_change_in_a_module_that_the_candidate_imports_is_noticed(built, tmp_path, in_note):
    (tmp_path / "signs.py").write_text("SIGN = +1")
    (tmp_path / "mine.py").write_text(SPREAD)
    name = "my-spread" if in_note else "mine.py:spread"
    text = block(SPREAD, "python") * in_note + block(
        f"check {name} {NON_NEGATIVE}", "axiomatics expect=proved"
    )
    assert not built(text)[-1].cached
    assert built(f"New prose moves every line.\n\n{text}")[-1].cached
    (tmp_path / "signs.py").write_text("SIGN = -1")
    assert "the verdict is refuted" in built(text)[-1].objection


def test_a_change_in_the_notes_python_is_noticed(built):
    check = block(f"check spread {NON_NEGATIVE}")
    for sign, verdict in (("+1", "proved"), ("-1", "refuted")):
        code = SPREAD.replace("from signs import SIGN", f"SIGN = {sign}")
        assert built(block(code, "python") + check)[-1].outcome.verdicts == [verdict]


@pytest.mark.slow
def test_a_change_in_an_axioms_file_is_noticed(built, tmp_path):
    text = block("check dunn --axiom mine.py:bounded --n 3")
    for sign, verdict in ((">", "proved"), ("<", "refuted")):
        (tmp_path / "mine.py").write_text(BOUNDED.replace(">", sign))
        assert built(text)[0].outcome.verdicts == [verdict]


def test_a_command_with_a_cache_of_its_own_is_run_afresh(built):
    text = block("atlas dunn --axiom non-negativity --n 3", "axiomatics expect=proved expect.resumed=0")
    assert [built(text, fresh=True)[0].objection for _ in range(2)] == [None, None]


@pytest.mark.slow
def test_details_and_figures_can_be_left_out_but_a_theorems_scope_cannot(built, tmp_path):
    pages = []
    for setting in ("", "figures=no", "details=no"):
        built(block("prove forcing", f"axiomatics expect=proved {setting}"))
        pages.append((tmp_path / "out.md").read_text())
    assert [("![" in page, "Suppose" in page, "all n" in page) for page in pages] == [
        (True, True, True),
        (False, True, True),
        (False, False, True),
    ]


def test_a_change_of_data_reruns_only_the_blocks_that_read_it(built, tmp_path):
    text = block("score data.csv --labels group --measure dunn", "axiomatics expect.scores.dunn=4") + block(
        "list"
    )
    (tmp_path / "data.csv").write_text("x,group\n0,a\n1,a\n5,b\n6,b\n")
    assert [b.objection for b in built(text)] == [None, None]
    assert "`data.csv`" in (tmp_path / "out.md").read_text().partition("Reproducing")[2]
    (tmp_path / "data.csv").write_text("x,group\n0,a\n1,a\n8,b\n9,b\n")
    score, listing = built(text)
    assert "scores.dunn is 7" in score.objection and listing.cached


def test_a_new_version_a_damaged_entry_and_fresh_all_run_the_block_again(built, tmp_path, monkeypatch):
    text = block("x = 1", "python")
    assert [built(text)[0].cached for _ in range(2)] == [False, True]
    assert not built(text, fresh=True)[0].cached
    monkeypatch.setattr(cache, "__version__", "99")
    assert not built(text)[0].cached
    [entry] = (tmp_path / cache.CACHE_FOLDER).rglob("*.json")
    entry.write_text('{"format": 1')
    assert not built(text)[0].cached


def test_a_file_that_a_block_wrote_is_written_again_when_lost(built, tmp_path):
    text = block("open('made.txt', 'w').write('x')", "python")
    built(text)
    (tmp_path / "made.txt").unlink()
    built(text)
    assert (tmp_path / "made.txt").read_text() == "x"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (block("x = 1\ny = x / 0", "python"), "line 3: ZeroDivisionError"),
        (block("x = 1", "python") + block("def f(:", "python"), "line 6: syntax error"),
        (block("raise SystemExit", "python"), "line 2: SystemExit"),
        (block("import os\nos._exit(0)", "python"), "line 1: this block ended its own process"),
        (block("x = 1", "python figure=plot"), "line 1: unknown matplotlib figure 'plot'"),
        ("\n" + block("check gone.py:f"), "line 2: cannot read gone.py"),
        (block("check later") + block("def later(d): pass", "python"), "line 1: unknown candidate 'later'"),
    ],
)
def test_a_broken_block_gives_its_line_and_cause(built, tmp_path, text, message):
    with pytest.raises(InputError, match=message):
        built(text)
    assert not (tmp_path / "out.md").exists()


def test_python_that_never_ends_is_stopped(built, monkeypatch):
    monkeypatch.setattr(running, "SCRIPT_LIMIT", 0.3)
    with pytest.raises(InputError, match="line 1: this block was still running"):
        built(block("while True: pass", "python"))


def test_a_crash_of_the_candidate_stops_the_build_unless_it_is_claimed(built):
    code = block(SPREAD.replace("from signs import SIGN", "SIGN = None"), "python")
    assert "expect=error" in built(code + block(f"check spread {NON_NEGATIVE}"))[-1].objection
    assert (
        built(code + block(f"check spread {NON_NEGATIVE}", "axiomatics expect=error"))[-1].objection is None
    )


def test_figures_go_with_the_output_and_old_ones_go_away(built, tmp_path):
    def plot(height):
        code = f"from matplotlib.figure import Figure\nplot = Figure((1, {height}))"
        return block(code, "python figure=plot show=no")

    folder = tmp_path / "out" / "my-note-figures"
    built(plot(1), "out/my note.md")
    (folder / "mine.svg").write_text("the author's")
    built(plot(2), "out/my note.md")
    [figure] = set(folder.iterdir()) - {folder / "mine.svg"}
    text = (tmp_path / "out" / "my note.md").read_text()
    assert f"(my-note-figures/{figure.name})" in text and "matplotlib" not in text
    assert (folder / "mine.svg").exists()
