"""Time and memory for comparison indices: verdicts at n = 7 and for every n, and `compare` on many rows.

Run `python benchmarks/comparing.py`. Each time is CPU time in a fresh process, after the imports.
"""

import argparse
import multiprocessing
import os
import resource
import time
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from statistics import median

import numpy as np

from axiomatics.catalog import CATALOG
from axiomatics.checking.api import plan
from axiomatics.core.kinds import Kind
from axiomatics.data import compare

INDICES = [name for name, entry in CATALOG.items() if entry.kind is Kind.COMPARISON]
PEERS = {
    "adjusted-rand": "adjusted_rand_score",
    "nmi": "v_measure_score",
    "ami": "adjusted_mutual_info_score",
}


def measured(job, *arguments):
    """What the job gives, and the peak memory of its process in MB."""
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        return pool.submit(with_memory, job, *arguments).result()


def with_memory(job, *arguments):
    return *job(*arguments), resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024


def decide(name, axiom, n):
    [task] = plan(name, axiom, n, timeout=3600)
    if n == "all":
        task = replace(task, searches=False)
    start = sum(os.times()[:4])
    verdict = task().verdict
    return str(verdict), sum(os.times()[:4]) - start


def score(names, rows, clusters, peer=None):
    import pandas  # noqa: F401
    from sklearn import metrics

    random = np.random.default_rng(0)
    a = random.integers(clusters, size=rows)
    b = np.where(random.random(rows) < 0.7, a, random.integers(clusters, size=rows))
    start = time.process_time()
    value = getattr(metrics, peer)(a, b) if peer else compare(a, b, names)[names[0]].value
    return value, time.process_time() - start


def checks(n, names):
    runs = {(name, x): measured(decide, name, x, n) for name in names for x in Kind.COMPARISON.default_axioms}
    for (name, axiom), (verdict, seconds, megabytes) in runs.items():
        print(f"n = {n}, {name}, {axiom}: {verdict} in {seconds:.1f} s and {megabytes:.0f} MB")
    times = [seconds for verdict, seconds, _ in runs.values() if verdict != "unknown"]
    print(
        f"n = {n}: {len(times)} of {len(runs)} decided; median {median(times):.1f}, most {max(times):.1f} s"
    )


def scores():
    linear = [name for name in INDICES if name != "ami"]
    for label, clusters in (("20 clusters", lambda _: 20), ("a cluster for 5 rows", lambda rows: rows // 5)):
        small, large = (measured(score, linear, rows, clusters(rows)) for rows in (100_000, 1_000_000))
        print(
            f"all but AMI, {label}, 100,000 to 1,000,000 rows: {small[1]:.2f} to {large[1]:.2f} s "
            f"({large[1] / small[1]:.0f}x; target: linear), {small[2]:.0f} to {large[2]:.0f} MB"
        )
    for name, peer in PEERS.items():
        ours, theirs = (measured(score, [name], 1_000_000, 100, x) for x in (None, peer))
        print(
            f"{name}, 1,000,000 rows in 100 clusters: {ours[1]:.2f} s; scikit-learn {theirs[1]:.2f} s; "
            f"values differ by {abs(ours[0] - theirs[0]):.0e}"
        )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", help="7 or another n, all, or scores  [default: those three]")
    parser.add_argument("--index", action="append", choices=INDICES, help="check only these")
    options = parser.parse_args()
    for part in options.parts or ["7", "all", "scores"]:
        if part == "scores":
            scores()
        else:
            checks(int(part) if part.isdigit() else part, options.index or INDICES)


if __name__ == "__main__":
    main()
