"""The model of a candidate: what it returns, as expressions in the distances, over all its paths."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any

import numpy as np

from axiomatics.core.distances import edges
from axiomatics.core.forms import Form
from axiomatics.core.outputs import BadOutput, describe
from axiomatics.core.partitions import Partition
from axiomatics.expressions import graph
from axiomatics.expressions.graph import FALSE, TRUE, Node
from axiomatics.symbolic.anonymous import AnonymousMatrix, anonymous_clusters
from axiomatics.symbolic.exact_copy import ExactCopy
from axiomatics.symbolic.joining import join
from axiomatics.symbolic.paths import DeadEnd, Fork, NotFollowed, SymbolicRun
from axiomatics.symbolic.values import Real, lift

DEFINED, UNDEFINED, CRASH = "defined", "undefined", "crash"


@dataclass
class Model:
    """Variable i is the distance of `edges(n)[i]`."""

    #: When each outcome occurs: a partition, DEFINED, UNDEFINED or CRASH. Exactly one does.
    cases: dict[Hashable, Node]
    #: A measure's score, where it is defined.
    score: Node | None = None
    #: Whether it holds a constant that was computed in floating point.
    inexact: bool = False
    notes: set[str] = field(default_factory=set)
    #: Some of the code's tests, each with conditions under which a run meets it.
    branches: dict[Node, list[Node]] = field(default_factory=dict)

    def when(self, outcome: Hashable) -> Node:
        return self.cases.get(outcome, FALSE)


def read_only(rows: Sequence[Sequence[Any]], dtype: type = object) -> np.ndarray:
    matrix: np.ndarray = np.array(rows, dtype=dtype)
    matrix.flags.writeable = False
    return matrix


def symbolic_matrix(n: int) -> np.ndarray:
    rows: list[list[Any]] = [[Fraction(0)] * n for _ in range(n)]
    for index, (i, j) in enumerate(edges(n)):
        rows[i][j] = rows[j][i] = Real(graph.var(index))
    return read_only(rows)


def build_model(
    twin: ExactCopy,
    d: np.ndarray,
    partition: Partition | None,
    possible: Callable[[list[Node]], bool] | None = None,
    on_path: Callable[[], None] = lambda: None,
    anonymous: bool = False,
) -> Model:
    """Explore every path of a function, or of a measure on this partition. Raises NotFollowed.

    `possible` may rule out a path by its conditions. `on_path` is called once a path, and may raise.
    An anonymous model serves, after renaming, every partition with the same list of cluster sizes.
    """

    candidate, notes = twin.candidate, set[str]()

    def arguments() -> tuple[Any, ...]:
        if partition is None or not anonymous:
            return candidate.arguments(d, partition)
        if candidate.takes != (Form.DISTANCES, Form.CLUSTERS):
            raise NotFollowed("takes arrays that are indexed by the points' names")
        return AnonymousMatrix(d), anonymous_clusters(partition)

    def read(value: Any) -> Model:
        outcome = candidate.read(value, len(d), scored, notes)
        return Model({outcome: TRUE}) if isinstance(outcome, Partition) else outcome

    def scored(value: Any) -> Model:
        if value is None:
            return Model({UNDEFINED: TRUE})
        score = lift(value[()] if isinstance(value, np.ndarray) else value)
        if score is None:
            raise BadOutput(describe(value))
        return Model({DEFINED: TRUE}, score)

    def explore(merging: bool) -> Model:
        forks: list[Fork] = []
        failed_trials: set[Hashable] = set()
        inexact, branches = False, dict[Node, list[Node]]()
        while True:
            on_path()
            run = SymbolicRun(forks, merging, possible)
            run.branches, run.failed_trials = branches, failed_trials
            try:
                model = twin.call(run, read, *arguments())
            except (Exception, SystemExit, DeadEnd):
                model = Model({CRASH: TRUE})
            except NotFollowed:
                if run.trial is None:
                    raise
            if run.trial is not None:
                failed_trials.add(run.trial)
                continue
            if run.position != len(forks):
                raise NotFollowed("behaves differently when run again", erratic=True)
            inexact |= run.inexact
            notes.update(run.notes)
            while forks and len(forks[-1].outcomes) + 1 == len(forks[-1].options):
                fork = forks.pop()
                model = _fold(fork, [*fork.outcomes, model])
            if not forks:
                return Model(model.cases, model.score, inexact, notes, branches)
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
