"""The points of a proof step, and quantifiers over them.

A quantifier is written out when n is fixed. Otherwise points are an uninterpreted sort, and the quantifier
is an atom. If the atom is true, so are its instances at the points that the step names. If it is false, a
Skolem point shows that.
"""

from collections.abc import Callable, Hashable
from dataclasses import dataclass
from itertools import product

from axiomatics.solvers.signature import Signature, both, either, equal, negation

#: A numbered point, or the SMT-LIB term of an unknown one.
Point = int | str
#: 1 where a formula is asserted, -1 where it is denied, 0 where it may be either.
Sign = int

_MOST_INSTANCES = 50_000


@dataclass
class _Universal:
    arity: int
    body: Callable[..., str]
    done: set[tuple[str, ...]]


class StepPoints:
    """n points, or any number of them if n is None."""

    def __init__(self, n: int | None, signature: Signature) -> None:
        self.n, self.signature = n, signature
        self._unknown: dict[str, None] = {}
        self._universals: dict[str, _Universal] = {}
        self._refutable: set[str] = set()

    def spelled(self, point: Point) -> str:
        return point if isinstance(point, str) else self.signature.numbered_point(point, self.n or 0)

    def same(self, i: Point, j: Point) -> str:
        if isinstance(i, int) and isinstance(j, int):
            return "true" if i == j else "false"
        return equal(self.spelled(i), self.spelled(j))

    def unknown(self, name: str) -> str:
        """Take note of a term that stands for some point."""
        if self.n and name not in self._unknown:
            self.signature.state(either(self.same(name, i) for i in range(self.n)))
        self._unknown[name] = None
        return name

    def every(self, key: Hashable, arity: int, size: int | None, body: Callable[..., str], sign: Sign) -> str:
        """`body(sign, *points)` holds at all points. Equal keys must mean equal formulas."""
        if size is not None:
            return both(body(sign, *points) for points in product(range(size), repeat=arity))
        atom = self.signature.call(("every", key), "at_all_points", "Bool")
        if sign >= 0:
            self._universals.setdefault(atom, _Universal(arity, body, set()))
        if sign <= 0 and atom not in self._refutable:
            self._refutable.add(atom)
            points = [self.unknown(self.signature.call((atom, i), "x", "Point")) for i in range(arity)]
            self.signature.state(either((atom, negation(body(-1, *points)))))
        return atom

    def instantiate(self, rounds: int) -> None:
        """State the quantifiers' instances. They can name new points, at which the next round takes more."""
        for _ in range(rounds):
            known = list(self._unknown) or [self.signature.call("any", "x", "Point")]
            for atom, universal in list(self._universals.items()):
                if len(known) ** universal.arity <= _MOST_INSTANCES:
                    for points in product(known, repeat=universal.arity):
                        if points not in universal.done:
                            universal.done.add(points)
                            self.signature.state(either((negation(atom), universal.body(1, *points))))
