"""Code and axioms that sit where a symbolic run could part from the real one."""

import math
import tracemalloc
from dataclasses import dataclass, field
from fractions import Fraction
from typing import NamedTuple

import numpy as np
import pytest

from axiomatics import Verdict, clustering, measure
from axiomatics.axioms.evaluation import assignments
from axiomatics.axioms.language import (
    COUNT,
    DISTANCE,
    PARTITION,
    POINT,
    POSITIVE,
    REAL,
    RENAMING,
    SUBSET,
    axiom,
    exists,
    forall,
    implies,
    refines,
    restricted,
)
from axiomatics.checking.api import plan
from axiomatics.core.distances import Domain
from axiomatics.core.errors import InputError
from axiomatics.core.partitions import Partition
from axiomatics.expressions import graph
from axiomatics.expressions.direction import Directions
from axiomatics.expressions.evaluation import Point
from axiomatics.expressions.signs import NEGATIVE
from axiomatics.fixed_n.modelling import Models
from axiomatics.fixed_n.solving import Portfolio
from axiomatics.replay.runner import CandidateRunner, Crash
from axiomatics.symbolic.paths import NotFollowed
from axiomatics.system.budget import ROUNDS, Clock

score = measure(better="higher")
#: An input that no sample comes near.
RARE = [[0, 555555.5, 1], [555555.5, 0, 1], [1, 1, 0]]
PAIR = Partition.parse("0,1|2")


def rare(d):
    return 555555 < d[0, 1] < 555556


def verdict(candidate, claim="non-negativity", n=3, **options):
    [task] = plan(candidate, claim, n, timeout=60, **options)
    return task().verdict


def solver():
    return Portfolio(Clock(120), lambda answer: None)


def trusted_model(candidate):
    """The model that a proof would rest on."""
    models = Models(CandidateRunner(candidate), Domain.POSITIVE, solver(), Clock(120), ROUNDS[2])
    model = models(3, PAIR, None)
    models.compare()
    return model


class Edge(NamedTuple):
    length: float
    weight: float = 0.1

    @property
    def is_float(self):
        return isinstance(self.length, float)

    def weighted(self):
        return self.length * self.weight


class Log(NamedTuple):
    calls: list = []  # noqa: RUF012


@score
def property_of_a_named_tuple(d, clusters):
    return -1 if Edge(d[0, 1]).is_float and rare(d) else 1


@score
def product_of_comparisons(d, clusters):
    inside = (d[0, 1] > 555555) * (d[0, 1] < 555556)
    return -1 if inside + inside == 1 else 1


@score
def size_of_a_comparison(d, clusters):
    inside = abs(d[0, 1] == 555555.5)
    return -1 if inside + inside == 1 else 1


@score
def comparison_stored_as_a_float(d, clusters):
    flags = np.zeros(1)
    flags[0] = d[0, 1] == 555555.5
    return -1 if (flags.copy() + flags.copy())[0] == 2 else 1


@score
def truncated_by_empty(d, clusters):
    whole = np.empty(1, dtype=int)
    whole[0] = d[0, 1]
    return -1 if whole[0] == 555555 and d[0, 1] == 555555.5 else 1


@score
def unwritten_entry(d, clusters):
    return -1 if np.empty(1)[0] != None and rare(d) else 1  # noqa: E711


@score
def nan_comes_first(d, clusters):
    return -1 if np.argmin([d[0, 1], np.nan]) == 1 and rare(d) else 1


@score
def nan_spreads(d, clusters):
    return -1 if not np.minimum(d[0, 1], np.nan) > 0 and rare(d) else 1


@score
def exception_replaced_in_finally(d, clusters):
    typed = False
    try:
        try:
            typed = type(d[0, 1]) is not None
        finally:
            raise KeyError
    except KeyError:
        return -1 if typed and rare(d) else 1


@score
def raw_bytes(d, clusters):
    return -1 if not any(np.ndarray.tobytes(d)[:8]) and rare(d) else 1


@score
def numpy_arithmetic_behind_a_threshold(d, clusters):
    return -1 if rare(d) and (d[0, 1] > 0) + (d[0, 2] > 0) == 1 else 1


@pytest.mark.parametrize(
    ("candidate", "reason"),
    [
        (property_of_a_named_tuple, "type of a distance"),
        (truncated_by_empty, "to an integer"),
        (unwritten_entry, "before writing"),
        (exception_replaced_in_finally, "catches an exception"),
        (raw_bytes, "tobytes"),
    ],
    ids=lambda x: getattr(x, "name", ""),
)
def test_code_that_symbols_would_misread_gets_no_model(candidate, reason):
    assert candidate(RARE, PAIR.clusters) == -1
    with pytest.raises(NotFollowed, match=reason):
        trusted_model(candidate)


@score
def extended_in_place(d, clusters):
    order = alias = []
    if rare(d):
        order += sorted(range(len(d)), key=lambda i: d[0, i])
    return -1 if alias else 1


@score
def logic_on_floats(d, clusters):
    return -1 if np.logical_or(d[0], d[1]).sum() == len(d) and rare(d) else 1


@pytest.mark.parametrize(
    "candidate",
    [
        extended_in_place,
        logic_on_floats,
        product_of_comparisons,
        size_of_a_comparison,
        comparison_stored_as_a_float,
        nan_comes_first,
        nan_spreads,
        numpy_arithmetic_behind_a_threshold,
    ],
    ids=lambda x: x.name,
)
def test_a_rare_branch_is_read_as_python_runs_it(candidate):
    assert candidate(RARE, PAIR.clusters) == -1
    assert verdict(candidate) is Verdict.REFUTED


def test_methods_and_defaults_of_a_named_tuple_are_followed_exactly():
    model = trusted_model(score(lambda d, clusters: Edge(d[0, 1])._replace(length=3).weighted()))
    assert model.score is graph.const(Fraction(3, 10))


def test_state_in_a_default_of_a_named_tuple_is_seen():
    with pytest.raises(NotFollowed, match="hidden state"):
        trusted_model(score(lambda d, clusters: Log().calls.append(1) or 1))


def test_a_crash_in_an_assignment_that_is_overwritten_is_kept():
    @score
    def overwritten(d, clusters):
        x = 0
        if d[0, 1] == 555555:
            x = clusters[99][0]
            x = 0
        return x

    with pytest.raises(Crash, match="IndexError"):
        trusted_model(overwritten)


def test_a_branch_that_needs_floats_at_an_input_that_is_no_float():
    @score
    def broadcast(d, clusters):
        return len(d[0, 1] + [1, 2]) if 3 * d[0, 1] == 1 else 1

    with pytest.raises(NotFollowed):
        trusted_model(broadcast)


@score
def ratio(d, clusters):
    within = [d[i, j] for c in clusters for i in c for j in c if i < j]
    return min(d[i, j] for i in clusters[0] for j in clusters[1]) / max(within)


def of_measures(write):
    return axiom(of="measures", name="own")(write)


@pytest.mark.parametrize(("domain", "holds"), [("metric", True), ("positive", False)])
def test_alternating_quantifiers_keep_to_the_domain(domain, holds):
    def triangles(d, slack):
        return forall(POINT, POINT, POINT, lambda i, j, k: d[i, j] <= d[i, k] + d[k, j] + slack)

    every = forall(DISTANCE, lambda d: exists(REAL, lambda x: (x <= 0) & triangles(d, x)))
    for formula, true in ((every, holds), (~every, not holds)):
        found = verdict(ratio, of_measures(lambda m, formula=formula: formula), domain=domain)
        assert found is (Verdict.PROVED if true else Verdict.REFUTED)


def test_cases_that_differ_only_in_a_quantifier_are_decided_apart():
    def claim(k, a):
        return ((k == 1) & exists(REAL, lambda x: x > a)) | ((k > 1) & forall(REAL, lambda x: x > a))

    assert verdict(ratio, of_measures(lambda m: forall(COUNT, POSITIVE, claim))) is Verdict.REFUTED


@pytest.mark.parametrize(("bound", "expected"), [(0, Verdict.NOT_APPLICABLE), (1, Verdict.PROVED)])
def test_a_nested_hypothesis_must_be_possible(bound, expected):
    @of_measures
    def nested(m):
        return forall(DISTANCE, lambda d: forall(PARTITION, lambda p: implies(m(d, p) < bound, m(d, p) < 5)))

    assert verdict(ratio, nested) is expected


def test_a_violation_at_an_irrational_score_is_decided_exactly():
    @of_measures
    def irrational(m):
        def holds(d, p):
            return implies(m(d, p) * m(d, p) == 2, exists(REAL, lambda x: (x < 0) & (x > m(d, p))))

        return forall(DISTANCE, PARTITION, holds)

    assert verdict(score(lambda d, clusters: math.sqrt(ratio(d, clusters))), irrational) is Verdict.REFUTED


@pytest.mark.parametrize(
    "body",
    [
        lambda m, d, p, s: forall(POINT, POINT, lambda i, j: restricted(d, s)[i, j] >= 0),
        lambda m, d, p, s: m(restricted(d, s), p) >= 0,
        lambda m, d, p, s: refines(restricted(p, s), p),
    ],
)
def test_an_axiom_that_mixes_a_subset_with_the_whole_is_refused(body):
    mixed = of_measures(lambda m: forall(DISTANCE, PARTITION, SUBSET, lambda d, p, s: body(m, d, p, s)))
    with pytest.raises(InputError, match="points"):
        plan(ratio, mixed)


def test_k_may_be_a_numpy_integer():
    @clustering
    def nearest_first(d, k=2):
        pairs = [(i, j) for i in range(len(d)) for j in range(i)]
        labels = list(range(len(d)))
        for i, j in sorted(pairs, key=lambda pair: d[pair]):
            if len(set(labels)) > k:
                labels = [labels[i] if label == labels[j] else label for label in labels]
        return labels

    assert verdict(nearest_first, "k-richness", 4, params={"k": np.int64(3)}) is Verdict.PROVED


def test_a_sum_too_deep_to_recurse_into_has_a_direction():
    x, y = graph.var(0), graph.var(1)
    total = graph.sub(x, y)
    for _ in range(3000):
        total = graph.sub(graph.add(total, y), y)
    assert Directions(lambda condition: False).never(NEGATIVE, total, up=1, down=2)


def test_a_constant_too_long_to_spell_leaves_the_solver_undecided():
    assert solver().solve(graph.compare("lt", graph.var(0), graph.const(10**5000)), 1000) is None


def test_renamings_are_not_held_in_memory():
    variables = forall(PARTITION, RENAMING, lambda p, renaming: p == p).value
    tracemalloc.start()
    try:
        next(assignments(variables, 9))
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert peak < math.factorial(9)


@dataclass(order=True, frozen=True)
class Link:
    length: float
    ends: tuple = field(default=(0, 1), compare=False)
    weight: float = 0.1

    def weighted(self):
        return self.length * self.weight


def test_a_dataclass_is_followed_with_its_order_and_exact_defaults():
    model = trusted_model(score(lambda d, clusters: min(Link(d[0, 1]), Link(d[0, 2], (0, 2))).weighted()))
    assert Point(dict(zip(map(graph.var, range(3)), map(Fraction, (5, 3, 1)))))[model.score] == Fraction(
        3, 10
    )
