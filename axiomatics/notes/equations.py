"""Displayed formulas, cut into the rows that LaTeX numbers."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from axiomatics.core.errors import InputError

#: Environments that open a display themselves, and so cannot stand inside one.
_ENVIRONMENT = re.compile(
    r"\\begin\{(equation|multline|gather|align|flalign|alignat|eqnarray)(\*?)\}((?<=at\}|t\*\})\s*\{\d+\})?"
    r"(.*)\\end\{\1\2\}",
    re.DOTALL,
)
_LABEL = re.compile(r"\\label\s*\{([^{}]*)\}")
_TAG = re.compile(r"\\tag\*?\s*\{((?:[^{}]|\{[^{}]*\})*)\}")
_UNNUMBERED = re.compile(r"\\(?:nonumber|notag)\b")


@dataclass(frozen=True)
class Line:
    #: Without its label and its tag.
    tex: str
    label: str | None
    #: What stands in brackets beside it, as TeX for text.
    number: str | None
    #: Whether the author chose that, with \tag.
    tagged: bool


@dataclass(frozen=True)
class Display:
    #: Without a star. A formula between double dollars is an equation.
    environment: str
    #: What follows the environment's name, such as alignat's {2}.
    argument: str
    lines: tuple[Line, ...]

    @classmethod
    def parse(cls, tex: str, counter: Iterator[int]) -> "Display":
        """Number the rows as LaTeX does. A row that has a label is numbered in any environment."""
        bare = re.sub(r"(\\.)|%.*", r"\1", tex).strip()
        found = _ENVIRONMENT.fullmatch(bare)
        environment, star, argument, body = found.groups("") if found else ("equation", "*", "", bare)
        rows = [body] if environment in ("equation", "multline") else _rows(body)
        return cls(environment, argument, tuple(_line(row, not star, counter) for row in rows if row.strip()))

    @property
    def numbered(self) -> bool:
        return any(line.number for line in self.lines)

    def written(self, endings: Sequence[str], star: bool) -> str:
        """The environment again, with one of these endings on each row."""
        name = self.environment + "*" * star
        rows = " \\\\\n".join(f"{line.tex} {ending}".strip() for line, ending in zip(self.lines, endings))
        return f"\\begin{{{name}}}{self.argument}\n{rows}\n\\end{{{name}}}"


def _rows(body: str) -> list[str]:
    """Cut at each line break that is in no group and no inner environment."""
    rows, start, depth = [], 0, 0
    for token in re.finditer(r"\\\\\*?(\[[-\d.]+ *[a-z]{2}\])?|\\begin\b|\\end\b|\\.|[{}]", body):
        depth += (token[0] in ("{", r"\begin")) - (token[0] in ("}", r"\end"))
        if token[0].startswith("\\\\") and not depth:
            rows.append(body[start : token.start()])
            start = token.end()
    return [*rows, body[start:]]


def _line(row: str, counted: bool, counter: Iterator[int]) -> Line:
    labels, tags = _LABEL.findall(row), _TAG.findall(row)
    if len(labels) > 1 or len(tags) > 1:
        raise InputError(
            f"one equation cannot have both {' and '.join(labels if len(labels) > 1 else tags)}. "
            "To number each row, use the environment align"
        )
    wanted = labels or (counted and not _UNNUMBERED.search(row))
    number = tags[0] if tags else str(next(counter)) if wanted else None
    tex = re.sub(r"\s*\n\s*", "\n", _UNNUMBERED.sub("", _TAG.sub("", _LABEL.sub("", row)))).strip()
    return Line(tex, labels[0].strip() if labels else None, number, bool(tags))
