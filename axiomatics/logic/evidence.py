"""Facts from `check` and from replays: each is established here, and turned into a formula."""

from typing import Any, NoReturn

from axiomatics.axioms.blocks import block_of
from axiomatics.axioms.language import DISTANCE, PARTITION, REAL, Axiom, exists, implies
from axiomatics.axioms.spelling import Notation, title
from axiomatics.axioms.terms import Op, Sort, Term
from axiomatics.core.candidates import Candidate
from axiomatics.core.distances import Distances, Domain
from axiomatics.core.errors import InputError
from axiomatics.core.partitions import Partition
from axiomatics.core.results import ALL, Result
from axiomatics.core.verdicts import Verdict
from axiomatics.kernel.deciding import Decision
from axiomatics.kernel.proof_terms import about, f, literal, m, satisfies, term_of
from axiomatics.kernel.rules import Kernel, Source, StepFailed, Theorem
from axiomatics.logic.hypotheses import distinct_points


def _fail(claim: Term, verdict: Verdict, reason: str) -> NoReturn:
    raise StepFailed(claim, Decision(verdict, reason=reason))


def checked(
    kernel: Kernel, candidate: Candidate, axiom: Axiom, holds: bool, notation: Notation
) -> tuple[Theorem, list[str]]:
    """That the candidate does or does not satisfy the axiom, if `check` agrees, and the notes of `check`.

    With n open the theorem is an implication, from there being as many points as a general proof needs.
    """
    from axiomatics.checking.api import check
    from axiomatics.checking.every_n import least_for_every_n

    n, name, k = kernel.setting.n, notation.name(candidate), candidate.parameters.get("k", 2)
    if n is None and not holds:
        raise InputError("a counterexample is about one n at a time: give the theorem an n, as in n=3")
    _require_distances(candidate)
    if axiom.varies_k and not isinstance(k, int):
        # The kernel reads f(d) as f(d, k=f.k), which holds only if the candidate's own k is a number.
        raise InputError(f"{axiom.name} varies k, so give {name} a whole number as its k")
    claim = satisfies(candidate, axiom) if holds else ~satisfies(candidate, axiom)
    domain, seconds = kernel.setting.domain, kernel.seconds
    (result,) = check(candidate, [axiom.as_written()], n or ALL, domain=domain, timeout=seconds, jobs=1)
    _insist(result, claim, holds)

    text = f"{name} {'satisfies' if holds else 'fails'} {notation.name(axiom)}"
    notes = [f"{text}: {note}" for note in (*[result.reason] * result.vacuous, *result.notes)]
    if n is None:
        # An input on which a measure does not return counts as unscored. A function has no such excuse.
        if not (result.total or candidate.kind.scores):
            _fail(claim, Verdict.UNKNOWN, "check does not show that the code returns on every input")
        least = least_for_every_n(candidate, axiom)
        text += f" for all n ≥ {least}" + ", wherever it returns" * (not result.total)
        claim = implies(distinct_points([f"x{i + 1}" for i in range(least)]), claim)
    return kernel.outside(Source.CHECK, notation.glossed(text, claim), claim), notes


def _require_distances(candidate: Candidate) -> None:
    if candidate.takes_points or not candidate.kind.reads_distances:
        raise InputError(f"{candidate.name} takes {candidate.takes[0]}, and a proof is about distances")
    if candidate.tie_free:
        raise InputError(f"{candidate.name} is confined to tie-free inputs, and a proof is about all")


def _insist(result: Result, claim: Term, holds: bool) -> None:
    proved = result.verdict is Verdict.PROVED or result.vacuous
    if not proved and result.verdict is not Verdict.REFUTED:
        verdict = Verdict.ERROR if result.verdict is Verdict.ERROR else Verdict.UNKNOWN
        _fail(claim, verdict, f"check says {result.verdict}: {result.reason}")
    if holds != proved:
        reason = " ".join([f"check says {result.verdict}{_witness(result)}.", *result.notes])
        _fail(claim, Verdict.REFUTED, reason)


def _witness(result: Result) -> str:
    fields = ("partition", "d", "d2", "partition2", "value", "value2")
    shown = [f"{name} = {x}" for name in fields if (x := getattr(result.witness, name, None)) is not None]
    return f", with {'; '.join(shown)}" if shown else ""


def _exactly(candidate: Candidate, d: Distances, partition: Partition | None) -> tuple[Any, list[str]]:
    """The output or score, if it passes the replay of `check` with no excuse made for rounding."""
    from axiomatics.replay.runner import Call, CandidateRunner, Crash, Unsure
    from axiomatics.replay.trials import Trial

    runner, call, name = CandidateRunner(candidate), Call(d, partition), title(candidate)
    try:
        outcome = runner.outcome(call)
        if runner.rounded and partition is not None:
            raise InputError(
                f"{name} rounds its score, or gives an irrational one, which no formula states. Use fails."
            )
        gives, values = _giving(d, partition, outcome)
        trial = Trial(runner, block_of(gives), d.n, Domain.POSITIVE)
        stands, real = trial.replays(dict(zip(gives.value, values)), excusing=False), runner.on_floats(call)
    except Crash as crash:
        raise InputError(f"on {d}, {name} {crash}") from None
    except Unsure:
        stands = False
        outcome = real = None
    if runner.erratic:
        raise InputError(f"{name} is random or keeps state, so a replay of it shows nothing")
    if not stands:
        both = f": it gives {real} as it is written, and {outcome} in exact arithmetic" * (real != outcome)
        raise InputError(
            f"on {d}, rounding or a tie may decide what {name} gives{both}. So a replay shows nothing"
        )
    return outcome, sorted(runner.notes)


def _giving(d: Distances, partition: Partition | None, outcome: Any) -> tuple[Term, list[Any]]:
    """That some input has some outcome, and the values that are to show it."""
    if partition is None:
        return exists(DISTANCE, PARTITION, lambda d, p: f(d) == p), [d, outcome]
    if outcome is None:
        return exists(DISTANCE, PARTITION, lambda d, p: ~m.defined(d, p)), [d, partition]
    return exists(DISTANCE, PARTITION, REAL, lambda d, p, x: m(d, p) == x), [d, partition, outcome]


def replayed(
    candidate: Candidate, d: object, partition: object, n: int | None, notation: Notation
) -> tuple[Term, str, list[str]]:
    """The candidate's output or score on concrete input, as a formula and in words, and how it was read."""
    _require_distances(candidate)
    if (partition is None) == candidate.kind.scores:
        raise InputError("a function is replayed on distances, and a measure on distances and a partition")
    d = term_of(d, Sort.DISTANCE)
    inputs = [d] if partition is None else [d, term_of(partition, Sort.PARTITION)]
    if any(given.op is not Op.LITERAL or given.value.n != n for given in inputs):
        raise InputError("a replay needs a theorem at a fixed n, and concrete input on that many points")
    name = notation.name(candidate)
    if partition is None:
        output, notes = _exactly(candidate, d.value, None)
        return about(candidate, f(d) == literal(output)), f"{name} gives {output} on {d.value}", notes
    p = inputs[1]
    score, notes = (None, []) if p.value.trivial else _exactly(candidate, d.value, p.value)
    if score is None:
        return about(candidate, ~m.defined(d, p)), f"{name} does not score {p.value} on {d.value}", notes
    fact = (m(d, p) == score) & (m.merit(d, p) == (score if candidate.better == "higher" else -score))
    return about(candidate, fact), f"{name} scores {p.value} as {score} on {d.value}", notes
