"""Candidates that are called as scikit-learn calls them: `fit_predict(X)` or `score(X, labels)`."""

import inspect
import random
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cache, cached_property, partial
from typing import Any

from axiomatics.core.candidates import Better, Candidate, Kind
from axiomatics.core.errors import InputError

#: What estimators call the number of clusters, which axioms call k.
_COUNTS = ("k", "n_clusters", "n_components")
_EUCLIDEAN = (None, "precomputed", "euclidean", "l2", "minkowski")


@dataclass(frozen=True, eq=False, repr=False)
class Undecorated(Candidate):
    """An estimator, its class, or a scoring function. It is run on floats, and never followed."""

    @cached_property
    def _declared(self) -> dict[str, Any]:
        code = self.function
        if self.kind is Kind.FUNCTION and not isinstance(code, type):
            return code.get_params() if hasattr(code, "get_params") else dict(getattr(code, "__dict__", {}))
        named = [p for p in self._signature if p.kind in (p.POSITIONAL_OR_KEYWORD, p.KEYWORD_ONLY)]
        return {p.name: p.default for p in named}

    @cached_property
    def _signature(self) -> list[inspect.Parameter]:
        try:
            declared = list(inspect.signature(self.function).parameters.values())
        except (ValueError, TypeError):
            return []
        return declared[2:] if self.kind is Kind.MEASURE else declared

    @cached_property
    def _settings(self) -> dict[str, Any]:
        return self._declared | dict(self.chosen)

    def _named(self, name: str) -> list[str]:
        """The parameters of this name, those of a pipeline's steps included."""
        return [key for key in self._settings if key.rpartition("__")[2] == name]

    @cached_property
    def count_name(self) -> str | None:
        """The parameter that sets the number of clusters, if there is one."""
        counts = _COUNTS if self.kind is Kind.FUNCTION else ()
        return next((key for name in counts for key in reversed(self._named(name))), None)

    @property
    def parameters(self) -> dict[str, Any]:
        count = self._settings.get(self.count_name or "")
        return self._settings | ({} if count is None else {"k": count})

    @property
    def parameters_shown(self) -> dict[str, Any]:
        shown = super().parameters_shown
        return {name: shown[name] for name in shown if name in self.chosen or name == self.count_name}

    def with_params(self, **params: Any) -> "Candidate":
        params = {(self.count_name or name) if name == "k" else name: x for name, x in params.items()}
        if any(p.kind is p.VAR_KEYWORD for p in self._signature):
            # It takes any name, so each counts as declared.
            return Candidate.with_params(replace(self, chosen={**self.chosen, **params}), **params)
        if "metric" in params and "metric" not in self._settings:
            raise InputError(f"{self.name} has no parameter metric, so it can only be given points")
        return super().with_params(**params)

    def seeded(self, seed: int) -> "Candidate":
        """The same candidate with this seed wherever its `random_state` is not set."""
        unset = [name for name in self._named("random_state") if self._settings[name] is None]
        return self.with_params(**dict.fromkeys(unset, seed % 2**32))

    @property
    def takes_points(self) -> bool:
        return all(self._settings[name] != "precomputed" for name in self._named("metric"))

    @property
    def caveats(self) -> list[str]:
        metrics = [self._settings[name] for name in self._named("metric")]
        return [
            f"The axioms speak of the Euclidean distances between the points, but the code uses {metric}."
            for metric in metrics
            if isinstance(metric, str) and metric not in _EUCLIDEAN
        ]

    def __call__(self, d: Any, *args: Any, **params: Any) -> Any:
        """Run it on points or a matrix, and for a score on labels too."""
        chosen = {name: float(x) if isinstance(x, Fraction) else x for name, x in self.chosen.items()}
        with _repeatable():
            if self.kind is Kind.MEASURE:
                return self.function(d, *args, **chosen | params)
            return self._fresh(chosen | params).fit_predict(d)

    def _fresh(self, params: dict[str, Any]) -> Any:
        """An estimator that remembers no earlier fit."""
        if isinstance(self.function, type):
            return self.function(**params)
        from sklearn.base import clone

        estimator = clone(self.function, safe=False)
        if hasattr(estimator, "set_params"):
            return estimator.set_params(**params)
        vars(estimator).update(params)
        return estimator


@cache
def _thread_pools() -> Any:
    from threadpoolctl import ThreadpoolController

    return ThreadpoolController()


@contextmanager
def _repeatable() -> Iterator[None]:
    """Seed the global generators, and use one thread: OpenMP's others do not survive a fork."""
    import numpy as np

    python_state, numpy_state = random.getstate(), np.random.get_state()
    random.seed(0)
    np.random.seed(0)
    try:
        with _thread_pools().limit(limits=1):
            yield
    finally:
        random.setstate(python_state)
        np.random.set_state(numpy_state)


def as_candidate(code: Any, better: str | None = None) -> Candidate:
    """A decorated candidate as it is, or else an estimator, or a score with its direction."""
    directions: dict[str | None, Better | None] = {None: None, "higher": "higher", "lower": "lower"}
    if (key := better and better.lower()) not in directions:
        raise InputError(f"--better is higher or lower, not '{better}'")
    direction = directions[key]
    inner = code.func if isinstance(code, partial) else code
    name = getattr(inner, "__name__", type(inner).__name__)
    if not isinstance(code, Candidate) and hasattr(code, "fit_predict"):
        code = Undecorated(code, Kind.FUNCTION, name)
    if isinstance(code, Candidate):
        if direction not in (None, code.better):
            fact = f"says that {code.better} is better" if code.better else "is a clustering function"
            raise InputError(f"{code.name} {fact}, so --better {direction} does not apply")
        return code
    if isinstance(code, type) or not callable(code):
        raise InputError(f"{name} is not a candidate: it is not a function, and has no fit_predict")
    if direction is None:
        raise InputError(
            f'{name} is not a candidate yet. Mark it with @clustering or @measure(better="higher"), '
            "or if it is a score(X, labels), add --better higher or --better lower."
        )
    return Undecorated(code, Kind.MEASURE, name, direction)
