"""Formulas without quantifiers: linear arithmetic, equality, and symbols of which nothing else is known.

z3 and Lean's `grind` both decide these. Each can also be written in full, with what its symbols stand for.
"""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from axiomatics.axioms.terms import Op, Sort
from axiomatics.lean.developments import atom
from axiomatics.lean.scripts.notation import numeral
from axiomatics.solvers.signature import number

#: An operator, an `Opaque` symbol or a Fraction, and then its arguments.
Ground = tuple[Any, ...]

_LEAN = {
    Op.AND: "∧", Op.OR: "∨", Op.IMPLIES: "→", Op.EQ: "=", Op.LT: "<", Op.LE: "≤", Op.ADD: "+", Op.SUB: "-",
    Op.MUL: "*", Op.DIV: "/",
}  # fmt: skip
_SMT = {**_LEAN, Op.AND: "and", Op.OR: "or", Op.IMPLIES: "=>", Op.LE: "<=", Op.NOT: "not"}
_SMT_SORTS = {Sort.TRUTH: "Bool", Sort.REAL: "Real"}


@dataclass(frozen=True, eq=False)
class Opaque:
    """A symbol. Formulas are hashed very often, so each symbol is made once and is known by its identity."""

    #: What it stands for in Lean, with {0}, {1}, ... for its arguments.
    template: str
    arguments: tuple[Sort, ...]
    result: Sort

    @property
    def meaning(self) -> str:
        names = [f"arg{place}" for place in range(len(self.arguments))]
        text = self.template.format(*names)
        return f"fun {' '.join(names)} => {text}" if names else text


TIMES = Opaque("{0} * {1}", (Sort.REAL, Sort.REAL), Sort.REAL)
OVER = Opaque("{0} / {1}", (Sort.REAL, Sort.REAL), Sort.REAL)
ZERO: Ground = (Fraction(0),)
ONE: Ground = (Fraction(1),)


def is_numeral(x: Ground) -> bool:
    return isinstance(x[0], Fraction)


def product(x: Ground, y: Ground) -> Ground:
    return Op.MUL if is_numeral(x) or is_numeral(y) else TIMES, x, y


def implies(*chain: Ground) -> Ground:
    return (Op.IMPLIES, chain[0], implies(*chain[1:])) if chain[1:] else chain[0]


def pieces(*formulas: Ground) -> Iterator[Ground]:
    """Each distinct part once."""
    seen, waiting = set(), list(formulas[::-1])
    while waiting:
        if (part := waiting.pop()) not in seen:
            seen.add(part)
            yield part
            waiting += part[:0:-1]


def symbols(formulas: Iterable[Ground]) -> list[Opaque]:
    return list(dict.fromkeys(part[0] for part in pieces(*formulas) if isinstance(part[0], Opaque)))


def sorts_of(used: Iterable[Opaque]) -> list[Sort]:
    """The sorts of which nothing is known."""
    every = (sort for symbol in used for sort in (*symbol.arguments, symbol.result))
    return [sort for sort in dict.fromkeys(every) if sort not in _SMT_SORTS]


def in_lean(x: Ground, template: Callable[[Opaque], str] = lambda symbol: symbol.template) -> str:
    head, args = x[0], [atom(in_lean(part, template)) for part in x[1:]]
    if isinstance(head, Opaque):
        return template(head).format(*args)
    if isinstance(head, Fraction):
        return numeral(head)
    if head is Op.NOT:
        return f"¬ {args[0]}"
    return f" {_LEAN[head]} ".join(args) or str(head is Op.AND)


def in_smtlib(formulas: list[Ground]) -> tuple[str, list[str]]:
    """The declarations that the formulas need, and each of them."""
    names = {symbol: f"s{place}" for place, symbol in enumerate(symbols(formulas))}
    written: dict[Ground, str] = {}

    def text(x: Ground) -> str:
        if x not in written:
            if is_numeral(x):
                written[x] = number(x[0])
            elif len(x) > 1:
                written[x] = f"({names.get(x[0]) or _SMT[x[0]]} {' '.join(map(text, x[1:]))})"
            else:
                written[x] = names.get(x[0]) or str(x[0] is Op.AND).lower()
        return written[x]

    def sort_name(sort: Sort) -> str:
        return _SMT_SORTS.get(sort, sort.name)

    declarations = [f"(declare-sort {sort.name} 0)" for sort in sorts_of(names)] + [
        f"(declare-fun {name} ({' '.join(map(sort_name, symbol.arguments))}) {sort_name(symbol.result)})"
        for symbol, name in names.items()
    ]
    return " ".join(declarations), list(map(text, formulas))
