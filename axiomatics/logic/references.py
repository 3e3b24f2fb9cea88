"""Axioms and candidates named as on the command line, from a proof script or for `explore`."""

import inspect
from collections.abc import Iterable
from pathlib import Path

from axiomatics.axioms.language import Axiom
from axiomatics.axioms.registry import BUILT_IN, look_up_axiom
from axiomatics.core.candidates import Candidate, Kind
from axiomatics.system.loading import load_reference


def caller() -> tuple[Path, int]:
    """The innermost file and line on the stack that belong to a script."""
    frame = inspect.currentframe()
    while frame and frame.f_back and Path(frame.f_code.co_filename).parent == Path(__file__).parent:
        frame = frame.f_back
    return (Path(frame.f_code.co_filename), frame.f_lineno) if frame else (Path(), 0)


def _beside_script(reference: str) -> str:
    """A script must run from any folder, so a file beside it comes before one in the current folder."""
    place, _, name = reference.rpartition(":")
    beside = caller()[0].parent / place
    return f"{beside}:{name}" if place.endswith(".py") and beside.is_file() else reference


def kind_of(references: Iterable[str | Axiom]) -> Kind:
    """The kind that the axioms are about. A built-in name that several kinds have stands for the first."""
    kinds = [Kind.FUNCTION]
    for reference in references:
        found = load_reference(reference) if isinstance(reference, str) and ":" in reference else reference
        name = found.strip().lower().replace("_", "-") if isinstance(found, str) else None
        kinds += [found.kind] if isinstance(found, Axiom) else [x for x in Kind if name in BUILT_IN[x]][:1]
    return max(kinds, key=list(Kind).index)


def named_axiom(reference: str | Axiom, kind: Kind | str | None = None) -> Axiom:
    """The axiom with a built-in name, or at `file.py:name` or `module:name`."""
    located = _beside_script(reference) if isinstance(reference, str) else reference
    return look_up_axiom(located, Kind(kind) if kind else kind_of([located]))


def named_candidate(reference: str | Candidate) -> Candidate:
    from axiomatics.catalog import find_candidate

    return find_candidate(_beside_script(reference) if isinstance(reference, str) else reference)


def borrows_a_name(candidate: Candidate) -> bool:
    """Whether it has the name of a catalogue entry, and differs from it in more than its parameters."""
    from axiomatics.catalog import CATALOG

    entry = CATALOG.get(candidate.name, candidate)
    traits = ("function", "better", "takes", "noise", "where_defined")
    return any(getattr(entry, trait) != getattr(candidate, trait) for trait in traits)
