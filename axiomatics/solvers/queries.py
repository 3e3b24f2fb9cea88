"""Asking z3 whether a condition of the expression graph can hold."""

from collections.abc import Collection
from dataclasses import dataclass
from fractions import Fraction

from axiomatics.expressions import graph
from axiomatics.expressions.graph import Node
from axiomatics.solvers.backends import Engine, Satisfiability, solve
from axiomatics.solvers.encoding import encode, name_of


@dataclass(frozen=True)
class Answer:
    status: Satisfiability
    script: str
    #: If sat, values of the variables. Irrational ones are rounded, so only a replay confirms them.
    values: dict[Node, Fraction]


def only_orders(condition: Node) -> bool:
    """Whether it does nothing but compare variables with each other."""
    return all(node.op == "var" or node.op in graph.CONDITIONS for node in graph.below([condition]))


def ask(
    condition: Node, engine: Engine, work: int, seconds: float, universal: Collection[Node] = ()
) -> Answer:
    script, variables = encode(condition, universal), graph.variables(condition)
    engine = "difference" if engine == "smt" and only_orders(condition) else engine
    status, values = solve(script, [name_of(x) for x in variables], engine, work, seconds)
    return Answer(status, script, dict(zip(variables, values)))
