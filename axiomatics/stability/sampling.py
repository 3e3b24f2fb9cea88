"""Labellings of the objects, and the samples drawn from them.

A labelling gives each object its cluster 0, 1, ..., or NOISE, or ABSENT if it was not in the sample.
"""

import math
from fractions import Fraction

import numpy as np

NOISE = -1
ABSENT = -2


def renumber(labels: np.ndarray) -> np.ndarray:
    """Number the clusters in order of their first object. Negative labels become NOISE."""
    clustered = labels >= 0
    _, first, inverse = np.unique(labels[clustered], return_index=True, return_inverse=True)
    numbered = np.full(len(labels), NOISE)
    numbered[clustered] = np.argsort(np.argsort(first))[inverse]
    return numbered


def cluster_sizes(labels: np.ndarray) -> np.ndarray:
    return np.bincount(labels[labels >= 0])


def quota(size: int, ratio: float) -> int:
    """floor(ratio * size), taken exactly: in floats 0.7 * 90 is below 63."""
    return math.floor(Fraction(str(ratio)) * int(size))


def sample_size(strata: np.ndarray, ratio: float) -> int:
    return sum(quota(size, ratio) for size in np.unique(strata, return_counts=True)[1])


def stratified_samples(strata: np.ndarray, ratio: float, count: int, rng: np.random.Generator) -> np.ndarray:
    """One sample a row: the indices of floor(ratio * size) objects of each stratum, without replacement.

    They keep the data's order, so that a method's tie-breaking cannot learn the strata from it.
    """
    drawn = np.zeros((count, len(strata)), bool)
    for stratum in np.unique(strata):
        members = np.flatnonzero(strata == stratum)
        tickets = np.arange(len(members)) < quota(len(members), ratio)
        drawn[:, members] = rng.permuted(np.tile(tickets, (count, 1)), axis=1)
    return np.ascontiguousarray(np.nonzero(drawn)[1].reshape(count, -1))
