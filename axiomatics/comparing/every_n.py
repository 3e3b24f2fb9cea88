"""Proofs for every n, for an index of the four pair counts.

The axiom becomes a claim about numbers of pairs, which is proved for all reals that are 0 or at least 1.
Numbers at which it fails refute nothing, as there may be no partitions that have them.
"""

from contextlib import suppress
from fractions import Fraction
from itertools import product
from random import Random

from axiomatics.all_n.reader import read
from axiomatics.axioms.language import Axiom
from axiomatics.comparing.coefficients import by_coefficients
from axiomatics.comparing.count_claims import Breach, breaches
from axiomatics.comparing.count_polynomials import PAIR_COUNTS, POINT_COUNT
from axiomatics.comparing.explaining import formula_lines, sentences
from axiomatics.comparing.invariance import IGNORES_NAMES, meaning, why_names_may_matter
from axiomatics.comparing.pair_counts import PairIndex, as_pair_index
from axiomatics.comparing.point_sums import NotCounted
from axiomatics.comparing.sampling import random_pair
from axiomatics.core.candidates import Candidate
from axiomatics.core.distances import edges
from axiomatics.core.errors import NoGeneralProof
from axiomatics.core.partitions import Partition
from axiomatics.core.results import GeneralProof
from axiomatics.expressions import exact, graph
from axiomatics.expressions.evaluation import Point
from axiomatics.expressions.exact import Unsure
from axiomatics.expressions.graph import NOUGHT, ONE, Node
from axiomatics.expressions.signs import POSITIVE
from axiomatics.fixed_n.solving import Portfolio
from axiomatics.replay.calls import agree
from axiomatics.replay.comparisons import ComparisonRunner, claims
from axiomatics.system.budget import Clock

_WORK = 3_000_000
#: The sizes at which the expression is compared with the real function, a few pairs each.
_TESTED_SIZES = (3, 4, 5, 6, 8, 11, 16, 33, 64)


def prove_on_pair_counts(candidate: Candidate, axiom: Axiom, clock: Clock) -> GeneralProof:
    """Raises NoGeneralProof, OutOfTime, or Crash if the real function fails on the way."""
    blocks = [block for block in claims(axiom.formula) if meaning(block) not in IGNORES_NAMES]
    if len(blocks) < len(claims(axiom.formula)) and (reason := why_names_may_matter(candidate)):
        raise NoGeneralProof(reason)
    if not blocks:
        sentence = "The code uses points and labels only as names, and never their order or their values."
        return GeneralProof(total=False, sentences=((sentence,),), method="symmetry")
    try:
        index = as_pair_index(read(candidate))
    except NotCounted as reason:
        raise NoGeneralProof(
            f"the code is not read as an index of the four pair counts: it {reason}"
        ) from None
    lines, solver = formula_lines(candidate.name, index), Portfolio(clock, lambda _: None)

    def never(condition: Node) -> bool | None:
        return _never(Breach(condition, PAIR_COUNTS, graph.add(*PAIR_COUNTS), ""), solver)

    try:
        _compare_with_code(candidate, index, clock)
        if not never(index.hazard):
            raise NoGeneralProof("for some pair counts the code may divide by zero, or take a negative root")
        direction = -1 if candidate.better == "lower" else 1
        every = [breach for block in blocks for breach in breaches(block, index, direction)]
        for breach in every:
            if (impossible := _never(breach, solver)) is None:
                raise NoGeneralProof("z3 does not settle the claim about its pair counts")
            if not impossible:
                raise NoGeneralProof("the argument fails at some pair counts, which partitions need not have")
    except NoGeneralProof as obstacle:
        raise NoGeneralProof(str(obstacle), lines) from None
    by_z3 = solver.asked > 0
    return GeneralProof(
        total=bool(never(index.fault)),
        formula=lines,
        sentences=sentences([breach.argument for breach in every][-1], by_z3),
        method="counts+z3" if by_z3 else "counts",
        notes=("It holds where the index is defined.",) * (not never(graph.negate(index.defined))),
        compared_to=_TESTED_SIZES[-1],
    )


def _never(breach: Breach, solver: Portfolio) -> bool | None:
    """Whether no numbers of pairs among three points or more meet the condition. None if z3 cannot tell."""
    condition, sizes, pairs, _ = breach
    facts = [condition, graph.compare("le", graph.const(3), pairs)]
    if POINT_COUNT in graph.variables(condition):
        twice = graph.mul(POINT_COUNT, graph.sub(POINT_COUNT, ONE))
        facts += [graph.compare("eq", twice, graph.add(pairs, pairs))]
    elif _is_met_by_chance(graph.all_of(facts), sizes):
        return False
    for present in product((False, True), repeat=len(sizes)):
        solver.clock.check()
        case = {x: graph.var(x.value, POSITIVE) if there else NOUGHT for x, there in zip(sizes, present)}
        left = by_coefficients(graph.substitute(graph.all_of(facts), case))
        bounds = [graph.compare("le", ONE, x) for x in graph.variables(left)]
        if (found := solver.solve(graph.all_of([left, *bounds]), _WORK)) is not False:
            return None if found is None else False
    return True


def _is_met_by_chance(condition: Node, sizes: tuple[Node, ...]) -> bool:
    """z3 can be slow to find what a few small numbers show."""
    random = Random(0)
    with suppress(Unsure):
        return any(
            Point({x: Fraction(random.choice((0, 1, 1, 2, 5))) for x in sizes})[condition] for _ in range(60)
        )
    return False


def _compare_with_code(candidate: Candidate, index: PairIndex, clock: Clock) -> None:
    """This would catch a slip in the reading. It proves nothing."""
    runner, random = ComparisonRunner(candidate), Random(0)
    for n in _TESTED_SIZES:
        ends = Partition([0] * n), Partition(range(n))
        for a, b in [*product(ends, repeat=2), *(random_pair(n, random) for _ in range(6))]:
            clock.check()
            joined = [(a.together(*edge), b.together(*edge)) for edge in edges(n)]
            counts = (Fraction(joined.count(pattern)) for pattern in product((True, False), (True, False)))
            point = Point({POINT_COUNT: Fraction(n), **dict(zip(PAIR_COUNTS, counts))})
            real = runner.as_written(a, b)
            expected = exact.approximate(point[index.value]) if point[index.defined] else None
            if not (point[index.hazard] or agree(expected, real)):
                raise NoGeneralProof(f"its formula and the real function disagree on {a} and {b}")
