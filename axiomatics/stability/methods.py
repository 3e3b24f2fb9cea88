"""The clustering methods. One and the same is applied to the data, the samples and the null sets."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from fractions import Fraction
from typing import Any

import numpy as np
from threadpoolctl import threadpool_limits

from axiomatics.core.errors import InputError, unknown_name
from axiomatics.stability.kmeans import kmeans
from axiomatics.stability.sampling import ABSENT, NOISE, renumber
from axiomatics.system.loading import load_reference

LINKAGES = ("ward", "single", "complete", "average", "weighted", "centroid", "median")
DEFAULT_STARTS = 10
MOST_STARTS = 1000
#: A linkage holds the distances of all pairs.
MOST_LINKAGE_OBJECTS = 10_000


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


class Estimator(Method):
    """A scikit-learn clusterer. It is cloned for each fit, and given k and a fresh seed."""

    built_in = False

    def __init__(self, source: Any, params: Mapping[str, Any]) -> None:
        params = {key: float(v) if isinstance(v, Fraction) else v for key, v in params.items()}
        self._prototype = prototype = self._build(source, params)
        self.name = " ".join(repr(prototype).split())
        settings = prototype.get_params()
        prefix = f"{prototype.steps[-1][0]}__" if hasattr(prototype, "steps") else ""
        if any(str(settings.get(prefix + key)).startswith("precomputed") for key in ("metric", "affinity")):
            raise InputError(f"{self.name} expects a matrix of pairs, but stability resamples rows of points")
        sizes = [prefix + key for key in ("n_clusters", "n_components", "k") if prefix + key in settings]
        self._size = sizes[0] if sizes and settings[sizes[0]] is not None else None
        if self._size in params:
            raise InputError(f"give the number of clusters as k, not as the parameter {self._size}")
        self._seeds = [key for key in settings if key.rpartition("__")[2] == "random_state"]
        self.takes_k = self._size is not None

    @staticmethod
    def _build(source: Any, params: Mapping[str, Any]) -> Any:
        from sklearn.base import clone

        found = load_reference(source) if isinstance(source, str) else source
        name = getattr(found, "__name__", type(found).__name__)
        if not (hasattr(found, "fit_predict") and hasattr(found, "get_params")):
            raise InputError(
                f"{name} is not a scikit-learn clusterer: it needs fit_predict, and get_params, "
                "which it can inherit from sklearn.base.BaseEstimator"
            )
        try:
            return found(**params) if isinstance(found, type) else clone(found).set_params(**params)
        except Exception as error:
            raise InputError(f"cannot set up {name}: {error}") from None

    def _label(self, points: np.ndarray, samples: np.ndarray, k: int | None, rng: np.random.Generator) -> Any:
        # The cores are shared out already, and OpenMP's threads do not survive a fork.
        with threadpool_limits(1):
            return [self._fit(points[sample], k, int(rng.integers(2**32))) for sample in samples]

    def _fit(self, points: np.ndarray, k: int | None, seed: int) -> np.ndarray:
        from sklearn.base import clone

        settings: dict[str, Any] = dict.fromkeys(self._seeds, seed) | ({self._size: k} if self._size else {})
        np.random.seed(seed)  # For an estimator that draws from the global generator.
        try:
            labels = np.asarray(clone(self._prototype).set_params(**settings).fit_predict(points))
        except Exception as error:
            raise InputError(
                f"{self.name} failed on {len(points)} objects: {type(error).__name__}: {error}"
            ) from None
        if labels.shape != (len(points),) or labels.dtype.kind not in "iubf" or (labels % 1 != 0).any():
            raise InputError(f"{self.name} must return one whole-number label for each object")
        return renumber(np.where(labels < 0, NOISE, labels.astype(np.int64)))


def find_method(method: Any, starts: int | None = None, params: Mapping[str, Any] | None = None) -> Method:
    """The method for `k-means`, a linkage's name, `module:Estimator`, or an estimator or its class."""
    found: Method
    if not isinstance(method, str) or ":" in method:
        found = Estimator(method, params or {})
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
