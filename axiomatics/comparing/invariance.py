"""Showing from an index's code that it depends on the contingency table alone, at every n."""

from collections.abc import Hashable

from axiomatics.all_n.reader import read
from axiomatics.axioms import comparisons
from axiomatics.axioms.blocks import Block
from axiomatics.axioms.terms import structure
from axiomatics.core.candidates import Candidate
from axiomatics.core.errors import NoGeneralProof
from axiomatics.derivations.behaviours import Behaviour
from axiomatics.derivations.directions import Situation
from axiomatics.derivations.formula import ZERO, Formula, Head, N
from axiomatics.derivations.renaming import NUMBER, Renaming
from axiomatics.derivations.steps import Rejected
from axiomatics.replay.comparisons import claims

#: These are never NaN, and the others are not if their parts are finite. Anything else may be.
_NO_NAN = (
    Head.COUNT,
    Head.LESS,
    Head.AT_MOST,
    Head.EQUAL,
    Head.NOT,
    Head.AND,
    Head.OR,
    Head.SOME,
    Head.RANGE,
)
_KEEP_FINITE = (
    Head.NUMBER, Head.N, Head.K, Head.LABEL, Head.ADD, Head.SUB, Head.MUL, Head.ABS, Head.WRAP, Head.SUM,
    Head.MIN, Head.MAX, Head.IF, Head.FOR, Head.BIND, Head.BOUND, Head.VARIABLE, Head.LIST, Head.JOIN,
    Head.TUPLE, Head.GET, Head.DISTINCT, Head.SORT,
)  # fmt: skip


def meaning(block: Block) -> Hashable:
    """Two blocks have one meaning if they differ in names alone."""
    return tuple(variable.sort for variable in block.variables), structure(block.body, block.variables)


#: The two halves of isomorphism invariance: the names of the points do not matter, and nor do the labels.
IGNORES_NAMES = [meaning(block) for block in claims(comparisons.isomorphism_invariance.formula)]


class _TwoPartitions(Renaming):
    """The rules for signs assume one partition that is not trivial, so NaN is ruled out by form instead."""

    def _element(self, items: Formula, where: Situation) -> Behaviour:
        return Behaviour(undefined=_may_hold_nan(items))


def _may_hold_nan(f: Formula) -> bool:
    if f.op is Head.DIV and (f.args[1] is N or (f.args[1].op is Head.NUMBER and f.args[1] is not ZERO)):
        return _may_hold_nan(f.args[0])
    return f.op not in _NO_NAN and (f.op not in _KEEP_FINITE or any(map(_may_hold_nan, f.args)))


def why_names_may_matter(candidate: Candidate) -> str | None:
    """None if the code is shown to ignore the names of the points and the labels. Otherwise a clause.

    That covers whether it raises, as well as what it returns.
    """
    try:
        reading = read(candidate)
    except NoGeneralProof as refusal:
        return str(refusal)
    try:
        both = Formula(Head.TUPLE, reading.formula, Formula(Head.SOME, reading.faults))
        role = _TwoPartitions().infer(both, Situation()).claim
    except Rejected as rejection:
        place = reading.places.get(rejection.about, "it") if rejection.about else "it"
        return f"{place} {rejection}"
    return None if role == ("tuple", NUMBER, NUMBER) else "it returns the name of a point or a cluster"
