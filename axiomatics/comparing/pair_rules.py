"""Formulas that only say which pairs of points the partitions may join, such as `refines` and `improves`."""

from itertools import product
from typing import Any, NamedTuple

from axiomatics.axioms.evaluation import evaluator
from axiomatics.axioms.terms import Op, Sort, Term, free_variables, subterms
from axiomatics.core.partitions import Partition

_LOGIC = (Op.NOT, Op.AND, Op.OR, Op.IMPLIES, Op.NAMED, Op.CONST, Op.VAR, Op.TOGETHER)
_NO_INDEX: Any = None


class PairRule(NamedTuple):
    """No pair of points fits a banned pattern, which says of each partition whether it joins the pair."""

    partitions: tuple[Term, ...]
    banned: tuple[tuple[bool, ...], ...]


def pair_rule(formula: Term) -> PairRule | None:
    """The formula as a rule about pairs, if it is one. The two agree from two points on."""
    variables = tuple(sorted(free_variables(formula), key=lambda variable: variable.value))
    if any(variable.sort is not Sort.PARTITION for variable in variables) or not _is_about_pairs(formula):
        return None
    # It looks at two points at a time, so it holds exactly if it holds on each two of them.
    holds = evaluator(formula, 2, _NO_INDEX)
    banned = (
        pattern
        for pattern in product((False, True), repeat=len(variables))
        if not holds({variable: Partition((True, joined)) for variable, joined in zip(variables, pattern)})
    )
    return PairRule(variables, tuple(banned))


def _is_about_pairs(formula: Term) -> bool:
    if formula.op is Op.EQ:
        return all(arg.op is Op.VAR for arg in formula.args)
    if formula.op is not Op.FORALL or [variable.sort for variable in formula.value] != [Sort.POINT] * 2:
        return False
    return all(
        term.op in _LOGIC or (term.op is Op.EQ and term.args[0].sort is Sort.POINT)
        for term in subterms(formula.args[0])
    )
