"""Time of `axiomatics antichains`, from the start of the process. Run `python benchmarks/antichains.py`."""

import json
import subprocess
import sys
import time

#: Options, the JSON field to show, its known value, and the target in seconds.
CASES = [
    ("--n 5 --count", "count", 79_814_832, 5),
    ("--n 5 --count --maximal", "count", 14_094, 5),
    ("--n 7 --largest", "size", 350, 10),
    ("--n 8 --largest", "size", 1701, None),
]


def main() -> None:
    for options, field, known, target in CASES:
        command = [sys.executable, "-m", "axiomatics", "antichains", *options.split(), "--json"]
        start = time.perf_counter()
        found = json.loads(subprocess.run(command, capture_output=True, check=True).stdout)[field]
        seconds = time.perf_counter() - start
        goal = f" (target: {target} s)" if target else ""
        print(f"antichains {options}: {field} {found:,} (known: {known:,}) in {seconds:.2f} s{goal}")


if __name__ == "__main__":
    main()
