"""What the reader knows of a Python value: its type, and a formula for it."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from enum import StrEnum
from functools import cache, cached_property, reduce
from itertools import count as counter
from typing import Any

from axiomatics.all_n.reader.building import at, count, get, mapped, tupled, upto
from axiomatics.derivations.formula import NONE, Formula, Head

#: Scopes and mutable objects are numbered as they are made, which tells a loop's own from those it found.
serials = counter()


class NotUnderstood(Exception):
    """The reader does not fully understand the code. The text completes "it ..."."""


class Family(StrEnum):
    NOTHING = "nothing"  # Of the elements of an empty list, and of None.
    BOOL = "truth value"
    INT = "whole number"
    FLOAT = "float"
    NUMBER = "number"  # An int or a float.
    RECORD = "tuple of fixed length"
    TUPLE = "tuple"
    LIST = "list"
    RANGE = "range"
    ITERATOR = "iterator"
    VIEW = "view of a dictionary"
    SET = "set"
    ARRAY = "array"
    DICT = "dictionary"  # Its formula lists each (key, value) that was set, in order.
    GROUPS = "dictionary of lists"  # Its formula lists each (key, list) that was added, in order.
    COUNTER = "counter"  # Its formula lists what was counted. It cannot be changed.
    PARTITION = "partition"


NUMERIC = (Family.NOTHING, Family.INT, Family.FLOAT, Family.NUMBER)
MUTABLE = (Family.LIST, Family.ITERATOR, Family.VIEW, Family.SET, Family.ARRAY, Family.DICT, Family.GROUPS)


@dataclass(frozen=True)
class PyType:
    family: Family
    parts: tuple["PyType", ...] = ()
    ndim: int = 0
    #: Whether it may be NumPy's own integer, which overflows, or its truth value, for which + means "or".
    numpy: bool = False
    #: Whether it may be None.
    optional: bool = False
    #: Whether it is one of the very lists that the candidate was given as clusters, and not a copy.
    given: bool = False

    @property
    def scalar(self) -> bool:
        return self.family in NUMERIC or self.family is Family.BOOL

    @property
    def discrete(self) -> bool:
        """Whether Python's == and hashing are plain equality on it. They are not on NaN or on arrays."""
        plain = (Family.NOTHING, Family.INT, Family.RECORD, Family.TUPLE, Family.LIST)
        return self.family in plain and all(part.discrete for part in self.parts)


NOTHING, BOOL, INT, FLOAT = map(PyType, (Family.NOTHING, Family.BOOL, Family.INT, Family.FLOAT))
NUMPY_BOOL, NUMPY_INT = replace(BOOL, numpy=True), replace(INT, numpy=True)


def union(*types: PyType) -> PyType:
    return reduce(_union, types, NOTHING)


def _union(a: PyType, b: PyType) -> PyType:
    optional, families = a.optional or b.optional, {a.family, b.family}
    if optional and Family.BOOL in families:
        raise NotUnderstood("has a value that may be a truth value or None")
    if Family.NOTHING in families:
        return replace(b if a.family is Family.NOTHING else a, optional=optional)
    if families == {Family.DICT, Family.GROUPS} and NOTHING in (a.parts[0], b.parts[0]):
        return replace(b if a.parts[0] == NOTHING else a, optional=optional)
    if len(families) > 1 and families <= set(NUMERIC):
        return PyType(Family.NUMBER, numpy=a.numpy or b.numpy, optional=optional)
    if (a.family, a.ndim, len(a.parts)) != (b.family, b.ndim, len(b.parts)):
        raise NotUnderstood(f"has a value that may be of two types, {a.family} and {b.family}")
    parts = tuple(map(_union, a.parts, b.parts))
    return PyType(a.family, parts, a.ndim, a.numpy or b.numpy, optional, a.given and b.given)


def in_array(element: PyType) -> PyType:
    """The type that a value has once NumPy holds it."""
    if not element.scalar or element.optional:
        raise NotUnderstood("puts something other than numbers in an array")
    return FLOAT if element.family in (Family.FLOAT, Family.NOTHING) else PyType(element.family, numpy=True)


@dataclass(frozen=True)
class Typed:
    """A value as it is at one moment."""

    formula: Formula
    type: PyType

    @property
    def element(self) -> PyType:
        return self.type.parts[0]


def sequence(items: Formula, element: PyType, family: Family = Family.LIST) -> Typed:
    return Typed(items, PyType(family, (element,)))


NO_VALUE = Typed(NONE, replace(NOTHING, optional=True))


class Grid:
    """An array as it is at one moment: its shape, and the element at any positions."""

    def __init__(self, shape: tuple[Formula, ...], cell: Callable[..., Formula], element: PyType) -> None:
        self.shape, self.cell, self.element = shape, cache(cell), in_array(element)
        self.type = PyType(Family.ARRAY, (self.element,), len(shape))
        #: For a result of `pdist`, the matrix that it condenses.
        self.square: Grid | None = None

    @classmethod
    def of(cls, content: "Content") -> "Grid":
        """The array that `formula` stands for."""
        if isinstance(content, Grid):
            return content
        f, ndim = content.formula, content.type.ndim
        if ndim <= 1:
            row = cls((count(f),), lambda p: at(f, p), content.element)
            row.formula = f
            return row
        shape = tuple(get(f, 1 + axis) for axis in range(ndim))
        return cls(shape, lambda *places: reduce(at, places, get(f, 0)), content.element)

    @cached_property
    def formula(self) -> Formula:
        """Nested lists. With two axes or more the shape stands beside them, as they may be empty."""
        nested = nested_lists(self.shape, self.cell)
        return nested if len(self.shape) == 1 else tupled(nested, *self.shape)


def nested_lists(shape: tuple[Formula, ...], cell: Callable[..., Formula], *places: Formula) -> Formula:
    if len(places) == len(shape):
        return cell(*places)
    return mapped(upto(shape[len(places)]), lambda p: nested_lists(shape, cell, *places, p))


Content = Typed | Grid


@dataclass(eq=False)
class Mutable:
    """A list, array, dictionary, set or iterator. Two names for one object hold one of these."""

    initial: Content
    #: Why it may not be changed: the reader has lost track of who else sees it.
    frozen: str = ""
    #: For a view or an iterator, what it reads from, as that was when it was made.
    sources: Mapping[Any, Any] = field(default_factory=dict)
    #: Whether the lists inside it are distinct objects that nothing else has got hold of.
    owns: bool = False
    serial: int = field(default_factory=serials.__next__)


@dataclass(frozen=True)
class Pack:
    """A tuple of known length."""

    items: tuple["Value", ...]


@dataclass(frozen=True, eq=False)
class Fixed:
    """An object that does not depend on the input, such as a function, a module or a text."""

    object: Any


@dataclass(frozen=True)
class Spoilt:
    """What a variable holds when the reader cannot say. The reason completes "it ..."."""

    reason: str


Value = Typed | Mutable | Pack | Fixed


def constant(value: Value) -> Any:
    """The Python value of an argument that must not depend on the input, such as an axis."""
    if isinstance(value, Fixed | Pack):
        return value.object if isinstance(value, Fixed) else tuple(map(constant, value.items))
    if isinstance(value, Typed) and value.formula.op is Head.NUMBER:
        return int(value.formula.value) if value.type.family is Family.INT else value.formula.value
    if isinstance(value, Typed) and value.formula.op in _CONSTANTS:
        return _CONSTANTS[value.formula.op]
    raise NotUnderstood("computes an option from its input")


_CONSTANTS = {Head.TRUE: True, Head.FALSE: False, Head.NONE: None}
