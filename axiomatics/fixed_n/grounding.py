"""A formula tree at a fixed n, as conditions on real variables."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import cache, cached_property
from itertools import chain, combinations
from typing import Any, assert_never

from axiomatics.axioms.evaluation import Values, assignments, rank_of, whole
from axiomatics.axioms.terms import (
    CONTINUOUS,
    NUMBERS,
    Op,
    Sort,
    Term,
    free_variables,
    only_for_comparisons,
    only_for_proofs,
    subterms,
)
from axiomatics.core.distances import Distances, Domain, edges
from axiomatics.core.partitions import Partition
from axiomatics.core.points import Placement
from axiomatics.expressions import graph
from axiomatics.expressions.evaluation import exact_matrix
from axiomatics.expressions.graph import FALSE, NOUGHT, ONE, TRUE, Node
from axiomatics.expressions.homogeneity import degree
from axiomatics.expressions.signs import ANY, POSITIVE
from axiomatics.symbolic.geometry import coordinates
from axiomatics.symbolic.model import DEFINED, Model

#: The model of the candidate at n points, on a partition (for a measure) and with a k (for a function).
Models = Callable[[int, Partition | None, int | None], Model]
#: A value that depends on the distances: when it takes each of its possible values.
Choice = dict[Any, Node]

_SIGNS, _QUANTIFIERS = {Op.NOT: False, Op.NAMED: True}, (Op.FORALL, Op.EXISTS)
#: Whether each connective needs all its parts, and whether its first part counts as it stands.
_JUNCTIONS = {Op.AND: (True, True), Op.OR: (False, True), Op.IMPLIES: (False, False)}
_MOST_ATOMS = 20_000
_atoms: dict[tuple[Any, ...], Node] = {}


class Unsupported(Exception):
    """The formula has a form that cannot be grounded."""


@cache
def _edge_numbers(n: int) -> dict[tuple[int, int], int]:
    return {pair: number for number, (i, j) in enumerate(edges(n)) for pair in ((i, j), (j, i))}


@dataclass(frozen=True)
class Lengths:
    """A distance function: a positive factor times one expression an edge, and times any coordinates."""

    n: int
    nodes: tuple[Node, ...]
    factor: Node = ONE
    points: tuple[tuple[Node, ...], ...] = ()

    @classmethod
    def of(cls, d: Distances) -> "Lengths":
        rows, points = exact_matrix(d), d.points if isinstance(d, Placement) else ()
        nodes = tuple(graph.constant(rows[i][j]) for i, j in edges(d.n))
        return cls(d.n, nodes, ONE, tuple(tuple(map(graph.const, point)) for point in points))

    @cached_property
    def images(self) -> tuple[Node, ...]:
        """What stands for each variable of a model, apart from the factor."""
        return (*self.nodes, *chain(*self.points))

    def at(self, solution: Mapping[Node, Fraction], placed: bool = False) -> Distances:
        """Raises InputError if it is `placed` and two points coincide."""
        if placed:
            return Placement([solution.get(x, 0) for x in point] for point in self.points)
        return Distances(solution.get(node, 1) for node in self.nodes)

    def __hash__(self) -> int:
        return self._hash

    @cached_property
    def _hash(self) -> int:
        return hash((self.nodes, self.factor))

    def __getitem__(self, pair: tuple[int, int]) -> Node:
        if pair[0] == pair[1]:
            return NOUGHT
        node = self.nodes[_edge_numbers(self.n)[pair]]
        return node if self.factor is ONE else graph.mul(self.factor, node)

    def restricted(self, points: Any) -> "Lengths":
        numbers = _edge_numbers(self.n)
        nodes = tuple(self.nodes[numbers[points[i], points[j]]] for i, j in edges(len(points)))
        return Lengths(len(points), nodes, self.factor, tuple(self.points[i] for i in points if self.points))

    def renamed(self, renaming: Any) -> "Lengths":
        return self.restricted(sorted(range(self.n), key=renaming.__getitem__))

    def triangles(self, squared: bool = False) -> Node:
        """x <= y + z for each triangle, or what follows for the squares: x² <= 2 (y² + z²)."""
        rows = [[self[i, j] for j in range(self.n)] for i in range(self.n)]
        sides = dict.fromkeys((rows[i][j], *way) for i, j in edges(self.n) for way in zip(rows[i], rows[j]))

        def bound(*triangle: Node) -> Node:
            x, y, z = (graph.power(side, 1 + squared) for side in triangle)
            return graph.compare("le", x, graph.add(y, z, y, z) if squared else graph.add(y, z))

        return graph.all_of(bound(x, y, z) for x, y, z in sides if x is not y and x is not z)

    def allowed(self, domain: Domain, tie_free: bool) -> Node:
        """That the axiom ranges over these distances."""
        pairs = combinations(self.nodes if tie_free else (), 2)
        distinct = (graph.negate(graph.compare("eq", *pair)) for pair in pairs)
        return graph.all_of([self.triangles() if domain is Domain.METRIC else TRUE, *distinct])

    def placed(self) -> Node:
        """That these are the distances between the points."""

        def link(length: Node, p: tuple[Node, ...], q: tuple[Node, ...]) -> Node:
            gaps = [graph.sub(x, y) for x, y in zip(p, q)]
            if len(gaps) == 1:
                return graph.any_of(graph.compare("eq", length, x) for x in (gaps[0], graph.neg(gaps[0])))
            return graph.compare("eq", graph.power(length, 2), graph.add(*(graph.power(x, 2) for x in gaps)))

        pairs = combinations(self.points, 2)
        return graph.all_of(link(length, *pair) for length, pair in zip(self.nodes, pairs))

    def applied(self, body: Node) -> Node:
        """A model's expression on these distances. A factor is pulled out if homogeneity allows."""
        power = 0 if self.factor is ONE else degree(body)
        if power is None or power.denominator != 1:
            return graph.call(body, tuple(graph.mul(self.factor, x) for x in self.images))
        own = unknowns(self.n, 0, len(self.points[0]) if self.points else None)
        plain = body if self.images == own.images else graph.call(body, self.images)
        return graph.mul(graph.power(self.factor, int(power)), plain) if power else plain


@cache
def unknowns(n: int, start: int, dim: int | None = None) -> Lengths:
    nodes = tuple(graph.var(start + number) for number in range(len(edges(n))))
    return Lengths(n, nodes, ONE, coordinates(n, dim, start) if dim else ())


@cache
def _plain_variables(formula: Term) -> tuple[Term, ...] | None:
    """The variables of an atom that only looks up distances and clusters, whatever the candidate."""
    plain = all(term.op in (Op.VAR, Op.AT, Op.TOGETHER, Op.EQ, Op.LT, Op.LE) for term in subterms(formula))
    return tuple(free_variables(formula)) if plain else None


@dataclass
class Grounder:
    """Grounds one case. `known` conditions are taken as true, and grow as conjuncts are grounded."""

    n: int
    domain: Domain
    models: Models
    k: int
    direction: int
    known: set[Node] = field(default_factory=set)
    #: Outputs fixed by a case split.
    outputs: dict[Lengths, Partition] = field(default_factory=dict)
    #: The variables of inner "for all" quantifiers over the reals.
    universal: set[Node] = field(default_factory=set)
    used: int = 0
    #: The number of coordinates, among points.
    dim: int | None = None
    tie_free: bool = False
    _depth: int = 0

    def fresh(self, sort: Sort) -> Any:
        start = self.used
        self.used += len(edges(self.n)) + self.n * (self.dim or 0) if sort is Sort.DISTANCE else 1
        if sort is Sort.DISTANCE:
            return unknowns(self.n, start, self.dim)
        return graph.var(start, POSITIVE if sort is Sort.POSITIVE else ANY)

    def conjuncts(self, formula: Term, values: Values, positive: bool = True) -> Iterator[Node]:
        """Conditions that together say that the formula is true, or that it is false."""
        op, args = formula.op, formula.args
        if op in (Op.NOT, Op.NAMED):
            yield from self.conjuncts(args[0], values, positive == (op is Op.NAMED))
        elif op == (Op.AND if positive else Op.OR) or (op is Op.IMPLIES and not positive):
            for position, arg in enumerate(args):
                yield from self.conjuncts(arg, values, positive or (op is Op.IMPLIES and position == 0))
        else:
            condition = self.condition(formula, values, positive)
            self.known.add(condition)
            yield condition

    def condition(self, formula: Term, values: Values, positive: bool = True) -> Node:
        op, args = formula.op, formula.args
        if op in _SIGNS:
            return self.condition(args[0], values, positive == _SIGNS[op])
        if op in _JUNCTIONS:
            every, first = _JUNCTIONS[op]
            return (graph.all_of if every == positive else graph.any_of)(
                self.condition(arg, values, positive == (first or place > 0))
                for place, arg in enumerate(args)
            )
        if op in _QUANTIFIERS:
            return self._quantified(formula, values, positive)
        atom = self._atom(formula, values)
        if atom is TRUE or atom in self.known:
            return TRUE if positive else FALSE
        return atom if positive else graph.negate(atom)

    def _atom(self, formula: Term, values: Values) -> Node:
        """A hypothesis about every pair is grounded again for each partition, so its atoms are remembered."""
        variables = _plain_variables(formula)
        if variables is None:
            return self.value(formula, values)
        key = (formula, *map(values.__getitem__, variables))
        if key not in _atoms:
            if len(_atoms) > _MOST_ATOMS:
                _atoms.clear()
            _atoms[key] = self.value(formula, values)
        return _atoms[key]

    def _quantified(self, formula: Term, values: Values, positive: bool) -> Node:
        every = (formula.op is Op.FORALL) == positive
        finite = tuple(v for v in formula.value if v.sort not in CONTINUOUS)
        reals = [v for v in formula.value if v.sort in CONTINUOUS]
        if reals and not every and self._depth:
            raise Unsupported("its quantifiers over the reals alternate more than once")

        def instance(chosen: tuple[Any, ...]) -> Node:
            inner = {**values, **dict(zip(finite, chosen))}
            if not reals:
                return self.condition(formula.args[0], inner, positive)
            inner |= {v: self.fresh(v.sort) for v in reals}
            lengths = [inner[v] for v in reals if v.sort is Sort.DISTANCE]
            allowed = graph.all_of(d.allowed(self.domain, self.tie_free) for d in lengths)
            self._depth += every
            body = self.condition(formula.args[0], inner, positive)
            self._depth -= every
            if not every:
                return graph.all_of([allowed, body])
            for v in reals:
                self.universal.update(inner[v].nodes if v.sort is Sort.DISTANCE else [inner[v]])
            return graph.any_of([graph.negate(allowed), body])

        return (graph.all_of if every else graph.any_of)(map(instance, assignments(finite, self.n)))

    def value(self, term: Term, values: Values) -> Any:
        """Lengths for a distance function, a Choice for a partition, a Node for a number or a formula."""
        op, args = term.op, (self.value(arg, values) for arg in term.args)
        match op:
            case Op.VAR:
                x = values[term]
                if isinstance(x, Distances):
                    return Lengths.of(x)
                if term.sort is Sort.PARTITION:
                    return {x: TRUE}
                return graph.const(x) if term.sort in NUMBERS and isinstance(x, int | Fraction) else x
            case Op.CONST:
                return _truth(term.value) if term.sort is Sort.TRUTH else graph.const(term.value)
            case Op.K:
                return graph.const(self.k)
            case Op.NOT | Op.AND | Op.OR | Op.IMPLIES | Op.FORALL | Op.EXISTS | Op.NAMED:
                return self.condition(term, values)
            case Op.EQ | Op.LT | Op.LE:
                x, y = args
                if term.args[0].sort is Sort.PARTITION:
                    return graph.any_of(graph.all_of([x[p], y[p]]) for p in x if p in y)
                return graph.compare(op.value, x, y) if term.args[0].sort in NUMBERS else _truth(x == y)
            case Op.ADD | Op.SUB | Op.MUL:
                return getattr(graph, op)(*args)
            case Op.AT:
                d, i, j = args
                return d[i, j]
            case Op.TOGETHER:
                choice, i, j = args
                return self._where(choice, lambda p: p.together(i, j))
            case Op.MEMBER:
                i, subset = args
                return _truth(i in subset)
            case Op.SIZE:
                return _chosen(next(args), lambda p: graph.const(p.k))
            case Op.PAIR_SUM:
                d, choice = args
                powers = {edge: graph.power(d[edge], term.value) for edge in edges(d.n)}
                return _chosen(choice, lambda p: graph.add(*(x for e, x in powers.items() if p.together(*e))))
            case Op.RANK if term.args[0].sort is Sort.PARTITION:
                return _chosen(next(args), lambda p: graph.const(rank_of(self.n, p)))
            case Op.RANK:
                return graph.const(rank_of(self.n, *args))
            case Op.SCALED:
                factor, d = args
                return replace(d, factor=factor if d.factor is ONE else graph.mul(factor, d.factor))
            case Op.RENAMED | Op.RESTRICTED:
                x, by = args
                if term.sort is Sort.DISTANCE:
                    return getattr(x, op)(by)
                return _grouped([(getattr(p, op)(by), when) for p, when in x.items()])
            case Op.OUTPUT:
                return self._output(term, next(args), values)
            case Op.DEFINED:
                d, choice = args
                return graph.any_of(
                    graph.all_of([when, d.applied(self.models(d.n, p, None).when(DEFINED))])
                    for p, when in choice.items()
                    if not p.trivial
                )
            case Op.SCORE | Op.MERIT:
                d, choice = args
                return _chosen(choice, lambda p: self._score(d, p, op is Op.MERIT and self.direction < 0))
            case Op.LITERAL | Op.CASES | Op.DIV | Op.APPLY | Op.SUM | Op.OF:
                raise only_for_proofs(term)
            case Op.GROUPED | Op.SHUFFLED:
                raise only_for_comparisons(term)
        assert_never(op)

    @staticmethod
    def _where(choice: Choice, test: Callable[[Any], bool]) -> Node:
        passing = [when for value, when in choice.items() if test(value)]
        return TRUE if len(passing) == len(choice) else graph.any_of(passing)

    def _output(self, term: Term, d: Lengths, values: Values) -> Choice:
        if len(term.args) == 1 and d in self.outputs:
            return {self.outputs[d]: TRUE}
        ways: list[tuple[Partition, Node]] = []
        counts = self._counts(term.args[1], values) if len(term.args) == 2 else {None: TRUE}
        for k, given in counts.items():
            cases = self.models(d.n, None, k).cases.items()
            ways += [(p, graph.all_of([given, d.applied(c)])) for p, c in cases if isinstance(p, Partition)]
        return _grouped(ways)

    def _counts(self, term: Term, values: Values) -> Choice:
        if term.op is Op.SIZE:
            return _grouped([(p.k, when) for p, when in self.value(term.args[0], values).items()])
        k = self.value(term, values)
        if k.op != "const":
            raise Unsupported("it computes k from the distances")
        return {whole(k.value): TRUE}

    def _score(self, d: Lengths, p: Partition, negated: bool) -> Node:
        score = None if p.trivial else self.models(d.n, p, None).score
        return NOUGHT if score is None else d.applied(graph.neg(score) if negated else score)


def _chosen(choice: Choice, number: Callable[[Partition], Node]) -> Node:
    result = None
    for p, when in choice.items():
        result = number(p) if result is None else graph.ite(when, number(p), result)
    return result or NOUGHT


def _truth(holds: bool) -> Node:
    return TRUE if holds else FALSE


def _grouped(ways: list[tuple[Any, Node]]) -> Choice:
    groups: dict[Any, list[Node]] = {}
    for value, when in ways:
        groups.setdefault(value, []).append(when)
    return {value: graph.any_of(whens) for value, whens in groups.items()}
