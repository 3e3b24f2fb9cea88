"""Verdicts on generated candidates, judged by brute force. `python -m scripts.audit` makes a long run."""

import ast
from dataclasses import replace
from fractions import Fraction
from pathlib import Path
from random import Random

import numpy as np
import pytest

from axiomatics import Distances, Partition, Verdict, check
from axiomatics.fixed_n.proving import CaseAnalysis
from scripts import audit as package
from scripts.audit.arithmetic import Raises, Unsettled, canonical
from scripts.audit.brute_force import Judge, matrix
from scripts.audit.programs import generate
from scripts.audit.verdicts import Mode, ask, audit, load, objection


def test_the_judge_shares_no_code_with_the_product():
    for name in ("arithmetic", "idioms", "programs", "brute_force"):
        tree = ast.parse(Path(package.__file__).with_name(f"{name}.py").read_text())
        imports = [ast.unparse(x) for x in ast.walk(tree) if isinstance(x, ast.Import | ast.ImportFrom)]
        assert imports and not any("axiomatics" in line or "verdicts" in line for line in imports)


@pytest.mark.slow
@pytest.mark.filterwarnings("ignore::RuntimeWarning")
def test_a_program_means_what_its_source_computes():
    compared, differing = 0, []
    for program in map(generate, range(300)):
        random, candidate, judge = Random(program.seed), load(program), Judge(program, 4)
        points = [[Fraction(random.randrange(1, 10**6), 2**18) for _ in "xy"] for _ in range(4)]
        d, labels = matrix(points, True), random.choice(judge.partitions) if program.direction else ()
        data = np.array(points if candidate.takes_points else d, float)
        arguments = candidate.arguments(data, Partition(labels) if labels else None)
        try:
            meant, _ = judge.outcome(d, labels)
        except Raises:
            with pytest.raises((IndexError, TypeError)):
                candidate(*arguments)
        except Unsettled:
            continue
        else:
            given, compared = candidate(*arguments), compared + 1
            if program.direction:
                given = None if given != given else given
                assert given == (meant and pytest.approx(float(meant))), program.source
            elif canonical(given) != meant:
                differing.append(program.source)
    assert compared > 280
    # A threshold such as sqrt(x) ** 2 ties with a distance, and floats may fall on either side.
    assert len(differing) < 5 and all("sqrt" in x or "exp" in x or "1 / " in x for x in differing)


@pytest.mark.parametrize("first", [0, *(pytest.param(x, marks=pytest.mark.slow) for x in range(10, 70, 10))])
def test_no_verdict_is_wrong(first):
    rulings = {seed: audit(generate(seed)) for seed in range(first, first + 10)}
    assert [(seed, r) for seed, some in rulings.items() for r in some if r.objection] == []
    assert sum(r.verdict in ("proved", "refuted") for some in rulings.values() for r in some) >= 8


def test_a_prover_that_proves_everything_is_caught(monkeypatch):
    advance = CaseAnalysis.advance
    monkeypatch.setattr(CaseAnalysis, "advance", lambda self: None if self.block.universal else advance(self))
    programs = (p for p in map(generate, range(40)) if p.axiom == "consistency" and p.direction)
    results = ((p, load(p), ask(p, load(p), Mode.NO_SEARCH)) for p in programs)
    assert any(result.verdict == "proved" and objection(p, code, result) for p, code, result in results)


@pytest.mark.slow
def test_false_evidence_is_caught():
    def first(axiom, verdict):
        for program in map(generate, range(100)):
            if (program.axiom, program.domain, program.n) == (axiom, "positive", 3) and not program.direction:
                [result] = check(load(program), axiom, 3, timeout=60)
                if result.verdict == verdict:
                    assert objection(program, load(program), result) is None
                    return program, load(program), result

    program, candidate, result = first("consistency", "refuted")
    unchanged = replace(result, witness=replace(result.witness, d2=result.witness.d))
    assert "no counterexample" in objection(program, candidate, unchanged)
    assert "fails at" in objection(program, candidate, replace(result, verdict=Verdict.PROVED))
    assert "does not fail" in objection(program, candidate, replace(result, verdict=Verdict.ERROR))
    program, candidate, result = first("richness", "proved")
    alike = replace(result, examples=dict.fromkeys(result.examples, Distances([1, 2, 3])))
    assert "is none" in objection(program, candidate, alike)
