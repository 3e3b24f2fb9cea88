"""Antichains against brute force and published counts, and ranges against the real function."""

import json
from fractions import Fraction
from functools import cache
from itertools import combinations, islice, permutations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sympy.functions.combinatorial.numbers import stirling

from axiomatics import InputError, Partition, partitions
from axiomatics.cli.app import run
from axiomatics.logic import antichains
from axiomatics.logic.antichain_ranges import Contradiction, decide_range
from axiomatics.logic.antichains import Antichains


def is_antichain(members):
    return not any(p.refines(q) for p, q in permutations(members, 2))


@cache
def brute_force(n):
    everything = list(partitions(n))
    return [
        c for size in range(len(everything) + 1) for c in combinations(everything, size) if is_antichain(c)
    ]


def some_partitions(n, most, least=0):
    return st.sets(st.sampled_from(list(partitions(n))), min_size=least, max_size=most)


@pytest.mark.parametrize(
    ("n", "count", "maximal", "width"),
    [(2, 3, 2, 1), (3, 10, 3, 3), (4, 347, 32, 7), (5, 79_814_832, 14_094, 25)],
)
def test_published_counts(n, count, maximal, width):
    assert Antichains(n).count() == count
    assert Antichains(n, maximal=True).count() == maximal
    assert Antichains(n).width == width


@given(some_partitions(4, 3))
def test_every_kind_equals_brute_force(given):
    holding = [members for members in brute_force(4) if given <= set(members)]
    maximal = [a for a in holding if not any(set(a) < set(b) for b in holding)]
    largest = [a for a in holding if len(a) == max(map(len, holding))]
    for kind, expected in [({}, holding), ({"maximal": True}, maximal), ({"largest": True}, largest)]:
        family = Antichains(4, contains=given, **kind)
        assert sorted(family) == sorted(expected)
        assert family.count() == len(expected)


@given(some_partitions(5, 3, least=1))
def test_z3_finds_the_longest_of_the_maximal_antichains(given):
    maximal = list(Antichains(5, contains=given, maximal=True))
    width = max(map(len, maximal), default=0)
    assert sorted(Antichains(5, contains=given, largest=True)) == sorted(
        a for a in maximal if len(a) == width
    )


def test_the_largest_at_seven_points_is_as_large_as_the_greatest_stirling_number():
    (members,) = Antichains(7, largest=True)
    assert len(set(members)) == stirling(7, 4) == 350
    assert is_antichain(members)


@pytest.mark.parametrize("maximal", [False, True])
def test_listing_streams_where_counting_is_refused(maximal):
    family = Antichains(6, maximal=maximal)
    with pytest.raises(InputError, match="the limit is 120"):
        family.count()
    first = list(islice(family, 20))
    assert len(set(first)) == 20 and all(map(is_antichain, first))


@pytest.mark.parametrize(("limit", "kind"), [("MAX_STEPS", {}), ("MAX_MAXIMAL", {"maximal": True})])
def test_a_count_that_runs_out_is_refused_and_not_cut_short(monkeypatch, limit, kind):
    monkeypatch.setattr(antichains, limit, 5)
    with pytest.raises(InputError, match="limit"):
        Antichains(4, **kind).count()


@given(some_partitions(5, 5, least=1))
def test_a_set_is_a_range_exactly_if_it_is_an_antichain(members):
    answer = decide_range(members)
    assert isinstance(answer, Contradiction) != is_antichain(members)
    if isinstance(answer, Contradiction):
        assert {answer.finer, answer.coarser} <= members
        assert answer.finer.refines(answer.coarser) and answer.finer != answer.coarser
    else:
        assert set(answer.inputs) == members
        for member, d in answer.inputs.items():
            assert answer.function(np.array(d.matrix)) == member.clusters


forcing_pairs = st.lists(st.fractions(Fraction(1, 50), 50), min_size=2, max_size=2, unique=True).map(sorted)


@given(forcing_pairs, forcing_pairs)
def test_the_contradiction_holds_for_any_forcing_pairs(finer, coarser):
    d, scaled = decide_range("0,1|2|3; 0,1,2|3").distances(finer, coarser)
    assert len({y / x for x, y in zip(d.values, scaled.values)}) == 1
    assert max(d[0, 1], d[0, 2], d[1, 2]) <= coarser[0] and min(d[i, 3] for i in range(3)) >= coarser[1]
    assert scaled[0, 1] <= finer[0] and min(scaled.values[1:]) >= finer[1]


def test_the_command_lists_as_json(cli):
    found = json.loads(cli("antichains", "--n", 4, "--maximal", "--contains", "0,1|2,3", "--json").stdout)
    listed = [tuple(map(Partition.of, members)) for members in found["antichains"]]
    assert found["complete"] and found["count"] == len(listed)
    assert sorted(listed) == sorted(Antichains(4, contains="0,1|2,3", maximal=True))


def test_a_list_cut_short_says_so():
    data = run(["antichains", "--n", "5", "--limit", "3"]).data
    assert (data["count"], data["complete"], len(list(data["antichains"]))) == (79_814_832, False, 3)
    assert "antichains" not in run(["antichains", "--n", "3", "--count"]).data


def test_the_command_explains_an_impossible_range(cli):
    done = cli("antichains", "--range", "0,1|2", "--range", "0|1|2")
    assert done.returncode == 0
    assert "impossible" in done.stdout and "0|1|2 refines 0,1|2" in done.stdout


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("--n 6", "limit is 120"),
        ("--n 1000000000 --largest", "limit of 8"),
        ("--n 0", "from 1"),
        ("--n 4 --contains 0,1|2", "point 3 is in no cluster"),
        ("--range 0,1|2;0|1", "has 3 points"),
        ("--range 01|2", "not a partition"),
        ("--range ;", "not a partition"),
        ("--range 0|1 --count", "no option but --n"),
        ("--count", "--n"),
    ],
)
def test_bad_requests(arguments, message):
    with pytest.raises(InputError, match=message):
        run(["antichains", *arguments.split()])
