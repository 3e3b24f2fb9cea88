"""Whether a saved proof for every n stands. Nothing here searches."""

from axiomatics.core.candidates import Candidate
from axiomatics.core.distances import Domain
from axiomatics.core.errors import NoGeneralProof
from axiomatics.core.forms import Form
from axiomatics.core.results import ALL, Result
from axiomatics.derivations.checker import check_certificate
from axiomatics.derivations.steps import Rejected
from axiomatics.derivations.storing import certificate_from


def objection(result: Result, candidate: Candidate | None) -> str | None:
    """Why the certificate does not show what the result says, or is not about this code. None if it does."""
    assert result.proof and result.proof.certificate is not None
    try:
        proof = check_certificate(certificate_from(result.proof.certificate))
    except Rejected as rejection:
        return f"a part of the formula {rejection}" if rejection.about else str(rejection)
    except (ValueError, TypeError, LookupError, AttributeError, ArithmeticError, RecursionError) as error:
        return f"the certificate is not well formed: {error}"
    claim = proof.certificate
    if (result.axiom, result.n) != (claim.axiom, ALL):
        return f"the certificate is for {claim.axiom} and every n, which is not what the file says"
    if result.total and not claim.total:
        return "the file says that the code always returns, and the certificate does not"
    if result.better not in (None, claim.better):
        return f"the certificate is for a score where {claim.better} is better"
    if result.domain is Domain.PARTITIONS:
        return "the certificate is about distances, and the file says that it is about partitions"
    if (result.domain is Domain.EUCLIDEAN or result.tie_free) and not proof.among_points:
        return "the proof needs distances that are all 1 or 2, which the file's scope leaves out"
    if result.domain is not Domain.EUCLIDEAN and Form.POINTS in (candidate or result).takes:
        return f"the code takes points, so its domain is not {result.domain}"
    if candidate is None:
        return None
    from axiomatics.all_n.reader import read
    from axiomatics.all_n.rewriting import forms

    try:
        reading = read(candidate)
    except NoGeneralProof as obstacle:
        return f"no formula is read from {candidate.name}, because {obstacle}"
    if (claim.formula, claim.faults) not in forms(reading.formula, reading.faults):
        return f"it is about another formula than the one that is read from {candidate.name}"
    return None if candidate.better == claim.better else f"it is for a score where {claim.better} is better"
