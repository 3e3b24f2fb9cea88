"""Facts from `check` and from replays: each is established here, and turned into a formula."""

from typing import Any, NoReturn

from axiomatics.axioms.language import Axiom
from axiomatics.axioms.spelling import title
from axiomatics.axioms.terms import Op, Sort, Term
from axiomatics.core.candidates import Candidate, Kind
from axiomatics.core.distances import Distances
from axiomatics.core.errors import InputError
from axiomatics.core.partitions import Partition
from axiomatics.core.results import Result
from axiomatics.core.verdicts import Verdict
from axiomatics.kernel.deciding import Decision
from axiomatics.kernel.proof_terms import about, f, literal, m, satisfies, term_of
from axiomatics.kernel.rules import Setting, StepFailed


def _fail(claim: Term, verdict: Verdict, reason: str) -> NoReturn:
    raise StepFailed(claim, Decision(verdict, reason=reason))


def checked(
    candidate: Candidate, axiom: Axiom, holds: bool, setting: Setting, seconds: float
) -> tuple[Term, str]:
    """That the candidate does or does not satisfy the axiom, as a formula and in words, if `check` agrees."""
    import axiomatics

    if setting.n is None:
        raise InputError("`check` works at one n at a time: give the theorem an n, as in n=range(3, 6)")
    if axiom.varies_k and not isinstance(candidate.parameters.get("k", 2), int):
        # The kernel reads f(d) as f(d, k=f.k), which holds only if the candidate's own k is a number.
        raise InputError(f"{axiom.name} varies k, so give {title(candidate)} a whole number as its k")
    claim = satisfies(candidate, axiom) if holds else ~satisfies(candidate, axiom)
    (result,) = axiomatics.check(
        candidate, axioms=[axiom.as_written()], n=setting.n, domain=setting.domain, timeout=seconds, jobs=1
    )
    proved = result.verdict is Verdict.PROVED or result.vacuous
    if not proved and result.verdict is not Verdict.REFUTED:
        verdict = Verdict.ERROR if result.verdict is Verdict.ERROR else Verdict.UNKNOWN
        _fail(claim, verdict, f"check says {result.verdict}: {result.reason}")
    if holds != proved:
        _fail(claim, Verdict.REFUTED, f"check says {result.verdict}{_witness(result)}")
    return claim, f"{title(candidate)} {'satisfies' if holds else 'fails'} {axiom.name}"


def _witness(result: Result) -> str:
    fields = ("partition", "d", "d2", "partition2", "value", "value2")
    shown = [f"{name} = {x}" for name in fields if (x := getattr(result.witness, name, None)) is not None]
    return f", with {'; '.join(shown)}" if shown else ""


def _exactly(candidate: Candidate, d: Distances, partition: Partition | None) -> Any:
    """The output or score. One that was rounded, or may differ next time, is no fact."""
    from axiomatics.replay.runner import Call, CandidateRunner, Crash, Unsure

    runner = CandidateRunner(candidate)
    try:
        outcome = runner.outcome(Call(d, partition))
    except Crash as crash:
        raise InputError(f"on {d}, {title(candidate)} {crash}") from None
    except Unsure:
        raise InputError(f"{title(candidate)} takes only floats, and {d} is not exact in them") from None
    if runner.erratic:
        raise InputError(f"{title(candidate)} is random or keeps state, so a replay of it shows nothing")
    if runner.inexact and partition is not None:
        raise InputError(f"{title(candidate)} rounds its score, so the exact value is not known. Use fails.")
    return outcome


def replayed(candidate: Candidate, d: object, partition: object, n: int | None) -> tuple[Term, str]:
    """The candidate's output or score on concrete input, as a formula and in words."""
    if (partition is None) != (candidate.kind is Kind.FUNCTION):
        raise InputError("a function is replayed on distances, and a measure on distances and a partition")
    if candidate.takes_points:
        raise InputError(f"{candidate.name} takes points, and a proof is about distances")
    d = term_of(d, Sort.DISTANCE)
    inputs = [d] if partition is None else [d, term_of(partition, Sort.PARTITION)]
    if any(given.op is not Op.LITERAL or given.value.n != n for given in inputs):
        raise InputError("a replay needs a theorem at a fixed n, and concrete input on that many points")
    if partition is None:
        output = _exactly(candidate, d.value, None)
        return about(candidate, f(d) == literal(output)), f"{title(candidate)} gives {output} on {d.value}"
    p = inputs[1]
    score = None if p.value.trivial else _exactly(candidate, d.value, p.value)
    if score is None:
        return about(candidate, ~m.defined(d, p)), f"{title(candidate)} does not score {p.value} on {d.value}"
    merit = score if candidate.better == "higher" else -score
    fact = (m(d, p) == score) & (m.merit(d, p) == merit)
    return about(candidate, fact), f"{title(candidate)} scores {p.value} as {score} on {d.value}"
