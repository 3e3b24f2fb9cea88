"""Rounding is no evidence, a crash is never excused, and the exact copy is the user's code."""

import math
from contextlib import suppress
from fractions import Fraction
from pathlib import Path

import numpy as np
import pytest

from axiomatics import Distances, Partition, check, clustering, measure
from axiomatics.core.distances import Domain
from axiomatics.fixed_n.modelling import Models
from axiomatics.fixed_n.probes import point_at
from axiomatics.fixed_n.solving import Portfolio
from axiomatics.replay.runner import Call, CandidateRunner
from axiomatics.symbolic.library import listed
from axiomatics.symbolic.model import CRASH, build_model
from axiomatics.symbolic.paths import NotFollowed
from axiomatics.system.budget import ROUNDS, Clock
from axiomatics.system.loading import load_reference

DECEPTIVE = Path(__file__).parent / "candidates" / "deceptive.py"
SUBTLE = DECEPTIVE.with_name("subtle.py")
PAIR = Partition.parse("0,1|2")


@pytest.mark.parametrize(
    ("name", "axiom", "n", "allowed"),
    [
        ("inverse_mean", "richness", 3, "refuted"),
        ("inverse_mean", "scale-invariance", 3, "proved"),
        ("exp_cohesion", "richness", 4, "refuted"),
        ("exp_cohesion", "refinement-preferring", 4, "proved"),
        ("local_scaling", "richness", 3, "refuted"),
        ("root_squared", "non-negativity", 3, "proved"),
        ("medoid_split", "scale-invariance", 3, "error"),
        ("truncated", "scale-invariance", 3, "refuted"),
        ("tolerant_linkage", "order-invariance", 3, "refuted"),
        ("tuple_identity", "consistency", 3, "unknown refuted"),
        ("lost_alias", "consistency", 3, "refuted"),
        ("tiny_constant", "scale-invariance", 3, "unknown"),
        ("guarded_variance", "scale-invariance", 3, "proved"),
        ("gaussian_neighbours", "richness", 3, "unknown"),
        ("saturated_neighbours", "richness", 3, "unknown"),
        ("root_of_a_rounding_error", "consistency", 3, "error"),
        ("boolean_index", "consistency", 3, "refuted"),
        ("raises_no_exception", "consistency", 3, "error"),
    ],
)
def test_a_deceptive_candidate_gets_its_true_verdict_or_none(name, axiom, n, allowed, brief):
    [result] = check(f"{DECEPTIVE}:{name}", axiom, n, seed=3, timeout=120)
    assert result.verdict in allowed.split(), result.reason


@pytest.mark.parametrize(
    "name",
    [
        "mode_by_groupby",
        "sort_reads_itself",
        "contiguous",
        "nan_identity",
        "sparse_alias",
        "def_in_loop",
        "mask_overlap",
        "zero_d",
        "nsmallest_twice",
        "flat_write",
        "fill_twice",
        "minus_zero",
        "tiny",
    ],
)
def test_the_model_is_the_code_or_there_is_none(name):
    candidate, rare = load_reference(f"{SUBTLE}:{name}"), Distances([8192, Fraction(1, 8192), 1])
    runner = CandidateRunner(candidate)
    real = runner.on_floats(Call(rare, PAIR))
    assert real != runner.on_floats(Call(rare.scaled(Fraction(1, 4)), PAIR))
    with suppress(NotFollowed):
        model = build_model(runner.twin(None), 3, PAIR)
        point = point_at(rare)
        assert point[model.when(CRASH)] or float(point[model.score]) == pytest.approx(float(real), 1e-12, 0)


@pytest.mark.parametrize(
    ("name", "axiom", "options", "allowed"),
    [
        ("erf_linkage", "scale-invariance", {}, "unknown"),
        ("expit_linkage", "scale-invariance", {}, "unknown"),
        ("exp2_linkage", "scale-invariance", {}, "unknown"),
        ("expit_rich", "richness", {}, "unknown"),
        ("needs_metric", "consistency", {"domain": "metric"}, "refuted"),
        ("no_ties", "consistency", {"tie_free": True, "dim": 1}, "proved"),
        ("scratch", "scale-invariance", {"better": "higher", "where_defined": True}, "unknown refuted"),
        ("overflow_rich", "richness", {"where_defined": True}, "unknown"),
        ("off_line", "scale-invariance", {"better": "higher"}, "unknown error"),
    ],
)
def test_saturation_and_crashes_out_of_scope_are_no_evidence(name, axiom, options, allowed, brief):
    [result] = check(f"{SUBTLE}:{name}", axiom, 3, timeout=120, **options)
    assert result.verdict in allowed.split(), result.reason


def behind_a_product(d, clusters):
    return np.fabs(float(d[0, 1] > 50000) * float(d[0, 2] < 0.00002))


def behind_a_branch(d, clusters):
    return np.fabs(d[0, 1]) if d[0, 2] > 100000 * d[1, 2] else d[0, 1]


def behind_a_count(d, clusters):
    return np.fabs(d[0, 1] * np.sum(d[0, 2] > 100000 * d[1:, 2] + d[1, 2]) / 2) + d[0, 1]


def behind_a_maximum(d, clusters):
    return np.fabs(max(d[0, 2] - 100000 * d[1, 2], 0)) + d[0, 1]


@pytest.mark.parametrize("function", [behind_a_product, behind_a_branch, behind_a_count, behind_a_maximum])
def test_the_runs_after_a_proof_find_a_faulty_stand_in_behind_any_comparison(function, monkeypatch):
    def compare():
        solver = Portfolio(Clock(120), lambda answer: None)
        models = Models(
            CandidateRunner(measure("higher")(function)), Domain.POSITIVE, solver, Clock(120), ROUNDS[2]
        )
        models(3, PAIR, None)
        models.compare()

    compare()
    monkeypatch.setattr(listed(np.fabs), "stand_in", lambda x: 2 * x)
    with pytest.raises(NotFollowed, match="another answer on floats"):
        compare()


def test_rounding_explains_only_the_outcomes_that_it_can_bring_about():
    @clustering
    def on_a_tie(d):
        return [0, 0, 1] if math.sqrt(d[0, 1]) ** 2 >= d[0, 1] else [0, 1, 1]

    runner, tied = CandidateRunner(on_a_tie), Call(Distances([3, 1, 1]))
    assert (runner.outcome(tied), runner.on_floats(tied)) == (PAIR, Partition.parse("0|1,2"))
    assert runner.explains(tied, runner.on_floats(tied))
    assert not runner.explains(tied, Partition.parse("0,2|1"))


def test_cancellation_explains_a_gap_up_to_its_size():
    runner = CandidateRunner(measure("higher")(lambda d, clusters: (d[0, 1] + 1e17) - 1e17))
    call = Call(Distances([3, 1, 1]), PAIR)
    assert (runner.outcome(call), runner.on_floats(call)) == (3, 0)
    assert runner.explains(call, Fraction(0))
    assert not runner.explains(call, Fraction(10**6))
