"""What is read from a comparison index's code: that it ignores names, its pair counts, and proofs."""

import math
import runpy
from contextlib import suppress
from fractions import Fraction
from itertools import combinations, product
from pathlib import Path
from random import Random

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from axiomatics import Candidate, Partition, Verdict, check, comparison, partitions
from axiomatics.all_n.reader import read
from axiomatics.axioms import PARTITION, axiom, forall, implies, refines
from axiomatics.axioms.registry import find_axiom
from axiomatics.catalog import CATALOG
from axiomatics.comparing.coefficients import by_coefficients
from axiomatics.comparing.count_polynomials import PAIR_COUNTS, POINT_COUNT
from axiomatics.comparing.every_n import prove_on_pair_counts
from axiomatics.comparing.invariance import why_names_may_matter
from axiomatics.comparing.pair_counts import as_pair_index
from axiomatics.comparing.point_sums import NotCounted
from axiomatics.comparing.sampling import random_pair, relabelled
from axiomatics.core.errors import NoGeneralProof
from axiomatics.core.kinds import Kind
from axiomatics.expressions import graph
from axiomatics.expressions.evaluation import Point
from axiomatics.system.budget import Clock

FILE = Path(__file__).parent / "candidates" / "indices.py"
OWN = {name: x for name, x in runpy.run_path(str(FILE)).items() if isinstance(x, Candidate)}
INDICES = {name: x for name, x in CATALOG.items() if x.kind is Kind.COMPARISON} | OWN
READS_NAMES = [
    "accuracy", "same_labels", "rand_of_neighbours", "rand_without_a_pair", "rand_but_for_one_input",
    "greedy_matching", "sizes_out_of_step", "best_share_or_nan", "best_median_or_nan",
    "raises_on_some_labels",
]  # fmt: skip
OF_PAIRS = [
    "rand", "adjusted-rand", "jaccard", "fowlkes-mallows", "correlation", "rand_by_pairs", "rand_by_masks",
    "rand_by_confusion", "mirkin", "mirkin_by_squares", "ari_by_table", "ari_by_loop", "ari_unguarded",
    "wallace", "dice", "sokal_sneath", "rand_up_to_200",
]  # fmt: skip


def proof(index, claim):
    try:
        return prove_on_pair_counts(INDICES.get(index, index), find_axiom(claim, Kind.COMPARISON), Clock(200))
    except NoGeneralProof:
        return None


def test_just_the_code_that_ignores_names_is_shown_to():
    unread = ["best_matching", "correlation_distance"]
    assert {name for name, x in INDICES.items() if why_names_may_matter(x)} == {*READS_NAMES, *unread}


@pytest.mark.filterwarnings("ignore::RuntimeWarning")
@pytest.mark.parametrize("name", OF_PAIRS)
def test_the_expression_in_pair_counts_is_what_the_code_returns(name):
    index = as_pair_index(read(INDICES[name]))
    every = list(product(partitions(5), repeat=2))
    for a, b in [every[0], every[-1], every[51], every[-52], *Random(0).sample(every, 40)]:
        point = pair_counts(a.labels, b.labels)
        expected = float(point[index.value]) if point[index.defined] else float("nan")
        assert INDICES[name](a.labels, b.labels) == pytest.approx(expected, abs=1e-12, nan_ok=True)


@pytest.mark.parametrize("name", sorted(INDICES.keys() - {*OF_PAIRS, "raises_on_some_labels"}))
def test_other_indices_have_no_such_expression(name):
    with pytest.raises((NotCounted, NoGeneralProof)):
        as_pair_index(read(INDICES[name]))


@pytest.mark.parametrize("name", ["rand", "adjusted-rand", "rand_by_masks", "ari_by_table", "ari_by_loop"])
@pytest.mark.parametrize("claim", ["symmetry", "monotonicity", "maximal-agreement"])
def test_rand_and_adjusted_rand_however_they_are_written(name, claim):
    assert proof(name, claim).notes == ()


@pytest.mark.parametrize(
    ("name", "claim", "holds"),
    [
        ("rand", "distance", True),
        ("jaccard", "distance", True),
        ("mirkin_by_squares", "distance", True),
        ("dice", "distance", False),
        ("adjusted-rand", "constant-baseline", True),
        ("sokal_sneath", "constant-baseline", True),
        ("rand", "constant-baseline", False),
        ("sokal_sneath", "monotonicity", True),
        ("jaccard", "monotonicity", False),
        ("jaccard", "weak-monotonicity", True),
        ("wallace", "symmetry", False),
        ("ami", "isomorphism-invariance", True),
        ("same_labels", "isomorphism-invariance", False),
        ("rand_up_to_200", "symmetry", False),
        ("rand_up_to_200", "monotonicity", False),
        ("rand_up_to_100_clusters", "symmetry", False),
    ],
)
def test_only_what_holds_is_proved(name, claim, holds):
    assert (proof(name, claim) is not None) == holds


def test_zero_over_zero():
    assert proof("ari_unguarded", "monotonicity").notes == ("It holds where the index is defined.",)
    assert proof("rand", "symmetry").total and not proof("ari_unguarded", "symmetry").total
    rand = CATALOG["rand"]
    far_off = comparison(better="higher")(lambda a, b: rand(a, b) + 0 / (len(a) - 500))
    assert proof(far_off, "symmetry") is None


def test_an_axiom_of_ones_own():
    @axiom(of="comparisons")
    def nested(v):
        def holds(a, b, c):
            return implies(refines(a, b) & refines(b, c), v(a, c) <= v(a, b))

        return forall(PARTITION, PARTITION, PARTITION, holds)

    assert proof("jaccard", nested) and not proof(comparison(better="higher")(OWN["mirkin"].function), nested)


EXPRESSIONS = st.recursive(
    st.sampled_from([graph.var(1), graph.var(2), *map(graph.const, (-2, -1, 1, 3))]),
    lambda inner: (
        st.builds(graph.add, inner, inner)
        | st.builds(graph.mul, inner, inner)
        | st.builds(graph.rank, st.integers(0, 1), st.tuples(inner, inner))
        | st.builds(graph.power, inner, st.sampled_from([-1, -2, 2]))
    ),
    max_leaves=6,
)


@given(st.lists(st.tuples(st.sampled_from(["lt", "le", "eq"]), EXPRESSIONS, EXPRESSIONS), min_size=5))
def test_the_signs_of_coefficients_keep_the_truth(comparisons):
    for condition in (graph.compare(*parts) for parts in comparisons):
        simpler = by_coefficients(condition)
        for x, y in product([Fraction(1), Fraction(3, 2), Fraction(2), Fraction(40)], repeat=2):
            point = Point({graph.var(1): x, graph.var(2): y})
            assert point[simpler] == point[condition]


def test_the_answers_of_check(cli):
    done = cli(
        "check", "jaccard", "--n", "all", "--axiom", "distance", "--axiom", "monotonicity", "--explain"
    )
    assert "refuted at n = 3" in done.stdout and "N11 / (N11 + N10 + N01)" in done.stdout
    assert "Why distance holds for every n" in done.stdout and done.returncode == 1


@pytest.mark.slow
def test_a_failure_beyond_the_small_sizes_is_found():
    [result] = check("ami", "monotonicity", "all", timeout=100)
    assert (result.verdict, result.n) == (Verdict.REFUTED, 6)


@pytest.mark.slow
@pytest.mark.parametrize(("name", "claim"), [("nmi-max", "distance"), (f"{FILE}:nmi_joint", "monotonicity")])
def test_seven_points(name, claim):
    [result] = check(name, claim, 7, timeout=300)
    assert (result.verdict, result.method) == (Verdict.PROVED, "tables")


# The reading of code, judged by brute force


IDIOMS = runpy.run_path(str(FILE.with_name("label_idioms.py")))["IDIOMS"]


def outcome(idiom, a, b):
    try:
        return float(idiom(np.array(a), np.array(b)))
    except (ArithmeticError, IndexError, ValueError):
        return math.inf


def pair_counts(a, b):
    joined = [(a[i] == a[j], b[i] == b[j]) for i, j in combinations(range(len(a)), 2)]
    counts = map(Fraction, map(joined.count, product((True, False), repeat=2)))
    return Point({POINT_COUNT: Fraction(len(a)), **dict(zip(PAIR_COUNTS, counts))})


@pytest.mark.slow
@pytest.mark.filterwarnings("ignore::RuntimeWarning")
def test_nothing_false_is_read_from_an_idiom():
    random, invariant, counted = Random(0), 0, 0
    pairs = [(a.labels, b.labels) for a, b in product(partitions(3), repeat=2)]
    pairs += [tuple(p.labels for p in random_pair(n, random)) for n in (4, 5, 6, 7) for _ in range(6)]
    for idiom in IDIOMS:
        index, line = comparison(better="higher")(idiom), f"line {idiom.__code__.co_firstlineno}"
        if why_names_may_matter(index) is None:
            invariant += 1
            for a, b in pairs:
                order = random.sample(range(len(a)), len(a))
                renamed = [relabelled(Partition(x).renamed(order), random).labels for x in (a, b)]
                assert outcome(idiom, *renamed) == pytest.approx(outcome(idiom, a, b), nan_ok=True), line
        with suppress(NotCounted, NoGeneralProof):
            found = as_pair_index(read(index))
            counted += 1
            for a, b in pairs:
                point = pair_counts(a, b)
                expected = float(point[found.value]) if point[found.defined] else math.nan
                assert point[found.hazard] or outcome(idiom, a, b) == pytest.approx(expected, nan_ok=True), (
                    line
                )
    assert invariant >= 45 and counted >= 30
