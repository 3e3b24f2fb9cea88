"""The steps in which proofs are written, proof scripts, and antichains."""

from axiomatics.axioms.language import FUNCTION, MEASURE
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
    rank,
    ratio,
    same,
    satisfies,
    stated,
    sum_over_pairs,
    sum_over_points,
)
from axiomatics.kernel.rules import Kernel, Setting, StepFailed, Theorem, walk
from axiomatics.logic.derivations import check_again
from axiomatics.logic.proof import Proof, with_nonzero_divisors
from axiomatics.logic.references import named_axiom
from axiomatics.logic.scripts import prove, theorem

__all__ = [
    "FALSE", "FUNCTION", "MEASURE", "Kernel", "Proof", "Setting", "StepFailed", "Symbol", "Theorem", "about",
    "all_of", "cases", "check_again", "f", "greatest", "least", "literal", "m", "named_axiom", "pair_sum",
    "prove", "rank", "ratio", "same", "satisfies", "stated", "sum_over_pairs", "sum_over_points", "theorem",
    "walk", "with_nonzero_divisors",
]  # fmt: skip
