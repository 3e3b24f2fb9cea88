"""The kinds of candidate. All that tells one kind from another is declared here."""

from enum import StrEnum
from typing import NamedTuple

from axiomatics.core.distances import Domain
from axiomatics.core.forms import Form, Takes

_DATA, _PARTITION, _LABELS = (Form.DISTANCES, Form.POINTS), (Form.CLUSTERS, Form.LABELS), (Form.LABELS,)
_OF_DISTANCES = (Domain.POSITIVE, Domain.METRIC, Domain.EUCLIDEAN)


class _Declaration(NamedTuple):
    nouns: tuple[str, str]
    inputs: tuple[Takes, ...]
    scores: bool
    domains: tuple[Domain, ...]
    axioms: str


class Kind(StrEnum):
    noun: str
    plural: str
    #: For each input, the forms in which it can be given. A decorated function gets the first.
    inputs: tuple[Takes, ...]
    #: Whether it returns a number, which `better` orders, or else a partition, which is equal or not.
    scores: bool
    #: What its first input can range over. The first is the default.
    domains: tuple[Domain, ...]
    #: Those of its source paper.
    default_axioms: tuple[str, ...]

    FUNCTION = (
        "function",
        _Declaration(
            nouns=("clustering function", "clustering functions"),
            inputs=(_DATA,),
            scores=False,
            domains=_OF_DISTANCES,
            axioms="scale-invariance richness consistency",
        ),
    )
    MEASURE = (
        "measure",
        _Declaration(
            nouns=("quality measure", "quality measures"),
            inputs=(_DATA, _PARTITION),
            scores=True,
            domains=_OF_DISTANCES,
            axioms="scale-invariance consistency richness isomorphism-invariance",
        ),
    )
    COMPARISON = (
        "comparison",
        _Declaration(
            nouns=("comparison index", "comparison indices"),
            inputs=(_LABELS, _LABELS),
            scores=True,
            domains=(Domain.PARTITIONS,),
            axioms="maximal-agreement symmetry distance monotonicity constant-baseline",
        ),
    )

    def __new__(cls, value: str, *declared: _Declaration) -> "Kind":
        kind = str.__new__(cls, value)
        [((kind.noun, kind.plural), kind.inputs, kind.scores, kind.domains, axioms)] = declared
        kind._value_, kind.default_axioms = value, tuple(axioms.split())
        return kind

    @property
    def reads_distances(self) -> bool:
        """Whether its first input is a distance function, as proof scripts, `explore` and data sets need."""
        return self.inputs[0] == _DATA

    def admits(self, takes: Takes) -> bool:
        """Whether its first inputs can be given in these forms."""
        return len(takes) <= len(self.inputs) and all(
            form in forms for form, forms in zip(takes, self.inputs)
        )
