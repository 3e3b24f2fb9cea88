"""Random cases, for sizes at which partitions are too many to list, and which of two cases is simpler."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import pairwise
from random import Random
from typing import Any

from axiomatics.axioms.blocks import Block
from axiomatics.axioms.evaluation import Values, drawn
from axiomatics.axioms.terms import Sort
from axiomatics.core.distances import edges
from axiomatics.core.pairings import Labelling
from axiomatics.core.partitions import Partition
from axiomatics.search.shrinking import Simplicity


def random_cases(block: Block, n: int, random: Random) -> Iterator[Values]:
    """Values without end. Hypotheses mostly relate the partitions, so each is drawn near the earlier ones."""
    while True:
        earlier: list[Partition] = []
        yield {variable: _drawn(variable.sort, n, earlier, random) for variable in block.variables}


def random_pair(n: int, random: Random) -> tuple[Partition, Partition]:
    earlier: list[Partition] = []
    return _drawn(Sort.PARTITION, n, earlier, random), _drawn(Sort.PARTITION, n, earlier, random)


def _drawn(sort: Sort, n: int, earlier: list[Partition], random: Random) -> Any:
    if (member := drawn(sort, n, random)) is not None:
        return member
    if earlier and random.random() < 0.75:
        partition = earlier[-1]
        for _ in range(random.choice([1, 1, 1, 2, 3, n])):
            partition = _varied(partition, random.choice([earlier[0], _fresh(n, random)]), random)
    else:
        partition = _fresh(n, random)
    earlier.append(partition)
    return relabelled(partition, random) if sort is Sort.LABELLING else partition


def _fresh(n: int, random: Random) -> Partition:
    """Few clusters or many, of even sizes or very uneven ones."""
    count, skew = random.choice([2, 3, random.randint(1, n), 4 * n]), random.choice([0, 0, 1, 2])
    return Partition(random.choices(range(count), [(1 + label) ** -skew for label in range(count)], k=n))


def _varied(partition: Partition, guide: Partition, random: Random) -> Partition:
    """One step towards the guide: a merge, a split, or a move of one point."""
    labels, i = list(partition.labels), random.randrange(partition.n)
    j = random.choice([point for point in range(partition.n) if guide.together(i, point)])
    step = random.choice(["merge", "split", "move"])
    for point in range(partition.n):
        if point == i or (partition.together(i, point) and step != "move"):
            if step != "split":
                labels[point] = partition.labels[j]
            elif guide.together(i, point):
                labels[point] = -1
    return Partition(labels)


def relabelled(partition: Partition, random: Random) -> Labelling:
    names = random.sample(range(partition.k), partition.k)
    return Labelling(tuple(names[label] for label in partition.labels))


def simplicity(values: Sequence[Any], tied: bool) -> Simplicity:
    """A trivial partition counts as a repeat, since a failure on it often rests on a convention for 0/0."""
    parts = [Partition(value.labels) for value in values if isinstance(value, Partition | Labelling)]
    changed = [
        sum(p.together(*edge) != q.together(*edge) for edge in edges(p.n)) for p, q in pairwise(parts)
    ] or [0]
    repeats = len(set(parts)) < len(parts) or any(partition.trivial for partition in parts)
    return Simplicity(tied, repeats, changed[-1], False, (1, 1), Fraction(0), Fraction(sum(changed)))
