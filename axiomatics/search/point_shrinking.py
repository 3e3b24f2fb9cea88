"""The passes that make a counterexample of points small enough to plot by hand."""

from collections.abc import Callable, Sequence
from fractions import Fraction
from itertools import product

from axiomatics.core.points import Placement
from axiomatics.search.shrinking import POWERS, Shrinker

#: Coordinates, by distance function, point and axis.
Clouds = list[list[list[Fraction]]]


def _mapped(clouds: Clouds, image: Callable[[Fraction, int, int], Fraction | int]) -> Clouds:
    """Each coordinate replaced by a function of itself, its point and its axis."""
    return [
        [[Fraction(image(x, i, axis)) for axis, x in enumerate(point)] for i, point in enumerate(cloud)]
        for cloud in clouds
    ]


class PointShrinker(Shrinker):
    def _passes(self) -> Sequence[Callable[[], None]]:
        return self._round, self._reals, self._undo_changes, self._untie, self._lower

    def _numbers(self, d: Placement) -> Sequence[Fraction]:
        return [x for point in d.points for x in point]

    def _awkward(self, d: Placement) -> bool:
        return min(self._numbers(d)) < 0

    def _may_be_rounding(self, fragile: bool) -> bool:
        """Moving the points changes every rounding error, so what survives that needs no replay yet."""
        return fragile

    @property
    def clouds(self) -> Clouds:
        return [[list(point) for point in self.best[v].points] for v in self.variables]

    def _round(self) -> None:
        """Move to the origin, and round on ever finer grids."""
        clouds = self.clouds
        axes = list(zip(*(point for cloud in clouds for point in cloud)))
        corner, span = list(map(min, axes)), max(max(axis) - min(axis) for axis in axes)

        def on_grid(factor: Fraction) -> Clouds:
            return _mapped(clouds, lambda x, _, axis: round((x - corner[axis]) * factor))

        top, whole = 2, span * max(x.denominator for axis in axes for x in axis)
        self._offer_rows(on_grid(whole / span))
        while top < min(whole, 1 << 16) and not self._offer_rows(on_grid(top / span)):
            top += 1 + top // 5
        if self.rank.denominators[0] > 1 or self.rank.largest > 1 << 16:
            # The failure may need a scale that another variable can supply.
            for variable, factor, side in product(self.reals, POWERS, (8, 64)):
                if self._offer_rows(on_grid(side / span), {variable: factor}):
                    return

    def _untie(self) -> None:
        for room in (1, 1, 1, 1, 2, 2, 2, 2, 3, 3, 3, 4, 4, 8, 8, 32, 32):
            if self.rank.fragile or self.rank.repeats:
                self._shake(room)

    def _shake(self, room: int) -> None:
        """Magnify, and move each point a step or none, alike before and after."""
        steps = [[self.random.randint(0, 1) for _ in point] for point in self.clouds[0]]
        unit = Fraction(1, self.rank.denominators[0])
        self._offer_rows(_mapped(self.clouds, lambda x, i, axis: room * x + unit * steps[i][axis]))

    def _lower(self) -> None:
        """Close each gap along an axis, then lower one coordinate at a time."""
        for axis in range(len(self.clouds[0][0])):
            for level in sorted({point[axis] for cloud in self.clouds for point in cloud}, reverse=True):
                self._drop(axis, level, None)
            for i in range(self.search.n):
                for level in {cloud[i][axis] for cloud in self.clouds}:
                    self._drop(axis, level, i)

    def _drop(self, axis: int, level: Fraction, only: int | None) -> None:
        """Lower the coordinates from this level up, or just one point's at this level."""
        for drop in dict.fromkeys((level, Fraction(level // 2), Fraction(level // 8), Fraction(1))):
            clouds = self.clouds
            for cloud in clouds:
                for i, point in enumerate(cloud):
                    if point[axis] >= level if only is None else (i, point[axis]) == (only, level):
                        point[axis] -= drop
            if drop and self._offer_rows(clouds):
                return
