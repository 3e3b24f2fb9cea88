"""scikit-learn's distances between points."""

from typing import Any

import numpy as np
from sklearn.metrics import pairwise

from axiomatics.symbolic.library.scipy_calls import cdist
from axiomatics.symbolic.library.table import functions


def _pairwise(X: np.ndarray, Y: np.ndarray | None = None, metric: str = "euclidean") -> Any:
    return cdist(X, X if Y is None else Y, metric.replace("manhattan", "cityblock"))


def _euclidean(X: np.ndarray, Y: np.ndarray | None = None, squared: bool = False) -> Any:
    return _pairwise(X, Y, "sqeuclidean" if squared else "euclidean")


functions(
    pairwise, "pairwise_distances", "X:array Y:bound? metric:euclidean|sqeuclidean|manhattan?", _pairwise
)
functions(pairwise, "euclidean_distances", "X:array Y:bound? * squared:flag?", _euclidean)
