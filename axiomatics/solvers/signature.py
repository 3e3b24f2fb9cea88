"""SMT-LIB text: connectives that fold constants, and the symbols that one file declares."""

import re
import unicodedata
from collections.abc import Hashable, Iterable, Sequence
from fractions import Fraction

from axiomatics.core.verdicts import FORMAT

_NUMERAL = re.compile(r"[-/() .0-9]+")


def _joined(op: str, unit: str, zero: str, parts: Iterable[str]) -> str:
    kept = dict.fromkeys(parts)
    kept.pop(unit, None)
    if zero in kept:
        return zero
    return f"({op} {' '.join(kept)})" if len(kept) > 1 else next(iter(kept), unit)


def both(parts: Iterable[str]) -> str:
    return _joined("and", "true", "false", parts)


def either(parts: Iterable[str]) -> str:
    return _joined("or", "false", "true", parts)


def negation(text: str) -> str:
    if text.startswith("(not "):
        return text[5:-1]
    return "false" if text == "true" else "true" if text == "false" else f"(not {text})"


def equal(x: str, y: str) -> str:
    return "true" if x == y else f"(= {min(x, y)} {max(x, y)})"


def plus(parts: Iterable[str]) -> str:
    return f"(+ 0.0 {' '.join(parts)})"


def number(value: Fraction | int) -> str:
    top, bottom = value.as_integer_ratio()
    size = f"{abs(top)}.0" if bottom == 1 else f"(/ {abs(top)}.0 {bottom}.0)"
    return f"(- {size})" if top < 0 else size


def _letters(name: str) -> str:
    """A user's name as a plain symbol: α is alpha, and whatever could be syntax is dropped."""
    spelled = (c if c.isascii() else unicodedata.name(c, "_").split()[-1].lower() for c in name)
    return re.sub(r"^[^A-Za-z]*|[^A-Za-z0-9_]", "", "".join(spelled)) or "x"


def _comment(text: str) -> str:
    return "; " + "".join(c if c.isprintable() else " " for c in text)


class Signature:
    """The symbols of one file, and facts that hold of them by their meaning."""

    def __init__(self, opaque_products: bool = False) -> None:
        """With `opaque_products`, all that is known of a product is that equal factors give equal results."""
        self._opaque_products = opaque_products
        self._names: dict[Hashable, str] = {}
        self._sorts: dict[str, None] = {}
        self._declarations: list[str] = []
        self._points: list[str] = []
        self._linear = True
        self.facts: dict[str, None] = {}
        #: Every application of a declared symbol.
        self.applications: dict[str, None] = {}

    def call(self, key: Hashable, hint: str, sort: str, *args: tuple[str, str]) -> str:
        """Apply the symbol that `key` stands for to terms, each given with its sort."""
        sorts = tuple(sort for _, sort in args)
        if (name := self._names.get((key, sort, sorts))) is None:
            # The number keeps every name apart from all others, and from the words of SMT-LIB.
            name = self._names[key, sort, sorts] = f"{_letters(hint)}.{len(self._names)}"
            self._sorts.update(dict.fromkeys(s for s in (*sorts, sort) if s not in ("Bool", "Real")))
            self._declarations.append(f"(declare-fun {name} ({' '.join(sorts)}) {sort})")
        text = f"({name} {' '.join(arg for arg, _ in args)})" if args else name
        self.applications[text] = None
        return text

    def numbered_point(self, point: int, n: int) -> str:
        if not self._points:
            self._points = [self.call(("point", i), f"point{i}", "Point") for i in range(n)]
            self.state(f"(distinct {' '.join(self._points)})")
        return self._points[point]

    def operate(self, op: str, *args: str) -> str:
        if len(args) == 1:
            return args[0]
        if op == "/" or (op == "*" and sum(not _NUMERAL.fullmatch(arg) for arg in args) > 1):
            if self._opaque_products:
                return self.call(op, "times" if op == "*" else "over", "Real", *((x, "Real") for x in args))
            self._linear = False
        return f"({op} {' '.join(args)})"

    def state(self, fact: str) -> None:
        if fact != "true":
            self.facts[fact] = None

    def script(self, assertions: Sequence[tuple[str, str]]) -> str:
        """A whole file, from pairs of a comment and an assertion."""
        lines = [
            f"; An Axiomatics proof step, format {FORMAT}. The step is valid if this is unsat.",
            "(set-info :smt-lib-version 2.6)",
            f"(set-logic {'QF_UFLRA' if self._linear else 'QF_UFNRA'})",
            *(f"(declare-sort {sort} 0)" for sort in self._sorts),
            *self._declarations,
            *(f"{_comment(comment)}\n(assert {assertion})" for comment, assertion in assertions),
            "; What the symbols mean, and the instances of quantifiers over points",
            *(f"(assert {fact})" for fact in self.facts),
            "(check-sat)",
        ]
        return "\n".join(lines) + "\n"
