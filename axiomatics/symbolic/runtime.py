"""The hooks that rewritten code calls."""

import sys
from collections import Counter, OrderedDict, defaultdict, deque
from collections.abc import Callable
from fractions import Fraction
from functools import partial
from types import ModuleType
from typing import Any

import numpy as np

from axiomatics.core.partitions import Partition
from axiomatics.expressions import graph
from axiomatics.symbolic import arrays, early_exit, ordering, paths, scalars
from axiomatics.symbolic.anonymous import AnonymousMatrix, AnonymousPoint
from axiomatics.symbolic.joining import join
from axiomatics.symbolic.library import LIBRARY, MODULE, UFUNCS
from axiomatics.symbolic.paths import NeedsFork, NotFollowed, refuse
from axiomatics.symbolic.values import Real, Symbolic, Truth, lift, number

_CONTAINERS = {list, tuple, dict, set, frozenset, range, deque, defaultdict, Counter, OrderedDict}
_OPEN = _CONTAINERS | {int, str, ordering.LazyList, Partition}
_PLAIN = {int, bool, float, str, Fraction, Real, Truth, type(None), list, tuple, dict, range, np.ndarray}
_PLAIN |= {AnonymousMatrix, AnonymousPoint}
_PURE_FUNCTIONS = (ordering.minimum, ordering.maximum, abs, len)


class Hooks:
    divisor = staticmethod(arrays.divisor)
    power = staticmethod(arrays.power)
    identical = staticmethod(scalars.identical)
    sort = staticmethod(ordering.sort)
    until_idle = staticmethod(early_exit.until_idle)
    spellable = staticmethod(scalars.spellable)

    def __init__(self, admit: Callable[[Any], Any]) -> None:
        self._admit = admit

    def admit(self, value: Any) -> Any:
        try:
            return self._admit(value)
        except NotFollowed as failure:
            refuse(str(failure), failure.erratic)

    def attribute(self, owner: Any, name: str) -> Any:
        kind = type(owner)
        if kind in _OPEN:
            if name == "sort" and kind in (list, ordering.LazyList):
                return partial(ordering.sort_in_place, owner)
            if not name.startswith(("_", "format")):
                return getattr(owner, name)
        elif kind is ModuleType:
            return self.admit(getattr(owner, name))
        elif isinstance(owner, np.ndarray | np.generic):
            if name in ("shape", "size", "ndim", "T", "flat"):
                return getattr(owner, name)
            if name in arrays.METHOD_STAND_INS:
                return partial(arrays.METHOD_STAND_INS[name], owner)
            if name in arrays.PASSED_THROUGH:
                return arrays.passed_through(getattr(owner, name))
        elif name == "outer" and id(owner) in UFUNCS:
            return partial(arrays.outer, owner)
        elif kind is AnonymousMatrix and name == "shape":
            return owner.shape
        elif isinstance(owner, Symbolic | Fraction):
            if name == "item":
                return lambda: owner
            refuse(f"asks a distance for its attribute {name}")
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
    def exponent(value: Any) -> Any:
        if type(value) is not int or value < 0:
            refuse("uses **= with an exponent that is not a whole number")
        return value

    @staticmethod
    def modulo(x: Any, y: Any) -> Any:
        return x % (scalars.spellable(y) if isinstance(x, str | bytes) else y)

    @staticmethod
    def invert(value: Any) -> Any:
        if isinstance(value, Truth | bool):
            refuse("applies ~ to a comparison, which Python and NumPy do differently")
        return ~value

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
            # ZeroDivisionError is not let through: NumPy's floats divide by zero without raising it.
            empty = isinstance(error, ValueError) and "empty" in str(error)
            if not (empty or isinstance(error, KeyError | StopIteration)):
                refuse(f"catches an exception ({type(error).__name__})")
            error = error.__context__  # A `finally` block can raise one exception in place of another.

    @staticmethod
    def plain(value: Any) -> Any:
        """A value read ahead of the branch's condition: its operators must have no side effects."""
        ahead = paths.current.looking_ahead
        if ahead and not (type(value) in _PLAIN or isinstance(value, np.generic) or value in _PURE_FUNCTIONS):
            raise NeedsFork
        return value

    @staticmethod
    def merged(test: Any, then: Callable[[], Any], otherwise: Callable[[], Any], counts: bool) -> Any:
        """The values of both branches as one, or None if the run must fork."""
        run = paths.current
        if type(test) is not Truth or not run.merging:
            return None
        run.note_branch(test.node)
        before, run.looking_ahead = run.looking_ahead, True
        try:
            return _merge(test.node, then(), otherwise(), counts)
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
    if not kinds <= {Real, Fraction, int} or (kinds == {int} and not counts and x != y):
        raise NeedsFork
    a, b = lift(x), lift(y)
    assert a is not None and b is not None
    return x if a is b else number(join([test, graph.negate(test)], [a, b]))
