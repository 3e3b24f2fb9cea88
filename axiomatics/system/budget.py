"""How hard to try. Cheap attempts come first, and effort is counted in work, not in time."""

from dataclasses import dataclass
from time import monotonic


class Interruption(BaseException):
    """Raised into running code from outside, so it is no failure of that code."""


class OutOfTime(Interruption):
    """The time limit for this result has passed."""


class Clock:
    def __init__(self, limit: float) -> None:
        self.limit, self._start = limit, monotonic()

    @property
    def spent(self) -> float:
        return monotonic() - self._start

    @property
    def left(self) -> float:
        return self.limit - self.spent

    def check(self) -> None:
        if self.left <= 0:
            raise OutOfTime


@dataclass(frozen=True)
class Effort:
    """One round: search until this many cases have been tried, then attempt a proof."""

    cases: int
    #: The most paths to follow for one model.
    paths: float = 0
    #: z3's resource limit for each query.
    work: int = 0
    #: How many structured patterns to have put to z3, where n is large.
    patterns: int = 0
    hypothesis: bool = False


ROUNDS = (
    Effort(cases=20),
    Effort(cases=40, paths=2500, work=60_000),
    Effort(cases=700, paths=float("inf"), work=1_500_000, patterns=32),
    Effort(cases=3000, paths=float("inf"), work=40_000_000, patterns=80),
    Effort(cases=6000, paths=float("inf"), work=4_000_000_000, patterns=200, hypothesis=True),
)
