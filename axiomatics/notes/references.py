"""The numbers of a note's equations and cited works, and what each mention of one becomes."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from difflib import get_close_matches
from itertools import count

from markdown_it.tree import SyntaxTreeNode

from axiomatics.core.errors import InputError, unknown_name
from axiomatics.notes.bibliography import Bibliography, Work, plain_text
from axiomatics.notes.citations import EQUATION, Citation, Wording, citations_in
from axiomatics.notes.equations import Display, Line
from axiomatics.notes.macros import split_definitions
from axiomatics.notes.source import Note, is_formula, line_of, located

#: How hyperref, cleveref, pandoc-crossref and Quarto refer to an equation or name one.
_OTHER_NOTATION = re.compile(r"\\(auto|[cC])ref\*?\{.*?\}|\{#eq[:-].*?\}")


@dataclass(frozen=True)
class Cited:
    """[1, 2, p. 3]"""

    works: tuple[Work, ...]
    remark: str = ""


@dataclass(frozen=True)
class Referred:
    """(1), or 1 without the brackets."""

    label: str
    bracketed: bool


Piece = str | Cited | Referred


class References:
    """Works are numbered in the order of their first citation. An unknown key or label is an error."""

    def __init__(self, note: Note) -> None:
        #: The displays that have a number, and their rows by label.
        self.displays: dict[SyntaxTreeNode, Display] = {}
        self.labels: dict[str, Line] = {}
        self.works: dict[Work, int] = {}
        #: What each mention becomes, by its text.
        self.mentions: dict[str, list[Piece]] = {}
        with located(note.path, 1):
            self._bibliography = Bibliography(note.bibliography) if note.bibliography else None
        nodes, counter = [*note.abstract.walk(), *_as_read(note.tree, note.tree)], count(1)
        for node in filter(is_formula, nodes):
            with located(note.path, line_of(node)):
                self._number(node, counter)
        for node in nodes:
            with located(note.path, line_of(node)):
                if node.type == "mention":
                    tie = ["\N{NO-BREAK SPACE}"] * node.content.startswith("~")
                    self.mentions[node.content] = [*tie, *self._pieces(node.content.removeprefix("~"))]
                elif is_formula(node):
                    self.spelt_out(node.content)
                elif node.type == "text" and (stray := re.search(r"\\label\{.*?\}", node.content)):
                    raise InputError(
                        f"{stray[0]} is in no equation. Put the formula between double dollars, "
                        "or start a line with its environment, such as equation or align"
                    )
                elif node.type == "text" and (other := _OTHER_NOTATION.search(node.content)):
                    raise InputError(
                        rf"{other[0]} is not read. Name an equation with \label{{...}} inside it, "
                        r"and refer to it with \eqref{...}"
                    )

    def number(self, referred: Referred) -> str:
        number = plain_text(self.labels[referred.label].number or "")
        return f"({number})" if referred.bracketed else number

    def spelt_out(self, tex: str) -> str:
        """A formula with the number of each equation that it refers to."""
        return EQUATION.sub(lambda found: rf"\text{{{self.number(self._referred(found))}}}", tex)

    def _number(self, formula: SyntaxTreeNode, counter: Iterator[int]) -> None:
        tex = split_definitions(formula.content)[1]
        if re.search(r"\\cite", tex):
            raise InputError("a citation cannot stand in a formula. Put it in the text beside it")
        if formula.type == "math_inline":
            if re.search(r"\\label\b", tex):
                raise InputError("only a displayed formula can have a label. Put it between double dollars")
            return
        if (display := Display.parse(tex, counter)).numbered:
            self.displays[formula] = display
        for line in display.lines:
            if line.label is not None and self.labels.setdefault(line.label, line) is not line:
                raise InputError(f"two equations have the label '{line.label}'")

    def _referred(self, found: re.Match[str]) -> Referred:
        if (label := found[2].strip()) not in self.labels:
            raise unknown_name("equation label", label, self.labels, r"Name an equation with \label{...}.")
        return Referred(label, found[1] == "eqref")

    def _pieces(self, written: str) -> list[Piece]:
        if found := EQUATION.fullmatch(written):
            return [self._referred(found)]
        if written.startswith("@") and not self._is_meant_as_key(written[1:]):
            return [written]
        citations = citations_in(" ".join(written.split()))
        pieces: list[Piece] = []
        for citation in citations:
            pieces += ["; " * bool(pieces), f"{plain_text(citation.before)} ".lstrip(), *self._cite(citation)]
        return ["(", *pieces, ")"] if any(citation.before for citation in citations) else pieces

    def _is_meant_as_key(self, word: str) -> bool:
        """Outside brackets, an @ may also start a decorator or a user's name."""
        if self._bibliography is None:
            return False
        keys = [key.lower() for key in self._bibliography.keys]
        return bool(re.search(r"\D\d\d", word) or get_close_matches(word.lower(), keys, 1, 0.85))

    def _cite(self, citation: Citation) -> list[Piece]:
        if self._bibliography is None:
            raise InputError(
                f"'{citation.keys[0]}' is cited, but the note names no BibTeX file. "
                "Start the note with the three lines ---, bibliography: FILE.bib and ---"
            )
        keys = self._bibliography.keys if citation.keys == ("*",) else citation.keys
        works = tuple(dict.fromkeys(map(self._bibliography.work, keys)))
        for work in works:
            self.works.setdefault(work, len(self.works) + 1)
        cited, authors = Cited(works, plain_text(citation.after)), ", ".join(x.authors for x in works)
        match citation.wording:
            case Wording.NUMBER:
                return [cited]
            case Wording.NAMED:
                return [f"{authors}\N{NO-BREAK SPACE}", cited]
            case Wording.AUTHORS:
                return [authors]
            case Wording.YEAR:
                return [", ".join(work.year for work in works)]
            case Wording.SILENT:
                return []


def _as_read(node: SyntaxTreeNode, root: SyntaxTreeNode) -> Iterator[SyntaxTreeNode]:
    """The nodes in order, with each footnote at its first mark, where LaTeX meets it."""
    yield node
    if node.type == "footnote_ref" and not node.meta.get("subId"):
        yield from _as_read(root.children[-1].children[node.meta["id"]], root)
    elif node.type not in ("footnote_block", "image"):
        for child in node.children:
            yield from _as_read(child, root)
