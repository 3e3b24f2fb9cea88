"""Library functions in terms of simpler ones. The reader reads these in their place, like any other code.

Each covers the arguments that it names. A failed `assert` only means that the real function may raise.
"""

import math
from typing import Any

import numpy as np

from axiomatics.all_n.reader.library.table import stands_for


def not_followed(option: Any) -> Any:
    """The reader refuses any call of this."""
    raise NotImplementedError(option)


def typed_like(result: Any, model: Any, numpy: bool = True) -> Any:
    """The result, which may be of whole numbers unless the model is of floats.

    Without `numpy`, the reader refuses NumPy's integers in the model: `statistics` rounds a mean of those.
    """
    return result


def select(condition: Any, then: Any, otherwise: Any) -> Any:
    """`np.where`, but it gives a number where that gives an array of no axes."""
    return np.where(condition, then, otherwise)[()]


@stands_for("fractions.Fraction")
def fraction(numerator: Any, denominator: Any = None) -> Any:
    assert denominator is not None
    return math.floor(numerator) / math.floor(denominator) if denominator is not None else float(numerator)


@stands_for("numpy.setdiff1d")
def setdiff1d(ar1: Any, ar2: Any) -> Any:
    values = np.unique(ar1)
    return values[~np.isin(values, ar2)]


@stands_for("numpy.argwhere")
def argwhere(a: Any, /) -> Any:
    return np.stack(np.nonzero(a), axis=1)


@stands_for("numpy.zeros")
def zeros(shape: Any, dtype: Any = float) -> Any:
    return np.full(shape, 0, dtype)


@stands_for("numpy.ones")
def ones(shape: Any, dtype: Any = float) -> Any:
    return np.full(shape, 1, dtype)


@stands_for("numpy.eye", "numpy.identity")
def eye(n: Any, /, *, dtype: Any = float) -> Any:
    assert n >= 0
    return (np.arange(n)[:, None] == np.arange(n)).astype(dtype)


def _above(rows: Any, columns: Any, k: Any) -> Any:
    return np.arange(rows)[:, None] + k <= np.arange(columns)


def _below(rows: Any, columns: Any, k: Any) -> Any:
    return np.arange(columns) + -k <= np.arange(rows)[:, None]


@stands_for("numpy.triu_indices")
def triu_indices(n: Any, k: Any = 0) -> Any:
    return np.nonzero(_above(n, n, k))


@stands_for("numpy.tril_indices")
def tril_indices(n: Any, k: Any = 0) -> Any:
    return np.nonzero(_below(n, n, k))


@stands_for("numpy.triu_indices_from")
def triu_indices_from(arr: Any, k: Any = 0) -> Any:
    rows, columns = arr.shape
    return np.nonzero(_above(rows, columns, k))


@stands_for("numpy.tril_indices_from")
def tril_indices_from(arr: Any, k: Any = 0) -> Any:
    rows, columns = arr.shape
    return np.nonzero(_below(rows, columns, k))


@stands_for("numpy.triu")
def triu(m: Any, k: Any = 0) -> Any:
    rows, columns = np.asarray(m).shape
    return np.where(_above(rows, columns, k), m, np.zeros_like(m))


@stands_for("numpy.tril")
def tril(m: Any, k: Any = 0) -> Any:
    rows, columns = np.asarray(m).shape
    return np.where(_below(rows, columns, k), m, np.zeros_like(m))


def upper_triangle(square: Any) -> Any:
    rows, columns = square.shape
    assert rows == columns
    return square[np.triu_indices(rows, 1)]


@stands_for("numpy.trace")
def trace(a: Any, /) -> Any:
    return np.sum(np.diagonal(a))


@stands_for("numpy.diag")
def diag(v: Any, /) -> Any:
    v = np.asarray(v)
    if v.ndim == 1:
        return np.where(np.eye(len(v), dtype=bool), v, np.zeros_like(v))
    return np.diagonal(v)


@stands_for("numpy.diag_indices")
def diag_indices(n: Any) -> Any:
    positions = np.arange(n)
    return positions, positions


@stands_for("numpy.diag_indices_from")
def diag_indices_from(arr: Any) -> Any:
    rows, columns = arr.shape
    assert rows == columns
    return diag_indices(rows)


@stands_for("numpy.atleast_2d")
def atleast_2d(a: Any, /) -> Any:
    return np.asarray(a) if np.asarray(a).ndim > 1 else np.asarray(a)[None, :]


@stands_for("numpy.take_along_axis")
def take_along_axis(arr: Any, indices: Any, axis: Any) -> Any:
    rows, _ = arr.shape
    return (
        arr[np.arange(rows)[:, None], indices]
        if axis in (1, -1) and indices.ndim == 2
        else not_followed(axis)
    )


@stands_for("numpy.allclose")
def allclose(a: Any, b: Any, rtol: Any = 1e-5, atol: Any = 1e-8) -> Any:
    return bool(np.all(isclose(a, b, rtol, atol)))


@stands_for("numpy.ceil")
def round_up(x: Any, /) -> Any:
    return -np.floor(-x)


@stands_for("numpy.flatnonzero")
def flatnonzero(a: Any, /) -> Any:
    return np.nonzero(np.ravel(a))[0]


@stands_for("numpy.delete")
def delete(arr: Any, obj: Any) -> Any:
    (size,) = np.asarray(arr).shape
    assert -size <= obj < size
    return np.asarray(arr)[np.arange(size) != (obj + size if obj < 0 else range(size)[obj])]


@stands_for("numpy.append")
def append(arr: Any, values: Any) -> Any:
    return np.concatenate((np.ravel(arr), np.ravel([values])))


@stands_for("numpy.isin")
def isin(element: Any, test_elements: Any) -> Any:
    return np.any(np.asarray(element)[..., None] == np.ravel(test_elements), axis=-1)


@stands_for("numpy.bincount")
def bincount(x: Any, /, weights: Any = None, minlength: Any = 0) -> Any:
    x = np.asarray(x)
    (size,) = x.shape
    assert np.min(x) >= 0
    if not size:
        return np.zeros(minlength, int)
    bins = range(np.max(x) + 1 if minlength == 0 else max(np.max(x) + 1, minlength))
    if weights is None:
        return np.array([np.count_nonzero(x == c) for c in bins])
    return np.array([np.asarray(weights, float)[x == c].sum() for c in bins])


@stands_for("numpy.outer")
def outer(a: Any, b: Any) -> Any:
    return np.ravel(a)[:, None] * np.ravel(b)


@stands_for("numpy.cumsum")
def cumsum(a: Any, /) -> Any:
    values = np.ravel(a)
    return np.array([values[: end + 1].sum() for end in range(len(values))])


@stands_for("numpy.clip")
def clip(a: Any, a_min: Any, a_max: Any) -> Any:
    if a_min is None:
        return np.minimum(a, a_max)
    return np.maximum(a, a_min) if a_max is None else np.minimum(np.maximum(a, a_min), a_max)


@stands_for("numpy.sign")
def sign(x: Any, /) -> Any:
    return typed_like(select(x > 0, 1, select(x < 0, -1, select(np.isnan(x), np.nan, 0))), x)


@stands_for("numpy.nan_to_num")
def nan_to_num(x: Any, /, *, nan: Any = 0.0) -> Any:
    largest = 1.7976931348623157e308
    return typed_like(select(np.isnan(x), nan, select(np.isinf(x), select(x > 0, largest, -largest), x)), x)


@stands_for("numpy.isclose")
def isclose(a: Any, b: Any, rtol: Any = 1e-5, atol: Any = 1e-8) -> Any:
    return (np.less_equal(np.abs(a - b), atol + rtol * np.abs(b)) & np.isfinite(b)) | np.equal(a, b)


@stands_for("numpy.ptp")
def ptp(a: Any, axis: Any = None) -> Any:
    return np.max(a, axis) - np.min(a, axis)


@stands_for("numpy.average")
def average(a: Any, *, weights: Any = None) -> Any:
    if weights is None:
        return np.mean(a)
    a, weights = np.asarray(a, float), np.asarray(weights, float)
    assert a.shape == weights.shape
    return np.sum(a * weights) / np.sum(weights)


@stands_for("numpy.var")
def var(a: Any, axis: Any = None, *, ddof: Any = 0) -> Any:
    a = np.asarray(a, float)
    squares = (a - np.mean(a, axis, keepdims=True)) ** 2
    if ddof == 0:
        return np.mean(squares, axis)
    return np.divide(np.sum(squares, axis), max((a.size if axis is None else a.shape[axis]) - ddof, 0))


@stands_for("numpy.std")
def std(a: Any, axis: Any = None, *, ddof: Any = 0) -> Any:
    return np.sqrt(var(a, axis, ddof=ddof))


def _correlation(x: Any, y: Any) -> Any:
    x, y = np.asarray(x, float), np.asarray(y, float)
    (size,), (other,) = x.shape, y.shape
    assert size == other
    x, y = x - x.mean(), y - y.mean()
    return np.divide(np.sum(x * y), np.sqrt(np.sum(x**2) * np.sum(y**2)))


@stands_for("numpy.corrcoef")
def corrcoef(x: Any, y: Any) -> Any:
    between = _correlation(x, y)
    return np.array([[_correlation(x, x), between], [between, _correlation(y, y)]])


@stands_for("scipy.stats.pearsonr", "scipy.stats.pointbiserialr")
def pearsonr(x: Any, y: Any) -> Any:
    assert len(x) >= 2
    return _correlation(x, y), not_followed


@stands_for("numpy.linalg.norm")
def norm(x: Any, ord: Any = None, axis: Any = None, keepdims: Any = False) -> Any:
    if ord is not None and ((ord != 1 and ord != 2) or (axis is None and np.asarray(x).ndim > 1)):
        return not_followed(ord)
    if ord == 1:
        return np.sum(np.abs(np.asarray(x, float)), axis, keepdims=keepdims)
    return np.sqrt(np.sum(np.asarray(x, float) ** 2, axis, keepdims=keepdims))


@stands_for("scipy.spatial.distance.euclidean", "math.dist")
def euclidean(u: Any, v: Any, /) -> Any:
    (size,), (other,) = np.asarray(u).shape, np.asarray(v).shape
    assert size == other
    return norm(np.asarray(u, float) - np.asarray(v, float))


@stands_for("scipy.spatial.distance.cdist")
def cdist(XA: Any, XB: Any, metric: Any = "euclidean") -> Any:
    XA, XB = np.asarray(XA, float), np.asarray(XB, float)
    (_, width), (_, other) = XA.shape, XB.shape
    assert width == other
    gaps = XA[:, None, :] - XB[None, :, :]
    if metric == "hamming":
        return (XA[:, None, :] != XB[None, :, :]).mean(axis=2)
    if metric == "cityblock":
        return np.abs(gaps).sum(axis=2)
    if metric == "sqeuclidean":
        return (gaps**2).sum(axis=2)
    return np.sqrt((gaps**2).sum(axis=2)) if metric == "euclidean" else not_followed(metric)


@stands_for(
    "sklearn.metrics.pairwise.pairwise_distances",
    "sklearn.metrics.pairwise.euclidean_distances",
    "scipy.spatial.distance_matrix",
)
def pairwise_distances(X: Any, Y: Any = None, *, metric: Any = "euclidean") -> Any:
    distances = cdist(X, X if Y is None else Y, metric)
    assert distances.size > 0 and np.all(np.isfinite(distances))
    return distances


@stands_for("scipy.stats.rankdata")
def rankdata(a: Any, /) -> Any:
    a = np.asarray(a, float)
    (_,) = a.shape
    ranks = ((a[:, None] > a).sum(axis=1) + (a[:, None] >= a).sum(axis=1) + 1) / 2
    return np.where(np.isnan(a).any(), np.nan, ranks)


@stands_for("statistics.fmean")
def fmean(data: Any, /) -> Any:
    values = list(data)
    return fsum(values) / len(values)


@stands_for("statistics.mean")
def mean(data: Any, /) -> Any:
    values = list(data)
    return typed_like(sum(values) / len(values), values, numpy=False)


@stands_for("statistics.median")
def median(data: Any, /) -> Any:
    values = list(data)
    assert values
    if any(math.isnan(x) for x in values):
        middle = (sorted(values)[len(values) // 2] + sorted(values)[(len(values) - 1) // 2]) / 2
        return typed_like(middle, values, numpy=False)
    return typed_like(np.median(values), values, numpy=False)


@stands_for("statistics.harmonic_mean")
def harmonic_mean(data: Any, /) -> Any:
    values = list(data)
    assert min(values) >= 0
    found = 0 if any(x == 0 for x in values) else len(values) / sum(1 / x for x in values)
    return typed_like(found, values, numpy=False)


@stands_for("heapq.nsmallest")
def nsmallest(n: Any, iterable: Any, key: Any = None) -> Any:
    return sorted(iterable, key=key)[: max(n, 0)]


@stands_for("heapq.nlargest")
def nlargest(n: Any, iterable: Any, key: Any = None) -> Any:
    return sorted(iterable, key=key, reverse=True)[: max(n, 0)]


@stands_for("math.isclose")
def nearly_equal(a: Any, b: Any, *, rel_tol: Any = 1e-9, abs_tol: Any = 0.0) -> Any:
    assert rel_tol >= 0 and abs_tol >= 0
    gap = abs(a - b)
    return bool(a == b or (math.isfinite(gap) and (gap <= rel_tol * max(abs(a), abs(b)) or gap <= abs_tol)))


@stands_for("numpy.unravel_index")
def unravel_index(indices: Any, shape: Any) -> Any:
    rows, columns = shape
    assert 0 <= indices < rows * columns
    place = range(rows * columns)[indices]
    return np.array([place // int(columns)])[0], np.array([place % int(columns)])[0]


@stands_for("math.fsum")
def fsum(values: Any, /) -> Any:
    values = list(values)
    assert not (any(x == math.inf for x in values) and any(x == -math.inf for x in values))
    return float(sum(values))


@stands_for("math.ceil")
def ceil(x: Any, /) -> Any:
    return -math.floor(-x)


@stands_for("math.pow")
def power(x: Any, y: Any, /) -> Any:
    return float(x) ** y


@stands_for("sklearn.metrics.cluster.contingency_matrix")
def contingency_matrix(labels_true: Any, labels_pred: Any) -> Any:
    a, b = np.asarray(labels_true), np.asarray(labels_pred)
    assert len(a) == len(b)
    return np.sum((a[:, None, None] == np.unique(a)[:, None]) & (b[:, None, None] == np.unique(b)), axis=0)


@stands_for("sklearn.metrics.cluster.pair_confusion_matrix")
def pair_confusion_matrix(labels_true: Any, labels_pred: Any) -> Any:
    table = contingency_matrix(labels_true, labels_pred)
    n, both = len(labels_true), np.sum(table**2)
    in_a, in_b = np.sum(table.sum(axis=1) ** 2), np.sum(table.sum(axis=0) ** 2)
    return np.array([[n * n - in_a - in_b + both, in_b - both], [in_a - both, both - n]])


@stands_for("sklearn.metrics.mutual_info_score")
def mutual_info_score(labels_true: Any, labels_pred: Any) -> Any:
    joint = contingency_matrix(labels_true, labels_pred) / len(labels_true)
    return np.sum(xlogy(joint, joint / np.outer(joint.sum(axis=1), joint.sum(axis=0))))


@stands_for("scipy.special.xlogy")
def xlogy(x: Any, y: Any, /) -> Any:
    return np.where((np.asarray(x) == 0) & ~np.isnan(y), 0.0, x * np.log(y))


@stands_for("scipy.stats.entropy")
def entropy(pk: Any, *, base: Any = None) -> Any:
    (_,) = np.asarray(pk).shape
    assert base is None or base > 0
    shares = np.asarray(pk) / np.sum(pk)
    nats = np.sum(np.where(shares < 0, -np.inf, -xlogy(shares, shares)))
    return nats if base is None else nats / np.log(base)


@stands_for("numpy.array_equal")
def array_equal(a1: Any, a2: Any) -> Any:
    x, y = np.asarray(a1), np.asarray(a2)
    return x.shape == y.shape and bool(np.all(x == y))
