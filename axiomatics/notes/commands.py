"""A block's command, read by the command line's own parser."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

from axiomatics.core.errors import InputError, unknown_name
from axiomatics.reports.document import Report

#: The commands whose arguments, and the options whose values, name a candidate, an axiom or a theorem.
_NAMING = {"check", "atlas", "explore", "prove", "--axiom", "--candidate", "--measure", "--method"}


class CommandLine:
    """The commands that a note may use. The `note` command hands them over, as it lies in a higher layer."""

    def __init__(self, parsers: Mapping[str, Any], run: Callable[[Sequence[str]], Report | int]) -> None:
        self._parsers = {name: parser for name, parser in parsers.items() if name != "note"}
        self._run = run

    def seed_of(self, arguments: Sequence[str]) -> int | None:
        """The seed that the command will use, if it takes one. Bad usage is refused without running it."""
        name, *rest = arguments or [""]
        if name == "note":
            raise InputError("a note cannot build another note")
        if name not in self._parsers:
            raise unknown_name("command", name, self._parsers)
        if unfit := [word for word in rest if word in ("--help", "--json")]:
            raise InputError(f"{unfit[0]} has no place in a note, where a block becomes its result")
        try:
            return self._parsers[name].make_context(name, rest).params.get("seed")
        except Exception as error:
            if not hasattr(error, "format_message"):
                raise
            raise InputError(error.format_message()) from None

    def resolved(self, arguments: Sequence[str], references: Mapping[str, str]) -> list[str]:
        """The arguments with a reference for each name that the note defines. A column may share the name."""
        name, *rest = arguments
        valued = {
            option
            for parameter in self._parsers[name].params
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

    def report(self, arguments: Sequence[str], references: Mapping[str, str]) -> Report:
        """Run the command with its own cache off, or the note's could not see what a result rests on."""
        name, *rest = self.resolved(arguments, references)
        has_cache = any("--fresh" in parameter.opts for parameter in self._parsers[name].params)
        given = self._run([name, *["--fresh"] * has_cache, *rest])
        if isinstance(given, int):
            raise InputError("this command gave no report")
        return given
