"""Time of `axiomatics explore`, from the start of the process. Run `python benchmarks/explore.py`.

The sweep at the end takes minutes. `--no-sweep` leaves it out.
"""

import json
import subprocess
import sys
import time
from typing import Any

TARGET, SWEEP_TARGET = 30, 600
KLEINBERG = "scale-invariance richness"
#: Arguments, and the known verdict.
CASES = [
    *(
        (f"{KLEINBERG} {kind}consistency --n {n}", "impossible")
        for kind in ("", "refinement-", "inner-", "outer-")
        for n in (3, 4)
    ),
    (f"{KLEINBERG} --n 2", "impossible"),
    *((f"{KLEINBERG} weak-consistency --n {n}", "possible") for n in (3, 4)),
    *((f"scale-invariance near-richness refinement-consistency --n {n}", "possible") for n in (3, 4)),
    ("richness refinement-preferring --n 4", "impossible"),
]


def timed(arguments: str) -> tuple[dict[str, Any], float]:
    command = [sys.executable, "-m", "axiomatics", "explore", *arguments.split(), "--json"]
    start = time.perf_counter()
    answer = json.loads(subprocess.run(command, capture_output=True, check=True).stdout)
    return answer, time.perf_counter() - start


def main() -> None:
    for arguments, known in CASES:
        answer, seconds = timed(arguments)
        verdict = f"{answer['verdict']} (known: {known})"
        print(f"explore {arguments}: {verdict} in {seconds:.1f} s (target: {TARGET} s)", flush=True)
    if "--no-sweep" not in sys.argv:
        answer, seconds = timed("--sweep --n 4")
        counts = ", ".join(f"{count:,} {verdict}" for verdict, count in answer["counts"].items())
        print(f"explore --sweep --n 4: {counts} in {seconds:.0f} s (target: {SWEEP_TARGET} s)")


if __name__ == "__main__":
    main()
