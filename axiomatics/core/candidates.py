"""Candidates: clustering functions and quality measures written as ordinary Python."""

import inspect
import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from enum import StrEnum
from fractions import Fraction
from numbers import Integral
from typing import Any, Literal, overload

from axiomatics.core.errors import InputError, unknown_name
from axiomatics.core.numbers import exact, read_value

Better = Literal["higher", "lower"]


class Kind(StrEnum):
    FUNCTION = "function"
    MEASURE = "measure"


@dataclass(frozen=True, eq=False)
class Candidate:
    """A decorated function with its chosen parameters. It is still callable on lists and arrays."""

    function: Callable[..., Any]
    kind: Kind
    name: str
    better: Better | None = None
    chosen: Mapping[str, Any] = field(default_factory=dict)

    @property
    def summary(self) -> str:
        """The first paragraph of the docstring, on one line."""
        return " ".join((inspect.getdoc(self.function) or "").split("\n\n")[0].split())

    @property
    def parameters(self) -> dict[str, Any]:
        """Each parameter's chosen value, else its default, else `inspect.Parameter.empty`."""
        inputs = 1 if self.kind is Kind.FUNCTION else 2
        declared = list(inspect.signature(self.function).parameters.values())[inputs:]
        named = [p for p in declared if p.kind in (p.POSITIONAL_OR_KEYWORD, p.KEYWORD_ONLY)]
        return {p.name: p.default for p in named} | dict(self.chosen)

    @property
    def parameters_shown(self) -> dict[str, Any]:
        """The parameters as a result records them: plain values, exact numbers, or else text."""
        return {name: _shown(value) for name, value in self.parameters.items()}

    @property
    def takes_points(self) -> bool:
        """Whether it is given coordinates, and not distances."""
        return False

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
        chosen = dict(self.chosen)
        if matrix.dtype != object:
            matrix = np.asarray(matrix, dtype=float)
            chosen = {name: float(x) if isinstance(x, Fraction) else x for name, x in chosen.items()}
        return self.function(matrix, *args, **{**chosen, **params})

    def __repr__(self) -> str:
        return f"<{self.kind} {self.name}>"


def _shown(value: Any) -> Any:
    if isinstance(value, float) and math.isfinite(value):
        return exact(value)
    plain = value is None or isinstance(value, int | str | Fraction)
    return value if plain else getattr(value, "__name__", None) or str(value)


def _candidate(function: Any, kind: Kind, name: str | None, better: Better | None) -> Candidate:
    if not callable(function):
        raise InputError(f"a {kind} is made from a Python function, not from {function!r}")
    name = name or getattr(function, "__name__", type(function).__name__)
    inputs = ("d",) if kind is Kind.FUNCTION else ("d", "clusters")
    try:
        inspect.signature(function).bind_partial(*inputs)
    except TypeError:
        raise InputError(f"the {kind} {name} must take ({', '.join(inputs)}) first") from None
    return Candidate(function, kind, name, better)


@overload
def clustering(function: Callable[..., Any], /, *, name: str | None = None) -> Candidate: ...
@overload
def clustering(*, name: str | None = None) -> Callable[[Callable[..., Any]], Candidate]: ...
def clustering(function: Callable[..., Any] | None = None, /, *, name: str | None = None) -> Any:
    """Mark `f(d, ...)` as a clustering function. It returns clusters, or one label a point."""
    if function is None:
        return lambda function: _candidate(function, Kind.FUNCTION, name, None)
    return _candidate(function, Kind.FUNCTION, name, None)


def measure(better: Better, *, name: str | None = None) -> Callable[[Callable[..., Any]], Candidate]:
    """Mark `m(d, clusters, ...)` as a quality measure. It returns a number, or None if undefined."""
    if better not in ("higher", "lower"):
        raise InputError('say which scores are better: @measure(better="higher") or @measure(better="lower")')
    return lambda function: _candidate(function, Kind.MEASURE, name, better)
