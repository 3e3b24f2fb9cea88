"""The five verdicts, and their exit statuses."""

from collections.abc import Iterable
from enum import StrEnum

#: The `format` number of every saved file.
FORMAT = 1


class Verdict(StrEnum):
    PROVED = "proved"
    REFUTED = "refuted"
    ERROR = "error"
    UNKNOWN = "unknown"
    NOT_APPLICABLE = "not-applicable"


def exit_status(verdicts: Iterable[Verdict]) -> int:
    """2 for any error, else 1 for any refutation, else 3 for any unknown, else 0."""
    seen = set(verdicts)
    ranked = ((Verdict.ERROR, 2), (Verdict.REFUTED, 1), (Verdict.UNKNOWN, 3))
    return next((status for verdict, status in ranked if verdict in seen), 0)
