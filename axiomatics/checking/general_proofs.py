"""A proof for every n from a candidate's source, with the checks that it must pass before it is shown."""

from axiomatics.all_n.explaining import sentences
from axiomatics.all_n.printing import Printer
from axiomatics.all_n.proving import derive
from axiomatics.all_n.reader import read
from axiomatics.axioms.registry import BUILT_IN
from axiomatics.axioms.terms import structure
from axiomatics.checking.cross_checks import compare
from axiomatics.checking.examination import Task
from axiomatics.core.errors import NoGeneralProof
from axiomatics.core.results import GeneralProof
from axiomatics.derivations.formula import NAN, NONE, parts
from axiomatics.derivations.storing import certificate_json
from axiomatics.replay.runner import CandidateRunner

_METHODS = {
    "isomorphism-invariance": "symmetry",
    "order-invariance": "comparisons",
    "consistency": "direction",
    "non-negativity": "signs",
    "richness": "planting",
    "strict-richness": "planting",
}


def prove_from_source(task: Task) -> GeneralProof:
    try:
        return _proof(task)
    except (
        ArithmeticError,
        AssertionError,
        AttributeError,
        LookupError,
        RecursionError,
        TypeError,
        ValueError,
    ) as error:
        # The answers at each fixed n must not be lost to code that trips the reader up.
        raise NoGeneralProof(f"Axiomatics failed on this code ({type(error).__name__}: {error})") from None


def _proof(task: Task) -> GeneralProof:
    candidate, wanted = task.candidate, structure(task.axiom.formula)
    reading = read(candidate)
    printer = Printer(reading.names)
    inputs = ("X" if candidate.takes_points else "d") + ", C" * candidate.kind.scores
    lines = printer.lines(candidate.name, reading.formula, inputs)
    # An axiom is known by its formula, since a user's own may have any name.
    name = next((x.name for x in BUILT_IN[candidate.kind].values() if structure(x.formula) == wanted), None)
    try:
        if name is None:
            raise NoGeneralProof("the rules for every n cover only built-in axioms")
        proof = derive(candidate, name, reading)
        if candidate.tie_free and not proof.among_points:
            raise NoGeneralProof("its distances, 1 within clusters and 2 between, are not distinct")
        if task.dim and not proof.among_points:
            raise NoGeneralProof(
                "its distances, 1 within clusters and 2 between, do not fit in few dimensions"
            )
        reached = compare(
            CandidateRunner(candidate), proof.certificate.formula, task.domain, task.dim, task.n
        )
        if not reached:
            raise NoGeneralProof("the formula that was read could not be compared with the code")
    except NoGeneralProof as obstacle:
        raise NoGeneralProof(str(obstacle), lines) from None
    partial = candidate.kind.scores and not {NONE, NAN}.isdisjoint(parts(proof.certificate.formula))
    return GeneralProof(
        proof.certificate.total,
        lines,
        sentences(proof, printer, reading.formula),
        certificate_json(proof.certificate),
        _METHODS.get(name, "degrees"),
        ("The proof is for the inputs on which the score is defined.",)
        * bool(partial and name != "richness"),
        reached,
    )
