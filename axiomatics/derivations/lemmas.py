"""Local lemmas: that a small expression in a few values rises, or falls, as they move.

The expression is split into cases at each comparison, and is a quotient of polynomials in each case. Every
goal is then an inequality between polynomials. Its proof writes it as a sum of products of the hypotheses,
which multiplying out confirms.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from math import inf
from typing import NamedTuple

from axiomatics.derivations.formula import Formula, Head
from axiomatics.derivations.intervals import Interval
from axiomatics.derivations.steps import Rejected

RISES, FALLS = 1, 2
#: Coefficients by monomial. Value number v is variable 2v in the first run, and 2v + 1 in the second.
Polynomial = dict[tuple[int, ...], Fraction]
#: Terms, each a positive coefficient and the numbers of the hypotheses that it multiplies.
Combination = tuple[tuple[Fraction, tuple[int, ...]], ...]
_ONE: Polynomial = {(): Fraction(1)}
_MOST_CASES = 400


@dataclass(frozen=True)
class LocalLemma:
    #: The parts of the expression that are treated as unknown numbers.
    values: tuple[Formula, ...]
    trend: int
    #: One for each of `goals`, in order.
    proofs: tuple[Combination, ...]


class Inequality(NamedTuple):
    """The polynomial is positive, or if not strict at least 0."""

    polynomial: Polynomial
    strict: bool


Hypotheses = tuple[Inequality, ...]
Goal = tuple[Hypotheses, Inequality]


def plus(p: Polynomial, q: Polynomial, factor: Fraction | int = 1) -> Polynomial:
    return {m: c for m in {**p, **q} if (c := p.get(m, 0) + factor * q.get(m, Fraction(0)))}


def times(p: Polynomial, q: Polynomial) -> Polynomial:
    product: Polynomial = {}
    for m, c in p.items():
        product = plus(product, {tuple(sorted(m + k)): e for k, e in q.items()}, c)
    return product


def establishes(goal: Goal, proof: Combination) -> bool:
    """Whether the sum is the goal, or is 0 though it must be positive, so that the case cannot occur."""
    (hypotheses, claim), positive = goal, False
    whole: Polynomial = {}
    for coefficient, factors in proof:
        if coefficient <= 0 or len(factors) > 6 or not all(0 <= h < len(hypotheses) for h in factors):
            return False
        term = _ONE
        for h in factors:
            term = times(term, hypotheses[h].polynomial)
        whole, positive = (
            plus(whole, term, coefficient),
            positive or all(hypotheses[h].strict for h in factors),
        )
    return (positive and not whole) or (whole == claim.polynomial and (positive or not claim.strict))


class _Splitting:
    """The cases of one run. A number is a numerator and a positive denominator."""

    def __init__(
        self, root: Formula, values: Sequence[Formula], run: int, positive: frozenset[Formula]
    ) -> None:
        self.root, self.positive = root, positive
        self.unknowns: dict[Formula, Polynomial] = {
            v: {(2 * p + run,): Fraction(1)} for p, v in enumerate(values)
        }
        self.goals: list[Goal] = []
        self.visits = 0

    def number(self, f: Formula, given: Hypotheses) -> Iterator[tuple[Hypotheses, Polynomial, Polynomial]]:
        self.visits += 1
        if self.visits > 10 * _MOST_CASES:
            raise Rejected("has too many cases for a lemma", self.root)
        if f in self.unknowns or f.op is Head.NUMBER:
            yield given, self.unknowns.get(f) or plus({}, _ONE, f.value), _ONE
        elif f.op is Head.IF:
            for case, holds in self.condition(f.args[0], given):
                yield from self.number(f.args[1 if holds else 2], case)
        elif f.op is Head.ABS:
            for case, a, b in self.number(f.args[0], given):
                yield from (((*case, Inequality(x, False)), x, b) for x in (a, plus({}, a, -1)))
        elif f.op in (Head.MIN, Head.MAX) and f.args[0].op is Head.LIST and len(f.args[0].args) == 2:
            a_first = f.args[0].args if f.op is Head.MIN else f.args[0].args[::-1]
            yield from self.number(Formula(Head.IF, Formula(Head.LESS, *a_first), *f.args[0].args), given)
        elif f.op in (Head.ADD, Head.SUB, Head.MUL, Head.DIV):
            for first, a, b in self.number(f.args[0], given):
                for case, c, d in self.number(f.args[1], first):
                    if f.op is Head.DIV:
                        yield self._dividing(f, case, a, c), times(a, d), times(b, c)
                    elif f.op is Head.MUL:
                        yield case, times(a, c), times(b, d)
                    else:
                        yield case, plus(times(a, d), times(c, b), 1 if f.op is Head.ADD else -1), times(b, d)
        else:
            raise Rejected("cannot be opened by a lemma", f)

    def _dividing(self, f: Formula, case: Hypotheses, top: Polynomial, bottom: Polynomial) -> Hypotheses:
        if f.args[1] not in self.positive and f is self.root:
            # The divisor may be 0 if the result is then 0/0, about which a trend says nothing.
            zero = (*case, Inequality(plus({}, bottom, -1), False))
            self.goals += [(case, Inequality(bottom, False))]
            self.goals += [(zero, Inequality(plus({}, top, sign), False)) for sign in (1, -1)]
        elif f.args[1] not in self.positive:
            self.goals.append((case, Inequality(bottom, True)))
        return (*case, Inequality(bottom, True))

    def condition(self, c: Formula, given: Hypotheses) -> Iterator[tuple[Hypotheses, bool]]:
        if c in self.unknowns:
            yield (*given, Inequality(plus(self.unknowns[c], _ONE, -1), False)), True
            yield (*given, Inequality(plus({}, self.unknowns[c], -1), False)), False
        elif c.op is Head.NOT:
            yield from ((case, not holds) for case, holds in self.condition(c.args[0], given))
        elif c.op in (Head.AND, Head.OR) and c.args:
            for case, holds in self.condition(c.args[0], given):
                if holds == (c.op is Head.OR) or len(c.args) == 1:
                    yield case, holds
                else:
                    yield from self.condition(Formula(c.op, *c.args[1:]), case)
        elif c.op in (Head.LESS, Head.AT_MOST, Head.EQUAL):
            for case, gap, _ in self.number(Formula(Head.SUB, *c.args[::-1]), given):
                opposite = plus({}, gap, -1)
                if c.op is Head.EQUAL:
                    yield (*case, Inequality(gap, False), Inequality(opposite, False)), True
                yield (*case, Inequality(gap, c.op is not Head.AT_MOST)), c.op is not Head.EQUAL
                yield (*case, Inequality(opposite, c.op is not Head.LESS)), False
        else:
            raise Rejected("cannot be opened by a lemma", c)


def goals(
    f: Formula, values: Mapping[Formula, tuple[Interval, int]], positive: frozenset[Formula], trend: int
) -> list[Goal]:
    """What shows the trend of f, given its finite values and the divisors known to be positive."""
    runs = [_Splitting(f, list(values), run, positive) for run in (0, 1)]
    cases, moves = [], []
    for run in runs:
        bounds = [
            Inequality(plus(plus({}, run.unknowns[v], sign), _ONE, -sign * Fraction(end)), bool(side))
            for v, (span, _) in values.items()
            for sign, (end, side) in ((1, span.low), (-1, span.high))
            if abs(end) != inf
        ]
        cases.append(list(run.number(f, tuple(bounds))))
    for v, (_, own) in values.items():
        gain = plus(runs[1].unknowns[v], runs[0].unknowns[v], -1)
        moves += [
            Inequality(plus({}, gain, sign), False)
            for sign, bar in ((1, FALLS), (-1, RISES))
            if not own & bar
        ]
    if len(cases[0]) ** 2 > _MOST_CASES:
        raise Rejected("has too many cases for a lemma", f)
    return runs[0].goals + [
        (
            (*before, *after, *moves),
            Inequality(plus({}, plus(times(c, b), times(a, d), -1), 1 if trend == RISES else -1), False),
        )
        for before, a, b in cases[0]
        for after, c, d in cases[1]
    ]
