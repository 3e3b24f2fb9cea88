"""Trying values on a block's goal, and replaying those that meet it."""

from collections.abc import Callable
from fractions import Fraction
from functools import partial
from operator import methodcaller
from random import Random

from axiomatics.axioms.blocks import Block
from axiomatics.axioms.evaluation import Values, evaluator
from axiomatics.axioms.terms import Sort
from axiomatics.core.distances import Distances, Domain
from axiomatics.core.points import Placement
from axiomatics.replay.runner import Call, CandidateRunner, Crash, Outcome, Unsure, is_close
from axiomatics.symbolic.paths import NotFollowed

#: Floats follow an exact score to this share of its size, unless a branch is within rounding of a tie.
FLOAT_AGREEMENT = Fraction(1, 10**6)
_WIDEST = 1 << 24


def nudged(d: Distances, seed: int, bits: int) -> Distances:
    """Each distance changed by about 2 ** -bits of itself. Seeds s and -s push opposite ways."""
    random, sign = Random(abs(seed)), 1 if seed > 0 else -1
    steps = random.sample(range(-2 * len(d.values), 2 * len(d.values)), len(d.values))
    unit = 1 << bits + len(d.values).bit_length()
    return Distances(x * Fraction(unit + sign * step, unit) for x, step in zip(d.values, steps))


def agree(x: Outcome, y: Outcome, tolerance: Fraction = FLOAT_AGREEMENT) -> bool:
    return is_close(x, y, tolerance) if isinstance(x, Fraction) and isinstance(y, Fraction) else x == y


class Trial:
    """The exact test of one block. It uses no solver."""

    def __init__(self, runner: CandidateRunner, block: Block, n: int, domain: Domain) -> None:
        self.runner, self.block, self.domain = runner, block, domain
        self.distances = block.of_sort(Sort.DISTANCE)
        self._hypothesis = None if block.hypothesis is None else evaluator(block.hypothesis, n, runner)
        rest = block.goal if block.hypothesis is None else ~block.body.args[1]
        self._rest = evaluator(rest, n, runner)
        #: Whether the last values met the hypothesis.
        self.fitted = False

    def meets(self, values: Values, anywhere: bool = False) -> bool:
        """Whether the values meet the goal. Afterwards `runner.calls` holds what the candidate did."""
        self.runner.calls.clear()
        self.fitted = False
        self.runner.irrational = any(values[d].rounded for d in self.distances)
        try:
            if not anywhere and not all(values[d].lies_in(self.domain) for d in self.distances):
                return False
            self.fitted = self._hypothesis is None or self._hypothesis(values)
            return self.fitted and self._rest(values)
        except (Unsure, OverflowError):
            return False

    def replays(self, values: Values) -> bool:
        """Whether the values meet the goal afresh, on the real function, and not through rounding."""
        runner = self.runner
        runner.forget()
        if not self.meets(values):
            return False
        calls = dict(runner.calls)
        if runner.obstacle is None and not all(self._floats_concur(*call) for call in calls.items()):
            if any(max(call.d.values) > _WIDEST * min(call.d.values) for call in calls):
                return False  # Floats lose the small distances beside the large, so this shows nothing.
            runner.fall_back(NotFollowed("gives other answers on floats than on exact numbers"))
            return self.replays(values)
        if runner.obstacle is not None:
            for _ in range(40 if runner.erratic else 2):
                runner.forget()
                if not self.meets(values) or not all(agree(x, runner.calls.get(c)) for c, x in calls.items()):
                    runner.erratic = True
                    return False
        # An example stands if the function itself gave it, but not if the twin did on rounded roots.
        doubtful = runner.rounded if self.block.universal else runner.irrational and not runner.obstacle
        if doubtful and not self._survives_rounding(values, calls):
            return False
        runner.calls = calls
        return True

    def _floats_concur(self, call: Call, exact: Outcome) -> bool:
        try:
            if agree(exact, self.runner.on_floats(call)):
                return True
        except Crash:
            pass
        # Rounding explains a difference only where the exact outcome hangs on a tie too.
        try:
            nearby = (Call(nudged(call.d, seed, 44), call.partition, call.k) for seed in _NUDGES)
            return not all(agree(exact, self.runner.outcome(near), FLOAT_AGREEMENT / 1000) for near in nearby)
        except (Unsure, Crash):
            return False

    def _survives_rounding(self, values: Values, calls: dict[Call, Outcome]) -> bool:
        """Scaling every input a little keeps its ties and changes every rounding error."""
        gap = _gap(calls)
        for sign in (1, -1):
            for change in _SLIGHT_CHANGES:
                if not self.meets_scaled(values, 1 + sign * change):
                    break
                if gap and not Fraction(1, 2) < _gap(self.runner.calls) / gap < 2:
                    break
            else:
                return True
        return False

    def meets_scaled(self, values: Values, factor: Fraction) -> bool:
        return self._meets_after(values, methodcaller("scaled", factor))

    def _meets_after(self, values: Values, change: Callable[[Distances], Distances]) -> bool:
        return self.meets({**values, **{d: change(values[d]) for d in self.distances}}, anywhere=True)

    def robust(self, values: Values) -> bool:
        """Whether the goal is still met after slight changes that break every tie."""
        first = next((values[d] for d in self.distances), None)
        nudge = first.nudged if isinstance(first, Placement) else nudged
        return all(self._meets_after(values, partial(nudge, seed=seed, bits=30)) for seed in _NUDGES[:4])


_NUDGES = [sign * seed for seed in range(1, 9) for sign in (1, -1)]
_SLIGHT_CHANGES = [Fraction(step, 1 << 24 if step % 4 == 1 else 1 << 14) for step in range(1, 48, 2)]


def _gap(calls: dict[Call, Outcome]) -> Fraction:
    scores = [x for x in calls.values() if isinstance(x, Fraction)]
    return Fraction(0) if not scores else scores[-1] - (scores[0] if len(scores) > 1 else 0)
