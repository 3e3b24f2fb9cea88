"""From a candidate and an axiom to a proof that the checker has accepted."""

from contextlib import suppress
from dataclasses import replace

from axiomatics.all_n.printing import Printer, lettered, skeleton
from axiomatics.all_n.reader import Reading, read
from axiomatics.all_n.searching import HintSearch
from axiomatics.core.candidates import Candidate
from axiomatics.core.errors import NoGeneralProof
from axiomatics.derivations.checker import Certificate, CheckedProof, check_certificate, returns
from axiomatics.derivations.directions import MOVES, Situation
from axiomatics.derivations.formula import Formula, Head, parts
from axiomatics.derivations.steps import Inference, Rejected


def derive(candidate: Candidate, axiom: str, reading: Reading | None = None) -> CheckedProof:
    """Prove the built-in axiom of this name, or raise NoGeneralProof. The real function is not run."""
    reading = reading or read(candidate)
    search, planting = HintSearch(), HintSearch(planted=True)
    claim = Certificate(
        axiom, candidate.better, reading.formula, reading.faults, search.found, planting.found
    )
    if candidate.kind.scores:
        # Each search leaves its hints in the certificate.
        with suppress(Rejected):
            claim = replace(claim, total=returns(claim, search))
        with suppress(Rejected):
            axiom.endswith("richness") and returns(claim, planting)
    try:
        return check_certificate(claim)
    except Rejected as rejection:
        about, reason = rejection.about, str(rejection)
        if (
            axiom in ("consistency", "richness")
            and about is reading.formula
            and (step := _first_doubt(search.infer(about, Situation())))
        ):
            about, reason = step.formula, "may rise or fall when the clusters tighten and move apart"
        raise NoGeneralProof(_traced(reading, about, reason)) from None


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
