"""Isomorphism invariance, by the role that each value plays.

The second run has the points renamed and the clusters renumbered. A number keeps its value. A point, a
cluster or a choice goes to its new name, so it may only index and be tested for equality. A `row` keeps its
order, and a `bag` keeps its elements in some other order. None is the role of the elements of an empty list.
"""

from collections.abc import Iterator
from itertools import permutations
from typing import Any

from axiomatics.derivations.behaviours import Behaviour
from axiomatics.derivations.directions import Situation, Tracking
from axiomatics.derivations.entailment import not_
from axiomatics.derivations.formula import (
    CHOICES,
    CLUSTERS_OF,
    EMPTY,
    POINTS,
    Formula,
    Head,
    conjuncts,
    opened,
    replaced,
    variable,
)
from axiomatics.derivations.steps import Inference, Rejected

NUMBER = "number"
Role = Any
_CLUSTER = {side: f"cluster of {side}" if side else "cluster" for side in CLUSTERS_OF}
_LOOPED = {POINTS: "point"} | {clusters: _CLUSTER[side] for side, clusters in CLUSTERS_OF.items()}
_NAMES = _LOOPED | {CHOICES: "choice"}
_TAKES = {
    Head.DISTANCE: (["point", "point"], NUMBER),
    Head.COORDINATE: (["point", NUMBER], NUMBER),
    Head.LABEL: (["point"], "cluster"),
    Head.PICK: (["choice", "cluster"], "point"),
    Head.RANGE: ([NUMBER], ("row", NUMBER)),
}
_OF_NUMBERS = (
    Head.NUMBER, Head.INFINITY, Head.NAN, Head.NONE, Head.TRUE, Head.FALSE, Head.N, Head.K, Head.DIMENSION,
    Head.ADD, Head.SUB, Head.MUL, Head.DIV, Head.POWER, Head.ABS, Head.APPLY, Head.WRAP, Head.LESS,
    Head.AT_MOST, Head.NOT, Head.AND, Head.OR,
)  # fmt: skip
_ORDERLESS = (Head.SUM, Head.MEAN, Head.QUANTILE, Head.MIN, Head.MAX, Head.SORT, Head.COUNT, Head.SOME)
_MOST_VARIABLES = 7


def _common(f: Formula, *roles: Role) -> Role:
    known = [role for role in roles if role is not None]
    if len(set(known)) <= 1:
        return known[0] if known else None
    kinds = {role[0] for role in known}
    if (kinds == {"tuple"} or kinds <= {"row", "bag"}) and len(set(map(len, known))) == 1:
        return (min(kinds), *[_common(f, *place) for place in list(zip(*known))[1:]])
    raise Rejected("mixes names of points or clusters with other values", f)


def _ordered(role: Role) -> bool:
    return not isinstance(role, tuple) or (role[0] != "bag" and all(map(_ordered, role[1:])))


def _chain(f: Formula, name: str) -> tuple[list[Formula], list[Formula], Formula]:
    """The variables and conditions of nested loops over points and clusters, and the list inside them."""
    names: list[Formula] = []
    conditions: list[Formula] = []
    while True:
        if f.op is Head.FOR and f.args[0] in _LOOPED:
            names.append(variable(f"{name}.{len(names)}", f.args[0]))
            f = opened(f.args[1], names[-1])
        elif f.op is Head.IF and f.args[2] is EMPTY:
            conditions, f = [*conditions, *conjuncts(f.args[0])], f.args[1]
        else:
            return names, conditions, f


def _shuffles(names: list[Formula]) -> Iterator[dict[Formula, Formula]]:
    for others in permutations(names) if len(names) <= _MOST_VARIABLES else [tuple(names)]:
        if all(x.args == y.args for x, y in zip(names, others)):
            yield dict(zip(names, others))


class Renaming:
    def __init__(self) -> None:
        self.tracking = Tracking({})
        self.roles: dict[Formula, Role] = {}
        #: How many conditions such as i < j stand around this place. Under them no list's order is kept.
        self._halved = 0
        self._numbers: dict[Any, int] = {}
        self._forms: dict[Any, int] = {}

    def _element(self, items: Formula, where: Situation) -> Behaviour:
        return self.tracking.infer(items, where).claim.element or Behaviour()

    def _form(self, f: Formula, bag: bool, depth: int) -> int:
        """A number that two formulas share only if they are equal up to the order of terms and of loops."""
        if (f, bag, depth) not in self._forms:
            if bag and f.op is Head.FOR and f.args[0] in _LOOPED:
                names, conditions, rest = _chain(f, f"inner{depth}")
                lists = tuple(x.args[0] for x in names)
                shape: Any = lists, min(self._moved(conditions, rest, s, depth + 1) for s in _shuffles(names))
            elif f.op is Head.VARIABLE:
                shape = f
            else:
                passed = bag and f.op in (Head.JOIN, Head.IF, Head.FOR, Head.BIND)
                forms = [self._form(part, passed or f.op in _ORDERLESS, depth) for part in f.args]
                free_order = f.op in (Head.DISTANCE, Head.ADD, Head.MUL, Head.EQUAL, Head.AND, Head.OR)
                free_order |= bag and f.op in (Head.JOIN, Head.LIST)
                shape = f.op, f.value, tuple(sorted(forms) if free_order else forms)
            self._forms[f, bag, depth] = self._numbers.setdefault(shape, len(self._numbers))
        return self._forms[f, bag, depth]

    def _moved(
        self, conditions: list[Formula], rest: Formula, shuffle: dict[Formula, Formula], depth: int
    ) -> Any:
        tests = sorted({self._form(replaced(c, shuffle), False, depth) for c in conditions})
        return tuple(tests), self._form(replaced(rest, shuffle), True, depth)

    def _loops(self, f: Formula, where: Situation) -> Inference:
        """A condition i < j may stand if exchanging i and j changes nothing else: the halves are equal."""
        names, conditions, rest = _chain(f, f"r{len(where.variables)}")
        tests = {c: c.args[0] if c.op is Head.NOT else c for c in conditions}
        halves = {
            c: t.args
            for c, t in tests.items()
            if t.op in (Head.LESS, Head.AT_MOST) and set(t.args) <= set(names)
        }
        others = [c for c in conditions if c not in halves]
        for c, (x, y) in halves.items():
            fixed = [z for other, pair in halves.items() if other is not c for z in pair]
            mirrors = (
                s for s in _shuffles(names) if s[x] is y and s[y] is x and all(s[z] is z for z in fixed)
            )
            if not any(self._moved(others, rest, s, 0) == self._moved(others, rest, {}, 0) for s in mirrors):
                raise Rejected("depends on which of two points or clusters comes first", f)
        for x in names:
            self.roles[x] = _NAMES[x.args[0]]
            index = self._element(x.args[0], where)
            where = Situation(where.conditions, {**where.variables, x: index})
        premises, self._halved = [], self._halved + len(halves)
        for c in conditions:
            premises += [] if c in halves else [self.infer(c, where)]
            where = where.given(c)
        _common(f, NUMBER, *[step.claim for step in premises])
        inside = self.infer(rest, where)
        self._halved -= len(halves)
        return Inference(f, _common(f, ("bag", None), inside.claim), (*premises, inside), hint=tuple(halves))

    def infer(self, f: Formula, where: Situation) -> Inference:
        if f.op is Head.VARIABLE or f in _NAMES:
            return Inference(f, ("bag", _NAMES[f]) if f in _NAMES else self.roles[f])
        if f.op in (Head.FOLD, Head.WHILE, Head.RANK):
            raise Rejected("goes through points or clusters in their order", f)
        if f.op is Head.FOR and f.args[0] in _LOOPED:
            return self._loops(f, where)
        if f.op is Head.FOR:
            items = self.infer(f.args[0], where)
            x, inner = where.entering(f.args[0], self._element(f.args[0], where))
            order, self.roles[x] = _common(f, ("row", None), items.claim)
            body = self.infer(opened(f.args[1], x), inner)
            return Inference(f, _common(f, (order, None), body.claim), (items, body))
        places = (
            [where, where.given(f.args[0]), where.given(not_(f.args[0]))]
            if f.op is Head.IF
            else [where] * len(f.args)
        )
        premises = tuple(map(self.infer, f.args, places))
        return Inference(f, self._rule(f, where, [step.claim for step in premises]), premises)

    def _rule(self, f: Formula, where: Situation, of: list[Role]) -> Role:
        if f.op in _TAKES or f.op in _OF_NUMBERS:
            takes, gives = _TAKES.get(f.op, ([NUMBER] * len(of), NUMBER))
            if of != takes:
                raise Rejected("uses the name of a point or a cluster as a number", f)
            return _CLUSTER[f.value] if f.op is Head.LABEL else gives
        match f.op:
            case Head.EQUAL if _ordered(_common(f, *of)):
                return NUMBER
            case Head.IF if of[0] == NUMBER:
                return _common(f, *of[1:])
            case Head.TUPLE:
                return ("tuple", *of)
            case Head.GET if isinstance(of[0], tuple) and of[0][0] == "tuple" and f.value + 1 < len(of[0]):
                return of[0][f.value + 1]
            case Head.LIST | Head.JOIN:
                return ("row", _common(f, *of)) if f.op is Head.LIST else _common(f, ("row", None), *of)
            case Head.DISTINCT if _ordered((listed := _common(f, ("row", None), of[0]))[1]):
                return listed
            case Head.COUNT | Head.SOME:
                _common(f, ("row", None), of[0])
                return NUMBER
            case Head.SUM | Head.MEAN | Head.QUANTILE | Head.MIN | Head.MAX | Head.SORT:
                order, _ = _common(f, ("row", NUMBER), of[0])
                by_python = f.op in (Head.MIN, Head.MAX, Head.SORT) and f.value not in ("nan", "numpy")
                if (
                    by_python
                    and (order == "bag" or self._halved)
                    and self._element(f.args[0], where).undefined
                ):
                    raise Rejected("depends on the order of its values if one is NaN", f)
                return ("row", NUMBER) if f.op is Head.SORT else NUMBER
            case Head.AT | Head.SLICE | Head.REVERSE if _common(f, ("row", None), of[0])[0] == "row":
                _common(f, NUMBER, *of[1:])
                return of[0][1] if f.op is Head.AT and of[0] else of[0]
        raise Rejected("depends on the order of the points or of the clusters", f)
