"""A block's command, read by the command line's own parser."""

from collections.abc import Mapping, Sequence
from functools import cache
from typing import Any

import typer

from axiomatics.cli.app import app
from axiomatics.core.errors import InputError, unknown_name

#: The commands whose arguments, and the options whose values, name a candidate or an axiom.
_NAMING = {"check", "atlas", "explore", "--axiom", "--candidate", "--measure", "--method"}


@cache
def _commands() -> dict[str, Any]:
    group: Any = typer.main.get_command(app)
    return {name: command for name, command in group.commands.items() if name != "note"}


def seed_of(arguments: Sequence[str]) -> int | None:
    """The seed that the command will use, if it takes one. Bad usage is refused without running it."""
    name, *rest = arguments or [""]
    if name == "note":
        raise InputError("a note cannot build another note")
    if name not in _commands():
        raise unknown_name("command", name, _commands())
    if unfit := [word for word in rest if word in ("--help", "--json")]:
        raise InputError(f"{unfit[0]} has no place in a note, where a block becomes its result")
    try:
        return _commands()[name].make_context(name, rest).params.get("seed")
    except Exception as error:
        if not hasattr(error, "format_message"):
            raise
        raise InputError(error.format_message()) from None


def resolved(arguments: Sequence[str], references: Mapping[str, str]) -> list[str]:
    """The arguments with a reference for each name that the note defines. A column may share the name."""
    name, *rest = arguments
    valued = {
        option
        for parameter in _commands()[name].params
        if parameter.param_type_name == "option" and not parameter.is_flag
        for option in parameter.opts
    }
    words, owner = [name], name
    for word in rest:
        option, equals, value = word.partition("=")
        if owner == name and equals and option in _NAMING:
            word = f"{option}={references.get(value, value)}"
        words.append(references.get(word, word) if owner in _NAMING else word)
        owner = word if owner == name and word in valued else name
    return words


def uncached(arguments: Sequence[str]) -> list[str]:
    """The arguments with the command's own cache off, or the note's could not see what a result rests on."""
    has_cache = any("--fresh" in parameter.opts for parameter in _commands()[arguments[0]].params)
    return [arguments[0], *["--fresh"] * has_cache, *arguments[1:]]
