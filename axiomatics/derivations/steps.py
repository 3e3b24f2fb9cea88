"""The record that a check leaves: one inference for each part of the formula."""

from dataclasses import dataclass
from typing import Any

from axiomatics.derivations.formula import Formula


class Rejected(Exception):
    """The checker does not accept a claim. If it stopped at a part, the text is a predicate of that."""

    def __init__(self, reason: str, about: Formula | None = None) -> None:
        super().__init__(reason)
        self.about = about


@dataclass(frozen=True, eq=False)
class Inference:
    """The rule for the formula's head gives `claim` from the premises, which are about its parts.

    The body of a binder is opened with a variable that is named by its depth, and that holds the list it runs
    over.
    """

    formula: Formula
    #: A `Behaviour` for consistency, a degree for scale and order, a role for renaming.
    claim: Any
    premises: tuple["Inference", ...] = ()
    #: The conditions under which the part is reached.
    conditions: tuple[Formula, ...] = ()
    #: The lemma or the invariant that the certificate gave for this part.
    hint: Any = None
