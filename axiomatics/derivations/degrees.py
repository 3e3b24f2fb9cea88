"""Scale invariance and order invariance, by degrees.

A number has degree q if multiplying all distances by a > 0 multiplies it by a^q. Zero, ±∞, NaN and None have
every degree, written None. A list has a degree if its length stays and each element has it, and a tuple has
one for each place. A condition that is accepted has the same truth in both runs, and degree 0.

For order invariance, the distances go through an increasing map that keeps 0. Degree 1 then means "goes
through that map", so nothing may be computed from such a value: it is only compared, chosen and moved.
"""

from fractions import Fraction
from typing import Any

from axiomatics.derivations.formula import NONE, Formula, Head, opened, variable
from axiomatics.derivations.steps import Inference, Rejected

Degree = Fraction | tuple[Any, ...] | None
_FLAT = Fraction(0)
_ARITHMETIC = (
    Head.ADD,
    Head.SUB,
    Head.MUL,
    Head.DIV,
    Head.POWER,
    Head.ABS,
    Head.SUM,
    Head.MEAN,
    Head.QUANTILE,
)


def common(f: Formula, *degrees: Degree) -> Degree:
    known = [q for q in degrees if q is not None]
    tuples = [q for q in known if isinstance(q, tuple)]
    if known and len(tuples) == len(known) and len(set(map(len, tuples))) == 1:
        return tuple(common(f, *place) for place in zip(*tuples))
    if len(set(known)) > 1:
        raise Rejected("combines or compares values that change differently", f)
    return known[0] if known else None


class Grading:
    def __init__(self, order_only: bool) -> None:
        self.order_only = order_only
        self.done: dict[Any, Inference] = {}

    def infer(self, f: Formula, scope: tuple[tuple[Formula, Degree], ...] = ()) -> Inference:
        key = f, tuple(entry for entry in scope if entry[0] in f.free)
        if key not in self.done:
            self.done[key] = self._binding(f, scope) or self._plain(f, scope)
        return self.done[key]

    def _binding(self, f: Formula, scope: tuple[tuple[Formula, Degree], ...]) -> Inference | None:
        if f.op is Head.VARIABLE:
            return Inference(f, dict(scope)[f])
        if f.op not in (Head.FOR, Head.FOLD, Head.WHILE):
            return None
        given = [self.infer(part, scope) for part in f.args if part.op is not Head.BIND]
        x, state = variable(f"x{len(scope)}", f.args[0]), variable(f"s{len(scope)}", NONE)
        if f.op is Head.FOR:
            body = self.infer(opened(f.args[1], x), (*scope, (x, given[0].claim)))
            return Inference(f, body.claim, (*given, body))
        degree = given[-1].claim
        for _ in range(20):
            if f.op is Head.FOLD:
                inner = (*scope, (state, degree), (x, given[0].claim))
                steps = [self.infer(opened(opened(f.args[2], state), x), inner)]
            else:
                steps = [self.infer(opened(part, state), (*scope, (state, degree))) for part in f.args[1:]]
                common(f, _FLAT, steps[0].claim)
            if common(f, degree, steps[-1].claim) == degree:
                return Inference(f, degree, (*given, *steps))
            degree = common(f, degree, steps[-1].claim)
        raise Rejected("is a loop whose variables keep no degree", f)

    def _plain(self, f: Formula, scope: tuple[tuple[Formula, Degree], ...]) -> Inference:
        premises = tuple(self.infer(part, scope) for part in f.args)
        return Inference(f, self._rule(f, [step.claim for step in premises]), premises)

    def _rule(self, f: Formula, of: list[Any]) -> Degree:
        if f.op in _ARITHMETIC and any(isinstance(q, tuple) or (self.order_only and q) for q in of):
            raise Rejected("computes with distances, and does not just compare them", f)
        match f.op:
            case Head.NUMBER:
                return _FLAT if f.value else None
            case Head.INFINITY | Head.NAN | Head.NONE:
                return None
            case Head.DISTANCE | Head.COORDINATE if f.op is Head.DISTANCE or not self.order_only:
                common(f, _FLAT, *of)
                return Fraction(1)
            case Head.MUL | Head.DIV:
                return None if None in of else of[0] + (of[1] if f.op is Head.MUL else -of[1])
            case Head.POWER if f.args[1].op is Head.NUMBER and f.args[1].value:
                return None if of[0] is None else of[0] * f.args[1].value
            case Head.ADD | Head.SUB | Head.ABS | Head.SUM | Head.MEAN | Head.QUANTILE | Head.MIN | Head.MAX:
                return common(f, *of)
            case Head.LIST | Head.JOIN | Head.SORT | Head.REVERSE | Head.DISTINCT:
                return common(f, *of)
            case Head.LESS | Head.AT_MOST | Head.EQUAL | Head.RANK:
                common(f, *of)
                return _FLAT
            case Head.COUNT | Head.SOME | Head.ARGMIN | Head.ARGMAX | Head.ARGSORT:
                return _FLAT
            case Head.IF:
                common(f, _FLAT, of[0])
                return common(f, *of[1:])
            case Head.AT | Head.SLICE:
                common(f, _FLAT, *of[1:])
                return of[0]
            case Head.TUPLE:
                return tuple(of)
            case Head.GET if of[0] is None or (isinstance(of[0], tuple) and f.value < len(of[0])):
                return of[0] and of[0][f.value]
            case Head.GET | Head.COORDINATE | Head.BIND | Head.BOUND:
                raise Rejected("has no degree", f)
        # Any other operation gives the same result, as long as it is given the same values.
        if any(q not in (None, _FLAT) for q in of):
            raise Rejected("needs a value that stays the same, and gets one that changes", f)
        return _FLAT
