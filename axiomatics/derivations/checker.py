"""Certificates, and the one function that accepts them."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from math import inf
from typing import Any

from axiomatics.derivations.degrees import Grading, common
from axiomatics.derivations.directions import Planting, Situation, Tracking
from axiomatics.derivations.formula import ONE, Formula, Head, parts
from axiomatics.derivations.intervals import NON_NEGATIVE, Interval, only
from axiomatics.derivations.lemmas import FALLS, RISES
from axiomatics.derivations.renaming import NUMBER, Renaming
from axiomatics.derivations.steps import Inference, Rejected

OF_MEASURES = (
    "scale-invariance",
    "consistency",
    "richness",
    "strict-richness",
    "isomorphism-invariance",
    "non-negativity",
)
OF_FUNCTIONS = ("scale-invariance", "weak-scale-invariance", "order-invariance")


@dataclass(frozen=True)
class Certificate:
    """A claim that a formula has a built-in axiom for every n ≥ 3, with all that checking it needs."""

    axiom: str
    #: "higher" or "lower" for a measure, and None for a clustering function.
    better: str | None
    #: What the code returns, wherever it returns.
    formula: Formula
    #: A list that is empty only where the code returns without raising.
    faults: Formula = field(default_factory=lambda: Formula(Head.LIST, ONE))
    #: Invariants of loops and local lemmas, by `Situation.key`.
    hints: Mapping[Formula, Any] = field(default_factory=dict)
    #: The same, for the distances 1 within clusters and 2 between them.
    planted_hints: Mapping[Formula, Any] = field(default_factory=dict)
    #: Whether it also claims that the code never raises, and never returns an infinity.
    total: bool = False


@dataclass(frozen=True)
class CheckedProof:
    """An accepted certificate, with the inferences that were made."""

    certificate: Certificate
    root: Inference
    #: For richness, the inference that each partition has one and the same score on its planted distances.
    planted: Inference | None = None

    @property
    def among_points(self) -> bool:
        """Whether it holds among points too, and not only among positive distances and metrics."""
        return self.planted is None


def check_certificate(certificate: Certificate) -> CheckedProof:
    """Raise `Rejected` unless the certificate shows its axiom."""
    axiom, f, of_measure = certificate.axiom, certificate.formula, certificate.better is not None
    if axiom not in (OF_MEASURES if of_measure else OF_FUNCTIONS) or certificate.better not in (
        None,
        "higher",
        "lower",
    ):
        raise Rejected(f"no rule for every n covers {axiom}")
    if any(g.free or g.loose for g in (f, certificate.faults)):
        raise Rejected("the formula is not closed")
    if not of_measure and (certificate.total or any(g.op in _OF_A_PARTITION for g in parts(f))):
        raise Rejected("a clustering function is given no partition, and is never shown to return one")
    tracking = Tracking(certificate.hints)
    if certificate.total and not returns(certificate, tracking):
        raise Rejected("the code is not shown to return on every input")
    if axiom == "isomorphism-invariance":
        root = Renaming().infer(f, Situation())
        shown = root.claim == NUMBER
    elif axiom.endswith("invariance"):
        root = Grading(order_only=axiom == "order-invariance").infer(f)
        shown = common(f, root.claim) in (None, Fraction(0))
    else:
        root = tracking.infer(f, Situation())
        worse = FALLS if certificate.better == "higher" else RISES
        shown = (
            root.claim.span.inside(NON_NEGATIVE)
            if axiom == "non-negativity"
            else not root.claim.trend & worse
        )
    if not shown:
        raise Rejected(_SHORTFALLS.get(axiom, "is not shown to stay the same"), f)
    return CheckedProof(certificate, root, _planted(certificate) if axiom.endswith("richness") else None)


def _planted(certificate: Certificate) -> Inference:
    """Let d_C be planted for C. For any B, d_B is a B-transformation of d_C, so by consistency B scores no
    better on d_C than on d_B. If that score is one number for all partitions, C is best on d_C.
    """
    f, planting = certificate.formula, Tracking(certificate.planted_hints, Planting.FITTING)
    step = planting.infer(f, Situation())
    (score, _), known = step.claim.span.low, step.claim
    if known.span != only(score) or known.undefined or not returns(certificate, planting):
        raise Rejected(
            "distances 1 within clusters and 2 between are not shown to give all partitions one score"
        )
    worse = (
        Interval((-inf, 0), (score, -1)) if certificate.better == "higher" else Interval((score, 1), (inf, 0))
    )
    for misfit in (Planting.JOINING, Planting.PARTING) if certificate.axiom == "strict-richness" else ():
        if not Tracking({}, misfit).infer(f, Situation()).claim.span.inside(worse):
            raise Rejected("on distances planted for one partition, the others are not shown to score worse")
    return step


def returns(certificate: Certificate, tracking: Tracking) -> bool:
    faults, result = (tracking.infer(g, Situation()).claim for g in (certificate.faults, certificate.formula))
    return faults.element is None and not result.span.infinite


_SHORTFALLS = {
    "consistency": "moves the wrong way when the clusters tighten and move apart",
    **dict.fromkeys(("richness", "strict-richness"), "is not consistent by the rules, as the argument needs"),
    "non-negativity": "is not shown to be at least 0",
}
_OF_A_PARTITION = (Head.K, Head.LABEL, Head.CHOICES, Head.PICK)
