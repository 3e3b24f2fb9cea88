"""The atlas for readers: a row for each candidate, a column for each axiom, and the witnesses."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from textwrap import fill
from typing import TypeVar

from axiomatics.atlas.cells import Cell
from axiomatics.checking.every_n import runs
from axiomatics.core.distances import Distances, edges
from axiomatics.core.points import Placement
from axiomatics.core.results import ALL, Result
from axiomatics.core.verdicts import Verdict
from axiomatics.reports.document import Block, Heading, Items, Paragraph, Span, Style, Table, Text, spans
from axiomatics.reports.links import anchor
from axiomatics.reports.results import evidence, inputs, remarks, scope, title

K = TypeVar("K")

#: So many axioms fit across a page.
_PAGE_COLUMNS = 8
_NAME_WIDTH, _AXIOM_WIDTH = 27, 11
_MARKS: dict[Verdict, tuple[str, Style, str]] = {
    Verdict.PROVED: ("✓", "good", "proved for all inputs at these n"),
    Verdict.REFUTED: ("✗", "bad", "refuted, at the least such n of those tried"),
    Verdict.UNKNOWN: ("?", "doubt", "unknown"),
    Verdict.ERROR: ("!", "bad", "the candidate crashed"),
    Verdict.NOT_APPLICABLE: ("–", "faint", "the axiom does not apply"),
}
_SPACE = "\N{NO-BREAK SPACE}"


def _grouped(cells: Iterable[Cell], key: Callable[[Cell], K]) -> dict[K, list[Cell]]:
    groups: dict[K, list[Cell]] = {}
    for cell in cells:
        groups.setdefault(key(cell), []).append(cell)
    return groups


def _blank(cell: Cell) -> Result:
    """A result that names the cell, even before any has come in."""
    return cell.tasks[0].result(Verdict.UNKNOWN)


def _title(cell: Cell) -> str:
    return title(_blank(cell))


def table_blocks(
    cells: Sequence[Cell], screen: int | None = None, files: Mapping[Cell, str | None] | None = None
) -> Iterator[Block]:
    """The tables and their key, for a page or for a screen so many characters wide.

    A refutation links to its file, to nothing if that is None, or else to its witness on the same page.
    """

    def wrapped(text: str, width: int) -> str:
        return fill(text, width, break_long_words=False, break_on_hyphens=False) if screen else text

    columns = max((screen - _NAME_WIDTH) // (_AXIOM_WIDTH + 2), 1) if screen else _PAGE_COLUMNS
    tables = _grouped(cells, lambda cell: (cell.tasks[0].candidate.kind, scope(_blank(cell))))
    for (kind, domain), members in tables.items():
        tasks = members[0].tasks
        sizes = "every n" if tasks[0].size == ALL else f"n = {runs(sorted(task.n for task in tasks))}"
        yield Heading(f"{kind.plural.capitalize()}, over {domain}, {sizes}")
        rows = _grouped(members, _title)
        axioms = [cell.tasks[0].axiom.name.replace("-", " ") for cell in next(iter(rows.values()))]
        panels = -(-len(axioms) // columns)
        for panel in range(panels):
            part = slice(panel * len(axioms) // panels, (panel + 1) * len(axioms) // panels)
            yield Table(
                [str(kind), *(wrapped(axiom, _AXIOM_WIDTH) for axiom in axioms[part])],
                [
                    [wrapped(name, _NAME_WIDTH), *(_cell(cell, files or {}) for cell in row[part])]
                    for name, row in rows.items()
                ],
            )
    seen = {result.verdict for cell in cells for result in cell.results}
    seen |= {Verdict.PROVED for cell in cells if cell.sizes(Verdict.PROVED)}
    yield Paragraph(
        [
            span
            for verdict, (mark, style, meaning) in _MARKS.items()
            if verdict in seen
            for span in (Span(mark, style), Span(f"{_SPACE}{meaning}. "))
        ]
    )
    yield from inputs([result for cell in cells for result in cell.results])
    yield from _qualifications(cells)
    yield from _open_questions(cells)


def _cell(cell: Cell, files: Mapping[Cell, str | None]) -> Text:
    """All that is known, but for what the least failure makes plain: proofs below it and doubts above it."""
    if (answer := cell.found.get(ALL)) and answer.n == ALL and answer.verdict is not Verdict.NOT_APPLICABLE:
        mark, style, _ = _MARKS[answer.verdict]
        dagger = "†" * bool(answer.proof and remarks(answer))
        some = [Span(f"✓{_SPACE}{runs(answer.proved_for)}", "good"), Span(" ")] if answer.proved_for else []
        return [*some, Span(f"{mark}{_SPACE}all{dagger}", style)]
    shown = {verdict: cell.sizes(verdict) for verdict in _MARKS if verdict is not Verdict.NOT_APPLICABLE}
    if refuted := shown[Verdict.REFUTED][:1]:
        shown[Verdict.REFUTED] = refuted
        shown[Verdict.PROVED] = [n for n in shown[Verdict.PROVED] if n > refuted[0]]
        shown[Verdict.UNKNOWN] = [n for n in shown[Verdict.UNKNOWN] if n < refuted[0]]
    parts: list[str | Span] = []
    for sizes, verdict in sorted((sizes, verdict) for verdict, sizes in shown.items() if sizes):
        mark, style, _ = _MARKS[verdict]
        dagger = "†" * (verdict is Verdict.PROVED and any(remarks(cell.found[n]) for n in sizes))
        link = files.get(cell, f"#{anchor(_title(cell))}") if verdict is Verdict.REFUTED else None
        parts += [" ", Span(f"{mark}{_SPACE}{runs(sizes)}{dagger}", style, link)]
    return parts[1:] or (Span(*_MARKS[Verdict.NOT_APPLICABLE][:2]) if cell.found else "")


def _qualifications(cells: Sequence[Cell]) -> Iterator[Block]:
    by_note: dict[str, dict[str, None]] = {}
    for result in (r for cell in cells for r in cell.results if r.verdict is Verdict.PROVED):
        for note in remarks(result):
            by_note.setdefault(note, {})[result.candidate] = None
    if by_note:
        yield Items([f"† {', '.join(names)}: {note}" for note, names in by_note.items()])


def _open_questions(cells: Sequence[Cell]) -> Iterator[Block]:
    """Each candidate's first crash, and why each cell with no refutation below it is unknown."""
    lines = []
    for name, row in _grouped(cells, _title).items():
        crashes = [crash for cell in row if (crash := cell.least(Verdict.ERROR))]
        doubts = [
            doubt
            for cell in row
            if (doubt := cell.least(Verdict.UNKNOWN))
            and not doubt.proved_for
            and all(doubt.n == ALL or doubt.n < n for n in cell.sizes(Verdict.REFUTED))
        ]
        lines += [[Span(f"{name}, ", "strong"), *_line(result)] for result in (*crashes[:1], *doubts)]
    if lines:
        yield Heading("Not decided")
        yield Items(lines)


def witness_blocks(cells: Sequence[Cell]) -> Iterator[Block]:
    """Under each candidate, the least failure of each axiom."""
    refuted = _grouped((cell for cell in cells if cell.least(Verdict.REFUTED)), _title)
    if refuted:
        yield Heading("Witnesses")
    if any(cell.tasks[0].candidate.kind.reads_distances for row in refuted.values() for cell in row):
        yield Paragraph("Distances are listed as (d01, d02, ..., d12, ...).")
    for name, row in refuted.items():
        yield Heading(name)
        yield Items([_line(result) for cell in row if (result := cell.least(Verdict.REFUTED))])


def _listed(d: Distances) -> str:
    if isinstance(d, Placement):
        return "the points " + " ".join(f"({', '.join(map(str, point))})" for point in d.points)
    return f"({', '.join(str(d[edge]) for edge in edges(d.n))})"


def _line(result: Result) -> list[Span]:
    """The story that `check` tells, with the distances in line."""
    story = next(block for block in evidence(result) if isinstance(block, Paragraph))
    line, witness = spans(story.text), result.witness
    if witness is not None and witness.d is not None:
        named = [
            f"{name} = {_listed(d)}" for name, d in (("d", witness.d), ("d′", witness.d2)) if d is not None
        ]
        line.append(Span(" ".join(["", f"{', '.join(named)}.", *remarks(result)])))
    return line
