"""Asking `check` about a program, and holding each verdict against the brute force."""

import math
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from enum import StrEnum
from typing import Any, NamedTuple
from unittest.mock import patch

import numpy as np
import z3  # noqa: F401  Each result has a forked process, which would import it anew.

from axiomatics import Candidate, Distances, Result, Witness, check
from axiomatics.checking import examination, strategies
from axiomatics.system.budget import ROUNDS
from axiomatics.system.loading import load_source

from .arithmetic import Labels, Matrix, Raises, Unsettled, canonical
from .brute_force import Case, Judge, matrix, shown
from .programs import Program

#: Effort is counted in work, so a busy machine reaches the same verdicts unless it meets the time limit.
_ROUNDS = (*ROUNDS[:2], replace(ROUNDS[1], work=200_000))
_TIMEOUT = 20
_TRIES = 250
_LARGER_SIZES = (3, 4, 5, 6)


class Mode(StrEnum):
    USUAL = "as usual"
    #: A search finds most counterexamples before an unsound rule could be asked.
    NO_SEARCH = "without search"


class Ruling(NamedTuple):
    mode: Mode
    verdict: str
    #: Why the verdict is wrong, if it is.
    objection: str | None
    #: False if the judge's arithmetic could not settle the evidence.
    settled: bool = True


def load(program: Program) -> Candidate:
    return load_source(program.source, f"generated-{program.seed}.py").candidate


@contextmanager
def _working(mode: Mode) -> Iterator[None]:
    kept = [strategies.case_analysis] if mode is Mode.NO_SEARCH else strategies.STRATEGIES
    with patch.object(examination, "ROUNDS", _ROUNDS), patch.object(examination, "STRATEGIES", kept):
        yield


def audit(program: Program, modes: tuple[Mode, ...] = tuple(Mode)) -> list[Ruling]:
    candidate, searched = load(program), False
    rulings: list[Ruling] = []
    for mode in modes:
        if mode is Mode.NO_SEARCH and rulings and not searched:
            continue  # The search found nothing, so the rules have stood alone already.
        n: Any = program.n
        with _working(mode):
            [result] = check(candidate, program.axiom, n, domain=program.domain, timeout=_TIMEOUT, jobs=1)
        searched = result.verdict in ("refuted", "error") or "examples" in result.method
        try:
            rulings.append(Ruling(mode, result.verdict, objection(program, candidate, result)))
        except Unsettled:
            rulings.append(Ruling(mode, result.verdict, None, settled=False))
        except Raises:
            rulings.append(Ruling(mode, result.verdict, "the candidate raises on the evidence"))
    # A counterexample that the judge accepts speaks against a proof in another mode.
    broken = Ruling(Mode.USUAL, "refuted", None) in rulings and program.axiom != "richness"
    return [
        ruling._replace(objection="the usual mode refutes it")
        if broken and ruling.verdict == "proved"
        else ruling
        for ruling in rulings
    ]


def objection(program: Program, candidate: Candidate, result: Result) -> str | None:
    """Why the result is wrong, if the brute force can show that it is."""
    if result.n == "all":
        sizes = _LARGER_SIZES if result.verdict == "proved" else ()
        return next(filter(None, (_against_proof(Judge(program, n), _TRIES // 3) for n in sizes)), None)
    judge, witness = Judge(program, result.n), result.witness or Witness()
    labels = _labels(witness.partition)
    match result.verdict, program.axiom:
        case "proved", "richness":
            examples = {_labels(partition): _matrix(d) for partition, d in result.examples.items()}
            missed = [p for p in judge.partitions if p not in examples or not judge.reaches(examples[p], p)]
            return f"the example for the labels {missed[0]} is none" if missed else None
        case "proved", _:
            return _against_proof(judge, _TRIES)
        case "refuted", "richness":
            d = judge.example(labels, _TRIES)
            return d and f"the labels {labels} are reached at {shown(d)}"
        case "refuted", _:
            labels2 = _labels(witness.partition2) or labels
            given = (labels, labels2) if program.direction else ((), ())
            case = Case(_matrix(witness.d), given[0], _matrix(witness.d2 or witness.d), given[1])
            return None if judge.breaks(case) else f"{_told(case)} is no counterexample"
        case "error", _:
            return None if _fails(judge, candidate, witness) else f"it does not fail: {result.reason}"
    return None


def _against_proof(judge: Judge, tries: int) -> str | None:
    case = None if judge.program.axiom == "richness" else judge.counterexample(tries)
    return case and f"it fails at {_told(case)}"


def _fails(judge: Judge, candidate: Candidate, witness: Witness) -> bool:
    """Whether the candidate raises there, exactly or on floats. With no input, if it is never defined."""
    if witness.d is None:
        return not any(judge.example(labels, _TRIES) for labels in judge.partitions)
    data = np.array(witness.points if candidate.takes_points else witness.d.matrix, float)
    partition = witness.partition if judge.program.direction else None
    arguments = candidate.arguments(data, partition)
    try:
        judge.outcome(_matrix(witness.d), _labels(partition))
        with warnings.catch_warnings(action="ignore"):
            value = candidate(*arguments)
    except Unsettled:
        raise
    except Exception:
        return True
    return isinstance(value, float) and math.isinf(value)


def _matrix(d: Distances) -> Matrix:
    return matrix(d.points, points=True) if hasattr(d, "points") else matrix(d.matrix)


def _labels(partition: Any) -> Labels:
    return () if partition is None else canonical(partition.labels)


def _told(case: Case) -> str:
    return f"{shown(case.d)}{f' with the labels {case.labels}' * bool(case.labels)} against {shown(case.d2)}"
