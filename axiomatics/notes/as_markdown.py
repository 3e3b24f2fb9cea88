"""A note as Markdown for GitHub: the author's own text, with each block replaced by its result."""

import re
from collections.abc import Sequence
from urllib.parse import unquote, urlsplit

from markdown_it.tree import SyntaxTreeNode

from axiomatics.notes.source import Command, line_of
from axiomatics.notes.typesetting import RECORD_HEADING, Setter
from axiomatics.reports import markdown
from axiomatics.reports.document import Block, Heading

#: What GitHub takes for Markdown between plain dollars, and the one common command that it refuses.
_FRAGILE = re.compile(r"\\[^A-Za-z\s]|\*|\W_|<[A-Za-z]|\\operatorname")


class MarkdownSetter(Setter):
    format, figure_kind = "md", "svg"

    def document(self, record: Sequence[Block]) -> str:
        lines = self.note.text.split("\n")
        images = {}
        for node in self.note.tree.walk():
            if node.type == "image" and not urlsplit(source := str(node.attrs["src"])).scheme:
                images[source] = images[unquote(source)] = self.attachments.add(*self.image(node))
        # From the end, so that the earlier blocks keep their line numbers.
        for node in sorted(self.note.tree.walk(include_self=False), key=line_of, reverse=True):
            if node.map:
                lines[slice(*node.map)] = self._rewritten(node, lines[slice(*node.map)])
        text = "\n".join(lines)
        # The output may lie in another folder than the note, so the author's images go with it.
        for source, copy in images.items():
            text = re.sub(rf"(\]\(|\]: +)<?{re.escape(source)}>?(?=[\s)]|$)", rf"\g<1>{copy}", text)
        return f"{text.rstrip()}\n\n{markdown.render([Heading(RECORD_HEADING), *record])}"

    def _rewritten(self, node: SyntaxTreeNode, lines: list[str]) -> list[str]:
        match node.type:
            case "fence" if step := self.note.steps.get(line_of(node)):
                return _nested(self.step(step), lines[0].partition(node.markup)[0])
            case "math_block" | "amsmath" if node.type == "amsmath" or _FRAGILE.search(node.content):
                prefix = re.split(r"\$\$|\\begin", lines[0])[0]
                return _nested(markdown.fenced(_for_github(node.content.strip()), "math"), prefix)
            case "inline":
                text = "\n".join(lines)
                for piece in node.walk():
                    if piece.type.startswith("math_inline"):
                        text = _guarded(text, piece)
                return text.split("\n")
        return lines

    def listing(self, code: str, language: str) -> str:
        return markdown.fenced(code, language)

    def result(self, command: Command, verdict: Sequence[Block], markup: str) -> str:
        parts = (self.listing(str(command), "sh"), markdown.render(verdict).strip(), markup.strip())
        return "\n\n".join(filter(None, parts))


def _guarded(text: str, formula: SyntaxTreeNode) -> str:
    """The paragraph with one of its formulas in a form that GitHub leaves alone."""
    written, tex = formula.markup + formula.content + formula.markup, _for_github(formula.content)
    if formula.markup == "$$" and f"\n{written}\n" in f"{text}\n":
        return text.replace(f"\n{written}", "\n" + markdown.fenced(tex.strip(), "math"), 1)
    return (
        text.replace(written, f"$`{' '.join(tex.split())}`$", 1) if _FRAGILE.search(formula.content) else text
    )


def _for_github(tex: str) -> str:
    def spelt(match: re.Match[str]) -> str:
        return rf"\mathop{{\mathrm{{{match[2]}}}}}" + ("" if match[1] else r"\nolimits")

    return re.sub(r"\\operatorname(\*?)\s*\{([^{}]*)\}", spelt, tex)


def _nested(text: str, prefix: str) -> list[str]:
    """The lines of a result, inside the list item or quotation that held its block, and a blank one."""
    first, *rest = text.split("\n")
    indent = re.sub(r"[^>\s]", " ", prefix)
    return [prefix + first, *((indent + line).rstrip() for line in [*rest, ""])]
