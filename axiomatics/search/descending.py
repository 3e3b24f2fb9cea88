"""Moving points in the allowed direction in which a score gets worse fastest."""

from collections.abc import Callable
from itertools import combinations

import numpy as np

_STEP = 2.0**-20


def steepest_descent(
    points: np.ndarray, labels: np.ndarray, merit: Callable[[np.ndarray], float], slack: float
) -> np.ndarray | None:
    """Velocities that shrink distances within clusters and stretch those between, each by `slack` at least.

    To first order that is a linear programme. `merit` is NaN where the score is undefined.
    """
    from scipy.optimize import linprog

    size, here = np.ptp(points, axis=0).max() * _STEP, merit(points)
    axes = np.eye(points.size).reshape(-1, *points.shape)
    gradient = np.array([merit(points + size * axis) - here for axis in axes])
    if not (np.isfinite(gradient).all() and gradient.any()):
        return None
    rows = []
    for i, j in combinations(range(len(points)), 2):
        growth = (axes[:, i] - axes[:, j]) @ (points[i] - points[j]) / np.linalg.norm(points[i] - points[j])
        rows.append(growth if labels[i] == labels[j] else -growth)
    best = linprog(gradient / abs(gradient).max(), np.array(rows), np.full(len(rows), -slack), bounds=(-1, 1))
    return best.x.reshape(points.shape) if best.success and best.fun < 0 else None
