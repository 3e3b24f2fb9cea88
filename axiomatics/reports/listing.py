"""The catalogue and the built-in axioms, set for reading."""

from axiomatics.axioms.registry import BUILT_IN
from axiomatics.catalog import CATALOG
from axiomatics.core.candidates import Candidate, Kind
from axiomatics.reports.document import Block, Heading, Report, Span, Table
from axiomatics.system.saving import to_json


def _settings(entry: Candidate) -> str:
    return entry.better or ", ".join(
        k if v is None else f"{k}={v}" for k, v in entry.parameters_shown.items()
    )


def listing() -> Report:
    blocks: list[Block] = []
    for kind in Kind:
        plural, column = kind.plural, "better" if kind.scores else "parameters"
        entries = [entry for entry in CATALOG.values() if entry.kind is kind]
        axioms = BUILT_IN[kind].values()
        blocks += [
            Heading(plural.capitalize()),
            Table(
                ["name", column, "definition"],
                [[Span(c.name, "code"), _settings(c), c.summary] for c in entries],
            ),
            Heading(f"Axioms for {plural} (* checked by default)"),
            Table(
                ["name", "holds when"],
                [[[Span(a.name, "code"), " *" * (a.name in kind.default_axioms)], a.summary] for a in axioms],
            ),
        ]
    candidates = [
        {"name": c.name, "kind": str(c.kind), "better": c.better, "definition": c.summary}
        | {"params": {name: to_json(value) for name, value in c.parameters_shown.items()}}
        for c in CATALOG.values()
    ]
    statements = [
        {"name": a.name, "kind": str(kind), "default": a.name in kind.default_axioms}
        | {"definition": a.summary, "formula": repr(a.formula)}
        for kind in Kind
        for a in BUILT_IN[kind].values()
    ]
    return Report({"candidates": candidates, "axioms": statements}, blocks)
