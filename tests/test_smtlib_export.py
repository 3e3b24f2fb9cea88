"""An export that lacks a case says so, on screen and in its folder."""

import os
import time

import numpy as np
import pytest

from axiomatics import check, measure
from axiomatics.axioms import axiom
from axiomatics.axioms.measures import consistency, non_negativity
from axiomatics.fixed_n import exporting


def exported(folder, candidate, axioms="consistency", n=4, **options):
    """What the screen and the folder say of a gap."""
    results = check(candidate, axioms, n, smtlib=folder, **{"timeout": 120, **options})
    markers = " ".join(path.read_text() for path in folder.rglob("*-incomplete.txt"))
    assert ("incomplete" in str(results)) == ("incomplete" in markers)
    return results[0].verdict, markers


def test_the_limit_on_files_is_told_and_a_later_whole_export_is_clean(tmp_path, monkeypatch):
    monkeypatch.setattr(exporting, "MOST_FILES", 12)
    verdict, said = exported(tmp_path, "dunn")
    assert verdict == "proved" and "limit of 12 case files" in said
    monkeypatch.setattr(exporting, "MOST_FILES", 13)
    (tmp_path / "dunn-consistency-positive-n4-case99.smt2").touch()
    assert exported(tmp_path, "dunn") == ("proved", "")
    assert len(list(tmp_path.glob("*-case*.smt2"))) == 13


@pytest.mark.slow
def test_a_time_out_after_the_verdict_is_told(tmp_path, monkeypatch):
    monkeypatch.setattr(exporting, "encode", lambda *_: time.sleep(600))
    verdict, said = exported(tmp_path, "dunn", n=3, timeout=4)
    assert verdict == "proved" and "time limit" in said


@axiom(of="measures")
def both(m):
    return consistency.formula & non_negativity.formula


@pytest.mark.parametrize(
    ("score", "axioms", "verdict"),
    [
        (lambda d, clusters: np.frombuffer(d.tobytes())[1], "scale-invariance", "refuted"),
        (lambda d, clusters: np.frombuffer(d.tobytes())[1], "non-negativity", "unknown"),
        (lambda d, clusters: d[9, 9], "consistency", "error"),
        (lambda d, clusters: os._exit(1), "consistency", "unknown"),
        (lambda d, clusters: 1, both, "proved"),
    ],
)
def test_cases_that_cannot_be_written_are_told(tmp_path, brief, score, axioms, verdict):
    found, said = exported(tmp_path, measure("higher")(score), axioms, 3)
    assert found == verdict and "incomplete" in said


def test_each_value_of_a_range_has_its_folder(tmp_path):
    assert exported(tmp_path, "single-linkage", params={"k": range(2, 4)}) == ("proved", "")
    assert [len(list(tmp_path.glob(f"k={k}/*-case*"))) for k in (2, 3)] == [7, 6]
