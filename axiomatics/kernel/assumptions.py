"""What a theorem rests on, and how that is shown."""

from dataclasses import dataclass
from enum import StrEnum

from axiomatics.axioms.registry import BUILT_IN
from axiomatics.axioms.spelling import Notation
from axiomatics.axioms.terms import Term


class Source(StrEnum):
    """Where an assumption comes from. The last three are facts established outside the kernel."""

    AXIOM = "axiom"
    HYPOTHESIS = "hypothesis"
    SUPPOSITION = "supposition"
    FINITENESS = "finiteness"
    SYMPY = "sympy"
    CHECK = "check"
    REPLAY = "replay"


#: What a script takes for granted, and can therefore discharge.
GIVEN = (Source.AXIOM, Source.HYPOTHESIS, Source.SUPPOSITION)


@dataclass(frozen=True, eq=False)
class Assumption:
    """Told apart by identity: two with one name may differ, so neither stands in for the other."""

    source: Source
    #: An axiom's name, or what the formula says in words.
    label: str
    formula: Term | None = None

    @property
    def built_in(self) -> bool:
        if self.source is not Source.AXIOM or self.formula is None:
            return False
        return self.formula.value in BUILT_IN[self.formula.value.kind].values()

    def shown(self, notation: Notation) -> str:
        """Only a built-in axiom, and a fact whose words were made with its formula, go without it."""
        formula = self.formula
        if self.source is Source.AXIOM and formula is not None:
            return self.label if self.built_in else f"{self.label}: {notation.explained(formula.args[0])}"
        if self.source in GIVEN and formula is not None:
            words = f"{self.label}, that is, " if self.label else ""
            return f"{self.source}: {words}{notation.explained(formula)}"
        return f"{self.source}: {self.label}"

    @property
    def text(self) -> str:
        return str(self).removeprefix(f"{self.source}: ")

    def __str__(self) -> str:
        return self.shown(Notation())
