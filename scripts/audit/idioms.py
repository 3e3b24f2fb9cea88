"""The pieces that candidates are made of. Each is written twice: as users write it, and as what it means.

In a template, {0} and {1} are its arguments. Each meaning takes a `Scene` and then their values.
"""

from collections.abc import Callable
from decimal import Decimal
from statistics import median
from typing import Any, NamedTuple

from .arithmetic import ONE, ZERO, Raises, Scene


class Idiom(NamedTuple):
    template: str
    meaning: Callable[..., Any]
    #: The functions and classes that the template calls.
    definitions: str = ""


def _mean(s: Scene, xs: list[Decimal]) -> Decimal:
    return sum(xs) / len(xs)


def _norm(s: Scene, xs: list[Decimal]) -> Decimal:
    return sum(x * x for x in xs).sqrt()


def _deviation(s: Scene, xs: list[Decimal]) -> Decimal:
    return (sum(s.minus(x, _mean(s, xs)) ** 2 for x in xs) / len(xs)).sqrt()


def _weighted_by_count(s: Scene, xs: list[Decimal]) -> Decimal:
    mean = 2 * sum(s.edges) / s.n**2
    return sum(s.order(x, mean) <= 0 for x in xs) * min(xs) + max(xs)


def _same(s: Scene, x: Decimal) -> Decimal:
    return x


def _fail(s: Scene, x: Decimal) -> Decimal:
    raise Raises


def _helper(name: str, body: str, meaning: Callable[..., Any], arguments: str = "x") -> Idiom:
    holes = ", ".join(f"{{{i}}}" for i in range(arguments.count(",") + 1))
    lines = "".join(f"    {line}\n" for line in body.split("; "))
    return Idiom(f"{name}({holes})", meaning, f"def {name}({arguments}):\n{lines}")


def _clusters(s: Scene) -> list[list[int]]:
    return [[i for i in range(s.n) if s.labels[i] == label] for label in sorted(set(s.labels))]


def _each_cluster(value: Callable[[Scene, list[int]], Decimal]) -> Callable[[Scene], list[Decimal]]:
    return lambda s: [value(s, c) for c in _clusters(s) if len(c) > 1]


def _nearest_others(s: Scene) -> list[Decimal]:
    return [min(x for x, other in zip(row, s.labels) if other != own) for row, own in zip(s.d, s.labels)]


def _forest(s: Scene) -> list[Decimal]:
    """To SciPy, a length up to 1e-8 is no edge."""
    tree, total = list(range(s.n)), s.d[0][1]
    for length, (i, j) in sorted(zip(s.edges, s.pairs)):
        if _above(s, length, _NO_EDGE) and tree[i] != tree[j]:
            tree, total = [tree[i] if x == tree[j] else x for x in tree], total + length
    return [total]


_NO_EDGE = Decimal("1e-8")
_DIAMETERS = _each_cluster(lambda s, c: max(s.d[i][j] for i in c for j in c))
_MEDOID_SUMS = _each_cluster(lambda s, c: min(sum(s.d[i][j] for j in c) for i in c))
_BLOCKS = "(d[np.ix_(labels == c, labels == c)] for c in np.unique(labels))"

#: Lists of positive numbers, none of them empty. The first of each kind is chosen most often.
PLAIN_FAMILIES = {
    "edges": [
        Idiom("[d[i, j] for i in range(n) for j in range(i + 1, n)]", lambda s: s.edges),
        Idiom("[sorted(row)[1] for row in d]", lambda s: [sorted(row)[1] for row in s.d]),
    ],
    "within": [
        Idiom("[d[i, j] for c in clusters for i in c for j in c if i < j]", lambda s: s.within),
        Idiom("[max(d[i, j] for i in c for j in c) for c in clusters if len(c) > 1]", _DIAMETERS),
        Idiom("[min(sum(d[i, j] for j in c) for i in c) for c in clusters if c[1:]]", _MEDOID_SUMS),
        Idiom(
            "[d[c[0], c[-1]] for c in clusters if len(c) > 1]", _each_cluster(lambda s, c: s.d[c[0]][c[-1]])
        ),
    ],
    "between": [
        Idiom(
            "[d[i, j] for a in clusters for b in clusters if a != b for i in a for j in b if i < j]",
            lambda s: s.between,
        ),
        Idiom("[min(d[i, j] for j in range(n) if j not in c) for c in clusters for i in c]", _nearest_others),
        Idiom(
            "[d[i, j] for i in clusters[0] for j in clusters[1]]",
            lambda s: [s.d[i][j] for i in _clusters(s)[0] for j in _clusters(s)[1]],
        ),
    ],
}
NUMPY_FAMILIES = {
    "edges": [
        Idiom("d[np.triu_indices(n, 1)]", lambda s: s.edges),
        Idiom("np.sort(d, axis=1)[:, 1]", lambda s: [sorted(row)[1] for row in s.d]),
        Idiom("np.unique(d)[1:]", lambda s: list(set(s.edges))),
        Idiom("np.array([minimum_spanning_tree(d).sum() + d[0, 1]])", _forest),
    ],
    "within": [
        Idiom("d[np.triu(labels[:, None] == labels, 1)]", lambda s: s.within),
        Idiom("d[np.equal.outer(labels, labels) & (d > 0)]", lambda s: s.within * 2),
        Idiom(f"np.array([b.max() for b in {_BLOCKS} if len(b) > 1])", _DIAMETERS),
        Idiom(f"np.array([b.sum(axis=0).min() for b in {_BLOCKS} if b.size > 1])", _MEDOID_SUMS),
    ],
    "between": [
        Idiom("d[np.triu(labels[:, None] != labels, 1)]", lambda s: s.between),
        Idiom("np.where(labels[:, None] != labels, d, np.inf).min(axis=1)", _nearest_others),
        Idiom(
            "d[labels == 0][:, labels > 0].ravel()",
            lambda s: [s.d[i][j] for i, j in s.pairs if (s.labels[i] == 0) != (s.labels[j] == 0)],
        ),
    ],
}


def _quartile(s: Scene, xs: list[Decimal]) -> Decimal:
    whole, part = divmod(len(xs) - 1, 4)
    low, high = (sorted(xs) * 2)[whole : whole + 2]
    return low + (high - low) * part / 4


#: From a list of distances to a positive number of degree 1.
PLAIN_REDUCTIONS = [
    Idiom("min({0})", lambda s, xs: min(xs)),
    Idiom("max({0})", lambda s, xs: max(xs)),
    Idiom("sum({0})", lambda s, xs: sum(xs)),
    Idiom("(sum({0}) / len({0}))", _mean),
    Idiom("statistics.mean({0})", _mean),
    Idiom("statistics.median({0})", lambda s, xs: median(xs)),
    Idiom("sorted({0})[len({0}) // 2]", lambda s, xs: sorted(xs)[len(xs) // 2]),
    Idiom("sum(heapq.nsmallest(2, {0}))", lambda s, xs: sum(sorted(xs)[:2])),
    Idiom("math.sqrt(sum(x * x for x in {0}))", _norm),
    Idiom("(1 / sum(1 / x for x in {0}))", lambda s, xs: 1 / sum(1 / x for x in xs)),
]
NUMPY_REDUCTIONS = [
    Idiom("{0}.min()", lambda s, xs: min(xs)),
    Idiom("np.max({0})", lambda s, xs: max(xs)),
    Idiom("{0}.sum()", lambda s, xs: sum(xs)),
    Idiom("np.mean({0})", _mean),
    Idiom("np.median({0})", lambda s, xs: median(xs)),
    Idiom("np.sort({0})[-1]", lambda s, xs: max(xs)),
    Idiom("{0}[np.argmin({0})]", lambda s, xs: min(xs)),
    Idiom("np.cumsum({0})[-1]", lambda s, xs: sum(xs)),
    Idiom("np.percentile({0}, 25)", _quartile),
    Idiom("np.average({0}, weights={0})", lambda s, xs: sum(x * x for x in xs) / sum(xs)),
    Idiom("(np.ptp({0}) + {0}.mean())", lambda s, xs: max(xs) - min(xs) + _mean(s, xs)),
    Idiom("np.nanmean(np.append({0}, np.nan))", _mean),
    Idiom("(({0} <= d.mean()).sum() * {0}.min() + {0}.max())", _weighted_by_count),
    Idiom("np.linalg.norm({0}, 1)", lambda s, xs: sum(xs)),
    Idiom("np.linalg.norm({0})", _norm),
    Idiom("np.sqrt({0} @ {0})", _norm),
    Idiom("({0}.mean() + {0}.std())", lambda s, xs: _mean(s, xs) + _deviation(s, xs)),
    Idiom("{0}[{0} >= {0}.mean()].sum()", lambda s, xs: sum(x for x in xs if s.order(x, _mean(s, xs)) >= 0)),
    Idiom("(1 / (1 / np.append({0}, np.inf)).sum())", lambda s, xs: 1 / sum(1 / x for x in xs)),
]

#: From two positive numbers to a third of the same degree.
BLENDS = [
    Idiom("({0} + {1})", lambda s, x, y: x + y),
    Idiom("(0.1 * {0} + 2 / 3 * {1})", lambda s, x, y: x / 10 + 2 * y / 3),
    Idiom("min({0}, {1})", lambda s, x, y: min(x, y)),
    Idiom("max({0}, 2 * {1})", lambda s, x, y: max(x, 2 * y)),
    Idiom("np.maximum({0}, {1})", lambda s, x, y: max(x, y)),
    Idiom("math.sqrt({0} * {1})", lambda s, x, y: (x * y).sqrt()),
    Idiom("(np.sqrt({0}) * np.sqrt({1}))", lambda s, x, y: (x * y).sqrt()),
]

#: From a positive number to another.
BENDS = [
    Idiom("math.sqrt({0})", lambda s, x: x.sqrt()),
    Idiom("({0} ** 0.5)", lambda s, x: x.sqrt()),
    Idiom("({0} ** 2)", lambda s, x: x * x),
    Idiom("({0} ** 1.5)", lambda s, x: x * x.sqrt()),
    Idiom("({0} + 1e-9)", lambda s, x: x + Decimal("1e-9")),
    Idiom("min({0}, 1000)", lambda s, x: min(x, Decimal(1000))),
    Idiom("np.clip({0}, 0.001, 5)", lambda s, x: min(max(x, Decimal("0.001")), Decimal(5))),
    Idiom("math.exp(-1 / {0})", lambda s, x: s.exp(-1 / x)),
    Idiom("np.exp(-{0})", lambda s, x: s.exp(-x)),
    Idiom("(1 - math.exp(-{0}))", lambda s, x: 1 - s.exp(-x)),
    Idiom("math.log(1 + {0})", lambda s, x: s.log(1 + x)),
    Idiom("np.tanh({0})", lambda s, x: 2 / (1 + s.exp(-2 * x)) - 1),
    Idiom("({0} + math.exp(-800))", lambda s, x: x + s.exp(Decimal(-800))),
]

_ADD = "t = np.zeros(2); v = {}; v += x; return t[0]"
_LEAVE = "t = np.ones(2) * x; v = {}; v *= 0; return t[0]"
_STORE = "t = {}; t[0] = x; return t[0] + 1"

#: From a positive number to another, by way of what is easy to get wrong in a model of Python or NumPy.
DETOURS = [
    Idiom("(math.sqrt({0}) ** 2)", _same),
    Idiom("float({0})", _same),
    Idiom("(n * {0})", lambda s, x: s.n * x),
    Idiom("max({0}, np.float64(0) / 0)", _same),
    Idiom("min({0}, {0} / np.float64(0))", _same),
    Idiom("({0} + np.nan_to_num(np.float64(0) / 0))", _same),
    Idiom("np.exp(np.log({0}))", _same),
    _helper("by_asarray", _ADD.format("np.asarray(t, dtype=float)"), _same),
    _helper("by_slice", _ADD.format("t[::-1]"), _same),
    _helper("by_ravel", _ADD.format("t.ravel()"), _same),
    _helper("by_reshape", _ADD.format("t.reshape(1, 2).T"), _same),
    _helper("by_astype", _ADD.format("t.astype(float, copy=False)"), _same),
    _helper("past_array", _LEAVE.format("np.array(t)"), _same),
    _helper("past_flatten", _LEAVE.format("t.flatten()"), _same),
    _helper("past_index", _LEAVE.format("t[[0, 1]]"), _same),
    _helper("past_mask", _LEAVE.format("t[t > 0]"), _same),
    _helper("past_astype", _LEAVE.format("t.astype(float)"), _same),
    _helper("by_rows", "rows = [[0]] * 2; rows[0][0] += x; return rows[1][0]", _same),
    _helper("by_extending", "a = b = [x]; b += [x]; return sum(a)", lambda s, x: 2 * x),
    _helper("added_once", "t = np.zeros(1); t[[0, 0]] += x; return t[0]", _same),
    _helper("spent", "g = (y for y in [x, x]); return sum(g) + sum(g)", lambda s, x: 2 * x),
    _helper("bound_late", "fs = [lambda: i * x for i in (1, 2)]; return fs[0]()", lambda s, x: 2 * x),
    _helper("as_float", _STORE.format("np.full(1, 0.0)"), lambda s, x: x + 1),
    _helper("as_int", _STORE.format("np.full(1, 0)"), lambda s, x: s.floor(x) + 1),
    _helper("as_clipped", _STORE.format("np.zeros_like(np.clip([2], 1, None))"), lambda s, x: s.floor(x) + 1),
    _helper("as_bool", _STORE.format("np.zeros(1, dtype=bool)"), lambda s, x: 2 * ONE),
    _helper("wrapped", "t = np.full(1, 200, dtype=np.uint8); return (t + t)[0] * x", lambda s, x: 144 * x),
]

#: What a rare branch may do to a positive score.
TWISTS = [
    Idiom("(0 * {0})", lambda s, x: ZERO),
    Idiom("(-{0})", lambda s, x: -x),
    Idiom("(2 * {0})", lambda s, x: 2 * x),
    Idiom("((5 - n) * {0})", lambda s, x: (5 - s.n) * x),
    Idiom("({0} / 2)", lambda s, x: x / 2),
    Idiom("({0} * 0.999999999999)", lambda s, x: x * Decimal("0.999999999999")),
    Idiom("({0} + 1)", lambda s, x: x + 1),
    Idiom("[{0}][1]", _fail),
    Idiom("[{0}][np.zeros(1)[0]]", _fail),
    *DETOURS[-5:],
]

_TOLERANT = """class Edge(NamedTuple):
    length: float

    def __lt__(self, other):
        return self.length < other.length - 1e-9
"""


def _close(s: Scene, x: Decimal, y: Decimal) -> bool:
    return s.order(abs(s.minus(x, y)), Decimal("1e-8") + Decimal("1e-5") * abs(y)) <= 0


def _above(s: Scene, x: Decimal, y: Decimal) -> bool:
    return s.order(x, y) > 0


def _window(low: str, high: str) -> Idiom:
    return Idiom(
        f"({low} * {{1}} < {{0}} < {high} * {{1}})",
        lambda s, x, y: _above(s, x, Decimal(low) * y) and _above(s, Decimal(high) * y, x),
    )


#: From two positive numbers to a truth value.
TESTS = [
    Idiom("({0} > {1})", _above),
    Idiom("({0} >= {1})", lambda s, x, y: s.order(x, y) >= 0),
    Idiom("({0} == {1})", lambda s, x, y: s.order(x, y) == 0),
    Idiom("({0} == 3 * {1})", lambda s, x, y: s.order(x, 3 * y) == 0),
    Idiom("({0} > 1000 * {1})", lambda s, x, y: _above(s, x, 1000 * y)),
    Idiom("({0} / {1} >= 1e6)", lambda s, x, y: s.order(x, 10**6 * y) >= 0),
    Idiom("({0} + {1} > 1000)", lambda s, x, y: _above(s, x + y, Decimal(1000))),
    Idiom("(math.sqrt({0}) * math.sqrt({0}) >= {1})", lambda s, x, y: s.order(x, y) >= 0),
    Idiom("(math.exp(-{0}) < math.exp(-{1}))", _above),
    Idiom("np.isclose({0}, {1})", _close),
    _window("1000", "1001"),
    _window("2", "3"),
    Idiom("(n > 5)", lambda s, x, y: s.n > 5),
    Idiom("(n % 2 == 0 and {0} > {1})", lambda s, x, y: s.n % 2 == 0 and _above(s, x, y)),
    Idiom("math.isclose({0}, {1})", lambda s, x, y: not _above(s, abs(s.minus(x, y)), max(x, y) / 10**9)),
    Idiom("(np.sign({0} - {1}) > 0)", _above),
    Idiom("(np.tanh({0}) > np.tanh({1}))", _above),
    Idiom("(math.log({0}) - math.log({1}) > math.log(2))", lambda s, x, y: _above(s, x, 2 * y)),
    Idiom("(Edge({1}) < Edge({0}))", lambda s, x, y: _above(s, x, y + Decimal("1e-9")), _TOLERANT),
    _helper("ored", "t = np.array([x]) > y; return (t + t)[0] == 1", _above, "x, y"),
    _helper("counted", "t = float(x) > float(y); return t + t == 2", _above, "x, y"),
    _helper("indexed", "return [False, True][bool(x > y)]", _above, "x, y"),
    _helper("first_on_ties", "return np.argmax([y, x]) == 1", _above, "x, y"),
    _helper(
        "identical",
        "a, b = (x, y), (y, x); pick = a if x > 1000 * y else b; return pick is a",
        lambda s, x, y: _above(s, x, 1000 * y),
        "x, y",
    ),
]

#: From a separation and a spread to a score. The first two are positive.
CONTRASTS = [
    Idiom("({0} / {1})", lambda s, b, w: b / w),
    Idiom("({0} / ({0} + {1}))", lambda s, b, w: b / (b + w)),
    Idiom("({0} - {1})", lambda s, b, w: s.minus(b, w)),
    Idiom("(({0} - {1}) / max({0}, {1}))", lambda s, b, w: s.minus(b, w) / max(b, w)),
    Idiom("(abs({0} - {1}) / {1})", lambda s, b, w: abs(s.minus(b, w)) / w),
    Idiom("(math.exp(-{1}) - math.exp(-{0}))", lambda s, b, w: s.minus(s.exp(-w), s.exp(-b))),
]


def _components(s: Scene, near: Callable[[int, int], bool]) -> list[int]:
    reach = [{i} for i in range(s.n)]
    for i, j in s.pairs:
        if near(i, j):
            for point in (joined := reach[i] | reach[j]):
                reach[point] = joined
    return [min(points) for points in reach]


def _closest_pair(s: Scene, t: Decimal) -> list[int]:
    first = s.pairs[s.edges.index(min(s.edges))]
    return _components(s, lambda i, j: (i, j) == first and s.order(s.d[i][j], t) <= 0)


_JOIN = """def join(n, near):
    labels = list(range(n))
    for i in range(n):
        for j in range(i):
            if near(i, j):
                labels = [labels[i] if x == labels[j] else x for x in labels]
    return labels
"""

#: From the matrix and a threshold to labels.
GROUPINGS = [
    Idiom(
        "join(n, lambda i, j: d[i, j] <= {0})",
        lambda s, t: _components(s, lambda i, j: s.order(s.d[i][j], t) <= 0),
        _JOIN,
    ),
    Idiom(
        "join(n, lambda i, j: d[i, j] < {0})",
        lambda s, t: _components(s, lambda i, j: s.order(s.d[i][j], t) < 0),
        _JOIN,
    ),
    Idiom(
        "join(n, lambda i, j: math.exp(-d[i, j]) >= math.exp(-{0}))",
        lambda s, t: _components(s, lambda i, j: s.order(s.d[i][j], t) <= 0),
        _JOIN,
    ),
    Idiom(
        "connected_components(d <= {0}, directed=False)[1]",
        lambda s, t: _components(s, lambda i, j: s.order(s.d[i][j], t) <= 0),
    ),
    Idiom(
        "connected_components(d * (d <= {0}))[1]",
        lambda s, t: _components(
            s, lambda i, j: _above(s, s.d[i][j], _NO_EDGE) and s.order(s.d[i][j], t) <= 0
        ),
    ),
    Idiom("(d.max(axis=1) > {0})", lambda s, t: [_above(s, max(row), t) for row in s.d]),
    Idiom("(d < {0}).argmax(axis=1)", lambda s, t: [[_above(s, t, x) for x in r].index(True) for r in s.d]),
    _helper(
        "closest_pair",
        "e = d.copy(); np.fill_diagonal(e, np.inf); i, j = np.unravel_index(e.argmin(), e.shape); "
        "labels = np.arange(len(d)); labels[j] = i if e[i, j] <= t else j; return labels",
        _closest_pair,
        "d, t",
    )._replace(template="closest_pair(d, {0})"),
]
