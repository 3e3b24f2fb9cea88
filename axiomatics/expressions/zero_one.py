"""The zero-one principle, for sums of minima, maxima and other ranks of the distances.

Such a sum g equals the integral over t > 0 of g at the 0/1 vector that marks the distances above t.
So its values at the 0/1 vectors settle its sign, and the direction in which each distance moves it,
for all positive reals. This is a proof, not a sample.
"""

from functools import cache
from math import lcm

import numpy as np

from axiomatics.expressions.graph import NOUGHT, ONE, Node
from axiomatics.expressions.normal import linear
from axiomatics.expressions.signs import ANY, POSITIVE, SUM, ZERO, of_number

MOST_VARIABLES = 21


@cache
def _is_rank(node: Node) -> bool:
    if node.op == "rank":
        return all(map(_is_rank, node.args))
    return node is NOUGHT or (node.op == "var" and node.sign == POSITIVE and node.value < MOST_VARIABLES)


def _table(node: Node) -> np.ndarray | None:
    """A multiple of the values without the constant term. Variable i is bit i of the position."""
    terms = {monomial: c for monomial, c in linear(node).items() if monomial is not ONE}
    unit = lcm(*(c.denominator for c in terms.values()))
    if not all(map(_is_rank, terms)) or sum(abs(c) for c in terms.values()) * unit >= 1 << 30:
        return None
    width = max(((m.rises | m.falls).bit_length() for m in terms), default=0)
    positions = np.arange(1 << width, dtype=np.int32)

    @cache
    def ones_among(args: tuple[Node, ...]) -> np.ndarray:
        return sum((values(arg) for arg in args), np.zeros(len(positions), dtype=np.int16))

    @cache
    def values(rank: Node) -> np.ndarray:
        if rank.op == "rank":
            return ones_among(rank.args) >= len(rank.args) - rank.value
        return positions < 0 if rank is NOUGHT else (positions >> rank.value & 1).astype(bool)

    return sum((np.int32(int(c * unit)) * values(m) for m, c in terms.items()), np.zeros_like(positions))


@cache
def sign(node: Node) -> int:
    """The signs that the expression may take."""
    table = _table(node)
    if table is None:
        return ANY
    low, high = int(table.min()), int(table.max())
    if low < 0 < high:
        return ANY
    # The last entry, all ones, is the one that every input passes through.
    varying = of_number(int(table[-1])) if table[-1] else ZERO | of_number(low + high)
    return SUM[varying][of_number(linear(node).get(ONE, 0))]


@cache
def slopes(node: Node) -> tuple[int, int] | None:
    """The variables that can make the expression rise, and those that can make it fall, as bit sets."""
    table = _table(node)
    if table is None:
        return None
    rises = falls = 0
    for bit in range(len(table).bit_length() - 1):
        steps = np.diff(table.reshape(-1, 2, 1 << bit), axis=1)
        rises, falls = rises | int(steps.max() > 0) << bit, falls | int(steps.min() < 0) << bit
    return rises, falls
