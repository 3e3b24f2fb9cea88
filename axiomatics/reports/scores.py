"""Scores of one or more labellings, side by side."""

from collections.abc import Iterator, Mapping, Sequence
from decimal import ROUND_CEILING, Context
from math import isclose
from typing import Any

from axiomatics.core.forms import Form, in_words
from axiomatics.core.numbers import TOLERANCE
from axiomatics.data.scoring import Score, Status
from axiomatics.reports.document import Block, Items, Paragraph, Report, Span, Table, Text

#: By labelling, then by measure.
Scores = Mapping[str, Mapping[str, Score]]


def scores_report(
    scores: Scores,
    labellings: Mapping[str, Sequence[str]],
    columns: Sequence[str] | None,
    notes: Sequence[str],
) -> Report:
    sizes = {name: len(set(labels)) for name, labels in labellings.items()}
    noisy = [name for name, labels in labellings.items() if "-1" in labels]
    outside = any(Form.LABELS in score.takes for found in scores.values() for score in found.values())
    rule = (
        "counts as one cluster, not as noise"
        + ", unless a measure that takes labels has its own rule" * outside
    )
    notes = [*notes, *(f"In '{name}', the label -1 {rule}." for name in noisy)]
    warnings = _warnings(scores)
    each = [{"labels": name, "k": sizes[name], **_fields(found)} for name, found in scores.items()]
    n = len(next(iter(labellings.values())))
    data = {**each[0], "n": n, "columns": columns, "labelings": each, "notes": [*notes, *warnings]}
    failed = any(score.status is Status.ERROR for found in scores.values() for score in found.values())
    return Report(data, list(score_blocks(scores, sizes, notes)), status=2 if failed else 0)


def _fields(scores: Mapping[str, Score]) -> dict[str, Any]:
    return {
        "scores": {name: score.value for name, score in scores.items()},
        "upper_bounds": {name: score.at_most for name, score in scores.items() if score.at_most is not None},
        "takes": {name: list(map(str, score.takes)) for name, score in scores.items() if score.takes},
        "reasons": {
            name: f"{score.status}: {score.reason}" for name, score in scores.items() if score.reason
        },
    }


def score_blocks(scores: Scores, sizes: Mapping[str, int], notes: Sequence[str]) -> Iterator[Block]:
    if notes:
        yield Paragraph(" ".join(notes))
    rows: list[list[Text]] = []
    for measure in next(iter(scores.values())):
        row = [found[measure] for found in scores.values()]
        rows.append([measure, Span(row[0].better or "", "faint"), *(_cell(score, row) for score in row)])
    yield Table(
        ["measure", "better", *(f"{name} (k = {sizes[name]})" for name in scores)],
        rows,
        "ll" + "r" * len(scores),
        "A star marks the best labelling by each measure." if len(scores) > 1 else "",
    )
    takes = {name: score.takes for found in scores.values() for name, score in found.items() if score.takes}
    given = [f"{name} was given {in_words(forms)}." for name, forms in takes.items()]
    if remarks := [*_remarks(scores), *given, *_warnings(scores)]:
        yield Items(remarks)


def _warnings(scores: Scores) -> list[str]:
    return list(dict.fromkeys(x for found in scores.values() for s in found.values() for x in s.warnings))


def _cell(score: Score, row: Sequence[Score]) -> Span:
    if score.at_most is not None:
        # Rounded up, so that what is printed is still a bound.
        return Span(f"≤ {Context(6, ROUND_CEILING).create_decimal(score.at_most):g}", "doubt")
    if score.value is None:
        return Span(str(score.status), "bad" if score.status is Status.ERROR else "faint")
    values = [other.value for other in row if other.value is not None]
    rivals = [other for other in row if other.status is not Status.UNDEFINED]
    if score.better and len(values) == len(rivals) > 1:
        best = max(values) if score.better == "higher" else min(values)
        if isclose(score.value, best, rel_tol=TOLERANCE):
            return Span(f"* {score.value:.6g}", "good")
    return Span(f"{score.value:.6g}")


def _remarks(scores: Scores) -> Iterator[str]:
    """One line for each labelling and reason, naming the measures that it applies to."""
    for labelling, found in scores.items():
        by_reason: dict[tuple[Status, str], list[str]] = {}
        for measure, score in found.items():
            if score.reason:
                by_reason.setdefault((score.status, score.reason), []).append(measure)
        for (status, reason), measures in by_reason.items():
            where = f" of '{labelling}'" if len(scores) > 1 else ""
            what = "only an upper bound" if status is Status.BOUNDED else status
            which = "Every measure" if len(measures) == len(found) > 3 else ", ".join(measures)
            yield f"{which}{where}: {what}, because {reason}."
