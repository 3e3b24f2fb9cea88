"""Time of `axiomatics prove`, from the start of the process. Run `python benchmarks/proofs.py`."""

import json
import subprocess
import sys
import time

#: Arguments, and the target in seconds.
CASES = [("impossibility", 3), ("impossibility --n 30", 10), ("impossibility --solver cvc5", None), ("", 120)]


def main() -> None:
    for arguments, target in CASES:
        command = [sys.executable, "-m", "axiomatics", "prove", *arguments.split(), "--json"]
        start = time.perf_counter()
        results = json.loads(subprocess.run(command, capture_output=True).stdout)["results"]
        seconds = time.perf_counter() - start
        verdicts = [theorem["verdict"] for result in results for theorem in result["theorems"]]
        goal = f" (target: {target} s)" if target else ""
        shown = f"{verdicts.count('proved')} of {len(verdicts)} theorems proved"
        print(f"prove {arguments or '(all scripts)'}: {shown} in {seconds:.2f} s{goal}")


if __name__ == "__main__":
    main()
