"""Dropping the guards that no valid input reaches, such as `if diameter == 0`."""

from axiomatics.all_n.reader import building as b
from axiomatics.derivations.directions import Situation, Tracking
from axiomatics.derivations.entailment import not_
from axiomatics.derivations.formula import Formula, Head, bind, opened
from axiomatics.derivations.intervals import only
from axiomatics.derivations.steps import Rejected


def without_dead_branches(formula: Formula) -> Formula:
    tracking = Tracking({})

    def visit(f: Formula, where: Situation) -> Formula:
        if f.op is Head.IF:
            c, then, otherwise = f.args
            truth = tracking.infer(c, where).claim.span
            if truth in (only(0), only(1)):
                return visit(then if truth == only(1) else otherwise, where)
            return Formula(f.op, c, visit(then, where.given(c)), visit(otherwise, where.given(not_(c))))
        if f.op is Head.FOR and (element := tracking.infer(f.args[0], where).claim.element):
            x, inner = where.entering(f.args[0], element)
            return Formula(f.op, f.args[0], bind(x, visit(opened(f.args[1], x), inner)))
        if f.op in (Head.VARIABLE, Head.FOR, Head.FOLD, Head.WHILE):
            return f
        if (f, where) not in done:
            done[f, where] = Formula(f.op, *[visit(part, where) for part in f.args], value=f.value)
        return done[f, where]

    done: dict[tuple[Formula, Situation], Formula] = {}
    try:
        pruned = visit(formula, Situation())
    except Rejected:
        return formula
    return formula if pruned is formula else b.rewritten(pruned, lambda f: f)
