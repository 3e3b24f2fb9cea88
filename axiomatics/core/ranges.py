"""Ranges of a parameter, as in `--param k=2..4` or `params={"k": range(2, 5)}`."""

import re
from collections.abc import Iterable, Mapping, Sequence
from itertools import product
from math import prod
from typing import Any

from axiomatics.core.errors import InputError

MOST_SETTINGS = 100


def values_of(name: str, value: Any, default: Any = None) -> Sequence[Any] | None:
    """The values that a setting stands for, or None if it is one value.

    A parameter whose default is text or a collection takes `2..4` or a range as its one value.
    """
    if isinstance(default, Iterable) and name != "k":
        return None
    if isinstance(value, str) and ".." in value and re.fullmatch(r"[-+\d\s./]+", value):
        ends = re.fullmatch(r"\s*([-+]?\d{1,18})\s*\.\.\s*([-+]?\d{1,18})\s*", value)
        if not ends:
            raise InputError(f"a range of {name} runs between whole numbers, as in 2..4, not '{value}'")
        value = range(int(ends[1]), int(ends[2]) + 1)
    if not (isinstance(value, range) or (name == "k" and isinstance(value, list | tuple))):
        return None
    if not value:
        raise InputError(f"the range of {name} is empty: put the smaller number first")
    return value


def settings(params: Mapping[str, Any], defaults: Mapping[str, Any]) -> list[dict[str, Any]]:
    """Each combination of the values of these parameters."""
    choices = [values_of(name, value, defaults.get(name)) or [value] for name, value in params.items()]
    if prod(map(len, choices)) > MOST_SETTINGS:
        raise InputError(f"the ranges of the parameters give more than the limit of {MOST_SETTINGS} settings")
    return [dict(zip(params, values)) for values in product(*choices)]
