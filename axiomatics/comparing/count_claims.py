"""An axiom for an index of the pair counts, as a claim about numbers that covers every n.

Some partitions sort the pairs of points into kinds, by which of the partitions join them. Each pair count is
a sum of the sizes of some kinds, and a relation such as `refines` says that some kinds are empty.
"""

from collections.abc import Iterator
from fractions import Fraction
from itertools import product
from typing import NamedTuple

from axiomatics.axioms import comparisons
from axiomatics.axioms.blocks import Block
from axiomatics.axioms.terms import Op, Sort, Term
from axiomatics.comparing.cases import conditions
from axiomatics.comparing.count_polynomials import PAIR_COUNTS, POINT_COUNT
from axiomatics.comparing.invariance import meaning
from axiomatics.comparing.pair_counts import PairIndex
from axiomatics.comparing.pair_rules import pair_rule
from axiomatics.core.errors import NoGeneralProof
from axiomatics.expressions import graph
from axiomatics.expressions.evaluation import Point
from axiomatics.expressions.graph import FALSE, NOUGHT, TRUE, Node
from axiomatics.expressions.signs import POSITIVE, ZERO
from axiomatics.replay.comparisons import claims

_MOST_PARTITIONS = 3
_COMPARISONS = {Op.LT: "lt", Op.LE: "le", Op.EQ: "eq"}
_PATTERNS = list(product((True, False), repeat=2))
_MONOTONE = [
    meaning(block)
    for x in (comparisons.monotonicity, comparisons.weak_monotonicity)
    for block in claims(x.formula)
]
_BASELINE = [meaning(block) for block in claims(comparisons.constant_baseline.formula)]


class Breach(NamedTuple):
    """A condition on the sizes of kinds of pair. A block holds for every n if none of its breaches can."""

    condition: Node
    #: The unknowns, each of them a whole number, and the number of all pairs.
    sizes: tuple[Node, ...]
    pairs: Node
    #: Why that suffices, for a reader.
    argument: str


def _sizes(count: int) -> tuple[Node, ...]:
    return tuple(graph.var(10 + place, POSITIVE | ZERO) for place in range(count))


def breaches(block: Block, index: PairIndex, direction: int) -> Iterator[Breach]:
    """Raises NoGeneralProof if the block is no matter of pair counts."""
    if meaning(block) in _BASELINE:
        yield _off_the_line(index)
        return
    kinds = _PairKinds(block, index, direction)
    argument = (
        f"Sort the pairs of points into {2 ** len(block.variables)} kinds, by which of the partitions "
        "join them. Each count is a sum of the sizes of some kinds."
    )
    if meaning(block) not in _MONOTONE:
        yield Breach(graph.negate(kinds.term(block.body)), kinds.sizes, graph.add(*kinds.sizes), argument)
        return
    # Between the two steps the index must have a value, so that is claimed too.
    given, defined = ([kinds.term(part) for part in parts] for parts in conditions(block))
    broken = graph.all_of([*given, graph.negate(graph.all_of([*defined, kinds.term(block.body.args[1])]))])
    argument += " An improvement joins some pairs and parts others, and it is enough to do one or the other."
    _, before, after = block.variables
    for kind, size in zip(kinds.kinds, kinds.sizes):
        if kind[before] != kind[after]:
            others = tuple(other for other in kinds.sizes if other is not size)
            yield Breach(graph.substitute(broken, {size: NOUGHT}), others, graph.add(*others), argument)


def _at(expression: Node, counts: tuple[Node, ...]) -> Node:
    return graph.substitute(expression, dict(zip(PAIR_COUNTS, counts)))


def _off_the_line(index: PairIndex) -> Breach:
    """Shuffling keeps how many pairs each partition joins, and gives N11 the mean αβ/N.

    So the mean score is c if, at fixed α and β, the score is a linear function of N11 that is c at αβ/N.
    """
    independent = Point(dict.fromkeys(PAIR_COUNTS, Fraction(1)) | {POINT_COUNT: Fraction(3)})[index.value]
    baseline = graph.constant(independent)
    both, first, second, neither, moved = sizes = _sizes(5)
    low = both, graph.add(first, moved), graph.add(second, moved), neither
    high = graph.add(both, moved), first, second, graph.add(neither, moved)
    # N11·N00 − N10·N01 is N·N11 − αβ, so it measures N11 from its mean.
    gaps = [graph.sub(graph.mul(x[0], x[3]), graph.mul(x[1], x[2])) for x in (low, high)]
    gains = [graph.sub(_at(index.value, x), baseline) for x in (low, high)]
    holds = [
        *(_at(index.defined, x) for x in (low, high)),
        graph.compare("eq", graph.mul(gains[0], gaps[1]), graph.mul(gains[1], gaps[0])),
        graph.any_of(
            [graph.negate(graph.compare("eq", gaps[0], NOUGHT)), graph.compare("eq", gains[0], NOUGHT)]
        ),
    ]
    non_trivial = [graph.compare("lt", NOUGHT, graph.add(*half)) for half in (low[:2], low[2:])]
    argument = (
        "A shuffle keeps the number of pairs that each partition joins. With those fixed, the score is "
        f"linear in the pairs that both join, and it is {baseline} where those are as many as on average."
    )
    condition = graph.all_of([*non_trivial, graph.negate(graph.all_of(holds))])
    return Breach(condition, sizes, graph.add(*low), argument)


class _PairKinds:
    """The terms of one block, as expressions in the sizes of the kinds of pair."""

    def __init__(self, block: Block, index: PairIndex, direction: int) -> None:
        variables = block.variables
        if len(variables) > _MOST_PARTITIONS or any(x.sort is not Sort.PARTITION for x in variables):
            raise NoGeneralProof(f"the axiom has variables other than {_MOST_PARTITIONS} partitions or fewer")
        self.index, self.direction = index, direction
        #: For each kind of pair, which of the partitions join it. The hypothesis rules some out.
        self.kinds = [dict(zip(variables, x)) for x in product((True, False), repeat=len(variables))]
        for rule in filter(None, map(pair_rule, conditions(block)[0])):
            self.kinds = [x for x in self.kinds if tuple(x[p] for p in rule.partitions) not in rule.banned]
        self.sizes = _sizes(len(self.kinds))

    def _pairs(self, partitions: tuple[Term, ...], *patterns: tuple[bool, ...]) -> Node:
        fitting = zip(self.kinds, self.sizes)
        return graph.add(*(size for kind, size in fitting if tuple(kind[p] for p in partitions) in patterns))

    def term(self, term: Term) -> Node:
        op, args = term.op, term.args
        if term.sort is Sort.TRUTH and (rule := pair_rule(term)):
            return graph.compare("eq", self._pairs(rule.partitions, *rule.banned), NOUGHT)
        match op:
            case Op.CONST if term.sort is Sort.TRUTH:
                return TRUE if term.value else FALSE
            case Op.CONST:
                return graph.const(term.value)
            case Op.NAMED:
                return self.term(args[0])
            case Op.NOT:
                return graph.negate(self.term(args[0]))
            case Op.AND | Op.OR:
                return (graph.all_of if op is Op.AND else graph.any_of)(map(self.term, args))
            case Op.IMPLIES:
                return graph.any_of([graph.negate(self.term(args[0])), self.term(args[1])])
            case Op.LT | Op.LE | Op.EQ:
                return graph.compare(_COMPARISONS[op], *map(self.term, args))
            case Op.ADD | Op.SUB | Op.MUL:
                return getattr(graph, op)(*map(self.term, args))
            case Op.SCORE | Op.MERIT | Op.DEFINED if all(arg.op is Op.VAR for arg in args):
                own = self.index.defined if op is Op.DEFINED else self.index.value
                found = _at(own, tuple(self._pairs(args, pattern) for pattern in _PATTERNS))
                return graph.neg(found) if op is Op.MERIT and self.direction < 0 else found
        raise NoGeneralProof(f"the axiom speaks of {term}, which is no matter of pair counts")
