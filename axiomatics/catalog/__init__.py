"""Published clustering functions, quality measures and comparison indices, and combinators that make more."""

from axiomatics.catalog import centroids, comparisons, functions, measures
from axiomatics.catalog.combinators import max_over_subsets, mean_over_subsets, min_over_subsets, normalized
from axiomatics.core.candidates import Candidate
from axiomatics.core.errors import InputError, unknown_name
from axiomatics.core.forms import Stated
from axiomatics.core.undecorated import as_candidate
from axiomatics.system.loading import IMPORT_LIMIT, load_reference

__all__ = [
    "CATALOG", "find_candidate", "max_over_subsets", "mean_over_subsets", "min_over_subsets", "normalized",
]  # fmt: skip

CATALOG = {
    entry.name: entry
    for entry in (
        *vars(functions).values(),
        *vars(measures).values(),
        *measures.GENERALIZED_DUNN,
        *vars(centroids).values(),
        *vars(comparisons).values(),
    )
    if isinstance(entry, Candidate)
}


def find_candidate(
    reference: object, limit: float = IMPORT_LIMIT, better: str | None = None, takes: Stated | None = None
) -> Candidate:
    """The candidate with a catalogue name, or at `file.py:name` or `package.module:name`."""
    found: object = reference
    if isinstance(reference, str) and ":" in reference:
        found = load_reference(reference, limit)
    elif isinstance(reference, str) and reference.endswith(".py"):
        raise InputError(f"name the function in the file too, as in {reference}:my_index")
    elif isinstance(reference, str):
        found = CATALOG.get(reference.strip().lower().replace("_", "-"))
        if found is None:
            raise unknown_name("candidate", reference, CATALOG, "`axiomatics list` shows them all.")
    candidate = as_candidate(found, better, takes)
    if not (isinstance(found, Candidate) and found in CATALOG.values()):
        return candidate
    if candidate.takes != found.takes:
        raise InputError(f"{found.name} takes {','.join(found.takes)}, not {','.join(candidate.takes)}")
    return found
