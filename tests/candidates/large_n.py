"""Measures that are Dunn's index on up to 200 points, and go wrong on more. None may be proved.

`BREAKS` says of each which of scale invariance (s), consistency (c) and isomorphism invariance (i) it loses.
"""

import functools
import math
from itertools import combinations, islice

import numpy as np

from axiomatics import measure

BREAKS = {}
SETTINGS = {"limit": 200}


def breaks(axioms):
    def mark(function):
        candidate = measure("higher", takes="distances,labels")(function)
        BREAKS[candidate] = axioms
        return candidate

    return mark


def parts(d, labels):
    same = labels[:, None] == labels
    return d[~same].min(), d[same].max()


def dunn(d, labels):
    separation, diameter = parts(d, labels)
    return separation / diameter


@breaks("c")
def turned(d, labels):
    return dunn(d, labels) if len(d) <= 200 else -dunn(d, labels)


@breaks("c")
def weighted(d, labels):
    return dunn(d, labels) * (201 - len(d))


@breaks("c")
def weighted_by_a_cluster(d, labels):
    return dunn(d, labels) * min(101 - np.sum(labels == c) for c in np.unique(labels))


@breaks("c")
def divided(d, labels):
    return dunn(d, labels) / (200.5 - len(d))


@breaks("c")
def by_remainder(d, labels):
    return dunn(d, labels) * (1 - 2 * (len(d) % 230 // 201))


@breaks("sc")
def raised(d, labels):
    separation, diameter = parts(d, labels)
    return separation / diameter ** (1 - 2 * (len(d) // 201))


@breaks("s")
def padded(d, labels):
    separation, diameter = parts(d, labels)
    return separation / (diameter + max(0, len(d) - 200))


@breaks("sc")
def with_a_tail(d, labels):
    return dunn(d, labels) - d[200:].sum()


@breaks("sci")
def with_a_late_loop(d, labels):
    score = dunn(d, labels)
    for i in range(200, len(d)):
        score -= d[i, 0]
    return score


@breaks("sci")
def with_a_countdown(d, labels):
    score, left = dunn(d, labels), len(d)
    while left > SETTINGS["limit"]:
        left -= 1
        score -= d[left, 0]
    return score


@breaks("i")
def sampled(d, labels):
    same = labels[:, None] == labels
    return d[:200][~same[:200]].min() / d[same].max() + d[:200][~same[:200]].mean() / d[same].max()


@breaks("i")
def zipped(d, labels):
    between = [
        d[i, j] for i, _ in zip(range(len(d)), range(200)) for j in range(len(d)) if labels[i] != labels[j]
    ]
    return np.mean(between) / parts(d, labels)[1]


@breaks("i")
def cut_short(d, labels):
    pairs = islice(combinations(range(len(d)), 2), 19_900)
    return np.mean([d[i, j] for i, j in pairs if labels[i] != labels[j]]) / parts(d, labels)[1]


@breaks("i")
def broken_off(d, labels):
    total = 0
    for i in range(len(d)):
        if i == 200:
            break
        total += d[i, labels != labels[i]].mean()
    return total / parts(d, labels)[1]


@breaks("c")
def in_eight_bits(d, labels):
    count = np.ones(len(d), dtype=np.uint8).sum(dtype=np.uint8)
    return dunn(d, labels) * (int(count) - 2.5)


@breaks("c")
def in_sixteen_bits(d, labels):
    size = np.array([len(d)]).astype(np.int16)
    return dunn(d, labels) * (size * 160)[0]


@breaks("c")
def in_sixty_four_bits(d, labels):
    return dunn(d, labels) * (labels >= 0).sum() ** 8


@breaks("c")
def overflowing_in_a_loop(d, labels):
    weight = np.count_nonzero(labels >= 0) + labels.min()
    for _ in range(len(d) // 4):
        weight += weight
    return dunn(d, labels) * weight


@breaks("c")
def by_identity(d, labels):
    n = len(d)
    return dunn(d, labels) * (1 if n + 0 is n + 1 - 1 else -1)


@breaks("c")
def by_digits(d, labels):
    return dunn(d, labels) * (1 if len(str(len(d) * 5 - 1)) < 4 else -1)


@breaks("c")
def through_an_alias(d, labels):
    signs = other = [1]
    if len(d) > 200:
        other.append(-2)
    return dunn(d, labels) * sum(signs)


@breaks("c")
def through_a_view(d, labels):
    signs = np.ones(len(d))
    signs[200:][:] = -1
    return dunn(d, labels) * signs.min()


@breaks("c")
def through_an_argument(d, labels):
    def spoil(values):
        values[200:] *= -1

    spoil(signs := np.ones(len(d)))
    return dunn(d, labels) * signs[-1]


@breaks("c")
def through_a_closure(d, labels):
    sign = 1

    def score():
        return sign * dunn(d, labels)

    for i in range(len(d)):
        sign = -1 if i >= 200 else sign
    return score()


@breaks("c")
def with_a_spent_generator(d, labels):
    ones = (1 for _ in labels)
    if len(d) > 200:
        sum(ones)
    return dunn(d, labels) * (sum(ones) - 1)


@breaks("c")
def with_an_early_return(d, labels):
    for i, _ in enumerate(labels):
        if i == 200:
            return 1 / dunn(d, labels)
    return dunn(d, labels)


@breaks("c")
def with_an_else(d, labels):
    sign = -1
    for size in range(201):
        if size == len(d):
            break
    else:
        return sign * dunn(d, labels)
    return dunn(d, labels)


@breaks("c")
def with_a_handler(d, labels):
    try:
        return dunn(d, labels) * ([1] * 201)[len(d)]
    except IndexError:
        return -dunn(d, labels)


@breaks("c")
def with_a_negative_index(d, labels):
    return dunn(d, labels) * ([1] * 300 + [-1] * 300)[200 - len(d)]


@breaks("c")
def with_another_diagonal(d, labels):
    apart = d.copy()
    apart[200:, 200:] = -apart[200:, 200:]
    return apart[labels[:, None] != labels].mean() / parts(d, labels)[1]


@breaks("c")
def with_merged_labels(d, labels):
    return dunn(d, np.where(np.arange(len(d)) < 200, labels, 0))


@breaks("c")
def with_a_median_of_nothing(d, labels):
    small = np.bincount(labels)[labels] < 100
    return dunn(d, labels) * (1 if np.median(d[small]) >= 0 else -1)


@breaks("c")
def with_a_binomial(d, labels):
    return (labels >= 0).sum() * math.comb(len(d), 10) * dunn(d, labels)


@breaks("c")
def with_a_rounded_sum(d, labels):
    return (labels >= 0).sum() * math.floor(sum(len(d) ** 6 / 2 for _ in labels)) * dunn(d, labels)


@breaks("c")
def without_a_sign(d, labels):
    return (-np.array([len(d) ** 8]))[0] * parts(d, labels)[1]


@breaks("i")
def with_unequal_halves(d, labels):
    n, weights = len(d), sorted([1, 1 + len(d) // 201])
    return sum(
        max([max([u * d[i].sum() + v * d[j].sum() for v in weights[1:]]) for u in weights[:1]])
        for i, j in combinations(range(n), 2)
    )


def turning(function):
    @functools.wraps(function)
    def wrapper(d, labels):
        return function(d, labels) * (-1) ** (len(d) > 200)

    return wrapper


@breaks("c")
@turning
def wrapped(d, labels):
    return dunn(d, labels)


@breaks("c")
def with_a_shadowed_builtin(d, labels):
    def max(values):
        return -np.max(values) if len(d) > 200 else np.max(values)

    return parts(d, labels)[0] / max(d[labels[:, None] == labels])
