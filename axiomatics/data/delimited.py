"""Text with one row a line: CSV and its relatives, and ARFF, which is CSV under a declared header."""

import csv
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path

from axiomatics.core.errors import InputError
from axiomatics.data import numerals
from axiomatics.data.rows import Row, Sheet, filled

#: Between cells stands one of the first four, or a run of tabs, or a run of any blanks. The first wins a
#: tie, and a comma comes late because it is also a decimal mark.
_SEPARATORS = {"\t": "\t", ";": ";", "|": r"\|", ",": ",", "\t\t": "\t+", " ": "[ \t]+"}
_ARFF_TOKEN = re.compile(r"""(?<!\w)(['"])((?:\\.|(?!\1)[^\\\n])*)\1|%.*""")
_ATTRIBUTE = re.compile(r'\s*@attribute\s+(?:"((?:""|[^"])*)"|([^\s{]+))\s*(\{?)', re.IGNORECASE)
_PRINTED = re.compile(r"\s*(?:array\()?\[(\s*\[.*\][\s,]*|[^][]*)\](?:[^][()]*\))?\s*", re.DOTALL)
_TUPLE = re.compile(r"\s*\(([^()]*)\)\s*")


def _lines(path: Path, text: str) -> list[str]:
    """A list as Python or NumPy prints it has one item a line."""
    if not (printed := _PRINTED.fullmatch(text) or _TUPLE.fullmatch(text)):
        return text.split("\n")
    if "[" in printed[1]:
        raise InputError(f"{path} holds a list of lists in brackets. Save it as CSV, as numpy.savetxt does.")
    return ["".join(item) for item in re.findall(r"""'([^']*)'|("[^"]*"|[^\s,]+)""", printed[1])]


def delimited(path: Path, text: str) -> Sheet:
    lines = _lines(path, text)
    marked = {at: line for at, line in enumerate(lines) if line.lstrip().startswith("#")}
    sample = [line for at, line in enumerate(lines[: len(marked) + 500]) if at not in marked]
    sample = [line for line in sample if re.search(r"\w", line)]
    separator = _separator((sample[1:] and sample) or [*sample, *marked.values()][:500])
    notes = ["Read each run of tabs as one."] * (separator == "\t\t")
    if separator in ("\t\t", " "):
        lines = [re.sub("\t+", separator[0], line.rstrip()) for line in lines]

    def rows(lines: Iterable[str]) -> list[Row]:
        return filled(path, _records(path, lines, separator[0]))

    comments = {}
    for at in _comments(marked, [_cells(line, separator) for line in sample], separator):
        comments[at + 1], lines[at] = lines[at].lstrip("# "), ""
    body = rows(lines)
    above = [Row(at, row.cells) for at, line in comments.items() for row in rows([line])]
    above = [row for row in above if body and row.number < body[0].number]
    if inside := [at for at in comments if body and at > body[0].number]:
        notes.append(f"Skipped the comments in {listed_rows(inside)}.")
    return Sheet(body, separator[0], notes=tuple(notes), comments=tuple(above))


def listed_rows(numbers: list[int]) -> str:
    return f"row{'s' * (len(numbers) > 1)} {', '.join(map(str, numbers[:20]))}{', ...' * (len(numbers) > 20)}"


def _cells(line: str, separator: str) -> list[str]:
    """Roughly, to compare separators."""
    line = re.sub(r'"[^"]*"', "q", line.strip() if separator in ("\t\t", " ") else line)
    return [cell.strip() for cell in re.split(_SEPARATORS[separator], line)]


def _separator(lines: list[str]) -> str:
    """Of the separators in most lines, the one that cuts the most lines into equally many cells.

    Blanks also stand inside cells. So a run of tabs or blanks displaces another separator only if it gives
    every row the same width, and no smaller a share of numbers. Where both do, the run must be the better
    reading: the other cuts decimal commas, or leaves the same cells empty in every row.
    """
    cut = {separator: [_cells(line, separator) for line in lines] for separator in _SEPARATORS}

    def agreement(separator: str) -> int:
        widths = Counter(len(cells) for cells in cut[separator] if len(cells) > 1)
        return max(widths.values(), default=0) if 2 * widths.total() >= len(lines) else 0

    def numbers(separator: str) -> float:
        cells = [cell for row in cut[separator][len(lines) // 2 :][:20] for cell in row]
        return sum(" " not in cell and numerals.is_number(cell) for cell in cells) / len(cells)

    best = max("\t;|,", key=agreement)
    if not agreement(best):
        return " " if agreement(" ") else ";"
    for run in ("\t\t", " "):
        even = len({len(cells) for cells in cut[run] if sum(map(numerals.is_number, cells)) > 1}) == 1
        gains = agreement(run) - agreement(best), numbers(run) - numbers(best)
        padded = best == "\t" and len({tuple(map(bool, cells)) for cells in cut[best]}) == 1
        padded = padded and run == "\t\t" and "" in cut[best][0][1:-1]
        if even and min(gains) >= 0 and (gains[0] or padded or (gains[1] and best == ",")):
            best = run
    return best


def _comments(marked: dict[int, str], sample: list[list[str]], separator: str) -> Iterator[int]:
    """The lines that start with # and are no rows. `#12` or `#ff0000` can start a row of full width."""
    last = sample[-1] if sample else []
    numeric = bool(last) and numerals.is_number(last[0])
    for at, line in marked.items():
        cells = _cells(line, separator)
        named = re.match(r"#[^\s#]", cells[0]) and len(cells) >= len(last) and not numeric
        corner = at == 0 and cells[0] == "#" and separator != " " and len(cells) == len(last) > 1
        if not (named or corner or numerals.is_missing(cells[0]) or numerals.is_failure(cells[0])):
            yield at


def _records(path: Path, lines: Iterable[str], separator: str) -> Iterator[tuple[int, list[str]]]:
    reader = csv.reader((f"{line}\n" for line in lines), delimiter=separator, skipinitialspace=True)
    start = 1
    try:
        for cells in reader:
            # An unclosed quote would swallow the rows after it into one cell.
            if reader.line_num > start and any(_holds_rows(cell, separator, len(cells)) for cell in cells):
                raise InputError(f"{path}, row {start}: a quote opens here and is not closed in this row")
            yield start, cells
            start = reader.line_num + 1
    except csv.Error as error:
        raise InputError(f"{path}, row {start}: {error}. Is a quote left open?") from None


def _holds_rows(cell: str, separator: str, width: int) -> bool:
    later = [line for line in cell.split("\n")[1:] if line]
    return bool(later) and all(line.count(separator) >= max(width - 1, 1) for line in later)


def arff(path: Path, text: str) -> Sheet:
    """Weka's format. SciPy's reader is no help here: it refuses string attributes and undeclared labels."""

    def as_csv(token: re.Match[str]) -> str:
        return '"{}"'.format(re.sub(r"\\(.)", r"\1", token[2]).replace('"', '""')) if token[1] else ""

    lines = _ARFF_TOKEN.sub(as_csv, text).split("\n")
    start = next((at for at, line in enumerate(lines, 1) if line.strip().lower() == "@data"), 0)
    declared = [found for line in lines[:start] if (found := _ATTRIBUTE.match(line))]
    if not declared:
        raise InputError(f"{path} is not ARFF: that has @attribute lines, and then a line @data")
    if any(line.lstrip().startswith("{") for line in lines[start:]):
        raise InputError(f"{path} is sparse ARFF. Save it with a value in every cell.")
    return replace(
        delimited(path, "\n".join([""] * start + lines[start:])),
        decimal=".",
        header=Row(start, [found[2] or found[1].replace('""', '"') for found in declared]),
        categories=frozenset(position for position, found in enumerate(declared, 1) if found[3]),
    )
