"""Many questions about one stock of SMT-LIB formulas: which of them clash, and what they imply."""

from collections.abc import Sequence
from fractions import Fraction

from axiomatics.kernel.countermodels import NotReplayed, values_in_model
from axiomatics.solvers.backends import Solver, start
from axiomatics.solvers.signature import negation


class NoAnswer(Exception):
    """The solver gave no answer within its time limit."""


class Problem:
    def __init__(self, seconds: float) -> None:
        self._seconds = seconds
        self._background: list[str] = []
        self.restart()

    def restart(self) -> None:
        """Keep the unknowns and what was stated, and forget the formulas that were only asked about."""
        self._ask = start(Solver.Z3, self._seconds)
        self._ask("(set-option :produce-unsat-cores true)")
        self._sent = 0
        self._switches: dict[str, str] = {}

    def unknown(self, sort: str) -> str:
        name = f"x{len(self._background)}"
        self._background.append(f"(declare-const {name} {sort})")
        return name

    def state(self, formula: str) -> None:
        self._background.append(f"(assert {formula})")

    def satisfiable(self, formulas: Sequence[str]) -> bool:
        commands, self._sent = self._background[self._sent :], len(self._background)
        for formula in formulas:
            if formula not in self._switches:
                switch = self._switches[formula] = f"s{len(self._switches)}"
                commands.append(f"(declare-const {switch} Bool) (assert (=> {switch} {formula}))")
        commands.append(f"(check-sat-assuming ({' '.join(self._switches[x] for x in formulas)}))")
        if (answer := self._ask("\n".join(commands))) not in ("sat", "unsat"):
            raise NoAnswer
        return answer == "sat"

    def values(self, terms: Sequence[str]) -> list[bool | Fraction]:
        """Their values in the model that `satisfiable` has just found."""
        try:
            return values_in_model(terms, self._ask)
        except NotReplayed:
            raise NoAnswer from None

    def core(self, formulas: Sequence[str]) -> list[str] | None:
        """Some that cannot hold together, none of them spare; or None. Later ones are given up first."""
        if self.satisfiable(formulas):
            return None
        kept = self._blamed(formulas)
        for spare in kept[::-1]:
            if spare in kept and not self.satisfiable(rest := [x for x in kept if x != spare]):
                kept = self._blamed(rest)
        return kept

    def grounds(self, claim: str, formulas: Sequence[str]) -> list[str] | None:
        """Some of the formulas that imply the claim, or None if they do not."""
        core = self.core([negation(claim), *formulas])
        return None if core is None else [x for x in core if x in formulas]

    def _blamed(self, formulas: Sequence[str]) -> list[str]:
        switches = set(self._ask("(get-unsat-core)").strip("()").split())
        return [x for x in dict.fromkeys(formulas) if self._switches[x] in switches]
