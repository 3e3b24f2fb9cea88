"""The places in a formula where a quantifier can be opened."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from axiomatics.axioms.terms import Op, Sort, Term


@dataclass(frozen=True, eq=False)
class Site:
    """An outermost quantifier. Under a negation, "for all" acts as "there is", and the reverse."""

    quantified: Term
    universal: bool
    #: The whole formula, with another in the place of the quantified one.
    replaced: Callable[[Term], Term]


def sites(
    formula: Term, asserted: bool = True, rebuild: Callable[[Term], Term] = lambda x: x
) -> Iterator[Site]:
    if formula.op in (Op.FORALL, Op.EXISTS):
        yield Site(formula, asserted == (formula.op is Op.FORALL), rebuild)
    elif formula.op is Op.NAMED:
        yield from sites(formula.args[0], asserted, rebuild)
    elif formula.op in (Op.AND, Op.OR, Op.NOT, Op.IMPLIES):
        for place, part in enumerate(formula.args):

            def put(new: Term, place: int = place) -> Term:
                args = (*formula.args[:place], new, *formula.args[place + 1 :])
                return rebuild(Term(formula.op, Sort.TRUTH, args))

            denied = formula.op is Op.NOT or (formula.op is Op.IMPLIES and place == 0)
            yield from sites(part, asserted != denied, put)


def universal_sites(formula: Term, points: Sequence[bool]) -> list[Site]:
    """Those that take as many values, with points where `points` says so. A number may look like a point."""

    def fits(variables: Sequence[Term]) -> bool:
        return len(variables) == len(points) and all(
            (variable.sort is Sort.POINT) == point
            for variable, point in zip(variables, points)
            if variable.sort not in (Sort.REAL, Sort.POSITIVE, Sort.COUNT)
        )

    return [site for site in sites(formula) if site.universal and fits(site.quantified.value)]


def existential_sites(formula: Term, count: int) -> list[Site]:
    """Those that give so many things. Those over points alone come last, as a step opens them by itself."""
    found = [site for site in sites(formula) if not site.universal and len(site.quantified.value) == count]
    return sorted(found, key=lambda site: all(x.sort is Sort.POINT for x in site.quantified.value))
