"""What a command reports, free of any output format.

Every string here is plain text, which each renderer escapes for its own format.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Literal

from axiomatics.core.display import Displayed

if TYPE_CHECKING:
    import matplotlib.figure

Style = Literal["plain", "strong", "faint", "code", "good", "bad", "doubt", "changed"]


@dataclass(frozen=True)
class Span:
    """A run of text in one style, perhaps a link."""

    text: str
    style: Style = "plain"
    link: str | None = None
    #: If the text is mathematics, the same in LaTeX. Only Axiomatics writes it, never a user.
    latex: str | None = None


Text = str | Span | Sequence[str | Span]


def spans(text: Text) -> list[Span]:
    parts = [text] if isinstance(text, str | Span) else text
    return [Span(part) if isinstance(part, str) else part for part in parts]


@dataclass(frozen=True)
class Heading:
    text: Text


@dataclass(frozen=True)
class Paragraph:
    text: Text


@dataclass(frozen=True)
class Items:
    """A list, such as the steps of a proof."""

    items: Sequence[Text]
    numbered: bool = False


@dataclass(frozen=True)
class Table:
    header: Sequence[Text]
    rows: Sequence[Sequence[Text]]
    #: One letter a column: l, c or r. Columns without one are set left.
    align: str = ""
    caption: Text = ""


@dataclass(frozen=True)
class Figure(Displayed):
    """A picture, drawn only by the renderers that can show one."""

    draw: Callable[[], "matplotlib.figure.Figure"]
    caption: str
    #: The same picture laid out for a phone, if its text would be too small there.
    draw_narrow: Callable[[], "matplotlib.figure.Figure"] | None = None


Block = Heading | Paragraph | Items | Table | Figure


@dataclass(frozen=True)
class Report:
    """A command's outcome: for programs, for readers, and as verdicts that a note can claim."""

    #: The fields of the JSON document beside `format`. A field may be an iterator, which is streamed.
    data: Mapping[str, Any]
    blocks: Iterable[Block]
    verdicts: Sequence[str] = ()
    status: int = 0


def verdict_span(verdict: str) -> Span:
    styles: dict[str, Style] = {
        "proved": "good",
        "possible": "good",
        "refuted": "bad",
        "impossible": "bad",
        "error": "bad",
        "unknown": "doubt",
    }
    return Span(str(verdict), styles.get(verdict, "faint"))
