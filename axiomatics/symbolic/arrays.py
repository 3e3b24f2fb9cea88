"""NumPy's arrays in the exact copy.

NumPy itself decides the dtype, the shape, the layout and the exceptions of every operation, because it is
run first on a shadow: the same arguments with ordinary numbers in them. A stand-in supplies only the values.
"""

import operator
from collections.abc import Callable, Iterator
from typing import Any, NoReturn

import numpy as np

from axiomatics.expressions import graph
from axiomatics.symbolic import paths
from axiomatics.symbolic.joining import join
from axiomatics.symbolic.number_types import BITS, FRACTIONAL, NP_FLOAT, TRUTHS, WHOLE, ambiguous, members
from axiomatics.symbolic.ordering import LazyList
from axiomatics.symbolic.paths import refuse
from axiomatics.symbolic.rounding import rounded
from axiomatics.symbolic.values import (
    Real,
    Symbolic,
    Truth,
    Unwritten,
    anew,
    cast,
    is_symbolic,
    lift,
    made,
    number,
    operand,
)

SEQUENCES = (list, tuple, range, LazyList)
_INDICES = {int, slice, np.int64, np.int32, type(None), type(Ellipsis), range}


def types_of(dtype: np.dtype) -> int:
    return BITS.get(dtype.type) or refuse(f"makes an array of {dtype.name}")


class Shadow:
    """Puts ordinary numbers in place of exact ones. One of several types gets its widest or narrowest."""

    def __init__(self, widest: bool = True) -> None:
        self.widest = widest
        #: Whether a number was replaced, and whether one of those may be an integer or else a float.
        self.replaced = self.mixed = False
        #: Each array of exact numbers, with its shadow.
        self.pairs: list[tuple[np.ndarray, np.ndarray]] = []

    def __call__(self, x: Any) -> Any:
        kind = type(x)
        if kind is Array:
            if x.data.dtype != object:
                return x.data
            self.replaced = True
            self.pairs.append((x.data, ones := np.empty_like(x.data, x.dtype)))
            ones.fill(1)
            ones.flags.writeable = x.data.flags.writeable
            return ones
        if isinstance(x, Symbolic):
            self.replaced = True
            self.mixed |= bool(x.types & WHOLE and x.types & FRACTIONAL)
            value = 1 if is_symbolic(x) else rounded(x.value)
            return members(x.types)[-self.widest](getattr(value, "value", value))
        if kind in (list, LazyList) or isinstance(x, tuple):
            return (tuple if isinstance(x, tuple) else list)(map(self, x))
        return x


def each(function: Callable[..., Any], *arrays: np.ndarray) -> np.ndarray:
    """The function on the entries of arrays of objects, which are broadcast together."""
    return np.asarray(np.frompyfunc(function, len(arrays), 1)(*arrays, out=_empty(arrays)), dtype=object)


def _empty(arrays: tuple[np.ndarray, ...]) -> np.ndarray:
    return np.empty(arrays[0].shape if len(arrays) == 1 else np.broadcast(*arrays).shape, object)


def boxed(items: list[Any], shape: tuple[int, ...]) -> np.ndarray:
    return np.fromiter(items, object, len(items)).reshape(shape)


def _leaves(x: Any) -> Iterator[Any]:
    if isinstance(x, Array | np.ndarray):
        yield from cells(x).flat
    elif isinstance(x, SEQUENCES):
        for part in x:
            yield from _leaves(part)
    else:
        yield x


def cells(x: Any, types: int = 0) -> np.ndarray:
    """An array, a number or nested lists as an array of objects, each of the type that NumPy gives it."""
    if type(x) is np.ndarray:
        x = plain_array(x)
    if type(x) is Array:
        own = types_of(x.dtype)
        found = x.data if x.data.dtype == object else boxed(list(x.data.flat), x.shape)
        return found if types in (0, own) else each(lambda item: cast(item, types), found)
    model = np.asarray(Shadow()(x))
    types = types or types_of(model.dtype)
    return boxed([cast(item, types) for item in _leaves(x)], model.shape)


def plain_array(data: np.ndarray) -> "Array":
    if types_of(data.dtype) & FRACTIONAL:
        refuse("computes with floats that the exact copy did not make")
    return Array(data, data.dtype)


def decided(x: Any) -> Any:
    """Integers and truth values as NumPy's own, by deciding all conditions in them."""
    if type(x) is Array:
        if x.data.dtype != object:
            return x.data
        if x.dtype.kind != "f":
            return np.array([decided(item) for item in x.data.flat], x.dtype).reshape(x.shape)
    elif isinstance(x, Symbolic):
        if not x.types & FRACTIONAL:
            return members(x.types)[-1](bool(x) if x.types & TRUTHS else int(x))
    elif isinstance(x, list | LazyList | tuple):
        return (tuple if isinstance(x, tuple) else list)(map(decided, x))
    elif type(x) in _INDICES or isinstance(x, bool | np.bool_ | np.ndarray):
        return x
    raise IndexError("only integers, slices and arrays of integers or booleans are valid indices")


def conformed(values: Any, model: Any, shadow: Shadow | None = None) -> Any:
    """Exact values in the form of the result that NumPy gave on the shadow."""
    if isinstance(model, tuple | list):
        return type(model)(conformed(part, like, shadow) for part, like in zip(values, model, strict=True))
    if not isinstance(model, np.ndarray):
        value = values[()] if isinstance(values, np.ndarray) else values
        return (
            value if model is None else cast(value, BITS.get(type(model)) or types_of(np.dtype(type(model))))
        )
    types = types_of(model.dtype)
    values = values if isinstance(values, np.ndarray) else boxed([values], ())
    for data, ones in shadow.pairs if shadow else ():
        if np.may_share_memory(model, ones) and np.may_share_memory(values, data):
            return Array(values, model.dtype)
    if values.shape != model.shape:
        refuse("gets another shape from NumPy than from its exact copy")
    items = [item if type(item) is Unwritten else cast(item, types) for item in values.flat]
    lazy = types == NP_FLOAT or any(isinstance(item, Symbolic | Unwritten) for item in items)
    data = np.empty_like(model, object if lazy else model.dtype)
    data[...] = boxed(items, model.shape)
    data.flags.writeable = model.flags.writeable
    return Array(data, model.dtype)


def _is_plain(model: Any) -> bool:
    if isinstance(model, tuple | list):
        return all(map(_is_plain, model))
    return model is None or not types_of(np.asarray(model).dtype) & FRACTIONAL


def wrapped(model: Any) -> Any:
    if isinstance(model, tuple | list):
        return type(model)(map(wrapped, model))
    return plain_array(model) if isinstance(model, np.ndarray) else model


def follow(real: Callable[..., Any], values: Callable[[], Any], *args: Any, **options: Any) -> Any:
    """What the real function gives on these arguments, with exact `values` if it needs any."""

    def on(shadow: Shadow) -> Any:
        return real(*map(shadow, args), **{name: shadow(x) for name, x in options.items()})

    model = on(shadow := Shadow())
    paths.current.array_calls += shadow.replaced
    if not shadow.replaced and _is_plain(model):
        return wrapped(model)
    other = on(Shadow(widest=False)) if shadow.mixed else model
    found = conformed(values(), model, shadow)
    if shadow.mixed and np.asarray(other).dtype != np.asarray(model).dtype:
        return made(found.value, found.types | BITS[type(other)]) if type(found) is Real else ambiguous()
    return found


def either(test: Any, x: Any, y: Any) -> Any:
    """`x if test else y` for two numbers of one type, as one expression if it can be."""
    if type(test) is Truth and paths.current.merging and (a := lift(x)) and (b := lift(y)):
        types = number(x)[1] | number(y)[1]
        return made(join([test.value, graph.negate(test.value)], [a, b]), types)
    return x if test else y


def scalar(operation: Callable[[Any, Any], Any]) -> Callable[[Any, Any], Any]:
    """The operator on two of NumPy's numbers, kept from giving a float where both are plain integers."""
    if operation not in (operator.truediv, operator.pow):
        return operation

    def exactly(x: Any, y: Any) -> Any:
        plain = operation is operator.pow and not isinstance(x, Symbolic) and not isinstance(y, Symbolic)
        return operation(x if plain or isinstance(x, Symbolic) else Real(*number(x)), y)

    return exactly


def _operators(
    operation: Callable[[Any, Any], Any], in_place: Callable[[Any, Any], Any] | None = None
) -> Any:
    def apply(x: Any, y: Any) -> Any:
        if not all(isinstance(z, (Array, np.ndarray, *SEQUENCES)) or operand(z) for z in (x, y)):
            refuse("combines an array with something that is no number")
        if operation is operator.matmul:
            return follow(operation, lambda: cells(x) @ cells(y), x, y)
        return follow(operation, lambda: each(scalar(operation), cells(x), cells(y)), x, y)

    def update(self: "Array", other: Any) -> "Array":
        assert in_place is not None
        for widest in (True, False):
            in_place(np.ones_like(self.data, self.dtype), Shadow(widest)(other))
        self[...] = apply(self, other)
        return self

    return apply, lambda self, other: apply(other, self), update


def _unary(operation: Any) -> Callable[["Array"], Any]:
    return lambda self: follow(operation, lambda: each(operation, cells(self)), self)


class Array:
    """`data` is NumPy's own array of plain integers or truth values, or else an array of objects."""

    __slots__ = ("data", "dtype")
    __array_ufunc__ = None

    def __init__(self, data: np.ndarray, dtype: np.dtype) -> None:
        self.data, self.dtype = data, dtype

    @property
    def shape(self) -> tuple[int, ...]:
        return self.data.shape

    def __len__(self) -> int:
        return len(self.data)

    def __iter__(self) -> Iterator[Any]:
        return map(anew, self.data) if self.data.ndim < 2 else (Array(row, self.dtype) for row in self.data)

    def __getitem__(self, index: Any) -> Any:
        if not (type(index) is int or (type(index) is tuple and _INDICES.issuperset(map(type, index)))):
            index = decided(index)
        found = self.data[index]
        return Array(found, self.dtype) if type(found) is np.ndarray else anew(found)

    def __setitem__(self, index: Any, value: Any) -> None:
        data, types, single = self.data, types_of(self.dtype), operand(value) is not None
        masked = type(index) is Array and index.dtype == bool and index.shape == self.shape
        if single and masked and data.dtype == index.data.dtype == object:
            value = cast(value, types)
            data[...] = each(lambda test, old: either(test, value, old), index.data, data)
            return
        index = decided(index)
        if single:
            new = cast(value, types)
        else:
            picks = any(
                isinstance(x, np.ndarray | list) for x in (index if type(index) is tuple else [index])
            )
            if picks and type(value) is Array and np.may_share_memory(value.data, data):
                refuse("stores part of an array in itself, through a mask or a list")
            np.ones_like(data, self.dtype)[index] = Shadow()(value)
            new = cells(value, types).copy()
            if type(data[index]) is not np.ndarray:
                new = new.item() if not new.ndim else refuse("stores a list in one entry of an array")
        if data.dtype != object:
            new = decided(Array(new, self.dtype) if isinstance(new, np.ndarray) else new)
        data[index] = new

    __add__, __radd__, __iadd__ = _operators(operator.add, operator.iadd)
    __sub__, __rsub__, __isub__ = _operators(operator.sub, operator.isub)
    __mul__, __rmul__, __imul__ = _operators(operator.mul, operator.imul)
    __truediv__, __rtruediv__, __itruediv__ = _operators(operator.truediv, operator.itruediv)
    __floordiv__, __rfloordiv__, __ifloordiv__ = _operators(operator.floordiv, operator.ifloordiv)
    __mod__, __rmod__, __imod__ = _operators(operator.mod, operator.imod)
    __pow__, __rpow__, __ipow__ = _operators(operator.pow, operator.ipow)
    __matmul__, __rmatmul__, __imatmul__ = _operators(operator.matmul, operator.imatmul)
    __and__, __rand__, __iand__ = _operators(operator.and_, operator.iand)
    __or__, __ror__, __ior__ = _operators(operator.or_, operator.ior)
    __xor__, __rxor__, __ixor__ = _operators(operator.xor, operator.ixor)
    __lt__, __le__, __eq__ = (
        _operators(operation)[0] for operation in (operator.lt, operator.le, operator.eq)
    )
    __gt__, __ge__, __ne__ = (
        _operators(operation)[0] for operation in (operator.gt, operator.ge, operator.ne)
    )
    __neg__, __pos__, __abs__, __invert__ = map(_unary, (operator.neg, operator.pos, abs, operator.invert))
    __hash__ = None  # type: ignore[assignment]

    def __contains__(self, item: Any) -> bool:
        return any(cells(self == item).flat)

    def converted(self, convert: Callable[[Any], Any]) -> Any:
        """The one entry, if NumPy allows this conversion."""
        convert(Shadow()(self))
        return cells(self).item()

    def __bool__(self) -> bool:
        return bool(self.converted(bool)) if self.data.size else bool(self.data)

    def __int__(self) -> int:
        return int(self.converted(int))

    def __index__(self) -> int:
        return int(self.converted(operator.index))

    def __copy__(self) -> "Array":
        return Array(self.data.copy("K"), self.dtype)

    def __deepcopy__(self, _: object) -> "Array":
        return self.__copy__()

    def _refuse(self, *_: Any, **__: Any) -> NoReturn:
        refuse("hands an array to code that needs floats or text")

    __array__ = __float__ = __repr__ = __format__ = _refuse


def exact_array(rows: Any, writeable: bool = False) -> Array:
    """An array of floats with these values."""
    shape = (len(rows), len(rows[0]))
    data = boxed([Real(x, NP_FLOAT) for row in rows for x in row], shape)
    data.flags.writeable = writeable
    return Array(data, np.dtype(float))
