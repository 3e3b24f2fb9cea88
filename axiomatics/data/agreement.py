"""How well labellings agree with a reference: reading the columns, and computing the comparison indices."""

import math
from collections.abc import Iterable, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from axiomatics.core.errors import InputError
from axiomatics.core.forms import Stated
from axiomatics.core.kinds import Kind
from axiomatics.data.contingency import FAST_INDICES, Overlaps
from axiomatics.data.gaps import rows_to_keep
from axiomatics.data.labels import Labellings, read_label_file, read_labels
from axiomatics.data.reading import ids_of, refuse_summary_row, row_names
from axiomatics.data.scoring import (
    Measure,
    Score,
    Scores,
    Status,
    as_written,
    find_measures,
)
from axiomatics.data.sheets import opened
from axiomatics.data.tables import as_table


class Rivals(NamedTuple):
    """Labellings of the same rows, and the one that they are compared with."""

    reference: list[str]
    labels: Labellings
    notes: list[str]


def read_rivals(
    path: Path,
    against: str,
    labels: Sequence[str],
    *,
    labels_file: Path | None = None,
    sheet: str | int | None = None,
    drop_missing: bool = False,
) -> Rivals:
    """`against` is a column of the file, and so are the `labels`, unless there is a file of their own."""
    inside = () if labels_file else labels
    with opened(path, sheet) as content:
        table = as_table(path, content, [against, *inside])
        refuse_summary_row(table)
        notes, column = list(table.notes), table.column(against)
        reference = read_labels(table, column, notes, drop_missing)
        found = {name: read_labels(table, table.column(name), notes, drop_missing) for name in inside}
    if labels_file:
        names = row_names(table, [other for other in table.columns if other is not column])
        complete = np.array(reference) != "" if drop_missing else None
        found = read_label_file(
            labels_file, labels, names, notes, ids=ids_of(table, [column], names), complete=complete,
            lines=table.row_numbers,
        )  # fmt: skip
    if drop_missing:
        columns = [(against, reference), *found.items()]
        gaps = {f"the labels '{name}'": np.array(cells) == "" for name, cells in columns}
        kept = rows_to_keep(gaps, table.row_numbers, notes).tolist()
        reference = [reference[row] for row in kept]
        found = {name: [cells[row] for row in kept] for name, cells in found.items()}
    notes.append(
        f"Compared {len(reference):,} rows with the reference '{against}' (k = {len(set(reference))})."
    )
    if "-1" in reference:
        notes.append("In the reference, the label -1 counts as one cluster, not as noise.")
    return Rivals(reference, found, notes)


def compare(
    reference: Iterable[Any],
    labels: Iterable[Any],
    indices: Sequence[str | Measure] | str | Measure | None = None,
    *,
    takes: Stated | None = None,
    params: Mapping[str, Any] | None = None,
    timeout: float = 60,
) -> Scores:
    """Each index of the labels against the reference, by name. The default is all those of the catalogue.

    `takes`, `params` and `timeout`, in seconds, apply to indices from outside the catalogue.
    """
    if not 0 < timeout < math.inf:
        raise InputError(f"the time limit is a positive number of seconds, not {timeout}")
    chosen = find_measures(indices, params or {}, takes or "labels,labels", Kind.COMPARISON)
    a, b = _numbered(reference, "reference"), _numbered(labels, "labels")
    if len(a) != len(b) or not len(a):
        raise InputError(f"there are {len(b):,} labels, and the reference has {len(a):,}")
    table, scores = Overlaps(a, b), Scores()
    scores.k = int(b.max()) + 1
    for name, index in chosen.items():
        if compute := FAST_INDICES.get(index.function):
            scores[name] = Score(Status.COMPUTED, index.better, compute(table))
        else:
            scores[name] = as_written(index, partial(index, a, b), timeout)
    return scores


def _numbered(labels: Iterable[Any], name: str) -> np.ndarray:
    """The labels as 0, 1, 2, ... in order of first appearance."""
    from pandas import factorize

    try:
        numbers, _ = factorize(labels if hasattr(labels, "dtype") else np.fromiter(labels, object))
    except (TypeError, ValueError):
        raise InputError(f"the {name} must be a flat list, with one label a point") from None
    if (numbers < 0).any():
        raise InputError(f"{name}[{np.argmin(numbers)}] is missing")
    return np.asarray(numbers)
