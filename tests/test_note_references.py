"""What makes a note a paper: its authors, citations and numbered equations, in all three formats."""

import re
import shutil
import subprocess
from html import unescape

import pytest

from axiomatics import InputError
from axiomatics.cli.app import command_line
from axiomatics.notes.building import build
from axiomatics.notes.front_matter import Author, FrontMatter

BIBTEX = r"""
@string{nips = "Advances in Neural Information Processing Systems"}
@inproceedings{kleinberg2002, author = {Kleinberg, Jon}, booktitle = nips, year = 2002,
  title = {An Impossibility Theorem for Clustering}}
@inproceedings{Ackerman_2008, author = {Margareta Ackerman and Shai Ben-David}, crossref = {parent},
  title = {Measures of Clustering Quality}}
@proceedings{parent, booktitle = nips, year = 2008}
@article{odd, author = {{\"O}z, {\v S}. and others}, journaltitle = {A \& B}, date = {2020-05-01},
  title = {$k$-means \texttt{a\_b} at 50% <script>}, pages = {1--9}, url = {https://example.org/~a%20b}}
@online{page, title = {A page}, howpublished = {\url{https://example.org/~x%20y}}}
@misc{page, title = {A repeated key}}
"""
OPENING = "---\nbibliography: works.bib\n---\n"
PAPER = r"""---
title: Margins: $\alpha$ & more
author:
  - name: First Author
    affiliation: A University
  - O'Second & Co
abstract: |
  We follow @kleinberg2002
  to \eqref{eq:a}.
bibliography: works.bib
---
# Introduction

Known~\cite[p.~3]{odd,page} by \eqref{eq:c_1}, \eqref{star}, \ref{late} and \eqref{foot}.[^f]

$$
a = 1 \label{eq:a}
$$

\begin{align}
x &= \begin{cases} 1 & a \\ 2 & b \end{cases} \\[2pt]
  &\le z \nonumber \\
  &\overset{\eqref{eq:a}}{=} w \label{eq:c_1} % \label{commented}
\end{align}

- In a list:
  $$ q = 1 \tag{A}\label{star} $$
  as [@ackerman_2008,
  ch. 4] has it.

$$u$$

\begin{gather*} a \\ b \label{late} \end{gather*}

[^f]: LaTeX counts this one first: $$f = 0 \label{foot}$$

# References
"""
SENTENCES = [
    "First Author",
    "A University",
    "Second & Co",
    "Introduction",
    "We follow Kleinberg [1] to (2).",
    "Known [2, 3, p. 3] by (4), (A), 5 and (1).",
    "as [4, ch. 4] has it.",
    "Jon Kleinberg. An Impossibility Theorem for Clustering.",
    "Öz et al. k-means a_b at 50% <script>.",
    "https://example.org/~x%20y",
]


@pytest.fixture
def built(tmp_path):
    def run(text, ending="html", bibtex=BIBTEX):
        (tmp_path / "works.bib").write_text(bibtex)
        (tmp_path / "note.md").write_text(text)
        build(tmp_path / "note.md", tmp_path / f"out.{ending}", command_line())
        return (tmp_path / f"out.{ending}").read_text()

    return run


def as_read(markup):
    return " ".join(unescape(re.sub(r"(?s)<head>.*</head>|<[^>]*>", "", markup)).split())


def rendered(markdown):
    from markdown_it import MarkdownIt

    return MarkdownIt().render(markdown.split("---\n", 2)[2])


def assert_is_the_paper(text):
    assert [sentence for sentence in SENTENCES if sentence not in text] == []
    assert text.count("References") == 1


def test_a_paper_in_html(built):
    page = built(PAPER)
    assert_is_the_paper(as_read(page))
    assert re.findall(r"<mtext[^>]*>\((\w)\)</mtext></mtd></mtr>", page) == list("234A51")
    assert set(re.findall(r'href="#(.*?)"', page)) <= set(re.findall(r' id="(.*?)"', page))
    assert "<script" not in page and "works.bib" in page


def test_a_paper_in_markdown(built):
    text = built(PAPER, "md")
    assert_is_the_paper(as_read(page := rendered(text)))
    assert re.findall(r"\\tag\{(\w)\}", text) == list("234A51")
    assert not re.search(r"\\label|\\eqref|<script", page)
    assert re.search(r'(?s)<li>[^/]*In a list:.*?"language-math".*?has it\.\s*(</p>\s*)?</li>', page)


@pytest.mark.slow
@pytest.mark.skipif(not (shutil.which("pdflatex") and shutil.which("pdftotext")), reason="needs TeX, Poppler")
def test_a_paper_in_latex_has_our_numbers_at_once_and_by_its_own_count(built, tmp_path):
    assert r"\cite[{p.~3}]{odd,page} by \eqref{eq:c_1}" in built(PAPER, "tex")
    for _ in range(2):
        subprocess.run(["pdflatex", "-halt-on-error", "out"], cwd=tmp_path, capture_output=True, check=True)
        text = subprocess.check_output(["pdftotext", "out.pdf", "-"], cwd=tmp_path, text=True)
        assert_is_the_paper(" ".join(text.split()))


@pytest.mark.parametrize("ending", ["html", "md"])
@pytest.mark.parametrize(
    ("written", "read"),
    [
        ("[@odd; @page] [@page, @odd] [-@ODD]", "[1, 2] [1, 2] [1]"),
        ("[@odd][@page]", "[1][2]"),
        ("[see @odd, p. 1; also @page]", "(see [1, p. 1]; also [2])"),
        (r"\citep[see][]{odd} \cite{page, odd}", "(see [1]) [1, 2]"),
        (r"@Ackerman_2008. \citet{odd}", "Ackerman and Ben-David [1]. Öz et al. [2]"),
        (r"\citeauthor{odd} (\citeyear{Ackerman_2008})\nocite{page}", "Öz et al. (2008)"),
        (r"`[@odd]` [@odd] \[\@odd]", "[@odd] [1] [@odd]"),
        ("me@odd.org @measure [@odd](https://example.org/@odd)", "me@odd.org @measure @odd"),
        ("> *as* [@odd;\n> @page]", "as [1, 2]"),
    ],
)
def test_citations_as_people_type_them(built, ending, written, read):
    output = built(f"{OPENING}{written} end", ending)
    assert as_read(rendered(output) if ending == "md" else output).startswith(f"{read} end")


@pytest.mark.parametrize("ending", ["html", "md", "tex"])
@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("[@kleinberg2003]", "unknown citation key 'kleinberg2003'. Did you mean 'kleinberg2002'"),
        (r"\cite{odd,xyz}", "unknown citation key 'xyz'. It is not in works.bib"),
        ("As @smith1999 says", "unknown citation key 'smith1999'"),
        (r"\eqref{gone}", "unknown equation label 'gone'"),
        (r"$x \eqref{gone}$", "unknown equation label 'gone'"),
        (r"\begin{gather} a \label{a} \\ b \label{a} \end{gather}", "two equations have the label 'a'"),
        (r"$$a \label{a} \label{b}$$", "use the environment align"),
        (r"$a \label{a}$", "only a displayed formula"),
        (r"\[ a \label{a} \]", "is in no equation"),
        (r"$$a \label{a}$$ by \cref{a}", "is not read"),
        ("$$a$$ {#eq:a}", "is not read"),
        (r"$$a \cite{odd}$$", "cannot stand in a formula"),
    ],
)
def test_a_slip_stops_the_build_in_every_format(built, tmp_path, ending, text, cause):
    with pytest.raises(InputError, match=f"line 4: .*{re.escape(cause)}"):
        built(OPENING + text, ending)
    assert not list(tmp_path.glob("out*"))


def test_a_bibliography_that_is_missing_or_broken(built):
    with pytest.raises(InputError, match="names no BibTeX file"):
        built("See [@odd].")
    with pytest.raises(InputError, match=r"cannot read .*gone\.bib"):
        built(OPENING.replace("works", "gone"))
    with pytest.raises(InputError, match=r"works\.bib as BibTeX: syntax error in line 2"):
        built(OPENING, bibtex="@misc{a, title = {A}\n year = 1}")


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("author: One, Two", ["One, Two"]),
        ("Author: 'No'", ["No"]),
        ("authors: [One, Two]", ["One", "Two"]),
        ("author:\n- One\n- name: Two", ["One", "Two"]),
        ("layout: post", []),
    ],
)
def test_authors_as_people_type_them(text, names):
    assert FrontMatter.parse(text).authors == tuple(map(Author, names))


def test_front_matter_that_cannot_be_read():
    for text, cause in ("author:\n  - [One", "not YAML"), ("author:\n  email: a@b", "an author is a name"):
        with pytest.raises(InputError, match=cause):
            FrontMatter.parse(text)


THEOREMS = """```python
from axiomatics.axioms import DISTANCE, forall
from axiomatics.logic import f, theorem

@theorem()
def doubling(proof):
    "Doubling the distances changes nothing."
    invariant = proof.assume("scale-invariance")
    goal = forall(DISTANCE, lambda d: f(2 * d) == f(d))
    (d,) = proof.fix(goal, "d")
    return proof.conclude(goal, proof.have(f(2 * d) == f(d), proof.instance(invariant, d, 2)))

@theorem()
def too_bold(proof):
    return proof.have(forall(DISTANCE, lambda d: f(2 * d) == f(d)))
```
"""


@pytest.mark.slow
def test_prove_finds_the_notes_own_theorems(built):
    commands = {"doubling": "proved", "too-bold": "refuted", "too_bold --n 3": "refuted"}
    blocks = "".join(f"```axiomatics expect={x}\nprove {name}\n```\n" for name, x in commands.items())
    text = built(THEOREMS + blocks, "md")
    assert text.count("as claimed") == 3 and "note.md (Python):15" in text


def test_a_folded_proof_still_shows_its_scope_and_warnings(built):
    code = (
        "from axiomatics.logic import theorem\n@theorem()\ndef idle(proof):\n"
        "    return proof.assume('consistency')"
    )
    text = built(f"```python show=no\n{code}\n```\n```axiomatics details=no\nprove idle\n```\n", "md")
    assert "Scope: all n. Warning on idle: The conclusion is among the assumptions" in text
