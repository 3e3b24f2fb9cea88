"""The kinds of candidate. All that tells one kind from another is declared here."""

from enum import StrEnum

from axiomatics.core.forms import Form, Takes

_DATA, _PARTITION = (Form.DISTANCES, Form.POINTS), (Form.CLUSTERS, Form.LABELS)


class Kind(StrEnum):
    noun: str
    #: For each input, the forms in which it can be given. A decorated function gets the first.
    inputs: tuple[Takes, ...]
    #: Whether it returns a number, which `better` orders, or else a partition, which is equal or not.
    scores: bool
    #: Those of its source paper.
    default_axioms: tuple[str, ...]

    FUNCTION = "function", "clustering function", (_DATA,), False, "scale-invariance richness consistency"
    MEASURE = (
        "measure",
        "quality measure",
        (_DATA, _PARTITION),
        True,
        "scale-invariance consistency richness isomorphism-invariance",
    )

    def __new__(
        cls,
        value: str,
        noun: str = "",
        inputs: tuple[Takes, ...] = (),
        scores: bool = False,
        axioms: str = "",
    ) -> "Kind":
        kind = str.__new__(cls, value)
        kind._value_, kind.noun, kind.inputs, kind.scores = value, noun, inputs, scores
        kind.default_axioms = tuple(axioms.split())
        return kind

    def admits(self, takes: Takes) -> bool:
        """Whether its first inputs can be given in these forms."""
        return len(takes) <= len(self.inputs) and all(
            form in forms for form, forms in zip(takes, self.inputs)
        )
