"""Candidates: clustering functions, quality measures and comparison indices written as ordinary Python."""

import inspect
import math
from collections.abc import Callable, Hashable, Mapping
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import cached_property, partial
from numbers import Integral
from typing import Any, Literal, TypeVar, overload

from axiomatics.core.errors import InputError, unknown_name
from axiomatics.core.forms import Form, Stated, Takes, hinted, how_to_state, in_words, read_forms
from axiomatics.core.kinds import Kind
from axiomatics.core.numbers import exact, read_value
from axiomatics.core.outputs import as_partition
from axiomatics.core.partitions import Partition

Better = Literal["higher", "lower"]
Number = TypeVar("Number")


@dataclass(frozen=True, eq=False)
class Candidate:
    """A decorated function with its chosen parameters. It is still callable on lists and arrays."""

    function: Callable[..., Any]
    kind: Kind
    name: str
    better: Better | None = None
    chosen: Mapping[str, Any] = field(default_factory=dict)
    #: What it takes, if its author or the command line has said so.
    stated: Takes | None = None
    #: The label that marks a point as noise. Each such point is a cluster of its own.
    noise: Hashable = None
    #: Whether it is considered on distinct distances only.
    tie_free: bool = False
    #: Whether an input on which it fails counts as one where its score is undefined.
    where_defined: bool = False

    @property
    def summary(self) -> str:
        """The first paragraph of the docstring, on one line."""
        return " ".join((inspect.getdoc(self.function) or "").split("\n\n")[0].split())

    @cached_property
    def _signature(self) -> list[inspect.Parameter]:
        try:
            return list(inspect.signature(self.function).parameters.values())
        except (ValueError, TypeError):
            return []

    @property
    def _input_names(self) -> list[str]:
        return [parameter.name for parameter in self._signature[: len(self.kind.inputs)]]

    @property
    def parameters(self) -> dict[str, Any]:
        """Each parameter's chosen value, else its default, else `inspect.Parameter.empty`."""
        declared = self._signature[len(self.kind.inputs) :]
        named = [p for p in declared if p.kind in (p.POSITIONAL_OR_KEYWORD, p.KEYWORD_ONLY)]
        return {p.name: p.default for p in named} | dict(self.chosen)

    @property
    def parameters_shown(self) -> dict[str, Any]:
        """The parameters as a result records them: plain values, exact numbers, or else text."""
        return {name: _shown(value) for name, value in self.parameters.items()}

    @property
    def takes(self) -> Takes:
        """The form in which each input is given."""
        return self.stated or tuple(forms[0] for forms in self.kind.inputs)

    @property
    def takes_points(self) -> bool:
        return self.takes[0] is Form.POINTS

    @property
    def domains(self) -> tuple[str, ...]:
        return ("euclidean",) if self.takes_points else self.kind.domains

    @property
    def has_source(self) -> bool:
        """Whether it is a Python function, so that following it can be tried."""
        return inspect.isfunction(self.function.func if isinstance(self.function, partial) else self.function)

    def taking(self, takes: Stated | None) -> "Candidate":
        """The same candidate, given its first inputs in these forms."""
        if takes is None:
            return self
        forms = read_forms(takes)
        if not self.kind.admits(forms):
            choices = ", and then ".join(" or ".join(choice) for choice in self.kind.inputs)
            raise InputError(f"the {self.kind.noun} {self.name} takes {choices}, not {','.join(forms)}")
        forms += self.takes[len(forms) :]
        if self.stated not in (None, forms):
            raise InputError(f"{self.name} says that it takes {','.join(self.takes)}, not {','.join(forms)}")
        return replace(self, stated=forms)

    def confined(self, tie_free: bool, where_defined: bool) -> "Candidate":
        """The same candidate, considered on fewer inputs."""
        if where_defined and not self.kind.scores:
            raise InputError(f"--where-defined is for scores: a {self.kind.noun} must return on every input")
        if tie_free and self.takes[0] is Form.LABELS:
            raise InputError(f"--tie-free is about distances, which a {self.kind.noun} does not take")
        return (
            replace(self, tie_free=tie_free, where_defined=where_defined)
            if tie_free or where_defined
            else self
        )

    def arguments(self, data: Any, partition: Partition | None) -> tuple[Any, ...]:
        """What the code is called with. `data` is the points if it takes points, and else the matrix."""
        import numpy as np

        if partition is None:
            return (data,)
        return data, np.array(partition.labels) if self.takes[1] is Form.LABELS else partition.clusters

    def read(
        self, value: Any, n: int, number: Callable[[Any], Number], notes: set[str]
    ) -> Partition | Number:
        """What the code returned: a score as `number` reads it, or a partition. Raises BadOutput.

        Whatever a reader should know of how it was read is added to `notes`.
        """
        return number(value) if self.kind.scores else as_partition(value, n, self.noise, notes)

    @property
    def caveats(self) -> list[str]:
        """Reasons to doubt that it is given what it expects."""
        names = self._input_names
        hints = [
            hinted(name, forms) or form for name, forms, form in zip(names, self.kind.inputs, self.takes)
        ]
        odd = [name for name, hint, form in zip(names, hints, self.takes) if hint is not form]
        if self.stated or not odd:
            return []
        wanted = (*hints, *self.takes[len(hints) :])
        return [
            f"Warning: {self.name} is given {in_words(self.takes)}, but it calls its input {', '.join(odd)}. "
            f"If it expects {in_words(wanted)}, add {how_to_state(wanted)}."
        ]

    @property
    def crash_advice(self) -> list[str]:
        """What to add to the report of a crash, unless a caveat says it already."""
        if self.stated or any("--takes" in caveat for caveat in self.caveats):
            return []
        return [
            f"Warning: {self.name} is given {in_words(self.takes)}. "
            "If it expects something else, say so with --takes, or with takes= in its decorator."
        ]

    def saved_params(self, saved: Mapping[str, Any]) -> dict[str, Any]:
        """The parameters that a saved result sets, where they differ from this candidate's own."""
        own = {name: str(value) for name, value in self.parameters_shown.items()}
        changed = {name: value for name, value in saved.items() if own.get(name) != str(value)}
        return {
            name: read_value(value) if isinstance(value, str) else value for name, value in changed.items()
        }

    def with_params(self, **params: Any) -> "Candidate":
        """The same candidate with these parameters fixed. A float is read as typed: 0.1 is 1/10."""
        for name in params:
            if name not in self.parameters:
                raise unknown_name(f"parameter of {self.name}", name, self.parameters)
        typed = {
            name: exact(x) if isinstance(x, float) and math.isfinite(x) else x for name, x in params.items()
        }
        typed |= {
            name: int(x) for name, x in params.items() if isinstance(x, Integral) and not isinstance(x, int)
        }
        return replace(self, chosen={**self.chosen, **typed})

    def __call__(self, d: Any, *args: Any, **params: Any) -> Any:
        import numpy as np

        matrix = np.asarray(d)
        args = (
            *(np.asarray(x) if form is Form.LABELS else x for x, form in zip(args, self.takes[1:])),
            *args[len(self.takes) - 1 :],
        )
        chosen = dict(self.chosen)
        if matrix.dtype != object:
            matrix = matrix if self.takes[0] is Form.LABELS else np.asarray(matrix, dtype=float)
            chosen = {name: float(x) if isinstance(x, Fraction) else x for name, x in chosen.items()}
        return self.function(matrix, *args, **{**chosen, **params})

    def __repr__(self) -> str:
        return f"<{self.kind} {self.name}>"


def _shown(value: Any) -> Any:
    if isinstance(value, float) and math.isfinite(value):
        return exact(value)
    plain = value is None or isinstance(value, int | str | Fraction)
    return value if plain else getattr(value, "__name__", None) or str(value)


def _candidate(
    function: Any,
    kind: Kind,
    name: str | None,
    better: Better | None,
    takes: Stated | None,
    noise: Hashable = None,
) -> Candidate:
    if not callable(function):
        raise InputError(f"a {kind} is made from a Python function, not from {function!r}")
    name = name or getattr(function, "__name__", type(function).__name__)
    candidate = Candidate(function, kind, name, better, noise=noise).taking(takes)
    try:
        inspect.signature(function).bind_partial(*candidate.takes)
    except TypeError:
        inputs = ", ".join(candidate.takes).replace(Form.DISTANCES, "d")
        raise InputError(f"the {kind} {name} must take ({inputs}) first") from None
    return candidate


Decorator = Callable[[Callable[..., Any]], Candidate]


@overload
def clustering(
    function: Callable[..., Any],
    /,
    *,
    name: str | None = None,
    takes: Stated | None = None,
    noise: Hashable = None,
) -> Candidate: ...
@overload
def clustering(
    *, name: str | None = None, takes: Stated | None = None, noise: Hashable = None
) -> Decorator: ...
def clustering(
    function: Callable[..., Any] | None = None,
    /,
    *,
    name: str | None = None,
    takes: Stated | None = None,
    noise: Hashable = None,
) -> Any:
    """Mark `f(d, ...)` as a clustering function. It returns clusters, or one label a point.

    `takes` is "distances", the default, or "points". Each point with the label `noise` is a singleton.
    """
    mark = partial(_candidate, kind=Kind.FUNCTION, name=name, better=None, takes=takes, noise=noise)
    return mark if function is None else mark(function)


def measure(better: Better, *, name: str | None = None, takes: Stated | None = None) -> Decorator:
    """Mark `m(d, clusters, ...)` as a quality measure. It returns a number, or None if undefined.

    `takes` is "distances" or "points", and then "clusters" or "labels". The first of each is the default.
    """
    return _scoring(Kind.MEASURE, better, name, takes)


def comparison(better: Better, *, name: str | None = None) -> Decorator:
    """Mark `f(a, b, ...)` as an index that compares two partitions. It returns a number, or None.

    Both are integer arrays with one label a point, and `a` is the reference.
    """
    return _scoring(Kind.COMPARISON, better, name, None)


def _scoring(kind: Kind, better: Better, name: str | None, takes: Stated | None) -> Decorator:
    if better not in ("higher", "lower"):
        raise InputError(f'say which scores are better: @{kind}(better="higher") or @{kind}(better="lower")')
    return lambda function: _candidate(function, kind, name, better, takes)
