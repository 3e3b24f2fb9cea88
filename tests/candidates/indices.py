"""Comparison indices as people write them. None shares code with the catalogue."""

import math
from collections import Counter, defaultdict
from itertools import combinations

import numpy as np
from scipy.optimize import linear_sum_assignment
from scipy.special import comb
from scipy.stats import entropy
from sklearn.metrics.cluster import contingency_matrix, pair_confusion_matrix

from axiomatics import comparison


def table_of(a, b):
    table = np.zeros((a.max() + 1, b.max() + 1), dtype=int)
    np.add.at(table, (a, b), 1)
    return table


def counted(a, b):
    n11 = n10 = n01 = n00 = 0
    for i in range(len(a)):
        for j in range(i + 1, len(a)):
            in_a, in_b = a[i] == a[j], b[i] == b[j]
            if in_a and in_b:
                n11 += 1
            elif in_a:
                n10 += 1
            elif in_b:
                n01 += 1
            else:
                n00 += 1
    return n11, n10, n01, n00


@comparison(better="higher")
def rand_by_pairs(a, b):
    pairs = list(combinations(range(len(a)), 2))
    return sum((a[i] == a[j]) == (b[i] == b[j]) for i, j in pairs) / len(pairs)


@comparison(better="higher")
def rand_by_masks(a, b):
    upper = np.triu_indices(len(a), k=1)
    return np.mean((a[:, None] == a[None, :])[upper] == (b[:, None] == b[None, :])[upper])


@comparison(better="higher")
def rand_by_confusion(a, b):
    counts = pair_confusion_matrix(a, b)
    return (counts[0, 0] + counts[1, 1]) / counts.sum()


@comparison(better="lower")
def mirkin(a, b):
    return int((np.equal.outer(a, a) != np.equal.outer(b, b)).sum())


@comparison(better="lower")
def mirkin_by_squares(a, b):
    table = table_of(a, b)
    return (table.sum(axis=1) ** 2).sum() + (table.sum(axis=0) ** 2).sum() - 2 * (table**2).sum()


@comparison(better="higher")
def ari_by_table(a, b):
    table = contingency_matrix(a, b)
    both, rows, columns = (comb(x, 2).sum() for x in (table, table.sum(axis=1), table.sum(axis=0)))
    expected = rows * columns / comb(len(a), 2)
    greatest = (rows + columns) / 2
    if greatest == expected:
        return 1.0
    return (both - expected) / (greatest - expected)


@comparison(better="higher")
def ari_by_loop(a, b):
    _, rows = np.unique(a, return_inverse=True)
    _, columns = np.unique(b, return_inverse=True)
    table = np.zeros((rows.max() + 1, columns.max() + 1))
    for i, j in zip(rows, columns):
        table[i, j] += 1

    def pairs(x):
        return np.sum(x * (x - 1) / 2)

    n = len(a)
    expected = pairs(table.sum(1)) * pairs(table.sum(0)) / (n * (n - 1) / 2)
    room = 0.5 * (pairs(table.sum(1)) + pairs(table.sum(0))) - expected
    return (pairs(table) - expected) / room if room else 1.0


@comparison(better="higher")
def ari_unguarded(a, b):
    """NaN when both are one cluster, or both all singletons."""
    table = table_of(a, b).astype(float)
    both, rows, columns = ((x * (x - 1) / 2).sum() for x in (table, table.sum(axis=1), table.sum(axis=0)))
    expected = rows * columns / math.comb(len(a), 2)
    return (both - expected) / ((rows + columns) / 2 - expected)


@comparison(better="higher")
def wallace(a, b):
    n11, n10, n01, n00 = counted(a, b)
    if n11 + n10:
        return n11 / (n11 + n10)
    return 1.0 if n01 == 0 else n01 / (n01 + n00)


@comparison(better="higher")
def dice(a, b):
    n11, n10, n01, _ = counted(a, b)
    return 2 * n11 / (2 * n11 + n10 + n01) if n11 + n10 + n01 else 1


@comparison(better="higher")
def sokal_sneath(a, b):
    n11, n10, n01, n00 = counted(a, b)
    if n10 == n01 == 0:
        return 1
    total = n11 + n10 + n01 + n00

    def share(part, rest, other):
        return part / (part + rest) if part + rest else (part + other) / total

    return (share(n11, n10, n01) + share(n11, n01, n10) + share(n00, n01, n10) + share(n00, n10, n01)) / 4


@comparison(better="lower")
def correlation_distance(a, b):
    """The arccosine is not followed, and it turns a rounding error of 1e-16 into one of 1e-8."""
    n11, n10, n01, n00 = counted(a, b)
    spread = math.prod(map(math.sqrt, (n11 + n10, n11 + n01, n00 + n10, n00 + n01)))
    cosine = (n11 * n00 - n10 * n01) / spread if spread else float(n10 + n01 == 0)
    return math.acos(max(-1, min(1, cosine))) / math.pi


def entropies(a, b):
    joint = table_of(a, b) / len(a)
    of_a, of_b = (-np.sum(p * np.log(p)) for p in (joint.sum(axis=1), joint.sum(axis=0)))
    cells = joint[joint > 0]
    return of_a, of_b, of_a + of_b + np.sum(cells * np.log(cells))


def is_same(a, b):
    return len(set(zip(a, b))) == len(set(a)) == len(set(b))


@comparison(better="higher")
def nmi_geometric(a, b):
    if is_same(a, b):
        return 1.0
    of_a, of_b, mutual = entropies(a, b)
    return mutual / np.sqrt(of_a * of_b) if of_a * of_b > 0 else 0.0


@comparison(better="higher")
def nmi_min(a, b):
    if is_same(a, b):
        return 1.0
    of_a, of_b, mutual = entropies(a, b)
    return mutual / min(of_a, of_b) if min(of_a, of_b) > 0 else 0.0


@comparison(better="higher")
def nmi_joint(a, b):
    of_a, of_b = (entropy(np.unique(x, return_counts=True)[1], base=2) for x in (a, b))
    joint = entropy(list(Counter(zip(a, b)).values()), base=2)
    return (of_a + of_b - joint) / joint if joint > 0 else 1.0


@comparison(better="higher")
def fair_nmi(a, b):
    if is_same(a, b):
        return 1.0
    of_a, of_b, mutual = entropies(a, b)
    ka, kb = len(np.unique(a)), len(np.unique(b))
    return 2 * mutual / (of_a + of_b) * math.exp(-abs(ka - kb) / ka)


@comparison(better="lower")
def vi_by_masks(a, b):
    total = 0.0
    for x in np.unique(a):
        for y in np.unique(b):
            p, q, r = np.mean(a == x), np.mean(b == y), np.mean((a == x) & (b == y))
            if r > 0:
                total -= r * (np.log2(r / p) + np.log2(r / q))
    return total


@comparison(better="lower")
def van_dongen(a, b):
    table = table_of(a, b)
    return 1 - (table.max(axis=1).sum() + table.max(axis=0).sum()) / (2 * len(a))


@comparison(better="higher")
def purity_by_groups(a, b):
    groups = defaultdict(list)
    for label, cluster in zip(a, b):
        groups[cluster].append(label)
    return sum(max(Counter(labels).values()) for labels in groups.values()) / len(a)


@comparison(better="higher")
def best_matching(a, b):
    table = table_of(a, b)
    rows, columns = linear_sum_assignment(-table)
    return table[rows, columns].sum() / len(a)


# These are not functions of the contingency table, or of the pair counts, though they come close.


@comparison(better="higher")
def accuracy(a, b):
    return np.mean(a == b)


@comparison(better="higher")
def same_labels(a, b):
    """It ignores the names of the points, if labels go by first appearance. It does not ignore the labels."""
    return float(np.array_equal(a, b))


@comparison(better="higher")
def rand_of_neighbours(a, b):
    return np.mean((a[1:] == a[:-1]) == (b[1:] == b[:-1]))


@comparison(better="higher")
def rand_without_a_pair(a, b):
    pairs = [(i, j) for i, j in combinations(range(len(a)), 2) if (i, j) != (2, 3)]
    return sum((a[i] == a[j]) == (b[i] == b[j]) for i, j in pairs) / len(pairs)


@comparison(better="higher")
def rand_but_for_one_input(a, b):
    """The input is not the first one that has its table."""
    n11, n10, n01, n00 = counted(a, b)
    odd = list(a) == [0, 1, 2, 2] and list(b) == [0, 1, 0, 2]
    return (n11 + n00 + odd / 100) / (n11 + n10 + n01 + n00)


@comparison(better="higher")
def rand_up_to_200(a, b):
    n11, n10, n01, n00 = counted(a, b)
    return (n11 + n00 + (n10 if len(a) > 200 else 0)) / (n11 + n10 + n01 + n00)


@comparison(better="higher")
def rand_up_to_100_clusters(a, b):
    n11, n10, n01, n00 = counted(a, b)
    return (n11 + n00) / (n11 + n10 + n01 + n00) if len(set(a)) <= 100 else 0


@comparison(better="higher")
def greedy_matching(a, b):
    table, total = table_of(a, b), 0
    for row in range(len(table)):
        column = table[row].argmax()
        total += table[row, column]
        table[:, column] = 0
    return total / len(a)


@comparison(better="higher")
def sizes_out_of_step(a, b):
    """A Counter goes by first appearance, and bincount by label."""
    return sum(x * y for x, y in zip(Counter(a).values(), np.bincount(a))) + len(set(b))


@comparison(better="higher")
def best_share_or_nan(a, b):
    """Python's max keeps a NaN only if it comes first."""
    return max((np.sum(a == x) - 1) / (np.sum(a == x) - 1) for x in np.unique(a))


@comparison(better="higher")
def best_median_or_nan(a, b):
    """The median of nothing is NaN too."""
    n = len(a)
    return max(np.median([1.0 for j in range(n) if j != i and a[j] == a[i]]) for i in range(n))


@comparison(better="higher")
def raises_on_some_labels(a, b):
    assert a[-1] != 2 or b[0] != b[-1]
    return len(set(a))
