"""Candidates with no decorator, which are called as scikit-learn would call them."""

import random
from collections.abc import Hashable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cache, cached_property, partial
from inspect import Parameter
from typing import Any

from axiomatics.core.candidates import Better, Candidate
from axiomatics.core.errors import InputError
from axiomatics.core.forms import (
    DISTANCE_NAMES,
    REFERENCE_NAMES,
    Form,
    Stated,
    Takes,
    hinted,
    in_words,
    read_forms,
)
from axiomatics.core.kinds import Kind

#: What libraries call the number of clusters, which axioms call k.
_COUNTS = ("k", "n_clusters", "num_clusters", "medoids", "n_components")
_EUCLIDEAN = (None, "precomputed", "euclidean", "l2", "minkowski")


@dataclass(frozen=True, eq=False, repr=False)
class Undecorated(Candidate):
    """A plain function. Unless something says otherwise, it takes points and labels."""

    noise: Hashable = -1

    @cached_property
    def _settings(self) -> dict[str, Any]:
        return super().parameters

    def _named(self, *names: str, step: int | None = None) -> list[str]:
        """The parameters of these names: in a pipeline, those of one step or of all."""
        code, prefix = self.function, ""
        while step is not None and hasattr(code, "named_steps") and not isinstance(code, type):
            name, code = [pair for pair in vars(code)["steps"] if pair[1] not in (None, "passthrough")][step]
            prefix += f"{name}__"
        keys = [key for key in self._settings if key.startswith(prefix)]
        return [key for name in names for key in reversed(keys) if key.rpartition("__")[2] == name]

    @cached_property
    def count_name(self) -> str | None:
        """The parameter that sets the number of clusters, if there is one."""
        return None if self.kind.scores else next(iter(self._named(*_COUNTS, step=-1)), None)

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
        if "metric" in params and "metric" not in self._settings and self.takes_points:
            raise InputError(
                f"{self.name} has no parameter metric, so it can only be given points. "
                "If it expects a matrix, say so with --takes distances."
            )
        return super().with_params(**params)

    def seeded(self, seed: int) -> "Candidate":
        """The same candidate with this seed wherever its `random_state` is not set."""
        unset = [name for name in self._named("random_state") if self._settings[name] is None]
        return self.with_params(**dict.fromkeys(unset, seed % 2**32))

    def _words(self, *names: str) -> list[str]:
        """The settings of these names that are text, in the step that gets the input."""
        return [x for key in self._named(*names, step=0) if isinstance(x := self._settings[key], str)]

    @cached_property
    def precomputed(self) -> bool:
        """Whether a setting says that the input is a matrix."""
        return any(word.startswith("precomputed") for word in self._words("metric", "affinity"))

    @property
    def _by_name(self) -> bool:
        return any(name.lower() in DISTANCE_NAMES for name in self._input_names[:1])

    @property
    def takes(self) -> Takes:
        first = Form.DISTANCES if self.precomputed or self._by_name else Form.POINTS
        return self.stated or (first, Form.LABELS)[: len(self.kind.inputs)]

    @property
    def caveats(self) -> list[str]:
        if self.precomputed:
            return []
        metrics = self._words("metric")
        if self.takes_points:
            doubt = "The axioms speak of the Euclidean distances between the points, but the code uses {}."
            return super().caveats + [doubt.format(metric) for metric in metrics if metric not in _EUCLIDEAN]
        doubt = "Warning: with metric={}, it may read the matrix as points. Try --param metric=precomputed."
        return super().caveats + [doubt.format(metric) for metric in metrics if not self._by_name]

    def __call__(self, d: Any, *args: Any, **params: Any) -> Any:
        """Run it on its own copy of the points or the matrix, and for a score on labels too."""
        import numpy as np

        chosen = {name: float(x) if isinstance(x, Fraction) else x for name, x in self.chosen.items()}
        with _repeatable():
            return self._run(np.array(d), args, chosen | params)

    def _run(self, data: Any, args: tuple[Any, ...], params: dict[str, Any]) -> Any:
        return self.function(data, *args, **params)


class Clusterer(Undecorated):
    """An object with `fit_predict`, or its class."""

    @cached_property
    def _settings(self) -> dict[str, Any]:
        code = self.function
        if isinstance(code, type):
            named = [p for p in self._signature if p.kind in (p.POSITIONAL_OR_KEYWORD, p.KEYWORD_ONLY)]
            return {p.name: p.default for p in named} | dict(self.chosen)
        own = code.get_params() if hasattr(code, "get_params") else getattr(code, "__dict__", {})
        return {**own, **self.chosen}

    @property
    def _input_names(self) -> list[str]:
        return []

    @property
    def takes(self) -> Takes:
        """To scikit-learn's spectral clustering and affinity propagation, an affinity is a similarity."""
        similar = "precomputed" in self._words("affinity") and self._named("assign_labels", "damping", step=0)
        return self.stated or ((Form.SIMILARITIES,) if similar else super().takes)

    def taking(self, takes: Stated | None) -> Candidate:
        if takes is not None and read_forms(takes) == (Form.SIMILARITIES,):
            return replace(self, stated=(Form.SIMILARITIES,))
        return super().taking(takes)

    @property
    def _negative(self) -> bool:
        """Affinity propagation measures similarity by minus the squared distance."""
        return bool(self._named("damping", step=0))

    @property
    def caveats(self) -> list[str]:
        if self.takes[0] is Form.SIMILARITIES:
            return [f"The similarity of two points at distance d is {'-d²' if self._negative else '1/d'}."]
        if "precomputed" in self._words("affinity") and not (self.stated or self._named("linkage")):
            return [f"Warning: if the affinities of {self.name} are not distances, add --takes similarities."]
        return super().caveats

    def _run(self, data: Any, args: tuple[Any, ...], params: dict[str, Any]) -> Any:
        if self.takes[0] is Form.SIMILARITIES:
            data = -(data**2) if self._negative else (data > 0) / (data + (data == 0))
        return self._fresh(params).fit_predict(data)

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


def name_of(code: Any) -> str:
    inner = code.func if isinstance(code, partial) else code
    return getattr(inner, "__name__", type(inner).__name__)


def as_candidate(code: Any, better: str | None = None, takes: Stated | None = None) -> Candidate:
    """A decorated function, an estimator, or a plain function whose kind `better` and `takes` tell."""
    directions: dict[str | None, Better | None] = {None: None, "higher": "higher", "lower": "lower"}
    if (key := better and better.lower()) not in directions:
        raise InputError(f"--better is higher or lower, not '{better}'")
    direction, name = directions[key], name_of(code)
    if not isinstance(code, Candidate) and hasattr(code, "fit_predict"):
        code = Clusterer(code, Kind.FUNCTION, name)
    if isinstance(code, Candidate):
        if direction not in (None, code.better):
            fact = f"says that {code.better} is better" if code.better else f"is a {code.kind.noun}"
            raise InputError(f"{code.name} {fact}, so --better {direction} does not apply")
        return code.taking(takes)
    if isinstance(code, type) or not callable(code):
        raise InputError(f"{name} is not a candidate: it is not a function, and has no fit_predict")
    forms = () if takes is None else read_forms(takes)
    names = Undecorated(code, Kind.COMPARISON, name)._input_names
    if direction and not forms and names and names[0].lower() in REFERENCE_NAMES:
        forms = (Form.LABELS, Form.LABELS)
    if direction is None and len(forms) != 1:
        raise InputError(
            f'{name} is not a candidate yet. Mark it with @clustering or @measure(better="higher"). '
            "Or if it is a score, add --better higher or --better lower, "
            "and if it clusters, add --takes points or --takes distances. "
            "A score that compares two partitions needs --takes labels,labels too."
        )
    kinds = [kind for kind in Kind if kind.scores == (direction is not None)]
    kind = next((kind for kind in kinds if kind.admits(forms)), kinds[0])
    candidate = Undecorated(code, kind, name, direction).taking(forms or None)
    for extra, default in candidate.parameters.items():
        if default is Parameter.empty and hinted(extra, (Form.LABELS, Form.CLUSTERS)):
            raise InputError(
                f"{name} is given {in_words(candidate.takes)}, which leaves nothing for its input {extra}. "
                + (
                    "Wrap it in a function of those two."
                    if kind.scores
                    else "If it is a score, add --better."
                )
            )
    return candidate
