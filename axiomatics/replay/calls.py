"""One call of a candidate: its input, its outcome, and the ways in which it can fail."""

import traceback
from fractions import Fraction
from typing import Any, NamedTuple

from axiomatics.core.candidates import Candidate
from axiomatics.core.distances import Distances
from axiomatics.core.errors import InputError
from axiomatics.core.numbers import TOLERANCE
from axiomatics.core.outputs import BadOutput, InfiniteScore
from axiomatics.core.partitions import Partition
from axiomatics.core.results import Witness

Outcome = Partition | Fraction | None

#: Floats follow an exact score to this share of its size, unless rounding has more of a part.
FLOAT_AGREEMENT = Fraction(1, 10**6)
#: What is left of 1 - 1 after a few roundings.
_NOISE = Fraction(1, 10**15)


class Call(NamedTuple):
    """An input: distances, with a partition for a measure, or perhaps a k for a function."""

    d: Distances
    partition: Partition | None = None
    k: int | None = None

    @property
    def n(self) -> int:
        return self.d.n


class Crash(Exception):
    """The candidate failed on a valid input. The text completes "it ..."."""

    def __init__(self, reason: str, call: Call, infinite: bool = False) -> None:
        super().__init__(reason)
        #: `infinite` says that it returned an infinity.
        self.call, self.infinite = call, infinite

    @property
    def witness(self) -> Witness:
        return Witness.of([], [(self.call, None)])


def crash_of(candidate: Candidate, error: BaseException, call: Call) -> Crash:
    if isinstance(error, BadOutput):
        return Crash(str(error), call, isinstance(error, InfiniteScore))
    if isinstance(error, InputError):
        return Crash(f"refused its input: {error}", call)
    code = getattr(candidate.function, "__code__", None)
    frames = traceback.extract_tb(error.__traceback__)
    lines = [frame.lineno for frame in frames if code and frame.filename == code.co_filename]
    where = f" at line {lines[-1]}" if lines else ""
    if isinstance(error, ZeroDivisionError):
        return Crash(f"divides by zero{where} (ZeroDivisionError: division by zero)", call)
    advice = ". Work on d.copy()" if "read-only" in str(error) else ""
    text = f": {str(error)[:300].rstrip('.')}" if str(error) else ""
    return Crash(f"raised {type(error).__name__}{where}{text}{advice}", call)


def is_close(x: Fraction, y: Fraction, tolerance: Fraction = TOLERANCE) -> bool:
    """Whether the gap is within the tolerance of the larger, taken as at least a thousandth."""
    return abs(x - y) <= tolerance * max(abs(x), abs(y), Fraction(1, 1000))


def follows(exact: Any, real: Any) -> bool:
    """Whether the real function's outcome is the exact one, but for a little rounding."""
    if isinstance(exact, Fraction) and isinstance(real, Fraction):
        return abs(exact - real) <= FLOAT_AGREEMENT * abs(exact) + _NOISE
    return exact == real


def agree(x: Any, y: Any, tolerance: Fraction = FLOAT_AGREEMENT) -> bool:
    return is_close(x, y, tolerance) if isinstance(x, Fraction) and isinstance(y, Fraction) else x == y
