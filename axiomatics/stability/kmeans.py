"""k-means on many samples of one data set, compiled by numba.

The algorithm is scikit-learn's: greedy k-means++ starts, Lloyd's iterations, the same stopping rule, and
the start of least inertia. Points are held in blocks, one feature a row, so that the inner loops run over
points and vectorise at any dimension. There is no fast-math and no threading, so a result does not depend
on the processor and the code is safe after a fork.
"""

import math
from collections.abc import Callable

import numpy as np
from numba import njit, types

_WIDTH = 64
_MAX_ITERATIONS = 300
#: Lloyd's iterations end when the centres' squared shift is this share of the features' mean variance.
_TOLERANCE = 1e-4


@njit(inline="always")
def _squared_distances(blocks: np.ndarray, b: int, centres: np.ndarray, c: int, out: np.ndarray) -> None:
    """From centre c to each point of block b."""
    first = centres[c, 0]
    for i in range(_WIDTH):
        out[i] = (blocks[b, 0, i] - first) ** 2
    # Three features a pass, so that the running sums are loaded and stored a third as often.
    grouped = blocks.shape[1] - (blocks.shape[1] - 1) % 3
    for f in range(1, grouped, 3):
        x, y, z = centres[c, f], centres[c, f + 1], centres[c, f + 2]
        for i in range(_WIDTH):
            u, v, w = blocks[b, f, i] - x, blocks[b, f + 1, i] - y, blocks[b, f + 2, i] - z
            out[i] = out[i] + u * u + v * v + w * w
    for f in range(grouped, blocks.shape[1]):
        coordinate = centres[c, f]
        for i in range(_WIDTH):
            out[i] += (blocks[b, f, i] - coordinate) ** 2


@njit(inline="always")
def _place(blocks: np.ndarray, point: int, centres: np.ndarray, c: int) -> None:
    for f in range(blocks.shape[1]):
        centres[c, f] = blocks[point // _WIDTH, f, point % _WIDTH]


@njit(inline="always")
def _total(values: np.ndarray) -> float:
    # Four running sums, because one would make each addition wait for the last.
    s0 = s1 = s2 = s3 = 0.0
    for i in range(len(values) // 4):
        s0 += values[4 * i]
        s1 += values[4 * i + 1]
        s2 += values[4 * i + 2]
        s3 += values[4 * i + 3]
    return (s0 + s1) + (s2 + s3)


@njit(inline="always")
def _weighted_pick(weights: np.ndarray, n: int, target: float) -> int:
    first = 0
    for _ in range((n - 1) // _WIDTH):
        block = _total(weights[first : first + _WIDTH])
        if block > target:
            break
        first += _WIDTH
        target -= block
    for i in range(first, n):
        target -= weights[i]
        if target < 0:
            return i
    return n - 1


@njit
def _start(blocks: np.ndarray, n: int, draws: np.ndarray, centres: np.ndarray) -> None:
    """Greedy k-means++: each new centre is the best of a few points drawn by squared distance."""
    padded = len(blocks) * _WIDTH
    nearest, tried, kept, row = np.empty(padded), np.empty(padded), np.empty(padded), np.empty(_WIDTH)
    for i in range(padded):
        nearest[i] = np.inf if i < n else 0.0
    potential = np.inf
    for c in range(len(centres)):
        least, chosen = np.inf, 0
        for trial in range(draws.shape[1] if c else 1):
            point = _weighted_pick(nearest, n, draws[c, trial] * potential) if c else int(draws[0, 0] * n)
            _place(blocks, point, centres, c)
            for b in range(len(blocks)):
                _squared_distances(blocks, b, centres, c, row)
                for i in range(_WIDTH):
                    tried[b * _WIDTH + i] = min(row[i], nearest[b * _WIDTH + i])
            total = _total(tried)
            if total < least:
                least, chosen = total, point
                kept, tried = tried, kept
        _place(blocks, chosen, centres, c)
        nearest, kept, potential = kept, nearest, least


@njit
def _lloyd(blocks: np.ndarray, n: int, centres: np.ndarray, tolerance: float, labels: np.ndarray) -> float:
    """Move the centres until they settle. Fill in the labels and return the inertia."""
    k, d = centres.shape
    sums, sizes = np.zeros((k, d)), np.zeros(k)
    nearest = np.empty((len(blocks), _WIDTH))
    by_point = nearest.reshape(-1)
    row, least, winner = np.empty(_WIDTH), np.empty(_WIDTH), np.empty(_WIDTH, np.int64)
    shift = np.inf
    for iteration in range(_MAX_ITERATIONS + 1):
        moved = False
        for b in range(len(blocks)):
            _squared_distances(blocks, b, centres, 0, least)
            for i in range(_WIDTH):
                winner[i] = 0
            for c in range(1, k):
                _squared_distances(blocks, b, centres, c, row)
                for i in range(_WIDTH):
                    # Arithmetic in place of a branch, which would become a slow masked store.
                    winner[i] = max(winner[i], c * (row[i] < least[i]))
                    least[i] = min(least[i], row[i])
            changes = 0
            for i in range(_WIDTH):
                nearest[b, i] = least[i]
                changes |= labels[b, i] ^ winner[i]
            if iteration and not changes:
                continue
            for i in range(min(_WIDTH, n - b * _WIDTH)):
                old, new = labels[b, i], winner[i]
                if iteration and old == new:
                    continue
                moved, labels[b, i] = True, new
                sizes[new] += 1
                for f in range(d):
                    sums[new, f] += blocks[b, f, i]
                if iteration:
                    sizes[old] -= 1
                    for f in range(d):
                        sums[old, f] -= blocks[b, f, i]
        by_point[n:] = 0.0
        if not moved or shift <= tolerance or iteration == _MAX_ITERATIONS:
            break
        shift = 0.0
        for c in range(k):
            if sizes[c]:
                for f in range(d):
                    mean = sums[c, f] / sizes[c]
                    shift += (mean - centres[c, f]) ** 2
                    centres[c, f] = mean
            else:  # An empty cluster starts again from the point that is served worst.
                farthest = int(np.argmax(by_point))
                _place(blocks, farthest, centres, c)
                by_point[farthest], shift = 0.0, np.inf
    return _total(by_point)


@njit
def _gather(points: np.ndarray, rows: np.ndarray, blocks: np.ndarray) -> float:
    """Copy the rows into blocks, relative to the first of them. Return the features' mean variance."""
    n, d = len(rows), points.shape[1]
    sums, squares = np.zeros(d), np.zeros(d)
    for i in range(n):
        for f in range(d):
            value = points[rows[i], f] - points[rows[0], f]
            blocks[i // _WIDTH, f, i % _WIDTH] = value
            sums[f] += value
            squares[f] += value * value
    variance = 0.0
    for f in range(d):
        variance += squares[f] / n - (sums[f] / n) ** 2
    return variance / d


def _compiled(function: Callable[..., np.ndarray]) -> Callable[..., np.ndarray]:
    """With a signature it is compiled, or read from the cache, on import: before any worker is forked."""
    signature = types.int64[:, ::1](
        types.Array(types.float64, 2, "C", readonly=True),
        types.Array(types.int64, 2, "C", readonly=True),
        types.float64[:, :, :, ::1],
    )
    try:
        return njit(signature, cache=True)(function)
    except (RuntimeError, OSError):  # No folder for the cache can be written to.
        return njit(signature)(function)


@_compiled
def _fit(points: np.ndarray, samples: np.ndarray, draws: np.ndarray) -> np.ndarray:
    n, d = samples.shape[1], points.shape[1]
    blocks, centres = np.zeros((-(-n // _WIDTH), d, _WIDTH)), np.empty((draws.shape[2], d))
    best, labels = np.zeros(samples.shape, np.int64), np.zeros((len(blocks), _WIDTH), np.int64)
    for j in range(len(samples)):
        tolerance = _TOLERANCE * _gather(points, samples[j], blocks)
        least = np.inf
        for start in range(draws.shape[1]):
            _start(blocks, n, draws[j, start], centres)
            inertia = _lloyd(blocks, n, centres, tolerance, labels)
            # Rounding must not pick among equal optima, or symmetric data would look stable.
            if inertia < least * (1 - 1e-12):
                least = inertia
                for i in range(n):
                    best[j, i] = labels[i // _WIDTH, i % _WIDTH]
    return best


def kmeans(
    points: np.ndarray, samples: np.ndarray, k: int, starts: int, rng: np.random.Generator
) -> np.ndarray:
    """Label the points of each sample, which is a row of indices into `points`."""
    draws = rng.random((len(samples), starts, k, 2 + int(math.log(k))))
    return _fit(np.ascontiguousarray(points, float), np.ascontiguousarray(samples, np.int64), draws)
