"""The largest n at which consistency is decided: Axiomatics beside z3, CrossHair and Hypothesis.

    python benchmarks/reach.py [CASE]... [--peer z3]... [--budget 60] [--n N]...

Each attempt has one fresh process, on one core. Its time is CPU time after the imports, and its memory
the peak resident size of its largest process. A tool climbs through a case's sizes until it first fails to
decide. Axiomatics' times include shrinking a counterexample, which no peer does. reach_peers.py has the
peers' encodings. All cases at the default budget take about an hour.
"""

import argparse
import os
import resource
import subprocess
import sys
import time
from contextlib import suppress
from typing import NamedTuple

import psutil

OURS, PEERS = "axiomatics", ("z3", "crosshair", "hypothesis")
MOST_MB = 2000
#: Seconds allowed for the imports, which are not timed.
START_UP = 3
#: The tools keep their own limits by the clock, so on a busy machine they need more than the budget.
PATIENCE = 10
#: The speed target applies at the largest n that takes a peer longer than this many seconds.
SLOW, SPEED_TARGET = 5, 10

EACH, SPARSE = range(3, 17), (3, 4, 5, 6, 8, 12, 16, 24, 32, 48, 64)


class Case(NamedTuple):
    candidate: str
    sizes: range | tuple[int, ...]
    #: The n to reach.
    target: int | None = None
    domain: str = "positive"


CASES = {
    **{
        name: Case(name, EACH, 8)
        for name in ("silhouette", "dunn", "relative-margin-own", "weakest-link", "mcclain-rao", "min-sum")
    },
    "single-linkage": Case("single-linkage", EACH, 6),
    "kruskal": Case("kruskal", EACH, 5),
    "c-index": Case("c-index", EACH, 5),
    "gamma": Case("gamma", EACH, 5),
    "relative-margin": Case("relative-margin", SPARSE),
    "k-means": Case("k-means", SPARSE),
    "calinski-harabasz": Case("calinski-harabasz", SPARSE),
    "calinski-harabasz-metric": Case("calinski-harabasz", SPARSE[6:], 16, "metric"),
}


class Attempt(NamedTuple):
    verdict: str
    seconds: float
    megabytes: float


def work(tool: str, name: str, n: int, budget: float) -> None:
    """One attempt, in its own process."""
    import reach_peers

    # Well above the limit that counts, so that only a runaway is stopped by it.
    resource.setrlimit(resource.RLIMIT_DATA, (3 * MOST_MB << 20,) * 2)
    decide = reach_peers.prepare(tool)
    case = CASES[name]
    start = sum(os.times()[:4])
    verdict = decide(reach_peers.CANDIDATES[case.candidate], n, case.domain, PATIENCE * budget)
    print(verdict, sum(os.times()[:4]) - start, flush=True)


def stop_after(pid: int, seconds: float) -> None:
    """Wait for the process to end, and end it if it computes for longer than this with its children."""
    with suppress(psutil.NoSuchProcess):
        process = psutil.Process(pid)
        while process.status() != psutil.STATUS_ZOMBIE:
            with suppress(psutil.NoSuchProcess):
                if sum(sum(p.cpu_times()[:4]) for p in (process, *process.children())) > seconds:
                    process.kill()
            time.sleep(0.25)


def attempt(tool: str, name: str, n: int, budget: float) -> Attempt | None:
    """None if the tool does not decide within the time and the memory."""
    command = [sys.executable, __file__, name, "--budget", str(budget), "--attempt", tool, str(n)]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        stop_after(process.pid, budget + START_UP)
        answer = process.stdout.read().split()
        _, status, usage = os.wait4(process.pid, 0)
    if os.waitstatus_to_exitcode(status) > 0:
        print(f"    {tool} failed at n = {n}, with the error above")
    if not answer or answer[0] not in ("proved", "refuted"):
        return None
    found = Attempt(answer[0], float(answer[1]), usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3))
    return found if found.seconds <= budget and found.megabytes <= MOST_MB else None


def climb(
    name: str, tools: list[str], budget: float, sizes: list[int] | None
) -> dict[str, dict[int, Attempt]]:
    """Each tool's decided attempts. Two tools that disagree end the benchmark."""
    decided: dict[str, dict[int, Attempt]] = {tool: {} for tool in tools}
    verdicts: dict[int, str] = {}
    for tool in tools:
        for n in sizes or CASES[name].sizes:
            if tool == "hypothesis" and (verdicts.get(n) == "proved" or set(verdicts.values()) == {"proved"}):
                continue  # Testing cannot decide what is true, so it would only use up the budget.
            if (found := attempt(tool, name, n, budget)) is None:
                break
            if verdicts.setdefault(n, found.verdict) != found.verdict:
                sys.exit(f"{name}, n = {n}: {tool} says {found.verdict}, and another tool {verdicts[n]}")
            decided[tool][n] = found
    return decided


def report(name: str, decided: dict[str, dict[int, Attempt]]) -> None:
    ours, target = decided[OURS], CASES[name].target
    print(
        name
        + (
            f" (target: n = {target}, {'met' if max(ours, default=0) >= target else 'MISSED'})"
            if target
            else ""
        )
    )
    for tool, attempts in decided.items():
        if not attempts:
            print(f"  {tool:11} nothing decided")
            continue
        n = max(attempts)
        verdict, seconds, megabytes = attempts[n]
        line = f"  {tool:11} n = {n:2} {verdict:8}{seconds:7.2f} s{megabytes:6.0f} MB"
        if tool != OURS:
            ratios = {m: attempts[m].seconds / ours[m].seconds for m in attempts if m in ours}
            line += "  its time / ours: " + ", ".join(f"{x:.3g} at n = {m}" for m, x in ratios.items())
            if slow := max((m for m in attempts if attempts[m].seconds > SLOW), default=0):
                met = ratios.get(slow, 0) >= SPEED_TARGET
                line += f" (target: {SPEED_TARGET} at n = {slow}, {'met' if met else 'MISSED'})"
        print(line, flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("cases", nargs="*", metavar="CASE", help=f"{', '.join(CASES)} (default: all)")
    parser.add_argument("--peer", action="append", choices=[*PEERS, "none"], help="repeatable (default: all)")
    parser.add_argument("--budget", type=float, default=60, help="seconds for each attempt (default: 60)")
    parser.add_argument("--n", type=int, action="append", help="try only these sizes")
    parser.add_argument("--attempt", nargs=2, help=argparse.SUPPRESS)
    options = parser.parse_args()
    if unknown := [name for name in options.cases if name not in CASES]:
        parser.error(f"unknown case {unknown[0]}. Choose from: {', '.join(CASES)}")
    if options.attempt:
        return work(options.attempt[0], options.cases[0], int(options.attempt[1]), options.budget)
    tools = [OURS, *(peer for peer in PEERS if peer in (options.peer or PEERS))]
    print(f"Consistency: the largest n decided within {options.budget:g} s and {MOST_MB} MB", flush=True)
    for name in options.cases or CASES:
        report(name, climb(name, tools, options.budget, options.n))


if __name__ == "__main__":
    main()
