"""Reports as GitHub-flavoured Markdown."""

import re
from collections.abc import Iterable, Sequence

from axiomatics.reports.document import Block, Heading, Items, Paragraph, Span, Table, Text, spans
from axiomatics.reports.figures_files import Attachments, image
from axiomatics.reports.links import address

_ENTITIES = str.maketrans({"&": "&amp;", "<": "&lt;", ">": "&gt;"})
_EMPHASIS = {"strong": "**", "good": "**", "bad": "**", "changed": "**", "doubt": "*"}
_RULES = {"l": ":--", "c": ":-:", "r": "--:"}


def render(blocks: Iterable[Block], attachments: Attachments | None = None, level: int = 2) -> str:
    """The blocks, with headings at this level. Figures are left out unless they can be attached."""
    return "\n\n".join(filter(None, (_block(block, attachments, level) for block in blocks))) + "\n"


def escape(text: str) -> str:
    return re.sub(r"[\\`*_\[\]|~$#]", r"\\\g<0>", text).translate(_ENTITIES)


def fenced(code: str, language: str = "") -> str:
    fence = "`" * max(3, _longest_run_of_backticks(code) + 1)
    return f"{fence}{language}\n{code.rstrip()}\n{fence}"


def _block(block: Block, attachments: Attachments | None, level: int) -> str:
    if isinstance(block, Heading):
        return f"{'#' * level} {_text(block.text)}"
    if isinstance(block, Paragraph):
        return _line(block.text)
    if isinstance(block, Items):
        numbered = enumerate(map(_line, block.items), 1)
        return "\n".join(f"{number}. {item}" if block.numbered else f"- {item}" for number, item in numbered)
    if isinstance(block, Table):
        return _table(block)
    if attachments is None:
        return ""
    path, caption = attachments.add(image(block, "svg"), "svg"), _span(Span(block.caption, "doubt"), False)
    return f"![{_text(block.caption)}]({address(path)})\n\n{caption}"


def _table(table: Table) -> str:
    def row(cells: Sequence[Text]) -> str:
        return f"| {' | '.join(_text(cell, in_table=True) for cell in cells)} |"

    rule = "|".join(
        _RULES[letter] for letter in table.align.ljust(len(table.header), "l")[: len(table.header)]
    )
    caption = [_line(table.caption), ""] if table.caption else []
    return "\n".join([*caption, row(table.header), f"|{rule}|", *map(row, table.rows)])


def _line(text: Text) -> str:
    """Text at the start of a line, where an indent, a dash or a number would begin something else."""
    return re.sub(r"^(\d+(?=[.)](?: |$))|(?=[-+]))", r"\1\\", _text(text).strip())


def _text(text: Text, in_table: bool = False) -> str:
    return "".join(_span(span, in_table) for span in spans(text))


def _span(span: Span, in_table: bool) -> str:
    text = re.sub(r"[\r\n]", " ", span.text)
    core = text.strip()
    if not core:
        return text
    if span.style == "code":
        ticks = "`" * (_longest_run_of_backticks(core) + 1)
        pad = " " * ("`" in core)
        markup = ticks + pad + (core.replace("|", r"\|") if in_table else core) + pad + ticks
    else:
        mark = _EMPHASIS.get(span.style, "")
        markup = mark + escape(core) + mark
    if link := address(span.link):
        markup = f"[{markup}]({link})"
    # Emphasis does not begin or end on a space, so the spaces stay outside it.
    return text.replace(core, markup, 1)


def _longest_run_of_backticks(text: str) -> int:
    return max(map(len, re.findall("`+", text)), default=0)
