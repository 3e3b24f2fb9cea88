"""One run of a candidate, and the forks at which runs part."""

import sys
from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import islice
from random import Random
from types import FrameType
from typing import Any, NamedTuple, NoReturn

from axiomatics.expressions import graph
from axiomatics.expressions.graph import Node
from axiomatics.symbolic.facts import Facts
from axiomatics.symbolic.geometry import Geometry

MAX_DEPTH = 300
_LONG_PATH = 30
#: The `__module__` of classes that rewritten code defines, and the name by which it reaches its hooks.
MODULE, HOOKS = "axiomatics_exact_copy", "__hooks__"

#: A file and a line of the user's code.
Site = tuple[str, int]


def _users_frames() -> Iterator[FrameType]:
    """The rewritten functions that are running, from the innermost."""
    frame: FrameType | None = sys._getframe()
    while frame is not None:
        if HOOKS in frame.f_globals:
            yield frame
        frame = frame.f_back


class NotFollowed(BaseException):
    """The candidate did something that has no exact meaning here. The text completes "it ..."."""

    def __init__(self, reason: str, erratic: bool = False, site: Site | None = None) -> None:
        super().__init__(reason)
        #: Whether the same input may give different answers.
        self.erratic = erratic
        self.site = site


class Way(NamedTuple):
    """How a run came to a comparison: the conditions before it, and its place in the code."""

    path: list[Node]
    #: The instruction that made it, and the calls that led there. A line may hold several.
    site: Hashable
    #: Tells apart the options of one choice.
    option: int


class DeadEnd(NotFollowed):
    """No input takes this path."""


class NeedsFork(Exception):
    """A branch that was being tried ahead of its condition cannot be."""


@dataclass
class Fork:
    """A choice that a run met, the options that may be possible, and the outcomes of those explored."""

    question: Hashable
    options: list[tuple[int, Node]]
    #: For the choice of a least or greatest key: the keys, and which of the two.
    keys: Sequence[Node] = ()
    descending: bool = False
    outcomes: list[Any] = field(default_factory=list)

    @property
    def taken(self) -> tuple[int, Node]:
        return self.options[len(self.outcomes)]


class SymbolicRun:
    """The state of one run. It repeats the choices in `forks`, and then appends its own.

    With no list of forks, it is a run on plain exact numbers.
    """

    def __init__(
        self,
        forks: list[Fork] | None = None,
        merging: bool = True,
        possible: Callable[[list[Node]], bool] | None = None,
        geometry: Geometry | None = None,
    ) -> None:
        self.symbolic = forks is not None
        self.forks = [] if forks is None else forks
        self.merging, self.possible = merging, possible
        self.position = self.array_calls = 0
        self.looking_ahead = False
        self.geometry = geometry
        #: Whether it rounds as floats do, whether that left a comparison open, and what tips such a one.
        self.rounds = self.had_doubt = False
        self.luck: Random | None = None
        #: Whether a value was too large or too small for a float, and whether a zero may be -0.0 unseen.
        self.beyond_floats = self.lost_zero_sign = False
        self.notes: set[str] = set()
        #: Stays set even if the candidate catches the exception.
        self.failure: NotFollowed | None = None
        #: The exception that the caller was handling when the run began.
        self.handled = sys.exception()
        #: Each condition that the code tested, and each least, greatest or ranked value that it took.
        self.comparisons: dict[Node, Way] = {}
        #: Where a loop's remaining items are being tried in no order, and where that has failed before.
        self.trial: Hashable | None = None
        self.failed_trials: set[Hashable] = set()
        self._trials = 0
        self._facts: Facts | None = None

    def begin_trial(self) -> bool:
        if self.trial is not None:
            abandon_trial()
        self._trials += 1
        place = (self._trials, *(len(fork.outcomes) for fork in self.forks[: self.position]))
        self.trial = None if place in self.failed_trials else place
        return self.trial is not None

    def choose(
        self,
        question: Hashable,
        guards: Callable[[], Sequence[Node]],
        keys: Sequence[Node] = (),
        descending: bool = False,
    ) -> int:
        """The number of the guard that holds on this path. Exactly one of them holds on any input."""
        if self.looking_ahead:
            raise NeedsFork
        if self.trial is not None:
            abandon_trial()
        if self.position < len(self.forks):
            fork = self.forks[self.position]
            if fork.question != question:
                refuse("behaves differently when run again", erratic=True)
        else:
            if self.position >= MAX_DEPTH:
                if self.possible is not None and not self.possible(self.path()):
                    self.failure = self.failure or DeadEnd("takes a path that no input takes")
                refuse(f"branches on the distances more than {MAX_DEPTH} times in one run")
            fork = Fork(question, self._open_options(guards()), keys, descending)
            if len(fork.options) > 1:
                self.note(*(guard for _, guard in fork.options))
            self.forks.append(fork)
            self._known().assume(fork.taken[1])
        self.position += 1
        return fork.taken[0]

    def note(self, *options: Node) -> None:
        """Remember a comparison, so that the real function can later be run on each side of it."""
        for number, option in enumerate(options):
            if option.args and option not in self.comparisons:
                site = tuple((frame.f_code, frame.f_lasti) for frame in islice(_users_frames(), 3))
                self.comparisons[option] = Way(self.path(), site, number)

    def path(self) -> list[Node]:
        return [fork.taken[1] for fork in self.forks[: self.position] if len(fork.options) > 1]

    def _known(self) -> Facts:
        if self._facts is None:
            self._facts = Facts()
            for fork in self.forks:
                self._facts.assume(fork.taken[1])
        return self._facts

    def _open_options(self, guards: Sequence[Node]) -> list[tuple[int, Node]]:
        facts, options = self._known(), list(enumerate(guards))
        certain = [option for option in options if option[1] in facts.conditions]
        left = certain or [option for option in options if not facts.refutes(option[1])]
        # Impossible paths do no harm until they keep a loop from ending, so the solver is asked late.
        if len(left) > 1 and self.possible is not None and len(self.forks) > _LONG_PATH:
            path = self.path()
            if len(path) > _LONG_PATH:
                left = [option for option in left if self.possible([*path, option[1]])]
        # With no option left the path itself is impossible, and any way on will do.
        return left or options[:1]


current = SymbolicRun()


def refuse(reason: str, erratic: bool = False, site: Site | None = None) -> NoReturn:
    """End the run, and remember why."""
    site = site or next(((frame.f_code.co_filename, frame.f_lineno) for frame in _users_frames()), None)
    current.failure = current.failure or NotFollowed(reason, erratic, site)
    raise current.failure


def abandon_trial() -> NoReturn:
    refuse("does something in a loop that was tried as idle")


def decide(condition: Node) -> bool:
    if condition.op in ("true", "false"):
        return condition is graph.TRUE
    return current.choose(condition, lambda: (condition, graph.negate(condition))) == 0
