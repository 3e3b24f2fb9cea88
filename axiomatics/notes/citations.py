r"""How prose refers to a work or an equation: `[@key]`, `@key`, `\cite{key}` and `\eqref{label}`."""

import re
from dataclasses import dataclass
from enum import Enum, auto

from markdown_it.rules_inline import StateInline

_KEY = r"\w(?:[:.#$%&+?<>~/-]?\w)*"
_OPTION = r"(?:\[([^\[\]]*)\])?"
_COMMAND = rf"\\([A-Za-z]*[Cc]ite[a-z]*)\*?{_OPTION}{_OPTION}\s*\{{([^{{}}]*)\}}"
_ITEM = rf"([^\[\];@]*?)(?<!\w)-?@({_KEY})([^\[\];]*)"
EQUATION = re.compile(r"\\(eqref|ref)\s*\{([^{}]*)\}")
#: Any of them. TeX's tie may come first, and brackets that make a link are no citation.
MENTION = re.compile(
    rf"~?(?:{_COMMAND}|{EQUATION.pattern})|\[{_ITEM}(?:;{_ITEM})*\](?!\(|\[[^@^])|(?<![\w\[/.=])@{_KEY}"
)


class Wording(Enum):
    #: [1]
    NUMBER = auto()
    #: Kleinberg [1]
    NAMED = auto()
    AUTHORS = auto()
    YEAR = auto()
    #: The work is only listed.
    SILENT = auto()


_WORDINGS = {
    "citet": Wording.NAMED,
    "textcite": Wording.NAMED,
    "citeauthor": Wording.AUTHORS,
    "citeyear": Wording.YEAR,
    "nocite": Wording.SILENT,
}


@dataclass(frozen=True)
class Citation:
    """Works that share one pair of brackets."""

    keys: tuple[str, ...]
    wording: Wording = Wording.NUMBER
    #: Such as "see" and "p. 3".
    before: str = ""
    after: str = ""


def citations_in(written: str) -> list[Citation]:
    """What a mention cites, if it is not of an equation."""
    if command := re.fullmatch(_COMMAND, written):
        name, first, second, keys = command.groups()
        before, after = ("", first or "") if second is None else (first, second)
        wording = _WORDINGS.get(name.lower(), Wording.NUMBER)
        return [Citation(tuple(re.split(r"[,\s]+", keys.strip(", \n"))), wording, before, after)]
    if written.startswith("@"):
        return [Citation((written[1:],), Wording.NAMED)]
    found: list[Citation] = []
    # People also put commas between keys.
    for before, key, after in re.findall(_ITEM, re.sub(r"(?<=[^\s;])[,\s]+(?=@)", _parting, written[1:-1])):
        before, after = before.strip(), after.lstrip(", ").strip()
        if found and not found[-1].after and not before:
            found[-1] = Citation((*found[-1].keys, key), Wording.NUMBER, found[-1].before, after)
        else:
            found.append(Citation((key,), Wording.NUMBER, before, after))
    return found


def _parting(gap: re.Match[str]) -> str:
    return ";" if "@" in gap.string[: gap.start()].rpartition(";")[2] else gap[0]


def mention(state: StateInline, silent: bool) -> bool:
    """The parser's rule. It is silent while the parser looks for the end of a link's text."""
    found = MENTION.match(state.src, state.pos, state.posMax)
    if not found or silent or (state.linkLevel and "@" in found[0]):
        return False
    state.push("mention", "", 0).content = found[0]
    state.pos = found.end()
    return True
