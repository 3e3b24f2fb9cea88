"""Reports as HTML that needs no script and no other file."""

from base64 import b64encode
from collections.abc import Iterable, Sequence
from html import escape
from importlib.resources import files

from axiomatics.reports.document import Block, Figure, Heading, Items, Paragraph, Span, Table, Text, spans
from axiomatics.reports.figures_files import image
from axiomatics.reports.links import address, anchor, plain

#: A table cell with more characters than this is a sentence, and may wrap.
_SHORT = 32


def page(title: str, blocks: Iterable[Block], wide: bool = True) -> str:
    """A whole page, headed by the title."""
    return frame(title, f"<h1>{escape(title)}</h1>\n{render(blocks)}", wide)


def fragment(blocks: Iterable[Block]) -> str:
    """The blocks for a notebook cell, with styles that touch nothing around them."""
    return f'<style>{_template("blocks.css")}</style>\n<div class="axiomatics">\n{render(blocks, 4)}\n</div>'


def frame(title: str, body: str, wide: bool = False) -> str:
    """A whole page around markup that is already safe."""
    from jinja2 import Template

    styles = _template("page.css") + _template("blocks.css")
    template = Template(_template("page.html"), autoescape=True, keep_trailing_newline=True)
    return template.render(title=title, body=body, styles=styles, wide=wide)


def render(blocks: Iterable[Block], level: int = 2) -> str:
    """The bare markup, with headings at this level."""
    return "\n".join(_block(block, level) for block in blocks)


def data_address(content: bytes, media_type: str) -> str:
    return f"data:{media_type};base64,{b64encode(content).decode()}"


def _template(name: str) -> str:
    return files("axiomatics.reports").joinpath("templates", name).read_text(encoding="utf-8")


def _block(block: Block, level: int) -> str:
    if isinstance(block, Heading):
        return f'<h{level} id="{anchor(block.text)}">{_text(block.text)}</h{level}>'
    if isinstance(block, Paragraph):
        return f"<p>{_text(block.text)}</p>"
    if isinstance(block, Items):
        tag = "ol" if block.numbered else "ul"
        return f"<{tag}>\n" + "".join(f"<li>{_text(item)}</li>\n" for item in block.items) + f"</{tag}>"
    if isinstance(block, Table):
        return _table(block)
    return _figure(block)


def _figure(figure: Figure) -> str:
    def source(shown: Figure) -> str:
        return data_address(image(shown, "svg"), "image/svg+xml")

    caption = escape(figure.caption)
    picture = f'<img src="{source(figure)}" alt="{caption}">'
    if figure.draw_narrow:
        narrow = f'<source media="(max-width: 34rem)" srcset="{source(Figure(figure.draw_narrow, ""))}">'
        picture = f"<picture>{narrow}{picture}</picture>"
    return f"<figure>{picture}<figcaption>{caption}</figcaption></figure>"


def _table(table: Table) -> str:
    align = table.align.ljust(len(table.header), "l")

    def row(cells: Sequence[Text], tag: str) -> str:
        kinds = (letter + _wrapping(plain(cell), tag) for cell, letter in zip(cells, align))
        marked = (f'<{tag} class="{kind}">{_text(cell)}</{tag}>' for cell, kind in zip(cells, kinds))
        return f"<tr>{''.join(marked)}</tr>\n"

    # The caption stands outside the part that scrolls, so that it wraps to the screen.
    caption = f'<p class="caption">{_text(table.caption)}</p>\n' if table.caption else ""
    body = "".join(row(cells, "td") for cells in table.rows)
    return (
        f'{caption}<div class="scroll" tabindex="0"><table>\n<thead>{row(table.header, "th")}</thead>\n'
        f"<tbody>\n{body}</tbody></table></div>"
    )


def _wrapping(text: str, tag: str) -> str:
    """A sentence may wrap, and so may a heading unless it is an equation such as n = 3.

    On a phone, so may a long name.
    """
    if len(text) > _SHORT:
        return " long"
    if tag == "th":
        return " words" * ("=" not in text)
    return " name" * (len(text) > _SHORT // 2 and text.isidentifier())


def _text(text: Text) -> str:
    return "".join(map(_span, spans(text)))


def _span(span: Span) -> str:
    markup = escape(span.text).replace("\n", "<br>")
    if span.style in ("strong", "code"):
        markup = f"<{span.style}>{markup}</{span.style}>"
    elif span.style != "plain":
        markup = f'<span class="{span.style}">{markup}</span>'
    link = address(span.link)
    return f'<a href="{escape(link)}">{markup}</a>' if link else markup
