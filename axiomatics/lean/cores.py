"""Which of many facts a proof needs. z3 finds them, and Lean then proves the goal from those alone."""

from collections.abc import Sequence

from axiomatics.solvers.backends import Solver, start

_SECONDS = 10.0


def needed(declarations: str, facts: Sequence[str], goal: str) -> list[int] | None:
    """The places of facts that give the goal, with none to spare. None if the goal is not seen to follow."""
    ask = start(Solver.Z3, _SECONDS)
    guarded = (f"(declare-const use{p} Bool) (assert (=> use{p} {fact}))" for p, fact in enumerate(facts))
    ask(f"(set-option :produce-unsat-cores true) {declarations} {' '.join(guarded)} (assert (not {goal}))")

    def core(places: Sequence[int]) -> list[int] | None:
        if ask(f"(check-sat-assuming ({' '.join(f'use{p}' for p in places)}))") != "unsat":
            return None
        return sorted(int(name.removeprefix("use")) for name in ask("(get-unsat-core)").strip("()").split())

    kept = core(range(len(facts)))
    for place in reversed(kept or ()):
        if kept and place in kept and (fewer := core([p for p in kept if p != place])) is not None:
            kept = fewer
    return kept
