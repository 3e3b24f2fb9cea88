"""The exact test: the truth of a formula tree at given values of its variables."""

import operator
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from fractions import Fraction
from itertools import combinations, permutations, product
from math import factorial
from typing import Any, Protocol

from axiomatics.axioms.terms import CONTINUOUS, Sort, Term, subterms
from axiomatics.core.distances import Distances
from axiomatics.core.errors import InputError
from axiomatics.core.partitions import Partition, bell, partitions

Values = dict[Term, Any]
Evaluator = Callable[[Values], Any]


class Oracle(Protocol):
    """The function or measure that a formula speaks of."""

    k: int
    #: 1 if higher scores are better, else -1.
    direction: int

    def output(self, d: Distances, k: int | None = None) -> Partition: ...
    def score(self, d: Distances, partition: Partition) -> Fraction | None: ...
    def vouch(self, x: Fraction, y: Fraction) -> None:
        """Raise if the order of two computed numbers may be an effect of rounding."""


def members(sort: Sort, n: int) -> Iterable[Any]:
    """All values of a finite sort."""
    if sort is Sort.PARTITION:
        return partitions(n)
    if sort is Sort.RENAMING:
        return permutations(range(n))
    if sort is Sort.SUBSET:
        return (subset for size in range(2, n + 1) for subset in combinations(range(n), size))
    return range(n) if sort is Sort.POINT else range(1, n + 1)


def count(sort: Sort, n: int) -> int:
    return {Sort.PARTITION: bell(n), Sort.RENAMING: factorial(n), Sort.SUBSET: 2**n - n - 1}.get(sort, n)


def assignments(variables: tuple[Term, ...], n: int) -> Iterator[tuple[Any, ...]]:
    """All values of some finite variables, without listing those of the first."""
    if not variables:
        return iter([()])
    if any(variable.sort is Sort.RENAMING for variable in variables[1:]):  # Too many to hold in memory.
        return (
            (x, *others) for x in members(variables[0].sort, n) for others in assignments(variables[1:], n)
        )
    rest = [list(members(variable.sort, n)) for variable in variables[1:]]
    return ((first, *others) for first in members(variables[0].sort, n) for others in product(*rest))


def is_testable(formula: Term) -> bool:
    """Whether its quantifiers are all finite, so that it can be evaluated."""
    quantified = (term for term in subterms(formula) if term.op in ("forall", "exists"))
    return not any(variable.sort in CONTINUOUS for term in quantified for variable in term.value)


def whole(k: Any) -> int:
    if k != int(k):
        raise InputError(f"an axiom asks for {k} clusters, which is not a whole number")
    return int(k)


_COMPARISONS = {"lt": operator.lt, "le": operator.le, "eq": operator.eq}
_OPERATIONS: dict[str, Callable[..., Any]] = {
    **_COMPARISONS,
    "add": operator.add,
    "sub": operator.sub,
    "mul": operator.mul,
    "not": operator.not_,
    "at": lambda d, i, j: d[i, j],
    "comparable": lambda d, i, j: d.comparable[i][j],
    "size": lambda p: p.k,
    "scaled": lambda factor, d: d.scaled(factor),
    "renamed": lambda x, renaming: x.renamed(renaming),
    "restricted": lambda x, subset: x.restricted(subset),
    "together": lambda p, i, j: p.labels[i] == p.labels[j],
    "member": lambda i, subset: i in subset,
}


def evaluator(term: Term, n: int, oracle: Oracle) -> Evaluator:
    """A function from the values of the term's free variables to its value. The term is testable."""
    op = term.op
    if op == "var":
        return lambda values: values[term]
    if op in ("const", "k"):
        constant = oracle.k if op == "k" else term.value
        return lambda _: constant
    if op in _COMPARISONS and all(arg.op == "at" for arg in term.args):
        # Between points, two distances are compared by their squares, which are exact.
        term = replace(term, args=tuple(replace(arg, op="comparable") for arg in term.args))
    args = [evaluator(arg, n, oracle) for arg in (term.args[:1] if op == "named" else term.args)]
    a, b = args[0], args[-1]
    if op == "named":
        return a
    if op in ("forall", "exists"):
        return _quantifier(term, n, a)
    if op == "implies":
        return lambda values: not a(values) or b(values)
    if op in ("and", "or"):
        every = all if op == "and" else any
        return lambda values: every(arg(values) for arg in args)
    operation = _operation(term, oracle)
    if len(args) == 3:
        middle = args[1]
        return lambda values: operation(a(values), middle(values), b(values))
    if len(args) == 2:
        return lambda values: operation(a(values), b(values))
    return lambda values: operation(a(values))


def _operation(term: Term, oracle: Oracle) -> Callable[..., Any]:
    def vouched(x: Fraction, y: Fraction) -> bool:
        oracle.vouch(x, y)
        return _COMPARISONS[term.op](x, y)

    match term.op:
        case "output":
            return lambda d, k=None: oracle.output(d, None if k is None else whole(k))
        case "defined":
            return lambda d, p: not p.trivial and oracle.score(d, p) is not None
        case "score":
            return oracle.score
        case "merit":
            return lambda d, p: oracle.direction * (oracle.score(d, p) or 0)
        case "lt" | "le" | "eq" if any(inner.op in ("score", "merit", "at") for inner in subterms(term)):
            return vouched
    return _OPERATIONS[term.op]


def _quantifier(term: Term, n: int, body: Evaluator) -> Evaluator:
    variables, decisive = term.value, term.op == "exists"

    def evaluate(values: Values) -> bool:
        for chosen in assignments(variables, n):
            values.update(zip(variables, chosen))
            if body(values) == decisive:
                return decisive
        return not decisive

    return lambda values: evaluate(dict(values))
