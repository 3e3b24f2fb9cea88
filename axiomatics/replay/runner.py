"""A candidate under test, run on concrete distances."""

import ctypes
import random
import traceback
import warnings
from fractions import Fraction
from functools import partial
from numbers import Rational, Real
from typing import Any, NamedTuple

import numpy as np

from axiomatics.core.candidates import Candidate
from axiomatics.core.distances import Distances
from axiomatics.core.errors import InputError
from axiomatics.core.numbers import TOLERANCE
from axiomatics.core.outputs import BadOutput, describe
from axiomatics.core.partitions import Partition
from axiomatics.core.points import Placement
from axiomatics.core.undecorated import Undecorated
from axiomatics.symbolic.exact_copy import ExactCopy
from axiomatics.symbolic.model import read_only
from axiomatics.symbolic.paths import NotFollowed, SymbolicRun
from axiomatics.symbolic.values import exact_float

Outcome = Partition | Fraction | None

_REMEMBERED = 512


class Call(NamedTuple):
    """An input: distances, with a partition for a measure, or perhaps a k for a function."""

    d: Distances
    partition: Partition | None = None
    k: int | None = None


class Crash(Exception):
    """The candidate failed on a valid input. The text completes "it ..."."""

    def __init__(self, reason: str, call: Call) -> None:
        super().__init__(reason)
        self.call = call


class Unsure(Exception):
    """Rounding may decide this case, so it shows nothing."""


class CandidateRunner:
    """Runs the candidate's exact twin, or the function itself on floats once the twin cannot serve."""

    def __init__(self, candidate: Candidate, rounds_inputs: bool = False) -> None:
        """With `rounds_inputs`, code that needs floats gets the nearest ones, as it does on real data."""
        self.candidate, self.rounds_inputs = candidate, rounds_inputs
        k = candidate.parameters.get("k")
        self.k = k if isinstance(k, int) else 2
        self.direction = -1 if candidate.better == "lower" else 1
        #: Why the code cannot be followed, once that is known.
        self.obstacle: NotFollowed | None = None
        #: Whether any result so far was computed with rounding.
        self.inexact = False
        #: Whether the same input may give different answers.
        self.erratic = False
        #: The calls since the dictionary was last cleared, in order.
        self.calls: dict[Call, Outcome] = {}
        self._remembered: dict[Call, Outcome] = {}
        self._twins: dict[int | None, ExactCopy] = {}
        #: Whether the inputs of the present trial hold irrational distances.
        self.irrational = False
        #: How the candidate's answers were read.
        self.notes: set[str] = set()
        if isinstance(candidate, Undecorated):
            self.fall_back(NotFollowed("is called on floats, as scikit-learn calls it"))
        elif candidate.takes_points:
            self.fall_back(NotFollowed("takes points"))

    @property
    def rounded(self) -> bool:
        """Whether rounding has a part in the present trial."""
        return self.inexact or self.irrational

    def twin(self, k: int | None) -> ExactCopy:
        if self.obstacle is not None:
            raise self.obstacle
        if k not in self._twins:
            self._twins[k] = ExactCopy(self._with(k))
        return self._twins[k]

    def fall_back(self, obstacle: NotFollowed) -> None:
        """From now on, run the function itself on floats."""
        self.obstacle, self.inexact = self.obstacle or obstacle, True
        self.erratic |= obstacle.erratic
        self.forget()

    def forget(self) -> None:
        self._remembered.clear()
        self.calls.clear()

    def output(self, d: Distances, k: int | None = None) -> Any:
        return self.outcome(Call(d, k=k))

    def score(self, d: Distances, partition: Partition) -> Any:
        return self.outcome(Call(d, partition))

    def vouch(self, x: Fraction, y: Fraction) -> None:
        if self.rounded and x != y and is_close(x, y):
            raise Unsure

    def outcome(self, call: Call) -> Outcome:
        try:
            return self.calls[call]
        except KeyError:
            pass
        if call not in self._remembered:
            if len(self._remembered) > _REMEMBERED:
                self._remembered.clear()
            self._remembered[call] = self._run(call)
        self.calls[call] = self._remembered[call]
        return self.calls[call]

    def _with(self, k: int | None) -> Candidate:
        return self.candidate if k is None else self.candidate.with_params(k=k)

    def _run(self, call: Call) -> Outcome:
        if self.obstacle is None:
            run = SymbolicRun()
            try:
                outcome = self.twin(call.k).call(
                    run, partial(self._read, call), *self._arguments(call, object)
                )
            except NotFollowed as obstacle:
                self.fall_back(obstacle)
            except ZeroDivisionError as error:
                raise self._crash(error, call) from None
            except (Exception, SystemExit) as error:
                # If the function itself fails too, its own error is the one to show.
                self.on_floats(call)
                if isinstance(error, ValueError) and "square root" in str(error):
                    raise self._crash(error, call) from None
                self.fall_back(NotFollowed(f"needs floats ({type(error).__name__}: {error})"))
            else:
                self.inexact |= run.inexact
                return outcome
        must_be_floats = not (self.rounds_inputs or isinstance(call.d, Placement))
        if must_be_floats and any(Fraction(float(x)) != x for x in call.d.values):
            raise Unsure
        return self.on_floats(call)

    def on_floats(self, call: Call) -> Outcome:
        """Run the user's own function object, as the user would."""
        before = _random_state()
        try:
            with warnings.catch_warnings(action="ignore"), np.errstate(all="ignore"):
                return self._read(call, self._with(call.k)(*self._arguments(call, float)))
        except (Exception, SystemExit) as error:
            raise self._crash(error, call) from None
        finally:
            self.erratic |= before != _random_state()

    def _arguments(self, call: Call, dtype: type) -> tuple[Any, ...]:
        d = call.d
        data = d.points if self.candidate.takes_points and isinstance(d, Placement) else d.matrix
        return self.candidate.arguments(read_only(data, dtype), call.partition)

    def _read(self, call: Call, value: Any) -> Outcome:
        return self.candidate.read(value, call.d.n, _as_score, self.notes)

    def _crash(self, error: BaseException, call: Call) -> Crash:
        if isinstance(error, BadOutput):
            return Crash(str(error), call)
        if isinstance(error, InputError):
            return Crash(f"refused its input: {error}", call)
        code = getattr(self.candidate.function, "__code__", None)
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


def _random_state() -> Any:
    bits = np.random.mtrand.get_bit_generator()
    if not isinstance(bits, np.random.MT19937):
        return random.getstate(), str(bits.state)
    # The twister's 624 words and its position. Asking for `state` takes longer than most candidates do.
    return random.getstate(), ctypes.string_at(bits.ctypes.state_address, 625 * 4)


def _as_score(value: Any) -> Fraction | None:
    if isinstance(value, np.ndarray | np.generic) and value.ndim == 0:
        value = value.item()
    if value is None or type(value) is Fraction:
        return value
    if isinstance(value, Rational):
        return Fraction(int(value.numerator), int(value.denominator))
    if not isinstance(value, Real):
        raise BadOutput(f"returned {describe(value)}, not a number. Return a number, or None if undefined")
    score = exact_float(float(value))
    if not isinstance(score, Fraction):
        raise BadOutput(
            f"returned {score}, not a finite number. Does it divide by zero? Return None if undefined"
        )
    return score
