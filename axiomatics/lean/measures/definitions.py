"""A measure's definition in Lean, and inputs on which Lean can compute its score."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from math import lcm
from time import process_time

from axiomatics.core.distances import Domain
from axiomatics.core.partitions import Partition
from axiomatics.derivations.evaluation import NoValue, Unsettled, Valuation
from axiomatics.derivations.formula import Formula
from axiomatics.lean.developments import NotExportable, indented
from axiomatics.lean.measures.nodes import ELEMENTARY, Phrase, Word, distinct_nodes
from axiomatics.lean.measures.printing import definition_text
from axiomatics.lean.measures.translation import translated

Rows = Sequence[Sequence[Fraction]]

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
COMPUTE = "by decide +kernel"
_SECONDS_FOR_A_VALUE = 5


@dataclass(frozen=True)
class LeanMeasure:
    formula: Formula
    better: str

    @cached_property
    def score(self) -> Phrase:
        if (score := translated(self.formula)).size > LARGEST_FORMULA:
            raise NotExportable(f"its formula has more than {LARGEST_FORMULA:,} parts")
        return score

    def uses(self, *words: Word) -> bool:
        return any(node.word in words for node in distinct_nodes(self.score))

    @property
    def takes_points(self) -> bool:
        return self.uses(Word.COORDINATE, Word.DIMENSION)

    @property
    def binders(self) -> str:
        """What it is a measure for. One that takes points then also needs their coordinates."""
        field = "(K : Type) [OrderedField K]" + " [Elementary K]" * self.uses(*ELEMENTARY)
        return f"(among : Domain) (n : Nat) {field}" + " (dim : Int)" * self.takes_points

    @property
    def definition(self) -> str:
        points = " (X : Int → Int → K)" * self.takes_points
        return (
            f"def measure {self.binders}{points} : Measure among n K where\n"
            f"  better := .{self.better}\n"
            f"  score d p :=\n{indented(definition_text(self.score), 4)}"
        )

    def value(self, rows: Rows, p: Partition, points: Rows = ()) -> Fraction | None:
        """The score, if it is rational and Lean can compute it."""
        if self.uses(*ELEMENTARY):
            return None
        try:
            value = Valuation(rows, p, points, deadline=process_time() + _SECONDS_FOR_A_VALUE).value(
                self.formula
            )
        except (NoValue, Unsettled):
            return None
        return Fraction(value) if isinstance(value, Fraction | int) else None


def rational_text(x: Fraction) -> str:
    return f"({x} : Rat)"


def distances_text(d: Rows, domain: Domain) -> str:
    unit = lcm(*(x.denominator for row in d for x in row))
    rows = ",\n   ".join(str([int(x * unit) for x in row]) for row in d)
    return f"Distance.ofRows .{domain} {len(d)} {unit}\n  [{rows}]"


def partition_text(p: Partition) -> str:
    return f"Partition.given {p.n} {[p.labels.index(label) for label in p.labels]}"
