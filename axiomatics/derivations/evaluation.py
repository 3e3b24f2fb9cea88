"""The value of a formula on one input. This is what the operators mean.

Numbers are exact, except that roots, exponentials and logarithms are floats, as are ±∞ and NaN.
"""

import math
import operator
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from functools import reduce
from itertools import product
from typing import Any

from axiomatics.core.partitions import Partition, partitions
from axiomatics.derivations.formula import Formula, Head


class NoValue(Exception):
    """Python would raise here."""


class Unsettled(Exception):
    """The value is left open by the formula, or was not reached in time."""


def _divide(a: Any, b: Any) -> Any:
    if b == 0:
        return math.nan if a == 0 or a != a else math.inf if a > 0 else -math.inf
    return 0 if abs(b) == math.inf and abs(a) < math.inf else (Fraction(a) if isinstance(a, int) else a) / b


def _power(a: Any, b: Any) -> Any:
    if b < 0:
        return _divide(1, _power(a, -b))
    if isinstance(b, float) or b.denominator != 1:
        return math.nan if a < 0 else a if a in (0, 1) and b == b and b else float(a) ** float(b)
    if b > 10_000:
        raise Unsettled
    return a ** int(b)


def _apply(name: str, x: Any) -> Any:
    if name == "log":
        return math.log(x) if x > 0 else -math.inf if x == 0 else math.nan
    if name in ("floor", "round") and not abs(x) < math.inf:
        return x
    return round(x) if name == "round" else getattr(math, name)(x)


def _whole(x: Any) -> Any:
    if x is not None and x != int(x):
        raise NoValue
    return x if x is None else int(x)


def _equal(a: Any, b: Any) -> bool:
    if isinstance(a, list | tuple):
        return type(a) is type(b) and len(a) == len(b) and all(map(_equal, a, b))
    return bool(a == b)


def _best(f: Formula, items: list[Any]) -> int:
    beats = operator.lt if f.op in (Head.MIN, Head.ARGMIN) else operator.gt
    if f.value == "nan" and (undefined := [p for p, x in enumerate(items) if x != x]):
        return undefined[0]
    if f.value == "last":
        return reduce(lambda best, p: best if beats(items[best], items[p]) else p, range(len(items)))
    return reduce(lambda best, p: p if beats(items[p], items[best]) else best, range(len(items)))


def _order(mode: str, items: list[Any]) -> list[int]:
    if mode == "unstable" and len({x if x == x else None for x in items}) < len(items):
        raise Unsettled
    keys = items if mode == "python" else [(x != x, x if x == x else 0) for x in items]
    return sorted(range(len(items)), key=keys.__getitem__)


def _quantile(items: list[Any], share: Fraction) -> Any:
    if not items or any(x != x for x in items):
        return math.nan
    ranked, place = sorted(items), share * (len(items) - 1)
    low, high = ranked[math.floor(place)], ranked[math.ceil(place)]
    if math.inf in (abs(low), abs(high)):
        raise Unsettled
    return low + (high - low) * (place - math.floor(place))


def _wrap(x: Any) -> Any:
    if abs(x) >= 2**63:
        raise Unsettled
    return x


_PLAIN: dict[Head, Callable[..., Any]] = {
    Head.INFINITY: lambda: math.inf, Head.NAN: lambda: math.nan, Head.NONE: lambda: None,
    Head.TRUE: lambda: True, Head.FALSE: lambda: False, Head.NOT: operator.not_,
    Head.ADD: operator.add, Head.SUB: operator.sub, Head.MUL: operator.mul, Head.DIV: _divide,
    Head.POWER: _power, Head.ABS: abs, Head.WRAP: _wrap,
    Head.LESS: operator.lt, Head.AT_MOST: operator.le, Head.EQUAL: _equal,
    Head.TUPLE: lambda *items: items, Head.LIST: lambda *items: list(items),
    Head.JOIN: lambda *lists: [x for items in lists for x in items],
    Head.RANGE: lambda m: list(range(_whole(m))), Head.REVERSE: lambda items: items[::-1],
    Head.SLICE: lambda items, start, stop: items[_whole(start) : _whole(stop)],
    Head.DISTINCT: lambda items: list(dict.fromkeys(items)), Head.AT: lambda items, p: items[_whole(p)],
    Head.RANK: list.index, Head.COUNT: len, Head.SUM: sum,
    Head.MEAN: lambda items: _divide(sum(items), len(items)),
    Head.PICK: lambda choice, c: choice[_whole(c)],
}  # fmt: skip


@dataclass
class Valuation:
    distances: Sequence[Sequence[Any]]
    partition: Partition | None = None
    points: Sequence[Sequence[Any]] = ()
    #: In the process's CPU time.
    deadline: float = math.inf
    _known: dict[Any, Any] = field(default_factory=dict)

    def value(self, f: Formula) -> Any:
        try:
            return self._value(f, ())
        except (IndexError, TypeError, ValueError) as error:
            raise NoValue from error
        except OverflowError as error:
            raise Unsettled from error

    def _value(self, f: Formula, bound: tuple[Any, ...]) -> Any:
        if f.op is Head.BOUND:
            return bound[f.value]
        if f.op is Head.NUMBER:
            return f.value.numerator if f.value.denominator == 1 else f.value
        if f.op not in _COSTLY:
            return self._computed(f, bound)
        used = [x for depth, x in enumerate(bound) if f.loose >> depth & 1]
        key = f, *[x if type(x) is int else (id(x),) for x in used]
        if key not in self._known:
            if time.process_time() > self.deadline:
                raise Unsettled
            self._known[key] = (
                self._computed(f, bound),
                used,
            )  # Holding on to the values keeps their ids apart.
        return self._known[key][0]

    def _computed(self, f: Formula, bound: tuple[Any, ...]) -> Any:
        value, args = self._value, f.args
        if plain := _PLAIN.get(f.op):
            return plain(*[value(part, bound) for part in args])
        match f.op:
            case Head.IF:
                return value(args[1 if value(args[0], bound) else 2], bound)
            case Head.AND | Head.OR:
                return (all if f.op is Head.AND else any)(value(part, bound) for part in args)
            case Head.SOME:
                return self._filled(args[0], bound)
            case Head.FOR:
                return [y for x in value(args[0], bound) for y in value(args[1].args[0], (x, *bound))]
            case Head.FOLD:
                step = args[2].args[0].args[0]
                return reduce(
                    lambda state, x: value(step, (x, state, *bound)),
                    value(args[0], bound),
                    value(args[1], bound),
                )
            case Head.WHILE:
                state = value(args[0], bound)
                while value(args[1].args[0], (state, *bound)):
                    if time.process_time() > self.deadline:
                        raise Unsettled
                    state = value(args[2].args[0], (state, *bound))
                return state
        return self._given(f, [value(part, bound) for part in args])

    def _filled(self, items: Formula, bound: tuple[Any, ...]) -> bool:
        if items.op is Head.FOR:
            return any(
                self._filled(items.args[1].args[0], (x, *bound)) for x in self._value(items.args[0], bound)
            )
        if items.op is Head.IF:
            return self._filled(items.args[1 if self._value(items.args[0], bound) else 2], bound)
        return bool(self._value(items, bound))

    def _given(self, f: Formula, of: list[Any]) -> Any:
        match f.op:
            case Head.DISTANCE | Head.COORDINATE | Head.LABEL if min(of) < 0:
                raise NoValue
            case Head.DISTANCE | Head.COORDINATE:
                return (self.distances if f.op is Head.DISTANCE else self.points)[_whole(of[0])][
                    _whole(of[1])
                ]
            case Head.LABEL if self.partition:
                return self.partition.labels[_whole(of[0])]
            case Head.K if self.partition:
                return self.partition.k
            case Head.CHOICES if self.partition:
                return self._listed(map(list, product(*self.partition.clusters)))
            case Head.N | Head.DIMENSION:
                return len(self.distances if f.op is Head.N else self.points[0])
            case Head.PARTITIONS:
                return self._listed(p.clusters for p in partitions(*map(_whole, of)))
            case Head.GET:
                return of[0][f.value]
            case Head.APPLY:
                return _apply(f.value, of[0])
            case Head.MIN | Head.MAX | Head.ARGMIN | Head.ARGMAX:
                return of[0][_best(f, of[0])] if f.op in (Head.MIN, Head.MAX) else _best(f, of[0])
            case Head.SORT | Head.ARGSORT:
                return [of[0][p] if f.op is Head.SORT else p for p in _order(f.value, of[0])]
            case Head.QUANTILE:
                return _quantile(of[0], f.value)
        raise NoValue

    def _listed(self, items: Any) -> list[Any]:
        found = []
        for item in items:
            if time.process_time() > self.deadline:
                raise Unsettled
            found.append(item)
        return found


_COSTLY = frozenset([
    Head.FOR, Head.FOLD, Head.WHILE, Head.SUM, Head.MEAN, Head.MIN, Head.MAX, Head.ARGMIN, Head.ARGMAX,
    Head.SORT, Head.ARGSORT, Head.QUANTILE, Head.RANGE, Head.CHOICES, Head.PARTITIONS, Head.DISTINCT,
    Head.RANK, Head.AT, Head.COUNT, Head.SOME,
])  # fmt: skip
