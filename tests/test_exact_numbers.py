"""Exact real numbers, against identities and against mpmath."""

from fractions import Fraction
from random import Random

import mpmath
import pytest
from flint import fmpq

from axiomatics.expressions.exact import PI, Unsure, about, approximate, exp, floor, log, power, sign, tanh


def root(x):
    return power(fmpq(x) if isinstance(x, int) else x, fmpq(1, 2))


@pytest.mark.parametrize(
    ("x", "y"),
    [
        (root(3) * root(3), 3),
        (root(2) * root(6), 2 * root(3)),
        (1 / (1 + root(2)), root(2) - 1),
        ((root(2) + root(5)) / (root(8) + root(20)), Fraction(1, 2)),
        (root(1 + root(2)) * root(4 + root(32)), 2 + root(8)),
        (log(fmpq(12)), 2 * log(fmpq(2)) + log(fmpq(3))),
        (log(fmpq(8)) / log(fmpq(2)), 3),
        (exp(log(fmpq(7, 3))), Fraction(7, 3)),
        (log(exp(root(2))), root(2)),
        (exp(fmpq(1)) * exp(fmpq(-3)), 1 / exp(fmpq(2))),
        (tanh(fmpq(-2)), -tanh(fmpq(2))),
        (power(power(fmpq(5), fmpq(1, 3)), fmpq(3)), 5),
        (about(0.123) * 2, about(0.123) + about(0.123)),
    ],
)
def test_true_ties_are_ties(x, y):
    assert x == y
    assert not x < y


def test_gaps_that_floats_lose_are_gaps():
    assert 0 < exp(fmpq(-(2**26))) < exp(fmpq(-(2**25)))
    assert 1 - exp(fmpq(-(10**7))) < 1 - exp(fmpq(-2 * 10**7)) < 1
    assert tanh(fmpq(500)) < tanh(fmpq(501)) < 1
    assert root(10**80 + 1) > 10**40
    assert floor(root(10**20 - 1)) == 10**10 - 1


def test_what_is_not_settled_is_unsure():
    with pytest.raises(Unsure):
        sign(about(2**0.5) - root(2))
    with pytest.raises(Unsure):
        sign(root(3 + root(8)) - 1 - root(2))  # A true tie, which the closed forms do not show.
    with pytest.raises(Unsure):
        approximate(exp(fmpq(-800)))


def expression(random, depth):
    """An exact number, and its value in mpmath."""
    if not depth:
        p, q = random.randint(1, 6), random.randint(1, 3)
        return (PI, +mpmath.pi) if random.random() < 0.05 else (fmpq(p, q), mpmath.mpf(p) / q)
    (x, a), (y, b) = expression(random, depth - 1), expression(random, random.randrange(depth))
    options = [lambda: (x + y, a + b), lambda: (x - y, a - b), lambda: (x * y, a * b)]
    if a > 1e-9:
        options += [lambda: (root(x), mpmath.sqrt(a)), lambda: (log(x), mpmath.log(a))] * 2
    if abs(b) > 1e-9:
        options.append(lambda: (x / y, a / b))
    if abs(a) < 9:
        options += [lambda: (exp(x), mpmath.exp(a)), lambda: (tanh(x), mpmath.tanh(a))]
    return random.choice(options)()


def test_comparisons_and_closed_forms_agree_with_mpmath():
    random = Random(0)
    with mpmath.workdps(120):
        for _ in range(400):
            x, value = expression(random, 3)
            # Bounds this near are settled by the closed form alone.
            near, step = Fraction(int(mpmath.nint(value * 10**60)), 10**60), fmpq(1, 10**59)
            centre = fmpq(near.numerator, near.denominator)
            assert centre - step < x < centre + step
