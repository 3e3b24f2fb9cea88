"""For the test suites of clustering libraries: assertions, and Hypothesis strategies.

The strategies give NumPy arrays of short binary fractions, so that ties in them are exact.
"""

from collections.abc import Hashable, Iterable
from itertools import combinations
from typing import Any

import numpy as np
from hypothesis import strategies as st

from axiomatics.checking.api import Results, check
from axiomatics.core.distances import Domain, edges
from axiomatics.core.errors import InputError
from axiomatics.core.partitions import Partition
from axiomatics.core.results import Result
from axiomatics.core.verdicts import Verdict
from axiomatics.search import generators as exact

__all__ = [
    "assert_not_refuted", "assert_proved", "distances", "improvements", "label_pairs", "metrics",
    "partitions", "points", "transformations",
]  # fmt: skip

#: A number, or a strategy for one.
Size = int | st.SearchStrategy[int]

_SIZES = st.integers(3, 6)


def assert_not_refuted(candidate: object, axioms: Any = None, n: Any = None, **options: Any) -> Results:
    """Fail, showing the counterexample, if an axiom is refuted or the candidate crashes.

    The arguments are those of `axiomatics.check`. A search that finds nothing passes, unless it could
    rely on none of the candidate's answers.
    """
    __tracebackhide__ = True
    results = check(candidate, axioms, n, **options)
    _fail_on(results, [result for result in results if not (_holds(result) or _withstood_search(result))])
    return results


def assert_proved(candidate: object, axioms: Any = None, n: Any = None, **options: Any) -> Results:
    """Like `assert_not_refuted`, but `unknown` fails too."""
    __tracebackhide__ = True
    results = check(candidate, axioms, n, **options)
    _fail_on(results, [result for result in results if not _holds(result)])
    return results


def _holds(result: Result) -> bool:
    return result.verdict in (Verdict.PROVED, Verdict.NOT_APPLICABLE)


def _withstood_search(result: Result) -> bool:
    return result.verdict is Verdict.UNKNOWN and result.cases > 0 and not result.erratic


def _fail_on(results: Results, failures: list[Result]) -> None:
    __tracebackhide__ = True
    if all(result.verdict is Verdict.NOT_APPLICABLE for result in results):
        raise AssertionError(f"nothing was checked\n\n{results}")
    if failures:
        first = failures[0]
        headline = f"{first.candidate}, {first.axiom}, n = {first.n}: {first.verdict}"
        raise AssertionError(f"{headline}\n\n{Results(failures)}")


def _sizes(n: Size, least: int, name: str = "n") -> st.SearchStrategy[int]:
    def valid(size: int) -> int:
        if not hasattr(size, "__index__") or size < least:
            raise InputError(f"{name} is a whole number, at least {least}, not {size!r}")
        return int(size)

    return n.map(valid) if isinstance(n, st.SearchStrategy) else st.just(valid(n))


def _matrices(n: Size, domain: Domain) -> st.SearchStrategy[np.ndarray]:
    drawn = _sizes(n, 2).flatmap(lambda size: exact.distances(size, domain))
    return drawn.map(lambda d: np.array(d.matrix, dtype=float))


def distances(n: Size = _SIZES) -> st.SearchStrategy[np.ndarray]:
    """Symmetric n x n matrices, 0 on the diagonal and positive elsewhere. Ties are common."""
    return _matrices(n, Domain.POSITIVE)


def metrics(n: Size = _SIZES) -> st.SearchStrategy[np.ndarray]:
    """Distance matrices that obey the triangle inequality."""
    return _matrices(n, Domain.METRIC)


def points(n: Size = _SIZES, dim: Size = 2) -> st.SearchStrategy[np.ndarray]:
    """n distinct points, one a row."""
    drawn = st.tuples(_sizes(n, 2), _sizes(dim, 1, "dim")).flatmap(lambda shape: exact.placements(*shape))
    return drawn.map(lambda d: np.array(d.points, dtype=float))


def partitions(
    n: Size = _SIZES, k: int | None = None, *, trivial: bool = False
) -> st.SearchStrategy[Partition]:
    """Partitions of n points: into k clusters, or else into 2 to n - 1, or with `trivial` 1 to n."""
    least = 1 if trivial else 3
    if k is not None:
        _sizes(k, 1, "k")

    @st.composite
    def of_size(draw: st.DrawFn, size: int) -> Partition:
        count = k or draw(st.integers(1, size) if trivial else st.integers(2, size - 1))
        others = draw(st.lists(st.integers(0, count - 1), min_size=size - count, max_size=size - count))
        return Partition(draw(st.permutations([*range(count), *others])))

    return _sizes(n, k or least).flatmap(of_size)


def label_pairs(n: Size = _SIZES) -> st.SearchStrategy[tuple[np.ndarray, np.ndarray]]:
    """Two arrays of labels for the same n points, as a comparison index takes them. Either may be trivial."""

    def pair(size: int) -> st.SearchStrategy[tuple[np.ndarray, np.ndarray]]:
        labels = partitions(size, trivial=True).map(lambda partition: np.array(partition.labels))
        return st.tuples(labels, labels)

    return _sizes(n, 1).flatmap(pair)


def improvements(reference: Iterable[Hashable], labels: Iterable[Hashable]) -> st.SearchStrategy[np.ndarray]:
    """Labels that mend some disagreements with the reference and make no new one, by one merge or one split.

    There are none if the two are the same partition.
    """
    a, b = Partition(reference), Partition(labels)
    if a.n != b.n:
        raise InputError(f"the reference has {a.n} labels, but there are {b.n} to improve")
    old, cells = np.array(b.labels), sorted(set(zip(a.labels, b.labels)))
    inside = [[i for i, own in cells if own == j] for j in range(b.k)]

    def split(j: int) -> st.SearchStrategy[np.ndarray]:
        leaving = st.lists(st.sampled_from(inside[j][1:]), min_size=1, unique=True)
        return leaving.map(lambda rows: np.where((old == j) & np.isin(a.labels, rows), b.k, old))

    pure = [j for j in range(b.k) if len(inside[j]) == 1]
    merges = [np.where(old == j, i, old) for i, j in combinations(pure, 2) if inside[i] == inside[j]]
    steps = st.one_of(*map(st.just, merges), *(split(j) for j in range(b.k) if j not in pure))
    return steps.map(lambda new: np.array(Partition(new).labels))


def transformations(
    d: Any, partition: Partition | Iterable[Hashable], *, within: bool = True, between: bool = True
) -> st.SearchStrategy[np.ndarray]:
    """Matrices in which no distance of `d` within a cluster has grown, and none between has shrunk.

    The partition may be given as one label a point. Turn `within` or `between` off to keep those
    distances as they are. The results need not be metrics.
    """
    matrix = np.array(d, dtype=float)
    clusters = partition if isinstance(partition, Partition) else Partition(partition)
    if matrix.shape != (clusters.n, clusters.n):
        raise InputError(f"the partition has {clusters.n} points, but d has the shape {matrix.shape}")
    shrinking = st.sampled_from([1, 1 / 2, 3 / 4, 15 / 16, 1 / 16, 1 / 1024]) if within else st.just(1)
    growing = st.sampled_from([1, 2, 3 / 2, 17 / 16, 16, 1024]) if between else st.just(1)
    pairs = edges(clusters.n)

    def changed(factors: tuple[float, ...]) -> np.ndarray:
        new = matrix.copy()
        for (i, j), factor in zip(pairs, factors):
            new[i, j] = new[j, i] = matrix[i, j] * factor
        return new

    return st.tuples(*(shrinking if clusters.together(*pair) else growing for pair in pairs)).map(changed)
