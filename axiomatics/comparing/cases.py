"""Listing the cases of a block at a fixed n, without those that others stand for."""

from collections.abc import Hashable, Iterator, Sequence
from functools import cache
from typing import Any

import numpy as np

from axiomatics.axioms.blocks import Block
from axiomatics.axioms.evaluation import Values, evaluator, members
from axiomatics.axioms.terms import OF_A_SUBJECT, Op, Sort, Term, free_variables, subterms
from axiomatics.comparing.pair_rules import PairRule, pair_rule
from axiomatics.core.distances import edges
from axiomatics.core.pairings import contingency_table
from axiomatics.core.partitions import Partition, partitions

#: Partitions are listed up to this many points.
MOST_POINTS = 10
_NO_INDEX: Any = None


def table_key(a: Partition, b: Partition) -> Hashable:
    """The contingency table, with rows and columns in order. Pairs with one key differ by a renaming."""
    rows = sorted(contingency_table(a, b), key=sorted)
    columns = sorted(zip(*rows), key=lambda column: (sorted(column), column))
    return tuple(sorted(zip(*columns)))


def ignores_names(formula: Term) -> bool:
    """Whether renaming the points in all its variables keeps its truth, if that keeps the index's scores."""
    return not any(t.op in (Op.RESTRICTED, Op.RANK) or t.sort is Sort.LABELLING for t in subterms(formula))


def conditions(block: Block) -> tuple[list[Term], list[Term]]:
    """The parts of the hypothesis that speak of the variables alone, and those that ask the index."""

    def parts(formula: Term) -> list[Term]:
        if formula.op is Op.NAMED:
            return parts(formula.args[0])
        return [part for arg in formula.args for part in parts(arg)] if formula.op is Op.AND else [formula]

    every = [] if block.hypothesis is None else parts(block.hypothesis)
    asking = {part for part in every if any(term.op in OF_A_SUBJECT for term in subterms(part))}
    return [part for part in every if part not in asking], [part for part in every if part in asking]


class _Partitions:
    """All partitions of n points, in a form that lets many be sifted at once. They go by their places."""

    def __init__(self, n: int) -> None:
        self.n, self.listed = n, list(partitions(n))
        self.labels = np.array([partition.labels for partition in self.listed])
        #: A bit for each pair of points, which is set if they are joined.
        self.joined = sum(
            (self.labels[:, i] == self.labels[:, j]).astype(np.int64) << bit
            for bit, (i, j) in enumerate(edges(n))
        )

    def obeying(self, rule: PairRule, places: dict[Term, Any]) -> Any:
        """Whether the rule holds. One of its partitions is at an array of places."""
        broken: Any = 0
        for pattern in rule.banned:
            fitting: Any = (1 << len(edges(self.n))) - 1
            for variable, wanted in zip(rule.partitions, pattern):
                joined = np.take(self.joined, places[variable])
                fitting = fitting & (joined if wanted else ~joined)
            broken = broken | fitting
        return broken == 0

    def unlike(self, places: np.ndarray, fixed: Sequence[Partition]) -> np.ndarray:
        """Some of the places, from which renamings that keep the fixed partitions lead to all of them."""
        cells = Partition(zip(*(partition.labels for partition in fixed))).labels or (0,) * self.n
        # Points of one cell can trade names. So a cluster is known by how many it has of each cell.
        profiles = np.zeros((len(places), self.n), np.int64)
        for point, cell in enumerate(cells):
            profiles[np.arange(len(places)), self.labels[places, point]] += (self.n + 1) ** cell
        places = places[np.sort(np.unique(np.sort(profiles), axis=0, return_index=True)[1])]
        if len(fixed) != 1:
            return places
        by_table = {table_key(fixed[0], self.listed[place]): place for place in places[::-1]}
        return np.array(sorted(by_table.values()), int)


_partitions = cache(_Partitions)


def one_pair_a_table(n: int) -> Iterator[tuple[Partition, Partition]]:
    """Pairs of partitions, from which renamings of the points lead to all pairs."""
    every = _partitions(n)
    places = np.arange(len(every.listed))
    for a in (every.listed[place] for place in every.unlike(places, ())):
        yield from ((a, every.listed[place]) for place in every.unlike(places, [a]))


def cases(block: Block, n: int, invariant: bool) -> Iterator[Values]:
    """The values that meet those conditions of the hypothesis that do not ask the index.

    If the index is `invariant` under renamings of the points, one case stands for all its renamings.
    The same dictionary is yielded each time.
    """
    every, invariant = _partitions(n), invariant and ignores_names(block.body)
    order = sorted(block.variables, key=lambda variable: variable.sort is not Sort.PARTITION)
    by_shape = {variable for variable in order if _only_shape_matters(variable, block.body, invariant)}
    depths = {variable: depth for depth, variable in enumerate(order, 1)}
    rules: dict[int, list[PairRule]] = {}
    tests: dict[int, list[Any]] = {}
    for condition in conditions(block)[0]:
        bound = max((depths[variable] for variable in free_variables(condition)), default=0)
        if bound and (rule := pair_rule(condition)):
            rules.setdefault(bound, []).append(rule)
        else:
            tests.setdefault(bound, []).append(evaluator(condition, n, _NO_INDEX))
    values: Values = {}
    places: dict[Term, Any] = {}

    def choices(depth: int) -> Iterator[Any]:
        if (variable := order[depth]).sort is not Sort.PARTITION:
            yield from members(variable.sort, n)
            return
        left = np.arange(len(every.listed))
        for rule in rules.get(depth + 1, ()):
            left = left[np.broadcast_to(every.obeying(rule, {**places, variable: left}), left.shape)]
        if variable in by_shape:
            left = every.unlike(left, ())
        elif invariant:
            left = every.unlike(left, [values[other] for other in order[:depth] if other not in by_shape])
        for place in left.tolist():
            places[variable] = place
            yield every.listed[place]

    def extend(depth: int) -> Iterator[Values]:
        if not all(test(values) for test in tests.get(depth, ())):
            return
        if depth == len(order):
            yield values
            return
        for value in choices(depth):
            values[order[depth]] = value
            yield from extend(depth + 1)

    return extend(0)


def _only_shape_matters(variable: Term, term: Term, invariant: bool) -> bool:
    """Whether the term's value stays the same when the points are renamed in this partition alone."""
    free = free_variables(term)
    if variable not in free or (term.op is Op.SHUFFLED and term.args[0] is variable):
        return True
    if invariant and free == {variable} and term.sort in (Sort.TRUTH, Sort.REAL):
        return True
    args = term.args[:1] if term.op is Op.NAMED else term.args
    if invariant and any(arg.op is Op.SHUFFLED for arg in args):
        args = tuple(arg for arg in args if arg is not variable)  # A mean over shuffles ignores names.
    return term is not variable and all(_only_shape_matters(variable, arg, invariant) for arg in args)
