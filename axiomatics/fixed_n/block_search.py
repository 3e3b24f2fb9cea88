"""Asking z3 for a counterexample among structured distances, where n is too large to ask about all.

The first distance function has one unknown for each pair of groups of points. Any other differs from it
in one edge, or in every unknown. Finding nothing proves nothing.
"""

from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from itertools import islice
from random import Random

from axiomatics.axioms.blocks import Block
from axiomatics.axioms.evaluation import Values
from axiomatics.axioms.terms import Sort
from axiomatics.core.distances import Domain, edges
from axiomatics.core.partitions import Partition
from axiomatics.expressions import graph
from axiomatics.fixed_n.cases import Case
from axiomatics.fixed_n.grounding import Grounder, Lengths, Unsupported
from axiomatics.fixed_n.modelling import Models, Unfinished
from axiomatics.replay.trials import Trial
from axiomatics.symbolic.model import Model

_MOST_PATHS, _WORK = 200, 300_000

#: A partition to score, a finer one whose clusters are the groups, and the one edge that changes, if any.
Pattern = tuple[Partition, Partition, tuple[int, int] | None]


def suits(block: Block) -> bool:
    """Whether the block is about one partition, and distances and numbers."""
    return [v.sort for v in block.finite] == [Sort.PARTITION] and bool(block.of_sort(Sort.DISTANCE))


def _patterns(n: int, random: Random) -> Iterator[Pattern]:
    """Two clusters of every balance, then more clusters and finer groups."""
    shapes = [[small, n - small] for small in range(1, n // 2 + 1)]
    for sizes in shapes:
        partition = _consecutive(sizes)
        yield partition, partition, None
    while True:
        cuts = sorted(random.sample(range(1, n), random.choice((1, 1, 2, 3))))
        partition = _consecutive([b - a for a, b in zip([0, *cuts], [*cuts, n])])
        edge, split = random.choice(edges(n)), random.randrange(n)
        apart = random.choice((lambda i: False, edge.__contains__, split.__lt__))
        yield partition, Partition((label, apart(i)) for i, label in enumerate(partition.labels)), edge


def _consecutive(sizes: list[int]) -> Partition:
    return Partition(label for label, size in enumerate(sizes) for _ in range(size))


class Structures:
    def __init__(self, trial: Trial, n: int, seed: int, models: Models) -> None:
        self.trial, self.n, self.models = trial, n, models
        self._patterns, self._tried = _patterns(n, Random(seed)), 0
        self._model = cache(self._build)

    def _build(self, n: int, partition: Partition | None, k: int | None) -> Model:
        return self.models.build((n, partition, k), _MOST_PATHS)

    def run(self, patterns: int) -> Values | None:
        """Go on until this many patterns have been tried. Values that meet the goal are replayed."""
        with suppress(Unfinished, Unsupported):
            for pattern in islice(self._patterns, max(0, patterns - self._tried)):
                self._tried += 1
                case = self._case(*pattern)
                found = self.models.solver.solve(case.condition, _WORK)
                if isinstance(found, dict) and self.trial.replays(case.at(found)):
                    return case.at(found)
        return None

    def _case(self, partition: Partition, groups: Partition, changed: tuple[int, int] | None) -> Case:
        block, runner, pairs = self.trial.block, self.trial.runner, edges(self.n)
        grounder = Grounder(
            self.n, self.models.domain, self._model, runner.k, runner.direction, used=len(pairs)
        )
        values: Values = {block.finite[0]: partition}
        lengths: list[Lengths] = []
        for variable in block.of_sort(Sort.DISTANCE):
            if lengths and changed:
                new = grounder.fresh(Sort.POSITIVE)
                nodes = [new if edge == changed else x for edge, x in zip(pairs, lengths[0].nodes)]
            else:
                unknown = cache(lambda _: grounder.fresh(Sort.POSITIVE))
                nodes = [unknown(frozenset(groups.labels[i] for i in edge)) for edge in pairs]
            lengths.append(Lengths(self.n, tuple(nodes)))
            values[variable] = lengths[-1]
        values |= {v: grounder.fresh(v.sort) for v in block.variables if v not in values}
        conditions = list(grounder.conjuncts(block.goal, values))
        allowed = graph.all_of(d.triangles() for d in lengths if self.models.domain is Domain.METRIC)
        return Case([*conditions, allowed], values, lengths, set(), partition)
