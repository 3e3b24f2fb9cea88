"""NumPy's arrays: broadcasting, indexing, assignment and reduction."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import reduce

from axiomatics.all_n.reader import building as b
from axiomatics.all_n.reader.machine import Machine, same
from axiomatics.all_n.reader.scalars import fitted, numeric
from axiomatics.all_n.reader.values import (
    FLOAT,
    NO_VALUE,
    NUMPY_INT,
    Content,
    Family,
    Fixed,
    Grid,
    NotUnderstood,
    Pack,
    Typed,
    Value,
    sequence,
    union,
)
from axiomatics.derivations.formula import EMPTY, NONE, ONE, TRUE, ZERO, Formula, Head

Places = tuple[Formula, ...]
Shape = tuple[Formula, ...]
_ROWS = (Family.LIST, Family.TUPLE, Family.RANGE, Family.RECORD)


@dataclass(frozen=True)
class Cut:
    """A slice. An end is NONE if it is left out."""

    __name__ = "a slice"
    start: Formula = NONE
    stop: Formula = NONE
    backwards: bool = False

    def of(self, items: Formula) -> Formula:
        return Formula(Head.REVERSE, items) if self.backwards else b.sliced(items, self.start, self.stop)


def as_list(record: Content) -> Typed:
    """A tuple of fixed length, as one of any length."""
    parts = [b.get(record.formula, place) for place in range(len(record.type.parts))]
    return sequence(b.listed(*parts), union(*record.type.parts), Family.TUPLE)


def as_grid(m: Machine, value: Value) -> Grid:
    """What `np.asarray` makes of a value. A number has no axes."""
    grid = _laid_out(m, value)
    if grid.element == FLOAT or m.peek(value).type.family is Family.ARRAY:
        return grid
    # NumPy makes floats of an empty list, which cannot index, and has other types for huge integers.
    m.raises_if(b.negate(b.some(flat(grid))))
    if grid.element.family is Family.BOOL or fitted(Typed(flat(grid), grid.element)).formula is flat(grid):
        return grid
    m.raises_if()
    return Grid(
        grid.shape, lambda *places: fitted(Typed(grid.cell(*places), grid.element)).formula, grid.element
    )


def _laid_out(m: Machine, value: Value) -> Grid:
    if m.peek(value).type.optional and m.peek(value).type.scalar:
        raise NotUnderstood("gives NumPy what may be None")
    content = m.content(value)
    if isinstance(content, Typed) and content.type.scalar:
        return Grid((), lambda: content.formula, content.type)
    return _stacked(m, content)


def _stacked(m: Machine, content: Content) -> Grid:
    if content.type.family is Family.ARRAY:
        return Grid.of(content)
    if content.type.family not in _ROWS or content.type.optional:
        raise NotUnderstood(f"uses a {content.type.family} as an array")
    rows = as_list(content) if content.type.family is Family.RECORD else content
    if rows.element.scalar:
        return Grid.of(rows)
    # With no rows NumPy would make one axis only, and it refuses rows of different lengths.
    shapes: set[Shape] = set()

    def row(x: Formula) -> Grid:
        return _stacked(m, Typed(x, rows.element))

    def note(x: Formula) -> Formula:
        shapes.add(row(x).shape)
        return EMPTY

    b.each(rows.formula, note, m.within)
    if not m.shows(b.some(rows.formula)):
        raise NotUnderstood("makes an array from a list of rows that may be empty")
    first = row(b.at(rows.formula, ZERO))
    if len(shapes) == 1 and b.tupled(*(inner := shapes.pop())).free <= rows.formula.free:
        shape = (b.count(rows.formula), *inner)
    else:
        shape = (b.count(rows.formula), *first.shape)
        m.raises_if()
    return Grid(shape, lambda p, *rest: row(b.at(rows.formula, p)).cell(*rest), first.element)


def finished(m: Machine, grid: Grid) -> Value:
    """A new array, or a number if there are no axes."""
    return m.new(grid if grid.shape else Typed(grid.cell(), grid.element))


def over(shape: Shape, body: Callable[..., Formula], *places: Formula) -> Formula:
    """The lists that `body` gives at all places, end to end, with the last axis running fastest."""
    if len(places) == len(shape):
        return body(*places)
    return b.each(b.upto(shape[len(places)]), lambda p: over(shape, body, *places, p))


def flat(grid: Grid) -> Formula:
    if len(grid.shape) == 1:
        return grid.formula
    return over(grid.shape, lambda *places: b.listed(grid.cell(*places)))


def integers(items: Formula) -> Grid:
    return Grid.of(sequence(items, NUMPY_INT))


def require_equal(m: Machine, size: Formula, other: Formula) -> None:
    m.raises_if(b.negate(b.compare(Head.EQUAL, size, other)))


def common_shape(m: Machine, *shapes: Shape) -> Shape:
    def wider(size: Formula, other: Formula) -> Formula:
        if size is other or ONE in (size, other):
            return other if size is ONE else size
        require_equal(m, size, other)
        return b.choose(b.compare(Head.EQUAL, size, ONE), other, size)

    ndim = max(map(len, shapes), default=0)
    return tuple(reduce(wider, sizes) for sizes in zip(*[(ONE,) * (ndim - len(s)) + s for s in shapes]))


def stretched(grid: Grid, shape: Shape, places: Places) -> Formula:
    """The element at these places, once the array is broadcast to the shape."""
    skipped = len(shape) - len(grid.shape)
    own = zip(grid.shape, shape[skipped:], places[skipped:])
    return grid.cell(*[p if s is t else b.choose(b.compare(Head.EQUAL, s, ONE), ZERO, p) for s, t, p in own])


def elementwise(m: Machine, operation: Callable[..., Typed], *values: Value) -> Grid:
    grids = [as_grid(m, value) for value in values]
    shape = common_shape(m, *[grid.shape for grid in grids])

    def cell(*places: Formula) -> Typed:
        return operation(*[Typed(stretched(grid, shape, places), grid.element) for grid in grids])

    return Grid(shape, lambda *places: cell(*places).formula, cell(*anywhere(shape)).type)


def anywhere(shape: Shape) -> Places:
    return tuple(b.fresh(Formula(Head.RANGE, size)) for size in shape)


def reduced(grid: Grid, axis: int | None, reduction: Callable[[Typed], Typed], keep: bool = False) -> Grid:
    if axis is not None and not (type(axis) is int and -len(grid.shape) <= axis < len(grid.shape)):
        raise NotUnderstood("reduces along an axis that the array lacks, or along several")
    if axis is None or len(grid.shape) == 1:
        whole = reduction(sequence(flat(grid), grid.element))
        return Grid((ONE,) * len(grid.shape) * keep, lambda *_: whole.formula, whole.type)
    along = axis % len(grid.shape)

    def cell(*places: Formula) -> Typed:
        line = b.mapped(
            b.upto(grid.shape[along]), lambda p: grid.cell(*places[:along], p, *places[along + keep :])
        )
        return reduction(sequence(line, grid.element))

    shape = (*grid.shape[:along], *[ONE] * keep, *grid.shape[along + 1 :])
    return Grid(shape, lambda *places: cell(*places).formula, cell(*anywhere(shape)).type)


def where_true(mask: Grid) -> list[Grid]:
    """For each axis, the positions of the true elements."""
    found = over(mask.shape, lambda *places: b.choose(mask.cell(*places), b.listed(b.tupled(*places)), EMPTY))

    def along(axis: int) -> Grid:
        return integers(b.mapped(found, lambda places: b.get(places, axis)))

    return list(map(along, range(len(mask.shape))))


def position(p: Formula, size: Formula) -> Formula:
    """An index, counted from the end if it is negative."""
    return p if b.natural(p) else b.choose(b.compare(Head.LESS, p, ZERO), b.add(p, size), p)


def outside(p: Formula, size: Formula) -> Formula:
    p = position(p, size)
    return b.negate(b.both(b.compare(Head.AT_MOST, ZERO, p), b.compare(Head.LESS, p, size)))


class Selection:
    """What an index picks out: a shape, and for each place in it a place in the array."""

    def __init__(self, m: Machine, grid: Grid, index: Value) -> None:
        given = [_index(m, part) for part in (index.items if isinstance(index, Pack) else [index])]
        #: Whether NumPy gives a view, and not a copy.
        self.view = not any(isinstance(part, Grid) and part.shape for part in given)
        used = sum(map(_axes_used, given))
        if used > len(grid.shape) or given.count(...) > 1:
            raise NotUnderstood("gives an array more indices than it has axes")
        rest = given.index(...) if ... in given else len(given)
        #: For each axis of the array, the list of positions that a slice keeps or an array of positions.
        self._axes: list[Formula | Grid] = []
        #: For each part of the index, the length of the axis that it makes. None stands for arrays.
        made: list[tuple[Formula, int | None] | None] = []
        for part in [*given[:rest], *[Cut()] * (len(grid.shape) - used), *given[rest + 1 :]]:
            sizes = grid.shape[len(self._axes) :]
            if isinstance(part, Cut):
                self._axes.append(kept := part.of(b.upto(sizes[0])))
                made.append((sizes[0] if part == Cut() else b.count(kept), len(self._axes) - 1))
            elif isinstance(part, Grid):
                self._axes += self._positions(m, part, sizes)
                made.append(None)
            else:
                made.append((ONE, None))
        self._fancy = common_shape(m, *[axis.shape for axis in self._axes if isinstance(axis, Grid)])
        arrays = [place for place, entry in enumerate(made) if entry is None]
        adjacent = arrays and arrays[-1] - arrays[0] < len(arrays)
        if self._fancy and ... in given and len(arrays) > 1:
            raise NotUnderstood("mixes ... with several arrays in one index")
        self._start, self._made = arrays[0] if adjacent else 0, [entry for entry in made if entry]
        plain = [size for size, _ in self._made]
        self.shape = (*plain[: self._start], *self._fancy, *plain[self._start :])

    @staticmethod
    def _positions(m: Machine, part: Grid, sizes: Shape) -> Sequence[Grid]:
        if _is_mask(part):
            for own, size in zip(part.shape, sizes):
                require_equal(m, own, size)
            return where_true(part)
        wrong = over(
            part.shape, lambda *ps: b.choose(outside(part.cell(*ps), sizes[0]), b.listed(ONE), EMPTY)
        )
        m.raises_if(b.some(wrong))
        return [Grid(part.shape, lambda *places: position(part.cell(*places), sizes[0]), NUMPY_INT)]

    def source(self, *places: Formula) -> Places:
        end = self._start + len(self._fancy)
        plain = {axis: p for (_, axis), p in zip(self._made, places[: self._start] + places[end:])}
        return tuple(
            stretched(part, self._fancy, places[self._start : end])
            if isinstance(part, Grid)
            else plain[axis]
            if part is b.upto(self._size(axis))
            else b.at(part, plain[axis])
            for axis, part in enumerate(self._axes)
        )

    def _size(self, axis: int) -> Formula:
        return next(size for size, own in self._made if own == axis)


def _axes_used(part: object) -> int:
    return len(part.shape) if isinstance(part, Grid) and _is_mask(part) else isinstance(part, Cut | Grid)


def _is_mask(part: Grid) -> bool:
    return part.element.family is Family.BOOL


def _index(m: Machine, part: Value) -> object:
    if part == NO_VALUE or (isinstance(part, Fixed) and isinstance(part.object, Cut | type(...))):
        return part.object if isinstance(part, Fixed) else None
    content = m.peek(part)
    if content.type.optional or content.type.family is Family.TUPLE:
        raise NotUnderstood("indexes an array with a tuple of unknown length, or with what may be None")
    if content.type.parts and content.formula is EMPTY:
        return integers(EMPTY)
    grid = _laid_out(m, part)
    if grid.element.family is not Family.INT and not (grid.shape and _is_mask(grid)):
        raise NotUnderstood(f"indexes an array with a {grid.element.family}")
    return grid


def subscript(m: Machine, array: Value, index: Value) -> Value:
    since = len(m.reads)
    grid = as_grid(m, array)
    sources = m.reads[since:]
    picked = Selection(m, grid, index)
    found = Grid(picked.shape, lambda *places: grid.cell(*picked.source(*places)), grid.element)
    if len(grid.shape) == 1 and isinstance(index, Fixed) and isinstance(index.object, Cut):
        found = Grid.of(sequence(index.object.of(grid.formula), grid.element))
    if not found.shape and isinstance(index, Pack) and any(same(x, Fixed(...)) for x in index.items):
        raise NotUnderstood("makes a view with no axes")
    if not (picked.view and found.shape):
        return finished(m, found)
    m.reads += sources
    return m.reading(found, len(m.reads) - len(sources))


def storable(x: Typed, grid: Grid) -> Formula:
    """The value as the array would hold it, unless NumPy would cut it short."""
    own, family = grid.element.family, x.type.family
    if own is Family.BOOL is family:
        return x.formula
    if own is Family.FLOAT or (own is not Family.BOOL and family in (Family.INT, Family.BOOL)):
        return numeric(x).formula
    raise NotUnderstood(f"stores a {family} in an array that may hold only {own}s")


def assign(
    m: Machine,
    array: Value,
    index: Value,
    value: Value,
    combine: Callable[[Typed, Typed], Typed] | None = None,
    repeatedly: bool = False,
) -> None:
    """`array[index] = value`, or with `combine` such a statement as `array[index] += value`.

    Of the values for one place the last counts, or if `repeatedly` their sum.
    """
    grid, new = as_grid(m, array), as_grid(m, value)
    picked = Selection(m, grid, index)
    if len(new.shape) > len(picked.shape):
        raise NotUnderstood("assigns an array to a part with fewer axes")
    for size, own in zip(reversed(picked.shape), reversed(new.shape)):
        require_equal(m, size, size if own is ONE else own)

    def cell(*places: Formula) -> Formula:
        old = Typed(grid.cell(*places), grid.element)

        def written(*inner: Formula) -> Formula:
            x = Typed(stretched(new, picked.shape, inner), new.element)
            hit = b.both(*[b.compare(Head.EQUAL, p, q) for p, q in zip(picked.source(*inner), places)])
            return b.choose(
                hit, b.listed(storable(combine(old, x) if combine and not repeatedly else x, grid)), EMPTY
            )

        if repeatedly and combine:
            more = fitted(Typed(b.total(over(picked.shape, written)), grid.element))
            return combine(old, more).formula
        return b.last(old.formula, over(picked.shape, written))

    sample = Typed(ONE if new.element.family is not Family.BOOL else TRUE, new.element)
    storable(
        combine(Typed(grid.cell(*anywhere(grid.shape)), grid.element), sample) if combine else sample, grid
    )
    m.change(array, Grid(grid.shape, cell, grid.element))
