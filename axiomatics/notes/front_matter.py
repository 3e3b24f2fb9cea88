"""The YAML at the top of a note: its title, authors, date, abstract and BibTeX files."""

import json
import re
from dataclasses import dataclass
from typing import Any

import yaml

from axiomatics.core.errors import InputError

#: An entry whose value fills the rest of one line, and is neither a list nor a mapping.
_ONE_LINE = re.compile(r"""^(\w+): *(?![\[{].*[\]}] *$)(["']?)(\S.*?)\2 *$(?!\n+ )""", re.MULTILINE)


@dataclass(frozen=True)
class Author:
    name: str
    affiliations: tuple[str, ...] = ()


@dataclass(frozen=True)
class FrontMatter:
    title: str = ""
    authors: tuple[Author, ...] = ()
    date: str = ""
    abstract: str = ""
    #: Paths from the note's folder.
    bibliography: tuple[str, ...] = ()

    @classmethod
    def parse(cls, text: str) -> "FrontMatter":
        """Other entries are left to the tools that they are meant for."""
        # Titles hold colons and backslashes, which YAML would refuse or take for escapes.
        quoted = _ONE_LINE.sub(lambda m: f"{m[1]}: {json.dumps(m[3], ensure_ascii=False)}", text)
        try:
            loaded = yaml.load(quoted, yaml.BaseLoader)  # It builds only strings, lists and dicts.
        except yaml.YAMLError as error:
            cause = getattr(error, "problem", None) or str(error).partition("\n")[0]
            raise InputError(f"the front matter is not YAML: {cause}") from None
        entries = {key.lower(): value for key, value in loaded.items()} if isinstance(loaded, dict) else {}
        title, date, abstract = (" ".join(_texts(entries, key)) for key in ("title", "date", "abstract"))
        authors = _listed(entries.get("author") or entries.get("authors"))
        return cls(title, tuple(map(_author, authors)), date, abstract, _texts(entries, "bibliography"))


def _listed(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value] if value else []


def _texts(entries: dict[str, Any], key: str) -> tuple[str, ...]:
    values = [x.get("name") if isinstance(x, dict) else x for x in _listed(entries.get(key))]
    if not all(isinstance(value, str) for value in values):
        raise InputError(f"in the front matter, {key} is a text or a list of texts")
    return tuple(" ".join(str(value).split()) for value in values)


def _author(value: Any) -> Author:
    entries = value if isinstance(value, dict) else {"name": value}
    if not (name := " ".join(_texts(entries, "name"))):
        raise InputError("in the front matter, an author is a name, or has the entries name and affiliation")
    return Author(name, _texts(entries, "affiliation") + _texts(entries, "affiliations"))
