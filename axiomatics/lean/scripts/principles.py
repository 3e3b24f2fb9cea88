"""The proofs of the kernel's principles, from the lemmas of `library/Lemmas/Rules.lean`."""

from axiomatics.axioms.terms import Op, Term, subterms
from axiomatics.core.distances import Domain
from axiomatics.kernel.principles import Abstraction, Counting
from axiomatics.kernel.rules import Rule, Theorem
from axiomatics.lean.developments import NotExportable, applied, atom, pattern
from axiomatics.lean.scripts.instances import SOME_POINT
from axiomatics.lean.scripts.notation import LeanNotation, pair_term

_LAWS = {
    Counting.REFINEMENT: "Partition.refinement",
    Counting.JOIN: "Partition.join",
    Counting.WHOLE_NUMBER: "Partition.whole_number",
    Counting.ONE_CLUSTER: f"Partition.one_cluster {SOME_POINT}",
    Counting.EVERY_COUNT: "Partition.every_count",
}


def principle(step: Theorem, notation: LeanNotation) -> str:
    rule, arguments = step.derivation.rule, step.derivation.arguments

    def defining() -> str:
        return notation.abstraction(arguments[0].variables, arguments[0].body)

    match rule:
        case Rule.DISTANCE_DEFINITION if notation.domain is Domain.METRIC:
            return f"fun valid => {applied('metric_exists', defining(), 'valid.1', 'fun _ => valid.2')}"
        case Rule.DISTANCE_DEFINITION:
            return applied("distance_exists", defining())
        case Rule.PARTITION_DEFINITION:
            # The kernel writes (a ∧ b) ∧ c as a ∧ b ∧ c.
            parts = _conjuncts(arguments[0].body)
            chained = f"fun i j k ⟨{pattern(parts)}, last⟩ => valid.2.2 i j k ⟨{', '.join(parts)}, last⟩"
            return (
                f"fun valid => {applied('partition_exists', defining(), f'⟨valid.1, valid.2.1, {chained}⟩')}"
            )
        case Rule.FUNCTION_DEFINITION:
            return "Classical.axiomOfChoice"
        case Rule.MEASURE_DEFINITION:
            return _measure_exists(step.formula, defining(), arguments[1])
        case Rule.FINITENESS:
            return "distances_are_bounded"
        case Rule.COUNTING if arguments[0] in _LAWS:
            return _LAWS[arguments[0]]
        case Rule.TIE_ORDER:
            return untied(notation.rank(tuple(arguments)))
        case Rule.MINIMUM:
            return _least(arguments[0], arguments[1:], notation)
        case Rule.SUMMATION:
            lemma, sums = _sums(arguments[0], notation)
            return applied(f"{lemma}_monotone", sums)
    raise NotExportable(f"the export has no proof of the rule '{rule}'")


def _measure_exists(formula: Term, fits: str, higher: bool) -> str:
    """The kernel's formula says once more that the score is defined for each time that it reads it."""
    said = formula.args[1].args[0].args[0].args[1].args
    guards = ["(all d p proper).1"] * next(place for place, part in enumerate(said) if part.op is Op.EQ)
    merit = "Measure.merit_is.1 better" if higher else "Measure.merit_is.2 (by rw [better]; nofun)"
    lemma = applied(f"measure_exists .{'higher' if higher else 'lower'} (fits := {fits})", "each")
    return (
        f"fun each => {atom(lemma)}.imp fun _ ⟨better, all⟩ d p proper =>\n"
        f"  ⟨{', '.join([*guards, merit, '(all d p proper).2'])}⟩"
    )


def untied(rank: str) -> str:
    """The name of the fact that no two things have the same rank."""
    return f"{rank}_untied"


def _conjuncts(formula: Term) -> list[str]:
    return [f"part{place}" for place in range(len(formula.args) if formula.op is Op.AND else 1)]


def _least(family: Term, keys: tuple[Abstraction, ...], notation: LeanNotation) -> str:
    """The variables of the family are taken as one tuple."""
    names = [notation.fresh(x.value) for x in family.value]
    whole, last = " × ".join(notation.type(x.sort) for x in family.value), len(names) - 1
    places = ["tuple" + ".2" * place + ".1" * (place < last) for place in range(last + 1)]

    def of_tuple(variables: tuple[Term, ...], body: Term) -> str:
        return f"fun (tuple : {whole}) => {notation.text(body, dict(zip(variables, places)))}"

    order = applied("Ranking.by", of_tuple(keys[-1].variables, keys[-1].body))
    for key in keys[-2::-1]:
        order = applied("Ranking.before", of_tuple(key.variables, key.body), order)
    body, listed = family.args[0], ", ".join(names)
    parts = _conjuncts(body)
    least = applied("least_exists", of_tuple(family.value, body), order, f"({listed})", "member")
    return (
        f"by\n  intro ⟨{listed}, member⟩\n"
        f"  obtain ⟨{pattern(names)}, {pattern(parts)}, first⟩ :=\n"
        f"    {' '.join(least.split())}\n"
        f"  exact ⟨{listed}, {', '.join(parts)}, fun {' '.join(names)} => first ({listed})⟩"
    )


def _sums(total: Term, notation: LeanNotation) -> tuple[str, str]:
    """Whether it is over points or pairs, and a proof that the combination of sums is one sum."""
    op, args = total.op, total.args
    if op in (Op.SUM, Op.PAIR_SUM):
        total = total if op is Op.SUM else pair_term(total)
        over = "points" if len(total.value) == 1 else "pairs"
        return over, applied(f"Sums.{over}", notation.abstraction(total.value, total.args[0]))
    if op is Op.MUL:
        left = any(x.op in (Op.SUM, Op.PAIR_SUM) for x in subterms(args[1]))
        over, inner = _sums(args[left], notation)
        return over, applied("Sums.left" if left else "Sums.right", notation.text(args[not left]), inner)
    parts = [None if x.op is Op.CONST else _sums(x, notation) for x in args]
    over, some = next(filter(None, parts))
    return over, applied(f"Sums.{op}", *(part[1] if part else applied("Sums.zero", some) for part in parts))
