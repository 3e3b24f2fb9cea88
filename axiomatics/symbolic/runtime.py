"""The hooks that rewritten code calls."""

import statistics
import sys
from collections import Counter, OrderedDict, defaultdict, deque
from collections.abc import Callable
from functools import partial
from types import FunctionType, ModuleType, SimpleNamespace
from typing import Any

import numpy as np

from axiomatics.core.partitions import Partition
from axiomatics.expressions import graph
from axiomatics.expressions.exact import Unsure
from axiomatics.symbolic import early_exit, ordering, paths
from axiomatics.symbolic.anonymous import AnonymousMatrix, AnonymousPoint
from axiomatics.symbolic.arrays import Array
from axiomatics.symbolic.joining import join
from axiomatics.symbolic.library import BUILTINS, standard
from axiomatics.symbolic.library.table import LIBRARY, METHODS, DataType, Entry, Flat, Followed
from axiomatics.symbolic.number_types import NUMPY
from axiomatics.symbolic.paths import MODULE, NeedsFork, NotFollowed, refuse
from axiomatics.symbolic.values import Real, Symbolic, Truth, lift, made, number, operand

_CONTAINERS = {list, dict, set, deque, defaultdict, Counter, OrderedDict, ordering.LazyList}
_OPEN = _CONTAINERS | {tuple, frozenset, range, int, str, Partition, type({}.keys()), type({}.items())}
_PLAIN = {int, bool, np.int64, np.int32, np.bool_, str, Real, Truth, type(None), list, tuple, dict, range}
_PLAIN |= {Array, AnonymousMatrix, AnonymousPoint}
_PURE_FUNCTIONS = {id(BUILTINS[name]) for name in ("min", "max", "abs", "len")}
#: The exact copy raises these exactly where the real run does.
_FAITHFUL = (KeyError, StopIteration, ZeroDivisionError, statistics.StatisticsError)
_OF_ARRAYS: dict[str, Callable[[Array], Any]] = {
    "shape": lambda a: a.shape,
    "size": lambda a: a.data.size,
    "ndim": lambda a: a.data.ndim,
    "T": lambda a: Array(a.data.T, a.dtype),
    "flat": Flat,
    "dtype": lambda a: DataType(a.dtype),
}


class Hooks:
    divide = staticmethod(standard.divide)
    power = staticmethod(standard.power)
    sort = staticmethod(ordering.sort)
    until_idle = staticmethod(early_exit.until_idle)
    spellable = staticmethod(standard.spellable)

    def __init__(self, admit: Callable[[Any], Any]) -> None:
        self._admit = admit

    def admit(self, value: Any) -> Any:
        try:
            return self._admit(value)
        except NotFollowed as failure:
            refuse(str(failure), failure.erratic, failure.site)

    def attribute(self, owner: Any, name: str) -> Any:
        kind = type(owner)
        if kind in _OPEN:
            if name == "sort" and kind in (list, ordering.LazyList):
                return partial(ordering.sort_in_place, owner)
            if not name.startswith(("_", "format")):
                return getattr(owner, name)
        elif kind is ModuleType:
            return self.admit(getattr(owner, name))
        elif kind is Array and name in _OF_ARRAYS:
            return _OF_ARRAYS[name](owner)
        elif kind is Array or (operand(owner) and not number(owner)[1] & ~NUMPY):
            if name in METHODS:
                return partial(METHODS[name], owner)
            refuse(f"uses the attribute {name} of an array or a NumPy number")
        elif isinstance(owner, Symbolic):
            refuse(f"asks a number for its attribute {name}")
        elif kind is Entry:
            return owner.members.get(name) or refuse(f"uses {owner.name}.{name}")
        elif isinstance(owner, Followed | SimpleNamespace):
            if name in (owner.attributes if isinstance(owner, Followed) else vars(owner)):
                return getattr(owner, name)
        elif kind is AnonymousMatrix and name == "shape":
            return owner.shape
        elif isinstance(owner, type):
            listed = id(owner) in LIBRARY and owner.__module__ != "numpy"
            if owner.__module__ == MODULE or (listed and not name.startswith(("_", "format"))):
                return getattr(owner, name)
        elif kind.__module__ == MODULE or isinstance(owner, tuple):
            return getattr(owner, name)
        refuse(f"uses the attribute {name} of a {kind.__name__}")

    @staticmethod
    def own(owner: Any) -> Any:
        """An object whose attribute is set. Only the run's own objects vanish when it ends."""
        if type(owner).__module__ != MODULE:
            refuse("keeps hidden state in an attribute", erratic=True)
        return owner

    @staticmethod
    def addend(value: Any) -> Any:
        """The right side of a `+=`. Given a lazy list, Python would make a new list and leave the old."""
        return list(value) if type(value) is ordering.LazyList else value

    @staticmethod
    def exactly(value: Any) -> Any:
        """The right side of a `/=` or a `**=`. Two plain integers would give a rounded float."""
        return Real(*found) if not isinstance(value, Symbolic) and (found := operand(value)) else value

    @staticmethod
    def modulo(x: Any, y: Any) -> Any:
        return x % (standard.spellable(y) if isinstance(x, str | bytes) else y)

    @staticmethod
    def identical(x: Any, y: Any) -> bool:
        """Whether two numbers, tuples or arrays are one object is an accident that the copy lacks."""
        kinds = {type(x), type(y)}
        own = any(kind.__module__ == MODULE and not issubclass(kind, tuple) for kind in kinds)
        lasting = own or kinds & (_CONTAINERS | {type(None), FunctionType, type})
        if not (lasting or (bool in kinds and not kinds & {Truth, Real})):
            refuse("asks for the identity of a value with `is`")
        return x is y

    @staticmethod
    def context(manager: Any) -> Any:
        if not isinstance(manager, np.errstate):
            refuse("uses a `with` block, which can hide an exception")
        return manager

    @staticmethod
    def caught() -> None:
        """Most exceptions could have come from a symbol where a number would have worked."""
        error = sys.exception()
        while error is not None and error is not paths.current.handled:
            if isinstance(error, Unsure):
                raise error
            empty = isinstance(error, ValueError) and ("empty" in str(error) or "zero-size" in str(error))
            if not (empty or isinstance(error, _FAITHFUL)):
                refuse(f"catches an exception ({type(error).__name__})")
            error = error.__context__  # A `finally` block can raise one exception in place of another.

    @staticmethod
    def plain(value: Any) -> Any:
        """A value read ahead of the branch's condition: its operators must have no side effects."""
        if paths.current.looking_ahead and not (type(value) in _PLAIN or id(value) in _PURE_FUNCTIONS):
            raise NeedsFork
        if paths.current.looking_ahead and type(value) is Array and not value.shape:
            raise NeedsFork  # `+=` changes it in place, though `+` gives a number.
        return value

    @staticmethod
    def merged(test: Any, then: Callable[[], Any], otherwise: Callable[[], Any], counts: bool) -> Any:
        """The values of both branches as one, or None if the run must fork."""
        run = paths.current
        if type(test) is not Truth or not run.merging:
            return None
        before, run.looking_ahead = run.looking_ahead, True
        try:
            return _merge(test.value, then(), otherwise(), counts)
        except Exception:
            return None
        finally:
            run.looking_ahead = before

    def either(self, test: Any, then: Callable[[], Any], otherwise: Callable[[], Any]) -> Any:
        both = self.merged(test, then, otherwise, True) if type(test) is Truth else None
        if both is not None:
            return both
        return then() if test else otherwise()


def _merge(test: graph.Node, x: Any, y: Any, counts: bool) -> Any:
    if type(x) is type(y) is tuple and len(x) == len(y):
        return tuple(_merge(test, a, b, counts) for a, b in zip(x, y))
    kinds = {type(x), type(y)}
    # Two different integers are most likely indices, unless they are counts.
    if not kinds <= {Real, int, np.int64} or (Real not in kinds and not counts and x != y):
        raise NeedsFork
    a, b = lift(x), lift(y)
    if a is None or b is None:
        raise NeedsFork
    return made(a if a is b else join([test, graph.negate(test)], [a, b]), number(x)[1] | number(y)[1])
