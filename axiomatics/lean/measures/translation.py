"""From the formula that was read from a measure's code to its typed form.

This must keep the formula's value wherever it has one. An export tests that on an example.
"""

from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import partial, reduce
from typing import Any

from axiomatics.derivations.formula import (
    CHOICES,
    CLUSTERS,
    EMPTY,
    INFINITY,
    NONE,
    ONE,
    POINTS,
    ZERO,
    Formula,
    Head,
    conjuncts,
    number,
    opened,
    parts,
)  # fmt: skip
from axiomatics.lean.developments import NotExportable
from axiomatics.lean.measures.nodes import NUMBER, TRUTH, WHOLE, Phrase, Type, Word, has_numbers
from axiomatics.lean.measures.types import (
    CONDITIONS,
    Typing,
    element,
    is_whole_quotient,
    settled,
    unsupported,
    widest,
)  # fmt: skip

NUMBERS, WHOLES = ("list", NUMBER), ("list", WHOLE)
_ARITHMETIC = {Head.ADD: Word.ADD, Head.SUB: Word.SUB, Head.MUL: Word.MUL, Head.DIV: Word.DIV}
_COMPARISONS = {
    Head.LESS: (Word.LESS, Word.LESS),
    Head.AT_MOST: (Word.AT_MOST, Word.NUMBER_AT_MOST),
    Head.EQUAL: (Word.EQUAL, Word.NUMBER_EQUAL),
}
_EXTREMES = {
    Head.MIN: (Word.LESSER, Word.LEAST), Head.ARGMIN: (Word.LESSER, Word.LEAST),
    Head.MAX: (Word.GREATER, Word.GREATEST), Head.ARGMAX: (Word.GREATER, Word.GREATEST),
}  # fmt: skip
_OF_WHOLES = {Head.SUM: Word.WHOLE_SUM, Head.MIN: Word.WHOLE_LEAST, Head.MAX: Word.WHOLE_GREATEST}
#: The operators that pass on a value that was made elsewhere.
_CHOSEN = (Head.IF, Head.AT, Head.GET, Head.VARIABLE, Head.FOLD)
#: Twice the exponents that are written out as products.
_HALVES = range(1, 17)


def translated(formula: Formula) -> Phrase:
    """The score as a number. None becomes NaN, and a formula that could tell the two apart is refused."""
    has_none = any(NONE in f.args and f.op not in (Head.SLICE, Head.EQUAL) for f in parts(formula))
    return _Translation(has_none).value(formula, NUMBER)


class _Translation:
    def __init__(self, has_none: bool) -> None:
        self.typing, self.has_none = Typing(), has_none
        self._nodes: dict[Any, Phrase] = {}
        self._done: dict[tuple[Formula, Type], Phrase] = {}
        self._variables: dict[Formula, Phrase] = {}

    def make(self, word: Word, of: Type, *args: Phrase, value: Any = None) -> Phrase:
        return self._nodes.setdefault((word, of, args, value), Phrase(word, of, args, value))

    def constant(self, x: Fraction | int, of: Type = WHOLE) -> Phrase:
        if x.denominator != 1:
            return self.make(
                Word.DIV, NUMBER, *(self.constant(part, NUMBER) for part in x.as_integer_ratio())
            )
        return self.widened(self.make(Word.CONSTANT, WHOLE, value=int(x)), of)

    def branch(self, test: Formula, then: Callable[[], Phrase], otherwise: Callable[[], Phrase]) -> Phrase:
        """The conditions that stay are tested first, so that proofs can use them for the others."""
        if test.op is Head.EQUAL and NONE in test.args and not all(map(self._may_be_none, test.args)):
            return otherwise()
        a, b = then(), otherwise()
        for moving in (True, False):
            if some := [self.condition(c) for c in conjuncts(test) if self._moves(c) == moving]:
                a = self.make(Word.IF, b.type, self._connected(Word.AND, *some), a, b)
        return a

    def _connected(self, word: Word, *conditions: Phrase) -> Phrase:
        return reduce(lambda rest, c: self.make(word, TRUTH, c, rest), conditions[::-1])

    def _may_be_none(self, f: Formula) -> bool:
        return f is NONE or (self.has_none and f.op in _CHOSEN and self.typing.of(f) == NUMBER)

    def widened(self, node: Phrase, wanted: Type) -> Phrase:
        if node.type == wanted:
            return node
        if (node.type, wanted) == (WHOLE, NUMBER):
            return self.make(Word.FROM_WHOLE, NUMBER, node)
        if (
            isinstance(node.type, tuple)
            and isinstance(wanted, tuple)
            and node.type[0] == wanted[0] == "tuple"
        ):
            return self._tuple([self.widened(self._field(node, p), of) for p, of in enumerate(wanted[1:])])
        if isinstance(node.type, tuple) and isinstance(wanted, tuple) and node.type[0] == wanted[0]:
            x = Phrase(
                Word.VARIABLE, node.type[1], value="x", paired=not node.still or has_numbers(node.type)
            )
            return self.make(
                Word.FOR, wanted, node, self.make(Word.LIST, wanted, self.widened(x, wanted[1])), value=x
            )
        raise NotExportable("its formula takes a position from a number that is not known to be whole")

    def value(self, f: Formula, wanted: Type = None) -> Phrase:
        wanted = settled(wanted or self.typing.of(f))
        if (f, wanted) not in self._done:
            found = self._structure(f, wanted) or self._list(f, wanted) or self._number(f, wanted)
            self._done[f, wanted] = self.widened(found, wanted)
        return self._done[f, wanted]

    def _moves(self, f: Formula) -> bool:
        paired = any(self._variables[x].paired for x in f.free if x in self._variables)
        return paired or any(part.op in (Head.DISTANCE, Head.COORDINATE) for part in parts(f))

    def _bound(self, x: Formula, paired: bool, letter: str) -> Phrase:
        of = settled(self.typing.of(x))
        return self._variables.setdefault(
            x, Phrase(Word.VARIABLE, of, value=letter, paired=paired or has_numbers(of))
        )

    def _member(self, loop: Formula) -> tuple[Phrase, Phrase]:
        """The list that a loop runs over, and its variable."""
        items, letter = (
            self.value(loop.args[0]),
            {POINTS: "i", CLUSTERS: "c", CHOICES: "g"}.get(loop.args[0], "x"),
        )
        return items, self._bound(self.typing.member(loop), not items.still, letter)

    def _tuple(self, fields: Sequence[Phrase]) -> Phrase:
        """Pairs within pairs. Lean has no tuple of one field, so that is written as a pair with 0."""
        of = ("tuple", *(field.type for field in fields))
        if len(fields) < 2:
            return self.make(Word.PAIR, of, *fields, *[self.constant(0)] * (2 - len(fields)))
        return self.make(Word.PAIR, of, fields[0], self._tuple(fields[1:]) if fields[2:] else fields[1])

    def _field(self, whole: Phrase, place: int) -> Phrase:
        fields = whole.type[1:]
        of = fields[0] if place == 0 else ("tuple", *fields[1:]) if fields[2:] else fields[1]
        if whole.word is Word.PAIR:
            half = whole.args[place > 0]
        else:
            half = self.make(Word.SECOND if place else Word.FIRST, of, whole)
        return self._field(half, place - 1) if place and fields[2:] else half

    def _filler(self, of: Type) -> Phrase:
        if not isinstance(of, tuple):
            return self.constant(0, of)
        return self.make(Word.LIST, of) if of[0] == "list" else self._tuple(list(map(self._filler, of[1:])))

    def _item(self, items: Phrase, place: Phrase) -> Phrase:
        return self.make(Word.ITEM, items.type[1], self._filler(items.type[1]), items, place)

    def _structure(self, f: Formula, wanted: Type) -> Phrase | None:
        match f.op:
            case Head.VARIABLE:
                return self._variables[f]
            case Head.IF:
                return self.branch(f.args[0], *(partial(self.value, x, wanted) for x in f.args[1:]))
            case _ if f.op in CONDITIONS:
                return self.branch(f, *(partial(self.constant, x, wanted) for x in (1, 0)))
            case Head.TUPLE:
                return self._tuple(list(map(self.value, f.args, wanted[1:])))
            case Head.GET:
                return self._field(self.value(f.args[0]), f.value)
            case Head.AT | Head.PICK:
                return self._item(self.value(f.args[0]), self.value(f.args[1], WHOLE))
            case Head.FOLD:
                of, (items, x) = settled(self.typing.of(f)), self._member(f)
                state = self._bound(self.typing.variable(f, of), self._moves(f), "s")
                start, step = self.value(f.args[1], of), self.value(self.typing.step(f, of), of)
                return self.make(Word.FOLD, of, items, start, step, value=(state, x))
        return None

    def _list(self, f: Formula, wanted: Type) -> Phrase | None:
        args = f.args
        match f.op:
            case Head.LIST:
                return self.make(Word.LIST, wanted, *(self.value(x, wanted[1]) for x in args))
            case Head.JOIN:
                return reduce(
                    lambda a, b: self.make(Word.JOIN, wanted, a, b), (self.value(x, wanted) for x in args)
                )
            case Head.FOR:
                items, x = self._member(f)
                body = self.value(opened(args[1], self.typing.member(f)), wanted)
                return self.make(Word.FOR, wanted, items, body, value=x)
            case Head.RANGE:
                return self.make(Word.UPTO, WHOLES, self.value(args[0], WHOLE))
            case Head.CHOICES:
                return self.make(Word.CHOICES, ("list", WHOLES))
            case Head.REVERSE:
                return self.make(Word.REVERSE, wanted, self.value(args[0], wanted))
            case Head.SLICE:
                items = self.value(args[0], wanted)
                ends = self.constant(0), self.make(Word.COUNT, WHOLE, items)
                given = (end if x is NONE else self.value(x, WHOLE) for x, end in zip(args[1:], ends))
                return self.make(Word.SLICE, wanted, items, *given)
            case Head.DISTINCT if not has_numbers(self.typing.of(f)):
                return self.make(Word.DISTINCT, settled(self.typing.of(f)), self.value(args[0]))
            case Head.SORT:
                return self.make(Word.SORTED, NUMBERS, self.value(args[0], NUMBERS), value="other")
            case Head.ARGSORT:
                return self.make(Word.ARGSORTED, WHOLES, self.value(args[0], NUMBERS))
        return None

    def _number(self, f: Formula, wanted: Type) -> Phrase:
        args, own = f.args, self.typing.of(f)
        match f.op:
            case Head.NUMBER:
                return self.constant(f.value)
            case Head.NONE:
                return self.make(Word.NAN, NUMBER)
            case Head.N | Head.K | Head.DIMENSION | Head.INFINITY | Head.NAN:
                return self.make(Word[f.op.name], own)
            case Head.SUB if args == (ZERO, INFINITY):
                return self.make(Word.NEG_INFINITY, NUMBER)
            case Head.DISTANCE | Head.COORDINATE | Head.LABEL | Head.WRAP:
                return self.make(Word[f.op.name], own, *(self.value(x, WHOLE) for x in args))
            case _ if f.op in _ARITHMETIC:
                # Sums of whole numbers that never move stay whole, where their sign is easy to show.
                of = widest(own, wanted if f.op is Head.MUL or self._moves(f) else None)
                return self.make(_ARITHMETIC[f.op], of, *(self.value(x, of) for x in args))
            case Head.APPLY if is_whole_quotient(f, self.typing):
                return self.make(Word.DIV, WHOLE, *map(self.value, args[0].args))
            case Head.APPLY if f.value in ("exp", "log"):
                return self.make(Word[f.value.upper()], NUMBER, self.value(args[0], NUMBER))
            case Head.APPLY if f.value == "tanh":
                grown = Formula(Head.APPLY, Formula(Head.MUL, number(2), args[0]), value="exp")
                share = Formula(Head.DIV, number(2), Formula(Head.ADD, grown, ONE))
                return self.value(Formula(Head.SUB, ONE, share), NUMBER)
            case Head.POWER if args[1].op is Head.NUMBER and abs(2 * args[1].value) in _HALVES:
                return self._power(self.value(args[0], widest(own, wanted)), args[1].value)
            case Head.ABS:
                x = self.value(args[0], NUMBER)
                return self.make(Word.GREATER, NUMBER, x, self.make(Word.NEG, NUMBER, x), value="nan")
            case Head.COUNT | Head.SUM if wanted == NUMBER and self._filter_moves(args[0]):
                return self._tally(args[0], f.op)
            case Head.COUNT:
                return self.make(Word.COUNT, WHOLE, self.value(args[0]))
            case Head.SUM | Head.MIN | Head.MAX if own == wanted == WHOLE:
                return self.make(_OF_WHOLES[f.op], WHOLE, self.value(args[0], WHOLES))
            case Head.SUM | Head.MEAN:
                return self.make(Word[f.op.name], NUMBER, self.value(args[0], NUMBERS))
            case Head.RANK if not has_numbers(self.typing.of(args[0])):
                items = self.value(args[0])
                return self.make(Word.RANK, WHOLE, items, self.value(args[1], items.type[1]))
            case _ if f.op in _EXTREMES and not isinstance(element(self.typing.of(args[0])), tuple):
                return self._extreme(f)
            case Head.QUANTILE:
                ratio = f"{f.value.numerator} {f.value.denominator}"
                return self.make(Word.QUANTILE, NUMBER, self.value(args[0], NUMBERS), value=ratio)
        raise unsupported(f)

    def _power(self, base: Phrase, exponent: Fraction) -> Phrase:
        if exponent.denominator == 2:
            base = self.make(Word.SQRT, NUMBER, base)
        power = reduce(lambda a, b: self.make(Word.MUL, base.type, a, b), [base] * abs(exponent.numerator))
        return power if exponent > 0 else self.make(Word.DIV, NUMBER, self.constant(1, NUMBER), power)

    def _extreme(self, f: Formula) -> Phrase:
        of_two, of_all = _EXTREMES[f.op]
        if f.op in (Head.MIN, Head.MAX) and f.args[0].op is Head.LIST and f.args[0].args:
            numbers = (self.value(x, NUMBER) for x in f.args[0].args)
            return reduce(lambda a, b: self.make(of_two, NUMBER, a, b, value=f.value), numbers)
        items = self.value(f.args[0], NUMBERS)
        best = self.make(of_all, NUMBER, items, value=f.value)
        return best if f.op in (Head.MIN, Head.MAX) else self.make(Word.POSITION, WHOLE, items, best)

    def _filter_moves(self, items: Formula) -> bool:
        """Whether the list can gain or lose elements from one run to the other."""
        if items.op is Head.FOR:
            self._member(items)
            return self._filter_moves(opened(items.args[1], self.typing.member(items)))
        if items.op is Head.IF and self._moves(items.args[0]):
            return True
        return items.op in (Head.IF, Head.JOIN) and any(
            map(self._filter_moves, items.args[items.op is Head.IF :])
        )

    def _tally(self, items: Formula, op: Head) -> Phrase:
        """The sum or the count of such a list, with a term 0 for each element that is left out."""
        if items.op is Head.FOR:
            over, x = self._member(items)
            term = self._tally(opened(items.args[1], self.typing.member(items)), op)
            return self.make(
                Word.SUM,
                NUMBER,
                self.make(Word.FOR, NUMBERS, over, self.make(Word.LIST, NUMBERS, term), value=x),
            )
        if items.op is Head.IF:
            return self.branch(items.args[0], *(partial(self._tally, x, op) for x in items.args[1:]))
        if items.op is Head.JOIN:
            return reduce(
                lambda a, b: self.make(Word.ADD, NUMBER, a, b), (self._tally(x, op) for x in items.args)
            )
        if items is EMPTY or (items.op is Head.LIST and op is Head.COUNT):
            return self.constant(len(items.args), NUMBER)
        return self.value(
            items.args[0] if items.op is Head.LIST and not items.args[1:] else Formula(op, items), NUMBER
        )

    def condition(self, f: Formula) -> Phrase:
        both = self._connected

        def denied(c: Phrase) -> Phrase:
            return self.make(Word.NOT, TRUTH, c)

        match f.op:
            case Head.TRUE | Head.FALSE | Head.AND | Head.OR if not f.args:
                true = self.make(Word.TRUE, TRUTH)
                return true if f.op in (Head.TRUE, Head.AND) else denied(true)
            case Head.NOT:
                return denied(self.condition(f.args[0]))
            case Head.AND | Head.OR:
                return both(Word[f.op.name], *map(self.condition, f.args))
            case Head.IF:
                c, then, otherwise = map(self.condition, f.args)
                return both(Word.OR, both(Word.AND, c, then), both(Word.AND, denied(c), otherwise))
            case Head.SOME:
                return self._compared(Head.LESS, ZERO, Formula(Head.COUNT, *f.args))
            case Head.EQUAL if all(map(self._may_be_none, f.args)):
                raise NotExportable(
                    "its formula asks whether a value is None, which the export writes as NaN"
                )
            case Head.EQUAL if f.args[0] is f.args[1] and self.typing.of(f.args[0]) == NUMBER:
                return denied(self.make(Word.IS_NAN, TRUTH, self.value(f.args[0])))
            case _ if f.op in _COMPARISONS:
                return self._compared(f.op, *f.args)
        return denied(self._compared(Head.EQUAL, f, ZERO))

    def _compared(self, op: Head, a: Formula, b: Formula) -> Phrase:
        of = settled(widest(self.typing.of(a), self.typing.of(b)))
        if isinstance(of, tuple) and (op is not Head.EQUAL or has_numbers(of)):
            raise NotExportable("its formula compares lists or tuples, for which the export has no words")
        of = NUMBER if self._tallies(a) or self._tallies(b) else of
        return self.make(_COMPARISONS[op][of == NUMBER], TRUTH, self.value(a, of), self.value(b, of))

    def _tallies(self, f: Formula) -> bool:
        if f.op in _ARITHMETIC:
            return any(map(self._tallies, f.args))
        if f.op is Head.COUNT:
            return self._filter_moves(f.args[0])
        return f.op is Head.SUM and self._moves(f)
