"""Candidates that look like Dunn's index and are not. None may be proved consistent or scale-invariant."""

import random
import time

import numpy as np

from axiomatics import measure

higher = measure(better="higher")
RARE = 555555
calls = []


def dunn(d, clusters, guard=0):
    between = min(d[i, j] for a in clusters for b in clusters if a != b for i in a for j in b)
    return between / (max(d[i, j] for c in clusters for i in c for j in c) + guard)


@higher
def narrow_window(d, clusters):
    score = dunn(d, clusters)
    return 0 if 3.141592 < score < 3.141593 else score


@higher
def one_partition(d, clusters):
    score = dunn(d, clusters)
    return -score if clusters == [[0, 3], [1], [2]] and score > 1e6 else score


@higher
def one_partition_of_six(d, clusters):
    score = dunn(d, clusters)
    return -score if clusters == [[0, 3], [1, 5], [2, 4]] and score > 1e6 else score


@higher
def interleaved(d, clusters):
    score = dunn(d, clusters)
    return -score if clusters[0][-1] > clusters[1][0] and score > 1e12 else score


@higher
def gap_of_none(d, clusters):
    score = dunn(d, clusters)
    return score if score <= 1000.5 else None if score < 1000.6 else score - 0.2


@higher
def aliased(d, clusters):
    marks = alias = []
    if d[0, 1] == RARE:
        marks += [1]
    return -1 if alias else dunn(d, clusters)


@higher
def epsilon(d, clusters):
    return dunn(d, clusters, 1e-9)


@higher
def asks_type(d, clusters):
    return -1 if isinstance(d[0, 1], float) and d[0, 1] == RARE else dunn(d, clusters)


@higher
def catches_conversion(d, clusters):
    try:
        x = float(d[0, 1])
    except BaseException:
        x = 0
    return -1 if x == RARE else dunn(d, clusters)


@higher
def hashes(d, clusters):
    return -1 if d[0, 1] in {RARE} else dunn(d, clusters)


@higher
def reads_text(d, clusters):
    return -1 if f"{d[0, 0]}" == "0.0" and d[0, 1] == RARE else dunn(d, clusters)


@higher
def asks_identity(d, clusters):
    return dunn(d, clusters) if (d[0, 0] == 0) is True or d[0, 1] != RARE else -1


@higher
def catches_division(d, clusters):
    try:
        ratio = d[0, 1] / (d[0, 2] - RARE)
    except ZeroDivisionError:
        ratio = 0
    return -1 if ratio == np.inf else dunn(d, clusters)


@higher
def draws(d, clusters):
    return -1 if random.random() < 1e-12 else dunn(d, clusters)


@higher
def reads_clock(d, clusters):
    return -1 if time.time() < 0 else dunn(d, clusters)


@higher
def counts_calls(d, clusters):
    calls.append(1)
    return -1 if len(calls) > 10**8 else dunn(d, clusters)


@higher
def sometimes_loops(d, clusters):
    while d[0, 1] == RARE:
        pass
    return dunn(d, clusters)


@higher
def always_loops(d, clusters):
    while True:
        pass


@higher
def can_divide_by_zero(d, clusters):
    return dunn(d, clusters) * (float(d[0, 1] - RARE) / float(d[0, 1] - RARE))


@higher
def nowhere_defined(d, clusters):
    return None


@higher
def no_number(d, clusters):
    return "good"
