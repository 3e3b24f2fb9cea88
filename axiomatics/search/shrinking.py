"""Making a counterexample small enough to check by hand.

`Simplicity` is the one order that says what "simpler" means. Each domain adds the passes that propose
simpler values.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from contextlib import suppress
from fractions import Fraction
from typing import Any, NamedTuple

from axiomatics.axioms.evaluation import Values
from axiomatics.axioms.terms import Sort
from axiomatics.core.distances import Distances
from axiomatics.core.errors import InputError
from axiomatics.replay.runner import Crash
from axiomatics.search.searching import Search
from axiomatics.system.budget import OutOfTime

#: Above this many points, distinct distances would make a counterexample harder to read.
MOST_POINTS_DISTINCT = 7
#: Scale factors that floats hold exactly, the mildest first.
POWERS = [Fraction(2) ** (sign * e) for e in (1, 2, 3, 4, 6, 10, 20, 30, 40) for sign in (1, -1)]


class Simplicity(NamedTuple):
    """Less is simpler, and an earlier field matters more."""

    #: Whether it rests on a tie.
    fragile: bool
    repeats: bool
    #: How many distances change, or how many points move.
    changed: int
    #: Whether it is harder to draw: not a metric, or with a negative coordinate.
    awkward: bool
    #: The largest among the distances or coordinates, and then among the other numbers.
    denominators: tuple[int, int]
    largest: Fraction
    total: Fraction


class Shrinker(ABC):
    def __init__(self, search: Search, values: Values) -> None:
        self.search, self.trial, self.random = search, search.trial, search.sampler.random
        self.variables = self.trial.distances
        self.reals = [v for v in self.trial.block.variables if v.sort in (Sort.POSITIVE, Sort.REAL)]
        self.best = values
        self.rank = self._simplicity(values)._replace(fragile=not self.trial.robust(values))
        # Tests are counted, not timed, so that a seed gives one counterexample.
        self.tests = 500 if search.n <= MOST_POINTS_DISTINCT else 30 + 60_000 // search.n**2

    @abstractmethod
    def _passes(self) -> Sequence[Callable[[], None]]:
        """What is tried, in turn, until nothing makes the values simpler."""

    @abstractmethod
    def _numbers(self, d: Any) -> Sequence[Fraction]:
        """The numbers that a reader is shown."""

    @abstractmethod
    def _awkward(self, d: Any) -> bool: ...

    def shrink(self) -> Values:
        with suppress(OutOfTime):
            self._descend()
            if self.search.n <= MOST_POINTS_DISTINCT and self.variables:
                self._start_afresh()
        return self.best

    def _start_afresh(self) -> None:
        """Search among tidy cases, and for much longer while every counterexample rests on a tie."""
        for attempt in range(900):
            if attempt >= 150 and not self.rank.fragile:
                return
            with suppress(Crash):
                values = self.search.attempt(tidy=attempt < 150 or attempt % 2 == 0)
                self.tests = max(self.tests, 300)
                if values is not None and self.offer(values):
                    self._descend()

    def _simplicity(self, values: Values) -> Simplicity:
        functions: list[Distances] = [values[v] for v in self.variables]
        shown, others = [x for d in functions for x in self._numbers(d)], [values[v] for v in self.reals]
        numbers = [abs(x) for x in shown + others]
        return Simplicity(
            fragile=False,
            repeats=self.search.n <= MOST_POINTS_DISTINCT and not all(d.distinct for d in functions),
            changed=sum(x != y for d in functions[1:] for x, y in zip(functions[0].entries, d.entries)),
            awkward=any(map(self._awkward, functions)),
            denominators=(_denominator(shown), _denominator(others)),
            largest=max(numbers, default=Fraction(0)),
            total=sum(numbers, Fraction(0)),
        )

    def offer(self, values: Values) -> bool:
        """Keep these values if they are a simpler counterexample."""
        self.search.clock.check()
        if self.tests <= 0 or (rank := self._simplicity(values)) >= self.rank:
            return False
        self.tests -= 1
        try:
            if not self.trial.meets(values):
                return False
            rank = rank._replace(fragile=not self.trial.robust(values))
            if rank >= self.rank or (self._may_be_rounding(rank.fragile) and not self.trial.replays(values)):
                return False
        except Crash:
            return False
        self.best, self.rank = values, rank
        return True

    def _may_be_rounding(self, fragile: bool) -> bool:
        return self.trial.runner.inexact

    @property
    def rows(self) -> list[list[Any]]:
        """The entries of each distance function."""
        return [list(self.best[v].entries) for v in self.variables]

    def _offer_rows(self, rows: list[list[Any]], others: Values | None = None) -> bool:
        try:
            changed = {v: type(self.best[v])(row) for v, row in zip(self.variables, rows)}
        except InputError:
            return False
        return self.offer({**self.best, **changed, **(others or {})})

    def _descend(self) -> None:
        before = None
        while before != self.rank and self.tests > 0:
            before = self.rank
            for step in self._passes() if self.variables else [self._reals]:
                step()

    def _reals(self) -> None:
        for variable in self.reals:
            x = self.best[variable]
            if variable.sort is Sort.POSITIVE and x < 1 and self.variables:
                # Scaling d down is scaling the smaller one up.
                smaller = {v: self.best[v].scaled(x) for v in self.variables}
                self.offer({**self.best, **smaller, variable: 1 / x})
            exact = [] if self.trial.runner.rounded else [Fraction(3), Fraction(10), Fraction(round(x) or 1)]
            for new in POWERS + exact:
                self.offer({**self.best, variable: new})

    def _undo_changes(self) -> None:
        """Give a changed entry one value in both functions, many at a time and then one by one."""
        for other in range(1, len(self.variables)):
            size = len(self.rows[0])
            while size:
                first, second = self.rows[0], self.rows[other]
                changed = [edge for edge, (x, y) in enumerate(zip(first, second)) if x != y]
                size = min(size, len(changed)) // 2
                for start in range(0, len(changed), size or 1):
                    for source, target in ((0, other), (other, 0)):
                        rows = self.rows
                        for edge in changed[start : start + (size or 1)]:
                            rows[target][edge] = rows[source][edge]
                        if self._offer_rows(rows):
                            break


def _denominator(numbers: Sequence[Fraction]) -> int:
    return max((x.denominator for x in numbers), default=1)
