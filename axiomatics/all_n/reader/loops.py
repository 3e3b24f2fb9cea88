"""Loops. The body is read once for a general round, with a variable for each thing that it changes."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial, reduce
from typing import NamedTuple

from axiomatics.all_n.reader import building as b
from axiomatics.all_n.reader.accumulators import closed_form
from axiomatics.all_n.reader.arrays import Shape, anywhere
from axiomatics.all_n.reader.machine import SHARED, LocalName, Machine, Memory, Slot
from axiomatics.all_n.reader.scalars import fitted
from axiomatics.all_n.reader.values import (
    BOOL,
    NOTHING,
    Content,
    Family,
    Grid,
    Mutable,
    NotUnderstood,
    PyType,
    Spoilt,
    Typed,
    nested_lists,
    sequence,
    serials,
    union,
)
from axiomatics.derivations.formula import EMPTY, FALSE, NONE, TRUE, Formula, Head, bind

_MOST_PASSES = 12


class RoundEnd(NamedTuple):
    """How one round ends. The machine's memory is that of the rounds that do not return."""

    #: When it breaks out of the loop.
    breaks: Formula
    #: A list of the value that it returns, if it does.
    returns: Typed
    #: The memory at each return.
    at_returns: list[Memory]
    #: For `while`, the condition on which the round was entered.
    test: Formula = TRUE


@dataclass
class _Carried:
    """A slot that the loop changes."""

    start: Content
    type: PyType
    #: Of an array or a list, for as long as no round is seen to change it.
    shape: Shape | None
    state: Formula = field(default_factory=b.fresh)

    def __post_init__(self) -> None:
        self.places = anywhere(self.shape or ())

    @property
    def spot(self) -> tuple[Formula, ...]:
        return () if self.shape is None else self.places

    def holding(self, cell: Callable[..., Formula]) -> Content:
        """The content with this element at each place. Without a shape there is one place."""
        if self.shape is None:
            return Typed(cell(), self.type)
        if self.type.family is Family.ARRAY:
            return Grid(self.shape, cell, self.type.parts[0])
        return Typed(nested_lists(self.shape, cell), self.type)

    def element(self, content: Content, *places: Formula) -> Formula:
        return (
            content.cell(*places)
            if isinstance(content, Grid) and places
            else reduce(b.at, places, content.formula)
        )

    def stored_in(self, state: Formula) -> Content:
        return self.holding(lambda *places: reduce(b.at, places, state))

    def whole(self, content: Content) -> Formula:
        return nested_lists(self.shape or (), lambda *places: self.element(content, *places))


def _shape(content: Content) -> Shape | None:
    if isinstance(content, Grid):
        return content.shape
    return (
        (b.count(content.formula),)
        if content.type.family is Family.LIST and not content.type.optional
        else None
    )


class Loop:
    """`round_` reads the body for one element of `items`. With no items it is a `while` loop."""

    def __init__(
        self, m: Machine, items: Formula | None, round_: Callable[[Formula], RoundEnd], stop: LocalName
    ) -> None:
        self.m, self.items, self.round, self.stop = m, items, round_, stop
        self.before, self.serial = {**m.memory, stop: Typed(FALSE, BOOL)}, next(serials)
        self.carried: dict[Slot, _Carried] = {}
        self.spoilt: Memory = {}
        self.returned = NOTHING
        #: The slots that a round changes on its way to a return.
        self.touched: set[Slot] = set()
        self._settled = False

    def read(self) -> Typed:
        """Leave the memory as it is if no round returns, and list what the rounds would return."""
        m, faults, roots = self.m, len(self.m.faults), len(self.m.roots)
        for _ in range(_MOST_PASSES):
            del m.faults[faults:], m.roots[roots:]
            self._settled = True
            rounds = (
                self._summary(NONE) if self.items is None else b.each(self.items, self._summary, m.within)
            )
            if self._settled:
                break
        else:
            raise NotUnderstood("has a loop whose variables keep changing their type")
        states = frozenset(carried.state for carried in self.carried.values())
        returns = b.each(rounds, lambda summary: b.get(summary, 0))
        if returns is not EMPTY and (
            returns.free & states or self.items is None or self.stop in self.carried
        ):
            raise NotUnderstood("returns from inside a loop, depending on earlier rounds")
        results = (
            {} if self.items is None or self.stop in self.carried else self._closed_forms(rounds, states)
        )
        if len(results) < len(self.carried):
            results = self._folded(set(self.carried) - set(results)) | results
        m.memory = {**self.before, **self.spoilt}
        for slot, content in results.items():
            self._put(slot, content)
        return sequence(returns, self.returned)

    def _put(self, slot: Slot, content: Content) -> None:
        self.m.memory[slot] = content if isinstance(slot, Mutable) else self.m.new(content, SHARED)

    def _content(self, memory: Memory, slot: Slot) -> Content:
        now, self.m.memory = self.m.memory, memory
        try:
            return self.m.load(slot) if isinstance(slot, Mutable) else self.m.shared(self.m.load(slot))
        finally:
            self.m.memory = now

    def _run(self, x: Formula) -> tuple[RoundEnd, dict[Slot, Content]]:
        """Read one round, and widen what is assumed of the slots until it covers what the round leaves."""
        m = self.m
        m.memory = {**self.before, **self.spoilt}
        for slot, carried in self.carried.items():
            self._put(slot, carried.stored_in(carried.state))
        entry, m.memory = m.memory, dict(m.memory)
        escapes = len(m.escapes)
        end, after = self.round(x), {}
        for memory in end.at_returns:
            self.touched |= {s for s in memory if s.serial < self.serial and memory[s] is not entry.get(s)}
        self.returned = union(self.returned, end.returns.element)
        if end.breaks is not FALSE:
            m.memory[self.stop] = Typed(end.breaks, BOOL)
        for slot in dict.fromkeys([*self.carried, *m.changed(entry, self.serial)]):
            if slot not in self.spoilt:
                try:
                    after[slot] = self._content(m.memory, slot)
                    self._widen(slot, after[slot])
                except NotUnderstood as reason:
                    self.spoilt[slot], self._settled = Spoilt(str(reason)), False
                    self.carried.pop(slot, None)
        # What got out late in this round may be changed early in the next.
        self._settled &= not any(escaped in self.carried for escaped in m.escapes[escapes:])
        return end, after

    def _widen(self, slot: Slot, new: Content) -> None:
        if slot not in self.carried:
            start = self._content(self.before, slot)
            self.carried[slot], self._settled = _Carried(start, start.type, _shape(start)), False
        carried = self.carried[slot]
        wider = union(carried.type, new.type), carried.shape if carried.shape == _shape(new) else None
        self._settled &= wider == (carried.type, carried.shape)
        carried.type, carried.shape = wider

    def _summary(self, x: Formula) -> Formula:
        """What a round returns, and the new value of each slot at one general place."""
        end, after = self._run(x)
        steps = [c.element(after[slot], *c.spot) for slot, c in self.carried.items()] if self._settled else []
        return b.listed(b.tupled(end.returns.formula, *steps)) if self._settled else EMPTY

    def _closed_forms(self, rounds: Formula, states: frozenset[Formula]) -> dict[Slot, Content]:
        found = {}
        for place, (slot, carried) in enumerate(self.carried.items(), 1):
            if content := self._closed_form(carried, b.mapped(rounds, partial(b.get, place=place)), states):
                found[slot] = content
        return found

    def _closed_form(self, carried: _Carried, steps: Formula, states: frozenset[Formula]) -> Content | None:
        spot = carried.spot
        final = closed_form(
            steps, reduce(b.at, spot, carried.state), carried.element(carried.start, *spot), states
        )
        if final is None:
            return None
        kind = carried.type.parts[0] if spot else carried.type
        result = (
            fitted(Typed(final, kind)).formula if kind.scalar and final.op in (Head.ADD, Head.SUM) else final
        )
        return carried.holding(lambda *places: b.substituted_all(result, spot, places))

    def _folded(self, wanted: set[Slot]) -> dict[Slot, Content]:
        """The wanted slots as parts of one state, together with all that they depend on."""
        m, x = self.m, b.fresh(self.items or NONE)
        faults, roots = len(m.faults), len(m.roots)
        end, after = self._run(x)
        del m.faults[faults:], m.roots[roots:]
        if not self._settled:
            raise NotUnderstood("has a loop whose rounds differ too much from one another")
        steps = {slot: carried.whole(after[slot]) for slot, carried in self.carried.items()}
        going = b.negate(self.carried[self.stop].state) if self.stop in self.carried else TRUE
        while (
            more := {s for s, c in self.carried.items() if any(c.state in steps[w].free for w in wanted)}
            - wanted
        ):
            wanted |= more
        slots = [slot for slot in self.carried if slot in wanted]
        state, olds = b.fresh(), tuple(self.carried[slot].state for slot in slots)

        def packed(values: list[Formula]) -> Formula:
            return values[0] if len(values) == 1 else b.tupled(*values)

        def unpacked(f: Formula) -> tuple[Formula, ...]:
            return (f,) if len(slots) == 1 else tuple(b.get(f, place) for place in range(len(slots)))

        start = packed([self.carried[slot].whole(self.carried[slot].start) for slot in slots])
        step = packed([steps[slot] for slot in slots])
        if self.items is None:
            test, step = (
                b.substituted_all(f, olds, unpacked(state)) for f in (b.both(going, end.test), step)
            )
            final = Formula(Head.WHILE, start, bind(state, test), bind(state, step))
        else:
            step = b.substituted_all(b.choose(going, step, packed(list(olds))), olds, unpacked(state))
            final = b.fold(x, state, start, step)
        return {slot: self.carried[slot].stored_in(f) for slot, f in zip(slots, unpacked(final))}
