"""A quick look on floats at which cases deserve an exact test. What it sees is never evidence."""

from fractions import Fraction
from typing import Any

from axiomatics.replay.runner import Call, CandidateRunner, Crash


class Scout(CandidateRunner):
    """The real function, with its scores cut to ten digits so that those which should tie mostly do."""

    def __init__(self, exact: CandidateRunner) -> None:
        super().__init__(exact.candidate, domain=exact.domain)
        self.exact = exact

    @property
    def saves_time(self) -> bool:
        """Arrays and irrational distances make the exact copy some thirty times slower than floats."""
        return self.exact.laborious and not (self.exact.inexact or self.exact.rounds_inputs)

    def vouch(self, x: Any, y: Any) -> None:
        pass

    def _run(self, call: Call) -> Any:
        try:
            found = self.on_floats(call)
        except Crash:
            return self.exact.outcome(call)
        return Fraction(f"{float(found):.10g}") if isinstance(found, Fraction) else found
