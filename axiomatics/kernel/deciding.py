"""Whether a claim follows from premises."""

import operator
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from axiomatics.axioms.terms import Op, Sort, Term, expect, substitute
from axiomatics.core.verdicts import Verdict
from axiomatics.kernel.countermodels import Countermodel, NotReplayed, fill_in, replay
from axiomatics.kernel.steps import Detail, Translation
from axiomatics.solvers.backends import Dialogue, Solver, start

#: The sizes at which a countermodel is sought when a step for every n fails.
COUNTERMODEL_SIZES = range(2, 7)
#: From this n a claim about all pairs is first tried one point at a time. Solvers are far slower on one
#: problem with hundreds of independent cases than on its parts.
ROW_BY_ROW = 10

_UNOPENED = (
    ". A step opens only the quantifiers over points: open the others first, with instance, obtain or fix"
)


@dataclass(frozen=True)
class Decision:
    verdict: Verdict
    #: The SMT-LIB texts that the solver found unsatisfiable.
    scripts: tuple[str, ...] = ()
    countermodel: Countermodel | None = None
    reason: str = ""


@dataclass(frozen=True)
class StepDecider:
    """Decides steps on n points, or on any number if n is None."""

    n: int | None
    metric: bool
    solver: Solver
    seconds: float
    #: How formulas are written in the comments of a file.
    describe: Callable[[Term], str]

    def decide(self, premises: Sequence[Term], claim: Term) -> Decision:
        """`proved` only when the solver's whole reply is `unsat`; `refuted` only with a replayed model."""
        if rows := self._by_rows(premises, claim):
            return Decision(Verdict.PROVED, rows)
        if self.n is None:
            answer, script, _, _ = self._ask(premises, claim, None, Detail.LINEAR)
            if answer == "unsat":
                return Decision(Verdict.PROVED, (script,))
        sizes = COUNTERMODEL_SIZES if self.n is None else ()
        for n, detail in ((self.n, Detail.PLAIN), *((size, Detail.FULL) for size in (self.n, *sizes))):
            answer, script, step, ask = self._ask(premises, claim, n, detail)
            if answer == "unsat" and n == self.n:
                return Decision(Verdict.PROVED, (script,))
            if answer not in ("sat", "unsat"):
                return Decision(
                    Verdict.UNKNOWN, reason=f"{self.solver} gave up, or took over {self.seconds:g} s"
                )
            if answer == "sat" and detail is Detail.FULL and n is not None:
                try:
                    reason = "it does not follow from the facts it cites" + _UNOPENED * step.opaque
                    return Decision(Verdict.REFUTED, countermodel=replay(step, ask), reason=reason)
                except NotReplayed as failure:
                    return Decision(Verdict.UNKNOWN, reason=str(failure))
        reason = (
            f"the instances tried do not give it, and it has no countermodel on {COUNTERMODEL_SIZES[0]} "
            f"to {COUNTERMODEL_SIZES[-1]} points. Cite more facts, or fix n"
        )
        return Decision(Verdict.UNKNOWN, reason=reason)

    def contradictory(self, formulas: Sequence[Term]) -> bool:
        """Whether one question to the solver shows that they cannot all be true."""
        return self._ask(formulas, expect(False, Sort.TRUTH), self.n, Detail.PLAIN)[0] == "unsat"

    def _by_rows(self, premises: Sequence[Term], claim: Term) -> tuple[str, ...]:
        """One unsatisfiable file for each row of the claim, given that row of each premise; or none."""
        if self.n is None or self.n < ROW_BY_ROW or _row(claim, 0) is claim:
            return ()
        scripts, detail = [], Detail.LINEAR
        for point in range(self.n):
            given = [_row(premise, point) for premise in premises]
            answer, script, _, _ = self._ask(given, _row(claim, point), self.n, detail)
            if answer == "sat" and detail is Detail.LINEAR:
                detail = Detail.PLAIN
                answer, script, _, _ = self._ask(given, _row(claim, point), self.n, detail)
            if answer != "unsat":
                return ()
            scripts.append(script)
        return tuple(scripts)

    def _ask(
        self, premises: Sequence[Term], claim: Term, n: int | None, detail: Detail
    ) -> tuple[str, str, Translation, Dialogue]:
        step = Translation([~claim, *premises], n, self.metric, detail)
        if detail is Detail.FULL:
            fill_in(step)
        comments = [f"Denied: {self.describe(claim)}", *(f"Given: {self.describe(p)}" for p in premises)]
        script = step.signature.script(list(zip(comments, step.assertions)))
        ask = start(self.solver, self.seconds, in_order=detail is Detail.LINEAR and n is not None)
        return ask(script), script, step, ask


def _row(formula: Term, point: int) -> Term:
    """The formula with this point for i in each conjunct "for all points i, j". It equals all its rows."""
    if formula.op is Op.NAMED:
        row = _row(formula.args[0], point)
        return formula if row is formula.args[0] else row
    if formula.op is Op.AND:
        rows = tuple(_row(part, point) for part in formula.args)
        return formula if all(map(operator.is_, rows, formula.args)) else Term(Op.AND, Sort.TRUTH, rows)
    if formula.op is Op.FORALL and [variable.sort for variable in formula.value] == [Sort.POINT] * 2:
        first, second = formula.value
        inner = Term(Op.FORALL, Sort.TRUTH, formula.args, (second,))
        return substitute(inner, {first: Term(Op.LITERAL, Sort.POINT, value=point)})
    return formula
