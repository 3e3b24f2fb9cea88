"""Making a counterexample small enough to check by hand.

One order says what "simpler" means. A counterexample is simpler if, in this order of importance, it
rests on no tie, has distinct distances, changes fewer distances, is a metric, and has smaller numbers.
"""

from collections.abc import Callable, Iterator
from contextlib import suppress
from fractions import Fraction
from math import gcd, lcm
from typing import NamedTuple

from axiomatics.axioms.evaluation import Values
from axiomatics.axioms.terms import Sort
from axiomatics.core.distances import Distances, Domain
from axiomatics.replay.runner import CandidateRunner, Crash
from axiomatics.search.searching import Search
from axiomatics.system.budget import OutOfTime

#: Above this many points, distinct distances would make a counterexample harder to read.
MOST_POINTS_DISTINCT = 7
#: Scale factors that floats hold exactly, the mildest first.
POWERS = [Fraction(2) ** (sign * e) for e in (1, 2, 3, 4, 6, 10, 20, 30, 40) for sign in (1, -1)]

Rows = list[list[Fraction]]


def simplest_crash(runner: CandidateRunner, crash: Crash, domain: Domain) -> Crash:
    """The same failure on equal distances or on small whole numbers, if it happens there too."""
    d = crash.call.d
    levels = sorted(set(d.values))
    ranks = [levels.index(x) + 1 for x in d.values]
    for simple in map(Distances, ([1] * len(ranks), ranks) if type(d) is Distances else ()):
        try:
            if simple.lies_in(domain):
                runner.outcome(crash.call._replace(d=simple))
        except Crash as again:
            if str(again) == str(crash):
                return again
    return crash


class Simplicity(NamedTuple):
    fragile: bool
    repeats: bool
    changed: int
    not_metric: bool
    denominator: int
    largest: Fraction
    total: Fraction


class Shrinker:
    def __init__(self, search: Search, values: Values) -> None:
        self.search, self.trial, self.random = search, search.trial, search.sampler.random
        self.variables = self.trial.distances
        self.reals = [v for v in self.trial.block.variables if v.sort in (Sort.POSITIVE, Sort.REAL)]
        self.best = values
        self.rank = self._simplicity(values)._replace(fragile=not self.trial.robust(values))
        # Tests are counted, not timed, so that a seed gives one counterexample.
        self.tests = 500 if search.n <= MOST_POINTS_DISTINCT else 30 + 60_000 // search.n**2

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
        numbers = [x for d in functions for x in d.values] + [abs(values[v]) for v in self.reals]
        return Simplicity(
            fragile=False,
            repeats=self.search.n <= MOST_POINTS_DISTINCT and not all(d.distinct for d in functions),
            changed=sum(x != y for d in functions[1:] for x, y in zip(functions[0].values, d.values)),
            not_metric=not all(d.is_metric for d in functions),
            denominator=max((x.denominator for x in numbers), default=1),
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
    def rows(self) -> Rows:
        return [list(self.best[v].values) for v in self.variables]

    def _offer_rows(self, rows: Rows) -> bool:
        if any(x <= 0 for row in rows for x in row):
            return False
        return self.offer({**self.best, **{v: Distances(row) for v, row in zip(self.variables, rows)}})

    def _offer_image(self, image: Callable[[Fraction], Fraction | int]) -> bool:
        return self._offer_rows([[Fraction(image(x)) for x in row] for row in self.rows])

    def _descend(self) -> None:
        steps = (
            self._reals,
            self._undo_changes,
            self._round,
            self._untie,
            self._make_metric,
            self._round,
            self._lower,
        )
        before = None
        while before != self.rank and self.tests > 0:
            before = self.rank
            for step in steps if self.variables else steps[:1]:
                step()

    def _reals(self) -> None:
        for variable in self.reals:
            x = self.best[variable]
            if variable.sort is Sort.POSITIVE and x < 1 and self.variables:
                # Scaling d down is scaling the smaller one up.
                smaller = {v: self.best[v].scaled(x) for v in self.variables}
                self.offer({**self.best, **smaller, variable: 1 / x})
            exact = [] if self.trial.runner.inexact else [Fraction(3), Fraction(10), Fraction(round(x) or 1)]
            for new in POWERS + exact:
                self.offer({**self.best, variable: new})

    def _undo_changes(self) -> None:
        """Give a changed distance one value in both functions, many at a time and then one by one."""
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

    def _round(self) -> None:
        """Whole numbers: by rank, by scaling and rounding, by cancelling, or by rounding in place."""
        levels = sorted({x for row in self.rows for x in row})
        place = {x: i + 1 for i, x in enumerate(levels)}
        unit = Fraction(lcm(*(x.denominator for x in levels)), gcd(*(x.numerator for x in levels)))

        def on_scale(factor: Fraction) -> dict[Fraction, int]:
            last, images = 0, {}
            for x in levels:
                images[x] = last = max(round(x * factor), last + 1)
            return images

        def tables() -> Iterator[dict[Fraction, int]]:
            for lift in (0, 1, 2, len(levels) // 2, len(levels) - 2):
                yield {x: i + lift for x, i in place.items()}
            top = len(levels)
            while top < levels[-1] * unit and top < 1 << 24:
                yield on_scale(top / levels[-1])
                top += 1 + top // 4
            yield on_scale(unit)
            yield on_scale(Fraction(1))

        if not any(self._offer_image(table.__getitem__) for table in tables()):
            any(self._offer_image(Fraction(1 << bits).__mul__) for bits in (32, 16, 8, 4, 2, 1))

    def _untie(self) -> None:
        count = len(self.rows[0])
        for room in (1, 2, 2, 8, 8, 8, 64, 64, 1024, 1024):
            if not (self.rank.fragile or self.rank.repeats):
                return
            rows = self.rows
            step = min(min(row) for row in rows) / (room * count)
            step = Fraction(2) ** (step.numerator.bit_length() - step.denominator.bit_length() - 1)
            shifts = self.random.sample(range(count), count)
            # A constant added to all keeps a metric one.
            self._offer_rows([[x + step * (count + shift) for x, shift in zip(row, shifts)] for row in rows])

    def _make_metric(self) -> None:
        for share in (8, 4, 2, 1):
            if self.rank.not_metric:
                lift = max(max(row) for row in self.rows) / share
                self._offer_image(lift.__add__)

    def _lower(self) -> None:
        """Lower one number at a time, largest first. An unchanged distance stays unchanged.

        Among many points, equal distances are lowered together, which keeps the blocks they form.
        """
        together = self.search.n > MOST_POINTS_DISTINCT
        places = {(x, 0 if together else edge) for row in self.rows for edge, x in enumerate(row)}
        for x, edge in sorted(places, reverse=True):
            if self.tests <= 0:
                return
            rows = self.rows
            taken = {y for row in rows for y in row}
            free = [y for y in map(Fraction, range(1, len(taken) + 3)) if self.rank.repeats or y not in taken]
            below = next((Fraction(y) for y in range(-(-x // 1) - 1, 0, -1) if y not in taken), x)
            rounded = [x.limit_denominator(10**digits) for digits in (0, 1, 3)] if x.denominator > 1 else []
            decimals = [round(x, digits) for digits in range(1, 13)] if x.denominator > 1 else []
            for new in dict.fromkeys([*free[:3], Fraction(x // 2), x - x // 8, below, *rounded, *decimals]):
                lowered = [
                    [new if (together or place == edge) and y == x else y for place, y in enumerate(row)]
                    for row in rows
                ]
                if new != x and self._offer_rows(lowered):
                    break
