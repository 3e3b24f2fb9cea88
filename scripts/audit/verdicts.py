"""Asking `check` about a program, and holding each verdict against the brute force."""

import math
import warnings
from contextlib import suppress
from dataclasses import replace
from enum import StrEnum
from fractions import Fraction
from time import process_time
from typing import Any, NamedTuple
from unittest.mock import patch

import numpy as np
import z3  # noqa: F401  Each result has a forked process, which would import it anew.

from axiomatics import Candidate, Distances, Result, Verdict, Witness, check
from axiomatics.all_n.proving import derive
from axiomatics.checking import examination, strategies
from axiomatics.core.distances import Domain
from axiomatics.core.errors import NoGeneralProof
from axiomatics.core.results import GeneralProof
from axiomatics.search.shrinking import Shrinker
from axiomatics.system import budget
from axiomatics.system.budget import ROUNDS
from axiomatics.system.loading import load_source

from .arithmetic import Labels, Matrix, Raises, Unsettled, canonical
from .brute_force import Case, Judge, matrix, shown
from .programs import Program

#: Effort is counted in work, so a busy machine reaches the same verdicts unless it meets a time limit.
_ROUNDS = (*ROUNDS[:2], replace(ROUNDS[1], work=200_000))
_CPU_SECONDS, _TIMEOUT = 1.0, 300
_TRIES = 250
_LARGER_SIZES = (3, 4, 5, 6)
#: The whole of `n="all"` takes seconds, so only one program in so many gets it.
_EVERY_N_SHARE = 50


class Mode(StrEnum):
    USUAL = "at one n"
    #: A search finds most counterexamples before an unsound rule could be asked.
    NO_SEARCH = "at one n, without the search"
    EVERY_N = "for every n"
    DERIVATION = "for every n, by the rules alone"


class Ruling(NamedTuple):
    mode: Mode
    verdict: str
    #: Why the verdict is wrong, if it is.
    objection: str | None
    #: False if the judge's arithmetic could not settle the evidence.
    settled: bool = True


def load(program: Program) -> Candidate:
    return load_source(program.source, f"generated-{program.seed}.py").candidate


def ask(program: Program, candidate: Candidate, mode: Mode) -> Result:
    if mode is Mode.EVERY_N:
        return check(candidate, program.axiom, "all", domain=program.domain, timeout=3, jobs=1)[0]
    if mode is Mode.DERIVATION:
        result = Result(candidate.name, {}, program.axiom, "all", Domain(program.domain), Verdict.UNKNOWN)
        with suppress(NoGeneralProof):
            derived = derive(candidate, program.axiom)
            if derived.among_points or not candidate.takes_points:
                proof = GeneralProof(derived.certificate.total)
                return replace(result, verdict=Verdict.PROVED, proof=proof)
        return result
    kept = [strategies.case_analysis] if mode is Mode.NO_SEARCH else strategies.STRATEGIES
    with (
        patch.multiple(examination, ROUNDS=_ROUNDS, STRATEGIES=kept),
        patch.object(budget, "monotonic", lambda: process_time() * _TIMEOUT / _CPU_SECONDS),
        patch.object(Shrinker, "_start_afresh"),  # It only looks for a prettier counterexample.
    ):
        return check(candidate, program.axiom, program.n, domain=program.domain, timeout=_TIMEOUT, jobs=1)[0]


def audit(program: Program) -> list[Ruling]:
    candidate = load(program)
    usual = ask(program, candidate, Mode.USUAL)
    # Where the search found nothing, the rules have stood alone already.
    searched = usual.verdict in ("refuted", "error") or "examples" in usual.method
    others = [Mode.NO_SEARCH] * searched + [Mode.EVERY_N] * (program.seed % _EVERY_N_SHARE == 0)
    results = {mode: ask(program, candidate, mode) for mode in (*others, Mode.DERIVATION)}
    first, *rest = (_ruling(program, candidate, *item) for item in {Mode.USUAL: usual, **results}.items())
    if first == Ruling(Mode.USUAL, "refuted", None):
        objected = f"it is refuted at n = {program.n}"
        rest = [x._replace(objection=objected) if x.verdict == "proved" else x for x in rest]
    return [first, *rest]


def _ruling(program: Program, candidate: Candidate, mode: Mode, result: Result) -> Ruling:
    try:
        return Ruling(mode, result.verdict, objection(program, candidate, result))
    except Unsettled:
        return Ruling(mode, result.verdict, None, settled=False)
    except Raises:
        return Ruling(mode, result.verdict, "the candidate raises on the evidence")


def objection(program: Program, candidate: Candidate, result: Result) -> str | None:
    """Why the result is wrong, if the brute force can show that it is."""
    if result.n == "all":
        if result.proof is None:
            return None
        # A proof that is not total speaks only of the inputs on which the code returns.
        found = (_against_proof(Judge(program, n), _TRIES // 5, result.proof.total) for n in _LARGER_SIZES)
        return next(filter(None, found), None)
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


def _against_proof(judge: Judge, tries: int, total: bool = True) -> str | None:
    if judge.program.axiom != "richness":
        case = judge.counterexample(tries, total)
        return case and f"it fails at {_told(case)}"
    # A proof for every n claims that these distances serve.
    for labels in judge.partitions if judge.n < 5 else ():
        points = range(judge.n)
        planted = matrix([[Fraction((i != j) + (labels[i] != labels[j])) for j in points] for i in points])
        if not judge.reaches(planted, labels):
            return f"the labels {labels} are not reached at {shown(planted)}"
    return None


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
