"""Each axiom, written once as a formula tree, and the words for writing more."""

from axiomatics.axioms.language import (
    COUNT,
    DISTANCE,
    PARTITION,
    POINT,
    POSITIVE,
    REAL,
    RENAMING,
    SUBSET,
    Axiom,
    all_pairs,
    axiom,
    conforms,
    definition,
    exists,
    forall,
    implies,
    inner_transformation,
    member,
    outer_transformation,
    refines,
    renamed,
    restricted,
    same_order,
    size,
    together,
    transformation,
    trivial,
)

__all__ = [
    "COUNT", "DISTANCE", "PARTITION", "POINT", "POSITIVE", "REAL", "RENAMING", "SUBSET", "Axiom",
    "all_pairs", "axiom", "conforms", "definition", "exists", "forall", "implies", "inner_transformation",
    "member", "outer_transformation", "refines", "renamed", "restricted", "same_order", "size", "together",
    "transformation", "trivial",
]  # fmt: skip
