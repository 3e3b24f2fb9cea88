"""A note as Markdown for GitHub: the author's own text, with each block replaced by its result."""

import re
from collections.abc import Sequence
from urllib.parse import unquote, urlsplit

from axiomatics.notes.setting import RECORD_HEADING, Setter
from axiomatics.notes.source import Command, line_of
from axiomatics.reports import markdown
from axiomatics.reports.document import Block, Heading


class MarkdownSetter(Setter):
    format, figure_kind = "md", "svg"

    def document(self, record: Sequence[Block]) -> str:
        lines = self.note.text.split("\n")
        images = {}
        for node in self.note.tree.walk():
            if node.type == "image" and not urlsplit(source := str(node.attrs["src"])).scheme:
                images[source] = images[unquote(source)] = self.attachments.add(*self.image(node))
        fences = [node for node in self.note.tree.walk() if node.type == "fence" and node.map]
        # From the end, so that the earlier blocks keep their line numbers.
        for fence in sorted(fences, key=line_of, reverse=True):
            if fence.map and (step := self.note.steps.get(line_of(fence))):
                start, end = fence.map
                lines[start:end] = _nested(self.step(step), lines[start].partition(fence.markup)[0])
        text = "\n".join(lines)
        # The output may lie in another folder than the note, so the author's images go with it.
        for source, copy in images.items():
            text = re.sub(rf"(\]\(|\]: +)<?{re.escape(source)}>?(?=[\s)]|$)", rf"\g<1>{copy}", text)
        return f"{text.rstrip()}\n\n{markdown.render([Heading(RECORD_HEADING), *record])}"

    def listing(self, code: str, language: str) -> str:
        return markdown.fenced(code, language)

    def result(self, command: Command, verdict: Sequence[Block], markup: str) -> str:
        parts = (self.listing(str(command), "sh"), markdown.render(verdict).strip(), markup.strip())
        return "\n\n".join(filter(None, parts))


def _nested(text: str, prefix: str) -> list[str]:
    """The lines of a result, inside the list item or quotation that held its block, and a blank one."""
    first, *rest = text.split("\n")
    indent = re.sub(r"[^>\s]", " ", prefix)
    return [prefix + first, *((indent + line).rstrip() for line in [*rest, ""])]
