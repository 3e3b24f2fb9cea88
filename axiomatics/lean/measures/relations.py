"""Proofs that a formula's values in two runs are related, part by part.

Whole numbers are equal in both runs, and lists and tuples are related place by place. A subclass says how
numbers are related. The proofs name no term: Lean finds each from the goal.
"""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import reduce
from typing import Any, NamedTuple

from axiomatics.lean.developments import NotExportable, applied, function
from axiomatics.lean.measures.nodes import NUMBER, WHOLE, Phrase, Type, Word, has_numbers
from axiomatics.lean.measures.printing import named

#: EQUAL, NEVER, an `Each`, a `Both`, or the subclass's relation between numbers.
Relation = Any
EQUAL, NEVER = "Eq", "Never"
_MOST_ROUNDS = 50


@dataclass(frozen=True)
class Each:
    element: Relation


@dataclass(frozen=True)
class Both:
    first: Relation
    second: Relation


class Shown(NamedTuple):
    relation: Relation
    proof: str


@dataclass(frozen=True)
class Place:
    """Where in the formula a proof stands."""

    names: Mapping[Phrase, str] = field(default_factory=dict)
    #: What is known of each paired variable, or of a part that a lemma takes as given.
    known: Mapping[Phrase, Shown] = field(default_factory=dict)
    #: Each other variable, with the list that it runs over. The proof of that is `name_in`.
    members: tuple[tuple[Phrase, Phrase], ...] = ()
    #: Conditions that are the same in both runs, each with whether it holds.
    conditions: tuple[tuple[Phrase, bool], ...] = ()

    def paired(self, x: Phrase, relation: Relation) -> tuple["Place", list[str]]:
        """With one more variable, and the names for it in both runs and for how they are related."""
        names = named([x], self.names)
        known = {**self.known, x: Shown(relation, f"{names[x]}_is")}
        return replace(self, names=names, known=known), [names[x], f"{names[x]}'", f"{names[x]}_is"]

    def member(self, x: Phrase, items: Phrase) -> tuple["Place", list[str]]:
        names = named([x], self.names)
        return replace(self, names=names, members=(*self.members, (x, items))), [names[x], f"{names[x]}_in"]

    def given(self, condition: Phrase, holds: bool) -> "Place":
        return replace(self, conditions=(*self.conditions, (condition, holds)))


def _fields(of: Type) -> tuple[Type, Type]:
    fields = (*of[1:], WHOLE, WHOLE)[: max(2, len(of) - 1)]
    return fields[0], ("tuple", *fields[1:]) if fields[2:] else fields[1]


def _equality(of: Type) -> Relation:
    if not isinstance(of, tuple):
        return EQUAL
    return Each(_equality(of[1])) if of[0] == "list" else Both(*map(_equality, _fields(of)))


def _reflexive(relation: Relation) -> str:
    if isinstance(relation, Each):
        return applied("All.same", function("_", _reflexive(relation.element)))
    return (
        applied("Both.mk", *map(_reflexive, (relation.first, relation.second)))
        if relation != EQUAL
        else "rfl"
    )


class Relating(ABC):
    @abstractmethod
    def number(self, node: Phrase, place: Place) -> Shown:
        """For an operator that gives a number, and is no mere choice among its arguments."""

    @abstractmethod
    def of_numbers(self, node: Phrase, place: Place) -> Shown:
        """For a sorted list, or for positions in a list of numbers."""

    @abstractmethod
    def compared(self, node: Phrase, place: Place) -> str:
        """That a comparison of numbers holds in both runs or in neither."""

    @abstractmethod
    def common(self, a: Any, b: Any) -> Any:
        """A relation between numbers that follows from either."""

    @abstractmethod
    def weaker(self, shown: Shown, wanted: Any) -> str: ...

    @abstractmethod
    def number_relation(self, relation: Any) -> str: ...

    def text(self, relation: Relation) -> str:
        if isinstance(relation, Each):
            return applied("All", self.text(relation.element))
        if isinstance(relation, Both):
            return applied("Both", self.text(relation.first), self.text(relation.second))
        return relation if isinstance(relation, str) else self.number_relation(relation)

    def _sides(self, both: Both) -> str:
        return f"(R := {self.text(both.first)}) (S := {self.text(both.second)})"

    def joined(self, a: Relation, b: Relation) -> Relation:
        if NEVER in (a, b) or a == b:
            return b if a == NEVER else a
        if isinstance(a, Each):
            return Each(self.joined(a.element, b.element))
        if isinstance(a, Both):
            return Both(self.joined(a.first, b.first), self.joined(a.second, b.second))
        return self.common(a, b)

    def weakened(self, shown: Shown, wanted: Relation) -> str:
        have, proof = shown
        if have == wanted or proof == "All.nil":
            return proof
        if have == NEVER:
            return applied("Never.elim", proof)
        if isinstance(have, Each):
            each = function(["_ _ it"], self.weakened(Shown(have.element, "it"), wanted.element))
            return applied(f"All.mono (R := {self.text(have.element)})", proof, each)
        if isinstance(have, Both):
            sides = (have.first, wanted.first), (have.second, wanted.second)
            each_side = [function(["_ _ it"], self.weakened(Shown(a, "it"), b)) for a, b in sides]
            return applied(f"Both.mono {self._sides(have)}", proof, *each_side)
        return self.weaker(shown, wanted)

    def alike(self, parts: Sequence[Shown], least: Relation = NEVER) -> tuple[Relation, list[str]]:
        relation = reduce(self.joined, (part.relation for part in parts), least)
        return relation, [self.weakened(part, relation) for part in parts]

    def equal(self, node: Phrase, place: Place) -> str:
        """That a value with no number in it is the same in both runs."""

        def collapsed(relation: Relation, proof: str) -> str:
            if isinstance(relation, Each):
                return applied(
                    f"All.eq (R := {self.text(relation.element)})",
                    proof,
                    function(["_ _ it"], collapsed(relation.element, "it")),
                )
            if isinstance(relation, Both):
                sides = (
                    function(["_ _ it"], collapsed(side, "it")) for side in (relation.first, relation.second)
                )
                return applied(
                    f"Both.eq {self._sides(relation)}",
                    proof,
                    *sides,
                )
            return proof

        if node.still:
            return "rfl"
        return collapsed(_equality(node.type), self.weakened(self.relate(node, place), _equality(node.type)))

    def iff(self, condition: Phrase, place: Place) -> str:
        word, args = condition.word, condition.args
        if condition.still:
            return "Iff.rfl"
        if word in (Word.NOT, Word.AND, Word.OR):
            return applied(f"{word.name.lower()}_congr", *(self.iff(part, place) for part in args))
        if args[0].type == NUMBER:
            return self.compared(condition, place)
        return applied("iff_of_eq", applied("same₂", _section(word), *(self.equal(x, place) for x in args)))

    def relate(self, node: Phrase, place: Place) -> Shown:
        if node in place.known:
            return place.known[node]
        if node.still and not has_numbers(node.type):
            return Shown(_equality(node.type), _reflexive(_equality(node.type)))
        word, args = node.word, node.args
        match word:
            case Word.IF:
                return self.branch(node, place)
            case Word.FOR:
                return self._each(node, place)
            case Word.FOLD:
                return self._fold(node, place)
            case Word.LIST:
                relation, proofs = self.alike([self.relate(x, place) for x in args])
                return Shown(
                    Each(relation),
                    reduce(lambda rest, x: applied("All.cons", x, rest), proofs[::-1], "All.nil"),
                )
            case Word.JOIN:
                relation, proofs = self.alike([self.relate(x, place) for x in args])
                return Shown(relation, applied("All.append", *proofs))
            case Word.SLICE | Word.REVERSE:
                items, ends = self.relate(args[0], place), (self.equal(x, place) for x in args[1:])
                return Shown(items.relation, applied(f"All.{word.name.lower()}", items.proof, *ends))
            case Word.ITEM:
                filler, items = self.relate(args[0], place), self.relate(args[1], place)
                relation = self.joined(filler.relation, items.relation.element)
                proofs = [self.weakened(filler, relation), self.weakened(items, Each(relation))]
                return Shown(
                    relation,
                    applied(f"All.item (R := {self.text(relation)})", *proofs, self.equal(args[2], place)),
                )
            case Word.PAIR:
                a, b = (self.relate(x, place) for x in args)
                return Shown(Both(a.relation, b.relation), applied("Both.pair", a.proof, b.proof))
            case Word.FIRST | Word.SECOND:
                both, proof = self.relate(args[0], place)
                if both == NEVER:
                    return Shown(NEVER, applied("Never.elim", proof))
                lemma = f"Both.{'fst' if word is Word.FIRST else 'snd'} {self._sides(both)}"
                return Shown(both.first if word is Word.FIRST else both.second, applied(lemma, proof))
            case Word.COUNT:
                items = self.relate(args[0], place)
                return Shown(
                    EQUAL, applied(f"All.count (R := {self.text(items.relation.element)})", items.proof)
                )
            case Word.SORTED | Word.ARGSORTED | Word.POSITION:
                return self.of_numbers(node, place)
        if node.type == NUMBER:
            return self.number(node, place)
        equation = applied(
            "same₂" if args[1:] else "same₁", _section(word), *(self.equal(x, place) for x in args)
        )
        relation = _equality(node.type)
        if relation == EQUAL:
            return Shown(EQUAL, equation)
        return Shown(relation, applied("of_same", function("_", _reflexive(relation)), equation))

    def branch(self, node: Phrase, place: Place) -> Shown:
        condition, *arms = node.args
        places = [place.given(condition, holds) if condition.still else place for holds in (True, False)]
        relation, proofs = self.alike(list(map(self.relate, arms, places)))
        motive = f"(R := {self.text(relation)})"
        if condition.still:
            return Shown(relation, applied(f"branch {motive}", *(function("_", proof) for proof in proofs)))
        return Shown(relation, applied(f"branch_alike {motive}", self.iff(condition, place), *proofs))

    def _entering(self, x: Phrase, items: Phrase, place: Place) -> tuple[Place, list[str], Shown | None]:
        if not x.paired:
            return *place.member(x, items), None
        listed = self.relate(items, place)
        if listed.relation.element == NEVER:
            raise NotExportable("its formula has a loop over a list that is always empty")
        return *place.paired(x, listed.relation.element), listed

    def _each(self, node: Phrase, place: Place) -> Shown:
        inner, binders, items = self._entering(node.value, node.args[0], place)
        relation, proof = self.relate(node.args[1], inner)
        if items is None:
            return Shown(relation, applied("All.each", function(binders, proof)))
        head = f"All.flatMap (R := {self.text(items.relation.element)})"
        return Shown(relation, applied(head, items.proof, function(binders, proof)))

    def _fold(self, node: Phrase, place: Place) -> Shown:
        """The invariant is the strongest relation that holds at the start, and that a round keeps."""
        (state, x), start = node.value, self.relate(node.args[1], place)
        invariant = start.relation
        for _ in range(_MOST_ROUNDS):
            with_state, of_state = place.paired(state, invariant)
            inner, of_element, items = self._entering(x, node.args[0], with_state)
            step = self.relate(node.args[2], inner)
            if (wider := self.joined(invariant, step.relation)) == invariant:
                proofs = (
                    self.weakened(start, invariant),
                    function([*of_state, *of_element], self.weakened(step, invariant)),
                )
                motive = f"(S := {self.text(invariant)})"
                if items is None:
                    return Shown(invariant, applied(f"All.loop {motive}", *proofs))
                head = f"All.foldl {motive} (R := {self.text(items.relation.element)})"
                return Shown(invariant, applied(head, items.proof, *proofs))
            invariant = wider
        raise NotExportable("no invariant was found for a loop in its formula")


def _section(word: Word) -> str:
    """The operator as a function."""
    return (
        "fun a b => " + word.value.format("a", "b")
        if "{1}" in word.value
        else "fun a => " + word.value.format("a")
    )
