"""Signs and directions: how each part of a formula behaves when the clusters tighten and move apart.

There are two runs with one partition. From the first to the second, no distance within a cluster grows and
none between clusters shrinks. Each rule speaks of runs in which the part is reached and has a value.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from enum import Enum, auto
from functools import partial, reduce
from math import inf
from typing import Any

from axiomatics.derivations import lemmas
from axiomatics.derivations.behaviours import (
    LAPSES,
    MOVES,
    STAYS,
    Behaviour,
    flipped,
    image,
    of_inverse,
    of_magnitude,
    of_power,
    of_product,
    of_sum,
    scaled,
)
from axiomatics.derivations.entailment import (
    SOME_APART,
    SOME_TOGETHER,
    entails,
    exists,
    not_,
    relates_names,
    together,
)
from axiomatics.derivations.formula import (
    CHOICES,
    CLUSTERS,
    EMPTY,
    NONE,
    ONE,
    POINTS,
    TRUE,
    Formula,
    Head,
    K,
    N,
    conjuncts,
    opened,
    parts,
    variable,
)
from axiomatics.derivations.intervals import (
    ANYTHING,
    FINITE,
    NON_NEGATIVE,
    NOTHING,
    POSITIVE,
    UNIT,
    Interval,
    from_,
    only,
)
from axiomatics.derivations.lemmas import FALLS, RISES, LocalLemma
from axiomatics.derivations.steps import Inference, Rejected
from axiomatics.derivations.trimmed_sums import trimmed_sum


@dataclass(frozen=True, eq=False)
class Situation:
    """Where a part is reached: under these conditions, with these variables."""

    conditions: tuple[Formula, ...] = ()
    variables: Mapping[Formula, Behaviour] = field(default_factory=dict)
    done: dict[Formula, Inference] = field(default_factory=dict)

    def given(self, condition: Formula) -> "Situation":
        if condition.op is Head.NOT and condition.args[0].op is Head.OR:
            condition = Formula(Head.AND, *map(not_, condition.args[0].args))
        return Situation((*self.conditions, *conjuncts(condition)), self.variables)

    def entering(self, over: Formula, behaviour: Behaviour) -> tuple[Formula, "Situation"]:
        x = variable(f"x{len(self.variables)}", over)
        return x, Situation(self.conditions, {**self.variables, x: behaviour.hull(None)})

    def shows(self, claim: Formula) -> bool:
        return claim is TRUE or entails(self.conditions, claim)

    def key(self, f: Formula) -> Formula:
        """The name under which a certificate keeps its hint for f here."""
        return Formula(Head.TUPLE, f, *self.conditions)


class Planting(Enum):
    #: The distances are 1 within the clusters and 2 between them.
    FITTING = auto()
    #: They are planted for another partition, so that some pair within a cluster is at distance 2.
    JOINING = auto()
    #: The same, and some pair between clusters is at distance 1.
    PARTING = auto()


class Tracking:
    """The rules. With `planted`, both runs are on one set of distances, each 1 or 2."""

    def __init__(self, hints: Mapping[Formula, Any], planted: Planting | None = None) -> None:
        self.hints, self.planted = hints, planted
        self._premises: list[Inference] = []

    def hint(self, f: Formula, where: Situation, found: Behaviour) -> Any:
        return self.hints.get(where.key(f))

    def infer(self, f: Formula, where: Situation) -> Inference:
        if f not in where.done:
            outer, self._premises = self._premises, []
            try:
                found, hint = self._rule(f, where), None
                if f.op in (Head.FOLD, Head.WHILE):
                    found = self.looping(f, where, found, hint := self.hint(f, where, found))
                elif found.trend & MOVES == MOVES and (hint := self.hint(f, where, found)):
                    found = replace(found, trend=self._by_lemma(f, where, hint))
                where.done[f] = Inference(
                    f, self._narrowed(f, where, found), tuple(self._premises), where.conditions, hint
                )
            finally:
                self._premises = outer
        return where.done[f]

    def of(self, f: Formula, where: Situation) -> Behaviour:
        self._premises.append(step := self.infer(f, where))
        return step.claim

    def _narrowed(self, f: Formula, where: Situation, found: Behaviour) -> Behaviour:
        """Use the conditions that compare f with a constant, and the cases that hold here."""
        span, undefined = found.span, found.undefined
        for c in where.conditions:
            test, holds = (c.args[0], False) if c.op is Head.NOT else (c, True)
            if test.op not in (Head.LESS, Head.AT_MOST, Head.EQUAL) or f not in test.args:
                continue
            other = test.args[test.args[0] is f]
            undefined &= not (holds and test.op is not Head.EQUAL) and not (
                other is f and holds and f.op in _NUMERIC
            )
            if other.op not in (Head.NUMBER, Head.INFINITY):
                continue
            x, strict = (
                inf if other.op is Head.INFINITY else other.value,
                int((test.op is Head.LESS) == holds),
            )
            if test.op is not Head.EQUAL:
                below = (test.args[0] is f) == holds
                span = span.meet(
                    Interval((-inf, 0), (x, -strict)) if below else Interval((x, strict), (inf, 0))
                )
            elif holds:
                span = span.meet(only(x))
            else:
                span = Interval(
                    (x, 1) if span.low == (x, 0) else span.low, (x, -1) if span.high == (x, 0) else span.high
                )
        if found.element or found.fields:
            return found
        for condition, narrower in found.cases if f.op in _GATHERING else ():
            if not span.inside(narrower) and where.shows(condition):
                span = span.meet(narrower)
        fixed = (
            span.low == span.high
            and not undefined
            and f.op not in (Head.IF, Head.VARIABLE, Head.AT, Head.GET, Head.FOLD, Head.WHILE)
        )
        cases = tuple((c, s.meet(span)) for c, s in found.cases if not span.inside(s))[:6]
        return Behaviour(span, STAYS if fixed else found.trend, undefined, cases=cases)

    def _rule(self, f: Formula, where: Situation) -> Behaviour:
        match f.op:
            case Head.VARIABLE:
                return where.variables[f]
            case Head.IF:
                return self._branching(f, where)
            case Head.AND | Head.OR:
                return self._junction(f, where)
            case Head.FOR:
                items = self.of(f.args[0], where)
                if items.element is None:
                    return Behaviour()
                x, inner = where.entering(f.args[0], items.element)
                body = self.of(opened(f.args[1], x), inner)
                members = tuple((exists(x, c), span) for c, span in body.members)
                return replace(body, trend=items.trend | body.trend, members=members)
            case Head.FOLD | Head.WHILE:
                return self.of(f.args[f.op is Head.FOLD], where)
        of = [self.of(part, where) for part in f.args]
        unless_same = STAYS if all(part.stays for part in of) else MOVES
        return (
            self._arithmetic(f, where, of, unless_same)
            or self._comparison(f, where, of, unless_same)
            or self._gathering(f, where, of, unless_same)
            or self._structure(f, of, unless_same)
        )

    def _distance(self, i: Formula, j: Formula, where: Situation, trend: int) -> Behaviour:
        inside = where.shows(together(i, j))
        outside = not inside and where.shows(not_(together(i, j)))
        apart, differ = POSITIVE.meet(FINITE), not_(Formula(Head.EQUAL, i, j))
        trend |= STAYS if self.planted else FALLS if inside else RISES if outside else MOVES
        cases: tuple[tuple[Formula, Interval], ...] = ()
        if self.planted is Planting.FITTING:
            apart = Interval((1 + outside, 0), (2 - inside, 0))
        elif self.planted:
            pair, length = (SOME_TOGETHER, 2) if self.planted is Planting.JOINING else (SOME_APART, 1)
            ways = [
                Formula(Head.AND, *map(partial(Formula, Head.EQUAL), (i, j), ends))
                for ends in (pair, pair[::-1])
            ]
            apart, cases = Interval((1, 0), (2, 0)), ((Formula(Head.OR, *ways), only(length)),)
        if outside or where.shows(differ):
            return Behaviour(apart, trend, cases=cases)
        if where.shows(not_(differ)):
            return Behaviour(only(0))
        return Behaviour(apart.hull(only(0)), trend, cases=((differ, apart), *cases))

    def _arithmetic(
        self, f: Formula, where: Situation, of: list[Behaviour], unless_same: int
    ) -> Behaviour | None:
        match f.op:
            case Head.NUMBER | Head.INFINITY | Head.TRUE | Head.FALSE:
                return Behaviour(
                    only(f.value if f.op is Head.NUMBER else inf if f.op is Head.INFINITY else int(f is TRUE))
                )
            case Head.NAN | Head.NONE:
                return Behaviour(undefined=True)
            case Head.N | Head.K | Head.DIMENSION:
                return Behaviour(from_(3 if f is N else 2 if f is K else 1))
            case Head.LABEL | Head.PICK | Head.RANK | Head.ARGMIN | Head.ARGMAX:
                return Behaviour(from_(0), unless_same)
            case Head.DISTANCE:
                return self._distance(f.args[0], f.args[1], where, unless_same)
            case Head.COORDINATE | Head.WRAP:
                return Behaviour(
                    ANYTHING if of[0].span.infinite else FINITE,
                    unless_same if f.op is Head.WRAP else MOVES,
                    of[0].undefined,
                )
            case Head.SUB if f.args == (N, K):
                return Behaviour(from_(1))
            case Head.SUB if excess := self._excess(f, where):
                return excess
            case Head.ADD | Head.SUB:
                return of_sum(
                    of[0],
                    of[1] if f.op is Head.ADD else of[1].through(Interval.negated, flipped(of[1].trend)),
                )
            case Head.DIV if self._bare(f.args[0], where) is self._bare(f.args[1], where):
                return Behaviour(
                    only(1),
                    unless_same and LAPSES,
                    of[1].undefined or of[0].undefined or of[1].span.infinite or of[1].span.holds(0),
                )
            case Head.MUL | Head.DIV:
                return of_product(of[0], of[1] if f.op is Head.MUL else of_inverse(of[1]))
            case Head.POWER if f.args[1].op is Head.NUMBER and f.args[1].value:
                return of_power(of[0], f.args[1].value)
            case Head.POWER:
                return Behaviour(ANYTHING, unless_same, True)
            case Head.ABS:
                return of_magnitude(of[0])
            case Head.APPLY:
                negative = f.value == "log" and not of[0].span.inside(NON_NEGATIVE)
                return of[0].through(
                    lambda span: NOTHING if span.empty else image(f.value, span), of[0].trend, negative
                )
        return None

    def _excess(self, f: Formula, where: Situation) -> Behaviour | None:
        """The sum of m values less that of the m least of them and some others, or the like with the most.

        That is the most that is gained by trading some of the m for as many others.
        """
        for side, part in enumerate(f.args):
            trimmed = trimmed_sum(part)
            if trimmed and trimmed.greatest != side and f.args[1 - side] is Formula(Head.SUM, trimmed.own):
                lists = [
                    self.of(items, where) for items in (trimmed[1::-1] if trimmed.greatest else trimmed[:2])
                ]
                high, low = (items.element or Behaviour() for items in lists)
                gain = of_sum(high, low.through(Interval.negated, flipped(low.trend)))
                filled = all(where.shows(Formula(Head.SOME, items)) for items in trimmed[:2])
                if filled and not (
                    gain.undefined or gain.span.infinite or any(items.trend for items in lists)
                ):
                    sign = (
                        only(0)
                        if gain.span.negated().inside(NON_NEGATIVE)
                        else POSITIVE
                        if gain.span.inside(POSITIVE)
                        else NON_NEGATIVE
                    )
                    return Behaviour(sign.meet(FINITE), gain.trend)
        return None

    def _bare(self, f: Formula, where: Situation) -> Formula:
        """The same value, without an added term that is 0."""
        last = self.infer(f.args[1], where).claim if f.op in (Head.ADD, Head.SUB) else None
        return f.args[0] if last and last.span == only(0) and not last.undefined else f

    def _comparison(
        self, f: Formula, where: Situation, of: list[Behaviour], unless_same: int
    ) -> Behaviour | None:
        if f.op is Head.NOT:
            return Behaviour(of[0].span.negated().plus(only(1)), flipped(of[0].trend))
        if f.op not in (Head.LESS, Head.AT_MOST, Head.EQUAL):
            return None
        (a, b), equation = of, f.op is Head.EQUAL
        if relates_names(f):
            return Behaviour(
                only(1) if where.shows(f) else only(0) if where.shows(not_(f)) else UNIT, unless_same
            )
        if equation and f.args[1] is NONE and not a.undefined:
            return Behaviour(only(0))
        if equation and f.args[0] is f.args[1] and not (a.undefined or a.element or a.fields):
            return Behaviour(only(1))
        if equation and not (f.args[0].op in _NUMERIC or f.args[1].op in _NUMERIC):
            return Behaviour(UNIT, unless_same)
        if set(f.args) == {K, N}:
            return Behaviour(only(int(f.args[0] is K and not equation)))
        numbers = not any(x.undefined or x.element or x.fields or x.span.empty for x in of)
        if equation:
            may_hold, may_fail = not a.span.meet(b.span).empty, not a.span == b.span == only(a.span.low[0])
        else:
            strict = f.op is Head.LESS
            may_hold, may_fail = a.span.may_precede(b.span, strict), b.span.may_precede(a.span, not strict)
        if not may_hold or (numbers and not may_fail):
            return Behaviour(only(int(may_hold)))
        return Behaviour(UNIT, flipped(a.trend) | b.trend if numbers and not equation else unless_same)

    def _junction(self, f: Formula, where: Situation) -> Behaviour:
        decisive, trend, open_ = only(int(f.op is Head.OR)), STAYS, False
        for part in f.args:
            found = self.of(part, where)
            if found.span == decisive:
                return Behaviour(decisive)
            trend, open_ = trend | found.trend, open_ or found.span.low != found.span.high
            where = where.given(part if f.op is Head.AND else not_(part))
        return Behaviour(UNIT if open_ else only(int(f.op is Head.AND)), trend)

    def _branching(self, f: Formula, where: Situation) -> Behaviour:
        c, test = f.args[0], self.of(f.args[0], where)
        if test.span in (only(0), only(1)):
            return self.of(f.args[1 if test.span == only(1) else 2], where)
        a, b = self.of(f.args[1], where.given(c)), self.of(f.args[2], where.given(not_(c)))
        found, steps = a.hull(b), self.infer(c, where).premises
        if c.op is Head.AND:  # The same condition, without the parts that always hold where they are reached.
            c = Formula(Head.AND, *[step.formula for step in steps if step.claim.span != only(1)])
        cases, members = (
            tuple(
                (side if inner is TRUE else Formula(Head.AND, side, inner), span)
                for side, known in zip((c, not_(c)), arms)
                for inner, span in known
            )
            for arms in ([((TRUE, arm.span), *arm.cases) for arm in (a, b)], [a.members, b.members])
        )
        if test.trend and f.args[2] is EMPTY:
            found = replace(found, trend=found.trend | test.trend)
        elif test.trend and (found.element or found.fields):
            found = found.unrelated()
        elif test.trend:
            # The trend when the first run takes the second arm, and the second run the first.
            jump = (RISES if a.span.high > b.span.low else 0) | (FALLS if a.span.low < b.span.high else 0)
            jump = LAPSES if a.span.empty or b.span.empty else jump | LAPSES * found.undefined
            found = replace(
                found,
                trend=found.trend
                | (jump if test.trend & RISES else 0)
                | (flipped(jump) if test.trend & FALLS else 0),
            )
        return replace(found, cases=cases, members=members)

    def _gathering(
        self, f: Formula, where: Situation, of: list[Behaviour], unless_same: int
    ) -> Behaviour | None:
        if f.op not in _GATHERING:
            return None
        items, term = of[0], of[0].element or Behaviour()
        if f.op in (Head.COUNT, Head.SOME) and items.element is None:
            return Behaviour(only(0))
        if f.op not in (Head.MIN, Head.MAX):
            filled = where.shows(Formula(Head.SOME, f.args[0])) or any(
                where.shows(c) for c, _ in items.members
            )
            size = from_(int(filled))
        if f.op is Head.SOME:
            return Behaviour(size.meet(UNIT), items.trend)
        if f.op is Head.COUNT:
            return Behaviour(size, items.trend, cases=((Formula(Head.LESS, ONE, f), from_(2)),) * filled)
        cases = () if term.undefined else items.members
        if f.op in (Head.MIN, Head.MAX):
            steady = not term.undefined or f.value == "nan"
            trend = (
                term.trend | (items.trend if f.op is Head.MAX else flipped(items.trend))
                if steady
                else unless_same
            )
            ends = [
                (c, Interval(s.low, (inf, 0)) if f.op is Head.MAX else Interval((-inf, 0), s.high))
                for c, s in cases
            ]
            return (
                Behaviour(term.span, trend, term.undefined, cases=tuple(ends))
                if not (term.element or term.fields)
                else term.unrelated()
            )
        undefined = term.undefined or (term.span.holds(inf) and term.span.holds(-inf))
        if f.op is Head.QUANTILE:
            steady = not (items.trend or term.undefined or term.span.infinite)
            return Behaviour(
                term.span,
                term.trend if steady else unless_same,
                undefined or term.span.infinite or not filled,
            )
        if f.op is Head.MEAN:
            # One term that stays clear of an end keeps the mean clear of it.
            (low, _), (high, _) = term.span
            inner = Interval((low, 1), (inf, 0)), Interval((-inf, 0), (high, -1))
            cases = tuple(
                (c, side) for c, s in cases for side in inner if s.inside(side) and not term.span.infinite
            )
            return Behaviour(
                term.span, unless_same if items.trend else term.trend, undefined or not filled, cases=cases
            )
        cases = tuple(
            (c, POSITIVE) for c, s in cases if s.inside(POSITIVE) and term.span.inside(NON_NEGATIVE)
        )
        span = term.span.times(size).hull(NOTHING if filled else only(0))
        return Behaviour(span, term.trend | scaled(items.trend, term.span), undefined, cases=cases)

    def _structure(self, f: Formula, of: list[Behaviour], unless_same: int) -> Behaviour:
        match f.op:
            case Head.TUPLE:
                return Behaviour(fields=tuple(part.hull(None) for part in of))
            case Head.GET:
                return of[0].fields[f.value] if f.value < len(of[0].fields) else Behaviour()
            case Head.LIST:
                members = tuple(case for part in of for case in ((TRUE, part.span), *part.cases))
                return Behaviour(
                    element=reduce(Behaviour.hull, of, Behaviour()) if of else None, members=members
                )
            case Head.JOIN:
                members = sum((part.members for part in of), ())
                return replace(reduce(Behaviour.hull, of, Behaviour()), members=members)
            case Head.RANGE | Head.ARGSORT | Head.CHOICES | Head.PARTITIONS:
                element = Behaviour(from_(0), unless_same)
                for _ in range({Head.CHOICES: 1, Head.PARTITIONS: 2}.get(f.op, 0)):
                    element = Behaviour(trend=unless_same, element=element)
                return Behaviour(
                    trend=unless_same,
                    element=element,
                    members=((TRUE, ANYTHING),) * (f in (POINTS, CLUSTERS, CHOICES)),
                )
            case Head.AT | Head.SLICE | Head.SORT | Head.REVERSE | Head.DISTINCT:
                items, term = of[0].hull(None), of[0].element or Behaviour()
                sortable = not (term.undefined or term.element or term.fields)
                steady = not items.trend and all(part.stays for part in of[1:])
                steady &= term.stays or (f.op is not Head.DISTINCT and (f.op is not Head.SORT or sortable))
                found = term if f.op is Head.AT else items
                return found if steady else found.unrelated()
        raise Rejected("has no rule", f)

    def after_a_round(self, f: Formula, where: Situation, invariant: Behaviour) -> tuple[Behaviour, bool]:
        """The state after one more round of a loop, and whether both runs have the same rounds."""
        state, inner = where.entering(NONE, invariant)
        if f.op is Head.WHILE:
            return self.of(opened(f.args[2], state), inner), self.of(opened(f.args[1], state), inner).stays
        items = self.of(f.args[0], where)
        x, inner = inner.entering(f.args[0], items.element or Behaviour())
        return self.of(opened(opened(f.args[2], state), x), inner), not items.trend

    def looping(self, f: Formula, where: Situation, start: Behaviour, invariant: Any) -> Behaviour:
        if not isinstance(invariant, Behaviour):
            raise Rejected("is a loop with no invariant", f)
        after, in_step = self.after_a_round(f, where, invariant)
        if invariant.hull(start).hull(after) != invariant.hull(None):
            raise Rejected("is a loop that does not keep its invariant", f)
        return invariant.hull(None) if in_step else invariant.hull(None).unrelated()

    def lemma_goals(
        self, f: Formula, where: Situation, values: tuple[Formula, ...], trend: int
    ) -> list[lemmas.Goal]:
        known = {v: self.of(v, where) for v in values if v is not f}
        certain = [f]  # The parts whose NaN would make all of f NaN.
        for part in certain:
            certain += (
                part.args if part.op in (Head.ADD, Head.SUB, Head.MUL, Head.DIV) and part not in known else ()
            )
        for v, found in known.items():
            if (
                found.span.infinite
                or found.span.empty
                or found.element
                or found.fields
                or (found.undefined and v not in certain)
            ):
                raise Rejected("is not a finite number, as a lemma needs", v)
        divisors = [part.args[1] for part in certain if part.op is Head.DIV and part not in known]
        positive = frozenset(x for x in divisors if self.of(x, where).span.inside(POSITIVE))
        return lemmas.goals(f, {v: (found.span, found.trend) for v, found in known.items()}, positive, trend)

    def _by_lemma(self, f: Formula, where: Situation, lemma: Any) -> int:
        if (
            isinstance(lemma, LocalLemma)
            and lemma.trend in (RISES, FALLS)
            and set(lemma.values) < set(parts(f))
        ):
            goals = self.lemma_goals(f, where, lemma.values, lemma.trend)
            if len(goals) == len(lemma.proofs) and all(map(lemmas.establishes, goals, lemma.proofs)):
                return lemma.trend
        raise Rejected("has a lemma whose proof is wrong", f)


_GATHERING = (Head.SUM, Head.MEAN, Head.COUNT, Head.SOME, Head.MIN, Head.MAX, Head.QUANTILE)
_NUMERIC = (
    Head.NUMBER,
    Head.INFINITY,
    Head.N,
    Head.K,
    Head.DISTANCE,
    Head.ADD,
    Head.SUB,
    Head.MUL,
    Head.DIV,
    Head.SUM,
    Head.MEAN,
    Head.COUNT,
)
