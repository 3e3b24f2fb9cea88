"""The sum of the m least, or the m greatest, of two lists together, where the first list has m elements."""

from itertools import permutations
from typing import NamedTuple

from axiomatics.derivations.formula import EMPTY, NONE, ONE, ZERO, Formula, Head


class TrimmedSum(NamedTuple):
    own: Formula
    others: Formula
    greatest: bool


def trimmed_sum(f: Formula) -> TrimmedSum | None:
    """What the formula is, provided that the first list is not empty."""
    if f.op is not Head.SUM or f.args[0].op is not Head.SLICE:
        return None
    ranked, start, stop = f.args[0].args
    turned = ranked.op is Head.REVERSE
    ranked = ranked.args[0] if turned else ranked
    if ranked.op is not Head.SORT or ranked.args[0].op is not Head.JOIN or len(ranked.args[0].args) != 2:
        return None
    for own, others in permutations(ranked.args[0].args):
        size = Formula(Head.COUNT, _ones(own))
        starts = Formula(Head.SUB, ZERO, size), Formula(Head.COUNT, _ones(others))
        ends = {(NONE, size): turned} | {(start, NONE): not turned for start in starts}
        if (start, stop) in ends:
            return TrimmedSum(own, others, ends[start, stop])
    return None


def _ones(items: Formula) -> Formula:
    """A list of the same length."""
    if items.op is Head.FOR:
        return Formula(Head.FOR, items.args[0], Formula(Head.BIND, _ones(items.args[1].args[0])))
    if items.op is Head.IF and items.args[2] is EMPTY:
        return Formula(Head.IF, items.args[0], _ones(items.args[1]), EMPTY)
    return Formula(Head.LIST, *[ONE] * len(items.args)) if items.op is Head.LIST else items
