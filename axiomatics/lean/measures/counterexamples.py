"""That a measure fails an axiom, by computing its scores on a counterexample."""

from collections.abc import Sequence
from fractions import Fraction

from axiomatics.core.distances import Distances, Domain
from axiomatics.core.results import Witness
from axiomatics.lean.developments import Development, NotExportable
from axiomatics.lean.measures.definitions import (
    COMPUTE,
    PROPERTIES,
    LeanMeasure,
    distances_text,
    partition_text,
    rational_text,
)
from axiomatics.lean.measures.nodes import ELEMENTARY

#: The most points of a counterexample, and of one for which Lean has to list all partitions.
MOST_POINTS, MOST_POINTS_WITH_RIVALS = 20, 6


def _rows(d: Distances) -> list[list[Fraction]]:
    rows = [[d[i, j] if i != j else 0 for j in range(d.n)] for i in range(d.n)]
    if not all(isinstance(x, Fraction | int) for row in rows for x in row):
        raise NotExportable("its counterexample has a distance that is not rational")
    return [list(map(Fraction, row)) for row in rows]


def _violated(axiom: str, better: str, values: Sequence[Fraction]) -> bool:
    if axiom == "consistency":
        return values[1] < values[0] if better == "higher" else values[1] > values[0]
    return values[0] < 0 if axiom == "non-negativity" else len(set(values)) == len(values)


def develop_counterexample(
    measure: LeanMeasure, axiom: str, domain: Domain, witness: Witness | None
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
    if measure.uses(*ELEMENTARY):
        raise NotExportable("its formula takes a root, exp or log, so its scores are not rational")
    given = f"(measure .{domain} {n} Rat)"
    runs = [(_rows(witness.d), witness.partition)]
    if not rivals and axiom != "non-negativity":
        runs.append((_rows(witness.d2 or witness.d), witness.partition2 or witness.partition))
    values = [x for run in runs if (x := measure.value(*run)) is not None]
    if len(values) < len(runs) or not _violated(axiom, measure.better, values):
        raise NotExportable("the exact values of its formula do not confirm the counterexample")
    if witness.tolerance is None and witness.value not in (None, values[0]):
        raise NotExportable("its formula and its code differ on the counterexample")

    def scores(name: str, inputs: str, value: Fraction) -> str:
        return f"theorem {name} : {given}.Scores {inputs} {rational_text(value)} := {COMPUTE}"

    lemmas = [f"def d := {distances_text(runs[0][0], domain)}", f"def p := {partition_text(runs[0][1])}"]
    lemmas.append(scores("before", "d p", values[0]))
    if axiom == "scale-invariance":
        factor = runs[1][0][0][1] / runs[0][0][0][1]
        lemmas.append(scores("after", f"(d.scaled {rational_text(factor)}) p", values[1]))
        proof = "Measure.not_scaleInvariant before after"
    elif axiom == "consistency":
        lemmas += [f"def e := {distances_text(runs[1][0], domain)}", scores("after", "e p", values[1])]
        proof = "Measure.not_consistent before after"
    elif axiom == "isomorphism-invariance":
        lemmas += [f"def e := {distances_text(runs[1][0], domain)}", f"def q := {partition_text(runs[1][1])}"]
        lemmas.append(scores("after", "e q", values[1]))
        proof = f"Measure.not_isomorphismInvariant {list(witness.variables['renaming'])} before after"
    else:
        proof = f"Measure.not_prefers _ before ({COMPUTE})" if rivals else "Measure.not_nonNegative before"
    statement = f"¬ {given}.{PROPERTIES[axiom]}"
    return Development(("Examples",), (measure.definition,), statement, tuple(lemmas), f"exact {proof}")
