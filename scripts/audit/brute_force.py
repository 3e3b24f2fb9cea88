"""The axioms, stated afresh on a program's meaning, and a search for inputs that break or meet them."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from decimal import localcontext
from fractions import Fraction
from functools import cache
from itertools import combinations, permutations, product
from random import Random
from typing import Any, NamedTuple

from .arithmetic import CONTEXT, Labels, Matrix, Raises, Scene, Unsettled, as_decimal, canonical, order
from .programs import Program

Rows = Sequence[Sequence[Fraction]]


def _numbers(text: str) -> list[Fraction]:
    return list(map(Fraction, text.split()))


#: Near the constants of the idioms, on both sides.
_LENGTHS = _numbers("1 1 1 1 2 2 3 3 4 5/2 1/2 6 1.000001 500 1000 1000.5 2001 1500 1e6 3e6 1/2000")
_SCALES = _numbers("1 1 1 1 2 1/3 10 1/1000 4000 1e-10")
_STRETCHES = _numbers("1 1 1 1.0000000000001 1.001 3/2 2 3 1000.5 1e6")


class Case(NamedTuple):
    """An input, and the changed input with which an axiom compares it."""

    d: Matrix
    labels: Labels
    d2: Matrix
    labels2: Labels


def matrix(rows: Rows, points: bool = False) -> Matrix:
    if not points:
        return tuple(tuple(map(as_decimal, row)) for row in rows)
    squares = ((sum((x - y) ** 2 for x, y in zip(p, q)) for q in rows) for p in rows)
    return tuple(tuple(CONTEXT.sqrt(as_decimal(x)) for x in row) for row in squares)


@cache
def labellings(n: int, trivial: bool) -> list[Labels]:
    every = {canonical(labels) for labels in product(range(n), repeat=n)}
    return sorted(labels for labels in every if trivial or 1 < len(set(labels)) < n)


def _renamed(d: Matrix, renaming: Sequence[int]) -> Matrix:
    return tuple(tuple(d[i][j] for j in renaming) for i in renaming)


class Judge:
    """Its methods raise `Unsettled` where it cannot tell, and `Raises` where the candidate does."""

    def __init__(self, program: Program, n: int) -> None:
        self.program, self.n = program, n
        self.pairs = list(combinations(range(n), 2))
        self.partitions = labellings(n, not program.direction)
        self.random = Random(program.seed)

    def outcome(self, d: Matrix, labels: Labels = ()) -> tuple[Any, bool]:
        """The score or the labels, and whether a tie with that score would be in doubt."""
        with localcontext(CONTEXT):
            value = self.program.meaning(scene := Scene(d, labels))
        return value if self.program.direction else canonical(value), scene.blurred

    def admits(self, d: Matrix) -> bool:
        """Whether the distances lie in the program's domain."""
        with localcontext(CONTEXT):
            triangles = (order(d[i][j], d[i][k] + d[k][j]) <= 0 for i, j, k in permutations(range(self.n), 3))
            positive = all(d[i][j] > 0 for i, j in self.pairs)
            return positive and (self.program.domain != "metric" or all(triangles))

    def breaks(self, case: Case) -> bool:
        """Whether the case is a counterexample to the program's axiom."""
        d, labels, d2, labels2 = case
        axiom, direction = self.program.axiom, self.program.direction
        if not (self.admits(d) and self.admits(d2)):
            return False
        with localcontext(CONTEXT):
            old, blurred = self.outcome(d, labels)
            if axiom == "non-negativity":
                return old is not None and old < 0
            if axiom != "isomorphism-invariance" and not self._allowed(d, d2, labels or old):
                return False
            new, blurred2 = self.outcome(d2, labels2)
            if axiom == "isomorphism-invariance":
                images = [
                    canonical([(labels or old)[i] for i in renaming])
                    for renaming in permutations(range(self.n))
                    if _renamed(d, renaming) == d2
                ]
                if not direction:
                    return any(image != new for image in images)
                if labels2 not in images:
                    return False
            if not direction:
                return old != new
            if old is None or new is None:
                return False
            change = direction * order(new, old, blurred or blurred2)
            return change < 0 if axiom == "consistency" else change != 0

    def _allowed(self, d: Matrix, e: Matrix, labels: Labels) -> bool:
        if self.program.axiom == "scale-invariance":
            return all(order(e[i][j] * d[0][1], d[i][j] * e[0][1]) == 0 for i, j in self.pairs)
        if self.program.axiom == "order-invariance":
            both = combinations(self.pairs, 2)
            return all(order(d[i][j], d[k][m]) == order(e[i][j], e[k][m]) for (i, j), (k, m) in both)
        return all(order(e[i][j], d[i][j]) != (1 if labels[i] == labels[j] else -1) for i, j in self.pairs)

    def reaches(self, d: Matrix, labels: Labels) -> bool:
        """Whether d is an example of richness for this partition."""
        if not self.admits(d):
            return False
        if not self.program.direction:
            return self.outcome(d)[0] == labels
        own, blurred = self.outcome(d, labels)
        rivals = [self.outcome(d, other) for other in self.partitions if other != labels]
        with localcontext(CONTEXT):
            return own is not None and all(
                score is None or self.program.direction * order(own, score, blurred or vague) >= 0
                for score, vague in rivals
            )

    def example(self, labels: Labels, tries: int) -> Matrix | None:
        for _ in range(tries):
            with suppress(Unsettled, Raises):
                if self.reaches(d := self._matrix(self._input()), labels):
                    return d
        return None

    def counterexample(self, tries: int, total: bool) -> Case | None:
        """A case that breaks the axiom, or with `total`, one on which the candidate raises."""
        for _ in range(tries):
            rows = self._input()
            labels = self.random.choice(self.partitions) if self.program.direction else ()
            case = Case(d := self._matrix(rows), labels, d, labels)
            try:
                for case in self._changes(rows, d, labels) if self.admits(d) else ():
                    if self.breaks(case):
                        return case
            except Raises:
                if total:
                    return case
            except Unsettled:
                continue
        return None

    def _matrix(self, rows: Rows) -> Matrix:
        return matrix(rows, self.program.domain == "euclidean")

    def _spread(self, lengths: Sequence[Fraction]) -> Rows:
        rows = [[Fraction(0)] * self.n for _ in range(self.n)]
        for (i, j), length in zip(self.pairs, lengths):
            rows[i][j] = rows[j][i] = length
        return rows

    def _input(self) -> Rows:
        """Points or distances made of a few values, so that ties are common."""
        scale = self.random.choice(_SCALES)
        values = [scale * x for x in self.random.choices(_LENGTHS, k=self.random.randint(2, 5))]
        if self.program.domain == "euclidean":
            return [self.random.choices([Fraction(0), *values], k=2) for _ in range(self.n)]
        return self._spread(self.random.choices(values, k=len(self.pairs)))

    def _changes(self, rows: Rows, d: Matrix, labels: Labels) -> Iterator[Case]:
        """Changed inputs that the axiom may allow. `breaks` passes over those that it does not."""
        random, axiom = self.random, self.program.axiom
        if axiom == "isomorphism-invariance":
            renaming = random.sample(range(self.n), self.n)
            yield Case(d, labels, _renamed(d, renaming), labels and canonical([labels[i] for i in renaming]))
        elif axiom in ("scale-invariance", "non-negativity"):
            factor = random.choice(_SCALES[4:])
            yield Case(d, labels, self._matrix([[factor * x for x in row] for row in rows]), labels)
        elif self.program.domain == "euclidean":
            for moved in range(self.n):
                changed = [*rows[:moved], self._input()[0], *rows[moved + 1 :]]
                yield Case(d, labels, self._matrix(changed), labels)
        elif axiom == "order-invariance":
            old = sorted({rows[i][j] for i, j in self.pairs})
            new = dict(zip(old, sorted(random.sample(sorted(set(_LENGTHS)), len(old)))))
            yield Case(d, labels, matrix(self._spread([new[rows[i][j]] for i, j in self.pairs])), labels)
        else:
            kept = labels or self.outcome(d)[0]
            powers = [-1 if kept[i] == kept[j] else 1 for i, j in self.pairs]
            lengths = [rows[i][j] * random.choice(_STRETCHES) ** p for (i, j), p in zip(self.pairs, powers)]
            yield Case(d, labels, matrix(self._spread(lengths)), labels)


def shown(d: Matrix) -> str:
    return f"({', '.join(f'{float(d[i][j]):.15g}' for i, j in combinations(range(len(d)), 2))})"
