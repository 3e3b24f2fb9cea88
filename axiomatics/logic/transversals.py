"""z3 finds the antichains that take one element from each of some chains."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence

from axiomatics.core.errors import InputError
from axiomatics.solvers.backends import Solver, start

#: Seconds that z3 may take over one antichain.
TIME_LIMIT = 60


def transversal_antichains(
    chains: Sequence[Sequence[int]], above: Callable[[int], Iterable[int]]
) -> Iterator[tuple[int, ...]]:
    """Every antichain that meets each chain. Chains are disjoint and rise; `above(x)` lists all y > x.

    The unknown for x says that the element taken from x's chain is x or higher. Then every constraint
    has two literals: if something above x is reached, x's own chain must reach beyond x.
    """
    inside = {x for chain in chains for x in chain}
    lines = ["(set-logic QF_FD)", *(f"(declare-const reach{x} Bool)" for x in sorted(inside))]
    for chain in chains:
        lines.append(f"(assert reach{chain[0]})")
        for x, beyond in zip(chain, [*(f"reach{y}" for y in chain[1:]), "false"]):
            lines.append(f"(assert (=> {beyond} reach{x}))")
            lines += [f"(assert (=> reach{y} {beyond}))" for y in above(x) if y in inside]
    ask = start(Solver.Z3, TIME_LIMIT)
    ask("\n".join(lines))

    while (answer := ask("(check-sat)")) == "sat":
        values = ask(f"(get-value ({' '.join(f'reach{x}' for x in inside)} true))")
        reached = set(map(int, re.findall(r"reach(\d+) true", values)))
        heights = [len(reached.intersection(chain[1:])) for chain in chains]
        yield tuple(chain[height] for chain, height in zip(chains, heights))
        lower = [f"(not reach{chain[height]})" for chain, height in zip(chains, heights) if height]
        higher = [f"reach{x}" for chain, height in zip(chains, heights) for x in chain[height + 1 :][:1]]
        ask(f"(assert (or false {' '.join(lower + higher)}))")
    if answer != "unsat":
        raise InputError(f"z3 found no further antichain within its limit of {TIME_LIMIT} s")
