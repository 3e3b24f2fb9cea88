"""The symbolic model of a candidate gives what the real function gives."""

from fractions import Fraction
from functools import cache
from itertools import permutations
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from axiomatics import Candidate, Distances, Partition, measure, partitions
from axiomatics.catalog import CATALOG
from axiomatics.expressions import graph
from axiomatics.expressions.evaluation import Point
from axiomatics.expressions.exact import approximate
from axiomatics.replay.runner import Call, CandidateRunner
from axiomatics.symbolic.anonymous import consecutive_partitions
from axiomatics.symbolic.model import DEFINED, build_model
from axiomatics.symbolic.paths import NotFollowed
from axiomatics.system.loading import load_file

OWN = vars(load_file(Path(__file__).parent / "candidates" / "ordinary.py"))
CANDIDATES = {name: x for name, x in CATALOG.items() if x.kind.reads_distances and not x.takes_points}
CANDIDATES |= {name: x for name, x in OWN.items() if isinstance(x, Candidate)}
del CANDIDATES["kruskal_by_heap"]  # Thousands of paths.
runner_of = cache(CandidateRunner)


@cache
def model_of(candidate, n, partition, anonymous=False):
    return build_model(runner_of(candidate).twin(None), n, partition, anonymous=anonymous)


def predict(model, d):
    point = Point({graph.var(edge): x for edge, x in enumerate(d.values)})
    [outcome] = [outcome for outcome, when in model.cases.items() if point[when]]
    return (
        outcome
        if isinstance(outcome, Partition)
        else approximate(point[model.score])
        if outcome == DEFINED
        else None
    )


def lengths(count, top):
    return st.lists(st.integers(1, top), min_size=count, max_size=count).map(Distances)


def scored(candidate, n):
    return st.sampled_from([p for p in partitions(n) if not p.trivial] if candidate.better else [None])


@pytest.mark.parametrize("name", CANDIDATES)
@given(data=st.data(), d=lengths(6, 3) | lengths(6, 50))
def test_exactly_ties_included(name, data, d):
    candidate = CANDIDATES[name]
    p = data.draw(scored(candidate, 4))
    runner = runner_of(candidate)
    actual, predicted = runner.outcome(Call(d, p)), predict(model_of(candidate, 4, p), d)
    assert runner.obstacle is None
    assert predicted == (pytest.approx(actual, rel=1e-12) if runner.rounded else actual)


@pytest.mark.parametrize("name", CANDIDATES)
@given(data=st.data(), random=st.randoms(use_true_random=True))
@pytest.mark.slow
def test_on_floats_away_from_ties(name, data, random):
    candidate, d = CANDIDATES[name], Distances(Fraction(random.uniform(0.5, 4)) for _ in range(6))
    p = data.draw(scored(candidate, 4))
    actual, predicted = runner_of(candidate).on_floats(Call(d, p)), predict(model_of(candidate, 4, p), d)
    assert predicted == (pytest.approx(actual) if p else actual)


@pytest.mark.parametrize(
    "name", ["silhouette", "relative-margin", "weakest-link", "gamma", "slices", "piecewise_silhouette"]
)
@given(data=st.data(), d=lengths(10, 4))
def test_an_anonymous_model_serves_every_partition_with_its_cluster_sizes(name, data, d):
    candidate = CANDIDATES[name]
    p = data.draw(scored(candidate, 5))
    order = [i for cluster in p.clusters for i in cluster]
    assert p.restricted(order) in list(consecutive_partitions(5))
    model = model_of(candidate, 5, p.restricted(order), anonymous=True)
    assert predict(model, d.restricted(order)) == runner_of(candidate).score(d, p)


@pytest.mark.parametrize(
    "use",
    [
        lambda d, c: d[0, 1],
        lambda d, c: d[c[0][0]][1],
        lambda d, c: int(c[0][1] == 1),
        lambda d, c: int(c[0][1] < c[1][0]),
        lambda d, c: int(c[0][1] in {1}),
        lambda d, c: int(isinstance(c[0][1], int)),
        lambda d, c: [5, 6, 7][c[0][1]],
        lambda d, c: c[0][1] % 2,
        lambda d, c: len(str(c)),
        lambda d, c: sum(1 for i in c[0] if i),
        lambda d, c: sum(d[c[0][0]]),
    ],
)
def test_any_use_of_a_name_gives_no_anonymous_score(use):
    candidate, p = measure("higher")(use), Partition.parse("0,1|2")
    assert model_of(candidate, 3, p).score is not None
    try:
        score = model_of(candidate, 3, p, anonymous=True).score
    except NotFollowed:
        score = None
    assert score is None


def by_length(d):
    return sorted([(0, 1), (0, 2), (0, 3), (1, 2)], key=lambda edge: d[edge])


def last_item(d, clusters):
    for i, j in by_length(d):  # noqa: B007
        pass
    return 4 * i + j


def carried(d, clusters):
    score = previous = 0
    for _, j in by_length(d):
        if previous == 3 and j == 1:
            score = 1
        previous = j
    return score


def late_closure(d, clusters):
    kept = []
    for _, j in by_length(d):
        if not kept:
            kept.append(lambda: j)  # noqa: B023
    return kept[0]()


def leaves_early(d, clusters):
    for i, j in by_length(d):
        if j == 2:
            return i
    return -1


def through_a_helper(d, clusters):
    seen = []

    def note(j):
        seen.append(j)

    for _, j in by_length(d):
        note(j)
    return seen[-1]


def through_an_iterator(d, clusters):
    ticks, found = iter(range(9)), []
    for _, j in by_length(d):
        if next(ticks) == 3 and j == 3:
            found.append(j)
    return len(found)


def through_the_items(d, clusters):
    shared = []
    for _, j, seen in sorted((d[i, j], j, shared) for i, j in [(0, 1), (0, 2), (0, 3)]):
        seen.append(j)
    return shared[0]


def after_the_first(d, clusters):
    chosen = []
    for _, j in by_length(d):
        if len(chosen) < 1:
            chosen.append(j)
    return chosen[0]


@pytest.mark.parametrize(
    "function",
    [
        last_item,
        carried,
        late_closure,
        leaves_early,
        through_a_helper,
        through_an_iterator,
        through_the_items,
        after_the_first,
    ],
)
def test_a_loop_ends_early_only_if_the_order_of_the_rest_cannot_matter(function):
    p = Partition.parse("0,1|2,3")
    model = model_of(measure("higher")(function), 4, p)
    for order in permutations(range(1, 5)):
        d = Distances([*order, 9, 9])
        assert predict(model, d) == function(np.array(d.matrix), p.clusters)
