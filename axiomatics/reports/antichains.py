"""Antichains listed or counted, and the argument for or against a given range."""

from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Any

from axiomatics.core.distances import Distances, edges
from axiomatics.core.partitions import Partition
from axiomatics.logic.antichain_ranges import Contradiction, Realisation
from axiomatics.logic.antichains import Antichains
from axiomatics.reports.document import Block, Items, Paragraph, Report, Span, Table, verdict_span
from axiomatics.reports.figures_lattice import family_figure, lattice_if_drawable

#: Antichains printed at once.
_PAGE = 500


def _code(text: object) -> Span:
    return Span(str(text), "code")


def _spelt(members: Iterable[Partition]) -> str:
    return "; ".join(map(str, members))


def _matrix(d: Distances) -> list[list[str]]:
    return [[str(x) for x in row] for row in d.matrix]


def antichains_report(family: Antichains, count: int | None, listed: int | None) -> Report:
    """`count` is None if unknown. The first `listed` are streamed; None asks for the count alone."""
    data: dict[str, Any] = {"n": family.n, "count": count}
    if family.largest:
        data["size"] = family.width
    if family.conflict:
        data["contradiction"] = _contradiction_fields(Contradiction(*family.conflict))
    if listed is not None:
        data["complete"] = count is not None and count <= listed
        data["antichains"] = ([p.clusters for p in members] for members in islice(family, listed))
    return Report(data, _listing(family, count, listed))


def _listing(family: Antichains, count: int | None, listed: int | None) -> Iterator[Block]:
    yield Paragraph(_summary(family, count))
    if not family.conflict:
        yield from family_figure(family)
    if family.conflict:
        yield from _argument(Contradiction(*family.conflict))
    if listed is None:
        return
    lines = (_spelt(members) or "(empty)" for members in islice(family, listed))
    while page := list(islice(lines, _PAGE)):
        yield Items(page)
    if count is None or count > listed:
        yield Paragraph(f"The list stops at {listed:,}. For more, raise --limit.")


def _summary(family: Antichains, count: int | None) -> list[str | Span]:
    kind = "largest " if family.largest else "maximal " if family.maximal else ""
    one = count == 1
    text: list[str | Span] = [
        "There is " if one else "There are ",
        Span("too many" if count is None else f"{count:,}", "strong"),
        f" {kind}antichain{'s' * (not one)} of partitions of {family.n} point{'s' * (family.n > 1)}",
    ]
    if family.contains:
        text += [" containing ", _code(_spelt(family.contains))]
    text.append(" to count." if count is None else ".")
    if family.largest and count != 0:
        text.append(f" {'It' if one else 'Each'} has {family.width:,} member{'s' * (family.width > 1)}.")
    elif not (kind or family.contains):
        text.append(" One is empty. The others are the ranges of scale-invariant, consistent functions.")
    return text


def range_report(answer: Realisation | Contradiction) -> Report:
    claim = "scale-invariant, consistent function has exactly this range."
    if isinstance(answer, Contradiction):
        data: dict[str, Any] = {"verdict": "impossible", "contradiction": _contradiction_fields(answer)}
        blocks = [Paragraph([verdict_span("impossible"), f": no {claim}"]), *_argument(answer)]
        return Report(data, blocks, ["impossible"])
    data = {
        "verdict": "possible",
        "function": {"candidate": answer.function.name, "params": dict(answer.function.chosen)},
        "inputs": [{"partition": p.clusters, "d": _matrix(d)} for p, d in answer.inputs.items()],
    }
    return Report(
        data, [Paragraph([verdict_span("possible"), f": a {claim}"]), *_recipe(answer)], ["possible"]
    )


def _recipe(answer: Realisation) -> Iterator[Block]:
    n, function = next(iter(answer.inputs)).n, answer.function
    yield from lattice_if_drawable(answer.inputs)
    yield Paragraph(
        "No member refines another. The function returns the member with the least sum of within "
        "distances, and breaks ties in a fixed order:"
    )
    yield Paragraph(_code(f"{function.name} --param 'antichain={function.chosen['antichain']}'"))
    order = ", ".join([f"d({i},{j})" for i, j in edges(n)[:3]] + ["..."] * (n > 3))
    yield Table(
        ["it returns", f"on the input {order}"], [[_code(p), str(d)] for p, d in answer.inputs.items()]
    )


def _contradiction_fields(clash: Contradiction) -> dict[str, Any]:
    d, scaled = clash.distances()
    return {
        "finer": clash.finer.clusters,
        "coarser": clash.coarser.clusters,
        "d": _matrix(d),
        "d2": _matrix(scaled),
    }


def _argument(clash: Contradiction) -> Iterator[Block]:
    finer, coarser = _code(clash.finer), _code(clash.coarser)
    yield Paragraph([finer, " refines ", coarser, ". Suppose that such a function f returns both."])
    yield from lattice_if_drawable([clash.finer, clash.coarser])
    yield Items(
        [
            ["By consistency, some a0 < b0 force ", finer, ": f returns it whenever the distances are "
             "at most a0 within its clusters and at least b0 between them. Likewise some a1 < b1 force ",
             coarser, "."],
            ["The distances d below are at most a1 within the clusters of ", coarser,
             " and b1 between them, so f(d) is ", coarser, "."],
            ["Their multiple d' = (b0/a1) d is a0 within the clusters of ", finer,
             " and at least b0 between them, so f(d') is ", finer, "."],
            "By scale invariance f(d') = f(d), a contradiction.",
        ],
        numbered=True,
    )  # fmt: skip
    d, scaled = clash.distances()
    layers = clash.layered(("a0 a1/b0", "a0"), ("a1", "b0"), ("b1", "b0 b1/a1"))
    pairs: dict[tuple[str, ...], list[str]] = {}
    for (i, j), layer in zip(edges(d.n), layers):
        pairs.setdefault((*layer, str(d[i, j]), str(scaled[i, j])), []).append(f"({i},{j})")
    yield Table(
        ["pairs", "d", "d'", "example d", "example d'"],
        [[" ".join(names), *cells] for cells, names in sorted(pairs.items(), key=lambda item: item[0][2])],
        "lllrr",
        "The example takes a0 = a1 = 2 and b0 = b1 = 4.",
    )
