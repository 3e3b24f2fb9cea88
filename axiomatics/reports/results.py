"""The results of a check, set for reading."""

from collections.abc import Iterator, Sequence
from decimal import Context
from fractions import Fraction
from itertools import groupby, zip_longest
from typing import Any

from axiomatics.core.distances import Distances, edges
from axiomatics.core.forms import Takes, in_words
from axiomatics.core.points import Coordinates, Placement
from axiomatics.core.results import Result, Witness
from axiomatics.core.verdicts import Verdict
from axiomatics.reports.document import Block, Heading, Items, Paragraph, Span, Table, Text, verdict_span
from axiomatics.reports.figures_witness import witness_figure

#: Above this many points, distances are shown as a matrix and a list of changes.
_MOST_POINTS_LISTED = 5
_METHODS = {
    "form": "the form of its expressions",
    "direction": "the direction of sub-expressions",
    "signs": "the signs of sub-expressions",
    "examples": "a replayed example for each partition",
}
#: What becomes of a partition at which an axiom fails, by the axiom and whether partitions are scored.
_NEVER = {
    **{(f"{sort}richness", False): "is never returned" for sort in ("", "k-", "near-")},
    ("richness", True): "never has the best score",
    ("strict-richness", True): "never scores better than every other partition",
}


def title(result: Result) -> str:
    settings = ", ".join(f"{name}={value}" for name, value in result.params.items() if value is not None)
    return f"{result.candidate} ({settings})" if settings else result.candidate


def result_blocks(results: Sequence[Result]) -> Iterator[Block]:
    """A table of the verdicts, then the evidence for each axiom at the least n that needs any."""
    for _, alike in groupby(results, title):
        yield from _setting_blocks(list(alike))


def _setting_blocks(results: Sequence[Result]) -> Iterator[Block]:
    if results[0].data is not None:
        yield from _data_blocks(results)
        return
    sizes = sorted({result.n for result in results})
    by_axiom: dict[str, dict[int, Result]] = {}
    for result in results:
        by_axiom.setdefault(result.axiom, {})[result.n] = result
    rows: list[list[Text]] = [
        [
            axiom,
            *(verdict_span(row[n].verdict) if n in row else "" for n in sizes),
            _proved_by(list(row.values())),
        ]
        for axiom, row in by_axiom.items()
    ]
    header = ["axiom", *(f"n = {n}" for n in sizes), "proved by"]
    width = len(header) - (not any(row[-1] for row in rows))
    yield Heading(f"{title(results[0])}, over {scope(results[0])}")
    yield Table(header[:width], [row[:width] for row in rows])
    yield from inputs(results)
    qualified = dict.fromkeys(note for r in results if r.verdict is Verdict.PROVED for note in remarks(r))
    if qualified:
        yield Items(list(qualified))
    errors = set()
    for row in by_axiom.values():
        for verdict in (Verdict.ERROR, Verdict.REFUTED, Verdict.UNKNOWN, Verdict.NOT_APPLICABLE):
            first = next((row[n] for n in sizes if n in row and row[n].verdict is verdict), None)
            if first is not None and not (verdict is Verdict.ERROR and first.reason in errors):
                errors.add(first.reason)
                yield from evidence(first)


def remarks(result: Result) -> list[str]:
    """The notes on this one result. A warning is about the candidate, so `inputs` shows it once."""
    return [note for note in result.notes if not note.startswith("Warning:")]


def inputs(results: Sequence[Result]) -> Iterator[Block]:
    """What the code was given, and any reason to doubt that it expects that."""
    given: dict[Takes, dict[str, None]] = {}
    for result in filter(lambda result: result.takes, results):
        given.setdefault(result.takes, {})[result.candidate] = None
    for takes, names in given.items():
        who = "The code" if len(given) == 1 else f"The code of {', '.join(names)}"
        yield Paragraph(Span(f"{who} was given {in_words(takes)}.", "faint"))
    for warning in dict.fromkeys(x for result in results for x in result.notes if x not in remarks(result)):
        yield Paragraph(Span(warning, "doubt"))


def scope(result: Result) -> str:
    if result.dim is None:
        return f"{result.domain} distances"
    return "points " + {1: "on a line", 2: "in the plane"}.get(result.dim, f"in {result.dim} dimensions")


def _data_blocks(results: Sequence[Result]) -> Iterator[Block]:
    """One verdict an axiom, as the data settles n."""
    first = results[0]
    yield Heading(f"{title(first)}, on {first.data}")
    if first.data_notes:
        yield Paragraph(" ".join(first.data_notes))
    yield Table(["axiom", "verdict"], [[result.axiom, verdict_span(result.verdict)] for result in results])
    yield from inputs(results)
    for result in results:
        yield from evidence(result)


def _proved_by(results: list[Result]) -> str:
    methods = {m for result in results if result.verdict is Verdict.PROVED for m in result.method.split("+")}
    return ", ".join(_METHODS.get(method, method) for method in sorted(methods - {"form"} or methods))


def evidence(result: Result) -> Iterator[Block]:
    """Why one result is not `proved`."""
    lead: list[str | Span] = [
        Span(f"{result.axiom}, {f'{result.n:,} rows' if result.data else f'n = {result.n}'}: ", "strong"),
        verdict_span(result.verdict),
        ". ",
    ]
    witness = result.witness
    if witness is None or witness.d is None:
        yield Paragraph([*lead, " ".join([result.reason or _unreachable(result), *remarks(result)])])
        return
    crashed = result.verdict is Verdict.ERROR
    on = f" on the partition {witness.partition}" if witness.partition else ""
    yield Paragraph([*lead, f"{result.reason} This happened{on} with:" if crashed else _story(witness)])
    if not crashed:
        yield witness_figure(result)
    yield from _points(witness, witness.points) if witness.points else _distances(witness, witness.d)
    said = [*remarks(result), *([] if crashed else _remarks(witness, witness.d))]
    if said:
        yield Paragraph(Span(" ".join(said), "faint"))


def _unreachable(result: Result) -> str:
    if result.witness is None or result.witness.partition is None:
        return "Its negation is proved."
    failure = _NEVER.get((result.axiom, len(result.takes) > 1), "does not meet the axiom")
    return f"{result.witness.partition} {failure}, whatever the distances."


def _number(x: Fraction | None, rounded: bool = False, beside: Fraction | None = None) -> str:
    if x is None:
        return "undefined"
    if x.denominator == 1 and abs(x) < 10**15:
        return str(x)
    if not 10**-300 < abs(x) < 10**300:
        return str(x)
    # Enough digits to show which of two scores is greater.
    gap = abs(x - beside) if beside is not None and beside != x else abs(x)
    digits = next((count for count in range(4, 15) if gap * 10 ** (count - 1) >= abs(x)), 15)
    return f"{float(x):.10g}" if rounded else f"{x} ≈ {float(x):.{digits}g}"


def _variable(value: Any) -> str:
    return f"({', '.join(map(str, value))})" if isinstance(value, tuple) else str(value)


def _is_renaming(points: tuple[int, ...], witness: Witness) -> bool:
    d = witness.d
    return d is not None and sorted(points) == list(range(d.n)) != list(points) and witness.d2 is not None


def _story(witness: Witness) -> str:
    given = ", ".join(f"{name} = {_variable(value)}" for name, value in witness.variables.items())
    opening = f"With {given}, the" if given else "The"
    name = "X" if witness.points else "d"
    second = f"on {name}′" if witness.d2 is not None else "in the second run"
    if witness.value is None and witness.value2 is None and not witness.rivals:
        then = f", but {witness.partition2} {second}" if witness.partition2 else ""
        for renaming in witness.variables.values():
            if witness.partition and isinstance(renaming, tuple) and _is_renaming(renaming, witness):
                then = f". On the renamed {name}′ it is {witness.partition2}"
                then += f", where the renamed output is {witness.partition.renamed(renaming)}"
        return f"{opening} output is {witness.partition} on {name}{then}."
    rounded = witness.tolerance is not None or witness.rows is not None
    score = _number(witness.value, rounded, witness.value2)
    story = f"{opening} partition {witness.partition} scores {score} on {name}"
    if witness.value2 is not None:
        story += f", but {f'{witness.partition2} scores ' if witness.partition2 else ''}"
        story += f"{_number(witness.value2, rounded, witness.value)} {second}"
    rivals = [f"{p} scores {_number(x, rounded)}" for p, x in witness.rivals.items()]
    return story + (f", while {'; '.join(rivals)}." if rivals else ".")


def _spelt(x: Fraction, witness: Witness) -> str:
    """A fraction, or for a data file a decimal. A long one is rounded, and marked so."""
    if witness.rows is None:
        return str(x)
    decimal = Context(12).divide(x.numerator, x.denominator)
    return f"{decimal:g}" if decimal == x else f"≈{decimal:.6g}"


def _points(witness: Witness, points: Coordinates) -> Iterator[Block]:
    def place(point: Sequence[Fraction]) -> str:
        return f"({', '.join(_spelt(x, witness) for x in point)})"

    columns: dict[str, Sequence[Text]] = {"point": [str(i) for i in range(len(points))]}
    columns |= {"row": witness.rows} if witness.rows else {}
    columns["X"] = list(map(place, points))
    d, d2 = witness.d, witness.d2
    factors = (
        name
        for name, x in witness.variables.items()
        if isinstance(x, Fraction) and x > 0 and d and d.scaled(x) == d2
    )
    caption = next((f"X′ is X times {name}." for name in factors), "")
    if witness.points2 and not caption:
        paired = len(witness.points2) == len(points)
        columns["X′"] = [
            Span(place(new), "changed" if paired and new != old else "plain")
            for old, new in zip(points, witness.points2)
        ]
    rows = [list(row) for row in zip_longest(*columns.values(), fillvalue="")]
    yield Table(list(columns), rows, caption=caption)
    if (
        isinstance(d, Placement)
        and isinstance(d2, Placement)
        and d.n == d2.n <= _MOST_POINTS_LISTED
        and not witness.variables
    ):
        yield from _pairs(witness, Distances(d.squares), Distances(d2.squares), "²")


def _distances(witness: Witness, d: Distances) -> Iterator[Block]:
    if witness.rows:
        yield Paragraph(f"The points 0 to {d.n - 1} are the rows {', '.join(witness.rows)}.")
    yield from _pairs(witness, d, witness.d2)


def _pairs(witness: Witness, d: Distances, d2: Distances | None, power: str = "") -> Iterator[Block]:
    partition = witness.partition
    paired = d2 if d2 is not None and d2.n == d.n else None

    def changed(edge: tuple[int, int]) -> bool:
        return paired is not None and paired[edge] != d[edge]

    def row(edge: tuple[int, int]) -> list[Text]:
        cells: list[Text] = ["{},{}".format(*edge)]
        cells += ["within" if partition.together(*edge) else "between"] if partition else []
        cells.append(_spelt(d[edge], witness))
        if paired is not None:
            mark = ("↑" if paired[edge] > d[edge] else "↓") if changed(edge) else ""
            cells += [
                Span(_spelt(paired[edge], witness), "changed" if mark else "plain"),
                Span(mark, "changed"),
            ]
        return cells

    header = ["pair", *([""] if partition else []), f"d{power}", *([f"d′{power}", ""] if paired else [])]
    align = ("ll" if partition else "l") + "rr"
    if d.n <= _MOST_POINTS_LISTED:
        yield Table(header, [row(edge) for edge in edges(d.n)], align)
    else:
        yield _matrix("d", d, witness)
        changes = [row(edge) for edge in edges(d.n) if changed(edge)]
        if paired is not None and len(changes) <= d.n:
            yield Table(header, changes, align, "d′ differs from d only here:")
        elif paired is not None:
            yield _matrix("d′", paired, witness)
    if d2 is not None and paired is None:
        yield _matrix("d′", d2, witness)


def _matrix(name: str, d: Distances, witness: Witness) -> Table:
    rows: list[list[Text]] = [
        [Span(str(i), "strong"), *(_spelt(x, witness) for x in row)] for i, row in enumerate(d.matrix)
    ]
    return Table([name, *map(str, range(d.n))], rows, "r" * (d.n + 1))


def _remarks(witness: Witness, d: Distances) -> Iterator[str]:
    metric = d.is_metric and (witness.d2 is None or witness.d2.is_metric)
    if not witness.points:
        yield f"The distances {'obey' if metric else 'break'} the triangle inequality."
    if witness.tie_free:
        yield "No tie is involved."
    if witness.tolerance is not None and witness.value is not None:
        yield f"The code rounds, so gaps under {float(witness.tolerance):g} of a score are ignored."
