"""The error for bad input, which the command line prints without a traceback."""

from collections.abc import Iterable
from difflib import get_close_matches
from typing import Any


class NoGeneralProof(Exception):
    """No proof for every n was found. The text is a clause that says why."""

    def __init__(self, reason: str, formula: tuple[Any, ...] = ()) -> None:
        super().__init__(reason)
        #: The lines of the formula that was read from the code, if one was.
        self.formula = formula


class InputError(ValueError):
    """Something the user gave cannot be used. The message names the cause."""


def unknown_name(what: str, name: str, known: Iterable[str], hint: str = "") -> InputError:
    """An error that suggests the nearest known name, or else gives the hint or all the names."""
    names = list(known)
    by_folded = {other.casefold(): other for other in names}
    nearest = get_close_matches(name.casefold(), by_folded, n=1, cutoff=0.5)
    if nearest:
        advice = f"Did you mean '{by_folded[nearest[0]]}'?"
    else:
        advice = hint or (f"Choose from: {', '.join(names)}." if names else "There is none.")
    return InputError(f"unknown {what} '{name}'. {advice}")
