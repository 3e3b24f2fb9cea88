"""Macros that an author defines in one formula and uses in later ones."""

import re

from axiomatics.core.errors import InputError

_OPENING = re.compile(
    r"\\(newcommand|renewcommand|DeclareMathOperator)(\*?)\s*\{?(\\[A-Za-z]+)\}?\s*(\[\d\])?\s*(?=\{)"
)


def split_definitions(tex: str) -> tuple[str, str]:
    """The definitions that a formula starts with, and the rest of it."""
    definitions, rest = "", tex.strip()
    while opening := _OPENING.match(rest):
        command, star, name, arity = opening.groups("")
        end = _end_of_group(rest, opening.end())
        body, rest = rest[opening.end() : end], rest[end:].lstrip()
        if command == "DeclareMathOperator":  # LaTeX allows this one only in the preamble.
            command, body = "newcommand", rf"{{\operatorname{star}{body}}}"
        definitions += f"\\{command}{{{name}}}{arity}{body}\n"
    return definitions, rest


def _end_of_group(tex: str, start: int) -> int:
    depth = 0
    for token in re.compile(r"\\.|[{}]").finditer(tex, start):
        depth += {"{": 1, "}": -1}.get(token[0], 0)
        if depth == 0:
            return token.end()
    raise InputError(f"the braces do not match in the formula {' '.join(tex.split())}")
