"""The proof kernel, the steps in which proofs are written, and antichains."""

from axiomatics.logic.kernel import Kernel, Setting, StepFailed, Theorem
from axiomatics.logic.proof import Proof
from axiomatics.logic.references import named_axiom
from axiomatics.logic.scripts import prove, theorem
from axiomatics.logic.words import (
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

__all__ = [
    "FALSE", "Kernel", "Proof", "Setting", "StepFailed", "Symbol", "Theorem", "about", "all_of", "cases", "f",
    "greatest", "least", "literal", "m", "named_axiom", "pair_sum", "prove", "ratio", "same", "satisfies",
    "stated", "theorem",
]  # fmt: skip
