"""Between the values of an axiom's variables and the witness that people read."""

from fractions import Fraction
from typing import Any

from axiomatics.axioms.blocks import Block
from axiomatics.axioms.evaluation import Values
from axiomatics.axioms.terms import Sort
from axiomatics.core.distances import Distances
from axiomatics.core.errors import InputError
from axiomatics.core.numbers import TOLERANCE
from axiomatics.core.partitions import Partition
from axiomatics.core.results import Witness
from axiomatics.replay.trials import Trial

#: The fields of a witness that hold a block's first variables of each sort.
_FIELDS = {Sort.DISTANCE: ("d", "d2"), Sort.PARTITION: ("partition",)}


def _slots(block: Block) -> dict[Any, str]:
    return {v: field for sort, fields in _FIELDS.items() for v, field in zip(block.of_sort(sort), fields)}


def witness_of(trial: Trial, values: Values) -> Witness:
    """Describe values that meet the trial's goal."""
    runner, slots = trial.runner, _slots(trial.block)
    tie_free = all(values[d].distinct for d in trial.distances) and trial.robust(values)
    trial.meets(values)
    fields: dict[str, Any] = {field: values[variable] for variable, field in slots.items()}
    calls = list(runner.calls.items())
    for call, _ in calls:
        fields.setdefault("d", call.d)
        if call.d != fields["d"]:
            fields.setdefault("d2", call.d)
    d, d2 = fields.get("d"), fields.get("d2")
    # The call on d comes first, whatever the order in which the formula made them.
    calls.sort(
        key=lambda item: (item[0].d != d, item[0].partition != fields.get("partition"), item[0].k or 0)
    )
    (first, outcome), *later = calls or [(None, None)]  # type: ignore[list-item]
    second = next((item for item in later if d2 in (None, item[0].d)), None)
    if isinstance(outcome, Partition):
        fields.setdefault("partition", outcome)
        fields["partition2"] = second and second[1]
    elif first is not None:
        fields.setdefault("partition", first.partition)
        fields["value"] = outcome
        if second is not None and (d2 is not None or trial.block.of_sort(Sort.RENAMING)):
            fields["value2"] = second[1]
            fields["partition2"] = None if second[0].partition == fields["partition"] else second[0].partition
        else:
            fields["rivals"] = {call.partition: score for call, score in later if call.d == d}
    if trial.block.of_sort(Sort.RENAMING):
        fields.setdefault("d2", d)
        if isinstance(outcome, Partition) and second is None:  # The renaming leaves d as it is.
            fields["partition2"] = outcome
    return Witness(
        **fields,
        tie_free=tie_free,
        variables={v.value: values[v] for v in trial.block.variables if v not in slots},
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
    if sort in (Sort.DISTANCE, Sort.PARTITION):
        return isinstance(value, Distances if sort is Sort.DISTANCE else Partition) and value.n == n
    if sort is Sort.RENAMING:
        return isinstance(value, tuple) and sorted(value) == list(range(n))
    if sort is Sort.SUBSET:
        return (
            isinstance(value, tuple) and len(value) > 1 and list(value) == sorted(set(value) & set(range(n)))
        )
    if sort in (Sort.POINT, Sort.COUNT):
        return type(value) is int and value - (sort is Sort.COUNT) in range(n)
    return isinstance(value, Fraction) and (sort is Sort.REAL or value > 0)
