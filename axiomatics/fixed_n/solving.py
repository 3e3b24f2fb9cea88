"""Putting a condition to z3 in several forms, the cheapest first."""

from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass
from fractions import Fraction

from axiomatics.expressions import graph
from axiomatics.expressions.graph import FALSE, Node
from axiomatics.expressions.normal import normal
from axiomatics.fixed_n.reformulation import (
    is_linear_throughout,
    powers_as_variables,
    without_products,
    without_quotients,
    without_roots,
)
from axiomatics.solvers.queries import Answer, Engine, ask
from axiomatics.system.budget import Clock

Solution = dict[Node, Fraction]

#: z3 does about this much work in a second on linear problems. Its count misses some non-linear work.
_WORK_PER_SECOND = 1_000_000


@dataclass
class Portfolio:
    clock: Clock
    #: Told of each query and its answer.
    record: Callable[[Answer], None]
    asked: int = 0

    def impossible(self, condition: Node, work: int) -> bool:
        return self.solve(condition, work) is False

    def solve(
        self, condition: Node, work: int, universal: Collection[Node] = (), slack: float = 1
    ) -> Solution | bool | None:
        """False if nothing meets the condition, values that seem to, or None if z3 cannot tell.

        `slack` is the seconds that a non-linear query gets beside those for its work.
        """
        condition = without_roots(normal(graph.expand(condition)))
        parts = set(graph.conjuncts(condition))
        if condition is FALSE or any(graph.negate(part) in parts for part in parts):
            return False
        back: Callable[[Fraction], Fraction] = Fraction
        if (changed := powers_as_variables(condition)) is not None:
            condition, back = normal(changed[0]), changed[1]
        for form, engine, faithful in _forms(condition, bool(universal)):
            self.clock.check()
            linear = is_linear_throughout(form)
            share = 1 if work < 1 << 30 or engine != "smt" or linear else 3
            seconds = min(self.clock.left / share, (1 if linear else slack) + 3 * work / _WORK_PER_SECOND)
            try:
                answer = ask(form, engine, work, seconds, universal)
            except ValueError as error:
                if "digits" not in str(error):
                    raise
                return None  # Python does not spell or read whole numbers of thousands of digits.
            self.asked += 1
            self.record(answer)
            if answer.status == "unsat":
                return False
            if answer.status == "sat" and faithful:
                return {x: back(value) for x, value in answer.values.items() if x not in universal}
        return None


def _forms(condition: Node, quantified: bool) -> Iterator[tuple[Node, Engine, bool]]:
    """Forms that hold whenever the condition does, and whether each holds only then."""
    cleared = condition if is_linear_throughout(condition) else without_quotients(condition)
    if quantified or is_linear_throughout(cleared):
        yield cleared, "quantified" if quantified else "smt", True
        return
    for form in dict.fromkeys((condition, cleared)):
        yield without_products(form), "smt", False
    yield cleared, "smt", True
    yield cleared, "nlsat", True
