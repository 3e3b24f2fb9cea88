"""SciPy's condensed distances."""

from axiomatics.all_n.reader import arrays
from axiomatics.all_n.reader import building as b
from axiomatics.all_n.reader.library import stand_ins
from axiomatics.all_n.reader.library.array_shapes import array_of
from axiomatics.all_n.reader.library.table import rule
from axiomatics.all_n.reader.machine import Machine
from axiomatics.all_n.reader.values import (
    FLOAT,
    Fixed,
    Grid,
    NotUnderstood,
    Value,
)
from axiomatics.derivations.formula import ZERO, Head


@rule("scipy.spatial.distance.pdist")
def _pdist(m: Machine, X: Value, metric: Value = Fixed("euclidean")) -> Value:  # noqa: B008
    square = m.call(Fixed(stand_ins.cdist), [X, X, metric])
    condensed = array_of(m, m.call(Fixed(stand_ins.upper_triangle), [square]))
    condensed.square = array_of(m, square)
    return m.new(condensed)


@rule("scipy.spatial.distance.squareform")
def _squareform(m: Machine, X: Value, *, checks: Value | None = None) -> Value:
    grid = array_of(m, X)
    if len(grid.shape) == 2:
        p, q = arrays.anywhere(grid.shape)
        symmetric = (
            grid.shape[0] is grid.shape[1] and grid.cell(p, q).op is Head.DISTANCE and grid.cell(p, p) is ZERO
        )
        m.raises_if(b.truth(not symmetric))
        return m.call(Fixed(stand_ins.upper_triangle), [m.new(grid)])
    if (square := grid.square) is None:
        raise NotUnderstood("takes the square form of something other than what pdist gave")
    if not m.shows(b.some(b.upto(square.shape[0]))):
        raise NotUnderstood("takes the square form for a set of points that may be empty")
    p, _ = arrays.anywhere(square.shape)
    if square.cell(p, p) is ZERO:
        return m.new(square)
    return m.new(
        Grid(square.shape, lambda p, q: b.choose(b.compare(Head.EQUAL, p, q), ZERO, square.cell(p, q)), FLOAT)
    )
