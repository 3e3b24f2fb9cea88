"""The order in which a proof opens the quantifiers of an axiom."""

from dataclasses import dataclass

from axiomatics.axioms.terms import CONTINUOUS, Op, Sort, Term, connect, substitute, subterms
from axiomatics.logic.sites import Site, existential_sites, sites, universal_sites


@dataclass(frozen=True, eq=False)
class Opening:
    """One `instance` or `obtain`, with the `which` that selects its quantifier."""

    universal: bool
    variables: tuple[Term, ...]
    which: int
    then: "Plan"


@dataclass(frozen=True, eq=False)
class Plan:
    """A formula with some of its quantifiers opened: what it says outright, and what can be opened next."""

    whole: Term
    fact: Term | None
    openings: tuple[Opening, ...]


def plan(whole: Term, focus: Term | None = None) -> Plan:
    """Conjuncts are opened apart, so that their instances do not multiply. `focus` is the one in hand."""
    facts, openings = [], []
    for part in _conjuncts(whole if focus is None else focus):
        # "There is" comes first, so that what it gives depends on as little as possible.
        site = min(filter(_needs_opening, sites(part)), key=lambda site: site.universal, default=None)
        if site is None:
            facts.append(part)
        else:
            openings.append(_opening(whole, site))
    return Plan(whole, connect(Op.AND, *facts) if facts else None, tuple(openings))


def _conjuncts(formula: Term) -> list[Term]:
    if formula.op is Op.NAMED:
        return _conjuncts(formula.args[0])
    return [part for arg in formula.args for part in _conjuncts(arg)] if formula.op is Op.AND else [formula]


def _needs_opening(site: Site) -> bool:
    """The search has no way to stand for an unknown point, renaming, subset or count."""
    if not site.universal and any(x.sort not in (*CONTINUOUS, Sort.PARTITION) for x in site.quantified.value):
        return False
    quantifiers = (term for term in subterms(site.quantified) if term.op in (Op.FORALL, Op.EXISTS))
    return any(variable.sort is not Sort.POINT for term in quantifiers for variable in term.value)


def _opening(whole: Term, site: Site) -> Opening:
    old = site.quantified.value
    variables = tuple(Term(Op.VAR, x.sort, value=x.value) for x in old)
    body = substitute(site.quantified.args[0], dict(zip(old, variables)))
    if site.universal:
        rivals = universal_sites(whole, [x.sort is Sort.POINT for x in old])
    else:
        rivals = existential_sites(whole, len(old))
    which = next(i for i, rival in enumerate(rivals) if rival.quantified is site.quantified)
    return Opening(site.universal, variables, which, plan(rivals[which].replaced(body), site.replaced(body)))
