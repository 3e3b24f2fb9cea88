"""Random candidates. Most are built to satisfy an axiom, and then given a detour or a rare branch."""

from collections.abc import Callable
from dataclasses import dataclass
from decimal import Decimal
from random import Random
from typing import Any, NamedTuple

from . import idioms
from .arithmetic import Scene
from .idioms import Idiom

MEASURE_AXIOMS = (
    *("scale-invariance", "consistency") * 3,
    *("richness", "isomorphism-invariance", "non-negativity"),
)
FUNCTION_AXIOMS = (
    *("scale-invariance", "consistency", "richness") * 2,
    *("order-invariance", "isomorphism-invariance"),
)
_IMPORTS = {
    "heapq.": "import heapq",
    "math.": "import math",
    "statistics.": "import statistics",
    "NamedTuple": "from typing import NamedTuple",
    "np.": "import numpy as np",
    "connected_components": "from scipy.sparse.csgraph import connected_components",
    "minimum_spanning_tree": "from scipy.sparse.csgraph import minimum_spanning_tree",
    "pdist": "from scipy.spatial.distance import pdist, squareform",
}
_FROM_POINTS = ("squareform(pdist(X))", "np.sqrt(((X[:, None] - X[None]) ** 2).sum(axis=2))")
_ABOUT_CENTROIDS = (
    "np.sqrt(sum(((X[labels == c] - X[labels == c].mean(axis=0)) ** 2).sum() for c in set(labels)))"
)


@dataclass(frozen=True)
class Program:
    """The source of a candidate named `candidate`, its meaning, and the question to ask of it."""

    seed: int
    source: str
    #: From a scene to a score, None, or labels.
    meaning: Callable[[Scene], Any]
    #: For a measure, 1 if higher is better and -1 if lower is. For a clustering function, 0.
    direction: int
    axiom: str
    n: int
    domain: str


class _Piece(NamedTuple):
    code: str
    value: Callable[[Scene], Any]


def _about_centroids(s: Scene) -> Decimal:
    pairs = ((i, j) for i, j in s.pairs if s.labels[i] == s.labels[j])
    return sum(s.d[i][j] ** 2 / s.labels.count(s.labels[i]) for i, j in pairs).sqrt()


class _Writer:
    """Writes the body of a function, one assignment for each step."""

    def __init__(self, random: Random, numpy: bool, points: bool) -> None:
        self.random, self.numpy, self.points = random, numpy, points
        self.lines = [f"d = {random.choice(_FROM_POINTS)}"] * points + ["n = len(d)"]
        self.definitions: dict[str, None] = {}
        self.families: dict[str, _Piece] = {}

    def chance(self, p: float) -> bool:
        return self.random.random() < p

    def use(self, choices: list[Idiom], *arguments: _Piece) -> _Piece:
        plain = [idiom for idiom in choices if "np." not in idiom.template + idiom.definitions]
        idiom = self.random.choice(choices if self.numpy else plain)
        self.definitions[idiom.definitions] = None
        code = idiom.template.format(*(argument.code for argument in arguments))
        return _Piece(code, lambda s: idiom.meaning(s, *(argument.value(s) for argument in arguments)))

    def named(self, piece: _Piece, name: str = "") -> _Piece:
        name = name or f"v{len(self.lines)}"
        self.lines.append(f"{name} = {piece.code}")
        return _Piece(name, piece.value)

    def family(self, name: str) -> _Piece:
        if name not in self.families:
            choices = (idioms.NUMPY_FAMILIES if self.numpy else idioms.PLAIN_FAMILIES)[name]
            self.families[name] = self.named(self.use(choices if self.chance(0.6) else choices[:1]), name)
        return self.families[name]

    def length(self, family: str) -> _Piece:
        """A positive number that mostly has degree 1, and mostly grows with the distances of the family."""
        reductions = idioms.NUMPY_REDUCTIONS if self.numpy else idioms.PLAIN_REDUCTIONS
        if self.chance(0.06):
            piece = _Piece("d[0, 1]", lambda s: s.d[0][1])
        elif self.points and family == "within" and self.chance(0.5):
            piece = _Piece(_ABOUT_CENTROIDS, _about_centroids)
        else:
            piece = self.use(reductions, self.family(family))
        if self.chance(0.2):
            piece = self.use(
                idioms.BLENDS, self.named(piece), self.named(self.use(reductions, self.family(family)))
            )
        if self.chance(0.3):
            piece = self.use(idioms.DETOURS, self.named(piece))
        return self.named(piece)

    def branch(self, test: _Piece, rare: _Piece, usual: _Piece) -> _Piece:
        code = f"{rare.code} if {test.code} else {usual.code}"
        return self.named(_Piece(code, lambda s: rare.value(s) if test.value(s) else usual.value(s)))

    def score(self) -> _Piece:
        b, w = self.length("between"), self.length("within")
        if self.chance(0.25):
            score = self.named(self.use(idioms.CONTRASTS[2:], b, w))
        else:
            score = self.named(self.use(idioms.CONTRASTS[:2], b, w))
            if self.chance(0.4):
                score = self.named(self.use(idioms.BENDS, score))
            if self.chance(0.55):
                test = self.use(idioms.TESTS, *self.random.sample([b, w], 2))
                score = self.branch(test, self.use(idioms.TWISTS, score), score)
        if self.chance(0.08):
            undefined = _Piece("np.nan" if self.numpy else "None", lambda s: None)
            return self.branch(self.use(idioms.TESTS, w, b), undefined, score)
        return score

    def threshold(self) -> _Piece:
        if self.chance(0.25):
            return _Piece("2", lambda s: Decimal(2))
        length, factor = self.length("edges"), self.random.choice(["1", "1", "0.5", "2", "0.9"])
        return self.named(_Piece(f"{factor} * {length.code}", lambda s: Decimal(factor) * length.value(s)))

    def labels(self) -> _Piece:
        threshold = self.threshold()
        if self.chance(0.4):
            test = self.use(idioms.TESTS, self.length("edges"), self.length("edges"))
            threshold = self.branch(test, self.threshold(), threshold)
        return self.use(idioms.GROUPINGS if self.numpy else idioms.GROUPINGS[:3], threshold)


def generate(seed: int) -> Program:
    random = Random(seed)
    direction = random.choices([1, -1, 0], [6, 1, 3])[0]
    domain = random.choices(["positive", "metric", "euclidean"], [8, 1, 1])[0]
    points = domain == "euclidean"
    writer = _Writer(random, points or random.random() < 0.55, points)
    first, takes = ("X", "points") if points else ("d", "distances")
    if direction:
        result, second = writer.score(), "labels" if writer.numpy else "clusters"
        better = "higher" if direction > 0 else "lower"
        head = f'@measure(better="{better}", takes="{takes},{second}")\ndef candidate({first}, {second}):'
    else:
        result, head = writer.labels(), f'@clustering(takes="{takes}")\ndef candidate({first}):'
    function = "\n    ".join([head, *writer.lines, f"return {result.code}\n"])
    code = "\n\n".join([*filter(None, writer.definitions), function])
    imports = [line for word, line in _IMPORTS.items() if word in code]
    source = "\n".join([*imports, "from axiomatics import clustering, measure", "", "", code])
    axiom = random.choice(MEASURE_AXIOMS if direction else FUNCTION_AXIOMS)
    return Program(seed, source, result.value, direction, axiom, 3 + (random.random() < 0.1), domain)
