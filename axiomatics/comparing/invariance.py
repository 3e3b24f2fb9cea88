"""Showing from an index's code that it depends on the contingency table alone."""

from axiomatics.core.candidates import Candidate


def why_names_may_matter(candidate: Candidate, n: int) -> str | None:
    """None if the code is shown to ignore the names of the points and the labels. Else a clause."""
    return "its use of the labels is not analysed"
