"""Results in Jupyter, which shows whatever `_repr_html_` returns."""

import numpy as np
import pytest

from axiomatics import check, measure
from axiomatics.data import score
from axiomatics.logic import prove
from axiomatics.logic.antichain_ranges import decide_range
from axiomatics.reports.figures import lattice_figure
from axiomatics.stability import assess

POINTS = np.random.default_rng(0).normal(size=(40, 2)) + np.repeat([[0], [9]], 20, axis=0)


@measure("higher", name="<script>")
def first(d, clusters):
    return d[0, 1]


def test_a_check_shows_its_table_and_its_counterexample():
    results = check(first, "scale-invariance", 3, jobs=1)
    page = results._repr_html_()
    assert "<table" in page and "<img" in page and "refuted" in page
    assert "&lt;script&gt;" in page and "<script" not in page
    assert results[0]._repr_html_() == page


@pytest.mark.slow
def test_a_proof_shows_its_steps_its_scope_and_its_figure():
    results = prove("forcing", jobs=1)
    page = results._repr_html_()
    assert "<ol>" in page and "for all n" in page and "<img" in page
    assert results[0]._repr_html_() == results[0].theorems[0]._repr_html_() == page


def test_stability_and_scores_show_their_tables():
    page = assess(POINTS, 2, method="ward", samples=5, null_sets=0, jobs=1)._repr_html_()
    assert "cohesion</th>" in page and "<img" in page
    scores = score([[0], [1], [5], [6]], "aabb", "dunn")
    assert "(k = 2)</th>" in scores._repr_html_() and ">4</td>" in scores._repr_html_()


def test_a_figure_and_a_range_show_the_lattice():
    assert "<img" in lattice_figure(3)._repr_html_()
    page = decide_range("0,1|2;0|1|2")._repr_html_()
    assert "impossible" in page and "<img" in page
