"""A note as one HTML file."""

import re
from collections.abc import Sequence
from html import escape
from mimetypes import types_map

from markdown_it.tree import SyntaxTreeNode

from axiomatics.notes.bibliography import plain_text
from axiomatics.notes.equations import Line
from axiomatics.notes.macros import split_definitions
from axiomatics.notes.mathml import mathml
from axiomatics.notes.source import Command, line_of, located, phrase
from axiomatics.notes.typesetting import RECORD_HEADING, REFERENCES_HEADING, TreeSetter, words
from axiomatics.reports import html
from axiomatics.reports.document import Block, Heading
from axiomatics.reports.links import address, anchor

_FIXED = {"softbreak": "\n", "hardbreak": "<br>\n", "hr": "<hr>\n"}
_FORMULA = re.compile(r'\(?<math display="inline">.*?</math>[^\s<]*')
#: A formula with more symbols than this may be wider than a phone, and browsers do not break formulas.
_LENGTHY = 20


class HtmlSetter(TreeSetter):
    format, figure_kind = "html", "none"
    _macros = ""

    def document(self, record: Sequence[Block]) -> str:
        body = self._opening() + self._body()
        if works := self.references.works:
            entries = "".join(
                f'<li id="reference-{number}">{self._inside(phrase(work.description))}</li>\n'
                for work, number in works.items()
            )
            body += f'{html.render([Heading(REFERENCES_HEADING)])}\n<ol class="references">\n{entries}</ol>\n'
        body += "".join(self._node(x) for x in self.note.tree.children if x.type == "footnote_block")
        body += html.render([Heading(RECORD_HEADING), *record])
        return html.frame(words(self.note.title) or self.note.path.stem, body)

    def _opening(self) -> str:
        matter, title = self.note.matter, self.note.title
        opening = f'<h1 id="{anchor(words(title))}">{self._node(title)}</h1>\n' if title.children else ""
        authors = (
            escape(author.name) + "".join(f"<small>{escape(place)}</small>" for place in author.affiliations)
            for author in matter.authors
        )
        parts = {
            "authors": "".join(f"<span>{author}</span>\n" for author in authors),
            "date": escape(matter.date),
            "abstract": matter.abstract and f"<strong>Abstract.</strong> {self._node(self.note.abstract)}",
        }
        return opening + "".join(f'<p class="{name}">{part}</p>\n' for name, part in parts.items() if part)

    def text(self, text: str) -> str:
        return escape(text)

    def link(self, markup: str, anchor: str) -> str:
        return f'<a class="mention" href="#{anchor}">{markup}</a>'

    def listing(self, code: str, language: str) -> str:
        return f"<pre><code>{escape(code.rstrip())}</code></pre>\n"

    def result(self, command: Command, verdict: Sequence[Block], markup: str) -> str:
        # Each word is a box, or a line could end between the hyphens of an option.
        boxes = (f"<span>{escape(word)}</span>" for word in str(command).split(" "))
        shown = f"<pre><code>{' '.join(boxes)}</code></pre>\n"
        return f'<section class="result">{shown}{html.render(verdict)}\n{markup}\n</section>\n'

    def _prose(self, node: SyntaxTreeNode) -> str:
        match node.type:
            case "inline":
                return _FORMULA.sub(_unbroken, self._inside(node))
            case "code_inline":
                return f"<code>{escape(node.content)}</code>"
            case "image":
                content, kind = self.image(node)
                source = html.data_address(content, types_map[f".{kind}"])
                return f'<img src="{source}" alt="{escape(node.content)}">'
            case "link" if link := address(str(node.attrs["href"])):
                return f'<a href="{escape(link)}">{self._inside(node)}</a>'
            case "heading":
                return f'<{node.tag} id="{anchor(words(node))}">{self._inside(node)}</{node.tag}>\n'
            case "table":
                return f'<div class="scroll" tabindex="0"><table>{self._inside(node)}</table></div>\n'
            case "footnote_ref":
                return '<sup><a href="#footnote-{0}">{0}</a></sup>'.format(node.meta["id"] + 1)
            case "footnote":
                return f'<li id="footnote-{node.meta["id"] + 1}">{self._inside(node)}</li>\n'
            case "footnote_block":
                return f'<hr><ol class="footnotes">{self._inside(node)}</ol>\n'
            case _ if not node.is_nested or node.hidden or node.type == "link":
                return _FIXED.get(node.type) or self._inside(node)
        attributes = "".join(f' {name}="{escape(str(value))}"' for name, value in node.attrs.items())
        return f"<{node.tag}{attributes}>{self._inside(node)}</{node.tag}>" + "\n" * node.block

    def _formula(self, node: SyntaxTreeNode) -> str:
        with located(self.note.path, line_of(node)):
            definitions, tex = split_definitions(node.content)
            self._macros += definitions
            if not tex:
                return ""
            if display := self.references.displays.get(node):
                tex = display.written([""] * len(display.lines), star=True)
            numbers = [self._number(line) for line in display.lines] if display else []
            formula = mathml(
                self.references.spelt_out(tex), node.type != "math_inline", self._macros, numbers
            )
        return formula if node.type == "math_inline" else f'<span class="equation">{formula}</span>'

    def _number(self, line: Line) -> str:
        target = "" if line.label is None else f' id="{self.anchor_of(line.label)}"'
        return f"<mtext{target}>({escape(plain_text(line.number))})</mtext>" if line.number else ""


def _unbroken(formula: re.Match[str]) -> str:
    """A formula with the punctuation that touches it, which must not start a line."""
    lengthy = len(re.sub("<[^>]*>", "", formula[0])) > _LENGTHY
    return f'<span class="whole{" lengthy" * lengthy}">{formula[0]}</span>'
