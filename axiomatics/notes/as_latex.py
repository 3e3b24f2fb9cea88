"""A note as a LaTeX article."""

import re
from collections.abc import Sequence

from markdown_it.tree import SyntaxTreeNode

from axiomatics.notes.macros import split_definitions
from axiomatics.notes.source import Command, line_of, located
from axiomatics.notes.typesetting import RECORD_HEADING, TreeSetter, words
from axiomatics.reports import latex
from axiomatics.reports.document import Block
from axiomatics.reports.latex_tables import TypesetCell, tabulate
from axiomatics.reports.latex_text import escape, formula

_SECTIONS = (r"\section", r"\subsection", r"\subsubsection", r"\paragraph")
_ENVIRONMENTS = {"bullet_list": "itemize", "ordered_list": "enumerate", "blockquote": "quote"}
_FIXED = {"softbreak": "\n", "hardbreak": "\\newline\n", "hr": "\\noindent\\hrulefill\n\n"}
#: Environments that open a display themselves, and so cannot stand inside one.
_DISPLAYS = re.compile(r"\\begin\{(equation|align|alignat|flalign|gather|multline|eqnarray)\*?\}")


class LatexSetter(TreeSetter):
    format, figure_kind = "tex", "pdf"
    image_kinds = ("png", "jpg", "jpeg", "pdf")

    def document(self, record: Sequence[Block]) -> str:
        heading = self.note.heading
        title = self._inside(heading) if heading else escape(self.note.declared_title or "")
        body = "".join(self._node(node) for node in self.note.tree.children if node is not heading)
        return latex.frame(title, f"{body}\\section*{{{RECORD_HEADING}}}\n{latex.render(record)}")

    def listing(self, code: str, language: str) -> str:
        # Escaped text and not verbatim, which has no Unicode, never wraps and can be ended by its content.
        def line(text: str) -> str:
            indent = len(text) - len(text.lstrip())
            spaced = latex.code(text.strip()).replace("  ", r" \ ")
            return rf"\hangindent{indent / 2 + 2}em\hspace*{{{indent * 0.525:.2f}em}}\strut{spaced}\par"

        lines = "\n".join(map(line, code.rstrip().expandtabs(4).split("\n")))
        return f"\\begin{{program}}\n{lines}\n\\end{{program}}\n\n"

    def result(self, command: Command, verdict: Sequence[Block], markup: str) -> str:
        shown = latex.code(str(command))
        return f"\\begin{{result}}{{{shown}}}\n{latex.render(verdict)}\n{markup}\\end{{result}}\n\n"

    def _prose(self, node: SyntaxTreeNode) -> str:
        match node.type:
            case "text":
                return escape(_curled(node.content))
            case "code_inline":
                return latex.code(node.content)
            case "image":
                return latex.graphic(self.attachments.add(*self.image(node))) + "{}"
            case "link":
                return f"{latex.link_command(str(node.attrs['href']))}{{{self._inside(node)}}}"
            case "em" | "strong" | "s":
                command = {"em": r"\emph", "strong": r"\textbf", "s": r"\struck"}[node.type]
                return f"{command}{{{self._inside(node)}}}"
            case "paragraph":
                # A display belongs to the sentence before it, and a blank line would add space.
                displayed = node.next_sibling and node.next_sibling.type in ("math_block", "amsmath")
                return self._inside(node) + ("\n" if displayed else "\n\n")
            case "heading":
                depth = int(node.tag[1]) - (2 if self.note.heading or self.note.declared_title else 1)
                command = _SECTIONS[min(max(depth, 0), len(_SECTIONS) - 1)]
                return f"{command}*{{{latex.target(words(node))}{self._inside(node)}}}\n\n"
            case "bullet_list" | "ordered_list" | "blockquote":
                name = _ENVIRONMENTS[node.type]
                return f"\\begin{{{name}}}\n{self._inside(node).strip()}\n\\end{{{name}}}\n\n"
            case "list_item":
                return f"\\item{_number(node)} {self._inside(node).strip()}\n"
            case "table":
                return self._table(node) + "\n\n"
            case "footnote_ref":
                return self._footnote(node)
            case "footnote_block":
                return ""
        return _FIXED.get(node.type) or self._inside(node)

    def _formula(self, node: SyntaxTreeNode) -> str:
        with located(self.note.path, line_of(node)):
            definitions, tex = split_definitions(formula(node.content))
        if not tex:
            return definitions
        if node.type == "math_inline":
            return f"{definitions}${tex}$"
        display = definitions + (tex if _DISPLAYS.match(tex) else f"\\[\n{tex}\n\\]")
        return display + "\n" * node.block

    def _table(self, table: SyntaxTreeNode) -> str:
        rows = [row.children for part in table.children for row in part.children]
        align = "".join(str(cell.attrs.get("style", ":l")).partition(":")[2][0] for cell in rows[0])
        header, *body = ([TypesetCell(self._inside(cell), words(cell)) for cell in row] for row in rows)
        return tabulate(header, body, align)

    def _footnote(self, mark: SyntaxTreeNode) -> str:
        """The text goes with the first mark. Later ones, which may stand in a footnote, only repeat it."""
        number = mark.meta["id"] + 1
        if mark.meta.get("subId"):
            return rf"\textsuperscript{{{number}}}"
        footnotes = self.note.tree.children[-1].children
        return rf"\footnote[{number}]{{{self._inside(footnotes[number - 1]).strip()}}}"


def _number(item: SyntaxTreeNode) -> str:
    """The label of an item in a list that does not start at 1."""
    start = item.parent.attrs.get("start") if item.parent else None
    return "" if start is None else f"[{int(start) + item.siblings.index(item)}.]"


def _curled(text: str) -> str:
    return re.sub(r'(?<![^\s(])"(?![\s.,;:)])', "“", text).replace('"', "”")
