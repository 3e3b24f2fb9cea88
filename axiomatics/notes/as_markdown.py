"""A note as Markdown for GitHub: the author's own text, with each block replaced by its result."""

import re
from collections.abc import Sequence
from urllib.parse import unquote, urlsplit

from markdown_it.tree import SyntaxTreeNode

from axiomatics.notes.bibliography import plain_text
from axiomatics.notes.citations import EQUATION, MENTION
from axiomatics.notes.macros import split_definitions
from axiomatics.notes.source import Command, is_formula, line_of
from axiomatics.notes.typesetting import RECORD_HEADING, REFERENCES_HEADING, Setter
from axiomatics.reports import markdown
from axiomatics.reports.document import Block, Heading

#: What GitHub takes for Markdown between plain dollars, and the one common command that it refuses.
_FRAGILE = re.compile(r"\\[^A-Za-z\s]|\*|\W_|<[A-Za-z]|\\operatorname")
#: Code, addresses and escaped signs are matched too, so that nothing inside them is taken for a mention.
_MENTION_OR_LITERAL = re.compile(
    rf"{MENTION.pattern}|(?P<ticks>`+)(?s:.+?)(?<!`)(?P=ticks)(?!`)|\]\([^)]*\)|\\\W"
)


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
        parts = (text.rstrip(), self._bibliography(), markdown.render([Heading(RECORD_HEADING), *record]))
        return "\n\n".join(filter(None, parts))

    def _opening(self) -> list[str]:
        """What the front matter says, as most viewers hide it. It follows the note's own title, if any."""
        matter = self.note.matter
        authors = (x.name + f" ({'; '.join(x.affiliations)})" * bool(x.affiliations) for x in matter.authors)
        parts = (
            matter.title and not self.note.heading and f"# {matter.title}",
            self.text(" · ".join(filter(None, (", ".join(authors), matter.date)))),
            matter.abstract and f"**Abstract.** {self._paragraph(self.note.abstract, matter.abstract)}",
        )
        return [line for part in parts if part for line in ("", part)] + [""] * any(parts)

    def _bibliography(self) -> str:
        entries = [
            f'{number}. <a id="reference-{number}"></a>{work.description}'
            for work, number in self.references.works.items()
        ]
        heading = "" if self.note.references_heading else f"## {REFERENCES_HEADING}\n\n"
        return heading + "\n".join(entries) if entries else ""

    def text(self, text: str) -> str:
        return markdown.escape(text)

    def link(self, markup: str, anchor: str) -> str:
        # An anchor cannot stand in a formula, so only the works have them.
        return f"[{markup}](#{anchor})" if anchor.startswith("reference") else markup

    def _rewritten(self, node: SyntaxTreeNode, lines: list[str]) -> list[str]:
        match node.type:
            case "fence" if step := self.note.steps.get(line_of(node)):
                return _nested(self.step(step), lines[0].partition(node.markup)[0])
            case _ if is_formula(node) and (node.type == "amsmath" or self._must_change(node)):
                prefix = re.split(r"\$\$|\\begin|```|~~~", lines[0])[0]
                return _nested(markdown.fenced(self._tex(node), "math"), prefix)
            case "inline":
                return self._paragraph(node, "\n".join(lines)).split("\n")
            case _ if node is (self.note.heading or self.note.tree.children[0]):
                return [*lines, *self._opening()]
        return lines

    def _paragraph(self, node: SyntaxTreeNode, text: str) -> str:
        for piece in filter(is_formula, node.walk()):
            text = self._guarded(text, piece)
        known = {_unwrapped(written): written for written in self.references.mentions}

        def replaced(found: re.Match[str]) -> str:
            return self.mention(known[key]) if (key := _unwrapped(found[0])) in known else found[0]

        return _MENTION_OR_LITERAL.sub(replaced, text)

    def _must_change(self, formula: SyntaxTreeNode) -> bool:
        fragile = formula.type != "fence" and _FRAGILE.search(formula.content)
        return bool(fragile or formula in self.references.displays or EQUATION.search(formula.content))

    def _tex(self, formula: SyntaxTreeNode) -> str:
        """GitHub sets each formula by itself, so every number is written out."""
        tex = formula.content.strip()
        if display := self.references.displays.get(formula):
            tags = [rf"\tag{{{plain_text(x.number)}}}" if x.number else "" for x in display.lines]
            tex = split_definitions(tex)[0] + display.written(tags, star=True)
        return _for_github(self.references.spelt_out(tex))

    def _guarded(self, text: str, formula: SyntaxTreeNode) -> str:
        """The paragraph with one of its formulas in a form that GitHub leaves alone."""
        # Inside a list item or a quotation, each later line of the formula starts with its indent.
        content = re.escape(formula.content).replace("\\\n", r"\n[>\s]*?")
        dollars = re.escape(formula.markup)
        if not (found := re.search(rf"(?m)^(.*?)(?<!`){dollars}(`?){content}\2{dollars}(.*)", text)):
            return text
        before, after, tex = found[1], found[3], self._tex(formula)
        alone = formula.markup == "$$" and not (before + after).strip("> ")
        if alone or formula in self.references.displays:
            indent = re.sub(r"[^>]", " ", re.findall(r"^(?:[>\s]|[-+*] |\d+[.)] )*", before)[0])
            fence = _nested(markdown.fenced(tex, "math"), indent)[:-1]
            lines = [before.rstrip(), *fence, indent + after.strip()]
            guarded = "\n".join(line for line in lines if line.strip("> ") or line in fence)
        elif self._must_change(formula):
            guarded = f"{before}$`{' '.join(tex.split())}`${after}"
        else:
            return text
        return text[: found.start()] + guarded + text[found.end() :]

    def listing(self, code: str, language: str) -> str:
        return markdown.fenced(code, language)

    def result(self, command: Command, verdict: Sequence[Block], markup: str) -> str:
        parts = (self.listing(str(command), "sh"), markdown.render(verdict).strip(), markup.strip())
        return "\n\n".join(filter(None, parts))


def _unwrapped(mention: str) -> str:
    return re.sub(r"\s*\n[>\s]*", " ", mention)


def _for_github(tex: str) -> str:
    def spelt(match: re.Match[str]) -> str:
        return rf"\mathop{{\mathrm{{{match[2]}}}}}" + ("" if match[1] else r"\nolimits")

    return re.sub(r"\\operatorname(\*?)\s*\{([^{}]*)\}", spelt, tex)


def _nested(text: str, prefix: str) -> list[str]:
    """The lines of a result, inside the list item or quotation that held its block, and a blank one."""
    first, *rest = text.split("\n")
    indent = re.sub(r"[^>\s]", " ", prefix)
    return [prefix + first, *((indent + line).rstrip() for line in [*rest, ""])]
