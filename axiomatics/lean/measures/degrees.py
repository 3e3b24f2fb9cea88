"""Scale invariance, by the lemmas of `library/Lemmas/Degrees.lean`. The factor is called `scale`."""

from dataclasses import dataclass

from axiomatics.lean.developments import NotExportable, applied
from axiomatics.lean.measures.nodes import Phrase, Word
from axiomatics.lean.measures.relations import EQUAL, Each, Place, Relating, Shown


@dataclass(frozen=True)
class Power:
    """The number is multiplied by this power of the scale. For 0, ±∞ and NaN any will do: None."""

    exponent: int | None


_ANY, FLAT = Power(None), Power(0)
_UNSCALED = {Word.INFINITY: "infinity", Word.NEG_INFINITY: "negInfinity", Word.NAN: "nan"}
_COMPARISONS = {
    Word.LESS: "less",
    Word.NUMBER_AT_MOST: "atMost",
    Word.NUMBER_EQUAL: "equal",
    Word.IS_NAN: "is_nan",
}


class Scaling(Relating):
    def number_relation(self, relation: Power) -> str:
        return "Unscaled" if relation == _ANY else applied("Scaled scale", str(relation.exponent))

    def common(self, a: Power, b: Power) -> Power:
        if _ANY not in (a, b):
            raise NotExportable("the export's rules find no degree for a part of its formula")
        return b if a == _ANY else a

    def weaker(self, shown: Shown, wanted: Power) -> str:
        return applied("Scaled.of_unscaled scale", str(wanted.exponent), shown.proof)

    def _one_degree(self, parts: tuple[Phrase, ...], place: Place) -> tuple[Power, list[str]]:
        """The degree of some numbers, and of the elements of some lists."""
        found = [self.relate(part, place) for part in parts]
        degree = _ANY
        for relation, _ in found:
            degree = self.joined(degree, relation.element if isinstance(relation, Each) else relation)
        degree = FLAT if degree == _ANY else degree
        return degree, [
            self.weakened(x, Each(degree) if isinstance(x.relation, Each) else degree) for x in found
        ]

    def _by(self, lemma: str, node: Phrase, place: Place) -> Shown:
        degree, proofs = self._one_degree(node.args, place)
        return Shown(degree, applied(f"Scaled.{lemma} (c := scale) (q := {degree.exponent})", *proofs))

    def compared(self, node: Phrase, place: Place) -> str:
        return self._by(_COMPARISONS[node.word], node, place).proof

    def of_numbers(self, node: Phrase, place: Place) -> Shown:
        degree, proof = self._by(node.word.name.lower(), node, place)
        return Shown({Word.SORTED: Each(degree), Word.ARGSORTED: Each(EQUAL)}.get(node.word, EQUAL), proof)

    def number(self, node: Phrase, place: Place) -> Shown:
        word, args = node.word, node.args
        match word:
            case _ if word in _UNSCALED:
                return Shown(_ANY, f"Unscaled.{_UNSCALED[word]}")
            case Word.FROM_WHOLE if args[0].word is Word.CONSTANT and args[0].value == 0:
                return Shown(_ANY, "Unscaled.zero")
            case Word.FROM_WHOLE:
                return Shown(FLAT, applied("Scaled.whole scale", self.equal(args[0], place)))
            case Word.DISTANCE:
                return Shown(
                    Power(1), applied("Scaled.distance scale", *(self.equal(x, place) for x in args))
                )
            case Word.COORDINATE:
                return Shown(
                    Power(1), applied("Scaled.coordinate scale X", *(self.equal(x, place) for x in args))
                )
            case Word.EXP | Word.LOG:
                given = self.relate(args[0], place)
                flat = self.weakened(given, self.joined(given.relation, FLAT))
                return Shown(FLAT, applied(f"Scaled.{word.name.lower()}", flat))
            case Word.SQRT:
                degree, proofs = self._one_degree(args, place)
                half, odd = divmod(degree.exponent or 0, 2)
                if odd:
                    raise NotExportable("a part of its formula has a degree that is not a whole number")
                return Shown(Power(half), applied(f"Scaled.sqrt (q := {2 * half})", str(half), *proofs))
            case Word.MUL | Word.DIV:
                (a, first), (b, second) = (self._one_degree((x,), place) for x in args)
                p, q = a.exponent or 0, b.exponent or 0
                exponent = p + q if word is Word.MUL else p - q
                lemma = f"Scaled.{word.name.lower()} (p := {p}) (q := {q})"
                return Shown(Power(exponent), applied(lemma, str(exponent), *first, *second))
        return self._by(word.name.lower(), node, place)
