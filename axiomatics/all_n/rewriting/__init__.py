"""Other forms of a formula, which have the same value and may suit the checker's rules better.

They are trusted like the reader, and the form that a proof uses is the one that is compared with the code.
"""

from collections.abc import Iterator

from axiomatics.all_n.rewriting.centroids import in_distances
from axiomatics.all_n.rewriting.dead_branches import without_dead_branches
from axiomatics.all_n.rewriting.pairs import split_by_cluster
from axiomatics.derivations.formula import Formula


def forms(formula: Formula, faults: Formula) -> Iterator[tuple[Formula, Formula]]:
    """The formula and its faults as they were read, and then each further form of the two."""
    yield formula, faults
    for rewrite in (in_distances, without_dead_branches, split_by_cluster):
        if (new := rewrite(formula)) is not formula:
            formula, faults = new, rewrite(faults)
            yield formula, faults
