"""A formula with the types that Lean needs, in the words of `Definitions.lean`."""

from collections.abc import Iterator
from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property
from typing import Any

#: One of these two, or ("list", element), or ("tuple", *fields). None is the type of the elements of no list.
Type = Any
WHOLE, NUMBER, TRUTH = "Int", "Number K", "Prop"


class Word(StrEnum):
    """Each operator as Lean writes it, with {0}, {1}, ... for its arguments and {value} for its value."""

    VARIABLE = "variable"  # value: a letter for its name
    CONSTANT = "({value} : Int)"
    N = "(n : Int)"
    K = "p.size"
    INFINITY = "(.infinity : Number K)"
    NEG_INFINITY = "(.negInfinity : Number K)"
    NAN = "(.nan : Number K)"
    FROM_WHOLE = "(whole {0} : Number K)"
    DISTANCE = "d.at {0} {1}"
    DIMENSION = "dim"
    COORDINATE = "Number.real (X {0} {1})"
    LABEL = "p.label {0}"
    CHOICES = "p.choices"
    ADD = "{0} + {1}"
    SUB = "{0} - {1}"
    MUL = "{0} * {1}"
    DIV = "{0} / {1}"  # Between whole numbers it rounds down.
    NEG = "-{0}"
    SQRT = "sqrt {0}"
    EXP = "exp {0}"
    LOG = "log {0}"
    WRAP = "Int.bmod {0} (2 ^ 64)"
    LESSER = "lesser .{value} {0} {1}"
    GREATER = "greater .{value} {0} {1}"
    LESS = "{0} < {1}"
    AT_MOST = "{0} ≤ {1}"
    EQUAL = "{0} = {1}"
    NUMBER_AT_MOST = "Number.AtMost {0} {1}"
    NUMBER_EQUAL = "Number.Equal {0} {1}"
    IS_NAN = "Number.isNan {0} = true"
    TRUE = "True"
    NOT = "¬ {0}"
    AND = "{0} ∧ {1}"
    OR = "{0} ∨ {1}"
    IF = "if {0} then {1} else {2}"
    PAIR = "({0}, {1})"
    FIRST = "{0}.1"
    SECOND = "{0}.2"
    LIST = "list"
    JOIN = "{0} ++ {1}"
    UPTO = "upto {0}"
    FOR = "for"  # (list, body), value: the variable
    FOLD = "fold"  # (list, start, step), value: the variables for the state and the element
    SLICE = "slice {0} {1} {2}"
    REVERSE = "List.reverse {0}"
    DISTINCT = "List.eraseDups {0}"
    SORTED = "sorted .{value} {0}"
    ARGSORTED = "argsorted {0}"
    ITEM = "item {0} {1} {2}"
    RANK = "rank {0} {1}"
    POSITION = "position {0} {1}"
    COUNT = "count {0}"
    SUM = "sum {0}"
    WHOLE_SUM = "List.sum {0}"
    WHOLE_LEAST = "(List.min? {0}).getD 0"
    WHOLE_GREATEST = "(List.max? {0}).getD 0"
    MEAN = "mean {0}"
    QUANTILE = "quantile {value} {0}"
    LEAST = "least .{value} {0}"
    GREATEST = "greatest .{value} {0}"


ELEMENTARY = (Word.SQRT, Word.EXP, Word.LOG)


@dataclass(frozen=True, eq=False)
class Phrase:
    """Equal parts of one formula are one object."""

    word: Word
    type: Type
    args: tuple["Phrase", ...] = ()
    value: Any = None
    #: Of a variable: whether each of the two runs has its own.
    paired: bool = False

    @cached_property
    def binds(self) -> tuple["Phrase", ...]:
        """The variables of its last argument."""
        return (self.value,) if self.word is Word.FOR else self.value if self.word is Word.FOLD else ()

    @cached_property
    def free(self) -> frozenset["Phrase"]:
        if self.word is Word.VARIABLE:
            return frozenset([self])
        return frozenset().union(*(part.free for part in self.args)) - set(self.binds)

    @cached_property
    def reads_distances(self) -> bool:
        return self.word in (Word.DISTANCE, Word.COORDINATE) or any(
            part.reads_distances for part in self.args
        )

    @cached_property
    def still(self) -> bool:
        """Whether it is one and the same term in both runs."""
        return not self.reads_distances and not any(x.paired for x in self.free)

    @cached_property
    def size(self) -> int:
        """With shared parts counted at each use."""
        return 1 + sum(part.size for part in self.args)


def distinct_nodes(*roots: Phrase) -> Iterator[Phrase]:
    """Each part once, after its own parts."""
    seen: set[Phrase] = set()

    def visit(node: Phrase) -> Iterator[Phrase]:
        if node not in seen:
            seen.add(node)
            for part in node.args:
                yield from visit(part)
            yield node

    for root in roots:
        yield from visit(root)


def has_numbers(of: Type) -> bool:
    return of == NUMBER or (isinstance(of, tuple) and any(map(has_numbers, of[1:])))


def type_text(of: Type) -> str:
    if not isinstance(of, tuple):
        return of
    parts = [text if " " not in text else f"({text})" for text in map(type_text, of[1:])]
    return f"List {parts[0]}" if of[0] == "list" else " × ".join([*parts, WHOLE, WHOLE][: max(2, len(parts))])
