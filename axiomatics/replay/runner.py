"""A candidate under test, run on concrete distances."""

import ctypes
import random
import warnings
from contextlib import nullcontext, suppress
from fractions import Fraction
from functools import partial
from itertools import chain
from numbers import Rational
from typing import Any

import numpy as np

from axiomatics.core.candidates import Candidate
from axiomatics.core.distances import Distances, Domain
from axiomatics.core.outputs import as_score
from axiomatics.core.partitions import Partition
from axiomatics.core.points import Placement
from axiomatics.core.undecorated import Clusterer, Undecorated
from axiomatics.expressions import exact
from axiomatics.expressions.evaluation import exact_matrix
from axiomatics.expressions.exact import Irrational
from axiomatics.expressions.exact import Unsure as Unsure
from axiomatics.replay.calls import Call as Call
from axiomatics.replay.calls import Crash as Crash
from axiomatics.replay.calls import Outcome, crash_of, follows, is_close
from axiomatics.replay.saturation import saturations
from axiomatics.symbolic.answers import read_answer
from axiomatics.symbolic.arrays import exact_array
from axiomatics.symbolic.exact_copy import ExactCopy
from axiomatics.symbolic.paths import NotFollowed, SymbolicRun
from axiomatics.symbolic.rounding import Rounded, rounded
from axiomatics.system.budget import Interruption

_REMEMBERED = 512
#: The ways of tipping open comparisons that are tried to explain a disagreement.
_LUCKS = 64
#: Irrational scores that are closer than this share of their size would look equal in a witness.
_VISIBLE = Fraction(1, 10**11)


class CandidateRunner:
    """Runs the candidate's exact copy, or the function itself on floats once the copy cannot serve."""

    def __init__(
        self, candidate: Candidate, rounds_inputs: bool = False, domain: Domain = Domain.POSITIVE
    ) -> None:
        """With `rounds_inputs`, code that needs floats gets the nearest ones, as it does on real data.

        The code may be tried outside the `domain`, but a crash there is no fault of it.
        """
        self.candidate, self.rounds_inputs, self.domain = candidate, rounds_inputs, domain.widened
        k = candidate.parameters.get("k")
        self.k = k if isinstance(k, int) else 2
        self.direction = -1 if candidate.better == "lower" else 1
        #: Why the code cannot be followed for all inputs at once, when that is known.
        self.obstacle: NotFollowed | None = None
        #: Whether it cannot be followed on single inputs either, and so runs on floats.
        self.inexact = False
        #: Whether it has returned a float there, and not only whole numbers and fractions.
        self._gives_floats = False
        #: Whether the exact copy has had to compute with arrays or with irrational distances.
        self.laborious = False
        #: The first failure that `where_defined` has counted as undefined.
        self.passed_over: Crash | None = None
        #: Whether the same input may give different answers.
        self.erratic = False
        #: The calls since the dictionary was last cleared, in order. An irrational score is approximated.
        self.calls: dict[Call, Outcome] = {}
        self._remembered: dict[Call, tuple[Any, Outcome]] = {}
        self._twins: dict[tuple[int | None, bool], ExactCopy] = {}
        #: How the candidate's answers were read.
        self.notes: set[str] = set()
        if rounds_inputs and (candidate.takes_points or isinstance(candidate, Undecorated)):
            self.fall_back(NotFollowed("is run on data"))

    @property
    def rounded(self) -> bool:
        """Whether the scores in `calls` are only close to the true ones."""
        return self.inexact or any(type(self._remembered.get(x, (0,))[0]) is Irrational for x in self.calls)

    def twin(self, k: int | None, rounds: bool = False) -> ExactCopy:
        """Raises NotFollowed."""
        if self.obstacle is not None and self.inexact:
            raise self.obstacle
        if (k, rounds) not in self._twins:
            self._twins[k, rounds] = ExactCopy(self._with(k), rounds)
        return self._twins[k, rounds]

    def bar_proofs(self, obstacle: NotFollowed) -> None:
        """The code cannot be followed on symbols. On numbers it may still be."""
        self.obstacle = self.obstacle or obstacle
        if obstacle.erratic:
            self.fall_back(obstacle)

    def fall_back(self, obstacle: NotFollowed) -> None:
        """From now on, run the function itself on floats."""
        self.obstacle, self.inexact = self.obstacle or obstacle, True
        # Undecorated code gets the same random numbers in every call.
        self.erratic |= obstacle.erratic and not isinstance(self.candidate, Undecorated)
        self.forget()

    def admits(self, d: Distances, domain: Domain) -> bool:
        return d.lies_in(domain) and (not self.candidate.tie_free or d.distinct)

    def forget(self) -> None:
        self._remembered.clear()
        self.calls.clear()

    def output(self, d: Distances, k: int | None = None) -> Any:
        return self._outcomes(Call(d, k=k))[0]

    def score(self, d: Distances, partition: Partition) -> Any:
        """A Fraction, an Irrational or None."""
        return self._outcomes(Call(d, partition))[0]

    def outcome(self, call: Call) -> Outcome:
        """What the candidate gives, as a witness shows it. Raises Crash or Unsure."""
        return self._outcomes(call)[1]

    def vouch(self, x: Any, y: Any) -> None:
        """Among floats, neither a small gap nor a tie is evidence."""
        if self.inexact:
            if (self._gives_floats or x != y) and is_close(exact.approximate(x), exact.approximate(y)):
                raise Unsure
        elif Irrational in (type(x), type(y)):
            a, b = exact.approximate(x), exact.approximate(y)
            if abs(a - b) <= _VISIBLE * abs(a) and x != y:
                raise Unsure

    def _outcomes(self, call: Call) -> tuple[Any, Outcome]:
        found = self._remembered.get(call)
        if found is None:
            if len(self._remembered) > _REMEMBERED + 2 * len(self.calls):
                self._remembered = {x: y for x, y in self._remembered.items() if x in self.calls}
            value = self._run(call)
            found = self._remembered[call] = (
                value,
                exact.approximate(value) if type(value) is Irrational else value,
            )
        self.calls[call] = found[1]
        return found

    def _with(self, k: int | None) -> Candidate:
        return self.candidate if k is None else self.candidate.with_params(k=k)

    def _run(self, call: Call) -> Any:
        if not self.inexact:
            run = SymbolicRun()
            try:
                value = self._on_copy(call, run)
            except NotFollowed as obstacle:
                self.fall_back(obstacle)
            except Crash as crash:
                # If the function itself fails too, its own error is the one to show.
                if run.beyond_floats or self.explains(call, self.on_floats(call)):
                    raise Unsure from None
                self.fall_back(NotFollowed(f"needs floats: on exact numbers it {crash}"))
            else:
                self.laborious |= run.array_calls > 0 or any(isinstance(part, Placement) for part in call)
                if run.beyond_floats:
                    raise Unsure
                return exact.plain(value)
        if not self._fits_floats(call):
            raise Unsure
        return self.on_floats(call)

    def _on_copy(self, call: Call, run: SymbolicRun, rounds: bool = False) -> Any:
        twin, arguments = self.twin(call.k, rounds), self._exact_arguments(call, rounds)
        read = partial(read_answer, self.candidate, n=call.n, notes=self.notes)
        try:
            return twin.call(run, read, *arguments)
        except (NotFollowed, Unsure, Interruption, KeyboardInterrupt):
            raise
        except BaseException as error:
            return self._failed(error, call)

    def _failed(self, error: BaseException, call: Call) -> Outcome:
        if isinstance(call, Call) and not self.admits(call.d, self.domain):
            raise Unsure from None
        if not self.candidate.where_defined:
            raise crash_of(self.candidate, error, call) from None
        self.passed_over = self.passed_over or crash_of(self.candidate, error, call)
        return None

    def _fits_floats(self, call: Call) -> bool:
        any_will_do = self.rounds_inputs or isinstance(call.d, Placement)
        return any_will_do or all(Fraction(float(x)) == x for x in call.d.values)

    def _exact_arguments(self, call: Call, rounds: bool) -> tuple[Any, ...]:
        d = call.d
        rows: list[list[Any]]
        if rounds:
            rows = [[rounded(float(x) or exact.rational(0)) for x in row] for row in self._data(d)]
        elif self._gets_points(d):
            rows = [list(map(exact.rational, point)) for point in self._data(d)]
        else:
            rows = exact_matrix(d)
        return self.candidate.arguments(exact_array(rows), call.partition)

    def _float_arguments(self, call: Call) -> tuple[Any, ...]:
        data = np.array([[x.numerator / x.denominator for x in row] for row in self._data(call.d)])
        data.flags.writeable = False
        return self.candidate.arguments(data, call.partition)

    def _gets_points(self, d: Distances) -> bool:
        return self.candidate.takes_points and isinstance(d, Placement)

    def _data(self, d: Any) -> Any:
        return d.points if self._gets_points(d) else d.matrix

    def on_floats(self, call: Call, doubting: bool = False) -> Outcome:
        """Run the user's own function, as the user would. `doubting` makes a saturated value Unsure."""
        before, arguments = _random_state(), self._float_arguments(call)
        watching = doubting and not isinstance(self.candidate, Clusterer)
        watch: Any = (
            saturations(getattr(self.candidate.function, "__globals__", {})) if watching else nullcontext()
        )
        try:
            with warnings.catch_warnings(action="ignore"), np.errstate(all="ignore"):
                with watch as seen:
                    value = self._with(call.k)(*arguments)
                outcome = self.candidate.read(value, call.n, partial(as_score, notes=self.notes), self.notes)
        except (Interruption, KeyboardInterrupt):
            raise
        except BaseException as error:
            if watching and (seen or isinstance(error, OverflowError) or not self.candidate.where_defined):
                raise Unsure from None
            return self._failed(error, call)
        finally:
            self.erratic |= before != _random_state()
        self._gives_floats |= not isinstance(value, Rational | None)
        if seen:
            raise Unsure
        return outcome

    def explains(self, call: Call, real: Outcome | Crash) -> bool:
        """Whether the exact copy does what the real function did, once it rounds as floats do."""
        for luck in chain([None], map(random.Random, range(_LUCKS))):
            run = SymbolicRun()
            run.luck = luck
            with suppress(NotFollowed, Unsure):
                try:
                    found = self._on_copy(call, run, rounds=True)
                except Crash as crash:
                    found = crash
                if _could_be(found, real):
                    return True
            if not run.had_doubt:
                break
        return False


def _could_be(found: Any, real: Outcome | Crash) -> bool:
    if isinstance(found, Rounded) and isinstance(real, Fraction):
        return abs(Fraction(found.value) - real) <= found.error or follows(Fraction(found.value), real)
    return isinstance(real, Crash) if isinstance(found, Crash) else follows(exact.plain(found), real)


def _random_state() -> Any:
    bits = np.random.mtrand.get_bit_generator()
    if not isinstance(bits, np.random.MT19937):
        return random.getstate(), str(bits.state)
    # The twister's 624 words and its position. Asking for `state` takes longer than most candidates do.
    return random.getstate(), ctypes.string_at(bits.ctypes.state_address, 625 * 4)
