"""What was written for version 0.1.0, or saved by it, still works. `released/` holds that version's files."""

import ast
import inspect
import json
import re
import shutil
from importlib import import_module
from pathlib import Path

import pytest
import typer

from axiomatics import Candidate, verify
from axiomatics.catalog import CATALOG
from axiomatics.cli.app import app, run
from axiomatics.system.saving import result_json

RELEASED = Path(__file__).parent / "released"
SECTIONS = {
    title: lines.strip().splitlines()
    for title, lines in re.findall(r"^\[(.*)\]\n((?:.+\n)+)", (RELEASED / "interface.txt").read_text(), re.M)
}


def breaks(code, released):
    """How a call that suited the released signature could now fail, or mean something else."""
    scope = {}
    exec(f"def old{released}: pass", scope)
    old, new = (inspect.signature(x).parameters for x in (scope["old"], code))
    places = list(new)
    for place, (name, was) in enumerate(old.items()):
        now = new.get(name)
        if was.kind in (was.VAR_POSITIONAL, was.VAR_KEYWORD):
            if not any(p.kind is was.kind for p in new.values()):
                yield f"*{name} is gone"
        elif now is None:
            yield f"{name} is gone"
        elif was.kind is not was.KEYWORD_ONLY and (now.kind is now.KEYWORD_ONLY or places[place] != name):
            yield f"{name} has moved"
        elif was.default is not was.empty and (
            now.default is now.empty or was.default not in (..., now.default)
        ):
            yield f"{name} has another default"
    for name, now in new.items():
        if (
            name not in old
            and now.default is now.empty
            and now.kind not in (now.VAR_POSITIONAL, now.VAR_KEYWORD)
        ):
            yield f"{name} is new, and has no default"


def test_breaks_are_seen():
    assert list(breaks(lambda a, b=1, c=2: 0, "(a, *, b=1)")) == []
    assert list(breaks(lambda b, a, d, e=2: 0, "(a, *, b, c, e=1)")) == [
        *("a has moved", "c is gone", "e has another default", "d is new, and has no default")
    ]


def fields(owner):
    """The attributes that only instances have."""
    sources = (inspect.getsource(c) for c in owner.__mro__ if c.__module__.startswith("axiomatics"))
    nodes = [node for source in sources for node in ast.walk(ast.parse(source))]
    annotated = [node.target for node in nodes if isinstance(node, ast.AnnAssign)]
    assigned = [node for node in nodes if isinstance(node, ast.Attribute) and isinstance(node.ctx, ast.Store)]
    return {ast.unparse(target).removeprefix("self.") for target in (*annotated, *assigned)}


@pytest.mark.parametrize("module", [title for title in SECTIONS if title.startswith("axiomatics")])
def test_names_and_arguments(module):
    faults = []
    for line in SECTIONS[module]:
        outer, name, signature = re.fullmatch(r"(?:(\w+)\.)?(\w+)(.*)", line).groups()
        owner = getattr(import_module(module), outer) if outer else import_module(module)
        if not hasattr(owner, name):
            faults += [f"{line} is gone"] * (not outer or name not in fields(owner))
        elif signature:
            code = getattr(owner, name)
            code = code.function if isinstance(code, Candidate) else code
            faults += [f"{line}: {x}" for x in breaks(code, signature)]
    assert not faults, "\n".join(faults)


def test_commands_flags_and_the_catalogue():
    commands = typer.main.get_command(app).commands
    for name, *flags in map(str.split, SECTIONS["commands"]):
        assert set(flags) <= {x for p in commands[name].params for x in (*p.opts, *p.secondary_opts)}, name
    assert set(SECTIONS["catalogue"]) <= set(CATALOG)


def contains(whole, part):
    if isinstance(part, dict):
        return all(key in whole and contains(whole[key], value) for key, value in part.items())
    return whole == part


@pytest.mark.parametrize(
    ("name", "options"),
    [
        *((name, {}) for name in ("measure", "function", "locality", "points", "rows")),
        ("estimator", {"candidate": "sklearn.cluster:KMeans"}),
        ("score", {"candidate": "sklearn.metrics:davies_bouldin_score"}),
        ("own", {"candidate": f"{RELEASED}/own.py:spread", "axiom": f"{RELEASED}/own.py:at_most_one"}),
        ("error", {"candidate": f"{RELEASED}/own.py:fragile"}),
    ],
)
def test_saved_results_open_whole_and_replay(name, options):
    file = RELEASED / f"{name}.json"
    saved, replays = json.loads(file.read_text())["results"], verify(file, **options)
    assert len(replays) == len(saved)
    for old, replay in zip(saved, replays):
        assert contains(result_json(replay.result), old)
        has_input = old["verdict"] == "refuted" and {"d", "points"} & set(old["witness"])
        assert replay.status == "replayed" if has_input else replay.status != "failed", replay.reason


@pytest.mark.parametrize("name", ["explored.py", "script.py"])
def test_saved_scripts_are_still_proofs(name):
    report = run(["prove", str(RELEASED / name)])
    assert report.status == 0 and set(report.verdicts) == {"proved"}


@pytest.mark.slow
def test_the_starter_note_still_builds(tmp_path):
    note = shutil.copy(RELEASED / "starter.md", tmp_path)
    assert run(["note", note]).status == 0
    assert "proved" in (tmp_path / "starter.html").read_text()
