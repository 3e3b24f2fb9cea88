"""A normal form, in which like terms have cancelled and the order of writing no longer shows."""

from fractions import Fraction
from functools import cache
from math import prod

from axiomatics.expressions import graph
from axiomatics.expressions.graph import HALF, NOUGHT, ONE, Node, by_age
from axiomatics.expressions.signs import ZERO

#: A sum of monomials with their coefficients. The constant term belongs to the monomial ONE.
Linear = dict[Node, Fraction]

_linear: dict[Node, Linear] = {}
_normal: dict[Node, Node] = {}
_UNIT = Fraction(1)


def normal(root: Node) -> Node:
    """An expression with the same value everywhere. Products of sums are not multiplied out."""
    if root not in _normal:
        _visit(root)
        if root.op not in graph.CONDITIONS:
            _normal[root] = from_linear(_linear[root])
    return _normal[root]


def linear(root: Node) -> Linear:
    """The terms of a number's normal form. The caller must not change them."""
    _visit(root)
    return _linear[root]


def from_linear(terms: Linear) -> Node:
    return graph.add(
        *(m if terms[m] == 1 else graph.mul(graph.const(terms[m]), m) for m in sorted(terms, key=by_age))
    )


def combine(*parts: tuple[Fraction | int, Linear]) -> Linear:
    total: Linear = {}
    for weight, terms in parts:
        for monomial, coefficient in terms.items():
            term = coefficient if weight == 1 else weight * coefficient
            total[monomial] = total[monomial] + term if monomial in total else term
    return {monomial: coefficient for monomial, coefficient in total.items() if coefficient}


def factors(monomial: Node) -> dict[Node, int]:
    """The bases of a monomial with their whole exponents."""
    found: dict[Node, int] = {}
    for factor in monomial.args if monomial.op == "mul" else () if monomial is ONE else (monomial,):
        # 1/x is a base of its own if x can be 0, since x * (1/x) is then not always 1.
        opens = factor.op == "pow" and factor.value is not HALF
        opens = opens and (factor.value > 0 or not factor.args[0].sign & ZERO)
        base, exponent = (factor.args[0], factor.value) if opens else (factor, 1)
        found[base] = exponent
    return found


def _visit(root: Node) -> None:
    if root in _linear:
        return
    for node in graph.below([root], _linear):
        if node.op in graph.CONDITIONS:
            _linear[node], _normal[node] = {}, _condition(node)
        else:
            _linear[node] = _number(node)


def _condition(node: Node) -> Node:
    if node.op not in ("lt", "le", "eq"):
        return graph.rebuild(node, [_normal[arg] for arg in node.args])
    return graph.compare(node.op, *_cancelled(*node.args))


@cache
def _cancelled(x: Node, y: Node) -> tuple[Node, Node]:
    """Two sides that compare as x and y do. They share no term, and have positive coefficients."""
    if y.serial < x.serial:
        return _cancelled(y, x)[::-1]
    left, right = dict(_linear[x]), dict(_linear[y])
    for monomial in left.keys() | right.keys():
        a, b = left.get(monomial), right.get(monomial)
        if (a and b) or (a or b or _UNIT).numerator < 0:
            left.pop(monomial, None)
            right.pop(monomial, None)
            if a != b:
                gap = (a or NOUGHT.value) - (b or NOUGHT.value)
                (left if gap > 0 else right)[monomial] = abs(gap)
    both = left | right
    if both and (unit := both[min(both, key=by_age)]) != 1:
        left, right = ({m: c / unit for m, c in side.items()} for side in (left, right))
    return from_linear(left), from_linear(right)


def _number(node: Node) -> Linear:
    op, args = node.op, node.args
    if op == "add":
        return combine(*((1, _linear[arg]) for arg in args))
    if op == "mul":
        return _product([(_linear[arg], 1) for arg in args])
    if op == "pow" and node.value is not HALF:
        return _product([(_linear[args[0]], node.value)])
    normal_args = [normal(arg) for arg in args]
    if op == "rank" and node.value in (0, len(args) - 1):
        flat = [x for arg in normal_args for x in (arg.args if _same_end(arg, node) else (arg,))]
        atom = graph.greatest(flat) if node.value else graph.least(flat)
    else:
        atom = graph.rebuild(node, normal_args)
    if atom.op == "const":
        return {ONE: atom.value} if atom.value else {}
    return linear(atom) if atom.op in ("add", "mul") else {atom: _UNIT}


def _same_end(inner: Node, outer: Node) -> bool:
    return inner.op == "rank" and inner.value == (len(inner.args) - 1 if outer.value else 0)


def _product(parts: list[tuple[Linear, int]]) -> Linear:
    if any(not terms for terms, _ in parts):
        return {}
    constant = prod((t[ONE] ** e for t, e in parts if len(t) == 1 and ONE in t), start=_UNIT)
    parts = [(t, e) for t, e in parts if len(t) > 1 or ONE not in t]
    if len(parts) == 1 and parts[0][1] == 1:
        return combine((constant, parts[0][0]))
    exponents: dict[Node, int] = {}
    for terms, exponent in parts:
        unit = terms[min(terms, key=by_age)] if len(terms) == 1 else abs(terms[min(terms, key=by_age)])
        constant *= unit**exponent
        whole = from_linear({monomial: c / unit for monomial, c in terms.items()})
        for base, inner in (factors(whole) if len(terms) == 1 else {whole: 1}).items():
            times = inner * exponent
            if times < 0 and base.sign & ZERO:
                base, times = graph.power(base, -1), -times
            exponents[base] = exponents.get(base, 0) + times
    monomial = graph.mul(
        *(graph.power(b, exponents[b]) for b in sorted(exponents, key=by_age) if exponents[b])
    )
    if monomial.op == "add":
        return combine((constant, linear(monomial)))
    return {} if monomial is NOUGHT else {monomial: constant}
