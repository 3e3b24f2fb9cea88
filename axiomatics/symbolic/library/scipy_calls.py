"""SciPy's distances and graphs."""

from collections.abc import Callable
from functools import partial
from itertools import combinations
from typing import Any

import numpy as np
from flint import fmpq
from scipy import sparse, spatial
from scipy.sparse import csgraph
from scipy.spatial import distance

from axiomatics.symbolic import ordering
from axiomatics.symbolic.arrays import Array, boxed, cells, conformed, follow, wrapped
from axiomatics.symbolic.library.numpy_numbers import NOUGHT, Row, greatest, length, real, total
from axiomatics.symbolic.library.standard import is_finite, is_nan
from axiomatics.symbolic.library.table import METHODS, Followed, functions
from axiomatics.symbolic.number_types import NP_FLOAT
from axiomatics.symbolic.paths import refuse
from axiomatics.symbolic.values import Real, Unwritten

_METRICS: dict[str, Callable[[Row], Any]] = {
    "euclidean": length,
    "sqeuclidean": lambda gaps: total([x**2 for x in gaps]),
    "cityblock": partial(length, ord=1),
    "chebyshev": lambda gaps: greatest([abs(x) for x in gaps]),
}
METRIC = f"metric:{'|'.join(_METRICS)}?"
#: In a dense matrix, SciPy reads a weight of at most this size as no edge.
_NO_EDGE = Real(fmpq(1, 10**8), NP_FLOAT)


def _between(metric: str, u: np.ndarray, v: np.ndarray) -> Any:
    if u.ndim != 1 or u.shape != v.shape or not u.size or not all(map(is_finite, (*u, *v))):
        refuse("takes the distance of anything but two finite points of one dimension")
    return _METRICS[metric]([NOUGHT if x is y else real(x) - real(y) for x, y in zip(u, v)])


def _pdist(x: np.ndarray, metric: str = "euclidean") -> np.ndarray:
    found = [_between(metric, u, v) for u, v in combinations(x, 2)]
    return boxed(found, (len(found),))


def cdist(xa: np.ndarray, xb: np.ndarray, metric: str = "euclidean") -> np.ndarray:
    return boxed([_between(metric, u, v) for u in xa for v in xb], (len(xa), len(xb)))


def _squareform(X: Any, checks: bool = True) -> Any:
    items = cells(X)
    if not items.ndim:
        refuse("calls squareform on a single number")

    def values() -> np.ndarray:
        if items.ndim == 1:
            places = distance.squareform(np.arange(1, len(items) + 1))
            return boxed([0, *items], (len(items) + 1,))[places]
        return items[np.triu_indices(len(items), 1)]

    if checks and items.ndim == 2 and items.shape[0] == items.shape[1]:
        equal = (items[i, j] == (items[j, i] if i != j else 0) for i, j in np.ndindex(items.shape))
        if not all(equal):
            raise ValueError("Distance matrix 'X' must be symmetric, with a zero diagonal.")
    return follow(partial(distance.squareform, checks=False), values, X)


class SparseGraph(Followed):
    """A sparse matrix: the places of its stored entries, row by row, and those entries."""

    __slots__ = ("data", "shape", "stored")
    attributes = (
        "data",
        "shape",
        "toarray",
        "nonzero",
        "sum",
        "max",
        "copy",
        "eliminate_zeros",
        "tocoo",
        "nnz",
    )

    def __init__(
        self, shape: tuple[int, ...], stored: dict[tuple[int, int], Any], dtype: Any = float
    ) -> None:
        self.shape, self.stored = shape, sorted(stored)
        self.data = conformed(
            boxed([stored[x] for x in self.stored], (len(stored),)), np.empty(len(stored), dtype)
        )

    @property
    def nnz(self) -> int:
        return len(self.stored)

    def entries(self) -> dict[tuple[int, int], Any]:
        return dict(zip(self.stored, self.data))

    def toarray(self) -> Array:
        entries = self.entries()
        listed = [entries.get((i, j), 0) for i, j in np.ndindex(self.shape)]
        return conformed(boxed(listed, self.shape), np.empty(self.shape, self.data.dtype))

    def nonzero(self) -> Any:
        return _columns([place for place, x in self.entries().items() if x != 0])

    def sum(self) -> Any:
        return METHODS["sum"](self.data)

    def max(self) -> Any:
        return METHODS["max"](self.toarray())

    def copy(self) -> "SparseGraph":
        return SparseGraph(self.shape, self.entries(), self.data.dtype)

    def eliminate_zeros(self) -> None:
        kept = {place: x for place, x in self.entries().items() if x != 0}
        if self.data.dtype != float:
            refuse("eliminates the zeros of a sparse matrix of integers")
        self.data.data[...] = Unwritten("uses the old `data` of a sparse matrix after eliminate_zeros")
        self.data.data.flags.writeable = False
        self.stored, self.data = list(kept), SparseGraph(self.shape, kept).data

    def tocoo(self) -> "SparseEntries":
        return SparseEntries(self)


class SparseEntries(Followed):
    attributes = ("row", "col", "data", "shape")

    def __init__(self, matrix: SparseGraph) -> None:
        (self.row, self.col), self.data, self.shape = _columns(matrix.stored), matrix.data, matrix.shape


def _columns(places: list[tuple[int, int]]) -> Any:
    return wrapped(tuple(np.array([place[side] for place in places], np.int32) for side in (0, 1)))


def _csr(arg1: Array) -> SparseGraph:
    if len(arg1.shape) != 2:
        refuse("makes a sparse matrix of anything but a table")
    return SparseGraph(
        arg1.shape, {place: x for place, x in np.ndenumerate(cells(arg1)) if x != 0}, arg1.dtype
    )


def _candidate_edges(graph: Any) -> tuple[int, dict[tuple[int, int], Any], Callable[[Any], Any]]:
    """The number of vertices, the entries that may be edges, and the test of whether one is."""
    if type(graph) is SparseGraph:
        shape, entries, is_edge = graph.shape, graph.entries(), lambda _: True
    else:
        items = cells(graph, NP_FLOAT)
        shape, is_edge = items.shape, lambda x: abs(x) > _NO_EDGE
        entries = {place: x for place, x in np.ndenumerate(items) if is_finite(x)}
    if len(shape) != 2 or shape[0] != shape[1] or not shape[0]:
        refuse("takes a graph that is no square matrix")
    return shape[0], entries, is_edge


def _joined(labels: list[int], i: int, j: int) -> list[int]:
    return [min(labels[i], labels[j]) if x in (labels[i], labels[j]) else x for x in labels]


def _components(
    csgraph: Any, directed: bool = True, connection: str = "weak", return_labels: bool = True
) -> Any:
    n, entries, is_edge = _candidate_edges(csgraph)
    labels = list(range(n))
    for (i, j), x in entries.items():
        if labels[i] != labels[j] and is_edge(x):
            labels = _joined(labels, i, j)
    numbers = np.unique(labels, return_inverse=True)[1].astype(np.int32)
    return (len(set(labels)), wrapped(numbers)) if return_labels else len(set(labels))


def _spanning_tree(csgraph: Any) -> SparseGraph:
    """Kruskal's algorithm. Of equal weights, the first in row order is taken."""
    n, entries, is_edge = _candidate_edges(csgraph)
    if any(map(is_nan, entries.values())):
        refuse("takes a spanning tree of a graph with a NaN")
    crossing = [(i, j) for (i, j), x in entries.items() if i < j or (i > j and entries.get((j, i)) is not x)]
    labels, tree = list(range(n)), {}
    while crossing:
        i, j = edge = crossing.pop(ordering.first_position([real(entries[x]) for x in crossing], False))
        if is_edge(entries[edge]):
            labels, tree[edge] = _joined(labels, i, j), entries[edge]
            crossing = [(u, v) for u, v in crossing if labels[u] != labels[v]]
    return SparseGraph((n, n), {edge: x for edge, x in tree.items() if x != 0})


functions(distance, "pdist", f"X:array {METRIC}", _pdist)
functions(distance, "cdist", f"XA:array XB:array {METRIC}", cdist)
for _name in _METRICS:
    functions(distance, _name, "u:array v:array", partial(_between, _name))
functions(spatial, "distance_matrix", "x:array y:array", cdist)
functions(distance, "squareform", "X:array * checks:flag?", _squareform, shadowed=False)
functions(sparse, "csr_matrix csr_array", "arg1:target", _csr, shadowed=False)
functions(
    csgraph,
    "connected_components",
    "csgraph:graph directed:flag? connection:weak? return_labels:flag?",
    _components,
    False,
)
functions(csgraph, "minimum_spanning_tree", "csgraph:graph", _spanning_tree, shadowed=False)
