"""What was exported to Lean, and what Lean made of it."""

import shlex
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from axiomatics.lean.folders import DEFINITIONS, Exported, module_file
from axiomatics.lean.running import LeanCheck
from axiomatics.reports.document import Items, Paragraph, Report, Span, Text


def with_export(report: Report, folder: Path, exported: Sequence[Exported]) -> Report:
    data = [{"about": x.about, "file": x.file and str(x.file), "reason": x.reason} for x in exported]
    written, blocks = [x for x in exported if x.file], list(report.blocks)
    if written:
        named = shlex.quote(str(folder))
        count = f"{len(written)} theorem{'s' * (len(written) > 1)}"
        blocks.append(Paragraph(f"Wrote {count} in Lean. To check: axiomatics verify {named} --lean"))
        blocks.append(Items([[str(x.file)] for x in written]))
    if missing := [x for x in exported if not x.file]:
        blocks.append(Paragraph("Not exported to Lean:"))
        blocks.append(Items([[f"{x.about}: {x.reason}"] for x in missing]))
    return replace(report, data={**report.data, "lean": data}, blocks=blocks)


def lean_report(checks: Sequence[LeanCheck]) -> Report:
    statuses = ["failed" if check.reason else "checked" for check in checks]
    data = [
        {"file": str(check.file), "status": status, "reason": check.reason}
        | {"axioms": list(check.axioms), "seconds": round(check.seconds, 3)}
        for check, status in zip(checks, statuses)
    ]
    lines: list[Text] = [
        [f"{check.file}: ", Span("fails", "bad"), f": {check.reason}"]
        if check.reason
        else [f"{check.file}: ", Span("checked by Lean", "good")]
        for check in checks
    ]
    closing = Paragraph(
        "Each theorem rests on Lean's standard axioms alone. What it says is its file's `statement`, in the "
        f"words of {module_file(DEFINITIONS)}."
    )
    failed = "failed" in statuses
    return Report({"results": data}, [Items(lines), *[closing] * (not failed)], (), int(failed))
