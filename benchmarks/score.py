"""Time and memory of `score`, beside scikit-learn.

Run `python benchmarks/score.py`. Each figure is CPU time on one thread of a fresh process, and memory is
its peak.
"""

import argparse
import multiprocessing
import resource
import time

import numpy as np
from threadpoolctl import threadpool_limits

PEER = "scikit-learn"


def run(measure: str, n: int, dimension: int) -> tuple[float, float, float | None]:
    rng = np.random.default_rng(0)
    labels = rng.integers(5, size=n)
    points = rng.normal(size=(n, dimension)) + 3 * rng.normal(size=(5, dimension))[labels]
    if measure == PEER:
        from sklearn.metrics import silhouette_score
    else:
        from axiomatics.data import score
    threadpool_limits(1)
    start = time.process_time()
    value = (
        silhouette_score(points, labels) if measure == PEER else score(points, labels, measure)[measure].value
    )
    return time.process_time() - start, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024, value


def measured(measure: str, n: int, dimension: int = 10) -> tuple[float, float, float | None]:
    with multiprocessing.get_context("spawn").Pool(1) as pool:
        return pool.apply(run, (measure, n, dimension))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--large", action="store_true", help="also go from 20,000 to 200,000 points")
    large = parser.parse_args().large

    for n, dimension, target in [
        (20_000, 10, "; target: ratio >= 1, under 1024 MB"),
        (5_000, 300, "; target: ratio > 1"),
    ]:
        ours, peer = measured("silhouette", n, dimension), measured(PEER, n, dimension)
        print(
            f"silhouette, {n:,} x {dimension}: {ours[0]:.2f} s and {ours[1]:.0f} MB; {PEER} {peer[0]:.2f} s "
            f"and {peer[1]:.0f} MB; speed ratio {peer[0] / ours[0]:.1f}; values differ by "
            f"{abs(ours[2] - peer[2]):.0e}{target}"
        )

    growth = [("calinski-harabasz", 100_000, "linear, about 10x")]
    for n in [2_000, 20_000] if large else [2_000]:
        growth += [(name, n, "quadratic, at most 100x") for name in ("silhouette", "weakest-link", "dunn")]
    growth += [("relative-margin", 2_000, "a bound, at most 100x")]
    growth += [(name, 2_000, "at most 130x, under 1024 MB") for name in ("gamma", "c-index")]
    for measure, n, target in growth:
        small, big = measured(measure, n), measured(measure, 10 * n)
        print(
            f"{measure}, {n:,} to {10 * n:,} points: {small[0]:.2f} to {big[0]:.2f} s "
            f"({big[0] / small[0]:.0f}x; {target}), {small[1]:.0f} to {big[1]:.0f} MB"
        )


if __name__ == "__main__":
    main()
