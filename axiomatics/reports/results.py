"""The results of a check, set for reading."""

import math
from collections.abc import Iterator, Sequence
from decimal import Context
from fractions import Fraction
from itertools import groupby, zip_longest
from typing import Any

from axiomatics.core.distances import Distances, Domain, edges
from axiomatics.core.forms import Takes, in_words
from axiomatics.core.points import Coordinates, Placement
from axiomatics.core.results import ALL, Maths, Result, Witness
from axiomatics.core.verdicts import Verdict
from axiomatics.reports import comparisons
from axiomatics.reports.document import Block, Heading, Items, Paragraph, Span, Table, Text, verdict_span
from axiomatics.reports.figures_witness import witness_figure

#: Above this many points, distances are shown as a matrix and a list of changes.
_MOST_POINTS_LISTED = 5
_METHODS = {
    "form": "the form of its expressions",
    "direction": "the direction of sub-expressions",
    "signs": "the signs of sub-expressions",
    "degrees": "the degree of sub-expressions",
    "comparisons": "the way it uses distances",
    "symmetry": "the symmetry of its formula",
    "planting": "distances 1 within and 2 between",
    "counts": "algebra on the pair counts",
    "pairs": "every pair of partitions",
    "tables": "every contingency table",
    "coordinates": "z3 on the coordinates",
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


def result_blocks(results: Sequence[Result], answers: Sequence[Result] = ()) -> Iterator[Block]:
    """The answers for every n, the verdicts at each n, then the evidence at the least n that needs any."""
    for name, alike in groupby(results, title):
        yield from _setting_blocks(list(alike), [answer for answer in answers if title(answer) == name])


def _setting_blocks(results: Sequence[Result], answers: Sequence[Result]) -> Iterator[Block]:
    if results[0].data is not None:
        yield from _data_blocks(results)
        return
    if any(result.n == ALL or result.formula for result in results):
        results, answers = [], results
    yield Heading(f"{title([*results, *answers][0])}, over {scope([*results, *answers][0])}")
    if answers:
        yield _table(["axiom", "for every n"], [([x.axiom, _answer(x)], [x]) for x in answers])
    by_axiom: dict[str, list[Result]] = {}
    for result in results:
        by_axiom.setdefault(result.axiom, []).append(result)
    if sizes := sorted({result.n for result in results}):
        verdicts = {(result.axiom, result.n): verdict_span(result.verdict) for result in results}
        rows = [
            ([axiom, *(verdicts.get((axiom, n), "") for n in sizes)], row) for axiom, row in by_axiom.items()
        ]
        yield _table(["axiom", *(f"n = {n}" for n in sizes)], rows)
    everything = [*answers, *results]
    yield from inputs(everything)
    qualified = dict.fromkeys(note for r in everything if r.verdict is Verdict.PROVED for note in remarks(r))
    if qualified:
        yield Items(list(qualified))
    for answer in answers:
        by_axiom.setdefault(answer.axiom, []).append(answer)
    errors = set()
    for row in by_axiom.values():
        row.sort(key=lambda result: math.inf if result.n == ALL else result.n)
        for verdict in (Verdict.ERROR, Verdict.REFUTED, Verdict.UNKNOWN, Verdict.NOT_APPLICABLE):
            overtaken = row[-1].proof and verdict is Verdict.UNKNOWN
            alike = [result for result in row if result.verdict is verdict and not overtaken]
            for shown in alike[:1] + [x for x in alike[1:] if x.n == ALL and verdict is Verdict.UNKNOWN]:
                if not (verdict is Verdict.ERROR and shown.reason in errors):
                    errors.add(shown.reason)
                    yield from evidence(shown)


def _table(header: list[str], rows: Sequence[tuple[Sequence[Text], list[Result]]]) -> Table:
    """With a last column that says how each row's results were proved, if any was."""
    methods = [_proved_by(results) for _, results in rows]
    if not any(methods):
        return Table(header, [cells for cells, _ in rows])
    return Table([*header, "proved by"], [[*cells, method] for (cells, _), method in zip(rows, methods)])


def _answer(result: Result) -> Text:
    if result.n != ALL:
        return [verdict_span(result.verdict), f" at n = {result.n}"]
    return [verdict_span(result.verdict), ", wherever it returns" * (result.total is False)]


def explanation_blocks(answers: Sequence[Result]) -> Iterator[Block]:
    """The formula that was read from the code, and each proof for every n in sentences."""
    for name, group in groupby(answers, title):
        alike = list(group)
        if lines := max((answer.formula for answer in alike), key=len):
            yield Heading(f"The formula of {name}")
            yield from (Paragraph(_in_words([line])) for line in lines)
            if any(sign in line.plain for line in lines for sign in "∼≁"):
                yield Paragraph(
                    _in_words(
                        ["Here ", Maths("i ∼ j", r"i \sim j"), " says that two points are in one cluster."]
                    )
                )
        for answer in alike:
            if answer.proof and answer.proof.sentences:
                yield Heading(f"Why {answer.axiom} holds for every n")
                yield Paragraph(
                    _in_words([x for sentence in answer.proof.sentences for x in (" ", *sentence)][1:])
                )
        if reached := min((x.proof.compared_to for x in alike if x.proof), default=0):
            yield Paragraph(
                Span(f"The formula agreed with the code on inputs of up to {reached} points.", "faint")
            )


def _in_words(pieces: Sequence[str | Maths]) -> Text:
    return [x if isinstance(x, str) else Span(x.plain, latex=x.latex) for x in pieces]


def where(result: Result) -> str:
    return f"{result.n:,} rows" if result.data else "every n" if result.n == ALL else f"n = {result.n}"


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
    places = {1: "on a line", 2: "in the plane"}.get(result.dim or 0, f"in {result.dim} dimensions")
    inputs = f"points {places}" if result.dim else f"{result.domain} distances"
    inputs = "all partitions" if result.domain is Domain.PARTITIONS else inputs
    distinct = " with distinct distances" if result.dim else " that are all distinct"
    return inputs + f"{distinct} (tie-free)" * result.tie_free + ", where defined" * result.where_defined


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
        Span(f"{result.axiom}, {where(result)}: ", "strong"),
        verdict_span(result.verdict),
        ". ",
    ]
    witness = result.witness
    if witness is not None and result.domain is Domain.PARTITIONS:
        yield from _compared(result, witness, lead)
        return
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


def _compared(result: Result, witness: Witness, lead: list[str | Span]) -> Iterator[Block]:
    if result.verdict is Verdict.ERROR:
        yield Paragraph([*lead, f"{result.reason} {comparisons.crash_site(witness)}"])
        return
    yield Paragraph([*lead, comparisons.story(witness)])
    if witness.calls:
        yield witness_figure(result)
    yield from comparisons.table_blocks(witness)
    yield from comparisons.remark_blocks(witness, remarks(result))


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
