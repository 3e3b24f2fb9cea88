"""The benchmark's z3 formulas say what the candidates compute, ties included."""

import random
import runpy
from fractions import Fraction
from pathlib import Path
from types import SimpleNamespace

import pytest
import z3

BENCHMARKS = Path(__file__).parents[1] / "benchmarks"
peers = SimpleNamespace(**runpy.run_path(str(BENCHMARKS / "reach_peers.py")))
NAMES = sorted({case.candidate for case in runpy.run_path(str(BENCHMARKS / "reach.py"))["CASES"].values()})


@pytest.mark.parametrize("name", NAMES)
def test_a_formula_equals_its_candidate(name):
    candidate, rng = peers.CANDIDATES[name], random.Random(0)
    for top in (1, 2, 3, 50):
        d = peers.Matrix(5, lambda *_, top=top: Fraction(rng.randint(1, top)))
        terms = peers.Matrix(5, lambda *edge, d=d: z3.RealVal(d[edge]))
        for p in peers.cases(candidate, 5):
            if candidate.better is None:
                returned = z3.simplify(peers.z3_returns(candidate, terms, p))
                assert z3.is_true(returned) == (peers.output(candidate, d) == p)
            else:
                score, defined = map(z3.simplify, peers.z3_score(candidate, terms, p.clusters))
                expected = candidate.function(d, p.clusters)
                assert (score.as_fraction() if z3.is_true(defined) else None) == pytest.approx(expected)
