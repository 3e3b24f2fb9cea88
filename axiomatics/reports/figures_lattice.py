"""The lattice of partitions under refinement, with some of them highlighted."""

from collections.abc import Callable, Collection, Iterator
from functools import cache, partial
from itertools import combinations, permutations
from statistics import fmean
from typing import TYPE_CHECKING

from axiomatics.core.errors import InputError
from axiomatics.core.partitions import Partition, bell, partitions
from axiomatics.reports import figures_marks as marks
from axiomatics.reports.document import Figure

if TYPE_CHECKING:
    import matplotlib.figure

    from axiomatics.logic.antichains import Antichains

#: The most points whose lattice is drawn, and the most whose partitions are written out in it.
LATTICE_LIMIT, _WRITTEN = 7, 5


def require_drawable(n: int) -> None:
    if not 1 <= n <= LATTICE_LIMIT:
        raise InputError(f"the lattice of partitions is drawn for at most {LATTICE_LIMIT} points, not {n}")


def lattice_if_drawable(members: Collection[Partition]) -> list[Figure]:
    n = next(iter(members)).n
    return [lattice_figure(n, members)] if n <= LATTICE_LIMIT else []


def family_figure(family: "Antichains") -> list[Figure]:
    """The lattice with one antichain of the family, which is looked for only if the figure is drawn."""
    if family.n > LATTICE_LIMIT:
        return []
    # The first of all antichains is the empty one, which shows nothing.
    narrowed = family.contains or family.maximal or family.largest
    which = "the first of these antichains" if narrowed else "a largest antichain"

    @cache
    def members() -> Collection[Partition]:
        return next(iter(family if narrowed else type(family)(family.n, largest=True)))

    caption = f"{lattice_figure(family.n).caption} Highlighted is {which}."
    return [_figure(family.n, lambda narrow: _draw(family.n, members(), None, narrow), caption)]


def lattice_figure(n: int, members: Collection[Partition] = ()) -> Figure:
    """The Hasse diagram. If the members are no antichain, a line joins two that are comparable."""
    require_drawable(n)
    chosen = sorted(set(members))
    if stray := [p for p in chosen if p.n != n]:
        raise InputError(f"{stray[0]} is not a partition of {n} points")
    comparable = next(((p, q) for p, q in permutations(chosen, 2) if p.refines(q)), None)
    caption = f"The {bell(n)} partitions of {n} points. Each line is one merger of two clusters."
    if comparable:
        caption += " The highlighted ones are no antichain: {} refines {}.".format(*comparable)
    elif chosen:
        caption += " The highlighted ones are an antichain: none refines another."
    return _figure(n, partial(_draw, n, chosen, comparable), caption)


def _figure(n: int, draw: Callable[[bool], "matplotlib.figure.Figure"], caption: str) -> Figure:
    """A smaller lattice fits a phone as it is, and a larger one has no names to read."""
    return Figure(partial(draw, False), caption, partial(draw, True) if 4 <= n <= _WRITTEN else None)


def covers(partition: Partition) -> Iterator[Partition]:
    """The partitions that merge two of its clusters."""
    for kept, merged in combinations(range(partition.k), 2):
        yield Partition(kept if label == merged else label for label in partition.labels)


def _places(n: int) -> dict[Partition, marks.Point]:
    """A row for each number of clusters, sorted by the mean place of the covers to keep lines short."""
    rows = [list(partitions(n, k)) for k in range(1, n + 1)]
    widest = max(map(len, rows))
    places: dict[Partition, marks.Point] = {}
    for row in rows:
        row.sort(key=lambda p: fmean([places[above][0] for above in covers(p)] or [0]))
        spread = (len(row) / widest) ** 0.4
        places |= {p: (spread * ((place + 0.5) / len(row) - 0.5), p.k) for place, p in enumerate(row)}
    return places


def _draw(
    n: int, members: Collection[Partition], comparable: tuple[Partition, Partition] | None, narrow: bool
) -> "matplotlib.figure.Figure":
    from matplotlib.collections import LineCollection

    size = {1: (2, 1), 2: (2.4, 1.5), 3: (3.6, 2.1), 4: (6, 3)}.get(n, (6.2, 4.6))
    axes = (figure := marks.canvas(*((3.5, 3 if n == 4 else 5.6) if narrow else size))).subplots()
    axes.set(frame_on=False, xticks=[], yticks=[])
    axes.tick_params(length=0, labelsize=8, colors=marks.GREY)
    places, levels = _places(n), range(1, n + 1)
    # On a phone the rows become columns, with the single cluster on the right.
    if narrow:
        places = {p: (k, place) for p, (place, k) in places.items()}
        axes.set(xlim=(n + 0.5, 0.5), ylim=(0.5, -0.5))
    else:
        axes.set(xlim=(-0.5, 0.5), ylim=(n + 0.4, 0.6))
    (axes.xaxis if narrow else axes.yaxis).set_ticks(levels, [f"k = {k}" for k in levels])
    lines = [(places[p], places[above]) for p in places for above in covers(p)]
    axes.add_collection(
        LineCollection(lines, colors=marks.FAINT, linewidths=min(0.9, 7 / len(places) ** 0.6))
    )
    if comparable:
        axes.plot(*zip(*(places[p] for p in comparable)), color=marks.WRONG, linewidth=2.5)
    if n > _WRITTEN:
        for shown, area, shade in ((places, 600 / len(places), marks.GREY), (members, 14, marks.colour(0))):
            xs, ys = ([places[p][axis] for p in shown] for axis in (0, 1))
            axes.scatter(xs, ys, s=area, color=shade, linewidths=0, zorder=3)
        return figure
    for p, (x, y) in places.items():
        fill, edge, ink = (
            (marks.colour(0),) * 2 + ("white",) if p in members else ("white", marks.FAINT, marks.INK)
        )
        box = {"boxstyle": "round,pad=0.3", "facecolor": fill, "edgecolor": edge}
        crowded = n == _WRITTEN and 1 < p.k < n and not narrow
        font = {"size": 7.5 if n == _WRITTEN else 9 if narrow else 10, "color": ink, "rotation": 90 * crowded}
        axes.text(x, y, str(p), font, ha="center", va="center", bbox=box)
    return figure
