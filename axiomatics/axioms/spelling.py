"""Formula trees as text, in which different formulas read differently.

Each bound variable is shown with its sort. A name that is already in use gets a prime. What a user defined
is spelt out after "where".
"""

import inspect
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from itertools import count, groupby
from pathlib import Path
from typing import Any, assert_never

from axiomatics.axioms import language
from axiomatics.axioms.language import Axiom, Definition
from axiomatics.axioms.registry import BUILT_IN
from axiomatics.axioms.terms import (
    BINDERS,
    OF_A_SUBJECT,
    SUBJECTS,
    Op,
    Sort,
    Term,
    free_variables,
    structure,
    substitute,
)
from axiomatics.core.candidates import Candidate
from axiomatics.core.errors import InputError

#: A text, and how tightly it binds.
Spelling = tuple[str, int]
_ATOM = 7

_INFIX = {Op.IMPLIES: (" → ", 1), Op.OR: (" ∨ ", 2), Op.AND: (" ∧ ", 3), Op.EQ: (" = ", 4)}
_INFIX |= {Op.LT: (" < ", 4), Op.LE: (" ≤ ", 4), Op.MEMBER: (" ∈ ", 4), Op.ADD: (" + ", 5)}
_INFIX |= {Op.SUB: (" − ", 5), Op.MUL: ("·", 6), Op.SCALED: ("·", 6), Op.DIV: (" / ", 6)}
_RANGES = {Sort.REAL: "∈ ℝ", Sort.POSITIVE: "> 0", Sort.COUNT: "∈ 1..n"}
_LETTERS = {Sort.FUNCTION: "f", Sort.MEASURE: "m"}
_BRACKETS = {Sort.RENAMING: "⟨⟩", Sort.SUBSET: "{}"}

_OWN: dict[Any, str] = {x: x.name for axioms in BUILT_IN.values() for x in axioms.values()}
_OWN |= {x.defines: x.defines.name for x in vars(language).values() if hasattr(x, "defines")}
_WORDS = {*_OWN.values(), "true", "contradiction", "together", "size", "renamed", "restricted"}
_WORDS |= {"merit", "defined", "grouped", "shuffled", "rank", "n", "Φ", "Σ"}


def title(candidate: Candidate) -> str:
    chosen = ", ".join(f"{name}={value}" for name, value in candidate.chosen.items())
    return f"{candidate.name}[{chosen}]" if chosen else candidate.name


def written(term: Term) -> str:
    """The term in mathematical notation, with the meaning of each name that is not built in."""
    return Notation().explained(term)


class Notation:
    """Writes the formulas of one proof, so that a name means the same in all of them."""

    def __init__(self, borrows_a_name: Callable[[Candidate], bool] = lambda candidate: False) -> None:
        """Code that borrows the name of a catalogue entry is not printed under that name."""
        self._borrows_a_name = borrows_a_name
        self._names: dict[Any, str] = {}
        self._patterns: dict[Hashable, tuple[tuple[Term, ...], Term] | None] = {}

    def __call__(self, term: Term) -> str:
        return self._text(term, {})

    def explained(self, term: Term) -> str:
        return self.glossed(self(term), term)

    def glossed(self, text: str, term: Term) -> str:
        """A text about the term, followed by the meanings of its names."""
        meanings = self.meanings([term])
        return f"{text}, where {'; '.join(meanings)}" if meanings else text

    def name(self, thing: Any) -> str:
        """The name of a free variable, candidate, symbol, definition or axiom, which nothing else has."""
        if thing in _OWN:
            return _OWN[thing]
        if thing not in self._names:
            taken = set(self._names.values())
            if isinstance(thing, Term):
                taken |= {"f", "m"} if thing.sort not in SUBJECTS else set()
                self._names[thing] = _unused(thing.value, taken)
            else:
                wanted = title(thing) if isinstance(thing, Candidate) else thing.name
                taken |= {wanted} if isinstance(thing, Candidate) and self._borrows_a_name(thing) else set()
                self._names[thing] = _unused(wanted, taken | {"f", "m", "k"}, "-[]=, /.|;<>")
        return self._names[thing]

    def release(self, variables: Iterable[Term]) -> None:
        """Let other variables have these names."""
        for variable in variables:
            self._names.pop(variable, None)

    def declared(self, variables: Sequence[Term], bound: Mapping[Term, str] | None = None) -> str:
        """As in `d, e ∈ distances, α > 0`."""
        groups = []
        for sort, group in groupby(variables, key=lambda x: x.sort):
            names = ", ".join(self._text(x, bound or {}) for x in group)
            groups.append(f"{names} {_RANGES.get(sort) or f'∈ {sort.name.lower()}s'}")
        return ", ".join(groups)

    def meanings(self, terms: Iterable[Term]) -> list[str]:
        """One clause for each name in these terms that is not built in, or is not what it seems."""
        clauses: dict[str, None] = {}
        waiting = [part for term in terms for part in self._visible(term)]
        for part in waiting:
            value = part.value
            if part.op is Op.APPLY:
                what = "property" if part.sort is Sort.TRUTH else "function"
                clauses[f"{self.name(value)} is any {what}"] = None
            elif isinstance(value, Candidate) and self.name(value) != title(value):
                clauses[f"{self.name(value)} is the code {_place(value)}"] = None
            elif part.op is Op.NAMED and value not in _OWN and (pattern := self._pattern(part)):
                formals, body = pattern
                bound = self._binding(formals, body, {})
                shown = _LETTERS[part.args[1].sort] if isinstance(value, Axiom) else ", ".join(bound.values())
                head = self.name(value) + f"({shown})" * bool(shown)
                if (clause := f"{head} means {self._text(body, bound, 1)}") not in clauses:
                    clauses[clause] = None
                    waiting += self._visible(body)
        return list(clauses)

    def _pattern(self, named: Term) -> tuple[tuple[Term, ...], Term] | None:
        """Variables and a formula in them of which the term is an instance. With none it has no name."""
        body, *shown = named.args
        if isinstance(named.value, Axiom):
            return None if named.value.strays else ((), named.value.formula)
        if not isinstance(named.value, Definition):
            return None
        key = (named.value, *(arg.sort for arg in shown))
        if key not in self._patterns:
            try:
                self._patterns[key] = named.value.pattern([arg.sort for arg in shown])
            except (InputError, TypeError):  # It does to its arguments what no variable allows.
                self._patterns[key] = None
        if (pattern := self._patterns[key]) is None or not free_variables(pattern[1]) <= set(pattern[0]):
            return None
        instance = substitute(pattern[1], dict(zip(pattern[0], shown)))
        return pattern if structure(instance) == structure(body) else None

    def _has_name(self, named: Term) -> bool:
        return named.value in _OWN or self._pattern(named) is not None

    def _visible(self, term: Term) -> Iterator[Term]:
        yield term
        args = term.args
        if term.op is Op.NAMED:
            args = args[1:] if self._has_name(term) else args[:1]
        for arg in args:
            yield from self._visible(arg)

    def _binding(self, variables: Sequence[Term], body: Term, bound: Mapping[Term, str]) -> dict[Term, str]:
        """Names for bound variables that hide nothing which the body mentions."""
        parts = list(self._visible(body))
        inner = {*variables, *bound, *(x for part in parts if part.op in BINDERS for x in part.value)}
        taken = set(bound.values())
        for part in parts:
            if part.op is Op.VAR and part not in inner:
                taken.add(self.name(part))
            elif part.op in (Op.APPLY, Op.NAMED) and not isinstance(part.value, str):
                taken.add(self.name(part.value))
            elif part.op in OF_A_SUBJECT or (part.op is Op.LITERAL and part.sort in SUBJECTS):
                taken |= {self.name(part.value)} if part.value else {"k"} if part.op is Op.K else {"f", "m"}
        names = dict(bound)
        for variable in variables:
            names[variable] = _unused(variable.value, taken)
            taken.add(names[variable])
        return names

    def _text(self, term: Term, bound: Mapping[Term, str], context: int = 0) -> str:
        text, level = self._spelled(term, bound)
        return f"({text})" if level < context else text

    def _spelled(self, term: Term, bound: Mapping[Term, str]) -> Spelling:
        op, args = term.op, term.args

        def text(part: Term, context: int = 0) -> str:
            return self._text(part, bound, context)

        def called(name: str, shown: Sequence[Term] = args, spelt_out: bool = False) -> Spelling:
            listed = ", ".join(map(operand if spelt_out else text, shown))
            return f"{name}({listed})" if shown else name, _ATOM

        def operand(part: Term, context: int = 0) -> str:
            """Where a number could stand as well, a numbered point says that it is one."""
            return "point " * (part.op is Op.LITERAL and part.sort is Sort.POINT) + text(part, context)

        match op:
            case Op.VAR:
                return called(bound.get(term) or self.name(term))
            case Op.CONST if term.sort is Sort.TRUTH:
                return called("true" if term.value else "contradiction")
            case Op.CONST:
                return str(term.value), _ATOM if term.value == int(term.value) else 6
            case Op.LITERAL:
                return called(self._literal(term))
            case Op.NAMED if not self._has_name(term):
                return self._spelled(args[0], bound)
            case Op.NAMED:
                axiom = isinstance(term.value, Axiom) and term.value in _OWN
                of_f = axiom and args[1].sort is Sort.FUNCTION and args[1].value is None
                return called(self.name(term.value), () if of_f else args[1:], spelt_out=True)
            case Op.FORALL | Op.EXISTS | Op.SUM:
                inner = self._binding(term.value, args[0], bound)
                names = self.declared(term.value, inner)
                if op is Op.SUM and len(term.value) == 2:
                    names = f"{{{', '.join(inner[x] for x in term.value)}}} ∈ pairs"
                sign = "∀" if op is Op.FORALL else "∃" if op is Op.EXISTS else "Σ"
                return f"{sign} {names}: {self._text(args[0], inner)}", 0
            case Op.NOT if args[0].op is Op.EQ:
                return " ≠ ".join(operand(arg, 5) for arg in args[0].args), 4
            case Op.NOT:
                return "¬" + text(args[0], _ATOM), _ATOM
            case Op.AND | Op.OR if len(args) < 2:
                return self._spelled(
                    args[0] if args else Term(Op.CONST, Sort.TRUTH, value=op is Op.AND), bound
                )
            case Op.AND if [arg.op for arg in args] == [Op.IMPLIES] * 2 and _mirrored(*args):
                return " ↔ ".join(text(side, 2) for side in args[0].args), 1
            case Op.IMPLIES | Op.OR | Op.AND | Op.EQ | Op.LT | Op.LE | Op.MEMBER:
                sign, level = _INFIX[op]
                return sign.join(operand(arg, level + 1) for arg in args), level
            case Op.SUB if args[0].op is Op.CONST and args[0].value == 0 and args[1].op is not Op.CONST:
                return "−" + text(args[1], 6), _INFIX[op][1]
            case Op.ADD | Op.SUB | Op.MUL | Op.SCALED | Op.DIV:
                sign, level = _INFIX[op]
                return text(args[0], level + (level == 6)) + sign + text(args[1], level + 1), level
            case Op.CASES:
                return f"{text(args[1], 3)} if {text(args[0], 3)}, else {text(args[2], 2)}", 2
            case Op.AT:
                return called(text(args[0], _ATOM), args[1:])
            case Op.PAIR_SUM:
                return called("Φ" if term.value == 1 else f"Φ^{term.value}")
            case Op.APPLY:
                return f"{self.name(term.value)}({', '.join(map(operand, args))})", _ATOM
            case Op.OF:
                return called(_member(text(args[0]), term.value), args[1:])
            case Op.SCORE if args[0].sort is not Sort.DISTANCE:
                return called("v")
            case Op.OUTPUT | Op.SCORE | Op.K | Op.MERIT | Op.DEFINED:
                plain = {Op.OUTPUT: "f", Op.SCORE: "m"}.get(op, op)
                return called(_member(self.name(term.value), op) if term.value else plain)
            case Op.TOGETHER | Op.SIZE | Op.RENAMED | Op.RESTRICTED | Op.RANK | Op.GROUPED | Op.SHUFFLED:
                return called(op)
        assert_never(op)

    def _literal(self, term: Term) -> str:
        if term.sort in SUBJECTS:
            return self.name(term.value) if term.value else _LETTERS[term.sort]
        if term.sort in _BRACKETS:
            return ", ".join(map(str, term.value)).join(_BRACKETS[term.sort])
        return f"[{term.value}]" if term.sort is Sort.PARTITION else str(term.value)


def _place(candidate: Candidate) -> str:
    code = getattr(inspect.unwrap(candidate.function), "__code__", None)
    return f"at {Path(code.co_filename).name}:{code.co_firstlineno}" if code else "that the script gives"


def _member(subject: str, op: Op) -> str:
    return subject if op in (Op.OUTPUT, Op.SCORE) else f"{subject}.{op}"


def _mirrored(there: Term, back: Term) -> bool:
    return list(map(structure, there.args)) == list(map(structure, back.args))[::-1]


def _unused(wanted: object, taken: set[str], signs: str = "") -> str:
    """A name that could be read as a number or a formula is quoted."""
    name = str(wanted)
    if not name.translate(dict.fromkeys(map(ord, "′" + signs))).isidentifier():
        name = repr(name)
    tried = (name + "′" * primes if primes < 3 else f"{name}_{primes}" for primes in count())
    return next(x for x in tried if x not in taken and x not in _WORDS)
