"""Built notes, opened in Chromium and compiled by pdflatex."""

import json
import os
import re
import shutil
import subprocess
from itertools import count
from pathlib import Path

import pytest
from markdown_it import MarkdownIt

from axiomatics.cli.app import command_line
from axiomatics.notes.building import build
from axiomatics.reports import latex, latex_text
from axiomatics.reports.document import Paragraph, Span, Table

CHROMIUM, PDFLATEX = shutil.which("chromium"), shutil.which("pdflatex")
NOTES = Path(__file__).parents[1] / "docs" / "notes"
OURS = [pytest.param(name, marks=pytest.mark.slow) for name in ("impossibility", "measures", "new-index")]
NAME, COLUMN = "<script>a%b_c|d", "<script>e%f_g|h"
AWKWARD = rf"""# Names & $\alpha$ at 100%

$$\newcommand{{\R}}{{\mathbb{{R}}}} \DeclareMathOperator*{{\argmin}}{{arg\,min}}$$

It costs $5 or $6, $\argmin_x d(x) ≤ α \in \R$, <script>alert(1)</script> ~~no~~ [up](#a-list).[^n]

\begin{{align}} a &= b \\ &\le c \end{{align}}

## A list

| left | right |
|:--|--:|
| * $x^2$ | `a\|b` |

```python
from axiomatics import measure

@measure("higher", name="{NAME}")
def first(d, clusters):
    return -d[0, 1]  # \end{{verbatim}} ∀
```

3. A block may stand in a list.
   ```axiomatics expect=refuted
   check first --axiom non-negativity --n 3
   ```

```axiomatics
score data.csv --labels '{COLUMN}' --measure dunn
```

[^n]: A footnote.
"""


def build_all(note):
    for ending in ("html", "md", "tex"):
        checked = build(note, note.parent / "out" / f"{note.stem}.{ending}", command_line())
        assert [block.objection for block in checked if block.objection] == []
    return note.parent / "out"


def visit(page, folder):
    """Open the page on a phone's screen. Give its requests, its complaints, its width and its text."""
    if not CHROMIUM:
        pytest.skip("Chromium is not installed, so the HTML was not opened")
    flags = "--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking"
    flags += " --disable-component-update --disable-sync --remote-debugging-pipe"
    flags += " --no-sandbox" * (os.geteuid() == 0)
    # The DevTools protocol comes on descriptor 3 and goes on 4.
    command = ["sh", "-c", 'exec timeout 120 "$@" 3<&0 4>&1 >/dev/null 2>&1', "sh", CHROMIUM]
    command += [*flags.split(), f"--user-data-dir={folder / 'profile'}"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as browser:
        events, numbers, session = [], count(1), {}

        def receive():
            data = bytearray()
            while (byte := browser.stdout.read(1)) != b"\0":
                assert byte, "Chromium ended early"
                data += byte
            events.append(json.loads(data))
            return events[-1]

        def call(method, **params):
            message = {"id": next(numbers), "method": method, "params": params, **session}
            browser.stdin.write(json.dumps(message).encode() + b"\0")
            browser.stdin.flush()
            return next(reply for reply in iter(receive, None) if reply.get("id") == message["id"])["result"]

        target = call("Target.createTarget", url="about:blank")
        session |= call("Target.attachToTarget", **target, flatten=True)
        for domain in ("Network", "Log", "Runtime", "Page"):
            call(f"{domain}.enable")
        call("Emulation.setDeviceMetricsOverride", width=375, height=700, deviceScaleFactor=1, mobile=True)
        call("Page.navigate", url=page.as_uri())
        while not any(event.get("method") == "Page.loadEventFired" for event in events):
            receive()
        facts = """({width: document.documentElement.scrollWidth, text: document.body.innerText,
            scripts: document.scripts.length, images: [...document.images].map(i => i.naturalWidth),
            formulas: [...document.querySelectorAll("math")].map(m => m.getBoundingClientRect().width)})"""
        seen = call("Runtime.evaluate", expression=facts, returnByValue=True)["result"]["value"]
        session.clear()
        call("Browser.close")
    requests = [
        e["params"]["request"]["url"] for e in events if e.get("method") == "Network.requestWillBeSent"
    ]
    noise = ("Log.entryAdded", "Runtime.consoleAPICalled", "Runtime.exceptionThrown")
    seen["requests"] = [url for url in requests if not url.startswith("data:") and url != page.as_uri()]
    seen["complaints"] = [event for event in events if event.get("method") in noise]
    return seen


def assert_opens_cleanly(page, folder):
    seen = visit(page, folder)
    assert (seen["requests"], seen["complaints"], seen["scripts"], seen["width"]) == ([], [], 0, 375)
    assert min(seen["images"]) > 0 and min(seen["formulas"]) > 0
    return seen["text"]


def assert_compiles(source):
    if not PDFLATEX:
        pytest.skip("pdflatex is not installed, so the LaTeX was not compiled")
    command = [PDFLATEX, "-interaction=nonstopmode", "-halt-on-error", "-no-shell-escape", source.name]
    done = subprocess.run(command, cwd=source.parent, capture_output=True, errors="replace", timeout=120)
    log = source.with_suffix(".log").read_text(errors="replace")
    assert done.returncode == 0, log[-2000:]
    assert "Missing character" not in log
    assert [excess for excess in re.findall(r"Overfull .hbox \(([\d.]+)pt", log) if float(excess) > 10] == []


@pytest.fixture(scope="module")
def awkward(tmp_path_factory):
    folder = tmp_path_factory.mktemp("awkward")
    (folder / "data.csv").write_text(f"x,{COLUMN}\n0,a\n1,a\n5,b\n6,b\n")
    (folder / "note.md").write_text(AWKWARD)
    return build_all(folder / "note.md")


def test_awkward_names_stay_text_in_html(awkward, tmp_path):
    text = assert_opens_cleanly(awkward / "note.html", tmp_path)
    assert text.count(NAME) > 1 and f"{COLUMN} (k = 2)" in text and "It costs $5 or $6" in text


def test_awkward_names_stay_text_in_markdown(awkward):
    results = (awkward / "note.md").read_text().partition("## A list")[2]
    page = MarkdownIt("commonmark").enable("table").render(results)
    assert "<script" not in page and "&lt;script&gt;e%f_g|h (k = 2)</th>" in page
    assert "Verdict:" in page.partition("<li>")[2].partition("</ol>")[0]


def test_awkward_names_stay_text_in_latex(awkward):
    assert r"\textless{}script\textgreater{}e\%f\_g\textbar{}h (k = 2)" in (awkward / "note.tex").read_text()
    assert_compiles(awkward / "note.tex")


def test_the_browser_would_notice_a_request_and_an_error(tmp_path):
    (tmp_path / "bad.html").write_text('<img src="gone.png"><script>nonesuch()</script>')
    seen = visit(tmp_path / "bad.html", tmp_path)
    assert seen["requests"] == [(tmp_path / "gone.png").as_uri()] and "nonesuch" in str(seen["complaints"])


def test_latex_sets_every_character_and_fits_wide_and_long_tables(tmp_path):
    characters = [*latex_text._TEXT, *latex_text._MATH, *map(chr, range(0x250)), *"₁²ᵢ中😀"]
    cell = Span("✗ n = 4", "bad", "saved/a_b%20c~&.json#x")
    blocks = [
        Paragraph(" ".join(characters)),
        Table(
            ["function", *["weak-scale-invariance"] * 16], [["single-linkage-threshold", *[cell] * 16]] * 3
        ),
        Table(["name", "definition"], [["[x]", "a long sentence " * 20], ["*", "x"]] * 20, caption="Long."),
    ]
    (tmp_path / "page.tex").write_text(latex.page(NAME, blocks))
    assert_compiles(tmp_path / "page.tex")


@pytest.fixture(scope="module")
def ours(tmp_path_factory):
    """A copy of our notes with nothing built, and no cache."""
    left_out = shutil.ignore_patterns("built", ".*")
    return shutil.copytree(NOTES, tmp_path_factory.mktemp("ours") / "notes", ignore=left_out)


@pytest.mark.parametrize("name", OURS)
def test_our_notes_hold_and_their_built_copies_are_current(name, ours):
    """Which counterexample is found, and the bytes of a figure, may vary with the libraries."""

    def essence(page):
        return re.findall(
            r"^(?:axiomatics |\*\*Verdict|\*\*Checked|\| `.*\.(?:md|csv)` ).*", page, re.MULTILINE
        )

    fresh = (build_all(ours / f"{name}.md") / f"{name}.md").read_text()
    kept = (NOTES / "built" / f"{name}.md").read_text()
    assert len(essence(fresh)) > 10 and essence(kept) == essence(fresh), "Run `make notes`."
    figures = re.findall(r"\]\((.*\.svg)\)", kept)
    assert figures and all((NOTES / "built" / figure).exists() for figure in figures)


@pytest.mark.parametrize("name", OURS)
def test_our_notes_open_in_chromium(name, ours, tmp_path):
    assert "as claimed" in assert_opens_cleanly(build_all(ours / f"{name}.md") / f"{name}.html", tmp_path)


@pytest.mark.parametrize("name", OURS)
def test_our_notes_compile(name, ours):
    assert_compiles(build_all(ours / f"{name}.md") / f"{name}.tex")
