"""The model of a candidate: what it returns, as expressions in the distances, over all its paths."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from functools import cache
from typing import Any

from axiomatics.core.distances import edges
from axiomatics.core.forms import Form
from axiomatics.core.outputs import BadOutput
from axiomatics.core.partitions import Partition
from axiomatics.expressions import graph
from axiomatics.expressions.exact import Unsure
from axiomatics.expressions.graph import FALSE, TRUE, Node
from axiomatics.symbolic.anonymous import AnonymousMatrix, anonymous_clusters
from axiomatics.symbolic.answers import read_answer
from axiomatics.symbolic.arithmetic import NIL, node_of
from axiomatics.symbolic.arrays import Array, exact_array
from axiomatics.symbolic.exact_copy import ExactCopy
from axiomatics.symbolic.geometry import coordinates, geometry_of
from axiomatics.symbolic.joining import join
from axiomatics.symbolic.paths import MODULE, DeadEnd, Fork, NotFollowed, SymbolicRun, Way
from axiomatics.system.budget import Interruption

DEFINED, UNDEFINED, CRASH = "defined", "undefined", "crash"
#: Other exceptions can come from a symbol where a number would have worked.
_FAITHFUL = (BadOutput, ValueError, LookupError, ZeroDivisionError, AssertionError, StopIteration)


@dataclass
class Model:
    """Variable i is the distance of `edges(n)[i]`. The coordinates, if the code takes any, come next."""

    #: When each outcome occurs: a partition, DEFINED, UNDEFINED or CRASH. Exactly one does.
    cases: dict[Hashable, Node]
    #: A measure's score, where it is defined.
    score: Node | None = None
    notes: set[str] = field(default_factory=set)
    #: The comparisons that the code makes, each with the way by which a run meets it.
    comparisons: dict[Node, Way] = field(default_factory=dict)

    def when(self, outcome: Hashable) -> Node:
        return self.cases.get(outcome, FALSE)


@cache
def _symbols(n: int, dim: int | None) -> Array:
    """The points if there is a dimension, and otherwise the distance matrix."""
    if dim:
        return exact_array(coordinates(n, dim))
    rows: list[list[Any]] = [[NIL] * n for _ in range(n)]
    for index, (i, j) in enumerate(edges(n)):
        rows[i][j] = rows[j][i] = graph.var(index)
    return exact_array(rows)


def build_model(
    twin: ExactCopy,
    n: int,
    partition: Partition | None,
    possible: Callable[[list[Node]], bool] | None = None,
    on_path: Callable[[float], None] = lambda _: None,
    anonymous: bool = False,
    dim: int | None = None,
) -> Model:
    """Explore every path of a function, or of a measure on this partition. Raises NotFollowed.

    `possible` may rule out a path by its conditions. `on_path` is told of each path, and may raise. A path
    counts as 1, or as more if it makes many calls on arrays.
    An anonymous model serves, after renaming, every partition with the same list of cluster sizes.
    `dim` is the number of coordinates, for code that takes points.
    """
    candidate, notes, d = twin.candidate, set[str](), _symbols(n, dim)

    def arguments() -> tuple[Any, ...]:
        if partition is None or not anonymous:
            return candidate.arguments(d, partition)
        if candidate.takes != (Form.DISTANCES, Form.CLUSTERS):
            raise NotFollowed("takes arrays that are indexed by the points' names")
        return AnonymousMatrix(d), anonymous_clusters(partition)

    def read(value: Any) -> Model:
        answer = read_answer(candidate, value, n, notes)
        if answer is None or isinstance(answer, Partition):
            return Model({answer or UNDEFINED: TRUE})
        return Model({DEFINED: TRUE}, node_of(answer))

    def explore(merging: bool) -> Model:
        forks: list[Fork] = []
        failed_trials: set[Hashable] = set()
        comparisons: dict[Node, Way] = {}
        while True:
            run = SymbolicRun(forks, merging, possible, geometry_of(n, dim) if dim else None)
            run.comparisons, run.failed_trials = comparisons, failed_trials
            try:
                model = twin.call(run, read, *arguments())
            except (Interruption, KeyboardInterrupt):
                raise
            except Unsure:
                raise NotFollowed("compares two constants that no enclosure tells apart") from None
            except NotFollowed as obstacle:
                harmless = run.trial is not None or isinstance(obstacle, DeadEnd)
                if not harmless and (possible is None or not forks or possible(run.path())):
                    raise
                model = Model({CRASH: TRUE})
            except BaseException as error:
                faithful = isinstance(error, _FAITHFUL) or type(error).__module__ == MODULE
                faithful |= type(error) in (Exception, RuntimeError, NotImplementedError)
                model = Model({UNDEFINED if candidate.where_defined and faithful else CRASH: TRUE})
            on_path(1 + run.array_calls / 4)
            if run.trial is not None:
                failed_trials.add(run.trial)
                continue
            if run.position != len(forks):
                raise NotFollowed("behaves differently when run again", erratic=True)
            notes.update(run.notes)
            while forks and len(forks[-1].outcomes) + 1 == len(forks[-1].options):
                fork = forks.pop()
                model = _fold(fork, [*fork.outcomes, model])
            if not forks:
                return Model(model.cases, model.score, notes, comparisons)
            forks[-1].outcomes.append(model)

    try:
        return explore(merging=True)
    except NotFollowed:
        # Merging turns counters into symbols, which the code may then use in ways a symbol forbids.
        return explore(merging=False)


def _fold(fork: Fork, branches: list[Model]) -> Model:
    if len(branches) == 1:
        return branches[0]
    guards = [guard for _, guard in fork.options]
    cases = {}
    for outcome in dict.fromkeys(outcome for branch in branches for outcome in branch.cases):
        conditions = [branch.when(outcome) for branch in branches]
        if len(set(conditions)) == 1:
            cases[outcome] = conditions[0]
        else:
            ways = (graph.all_of(pair) for pair in zip(guards, conditions) if pair[1] is not FALSE)
            cases[outcome] = graph.any_of(ways)
    scored = [(option, b.score) for option, b in zip(fork.options, branches) if b.score is not None]
    if not scored:
        return Model(cases)
    ties = [[row[choice] for (choice, _), _ in scored] for row in _ties(fork)]
    return Model(cases, join([guard for (_, guard), _ in scored], [score for _, score in scored], ties))


def _ties(fork: Fork) -> list[list[tuple[Node, Node]]]:
    """Pairs of expressions that are equal on each branch, by the branch's number."""
    if fork.keys:
        extreme = graph.greatest(fork.keys) if fork.descending else graph.least(fork.keys)
        return [[(key, extreme) for key in fork.keys]]
    if isinstance(fork.question, Node) and fork.question.op in ("lt", "le"):
        x, y = fork.question.args
        low, high = graph.least((x, y)), graph.greatest((x, y))
        return [[(x, low), (y, low)], [(y, high), (x, high)]]
    return []
