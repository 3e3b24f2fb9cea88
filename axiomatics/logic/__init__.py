"""The steps in which proofs are written, proof scripts, and antichains."""

from axiomatics.kernel.proof_terms import (
    FALSE,
    Symbol,
    about,
    all_of,
    cases,
    f,
    greatest,
    least,
    literal,
    m,
    pair_sum,
    ratio,
    same,
    satisfies,
    stated,
)
from axiomatics.kernel.rules import Kernel, Setting, StepFailed, Theorem
from axiomatics.logic.proof import Proof
from axiomatics.logic.references import named_axiom
from axiomatics.logic.scripts import prove, theorem

__all__ = [
    "FALSE", "Kernel", "Proof", "Setting", "StepFailed", "Symbol", "Theorem", "about", "all_of", "cases", "f",
    "greatest", "least", "literal", "m", "named_axiom", "pair_sum", "prove", "ratio", "same", "satisfies",
    "stated", "theorem",
]  # fmt: skip
