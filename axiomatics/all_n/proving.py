"""From a candidate and an axiom to a proof that the checker has accepted."""

from contextlib import suppress
from dataclasses import replace

from axiomatics.all_n.printing import Printer, lettered, skeleton
from axiomatics.all_n.reader import Reading, read
from axiomatics.all_n.rewriting import forms
from axiomatics.all_n.searching import HintSearch
from axiomatics.core.candidates import Candidate
from axiomatics.core.errors import NoGeneralProof
from axiomatics.derivations.behaviours import MOVES
from axiomatics.derivations.checker import Certificate, CheckedProof, check_certificate, returns
from axiomatics.derivations.directions import Planting, Situation
from axiomatics.derivations.formula import Formula, Head, parts
from axiomatics.derivations.steps import Inference, Rejected


def derive(candidate: Candidate, axiom: str, reading: Reading | None = None) -> CheckedProof:
    """Prove the built-in axiom of this name, or raise NoGeneralProof. The real function is not run."""
    reading, obstacle, proofs = reading or read(candidate), "", []
    for formula, faults in forms(reading.formula, reading.faults):
        try:
            proofs.append(_checked(Certificate(axiom, candidate.better, formula, faults)))
        except Rejected as rejection:
            # The form that was read is the one whose parts can be traced to lines.
            obstacle = obstacle or _traced(reading, rejection.about, str(rejection))
        if proofs and (proofs[-1].certificate.total or not candidate.kind.scores):
            return proofs[-1]
    if not proofs:
        raise NoGeneralProof(obstacle)
    return proofs[0]


def _checked(bare: Certificate) -> CheckedProof:
    search, planting = HintSearch(), HintSearch(Planting.FITTING)
    claim = replace(bare, hints=search.found, planted_hints=planting.found)
    if claim.better:
        # Each search leaves its hints in the certificate.
        with suppress(Rejected):
            claim = replace(claim, total=returns(claim, search))
        with suppress(Rejected):
            claim.axiom.endswith("richness") and returns(claim, planting)
    try:
        return check_certificate(claim)
    except Rejected as rejection:
        by_direction = claim.axiom.endswith(("consistency", "richness")) and rejection.about is claim.formula
        if by_direction and (step := _first_doubt(search.infer(claim.formula, Situation()))):
            raise Rejected(
                "may rise or fall when the clusters tighten and move apart", step.formula
            ) from None
        raise


def _first_doubt(step: Inference) -> Inference | None:
    """The smallest part that has no direction, among those that leave the whole without one."""

    def doubtful(step: Inference) -> bool:
        known = step.claim
        while known.element and known.trend & MOVES != MOVES:
            known = known.element
        return known.trend & MOVES == MOVES and step.formula.op is not Head.VARIABLE

    return next(filter(None, map(_first_doubt, step.premises)), step) if doubtful(step) else None


def _traced(reading: Reading, about: Formula | None, reason: str) -> str:
    """The reason, with the part that it is about and the line where the code computes that part."""
    if about is None:
        return reason
    places: dict[Formula, str] = {}
    for f, place in reading.places.items():
        places.setdefault(skeleton(f), place)
    wanted = skeleton(about)
    around = (f for f in parts(skeleton(reading.formula)) if f in places and wanted in parts(f))
    line = places.get(wanted) or next(map(places.get, around), None)
    letters: dict[Formula, str] = {}
    for x in sorted(about.free, key=lambda x: x.value):
        letters = dict(lettered(letters, x))
    printer = Printer(reading.names)
    text = printer.text(about, letters).plain
    subject = (
        "the result"
        if about is reading.formula
        else text
        if not printer.definitions and len(text) < 70
        else "a value"
    )
    return f"{subject}{f' at {line}' * bool(line)} {reason}"
