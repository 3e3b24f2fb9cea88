"""Consistency, by the lemmas of `library/Lemmas/Directions.lean`. The second run is on a transformation."""

import operator
from collections.abc import Callable
from dataclasses import replace
from functools import partial, reduce
from itertools import product

from axiomatics.lean.developments import NotExportable, applied
from axiomatics.lean.measures.courses import FINITE_SIGNS, NATURAL, Course, Sign, Turns
from axiomatics.lean.measures.nodes import ELEMENTARY, NUMBER, TRUTH, WHOLE, Phrase, Word
from axiomatics.lean.measures.quotients import LemmaWriter, is_transparent, lemma_values
from axiomatics.lean.measures.relations import Each, Place, Relating, Shown
from axiomatics.lean.measures.trades import Trade, trade
from axiomatics.lean.measures.wholes import WholeFacts

_CONSTANTS = {Word.INFINITY: Sign.infinity, Word.NEG_INFINITY: Sign.negInfinity, Word.NAN: Sign.nan}
_ARITHMETIC: dict[Word, Callable[..., Course]] = {
    Word.ADD: operator.add, Word.SUB: operator.sub, Word.MUL: operator.mul, Word.DIV: operator.truediv,
    Word.NEG: operator.neg,
}  # fmt: skip
_ZERO = Course.staying(Sign.zero)
_SAME_LENGTH = "by simp only [count, List.length_flatMap, apply_ite List.length, List.length]"
_NO_DIRECTION = "the export's rules find no direction for a part of its formula"


def _step(node: Phrase) -> Callable[..., Course]:
    """What an operator, or each round of a sum, a least or a greatest, does to courses."""
    if node.word in (Word.LESSER, Word.LEAST, Word.SORTED):
        return partial(Course.lesser, rule=node.value)
    if node.word in (Word.GREATER, Word.GREATEST):
        return partial(Course.greater, rule=node.value)
    if node.word in ELEMENTARY:
        return partial(Course.through, function=node.word.name.lower())
    return _ARITHMETIC.get(node.word, operator.add)


def _consecutive(a: Phrase, b: Phrase) -> bool:
    """Whether they are whole numbers m and m - 1 that never move, as in the number of pairs."""
    if a.word is not Word.FROM_WHOLE or b.word is not Word.FROM_WHOLE or not a.still:
        return False
    less = b.args[0]
    return less.word is Word.ADD and less.args[0] is a.args[0] and less.args[1].value == -1


def _denied(turns: Turns) -> Turns:
    return frozenset((not before, not after) for before, after in turns)


def _connected(op: Callable[[bool, bool], bool], first: Turns, second: Turns) -> Turns:
    return frozenset((op(a[0], b[0]), op(a[1], b[1])) for a, b in product(first, second))


class Tightening(Relating):
    def __init__(self) -> None:
        self.courses: dict[Course, str] = {}
        self.lemmas = LemmaWriter(self.name, self._by_rules)
        self.has_trades, self._lemmas_allowed = False, True

    @property
    def declarations(self) -> list[str]:
        courses = [f"def {name} : Course := {course}" for course, name in self.courses.items()]
        return ["\n".join(courses), *self.lemmas.declarations]

    def name(self, course: Course) -> str:
        return self.courses.setdefault(course, f"course{len(self.courses) + 1}")

    def number_relation(self, relation: Course) -> str:
        return f"Goes {self.name(relation)}"

    def common(self, a: Course, b: Course) -> Course:
        return a | b

    def weaker(self, shown: Shown, wanted: Course) -> str:
        return applied(f"Goes.to {self.name(wanted)}", shown.proof)

    def _stated(self, course: Course, proof: str) -> Shown:
        return Shown(course.tidied(), self.weaker(Shown(course, proof), course.tidied()))

    def _by_rules(self, node: Phrase, place: Place) -> Shown:
        allowed, self._lemmas_allowed = self._lemmas_allowed, False
        try:
            return self.relate(node, place)
        finally:
            self._lemmas_allowed = allowed

    def relate(self, node: Phrase, place: Place) -> Shown:
        shown = super().relate(node, place)
        if node.type != NUMBER or node in place.known:
            return shown
        course = shown.relation
        if node.still and any(s is not t for s, t in course.signs):
            return self._stated(
                Course.staying(*(s for s, _ in course.signs)), applied("Goes.stays", shown.proof)
            )
        if course.rises and course.falls and self._lemmas_allowed and is_transparent(node):
            values = {x: self.relate(x, place) for x in lemma_values(node)}
            return self.lemmas.attempt(node, values, place) or shown
        return shown

    def number(self, node: Phrase, place: Place) -> Shown:
        word, args, lemma = node.word, node.args, f"Goes.{node.word.name.lower()}"
        if (found_trade := trade(node)) and (traded := self._trade(found_trade, place)):
            return traded
        match word:
            case Word.MUL if _consecutive(*args) or _consecutive(*args[::-1]):
                return self._stated(NATURAL, "Goes.consecutive (by omega)")
            case _ if word in _CONSTANTS:
                return self._stated(Course.staying(_CONSTANTS[word]), f"Goes.{_CONSTANTS[word].name}")
            case Word.FROM_WHOLE:
                return self._whole(args[0], place)
            case Word.DISTANCE:
                return self._distance(node, place)
            case Word.SUM | Word.MEAN | Word.LEAST | Word.GREATEST:
                course, proof = self._closed(args[0], place, _ZERO, _step(node))
                proof = applied(f"{lemma} (A := {self.name(course)})", proof)
                return self._stated(course / NATURAL, proof) if word is Word.MEAN else Shown(course, proof)
            case Word.QUANTILE:
                steps = partial(Course.lesser, rule="nan"), partial(Course.greater, rule="nan"), operator.add
                course, proof = self._closed(args[0], place, _ZERO, *steps, lambda a, _: NATURAL * a)
                return Shown(course, applied(f"{lemma} (A := {self.name(course)})", proof))
        found = [self.relate(x, place) for x in args]
        return self._stated(
            _step(node)(*(x.relation for x in found)), applied(lemma, *(x.proof for x in found))
        )

    def _trade(self, found: Trade, place: Place) -> Shown | None:
        proofs = []
        for items, course in (
            (found.own, replace(NATURAL, falls=True)),
            (found.others, replace(NATURAL, rises=True)),
        ):
            listed = self.relate(items, place)
            if self.joined(listed.relation, Each(course)) != Each(course):
                return None
            proofs.append(self.weakened(listed, Each(course)))
        self.has_trades, rises = True, found.lemma.startswith("under")
        joined = f".{'inl' if found.own_first else 'inr'} ⟨rfl, rfl⟩"
        gain = Course(frozenset(product((Sign.zero, Sign.pos), (Sign.zero, Sign.pos))), rises, not rises)
        return self._stated(gain, applied(f"Goes.{found.lemma}", *proofs, _SAME_LENGTH, joined))

    def _closed(
        self, items: Phrase, place: Place, least: Course, *steps: Callable[..., Course]
    ) -> tuple[Course, str]:
        listed = self.relate(items, place)
        course = self.joined(least, listed.relation.element).closed(*steps)
        return course, self.weakened(listed, Each(course))

    def of_numbers(self, node: Phrase, place: Place) -> Shown:
        if node.word is not Word.SORTED:
            raise NotExportable(_NO_DIRECTION)
        steps = _step(node), partial(Course.greater, rule="nan")
        course, proof = self._closed(node.args[0], place, Course(frozenset()), *steps)
        return Shown(Each(course), applied("Goes.sorted", proof))

    def _whole(self, whole: Phrase, place: Place) -> Shown:
        if whole.word is Word.CONSTANT:
            sign = Sign.of((whole.value > 0) - (whole.value < 0))
            return self._stated(Course.staying(sign), applied("Goes.constant", str(whole.value)))
        same = self.equal(whole, place)
        if whole.word is Word.COUNT:
            return self._stated(NATURAL, applied("Goes.natural", same, "count_nonneg _"))
        claim = Phrase(Word.AT_MOST, TRUTH, (Phrase(Word.CONSTANT, WHOLE, value=0), whole))
        if whole.still and (proof := WholeFacts(place).proof(claim)):
            return self._stated(NATURAL, applied("Goes.natural", same, proof))
        return self._stated(Course.staying(*FINITE_SIGNS), applied("Goes.integer", same))

    def _distance(self, node: Phrase, place: Place) -> Shown:
        if all(x.still for x in node.args):
            together = Phrase(Word.EQUAL, TRUTH, tuple(Phrase(Word.LABEL, WHOLE, (x,)) for x in node.args))
            if proof := WholeFacts(place).proof(together):
                return self._stated(replace(NATURAL, falls=True), applied("Goes.within moved", proof))
            if proof := WholeFacts(place).proof(Phrase(Word.NOT, TRUTH, (together,))):
                return self._stated(replace(NATURAL, rises=True), applied("Goes.between moved", proof))
        ends = (self.equal(x, place) for x in node.args)
        return self._stated(Course(NATURAL.signs, True, True), applied("Goes.distance", *ends))

    def turns(self, condition: Phrase, place: Place) -> tuple[Turns, str]:
        word, args = condition.word, condition.args
        if condition.still or (args[0].type not in (NUMBER, TRUTH)):
            return frozenset([(False, False), (True, True)]), applied(
                "Turns.of_iff", self.iff(condition, place)
            )
        if args[0].type == TRUTH:
            (first, *second), proofs = zip(*(self.turns(x, place) for x in args))
            turns = (
                _connected(operator.and_ if word is Word.AND else operator.or_, first, *second)
                if second
                else _denied(first)
            )
            return self._listed(turns, applied(f"Turns.{word.name.lower()}", *proofs))
        if word is Word.IS_NAN:
            course, proof = self.relate(args[0], place)
            return self._listed(course.is_nan(), applied("Goes.isNan", proof))
        (a, left), (b, right) = (self.relate(x, place) for x in args)

        def at_most(x: Course, y: Course) -> Turns:
            return reduce(
                partial(_connected, operator.and_), map(_denied, (y.less(x), x.is_nan(), y.is_nan()))
            )

        if word is Word.LESS:
            return self._listed(a.less(b), applied("Goes.less", left, right))
        if word is Word.NUMBER_AT_MOST:
            return self._listed(at_most(a, b), applied("Goes.atMost", left, right))
        return self._listed(
            _connected(operator.and_, at_most(a, b), at_most(b, a)), applied("Goes.equal", left, right)
        )

    def _listed(self, turns: Turns, proof: str) -> tuple[Turns, str]:
        return turns, applied(f"Turns.to {str(sorted(turns)).lower()}", proof)

    def compared(self, node: Phrase, place: Place) -> str:
        turns, proof = self.turns(node, place)
        if any(before != after for before, after in turns):
            raise NotExportable(_NO_DIRECTION)
        return applied("Turns.iff", proof)

    def branch(self, node: Phrase, place: Place) -> Shown:
        if node.type != NUMBER or node.args[0].still:
            return super().branch(node, place)
        (turns, test), (a, then), (b, otherwise) = (
            self.turns(node.args[0], place),
            *(self.relate(x, place) for x in node.args[1:]),
        )
        course = reduce(operator.or_, (a.branch(b, turn) for turn in turns), Course(frozenset()))
        return Shown(course, applied(f"Goes.branch {self.name(course)}", test, then, otherwise))
