"""Explaining a counterexample that lies at an extreme scale."""

from dataclasses import replace
from fractions import Fraction

from axiomatics.core.results import Result
from axiomatics.core.verdicts import Verdict

_SMALL, _LARGE = Fraction(1, 2**13), 2**20


def with_scale_explained(result: Result) -> Result:
    """Shrinking prefers small whole numbers, so a counterexample keeps extreme ones only if it needs them."""
    witness = result.witness
    if result.verdict is not Verdict.REFUTED or witness is None or result.data is not None:
        return result
    least = [min(d.values) for d in (witness.d, witness.d2) if d is not None]
    extreme = next((x for x in least if not _SMALL < x < _LARGE), None)
    if extreme is None:
        return result
    power = Fraction(extreme).numerator.bit_length() - Fraction(extreme).denominator.bit_length()
    note = (
        f"It needs distances as {'small' if extreme < 1 else 'large'} as 2^{power}. The likely cause is a "
        "tolerance or another fixed constant in the code, such as 1e-9 or the one in np.isclose."
    )
    return replace(result, notes=(*result.notes, note))
