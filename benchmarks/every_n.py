"""How much is proved for every n, and how fast. Run `python -m benchmarks.every_n`.

Times are CPU seconds, summed over all processes, so that other work on the machine matters little.
"""

import os
from collections import Counter
from statistics import median

from axiomatics import check
from axiomatics.axioms.registry import find_axiom
from axiomatics.catalog import CATALOG
from axiomatics.checking.every_n import prove_for_every_n
from axiomatics.core.distances import Domain
from tests.candidates.validity_indices import TRUTH
from tests.test_published_code import CODE, VERDICTS

LETTERS = {"s": "scale-invariance", "c": "consistency"}


def spent() -> float:
    return sum(os.times()[:4])


def proofs(cases: list[tuple]) -> dict[tuple, float]:
    """The time of each case that is proved, with its cross-checks."""
    times = {}
    for candidate, axiom in cases:
        start, domain = spent(), Domain.EUCLIDEAN if candidate.takes_points else Domain.POSITIVE
        if prove_for_every_n(candidate, find_axiom(axiom, candidate.kind), domain, timeout=120).proof:
            times[candidate, axiom] = spent() - start
    return times


def report(title: str, cases: list[tuple]) -> dict[tuple, float]:
    times = proofs(cases)
    slowest = max(times, key=times.__getitem__)
    print(
        f"{title}: {len(times)} of {len(cases)} proved; median {median(times.values()):.1f} s, "
        f"slowest {times[slowest]:.1f} s ({slowest[0].name}, {slowest[1]}; target: 5 s)"
    )
    return times


def main() -> None:
    entries = [x for x in CATALOG.values() if x.kind.reads_distances and not x.takes_points]
    own = {True: ("consistency", "richness", "isomorphism-invariance"), False: ("order-invariance",)}
    cases = [(x, axiom) for x in entries for axiom in ("scale-invariance", *own[x.kind.scores])]
    counts = Counter((x.kind.noun, axiom) for x, axiom in report("catalogue, true or not", cases))
    for (noun, axiom), count in counts.items():
        print(f"  {axiom} of a {noun}: {count}")

    report("true cases among everyday indices", [(x, LETTERS[c]) for x in TRUTH for c in TRUTH[x]])
    scores = [name for name in VERDICTS if CODE[name].kind.scores]
    settled = [(CODE[x], a) for x in scores for a, mark in zip(LETTERS.values(), VERDICTS[x]) if mark == "P"]
    report("cases among the published indices that hold at n = 4", settled)

    start, [found] = spent(), check("calinski-harabasz", "consistency", "all", domain="metric", timeout=120)
    print(
        f"calinski-harabasz among metrics: {found.verdict} at n = {found.n}, {spent() - start:.1f} s "
        "(target: 60 s)"
    )


if __name__ == "__main__":
    main()
