"""The checker's rules and the reader's normal form, on random formulas against brute force.

Set FORMULAS to a range of seeds, such as 1000..5000, for a longer run.
"""

import math
import os
from contextlib import suppress
from fractions import Fraction
from random import Random

import pytest

from axiomatics.all_n.reader import building
from axiomatics.all_n.rewriting import forms
from axiomatics.all_n.searching import HintSearch
from axiomatics.core.distances import Distances
from axiomatics.derivations.degrees import Grading
from axiomatics.derivations.directions import Planting, Situation
from axiomatics.derivations.entailment import entails, exists
from axiomatics.derivations.evaluation import NoValue
from axiomatics.derivations.formula import CLUSTERS, EMPTY, POINTS, Formula, Head
from axiomatics.derivations.lemmas import FALLS, RISES
from axiomatics.derivations.renaming import NUMBER, Renaming
from axiomatics.derivations.steps import Rejected
from tests.candidates.formulas import FormulaMaker, random_formula, random_input, random_partition, value_of

SEEDS = range(*map(int, os.environ.get("FORMULAS", "0..120").split("..")))


def holds_on_random_formulas(check):
    """`check` says whether the rules made a claim that could have been false. Enough of them must."""
    tested = 0
    for seed in SEEDS:
        with suppress(Rejected):
            try:
                tested += bool(check(random_formula(random := Random(seed)), random))
            except AssertionError as error:
                raise AssertionError(f"seed {seed}: {random_formula(Random(seed))}") from error
    assert tested > len(SEEDS) / 12


def close(x, y):
    return x == y or (None not in (x, y) and float in (type(x), type(y)) and math.isclose(x, y))


def within(known, x):
    if isinstance(x, float) and x in (0, 1, -1):  # It may have been rounded to an end.
        return True
    return x is NoValue or (known.undefined if x is None else known.span.holds(x))


def test_signs_and_directions():
    def check(f, random):
        known = HintSearch().infer(f, Situation()).claim
        for _ in range(8):
            d, partition = random_input(random)
            share = random.choice([0.2, 1])

            def moved(i, j, d=d, partition=partition, share=share):
                factor = random.choice([1, 2, Fraction(3, 2), 8]) if random.random() < share else 1
                return d[i, j] / factor if partition.together(i, j) else d[i, j] * factor

            before, after = (value_of(f, x, partition) for x in (d, Distances.of(d.n, moved)))
            assert within(known, before) and within(known, after)
            if NoValue not in (before, after) and not close(before, after):
                assert known.trend & (7 if None in (before, after) else RISES if after > before else FALLS)
        return known.trend & (RISES | FALLS) in (RISES, FALLS)

    holds_on_random_formulas(check)


def test_bounds_on_planted_distances():
    def check(f, random):
        known = {planting: HintSearch(planting).infer(f, Situation()).claim for planting in Planting}
        for _ in range(6):
            n = random.choice([3, 4, 5])
            own, other = random_partition(random, n), random_partition(random, n)
            assert within(known[Planting.FITTING], value_of(f, Distances.planted(own, 1, 2), own))
            score = value_of(f, Distances.planted(other, 1, 2), own)
            assert own.refines(other) or within(known[Planting.JOINING], score)
            assert other.refines(own) or within(known[Planting.PARTING], score)
        return known[Planting.FITTING].span.low == known[Planting.FITTING].span.high

    holds_on_random_formulas(check)


@pytest.mark.parametrize("order_only", [False, True])
def test_degrees(order_only):
    def check(f, random):
        degree = Grading(order_only).infer(f).claim
        for _ in range(4):
            (d, partition), factor = random_input(random), random.choice([Fraction(1, 4), Fraction(9)])

            def change(x, power=1, factor=factor):
                return x * (abs(x) + 3) if order_only else x * factor**power

            before, after = (value_of(f, x, partition) for x in (d, Distances(map(change, d.values))))
            if before is not NoValue and after is not NoValue:
                assert close(after, change(before, degree) if degree and before is not None else before)
        return True

    holds_on_random_formulas(check)


def test_renaming():
    def check(f, random):
        if Renaming().infer(f, Situation()).claim != NUMBER:
            return False
        for _ in range(6):
            d, partition = random_input(random)
            names = random.sample(range(d.n), d.n)
            before, after = value_of(f, d, partition), value_of(f, d.renamed(names), partition.renamed(names))
            assert NoValue in (before, after) or close(before, after)
        return True

    holds_on_random_formulas(check)


def test_the_normal_form_and_the_other_forms_keep_the_value():
    def check(f, random):
        others = {other for other, _ in forms(building.rewritten(f, lambda part: part), EMPTY)} - {f}
        for _ in range(4):
            d, partition = random_input(random)
            if (expected := value_of(f, d, partition)) is not NoValue:
                assert all(close(value_of(other, d, partition), expected) for other in others)
        return others

    holds_on_random_formulas(check)


def test_what_is_entailed_holds_in_every_partition():
    def check(_, random):
        maker = FormulaMaker(random)
        scope = [maker.fresh(random.choice([POINTS, POINTS, CLUSTERS])) for _ in range(4)]
        given = tuple(maker.truth(scope[:3], 0) for _ in range(random.randint(0, 3)))
        claim = exists(scope[3], Formula(Head.AND, maker.relation(scope), maker.truth(scope, 0)))
        if not entails(given, claim):
            return False
        broken = Formula(Head.AND, *given, Formula(Head.NOT, claim))
        for x in scope[:3]:
            broken = exists(x, broken)
        assert not any(value_of(broken, *random_input(random)) is True for _ in range(8))
        return True

    holds_on_random_formulas(check)
