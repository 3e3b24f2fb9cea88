"""Counterexamples and results."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from itertools import chain
from typing import Any, Final, Literal, NamedTuple

from axiomatics.core.display import Displayed
from axiomatics.core.distances import Distances, Domain
from axiomatics.core.forms import Takes
from axiomatics.core.partitions import Partition
from axiomatics.core.points import Coordinates, Placement
from axiomatics.core.verdicts import FORMAT as FORMAT
from axiomatics.core.verdicts import Verdict

#: In place of a number of points: every n ≥ 3, and n ≥ k where there is a k.
ALL: Final = "all"
Size = int | Literal["all"]

#: The most points of a witness that is written or replayed.
MOST_WITNESS_POINTS = 500

#: Each variable's name and value.
Assignment = Sequence[tuple[str, Any]]
#: Each call's inputs, and what the candidate answered.
Calls = Sequence[tuple[Any, Any]]


@dataclass(frozen=True)
class Witness:
    """Where an axiom fails: an assignment to its variables, and the calls made on the candidate there.

    `Witness.of` derives the other attributes from those two, and they are what a saved file holds.
    A function gives `partition` on `d` and `partition2` on `d2`. A measure scores `partition` as
    `value` on `d` and as `value2` on `d2`. A failure of richness has a `partition` alone. Where no
    distances are involved, as for a comparison index, `variables` and `calls` hold everything.
    """

    d: Distances | None = None
    d2: Distances | None = None
    partition: Partition | None = None
    partition2: Partition | None = None
    value: Fraction | None = None
    value2: Fraction | None = None
    #: Whether the distances are distinct and the failure survives a slight change of them.
    tie_free: bool = False
    #: The axiom's other variables by name, such as a scale factor or a renaming.
    variables: Mapping[str, Any] = field(default_factory=dict)
    #: The scores of the partitions that `partition` was compared with on `d`.
    rivals: Mapping[Partition, Fraction | None] = field(default_factory=dict)
    #: Set when the candidate computes in floating point: the share of a score taken as rounding.
    tolerance: Fraction | None = None
    #: Set when `d` comes from a data set: the name of each point's row.
    rows: tuple[str, ...] | None = None
    assignment: Assignment = field(default=(), compare=False, repr=False)
    calls: Calls = field(default=(), compare=False, repr=False)

    @classmethod
    def of(cls, assignment: Assignment, calls: Calls, renames: bool = False, **qualities: Any) -> "Witness":
        """`renames` says that one of the variables is a renaming of the points."""
        if not any(isinstance(x, Distances) for x in chain(*assignment, *(call for call, _ in calls))):
            return cls(variables=dict(assignment), assignment=assignment, calls=calls, **qualities)
        fields: dict[str, Any] = {}
        others = {}
        for name, value in assignment:
            slots = (
                ("d", "d2") if isinstance(value, Distances) else ("partition",) * isinstance(value, Partition)
            )
            if free := next((slot for slot in slots if slot not in fields), None):
                fields[free] = value
            else:
                others[name] = value
        _read_calls(fields, calls, renames)
        return cls(**fields, variables=others, assignment=assignment, calls=calls, **qualities)

    @property
    def replayable(self) -> bool:
        """Whether it holds inputs to run the candidate on. A failure of richness has none."""
        return self.d is not None or bool(self.variables or self.calls)

    @property
    def points(self) -> Coordinates | None:
        """In the Euclidean domain, the points whose distances are `d`."""
        return self.d.points if isinstance(self.d, Placement) else None

    @property
    def points2(self) -> Coordinates | None:
        return self.d2.points if isinstance(self.d2, Placement) else None


def _read_calls(fields: dict[str, Any], calls: Calls, renames: bool) -> None:
    """Add what the call on `d` gave, and what it is compared with."""
    for call, _ in calls:
        if fields.setdefault("d", call.d) != call.d:
            fields.setdefault("d2", call.d)
    d, d2 = fields.get("d"), fields.get("d2")
    if renames:
        fields.setdefault("d2", d)
    if not calls:
        return
    # The call on d comes first, whatever the order in which the formula made them.
    (first, outcome), *later = sorted(
        calls, key=lambda item: (item[0].d != d, item[0].partition != fields.get("partition"), item[0].k or 0)
    )
    second = next((item for item in later if d2 in (None, item[0].d)), None)
    if isinstance(outcome, Partition):
        fields.setdefault("partition", outcome)
        # With no second call, a renaming has left d as it is.
        fields["partition2"] = second[1] if second else outcome if renames else None
        return
    fields.setdefault("partition", first.partition)
    fields["value"] = outcome
    if second is not None and (d2 is not None or renames):
        fields["value2"] = second[1]
        fields["partition2"] = None if second[0].partition == fields["partition"] else second[0].partition
    else:
        fields["rivals"] = {call.partition: score for call, score in later if call.d == d}


class Maths(NamedTuple):
    """A piece of mathematics, spelt in two ways."""

    plain: str
    latex: str


Sentence = tuple[str | Maths, ...]


@dataclass(frozen=True)
class GeneralProof:
    """What comes with a verdict of `proved` for every n."""

    #: Whether the code is also shown to return on every valid input.
    total: bool
    #: The formula that was read from the code, one definition a line.
    formula: tuple[Maths, ...] = ()
    sentences: tuple[Sentence, ...] = ()
    #: The proof as JSON data, which `verify` checks.
    certificate: Mapping[str, Any] | None = field(default=None, repr=False)
    method: str = ""
    notes: tuple[str, ...] = ()
    #: The largest n at which the formula was compared with the code.
    compared_to: int = 0


@dataclass(frozen=True)
class Result(Displayed):
    """The verdict on one candidate and one axiom at one number of points, or at all."""

    candidate: str
    params: Mapping[str, Any]
    axiom: str
    n: Size
    domain: Domain
    verdict: Verdict
    method: str = ""
    seconds: float = 0.0
    witness: Witness | None = None
    #: Why the verdict is `unknown`, `error` or `not-applicable`.
    reason: str | None = None
    #: What qualifies the verdict, such as "where the measure is defined".
    notes: tuple[str, ...] = ()
    #: How many concrete cases the search tried.
    cases: int = 0
    #: The replayed inputs behind a proof of richness, one for each partition.
    examples: Mapping[Partition, Distances] = field(default_factory=dict)
    #: Whether the candidate was seen to be random or to keep state, so that its cases show nothing.
    erratic: bool = False
    #: The number of coordinates, in the Euclidean domain.
    dim: int | None = None
    #: The direction that was given for a score that does not declare its own.
    better: str | None = None
    #: The data set that the check was confined to.
    data: str | None = None
    #: How that data set was read.
    data_notes: tuple[str, ...] = ()
    #: The form in which the code was given each input. It is empty if a saved file does not say.
    takes: Takes = ()
    #: For `not-applicable`: whether the formula is proved all the same, in a case where that says nothing.
    vacuous: bool = False
    #: Set when it is proved for every n.
    proof: GeneralProof | None = field(default=None, repr=False)
    #: For a question about every n: the formula that was read from the code, if it could be.
    formula: tuple[Maths, ...] = field(default=(), repr=False)
    #: Where the answer for every n is unknown: the sizes at which the axiom was proved.
    proved_for: tuple[int, ...] = ()
    #: Whether it is about distinct distances only.
    tie_free: bool = False
    #: Whether inputs on which the code fails were left out.
    where_defined: bool = False

    @property
    def total(self) -> bool | None:
        """For a proof for every n: whether the code is also shown to return on every valid input."""
        return self.proof.total if self.proof else None
