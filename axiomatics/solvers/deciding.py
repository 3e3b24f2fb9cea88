"""Whether a claim follows from premises."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from axiomatics.axioms.terms import Term
from axiomatics.core.results import Verdict
from axiomatics.solvers.backends import Solver, start
from axiomatics.solvers.countermodels import Countermodel, NotReplayed, fill_in, replay
from axiomatics.solvers.steps import Translation

#: The sizes at which a countermodel is sought when a step for every n fails.
COUNTERMODEL_SIZES = range(2, 7)


@dataclass(frozen=True)
class Decision:
    verdict: Verdict
    #: The SMT-LIB text that the solver found unsatisfiable.
    script: str = ""
    countermodel: Countermodel | None = None
    reason: str = ""


def decide(
    premises: Sequence[Term],
    claim: Term,
    *,
    n: int | None,
    metric: bool,
    solver: Solver,
    seconds: float,
    describe: Callable[[Term], str],
) -> Decision:
    """`proved` only when the solver's whole reply is `unsat`; `refuted` only with a replayed model."""
    comments = [*(f"Given: {describe(p)}" for p in premises), f"Denied: {describe(claim)}"]

    def attempt(size: int | None, thorough: bool) -> Decision | None:
        step = Translation([*premises, ~claim], size, metric, thorough)
        if thorough:
            fill_in(step)
        script = step.signature.script(list(zip(comments, step.assertions)))
        ask = start(solver, seconds)
        answer = ask(script)
        if answer == "unsat":
            return Decision(Verdict.PROVED, script) if size == n else None
        if answer != "sat":
            return Decision(Verdict.UNKNOWN, reason=f"{solver} did not decide it within {seconds:g} s")
        try:
            return Decision(Verdict.REFUTED, countermodel=replay(step, ask)) if thorough and size else None
        except NotReplayed as failure:
            return Decision(Verdict.UNKNOWN, reason=str(failure))

    attempts = [(n, False), (n, True), *((size, True) for size in COUNTERMODEL_SIZES if n is None)]
    reason = (
        f"it does not follow from the instances tried, and has no countermodel on {COUNTERMODEL_SIZES[0]} to "
        f"{COUNTERMODEL_SIZES[-1]} points. Cite more facts, or fix n"
    )
    return next(filter(None, (attempt(*how) for how in attempts)), Decision(Verdict.UNKNOWN, reason=reason))
