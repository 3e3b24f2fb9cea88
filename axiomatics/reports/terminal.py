"""Reports on a terminal, and progress while they are computed."""

import re
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from time import monotonic
from typing import IO, Literal

from rich import box
from rich.console import Console
from rich.table import Table as RichTable
from rich.text import Text as RichText

from axiomatics.reports.document import Block, Heading, Items, Paragraph, Table, Text, spans

_STYLES = {
    "strong": "bold",
    "faint": "dim",
    "code": "cyan",
    "good": "green",
    "bad": "bold red",
    "doubt": "yellow",
    "changed": "bold magenta",
}
_JUSTIFY: dict[str, Literal["left", "center", "right"]] = {"l": "left", "c": "center", "r": "right"}
_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


def _rich(text: Text) -> RichText:
    return RichText.assemble(*((_CONTROL.sub("?", s.text), _STYLES.get(s.style, "")) for s in spans(text)))


def show(blocks: Iterable[Block], file: IO[str] | None = None) -> None:
    """Print the blocks as they come. Figures are left out."""
    file = file or sys.stdout
    console = Console(file=file, highlight=False, width=None if file.isatty() else 10_000)
    gap = False
    for block in blocks:
        if not isinstance(block, Heading | Paragraph | Items | Table):
            continue
        if gap:
            console.print()
        gap = True
        if isinstance(block, Heading):
            console.print(_rich(block.text), style="bold")
        elif isinstance(block, Paragraph):
            console.print(_rich(block.text))
        elif isinstance(block, Items):
            for number, item in enumerate(block.items, 1):
                console.print(f"{number:>3}." if block.numbered else "  -", _rich(item))
        else:
            if block.caption:
                console.print(_rich(block.caption))
            console.print(_table(block))


def _table(block: Table) -> RichTable:
    table = RichTable(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
    for title, letter in zip(block.header, block.align.ljust(len(block.header), "l")):
        table.add_column(_rich(title), justify=_JUSTIFY[letter], overflow="fold")
    for row in block.rows:
        table.add_row(*map(_rich, row))
    return table


@contextmanager
def progress(label: str) -> Iterator[Callable[[int, int], None]]:
    """Yield `update(done, total)`, which redraws a bar on stderr if that is a terminal.

    It starts no thread, because worker processes are forked while it is shown.
    """
    if not sys.stderr.isatty():
        yield lambda done, total: None
        return
    start = monotonic()

    def update(done: int, total: int) -> None:
        filled, spent = 24 * done // max(total, 1), monotonic() - start
        left = f", about {spent * (total - done) / done:.0f} s left" if done else ""
        bar = "━" * filled + "·" * (24 - filled)
        print(
            f"\r\x1b[K{label} {bar} {done}/{total}  {spent:.0f} s{left}", end="", file=sys.stderr, flush=True
        )

    try:
        yield update
    finally:
        print("\r\x1b[K", end="", file=sys.stderr, flush=True)
