"""What `prove` shows: each argument step by step, what it assumes, and where it fails."""

import json
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from axiomatics.core.distances import Distances, Domain
from axiomatics.core.partitions import Partition
from axiomatics.core.verdicts import Verdict, exit_status
from axiomatics.kernel.rules import Setting
from axiomatics.logic.deduction import Step
from axiomatics.logic.outcomes import Failure, Run, Scope, ScriptResult, TheoremResult
from axiomatics.reports.document import (
    Block,
    Figure,
    Heading,
    Items,
    Paragraph,
    Report,
    Span,
    Table,
    Text,
    verdict_span,
)
from axiomatics.reports.figures_proof import forcing_figure, impossibility_figure
from axiomatics.system.files import write_atomically

PROOF_FIGURES: dict[object, Callable[[], Figure]] = {
    "forcing": forcing_figure,
    "impossibility": impossibility_figure,
}
_AMONG = {
    frozenset([Domain.POSITIVE]): "",
    frozenset([Domain.METRIC]): ", among metrics",
    frozenset([Domain.POSITIVE, Domain.METRIC]): ", and among metrics too",
}


def report(results: Sequence[ScriptResult], steps: bool) -> Report:
    """With `steps`, every argument in full; otherwise a table, and the arguments that fail."""
    blocks: list[Block] = []
    for script in results:
        shown = [t for t in script.theorems if steps or t.warnings or any(run.failure for run in t.runs)]
        if shown and len(script.theorems) > 1:
            blocks.append(Heading(script.name))
        blocks += (block for theorem in shown for block in _theorem_blocks(theorem))
    if sum(len(script.theorems) for script in results) > 1 or not steps:
        blocks.append(_overview(results))
    if not steps:
        blocks.append(
            Paragraph(Span("`axiomatics prove NAME` prints a script's steps and assumptions.", "faint"))
        )
    verdicts = [script.verdict for script in results]
    return Report({"results": [_script_data(s) for s in results]}, blocks, verdicts, exit_status(verdicts))


def step_list(steps: Sequence[Step]) -> Items:
    """The numbered lines of a proof."""

    def line(step: Step) -> Text:
        cited = f"by {', '.join(map(str, step.cites))}" if step.cites else ""
        remark = "; ".join(filter(None, (step.why, cited)))
        formula: list[str | Span] = [" ", Span(step.text, "code")] if step.text else []
        return [step.word, *formula, *([Span(f"  ({remark})", "faint")] if remark else [])]

    return Items([line(step) for step in steps], numbered=True)


def named_runs(results: Sequence[ScriptResult]) -> Iterator[tuple[str, Run]]:
    """Each run, with a stem for its files that names the script, the theorem and the setting."""
    for script in results:
        for theorem in script.theorems:
            for run in theorem.runs:
                size = f"n{run.setting.n}" if run.setting.n else "all-n"
                yield ".".join((*dict.fromkeys((script.name, theorem.name)), size, run.setting.domain)), run


def write_smtlib(results: Sequence[ScriptResult], folder: Path) -> None:
    """One file for each step that the solver decided."""
    for stem, run in named_runs(results):
        for number, (place, text) in enumerate(run.smtlib, 1):
            write_atomically(folder / f"{stem}.{number:03}.smt2", f"; {place!a}\n{text}")


def write_derivations(results: Sequence[ScriptResult], folder: Path) -> None:
    for stem, run in named_runs(results):
        if derivation := run.exports.get("derivation"):
            text = json.dumps(derivation, indent=2, ensure_ascii=False)
            write_atomically(folder / f"{stem}.json", text + "\n")


def _scope_text(scope: Scope) -> str:
    if isinstance(scope, str):
        return scope
    if len(scope) > 2 and scope[-1] - scope[0] == len(scope) - 1:
        return f"n = {scope[0]}..{scope[-1]}"
    return f"n = {', '.join(map(str, scope))}" if scope else "no n asked for"


def _where(setting: Setting) -> str:
    among = ", among metrics" if setting.domain is Domain.METRIC else ""
    return _scope_text([setting.n] if setting.n else "all n") + among


def _claim(theorem: TheoremResult) -> str:
    """The conclusion, without the meanings of its names."""
    if theorem.verdict is not Verdict.PROVED:
        return ""
    if len({run.conclusion for run in theorem.runs}) > 1:
        return "it depends on n"
    run = theorem.runs[0]
    return run.conclusion.removesuffix(f", where {'; '.join(run.where)}")


def _overview(results: Sequence[ScriptResult]) -> Table:
    rows: list[list[Text]] = [
        [script.name if row == 0 else "", t.name, verdict_span(t.verdict), _scope_text(t.scope), _claim(t)]
        for script in results
        for row, t in enumerate(script.theorems)
    ]
    return Table(["script", "theorem", "verdict", "scope", "conclusion"], rows)


def _theorem_blocks(theorem: TheoremResult) -> Iterator[Block]:
    """What was checked comes first. The docstring, which nothing checks, comes after it."""
    yield Heading(theorem.name)
    if not theorem.runs:
        yield Paragraph([verdict_span(theorem.verdict), ": it is about more points than were asked for."])
        return
    run = next(run for run in theorem.runs if run.verdict is theorem.verdict)
    yield from _failure_blocks(run, run.failure) if run.failure else _conclusion_blocks(theorem)
    if theorem.statement:
        yield Paragraph([Span("In the script's words, which are not checked: ", "faint"), theorem.statement])
    figure = PROOF_FIGURES[theorem.figure]() if theorem.figure in PROOF_FIGURES else theorem.figure
    if isinstance(figure, Figure) and not run.failure:
        yield figure
    if run.steps:
        yield step_list(run.steps)


def _conclusion_blocks(theorem: TheoremResult) -> Iterator[Block]:
    """One line for each conclusion, since a script can conclude something else at another n."""
    for conclusion in dict.fromkeys(run.conclusion for run in theorem.runs):
        alike = replace(theorem, runs=tuple(run for run in theorem.runs if run.conclusion == conclusion))
        scope = _scope_text(alike.scope) + _AMONG[frozenset(run.setting.domain for run in alike.runs)]
        yield Paragraph([verdict_span(theorem.verdict), f" for {scope}: ", Span(_claim(alike), "code")])
        if where := alike.runs[0].where:
            yield Paragraph("Here:")
            yield Items([Span(meaning, "code") for meaning in where])
    if theorem.assumes:
        yield Paragraph("This assumes:")
        explained = {meaning for run in theorem.runs for meaning in run.where}
        yield Items([_without(explained, assumption) for assumption in theorem.assumes])
    yield from (Paragraph([Span("Warning: ", "doubt"), warning]) for warning in theorem.warnings)
    yield from (Paragraph(f"Note on {note}") for note in theorem.notes)


def _without(explained: set[str], assumption: str) -> str:
    """The assumption, without the meanings that were given just above."""
    text, _, meanings = assumption.rpartition(", where ")
    return text if explained.issuperset(meanings.split("; ")) else assumption


def _failure_blocks(run: Run, failure: Failure) -> Iterator[Block]:
    claim: list[str | Span] = (
        [" The step claims ", Span(failure.claim, "code"), ", but"] if failure.claim else []
    )
    place = f" at {failure.place}" if failure.place else ""
    reason = failure.reason if failure.reason.endswith(".") else f"{failure.reason}."
    yield Paragraph([verdict_span(run.verdict), f"{place} ({_where(run.setting)}):", *claim, f" {reason}"])
    if failure.countermodel:
        caption = f"A countermodel on {failure.n} points, with distances listed as (d01, d02, ..., d12, ...):"
        yield Table(["term", "value"], [[name, str(x)] for name, x in failure.countermodel], caption=caption)
    if run.verdict is Verdict.REFUTED:
        yield Paragraph(Span("It is this step that is refuted. The theorem may have another proof.", "faint"))


def _summary_data(result: ScriptResult | TheoremResult) -> dict[str, Any]:
    data: dict[str, Any] = {
        "name": result.name,
        "verdict": result.verdict,
        "scope": result.scope,
        "assumes": result.assumes,
        "warnings": result.warnings,
        "notes": result.notes,
        "statement": result.statement,
    }
    run = next((run for run in result.runs if run.verdict is result.verdict), None)
    if run and (failure := run.failure):
        data["reason"] = ": ".join(filter(None, (failure.place, failure.claim, failure.reason)))
        if failure.n:
            values = [{"term": name, "value": _value_data(x)} for name, x in failure.countermodel]
            data["countermodel"] = {"n": failure.n, "values": values}
    return data


def _value_data(value: object) -> object:
    if isinstance(value, Distances):
        return [[str(x) for x in row] for row in value.matrix]
    return value.clusters if isinstance(value, Partition) else value if isinstance(value, int) else str(value)


def _script_data(script: ScriptResult) -> dict[str, Any]:
    def theorem_data(theorem: TheoremResult) -> dict[str, Any]:
        domains = list(dict.fromkeys(run.setting.domain for run in theorem.runs))
        conclusion = theorem.runs[0].conclusion if theorem.verdict is Verdict.PROVED else None
        return {"name": theorem.name, "conclusion": conclusion, **_summary_data(theorem), "domains": domains}

    return _summary_data(script) | {"theorems": list(map(theorem_data, script.theorems))}
