"""The exact test: the truth of a formula tree at given values of its variables."""

import operator
from collections.abc import Callable, Iterable, Iterator
from fractions import Fraction
from functools import partial, reduce
from itertools import combinations, permutations, product
from math import factorial
from random import Random
from typing import Any, Protocol, assert_never

from axiomatics.axioms.terms import CONTINUOUS, Op, Sort, Term, only_for_proofs, subterms
from axiomatics.core.distances import Distances, edges
from axiomatics.core.errors import InputError
from axiomatics.core.pairings import Shuffle, labellings
from axiomatics.core.partitions import Partition, bell, partitions
from axiomatics.expressions.evaluation import exact_matrix
from axiomatics.expressions.exact import plain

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
    if sort is Sort.LABELLING:
        return labellings(n)
    if sort is Sort.RENAMING:
        return permutations(range(n))
    if sort is Sort.SUBSET:
        return (subset for size in range(2, n + 1) for subset in combinations(range(n), size))
    return range(n) if sort is Sort.POINT else range(1, n + 1)


def drawn(sort: Sort, n: int, random: Random) -> Any:
    """A random renaming, subset, point or count. For any other sort it is None."""
    if sort is Sort.RENAMING:
        return tuple(random.sample(range(n), n))
    if sort is Sort.SUBSET:
        return tuple(sorted(random.sample(range(n), random.randint(2, n))))
    return random.randrange(n) + (sort is Sort.COUNT) if sort in (Sort.POINT, Sort.COUNT) else None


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
    quantified = (term for term in subterms(formula) if term.op in (Op.FORALL, Op.EXISTS))
    return not any(variable.sort in CONTINUOUS for term in quantified for variable in term.value)


def whole(k: Any) -> int:
    if k != int(k):
        raise InputError(f"an axiom asks for {k} clusters, which is not a whole number")
    return int(k)


_COMPARISONS = {Op.LT: operator.lt, Op.LE: operator.le, Op.EQ: operator.eq}


def evaluator(term: Term, n: int, oracle: Oracle) -> Evaluator:
    """A function from the values of the term's free variables to its value. The term is testable."""

    def parts() -> list[Evaluator]:
        return [evaluator(arg, n, oracle) for arg in term.args]

    match term.op:
        case Op.VAR:
            return operator.itemgetter(term)
        case Op.CONST | Op.K:
            constant = oracle.k if term.op is Op.K else term.value
            return lambda _: constant
        case Op.NAMED:
            return evaluator(term.args[0], n, oracle)
        case Op.FORALL | Op.EXISTS:
            return _quantifier(term, n, *parts())
        case Op.IMPLIES:
            given, then = parts()
            return lambda values: not given(values) or then(values)
        case Op.AND | Op.OR:
            every, args = all if term.op is Op.AND else any, parts()
            return lambda values: every(arg(values) for arg in args)
        case Op.LT | Op.LE | Op.EQ:
            return _comparison(term, n, oracle)
        case Op.NOT:
            return applied(operator.not_, parts())
        case Op.ADD | Op.SUB | Op.MUL:
            # Irrational numbers can give one of FLINT's rationals, which never equals a Fraction.
            operation = getattr(operator, term.op)
            return applied(lambda x, y: plain(operation(x, y)), parts())
        case Op.AT:
            return applied(lambda d, i, j: plain(exact_matrix(d)[i][j]) if d.rounded else d[i, j], parts())
        case Op.TOGETHER:
            return applied(lambda p, i, j: p.labels[i] == p.labels[j], parts())
        case Op.MEMBER:
            return applied(lambda i, subset: i in subset, parts())
        case Op.SIZE:
            return applied(lambda p: p.k, parts())
        case Op.PAIR_SUM:
            return applied(partial(_pair_sum, term), parts())
        case Op.RANK:
            return applied(partial(rank_of, n), parts())
        case Op.SCALED:
            return applied(lambda factor, d: d.scaled(factor), parts())
        case Op.RENAMED | Op.RESTRICTED:
            return applied(lambda x, by: getattr(x, term.op)(by), parts())
        case Op.GROUPED:
            return applied(lambda x: Partition(x.labels), parts())
        case Op.SHUFFLED:
            return applied(lambda p: Shuffle(p.shape), parts())
        case Op.OUTPUT:
            return applied(lambda d, k=None: oracle.output(d, None if k is None else whole(k)), parts())
        case Op.DEFINED if term.args[0].sort is not Sort.DISTANCE:
            return applied(lambda a, b: oracle.score(a, b) is not None, parts())
        case Op.DEFINED:
            return applied(lambda d, p: not p.trivial and oracle.score(d, p) is not None, parts())
        case Op.SCORE:
            return applied(oracle.score, parts())
        case Op.MERIT:
            return applied(lambda d, p: oracle.direction * (oracle.score(d, p) or 0), parts())
        case Op.LITERAL | Op.CASES | Op.DIV | Op.APPLY | Op.SUM | Op.OF:
            raise only_for_proofs(term)
    assert_never(term.op)


def rank_of(n: int, first: Partition | int, *others: int) -> int:
    """Partitions are in the order of their labels (000, 001, 010, ...), and pairs in that of (i, j)."""
    digits = first.labels if isinstance(first, Partition) else (first, *others)
    return reduce(lambda rank, digit: rank * n + digit, digits)


def _pair_sum(term: Term, d: Distances, p: Partition) -> Any:
    if d.rounded:
        raise InputError(f"{term} is exact only on rational distances, so it cannot be checked among points")
    return sum(d[edge] ** term.value for edge in edges(d.n) if p.together(*edge))


def applied(operation: Callable[..., Any], args: list[Evaluator]) -> Evaluator:
    """Written out for one to three arguments, because this is the innermost loop of a search."""
    a, b = args[0], args[-1]
    if len(args) == 3:
        middle = args[1]
        return lambda values: operation(a(values), middle(values), b(values))
    if len(args) == 2:
        return lambda values: operation(a(values), b(values))
    return lambda values: operation(a(values))


def _comparison(term: Term, n: int, oracle: Oracle) -> Evaluator:
    compare = _COMPARISONS[term.op]

    def vouched(x: Fraction, y: Fraction) -> bool:
        oracle.vouch(x, y)
        return compare(x, y)

    if all(arg.op is Op.AT for arg in term.args):
        # Between points, two distances are compared by their squares, which are exact.
        places = ([evaluator(x, n, oracle) for x in arg.args] for arg in term.args)
        return applied(compare, [applied(lambda d, i, j: d.comparable[i][j], place) for place in places])
    computed = any(inner.op in (Op.SCORE, Op.MERIT) for inner in subterms(term))
    return applied(vouched if computed else compare, [evaluator(arg, n, oracle) for arg in term.args])


def _quantifier(term: Term, n: int, body: Evaluator) -> Evaluator:
    variables, decisive = term.value, term.op is Op.EXISTS

    def evaluate(values: Values) -> bool:
        for chosen in assignments(variables, n):
            values.update(zip(variables, chosen))
            if body(values) == decisive:
                return decisive
        return not decisive

    return lambda values: evaluate(dict(values))
