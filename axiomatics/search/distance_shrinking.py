"""The passes that make a matrix of distances simpler."""

from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from math import gcd, lcm

from axiomatics.core.distances import Distances, Domain
from axiomatics.replay.runner import CandidateRunner, Crash, Unsure
from axiomatics.search.shrinking import MOST_POINTS_DISTINCT, Shrinker


def simplest_crash(runner: CandidateRunner, crash: Crash, domain: Domain) -> Crash:
    """The same failure on equal distances or on small whole numbers, if it happens there too."""
    d = crash.call.d
    levels = sorted(set(d.values))
    ranks = [levels.index(x) + 1 for x in d.values]
    for simple in map(Distances, ([1] * len(ranks), ranks) if type(d) is Distances else ()):
        try:
            if runner.admits(simple, domain):
                runner.outcome(crash.call._replace(d=simple))
        except Unsure:
            continue
        except Crash as again:
            if str(again) == str(crash):
                return again
    return crash


class DistanceShrinker(Shrinker):
    def _passes(self) -> Sequence[Callable[[], None]]:
        return (
            self._reals,
            self._undo_changes,
            self._round,
            self._untie,
            self._make_metric,
            self._round,
            self._lower,
        )

    def _numbers(self, d: Distances) -> Sequence[Fraction]:
        return d.values

    def _awkward(self, d: Distances) -> bool:
        return not d.is_metric

    def _offer_image(self, image: Callable[[Fraction], Fraction | int]) -> bool:
        return self._offer_rows([[Fraction(image(x)) for x in row] for row in self.rows])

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
            if self.rank.awkward:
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
