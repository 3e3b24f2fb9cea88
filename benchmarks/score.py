"""Time and memory of `score`, beside scikit-learn.

Run `python benchmarks/score.py`. Each figure is CPU time on one thread of a fresh process, and memory is
its peak. A time under a second is the least of three.
"""

import argparse
import json
import multiprocessing
import resource
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import numpy as np
from threadpoolctl import threadpool_limits

PEER = "scikit-learn"


def blobs(n: int, dimension: int, k: int, gap: float) -> tuple[np.ndarray, np.ndarray]:
    rng = np.random.default_rng(0)
    labels = rng.integers(k, size=n)
    return rng.normal(size=(n, dimension)) + gap * rng.normal(size=(k, dimension))[labels], labels


def run(
    measure: str, n: int, dimension: int, k: int, gap: float, offset: float
) -> tuple[float, float, float]:
    points, labels = blobs(n, dimension, k, gap)
    points += offset
    if measure == PEER:
        from sklearn.metrics import silhouette_score
    else:
        from axiomatics.data import score
    threadpool_limits(1)
    times: list[float] = []
    while len(times) < 3 and min(times, default=0) < 1:
        start = time.process_time()
        value = (
            silhouette_score(points, labels)
            if measure == PEER
            else score(points, labels, measure)[measure].value
        )
        times.append(time.process_time() - start)
    return min(times), resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024, value


def measured(
    measure: str, n: int, dimension: int = 10, k: int = 5, gap: float = 3, offset: float = 0
) -> tuple[float, float, float]:
    with multiprocessing.get_context("spawn").Pool(1) as pool:
        return pool.apply(run, (measure, n, dimension, k, gap, offset))


def refusal_time(n: int) -> float:
    """Of `verify`, on a witness past its limit."""
    from axiomatics import InputError, verify

    d = [[str(abs(i - j)) for j in range(n)] for i in range(n)]
    result = {"candidate": "dunn", "axiom": "consistency", "n": n, "verdict": "refuted"}
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "large.json")
        path.write_text(json.dumps({"format": 1, "results": [result | {"witness": {"d": d, "d2": d}}]}))
        start = time.process_time()
        with suppress(InputError):
            verify(path)
            raise SystemExit("the witness was not refused")
        return time.process_time() - start


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--large", action="store_true", help="also go from 20,000 to 200,000 points")
    large = parser.parse_args().large

    for n, dimension, k in [(20_000, 10, 5), (5_000, 300, 5), (5_000, 300, 200)]:
        ours, peer = (measured(measure, n, dimension, k) for measure in ("silhouette", PEER))
        print(
            f"silhouette, {n:,} x {dimension}, k = {k}: {ours[0]:.2f} s and {ours[1]:.0f} MB; {PEER} "
            f"{peer[0]:.2f} s and {peer[1]:.0f} MB; speed ratio {peer[0] / ours[0]:.1f} (target: over 1)"
        )
    for measure in ("silhouette", PEER):
        near, far = (measured(measure, 1_000, 300, offset=offset)[2] for offset in (0, 1e8))
        print(f"{measure}, moved 1e8 from the origin: the value changes by {abs(far - near):.0e}")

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
    small, big = (measured("gamma", n, k=2, gap=0) for n in (2_000, 20_000))
    print(f"gamma, two clusters that coincide: {big[0]:.2f} s ({big[0] / small[0]:.0f}x), {big[1]:.0f} MB")
    # Last, because a new process starts with this one's peak of memory.
    print(f"verify refuses a witness of 1,000 points in {refusal_time(1_000):.2f} s")


if __name__ == "__main__":
    main()
