"""Reports as LaTeX for pdflatex."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from importlib.resources import files
from urllib.parse import unquote

from axiomatics.reports.document import Block, Heading, Items, Paragraph, Span, Table, Text, spans
from axiomatics.reports.figures_files import Attachments, image
from axiomatics.reports.latex_tables import TypesetCell, tabulate
from axiomatics.reports.latex_text import escape
from axiomatics.reports.links import address, anchor, plain

#: At this scale the lettering of a figure is about as large as the text around it.
_FIGURE_SCALE = 0.8
_STYLES = {
    "strong": r"\textbf",
    "faint": r"\textcolor[HTML]{6A717C}",
    "good": r"\textcolor[HTML]{1A7F45}",
    "bad": r"\textcolor[HTML]{C22F2F}",
    "doubt": r"\textcolor[HTML]{9A6700}",
    "changed": r"\textcolor[HTML]{B0268F}",
}


def page(title: str, blocks: Iterable[Block]) -> str:
    """A whole document, headed by the title."""
    return frame(escape(title), render(blocks))


def frame(title: str, body: str) -> str:
    """A whole document around a title and a body that are LaTeX already."""
    preamble = files("axiomatics.reports").joinpath("templates", "preamble.tex").read_text(encoding="utf-8")
    heading = rf"\begin{{center}}\LARGE {title}\end{{center}}\medskip" if title else ""
    return f"{preamble}\n\\begin{{document}}\n{heading}\n\n{body.strip()}\n\n\\end{{document}}\n"


def render(blocks: Iterable[Block], attachments: Attachments | None = None) -> str:
    """The blocks for a paper that loads amssymb, array, booktabs, graphicx, hyperref, longtable and xcolor.

    Figures are left out unless they can be attached.
    """
    return "\n\n".join(filter(None, (_block(block, attachments) for block in blocks))) + "\n"


def target(heading: Text) -> str:
    """Where a link to this heading leads."""
    return rf"\hypertarget{{{_label(anchor(heading))}}}{{}}"


def link_command(link: str | None) -> str:
    """The command that makes the group after it a link."""
    link = address(link)
    if link is None:
        return ""
    if link.startswith("#"):
        return rf"\hyperlink{{{_label(unquote(link[1:]))}}}"
    return r"\href{" + re.sub("[%#&]", r"\\\g<0>", link) + "}"


def code(text: str) -> str:
    """Typewriter text that may break after a separator, as long paths and partitions must."""
    pieces = re.split(r"(?<=[/|;_])(?=\w)|(?<=[.,:])(?=[A-Za-z])", text) if len(text) > 32 else [text]
    return r"\texttt{" + r"\allowbreak{}".join(map(escape, pieces)).replace("'", r"\textquotesingle{}") + "}"


def graphic(path: str, scale: float = 1) -> str:
    """An image at this scale, or as much smaller as the page needs."""
    return (
        rf"\sbox0{{\includegraphics[scale={scale}]{{{path}}}}}%" + "\n"
        r"\ifdim\wd0>\linewidth\resizebox{\linewidth}{!}{\usebox0}\else\usebox0\fi"
    )


def _label(name: str) -> str:
    return re.sub(r"[^a-z0-9-]", lambda match: f".{ord(match[0]):x}", name)


def _block(block: Block, attachments: Attachments | None) -> str:
    if isinstance(block, Heading):
        return rf"\subsubsection*{{{target(block.text)}{_text(block.text)}}}"
    if isinstance(block, Paragraph):
        return _text(block.text)
    if isinstance(block, Items):
        kind = "enumerate" if block.numbered else "itemize"
        items = "".join(f"\\item {_text(item)}\n" for item in block.items)
        return (
            f"\\begin{{{kind}}}\\raggedright\\setlength{{\\itemsep}}{{0pt}}\n{items}\\end{{{kind}}}"
            if items
            else ""
        )
    if isinstance(block, Table):
        return tabulate(
            _cells(block.header), list(map(_cells, block.rows)), block.align, _text(block.caption)
        )
    if attachments is None:
        return ""
    return (
        "\\begin{figure}[H]\\centering\n"
        f"{graphic(attachments.add(image(block, 'pdf'), 'pdf'), _FIGURE_SCALE)}\n"
        f"\\caption{{{escape(block.caption)}}}\n\\end{{figure}}"
    )


def _cells(row: Sequence[Text]) -> list[TypesetCell]:
    return [TypesetCell(_text(cell), plain(cell)) for cell in row]


def _text(text: Text) -> str:
    return "".join(map(_span, spans(text)))


def _span(span: Span) -> str:
    if span.latex:
        return "$" + span.latex.replace(",", r",\allowbreak ") + "$"
    if span.text != span.text.lstrip():  # A colour would swallow the space.
        return " " + _span(replace(span, text=span.text.lstrip()))
    markup = code(span.text) if span.style == "code" else escape(span.text)
    if span.style == "changed":  # It must show on paper too.
        markup = rf"\textbf{{{markup}}}"
    for command in (_STYLES.get(span.style), link_command(span.link)):
        if command:
            markup = f"{command}{{{markup}}}"
    return markup
