"""The types that a number has in the real run, as sets held in bits.

They matter: NumPy's 1 / 0 is infinite where Python's raises, and NumPy's True + True is True. A number
that stands for both branches of a choice has the types of both. What an operator makes of two types is
found by trying it on Python and NumPy themselves.
"""

from collections.abc import Callable
from fractions import Fraction
from functools import cache
from typing import Any

import numpy as np

from axiomatics.symbolic.paths import refuse

#: From the narrowest to the widest.
TYPES = (bool, np.bool_, int, np.int32, np.int64, Fraction, float, np.float64)
BITS: dict[type, int] = {kind: 1 << place for place, kind in enumerate(TYPES)}
BOOL, NP_BOOL, INT, NP_INT32, NP_INT, FRACTION, FLOAT, NP_FLOAT = BITS.values()

TRUTHS, WHOLE = BOOL | NP_BOOL, INT | NP_INT32 | NP_INT
FRACTIONAL = FRACTION | FLOAT | NP_FLOAT
NUMPY = NP_BOOL | NP_INT32 | NP_INT | NP_FLOAT


@cache
def members(types: int) -> list[Any]:
    return [kind for kind, bit in BITS.items() if bit & types]


def ambiguous() -> Any:
    refuse("depends on the type of a number that has different types on different branches")


@cache
def _results(operation: Callable[..., Any], x: int, y: int | None, sample: int) -> int | Exception | None:
    """The types of the result, or the error that every case raises, or None if only some raise."""
    found, errors = 0, []
    for a in members(x):
        for others in [[]] if y is None else [[b(sample)] for b in members(y)]:
            try:
                found |= BITS.get(type(operation(a(1), *others)), -1)
            except (TypeError, ValueError) as error:
                errors.append(error)
    if errors:
        return None if found else errors[0]
    return None if found < 0 or (found & TRUTHS and found & ~TRUTHS) else found


def result(operation: Callable[..., Any], x: int, y: int | None = None, sample: int = 1) -> int:
    """The types that the operation gives. `sample` is a value for y, where its sign matters."""
    found = _results(operation, x, y, sample)
    if type(found) is int:
        return found
    if isinstance(found, Exception):
        raise type(found)(*found.args)
    return ambiguous()
