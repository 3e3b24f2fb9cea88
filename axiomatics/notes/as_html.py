"""A note as one HTML file."""

import re
from collections.abc import Sequence
from html import escape
from mimetypes import types_map

from markdown_it.tree import SyntaxTreeNode

from axiomatics.notes.macros import split_definitions
from axiomatics.notes.mathml import mathml
from axiomatics.notes.source import Command, line_of, located
from axiomatics.notes.typesetting import RECORD_HEADING, TreeSetter, words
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
        heading, declared = self.note.heading, self.note.declared_title
        title = words(heading) if heading else declared or self.note.path.stem
        opening = f"<h1>{escape(declared)}</h1>\n" if declared and not heading else ""
        body = opening + self._inside(self.note.tree) + html.render([Heading(RECORD_HEADING), *record])
        return html.frame(title, body)

    def listing(self, code: str, language: str) -> str:
        return f"<pre><code>{escape(code.rstrip())}</code></pre>\n"

    def result(self, command: Command, verdict: Sequence[Block], markup: str) -> str:
        # Each word is a box, or a line could end between the hyphens of an option.
        boxes = (f"<span>{escape(word)}</span>" for word in str(command).split(" "))
        shown = f"<pre><code>{' '.join(boxes)}</code></pre>\n"
        return f'<section class="result">{shown}{html.render(verdict)}\n{markup}\n</section>\n'

    def _prose(self, node: SyntaxTreeNode) -> str:
        match node.type:
            case "text":
                return escape(node.content)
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
            formula = mathml(tex, node.type != "math_inline", self._macros)
        return formula if node.type == "math_inline" else f'<span class="equation">{formula}</span>'


def _unbroken(formula: re.Match[str]) -> str:
    """A formula with the punctuation that touches it, which must not start a line."""
    lengthy = len(re.sub("<[^>]*>", "", formula[0])) > _LENGTHY
    return f'<span class="whole{" lengthy" * lengthy}">{formula[0]}</span>'
