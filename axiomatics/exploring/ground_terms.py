"""The things at which axioms are instantiated, each with its sampled value and the Python that makes it.

What the axioms say to exist is arbitrary, so all that is known of it is that it lies in some band (a, b).
With α = b/a and ε = a/α, the levels ε < a < b < α·b can each be compared with every such number, and
scaling by α takes each level to the next.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import combinations_with_replacement, permutations
from typing import Any

import numpy as np

from axiomatics.axioms.evaluation import members
from axiomatics.axioms.terms import Sort
from axiomatics.core.partitions import Partition
from axiomatics.exploring.samples import Quantity, Sampling, given_partition

SAMPLES = 64
_SPREADS = (np.arange(1, 4), np.arange(1, 5), 1 + np.arange(16) / 1024, 2.0 ** np.arange(24))
_SCALES = np.resize(np.repeat([1, 1, 2.0**-24, 2.0**24], 4), SAMPLES)


@dataclass(frozen=True, eq=False)
class Thing:
    sort: Sort
    value: Any
    #: A Python expression, with {0}, {1}, ... for the parts. It is empty for what `obtain` or `band` names.
    code: str = ""
    parts: tuple["Thing", ...] = ()
    #: If it is defined by a step of its own: the method of Proof that takes `code`.
    step: str = ""
    name: str = ""
    why: str = ""
    #: What is shown of it once and then cited in the place of its definition, with {it} for itself.
    lemma: str = ""


def partition_thing(p: Partition) -> Thing:
    return Thing(Sort.PARTITION, given_partition(p), repr(str(p)))


def number_thing(sampling: Sampling, x: Fraction | int) -> Thing:
    code = str(x) if x.denominator == 1 else f"Fraction({x.numerator}, {x.denominator})"
    return Thing(Sort.POSITIVE if x > 0 else Sort.REAL, sampling.constant(x), code)


def finite_things(sampling: Sampling) -> dict[Sort, list[Thing]]:
    """All points, counts and subsets, and renamings that generate the rest."""
    n = sampling.n
    swaps = [tuple({i: j, j: i}.get(x, x) for x in range(n)) for j in range(n) for i in range(j)]
    listed = {
        Sort.POINT: members(Sort.POINT, n),
        Sort.SUBSET: members(Sort.SUBSET, n),
        Sort.RENAMING: dict.fromkeys([(*range(1, n), 0), *swaps]),
    }
    things = {sort: [Thing(sort, x, repr(x)) for x in values] for sort, values in listed.items()}
    return things | {Sort.COUNT: [number_thing(sampling, k) for k in range(1, n + 1)]}


class Arbitrary:
    """Draws what is only known to exist. The samples differ in scale, in spread and in their ties."""

    def __init__(self, sampling: Sampling) -> None:
        self.sampling, self._random = sampling, np.random.default_rng(0)
        #: What is drawn after the band may lie anywhere, even beyond all levels.
        self._beyond_band = False

    def value(self, sort: Sort) -> Any:
        if sort is Sort.PARTITION:
            return self.sampling.unknown_partition(self.sampling.n)
        if sort is Sort.DISTANCE:
            return self.sampling.distances(lambda i, j: self.value(Sort.POSITIVE))
        pick = self._random.choice
        spreads = [pick(values, SAMPLES // 4) for values in _SPREADS]
        drawn = np.stack(spreads, axis=1).ravel() * _SCALES
        drawn[:2] = 1, 2  # Two samples in which all that exists is equal.
        if self._beyond_band:
            drawn *= pick((2.0**-128, 1, 1, 2.0**128), SAMPLES)
        return self.sampling.quantity(
            drawn if sort is Sort.POSITIVE else drawn * pick((1, 1, 0, -1), SAMPLES)
        )

    def band(self, inside: Sequence[Thing]) -> tuple[Thing, Thing]:
        numbers: list[Quantity] = [] if inside else [self.value(Sort.POSITIVE)]
        for thing in inside:
            rows = thing.value if thing.sort is Sort.DISTANCE else None
            numbers += [x for i, row in enumerate(rows) for x in row[:i]] if rows else [thing.value]
        self._beyond_band = True
        table = np.array([x.values for x in numbers])
        below, above = self._random.choice((1.001, 2, 1000), (2, SAMPLES))
        low, high = map(self.sampling.quantity, (table.min(axis=0) / below, table.max(axis=0) * above))
        return Thing(Sort.POSITIVE, low, name="a"), Thing(Sort.POSITIVE, high, name="b")


class Ladder:
    """The four levels, and the distance functions made from them."""

    def __init__(self, sampling: Sampling, a: Thing, b: Thing) -> None:
        self.sampling, self.a, self.b = sampling, a, b
        lemma = "({it} * {1} == {0}) & ({it} > 1) & ({it} * {0} > {0})"
        self.alpha = Thing(
            Sort.POSITIVE,
            self._ratio(b.value, a.value),
            "ratio({0}, {1})",
            (b, a),
            "positive",
            "α",
            lemma=lemma,
        )
        lemma = "({1} * {it} == {0}) & ({it} < {0})"
        low = self._ratio(a.value, self.alpha.value)
        epsilon = Thing(Sort.POSITIVE, low, "ratio({0}, {1})", (a, self.alpha), "positive", "ε", lemma=lemma)
        top = Thing(
            Sort.POSITIVE, sampling.combine("mul", self.alpha.value, b.value), "{0} * {1}", (self.alpha, b)
        )
        self.levels = (epsilon, a, b, top)

    def _ratio(self, x: Quantity, y: Quantity) -> Quantity:
        return self.sampling.quantity(x.values / y.values)

    def scaled(self, d: Thing, factor: Thing | None = None) -> Thing:
        factor = factor or self.alpha
        return Thing(Sort.DISTANCE, self.sampling.scaled(factor.value, d.value), "{0} * {1}", (factor, d))

    def matching_factors(self, distances: Sequence[Thing]) -> Iterator[Thing]:
        """On two points, the number that scales one distance function to another."""
        code = "ratio({0}[literal(0), literal(1)], {1}[literal(0), literal(1)])"
        for e, d in permutations(distances, 2):
            value = self._ratio(e.value[0][1], d.value[0][1])
            why = "there is one distance, so this scales {1} to {0}"
            yield Thing(Sort.POSITIVE, value, code, (e, d), "positive", "λ", why)

    def layered(self, chain: Sequence[Partition], levels: Sequence[Thing]) -> Thing:
        """Each level for the pairs that its partition is the first to join, and the last for all others."""
        layers = [(p, level) for p, level, above in zip(chain, levels, levels[1:]) if level is not above]

        def entry(i: int, j: int) -> Quantity:
            return next((level for p, level in layers if p.together(i, j)), levels[-1]).value

        branches = [f"({_together(p)}, {{{place}}}), " for place, (p, _) in enumerate(layers)]
        code = f"cases({''.join(branches)}otherwise={{{len(layers)}}})" if layers else "{0}"
        parts = (*(level for _, level in layers), levels[-1])
        return Thing(
            Sort.DISTANCE, self.sampling.distances(entry), f"lambda i, j: {code}", parts, "distance", "u"
        )

    def all_layered(self, chain: Sequence[Partition]) -> Iterator[Thing]:
        """Those with the fewest levels come first, and make the plainest proofs."""
        rising = combinations_with_replacement(self.levels, len(chain) + 1)
        for levels in sorted(rising, key=lambda levels: len({*levels}) + len({*levels, self.a, self.b})):
            yield self.layered(chain, levels)

    def spliced(self, d: Thing, p: Partition) -> Iterator[Thing]:
        """d with its distances between the clusters of p raised to b, or those within lowered to a."""
        for keeps_within, level in ((True, self.b), (False, self.a)):

            def entry(i: int, j: int, keeps: bool = keeps_within, level: Thing = level) -> Quantity:
                return d.value[i][j] if p.together(i, j) == keeps else level.value

            inner, outer = ("{0}[i, j]", "{1}") if keeps_within else ("{1}", "{0}[i, j]")
            code = f"lambda i, j: cases(({_together(p)}, {inner}), otherwise={outer})"
            yield Thing(Sort.DISTANCE, self.sampling.distances(entry), code, (d, level), "distance", "u")


def _together(p: Partition) -> str:
    return f"together(literal({str(p)!r}), i, j)"
