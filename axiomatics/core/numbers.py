"""Exact numbers, and their spelling in files and on the command line."""

import re
from fractions import Fraction
from numbers import Rational

from axiomatics.core.errors import InputError

#: Scores of inexact code that differ by less than this share of their size count as equal.
TOLERANCE = Fraction(1, 10**9)

# The exponent is bounded because Fraction would compute 1e999999999 in full.
_NUMBER = re.compile(r"[-+]?(\d+/0*[1-9]\d*|(\d+\.?\d*|\.\d+)([eE][-+]?\d{1,3})?)")


def exact(number: object) -> Fraction:
    """The number a person means by an integer, `7/12` or `0.1` (one tenth)."""
    if isinstance(number, Rational) and not isinstance(number, bool):
        return Fraction(int(number.numerator), int(number.denominator))
    text = str(number).strip()
    if len(text) > 4000 or not _NUMBER.fullmatch(text):
        raise InputError(f"'{text[:40]}' is not a number. Write it as 3, 0.25 or 7/12.")
    return Fraction(text)


def read_value(text: str) -> object:
    """A typed parameter: an integer, an exact number, true, false, none, or else the text itself."""
    try:
        number = exact(text)
    except InputError:
        return {"true": True, "false": False, "none": None}.get(text.lower(), text)
    return int(number) if text.lstrip("+-").isdigit() else number
