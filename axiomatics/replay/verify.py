"""Replaying saved counterexamples and checking saved proofs. Nothing here imports a solver."""

from dataclasses import dataclass
from enum import StrEnum
from fractions import Fraction
from functools import partial
from pathlib import Path

from axiomatics.axioms.blocks import Block, universal_blocks
from axiomatics.axioms.evaluation import is_testable
from axiomatics.axioms.language import Axiom
from axiomatics.axioms.registry import BUILT_IN, find_axiom
from axiomatics.catalog import CATALOG, find_candidate
from axiomatics.core.candidates import Candidate
from axiomatics.core.distances import Domain
from axiomatics.core.errors import InputError
from axiomatics.core.forms import Stated, Takes, in_words, read_forms
from axiomatics.core.numbers import TOLERANCE
from axiomatics.core.results import MOST_WITNESS_POINTS, Result
from axiomatics.core.undecorated import Undecorated
from axiomatics.core.verdicts import Verdict
from axiomatics.replay import comparisons
from axiomatics.replay.calls import agree
from axiomatics.replay.runner import CandidateRunner, Crash
from axiomatics.replay.trials import Trial
from axiomatics.replay.witnesses import is_member, values_of, witness_of
from axiomatics.system.loading import load_reference
from axiomatics.system.saving import load_results
from axiomatics.workers import Lost, run_tasks

_LIMIT = 20.0


class ReplayStatus(StrEnum):
    REPLAYED = "replayed"
    FAILED = "failed"
    NOTHING = "nothing-to-replay"
    #: A certificate of a proof for every n is accepted.
    CHECKED = "checked"


@dataclass(frozen=True)
class Replay:
    file: Path
    result: Result
    status: ReplayStatus
    reason: str = ""


def verify(
    *files: str | Path,
    candidate: object = None,
    axiom: str | Axiom | None = None,
    better: str | None = None,
    takes: Stated | None = None,
) -> list[Replay]:
    """Replay each result in the files or folders. A candidate or axiom that is not built in must be given.

    The code is given its input in the form that the file records. `takes` is for files that record none.
    """
    paths = [file for given in map(Path, files) for file in _files_at(given)]
    saved = [(file, result) for file in paths for result in load_results(file, MOST_WITNESS_POINTS)]
    code = load_reference(candidate) if isinstance(candidate, str) and ":" in candidate else candidate
    forms = None if takes is None else read_forms(takes)
    tasks = [_task(file, result, code, axiom, better, forms) for file, result in saved]
    outcomes = dict(run_tasks(tasks, limit=_LIMIT))
    lost = (ReplayStatus.FAILED, f"the candidate gave no answer within {_LIMIT:g} s")
    return [
        Replay(file, result, *(lost if isinstance(outcome := outcomes[i], Lost) else outcome))
        for i, (file, result) in enumerate(saved)
    ]


def _files_at(path: Path) -> list[Path]:
    found = sorted(path.glob("*.json")) if path.is_dir() else [path]
    if not found:
        raise InputError(f"the folder {path} holds no .json file to verify")
    return found


def _task(
    file: Path,
    result: Result,
    code: object,
    axiom: str | Axiom | None,
    better: str | None,
    takes: Takes | None,
) -> "partial[tuple[ReplayStatus, str]]":
    if result.verdict is Verdict.PROVED and result.proof and result.proof.certificate is not None:
        return partial(
            _certified, result, None if code is None else _candidate(file, result, code, better, takes)
        )
    if result.verdict is not Verdict.REFUTED:
        return partial(_nothing, f"the verdict is {result.verdict}")
    # A file never chooses code to run: only catalogue names are looked up.
    code = CATALOG.get(result.candidate) if code is None else code
    if code is None:
        raise InputError(
            f"{file}: '{result.candidate}' is not in the catalogue. Add --candidate FILE.py:NAME."
        )
    candidate = _candidate(file, result, code, better, takes)
    statement = axiom or BUILT_IN[candidate.kind].get(result.axiom)
    if statement is None:
        raise InputError(
            f"{file}: no {candidate.kind} axiom '{result.axiom}' is built in. Add --axiom FILE.py:NAME."
        )
    claim = find_axiom(statement, candidate.kind)
    if result.witness is None or "k" not in result.witness.variables:
        claim = claim.at_own_k()
    if result.domain not in candidate.kind.domains:
        raise InputError(f"{file}: a {candidate.kind.noun} has no results in the domain '{result.domain}'")
    return partial(_REPLAYS.get(result.domain, _replay), candidate, claim, result)


def _candidate(
    file: Path, result: Result, code: object, better: str | None, takes: Takes | None
) -> Candidate:
    """The code, with the parameters and the form of input that the result records."""
    if takes and result.takes and takes != result.takes[: len(takes)]:
        raise InputError(
            f"{file} says that the code was given {in_words(result.takes)}, so --takes does not apply"
        )
    try:
        candidate = find_candidate(code, better=better or result.better, takes=result.takes or takes)
    except InputError as error:
        raise InputError(f"{file}: {error}") from None
    configured = candidate.with_params(**candidate.saved_params(result.params))
    guessed = isinstance(configured, Undecorated) and not (configured.stated or configured.precomputed)
    if guessed and result.domain is Domain.EUCLIDEAN:
        configured = configured.taking(
            "points"
        )  # Whatever its parameter is called, the witness holds points.
    return configured.confined(result.tie_free, result.where_defined)


def _certified(result: Result, candidate: Candidate | None) -> tuple[ReplayStatus, str]:
    from axiomatics.all_n.verifying import objection

    if reason := objection(result, candidate):
        return ReplayStatus.FAILED, reason
    returns = "" if result.total else " wherever the code returns"
    if candidate is None:
        return (
            ReplayStatus.CHECKED,
            f"the formula has it{returns}. Add --candidate to check whose formula that is",
        )
    return (
        ReplayStatus.CHECKED,
        f"the formula has it{returns}, and is the one that is read from {candidate.name}",
    )


def _nothing(reason: str) -> tuple[ReplayStatus, str]:
    return ReplayStatus.NOTHING, reason


def _replay(candidate: Candidate, axiom: Axiom, result: Result) -> tuple[ReplayStatus, str]:
    blocks = [block for block in universal_blocks(axiom.formula) if is_testable(block.body)]
    if not blocks:
        return _nothing("this failure is a proof about every distance function, which `check` repeats")
    if candidate.takes_points and result.domain is not Domain.EUCLIDEAN:
        return ReplayStatus.FAILED, f"the witness holds distances, but {candidate.name} takes points"
    if isinstance(n := result.n, str):
        return ReplayStatus.FAILED, "a counterexample has a number of points"
    runner = CandidateRunner(candidate, rounds_inputs=result.data is not None, domain=result.domain)
    faults = [_fault(Trial(runner, block, n, result.domain), block, result) for block in blocks]
    return (ReplayStatus.REPLAYED, "") if None in faults else (ReplayStatus.FAILED, str(faults[0]))


def _replay_comparison(candidate: Candidate, axiom: Axiom, result: Result) -> tuple[ReplayStatus, str]:
    why = comparisons.fault(comparisons.ComparisonRunner(candidate), axiom.formula, result)
    return (ReplayStatus.FAILED, why) if why else (ReplayStatus.REPLAYED, "")


#: How a witness is replayed in each domain, if it holds no distances.
_REPLAYS = {Domain.PARTITIONS: _replay_comparison}


def _fault(trial: Trial, block: Block, result: Result) -> str | None:
    """Why the witness does not refute the block as it claims to, if it does not."""
    saved = result.witness
    if saved is None:
        return "it has no witness"
    try:
        values = values_of(block, saved)
        for variable, value in values.items():
            if not is_member(value, variable.sort, int(result.n)):
                return f"{variable.value} is not a {variable.sort.value} for n = {result.n}"
        if not all(values[d].lies_in(result.domain) for d in trial.distances):
            return f"the distances are not in the {result.domain} domain"
        if any(
            len(points[0]) != result.dim for points in (saved.points, saved.points2) if points and result.dim
        ):
            return f"the points do not have {result.dim} coordinates"
        if not trial.replays(values):
            return (
                "the axiom holds on these inputs" if trial.fitted else "the axiom's hypothesis does not hold"
            )
    except InputError as error:
        return str(error)
    except Crash as crash:
        return f"the candidate {crash}"
    found = witness_of(trial, values)
    tolerance = TOLERANCE if found.tolerance or saved.tolerance else Fraction(0)
    for name in ("d", "d2", "partition", "partition2", "value", "value2"):
        claimed, actual = getattr(saved, name), getattr(found, name)
        if claimed is not None and not agree(claimed, actual, tolerance):
            return f"{name} is {actual}, but the file says {claimed}"
    if any(not agree(x, found.rivals.get(p), tolerance) for p, x in saved.rivals.items()):
        return "a rival's score is not what the file says"
    return "it is marked tie-free, and is not" if saved.tie_free and not found.tie_free else None
