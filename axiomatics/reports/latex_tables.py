"""Tables that fit the page at a readable size.

A table too wide for the line has its text wrapped. If that is not enough its headings are turned on
their side, and then it is cut into panels that each repeat the first column.
"""

import re
from collections.abc import Sequence
from typing import NamedTuple

#: Widths in characters of small type: of a line, of the gap between two columns, and of the longest
#: text that is never wrapped.
_LINE, _GAP, _SHORT = 88, 2, 16
#: A table with more rows than this may run on to the next page.
_ROWS = 16
_SIDES = {"l": r"\raggedright", "c": r"\centering", "r": r"\raggedleft"}


class TypesetCell(NamedTuple):
    markup: str
    #: What the reader sees, from which the width is judged.
    text: str


class _Column(NamedTuple):
    cells: Sequence[TypesetCell]
    side: str

    @property
    def natural(self) -> int:
        return max(len(cell.text) for cell in self.cells) + 1

    @property
    def least(self) -> int:
        """The width below which wrapping cannot bring the column."""
        words = [len(word) for cell in self.cells for word in re.split(r"(?<=-)|\s", cell.text)]
        short = [min(len(cell.text), _SHORT) for cell in self.cells[1:]]
        return min(max(words + short) + 1, _LINE // 2)

    def turned(self) -> "_Column":
        heading = TypesetCell(rf"\rotatebox{{90}}{{{self.cells[0].markup}}}", "")
        return _Column([heading, *self.cells[1:]], self.side)


def tabulate(
    header: Sequence[TypesetCell], rows: Sequence[Sequence[TypesetCell]], align: str = "", caption: str = ""
) -> str:
    """A table in the booktabs style, under a caption that is LaTeX already."""
    padded = [[*row, *[TypesetCell("", "")] * (len(header) - len(row))] for row in rows]
    first, *others = map(_Column, zip(header, *padded), align.ljust(len(header), "l"))
    if _spare([first, *others]) < 0:
        others = [column.turned() if len(column.cells[0].text) > 3 else column for column in others]
    panels = [[first]]
    for column in others:
        if len(panels[-1]) > 1 and _spare([*panels[-1], column]) < 0:
            panels.append([first])
        panels[-1].append(column)
    return "\n\n".join(_panel(panel, "" if number else caption) for number, panel in enumerate(panels))


def _spare(columns: Sequence[_Column]) -> int:
    return _LINE + _GAP - sum(column.least + _GAP for column in columns)


def _layout(columns: Sequence[_Column], fixed: bool) -> str:
    """The column specification. Spare room goes first to the columns that need little of it."""
    widths, spare = [column.least for column in columns], _spare(columns)
    needy = sorted(range(len(columns)), key=lambda i: columns[i].natural - widths[i])
    for served, i in enumerate(needy):
        share = min(columns[i].natural - widths[i], max(spare, 0) // (len(needy) - served))
        widths[i] += share
        spare -= share
    return "".join(
        column.side
        if width >= column.natural and not fixed
        else rf">{{{_SIDES[column.side]}\arraybackslash}}p{{{width / _LINE:.3f}\linewidth}}"
        for column, width in zip(columns, widths)
    )


def _panel(columns: Sequence[_Column], caption: str) -> str:
    # The empty group keeps a first cell that starts with * from being read as part of the \\ before it.
    head, *body = (
        re.sub(r"^\*", "{}*", " & ".join(cell.markup for cell in row)) + r" \\"
        for row in zip(*(column.cells for column in columns))
    )
    # Unless its widths are fixed, a long table lines up with its heading only on a second run of pdflatex.
    layout = f"{{@{{}}{_layout(columns, fixed=len(body) > _ROWS)}@{{}}}}"
    size = r"\small\setlength{\tabcolsep}{4.5pt}"
    top = [r"\toprule", head, r"\midrule"]
    if len(body) > _ROWS:
        opening = [rf"{caption}\par\begingroup{size}", rf"\begin{{longtable}}{layout}", *top, r"\endhead"]
        return "\n".join([*opening, r"\bottomrule\endfoot", *body, r"\end{longtable}\endgroup"])
    # The box keeps the caption on the table's page. A caption of one line is centred, as in a float.
    above = [rf"{caption}\par\smallskip"] if caption else []
    above.insert(0 if len(caption) < _LINE else 1, rf"\centering{size}")
    table = [rf"\begin{{tabular}}{layout}", *top, *body, r"\bottomrule", r"\end{tabular}"]
    opening = [r"\par\medskip\noindent\begin{minipage}{\linewidth}", *above]
    return "\n".join([*opening, *table, r"\end{minipage}\par\medskip"])
