"""Results in Jupyter: the tables and figures that the same result has in a note."""

from collections.abc import Iterable
from io import StringIO
from typing import Any

from axiomatics.core.results import Result
from axiomatics.reports.document import Block, Figure


def as_html(value: object) -> str:
    from axiomatics.reports.html import fragment

    return fragment(_blocks(value))


def as_text(value: object) -> str:
    from axiomatics.reports.terminal import show

    show(_blocks(value), text := StringIO())
    return text.getvalue()


def _blocks(value: object) -> Iterable[Block]:
    """Each kind of result is imported only once the lighter ones are ruled out."""
    if isinstance(value, Figure):
        return [value]
    listed: list[Any] = value if isinstance(value, list) else [value]
    if all(isinstance(item, Result) for item in listed):
        from axiomatics.reports.results import result_blocks

        return result_blocks(listed)

    from axiomatics.logic.antichain_ranges import Contradiction, Realisation
    from axiomatics.logic.outcomes import ScriptResult, TheoremResult
    from axiomatics.reports import antichains, theorems

    if isinstance(value, Realisation | Contradiction):
        return antichains.range_report(value).blocks
    if isinstance(value, TheoremResult):
        listed = [ScriptResult(value.name, value.statement, (value,))]
    if isinstance(listed[0], ScriptResult):
        return theorems.report(listed, steps=len(listed) == 1).blocks

    from axiomatics.data.scoring import Scores
    from axiomatics.reports.scores import score_blocks

    if isinstance(value, Scores):
        return score_blocks({"score": value}, {"score": value.k}, value.notes)

    from axiomatics.reports.stability import stability_blocks
    from axiomatics.stability import Assessment

    if isinstance(value, Assessment):
        return stability_blocks(value)
    raise TypeError(f"a {type(value).__name__} has no display")
