"""The clustering methods. One and the same is applied to the data, the samples and the null sets."""

import inspect
from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from fractions import Fraction
from typing import Any

import numpy as np
from threadpoolctl import threadpool_limits

from axiomatics.core.errors import InputError, unknown_name
from axiomatics.stability.kmeans import kmeans
from axiomatics.stability.sampling import ABSENT, NOISE, renumber
from axiomatics.system.loading import load_reference
from axiomatics.workers import Lost, renew_limit, run_tasks

LINKAGES = ("ward", "single", "complete", "average", "weighted", "centroid", "median")
DEFAULT_STARTS = 10
MOST_STARTS = 1000
#: A linkage holds the distances of all pairs.
MOST_LINKAGE_OBJECTS = 10_000
#: The names under which an estimator takes the number of clusters.
_SIZES = ("n_clusters", "n_components", "k")


class Method(ABC):
    name: str
    #: False for a method that finds the number of clusters itself. Its k is then None.
    takes_k = True
    #: False for other people's code, which may crash or print and so always gets a process of its own.
    built_in = True

    @abstractmethod
    def _label(self, points: np.ndarray, samples: np.ndarray, k: Any, rng: np.random.Generator) -> Any:
        """The labels of each sample's points."""

    def cluster_samples(
        self, points: np.ndarray, samples: np.ndarray, k: int | None, rng: np.random.Generator
    ) -> np.ndarray:
        """Cluster each sample, a row of indices, afresh. The result has a labelling of all objects a row."""
        labels = np.full((len(samples), len(points)), ABSENT, np.int32)
        np.put_along_axis(labels, samples, self._label(points, samples, k, rng), axis=1)
        return labels

    def cluster(self, points: np.ndarray, k: int | None, rng: np.random.Generator) -> np.ndarray:
        return renumber(self.cluster_samples(points, np.arange(len(points))[None], k, rng)[0])


class KMeans(Method):
    def __init__(self, starts: int) -> None:
        if not 1 <= starts <= MOST_STARTS:
            raise InputError(f"the number of starts must be from 1 to {MOST_STARTS}, not {starts}")
        self.starts = starts
        self.name = f"k-means ({starts} start{'s' * (starts != 1)})"

    def _label(self, points: np.ndarray, samples: np.ndarray, k: int, rng: np.random.Generator) -> Any:
        return kmeans(points, samples, k, self.starts, rng)


class Linkage(Method):
    def __init__(self, rule: str) -> None:
        # Imported here, so that each worker does not import it again.
        from scipy.cluster.hierarchy import fcluster, linkage

        self.rule, self._linkage, self._cut = rule, linkage, fcluster
        self.name = f"{rule} linkage"

    def _label(self, points: np.ndarray, samples: np.ndarray, k: int, rng: np.random.Generator) -> Any:
        if len(points) > MOST_LINKAGE_OBJECTS:
            raise InputError(
                f"{self.name} holds every pair's distance and takes at most {MOST_LINKAGE_OBJECTS:,} "
                f"objects, not {len(points):,}. Use k-means."
            )
        return [self._undo_merges(self._linkage(points[sample], self.rule), k) for sample in samples]

    def _undo_merges(self, merges: np.ndarray, k: int) -> np.ndarray:
        # Cutting by order, not height, gives k clusters despite ties. Copies of a point are never parted.
        order = np.where(merges[:, 2] > 0, np.arange(1.0, len(merges) + 1), 0.0)
        return self._cut(merges, len(merges) + 1 - k, "monocrit", monocrit=order) - 1


@contextmanager
def _blamed(what: str) -> Iterator[None]:
    try:
        yield
    except InputError:
        raise
    except (Exception, SystemExit) as error:
        raise InputError(f"{what}: {type(error).__name__}: {error}") from None


class Estimator(Method):
    """A clusterer in scikit-learn's style. It is made anew for each fit, and given k and a fresh seed."""

    built_in = False

    def __init__(self, source: Any, params: Mapping[str, Any], timeout: float, given_k: bool) -> None:
        from sklearn.base import clone

        self._clone = clone
        self._found = found = load_reference(source) if isinstance(source, str) else source
        self._params = {key: float(v) if isinstance(v, Fraction) else v for key, v in params.items()}
        self.name = getattr(found, "__name__", type(found).__name__)
        if not hasattr(found, "fit_predict") or not (isinstance(found, type) or hasattr(found, "get_params")):
            raise InputError(
                f"{self.name} is not a scikit-learn clusterer: that is a class with fit_predict, or an "
                "instance that also has get_params, which it can inherit from sklearn.base.BaseEstimator"
            )
        # Even its constructor may loop or print, so it never runs in this process.
        [(_, described)] = run_tasks([lambda: self._describe(given_k)], limit=timeout, jobs=1)
        if isinstance(described, Lost):
            fault = f"it took over {timeout:g} s. Raise --timeout" if described.timed_out else "it crashed"
            raise InputError(f"cannot set up {self.name}: {fault}")
        self.name, self._size, self._seeds = described
        self.takes_k = self._size is not None

    def _made(self, settings: Mapping[str, Any]) -> Any:
        if not isinstance(self._found, type):
            return self._clone(self._found).set_params(**self._params, **settings)
        own = {key: value for key, value in settings.items() if "__" not in key}
        made = self._found(**self._params | own)
        return made if len(own) == len(settings) else made.set_params(**settings)

    def _describe(self, given_k: bool) -> tuple[str, str | None, list[str]]:
        """Its name, the parameter that takes k, and those that take a seed."""
        with _blamed(f"cannot set up {self.name}"):
            declared = inspect.signature(self._found).parameters if isinstance(self._found, type) else {}
            defaults = {key: x.default for key, x in declared.items() if key not in self._params}
            unset = (inspect.Parameter.empty, *[None] * given_k)
            needed = [key for key in _SIZES if key in defaults and defaults[key] in unset][:1]
            made = self._made(dict.fromkeys(needed, 2))
            settings = made.get_params() if hasattr(made, "get_params") else defaults | self._params
            settings = {**settings, **dict.fromkeys(needed, 2)}
            shown = ", ".join(f"{key}={value!r}" for key, value in self._params.items())
            own_name = hasattr(made, "get_params") and not needed and " at 0x" not in repr(made)
            name = " ".join(repr(made).split()) if own_name else f"{self.name}({shown})"
            prefix = f"{made.steps[-1][0]}__" if "steps" in settings and hasattr(made, "named_steps") else ""
            if any(
                str(settings.get(prefix + key)).startswith("precomputed") for key in ("metric", "affinity")
            ):
                raise InputError(f"{name} expects a matrix of pairs, but stability resamples rows of points")
            sizes = [prefix + key for key in _SIZES if prefix + key in settings]
            size = sizes[0] if sizes and settings[sizes[0]] is not None else None
            if size in self._params:
                raise InputError(f"give the number of clusters as k, not as the parameter {size}")
            return name, size, [key for key in settings if key.rpartition("__")[2] == "random_state"]

    def _label(self, points: np.ndarray, samples: np.ndarray, k: int | None, rng: np.random.Generator) -> Any:
        # The cores are shared out already, and OpenMP's threads do not survive a fork.
        with threadpool_limits(1):
            return [self._fit(points[sample], k, int(rng.integers(2**32))) for sample in samples]

    def _fit(self, points: np.ndarray, k: int | None, seed: int) -> np.ndarray:
        settings: dict[str, Any] = dict.fromkeys(self._seeds, seed) | ({self._size: k} if self._size else {})
        np.random.seed(seed)  # For an estimator that draws from the global generator.
        renew_limit()
        with _blamed(f"{self.name} failed on {len(points)} objects"):
            labels = np.asarray(self._made(settings).fit_predict(points))
        if labels.shape != (len(points),) or labels.dtype.kind not in "iubf" or (labels % 1 != 0).any():
            raise InputError(f"{self.name} must return one whole-number label for each object")
        return renumber(np.where(labels < 0, NOISE, labels.astype(np.int64)))


def find_method(
    method: Any,
    starts: int | None = None,
    params: Mapping[str, Any] | None = None,
    timeout: float = 60,
    given_k: bool = False,
) -> Method:
    """The method for `k-means`, a linkage's name, `module:Estimator`, or an estimator or its class."""
    found: Method
    if not isinstance(method, str) or ":" in method:
        found = Estimator(method, params or {}, timeout, given_k)
    elif (name := method.strip().lower().removesuffix("-linkage")) in ("k-means", "kmeans"):
        found = KMeans(DEFAULT_STARTS if starts is None else starts)
    elif name in LINKAGES:
        found = Linkage(name)
    else:
        names = ("k-means", *LINKAGES)
        raise unknown_name("method", method, names, f"Choose from {', '.join(names)}, or module:Estimator.")
    if starts is not None and not isinstance(found, KMeans):
        raise InputError(f"the number of starts is a setting of the built-in k-means, not of {found.name}")
    if params and not isinstance(found, Estimator):
        raise InputError(f"{found.name} has no parameters to set: they are for a module:Estimator")
    return found
