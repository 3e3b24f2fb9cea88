"""Stability beside a scikit-learn loop with the same starts, and its memory on large data.

Times are CPU seconds, workers included. Ours is the whole assessment, with Gap, the correlation similarity
and the objects' scores. The loop only fits k-means to the samples, on one thread. It is timed on a part
of them and scaled up, because all of Iris would take it many minutes. Gap and the correlation similarity
need fits that the loop does not make, so the ratio is also given without them.
"""

import os
import subprocess
import sys
import time

import numpy as np
import psutil
from sklearn.cluster import KMeans
from sklearn.datasets import load_iris, make_blobs
from threadpoolctl import threadpool_limits

from axiomatics.stability import assess
from axiomatics.stability.indices import within_squares
from axiomatics.stability.kmeans import kmeans
from axiomatics.stability.regions import null_region
from axiomatics.stability.sampling import stratified_samples

STARTS = 10
LARGE = """
from sklearn.datasets import make_blobs
from axiomatics.stability import assess
assess(make_blobs(100_000, 10, centers=5, random_state=0)[0], range(2, 7), samples=100, null_sets=0, jobs=2)
"""


def cpu_seconds() -> float:
    return sum(os.times()[:4])


def loop(points: np.ndarray, k: int, count: int, rng: np.random.Generator) -> tuple[float, float]:
    """scikit-learn's seconds a fit, and our mean inertia over its own on the same samples."""
    [labels] = kmeans(points, np.arange(len(points))[None], k, STARTS, rng)
    samples = stratified_samples(labels, 0.8, count, rng)
    with threadpool_limits(1):
        start = time.process_time()
        theirs = [
            KMeans(k, n_init=STARTS, random_state=j).fit(points[s]).inertia_ for j, s in enumerate(samples)
        ]
        seconds = time.process_time() - start
    ours = [within_squares(points[s], q) for s, q in zip(samples, kmeans(points, samples, k, STARTS, rng))]
    return seconds / count, sum(ours) / sum(theirs)


def compare(name: str, points: np.ndarray, ks: range, null_sets: int, timed: int, target: int) -> None:
    def seconds(**extras: int) -> float:
        start = cpu_seconds()
        assess(points, ks, starts=STARTS, samples=100, null_sets=null_sets, jobs=1, **extras)
        return cpu_seconds() - start

    ours, same_fits = seconds(), seconds(pairs=0, references=0)
    rng = np.random.default_rng(0)
    sets = [(points, 1.0)]
    if null_sets:
        sets += [(null_region(points).draw(len(points), rng), null_sets / 4) for _ in range(4)]
    runs = [(*loop(data, k, timed, rng), weight) for data, weight in sets for k in ks]
    theirs = sum(pace * 101 * weight for pace, _, weight in runs)
    inertia = np.mean([ratio for _, ratio, _ in runs])
    print(
        f"{name}: {ours:.1f} s, scikit-learn {theirs:.1f} s, {theirs / ours:.1f} times faster "
        f"(target {target}), {theirs / same_fits:.1f} on the same fits; "
        f"mean inertia {inertia:.4f} of scikit-learn's"
    )


def memory() -> None:
    """The peak over the process and its workers together, with shared pages counted once."""
    peak = 0
    with psutil.Popen([sys.executable, "-c", LARGE]) as process:
        while process.poll() is None:
            try:
                peak = max(peak, sum(p.memory_full_info().pss for p in [process, *process.children()]))
            except psutil.Error:  # A worker ended while it was being read.
                continue
            time.sleep(0.05)
    if process.returncode:
        sys.exit("the large assessment failed")
    print(f"100,000 x 10, k = 2..6, no null sets, 2 jobs: {peak / 1e6:.0f} MB (target 1000)")


def cache() -> None:
    start = cpu_seconds()
    subprocess.run([sys.executable, "-c", "import axiomatics.stability"], check=True)
    print(f"import with the compiled code cached: {cpu_seconds() - start:.1f} s")


if __name__ == "__main__":
    cache()
    compare("Iris, k = 2..6, 200 null sets, 100 samples", load_iris().data[:, 2:], range(2, 7), 200, 20, 30)
    blobs = make_blobs(10_000, 10, centers=5, random_state=0)[0]
    compare("10,000 x 10 blobs, k = 2..6, 100 samples", blobs, range(2, 7), 0, 20, 2)
    uniform = np.random.default_rng(0).random((10_000, 10))
    compare("10,000 x 10 uniform, k = 5, 100 samples", uniform, range(5, 6), 0, 10, 2)
    memory()
