"""Finding the invariants and local lemmas that the checker needs. Nothing here is trusted."""

from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction
from itertools import combinations_with_replacement
from math import inf
from typing import Any

from axiomatics.derivations import lemmas
from axiomatics.derivations.behaviours import MOVES, Behaviour
from axiomatics.derivations.directions import Planting, Situation, Tracking
from axiomatics.derivations.formula import Formula, Head
from axiomatics.derivations.intervals import End, Interval
from axiomatics.derivations.lemmas import FALLS, RISES, Combination, Goal, LocalLemma, Polynomial
from axiomatics.derivations.steps import Rejected
from axiomatics.derivations.trimmed_sums import trimmed_sum

_MOST_VALUES, _MOST_DEGREE, _MOST_PRODUCTS = 4, 4, 1000


class HintSearch(Tracking):
    """The rules of direction, with each hint looked for when it is asked for. `found` keeps them."""

    def __init__(self, planted: Planting | None = None) -> None:
        self.found: dict[Formula, Any] = {}
        super().__init__(self.found, planted)

    def hint(self, f: Formula, where: Situation, found: Behaviour) -> Any:
        hint = self._invariant(f, where, found) if f.op in (Head.FOLD, Head.WHILE) else self._lemma(f, where)
        if hint is not None:
            self.found[where.key(f)] = hint
        else:
            self.found.pop(where.key(f), None)
        return hint

    def _invariant(self, f: Formula, where: Situation, start: Behaviour) -> Behaviour:
        """Start from what holds at first, and give up whatever a round does not keep."""
        invariant = start.hull(None)
        while (wider := invariant.hull(self.after_a_round(f, where, invariant)[0])) != invariant:
            invariant = _widened(invariant, wider)
        return invariant

    def _lemma(self, f: Formula, where: Situation) -> LocalLemma | None:
        if f.op not in (*_OPERATIONS, Head.IF) or not _transparent(f):
            return None
        uses = list(_uses(f))
        values = tuple(dict.fromkeys(uses))
        moving = [v for v in uses if self.infer(v, where).claim.trend]
        if len(values) > _MOST_VALUES or len(set(moving)) == len(moving):
            return None
        for trend in (RISES, FALLS):
            try:
                if any(self.infer(v, where).claim.trend & MOVES == MOVES for v in values):
                    return None
                goals = self.lemma_goals(f, where, values, trend)
            except Rejected:
                return None
            proofs = []
            for goal in goals:
                if (proof := combination_for(goal)) is None:
                    break
                proofs.append(proof)
            else:
                return LocalLemma(values, trend, tuple(proofs))
        return None


_OPERATIONS = (Head.ADD, Head.SUB, Head.MUL, Head.DIV, Head.ABS)
_TESTS = (Head.LESS, Head.AT_MOST, Head.EQUAL)


def _transparent(f: Formula) -> bool:
    """Whether a lemma can look inside it."""
    pair = f.op in (Head.MIN, Head.MAX) and f.args[0].op is Head.LIST and len(f.args[0].args) == 2
    if f.op is Head.SUB and any(map(trimmed_sum, f.args)):
        return False  # It has a rule of its own.
    return pair or f.op in (*_OPERATIONS, *_TESTS, Head.IF, Head.NOT, Head.AND, Head.OR)


def _leaves(f: Formula) -> Iterator[Formula]:
    if f.op is not Head.NUMBER:
        if not _transparent(f):
            yield f
        for part in _operands(f) if _transparent(f) else ():
            yield from _leaves(part)


def _operands(f: Formula) -> tuple[Formula, ...]:
    return f.args[0].args if f.op in (Head.MIN, Head.MAX) else f.args


def _uses(root: Formula) -> Iterator[Formula]:
    """The largest parts that can stand as unknowns: nothing that moves in one is used outside it."""
    everywhere = list(_leaves(root))

    def moves(f: Formula) -> bool:
        return (
            f.op is Head.DISTANCE
            or (f.op is Head.VARIABLE and f.args[0].op is not Head.RANGE)
            or any(map(moves, () if f.op is Head.VARIABLE else f.args))
        )

    def occurrences(part: Formula, f: Formula) -> int:
        return 1 if f is part else sum(occurrences(part, x) for x in _operands(f)) if _transparent(f) else 0

    def visit(f: Formula) -> Iterator[Formula]:
        inside = [leaf for leaf in _leaves(f) if moves(leaf)]
        alone = all(everywhere.count(leaf) == inside.count(leaf) * occurrences(f, root) for leaf in inside)
        if f.op is Head.NUMBER:
            return
        if not _transparent(f) or (
            f is not root
            and alone
            and len(set(inside)) == len(inside)
            and (not inside or f.op not in (*_TESTS, Head.NOT, Head.AND, Head.OR))
        ):
            yield f
        else:
            for part in _operands(f):
                yield from visit(part)

    return visit(root)


def _widened(old: Behaviour, new: Behaviour) -> Behaviour:
    """Move each end that has moved on to the next of a few marks, so that the search ends."""
    span = new.span
    if not old.span.empty:
        marks: list[End] = [(-inf, 0), (-inf, 1), (Fraction(0), 0), (Fraction(0), 1), (inf, -1), (inf, 0)]
        low = span.low if span.low == old.span.low else max(end for end in marks if end <= span.low)
        high = (
            span.high
            if span.high == old.span.high
            else min(end for end in marks if end >= span.high and end[1] <= 0)
        )
        span = Interval(low, high)
    element = _widened(old.element, new.element) if old.element and new.element else new.element
    fields = (
        tuple(map(_widened, old.fields, new.fields)) if len(old.fields) == len(new.fields) else new.fields
    )
    return replace(new, span=span, element=element, fields=fields)


def combination_for(goal: Goal) -> Combination | None:
    """Products of hypotheses that add up to the goal or to a contradiction, by linear programming."""
    hypotheses, claim = goal
    if lemmas.establishes(goal, ()):
        return ()
    useful = list({(frozenset(h.polynomial.items()), h.strict): p for p, h in enumerate(hypotheses)}.values())
    degree = max(map(len, claim.polynomial), default=0)
    if degree > _MOST_DEGREE:
        return None
    products: dict[tuple[int, ...], Polynomial] = {(): {(): Fraction(1)}}
    for size in range(1, max(degree, 2) + 1):
        for factors in combinations_with_replacement(useful, size):
            if factors[:-1] in products and len(products) < _MOST_PRODUCTS:
                product = lemmas.times(products[factors[:-1]], hypotheses[factors[-1]].polynomial)
                if max(map(len, product), default=0) <= max(degree, 2):
                    products[factors] = product
        strict = [all(hypotheses[h].strict for h in factors) for factors in products]
        for target, positive in ((claim.polynomial, claim.strict), ({}, True)):
            weights = _weights(list(products.values()), target, strict if positive else None)
            proof = tuple((weight, factors) for weight, factors in zip(weights, products) if weight > 0)
            if weights and lemmas.establishes(goal, proof):
                return proof
    return None


def _weights(columns: list[Polynomial], target: Polynomial, strict: list[bool] | None) -> list[Fraction]:
    """Weights ≥ 0 with which the columns nearly add up to the target, with some on a strict column."""
    import numpy as np
    from scipy.optimize import nnls

    monomials = list(dict.fromkeys(m for p in (*columns, target) for m in p))
    matrix = np.array([[float(p.get(m, 0)) for p in columns] for m in monomials])
    wanted = np.array([float(target.get(m, 0)) for m in monomials])
    if strict is not None and not target:
        matrix, wanted = np.vstack([matrix, strict]), np.append(wanted, 1)
    weights, miss = nnls(matrix, wanted, maxiter=50 * len(columns))
    return [Fraction(x).limit_denominator(10_000) for x in weights] if miss < 1e-8 else []
