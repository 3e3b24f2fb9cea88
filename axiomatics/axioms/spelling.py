"""Formula trees as text."""

from axiomatics.axioms.terms import Sort, Term

_INFIX = {
    "implies": (" → ", 1),
    "or": (" ∨ ", 2),
    "and": (" ∧ ", 3),
    "eq": (" = ", 4),
    "lt": (" < ", 4),
    "le": (" ≤ ", 4),
    "member": (" ∈ ", 4),
    "add": (" + ", 5),
    "sub": (" − ", 5),
    "mul": ("·", 6),
    "scaled": ("·", 6),
}
_CALLED = {"output": "f", "score": "m"}


def spell(term: Term, context: int = 0) -> str:
    """The term in mathematical notation, bracketed if it binds more loosely than its context."""
    op, args = term.op, term.args
    if op in ("var", "const"):
        return str(term.value)
    if op == "named":
        return f"{term.value}({', '.join(map(spell, args[1:]))})"
    if op == "at":
        return f"{spell(args[0], 7)}({spell(args[1])}, {spell(args[2])})"
    if op in ("forall", "exists"):
        names = ", ".join(f"{v.value} > 0" if v.sort is Sort.POSITIVE else v.value for v in term.value)
        text, level = f"{'∀' if op == 'forall' else '∃'} {names}: {spell(args[0])}", 0
    elif op == "not" and args[0].op == "eq":
        text, level = " ≠ ".join(spell(arg, 5) for arg in args[0].args), 4
    elif op == "not":
        return "¬" + spell(args[0], 7)
    elif op in _INFIX:
        sign, level = _INFIX[op]
        text = sign.join(spell(arg, level + 1) for arg in args)
    else:
        name = _CALLED.get(op, op)
        return f"{name}({', '.join(map(spell, args))})" if args else name
    return f"({text})" if level < context else text
