"""The manual is true: its links lead somewhere, and its commands and Python run on the files that ship.

Each page runs in a folder of its own. A Python block that follows "Save ... as `name.py`" is saved under that
name. Then the commands run, and then all Python blocks as one program. What a `console` block shows below a
command must be part of that command's output.
"""

import os
import re
import shlex
import shutil
import signal
import socket
import subprocess
import sys
import time
from collections import Counter
from contextlib import ExitStack, suppress
from importlib import import_module
from pathlib import Path

import pytest
import typer
from markdown_it import MarkdownIt

from axiomatics.catalog import CATALOG
from axiomatics.cli.app import app

ROOT = Path(__file__).parents[1]
MANUAL = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
PAGES = [*MANUAL, *sorted((ROOT / "docs" / "results").glob("*.md"))]
SHIPPED = ("examples", "proofs", "counterexamples", "docs")
#: These install or test the project itself, which `.ci/run` does.
LEFT_TO_CI = ("pip", "make")
#: It takes a minute, and test_proofs.py runs each of those scripts.
EVERY_SCRIPT = ["axiomatics", "prove"]


def text_of(page):
    return (ROOT / "docs" / page).read_text(encoding="utf-8")


def anchors(page):
    headings = re.findall(r"^#+ (.*)", text_of(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def blocks(page, *languages):
    """Each fenced block in one of these languages, with the paragraph before it."""
    paragraph = ""
    for token in MarkdownIt().parse(text_of(page)):
        if token.type == "fence" and token.info in languages:
            yield token.content, paragraph
        if token.type in ("inline", "fence"):
            paragraph = token.content if token.type == "inline" else ""


def saved_files(page):
    for code, paragraph in blocks(page, "python"):
        if name := re.search(r"\b[Ss]ave\b[^`]*\bas\s+`([\w-]+\.py)`", paragraph):
            yield name[1], code


def commands(page):
    """Each command, with the lines of output that the page shows for it."""
    for block, _ in blocks(page, "sh", "console"):
        block = block.replace("\\\n", "")
        runs = re.split(r"^\$ ", block, flags=re.MULTILINE)[1:] or block.splitlines()
        for command, *shown in (run.splitlines() for run in runs if run.strip()):
            parts = shlex.split(command, comments=True)
            if parts and parts[0] not in LEFT_TO_CI and parts != EVERY_SCRIPT:
                yield command, shown


def words(text):
    return " ".join(text.replace("─", " ").split())


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_links(page):
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#\s]*)#?([^)\s]*)\)", text_of(page)):
        target = page.parent / path if path else page
        assert target.exists(), path
        assert not anchor or anchor in anchors(target), f"{path}#{anchor}"


@pytest.mark.parametrize("page", MANUAL, ids=lambda page: page.name)
def test_the_source_files_that_a_page_names_exist(page):
    paths = re.findall(r"\b((?:axiomatics|benchmarks|examples|scripts|tests)/[\w/.-]*[\w/])", text_of(page))
    assert [path for path in paths if not (ROOT / path).exists()] == []


def test_the_readme_lists_every_page():
    assert [page.name for page in PAGES[1:] if f"({page.relative_to(ROOT)})" not in text_of(MANUAL[0])] == []


def test_no_two_pages_save_different_code_under_one_name():
    names = Counter(name for page in MANUAL for name, _ in saved_files(page))
    assert names and max(names.values()) == 1, names


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as server:
        return server.getsockname()[1]


def wait_for(port):
    for _ in range(600):
        with suppress(OSError), socket.create_connection(("127.0.0.1", port)):
            return
        time.sleep(0.1)


@pytest.mark.slow
@pytest.mark.parametrize(
    "page",
    [page for page in MANUAL if any(blocks(page, "python", "sh", "console"))],
    ids=lambda page: page.name,
)
def test_the_examples_run(page, tmp_path):
    for folder in SHIPPED:
        shutil.copytree(ROOT / folder, tmp_path / folder, ignore=shutil.ignore_patterns(".*", "__pycache__"))
    for name, code in saved_files(page):
        (tmp_path / name).write_text(code, encoding="utf-8")
    program = "\n\n".join(code for code, _ in blocks(page, "python"))
    (tmp_path / "whole_page.py").write_text(program, encoding="utf-8")
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    shell = {"shell": True, "cwd": tmp_path, "env": {**os.environ, "PATH": path, "COLUMNS": "200"}}
    port = free_port()
    with ExitStack() as servers:
        for command, shown in [*commands(page), ("python -c 'import whole_page'", [])]:
            if command.startswith("axiomatics verify") and "--lean" in command and not shutil.which("lean"):
                continue
            command = command.replace("8786", str(port))
            if command.endswith("&"):
                server = servers.enter_context(
                    subprocess.Popen(command[:-1], start_new_session=True, **shell)
                )
                servers.callback(os.killpg, server.pid, signal.SIGKILL)
                wait_for(port)
                continue
            done = subprocess.run(command, capture_output=True, text=True, timeout=600, **shell)
            # A check that is refuted or unknown has run as it should.
            allowed = (0, 1, 3) if command.startswith("axiomatics check") else (0,)
            assert done.returncode in allowed or shown, f"{command}\n{done.stdout}{done.stderr}"
            assert "Traceback" not in done.stderr, f"{command}\n{done.stderr}"
            output = words(done.stdout + done.stderr)
            for line in shown:
                assert all(words(part) in output for part in re.split(r"\.\.\.|…", line)), (
                    f"{line}\n{done.stdout}"
                )


def test_the_catalogue_page_defines_every_entry():
    page = text_of("catalog.md")
    assert [name for name in CATALOG if f"`{re.sub(r'[0-9]{2}$', 'RS', name)}`" not in page] == []


def test_the_api_reference_has_every_public_name():
    sections = re.findall(r"^## `(axiomatics[\w.]*)`\n(.*?)(?=^## |\Z)", text_of("api.md"), re.M | re.S)
    assert len(sections) >= 9
    for module, text in sections:
        assert [x for x in import_module(module).__all__ if not re.search(rf"`@?{x}\b", text)] == [], module


def test_every_flag_is_in_the_manual():
    manual = "".join(map(text_of, MANUAL))
    for name, command in typer.main.get_command(app).commands.items():
        options = [parameter.opts for parameter in command.params if parameter.param_type_name == "option"]
        assert [x for x in options if not any(re.search(rf"{y}(?![\w-])", manual) for y in x)] == [], name


def test_help_cuts_no_description_short(cli):
    listed = words(cli("--help").stdout)
    for command in typer.main.get_command(app).commands.values():
        assert words(command.help.split("\n\n")[0]) in listed
