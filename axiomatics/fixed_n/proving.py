"""Showing that nothing meets a block's goal, case by case and by the cheapest argument."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from typing import Any

from axiomatics.axioms.blocks import Block
from axiomatics.axioms.evaluation import Values
from axiomatics.axioms.terms import Sort
from axiomatics.core.distances import Domain
from axiomatics.core.errors import InputError
from axiomatics.core.partitions import Partition
from axiomatics.expressions import graph
from axiomatics.expressions.direction import Directions, refined_sign
from axiomatics.expressions.graph import FALSE, NOUGHT, TRUE, Node
from axiomatics.expressions.normal import normal
from axiomatics.expressions.signs import NEGATIVE, POSITIVE, ZERO
from axiomatics.fixed_n.cases import Case, cases
from axiomatics.fixed_n.modelling import Models, Unfinished
from axiomatics.fixed_n.reformulation import becomes_linear, is_in_squares
from axiomatics.fixed_n.solving import Solution

#: A round gives up after this many cases that z3 could not decide, and the next round tries harder.
_MOST_OPEN = 2


@dataclass(frozen=True)
class Movement:
    """A case that needs `body` to change with this sign from the first distances to the second."""

    body: Node
    sign: int
    #: The edges that may grow and that may shrink, as bit sets.
    up: int
    down: int
    #: Conditions that hold for both distance functions.
    facts: list[Node]


class CaseAnalysis:
    """An attempt that can be resumed with more effort."""

    def __init__(
        self,
        block: Block,
        keys: Iterable[tuple[Any, ...]],
        fixed: Values,
        n: int,
        models: Models,
        directions: Directions,
        confirms: Callable[[Values], bool],
        anonymous: bool = False,
    ) -> None:
        """With `anonymous`, each key's partition stands for all with its list of cluster sizes."""
        self.anonymous = anonymous
        self.block, self.fixed, self.n = block, fixed, n
        self.models, self.directions, self.confirms = models, directions, confirms
        self.methods: set[str] = set()
        self._keys = iter(keys)
        self._key: tuple[Any, ...] | None = None
        self._open: deque[Case] = deque()
        self._settled: set[tuple[Node, frozenset[Node]]] = set()
        self._on_a_line: set[Node] = set()
        #: Whether z3 has offered values that the exact test did not confirm.
        self.spurious = False
        #: Whether some case among points was not settled by what holds of all metrics.
        self.needs_coordinates = False

    def advance(self) -> Values | None:
        """Confirmed values that meet the goal, or None if there are none. Raises Unfinished."""
        waiting, self._open = self._open, deque()
        try:
            while len(self._open) < _MOST_OPEN and (waiting or self._next_cases(waiting)):
                self.models.clock.check()
                case = waiting[0]
                outcome = self._by_rules(case) or self._by_solver(case)
                waiting.popleft()
                if isinstance(outcome, dict):
                    return outcome
                if outcome:
                    self.methods.add(outcome)
                else:
                    self._open.append(case)
        finally:
            self._open = waiting + self._open
        if self._open and self.needs_coordinates:
            raise Unfinished("no proof among metrics carries over, and z3 could not decide it on coordinates")
        if self._open:
            raise Unfinished(
                "z3 found values that did not replay" if self.spurious else "z3 could not decide every case"
            )
        return None

    def _next_cases(self, waiting: deque[Case]) -> bool:
        while not waiting:
            # The key is kept until its cases are made, since making them may run out of effort.
            self._key = next(self._keys, None) if self._key is None else self._key
            if self._key is None:
                return False
            if self.anonymous:
                self.models.anonymously(self._key[0])
            waiting += list(cases(self.block, self.fixed, self._key, self.n, self.models))
            self._key = None
        return True

    def _by_rules(self, case: Case) -> str | None:
        if FALSE in case.conditions:
            return "form"
        for move in _movements(case):
            if self.directions.never(move.sign, move.body, move.up, move.down, move.facts):
                return "direction"
        for literal in case.literals:
            if literal.op in ("lt", "le") and NOUGHT in literal.args and literal.rises >= 0:
                needed = NEGATIVE | ZERO if literal.op == "le" else NEGATIVE
                with suppress(RecursionError):
                    if not refined_sign(graph.sub(*literal.args)) & needed:
                        return "signs"
        return None

    def _by_solver(self, case: Case) -> str | Values | None:
        solver, work = self.models.solver, self.models.effort.work
        condition = graph.expand(case.condition)
        canonical = normal(self._renamed(case, condition))
        claim = canonical, frozenset(case.universal)
        if canonical is FALSE or claim in self._settled:
            return "form"
        asked, weaker = solver.asked, _without_tie_breaks(case) if self.models.dim == 1 else None
        if weaker is not None and (weaker := normal(self._renamed(case, weaker))) in self._on_a_line:
            return "coordinates"
        attempts: list[Callable[[], Solution | bool | None]] = [
            # z3 decides a linear case faster whole than as one query an edge.
            lambda: None if becomes_linear(canonical) else self._edge_by_edge(case),
            lambda: solver.solve(condition, work, case.universal),
        ]
        if (scoped := self.models.within_scope(condition, *case.lengths)) is not self.models.within_scope(
            condition
        ):
            attempts.append(lambda: solver.solve(scoped, work, case.universal))
            if self.models.domain is Domain.METRIC and not becomes_linear(canonical):
                attempts[1] = lambda: self._edge_by_edge(case, among_metrics=True)
        for attempt in attempts:
            found = attempt()
            if found is False:
                self._settled.add(claim)
                return "z3" if solver.asked > asked else "form"
            if isinstance(found, dict) and not self.models.dim and self._confirmed(values := case.at(found)):
                return values
        if self.models.dim:
            return self._among_points(case, condition, claim, weaker)
        self.spurious |= isinstance(found, dict)
        return None

    def _among_points(
        self, case: Case, condition: Node, claim: Any, weaker: Node | None
    ) -> str | Values | None:
        """What holds of all metrics holds of points. The rest needs their coordinates."""
        self.needs_coordinates = True
        solve = partial(self.models.placer.solve, lengths=case.lengths, work=self.models.effort.work)
        if weaker is not None and solve(weaker) is False:
            self._on_a_line.add(weaker)
            return "coordinates"
        found = solve(self.models.untied(condition, *case.lengths))
        if found is False:
            self._settled.add(claim)
            return "coordinates"
        with suppress(InputError):
            if isinstance(found, dict) and self.confirms(values := case.at(found, placed=True)):
                return values
        return None

    def _confirmed(self, values: Values) -> bool:
        """The first attempts ignore triangle inequalities and ties, so their values may be out of scope."""
        allowed = all(
            self.models.runner.admits(values[d], self.models.domain)
            for d in self.block.of_sort(Sort.DISTANCE)
        )
        return allowed and self.confirms(values)

    def _renamed(self, case: Case, condition: Node) -> Node:
        """The condition with its variables renamed, so that isomorphic cases often come out the same."""
        if case.partition is None or case.universal:
            return condition
        standard = Partition(label for label, size in enumerate(case.partition.shape) for _ in range(size))
        renaming = case.partition.renaming_to(standard)
        images = {x: y for d in case.lengths for x, y in zip(d.renamed(renaming).images, d.images)}
        return graph.rewrite(condition, images)

    def _edge_by_edge(self, case: Case, among_metrics: bool = False) -> Solution | bool | None:
        """Any move is a chain of moves of one edge, all through inputs where the graph has a value.

        Among metrics that needs a continuous score. Adding a little to all distances then keeps a failure
        and makes every triangle strict, so the line between the two has a fine staircase of metrics.
        """
        move = next(_movements(case), None)
        if move is None or move.facts or move.up & move.down & (move.body.rises | move.body.falls):
            return None
        allowed = TRUE
        if among_metrics:
            if not all(map(_is_continuous, graph.below([move.body]))):
                return None
            allowed = case.lengths[0].triangles(squared=is_in_squares(normal(move.body)))
        before, after = (d.nodes for d in case.lengths)
        for edge, (x, y) in enumerate(zip(before, after)):
            up, down = move.up & 1 << edge, move.down & 1 << edge
            if self.directions.never(move.sign, move.body, up, down):
                continue
            moved = graph.substitute(move.body, {x: y})
            high, low = (move.body, moved) if move.sign == NEGATIVE else (moved, move.body)
            is_condition = move.body.op in graph.CONDITIONS
            change = (
                graph.all_of([high, graph.negate(low)]) if is_condition else graph.compare("lt", low, high)
            )
            step = graph.compare("lt", *((x, y) if up else (y, x)))
            both = [allowed, graph.substitute(allowed, {x: y})]
            found = self.models.solver.solve(graph.all_of([step, change, *both]), self.models.effort.work)
            if isinstance(found, dict):
                return {**{b: found[a] for a, b in zip(before, after) if a in found}, **found}
            if found is None:
                return None
        return False


def _without_tie_breaks(case: Case) -> Node | None:
    """Where a winner loses on the second distances: a condition that follows, whoever wins ties.

    The winner's margins were not negative, and one of them has fallen to 0 or below.
    """
    move = next(_movements(case), None)
    margins = list(graph.conjuncts(move.body)) if move and move.body.op in graph.CONDITIONS else []
    if not margins or any(x.op not in ("lt", "le") for x in margins):
        return None
    gaps = [graph.sub(*x.args[::-1]) for x in margins]
    falls = ((case.lengths[1].applied(gap), gap) for gap in gaps)
    fallen = (graph.all_of([graph.compare("le", x, NOUGHT), graph.compare("lt", x, y)]) for x, y in falls)
    others = (x for x in case.literals - set(margins) if x.op != "not")
    return graph.expand(
        graph.all_of([*others, *(graph.compare("le", *x.args) for x in margins), graph.any_of(fallen)])
    )


def _is_continuous(node: Node) -> bool:
    if node.op == "pow":
        return node.value > 0 or node.args[0].sign in (POSITIVE, NEGATIVE)
    if node.op == "apply":
        return node.value != "log" or node.args[0].sign == POSITIVE
    return node.op in ("const", "irrational", "var", "add", "mul", "rank")


def _movements(case: Case) -> Iterator[Movement]:
    if len(case.lengths) != 2 or case.universal:
        return
    before, after = (d.images for d in case.lengths)
    literals = case.literals
    up = down = 0
    for edge, (x, y) in enumerate(zip(before, after)):
        if graph.compare("eq", x, y) not in literals:
            up |= (graph.compare("le", y, x) not in literals) << edge
            down |= (graph.compare("le", x, y) not in literals) << edge

    def moved(node: Node) -> Node | None:
        """The expression of which this is the value on the second distances."""
        return node.value[0] if node.op == "call" and node.value[1] == after else None

    def holds(condition: Node | None) -> bool:
        return condition is not None and literals.issuperset(graph.conjuncts(condition))

    facts = [fact for x in literals if holds(body := moved(x)) and body for fact in graph.conjuncts(body)]
    for literal in case.conditions:
        if literal.op == "lt" and moved(literal.args[0]) is literal.args[1]:
            yield Movement(literal.args[1], NEGATIVE, up, down, facts)
        elif literal.op == "lt" and moved(literal.args[1]) is literal.args[0]:
            yield Movement(literal.args[0], POSITIVE, up, down, facts)
        elif literal.op == "not" and holds(body := moved(literal.args[0])) and body:
            yield Movement(body, NEGATIVE, up, down, facts)
