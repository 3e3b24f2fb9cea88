"""The signs that a number may have in two runs, and whether it may rise or fall between them.

This computes what `Course` does in `library/Lemmas/Directions.lean`, so that the export knows which proofs
Lean will accept. Lean computes it all again.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from enum import Enum
from itertools import product
from math import inf, isnan, nan

#: Whether a condition holds before and after.
Turns = frozenset[tuple[bool, bool]]


class Sign(Enum):
    """Named as in Lean. The value is a number of that sign."""

    negInfinity = -inf
    neg = -1.0
    zero = 0.0
    pos = 1.0
    infinity = inf
    nan = nan

    @classmethod
    def of(cls, x: float) -> "Sign":
        return cls.nan if isnan(x) else cls(x if abs(x) in (0, inf) else x / abs(x))

    def may_be_less(self, other: "Sign") -> bool:
        return self.value < other.value or self is other in (Sign.neg, Sign.pos)

    def plus(self, other: "Sign") -> list["Sign"]:
        if {self, other} == {Sign.neg, Sign.pos}:
            return [Sign.neg, Sign.zero, Sign.pos]
        return [Sign.of(self.value + other.value)]

    def lesser(self, other: "Sign", rule: str) -> "Sign":
        if Sign.nan not in (self, other):
            return Sign(min(self.value, other.value))
        return {"first": self, "last": other, "nan": Sign.nan, "other": other if self is Sign.nan else self}[
            rule
        ]


FINITE_SIGNS = frozenset([Sign.neg, Sign.zero, Sign.pos])
#: The signs of what each increasing function gives, where they are not that of its argument.
_CHANGED_SIGNS = {
    "sqrt": {Sign.negInfinity: [Sign.nan], Sign.neg: [Sign.nan]},
    "exp": {Sign.negInfinity: [Sign.zero], Sign.neg: [Sign.pos], Sign.zero: [Sign.pos]},
    "log": {
        Sign.negInfinity: [Sign.nan],
        Sign.neg: [Sign.nan],
        Sign.zero: [Sign.negInfinity],
        Sign.pos: [*FINITE_SIGNS],
    },
}


@dataclass(frozen=True)
class Course:
    signs: frozenset[tuple[Sign, Sign]]
    rises: bool = False
    falls: bool = False

    @classmethod
    def staying(cls, *signs: Sign) -> "Course":
        return cls(frozenset((sign, sign) for sign in signs))

    @property
    def listed(self) -> list[tuple[Sign, Sign]]:
        return [pair for pair in product(Sign, Sign) if pair in self.signs]

    def __str__(self) -> str:
        signs = ", ".join(f"(.{s.name}, .{t.name})" for s, t in self.listed)
        return f"⟨[{signs}], {str(self.rises).lower()}, {str(self.falls).lower()}⟩"

    def tidied(self) -> "Course":
        """Without the directions that the signs rule out."""
        rises = self.rises and any(s.may_be_less(t) for s, t in self.signs)
        return Course(self.signs, rises, self.falls and any(t.may_be_less(s) for s, t in self.signs))

    def __or__(self, other: "Course") -> "Course":
        a, b = self.tidied(), other.tidied()
        return Course(a.signs | b.signs, a.rises or b.rises, a.falls or b.falls)

    def may(self, side: int) -> bool:
        """Whether it may be positive (for 1) or negative (for -1) in either run."""
        return any(side * sign.value > 0 for pair in self.signs for sign in pair)

    @property
    def steady(self) -> bool:
        return all((s is Sign.nan) == (t is Sign.nan) for s, t in self.signs)

    def _mapped(self, op: Callable[[float], float]) -> frozenset[tuple[Sign, Sign]]:
        return frozenset((Sign.of(op(s.value)), Sign.of(op(t.value))) for s, t in self.signs)

    def _combined(
        self, other: "Course", op: Callable[[Sign, Sign], Iterable[Sign]]
    ) -> frozenset[tuple[Sign, Sign]]:
        pairs = product(self.signs, other.signs)
        return frozenset(pair for a, b in pairs for pair in product(op(a[0], b[0]), op(a[1], b[1])))

    def __neg__(self) -> "Course":
        return Course(self._mapped(lambda x: -x), self.falls, self.rises)

    def inverted(self) -> "Course":
        def crosses(run: int) -> bool:
            return any(pair[run].value < 0 and not pair[1 - run].value < 0 for pair in self.signs)

        signs = self._mapped(lambda x: 1 / x if x else inf)
        return Course(
            signs, self.falls or (self.rises and crosses(0)), self.rises or (self.falls and crosses(1))
        )

    def __add__(self, other: "Course") -> "Course":
        return Course(self._combined(other, Sign.plus), self.rises or other.rises, self.falls or other.falls)

    def __sub__(self, other: "Course") -> "Course":
        return self + -other

    def __mul__(self, other: "Course") -> "Course":
        def pulled(side: int) -> bool:
            pairs = (self, other), (other, self)
            return any((a.rises and b.may(side)) or (a.falls and b.may(-side)) for a, b in pairs)

        return Course(self._combined(other, lambda s, t: [Sign.of(s.value * t.value)]), pulled(1), pulled(-1))

    def __truediv__(self, other: "Course") -> "Course":
        return self * other.inverted()

    def lesser(self, other: "Course", rule: str) -> "Course":
        erratic = not (rule == "nan" or (self.steady and other.steady))
        signs = self._combined(other, lambda s, t: [s.lesser(t, rule)])
        return Course(signs, erratic or self.rises or other.rises, erratic or self.falls or other.falls)

    def greater(self, other: "Course", rule: str) -> "Course":
        return -(-self).lesser(-other, rule)

    def through(self, function: str) -> "Course":
        results = (
            product(*(_CHANGED_SIGNS[function].get(sign, [sign]) for sign in pair)) for pair in self.signs
        )
        return replace(self, signs=frozenset((s, t) for pairs in results for s, t in pairs))

    def closed(self, *steps: Callable[["Course", "Course"], "Course"]) -> "Course":
        """The least course that holds this one, and that each step keeps."""
        wider = self
        for step in steps:
            wider |= step(self, self)
        return self if wider == self else wider.closed(*steps)

    def branch(self, other: "Course", turn: tuple[bool, bool]) -> "Course":
        """Of a number that follows this course where a condition holds, and else the other."""
        before, after = (self if holds else other for holds in turn)
        if turn[0] == turn[1]:
            return before
        return Course(frozenset((a[0], b[1]) for a in before.signs for b in after.signs), True, True)

    def less(self, other: "Course") -> Turns:
        def truths(s: Sign, t: Sign) -> list[bool]:
            return [True] * s.may_be_less(t) + [False] * (not s.value < t.value)

        def possible(turn: tuple[bool, ...], a: tuple[Sign, Sign], b: tuple[Sign, Sign]) -> bool:
            if turn == (True, False):
                return self.rises or other.falls or Sign.nan in (a[1], b[1])
            return turn[0] == turn[1] or self.falls or other.rises or Sign.nan in (a[0], b[0])

        return frozenset(
            turn
            for a, b in product(self.signs, other.signs)
            for turn in product(truths(a[0], b[0]), truths(a[1], b[1]))
            if possible(turn, a, b)
        )

    def is_nan(self) -> Turns:
        return frozenset((s is Sign.nan, t is Sign.nan) for s, t in self.signs)

    def only(self, pair: tuple[Sign, Sign]) -> "Course":
        return replace(self, signs=frozenset([pair]))


NATURAL = Course.staying(Sign.zero, Sign.pos)
