"""Reading what an exact copy returned."""

import math
from collections.abc import Iterable, Mapping
from typing import Any

from flint import fmpq

from axiomatics.core.candidates import Candidate
from axiomatics.core.outputs import as_score
from axiomatics.core.partitions import Partition
from axiomatics.expressions import exact
from axiomatics.symbolic.arithmetic import NIL, Value
from axiomatics.symbolic.arrays import Array, cells, decided
from axiomatics.symbolic.number_types import FRACTIONAL
from axiomatics.symbolic.paths import refuse
from axiomatics.symbolic.rounding import Rounded
from axiomatics.symbolic.values import Symbolic, operand, settled


def read_answer(candidate: Candidate, value: Any, n: int, notes: set[str]) -> Partition | Value | None:
    """A partition, a finite score, or None where the score is undefined. Raises BadOutput."""
    if not candidate.kind.scores:
        value = _concrete(getattr(value, "labels_", getattr(value, "labels", value)))
    return candidate.read(value, n, lambda score: _score(score, notes), notes)


def _score(value: Any, notes: set[str]) -> Value | None:
    found = operand(cells(value).item() if type(value) is Array and not value.shape else value)
    if found is None or (type(found[0]) is float and not math.isfinite(found[0])):
        return as_score(found[0] if found else value, notes)
    return NIL if type(found[0]) is float else found[0]


def _concrete(value: Any) -> Any:
    """Labels or clusters with ordinary numbers in them."""
    if isinstance(value, Symbolic):
        if not value.types & FRACTIONAL:
            return decided(value)
        label = exact.simplest(settled(value.value, "returns a distance as a label"))
        if not isinstance(label, fmpq | float | Rounded):
            refuse("returns an irrational number as a label")
        return label.value if isinstance(label, Rounded) else exact.plain(label)
    if isinstance(value, Iterable) and not isinstance(value, str | Mapping):
        return (frozenset if isinstance(value, set | frozenset) else list)(map(_concrete, value))
    return value
