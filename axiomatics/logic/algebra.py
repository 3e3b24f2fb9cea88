"""Identities and inequalities that sympy decides for symbolic constants."""

from collections.abc import Hashable

import sympy

from axiomatics.axioms.language import implies
from axiomatics.axioms.terms import NUMBERS, Op, Sort, Term, structure
from axiomatics.kernel.proof_terms import all_of

_OPERATORS = {Op.ADD: sympy.Add, Op.MUL: sympy.Mul, Op.SUB: lambda x, y: x - y}


class _Expressions:
    """Numbers as sympy expressions. Whatever is not arithmetic becomes a symbol of its own."""

    def __init__(self) -> None:
        self.divisors: dict[Hashable, Term] = {}
        self._symbols: dict[Hashable, sympy.Expr] = {}
        self._pair, self._pairs = sympy.symbols("t N", integer=True, positive=True)

    def number(self, term: Term) -> sympy.Expr:
        args = term.args
        match term.op:
            case Op.CONST:
                return sympy.Rational(*term.value.as_integer_ratio())
            case Op.ADD | Op.SUB | Op.MUL:
                return _OPERATORS[term.op](*map(self.number, args))
            case Op.DIV:
                top, bottom = map(self.number, args)
                if not bottom.is_nonzero:
                    self.divisors[structure(args[1])] = args[1]
                return top / bottom
            case Op.CASES:
                holds = self._symbol(args[0])
                return holds * self.number(args[1]) + (1 - holds) * self.number(args[2])
            case Op.AT:
                return self._entry(args[0], self._symbol(args[1]), self._symbol(args[2]))
            case Op.PAIR_SUM:
                summand = self._entry(args[1], self._pair) * self._entry(args[0], self._pair) ** term.value
                return sympy.factor_terms(sympy.Sum(summand, (self._pair, 1, self._pairs)))
        return self._symbol(term)

    def _entry(self, table: Term, *place: sympy.Expr) -> sympy.Expr:
        """A distance, or for a partition 1 within clusters and 0 between them."""
        if table.op is Op.SCALED:
            return self.number(table.args[0]) * self._entry(table.args[1], *place)
        return sympy.Function(str(self._symbol(table)), real=True)(*place)

    def _symbol(self, term: Term) -> sympy.Expr:
        known = "positive" if term.op is Op.VAR and term.sort in (Sort.POSITIVE, Sort.COUNT) else "real"
        return self._symbols.setdefault(
            structure(term), sympy.Symbol(f"x{len(self._symbols)}", **{known: True})
        )

    def holds(self, formula: Term) -> bool:
        """True if sympy shows it wherever no divisor is zero. False means only that it does not."""
        if formula.op in (Op.AND, Op.NAMED, Op.IMPLIES):
            parts = {Op.AND: formula.args, Op.NAMED: formula.args[:1], Op.IMPLIES: formula.args[1:]}
            shown = [self.holds(part) for part in parts[formula.op]]  # All, to meet every divisor.
            return all(shown)
        if formula.op not in (Op.EQ, Op.LT, Op.LE) or formula.args[0].sort not in NUMBERS:
            return False
        gap = self.number(formula.args[1]) - self.number(formula.args[0])
        gap = sympy.factor(gap.xreplace({total: sympy.Dummy(real=True) for total in gap.atoms(sympy.Sum)}))
        return bool({Op.EQ: gap == 0, Op.LT: gap.is_positive, Op.LE: gap.is_nonnegative}[formula.op])


def simplify(claim: Term) -> tuple[Term, bool]:
    """A "for all" claim on condition that its divisors are not zero, and whether sympy shows that."""
    expressions = _Expressions()
    shown = expressions.holds(claim.args[0])
    if not expressions.divisors:
        return claim, shown
    condition = all_of(divisor != 0 for divisor in expressions.divisors.values())
    return Term(Op.FORALL, Sort.TRUTH, (implies(condition, claim.args[0]),), claim.value), shown
