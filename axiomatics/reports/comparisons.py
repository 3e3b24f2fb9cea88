"""A counterexample for a comparison index: its partitions, their contingency tables and their scores."""

from collections import Counter
from collections.abc import Iterator, Sequence
from fractions import Fraction
from typing import Any, NamedTuple

from axiomatics.core.pairings import Labelling, Pairing, Shuffle, Side, contingency_table
from axiomatics.core.partitions import Partition
from axiomatics.core.results import Witness
from axiomatics.reports.document import Block, Paragraph, Span, Table, Text


class Compared(NamedTuple):
    """One call, with its two sides named as the axiom names them."""

    pairing: Pairing
    names: tuple[str, str]
    score: str

    @property
    def call(self) -> str:
        return "v({}, {})".format(*self.names)

    @property
    def shuffled(self) -> bool:
        return any(isinstance(side, Shuffle) for side in self.pairing)

    @property
    def table(self) -> Sequence[Sequence[int | Fraction]]:
        """The contingency table, or for a shuffle the mean of each of its cells."""
        a, b = self.pairing
        if isinstance(a, Shuffle) or isinstance(b, Shuffle):
            return [[Fraction(x * y, a.n) for y in _sizes(b)] for x in _sizes(a)]
        return contingency_table(a, b)


def _clusters(side: Partition | Labelling) -> list[list[int]]:
    return [[i for i, x in enumerate(side.labels) if x == label] for label in sorted(set(side.labels))]


def _sizes(side: Side) -> Sequence[int]:
    return side.shape if isinstance(side, Shuffle) else list(map(len, _clusters(side)))


def _headings(side: Side) -> list[str]:
    if isinstance(side, Shuffle):
        return [f"any {size}" for size in side.shape]
    return [",".join(map(str, cluster)) for cluster in _clusters(side)]


def compared(witness: Witness) -> list[Compared]:
    scores = [score for _, score in witness.calls if score is not None]
    uses = Counter[str]()

    def name(side: Side) -> str:
        """Of the variables that have this value, the one that has been named least."""
        shuffled = isinstance(side, Shuffle)
        fitting = [
            variable
            for variable, value in witness.variables.items()
            if side == (Shuffle(value.shape) if shuffled and isinstance(value, Partition) else value)
        ]
        if not fitting:
            return f"[{side}]"
        uses[chosen := min(fitting, key=uses.__getitem__)] += 1
        return f"shuffled({chosen})" if shuffled else chosen

    return [Compared(call, (name(call.a), name(call.b)), _number(x, scores)) for call, x in witness.calls]


def _number(x: Fraction | float | None, others: list[Any]) -> str:
    """With enough digits to tell it from the others."""
    if x is None:
        return "is undefined"
    if isinstance(x, Fraction) and len(str(x)) <= 15:
        return f"= {x}" if x.denominator == 1 else f"= {x} ≈ {float(x):.4g}"
    near = [float(other) for other in others if abs(other - x) > 1e-13 * abs(float(x))]
    digits = next((d for d in range(4, 15) if all(f"{y:.{d}g}" != f"{float(x):.{d}g}" for y in near)), 15)
    return f"≈ {float(x):.{digits}g}"


def _listed(items: list[str]) -> str:
    return " and ".join(filter(None, (", ".join(items[:-1]), *items[-1:])))


def story(witness: Witness) -> str:
    given = [f"{name} = {value}" for name, value in witness.variables.items()]
    scores = [f"{call.call} {call.score}" for call in compared(witness)]
    if not given and not scores:
        return "Trying every case shows that it is false."
    return f"It fails{f' at {_listed(given)}' * bool(given)}{f', where {_listed(scores)}' * bool(scores)}."


def crash_site(witness: Witness) -> str:
    [(pairing, _)] = witness.calls
    a, b = (Labelling(side.labels) for side in pairing)
    first, second = Partition(a.labels), Partition(b.labels)
    return f"This happened on the labels {a} and {b}, which are the partitions {first} and {second}."


def worth_a_table(witness: Witness) -> list[Compared]:
    """A partition against itself is left out, unless there is nothing else."""
    calls = compared(witness)
    return [call for call in calls if call.pairing.a != call.pairing.b or len(calls) <= 2] or calls


def table_blocks(witness: Witness) -> Iterator[Block]:
    for call in worth_a_table(witness):
        rows, columns = map(_headings, call.pairing)
        body: list[list[Text]] = [
            [Span(name, "strong"), *(Span(str(x), "plain" if x else "faint") for x in row)]
            for name, row in zip(rows, call.table)
        ]
        caption = "The {}contingency table of {} (rows) and {}:".format("mean " * call.shuffled, *call.names)
        yield Table(["cluster", *columns], body, "l" + "r" * len(columns), caption)


def remark_blocks(witness: Witness, notes: list[str]) -> Iterator[Block]:
    said = list(notes)
    if any(call.shuffled for call in compared(witness)):
        said.append("The score of a shuffle is the mean over all partitions with those cluster sizes.")
    if witness.tolerance is not None:
        said.append(f"The code rounds, so gaps under {float(witness.tolerance):g} of its scores are ignored.")
    elif len(witness.calls) == 2 and witness.calls[0][1] == witness.calls[1][1] and not witness.tie_free:
        said.append("The two scores are exactly equal.")
    if said:
        yield Paragraph(Span(" ".join(said), "faint"))
