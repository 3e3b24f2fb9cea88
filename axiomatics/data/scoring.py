"""Quality measures of a labelling of real data: the catalogue's by their fast paths, others as written."""

import math
import numbers
import re
import traceback
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from fractions import Fraction
from functools import partial
from typing import Any

import numpy as np

from axiomatics.catalog import CATALOG, find_candidate
from axiomatics.core.candidates import Better, Candidate, Kind
from axiomatics.core.display import Displayed
from axiomatics.core.errors import InputError, unknown_name
from axiomatics.core.forms import Form, Stated, Takes
from axiomatics.core.partitions import Partition
from axiomatics.core.ranges import settings
from axiomatics.core.undecorated import Undecorated, name_of
from axiomatics.data.clustered import Clustered
from axiomatics.data.gaps import rows_to_keep
from axiomatics.data.labels import plain
from axiomatics.data.matrices import distance_matrix, holds_distances
from axiomatics.data.measures import FAST_PATHS, AtMost, FastPath, Undefined
from axiomatics.data.spaces import Euclidean, Space, Tabulated
from axiomatics.system.loading import load_reference
from axiomatics.workers import Lost, run_tasks

#: The most points for a user's measure, which gets the whole matrix.
MAX_DENSE = 10_000

#: A decorated measure, or a function called as scikit-learn's are: `score(X, labels)`.
Measure = Candidate | Callable[..., Any]


class Status(StrEnum):
    COMPUTED = "computed"
    BOUNDED = "bounded"
    UNDEFINED = "undefined"
    SKIPPED = "skipped"
    ERROR = "error"


@dataclass(frozen=True)
class Score:
    """One measure of one labelling. Only a computed score has a `value`; the others have a `reason`."""

    status: Status
    better: Better | None
    value: float | None = None
    at_most: float | None = None
    reason: str | None = None
    #: For code that is run as written: what it was given, and any reason to doubt that it expects that.
    takes: Takes = ()
    warnings: tuple[str, ...] = ()


class Scores(dict[str, Score], Displayed):
    """Each measure's score, by name, for a labelling into `k` clusters."""

    k: int
    #: Which rows were dropped.
    notes: Sequence[str] = ()


def score(
    data: Any,
    labels: Iterable[Any],
    measures: Sequence[str | Measure] | str | Measure | None = None,
    *,
    distances: bool | None = None,
    drop_missing: bool = False,
    takes: Stated | None = None,
    params: Mapping[str, Any] | None = None,
    timeout: float = 60,
    progress: Callable[[int, int], None] | None = None,
) -> Scores:
    """Each measure's score, by name. The default is every measure of the catalogue.

    `data` has one row a point, or with `distances` is a square or condensed matrix. Data that looks
    like one is refused until `distances` says which. `drop_missing` leaves out the rows that lack a value
    or a label. `takes`, `params` and `timeout`, in seconds, apply to measures from outside the catalogue.
    """
    if not 0 < timeout < math.inf:
        raise InputError(f"the time limit is a positive number of seconds, not {timeout}")
    notes: list[str] = []
    if drop_missing:
        data, labels, _ = complete_rows(data, labels, bool(distances), notes)
    space = space_of(data, bool(distances))
    if distances is None and isinstance(space, Euclidean) and holds_distances(space.points):
        raise InputError(
            "the data is square and symmetric with 0 on its diagonal, as a distance matrix is. "
            "Pass distances=True, or distances=False if its rows are points."
        )
    labels = _listed(labels, len(space))
    partition = partition_of(labels, len(space))
    chosen = {name: _for(space, x) for name, x in find_measures(measures, params or {}, takes).items()}
    refusals = {name: why for name, measure in chosen.items() if (why := _refusal(measure, space))}
    if refusals and measures:
        raise InputError("; ".join(f"{name}: {why}" for name, why in refusals.items()))
    clustered = Clustered(space, np.array(partition.labels))
    scores = Scores()
    scores.k, scores.notes = partition.k, notes
    for done, (name, measure) in enumerate(chosen.items()):
        if progress:
            progress(done, len(chosen))
        better = measure.better
        if name in refusals:
            scores[name] = Score(Status.SKIPPED, better, reason=refusals[name])
        elif path := FAST_PATHS.get(measure.function):
            scores[name] = _by_fast_path(path, clustered, better)
        else:
            found = as_written(measure, partial(_call, measure, space, partition, labels), timeout)
            warnings = measure.caveats + measure.crash_advice * (found.status is Status.ERROR)
            doubts = tuple(x for x in warnings if x.startswith("Warning:"))
            scores[name] = replace(found, takes=measure.takes, warnings=doubts)
    return scores


def space_of(data: Any, distances: bool) -> Space:
    """An array of points or of distances, checked."""
    array = _real(data, distances)
    if distances:
        matrix = distance_matrix(array)
        return Tabulated(matrix, np.arange(len(matrix)))
    if len(faults := np.argwhere(~np.isfinite(array))):
        row, column = faults[0]
        advice = ". To leave out such rows, pass drop_missing=True" * bool(np.isnan(array[row, column]))
        raise InputError(f"data[{row}, {column}] is {array[row, column]}, not a finite number{advice}")
    return Euclidean(array)


def _real(data: Any, distances: bool) -> np.ndarray:
    try:
        array = np.asarray(data)
        if array.dtype.kind == "c":
            raise TypeError("they are complex")
        if array.dtype.kind == "O" and hasattr(data, "isna"):
            array = np.where(data.isna(), np.nan, array)
        if not (distances and array.dtype.kind == "f"):
            array = np.asarray(array, dtype=float)
    except (TypeError, ValueError) as error:
        raise InputError(f"the data must be a table of real numbers: {error}") from None
    if not distances and (array.ndim not in (1, 2) or not array.size):
        raise InputError(f"the data must have one row a point, but its shape is {array.shape}")
    return array if distances else array.reshape(len(array), -1)


def complete_rows(
    data: Any, labels: Iterable[Any] | None, distances: bool, notes: list[str]
) -> tuple[np.ndarray, list[Any], np.ndarray]:
    """An array and its labels without the rows that lack a value, and the positions of those kept."""
    array = _real(data, distances)
    array = distance_matrix(array, gaps=True) if distances else array
    listed = [0] * len(array) if labels is None else _listed(labels, len(array))
    gaps = np.isnan(array.diagonal()) if distances else np.isnan(array).any(axis=1)
    unlabelled = np.array(list(map(_is_missing, listed)))
    kept = rows_to_keep({"the data": gaps, "the labels": unlabelled}, range(len(array)), notes)
    return array[np.ix_(kept, kept)] if distances else array[kept], [listed[row] for row in kept], kept


def _is_missing(label: Any) -> bool:
    return label is None or str(label) in ("nan", "<NA>", "NaT")


def _listed(labels: Iterable[Any], n: int) -> list[Any]:
    try:
        listed = list(labels)
        set(listed)
    except TypeError:
        raise InputError("the labels must be a flat list, with one label a point") from None
    if len(listed) != n:
        raise InputError(f"there are {len(listed):,} labels for {n:,} points")
    return listed


def partition_of(labels: Iterable[Any], n: int) -> Partition:
    """The non-trivial partition with one label for each of n points."""
    listed = _listed(labels, n)
    for row, label in enumerate(listed):
        if _is_missing(label):
            raise InputError(f"labels[{row}] is missing")
    if why := why_unscorable(listed):
        raise InputError(why)
    return Partition(listed)


def why_unscorable(labels: Sequence[Any]) -> str | None:
    if 1 < (k := len(set(labels))) < len(labels):
        return None
    which = "all points have the same label" if k == 1 else "no two points share a label"
    return f"{which}, but a measure needs from 2 to n - 1 clusters"


def _as_given(labels: Sequence[Any], partition: Partition) -> np.ndarray:
    """Whole numbers as they are, for code with its own rule for noise. Words are numbered from 0."""
    spelt = {label: plain(str(label)) for label in dict.fromkeys(labels)}
    whole = {label: int(text) for label, text in spelt.items() if re.fullmatch(r"-?[0-9]{1,18}", text)}
    if len(set(whole.values())) < partition.k:
        noise = [label for label in spelt if whole.get(label) == -1][:1]
        whole = {x: i for i, x in enumerate(x for x in spelt if x not in noise)} | dict.fromkeys(noise, -1)
    return np.array([whole[label] for label in labels])


def find_measures(
    references: Sequence[str | Measure] | str | Measure | None,
    params: Mapping[str, Any],
    takes: Stated | None = None,
    kind: Kind = Kind.MEASURE,
) -> dict[str, Candidate]:
    """The measures by name, each with those of the parameters that it takes."""
    if isinstance(references, str) or callable(references):
        references = [references]
    found: dict[str, Candidate] = {}
    for reference in references or [
        entry for entry in CATALOG.values() if entry.kind is kind and not entry.takes_points
    ]:
        measure = _find_measure(reference, takes, kind)
        if (measure.function, measure.chosen) not in [(x.function, x.chosen) for x in found.values()]:
            found[f"{measure.name} ({len(found) + 1})" if measure.name in found else measure.name] = measure
    known = {name for measure in found.values() for name in measure.parameters}
    if stray := [name for name in params if name not in known]:
        raise unknown_name("parameter", stray[0], sorted(known))
    configured = {}
    for name, measure in found.items():
        each = settings(
            {key: x for key, x in params.items() if key in measure.parameters}, measure.parameters
        )
        for setting in each:
            label = f" ({', '.join(f'{key}={x}' for key, x in setting.items())})" if each[1:] else ""
            configured[name + label] = measure.with_params(**setting)
    return configured


def _find_measure(reference: str | Measure, takes: Stated | None, kind: Kind) -> Candidate:
    found: Any = reference
    if isinstance(reference, str):
        found = load_reference(reference) if ":" in reference else find_candidate(reference)
    if not callable(found) or isinstance(found, type):
        raise InputError(f"{reference} is not a measure: that is a function of the data and the labels")
    measure = found if isinstance(found, Candidate) else Undecorated(found, kind, name_of(found))
    if measure.kind is not kind:
        advice = ". Comparison indices go with --against, and quality measures without" * measure.kind.scores
        raise InputError(f"{measure.name} is a {measure.kind.noun}, not a {kind.noun}{advice}")
    return measure if measure in CATALOG.values() else measure.taking(takes)


def _for(space: Space, measure: Candidate) -> Candidate:
    """A score of scikit-learn's kind is told when the data is a matrix."""
    told = (
        isinstance(measure, Undecorated) and "metric" in measure.parameters and isinstance(space, Tabulated)
    )
    return measure.with_params(metric="precomputed") if told else measure


def _refusal(measure: Candidate, space: Space) -> str | None:
    if measure.takes_points and isinstance(space, Tabulated):
        advice = ". If it expects a matrix, add --takes distances" * (not measure.stated)
        return f"it takes points, not distances{advice}"
    path = FAST_PATHS.get(measure.function)
    limit = path.max_points if path else None if measure.takes_points else MAX_DENSE
    return f"{len(space):,} points are over its limit of {limit:,}" if limit and len(space) > limit else None


def _by_fast_path(path: FastPath, data: Clustered, better: Better | None) -> Score:
    try:
        outcome = path.compute(data)
    except Undefined as why:
        return Score(Status.UNDEFINED, better, reason=str(why))
    if not isinstance(outcome, AtMost):
        return Score(Status.COMPUTED, better, float(outcome))
    reason = "there are too many ways to choose the centres to try them all"
    if math.isinf(outcome.bound):
        return Score(Status.SKIPPED, better, reason=reason)
    return Score(Status.BOUNDED, better, at_most=float(outcome.bound), reason=reason)


def as_written(measure: Candidate, call: Callable[[], Any], timeout: float) -> Score:
    """Run a user's code in a process that can be ended."""
    better = measure.better

    def run() -> Score:
        try:
            value = call()
        except ZeroDivisionError:
            return Score(Status.UNDEFINED, better, reason="it divides by zero")
        except (Exception, SystemExit) as error:
            frame = traceback.extract_tb(error.__traceback__)[-1]
            reason = f"{type(error).__name__}: {error} ({frame.filename}, line {frame.lineno})"
            return Score(Status.ERROR, better, reason=reason)
        if value is not None and not isinstance(value, numbers.Real):
            return Score(Status.ERROR, better, reason=f"it returned a {type(value).__name__}, not a number")
        if value is None or not math.isfinite(value):
            return Score(Status.UNDEFINED, better, reason=f"it returned {value}")
        return Score(Status.COMPUTED, better, float(value))

    ((_, outcome),) = run_tasks([run], limit=timeout, jobs=1)
    if not isinstance(outcome, Lost):
        return outcome
    reason = (
        f"it was still running after {timeout:g} s. Raise --timeout" if outcome.timed_out else "it crashed"
    )
    return Score(Status.ERROR, better, reason=reason)


def _call(measure: Candidate, space: Space, partition: Partition, labels: Sequence[Any]) -> Any:
    data = (
        space.points
        if measure.takes_points and isinstance(space, Euclidean)
        else space.block(slice(None), slice(None))
    )
    if not isinstance(measure, Undecorated):
        data.flags.writeable = False
    params = {name: float(x) if isinstance(x, Fraction) else x for name, x in measure.chosen.items()}
    if measure.takes[1] is Form.LABELS:
        return measure.function(data, _as_given(labels, partition), **params)
    return measure.function(*measure.arguments(data, partition), **params)
