"""BibTeX files, read and formatted by pybtex."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from pybtex import errors
from pybtex.backends import BaseBackend
from pybtex.database import Entry, Person
from pybtex.database.input.bibtex import Parser
from pybtex.style.formatting.unsrt import Style
from pybtex.style.template import field, sentence
from pylatexenc.latex2text import LatexNodes2Text

from axiomatics.core.errors import InputError, unknown_name
from axiomatics.reports import markdown
from axiomatics.reports.links import address
from axiomatics.system.files import read_text

#: BibTeX's names for the kinds and the fields that biblatex added, which reference managers write.
_KINDS = {"conference": "inproceedings", "report": "techreport", "thesis": "phdthesis", "collection": "book"}
_FIELDS = {"journaltitle": "journal", "location": "address", "institution": "school"}
#: The style insists on these, where BibTeX only warns.
_EXPECTED = ("title", "year", "journal", "booktitle", "publisher", "school", "institution", "note")
_VERBATIM = ("url", "doi", "eprint")
#: pybtex reads each field as TeX again, so these signs pass through it as characters of private use.
_HIDDEN = {ord(sign): 0xE000 + ord(sign) for sign in "%~\\{}"}
_REVEALED = {hidden: sign for sign, hidden in _HIDDEN.items()}


@dataclass(frozen=True)
class Work:
    #: As the file spells it.
    key: str
    #: The surnames, as a sentence names them.
    authors: str
    year: str
    #: The entry in the list of references, as Markdown.
    description: str


class Bibliography:
    def __init__(self, paths: Sequence[Path]) -> None:
        self._names, parser = " or ".join(path.name for path in paths), Parser()
        for path in paths:
            with errors.capture() as faults:
                parser.parse_string(read_text(path))
            # As in BibTeX, a repeated key or field leaves the first in force.
            if broken := [fault for fault in faults if hasattr(fault, "lineno")]:
                raise InputError(f"cannot read {path} as BibTeX: {broken[0]}")
        self._entries = parser.data.entries

    @property
    def keys(self) -> list[str]:
        return list(self._entries)

    def work(self, key: str) -> Work:
        """The work with this key, in any letter case."""
        if key not in self._entries:
            raise unknown_name("citation key", key, self.keys, f"It is not in {self._names}.")
        entry = self._in_plain_text(self._entries[key])
        description = _Style().format_entry("", entry).text.render(_Markdown())
        people = entry.persons.get("author") or entry.persons.get("editor") or []
        names = [" ".join(x.prelast_names + x.last_names) for x in people] or [entry.fields["title"]]
        authors = f"{names[0]} et al." if len(names) > 2 or names[-1] == "others" else " and ".join(names)
        return Work(
            self._entries[key].key,
            authors.translate(_REVEALED),
            entry.fields["year"],
            re.sub(r",? and others\b\.?", " et al.", description, count=1).translate(_REVEALED),
        )

    def _in_plain_text(self, entry: Entry) -> Entry:
        parent = self._entries.get(entry.fields.get("crossref", ""), entry)
        given = {name.lower(): value for source in (parent, entry) for name, value in source.fields.items()}
        implied = {new: given[old] for old, new in _FIELDS.items() if old in given}
        implied["year"] = given.get("date", "")[:4]
        fields = dict.fromkeys(_EXPECTED, "") | {
            name: value.replace("\\", "") if name in _VERBATIM else plain_text(value).translate(_HIDDEN)
            for name, value in (implied | given).items()
            if value
        }
        if "doi" in fields:
            fields["doi"] = fields["doi"].rpartition("doi.org/")[2]
        if fields.get("archiveprefix", fields.get("eprinttype", "")).lower() != "arxiv":
            fields.pop("eprint", None)  # The style takes every eprint for one of arXiv.
        persons = {role.lower(): list(map(_person, people)) for role, people in entry.persons.items()}
        kind = _KINDS.get(entry.type, entry.type)
        signed = "author" in persons or ("editor" in persons and kind in ("book", "proceedings"))
        if not (signed and hasattr(Style, f"get_{kind}_template")):
            kind = "misc"
            fields.setdefault("howpublished", fields["journal"] or fields["booktitle"] or fields["publisher"])
        return Entry(kind, fields, persons)


def plain_text(tex: str) -> str:
    """TeX for text, such as a title or an equation's tag, in Unicode."""

    def converted(piece: str) -> str:
        # The converter drops the arguments of some font commands, and people leave % and & unescaped.
        piece = re.sub(r"\\href\s*\{[^{}]*\}|\\(text[a-z]{2}|mbox)(?=\s*\{)", "", piece)
        return LatexNodes2Text().latex_to_text(re.sub(r"(?<!\\)[%&#]", r"\\\g<0>", piece))

    pieces = re.split(r"\\url\s*\{([^{}]*)\}", tex)
    return "".join(piece if at % 2 else converted(piece) for at, piece in enumerate(pieces))


def _person(person: Person) -> Person:
    plain = Person()
    for part in ("first_names", "middle_names", "prelast_names", "last_names", "lineage_names"):
        setattr(plain, part, [plain_text(name).translate(_HIDDEN) for name in getattr(person, part)])
    return plain


class _Style(Style):
    def format_title(self, e: Entry, which_field: str, as_sentence: bool = True) -> Any:
        """As the file has it. BibTeX would put Kleinberg's in lower case unless it stood in braces."""
        return sentence[field(which_field)] if as_sentence else field(which_field)


class _Markdown(BaseBackend):
    symbols = {"ndash": "–", "newblock": " ", "nbsp": " "}  # noqa: RUF012

    def format_str(self, str_: str) -> str:
        return markdown.escape(str_.translate(_REVEALED))

    def format_tag(self, tag_name: str, text: str) -> str:
        return f"*{text.strip()}*" if text.strip() else ""

    def format_href(self, url: str, text: str, external: bool = False) -> str:
        return f"[{text}]({link})" if (link := address(url)) else text
