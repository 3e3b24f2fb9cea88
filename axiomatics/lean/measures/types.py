"""The least type of each part of a formula. A truth value that is stored is the whole number 0 or 1."""

from axiomatics.derivations.formula import NONE, Formula, Head, opened, variable
from axiomatics.lean.developments import NotExportable
from axiomatics.lean.measures.nodes import NUMBER, WHOLE, Type

CONDITIONS = (
    Head.TRUE,
    Head.FALSE,
    Head.LESS,
    Head.AT_MOST,
    Head.EQUAL,
    Head.NOT,
    Head.AND,
    Head.OR,
    Head.SOME,
)
_WHOLES = (
    Head.N,
    Head.K,
    Head.DIMENSION,
    Head.WRAP,
    Head.LABEL,
    Head.PICK,
    Head.RANK,
    Head.COUNT,
    Head.ARGMIN,
    Head.ARGMAX,
    *CONDITIONS,
)
_LIKE_THE_FIRST = (Head.SLICE, Head.REVERSE, Head.DISTINCT)
_MOST_ROUNDS = 10


def widest(*types: Type) -> Type:
    known = list(dict.fromkeys(x for x in types if x is not None))
    if len(known) < 2:
        return known[0] if known else None
    if set(known) == {WHOLE, NUMBER}:
        return NUMBER
    if all(isinstance(x, tuple) for x in known) and len({(x[0], len(x)) for x in known}) == 1:
        return known[0][0], *(widest(*place) for place in list(zip(*known))[1:])
    raise NotExportable("its formula keeps values of different kinds in one place")


def settled(of: Type) -> Type:
    """With whole numbers as the elements of lists that are always empty."""
    return (of[0], *map(settled, of[1:])) if isinstance(of, tuple) else of or WHOLE


def element(of: Type) -> Type:
    return widest(of, ("list", None))[1]


class Typing:
    def __init__(self) -> None:
        self._types: dict[Formula, Type] = {}
        self._variables: dict[tuple[Formula, Type, str], Formula] = {}

    def variable(self, loop: Formula, of: Type, over: Formula = NONE) -> Formula:
        """One loop always gets the same variable, so that its parts are shared wherever it stands."""
        key = loop, of, "state" if over is NONE else "element"
        if key not in self._variables:
            self._variables[key] = variable(f"lean {len(self._variables)}", over)
            self._types[self._variables[key]] = of
        return self._variables[key]

    def member(self, loop: Formula) -> Formula:
        return self.variable(loop, settled(element(self.of(loop.args[0]))), loop.args[0])

    def step(self, loop: Formula, state: Type) -> Formula:
        return opened(opened(loop.args[2], self.variable(loop, state)), self.member(loop))

    def of(self, f: Formula) -> Type:
        if f not in self._types:
            self._types[f] = self._found(f)
        return self._types[f]

    def _found(self, f: Formula) -> Type:
        args = f.args
        match f.op:
            case Head.NUMBER:
                return WHOLE if f.value.denominator == 1 else NUMBER
            case _ if f.op in _WHOLES or is_whole_quotient(f, self):
                return WHOLE
            case Head.ADD | Head.SUB | Head.MUL | Head.JOIN:
                return widest(*map(self.of, args))
            case Head.MIN | Head.MAX | Head.SUM:
                return element(self.of(args[0])) or WHOLE
            case Head.POWER if args[1].op is Head.NUMBER and args[1].value.denominator == 1 <= args[1].value:
                return self.of(args[0])
            case Head.IF:
                return widest(*map(self.of, args[1:]))
            case Head.LIST:
                return "list", widest(*map(self.of, args))
            case Head.TUPLE:
                return "tuple", *map(self.of, args)
            case Head.GET:
                return (whole := self.of(args[0])) and whole[f.value + 1]
            case Head.RANGE | Head.ARGSORT:
                return "list", WHOLE
            case Head.CHOICES:
                return "list", ("list", WHOLE)
            case Head.SORT:
                return "list", NUMBER
            case Head.FOR:
                return self.of(opened(args[1], self.member(f)))
            case Head.AT:
                return element(self.of(args[0]))
            case _ if f.op in _LIKE_THE_FIRST:
                return self.of(args[0])
            case Head.FOLD:
                state = self.of(args[1])
                for _ in range(_MOST_ROUNDS):
                    if (wider := widest(state, self.of(self.step(f, state)))) == state:
                        return state
                    state = wider
                raise NotExportable("a variable of a loop in it keeps no type")
            case Head.WHILE | Head.PARTITIONS:
                raise unsupported(f)
        return NUMBER


def is_whole_quotient(f: Formula, typing: Typing) -> bool:
    """Whether it is `a // m`, for a whole number a and a positive constant m."""
    if f.op is not Head.APPLY or f.value != "floor" or f.args[0].op is not Head.DIV:
        return False
    top, bottom = f.args[0].args
    return bottom.op is Head.NUMBER and bottom.value > 0 and typing.of(top) == typing.of(bottom) == WHOLE


def unsupported(f: Formula) -> NotExportable:
    described = {
        Head.WHILE: "a while loop",
        Head.PARTITIONS: "a list of all partitions",
        Head.APPLY: f"the function {f.value}",
        Head.POWER: "a power other than 1/2, 1, 3/2, ..., 8 and their negatives",
    }
    what = described.get(f.op, f"'{f.op}' of such values")
    return NotExportable(f"its formula has {what}, for which the export has no words")
