"""Reading a note: Markdown with TeX mathematics, in which some fenced blocks run."""

import re
import shlex
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock, html_block
from markdown_it.tree import SyntaxTreeNode
from mdit_py_plugins.amsmath import amsmath_plugin
from mdit_py_plugins.dollarmath import dollarmath_plugin
from mdit_py_plugins.footnote import footnote_plugin
from mdit_py_plugins.front_matter import front_matter_plugin

from axiomatics.core.errors import InputError, unknown_name
from axiomatics.notes.citations import mention
from axiomatics.notes.claims import Claim
from axiomatics.notes.front_matter import FrontMatter
from axiomatics.system.files import read_text


@dataclass(frozen=True)
class Command:
    """An `axiomatics` block."""

    line: int
    arguments: tuple[str, ...]
    claim: Claim
    #: Whether its result follows its verdict, and if so whether with its figures.
    detailed: bool = True
    illustrated: bool = True

    def __str__(self) -> str:
        return shlex.join(("axiomatics", *self.arguments))


@dataclass(frozen=True)
class PythonBlock:
    """A `python` block."""

    line: int
    code: str
    shown: bool = True
    #: The name of a matplotlib figure that the code makes.
    figure: str | None = None
    caption: str = ""


@dataclass(frozen=True)
class Note:
    path: Path
    text: str
    tree: SyntaxTreeNode
    #: The blocks that run, by the line of their opening fence, in order.
    steps: dict[int, Command | PythonBlock]
    matter: FrontMatter
    abstract: SyntaxTreeNode

    @property
    def heading(self) -> SyntaxTreeNode | None:
        """The top-level heading that the note opens with, unless the front matter gives another title."""
        shown = (node for node in self.tree.children if node.type not in ("front_matter", "html_block"))
        if (first := next(shown, None)) is None or first.tag != "h1":
            return None
        return first if self.matter.title in ("", first.children[0].content) else None

    @property
    def title(self) -> SyntaxTreeNode:
        return self.heading.children[0] if self.heading else phrase(self.matter.title)

    @property
    def references_heading(self) -> SyntaxTreeNode | None:
        """A last heading that the author left for the list of references, as Pandoc has one do."""
        last = next((x for x in reversed(self.tree.children) if x.type != "footnote_block"), self.tree)
        words = last.children[0].content.lower() if last.type == "heading" else ""
        return last if re.fullmatch(r"(references|bibliography)( *\{.*\})?", words) else None

    @property
    def bibliography(self) -> list[Path]:
        return [self.path.parent / name for name in self.matter.bibliography]


class NoteError(InputError):
    """A fault at a line of a note."""

    def __init__(self, path: Path, line: int, cause: object) -> None:
        super().__init__(f"{path}, line {line}: {cause}")


@contextmanager
def located(path: Path, line: int) -> Iterator[None]:
    """Give the note's line to an error that has none."""
    try:
        yield
    except NoteError:
        raise
    except InputError as error:
        raise NoteError(path, line, error) from None


def line_of(node: SyntaxTreeNode) -> int:
    """The line on which a block starts, or on which a piece of a paragraph stands."""
    if node.parent is None:
        return 1
    if node.map:
        return node.map[0] + 1
    earlier = node.siblings[: node.siblings.index(node)]
    return line_of(node.parent) + sum(piece.type.endswith("break") for n in earlier for piece in n.walk())


def read_note(path: Path) -> Note:
    text = read_text(path)
    if not text.strip():
        raise InputError(f"{path} is empty. For a starter, give --new a name that is not taken.")
    tree = _tidied(SyntaxTreeNode(_parser(mentions=True).parse(text)))
    with located(path, 1):
        matter = FrontMatter.parse("".join(x.content for x in tree.children if x.type == "front_matter"))
    steps: dict[int, Command | PythonBlock] = {}
    fenced: set[int] = set()
    for node in sorted((n for n in tree.walk() if n.type in ("fence", "html_block")), key=line_of):
        fenced.update(range(*node.map or (0, 0)))
        with located(path, line_of(node)):
            if node.type == "html_block" and not node.content.rstrip().endswith("-->"):
                raise InputError("a comment that starts a line must end one, with -->")
            if node.type == "fence" and (step := _step(node)):
                steps[step.line] = step
    # A claim that Markdown takes for something else would pass unchecked.
    for index, line in enumerate(text.split("\n")):
        if index not in fenced and re.match(r"[>\s]*(```+|~~~+)[\s{]*axiomatics", line, re.IGNORECASE):
            cause = "Give each fence a line of its own, outside any formula, with no extra indent"
            raise NoteError(path, index + 1, f"this block would not be run. {cause}")
    return Note(path, text, tree, steps, matter, phrase(matter.abstract, mentions=True))


def phrase(text: str, mentions: bool = False) -> SyntaxTreeNode:
    """A line of Markdown that is not in the note's body, such as its title."""
    return _tidied(SyntaxTreeNode(_parser(mentions).disable("footnote_inline").parseInline(text))).children[0]


def is_formula(node: SyntaxTreeNode) -> bool:
    fenced = node.type == "fence" and node.info.strip() == "math"
    return fenced or node.type in ("math_inline", "math_inline_double", "math_block", "amsmath")


def _tidied(tree: SyntaxTreeNode) -> SyntaxTreeNode:
    for node in tree.walk():
        if node.type == "math_inline" and node.token:  # GitHub's own spelling is $`x`$.
            node.token.content = node.content.strip("`")
    return tree


def _parser(mentions: bool) -> MarkdownIt:
    def comment(state: StateBlock, start: int, end: int, silent: bool) -> bool:
        opens = state.src.startswith("<!--", state.bMarks[start] + state.tShift[start])
        return opens and html_block(state, start, end, silent)

    # Comments are the only HTML. Any other tag is text, so that it can neither run nor hide a block.
    parser = MarkdownIt("commonmark").enable(["table", "strikethrough"]).disable("html_inline")
    parser.block.ruler.at("html_block", comment, {"alt": ["paragraph", "reference", "blockquote"]})
    if mentions:
        parser.inline.ruler.before("escape", "mention", mention)
    # Dollars follow Pandoc's rules, so that prices are not taken for formulas.
    parser.use(
        dollarmath_plugin,
        allow_labels=False,
        allow_space=False,
        allow_digits=False,
        allow_blank_lines=False,
        double_inline=True,
    )
    return parser.use(amsmath_plugin).use(footnote_plugin).use(front_matter_plugin)


def _step(fence: SyntaxTreeNode) -> Command | PythonBlock | None:
    line, lines = line_of(fence), fence.content.removesuffix("\n").split("\n") if fence.content else []
    for offset, inner in enumerate(lines, 1):
        if re.match(rf" {{0,3}}{fence.markup}+\s*[{{\w]", inner):
            raise InputError(f"this fence is not closed before the next one opens, on line {line + offset}")
    if fence.map and fence.map[1] - fence.map[0] < len(lines) + 2:
        raise InputError(f"this fence is never closed. End the block with {fence.markup}")
    language, rest = re.findall(r"\{?\.?([^\s{},]*)[},]?(.*?)\}?$", fence.info.strip())[0]
    if language.lower() == "axiomatics":
        settings = _settings(rest)
        detailed, illustrated = _yes(settings, "details"), _yes(settings, "figures")
        return Command(line, _arguments(lines), Claim.parse(settings), detailed, illustrated)
    if language.lower() in ("python", "py", "python3"):
        return _script(line, fence.content, _settings(rest))
    if "expect" in fence.info or language.lower().startswith("axiom"):
        raise InputError(f"'{fence.info.strip()}' would not be checked. Open the block with ```axiomatics")
    return None


def _words(text: str) -> list[str]:
    try:
        return shlex.split(text)
    except ValueError as error:
        raise InputError(f"cannot read '{text.strip()}': {str(error).lower()}") from None


def _settings(text: str) -> dict[str, str]:
    settings: dict[str, str] = {}
    for word in _words(re.sub(r"\b(expect\S*?)\s*=\s*", r"\1=", text)):
        name, _, value = word.partition("=")
        if not value:
            raise InputError(f"'{word}' is not a setting. Write NAME=VALUE, as in expect=proved")
        if name in settings:
            raise InputError(f"{name} is set twice")
        settings[name] = value
    return settings


def _arguments(lines: list[str]) -> tuple[str, ...]:
    text = "\n".join(line.strip() for line in lines if line.strip() and not line.lstrip().startswith("#"))
    # A line continues the one before it after a backslash, or if it starts with an option.
    commands = re.sub(r"\\\n|\n(?=--)", " ", text).splitlines()
    if len(commands) != 1:
        raise InputError(f"a block holds one command, and this one holds {len(commands) or 'none'}")
    return tuple(_words(re.sub(r"^(\$\s+)?axiomatics\s+", "", commands[0])))


def _script(line: int, code: str, settings: dict[str, str]) -> PythonBlock | None:
    known = ("run", "show", "figure", "caption")
    if stray := [name for name in settings if name not in known]:
        raise unknown_name("setting of a Python block", stray[0], known)
    shown = _yes(settings, "show")
    if not _yes(settings, "run"):
        return None
    return PythonBlock(line, code, shown, settings.get("figure"), settings.get("caption", ""))


def _yes(settings: dict[str, str], name: str) -> bool:
    """Take out a setting that is yes unless given."""
    value = settings.pop(name, "yes").lower()
    if value not in ("yes", "no"):
        raise InputError(f"{name} is yes or no, not '{value}'")
    return value == "yes"
