"""Each rule of inference, on random expressions, against evaluation at every point of a grid."""

from fractions import Fraction
from itertools import product

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from axiomatics.expressions import graph, signs, zero_one
from axiomatics.expressions.direction import Directions, refined_sign
from axiomatics.expressions.evaluation import Point
from axiomatics.expressions.homogeneity import degree
from axiomatics.expressions.normal import normal
from axiomatics.fixed_n import reformulation
from axiomatics.fixed_n.grounding import unknowns
from axiomatics.fixed_n.solving import Portfolio
from axiomatics.solvers import queries
from axiomatics.symbolic.joining import join
from axiomatics.system.budget import Clock

X = [graph.var(i) for i in range(3)]
GRID = list(product((Fraction(1, 2), Fraction(1), Fraction(2), Fraction(5)), repeat=3))
POINTS = {values: Point(dict(zip(X, values))) for values in GRID}
#: Pairs of grid points, with the variables that grow and that shrink from one to the other.
MOVES = [
    (
        a,
        b,
        *(
            sum(test(x, y) << i for i, (x, y) in enumerate(zip(a, b)))
            for test in (Fraction.__lt__, Fraction.__gt__)
        ),
    )
    for a, b in product(GRID, repeat=2)
]


def quotient(x, y):
    return graph.mul(x, graph.power(y, -1))


def ranks(inner):
    return st.lists(inner, min_size=2, max_size=3).flatmap(
        lambda args: st.integers(0, len(args) - 1).map(lambda position: graph.rank(position, args))
    )


def comparisons(inner):
    return st.builds(graph.compare, st.sampled_from(["lt", "le", "eq"]), inner, inner)


def grow(inner):
    return st.one_of(
        *(st.builds(build, inner, inner) for build in (graph.add, graph.sub, graph.mul, quotient)),
        st.builds(lambda a, b: quotient(a, graph.add(a, b)), inner, inner),
        st.builds(lambda a, b: quotient(graph.sub(b, a), graph.greatest((a, b))), inner, inner),
        st.builds(graph.power, inner, st.sampled_from([-2, 2, 3])),
        st.builds(graph.ite, comparisons(inner), inner, inner),
        ranks(inner),
    )


def over(leaves):
    return st.recursive(
        st.sampled_from([*leaves, *leaves, *map(graph.const, (-1, 0, 2))]), grow, max_leaves=6
    )


numbers = over(X)
weights = st.integers(-2, 2).map(graph.const)
terms = st.builds(graph.mul, weights, st.recursive(st.sampled_from(X), ranks, max_leaves=4))
sums_of_ranks = st.builds(graph.add, terms, terms, terms, weights)
often = settings(max_examples=150)


def signs_taken(node):
    return sum({signs.of_number(Fraction(point[node])) for point in POINTS.values()})


def changes(node, up, down):
    value = {values: Fraction(point[node]) for values, point in POINTS.items()}
    return sum({signs.of_number(value[b] - value[a]) for a, b, u, d in MOVES if not (u & ~up or d & ~down)})


@often
@given(numbers | sums_of_ranks)
def test_signs(node):
    assert not signs_taken(node) & ~(node.sign & refined_sign(node) & zero_one.sign(node))


@often
@given(numbers | comparisons(numbers))
def test_the_normal_form_keeps_the_value(node):
    assert all(point[normal(node)] == point[node] for point in POINTS.values())


def varies(node):
    return len({point[node] for point in POINTS.values()}) > 1


def decides_often(least, *strategies):
    """For a test that returns whether its rule decided, which it must in this share of the cases."""

    def make(test):
        def counted():
            decided = []
            often(given(st.tuples(*strategies))(lambda drawn: decided.append(test(*drawn))))()
            assert sum(decided) >= least * len(decided), f"{sum(decided)} of {len(decided)}"

        return counted

    return make


def test_homogeneity():
    @decides_often(1 / 10, numbers | comparisons(numbers))
    def run(node):
        power = degree(node)
        if power is not None:
            for values, point in POINTS.items():
                tripled = Point({x: 3 * y for x, y in zip(X, values)})
                assert tripled[node] == Fraction(3) ** power * point[node]
        return power is not None and varies(node)

    run()


def test_directions():
    @decides_often(1 / 10, numbers | sums_of_ranks | comparisons(numbers), st.integers(0, 7))
    def run(node, up):
        solver = Portfolio(Clock(60), lambda answer: None)
        directions = Directions(lambda condition: solver.impossible(condition, 20_000))
        ruled_out = sum(s for s in (signs.NEGATIVE, signs.POSITIVE) if directions.never(s, node, up, 7 & ~up))
        assert not ruled_out & changes(node, up, 7 & ~up)
        return bool(ruled_out) and varies(node)

    run()


@often
@given(sums_of_ranks)
def test_the_zero_one_principle_finds_exactly_the_slopes(node):
    rises, falls = zero_one.slopes(node)
    for bit in (1, 2, 4):
        seen = changes(node, bit, 0)
        assert (bool(rises & bit), bool(falls & bit)) == (
            bool(seen & signs.POSITIVE),
            bool(seen & signs.NEGATIVE),
        )


@often
@given(comparisons(numbers))
def test_clearing_quotients_keeps_the_truth(condition):
    cleared = reformulation.without_quotients(normal(condition))
    assert all(point[cleared] == point[condition] for point in POINTS.values())


@pytest.mark.parametrize("exponent", [2, -1])
def test_powers_as_variables_keep_the_truth(exponent):
    @decides_often(1 / 10, comparisons(over([graph.power(x, exponent) for x in X])).map(normal))
    def run(condition):
        changed = reformulation.powers_as_variables(condition)
        if changed is not None:
            squares = changed[1](Fraction(4)) == 2
            for values, point in POINTS.items():
                image = Point({x: y ** (2 if squares else -1) for x, y in zip(X, values)})
                assert image[changed[0]] == point[condition]
        return changed is not None and varies(condition)

    run()


@often
@given(comparisons(numbers), comparisons(numbers))
def test_no_form_of_a_condition_that_can_hold_is_called_impossible(first, second):
    condition = graph.all_of([first, second])
    if any(point[condition] for point in POINTS.values()):
        assert not Portfolio(Clock(60), lambda answer: None).impossible(condition, 20_000)


orders = st.recursive(
    comparisons(st.sampled_from(X)),
    lambda inner: st.one_of(
        inner.map(graph.negate),
        *(st.lists(inner, min_size=2, max_size=4).map(build) for build in (graph.all_of, graph.any_of)),
    ),
)


@often
@given(st.lists(orders, min_size=2, max_size=5).map(graph.all_of))
def test_difference_logic_decides_comparisons_of_variables_as_the_grid_does(condition):
    """The grid has every weak order of the three variables."""
    answer = queries.ask(condition, "smt", 10**6, 60)
    assert queries.only_orders(condition)
    assert answer.status == ("sat" if any(point[condition] for point in POINTS.values()) else "unsat")
    assert answer.status == "unsat" or Point(answer.values)[condition]


def test_the_squared_triangle_inequality_follows_from_the_plain_one():
    plain, squared = unknowns(3, 0).triangles(), unknowns(3, 0).triangles(squared=True)
    assert {(point[plain], point[squared]) for point in POINTS.values()} <= {(1, 1), (0, 1), (0, 0)}
    assert not all(point[squared] for point in POINTS.values())


@often
@given(numbers, numbers, numbers, numbers, st.sampled_from([graph.add, graph.mul, quotient]))
def test_joined_branches_keep_their_values(x, y, shared, other, build):
    guard, low = graph.compare("lt", x, y), graph.least((x, y))
    for values in ([build(shared, x), build(shared, y)], [build(x, shared), other]):
        joined = join([guard, graph.negate(guard)], values, [[(x, low), (y, low)]])
        assert all(point[joined] == point[values[not point[guard]]] for point in POINTS.values())
