"""Running a comparison index on pairs of partitions, and replaying a counterexample to one of its axioms."""

import operator
from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from fractions import Fraction
from itertools import product
from typing import Any, cast

import numpy as np

from axiomatics.axioms.blocks import Block
from axiomatics.axioms.evaluation import Values, evaluator
from axiomatics.axioms.terms import Op, Term
from axiomatics.core.candidates import Candidate
from axiomatics.core.pairings import Pairing, Shuffle, Side
from axiomatics.core.partitions import Partition
from axiomatics.core.results import Result, Witness
from axiomatics.expressions import exact
from axiomatics.expressions.exact import Irrational, Unsure
from axiomatics.replay.calls import Call, Crash, agree
from axiomatics.replay.runner import CandidateRunner
from axiomatics.replay.witnesses import is_member
from axiomatics.symbolic.paths import NotFollowed

#: On floats, the share of an index's size that may be rounding. A root or an arccosine magnifies the last bit
#: of a float to 1e-8.
SLACK = Fraction(1, 10**6)
#: A mean is taken over this many pairs at most.
MOST_SHUFFLED = 50_000
#: A witness lists its calls only if they are this few.
_MOST_CALLS = 12


def _lifted(operation: Callable[[float, float], float]) -> Any:
    def method(self: "Tolerant", other: Any) -> "Tolerant":
        y, theirs = float(other), getattr(other, "slack", 0.0)
        slack = (
            self.slack * abs(y) + theirs * abs(self.value)
            if operation is operator.mul
            else self.slack + theirs
        )
        return Tolerant(operation(self.value, y), slack)

    return method


def _tolerating(holds: Callable[[float, float], bool]) -> Any:
    def compare(self: "Tolerant", other: Any) -> bool:
        gap = self - other
        return holds(0 if abs(gap.value) <= gap.slack else gap.value, 0)

    return compare


class Tolerant:
    """A number that was computed on floats. It is equal to every number within its slack."""

    __slots__ = ("slack", "value")

    def __init__(self, value: float, slack: float) -> None:
        self.value, self.slack = value, slack

    def __float__(self) -> float:
        return self.value

    __add__ = __radd__ = _lifted(operator.add)
    __mul__ = __rmul__ = _lifted(operator.mul)
    __sub__, __rsub__ = _lifted(operator.sub), _lifted(lambda x, y: y - x)
    __lt__, __le__, __eq__, __ge__, __gt__ = map(
        _tolerating, (operator.lt, operator.le, operator.eq, operator.ge, operator.gt)
    )


class ComparisonRunner(CandidateRunner):
    """Its calls are pairings."""

    def __init__(self, candidate: Candidate) -> None:
        super().__init__(candidate)
        self._sizes: dict[int, float] = {}
        #: A sentence on the first pair where rounding takes the real function clearly off the exact score.
        self.drift: str | None = None

    @property
    def doubts_ties(self) -> bool:
        """Rounding may have made a tie between floats, but not one between whole numbers or fractions."""
        return self.inexact and self._gives_floats

    def _size(self, n: int) -> float:
        """How large its scores are on n points. A score near 0 may be what is left when such ones cancel."""
        if n not in self._sizes:
            samples = [Partition(point // step for point in range(n)) for step in (1, 2, n)]
            scores = (self.as_written(a, b) for a, b in product(samples, repeat=2))
            self._sizes[n] = max(abs(float(score or 0)) for score in scores)
        return self._sizes[n]

    def _float_arguments(self, call: Any) -> tuple[Any, ...]:
        return np.array(call.a.labels), np.array(call.b.labels)

    def _exact_arguments(self, call: Any, rounds: bool) -> tuple[Any, ...]:
        return self._float_arguments(call)

    def _fits_floats(self, call: Any) -> bool:
        return True

    def as_written(self, a: Side, b: Side) -> Any:
        """What the user's own function returns. Raises Crash."""
        return self.on_floats(cast(Call, Pairing(a, b)))

    def checked(self, call: Any) -> Any:
        """A Fraction, Irrational, Tolerant or None. An exact score is compared with the real function's.

        Raises Crash, or NotFollowed once, when the runs turn from exact numbers to floats.
        """
        real = self.as_written(*call)
        if self.inexact:
            slack = float(SLACK) * max(abs(real or 0), self._size(call.n), 1e-3)
            return Tolerant(float(real), slack) if real is not None and self.doubts_ties else real
        try:
            value = self._run(call)
            near = exact.approximate(value) if type(value) is Irrational else value
            if not agree(near, real):
                if self.explains(call, real):
                    self._note_drift(call, near, real)
                else:
                    self.fall_back(NotFollowed("gives other answers on floats than on exact numbers"))
        except Unsure:
            self.fall_back(
                NotFollowed(f"computes something on {call.a} and {call.b} that is not decided exactly")
            )
        if self.inexact and self.obstacle is not None:
            raise self.obstacle
        return _simplest(value)

    def _note_drift(self, call: Pairing, near: Any, real: Any) -> None:
        if self.drift is None and (None in (near, real) or abs(near - real) > SLACK * self._size(call.n)):
            ours, theirs = ("undefined" if x is None else f"{float(x):.7g}" for x in (near, real))
            self.drift = (
                f"This is about exact arithmetic, where v({call.a}; {call.b}) is {ours}. "
                f"On floats, rounding makes it {theirs}."
            )


def _simplest(value: Any) -> Any:
    with suppress(Unsure):
        return exact.plain(exact.simplest(value))
    return value


class IndexOracle:
    """The index as a formula asks it. It remembers the scores, and what it was last asked to compare."""

    k = 2

    def __init__(self, runner: ComparisonRunner) -> None:
        self.runner, self.direction = runner, runner.direction
        self.known: dict[tuple[Side, Side], Any] = {}
        self.compared: list[tuple[Any, Any]] = []

    def output(self, *_: Any) -> Any:
        raise TypeError("a comparison index returns no partition")

    def score(self, a: Any, b: Any) -> Any:
        try:
            return self.known[a, b]
        except KeyError:
            shuffled = type(a) is Shuffle or type(b) is Shuffle
            value = self.known[a, b] = self._mean(a, b) if shuffled else self._single(a, b)
            return value

    def _single(self, a: Any, b: Any) -> Any:
        return self.runner.checked(Pairing(a, b))

    def _mean(self, a: Side, b: Side) -> Any:
        """It is undefined if any of the scores is."""
        count = getattr(a, "count", 1) * getattr(b, "count", 1)
        if count > MOST_SHUFFLED:
            raise Unsure
        scores = [self._single(*pair) for pair in product(*(getattr(x, "members", [x]) for x in (a, b)))]
        if any(score is None for score in scores):
            return None
        by_identity = {id(score): score for score in scores}
        tally = Counter(map(id, scores))
        return _simplest(sum(Fraction(times, count) * by_identity[key] for key, times in tally.items()))

    def vouch(self, x: Any, y: Any) -> None:
        self.compared.append((x, y))

    @property
    def tied(self) -> bool:
        """Whether two numbers that were compared are equal: on floats, to within the tolerance."""
        return any(x == y for x, y in self.compared)


def claims(formula: Term) -> list[Block]:
    """The parts of a conjunction, each with its leading "for all" variables, which may be none."""
    if formula.op in (Op.AND, Op.NAMED):
        parts = formula.args if formula.op is Op.AND else formula.args[:1]
        return [block for part in parts for block in claims(part)]
    variables: tuple[Term, ...] = ()
    while formula.op is Op.FORALL:
        variables, formula = variables + formula.value, formula.args[0]
    return [Block(True, variables, formula)]


def counterexample(runner: ComparisonRunner, block: Block, values: Values, n: int) -> Witness | None:
    """The witness, if the block fails here when the code is run afresh, and not through rounding."""
    seen = []
    for _ in range(3 if runner.inexact else 1):
        oracle = IndexOracle(runner)
        if evaluator(block.body, n, oracle)(dict(values)) or (runner.doubts_ties and oracle.tied):
            return None
        seen.append(list(oracle.known.items()))
    runner.erratic |= any(calls != seen[0] for calls in seen[1:])
    if runner.erratic:
        return None
    calls = [(Pairing(*pair), _shown(value)) for pair, value in seen[0]]
    return Witness.of(
        [(variable.value, values[variable]) for variable in block.variables],
        calls if len(calls) <= _MOST_CALLS else [],
        tie_free=not oracle.tied,
        tolerance=SLACK if runner.inexact else None,
    )


def _shown(score: Any) -> Fraction | float | None:
    return float(score) if isinstance(score, Irrational | Tolerant) else score


def fault(runner: ComparisonRunner, formula: Term, result: Result) -> str | None:
    """Why the saved witness does not refute the formula as it claims to, if it does not."""
    saved, n = result.witness or Witness(), result.n  # A claim with no variables has an empty witness.
    if isinstance(n, str):
        return "a counterexample has a number of points"
    faults = ["its variables are not those of the axiom"]
    for block in claims(formula):
        values = {variable: saved.variables.get(variable.value) for variable in block.variables}
        if len(values) != len(saved.variables) or not all(
            is_member(value, variable.sort, n) for variable, value in values.items()
        ):
            continue
        try:
            try:
                found = counterexample(runner, block, values, n)
            except NotFollowed:
                found = counterexample(runner, block, values, n)
        except Crash as crash:
            return f"the candidate {crash}"
        except Unsure:
            found = None
        if found is None:
            faults.insert(1, "the axiom holds on these inputs, or fails only through rounding")
        elif not dict(saved.calls).keys() <= dict(found.calls).keys():
            faults.insert(1, "the axiom does not make the calls that the file lists")
        elif difference := _difference(saved, found):
            faults.append(difference)
        else:
            return None
    return faults[-1]


def _difference(saved: Witness, found: Witness) -> str | None:
    scores = dict(found.calls)
    for pairing, claimed in saved.calls:
        actual = scores[pairing]
        rounded = float in (type(claimed), type(actual)) and None not in (claimed, actual)
        if not (agree(Fraction(claimed), Fraction(actual)) if rounded else claimed == actual):
            return f"the score of {pairing.b} against {pairing.a} is {actual}, but the file says {claimed}"
    return "it is marked tie-free, and is not" if saved.tie_free and not found.tie_free else None
