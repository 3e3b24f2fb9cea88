"""Time and memory of whole commands, beside a bare start of Python. Run `python benchmarks/check.py`."""

import json
import os
import subprocess
import sys
import time
from pathlib import Path
from statistics import median

from axiomatics.catalog import CATALOG

WITNESSES = Path(__file__).parents[1] / "counterexamples"


def run(*arguments: str) -> tuple[float, float, bytes]:
    """Seconds, the peak megabytes of the largest process, and the output."""
    start = time.perf_counter()
    with subprocess.Popen([sys.executable, *arguments], stdout=subprocess.PIPE) as process:
        output = process.stdout.read()
        usage = os.wait4(process.pid, 0)[2]
    return time.perf_counter() - start, usage.ru_maxrss / 1024, output


def check(*arguments: str) -> tuple[float, float, list[str]]:
    seconds, megabytes, output = run("-m", "axiomatics", "check", *arguments, "--json")
    return seconds, megabytes, [result["verdict"] for result in json.loads(output)["results"]]


def summary(title: str, times: dict[str, float], target: float, bare: float) -> None:
    slowest = max(times, key=times.__getitem__)
    over = sum(seconds > target for seconds in times.values())
    print(
        f"{title}: median {median(times.values()):.2f} s, slowest {times[slowest]:.2f} s ({slowest}, "
        f"{times[slowest] / bare:.0f} bare starts); {over} of {len(times)} over the target of {target} s"
    )


def main() -> None:
    bare = median(run("-c", "pass")[0] for _ in range(5))
    summary("--help", {f"run {i}": run("-m", "axiomatics", "--help")[0] for i in range(5)}, 0.3, bare)

    times = {}
    for axiom in ("consistency", "scale-invariance"):
        for name in CATALOG:
            for path in WITNESSES.glob(f"{name}-{axiom}-positive-n*.json"):
                n = json.loads(path.read_text())["results"][0]["n"]
                times[f"{name}, {axiom}"], _, verdicts = check(name, "--axiom", axiom, "--n", str(n))
                assert verdicts == ["refuted"], name
    summary("a refutation", times, 2, bare)

    runs = {name: check(name) for name in CATALOG}
    summary("a default check", {name: seconds for name, (seconds, _, _) in runs.items()}, 30, bare)
    print(f"  largest process: {max(megabytes for _, megabytes, _ in runs.values()):.0f} MB (target: 1000)")
    print(f"  unknown results: {sum(verdicts.count('unknown') for _, _, verdicts in runs.values())}")

    seconds, _, output = run("-m", "axiomatics", "atlas", "--n", "4", "--fresh", "--json")
    results = json.loads(output)["results"]
    unknown = [f"{r['candidate']}, {r['axiom']}" for r in results if r["verdict"] == "unknown"]
    print(
        f"atlas --n 4: {len(results)} cells in {seconds:.0f} s (target: 300 s); unknown: {unknown or 'none'}"
    )


if __name__ == "__main__":
    main()
