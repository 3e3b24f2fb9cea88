"""A verdict is about the code that was named, as it is now, and is saved only as long as its inputs last."""

import os
import py_compile
import subprocess
import sys

import pytest

from axiomatics import InputError, check
from axiomatics.cli.app import command_line, run
from axiomatics.notes.building import build
from axiomatics.system.loading import load_reference

#: Scale-invariant exactly if the power is 1.
MEASURE = """
import importlib, os, pathlib, pickle, sys
from axiomatics import measure
{top}

@measure(better="higher", name=os.path.basename(os.path.dirname(__file__)))
def f(d, clusters):
    {inner}
    return d[0, 1] ** {power} / d[0, 2]
"""
HERE = "pathlib.Path(__file__).parent"

#: The file that holds P, and the code that gets it.
IMPORTS = {
    "module": ("helper.py", "import helper", "pass", "helper.P"),
    "name": ("helper.py", "from helper import P", "pass", "P"),
    "package": ("helper/__init__.py", "import helper", "pass", "helper.P"),
    "namespace": ("helper/deep/part.py", "import helper.deep.part", "pass", "helper.deep.part.P"),
    "lazy": ("helper.py", "", "import helper", "helper.P"),
    "lazy part": ("helper/part.py", "", "from helper import part", "part.P"),
    "path": ("lib/helper.py", f"sys.path.insert(0, str({HERE} / 'lib'))", "from helper import P", "P"),
    "library's name": ("statistics.py", "import statistics", "pass", "statistics.P"),
    "lazy library's name": ("fractions.py", "", "from fractions import P", "P"),
}


def write(folder, power, how="module"):
    file, top, inner, value = IMPORTS[how]
    (folder / file).parent.mkdir(parents=True, exist_ok=True)
    (folder / file).write_text(f"P = {power}\n")
    (folder / "m.py").write_text(MEASURE.format(top=top, inner=inner, power=value))
    return folder / file


def verdict(reference):
    return check(str(reference), "scale-invariance", 3, timeout=120)[0].verdict


def atlas(*references):
    report = run(["atlas", *references, "--axiom", "scale-invariance", "--n", "3", "--timeout", "120"])
    return report.data["resumed"], *report.verdicts


@pytest.fixture(autouse=True)
def _in_own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize("how", IMPORTS)
def test_two_folders_keep_their_own_modules(tmp_path, how):
    write(tmp_path / "v1", 1, how), write(tmp_path / "v2", 2, how)
    path = list(sys.path)
    assert atlas("v1/m.py:f", "v2/m.py:f") == (0, "proved", "refuted")
    assert "helper" not in sys.modules and sys.path == path
    assert not hasattr(sys.modules["fractions"], "P")


@pytest.mark.parametrize(
    "inner", ["helper = importlib.import_module('helper')", "helper = __import__('helper')"]
)
def test_an_import_by_a_call_finds_the_neighbour(tmp_path, inner):
    for power in (1, 2):
        write(tmp_path / f"v{power}", power)
        (tmp_path / f"v{power}/m.py").write_text(MEASURE.format(top="", inner=inner, power="helper.P"))
    first, second = (load_reference(f"v{power}/m.py:f") for power in (1, 2))
    d = [[0, 3, 1], [3, 0, 1], [1, 1, 0]]
    assert [f(d, [[0, 1], [2]]) for f in (first, second, first)] == [3, 9, 3]


def test_a_library_that_the_code_calls_finds_its_modules(tmp_path):
    (tmp_path / "helper.py").write_text("class Box:\n    P = 2")
    inner = "box = pickle.loads(pickle.dumps(helper.Box()))"
    (tmp_path / "m.py").write_text(MEASURE.format(top="import helper", inner=inner, power="box.P"))
    assert verdict("m.py:f") == "refuted"


@pytest.mark.parametrize("reference", ["m.py:f", "m:f"])
@pytest.mark.parametrize("how", ["module", "lazy"])
def test_an_edit_is_seen_even_behind_bytecode_that_python_would_take(tmp_path, reference, how):
    helper = write(tmp_path, 1, how)
    py_compile.compile(helper, invalidation_mode=py_compile.PycInvalidationMode.TIMESTAMP)
    before = helper.stat()
    assert verdict(reference) == "proved"
    assert load_reference(reference) is load_reference(reference)
    helper.write_text("P = 2\n")
    os.utime(helper, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert verdict(reference) == "refuted"


def test_a_module_is_looked_for_in_the_working_folder_of_the_moment(tmp_path, monkeypatch):
    for power, expected in ((1, "proved"), (2, "refuted")):
        monkeypatch.chdir(write(tmp_path / f"v{power}", power).parent)
        assert verdict("m:f") == expected


def test_the_calling_program_keeps_its_own_module(tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(write(tmp_path / "v1", 1).parent)
    write(tmp_path / "v2", 2, "lazy")
    try:
        import helper

        assert verdict("v2/m.py:f") == "refuted"
        assert sys.modules["helper"] is helper
    finally:
        del sys.modules["helper"]


def create(name):
    def change(folder, _):
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_text("P = 2")

    return change


OPTIONAL = "try:\n    from {} import P\nexcept ImportError:\n    P = 1"
#: Code that sets P to 1, and a change after which it sets P to 2.
CHANGES = {
    "exists": ("P = 1 + os.path.exists('flag')", create("flag")),
    "is_file": ("P = 1 + pathlib.Path('flag').is_file()", create("flag")),
    "is_dir": ("P = 1 + pathlib.Path('new').is_dir()", create("new/flag")),
    "access": ("P = 1 + os.access('flag', os.R_OK)", create("flag")),
    "open": ("try:\n    open('flag').close(); P = 2\nexcept OSError:\n    P = 1", create("flag")),
    "update": ("with open('parts/a', 'r+') as file: P = 1 + len(file.read()) // 5", create("parts/a")),
    "listdir": ("P = len(os.listdir('parts'))", create("parts/b")),
    "glob": ("P = len(list(pathlib.Path('parts').glob('*')))", create("parts/b")),
    "module": (OPTIONAL.format("local"), create("local.py")),
    "package": (OPTIONAL.format("local"), create("local/__init__.py")),
    "submodule": (OPTIONAL.format("parts.local"), create("parts/local.py")),
    "shadow": (OPTIONAL.format("statistics"), create("statistics.py")),
    "find_spec": (
        "import importlib.util\nP = 1 + bool(importlib.util.find_spec('local'))",
        create("local.py"),
    ),
    "environment": ("P = int(os.environ.get('POWER', 1))", lambda _, patch: patch.setenv("POWER", "2")),
}


@pytest.fixture
def changing(tmp_path):
    (tmp_path / "parts").mkdir()
    (tmp_path / "parts" / "a").touch()


@pytest.mark.parametrize("name", CHANGES)
def test_a_saved_result_ends_with_what_the_code_looked_for(tmp_path, monkeypatch, changing, name):
    top, change = CHANGES[name]
    (tmp_path / "m.py").write_text(MEASURE.format(top=top, inner="pass", power="P"))
    assert atlas("m.py:f") == (0, "proved")
    (tmp_path / "unrelated.py").touch()
    assert atlas("m.py:f") == (1, "proved")
    change(tmp_path, monkeypatch)
    assert atlas("m.py:f") == (0, "refuted")


def test_a_look_from_inside_the_function_counts_too(tmp_path):
    inner = "P = 2 - os.path.exists('flag')"
    (tmp_path / "m.py").write_text(MEASURE.format(top="", inner=inner, power="P"))
    assert [atlas("m.py:f"), atlas("m.py:f")] == [(0, "refuted"), (1, "refuted")]
    (tmp_path / "flag").touch()
    assert run(["atlas", "m.py:f", "--axiom", "scale-invariance", "--n", "3", "--timeout", "1"]).verdicts == [
        "unknown"
    ]


def test_what_rests_on_another_program_is_not_saved(tmp_path):
    top = "import subprocess\nP = int(subprocess.check_output(['cat', 'power']))"
    (tmp_path / "m.py").write_text(MEASURE.format(top=top, inner="pass", power="P"))
    for power, expected in ((1, "proved"), (2, "refuted")):
        (tmp_path / "power").write_text(str(power))
        assert atlas("m.py:f") == (0, expected)


def test_a_link_that_leads_elsewhere_names_other_code(tmp_path):
    write(tmp_path / "v1", 1), write(tmp_path / "v2", 2)
    (tmp_path / "current").symlink_to("v1")
    assert atlas("current/m.py:f") == (0, "proved")
    (tmp_path / "current").unlink()
    (tmp_path / "current").symlink_to("v2")
    assert atlas("current/m.py:f") == (0, "refuted")


@pytest.mark.parametrize("name", ["exists", "glob", "module"])
@pytest.mark.slow
def test_a_note_is_run_again_for_what_its_code_looked_for(tmp_path, monkeypatch, changing, name):
    top, change = CHANGES[name]
    (tmp_path / "m.py").write_text(MEASURE.format(top=top, inner="pass", power="P"))
    (tmp_path / "note.md").write_text("```axiomatics\ncheck m.py:f --axiom scale-invariance --n 3\n```\n")

    def built():
        [block] = build(tmp_path / "note.md", tmp_path / "out.md", command_line())
        return block.cached, *block.outcome.verdicts

    assert [built(), built()] == [(False, "proved"), (True, "proved")]
    change(tmp_path, monkeypatch)
    assert built() == (False, "refuted")


def test_a_slow_import_is_called_one(tmp_path):
    (tmp_path / "heavy.py").write_text("import time\ntime.sleep(60)")
    (tmp_path / "m.py").write_text(MEASURE.format(top="import heavy", inner="pass", power=1))
    with pytest.raises(InputError, match=r"import of m.py was still running .* line 2 of heavy.py"):
        load_reference("m.py:f", 0.5)
    (tmp_path / "m.py").write_text(MEASURE.format(top="", inner="import heavy", power=1))
    assert "still importing heavy" in check("m.py:f", "scale-invariance", 3, timeout=2)[0].reason


def test_the_time_that_a_library_takes_to_import_is_not_the_users(tmp_path, monkeypatch):
    (folder := tmp_path / "site-packages").mkdir()
    (folder / "cold_library.py").write_text("import time\ntime.sleep(1.5)")
    monkeypatch.syspath_prepend(folder)
    (tmp_path / "m.py").write_text(MEASURE.format(top="import cold_library", inner="pass", power=1))
    assert load_reference("m.py:f", 1).better == "higher"


@pytest.mark.parametrize(
    ("inner", "cause"),
    [
        ("raise BaseException('stop')", "BaseException"),
        ("raise KeyboardInterrupt", "KeyboardInterrupt"),
        ("os._exit(3)", "exited with status 3"),
        ("os.kill(os.getpid(), 15)", "Terminated"),
    ],
)
def test_the_true_cause_of_an_early_end_is_given(tmp_path, inner, cause):
    (tmp_path / "m.py").write_text(MEASURE.format(top="", inner=inner, power=1))
    [result] = check("m.py:f", "scale-invariance", 3)
    assert cause in result.reason and "memory" not in result.reason


AFTER_OPENMP = """
import numpy as np
from sklearn.cluster import KMeans
from axiomatics import check, clustering

KMeans(3).fit(np.random.default_rng(0).random((3000, 2)))

@clustering
def wrapped(d):
    return KMeans(2, n_init=1, random_state=0).fit_predict(np.tile(d, (300, 1)))[: len(d)]

for candidate in (KMeans(2, n_init=1), wrapped):
    print(check(candidate, "k-richness", 3, timeout=60)[0].verdict)
"""


@pytest.mark.slow
def test_a_check_runs_after_the_program_has_used_openmp():
    environment = {**os.environ, "OMP_NUM_THREADS": "2"}
    done = subprocess.run(
        [sys.executable, "-c", AFTER_OPENMP], capture_output=True, text=True, env=environment
    )
    assert done.stdout.split() == ["proved", "proved"], done.stderr
