"""The table of the library functions that the reader follows. Any other is refused."""

import sys
from collections.abc import Callable
from types import FunctionType
from typing import Any, TypeVar

Entry = TypeVar("Entry", bound=Callable[..., Any])

#: By full name, a rule that is given the machine and then the arguments as values.
RULES: dict[str, Callable[..., Any]] = {}
#: By full name, a definition in plain Python, which is read in the function's place.
STAND_INS: dict[str, Callable[..., Any]] = {}


def rule(*names: str) -> Callable[[Entry], Entry]:
    return lambda entry: _entered(RULES, names, entry)


def stands_for(*names: str) -> Callable[[Entry], Entry]:
    return lambda entry: _entered(STAND_INS, names, entry)


def _entered(table: dict[str, Callable[..., Any]], names: tuple[str, ...], entry: Entry) -> Entry:
    table.update(dict.fromkeys(names, entry))
    return entry


def full_name(code: Any) -> str | None:
    """The name under which the table lists this very object."""
    own = getattr(code, "__name__", None)
    for name in (*RULES, *STAND_INS):
        module, _, attribute = name.rpartition(".")
        if own == attribute and getattr(sys.modules.get(module), attribute, None) is code:
            # A function that someone has put in the library's place is read like any other.
            patched = type(code) is FunctionType and package_of(code) != module.partition(".")[0]
            return None if patched else name
    return None


def package_of(function: FunctionType) -> str:
    return str(function.__globals__.get("__name__")).partition(".")[0]
