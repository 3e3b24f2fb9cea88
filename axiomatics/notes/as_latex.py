"""A note as a LaTeX article."""

import re
from collections.abc import Sequence
from functools import cached_property

from markdown_it.tree import SyntaxTreeNode

from axiomatics.notes.bibliography import plain_text
from axiomatics.notes.citations import EQUATION
from axiomatics.notes.equations import Display, Line
from axiomatics.notes.macros import split_definitions
from axiomatics.notes.references import Cited, Piece, Referred
from axiomatics.notes.source import Command, line_of, located, phrase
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
        opening = self._known_numbers() + self._opening()
        body = f"{opening}{self._body()}{self._bibliography()}\\section*{{{RECORD_HEADING}}}\n"
        return latex.frame(self._inside(self.note.title), body + latex.render(record))

    def _known_numbers(self) -> str:
        """LaTeX learns the numbers only for its second run. With these, the first shows them too."""
        known = {f"b@{_name(work.key)}": str(number) for work, number in self.references.works.items()}
        for label, line in self.references.labels.items():
            known[f"r@{_name(label)}"] = f"{{{_tag(line)}}}{{}}{{}}{{Doc-Start}}{{}}"
        return "".join(f"\\foresee{{{name}}}{{{value}}}%\n" for name, value in known.items())

    def _opening(self) -> str:
        matter = self.note.matter
        authors = (
            r"\\".join([escape(author.name), *(rf"\small {escape(place)}" for place in author.affiliations)])
            for author in matter.authors
        )
        boxes = "\\qquad\n".join(rf"\begin{{tabular}}[t]{{c}}{author}\end{{tabular}}" for author in authors)
        byline = "\n\n".join(filter(None, (boxes, escape(matter.date))))
        parts = {
            "center": byline,
            "abstract": matter.abstract and rf"\noindent {self._inside(self.note.abstract)}",
        }
        return "".join(f"\\begin{{{name}}}\n{x}\n\\end{{{name}}}\n\n" for name, x in parts.items() if x)

    def _bibliography(self) -> str:
        works = self.references.works
        items = "".join(f"\\bibitem{{{_name(x.key)}}} {self._inside(phrase(x.description))}\n" for x in works)
        opening = f"\\begin{{thebibliography}}{{{len(works)}}}\\raggedright\n"
        return f"{opening}{items}\\end{{thebibliography}}\n\n" if works else ""

    def text(self, text: str) -> str:
        return escape(_curled(text))

    def _piece(self, piece: Piece) -> str:
        match piece:
            case Cited(works, remark):
                keys = ",".join(
                    _name(work.key) for work in sorted(works, key=self.references.works.__getitem__)
                )
                return r"\cite" + f"[{{{escape(remark)}}}]" * bool(remark) + f"{{{keys}}}"
            case Referred(label, bracketed):
                return f"\\{'eqref' if bracketed else 'ref'}{{{_name(label)}}}"
        return self.text(piece)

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
                command = _SECTIONS[min(int(node.tag[1]) - self._top_level, len(_SECTIONS) - 1)]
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
        return _FIXED.get(node.type) or self._inside(node)

    @cached_property
    def _top_level(self) -> int:
        headings = (node for node in self.note.tree.walk() if node.type == "heading")
        return min(int(node.tag[1]) for node in headings if node is not self.note.heading)

    def _formula(self, node: SyntaxTreeNode) -> str:
        with located(self.note.path, line_of(node)):
            definitions, tex = split_definitions(node.content)
        if display := self.references.displays.get(node):
            tex = _numbered(display)
        definitions = formula(definitions)
        if not tex:
            return definitions
        tex = formula(EQUATION.sub(lambda found: f"\\{found[1]}{{{_name(found[2].strip())}}}", tex))
        if node.type == "math_inline":
            return f"{definitions}${tex}$"
        return definitions + (tex if _DISPLAYS.match(tex) else f"\\[\n{tex}\n\\]") + "\n" * node.block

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


def _name(name: str) -> str:
    """A key or a label, with a code for each character that LaTeX would act on."""
    return re.sub(r"[^A-Za-z0-9:._/-]", lambda found: f"+{ord(found[0]):x}", name)


def _tag(line: Line) -> str:
    return escape(plain_text(line.number or ""))


def _numbered(display: Display) -> str:
    def ending(line: Line) -> str:
        tag = rf"\tag{{{_tag(line)}}}" if line.tagged else "" if line.number else r"\nonumber"
        return tag + ("" if line.label is None else rf"\label{{{_name(line.label)}}}")

    # Under a star, a tag takes no number from the count.
    counted = any(line.number and not line.tagged for line in display.lines)
    return display.written(list(map(ending, display.lines)), star=not counted)


def _number(item: SyntaxTreeNode) -> str:
    """The label of an item in a list that does not start at 1."""
    start = item.parent.attrs.get("start") if item.parent else None
    return "" if start is None else f"[{int(start) + item.siblings.index(item)}.]"


def _curled(text: str) -> str:
    return re.sub(r'(?<![^\s(])"(?![\s.,;:)])', "“", text).replace('"', "”")
