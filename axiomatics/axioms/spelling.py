"""Formula trees as text."""

from typing import assert_never

from axiomatics.axioms.terms import Op, Sort, Term
from axiomatics.core.candidates import Candidate

_INFIX = {Op.IMPLIES: (" → ", 1), Op.OR: (" ∨ ", 2), Op.AND: (" ∧ ", 3), Op.EQ: (" = ", 4), Op.LT: (" < ", 4)}
_INFIX |= {Op.LE: (" ≤ ", 4), Op.MEMBER: (" ∈ ", 4), Op.ADD: (" + ", 5), Op.SUB: (" − ", 5)}
_INFIX |= {Op.MUL: ("·", 6), Op.SCALED: ("·", 6), Op.DIV: ("/", 6)}


def title(candidate: Candidate) -> str:
    chosen = ", ".join(f"{name}={value}" for name, value in candidate.chosen.items())
    return f"{candidate.name}[{chosen}]" if chosen else candidate.name


def written(term: Term, context: int = 0) -> str:
    """The term in mathematical notation, bracketed if it binds more loosely than its context."""
    text, level = _spelled(term)
    return f"({text})" if level < context else text


def _spelled(term: Term) -> tuple[str, int]:
    op, args = term.op, term.args

    def called(name: str, shown: tuple[Term, ...] = args) -> tuple[str, int]:
        return f"{name}({', '.join(map(written, shown))})" if shown else name, 7

    match op:
        case Op.CONST if term.sort is Sort.TRUTH:
            return called("true" if term.value else "contradiction")
        case Op.VAR | Op.CONST | Op.LITERAL | Op.TEXT:
            return called(
                f"[{term.value}]" if (op, term.sort) == (Op.LITERAL, Sort.PARTITION) else str(term.value)
            )
        case Op.NAMED:
            return called(term.value, args[1:])
        case Op.AT:
            return called(written(args[0], 7), args[1:])
        case Op.FORALL | Op.EXISTS:
            names = ", ".join(f"{v.value} > 0" if v.sort is Sort.POSITIVE else v.value for v in term.value)
            return f"{'∀' if op is Op.FORALL else '∃'} {names}: {written(args[0])}", 0
        case Op.NOT if args[0].op is Op.EQ:
            return " ≠ ".join(written(arg, 5) for arg in args[0].args), 4
        case Op.NOT:
            return "¬" + written(args[0], 7), 7
        case Op.AND if [arg.op for arg in args] == [Op.IMPLIES] * 2 and _mirrored(*args):
            return " ↔ ".join(written(side, 2) for side in args[0].args), 1
        case (
            Op.IMPLIES
            | Op.OR
            | Op.AND
            | Op.EQ
            | Op.LT
            | Op.LE
            | Op.MEMBER
            | Op.ADD
            | Op.SUB
            | Op.MUL
            | Op.SCALED
            | Op.DIV
        ):
            sign, level = _INFIX[op]
            return sign.join(written(arg, level + 1) for arg in args), level
        case Op.CASES:
            return f"{written(args[1])} if {written(args[0], 3)}, else {written(args[2])}", 2
        case Op.PAIR_SUM:
            return called(f"Φ{'' if term.value == 1 else term.value}")
        case Op.APPLY:
            return called(term.value.name)
        case Op.OUTPUT | Op.SCORE:
            return called(title(term.value) if term.value else "f" if op is Op.OUTPUT else "m")
        case Op.TOGETHER | Op.SIZE | Op.RENAMED | Op.RESTRICTED | Op.K | Op.MERIT | Op.DEFINED:
            return called(op)
    assert_never(op)


def _mirrored(there: Term, back: Term) -> bool:
    return list(map(written, there.args)) == list(map(written, back.args))[::-1]
