"""Hypothesis strategies for the vocabulary."""

from fractions import Fraction

from hypothesis import strategies as st

from axiomatics.core.distances import Distances, Domain, edges
from axiomatics.core.points import Placement

# Every value is exactly a float. Small whole numbers give ties.
_LENGTHS = st.one_of(
    st.integers(1, 6).map(Fraction),
    st.integers(1, 1 << 16).map(Fraction),
    st.integers(1, 1 << 16).map(lambda x: Fraction(x, 1 << 10)),
)


def distances(n: int, domain: Domain = Domain.POSITIVE) -> st.SearchStrategy[Distances]:
    """Exact distance functions on n points, ties included."""

    def build(values: list[Fraction]) -> Distances:
        d = Distances(values)
        return d if d.lies_in(domain) else Distances(x + max(values) for x in values)

    return st.lists(_LENGTHS, min_size=len(edges(n)), max_size=len(edges(n))).map(build)


def placements(n: int, dim: int) -> st.SearchStrategy[Placement]:
    """Distinct points, on a small grid that gives ties or on a fine one."""

    def on_grid(side: int, unit: Fraction) -> st.SearchStrategy[Placement]:
        point = st.tuples(*[st.integers(-side, side)] * dim)
        cells = st.lists(point, min_size=n, max_size=n, unique=True)
        return cells.map(lambda points: Placement(points).scaled(unit))

    return on_grid(n, Fraction(1)) | on_grid(1 << 16, Fraction(1, 1 << 8))
