"""An index as an expression in the four pair counts, from the formula that its code was read as."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from fractions import Fraction
from itertools import product
from typing import Any, NamedTuple

from axiomatics.all_n.reader import Reading
from axiomatics.all_n.reader.building import LABELS_OF
from axiomatics.all_n.reader.scalars import EXACT_UP_TO
from axiomatics.comparing.count_polynomials import NAMES, POINT_COUNT, fits_64_bits, is_whole, tidy
from axiomatics.comparing.point_sums import (
    POINT,
    Count,
    Counts,
    Dummy,
    NotCounted,
    Tie,
    minus,
    settled,
    times,
    unless,
)  # fmt: skip
from axiomatics.derivations.formula import CLUSTERS_OF, INFINITY, POINTS, Formula, Head
from axiomatics.expressions import graph
from axiomatics.expressions.graph import FALSE, HALF, NOUGHT, ONE, TRUE, Node

_COMPARISONS = {Head.LESS: "lt", Head.AT_MOST: "le", Head.EQUAL: "eq"}
_CONDITIONS = (*_COMPARISONS, Head.NOT, Head.AND, Head.OR, Head.SOME, Head.TRUE, Head.FALSE)
_CELLS = Formula(
    Head.FOR,
    POINTS,
    Formula(
        Head.BIND,
        Formula(Head.LIST, Formula(Head.TUPLE, *(LABELS_OF[x].args[1].args[0].args[0] for x in "ab"))),
    ),
)


class PairIndex(NamedTuple):
    """Wherever the code returns and `hazard` is false, it gives `value` if `defined`, and else no number."""

    value: Node
    defined: Node
    #: When some step may leave the finite numbers, as by a division by zero.
    hazard: Node
    #: When the code may raise.
    fault: Node


def as_pair_index(reading: Reading) -> PairIndex:
    """Raises NotCounted."""
    counter = _Counter()
    value, defined = counter.outcome(reading.formula)
    fault = TRUE
    with suppress(NotCounted):
        other = _Counter()
        fault = graph.any_of([other.condition(Formula(Head.SOME, reading.faults)), *other.hazards])
    return PairIndex(value, defined, graph.any_of(counter.hazards), fault)


class _Closure(NamedTuple):
    """A formula with the values of its bound variables: closures, names, or tuples of names."""

    formula: Formula
    bound: tuple[Any, ...]


class _Name(NamedTuple):
    """A point, or a cluster of one side: the dummy itself, or the cluster that holds it."""

    sort: str
    dummy: Dummy


class _Counter:
    """A closed formula becomes an expression. One in a loop becomes counts, with new dummies each time."""

    def __init__(self) -> None:
        self.hazards: list[Node] = []
        self._path: list[Node] = []

    @contextmanager
    def _given(self, condition: Node) -> Iterator[None]:
        self._path.append(condition)
        yield
        self._path.pop()

    def _beware(self, *conditions: Node) -> None:
        self.hazards.append(graph.all_of([*self._path, *conditions]))

    def outcome(self, f: Formula) -> tuple[Node, Node]:
        """The result, and when it is a number. A last step of 0/0 gives NaN, or else the code raises."""
        if f.op in (Head.NONE, Head.NAN):
            return NOUGHT, FALSE
        if f.op is Head.IF:
            test = self.condition(f.args[0])
            with self._given(test):
                x, has_x = self.outcome(f.args[1])
            with self._given(graph.negate(test)):
                y, has_y = self.outcome(f.args[2])
            either = graph.any_of([graph.all_of([test, has_x]), graph.all_of([graph.negate(test), has_y])])
            return graph.ite(test, x, y), has_x if has_x is has_y else either
        if f.op is not Head.DIV:
            return self.number(f), TRUE
        top, bottom = map(self.number, f.args)
        self._beware(_is_zero(bottom), graph.negate(_is_zero(top)))
        return graph.mul(top, graph.power(bottom, -1)), graph.negate(_is_zero(bottom))

    # Closed formulas

    def condition(self, f: Formula) -> Node:
        match f.op:
            case Head.NOT:
                return graph.negate(self.condition(f.args[0]))
            case Head.AND | Head.OR | Head.TRUE | Head.FALSE if not f.args:
                return TRUE if f.op in (Head.AND, Head.TRUE) else FALSE
            case Head.AND | Head.OR:
                first = self.condition(f.args[0])
                with self._given(first if f.op is Head.AND else graph.negate(first)):
                    rest = self.condition(Formula(f.op, *f.args[1:]))
                return (graph.all_of if f.op is Head.AND else graph.any_of)([first, rest])
            case Head.SOME:
                return graph.compare("lt", NOUGHT, self.number(Formula(Head.COUNT, f.args[0])))
            case Head.LESS | Head.AT_MOST | Head.EQUAL if f.args[1] is INFINITY:
                self.number(f.args[0])  # It is finite unless there is a hazard.
                return FALSE if f.op is Head.EQUAL else TRUE
            case Head.LESS | Head.AT_MOST | Head.EQUAL:
                return graph.compare(_COMPARISONS[f.op], *map(self.number, f.args))
        return graph.negate(_is_zero(self.number(f)))

    def number(self, f: Formula) -> Node:
        args = f.args
        match f.op:
            case Head.NUMBER:
                return graph.const(f.value)
            case Head.N:
                return POINT_COUNT
            case Head.ADD | Head.SUB | Head.MUL | Head.ABS:
                return tidy(_POINTWISE[f.op](*map(self.number, args)))
            case Head.DIV:
                return tidy(graph.mul(self.number(args[0]), self._power(args[1], Fraction(-1))))
            case Head.POWER if args[1].op is Head.NUMBER:
                return self._power(args[0], args[1].value)
            case Head.MIN | Head.MAX if args[0].op is Head.LIST and args[0].args:
                return (graph.least if f.op is Head.MIN else graph.greatest)(
                    [*map(self.number, args[0].args)]
                )
            case Head.IF:
                with self._given(test := self.condition(args[0])):
                    then = self.number(args[1])
                with self._given(graph.negate(test)):
                    return graph.ite(test, then, self.number(args[2]))
            case Head.MEAN:
                return self.number(Formula(Head.DIV, Formula(Head.SUM, *args), Formula(Head.COUNT, *args)))
            case Head.SUM | Head.COUNT:
                return settled(self._total(f, ()))
            case Head.APPLY if f.value in ("floor", "round") and is_whole(x := self.number(args[0])):
                return x
            case Head.WRAP if fits_64_bits(x := self.number(args[0]), EXACT_UP_TO):
                return x
        if f.op in _CONDITIONS:
            return graph.ite(self.condition(f), ONE, NOUGHT)
        raise _refusal(f)

    def _power(self, base: Formula, exponent: Fraction) -> Node:
        x = self.number(base)
        if exponent.denominator == 2:
            self._beware(graph.compare("lt", x, NOUGHT))
            x, exponent = graph.power(x, HALF), 2 * exponent
        if exponent.denominator != 1 or abs(exponent) > 8:
            raise NotCounted("takes a power other than a small whole one or a square root")
        if exponent < 0:
            self._beware(_is_zero(x))
        return tidy(graph.power(x, int(exponent)))

    # Formulas inside loops

    def _total(self, f: Formula, bound: tuple[Any, ...]) -> Counts:
        return [
            count
            for weight, element in self._elements(f.args[0], bound)
            for count in (weight if f.op is Head.COUNT else times(weight, self._counts(*_closure(element))))
        ]

    def _elements(self, items: Formula, bound: tuple[Any, ...]) -> Iterator[tuple[Counts, Any]]:
        """General elements of a list, each with how often it occurs. Their order is lost."""
        args = items.args
        if items.op is Head.BOUND:
            yield from self._elements(*_closure(bound[items.value]))
        elif items.op is Head.LIST:
            yield from (([Count()], _Closure(element, bound)) for element in args)
        elif items.op is Head.JOIN:
            yield from (found for part in args for found in self._elements(part, bound))
        elif items.op is Head.IF:
            for holds, arm in zip((args[0], Formula(Head.NOT, args[0])), args[1:]):
                for weight, element in self._elements(arm, bound):
                    yield times(self._counts(holds, bound), weight), element
        elif items.op is Head.FOR:
            for weight, x in self._elements(args[0], bound):
                for inner, element in self._elements(args[1].args[0], (x, *bound)):
                    yield times(weight, inner), element
        elif items is Formula(Head.DISTINCT, _CELLS):
            row, column = Dummy("a"), Dummy("b")
            occupied = Count(ONE, frozenset([row, column]), frozenset([Tie("occupied", row, column)]))
            yield [occupied], [_Name("a", row), _Name("b", column)]
        elif sort := _RANGES.get(items):
            yield [Count(ONE, frozenset([dummy := Dummy(sort)]))], _Name(sort, dummy)
        else:
            raise _refusal(items)

    def _counts(self, f: Formula, bound: tuple[Any, ...]) -> Counts:
        """A number, or a condition as 0 or 1."""
        if not f.loose:
            return [Count(self.number(f))]
        args = f.args

        def of(part: Formula) -> Counts:
            return self._counts(part, bound)

        match f.op:
            case Head.BOUND | Head.GET:
                return self._counts(*_closure(_resolved(_Closure(f, bound))))
            case Head.ADD | Head.SUB:
                return of(args[0]) + (of(args[1]) if f.op is Head.ADD else minus(of(args[1])))
            case Head.MUL | Head.AND:
                return times(*map(of, args))
            case Head.NOT:
                return unless(of(args[0]))
            case Head.OR:
                return unless(times(*(unless(of(part)) for part in args)))
            case Head.IF:
                return times(of(args[0]), of(args[1])) + times(unless(of(args[0])), of(args[2]))
            case Head.DIV if not args[1].loose:
                return times(of(args[0]), [Count(self._power(args[1], Fraction(-1)))])
            case Head.POWER if args[1].op is Head.NUMBER and args[1].value == 2:
                return times(of(args[0]), of(args[0]))
            case Head.SUM | Head.COUNT:
                return self._total(f, bound)
            case Head.APPLY if f.value == "floor" and is_whole(_sketch(args[0], {})):
                return of(args[0])
            case Head.LESS | Head.AT_MOST | Head.EQUAL:
                return self._compared(f.op, *(_resolved(_Closure(part, bound)) for part in args))
            case Head.ABS:
                return [
                    x for when, value in self._values(_Closure(f, bound)) for x in times(when, [Count(value)])
                ]
        raise _refusal(f)

    def _compared(self, op: Head, x: Any, y: Any) -> Counts:
        if isinstance(x, list) and isinstance(y, list) and len(x) == len(y) and op is Head.EQUAL:
            return times(*(self._compared(op, *pair) for pair in zip(x, y)))
        if isinstance(x, _Name) and isinstance(y, _Name) and x.sort == y.sort:
            if op is Head.EQUAL:
                return _tie(x.sort, x, y)
            if x.sort == POINT:
                return _tie("before", x, y) if op is Head.LESS else unless(_tie("before", y, x))
        return [
            count
            for (when, p), (also, q) in product(self._values(x), self._values(y))
            for count in times(
                when, also, [Count(graph.ite(graph.compare(_COMPARISONS[op], p, q), ONE, NOUGHT))]
            )
        ]

    def _values(self, value: Any) -> list[tuple[Counts, Node]]:
        """The few values that a number can have, each with when it does."""
        f, bound = _closure(_resolved(value))
        if not f.loose:
            return [([Count()], self.number(f))]
        if f.op is Head.IF:
            return [
                (times(self._counts(holds, bound), when), x)
                for holds, arm in zip((f.args[0], Formula(Head.NOT, f.args[0])), f.args[1:])
                for when, x in self._values(_Closure(arm, bound))
            ]
        if f.op not in _POINTWISE:
            raise NotCounted("compares values that differ from one point or cluster to the next")
        cases = product(*(self._values(_Closure(part, bound)) for part in f.args))
        return [
            (times(*(when for when, _ in case)), _POINTWISE[f.op](*(x for _, x in case))) for case in cases
        ]


_POINTWISE: dict[Head, Callable[..., Node]] = {
    Head.ADD: graph.add,
    Head.SUB: graph.sub,
    Head.MUL: graph.mul,
    Head.ABS: lambda x: graph.greatest([x, tidy(graph.neg(x))]),
}
_RANGES = {POINTS: POINT} | {
    listed: side for side in "ab" for listed in (CLUSTERS_OF[side], Formula(Head.DISTINCT, LABELS_OF[side]))
}


def _is_zero(x: Node) -> Node:
    return graph.compare("eq", x, NOUGHT)


def _resolved(value: Any) -> Any:
    """A name or a list of values if the value is a name or a tuple, and else a closure."""
    if not isinstance(value, _Closure):
        return value
    f, bound = value
    if f.op is Head.BOUND:
        return _resolved(bound[f.value])
    if f.op not in (Head.TUPLE, Head.GET, Head.LABEL):
        return value
    parts = [_resolved(_Closure(part, bound)) for part in f.args]
    if f.op is Head.TUPLE:
        return parts
    if f.op is Head.GET and isinstance(parts[0], list):
        return parts[0][f.value]
    if f.op is Head.LABEL and isinstance(parts[0], _Name) and parts[0].sort == POINT:
        return _Name(f.value, parts[0].dummy)
    raise _refusal(f)


def _closure(value: Any) -> _Closure:
    if not isinstance(value, _Closure):
        raise NotCounted("uses the name of a point or a cluster as a number")
    return value


def _tie(relation: str, x: _Name, y: _Name) -> Counts:
    return [Count(ties=frozenset([Tie(relation, x.dummy, y.dummy)]))]


def _sketch(f: Formula, sizes: dict[Formula, Node]) -> Node:
    """The arithmetic of a formula, with a variable for each size in it. Other parts make it no polynomial."""
    if f.op is Head.NUMBER:
        return graph.const(f.value)
    if f.op is Head.COUNT and len(sizes) < len(NAMES):
        return sizes.setdefault(f, list(NAMES)[len(sizes)])
    if f.op in (Head.ADD, Head.SUB, Head.MUL):
        return _POINTWISE[f.op](*(_sketch(part, sizes) for part in f.args))
    if f.op is Head.DIV and f.args[1].op is Head.NUMBER and f.args[1].value:
        return graph.mul(_sketch(f.args[0], sizes), graph.const(1 / f.args[1].value))
    if f.op is Head.POWER and f.args[1].op is Head.NUMBER and f.args[1].value == 2:
        return graph.power(_sketch(f.args[0], sizes), 2)
    return graph.power(POINT_COUNT, HALF)


def _refusal(f: Formula) -> NotCounted:
    reasons = {
        Head.K: "depends on the number of clusters",
        Head.APPLY: f"applies {f.value}",
        Head.WRAP: "computes with NumPy's integers, which may overflow there",
        Head.MIN: "takes the least of a list",
        Head.MAX: "takes the greatest of a list",
        Head.DIV: "divides by something that differs from one point or cluster to the next",
    }
    return NotCounted(reasons.get(f.op, "computes something other than sums over pairs of points"))
