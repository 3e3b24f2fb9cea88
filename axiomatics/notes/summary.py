"""What `axiomatics note` says about a build."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from axiomatics.notes.building import Checked
from axiomatics.notes.source import Command
from axiomatics.reports.document import Block, Heading, Paragraph, Report, Span


def summary(path: Path, output: Path, checked: Sequence[Checked]) -> Report:
    """The status is 1 for a claim that does not hold, and 2 for a candidate that crashed unexpectedly."""
    failed = [block for block in checked if block.objection]
    crashed = any(block.outcome.status == 2 for block in failed)
    entries = [
        {
            "line": block.step.line,
            "command": str(block.step),
            "claim": str(block.step.claim) or None,
            "verdicts": block.outcome.verdicts,
            "cached": block.cached,
            "objection": block.objection,
            "evidence": block.outcome.data if block.objection else None,
        }
        for block in checked
        if isinstance(block.step, Command)
    ]
    data = {"output": None if failed else str(output), "blocks": entries}
    if failed:
        return Report(data, list(_objections(path, output, failed)), status=2 if crashed else 1)
    claims, cached = (sum(bool(entry[key]) for entry in entries) for key in ("claim", "cached"))
    counts = f"Commands: {len(entries)}, of which {cached} from the cache. Claims checked: {claims}."
    return Report(data, [Paragraph([Span(f"Wrote {output}.", "good"), " ", counts])])


def _objections(path: Path, output: Path, failed: Sequence[Checked]) -> Iterator[Block]:
    for block in failed:
        yield Heading([f"Line {block.step.line}: ", Span(str(block.step), "code")])
        yield from block.evidence
    # Last, where a terminal still shows them after long evidence.
    for block in failed:
        yield Paragraph(Span(f"{path}, line {block.step.line}: {block.objection}.", "bad"))
    yield Paragraph(f"{output} was left as it was." if output.exists() else f"{output} was not written.")
