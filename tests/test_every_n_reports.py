"""Formulas and proofs for every n, as readers see them."""

import shutil
import subprocess
from contextlib import suppress
from random import Random

import pytest

from axiomatics import check, measure
from axiomatics.all_n.explaining import sentences
from axiomatics.all_n.printing import Printer
from axiomatics.all_n.proving import derive
from axiomatics.all_n.reader import Reading, read
from axiomatics.catalog import CATALOG
from axiomatics.core.errors import NoGeneralProof
from axiomatics.derivations.checker import OF_MEASURES
from axiomatics.derivations.formula import EMPTY
from axiomatics.reports import html, latex
from axiomatics.reports.results import explanation_blocks
from tests.candidates.formulas import random_formula


def explained(candidate, axiom, reading=None):
    reading = reading or read(candidate)
    printer = Printer(reading.names)
    lines = printer.lines(candidate.name, reading.formula, "d, C")
    return lines, sentences(derive(candidate, axiom, reading), printer, reading.formula)


def plain(pieces):
    return "".join(piece if isinstance(piece, str) else piece.plain for piece in pieces)


def test_the_formula_keeps_the_codes_own_names():
    lines, proof = explained(CATALOG["gamma"], "consistency")
    assert (
        lines[0].plain == "gamma(d, C) = undefined if plus + minus = 0 else (plus − minus) / (plus + minus)"
    )
    assert {line.plain.split()[0]: line.plain[-18:] for line in lines[1:]} == {
        "plus": "d(i, j) < d(l, p)}",
        "minus": "d(l, p) < d(i, j)}",
    }
    assert plain(proof[1]) == "Then plus is at least 0 and cannot fall, since terms can only enter it."


def test_a_lemma_is_stated():
    lines, proof = explained(CATALOG["silhouette"], "consistency")
    assert r"\frac{b(A, i) - a(A, i)}{\mathrm{max}\;\{a(A, i), b(A, i)\}}" in lines[1].latex
    assert "when b(A, i) cannot fall and a(A, i) cannot rise" in " ".join(map(plain, proof))


@pytest.mark.slow
def test_any_formula_and_any_proof_can_be_put_in_words():
    proofs = 0
    for seed in range(40):
        reading = Reading(random_formula(Random(seed)), EMPTY, {}, {})
        for axiom in OF_MEASURES:
            with suppress(NoGeneralProof):
                lines, proof = explained(CATALOG["dunn"], axiom, reading)
                proofs += all(plain(sentence).endswith(".") for sentence in proof)
                assert all(line.latex.count("{") == line.latex.count("}") for line in lines)
    assert proofs > 20


def test_an_obstacle_names_its_line():
    @measure("higher")
    def padded(d, clusters):
        least = min(d[i, j] for i in clusters[0] for j in clusters[1])
        return least / (d.max() + 1e-9)

    line = padded.function.__code__.co_firstlineno + 3
    with pytest.raises(NoGeneralProof, match=rf"\+ 1e−9 at line {line} combines or compares values"):
        derive(padded, "scale-invariance")


@pytest.mark.slow
def test_a_name_stays_text():
    hostile = measure("higher", name=r"<b>\input{x}$#1%")(CATALOG["dunn"].function)
    blocks = list(explanation_blocks(check(hostile, "scale-invariance", "all", timeout=60)))
    assert "<b>" not in html.render(blocks)
    assert r"\input" not in latex.render(blocks)


@pytest.mark.slow
@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs pdflatex")
def test_a_note_sets_the_formula_and_the_proof_in_latex(cli, tmp_path):
    blocks = [
        f"```axiomatics expect=proved\ncheck {name} --n all --explain --timeout 60 --axiom {axiom}\n```"
        for name, axiom in [
            ("silhouette", "consistency"),
            ("c-index", "richness"),
            ("ward", "scale-invariance"),
        ]
    ]
    (tmp_path / "note.md").write_text("# Every n\n\n" + "\n\n".join(blocks) + "\n")
    done = cli("note", "note.md", "-o", "note.tex")
    assert done.returncode == 0, done.stderr
    assert r"\frac{b(A," in (tmp_path / "note.tex").read_text()
    subprocess.run(["pdflatex", "-halt-on-error", "note.tex"], cwd=tmp_path, check=True, capture_output=True)
