"""A typed formula as Lean text, laid out to be read."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping
from itertools import chain, count

from axiomatics.lean.developments import atom, indented
from axiomatics.lean.measures.nodes import TRUTH, WHOLE, Phrase, Word, distinct_nodes, type_text

PartNames = Mapping[Phrase, str]

_WIDTH = 90
_LETTERS = {"i": "ijuvw", "c": "cba", "g": "gh", "s": "s", "x": "xyz"}
#: The precedence of each operator that stands between its operands.
_LEVELS = {
    Word.OR: 30, Word.AND: 35, Word.NOT: 40, Word.LESS: 50, Word.AT_MOST: 50, Word.EQUAL: 50, Word.ADD: 65,
    Word.SUB: 65, Word.JOIN: 65, Word.MUL: 70, Word.DIV: 70, Word.NEG: 75, Word.IS_NAN: 50,
}  # fmt: skip
_OPEN_ENDED = (Word.IF, Word.FOR)
_WORTH_A_NAME = 8


def named(variables: Iterable[Phrase], names: PartNames) -> dict[Phrase, str]:
    """The names, and one for each of these variables that hides no other."""
    names = dict(names)
    for x in variables:
        choices = chain(_LETTERS[x.value], (f"{x.value}{number}" for number in count(2)))
        names[x] = next(name for name in choices if name not in names.values())
    return names


def definition_text(root: Phrase) -> str:
    """A large part that is used twice gets a name, as soon as its variables have theirs."""
    nodes = list(distinct_nodes(root))
    uses = Counter(part for node in nodes for part in node.args)
    shared = [x for x in nodes if uses[x] > 1 and x.size >= _WORTH_A_NAME and x.type != TRUTH]
    return _Printer(shared).body(root, {}, ())


def node_text(node: Phrase, names: PartNames) -> str:
    """On one line. `names` may also stand for whole parts."""
    return " ".join(_Printer([]).text(node, names).split())


class _Printer:
    def __init__(self, shared: list[Phrase]) -> None:
        self.shared = shared
        self._serials = count(1)

    def body(self, node: Phrase, names: PartNames, new: tuple[Phrase, ...]) -> str:
        names, lines = dict(names), []
        for part in self.shared:
            if part.free <= names.keys() and (not new or part.free & set(new)) and part not in names:
                text, names[part] = self.text(part, names), f"part{next(self._serials)}"
                lines.append(_continued(f"let {names[part]} : {type_text(part.type)} :=", text) + ";")
        return "\n".join([*lines, self.text(node, names)])

    def operand(self, node: Phrase, names: PartNames, level: int) -> str:
        """In brackets, unless it binds more tightly than the level."""
        text = self.text(node, names)
        own = 0 if node.word in _OPEN_ENDED else _LEVELS.get(node.word, 100)
        return text if own > level else atom(text)

    def loop(self, node: Phrase, names: PartNames) -> str:
        inner = named(node.binds, names)
        return _continued(
            f"fun {' '.join(inner[x] for x in node.binds)} =>", self.body(node.args[-1], inner, node.binds)
        )

    def text(self, node: Phrase, names: PartNames) -> str:
        word, args = node.word, node.args
        if node in names:
            return names[node]
        match word:
            case Word.FOR:
                return f"{atom(self.text(args[0], names))}.flatMap {self.loop(node, names)}"
            case Word.FOLD:
                items, start = (atom(self.text(x, names)) for x in args[:2])
                return _continued(
                    f"{items}.foldl (α := {type_text(node.type)})",
                    _continued(atom(self.loop(node, names)), start),
                )
            case Word.LIST if not args:
                return f"([] : {type_text(node.type)})"
            case Word.LIST:
                return "[" + ", ".join(self.text(x, names) for x in args).replace("\n", "\n ") + "]"
            case Word.IF:
                c, then = self.text(args[0], names), self.operand(args[1], names, 0)
                otherwise = (
                    "[]" if args[2].word is Word.LIST and not args[2].args else self.text(args[2], names)
                )
                line = f"if {c} then {then} else {otherwise}"
                return (
                    line if _fits(line) else f"if {c} then\n{indented(then)}\n{_continued('else', otherwise)}"
                )
        level = 100 if word is Word.IS_NAN else _LEVELS.get(word, 100)
        texts = [self.operand(x, names, level) for x in args]
        if word is not Word.PAIR and (word not in _LEVELS or any(x.word is not Word.CONSTANT for x in args)):
            # Where Lean can tell that a constant is a whole number, its type is left out.
            texts = [re.sub(r"^\((\d+|n) : Int\)$", r"\1", x) if _tells(node) else x for x in texts]
        line = word.value.format(*texts, value=node.value)
        if _fits(line) or not args:
            return line
        if word in _LEVELS and len(args) == 2:
            return f"{texts[0]} {word.value.split()[1]}\n{texts[1]}"
        return word.value.format(*(x.replace("\n", "\n  ") for x in texts), value=node.value)


def _tells(node: Phrase) -> bool:
    if node.word in _LEVELS:
        return node.args[0].type == WHOLE and any(x.word not in (Word.CONSTANT, Word.N) for x in node.args)
    return True


def _fits(text: str) -> bool:
    return len(text) <= _WIDTH and "\n" not in text


def _continued(start: str, rest: str) -> str:
    return f"{start} {rest}" if _fits(f"{start} {rest}") else f"{start}\n{indented(rest)}"
