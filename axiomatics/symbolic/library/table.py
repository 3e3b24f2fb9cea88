"""The table of followed calls: each with its parameters, and the types of argument it is followed for.

A signature reads like `"a:array axis:axis? * keepdims:flag?"`. A `?` marks a parameter as optional. Those
after `*` are given by name only, and those whose names begin with `_` by position only. A type is one of
`ARGUMENT_TYPES`, or words such as `stable|heap`.
The differential test calls every entry on examples of these types, beside the real function.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import Any, NamedTuple, NoReturn

import numpy as np

from axiomatics.symbolic import arrays
from axiomatics.symbolic.arithmetic import is_finite
from axiomatics.symbolic.arrays import SEQUENCES, Array, cells, decided
from axiomatics.symbolic.number_types import FRACTIONAL, NP_BOOL
from axiomatics.symbolic.paths import refuse
from axiomatics.symbolic.values import is_symbolic, number, operand


class Unlisted(Exception):
    """An argument is not of the type that is listed for it."""


class Followed:
    """A stand-in for a library's object. Only the attributes that it lists can be used."""

    __slots__ = ()
    __array_ufunc__ = None
    attributes: tuple[str, ...] = ()

    def _refuse(self, *_: Any) -> NoReturn:
        refuse("uses a library's result in a way that is not listed")

    __eq__ = __ne__ = __hash__ = __bool__ = __repr__ = __format__ = __deepcopy__ = __copy__ = _refuse


class DataType(Followed):
    """The dtype of an array."""

    __slots__ = ("kind", "real")
    attributes = ("kind",)

    def __init__(self, real: np.dtype) -> None:
        self.real, self.kind = real, real.kind

    def __eq__(self, other: object) -> bool:  # type: ignore[override]
        return self.real == real_type(other)

    def __ne__(self, other: object) -> bool:  # type: ignore[override]
        return self.real != real_type(other)


class Flat(Followed):
    """`array.flat`."""

    def __init__(self, array: Array) -> None:
        self._array = array
        self._items: Any = (array[place] for place in np.ndindex(array.shape))

    def __iter__(self) -> Any:
        return self._items

    def _places(self, index: Any) -> Any:
        return np.unravel_index(np.arange(self._array.data.size)[decided(index)], self._array.shape)

    def __getitem__(self, index: Any) -> Any:
        """Indexing also rewinds NumPy's iterator."""
        self._items = iter(lambda: refuse("iterates over `flat` after indexing it"), None)
        return self._array[self._places(index)]

    def __setitem__(self, index: Any, value: Any) -> None:
        self[index]
        self._array[self._places(index)] = value if operand(value) else refuse("stores a list through `flat`")


def _unlisted() -> NoReturn:
    raise Unlisted


def _array(x: Any) -> Any:
    return x if isinstance(x, (Array, np.ndarray, *SEQUENCES)) or operand(x) else _unlisted()


def _wholes(x: Any) -> Any:
    try:
        return decided(x)
    except IndexError:
        raise Unlisted from None


def _number(x: Any) -> Any:
    return x if operand(x) else _unlisted()


def _data(xs: Any) -> list[Any]:
    """Finite numbers. The type of a mean of integers depends on their values, so those are decided."""
    items = list(map(_number, xs))
    if not all(is_finite(number(x)[0]) for x in items):
        raise Unlisted
    return items if any(number(x)[1] & FRACTIONAL for x in items) else _wholes(items)


def real_type(value: Any) -> Any:
    """The type, such as `float`, whose stand-in this is."""
    stands_in = type(value) in (Entry, DataType) and isinstance(value.real, type | np.dtype)
    return value.real if stands_in else value


def _only(*kinds: Any) -> Callable[[Any], Any]:
    return lambda x: x if isinstance(x, kinds) else _unlisted()


def _same(x: Any) -> Any:
    return x


class ArgumentType(NamedTuple):
    #: Checks an argument, and decides the conditions in it if they must be known.
    accept: Callable[[Any], Any]
    #: What the stand-in is then given.
    unpack: Callable[[Any], Any] = _same


ARGUMENT_TYPES = {
    "array": ArgumentType(_array, cells),
    "arrays": ArgumentType(
        lambda xs: list(map(_array, _only(list, tuple)(xs))), lambda xs: [*map(cells, xs)]
    ),
    "bound": ArgumentType(lambda x: x if x is None else _array(x), lambda x: x if x is None else cells(x)),
    "graph": ArgumentType(_only(Followed, Array)),
    "target": ArgumentType(_only(Array)),
    "mask": ArgumentType(lambda x: decided(Array(cells(_array(x), NP_BOOL), np.dtype(bool)))),
    "truths": ArgumentType(lambda x: y if np.asarray(y := _wholes(x)).dtype == bool else _unlisted()),
    "text": ArgumentType(_only(str)),
    "warning": ArgumentType(lambda x: x if issubclass(_only(type)(x), Warning) else _unlisted()),
    "wholes": ArgumentType(_wholes),
    "axis": ArgumentType(_wholes),
    "shape": ArgumentType(_wholes),
    "count": ArgumentType(lambda x: _wholes(_number(x))),
    "flag": ArgumentType(_only(bool, np.bool_, int)),
    "dtype": ArgumentType(lambda x: _only(type, np.dtype, str, type(None))(real_type(x))),
    "number": ArgumentType(_number),
    "constant": ArgumentType(lambda x: _unlisted() if is_symbolic(_number(x)) else x),
    "numbers": ArgumentType(lambda xs: list(map(_number, xs))),
    "data": ArgumentType(_data),
    "items": ArgumentType(_same),
    "key": ArgumentType(_same),
    "anything": ArgumentType(_same),
}


class Parameter(NamedTuple):
    name: str
    type: str
    optional: bool
    positional: bool

    def accept(self, x: Any) -> Any:
        if self.type in ARGUMENT_TYPES:
            return ARGUMENT_TYPES[self.type].accept(x)
        return x if isinstance(x, str | None) and str(x) in self.type.split("|") else _unlisted()

    def unpack(self, x: Any) -> Any:
        return ARGUMENT_TYPES[self.type].unpack(x) if self.type in ARGUMENT_TYPES else x


def _parameters(signature: str) -> list[Parameter]:
    """A name that ends in `...` takes all further positional arguments."""
    return [
        Parameter(name, kind.rstrip("?"), kind.endswith("?"), positional)
        for part, positional in zip(signature.split("*"), (True, False))
        for name, kind in (word.split(":") for word in part.split())
    ]


@dataclass(eq=False, repr=False)
class Entry:
    """A followed call. Rewritten code gets it in place of the real function."""

    name: str
    real: Callable[..., Any]
    parameters: list[Parameter]
    stand_in: Callable[..., Any]
    #: Whether the real function, run on a shadow, gives the form of the result.
    shadowed: bool
    #: Its own followed attributes, such as a ufunc's `outer`.
    members: dict[str, "Entry"] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self._by_name = {p.name: p for p in self.parameters if not p.name.startswith("_")}
        self._in_order = [p for p in self.parameters if p.positional]
        if self._in_order and self._in_order[-1].name.endswith("..."):
            self._in_order += self._in_order[-1:] * 256
        self._takes_anything = not self.shadowed and all(p.type == "items" for p in self._in_order)

    def __call__(self, *given: Any, **named: Any) -> Any:
        if len(given) > len(self._in_order):
            refuse(f"calls {self.name} with more than {len(self._in_order)} positional arguments")
        if self._takes_anything and not named:
            return self.stand_in(*given)
        if unlisted := named.keys() - self._by_name:
            refuse(f"calls {self.name} with {min(unlisted)}=")
        args = [self._accepted(p, x) for p, x in zip(self._in_order, given)]
        options = {name: self._accepted(self._by_name[name], x) for name, x in named.items()}

        def values() -> Any:
            """Required arguments go by position and the rest by name. The shadow has settled the dtype."""
            pairs = [
                *zip(self._in_order, args),
                *((p, options[p.name]) for p in self.parameters if p.name in options),
            ]
            kept = [(p, p.unpack(x)) for p, x in pairs if p.type != "dtype"]
            return self.stand_in(
                *(x for p, x in kept if not p.optional), **{p.name: x for p, x in kept if p.optional}
            )

        if self.shadowed:
            return arrays.follow(self.real, values, *args, **options)
        return self.stand_in(*args, **options)

    def _accepted(self, parameter: Parameter, x: Any) -> Any:
        try:
            return parameter.accept(x)
        except Unlisted:
            shown = repr(x) if isinstance(x, str | None) else "an argument of this type"
            refuse(f"calls {self.name} with {shown} for {parameter.name.rstrip('.')}")

    def __repr__(self) -> str:
        return self.name


ENTRIES: list[Entry] = []
#: What a followed candidate gets for each library object, by the object's id.
LIBRARY: dict[int, Any] = {}
#: The methods of arrays, and of NumPy's numbers, by name.
METHODS: dict[str, Entry] = {}


def entry(name: str, real: Any, signature: str, stand_in: Callable[..., Any], shadowed: bool = True) -> Entry:
    ENTRIES.append(Entry(name, real, _parameters(signature), stand_in, shadowed))
    return ENTRIES[-1]


def functions(
    module: Any, names: str, signature: str, stand_in: Callable[..., Any] | None = None, shadowed: bool = True
) -> None:
    """List a module's functions. With no stand-in, each is its own: it only moves its arguments about."""
    for name in names.split():
        if (real := getattr(module, name, None)) is not None:
            shown = f"{module.__name__}.{name}".removeprefix("builtins.")
            LIBRARY[id(real)] = entry(shown, real, signature, stand_in or real, shadowed)


def methods(
    names: str, signature: str, stand_in: Callable[..., Any] | None = None, shadowed: bool = True
) -> None:
    """List methods of arrays. The first parameter is the array."""
    for name in names.split():
        real = _method(name)
        METHODS[name] = entry(f"the method {name}", real, signature, stand_in or real, shadowed)


def _method(name: str) -> Callable[..., Any]:
    return lambda owner, /, *args, **options: getattr(owner, name)(*args, **options)


def both(names: str, signature: str, stand_in: Callable[..., Any] | None = None) -> None:
    """List NumPy's functions, and the methods of the same names and parameters."""
    functions(np, names, signature, stand_in)
    methods(" ".join(name for name in names.split() if hasattr(np.ndarray, name)), signature, stand_in)


def as_they_are(values: Iterable[Any]) -> None:
    """List code that works on any objects, through their operators alone."""
    LIBRARY.update({id(value): value for value in values})
