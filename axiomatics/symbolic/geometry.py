"""Coordinates as symbols, and the way from them back to distances.

A quadratic form in the coordinates that moving or turning the points cannot change is a weighted sum of
squared distances. A sum of squares about a mean is one. It is rewritten so as soon as it arises, and then
all that is known of distances applies to it.

Variable i is the distance of `edges(n)[i]`. The coordinates come after those, point by point.
"""

from fractions import Fraction
from functools import cache

from flint import fmpq

from axiomatics.core.distances import edges
from axiomatics.expressions import exact, graph
from axiomatics.expressions.graph import NOUGHT, Node
from axiomatics.expressions.signs import ANY

#: The coefficients of the products of at most two variables. A distance only occurs squared.
Quadratic = dict[tuple[int, ...], fmpq]


@cache
def coordinates(n: int, dim: int, start: int = 0) -> tuple[tuple[Node, ...], ...]:
    first = start + len(edges(n))
    return tuple(tuple(graph.var(first + i * dim + axis, ANY) for axis in range(dim)) for i in range(n))


class Geometry:
    """n points with `dim` coordinates each."""

    def __init__(self, n: int, dim: int) -> None:
        self.n, self.dim, self._pairs = n, dim, edges(n)
        self._forms: dict[Node, Quadratic | None] = {}
        self._simplified: dict[Node, Node] = {}

    def simplified(self, node: Node) -> Node:
        """An expression with the same value at all points, in distances if it can be."""
        if node not in self._simplified:
            for part in graph.below([node], self._forms):
                self._forms[part] = self._form_of(part)
            self._simplified[node] = new = self._rewritten(node)
            self._simplified[new] = new
        return self._simplified[node]

    def _form_of(self, node: Node) -> Quadratic | None:
        if node.op == "const":
            return {(): exact.rational(node.value)} if node.value else {}
        if node.op == "var":
            return {(node.value,): fmpq(1)} if node.value >= len(self._pairs) else None
        if node.op == "pow" and node.value == 2 and node.args[0].op == "var":
            return {(node.args[0].value,) * 2: fmpq(1)}
        args = node.args * 2 if node.op == "pow" and node.value == 2 else node.args
        forms = [form for arg in args if (form := self._forms[arg]) is not None]
        if len(forms) < len(args) or (node.op not in ("add", "mul") and args is node.args):
            return None
        terms = [term for form in forms for term in form.items()]
        if node.op != "add":
            if sum(max(map(len, form), default=0) for form in forms) > 2:
                return None
            terms = [((), fmpq(1))]
            for form in forms:
                terms = [(tuple(sorted(a + b)), x * y) for a, x in terms for b, y in form.items()]
        return _collected(terms)

    def _rewritten(self, node: Node) -> Node:
        form, count = self._forms[node], len(self._pairs)
        if form is None or not node.args:
            return node
        placed = {key: c for key, c in form.items() if key and key[0] >= count}
        weights = self._as_distances(placed)
        if weights is None:
            return node
        form = _collected([*((key, c) for key, c in form.items() if key not in placed), *weights.items()])
        squares = {key[0]: c for key, c in sorted(form.items()) if key}
        mixed = len({c > 0 for c in squares.values()}) > 1
        if not placed and not mixed and node.sign != ANY and not node.rises & node.falls:
            return node
        new = graph.add(*(_times(c, graph.power(graph.var(edge), 2)) for edge, c in squares.items()))
        # Among points, though not among all metrics, such a sum can have a sign that its terms do not show.
        if mixed and self._never_negative(squares):
            new = graph.greatest((new, NOUGHT))
        elif mixed and self._never_negative({edge: -c for edge, c in squares.items()}):
            new = graph.least((new, NOUGHT))
        new = graph.add(new, graph.const(form[()])) if () in form else new
        self._forms[new] = form
        return new

    def _as_distances(self, form: Quadratic) -> Quadratic | None:
        """The weights of the squared distances whose sum is this form in the coordinates, if any."""
        if any(len(key) < 2 for key in form):
            return None
        rows = [[x.value for x in point] for point in coordinates(self.n, self.dim)]
        weights, terms = {}, []
        for edge, (i, j) in enumerate(self._pairs if form else ()):
            if cross := form.get((rows[i][0], rows[j][0])):
                weights[edge, edge] = weight = -cross / 2
                for x, y in zip(rows[i], rows[j]):
                    terms += [((x, x), weight), ((y, y), weight), ((x, y), cross)]
        return dict(weights.items()) if _collected(terms) == form else None  # type: ignore[arg-type]

    def _never_negative(self, weights: dict[int, fmpq]) -> bool:
        """Whether the Laplacian of the weights is positive semidefinite, by Gaussian elimination."""
        rows = [[fmpq(0)] * self.n for _ in range(self.n)]
        for edge, weight in weights.items():
            i, j = self._pairs[edge]
            rows[i][j] = rows[j][i] = -weight
            rows[i][i] += weight
            rows[j][j] += weight
        while rows:
            (pivot, *first), *rest = rows
            if pivot < 0 or (not pivot and any(first)):
                return False
            rows = [[x - row[0] * y / pivot if y else x for x, y in zip(row[1:], first)] for row in rest]
        return True


def _collected(terms: list[tuple[tuple[int, ...], fmpq]]) -> Quadratic:
    total: Quadratic = {}
    for key, coefficient in terms:
        total[key] = total.get(key, 0) + coefficient
    return {key: coefficient for key, coefficient in total.items() if coefficient}


def _times(coefficient: Fraction | fmpq, node: Node) -> Node:
    return node if coefficient == 1 else graph.mul(graph.const(coefficient), node)


geometry_of = cache(Geometry)
