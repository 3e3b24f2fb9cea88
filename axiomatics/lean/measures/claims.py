"""A measure in Lean: that it has an axiom for every n, or that a counterexample refutes one."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from math import lcm
from time import process_time

from axiomatics.core.distances import Distances, Domain
from axiomatics.core.partitions import Partition
from axiomatics.core.results import Witness
from axiomatics.derivations.evaluation import NoValue, Unsettled, Valuation
from axiomatics.derivations.formula import Formula
from axiomatics.lean.developments import Development, NotExportable, applied, function, indented
from axiomatics.lean.measures.degrees import FLAT, Scaling
from axiomatics.lean.measures.directions import Tightening
from axiomatics.lean.measures.nodes import Phrase
from axiomatics.lean.measures.printing import definition_text
from axiomatics.lean.measures.relations import Place
from axiomatics.lean.measures.translation import translated

#: The built-in axioms that `Definitions.lean` states.
PROPERTIES = {
    "scale-invariance": "ScaleInvariant",
    "consistency": "Consistent",
    "non-negativity": "NonNegative",
    "isomorphism-invariance": "IsomorphismInvariant",
    "refinement-preferring": "RefinementPreferring",
    "coarsening-preferring": "CoarseningPreferring",
}
#: In parts, with a shared one counted at each use.
LARGEST_FORMULA = 100_000
#: The most points of a counterexample, and of one for which Lean has to list all partitions.
MOST_POINTS, MOST_POINTS_WITH_RIVALS = 20, 6
_COMPUTE = "by decide +kernel"
_EXAMPLE_SECONDS = 5


def _definition(score: Phrase, better: str) -> str:
    return (
        "def measure (among : Domain) (n : Nat) (K : Type) [OrderedField K] : Measure among n K where\n"
        f"  better := .{better}\n"
        f"  score d p :=\n{indented(definition_text(score), 4)}"
    )


def _score(formula: Formula) -> Phrase:
    if (score := translated(formula)).size > LARGEST_FORMULA:
        raise NotExportable(f"its formula has more than {LARGEST_FORMULA:,} parts")
    return score


def _rational(x: Fraction) -> str:
    return f"({x} : Rat)"


def _distances(d: Sequence[Sequence[Fraction]], domain: Domain) -> str:
    unit = lcm(*(x.denominator for row in d for x in row))
    rows = ",\n   ".join(str([int(x * unit) for x in row]) for row in d)
    return f"Distance.ofRows .{domain} {len(d)} {unit}\n  [{rows}]"


def _rows(d: Distances) -> list[list[Fraction]]:
    rows = [[d[i, j] if i != j else 0 for j in range(d.n)] for i in range(d.n)]
    if not all(isinstance(x, Fraction | int) for row in rows for x in row):
        raise NotExportable("its counterexample has a distance that is not rational")
    return [list(map(Fraction, row)) for row in rows]


def _partition(p: Partition) -> str:
    return f"Partition.given {p.n} {[p.labels.index(label) for label in p.labels]}"


def _value(formula: Formula, rows: list[list[Fraction]], p: Partition) -> Fraction | None:
    try:
        value = Valuation(rows, p, deadline=process_time() + _EXAMPLE_SECONDS).value(formula)
    except (NoValue, Unsettled):
        return None
    return Fraction(value) if isinstance(value, Fraction | int) else None


def _examples(formula: Formula) -> Iterator[str]:
    """Lean computes a score that Python has computed too, so the measure is not undefined everywhere."""
    for labels in ([0, 1, 0, 1], [0, 0, 1], [0, 1, 0, 2, 1], [0, 1, 2, 0, 1, 2]):
        n, p = len(labels), Partition(labels)
        rows = [[Fraction((i != j) * (i * j + i + j + 2)) for j in range(n)] for i in range(n)]
        if (value := _value(formula, rows, p)) is not None:
            given = applied(
                f"(measure .positive {n} Rat).Scores",
                _distances(rows, Domain.POSITIVE),
                _partition(p),
                _rational(value),
            )
            comment = "/-- The formula has this score in Python too. -/"
            yield f"{comment}\ntheorem a_score :\n{indented(given, 4)} := {_COMPUTE}"


def develop_axiom(formula: Formula, better: str, axiom: str) -> Development:
    """For every n, every ordered field, and positive distances as well as metrics."""
    if axiom not in ("scale-invariance", "consistency", "non-negativity"):
        raise NotExportable("the export has no rules for this axiom")
    score, lemmas = _score(formula), []
    if axiom == "scale-invariance":
        scaling, module = Scaling(), "Degrees"
        shown = scaling.relate(score, Place())
        flat = scaling.weakened(shown, scaling.joined(shown.relation, FLAT))
        proof = applied("Measure.scaleInvariant", function(["d p scale"], _unfolded(flat)))
    else:
        tightening = Tightening()
        course, goes = tightening.relate(score, Place())
        if (
            course.may(-1)
            if axiom == "non-negativity"
            else course.falls
            if better == "higher"
            else course.rises
        ):
            raise NotExportable(
                f"the export's rules, which know less than the checker's, do not give its {axiom}"
            )
        lemma = "consistent" if axiom == "consistency" else "nonNegative"
        head = f"Measure.{lemma} (A := {tightening.name(course)})"
        proof = applied(
            head, function(["d e p moved proper"], _unfolded(goes)), *["rfl"] * (axiom == "consistency")
        )
        module, lemmas = (
            "Quotients" if tightening.lemmas.declarations else "Directions",
            tightening.declarations,
        )
    if (example := next(_examples(formula), None)) is not None:
        lemmas.insert(0, example)
    statement = (
        f"∀ (among : Domain) (n : Nat) (K : Type) [OrderedField K], (measure among n K).{PROPERTIES[axiom]}"
    )
    tactics = f"intro among n K _\nexact {proof}"
    return Development((module, "Examples"), (_definition(score, better),), statement, tuple(lemmas), tactics)


def _unfolded(proof: str) -> str:
    return f"by\n  dsimp -zeta only [measure]\n{indented(f'exact {proof}')}"


def _violated(axiom: str, better: str, values: Sequence[Fraction]) -> bool:
    if axiom == "consistency":
        return values[1] < values[0] if better == "higher" else values[1] > values[0]
    return values[0] < 0 if axiom == "non-negativity" else len(set(values)) == len(values)


def develop_counterexample(
    formula: Formula, better: str, axiom: str, domain: Domain, witness: Witness | None
) -> Development:
    """Over the rationals, at the witness's number of points. The scores are the formula's, and exact."""
    if axiom not in PROPERTIES or witness is None or witness.d is None or witness.partition is None:
        raise NotExportable("its refutation is a claim about all distances, which no computation shows")
    if domain not in (Domain.POSITIVE, Domain.METRIC):
        raise NotExportable(f"counterexamples are exported for the domains positive and metric, not {domain}")
    n, rivals = witness.d.n, axiom.endswith("preferring")
    if n > (most := MOST_POINTS_WITH_RIVALS if rivals else MOST_POINTS):
        raise NotExportable(
            f"its counterexample has {n} points, and Lean is asked to compute on at most {most}"
        )
    score, measure = _score(formula), f"(measure .{domain} {n} Rat)"
    runs = [(_rows(witness.d), witness.partition)]
    if not rivals and axiom != "non-negativity":
        runs.append((_rows(witness.d2 or witness.d), witness.partition2 or witness.partition))
    values = [x for run in runs if (x := _value(formula, *run)) is not None]
    if len(values) < len(runs) or not _violated(axiom, better, values):
        raise NotExportable("the exact values of its formula do not confirm the counterexample")

    def scores(name: str, given: str, value: Fraction) -> str:
        return f"theorem {name} : {measure}.Scores {given} {_rational(value)} := {_COMPUTE}"

    lemmas = [f"def d := {_distances(runs[0][0], domain)}", f"def p := {_partition(runs[0][1])}"]
    lemmas.append(scores("before", "d p", values[0]))
    if axiom == "scale-invariance":
        factor = runs[1][0][0][1] / runs[0][0][0][1]
        lemmas.append(scores("after", f"(d.scaled {_rational(factor)}) p", values[1]))
        proof = "Measure.not_scaleInvariant before after"
    elif axiom == "consistency":
        lemmas += [f"def e := {_distances(runs[1][0], domain)}", scores("after", "e p", values[1])]
        proof = "Measure.not_consistent before after"
    elif axiom == "isomorphism-invariance":
        lemmas += [f"def e := {_distances(runs[1][0], domain)}", f"def q := {_partition(runs[1][1])}"]
        lemmas.append(scores("after", "e q", values[1]))
        proof = f"Measure.not_isomorphismInvariant {list(witness.variables['renaming'])} before after"
    else:
        proof = f"Measure.not_prefers _ before ({_COMPUTE})" if rivals else "Measure.not_nonNegative before"
    statement = f"¬ {measure}.{PROPERTIES[axiom]}"
    return Development(
        ("Examples",), (_definition(score, better),), statement, tuple(lemmas), f"exact {proof}"
    )
