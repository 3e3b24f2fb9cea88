"""The direction in which an expression moves when some distances grow and others shrink.

A direction is a set of signs that the change may take. The rules, cheapest first:

1. Form: each operation passes on the directions of its arguments, by their signs.
2. A local lemma: name the largest parts whose directions are known, and ask z3 about the small
   expression that is left. The silhouette's (b - a) / max(a, b) is one.
3. A share: N / D is A / (A + B), up to constants, with A and B not negative and moving opposite ways.
4. The zero-one principle.

If these fail on the expression as written, they are tried on its normal form.
"""

from collections.abc import Callable, Collection
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cache

from axiomatics.expressions import graph, signs, zero_one
from axiomatics.expressions.graph import NOUGHT, Node
from axiomatics.expressions.normal import normal
from axiomatics.expressions.signs import ANY, NEGATIVE, POSITIVE, PRODUCT, ZERO

_LEMMA_VARIABLES, _LEMMA_NODES = 4, 24


@cache
def refined_sign(node: Node) -> int:
    """The signs an expression may take, with cancelling and the zero-one principle."""
    if node.op == "add" and node.sign == ANY:
        found = normal(node).sign & zero_one.sign(node)
        if found != ANY:
            return found
    if node.sign != ANY or node.op not in ("add", "mul", "pow", "rank"):
        return node.sign
    return signs.sign_of(node.op, node.value, [refined_sign(arg) for arg in node.args])


@dataclass
class Directions:
    """What has been found so far. `impossible` says whether a solver refutes a condition."""

    impossible: Callable[[Node], bool]
    found: dict[tuple[Node, int, int, bool], int] = field(default_factory=dict)
    lemmas: dict[tuple[Node, tuple[int, ...]], int] = field(default_factory=dict)

    def never(self, sign: int, node: Node, up: int, down: int, facts: Collection[Node] = ()) -> bool:
        """Whether the change cannot have this sign, when only variables in `up` grow and in `down` shrink.

        `facts` are conditions that hold before and after.
        """
        nonzero = frozenset(x for fact in facts for x in _nonzero(fact))
        for thorough in (False, True):
            # A sum made in a long loop is too deep as written, and flat in normal form.
            with suppress(RecursionError):
                if not _Move(self, up, down, nonzero, thorough).of(normal(node) if thorough else node) & sign:
                    return True
        return False


def _nonzero(fact: Node) -> list[Node]:
    """What the fact shows not to be 0."""
    differs = fact.op == "not" and fact.args[0].op == "eq"
    if not (differs or fact.op == "lt"):
        return []
    x, y = fact.args[0].args if differs else fact.args
    found = [y] if x is NOUGHT else [x] if y is NOUGHT else []
    least = [z for z in found if (z.op, z.value) == ("rank", 0) and not z.sign & NEGATIVE]
    return [*found, *(arg for z in least for arg in z.args)]


@dataclass
class _Move:
    store: Directions
    up: int
    down: int
    nonzero: frozenset[Node]
    thorough: bool
    #: Directions that rest on this move's facts, and so are not stored.
    own: dict[Node, int] = field(default_factory=dict)

    def _by_variables(self, rises: int, falls: int) -> int:
        can_rise, can_fall = rises & self.up or falls & self.down, rises & self.down or falls & self.up
        return ZERO | (POSITIVE if can_rise else 0) | (NEGATIVE if can_fall else 0)

    def of(self, node: Node) -> int:
        direction = self._by_variables(node.rises, node.falls)
        if direction != ANY or not node.args:
            return direction
        used = node.rises | node.falls
        found: dict = self.own if self.nonzero else self.store.found
        key = node if self.nonzero else (node, self.up & used, self.down & used, self.thorough)
        if key not in found:
            found[key] = ANY
            for rule in (self._by_form, self._by_zero_one, self._as_share, self._by_lemma):
                if (direction := rule(node)) != ANY:
                    found[key] = direction
                    break
        return found[key]

    def _by_form(self, node: Node) -> int:
        direction = ZERO
        slopes = graph.slopes(node.op, node.args, node.value)
        if node.op == "pow" and node.args[0] in self.nonzero:
            slopes = (signs.slope_of_power(node.args[0].sign & ~ZERO, node.value),)
        if node.op == "apply" and node.args[0] in self.nonzero and not node.args[0].sign & NEGATIVE:
            slopes = (POSITIVE,)
        for arg, slope in zip(node.args, slopes):
            direction |= PRODUCT[slope][self.of(arg)]
            if direction == ANY:
                break
        return direction

    def _by_zero_one(self, node: Node) -> int:
        if not self.thorough or node.op not in ("add", "lt", "le"):
            return ANY
        slopes = zero_one.slopes(node if node.op == "add" else graph.sub(node.args[1], node.args[0]))
        return ANY if slopes is None else self._by_variables(*slopes)

    def _as_share(self, node: Node) -> int:
        if node.op != "mul" or len(node.args) != 2 or (node.args[1].op, node.args[1].value) != ("pow", -1):
            return ANY
        top, bottom = node.args[0], node.args[1].args[0]
        if bottom.op != "add" or (bottom.sign & ZERO and bottom not in self.nonzero):
            return ANY
        rest = normal(graph.sub(bottom, top))
        if refined_sign(rest) & NEGATIVE:
            return ANY
        exact = _Move(self.store, self.up, self.down, frozenset(), thorough=True)
        for share in (normal(top), normal(graph.add(bottom, top))):  # A ratio in [0, 1], or in [-1, 1].
            if not refined_sign(share) & NEGATIVE:
                return exact.of(share) | PRODUCT[NEGATIVE][exact.of(rest)]
        return ANY

    def _by_lemma(self, node: Node) -> int:
        if node.op not in ("add", "mul", "ite") or (cut := self._cut(node)) is None:
            return ANY
        before = [graph.var(i, part.sign) for i, part in enumerate(cut)]
        shape, moves = graph.substitute(node, dict(zip(cut, before))), tuple(map(self.of, cut))
        if (shape, moves) not in self.store.lemmas:
            after = [graph.var(len(cut) + i, part.sign) for i, part in enumerate(cut)]
            moved = graph.substitute(shape, dict(zip(before, after)))
            given = [
                graph.compare("le", x, y) for x, y, move in zip(before, after, moves) if not move & NEGATIVE
            ]
            given += [
                graph.compare("le", y, x) for x, y, move in zip(before, after, moves) if not move & POSITIVE
            ]
            direction = ANY
            for sign, (x, y) in ((NEGATIVE, (moved, shape)), (POSITIVE, (shape, moved))):
                if self.store.impossible(graph.all_of([*given, graph.compare("lt", x, y)])):
                    direction &= ~sign
            self.store.lemmas[shape, moves] = direction
        return self.store.lemmas[shape, moves]

    def _cut(self, root: Node) -> list[Node] | None:
        """The largest parts of known direction, none made of another, if there are few."""
        opened, parts, stack = {root}, list[Node](), list(root.args)
        while stack:
            node = stack.pop()
            if node.op != "const" and node not in opened and node not in parts:
                if node.args and (node.op in graph.CONDITIONS or self.of(node) == ANY):
                    opened.add(node)
                    stack += node.args
                else:
                    parts.append(node)
            if not stack and (outer := next((x for x in parts if _contains(x, parts, 4)), None)):
                parts.remove(outer)
                opened.add(outer)
                stack += outer.args
            if len(opened) > _LEMMA_NODES or len(parts) > 3 * _LEMMA_VARIABLES:
                return None
        # If no part is used twice, the rule of form has said all there is to say.
        uses = sum(arg.op != "const" for node in opened for arg in node.args)
        return parts if len(parts) <= _LEMMA_VARIABLES and uses >= len(opened) + len(parts) else None


def _contains(node: Node, parts: list[Node], depth: int) -> bool:
    return depth > 0 and any(arg in parts or _contains(arg, parts, depth - 1) for arg in node.args)
