"""The sum of m values less that of the m least of them and some others, or the like with the m greatest."""

from typing import NamedTuple

from axiomatics.lean.measures.nodes import Phrase, Word
from axiomatics.lean.measures.printing import named, node_text


class Trade(NamedTuple):
    #: The lemma of `library/Lemmas/Trades.lean` for this way of writing it.
    lemma: str
    own: Phrase
    others: Phrase
    own_first: bool


def trade(node: Phrase) -> Trade | None:
    if node.word is not Word.SUB or any(x.word is not Word.SUM for x in node.args):
        return None
    for side in (0, 1):
        own, sliced = node.args[side].args[0], node.args[1 - side].args[0]
        if sliced.word is not Word.SLICE:
            continue
        items, start, stop = sliced.args
        ranked = items.args[0] if items.word is Word.REVERSE else items
        if (
            ranked.word is not Word.SORTED
            or (both := ranked.args[0]).word is not Word.JOIN
            or own not in both.args
        ):
            continue
        from_front = _is_zero(start) and _counts(stop, own)
        from_back = start.word is Word.SUB and _is_zero(start.args[0]) and _counts(start.args[1], own)
        from_back &= (stop.word, stop.args) == (Word.COUNT, (items,))
        forms = {
            "over_front": side == 0 and from_front and ranked is items,
            "under_reversed": side == 1 and from_front and ranked is not items,
            "under_back": side == 1 and from_back and ranked is items,
        }
        for lemma in (name for name, fits in forms.items() if fits):
            return Trade(lemma, own, both.args[both.args[0] is own], both.args[0] is own)
    return None


def _is_zero(node: Phrase) -> bool:
    return node.word is Word.CONSTANT and node.value == 0


def _counts(size: Phrase, items: Phrase) -> bool:
    """Whether it is the same in both runs, and counts a list with the same loops and conditions."""
    outer = named(size.free | items.free, {})
    return size.word is Word.COUNT and size.still and _outline(size.args[0], outer) == _outline(items, outer)


def _outline(items: Phrase, names: dict[Phrase, str]) -> object:
    if items.word is Word.FOR:
        return node_text(items.args[0], names), _outline(items.args[1], named(items.binds, names))
    if items.word is Word.IF:
        return node_text(items.args[0], names), *(_outline(x, names) for x in items.args[1:])
    return len(items.args) if items.word is Word.LIST else node_text(items, names)
