"""Asking z3 whether a condition of the expression graph can hold."""

from collections.abc import Collection
from dataclasses import dataclass
from fractions import Fraction
from typing import Literal

import z3

from axiomatics.expressions import graph
from axiomatics.expressions.graph import Node
from axiomatics.solvers.encoding import encode, name_of

Engine = Literal["smt", "nlsat", "quantified"]

_MEGABYTES = 900
#: z3's search for negative cycles, which is about three times as fast as its simplex where it applies.
_DIFFERENCE_LOGIC = 1


@dataclass(frozen=True)
class Answer:
    status: Literal["sat", "unsat", "unknown"]
    script: str
    #: If sat, values of the variables. Irrational ones are rounded, so only a replay confirms them.
    values: dict[Node, Fraction]


def only_orders(condition: Node) -> bool:
    """Whether it does nothing but compare variables with each other."""
    return all(node.op == "var" or node.op in graph.CONDITIONS for node in graph.below([condition]))


def ask(
    condition: Node, engine: Engine, work: int, seconds: float, universal: Collection[Node] = ()
) -> Answer:
    """`work` is z3's own measure of effort, which gives the same answer on a busy machine."""
    script = encode(condition, universal)
    z3.set_param("memory_max_size", _MEGABYTES)
    context = z3.Context()
    if engine == "smt":
        solver = z3.SimpleSolver(ctx=context)
        if only_orders(condition):
            solver.set("auto_config", False, "arith.solver", _DIFFERENCE_LOGIC)
    elif engine == "nlsat":
        solver = z3.Tactic("qfnra-nlsat", context).solver()
    else:
        solver = z3.SolverFor("LRA" if "(set-logic LRA)" in script else "NRA", ctx=context)
    solver.set("rlimit", work, "timeout", max(1, int(1000 * seconds)))
    try:
        solver.add(z3.parse_smt2_string(script, ctx=context))
        status = solver.check()
    except z3.Z3Exception:  # Out of memory, above all.
        return Answer("unknown", script, {})
    if status != z3.sat:
        return Answer("unsat" if status == z3.unsat else "unknown", script, {})
    model, values = solver.model(), {}
    for variable in graph.variables(condition):
        value = model.eval(z3.Real(name_of(variable), context), model_completion=True)
        values[variable] = (value.approx(30) if z3.is_algebraic_value(value) else value).as_fraction()
    return Answer("sat", script, values)
