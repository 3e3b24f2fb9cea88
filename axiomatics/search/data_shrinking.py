"""Cutting a failure on real data down to the rows that matter. Their values are never altered."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from decimal import Context
from fractions import Fraction
from typing import Any

from axiomatics.axioms.blocks import Block
from axiomatics.axioms.evaluation import Values
from axiomatics.axioms.terms import Sort, Term
from axiomatics.core.errors import InputError
from axiomatics.search.shrinking import POWERS


@dataclass(frozen=True)
class FailingRows:
    """Values for a block, whose first distance function is that of these rows."""

    block: Block
    rows: Sequence[int]
    values: Values

    def on(self, kept: Sequence[int]) -> "FailingRows | None":
        """The same values on these of its points, if they still make sense there."""
        values = {v: _restricted(x, v.sort, kept) for v, x in self.values.items()}
        lost = any(x is None for x in values.values())
        return None if lost else FailingRows(self.block, [self.rows[i] for i in kept], values)


def _restricted(value: Any, sort: Sort, kept: Sequence[int]) -> Any:
    if sort in (Sort.DISTANCE, Sort.PARTITION):
        return value.restricted(kept)
    if sort is Sort.RENAMING:
        names = sorted(value[i] for i in kept)
        return tuple(names.index(value[i]) for i in kept)
    if sort is Sort.SUBSET:
        subset = tuple(place for place, i in enumerate(kept) if i in value)
        return subset if len(subset) > 1 else None
    if sort is Sort.POINT:
        return kept.index(value) if value in kept else None
    return None if sort is Sort.COUNT and value > len(kept) else value


def _thin_out(items: list[int], suffices: Callable[[list[int]], bool]) -> None:
    """Drop halves, then quarters and so on, until no single item can go."""
    size = len(items) // 2
    while size:
        before = len(items)
        for start in reversed(range(0, before, size)):
            if suffices(rest := items[:start] + items[start + size :]):
                items = rest
        size = min(size if len(items) < before else size // 2, len(items) // 2)


def _short(x: Fraction, digits: int) -> Fraction:
    return Fraction(Context(digits).divide(x.numerator, x.denominator))


def _rounder(old: Any, new: Any) -> Iterator[Any]:
    """Shorter spellings of a changed distance, or of a moved point."""
    if isinstance(new, Fraction):
        yield from (_short(old * factor, 1) for factor in (Fraction(1, 2), 2, Fraction(1, 10), 10))
    for digits in range(1, 7):
        if isinstance(new, Fraction):
            yield _short(new, digits)
        else:
            yield tuple(x + _short(y - x, digits) for x, y in zip(old, new))


class RowShrinker:
    """`best` is always a failure, so the work can be broken off at any time."""

    def __init__(self, failure: FailingRows, fails: Callable[[FailingRows], bool], fewest: int) -> None:
        self.best, self.fails, self.fewest = failure, fails, fewest

    def shrink(self) -> None:
        block = self.best.block
        first, *others = block.of_sort(Sort.DISTANCE)
        self._drop_rows()
        for variable in others:
            self._undo_changes(first, variable)
        self._drop_rows()
        for variable in others:
            self._round_changes(first, variable)
        for variable in block.of_sort(Sort.POSITIVE):
            any(self._offer_value(variable, factor) for factor in POWERS)

    def _offer(self, failure: FailingRows | None) -> bool:
        if failure is None or not self.fails(failure):
            return False
        self.best = failure
        return True

    def _offer_value(self, variable: Term, value: Any) -> bool:
        return self._offer(replace(self.best, values={**self.best.values, variable: value}))

    def _offer_entries(self, variable: Term, entries: list[Any]) -> bool:
        try:
            d = type(self.best.values[variable])(entries)
        except InputError:
            return False
        return self._offer_value(variable, d)

    def _drop_rows(self) -> None:
        start = self.best
        _thin_out(
            list(range(len(start.rows))),
            lambda kept: len(kept) >= self.fewest and self._offer(start.on(kept)),
        )

    def _changes(self, first: Term, variable: Term) -> tuple[list[Any], list[Any], list[int]]:
        old, new = (list(self.best.values[v].entries) for v in (first, variable))
        return old, new, [place for place, (x, y) in enumerate(zip(old, new)) if x != y]

    def _undo_changes(self, first: Term, variable: Term) -> None:
        old, new, changed = self._changes(first, variable)

        def suffices(kept: list[int]) -> bool:
            entries = list(old)
            for place in kept:
                entries[place] = new[place]
            return self._offer_entries(variable, entries)

        _thin_out(changed, suffices)

    def _round_changes(self, first: Term, variable: Term) -> None:
        old, new, changed = self._changes(first, variable)
        for place in changed:
            entries = list(self.best.values[variable].entries)
            for entry in _rounder(old[place], new[place]):
                entries[place] = entry
                if entry == new[place] or self._offer_entries(variable, entries):
                    break
