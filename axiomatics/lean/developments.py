"""A statement with its proof, as the text of a Lean file."""

import re
import textwrap
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from axiomatics.core.verdicts import FORMAT

#: How each file that an export writes begins, in the comment syntax of its language.
MARK = "Written by Axiomatics"
_WIDTH = 110


class NotExportable(Exception):
    """There is no Lean proof for this. The message is a clause that says why."""


@dataclass(frozen=True)
class Development:
    #: The modules of `library/Lemmas` that the proof uses.
    imports: tuple[str, ...]
    #: The definitions that the statement uses.
    definitions: tuple[str, ...]
    statement: str
    #: What else the proof uses.
    lemmas: tuple[str, ...]
    proof: str

    def text(self, module: str, summary: str) -> str:
        """The file. All that has to be read comes first."""
        printable = "".join(c if c.isprintable() else " " for c in summary)
        head = [
            f"-- {MARK}, format {FORMAT}.",
            *(f"-- {line}" for line in textwrap.wrap(printable, _WIDTH - 3)),
            *(f"import Lemmas.{name}" for name in self.imports),
            "set_option autoImplicit false",
            "set_option linter.all false",
            f"namespace {module}",
            "open Axiomatics",
        ]
        parts = [
            "\n".join(head),
            *self.definitions,
            f"def statement : Prop :=\n{indented(self.statement)}",
            "/-! The rest is the proof, which need not be read. -/\n"
            "set_option maxHeartbeats 0\nset_option maxRecDepth 100000",
            *self.lemmas,
            f"theorem proved : statement := by\n{indented(self.proof)}",
            "#print axioms proved",
        ]
        return "\n\n".join(parts) + "\n"


def indented(text: str, by: int = 2) -> str:
    return textwrap.indent(text, " " * by)


def applied(head: str, *arguments: str) -> str:
    """A function and its arguments, on one line if that is short."""
    if not arguments:
        return head
    line = " ".join([head, *map(atom, arguments)])
    if len(line) <= _WIDTH - 20 and "\n" not in line:
        return line
    return "\n".join([head, *(indented(atom(argument)) for argument in arguments)])


def function(binders: Iterable[str], body: str) -> str:
    start = f"fun {' '.join(binders)} =>"
    return f"{start}\n{indented(body)}" if "\n" in body else f"{start} {body}"


def pattern(names: Sequence[str]) -> str:
    """What takes a conjunction or a tuple apart into these names."""
    return f"⟨{', '.join(names)}⟩" if names[1:] else names[0]


def atom(text: str) -> str:
    """The text, in brackets unless it is a name or has them already."""
    if re.fullmatch(r"[\w.']+", text):
        return text
    depth = 0
    for place, bracket in enumerate(text, 1):
        depth += (bracket in "([⟨") - (bracket in ")]⟩")
        if not depth:
            if place == len(text) > 1:
                return text
            break
    return "(" + text.replace("\n", "\n ") + ")"
