"""What the three formats share when they set a note."""

from abc import ABC, abstractmethod
from base64 import b64decode
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any, ClassVar
from urllib.parse import unquote, urlsplit

from markdown_it.tree import SyntaxTreeNode

from axiomatics.core.errors import InputError
from axiomatics.notes.references import Cited, Piece, References, Referred
from axiomatics.notes.running import Outcome
from axiomatics.notes.source import Command, Note, PythonBlock, is_formula, line_of, located
from axiomatics.reports.document import Block, Paragraph, Span, verdict_span
from axiomatics.reports.figures_files import Attachments

REFERENCES_HEADING = "References"
RECORD_HEADING = "Reproducing this note"


class Setter(ABC):
    """Sets a note in one format, and gathers the image files that go with it."""

    #: The key of an outcome's markup, and the ending of its figures' files.
    format: ClassVar[str]
    figure_kind: ClassVar[str]
    #: The endings of the authors' images that the format can show.
    image_kinds: ClassVar[tuple[str, ...]] = ("png", "jpg", "jpeg", "gif", "svg")

    def __init__(
        self, note: Note, references: References, outcomes: Mapping[int, Outcome], folder: str
    ) -> None:
        self.references = references
        self.note, self.outcomes, self.attachments = note, outcomes, Attachments(folder)

    @abstractmethod
    def document(self, record: Sequence[Block]) -> str:
        """The whole output, ending with the record of how to reproduce it."""

    @abstractmethod
    def listing(self, code: str, language: str) -> str: ...

    @abstractmethod
    def result(self, command: Command, verdict: Sequence[Block], markup: str) -> str: ...

    @abstractmethod
    def text(self, text: str) -> str:
        """Markup that shows the text as it is."""

    def link(self, markup: str, anchor: str) -> str:
        """The markup as a link to a place in the note, if the format can lead there."""
        return markup

    def mention(self, written: str) -> str:
        """What a citation or a reference to an equation becomes."""
        return "".join(map(self._piece, self.references.mentions[written]))

    def _piece(self, piece: Piece) -> str:
        match piece:
            case Cited(works, remark):
                numbers = sorted(self.references.works[work] for work in works)
                links = ", ".join(self.link(str(number), f"reference-{number}") for number in numbers)
                return f"[{links}{self.text(remark and f', {remark}')}]"
            case Referred(label):
                return self.link(self.text(self.references.number(piece)), self.anchor_of(label))
        return self.text(piece)

    def anchor_of(self, label: str) -> str:
        return f"equation-{list(self.references.labels).index(label) + 1}"

    def step(self, step: Command | PythonBlock) -> str:
        """What a block becomes. It is nothing while the note is being tried without running it."""
        if step.line not in self.outcomes:
            return ""
        outcome = self.outcomes[step.line]
        markup = outcome.markup[self.format]
        for name, content in outcome.figures.items():
            if name.endswith(f".{self.figure_kind}"):
                markup = markup.replace(name, self.attachments.add(b64decode(content), self.figure_kind))
        if isinstance(step, Command):
            return self.result(step, _verdict(step, outcome), markup)
        return f"{self.listing(step.code, 'python') if step.shown else ''}\n\n{markup}".strip()

    def image(self, node: SyntaxTreeNode) -> tuple[bytes, str]:
        """The content and the kind of an image that the author refers to."""
        source = str(node.attrs["src"])
        path = self.note.path.parent / unquote(source)
        kind = Path(source).suffix.lower().removeprefix(".")
        with located(self.note.path, line_of(node)):
            if urlsplit(source).scheme or source.startswith("//"):
                raise InputError(f"a note works offline, so save the image {source[:80]} beside it")
            if kind not in self.image_kinds:
                kinds = ", ".join(self.image_kinds)
                raise InputError(f"a .{self.format} note cannot show {source}. It takes {kinds}")
            try:
                return path.read_bytes(), kind
            except OSError as error:
                raise InputError(f"cannot read the image {path}: {error.strerror}") from None


class TreeSetter(Setter):
    """A setter that writes the whole note anew from its syntax tree."""

    @abstractmethod
    def _formula(self, node: SyntaxTreeNode) -> str: ...

    @abstractmethod
    def _prose(self, node: SyntaxTreeNode) -> str:
        """Any node that is neither a formula nor a block of code."""

    def _inside(self, node: SyntaxTreeNode) -> str:
        return "".join(map(self._node, node.children))

    def _body(self) -> str:
        """All but the title, the footnotes, and a heading that was left for the references."""
        apart = (self.note.heading, self.note.references_heading if self.references.works else None)
        shown = (x for x in self.note.tree.children if x not in apart and x.type != "footnote_block")
        return "".join(map(self._node, shown))

    def _node(self, node: SyntaxTreeNode) -> str:
        match node.type:
            case "fence" if line_of(node) in self.note.steps:
                return self.step(self.note.steps[line_of(node)]).rstrip() + "\n\n"
            case _ if is_formula(node):
                return self._formula(node)
            case "mention":
                return self.mention(node.content)
            case "text":
                return self.text(node.content)
            case "fence" | "code_block":
                return self.listing(node.content, "")
        return self._prose(node)


def words(node: SyntaxTreeNode) -> str:
    """The text of a heading or a cell, without its markup."""
    return "".join(leaf.content for leaf in node.walk() if not leaf.children and not leaf.is_nested)


def _verdict(command: Command, outcome: Outcome) -> list[Block]:
    """The verdicts in words, and the values that were claimed."""
    text: list[str | Span] = []
    counts = Counter(outcome.verdicts)
    if len(counts) == 1:
        text += [Span("Verdict:", "strong"), " ", verdict_span(outcome.verdicts[0])]
        text.append(f" (all {counts.total()} results)" * (counts.total() > 1))
    elif counts:
        text.append(Span("Verdicts:", "strong"))
        for place, (verdict, count) in enumerate(counts.items()):
            text += [f"{',' * bool(place)} {count} ", verdict_span(verdict)]
    if counts:
        text.append(f"{_claimed(command.claim.verdicts, counts)}. ")
    if not command.detailed:
        text += _scopes(outcome.data.get("results", []))
    if values := command.claim.values:
        text.append(Span("Checked:", "strong"))
        for path, value in values.items():
            text += [" ", Span(path, "code"), f" is {value},"]
        text.append(" as claimed.")
    return [Paragraph(text)] if text else []


def _claimed(claim: Sequence[str], counts: Counter[str]) -> str:
    if len(claim) == 1 and len(counts) > 1:
        return f", so {claim[0]}, as claimed"
    return ", as claimed" * bool(claim)


def _scopes(results: Iterable[Mapping[str, Any]]) -> list[str]:
    """A theorem's scope and warnings are not in its command, and `proved` is never shown without them."""
    theorems = [theorem for result in results for theorem in result.get("theorems", ())]
    scopes = (theorem["scope"] for theorem in theorems)
    counts = Counter(x if isinstance(x, str) else f"n = {', '.join(map(str, x))}" for x in scopes)
    worded = [x + f" ({k} of {len(theorems)} theorems)" * (len(counts) > 1) for x, k in counts.items()]
    warnings = [f"Warning on {x['name']}: {warning} " for x in theorems for warning in x.get("warnings", ())]
    return [f"Scope: {'; '.join(worded)}. ", *warnings] if worded else []
