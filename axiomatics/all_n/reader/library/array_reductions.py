"""NumPy's functions that reduce, sort and multiply along an axis."""

import ast
from collections.abc import Callable
from fractions import Fraction
from functools import partial, reduce
from typing import Any

from axiomatics.all_n.reader import arrays, containers, scalars
from axiomatics.all_n.reader import building as b
from axiomatics.all_n.reader.arrays import as_grid, elementwise, finished, reduced
from axiomatics.all_n.reader.library.aggregates import added, numbers
from axiomatics.all_n.reader.library.array_shapes import array_of, flattened
from axiomatics.all_n.reader.library.numbers import SHARED_FUNCTIONS
from axiomatics.all_n.reader.library.sequences import NO
from axiomatics.all_n.reader.library.table import RULES, rule
from axiomatics.all_n.reader.machine import Machine
from axiomatics.all_n.reader.values import (
    FLOAT,
    NO_VALUE,
    NUMPY_BOOL,
    NUMPY_INT,
    Family,
    Fixed,
    Grid,
    NotUnderstood,
    Typed,
    Value,
    constant,
    sequence,
)
from axiomatics.derivations.formula import NAN, ZERO, Formula, Head


def _reduction(
    reduction: Callable[[Typed], Typed], needs_some: bool = False, pairwise: bool = False
) -> Callable[..., Value]:
    def reducing(
        m: Machine,
        source: Value,
        /,
        axis: Value = NO_VALUE,
        *,
        keepdims: Value = NO,
        initial: Value | None = None,
    ) -> Value:
        grid, along = as_grid(m, source), constant(axis)
        if initial is not None:
            if not pairwise:
                raise NotUnderstood("gives `initial` to a function for which it is not followed")
            start = arrays.storable(containers.scalar(m, initial), grid)
            found = reduced(
                grid,
                along,
                lambda line: reduction(sequence(b.join(b.listed(start), line.formula), line.element)),
                bool(constant(keepdims)),
            )
            return finished(m, found)
        found = reduced(grid, along, reduction, bool(constant(keepdims)))
        for size in (grid.shape if along is None else [grid.shape[along]]) if needs_some else ():
            m.raises_if(b.negate(b.some(b.upto(size))))
        return finished(m, found)

    return reducing


def _extreme(op: Head, found: Typed) -> Typed:
    if found.element.family is Family.BOOL:
        raise NotUnderstood("orders truth values")
    if op in (Head.ARGMIN, Head.ARGMAX):
        return Typed(Formula(op, found.formula, value="nan"), NUMPY_INT)
    return Typed(b.extreme(op, found.formula, "nan"), found.element)


def _mean(found: Typed) -> Typed:
    return Typed(b.mean(numbers(found).formula), FLOAT)


def _true(found: Typed, holds: bool = True) -> Formula:
    return b.keep(
        found.formula, lambda x: (b.both if holds else b.negate)(scalars.nonzero(Typed(x, found.element)))
    )


def _without_nan(reduction: Callable[[Typed], Typed], empty: Formula | None, found: Typed) -> Typed:
    is_nan = SHARED_FUNCTIONS["isnan"][0]
    rest = sequence(
        b.keep(numbers(found).formula, lambda x: b.negate(is_nan(x))),
        scalars.result_type(found.element),
    )
    result = reduction(rest)
    return (
        result if empty is None else Typed(b.choose(b.some(rest.formula), result.formula, empty), result.type)
    )


def _quantile(share: Any, found: Typed) -> Typed:
    if not (isinstance(share, int | Fraction) and 0 <= share <= 1) or found.element.family is Family.BOOL:
        raise NotUnderstood("asks for something other than one quantile of numbers")
    return Typed(Formula(Head.QUANTILE, found.formula, value=Fraction(share)), FLOAT)


_REDUCTIONS: dict[str, Callable[[Typed], Typed]] = {
    "sum": added,
    "mean": _mean,
    "any": lambda found: Typed(b.some(_true(found)), NUMPY_BOOL),
    "all": lambda found: Typed(b.negate(b.some(_true(found, False))), NUMPY_BOOL),
    "count_nonzero": lambda found: Typed(b.count(_true(found)), NUMPY_INT),
    "nansum": partial(_without_nan, added, None),
    "nanmean": partial(_without_nan, _mean, None),
}
_OF_SOME: dict[str, Callable[[Typed], Typed]] = {
    **{op.value: partial(_extreme, op) for op in (Head.MIN, Head.MAX, Head.ARGMIN, Head.ARGMAX)},
    "amin": partial(_extreme, Head.MIN),
    "amax": partial(_extreme, Head.MAX),
    "nanmin": partial(_without_nan, partial(_extreme, Head.MIN), NAN),
    "nanmax": partial(_without_nan, partial(_extreme, Head.MAX), NAN),
    "median": partial(_quantile, Fraction(1, 2)),
}
RULES.update({f"numpy.{name}": _reduction(reduction) for name, reduction in _REDUCTIONS.items()})
RULES.update(
    {
        f"numpy.{name}": _reduction(reduction, True, name in ("min", "max", "amin", "amax"))
        for name, reduction in _OF_SOME.items()
    }
)


def _quantiles(scale: int, m: Machine, source: Value, /, q: Value, axis: Value = NO_VALUE) -> Value:
    share = constant(q)
    return _reduction(
        partial(_quantile, Fraction(share, scale) if isinstance(share, int | Fraction) else None), True
    )(m, source, axis)


RULES["numpy.quantile"], RULES["numpy.percentile"] = partial(_quantiles, 1), partial(_quantiles, 100)


def _ordering(
    op: Head, m: Machine, source: Value, /, axis: Value | None = None, kind: Value = NO_VALUE
) -> Value:
    grid, along = array_of(m, source), -1 if axis is None else constant(axis)
    grid, along = (flattened(grid), 0) if along is None else (grid, along)
    if grid.element.family is Family.BOOL or constant(kind) not in (None, "stable", "mergesort", "quicksort"):
        raise NotUnderstood("sorts in a way that is not followed")
    mode = "numpy" if op is Head.SORT or constant(kind) in ("stable", "mergesort") else "unstable"
    lines = reduced(
        grid,
        along,
        lambda line: Typed(
            b.sort(line.formula, mode) if op is Head.SORT else Formula(op, line.formula, value=mode), FLOAT
        ),
        keep=True,
    )
    element = grid.element if op is Head.SORT else NUMPY_INT
    if len(grid.shape) == 1:
        return m.new(Grid.of(sequence(lines.cell(ZERO), element)))
    return m.new(Grid(grid.shape, lambda *places: b.at(lines.cell(*places), places[along]), element))


RULES["numpy.sort"], RULES["numpy.argsort"] = partial(_ordering, Head.SORT), partial(_ordering, Head.ARGSORT)


@rule("array:sort")
def _sort_in_place(m: Machine, target: Value, /) -> Value:
    m.change(target, m.content(_ordering(Head.SORT, m, target)))
    return NO_VALUE


@rule("numpy.dot", "numpy.matmul")
def _dot(m: Machine, left: Value, right: Value, /) -> Value:
    x, y = array_of(m, left), array_of(m, right)
    if max(len(x.shape), len(y.shape)) > 2 or x.element.family is y.element.family is Family.BOOL:
        raise NotUnderstood("multiplies matrices in a way that is not followed")
    arrays.require_equal(m, x.shape[-1], y.shape[0])
    own = len(x.shape) - 1

    def product(p: Formula, *places: Formula) -> Typed:
        return scalars.arithmetic(
            ast.Mult, Typed(x.cell(*places[:own], p), x.element), Typed(y.cell(p, *places[own:]), y.element)
        )

    shape = (y.shape[0], *x.shape[:-1], *y.shape[1:])
    terms = Grid(shape, lambda *places: product(*places).formula, product(*arrays.anywhere(shape)).type)
    return finished(m, reduced(terms, 0, added))


@rule("numpy.einsum")
def _einsum(m: Machine, subscripts: Value, /, *operands: Value) -> Value:
    given, arrow, kept = str(constant(subscripts)).replace(" ", "").partition("->")
    terms, grids = given.split(","), [array_of(m, operand) for operand in operands]
    sizes = {pair for term, grid in zip(terms, grids) for pair in zip(term, grid.shape)}
    letters = [*kept, *sorted(dict(sizes).keys() - set(kept))]
    fits = [len(term) for term in terms] == [len(grid.shape) for grid in grids] and len(letters) == len(sizes)
    floats = any(grid.element == FLOAT for grid in grids)
    if not (arrow and fits and floats and len(grids) > 1 and set(letters) == set(given) - {",", "."}):
        raise NotUnderstood("calls einsum in a way that is not followed")

    def product(*places: Formula) -> Formula:
        cells = (
            Typed(grid.cell(*[places[letters.index(x)] for x in term]), grid.element)
            for term, grid in zip(terms, grids)
        )
        return reduce(b.mul, (scalars.numeric(cell).formula for cell in cells))

    shape = tuple(dict(sizes)[letter] for letter in letters)

    def cell(*places: Formula) -> Formula:
        return b.total(arrays.over(shape, lambda *more: b.listed(product(*more)), *places))

    return finished(m, Grid(shape[: len(kept)], cell, FLOAT))


@rule("numpy.searchsorted")
def _searchsorted(m: Machine, a: Value, v: Value, side: Value = Fixed("left")) -> Value:  # noqa: B008
    ranked = array_of(m, a, 1).formula
    if ranked.op is not Head.SORT or ranked.value != "numpy" or constant(side) not in ("left", "right"):
        raise NotUnderstood("searches an array that it has not just sorted")

    def place(x: Typed) -> Typed:
        op = Head.LESS if constant(side) == "left" else Head.AT_MOST
        is_nan = SHARED_FUNCTIONS["isnan"][0]

        def before(y: Formula) -> Formula:
            """NumPy sorts NaN last."""
            last = b.both(is_nan(x.formula), b.negate(is_nan(y)) if op is Head.LESS else b.TRUE)
            return b.either(b.compare(op, y, scalars.numeric(x).formula), last)

        return Typed(b.count(b.keep(ranked.args[0], before)), NUMPY_INT)

    return finished(m, elementwise(m, place, v))
