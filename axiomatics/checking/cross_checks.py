"""Running a candidate beside the formula that was read from it. This catches slips, and proves nothing."""

import math
import time
from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction
from itertools import product
from random import Random
from typing import Any

from axiomatics.core.distances import Distances, Domain
from axiomatics.core.errors import NoGeneralProof
from axiomatics.core.outputs import BadOutput
from axiomatics.core.partitions import Partition
from axiomatics.core.points import Placement
from axiomatics.derivations.evaluation import NoValue, Unsettled, Valuation
from axiomatics.derivations.formula import Formula
from axiomatics.replay.runner import Call, CandidateRunner, Unsure

#: Each size, and the number of inputs of that size.
_INPUTS = {3: 3, 4: 6, 5: 4, 6: 3, 7: 2, 9: 2, 12: 1, 17: 1, 24: 1, 40: 1, 64: 1}
#: Seconds of CPU time, after which no larger input is begun.
BUDGET = 1.0


def compare(runner: CandidateRunner, formula: Formula, domain: Domain, dim: int | None, least: int) -> int:
    """The largest n at which the two were seen to agree. Raises NoGeneralProof if they differ, or Crash."""
    candidate, random, reached = runner.candidate, Random(0), 0
    start = time.process_time()
    for n in (n + least - 3 for n in _INPUTS):
        for call in _calls(n, _INPUTS[n + 3 - least], candidate.kind.scores, domain, dim, random):
            deadline = start + BUDGET * (1 if reached else 5)
            points = [list(map(float, x)) for x in call.d.points] if isinstance(call.d, Placement) else ()
            lengths = [
                [x.numerator if x.denominator == 1 else float(x) for x in row] for row in call.d.matrix
            ]
            try:
                expected = Valuation(lengths, call.partition, points, deadline).value(formula)
            except Unsettled:
                if time.process_time() > deadline:
                    return reached
                continue
            except NoValue:
                expected = NoValue
            with suppress(Unsure):
                if not _agree(runner, call, expected, runner.on_floats(call)) and not _agree(
                    runner, call, expected, runner.outcome(call)
                ):
                    raise NoGeneralProof(
                        f"the formula that was read differs from the code on an input of {n} points"
                    )
                reached = n
    return reached


def _calls(
    n: int, count: int, scored: bool, domain: Domain, dim: int | None, random: Random
) -> Iterator[Call]:
    """Whole distances that seldom tie, as a tie could leave the answer to rounding."""
    for turn in range(count):
        k = random.randint(2, n - 1 if n < 8 else 3)
        labels = [*range(k), *random.choices(range(k), k=n - k)]
        random.shuffle(labels)
        # Some inputs have the clusters far apart, and some do not.
        gap, low = 2**19 * (turn % 2), 2**20 * (domain is Domain.METRIC)
        if dim:
            axes = [random.sample(range(2**12), n) for _ in range(dim)]
            d: Distances = Placement([axis[i] + labels[i] * gap // 64 for axis in axes] for i in range(n))
        else:
            d = Distances(
                low + random.randint(1, 2**19) + gap * (labels[i] != labels[j])
                for i, j in product(range(n), repeat=2)
                if i < j
            )
        yield Call(d, Partition(labels) if scored else None)


def _agree(runner: CandidateRunner, call: Call, expected: Any, found: Any) -> bool:
    if expected is NoValue or (isinstance(expected, float) and math.isinf(expected)):
        return runner.candidate.where_defined and found is None
    if not runner.candidate.kind.scores:
        with suppress(BadOutput):
            return bool(runner.candidate.read(expected, call.d.n, float, set()) == found)
        return False
    if expected is None or expected != expected or found is None:
        return found is None and (expected is None or expected != expected)
    return math.isclose(expected, Fraction(found), rel_tol=1e-7, abs_tol=1e-12)
