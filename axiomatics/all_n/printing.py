"""Formulas as mathematics, in plain text and in LaTeX, with the long parts set out as definitions."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping
from decimal import Context
from functools import lru_cache, reduce
from itertools import count

from axiomatics.all_n.reader.building import cluster_of
from axiomatics.core.results import Maths
from axiomatics.derivations.formula import (
    CHOICES,
    CLUSTERS,
    EMPTY,
    NONE,
    ONE,
    POINTS,
    ZERO,
    Formula,
    Head,
    N,
    bind,
    conjuncts,
    opened,
    parts,
    variable,
)

#: The letter of each opened variable.
Letters = Mapping[Formula, str]

_LONGEST_IN_LINE = 52
_ALPHABETS = {POINTS: "ijlpqr", CLUSTERS: "ABEF", CHOICES: "gh", NONE: "stu"}
_SIGNS = {
    "∈": r"\in ", "∉": r"\notin ", "≤": r"\le ", "≠": r"\ne ", "∼": r"\sim ", "≁": r"\nsim ", "·": r"\cdot ",
    "−": "-", "∞": r"\infty ", "⊎": r"\uplus ", "{": r"\{", "}": r"\}", "←": r"\leftarrow ", "…": r"\dots ",
    "α": r"\alpha ", "′": "'",
}  # fmt: skip
_SUM, _PRODUCT, _POWER, _ATOM = 3, 4, 5, 6
#: For each operator, its template, and how tightly it binds. A part stands where its number does.
_TEMPLATES: dict[Head, tuple[str, int]] = {
    Head.INFINITY: ("∞", _ATOM), Head.NAN: ("NaN", _ATOM), Head.NONE: ("undefined", _ATOM),
    Head.TRUE: ("true", _ATOM), Head.FALSE: ("false", _ATOM),
    Head.N: ("n", _ATOM), Head.K: ("k", _ATOM), Head.DIMENSION: ("dim", _ATOM),
    Head.DISTANCE: ("d(#0, #1)", _ATOM), Head.COORDINATE: ("X(#0, #1)", _ATOM), Head.LABEL: ("C(#0)", _ATOM),
    Head.CHOICES: ("representatives(C)", _ATOM), Head.PICK: ("#0(#1)", _ATOM),
    Head.PARTITIONS: ("partitions(#0, #1)", _ATOM), Head.ABS: ("|#0|", _ATOM),
    Head.WRAP: ("int64(#0)", _ATOM), Head.RANGE: ("range(#0)", _ATOM), Head.AT: ("#0[#1]", _ATOM),
    Head.RANK: ("place(#1, #0)", _ATOM),
    Head.SOME: ("nonempty #0", _POWER), Head.IF: ("#1 if #0 else #2", 0), Head.NOT: ("not #0", 2),
    Head.LESS: ("#0 < #1", 2), Head.AT_MOST: ("#0 ≤ #1", 2), Head.EQUAL: ("#0 = #1", 2),
    Head.ADD: ("#0 + #1", _SUM), Head.SUB: ("#0 − #1", _SUM), Head.MUL: ("#0 · #1", _PRODUCT),
}  # fmt: skip
_JOINED = {Head.AND: (" and ", 1), Head.OR: (" or ", 1), Head.JOIN: (" ⊎ ", _SUM)}
_OF_LISTS = (
    Head.SUM, Head.MEAN, Head.COUNT, Head.MIN, Head.MAX, Head.ARGMIN, Head.ARGMAX, Head.QUANTILE, Head.SORT,
    Head.ARGSORT, Head.REVERSE, Head.DISTINCT,
)  # fmt: skip


def filled(template: str, *pieces: Maths) -> Maths:
    """The template with each #0, #1, ... replaced. Its words are set upright."""

    def latex(match: re.Match[str]) -> str:
        if match[1] or match[0] in _SIGNS:
            return pieces[int(match[1])].latex if match[1] else _SIGNS[match[0]]
        return rf"\mathrm{{{match[0].strip()}}}".join(
            r"\;" * (end == " ") for end in (match[0][0], match[0][-1])
        )

    plain = re.sub(r"#(\d+)", lambda match: pieces[int(match[1])].plain, template)
    return Maths(plain, re.sub(rf"#(\d+)|[{''.join(_SIGNS)}]| ?[A-Za-z]\w+ ?", latex, template))


def listing(pieces: Iterable[Maths], between: str = ", ") -> Maths:
    listed = list(pieces)
    return filled(between.join(f"#{place}" for place in range(len(listed))), *listed)


def symbol(name: str) -> Maths:
    """A user's name, which stays text whatever is in it."""
    if re.fullmatch(r"[A-Za-z]\d*", name):
        return Maths(name, name[0] + f"_{{{name[1:]}}}" * bool(name[1:]))
    return Maths(name, r"\mathit{" + re.sub(r"[^A-Za-z0-9-]", r"\\_", name).replace("-", r"\text{-}") + "}")


@lru_cache(1 << 12)
def skeleton(f: Formula) -> Formula:
    """The formula with its variables made alike, by which a part is traced back to the code."""
    if f.op in (Head.VARIABLE, Head.BOUND):
        return NONE
    return Formula(f.op, *map(skeleton, f.args), value=f.value)


def _closed(f: Formula) -> tuple[Formula, list[Formula]]:
    """The formula with its variables bound, so that their names do not matter, and those variables."""
    free = [x for x in parts(f) if x in f.free]
    return reduce(lambda body, x: bind(x, body), free, f), free


def lettered(letters: Letters, x: Formula) -> Letters:
    alphabet = _ALPHABETS.get(x.args[0], "xyzw")
    free = (f"{letter}{turn or ''}" for turn in count() for letter in alphabet)
    return {**letters, x: next(letter for letter in free if letter not in letters.values())}


class Printer:
    def __init__(self, names: Mapping[Formula, str]) -> None:
        """`names` says what the code calls some of the parts."""
        reserved = {*"".join(_ALPHABETS.values()), *"xyzwdnkCX_"}
        self._names: dict[Formula, str] = {}
        for f, name in names.items():
            if name not in reserved and any(
                x.op in (Head.DISTANCE, Head.COORDINATE, Head.COUNT) for x in parts(f)
            ):
                self._names.setdefault(_closed(f)[0], name)
        self._repeated: set[Formula] = set()
        self._defined: dict[Formula, str] = {}
        self.definitions: list[Maths] = []

    def lines(self, name: str, f: Formula, inputs: str) -> tuple[Maths, ...]:
        """The whole formula, and then each definition before those that it uses."""
        self.expect(f)
        whole = filled(f"#0({inputs}) = #1", symbol(name), self._written(f, {})[0])
        return whole, *reversed(self.definitions)

    def expect(self, formula: Formula) -> None:
        """Note the parts that this formula uses twice, which are worth a name."""
        uses = Counter(part for f in parts(formula) for part in f.args)
        self._repeated |= {part for part, times in uses.items() if times > 1}

    def text(self, f: Formula, letters: Letters, tightness: int = 0) -> Maths:
        """A part, or its name. It is put in brackets unless it binds at least so tightly."""
        key, free = _closed(f)
        if key not in self._defined:
            text, own = self._written(f, letters)
            gathers = f.op in (*_OF_LISTS, Head.FOLD, Head.WHILE) and f.args[0].op is not Head.LIST
            room = _LONGEST_IN_LINE * (2 if not gathers else 0.5 if f in self._repeated else 1)
            name = self._names.get(key) if len(text.plain) > 16 else None
            if not name and (len(text.plain) <= room or f.op is Head.FOR):
                return text if own >= tightness else filled("(#0)", text)
            options = (
                f"{name or 'T'}{turn}" if turn or not name else name for turn in count(0 if name else 1)
            )
            self._defined[key] = next(x for x in options if x not in self._defined.values())
            self.definitions.append(filled("#0 = #1", self._use(key, free, letters), text))
        return self._use(key, free, letters)

    def _use(self, key: Formula, free: list[Formula], letters: Letters) -> Maths:
        name = symbol(self._defined[key])
        return filled("#0(#1)", name, listing(symbol(letters[x]) for x in free)) if free else name

    def _written(self, f: Formula, letters: Letters) -> tuple[Maths, int]:
        def part(place: int, tightness: int = 0) -> Maths:
            return self.text(f.args[place], letters, tightness)

        if special := self._of_clusters(f, letters):
            return special
        match f.op:
            case Head.NUMBER:
                return filled(_decimal(f)), _SUM if f.value < 0 or "/" in _decimal(f) else _ATOM
            case Head.VARIABLE:
                return symbol(letters[f]), _ATOM
            case Head.DIV:
                plain = f"{part(0, _PRODUCT).plain} / {part(1, _POWER).plain}"
                return Maths(plain, rf"\frac{{{part(0).latex}}}{{{part(1).latex}}}"), _PRODUCT
            case Head.POWER if f.args[1].value == 0.5:
                return Maths(f"√{part(0, _ATOM).plain}", rf"\sqrt{{{part(0).latex}}}"), _POWER
            case Head.POWER:
                raised = "²" if f.args[1].value == 2 else f"^{part(1, _ATOM).plain}"
                return Maths(
                    part(0, _ATOM).plain + raised, f"{part(0, _ATOM).latex}^{{{part(1).latex}}}"
                ), _POWER
            case Head.SUB if f.args[0] is ZERO:
                return filled("−#0", part(1, _PRODUCT)), _SUM
            case Head.ADD if f.args[1].op is Head.NUMBER and f.args[1].value < 0:
                return filled(f"#0 − {_decimal(f.args[1])[1:]}", part(0, _SUM)), _SUM
            case Head.NOT if f.args[0].op is Head.EQUAL:
                return listing((self.text(x, letters, _SUM) for x in f.args[0].args), " ≠ "), 2
            case Head.APPLY | Head.GET:
                return filled(
                    f"{f.value}(#0)" if f.op is Head.APPLY else f"#0[{f.value}]",
                    part(0, _ATOM * (f.op is Head.GET)),
                ), _ATOM
            case Head.LIST | Head.TUPLE:
                return filled(
                    "{#0}" if f.op is Head.LIST else "(#0)", listing(map(part, range(len(f.args))))
                ), _ATOM
            case Head.FOR | Head.IF if f.op is Head.FOR or f.args[2] is EMPTY:
                return self._family(f, letters), _ATOM
            case Head.SLICE:
                ends = (filled("") if f.args[end] is NONE else part(end) for end in (1, 2))
                return filled("#0[#1:#2]", part(0, _ATOM), *ends), _ATOM
            case Head.FOLD | Head.WHILE:
                return self._loop(f, letters), _ATOM
        if f.op in _JOINED:
            between, own = _JOINED[f.op]
            return listing((part(place, own + 1) for place in range(len(f.args))), between), own
        if f.op in _OF_LISTS:
            word = (
                f.op.value
                if f.op is not Head.QUANTILE
                else "median"
                if f.value == 0.5
                else f"quantile({f.value})"
            )
            return filled(f"{word} #0", part(0, _ATOM)), _POWER
        template, own = _TEMPLATES[f.op]
        inner = (
            [0] * 3 if own == _ATOM else [own + (f.op not in (Head.ADD, Head.SUB, Head.MUL)), own + 1, own]
        )
        return filled(template, *map(part, range(len(f.args)), [_ATOM, 0] if f.op is Head.AT else inner)), own

    def _of_clusters(self, f: Formula, letters: Letters) -> tuple[Maths, int] | None:
        """A cluster is printed as the set of its members."""
        if cluster := cluster_of(f):
            return self.text(cluster, letters), _ATOM
        index = f.args[-1] if f.op in (Head.AT, Head.IF) else NONE
        if (f.op is Head.AT and f.args[0] is POINTS) or f.args == (
            Formula(Head.LESS, index, ZERO),
            Formula(Head.ADD, index, N),
            index,
        ):
            return self.text(
                index, letters, _ATOM
            ), _ATOM  # As in Python, a negative point counts from the end.
        if f is CLUSTERS or f is POINTS:
            return filled("C" if f is CLUSTERS else "points"), _ATOM
        if f.op is Head.COUNT and (cluster := cluster_of(f.args[0], ONE)):
            return filled("|#0|", self.text(cluster, letters)), _ATOM
        test = f.args[0] if f.op is Head.NOT else f
        if test.op is not Head.EQUAL or Head.LABEL not in (side.op for side in test.args):
            return None
        point, other = sorted(test.args, key=lambda side: side.op is not Head.LABEL)
        signs, other = ("∼≁", other.args[0]) if other.op is Head.LABEL else ("∈∉", other)
        ends = [self.text(point.args[0], letters), self.text(other, letters)]
        return filled(f"#0 {signs[test is not f]} #1", *(sorted(ends) if signs == "∼≁" else ends)), 2

    def _family(self, f: Formula, letters: Letters) -> Maths:
        clauses: list[Maths] = []
        bare: dict[Formula, Maths] = {}
        while f.op is Head.FOR or (f.op is Head.IF and f.args[2] is EMPTY):
            if f.op is Head.IF:
                clauses += [self.text(c, letters, 2) for c in conjuncts(f.args[0])]
                # A condition on a point says well enough that it is one.
                for named in ({x for x in c.free if x.args[0] is POINTS} for c in conjuncts(f.args[0])):
                    clauses = [x for x in clauses if not (named <= set(bare) and x in map(bare.get, named))]
                f = f.args[1]
                continue
            over, x = f.args[0], variable(f"printed {len(letters)}", f.args[0])
            source, letters, f = self.text(over, letters), lettered(letters, x), opened(f.args[1], x)
            clauses.append(filled("#0 ∈ #1", symbol(letters[x]), source))
            bare |= {x: clauses[-1]} if over is POINTS else {}
        single = f.op is Head.LIST and len(f.args) == 1
        term = self.text(f.args[0], letters) if single else filled("each of #0", self.text(f, letters, _ATOM))
        return filled("{#0 : #1}", term, listing(clauses))

    def _loop(self, f: Formula, letters: Letters) -> Maths:
        state, x = variable(f"state {len(letters)}"), variable(f"printed {len(letters)}", f.args[0])
        start, inner = self.text(f.args[f.op is Head.FOLD], letters), lettered(letters, state)
        if f.op is Head.WHILE:
            rounds, step = (
                filled("while #0", self.text(opened(f.args[1], state), inner)),
                opened(f.args[2], state),
            )
        else:
            inner, step = lettered(inner, x), opened(opened(f.args[2], state), x)
            rounds = filled("for #0 ∈ #1", symbol(inner[x]), self.text(f.args[0], letters))
        return filled(
            "loop(#0 ← #1; #2: #0 ← #3)", symbol(inner[state]), start, rounds, self.text(step, inner)
        )


def _decimal(f: Formula) -> str:
    """As a decimal if that is exact and no longer than a float's, and else as a fraction."""
    decimal = Context(17).divide(f.value.numerator, f.value.denominator).normalize()
    whole = f.value.denominator == 1 and abs(f.value) < 10**9
    return (f"{decimal:g}" if decimal == f.value and not whole else str(f.value)).replace("-", "−")
