"""`min`, `max` and `sorted` on symbols.

Of plain numbers they give one expression and no fork. Of items with keys they fork once for each item
that can come first, and `sorted` does so only for the items that are looked at.
"""

import math
from collections.abc import Callable, Iterable, Iterator, MutableSequence, Sequence
from copy import deepcopy
from functools import lru_cache, reduce
from operator import or_
from typing import Any, NamedTuple

from flint import fmpq

from axiomatics.expressions import graph
from axiomatics.expressions.graph import FALSE, TRUE, Node
from axiomatics.symbolic import paths
from axiomatics.symbolic.arithmetic import is_finite, node_of
from axiomatics.symbolic.number_types import TRUTHS, members
from axiomatics.symbolic.values import Real, is_symbolic, lift, made, operand

Key = tuple[Node, ...]


def _is_row(value: Any) -> bool:
    """Whether it compares item by item. A class of the user's may have an order of its own."""
    kind = type(value)
    base = tuple if isinstance(value, tuple) else list
    return kind is base or (
        isinstance(value, base) and all(getattr(kind, name) is getattr(base, name) for name in _ORDER)
    )


_ORDER = ("__lt__", "__gt__", "__eq__", "__iter__")


def _is_symbolic(value: Any) -> bool:
    return any(map(_is_symbolic, value)) if _is_row(value) else is_symbolic(value)


class _Ranked(NamedTuple):
    """Numbers, some of them symbolic: those that are -inf, the finite ones with their types, and inf."""

    low: list[Real]
    finite: list[Node]
    types: int
    high: list[Real]

    def at(self, position: int) -> Any:
        if 0 <= position - len(self.low) < len(self.finite):
            node = graph.rank(position - len(self.low), self.finite)
            paths.current.note(*[node] * (node.op == "rank"))
            return made(node, self.types)
        ends = self.low if position < len(self.low) else self.high
        return Real(ends[0].value, reduce(or_, (x.types for x in ends)))


def _ranked(values: Sequence[Any]) -> _Ranked | None:
    low, finite, high, types, symbolic = list[Real](), list[Node](), list[Real](), 0, False
    for x in values:
        if type(x) is Real and type(x.value) is Node:
            finite.append(x.value)
            types, symbolic = types | x.types, True
        elif (found := operand(x)) is None or found[0] != found[0]:
            return None
        elif is_finite(found[0]):
            finite.append(node_of(found[0]))
            types |= found[1]
        else:
            (low if found[0] < 0 else high).append(x)
    # Without merging, a choice among numbers of several types forks, so that the type is known.
    if not symbolic or types & TRUTHS or (len(members(types)) > 1 and not paths.current.merging):
        return None
    return _Ranked(low, finite, types, high)


def order_statistic(values: Sequence[Any], position: int) -> Any:
    """`sorted(values)[position]`, for a position from 0."""
    ranked = _ranked(values) if paths.current.symbolic else None
    return sort(values)[position] if ranked is None else ranked.at(position)


def _comparable(keys: Sequence[Any]) -> Sequence[Any]:
    """Keys in the same order that compare faster, where all are rationals."""
    values = [x.value for x in keys if type(x) is Real and type(x.value) is fmpq]
    return values if len(values) == len(keys) else keys


def _flatten(key: Any) -> tuple[Any, list[Node | None]]:
    """The nesting of a key and the numbers in it."""
    if not _is_row(key):
        return None, [lift(key)]
    parts = [_flatten(part) for part in key]
    return (isinstance(key, tuple), [nesting for nesting, _ in parts]), [x for _, xs in parts for x in xs]


def _symbolic_keys(keys: Sequence[Any]) -> list[Key] | None:
    """The keys as rows of expressions, if some are symbolic and all are numbers nested alike."""
    if all(type(key) is Real and type(key.value) is Node for key in keys):
        return [(key.value,) for key in keys]
    if not any(map(_is_symbolic, keys)):
        return None
    flat: list[tuple[Any, Any]] = [_flatten(key) for key in keys]
    if any(nesting != flat[0][0] or None in nodes for nesting, nodes in flat):
        return None
    return [tuple(nodes) for _, nodes in flat]


def _precedes(a: Key, b: Key, or_equal: bool) -> Node:
    rest = TRUE if or_equal else FALSE
    for x, y in zip(a[::-1], b[::-1]):
        if rest is TRUE or rest is FALSE:
            rest = graph.compare("le" if rest is TRUE else "lt", x, y)
        else:
            rest = graph.any_of([graph.compare("lt", x, y), graph.all_of([graph.compare("le", x, y), rest])])
    return rest


@lru_cache(maxsize=1 << 16)
def _first_guards(keys: tuple[Key, ...], descending: bool) -> list[Node]:
    """For each key, that it comes first. Of equal keys the earliest does, as in Python."""
    return [
        graph.all_of(
            _precedes(*((other, key) if descending else (key, other)), or_equal=i < j)
            for j, other in enumerate(keys)
            if j != i
        )
        for i, key in enumerate(keys)
    ]


def _first(keys: Sequence[Key], descending: bool) -> int:
    if len(keys) == 1:
        return 0
    question = (tuple(keys), descending)
    leading = [key[0] for key in keys]
    return paths.current.choose(question, lambda: _first_guards(*question), leading, descending)


def first_position(keys: Sequence[Any], descending: bool) -> int:
    """Where the least key is, or the greatest."""
    positions: Sequence[int] = range(len(keys))
    if not paths.current.symbolic:
        return (max if descending else min)(positions, key=_comparable(keys).__getitem__)
    if any(type(key) is Real and type(key.value) is float for key in keys) and (ranked := _ranked(keys)):
        worst = set(map(id, ranked.low if descending else ranked.high))
        positions = [i for i in positions if id(keys[i]) not in worst]
    rows = _symbolic_keys([keys[i] for i in positions]) if positions else None
    if rows is None:
        return (max if descending else min)(range(len(keys)), key=keys.__getitem__)
    return positions[_first(rows, descending)]


def _extreme(descending: bool) -> Callable[..., Any]:
    plain: Callable[..., Any] = max if descending else min

    def extreme(*args: Any, key: Callable[[Any], Any] | None = None, **default: Any) -> Any:
        if len(args) != 1 or default:
            plain(*([[0]] if len(args) == 1 else [0] * len(args)), **default)  # It checks the arguments.
        given = args[0] if len(args) == 1 else args
        # Each key is taken before the next item is, which matters to an iterator such as groupby.
        pairs = None if key is None else [(item, key(item)) for item in given]
        items = list(given) if pairs is None else [item for item, _ in pairs]
        if not items:
            return plain(items, **default)
        keys = items if pairs is None else [x for _, x in pairs]
        if paths.current.symbolic and key is None and (ranked := _ranked(items)):
            return ranked.at(len(items) - 1 if descending else 0)
        return items[first_position(keys, descending)]

    return extreme


minimum, maximum = _extreme(False), _extreme(True)


def sort(
    iterable: Iterable[Any], /, *, key: Callable[[Any], Any] | None = None, reverse: bool = False
) -> Any:
    items, symbolic = list(iterable), paths.current.symbolic
    if symbolic and key is None and (ranked := _ranked(items)):
        ranks = [ranked.at(position) for position in range(len(items))]
        return ranks[::-1] if reverse else ranks
    keys = items if key is None else list(map(key, items))
    rows = _symbolic_keys(keys) if keys and symbolic else None
    if rows is None:
        order = sorted(range(len(items)), key=_comparable(keys).__getitem__, reverse=reverse)
        return [items[i] for i in order]
    return LazyList(items, rows, bool(reverse))


def sort_in_place(items: list[Any], /, **options: Any) -> None:
    """A list is empty while it is being sorted."""
    unsorted = list(items)
    items.clear()
    try:
        unsorted = list(sort(unsorted, **options))
    finally:
        items[:] = unsorted


class LazyList(MutableSequence[Any]):
    """A sorted list whose order is decided from the front, as far as it is read."""

    def __init__(self, items: list[Any], keys: list[Key], descending: bool) -> None:
        self._front: list[Any] = []
        self._items, self._keys, self._descending = items, keys, descending

    def _decided(self, count: float = math.inf) -> list[Any]:
        while self._items and len(self._front) < count:
            position = _first(self._keys, self._descending)
            del self._keys[position]
            self._front.append(self._items.pop(position))
        return self._front

    def undecided_from(self, position: int) -> list[Any]:
        """The items from here on, in no order, if the order of none of them is decided."""
        return list(self._items) if position == len(self._front) else []

    def _through(self, index: Any) -> list[Any]:
        if isinstance(index, slice):
            start, stop, step = index.indices(len(self))
            if step > 0 and min(index.start or 0, index.stop or 0) >= 0:
                return self._decided(max(start, stop))
        elif index >= 0:
            return self._decided(index + 1)
        return self._decided()

    def __len__(self) -> int:
        return len(self._front) + len(self._items)

    def __iter__(self) -> Iterator[Any]:
        position = 0
        while position < len(self):
            yield self._decided(position + 1)[position]
            position += 1

    def __getitem__(self, index: Any) -> Any:
        return self._through(index)[index]

    def __setitem__(self, index: Any, item: Any) -> None:
        self._through(index)[index] = item

    def __delitem__(self, index: Any) -> None:
        del self._through(index)[index]

    def insert(self, index: int, item: Any) -> None:
        self._through(index).insert(index, item)

    def copy(self) -> list[Any]:
        return list(self)

    __copy__ = copy

    def __deepcopy__(self, memo: dict[int, Any]) -> list[Any]:
        return deepcopy(list(self), memo)

    def __eq__(self, other: object) -> bool:
        return list(self) == other

    def __add__(self, other: list[Any]) -> list[Any]:
        return self._decided() + other

    def __radd__(self, other: list[Any]) -> list[Any]:
        return other + self._decided()

    def __repr__(self) -> str:
        return repr(list(self))
