"""Every measure against a count over pairs in exact fractions, and against scikit-learn."""

from fractions import Fraction
from itertools import combinations

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.metrics import adjusted_rand_score, fowlkes_mallows_score

from axiomatics.stability import Estimate
from axiomatics.stability.measures import COHESION, ISOLATION, STABILITY, Contingency, correlation_similarity
from axiomatics.stability.objects import ObjectTally
from axiomatics.stability.sampling import ABSENT, NOISE, quota, renumber, stratified_samples


@st.composite
def resamplings(draw):
    """A partition with perhaps some noise, and stratified samples of it labelled at random."""
    labels = renumber(np.array([0, *draw(st.lists(st.integers(NOISE, 3), min_size=1, max_size=13))]))
    rng = np.random.default_rng(draw(st.integers(0, 1000)))
    samples = stratified_samples(labels, draw(st.sampled_from([0.6, 0.8, 0.95])), 3, rng)
    resampled = np.full((len(samples), len(labels)), ABSENT)
    for q, sample in zip(resampled, samples):
        q[sample] = rng.integers(
            draw(st.sampled_from([NOISE, 0])), draw(st.sampled_from([1, 2, 4, 30])), len(sample)
        )
    return labels, resampled


def counted(p, q):
    return [x for x in range(len(p)) if p[x] != NOISE and q[x] != ABSENT]


def joined(q, x, y):
    return bool(q[x] == q[y] != NOISE)


def by_pairs(p, q, together=lambda a, b: False, apart=lambda a, b: False):
    """Loevinger's measure of the rule that pairs from such clusters stay together, or apart."""
    pairs = list(combinations(counted(p, q), 2))
    pi = Fraction(sum(joined(q, x, y) for x, y in pairs), len(pairs) or 1)
    violations = expected = 0
    for x, y in pairs:
        if together(p[x], p[y]):
            violations, expected = violations + (not joined(q, x, y)), expected + 1 - pi
        if apart(p[x], p[y]):
            violations, expected = violations + joined(q, x, y), expected + pi
    return float(1 - violations / expected) if expected else np.nan


def close(expected):
    return pytest.approx(np.array(expected, float), abs=1e-12, nan_ok=True)


@settings(max_examples=150)
@given(resamplings())
def test_measures_equal_a_count_over_pairs(case):
    p, resampled = case
    counts, clusters = Contingency(p, resampled), range(p.max() + 1)
    rules = [(lambda a, b, c=c: a == b == c, lambda a, b, c=c: (a == c) != (b == c)) for c in clusters]
    rules.append((lambda a, b: a == b, lambda a, b: a != b))
    for q, measures, between in zip(resampled, counts.measures(), counts.isolation_between()):
        assert measures[:, ISOLATION] == close([by_pairs(p, q, apart=apart) for _, apart in rules])
        assert measures[:, COHESION] == close([by_pairs(p, q, together=together) for together, _ in rules])
        assert measures[:, STABILITY] == close([by_pairs(p, q, *rule) for rule in rules])
        for c, d in combinations(clusters, 2):
            expected = by_pairs(p, q, apart=lambda a, b, pair=(c, d): {a, b} == set(pair))
            assert between[[c, d], [d, c]] == close([expected, expected])


@settings(max_examples=100)
@given(resamplings())
def test_object_scores_equal_a_count_over_mates(case):
    p, resampled = case
    tally = ObjectTally(p)
    for batch in (resampled[:1], resampled[1:]):
        tally.add(Contingency(p, batch))
    scores = tally.scores()
    isolation = Contingency(p, resampled).measures()[:, :, ISOLATION]
    for c in range(p.max() + 1):
        for x in range(len(p)):
            held = [q for q in resampled if x in counted(p, q)]
            membership, filiation = [], []
            for q in held:
                others = set(counted(p, q)) - {x}
                mates, cluster = {y for y in others if joined(q, x, y)}, {y for y in others if p[y] == c}
                membership += [len(mates & cluster) / len(mates)] if mates else []
                filiation += [len(mates & cluster) / len(cluster)] if cluster else []
            assert scores.draws[x] == len(held)
            for found, values in ((scores.membership, membership), (scores.filiation, filiation)):
                assert found.filled(np.nan)[x, c] == close(np.mean(values) if values else np.nan)
        mean = Estimate.of(isolation[:, c]).mean
        if mean is None:
            assert scores.lost_isolation[p == c].count() == 0
        else:
            assert scores.lost_isolation[p == c].sum() == close(1 - mean)
            assert scores.lost_share[p == c].filled(0).sum() == close(mean < 1)


@given(st.lists(st.tuples(st.integers(0, 3), st.integers(0, 4)), min_size=2, max_size=40))
def test_partition_measures_equal_scikit_learn(rows):
    p, q = (renumber(column) for column in np.array(rows).T)
    stability, similarity = Contingency(p, q[None]).measures()[0, -1, STABILITY], correlation_similarity(p, q)
    # For 0/0 scikit-learn gives 1 and 0, where we give no value.
    assert np.nan_to_num(stability, nan=1) == close(adjusted_rand_score(p, q))
    assert np.nan_to_num(similarity, nan=0) == close(fowlkes_mallows_score(p, q))


def test_similarity_counts_shared_objects_and_joins_no_noise():
    first, second = np.array([0, 0, 0, NOISE, NOISE, ABSENT, 0]), np.array([1, 1, 0, 0, 0, 1, ABSENT])
    assert correlation_similarity(first, second) == close(1 / np.sqrt(3 * 4))


def test_pair_counts_do_not_overflow():
    rng = np.random.default_rng(0)
    p = rng.integers(2, size=200_000)
    q = np.where(rng.random(len(p)) < 0.1, 1 - p, p).astype(np.int32)
    assert Contingency(p, q[None]).measures()[0, -1, STABILITY] == close(adjusted_rand_score(p, q))


def test_worked_example():
    p, q = np.array(list("0000111222"), int), np.array([list("0001111122")], int)
    counts, tally = Contingency(p, q), ObjectTally(p)
    tally.add(counts)
    [measures], [between], scores = counts.measures(), counts.isolation_between(), tally.scores()
    assert measures[:, COHESION] == close([17 / 62, 1, 1 / 31, 49 / 124])
    assert measures[:, ISOLATION] == close([13 / 28, 4 / 49, 19 / 49, 7 / 22])
    assert measures[:, STABILITY] == close([23 / 58, 13 / 43, 13 / 43, 49 / 139])
    assert between[[0, 0, 1], [1, 2, 2]] == close([11 / 56, 41 / 56, -1 / 14])
    assert scores.membership[3].data == close([0, 3 / 4, 1 / 4])
    assert scores.filiation[3].data == close([0, 1, 1 / 3])
    # Only the fourth object of the first cluster has mates from outside it.
    assert scores.lost_share[:4].data == close([0, 0, 0, 1])


def test_samples_take_the_exact_floor_of_each_cluster_evenly_and_in_order():
    assert quota(90, 0.7) == 63
    labels = np.random.default_rng(0).permutation(np.repeat([0, 1, 2], [90, 7, 1]))
    samples = stratified_samples(labels, 0.7, 2000, np.random.default_rng(1))
    assert (np.diff(samples) > 0).all()
    assert {tuple(np.bincount(labels[sample], minlength=3)) for sample in samples} == {(63, 4, 0)}
    drawn = np.bincount(samples.ravel(), minlength=len(labels)) / len(samples)
    assert drawn == pytest.approx(np.array([0.7, 4 / 7, 0])[labels], abs=0.045)


def test_estimate_skips_undefined_values_and_counts_ties():
    estimate = Estimate.of(np.array([0.5, np.nan, 0.7, 0.6]), np.array([0.6 - 1e-15, 0.5, 0.9, np.nan, 0.1]))
    half = 1.96 * 0.1 / np.sqrt(3)
    assert estimate.interval == pytest.approx((0.6 - half, 0.6 + half))
    assert (estimate.p_value, estimate.p_range) == (3 / 5, (2 / 5, 4 / 5))
    nothing = Estimate.of(np.array([np.nan]), np.array([0.5]))
    assert (nothing.mean, nothing.interval, nothing.p_value, nothing.p_range) == (None,) * 4
