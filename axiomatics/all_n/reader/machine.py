"""The state of a reading: what each variable and object holds, how this place is reached, what may raise."""

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from fractions import Fraction
from types import FunctionType
from typing import Any, NamedTuple

import numpy as np

from axiomatics.all_n.reader import building as b
from axiomatics.all_n.reader.values import (
    BOOL,
    FLOAT,
    INT,
    MUTABLE,
    NO_VALUE,
    NUMPY_INT,
    Content,
    Family,
    Fixed,
    Grid,
    Mutable,
    NotUnderstood,
    Pack,
    PyType,
    Spoilt,
    Typed,
    Value,
    sequence,
    serials,
    union,
)
from axiomatics.core.numbers import exact
from axiomatics.derivations.entailment import entails
from axiomatics.derivations.formula import (
    CLUSTERS_OF,
    EMPTY,
    FALSE,
    INFINITY,
    NAN,
    NONE,
    ONE,
    POINTS,
    TRUE,
    Formula,
    Head,
)

SHARED = "is also held in another list, or under another name"


@dataclass(eq=False)
class Namespace:
    """The local variables of one call, or of one comprehension."""

    names: frozenset[str]
    parent: "Namespace | None"
    #: The real function whose closure and globals lie beyond the outermost namespace.
    function: FunctionType
    serial: int = field(default_factory=serials.__next__)


class LocalName(NamedTuple):
    namespace: Namespace
    name: str

    @property
    def serial(self) -> int:
        return self.namespace.serial


Slot = LocalName | Mutable
Memory = dict[Slot, Any]


def held(memory: Memory, slot: Slot) -> Any:
    """What a slot holds: a Value for a variable, a Content for an object, or else a Spoilt."""
    if isinstance(slot, Mutable):
        return memory.get(slot, slot.initial)
    return memory.get(slot) or Spoilt(f"uses {slot.name} where it may have no value, or one from a loop")


class Machine:
    def __init__(self) -> None:
        self.memory: Memory = {}
        #: The conditions under which this place is reached, and a tuple of each loop's variable.
        self.path: list[Formula] = []
        #: Lists that are all empty if nothing raises.
        self.faults: list[Formula] = []
        #: For each root of a Python number, a list that is empty if the result is never complex.
        self.roots: list[Formula] = []
        self.reads: list[Slot] = []
        self.inputs: list[Value] = []
        #: Each object that has been frozen or has let a row get out, when that happened.
        self.escapes: list[Mutable] = []
        #: Whether any partition that is given is not trivial, which `entails` assumes.
        self.non_trivial = True

    def call(self, function: Value, args: Sequence[Value], keywords: Mapping[str, Value] = {}) -> Value:
        raise NotImplementedError

    # Conditions

    @contextmanager
    def within(self, step: Formula) -> Iterator[None]:
        depth = len(self.path)
        self.path.append(step)
        try:
            yield
        finally:
            del self.path[depth:]

    def raises_if(self, condition: Formula = TRUE) -> None:
        """Note that Python may raise here. With no condition, the code will not be called total."""
        if condition is not FALSE:
            self.faults.append(self.occasions(condition))

    def occasions(self, condition: Formula) -> Formula:
        """A list that is empty if the condition never holds when this place is reached."""
        found = b.choose(condition, b.listed(ONE), EMPTY)
        for step in reversed(self.path):
            found = b.loop(step.args[0], found) if step.op is Head.TUPLE else b.choose(step, found, EMPTY)
        return b.listed(ONE) if found.free else found

    def shows(self, claim: Formula) -> bool:
        if not self.non_trivial:
            return claim in (TRUE, *(b.some(names) for names in (POINTS, *CLUSTERS_OF.values())))
        return claim is TRUE or entails(tuple(c for c in self.path if c.op is not Head.TUPLE), claim)

    def each(self, items: Formula, body: Callable[[Formula], Formula]) -> Formula:
        """The lists that `body` gives, end to end. It may run the candidate's code, which changes nothing."""

        def purely(x: Formula) -> Formula:
            with self.unchanging():
                return body(x)

        return b.each(items, purely, self.within)

    @contextmanager
    def unchanging(self) -> Iterator[None]:
        before, serial, self.memory = self.memory, next(serials), dict(self.memory)
        yield
        if self.changed(before, serial):
            raise NotUnderstood(
                "changes a variable or uses up an iterator inside a comprehension or a condition"
            )
        self.memory = before

    def changed(self, before: Memory, serial: int) -> list[Slot]:
        """The slots older than `serial` that no longer hold what they did."""
        return [slot for slot, x in self.memory.items() if slot.serial < serial and before.get(slot) is not x]

    # Objects

    def load(self, slot: Slot) -> Any:
        self.reads.append(slot)
        if isinstance(found := held(self.memory, slot), Spoilt):
            raise NotUnderstood(found.reason)
        return found

    def peek(self, value: Value) -> Content:
        """What a value is now, for a use that lets no list inside it get out."""
        if isinstance(value, Fixed):
            raise NotUnderstood(f"uses {name_of(value.object)} as data")
        if isinstance(value, Pack):
            parts = list(map(self.shared, value.items))
            record = PyType(Family.RECORD, tuple(part.type for part in parts))
            return Typed(b.tupled(*[part.formula for part in parts]), record)
        if not isinstance(value, Mutable):
            return value
        self.reads += value.sources
        if any(held(self.memory, slot) is not then for slot, then in value.sources.items()):
            raise NotUnderstood("uses a view or an iterator after a change to what it reads from")
        return self.load(value)

    def content(self, value: Value) -> Content:
        """What a value is now, for a use that raises if it is None."""
        if isinstance(value, Mutable) and value.owns:
            value.owns = False
            self.escapes.append(value)
        found = self.peek(value)
        if found.type.optional:
            self.raises_if(b.compare(Head.EQUAL, found.formula, NONE))
            return Typed(found.formula, replace(found.type, optional=False))
        return found

    def shared(self, value: Value) -> Content:
        """What a value is now and stays, since from here on the reader cannot tell who holds it."""
        found = self.peek(value)
        if found.type.family is Family.ITERATOR:
            raise NotUnderstood("stores an iterator")
        if isinstance(value, Mutable):
            for slot in (value, *value.sources):
                if isinstance(slot, Mutable) and not slot.frozen:
                    slot.frozen, slot.owns = SHARED, False
                    self.escapes.append(slot)
        return found

    def new(self, content: Content, frozen: str = "") -> Value:
        """A new object, or a plain value."""
        if content.type.family is Family.RECORD and not content.type.optional:
            places = enumerate(content.type.parts)
            return Pack(tuple(self.part(b.get(content.formula, place), kind) for place, kind in places))
        if content.type.family in MUTABLE:
            return Mutable(content, frozen)
        assert isinstance(content, Typed)
        return content

    def part(self, formula: Formula, kind: PyType) -> Value:
        """A value that is taken out of a container."""
        return self.new(Typed(formula, kind), SHARED)

    def reading(self, content: Content, since: int) -> Mutable:
        """A view or an iterator, which goes on depending on all in `reads` from place `since` on."""
        sources = {slot: held(self.memory, slot) for slot in self.reads[since:]}
        live = {slot: x for slot, x in sources.items() if not isinstance(x, Spoilt)}
        return Mutable(content, "is a view of another array", live)

    def change(self, target: Value, content: Content) -> None:
        if not isinstance(target, Mutable) or target.frozen:
            reason = target.frozen if isinstance(target, Mutable) else "cannot be changed"
            raise NotUnderstood(f"changes a {content.type.family} that {reason}")
        if any(target is given for given in self.inputs):
            self.raises_if()  # The input may be read-only.
        self.memory[target] = content

    def lift(self, thing: Any) -> Value:
        """A real Python object: a literal, a parameter or a global."""
        if isinstance(thing, Value):
            return thing
        if thing is None or type(thing) is bool:
            return NO_VALUE if thing is None else Typed(b.truth(thing), BOOL)
        if type(thing) in (float, np.float64) and not math.isfinite(thing):
            return Typed(NAN if math.isnan(thing) else INFINITY if thing > 0 else b.MINUS_INFINITY, FLOAT)
        if kind := _NUMBERS.get(type(thing)):
            return Typed(b.number(exact(thing)), kind)
        if type(thing) in (tuple, list):
            items = Pack(tuple(map(self.lift, thing)))
            return items if type(thing) is tuple else self.new(self.listed(items.items), "outlives the call")
        return Fixed(thing)

    def listed(self, values: Sequence[Value]) -> Typed:
        parts = list(map(self.shared, values))
        return sequence(b.listed(*[part.formula for part in parts]), union(*[part.type for part in parts]))

    # Branches

    def either(self, c: Formula, first: tuple[Memory, Value], second: tuple[Memory, Value]) -> Value:
        """The first value where c holds, and else the second. Each is read in its own memory."""
        if same(first[1], second[1]):
            return first[1]
        if isinstance(first[1], Pack) and isinstance(second[1], Pack):
            if len(first[1].items) != len(second[1].items):
                raise NotUnderstood("has a tuple whose length depends on its input")
            pairs = zip(first[1].items, second[1].items)
            return Pack(tuple(self.either(c, (first[0], x), (second[0], y)) for x, y in pairs))
        now, contents = self.memory, []
        try:
            for self.memory, value in (first, second):
                contents.append(self.shared(value))
        finally:
            self.memory = now
        return self.new(chosen(c, *contents), SHARED)

    def merged(self, c: Formula, first: Memory, second: Memory) -> Memory:
        memory = {**first, **second}
        for slot in memory:
            x, y = held(first, slot), held(second, slot)
            try:
                if x is y or isinstance(x, Spoilt) or isinstance(y, Spoilt):
                    memory[slot] = x if isinstance(x, Spoilt) else y
                elif isinstance(slot, Mutable):
                    memory[slot] = chosen(c, x, y)
                else:
                    memory[slot] = self.either(c, (first, x), (second, y))
            except NotUnderstood as reason:
                memory[slot] = Spoilt(str(reason))
        return memory


def chosen(c: Formula, x: Content, y: Content) -> Content:
    kind = union(x.type, y.type)
    if isinstance(x, Grid) and isinstance(y, Grid) and x.shape == y.shape:
        return Grid(x.shape, lambda *places: b.choose(c, x.cell(*places), y.cell(*places)), kind.parts[0])
    return Typed(b.choose(c, x.formula, y.formula), kind)


def same(x: Value, y: Value) -> bool:
    return x.object is y.object if isinstance(x, Fixed) and isinstance(y, Fixed) else x == y


def name_of(thing: Any) -> str:
    return "a text" if isinstance(thing, str) else getattr(thing, "__name__", f"a {type(thing).__name__}")


_NUMBERS = {int: INT, float: FLOAT, Fraction: FLOAT, np.float64: FLOAT, np.int64: NUMPY_INT}
