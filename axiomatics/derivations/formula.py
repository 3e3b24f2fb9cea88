"""Formulas: pure expressions in the distances and the partition, with no fixed number of points.

The points are 0..n-1, and `label` maps them onto the clusters 0..k-1. A value is a number, a truth value,
None, a tuple or a list. Numbers are the reals with ±∞ and NaN, which behave as in NumPy: 1/0 is ∞, and every
comparison with NaN is false. A formula has no value where Python would raise, as for the least of nothing.
`evaluation.py` gives each operator's meaning as a program.

Equal formulas are one object. A bound variable is the number of binders between it and its own, so formulas
that differ only in the names of variables are equal too.
"""

from collections.abc import Callable, Iterator, Sequence
from enum import StrEnum
from fractions import Fraction
from typing import Any
from weakref import WeakValueDictionary


class Head(StrEnum):
    NUMBER = "number"  # value: a Fraction
    INFINITY = "infinity"
    NAN = "nan"
    NONE = "none"
    TRUE = "true"
    FALSE = "false"
    VARIABLE = "variable"  # (the list that it runs over), value: its name. Only inside an opened binder.
    BOUND = "bound"  # value: how many binders lie between it and its own
    BIND = "bind"  # (body)
    N = "n"
    K = "k"  # value: None, or "a" or "b" for the two partitions that a comparison index is given
    DIMENSION = "dimension"
    DISTANCE = "distance"  # (point, point)
    COORDINATE = "coordinate"  # (point, axis)
    LABEL = "label"  # (point), value: as for K
    CHOICES = "choices"  # the list of all ways to take one point from each cluster
    PICK = "pick"  # (choice, cluster)
    PARTITIONS = "partitions"  # (points, clusters or None): a list of lists of lists
    ADD = "add"
    SUB = "sub"
    MUL = "mul"
    DIV = "div"
    POWER = "power"
    ABS = "abs"
    APPLY = "apply"  # (number), value: one of the increasing functions exp, log, tanh, floor and round
    WRAP = "wrap"  # (integer): itself if it fits in 64 bits, and else some function of it
    LESS = "less"
    AT_MOST = "at-most"
    EQUAL = "equal"
    NOT = "not"
    AND = "and"  # any number of conditions, read from the left until one is false
    OR = "or"
    SOME = "some"  # (list): whether it has an element. It looks no further than the first.
    IF = "if"  # (condition, then, otherwise), for values of any sort
    TUPLE = "tuple"
    GET = "get"  # (tuple), value: the place
    LIST = "list"  # its elements
    JOIN = "join"  # lists, end to end
    RANGE = "range"  # (m): 0..m-1
    FOR = "for"  # (list, BIND list): the body's lists for each element, end to end
    SLICE = "slice"  # (list, start or None, stop or None), as in Python
    REVERSE = "reverse"
    DISTINCT = "distinct"  # (list): first occurrences
    SORT = "sort"  # (list), value: "python" or "numpy", which differ over NaN
    ARGSORT = "argsort"  # the same, or "unstable": ties go in some order that comparisons alone decide
    AT = "at"  # (list, position), as in Python
    RANK = "rank"  # (list, element): its position
    COUNT = "count"
    SUM = "sum"
    MEAN = "mean"
    MIN = "min"  # (list), value: at a NaN it keeps the "first" or the "last" of two, or gives "nan"
    MAX = "max"
    ARGMIN = "argmin"  # (list), value: "first" or "nan". A tie goes to the first.
    ARGMAX = "argmax"
    QUANTILE = (
        "quantile"  # (list), value: a Fraction in [0, 1]. It interpolates linearly. Of nothing it is NaN.
    )
    FOLD = "fold"  # (list, state, BIND BIND new state), which binds the state and then the element
    WHILE = "while"  # (state, BIND condition, BIND new state)


_made: "WeakValueDictionary[tuple[Any, ...], Formula]" = WeakValueDictionary()


class Formula:
    __slots__ = ("__weakref__", "args", "free", "loose", "op", "value")

    op: Head
    args: tuple["Formula", ...]
    value: Any
    #: The opened variables in it.
    free: frozenset["Formula"]
    #: The bound variables in it whose binders lie outside it, as a set of bits.
    loose: int

    def __new__(cls, op: Head, *args: "Formula", value: Any = None) -> "Formula":
        self = _made.get((op, args, value))
        if self is None:
            self = _made[op, args, value] = super().__new__(cls)
            self.op, self.args, self.value = op, args, value
            self.free, self.loose = frozenset(), 1 << value if op is Head.BOUND else 0
            for part in args:
                self.free |= part.free
                self.loose |= part.loose >> (op is Head.BIND)
            if op is Head.VARIABLE:
                self.free = frozenset([self])
        return self

    def __repr__(self) -> str:
        parts = [] if self.op is Head.VARIABLE else list(map(repr, self.args))
        return f"{self.op}({', '.join(parts + ([] if self.value is None else [str(self.value)]))})"


def number(x: Fraction | int) -> Formula:
    return Formula(Head.NUMBER, value=Fraction(x))


N, K, DIMENSION, CHOICES = Formula(Head.N), Formula(Head.K), Formula(Head.DIMENSION), Formula(Head.CHOICES)
TRUE, FALSE, NONE = Formula(Head.TRUE), Formula(Head.FALSE), Formula(Head.NONE)
INFINITY, NAN, ZERO, ONE = Formula(Head.INFINITY), Formula(Head.NAN), number(0), number(1)
EMPTY, POINTS, CLUSTERS = Formula(Head.LIST), Formula(Head.RANGE, N), Formula(Head.RANGE, K)
#: The clusters of each partition, by the value of its labels.
CLUSTERS_OF = {side: Formula(Head.RANGE, Formula(Head.K, value=side)) for side in (None, "a", "b")}


def variable(name: str, over: Formula = NONE) -> Formula:
    """An element of the list `over`, or with none a value about which nothing is known."""
    return Formula(Head.VARIABLE, over, value=name)


def _mapped(f: Formula, leaf: Callable[[Formula, int], Formula | None]) -> Formula:
    done: dict[tuple[Formula, int], Formula] = {}

    def visit(g: Formula, depth: int) -> Formula:
        if (g, depth) not in done:
            inner = depth + (g.op is Head.BIND)
            done[g, depth] = leaf(g, depth) or Formula(
                g.op, *[visit(a, inner) for a in g.args], value=g.value
            )
        return done[g, depth]

    return visit(f, 0)


def bind(x: Formula, body: Formula) -> Formula:
    """The binder that gives `body` when it is opened with the variable x."""

    def leaf(g: Formula, depth: int) -> Formula | None:
        return Formula(Head.BOUND, value=depth) if g is x else None if x in g.free else g

    return Formula(Head.BIND, _mapped(body, leaf))


def opened(binder: Formula, x: Formula) -> Formula:
    """The body of a binder, with x for its variable."""

    def leaf(g: Formula, depth: int) -> Formula | None:
        if g.op is Head.BOUND and g.value >= depth:
            return x if g.value == depth else Formula(Head.BOUND, value=g.value - 1)
        return None if g.loose >> depth else g

    return _mapped(binder.args[0], leaf)


def replaced(f: Formula, changes: dict[Formula, Formula]) -> Formula:
    """The formula with all these parts exchanged at once. Each of them must hold an opened variable."""
    return _mapped(f, lambda g, _: changes.get(g) or (g if not g.free or g.op is Head.VARIABLE else None))


def parts(*formulas: Formula) -> Iterator[Formula]:
    """Each distinct part once, after its own parts."""
    seen: set[Formula] = set()

    def visit(f: Formula) -> Iterator[Formula]:
        if f not in seen:
            seen.add(f)
            for part in () if f.op is Head.VARIABLE else f.args:
                yield from visit(part)
            yield f

    for formula in formulas:
        yield from visit(formula)


def conjuncts(condition: Formula) -> Sequence[Formula]:
    return condition.args if condition.op is Head.AND else (condition,)
