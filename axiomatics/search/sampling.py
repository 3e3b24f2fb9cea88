"""Seeded guesses at the values of a block's variables.

Nothing here reads the axiom. A second distance function is proposed by several kinds of move, and the
kinds that satisfy the axiom's hypothesis are proposed more often.
"""

from collections.abc import Callable
from fractions import Fraction
from math import lcm
from random import Random
from typing import Any

from axiomatics.axioms.blocks import Block
from axiomatics.axioms.evaluation import Values, drawn
from axiomatics.axioms.terms import Sort
from axiomatics.core.distances import Distances, Domain, edges
from axiomatics.core.partitions import Partition
from axiomatics.core.points import Placement
from axiomatics.replay.runner import CandidateRunner
from axiomatics.replay.trials import nudged
from axiomatics.search.scouting import Scout

MOVES = ("inner", "outer", "both", "reorder", "any")


class Sampler:
    def __init__(self, runner: CandidateRunner, n: int, domain: Domain, random: Random, dim: int = 0) -> None:
        self.runner, self.n, self.domain, self.random, self.dim = runner, n, domain, random, dim
        self.pairs, self.scout = edges(n), Scout(runner)
        self._tried, self._fitted = dict.fromkeys(MOVES, 1), dict.fromkeys(MOVES, 1)
        self._move: str | None = None
        self._partitions = 0
        #: The one partition to try, if the user gave one.
        self.given: Partition | None = None

    def sample(
        self, block: Block, fixed: Values, tidy: bool = False, first: Distances | None = None
    ) -> Values:
        """Values for the block. Tidy ones are small, distinct and differ in one distance."""
        values, self._move = dict(fixed), None
        for variable in block.variables:
            if variable.sort is not Sort.DISTANCE:
                values[variable] = self._plain(variable.sort)
        partition = next((x for x in values.values() if isinstance(x, Partition)), None)
        for variable in block.of_sort(Sort.DISTANCE):
            d = next((x for x in values.values() if isinstance(x, Distances)), None)
            if d is None:
                values[variable] = self._untied(
                    first or (self._tidy() if tidy else self.distances(partition))
                )
                continue
            if partition is None and not self.runner.candidate.kind.scores:
                partition = self.output(d)
            values[variable] = self._moved(d, partition or self.partition(), tidy)
        return values

    def output(self, d: Distances) -> Partition:
        return (self.scout if self.scout.saves_time else self.runner).output(d)

    def _untied(self, d: Distances) -> Distances:
        if not self.runner.candidate.tie_free or d.distinct:
            return d
        nudge: Any = d.nudged if isinstance(d, Placement) else nudged
        return nudge(d, self.random.randint(1, 1000), self.random.choice((5, 12)))

    def for_hypothesis(self) -> Any:
        from axiomatics.search.generators import distances

        return distances(self.n, self.domain)

    def learn(self, fitted: bool) -> None:
        """Note whether the last sample met the hypothesis."""
        if self._move is not None:
            self._tried[self._move] += 1
            self._fitted[self._move] += fitted

    def partition(self) -> Partition:
        """Mostly few clusters, of any sizes."""
        if self.given is not None:
            return self.given
        n, random = self.n, self.random
        low, high = (2, n - 1) if self.runner.candidate.kind.scores and n > 2 else (1, n)
        # Among many points, a measure over representative sets can take hours on many clusters.
        self._partitions += 1
        many = random.random() < 0.4 and (n <= 12 or self._partitions > 1000)
        k = random.randint(low, high if many else min(high, 3))
        cuts = random.sample(range(1, n), k - 1)
        labels = [sum(cut <= i for cut in cuts) for i in range(n)]
        if n <= 8 or random.random() < 0.3:
            random.shuffle(labels)
        return Partition(labels)

    def _plain(self, sort: Sort) -> Any:
        n, random = self.n, self.random
        if sort is Sort.PARTITION:
            return self.partition()
        if (member := drawn(sort, n, random)) is not None:
            return member
        size = Fraction(2) ** (random.choice((-1, 1)) * random.randint(1, random.choice((1, 4, 60))))
        if not self.runner.inexact and self.domain is not Domain.EUCLIDEAN and random.random() < 0.3:
            size = Fraction(random.randint(1, 10), random.randint(1, 10))
        return size if sort is Sort.POSITIVE else size * random.choice((-1, 0, 1))

    def distances(self, partition: Partition | None = None) -> Distances:
        random = self.random
        families: list[Callable[[], list[int]]] = [self._uniform, self._spread, self._on_a_grid]
        structured = random.random() < (0.35 if self.n <= 6 else 0.8)
        whole = self._by_blocks(partition or self.partition()) if structured else random.choice(families)()
        if self.domain is Domain.METRIC:
            whole = self._as_metric(whole)
        d = Distances(whole)
        if random.random() < 0.15:
            return d.scaled(Fraction(2) ** random.randint(*random.choice(((-6, 0), (-50, 50)))))
        return d

    def varied(self, d: Distances) -> Distances:
        """The same distances but for one or two, which grow or shrink by a half or more."""
        values = list(d.values)
        for edge in self.random.choices(range(len(values)), k=self.random.randint(1, 2)):
            values[edge] *= Fraction(self.random.choice((1, 2, 3, 6, 8, 16)), 4)
        return Distances(values)

    def _tidy(self) -> Distances:
        count = len(self.pairs)
        top = count + self.random.choice((1, 2, 4, count, 3 * count))
        low = self.random.choice((1, 1, 2, 3, count // 2 + 1, count))
        whole = self.random.sample(range(low, low + top), count)
        return Distances(self._as_metric(whole) if self.domain is Domain.METRIC else whole)

    def _uniform(self) -> list[int]:
        top = self.random.choice((2, 3, 5, 10, 20, 100, 1000))
        # An offset makes a metric, and a large one makes near-ties.
        offset = self.random.choice((0, 0, 0, 0, 0, 0, top // 2, top, top, 1 << 20))
        return [offset + self.random.randint(1, top) for _ in self.pairs]

    def _spread(self) -> list[int]:
        bits = self.random.choice((4, 7, 12))
        return [1 + int(2 ** self.random.uniform(0, bits)) for _ in self.pairs]

    def _on_a_grid(self) -> list[int]:
        side = self.random.choice((2, 3, 30)) * self.n
        height = self.random.choice((1, side))
        cells = [divmod(cell, side) for cell in self.random.sample(range(side * height), self.n)]
        return [abs(cells[i][0] - cells[j][0]) + abs(cells[i][1] - cells[j][1]) for i, j in self.pairs]

    def _by_blocks(self, partition: Partition) -> list[int]:
        """One unknown for each pair of clusters, or for each kind of pair, and a few changed edges."""
        random, labels = self.random, partition.labels
        top = random.choice((2, 2, 3, 10))
        apart = random.choice((0, 0, top, top * self.n**2))
        centres = {random.choice(c) for c in partition.clusters} if random.random() < 0.3 else set()
        by_cluster = random.random() < (0.3 if centres else 0.85)
        levels: dict[Any, int] = {}
        whole = []
        for i, j in self.pairs:
            between = labels[i] != labels[j]
            kind = (
                between,
                by_cluster and frozenset((labels[i], labels[j])),
                (i in centres) + (j in centres),
            )
            if kind not in levels:
                levels[kind] = random.randint(1, top) + apart * between
            whole.append(levels[kind])
        if random.random() < 0.2:
            whole = [8 * x + random.randrange(4) for x in whole]
        for _ in range(random.choice((0, 0, 0, 1, 2))):
            whole[random.randrange(len(whole))] = random.randint(1, 2 * max(whole))
        return whole

    def _matrix(self, whole: list[int]) -> list[list[int]]:
        rows = [[0] * self.n for _ in range(self.n)]
        for (i, j), x in zip(self.pairs, whole):
            rows[i][j] = rows[j][i] = x
        return rows

    def _as_metric(self, whole: list[int]) -> list[int]:
        """Lengths of shortest paths, or else the least constant added that makes a metric."""
        rows = self._matrix(whole)
        if self.random.random() < 0.5:
            excess = max(rows[i][j] - min(map(int.__add__, rows[i], rows[j])) for i, j in self.pairs)
            return [x + excess for x in whole]
        for via in range(self.n):
            rows = [[min(x, row[via] + y) for x, y in zip(row, rows[via])] for row in rows]
        return [rows[i][j] for i, j in self.pairs]

    def planted(self, partition: Partition, within: int | Fraction, between: int | Fraction) -> Distances:
        return Distances.planted(partition, within, between)

    def _choose_move(self) -> str:
        weights = [0.02 + (self._fitted[move] / self._tried[move]) ** 2 for move in MOVES]
        self._move = self.random.choices(MOVES, weights)[0]
        return self._move

    def _moved(self, d: Distances, partition: Partition, tidy: bool) -> Distances:
        random, move = self.random, self._choose_move()
        unit = lcm(*(x.denominator for x in d.values)) * (1 if tidy else random.choice((1, 1, 4, 64)))
        whole = [x.numerator * (unit // x.denominator) for x in d.values]
        if move == "reorder":
            step, images = 0, {}
            for x in sorted(set(whole)):
                images[x] = step = step + random.choice((1, 1, 2, 5, 40))
            lift = step * (self.domain is Domain.METRIC or random.random() < 0.3)
            return Distances(images[x] + lift for x in whole)
        shrinks = [
            partition.together(i, j) if move != "any" else random.random() < 0.5 for i, j in self.pairs
        ]
        allowed = [
            e
            for e, shrink in enumerate(shrinks)
            if move not in ("inner", "outer") or shrink == (move == "inner")
        ]
        if not allowed:
            return d
        if not tidy and random.random() < 0.25:
            self._move_blocks(whole, partition, allowed, shrinks)
        else:
            changes = 1 if tidy else random.choice((1, 1, 1, 2, 3, len(allowed)))
            self._move_edges(whole, random.sample(allowed, min(changes, len(allowed))), shrinks, tidy)
        return Distances(Fraction(x, unit) for x in whole)

    def _move_blocks(
        self, whole: list[int], partition: Partition, allowed: list[int], shrinks: list[bool]
    ) -> None:
        changes: dict[Any, int] = {}
        top = max(whole)
        for edge in allowed:
            block = frozenset(partition.labels[point] for point in self.pairs[edge])
            change = changes.setdefault(block, self.random.choice((0, 1, 1, 2, 10)))
            whole[edge] = -(-whole[edge] // (1 + change)) if shrinks[edge] else whole[edge] + change * top

    def _move_edges(self, whole: list[int], chosen: list[int], shrinks: list[bool], tidy: bool) -> None:
        random, rows = self.random, self._matrix(whole)
        keep_metric = self.domain is Domain.METRIC or (tidy and random.random() < 0.5)
        top = max(whole)
        for edge in chosen:
            (i, j), x = self.pairs[edge], whole[edge]
            low, high = 1, top * (2 if tidy else random.choice((2, 2, 4, 100)))
            if keep_metric:
                others = [(a, b) for a, b in zip(rows[i], rows[j]) if a and b]
                low = min(x, max([low] + [abs(a - b) for a, b in others]))
                high = max(x, min([high] + [a + b for a, b in others]))
            low, high = (low, x) if shrinks[edge] else (x, high)
            # The far end, a small step, a tie with another distance, or anything between.
            options = (low if shrinks[edge] else high, x + (-1 if shrinks[edge] else 1), random.choice(whole))
            new = random.choice(options) if random.random() < 0.5 else 0
            whole[edge] = rows[i][j] = rows[j][i] = new if low <= new <= high else random.randint(low, high)
