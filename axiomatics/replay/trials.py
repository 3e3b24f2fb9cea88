"""Trying values on a block's goal, and replaying those that meet it."""

from collections.abc import Callable
from contextlib import suppress
from fractions import Fraction
from functools import partial
from operator import methodcaller
from random import Random

from axiomatics.axioms.blocks import Block
from axiomatics.axioms.evaluation import Values, evaluator
from axiomatics.axioms.terms import Sort
from axiomatics.core.distances import Distances, Domain
from axiomatics.core.points import Placement
from axiomatics.replay.calls import Call, Crash, Outcome, agree, follows
from axiomatics.replay.runner import CandidateRunner, Unsure
from axiomatics.symbolic.paths import NotFollowed


def nudged(d: Distances, seed: int, bits: int) -> Distances:
    """Each distance changed by about 2 ** -bits of itself. Seeds s and -s push opposite ways."""
    random, sign = Random(abs(seed)), 1 if seed > 0 else -1
    steps = random.sample(range(-2 * len(d.values), 2 * len(d.values)), len(d.values))
    unit = 1 << bits + len(d.values).bit_length()
    return Distances(x * Fraction(unit + sign * step, unit) for x, step in zip(d.values, steps))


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
        try:
            if not anywhere and not all(self.runner.admits(values[d], self.domain) for d in self.distances):
                return False
            self.fitted = self._hypothesis is None or self._hypothesis(values)
            return self.fitted and self._rest(values)
        except (Unsure, OverflowError):
            return False

    def replays(self, values: Values, excusing: bool = True) -> bool:
        """Whether the values meet the goal afresh, on the real function, and not through rounding.

        Without `excusing`, the real function must agree with its exact copy even where rounding is to blame.
        """
        runner = self.runner
        runner.forget()
        if not self.meets(values):
            return False
        calls = dict(runner.calls)
        if runner.inexact:
            stands = self._repeats(values, calls) and self._survives_rounding(values, calls)
            return stands and self._unsaturated(calls) and self.meets(values)
        for call, outcome in calls.items():
            try:
                real: Outcome | Crash = runner.on_floats(call)
            except Crash as crash:
                real = crash
            except OverflowError:
                return False
            if follows(outcome, real):
                continue
            if not runner.explains(call, real):
                runner.fall_back(NotFollowed("gives other answers on floats than on exact numbers"))
                return self.replays(values)
            if isinstance(real, Crash) or not excusing:
                return False
        return True

    def _repeats(self, values: Values, calls: dict[Call, Outcome]) -> bool:
        runner = self.runner
        for _ in range(40 if runner.erratic else 2):
            runner.forget()
            if not self.meets(values) or not all(agree(x, runner.calls.get(c)) for c, x in calls.items()):
                runner.erratic = True
                return False
        return True

    def _unsaturated(self, calls: dict[Call, Outcome]) -> bool:
        with suppress(Unsure):
            return all(agree(x, self.runner.on_floats(call, doubting=True)) for call, x in calls.items())
        return False

    def _survives_rounding(self, values: Values, calls: dict[Call, Outcome]) -> bool:
        """Scaling every input a little keeps its ties and changes every rounding error."""
        gap = _gap(calls)
        for sign in (1, -1):
            for change in _SLIGHT_CHANGES if self.block.universal or len(calls) < 4 else _SLIGHT_CHANGES[:2]:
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
        return all(self._meets_after(values, partial(nudge, seed=seed, bits=30)) for seed in (1, -1, 2, -2))


_SLIGHT_CHANGES = [Fraction(step, 1 << 24 if step % 4 == 1 else 1 << 14) for step in range(1, 48, 2)]


def _gap(calls: dict[Call, Outcome]) -> Fraction:
    scores = [x for x in calls.values() if isinstance(x, Fraction)]
    return Fraction(0) if not scores else scores[-1] - (scores[0] if len(scores) > 1 else 0)
