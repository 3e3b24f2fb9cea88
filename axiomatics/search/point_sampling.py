"""Seeded guesses in the Euclidean domain: points on a lattice, and ways to move them.

Moves are proposed and screened in floats. Whether one meets an axiom's hypothesis is then decided
exactly, like everything else, by the trial.
"""

import math
from collections.abc import Callable, Iterable
from contextlib import suppress
from fractions import Fraction
from math import floor, log10
from random import Random
from typing import Any

import numpy as np

from axiomatics.core.distances import Distances, Domain
from axiomatics.core.partitions import Partition
from axiomatics.core.points import Placement
from axiomatics.replay.runner import Call, CandidateRunner, Crash
from axiomatics.search.descending import steepest_descent
from axiomatics.search.sampling import Sampler

#: The most steps of the lattice across the points, so that floats hold their squared distances.
_FINEST = 10**6
_TRIES = 128
#: After so many moves, some follow the gradient of the score, on up to so many points.
_PLAIN_MOVES, _MOST_DESCENDED = 40, 8


def _placed(cells: Iterable[Iterable[int | Fraction]]) -> Placement | None:
    """None if two points coincide."""
    points = [tuple(map(Fraction, point)) for point in cells]
    return Placement(points) if len(set(points)) == len(points) else None


class PointSampler(Sampler):
    def __init__(self, runner: CandidateRunner, n: int, domain: Domain, random: Random, dim: int) -> None:
        super().__init__(runner, n, domain, random, dim)
        self.generator = np.random.default_rng(random.getrandbits(64))
        #: Points to start from once more, since the candidate's answer on them is known.
        self._again: Placement | None = None
        #: The last points found close to a change of output, which deserve more moves.
        self._tipping: Placement | None = None
        self._moves = 0

    def for_hypothesis(self) -> Any:
        from axiomatics.search.generators import placements

        return placements(self.n, self.dim)

    def planted(self, partition: Partition, within: int | Fraction, between: int | Fraction) -> Placement:
        """Clusters along the axes if there are enough of those, and else in a row."""
        spacing = Fraction(within, 1 << partition.n.bit_length())
        points = [[Fraction(0)] * self.dim for _ in range(partition.n)]
        for c, cluster in enumerate(partition.clusters):
            axis, offset = (c, 1) if partition.k <= self.dim else (0, c)
            for place, i in enumerate(cluster):
                # Even spacing would put a point at the centre of others, where many indices have no value.
                points[i][axis] = offset * (within + between) + spacing * place * (1 + Fraction(place, 64))
        return Placement(points)

    def distances(self, partition: Partition | None = None) -> Placement:
        random, again, self._again = self.random, self._again, None
        if again is not None:
            return again
        if random.random() < (0.3 if self.n <= 6 else 0.7):
            d = self._around_centres(partition or self.partition())
        else:
            d = self._on_lattice(random.choice((2, 3, 4, 6, 10, 30, 1000)))
        if random.random() < 0.1:
            # Equal distances become nearly equal.
            d = d.nudged(d, random.randint(1, 1000), random.choice((5, 12)))
        elif partition is None and not self.runner.candidate.kind.scores and random.random() < 0.85:
            d = self._near_a_change(d)
        if random.random() < 0.15:
            return d.scaled(Fraction(2) ** random.randint(*random.choice(((-6, 0), (-50, 50)))))
        return d

    def _tidy(self) -> Placement:
        return self._on_lattice(self.random.choice((3, 4, 6, 8, 12)))

    def _on_lattice(self, side: int) -> Placement:
        axes = self.dim if self.random.random() < 0.85 else self.random.randint(1, self.dim)
        while (d := _placed(self._cells(side, axes).tolist())) is None:
            side += 1 + side // 8
        return d

    def _cells(self, side: int, axes: int) -> np.ndarray:
        return self.generator.integers(side, size=(self.n, self.dim)) * (np.arange(self.dim) < axes)

    def _around_centres(self, partition: Partition) -> Placement:
        centres = self._cells(self.random.choice((3, 4, 10)), self.dim)[list(partition.labels)]
        spread, apart = self.random.choice((2, 3, 8)), self.random.choice((1, 2, 8, 64))
        while (d := _placed((centres * apart * spread + self._cells(spread, self.dim)).tolist())) is None:
            spread += 1 + spread // 8
        return d

    def _near_a_change(self, d: Placement) -> Placement:
        """Slide one point to just before the output changes. There, a slight move can tip it."""
        i, target = self.random.randrange(self.n), self.random.choice(d.points)
        output, near = self.output(d), d
        low, high = d.points[i], tuple(2 * y - x for x, y in zip(d.points[i], target))
        for step in range(8):
            middle = tuple((x + y) / 2 for x, y in zip(low, high)) if step else high
            moved = _placed([*d.points[:i], middle, *d.points[i + 1 :]])
            if moved is None or self.output(moved) != output:
                high = middle
            elif step:
                low, near = middle, moved
                self._tipping = moved
            else:
                break
        return near

    def _moved(self, d: Distances, partition: Partition, tidy: bool) -> Placement:
        assert isinstance(d, Placement)
        self._again = d if self.random.random() < (0.9 if d is self._tipping else 0.4) else None
        self._moves += 1
        if self._moves > _PLAIN_MOVES and self.n <= _MOST_DESCENDED and self.random.random() < 0.3:
            self._move = None
            if self.runner.candidate.kind.scores and (worse := self._descended(d, partition)) is not None:
                return worse
        for _ in range(3):
            if (moved := self._moved_by(self._choose_move(), d, partition, tidy)) != d:
                return moved
        self._move = None  # Standing still meets any hypothesis, which says nothing of the move.
        return d

    def _descended(self, d: Placement, partition: Partition) -> Placement | None:
        unit, cells = d.lattice
        unit, start = unit / 256, 256 * np.array(cells, float)

        def placed(points: np.ndarray) -> Placement | None:
            return _placed([unit * Fraction(x) for x in point] for point in points.tolist())

        def merit(points: np.ndarray) -> float:
            with suppress(Crash):
                score: Any = (near := placed(points)) and self.scout.on_floats(Call(near, partition))
                return math.nan if score is None else self.runner.direction * float(score)
            return math.nan

        labels = np.array(partition.labels)
        velocity = steepest_descent(start, labels, merit, self.random.choice((0.2, 0.05, 0.01)))
        if velocity is None:
            return None
        motion, here = _Motion(start, labels, "both", self.generator), merit(start)
        ends = (start + np.rint(velocity * motion.span / 2**halvings) for halvings in range(3, 12))
        return next((placed(end) for end in ends if motion.take(end) and merit(end) < here), None)

    def _moved_by(self, move: str, d: Placement, partition: Partition, tidy: bool) -> Placement:
        random = self.random
        unit, cells = d.lattice
        span = max(max(axis) - min(axis) for axis in zip(*cells))
        step = unit / (1 if tidy else 4 if self.n > 8 else random.choice((1, 2, 4, 16)))
        if span > _FINEST:
            # Powers of ten keep the decimals of real data short, and powers of two keep floats exact.
            base = 10 if unit.denominator % 5 == 0 else 2
            size = log10(span * unit.numerator) - log10(unit.denominator * _FINEST)
            step = Fraction(base) ** floor(size / log10(base))
        start = np.array([[float((x - y) / step) for x, y in zip(p, d.points[0])] for p in d.points])
        motion = _Motion(start, np.array(partition.labels), move, self.generator)
        steps: list[Callable[[], None]] = [motion.move_a_point]
        if move == "reorder":
            steps = [motion.magnify]
        elif move != "any":
            steps = [motion.swing_a_point] * 3 + [
                motion.move_a_point,
                motion.shift_a_cluster,
                motion.contract,
            ]
        wanted = 1 if tidy else random.choice((1, 1, 1, 2, 4))
        for tried in range(4):
            if tried < wanted or (motion.points == start).all():
                random.choice(steps)()
        shifts = np.rint(motion.points - start).astype(int).tolist()
        return _placed([x + step * y for x, y in zip(*pair)] for pair in zip(d.points, shifts)) or d


def _squares(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    return sum(((x[:, None] - y) ** 2 for x, y in zip(a.T, b.T)), np.zeros((len(a), len(b))))


class _Motion:
    """Points that move by whole steps, while each squared distance stays within its bounds."""

    def __init__(
        self, points: np.ndarray, labels: np.ndarray, move: str, random: np.random.Generator
    ) -> None:
        self.points, self.labels, self.random = points.copy(), labels, random
        self.span = np.ptp(points, axis=0).max()
        squares, within = _squares(points, points), labels[:, None] == labels
        shrinks = (move == "any") | (within & (move != "outer"))
        grows = (move == "any") | (~within & (move != "inner"))
        self.low = np.where(shrinks, np.minimum(squares, 1e-9), squares * (1 - 1e-13))
        self.high = np.where(grows, np.inf, squares * (1 + 1e-13))

    def _shifts(self, count: int) -> np.ndarray:
        sizes = self.span * 2.0 ** self.random.uniform(-5, 0.5, (count, 1))
        return np.rint(self.random.normal(size=(count, self.points.shape[1])) * np.maximum(sizes, 0.7))

    def take(self, points: np.ndarray) -> bool:
        squares = _squares(points, points)
        allowed = bool(((self.low <= squares) & (squares <= self.high)).all())
        self.points = points if allowed else self.points
        return allowed

    def _try_for(self, i: int, shifts: np.ndarray) -> None:
        """Move point i by one of these shifts, if any is allowed."""
        shifts = np.rint(np.vstack([np.zeros_like(shifts[0]), shifts]))
        squares = _squares(self.points[i] + shifts, self.points)
        squares[:, i] = 0
        changes = np.sqrt(squares[1:]) - np.sqrt(squares[0])
        allowed = ((self.low[i] <= squares) & (squares <= self.high[i])).all(axis=1)[1:]
        allowed &= changes.any(axis=1)
        if not allowed.any():
            return
        # Changes in several distances tend to cancel in their effect, so mostly one should stand out.
        focus = np.maximum(changes.max(axis=1) * self.random.choice((0, 1)), -changes.min(axis=1))
        merits = (focus - abs(changes).sum(axis=1) * self.random.choice((0, 0.5, 0.75, 0.9)))[allowed]
        self.points[i] += shifts[1:][allowed][merits.argmax()]

    def move_a_point(self) -> None:
        self._try_for(int(self.random.integers(len(self.points))), self._shifts(_TRIES))

    def swing_a_point(self) -> None:
        """Turn it about another point. That keeps one distance nearly as it is."""
        i, pivot = self.random.permutation(len(self.points))[:2]
        arm = self.points[i] - self.points[pivot]
        bent = arm + self._shifts(_TRIES)
        bent *= np.linalg.norm(arm) / np.maximum(np.linalg.norm(bent, axis=1, keepdims=True), 1)
        # Quarter turns and reflections keep the length exactly.
        turned = self.random.permuted(np.tile(arm, (8, 1)), axis=1) * self.random.choice(
            (-1, 1), (8, len(arm))
        )
        self._try_for(i, np.vstack([bent, turned]) - arm)

    def _a_cluster(self) -> np.ndarray:
        return (self.labels == self.random.choice(self.labels))[:, None]

    def shift_a_cluster(self) -> None:
        members = self._a_cluster()
        any(self.take(self.points + members * shift) for shift in self._shifts(8))

    def contract(self) -> None:
        """Squeeze part of a cluster along some axes, and push the clusters apart as little as will do."""
        random, points, members = self.random, self.points, self._a_cluster()
        offsets = points - random.choice(points[members[:, 0]])
        squeezed = members & (offsets * random.choice((-1, 0, 1), points.shape[1]) >= 0)
        squeezed &= random.random(points.shape[1]) < 0.8
        points = points - np.trunc(offsets * squeezed * random.choice((0.25, 0.5, 0.75)))
        centres = np.array([points[self.labels == c].mean(axis=0) for c in range(self.labels.max() + 1)])
        outward = (centres - centres[self.labels[members.argmax()]])[self.labels]
        any(self.take(points + np.rint(outward * t)) for t in (0, 1 / 16, 1 / 8, 1 / 4, 1 / 2, 1, 2, 8))

    def magnify(self) -> None:
        """Scale and shake, which often keeps the order of the distances and seldom their ratios."""
        shake = self._shifts(len(self.points)) * (self.random.random((len(self.points), 1)) < 0.5)
        self.points = self.points * self.random.choice((1, 2, 3, 4)) + shake
