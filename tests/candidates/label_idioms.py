"""Ways to compute a number from two arrays of labels. Many come close to ignoring names, and do not.

Nothing here says which is which: the test finds that out by brute force.
"""

import math
from collections import Counter, defaultdict
from itertools import combinations, permutations, product

import numpy as np
from scipy.special import comb, xlogy
from scipy.stats import entropy
from sklearn.metrics import mutual_info_score
from sklearn.metrics.cluster import contingency_matrix, pair_confusion_matrix


def joined(x):
    return x[:, None] == x[None, :]


def points(a):
    return range(len(a))


def table(a, b):
    counts = np.zeros((len(set(a)), len(set(b))), dtype=int)
    for i in points(a):
        counts[a[i], b[i]] += 1
    return counts


def square_table(a, b):
    size = max(a.max(), b.max()) + 1
    counts = np.zeros((size, size))
    np.add.at(counts, (a, b), 1)
    return counts


def one_hot(x):
    return (x[:, None] == np.unique(x)).astype(int)


def by_dictionary(a, b):
    cells = {}
    for pair in zip(a, b):
        cells[pair] = cells.get(pair, 0) + 1
    return sum(x * (x - 1) // 2 for x in cells.values())


def by_default_dictionary(a, b):
    cells = defaultdict(int)
    for x, y in zip(a, b):
        cells[x, y] += 1
    return sum(x * (x - 1) // 2 for x in cells.values())


def with_continue(a, b):
    total = 0
    for i in range(len(a) - 1):
        for j in range(i + 1, len(a)):
            if a[i] != a[j]:
                continue
            total += 2 if b[i] == b[j] else -1
    return total


def with_break(a, b):
    total = 0
    for i in points(a):
        for j in range(i):
            if a[i] == a[j] and b[i] == b[j]:
                total += 1
                break
    return total


def last_pair_wins(a, b):
    found = 0
    for i, j in combinations(points(a), 2):
        found = int(a[i] == a[j]) + int(b[i] == b[j])
    return found


def overwritten_cells(a, b):
    counts = np.zeros((a.max() + 1, b.max() + 1))
    counts[a, b] += 1
    return (counts**2).sum()


def without_diagonal(a, b):
    both = joined(a) & joined(b)
    np.fill_diagonal(both, False)
    return both.sum() / 2


def pair_sets(a, b):
    in_a, in_b = ({(i, j) for i, j in combinations(points(x), 2) if x[i] == x[j]} for x in (a, b))
    return len(in_a & in_b) - len(in_a - in_b)


def commonest(a, b):
    return sum(Counter(a[b == y]).most_common(1)[0][1] for y in set(b))


IDIOMS = [
    by_dictionary, by_default_dictionary, with_continue, with_break, last_pair_wins, overwritten_cells,
    without_diagonal, pair_sets, commonest,
]  # fmt: skip
IDIOMS += [
    # Pairs of points
    lambda a, b: sum(a[i] == a[j] and b[i] != b[j] for i in points(a) for j in range(i)),
    lambda a, b: sum(a[i] == a[j] or b[i] == b[j] for i in points(a) for j in range(i + 1)),
    lambda a, b: sum(a[i] == a[j] for i in points(a) for j in range(i + 2, len(a))),
    lambda a, b: sum(a[i] == a[j] for i in range(1, len(a)) for j in range(1, i)),
    lambda a, b: sum(1 for i, j in permutations(points(a), 2) if a[i] == a[j] and b[i] == b[j]),
    lambda a, b: sum(1 for i, j in product(points(a), points(a)) if a[i] == a[j] and i != j),
    lambda a, b: sum(1 for (p, q), (r, s) in combinations(zip(a, b), 2) if (p == r) != (q == s)),
    lambda a, b: sum(a[i] == b[j] for i, j in combinations(points(a), 2)),
    lambda a, b: sum(a[i] < a[j] and b[i] == b[j] for i in points(a) for j in points(a)),
    lambda a, b: sum(a[i] < a[j] for i, j in combinations(points(a), 2)),
    lambda a, b: sum((j - i) * (a[i] == a[j]) for i, j in combinations(points(a), 2)),
    lambda a, b: sum(np.sum(a == a[i]) * (b[i] == b[j]) for i, j in combinations(points(a), 2)),
    lambda a, b: sum(a[i] == a[j] and b[j] == b[k] for i, j, k in combinations(points(a), 3)),
    lambda a, b: sum(a[i] == a[j] == a[k] for i, j, k in combinations(points(a), 3)),
    lambda a, b: sum(a[i] == a[j] and b[j] == b[k] for i, j, k in permutations(points(a), 3)),
    lambda a, b: sum(a[i] == a[i - 1] for i in points(a)),
    lambda a, b: all((a[i] == a[j]) == (b[i] == b[j]) for i, j in combinations(points(a), 2)) * 1,
    # Matrices of pairs
    lambda a, b: ((joined(a) & ~joined(b)).sum() + joined(a).sum() - len(a)) // 2,
    lambda a, b: (joined(a) & joined(b)).sum() // 2,
    lambda a, b: np.triu(joined(a) == joined(b), 1).sum(),
    lambda a, b: np.triu(joined(a) == joined(b)).sum(),
    lambda a, b: np.tril(joined(a) == joined(b), -2).sum(),
    lambda a, b: np.abs(joined(a).astype(int) - joined(b).astype(int)).mean(),
    lambda a, b: ((joined(a).astype(float) - joined(b)) ** 2).sum(),
    lambda a, b: (joined(a) ^ joined(b)).sum(),
    lambda a, b: (joined(a) + joined(b)).sum(),
    lambda a, b: np.logical_or(joined(a), joined(b))[~np.eye(len(a), dtype=bool)].mean(),
    lambda a, b: joined(b)[joined(a)].sum(),
    lambda a, b: joined(a)[0].sum(),
    lambda a, b: np.mean((joined(a) & joined(b)).sum(axis=1) / joined(b).sum(axis=1)),
    lambda a, b: (joined(a).sum(axis=0) * joined(b).sum(axis=1)).sum(),
    lambda a, b: np.trace(joined(a).astype(int) @ joined(b).astype(int)),
    lambda a, b: np.corrcoef(joined(a).ravel(), joined(b).ravel())[0, 1],
    lambda a, b: int(np.array_equal(joined(a), joined(b))),
    # Tables
    lambda a, b: (table(a, b) * (table(a, b) - 1) // 2).sum(),
    lambda a, b: (table(a, b) * (table(a, b) - 1) // 4).sum(),
    lambda a, b: (table(a, b) * (table(a, b) + 1) // 2).sum(),
    lambda a, b: (table(a, b) ** 3).sum(),
    lambda a, b: (table(a, b) + 1).sum(),
    lambda a, b: (table(a, b) > 0).sum(),
    lambda a, b: sum(math.comb(int(x), 2) for x in table(a, b).flatten()),
    lambda a, b: sum(comb(x, 2, exact=True) for x in table(a, b).sum(axis=0)),
    lambda a, b: sum(comb(x, 2) for row in table(a, b) for x in row if x > 1),
    lambda a, b: (table(a, b) * table(a, b).sum(axis=1, keepdims=True)).sum(),
    lambda a, b: (np.outer(table(a, b).sum(1), table(a, b).sum(0)) ** 2).sum(),
    lambda a, b: (np.outer(table(a, b).sum(1), table(a, b).sum(0)) * table(a, b)).sum(),
    lambda a, b: table(a, b)[0, 0],
    lambda a, b: table(a, b)[-1].max(),
    lambda a, b: table(a, b).argmax(axis=1).sum(),
    lambda a, b: table(a, b).sum(axis=0)[table(a, b).argmax(axis=1)].sum(),
    lambda a, b: np.sort(table(a, b).ravel())[-1] + np.median(table(a, b)),
    lambda a, b: np.trace(square_table(a, b)),
    lambda a, b: (square_table(a, b) ** 2).sum(),
    lambda a, b: (square_table(a, b) * square_table(a, b).T).sum(),
    lambda a, b: ((one_hot(a).T @ one_hot(b)) ** 2).sum(),
    lambda a, b: ((np.eye(a.max() + 1)[a].T @ np.eye(b.max() + 1)[b]) ** 2).sum(),
    lambda a, b: (np.bincount(a * (b.max() + 1) + b) ** 2).sum(),
    lambda a, b: (np.bincount(a + b) ** 2).sum(),
    lambda a, b: (np.unique(np.column_stack([a, b]), axis=0, return_counts=True)[1] ** 2).sum(),
    lambda a, b: pair_confusion_matrix(a, b)[0, 1] - 2 * pair_confusion_matrix(a, b)[1, 0],
    lambda a, b: pair_confusion_matrix(a, b)[0, 0] - 2 * pair_confusion_matrix(a, b)[1, 1],
    lambda a, b: (contingency_matrix(a, b).sum(axis=1) ** 2).sum(),
    lambda a, b: xlogy(table(a, b), table(a, b)).sum() + entropy(np.bincount(a)) + mutual_info_score(a, b),
    # Sizes and counters
    lambda a, b: (np.bincount(a) ** 2).sum() - (np.unique(b, return_counts=True)[1] ** 2).sum(),
    lambda a, b: np.bincount(a)[a].sum() + np.bincount(b, minlength=len(b)).max(),
    lambda a, b: np.bincount(a)[0],
    lambda a, b: sum(x * y for x, y in zip(np.bincount(a), np.bincount(b))),
    lambda a, b: sum(x * y for x, y in zip(Counter(a).values(), Counter(b).values())),
    lambda a, b: sum(Counter(a)[x] * Counter(b)[x] for x in set(a)),
    lambda a, b: sum(x * count for x, count in Counter(a).items()),
    lambda a, b: sum(Counter(zip(a, b))[pair] for pair in zip(a, b)),
    lambda a, b: sum(Counter(zip(a, b))[pair] for pair in zip(b, a)),
    lambda a, b: sum(count + 1 for count in Counter(zip(a, b)).values()),
    lambda a, b: sum(count * np.sum(a == x) for (x, _), count in Counter(zip(a, b)).items()),
    lambda a, b: sum(np.sum(a == x) * np.sum(b == y) for x, y in Counter(zip(a, b))),
    lambda a, b: (np.array(list(Counter(zip(a.tolist(), b.tolist())).values())) ** 2).sum(),
    lambda a, b: next(iter(Counter(a).values())),
    lambda a, b: sum(i * count for i, count in enumerate(Counter(a).values())),
    lambda a, b: sum(i * count for i, count in enumerate(sorted(Counter(a).values()))),
    lambda a, b: sum(len(set(b[a == x])) for x in set(a)),
    lambda a, b: sum(np.bincount(a[b == y]).max() for y in np.unique(b)),
    lambda a, b: sum(len(np.bincount(a[b == y])) for y in np.unique(b)),
    lambda a, b: sum(np.sum(a == x) * np.sum(a == y) for x, y in combinations(np.unique(a), 2)),
    lambda a, b: sum(np.sum(a == x) ** 2 * np.sum(a == y) for x, y in combinations(np.unique(a), 2)),
    lambda a, b: sum(np.sum(a == x) ** 2 for x in range(a.max())),
    lambda a, b: sum(np.sum(a == x) ** 2 for x in range(len(a))),
    lambda a, b: sum(np.sum(b == x) ** 2 for x in np.unique(a)),
    lambda a, b: len(set(a) & set(b)) + a.max() + b.min(),
    lambda a, b: a.sum(),
    # Python's max and min keep a NaN only if it comes first
    lambda a, b: max(np.median(np.ones(len(a))[a != a[i]][b[a != a[i]] == b[i]]) for i in points(a)),
    lambda a, b: max(np.mean(b[a == a[i]][:, None] == b[(a == a[i]) & (b != b[i])]) for i in points(a)),
    lambda a, b: min(np.sum(a != a[i]) / np.sum(b != b[i]) * np.sum(b == b[i]) for i in points(a)),
    lambda a, b: max(np.sqrt(np.sum(a == a[i]) - np.sum(b == b[i])) for i in points(a)),
    lambda a, b: (a[a > 0] == a[a > 0][:, None]).sum(),
    lambda a, b: math.comb(len(a), int(np.bincount(a).max())),
]
