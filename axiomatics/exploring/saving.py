"""Found proofs, saved as scripts that run from any folder."""

import os
from collections.abc import Mapping, Sequence
from pathlib import Path

from axiomatics.axioms.language import Axiom
from axiomatics.core.errors import InputError
from axiomatics.exploring.question import Question
from axiomatics.exploring.refuting import Refutation
from axiomatics.exploring.scripts import HEADER, script_text
from axiomatics.system.files import check_outputs, file_stem, read_text, write_atomically


def listed(axioms: Sequence[Axiom]) -> str:
    *names, last = [axiom.name for axiom in axioms]
    return f"{', '.join(names)} and {last}" if names else last


def statement(core: Sequence[Axiom], question: Question) -> str:
    return f"On {question.n} points, no {question.subject} satisfies {listed(core)}."


def script_name(core: Sequence[Axiom], question: Question) -> str:
    return file_stem("--".join([*(axiom.name for axiom in core), f"n{question.n}"])) + ".py"


def check_target(path: Path) -> None:
    """A script replaces only one that was saved the same way, and never Python that the user wrote."""
    check_outputs([path])
    if path.exists() and not read_text(path).startswith(HEADER):
        raise InputError(f"cannot save to {path}: explore did not write that file, and would overwrite it")


def save_script(
    path: Path, core: Sequence[Axiom], found: Refutation, question: Question, typed: Mapping[Axiom, str]
) -> None:
    """`typed` says how the user named each axiom that is not built in."""

    def reference(axiom: Axiom) -> str:
        place, _, name = typed.get(axiom, axiom.name).rpartition(":")
        if place.endswith(".py"):
            place = os.path.relpath(Path(place).resolve(), path.resolve().parent)
        return f"{place}:{name}" if place else axiom.name

    references = list(map(reference, core))
    references += [f"{Question.__module__}:defined_somewhere"] * found.needs_a_score
    check_target(path)
    write_atomically(path, script_text(found.lines, references, statement(core, question), question))
