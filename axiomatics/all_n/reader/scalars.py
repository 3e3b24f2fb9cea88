"""Python's operators on numbers and truth values, and where NumPy's integers may overflow."""

import ast
from dataclasses import replace
from functools import lru_cache
from math import inf

from axiomatics.all_n.reader import building as b
from axiomatics.all_n.reader.values import BOOL, FLOAT, INT, NUMPY_BOOL, Family, NotUnderstood, PyType, Typed
from axiomatics.derivations.formula import NONE, ONE, ZERO, Formula, Head

#: An integer that cannot overflow on this many points is taken as exact, as floats are.
EXACT_UP_TO = 2**15
Operator = type[ast.AST]


def numeric(x: Typed) -> Typed:
    """A number, with a truth value as 0 or 1."""
    if not x.type.scalar:
        raise NotUnderstood(f"uses a {x.type.family} as a number")
    if x.type.family is Family.BOOL:
        return Typed(b.choose(x.formula, ONE, ZERO), replace(INT, numpy=x.type.numpy))
    return x


def nonzero(x: Typed) -> Formula:
    return x.formula if x.type.family is Family.BOOL else b.negate(b.compare(Head.EQUAL, x.formula, ZERO))


def result_type(*types: PyType) -> PyType:
    families = {kind.family for kind in types}
    if Family.FLOAT in families:
        return FLOAT
    return PyType(
        Family.NUMBER if Family.NUMBER in families else Family.INT, numpy=any(t.numpy for t in types)
    )


def arithmetic(op: Operator, x: Typed, y: Typed) -> Typed:
    if x.type.family is y.type.family is Family.BOOL:
        kind = replace(BOOL, numpy=x.type.numpy or y.type.numpy)
        if op in (ast.BitAnd, ast.BitOr) or (op is ast.Mult and kind.numpy):
            return Typed((b.either if op is ast.BitOr else b.both)(x.formula, y.formula), kind)
        if op is ast.BitXor:
            return Typed(b.choose(x.formula, b.negate(y.formula), y.formula), kind)
        if kind.numpy:
            raise NotUnderstood("computes with two truth values, which NumPy and Python do differently")
    if op in (ast.Pow, ast.FloorDiv, ast.Mod) and NUMPY_BOOL in (x.type, y.type):
        raise NotUnderstood("computes with a truth value in a way that NumPy may do in 8 bits")
    x, y = numeric(x), numeric(y)
    p, q, kind = x.formula, y.formula, result_type(x.type, y.type)
    if op is ast.Div:
        return Typed(b.div(p, q), FLOAT)
    if op is ast.Pow:
        whole = kind.family is not Family.INT or b.natural(q)
        return fitted(Typed(b.power(p, q), kind if whole else replace(kind, family=Family.NUMBER)))
    if op in (ast.FloorDiv, ast.Mod):
        # NumPy's integers give 0 where the divisor is 0.
        if not (q.op is Head.NUMBER and q.value > 0) and (kind.numpy or kind.family is not Family.INT):
            raise NotUnderstood("takes // or % with a divisor that is not a positive constant")
        quotient = b.apply("floor", b.div(p, q))
        if kind.family is not Family.INT:
            raise NotUnderstood("takes // or % of a float")
        return Typed(quotient if op is ast.FloorDiv else b.sub(p, b.mul(q, quotient)), kind)
    if op not in _PLAIN:
        raise NotUnderstood("uses an operator on bits")
    return fitted(Typed(_PLAIN[op](p, q), kind))


def comparison(op: Operator, x: Typed, y: Typed) -> Typed:
    if op not in _ORDERS:
        raise NotUnderstood("compares in a way that is not followed")
    head, turned = _ORDERS[op]
    p, q = (numeric(z).formula for z in ((y, x) if turned else (x, y)))
    holds = b.compare(head, p, q)
    return Typed(
        b.negate(holds) if op is ast.NotEq else holds, BOOL if x.type == y.type == INT else NUMPY_BOOL
    )


def fitted(x: Typed) -> Typed:
    """The same result, marked with WRAP if it may be a NumPy integer that has overflowed."""
    f = x.formula
    if not x.type.numpy or _largest(f, ()) < 2**63:
        return x
    # A loop's running total has no bound yet, but small steps cannot take it far.
    if f.op in (Head.ADD, Head.SUB) and sorted(_largest(part, ()) for part in f.args)[0] <= EXACT_UP_TO**2:
        return x if any(_carried(part) for part in f.args) else Typed(Formula(Head.WRAP, f), x.type)
    return Typed(Formula(Head.WRAP, f), x.type)


def _carried(f: Formula) -> bool:
    """Whether it is a loop's variable, or an element of one, plus terms."""
    if f.op in (Head.AT, Head.ADD, Head.SUB, Head.IF):
        return any(map(_carried, f.args[f.op is Head.IF :] if f.op is not Head.AT else f.args[:1]))
    return f.op is Head.VARIABLE and f.args[0] is NONE


@lru_cache(1 << 14)
def _largest(f: Formula, bound: tuple[float, ...], of_a_float: float = -inf) -> float:
    """A bound on any integer in the value, on `EXACT_UP_TO` points.

    A part that is surely a float has the bound `of_a_float`. That is -inf, unless the float is then rounded.
    """

    def part(place: int) -> float:
        return _largest(f.args[place], bound, of_a_float)

    match f.op:
        case Head.NUMBER:
            return float(min(abs(f.value), 2**64))
        case Head.BOUND:
            return inf if bound[f.value] < 0 < of_a_float else bound[f.value]
        case Head.N | Head.K | Head.DIMENSION | Head.LABEL | Head.PICK | Head.CHOICES:
            return EXACT_UP_TO
        case Head.DIV if b.natural(f.args[1]):
            return part(0)
        case (
            Head.DISTANCE | Head.COORDINATE | Head.DIV | Head.MEAN | Head.QUANTILE | Head.INFINITY | Head.NAN
        ):
            return of_a_float
        case Head.COUNT | Head.RANK | Head.ARGMIN | Head.ARGMAX | Head.ARGSORT:
            return _longest(f.args[0], bound)
        case Head.FOR:
            return _largest(f.args[1].args[0], (part(0), *bound), of_a_float)
        case Head.APPLY if f.value != "exp":  # A binomial coefficient is read as an exponential.
            return _largest(f.args[0], bound, inf) + 1 if f.value in ("floor", "round") else of_a_float
        case Head.SUM:
            return max(part(0), 0) and part(0) * max(_longest(f.args[0], bound), 1)
        case Head.ADD | Head.SUB | Head.MUL | Head.POWER:
            p, q = part(0), part(1)
            if -inf in (p, q):
                return -inf
            if f.op is Head.POWER:
                return min(p, 2.0**64) ** q if q < 15 and (b.natural(f.args[1]) or of_a_float < 0) else inf
            return p + q if f.op is not Head.MUL else p and q and p * q
        case Head.IF | Head.LIST | Head.JOIN | Head.TUPLE:
            return max(map(part, range(f.op is Head.IF, len(f.args))), default=0)
    return part(0) if f.op in _PASSING else inf


def _longest(items: Formula, bound: tuple[float, ...]) -> float:
    match items.op:
        case Head.LIST:
            return len(items.args)
        case Head.RANGE:
            return _largest(items, bound)
        case Head.FOR:
            inner = _longest(items.args[1].args[0], (_largest(items.args[0], bound), *bound))
            # Each point is in one cluster, so loops over clusters and their members do not multiply.
            return min(inner and inner * _longest(items.args[0], bound), _IN_MEMORY)
        case Head.IF | Head.JOIN:
            return sum(_longest(part, bound) for part in items.args[items.op is Head.IF :])
    return _IN_MEMORY


#: No list that is built or run through is longer than this.
_IN_MEMORY = 2.0**40
_PASSING = (
    Head.VARIABLE, Head.RANGE, Head.ABS, Head.MIN, Head.MAX, Head.AT, Head.GET, Head.SLICE, Head.SORT,
    Head.REVERSE, Head.DISTINCT,
)  # fmt: skip
_PLAIN = {ast.Add: b.add, ast.Sub: b.sub, ast.Mult: b.mul}
_ORDERS: dict[Operator, tuple[Head, bool]] = {
    ast.Lt: (Head.LESS, False),
    ast.Gt: (Head.LESS, True),
    ast.LtE: (Head.AT_MOST, False),
    ast.GtE: (Head.AT_MOST, True),
    ast.Eq: (Head.EQUAL, False),
    ast.NotEq: (Head.EQUAL, False),
}
