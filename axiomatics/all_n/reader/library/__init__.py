"""What the reader knows of Python's built-ins, NumPy, SciPy and the standard library."""

import inspect
import itertools
import sys
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from types import FunctionType, ModuleType
from typing import Any

import numpy as np

from axiomatics.all_n.reader import building as b
from axiomatics.all_n.reader.containers import family
from axiomatics.all_n.reader.library import (
    aggregates,
    array_elements,
    array_reductions,
    array_shapes,
    condensed,
    counting,
    methods,
    numbers,
    sequences,
    stand_ins,
)
from axiomatics.all_n.reader.library.sequences import choices
from axiomatics.all_n.reader.library.table import RULES, STAND_INS, full_name, package_of
from axiomatics.all_n.reader.machine import Machine, name_of
from axiomatics.all_n.reader.values import (
    INT,
    Family,
    Fixed,
    Grid,
    NotUnderstood,
    Pack,
    PyType,
    Typed,
    Value,
    sequence,
)
from axiomatics.core.forms import Form

__all__ = [
    "as_input",
    "attribute",
    "call",
    "choices",
    "is_foreign",
    "is_product",
    "is_stand_in",
    "only_silences",
]

#: Importing these enters their functions in the table.
MODULES = (
    aggregates,
    array_elements,
    array_reductions,
    array_shapes,
    condensed,
    counting,
    methods,
    numbers,
    sequences,
    stand_ins,
)
#: An array's methods that do what NumPy's function of that name does.
_LIKE_FUNCTIONS = {
    *(
        "sum",
        "mean",
        "min",
        "max",
        "std",
        "var",
        "any",
        "all",
        "argmin",
        "argmax",
        "argsort",
        "copy",
        "ravel",
    ),
    *("dot", "nonzero", "cumsum", "clip", "round", "trace", "diagonal", "transpose"),
}
_LIBRARIES = {"numpy", "scipy", "sklearn", "pandas", "numba", *sys.stdlib_module_names}


@dataclass(frozen=True)
class _BoundRule:
    name: str
    rule: Callable[..., Value]
    receiver: Value


def call(m: Machine, code: Any, args: Sequence[Value], keywords: Mapping[str, Value]) -> Value | None:
    """The result of a function in the table, or None if it is not there."""
    if isinstance(code, _BoundRule):
        name, rule, args = code.name, code.rule, [code.receiver, *args]
    elif (found := full_name(code)) in STAND_INS:
        return m.call(Fixed(STAND_INS[found]), args, keywords)
    elif found:
        name, rule = found.removeprefix("builtins."), RULES[found]
    else:
        return None
    try:
        inspect.signature(rule).bind(m, *args, **keywords)
    except TypeError as error:
        raise NotUnderstood(f"calls {name} in a way that is not followed: {error}") from None
    return rule(m, *args, **keywords)


def attribute(m: Machine, owner: Value, name: str) -> Value:
    if isinstance(owner, Fixed):
        thing = owner.object
        if type(thing) is ModuleType and hasattr(thing, name) and _steady(thing, name):
            return m.lift(getattr(thing, name))
        if thing is sys.float_info and name in ("epsilon", "min", "max"):
            return m.lift(getattr(thing, name))
        if isinstance(thing, np.ufunc) and name in ("outer", "at"):
            return Fixed(
                _BoundRule(name, array_elements.outer if name == "outer" else counting.add_at, owner)
            )
        if isinstance(thing, np.finfo) and name in ("eps", "tiny", "max"):
            return m.lift(float(getattr(thing, name)))
        if thing is itertools.chain and name == "from_iterable":
            return Fixed(_BoundRule(name, lambda m, _, lists: sequences.chained(m, lists), owner))
        raise NotUnderstood(f"uses {name} of {name_of(thing)}, which is not followed")
    kind = family(m, owner)
    if kind is Family.ARRAY and name in ("shape", "size", "ndim"):
        shape = Grid.of(m.content(owner)).shape
        if name == "shape":
            return Pack(tuple(Typed(size, INT) for size in shape))
        return Typed(b.number(len(shape)) if name == "ndim" else array_shapes.size_of(shape), INT)
    if kind is Family.ARRAY and name == "T":
        return m.call(Fixed(np.transpose), [owner])
    if kind is Family.ARRAY and name in _LIKE_FUNCTIONS:
        function = Fixed(getattr(np, name))
        return Fixed(_BoundRule(name, lambda m, *args, **keywords: m.call(function, args, keywords), owner))
    if kind is Family.PARTITION and name == "clusters":
        return m.new(sequence(m.content(owner).formula, PyType(Family.LIST, (INT,))))
    if rule := RULES.get(f"{kind}:{name}".replace(Family.GROUPS, Family.DICT)):
        return Fixed(_BoundRule(name, rule, owner))
    raise NotUnderstood(f"uses {name} of a {kind}, which is not followed")


def _steady(module: ModuleType, name: str) -> bool:
    """Whether the attribute is one that does not change between runs, as those of `sys` may."""
    return module.__name__ not in ("sys", "os", "time") or name in ("maxsize", "float_info")


def as_input(m: Machine, value: Value, form: Form) -> Value:
    """What a decorated function makes of an argument when other code calls it."""
    if form is Form.CLUSTERS:
        return value
    return m.call(Fixed(np.asarray), [value], {} if form is Form.LABELS else {"dtype": Fixed(float)})


def is_foreign(function: FunctionType) -> bool:
    """Whether it is a library's, and so is followed by the table or not at all."""
    return package_of(function) in _LIBRARIES


def is_stand_in(function: FunctionType) -> bool:
    return function.__globals__ is vars(stand_ins)


def is_product(function: Value) -> bool:
    return isinstance(function, Fixed) and function.object is itertools.product


def only_silences(manager: Value) -> bool:
    return isinstance(manager, Fixed) and manager.object is numbers.SILENCE
