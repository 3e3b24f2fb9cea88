"""Between the values of an axiom's variables and the witness that people read."""

from fractions import Fraction
from typing import Any

from axiomatics.axioms.blocks import Block
from axiomatics.axioms.evaluation import Values
from axiomatics.axioms.terms import Sort
from axiomatics.core.distances import Distances
from axiomatics.core.errors import InputError
from axiomatics.core.numbers import TOLERANCE
from axiomatics.core.pairings import Labelling
from axiomatics.core.partitions import Partition
from axiomatics.core.results import Witness
from axiomatics.replay.trials import Trial

#: The attributes of a witness that hold a block's first variables of each sort.
_FIELDS = {Sort.DISTANCE: ("d", "d2"), Sort.PARTITION: ("partition",)}
_CLASSES: dict[Sort, Any] = {Sort.DISTANCE: Distances, Sort.PARTITION: Partition, Sort.LABELLING: Labelling}


def _slots(block: Block) -> dict[Any, str]:
    return {v: field for sort, fields in _FIELDS.items() for v, field in zip(block.of_sort(sort), fields)}


def witness_of(trial: Trial, values: Values) -> Witness:
    """Describe values that meet the trial's goal."""
    block, runner = trial.block, trial.runner
    tie_free = all(values[d].distinct for d in trial.distances) and trial.robust(values)
    trial.meets(values)
    return Witness.of(
        [(v.value, values[v]) for v in block.variables],
        list(runner.calls.items()),
        renames=bool(block.of_sort(Sort.RENAMING)),
        tie_free=tie_free,
        tolerance=TOLERANCE if runner.rounded else None,
    )


def values_of(block: Block, witness: Witness) -> Values:
    """The values that a witness gives to a block's variables."""
    slots, values = _slots(block), {}
    for variable in block.variables:
        value = (
            getattr(witness, slots[variable]) if variable in slots else witness.variables.get(variable.value)
        )
        if value is None and variable.sort is Sort.POSITIVE and witness.d and witness.d2:
            value = witness.d2.values[0] / witness.d.values[0]
        if value is None:
            raise InputError(f"it gives no {slots.get(variable, variable.value)}")
        values[variable] = value
    return values


def is_member(value: Any, sort: Sort, n: int) -> bool:
    """Whether a value read from a file belongs to the sort."""
    if sort in _CLASSES:
        return isinstance(value, _CLASSES[sort]) and value.n == n
    if sort is Sort.RENAMING:
        return isinstance(value, tuple) and sorted(value) == list(range(n))
    if sort is Sort.SUBSET:
        return (
            isinstance(value, tuple) and len(value) > 1 and list(value) == sorted(set(value) & set(range(n)))
        )
    if sort in (Sort.POINT, Sort.COUNT):
        return type(value) is int and value - (sort is Sort.COUNT) in range(n)
    return isinstance(value, Fraction) and (sort is Sort.REAL or value > 0)
