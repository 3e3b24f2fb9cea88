"""That a measure has an axiom for every n and every ordered field, among positive distances and metrics."""

from collections.abc import Iterator
from fractions import Fraction
from itertools import islice

from axiomatics.core.distances import Domain
from axiomatics.core.partitions import Partition
from axiomatics.lean.developments import Development, NotExportable, applied, function, indented
from axiomatics.lean.measures.definitions import (
    COMPUTE,
    PROPERTIES,
    LeanMeasure,
    distances_text,
    partition_text,
    rational_text,
)
from axiomatics.lean.measures.degrees import FLAT, Scaling
from axiomatics.lean.measures.directions import Tightening
from axiomatics.lean.measures.nodes import ELEMENTARY
from axiomatics.lean.measures.relations import Place

#: Points on a line, no two pairs of which are equally far apart.
_RULER = [0, 1, 4, 10, 12, 17]
_PARTITIONS = ([0, 1, 0, 1], [0, 0, 1], [0, 1, 0, 2, 1], [0, 1, 2, 0, 1, 2])


def develop_axiom(measure: LeanMeasure, axiom: str) -> Development:
    lemmas: list[str] = []
    if axiom == "scale-invariance":
        modules, proof = ["Degrees"], _by_degrees(measure)
    elif axiom in ("consistency", "non-negativity") and not measure.takes_points:
        tightening = Tightening()
        proof, lemmas = _by_directions(measure, axiom, tightening), tightening.declarations
        modules = ["Quotients" if tightening.lemmas.declarations else "Directions"]
        modules += ["Functions"] * measure.uses(*ELEMENTARY) + ["Trades"] * tightening.has_trades
    else:
        raise NotExportable("the export has no rules for this axiom")
    if measure.takes_points:
        claim = "Measure.ScaleInvariantWithPoints (measure among n K dim)"
    else:
        claim = f"(measure among n K).{PROPERTIES[axiom]}"
    given = "among n K _" + " _" * measure.uses(*ELEMENTARY) + " dim" * measure.takes_points
    return Development(
        (*modules, "Examples"),
        (measure.definition,),
        f"∀ {measure.binders}, {claim}",
        (*islice(_examples(measure), 1), *lemmas),
        f"intro {given}\nexact {proof}",
    )


def _unfolded(proof: str) -> str:
    return f"by\n  dsimp -zeta only [measure]\n{indented(f'exact {proof}')}"


def _by_degrees(measure: LeanMeasure) -> str:
    scaling = Scaling()
    shown = scaling.relate(measure.score, Place())
    flat = _unfolded(scaling.weakened(shown, scaling.joined(shown.relation, FLAT)))
    if measure.takes_points:
        return applied("Measure.scaleInvariantWithPoints", function(["X d p scale"], flat))
    return applied("Measure.scaleInvariant", function(["d p scale"], flat))


def _by_directions(measure: LeanMeasure, axiom: str, tightening: Tightening) -> str:
    course, goes = tightening.relate(measure.score, Place())
    worsens = course.falls if measure.better == "higher" else course.rises
    if worsens if axiom == "consistency" else course.may(-1):
        raise NotExportable(
            f"the export's rules, which know less than the checker's, do not give its {axiom}"
        )
    named, proof = f"(A := {tightening.name(course)})", function(["d e p moved proper"], _unfolded(goes))
    if axiom == "consistency":
        return applied(f"Measure.consistent {named}", proof, "rfl")
    return applied(f"Measure.nonNegative {named}", proof)


def _examples(measure: LeanMeasure) -> Iterator[str]:
    """Lean computes a score that Python has computed too, so the measure is not undefined everywhere."""
    for p in map(Partition, _PARTITIONS):
        places = _RULER[: p.n]
        rows = [[Fraction(abs(x - y)) for y in places] for x in places]
        if (value := measure.value(rows, p, [[Fraction(x)] for x in places])) is not None:
            points = f" 1 fun i _ => item 0 {places} i" * measure.takes_points
            given = distances_text(rows, Domain.METRIC), partition_text(p), rational_text(value)
            scores = applied(f"(measure .metric {p.n} Rat{points}).Scores", *given)
            comment = "/-- The formula has this score in Python too. -/"
            yield f"{comment}\ntheorem a_score :\n{indented(scores, 4)} := {COMPUTE}"
