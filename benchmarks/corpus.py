"""The share of verdicts that are decided on everyday NumPy code. Run `python benchmarks/corpus.py`."""

from collections import Counter
from pathlib import Path

from axiomatics import Candidate, check
from axiomatics.system.loading import load_file

FOLDER = Path(__file__).parents[1] / "tests" / "candidates"
DECIDED = ("proved", "refuted")


def main() -> None:
    as_written, going_on, slowest = Counter[str](), Counter[str](), 0.0
    for file in sorted(FOLDER.glob("published_*.py")):
        for candidate in (x for x in vars(load_file(file)).values() if isinstance(x, Candidate)):
            for result in check(candidate, n=4):
                failed = result.verdict == "error" and candidate.kind.scores
                [rest] = check(candidate, result.axiom, 4, where_defined=True) if failed else [result]
                as_written[result.verdict] += 1
                going_on[rest.verdict] += 1
                slowest = max(slowest, rest.seconds * (rest.verdict in DECIDED))
                if result.verdict not in DECIDED:
                    print(
                        f"{candidate.name}, {result.axiom}: {result.verdict}"
                        + f", then {rest.verdict}" * failed
                    )
    for title, counts in (("as written", as_written), ("with --where-defined after an error", going_on)):
        decided, total = sum(counts[x] for x in DECIDED), counts.total()
        print(f"{title}: {decided} of {total} decided ({decided / total:.0%}), {counts['error']} errors")
    print(f"slowest decided verdict: {slowest:.1f} s")


if __name__ == "__main__":
    main()
