"""What linear arithmetic is told of products and quotients of unknowns."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from functools import reduce
from itertools import permutations

from axiomatics.axioms.terms import Op
from axiomatics.derivations.lemmas import Polynomial, plus, times
from axiomatics.lean.scripts.ground import (
    ONE,
    OVER,
    TIMES,
    ZERO,
    Ground,
    implies,
    is_numeral,
    pieces,
    product,
)

#: A formula, and its proof in Lean. An identity of polynomials has None, and gets a lemma if it is needed.
Fact = tuple[Ground, str | None]


def is_arithmetic(x: Ground) -> bool:
    return is_numeral(x) or x[0] in (Op.ADD, Op.SUB, Op.MUL, Op.DIV, TIMES)


def _polynomial(x: Ground, number: Callable[[Ground], int]) -> Polynomial:
    if not is_arithmetic(x):
        return {(number(x),): Fraction(1)}
    if is_numeral(x):
        return plus({}, {(): x[0]})
    a, b = (_polynomial(part, number) for part in x[1:])
    if x[0] is Op.DIV:
        return plus({}, a, 1 / x[2][0])
    return times(a, b) if x[0] in (Op.MUL, TIMES) else plus(a, b, 1 if x[0] is Op.ADD else -1)


def _multiplied_out(x: Ground, unknowns: dict[Ground, int]) -> Ground:
    polynomial = _polynomial(x, lambda part: unknowns.setdefault(part, len(unknowns)))
    listed, terms = list(unknowns), list[Ground]()
    for monomial, coefficient in sorted(polynomial.items()):
        factors = [(coefficient,)] * (coefficient != 1 or not monomial) + [listed[v] for v in monomial]
        terms.append(reduce(lambda rest, factor: product(factor, rest), factors[::-1]))
    return reduce(lambda a, b: (Op.ADD, a, b), terms) if terms else ZERO


def _ordered(c: Ground, a: Ground, b: Ground) -> Ground:
    u, v = product(c, a), product(c, b)
    return (
        Op.AND,
        implies((Op.LE, ZERO, c), (Op.LE, a, b), (Op.LE, u, v)),
        implies((Op.LT, ZERO, c), (Op.LT, a, b), (Op.LT, u, v)),
        implies((Op.LE, c, ZERO), (Op.LE, a, b), (Op.LE, v, u)),
        implies((Op.LT, c, ZERO), (Op.LT, a, b), (Op.LT, v, u)),
    )


def product_facts(formulas: Sequence[Ground], compared: bool) -> Iterator[Fact]:
    """Quotients undo products, and products multiply out. If `compared`, a common factor also keeps order."""
    parts = list(pieces(*formulas))
    products = [part for part in parts if part[0] is TIMES]
    for _, top, bottom in (part for part in parts if part[0] is OVER):
        products.append(undone := product((OVER, top, bottom), bottom))
        yield implies((Op.NOT, (Op.EQ, bottom, ZERO)), (Op.EQ, undone, top)), "div_times"
    partners: dict[Ground, dict[Ground, None]] = defaultdict(lambda: dict.fromkeys([ZERO, ONE]))
    for _, x, y in (whole for whole in products if whole[0] is TIMES):
        partners[x][y] = partners[y][x] = None
    # A factor that equals a product is also multiplied out in that form.
    spelled = {part[1]: part[2] for part in parts if part[0] is Op.EQ and part[2][0] in (TIMES, Op.MUL)}
    unknowns: dict[Ground, int] = {}
    for c, others in partners.items():
        for whole in (product(c, x) for x in (*others, *(spelled[y] for y in others if y in spelled))):
            if whole[0] is TIMES and (expanded := _multiplied_out(whole, unknowns)) != whole:
                yield (Op.EQ, whole, expanded), None
        for a, b in permutations(others, 2):
            if compared or ZERO in (a, b):
                yield _ordered(c, a, b), "times_order"
