"""Random well-formed formulas, and random inputs for them."""

from fractions import Fraction

from axiomatics.core.distances import Distances
from axiomatics.core.partitions import Partition
from axiomatics.derivations.evaluation import NoValue, Unsettled, Valuation
from axiomatics.derivations.formula import (
    CHOICES,
    CLUSTERS,
    EMPTY,
    INFINITY,
    NAN,
    NONE,
    ONE,
    POINTS,
    ZERO,
    Formula,
    Head,
    K,
    N,
    bind,
    number,
    variable,
)

F = Formula


class FormulaMaker:
    """A scope lists the variables that are open. Earlier parts are used again, as local lemmas need."""

    def __init__(self, random):
        self.random, self.made, self.serial = random, [], 0

    def one_of(self, *weighted):
        makers, weights = zip(*[(maker, weight) for weight, maker in weighted if weight])
        return self.random.choices(makers, weights)[0]()

    def fresh(self, over):
        self.serial += 1
        return variable(f"t{self.serial}", over)

    def named(self, scope, among):
        """A point or a cluster, if the scope gives one."""
        points, clusters, choices = (
            [x for x in scope if x.args[0] is y] for y in (POINTS, CLUSTERS, CHOICES)
        )
        if among is CLUSTERS:
            return [*clusters, *[F(Head.LABEL, i) for i in points]]
        return [*points, *points, *[F(Head.PICK, g, c) for g in choices for c in clusters]]

    def number(self, scope, depth):
        pick, points = self.random.choice, self.named(scope, POINTS)
        values = [x for x in scope if x.args[0] not in (POINTS, CLUSTERS, CHOICES)]
        again = [f for f in self.made if f.free <= set(scope)]

        def part():
            return self.number(scope, depth - 1)

        def items():
            return self.items(scope, depth - 1)

        deep, mode = depth > 0, pick(["first", "first", "last", "nan"])
        found = self.one_of(
            (1.5, lambda: number(pick([0, 0, 1, 1, 2, -1, 3, Fraction(1, 2)]))),
            (0.4, lambda: pick([N, K, INFINITY, F(Head.SUB, ZERO, INFINITY), NAN, F(Head.SUB, N, K)])),
            (
                8 * bool(points),
                lambda: F(Head.DISTANCE, pick(points), points[-1] if pick([0, 1]) else pick(points)),
            ),
            (0.2 * bool(points), lambda: pick([*points, *self.named(scope, CLUSTERS)])),
            (6 * bool(values), lambda: pick(values)),
            (3 * bool(again), lambda: pick(again[-3:])),
            (5 * deep, lambda: F(pick([Head.ADD, Head.SUB, Head.MUL, Head.DIV, Head.DIV]), part(), part())),
            (0.7 * deep, lambda: F(Head.POWER, part(), number(pick([2, 3, -1, -2, 0])))),
            (0.4 * deep, lambda: F(Head.ABS, part())),
            (0.3 * deep, lambda: F(Head.APPLY, part(), value=pick(["floor", "round"]))),
            (2 * deep, lambda: F(Head.IF, self.truth(scope, depth - 1), part(), part())),
            (1 * deep, lambda: F(pick([Head.MIN, Head.MAX]), F(Head.LIST, part(), part()), value=mode)),
            (4 * deep, lambda: F(pick([Head.SUM, Head.MEAN, Head.COUNT]), items())),
            (3 * deep, lambda: F(pick([Head.MIN, Head.MAX]), items(), value=mode)),
            (0.3 * deep, lambda: F(pick([Head.ARGMIN, Head.ARGMAX]), items(), value=pick(["first", "nan"]))),
            (0.4 * deep, lambda: F(Head.QUANTILE, items(), value=Fraction(pick([0, 1, 2]), 3))),
            (0.8 * deep, lambda: F(Head.AT, items(), pick([ZERO, ONE, number(-1), part()]))),
            (0.2 * deep, lambda: F(Head.GET, F(Head.TUPLE, part(), part()), value=pick([0, 1]))),
            (0.6 * deep, lambda: self.fold(scope, depth)),
            (0.4 * deep, lambda: self.excess(scope, depth)),
        )
        if found.args:
            self.made.append(found)
        return found

    def fold(self, scope, depth):
        items, start = self.items(scope, depth - 1), self.number(scope, depth - 1)
        state, x = self.fresh(NONE), self.fresh(items)
        return F(Head.FOLD, items, start, bind(state, bind(x, self.number([*scope, state, x], 1))))

    def excess(self, scope, depth):
        """A sum against the sum of as many of the least or the greatest, as in the C-index."""
        i, j = self.fresh(POINTS), self.fresh(POINTS)

        def pairs(test, term):
            return F(
                Head.FOR,
                POINTS,
                bind(i, F(Head.FOR, POINTS, bind(j, F(Head.IF, test, F(Head.LIST, term), EMPTY)))),
            )

        test, term = self.relation([i, j]), self.number([*scope, i, j], self.random.choice([0, 0, 1]))
        own, size = pairs(test, term), F(Head.COUNT, pairs(test, ONE))
        ranked = F(
            Head.SORT, F(Head.JOIN, own, pairs(F(Head.NOT, test), F(Head.DISTANCE, i, j))), value="numpy"
        )
        ranked = self.random.choice([ranked, F(Head.REVERSE, ranked)])
        ends = self.random.choice(
            [
                (NONE, size),
                (F(Head.SUB, ZERO, size), NONE),
                (F(Head.COUNT, pairs(F(Head.NOT, test), ONE)), NONE),
            ]
        )
        return F(
            Head.SUB, *self.random.sample([F(Head.SUM, own), F(Head.SUM, F(Head.SLICE, ranked, *ends))], 2)
        )

    def relation(self, scope):
        pick = self.random.choice
        names = self.named(scope, pick([POINTS, CLUSTERS, CLUSTERS])) or self.named(scope, CLUSTERS) or [ONE]
        test = F(pick([Head.EQUAL] * 4 + [Head.LESS, Head.LESS, Head.AT_MOST]), pick(names[-2:]), pick(names))
        return pick([test, F(Head.NOT, test)])

    def truth(self, scope, depth):
        pick, clusters = self.random.choice, self.named(scope, CLUSTERS)
        order = pick([Head.LESS, Head.LESS, Head.AT_MOST, Head.EQUAL])

        def size():
            i = self.fresh(POINTS)
            test = F(Head.EQUAL, F(Head.LABEL, i), pick(clusters))
            count = F(Head.COUNT, F(Head.FOR, POINTS, bind(i, F(Head.IF, test, F(Head.LIST, ONE), EMPTY))))
            self.made.append(count)
            return F(order, *self.random.sample([count, number(pick([0, 1, 1, 2, 3]))], 2))

        return self.one_of(
            (6 * bool(clusters), lambda: self.relation(scope)),
            (1 * bool(clusters), size),
            (3, lambda: F(order, self.number(scope, depth), self.number(scope, max(depth - 1, 0)))),
            (1, lambda: F(Head.NOT, self.truth(scope, depth))),
            (
                1.5,
                lambda: F(
                    pick([Head.AND, Head.AND, Head.OR]), *[self.truth(scope, max(depth - 1, 0)) for _ in "ab"]
                ),
            ),
            (0.7 * (depth > 0), lambda: F(Head.SOME, self.items(scope, depth - 1))),
        )

    def items(self, scope, depth):
        pick, room = self.random.choice, len(scope) < 4

        def loop(over):
            x = self.fresh(over)
            return F(Head.FOR, over, bind(x, self.items([*scope, x], depth)))

        def pairs():
            i, j = self.fresh(POINTS), self.fresh(POINTS)
            same = F(Head.EQUAL, F(Head.LABEL, i), F(Head.LABEL, j))
            tests = [
                pick([same, F(Head.NOT, same)]),
                pick([F(Head.LESS, i, j), F(Head.NOT, F(Head.EQUAL, i, j))]),
            ]
            test = F(Head.AND, *self.random.sample(tests, pick([1, 2, 2])))
            body = F(Head.IF, test, self.items([*scope, i, j], depth), EMPTY)
            return F(Head.FOR, POINTS, bind(i, F(Head.FOR, POINTS, bind(j, body))))

        def inner():
            return self.items(scope, depth - 1)

        deep = depth > 0
        return self.one_of(
            (1 + 3 * len(scope), lambda: F(Head.LIST, self.number(scope, depth))),
            (3 * room, lambda: loop(pick([POINTS, POINTS, CLUSTERS]))),
            (6 * (len(scope) < 2), pairs),
            (0.5 * (not scope), lambda: loop(CHOICES)),
            (0.8 * room * deep, lambda: loop(inner())),
            (
                0.2 * room * deep,
                lambda: loop(F(Head.RANGE, F(Head.COUNT, F(Head.SLICE, inner(), NONE, number(3))))),
            ),
            (
                2 * bool(scope),
                lambda: F(Head.IF, self.truth(scope, max(depth - 1, 0)), self.items(scope, depth), EMPTY),
            ),
            (0.3 * deep, lambda: F(Head.IF, self.truth(scope, depth - 1), inner(), inner())),
            (0.8 * deep, lambda: F(Head.JOIN, inner(), inner())),
            (0.8 * deep, lambda: F(Head.SORT, inner(), value="numpy")),
            (0.1 * deep, lambda: F(Head.ARGSORT, inner(), value="numpy")),
            (
                0.3 * deep,
                lambda: F(Head.SLICE, inner(), pick([NONE, ONE]), pick([NONE, number(2), number(-1)])),
            ),
            (0.2 * deep, lambda: F(Head.REVERSE, inner())),
            (0.1 * deep, lambda: F(Head.DISTINCT, F(Head.LIST, *[pick([N, K, ONE]) for _ in "abc"]))),
        )


def random_formula(random):
    """A number that depends on the distances. An irrational function comes last, if at all."""
    while "distance" not in repr(f := FormulaMaker(random).number([], random.choice([1, 2, 2, 3]))):
        pass
    last = random.choice([*["exp", "log", "tanh", "root"], *[None] * 30])
    return (
        f
        if not last
        else F(Head.POWER, f, number(Fraction(1, 2)))
        if last == "root"
        else F(Head.APPLY, f, value=last)
    )


def random_partition(random, n):
    k = random.randint(2, n - 1)
    return Partition(random.sample([*range(k), *random.choices(range(k), k=n - k)], n))


def random_input(random):
    n, top = random.choice([3, 3, 4, 4, 5]), random.choice([2, 4, 12])
    d = Distances.of(n, lambda i, j: Fraction(random.randint(1, top), random.choice([1, 1, 2, 4])))
    return d, random_partition(random, n)


def value_of(f, d, partition):
    """NaN is None here, and NoValue stands for having no value."""
    try:
        x = Valuation(d.matrix, partition).value(f)
    except (NoValue, Unsettled):
        return NoValue
    return None if x != x else x
