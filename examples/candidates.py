"""A quality measure and a clustering function to try the commands on.

For instance: axiomatics check examples/candidates.py:gap_ratio
"""

from axiomatics import clustering, measure


@measure(better="higher")
def gap_ratio(d, clusters):
    """The least distance between clusters, over the mean distance within them."""
    within = [d[i, j] for c in clusters for i in c for j in c if i < j]
    between = [d[i, j] for a in clusters for b in clusters if a != b for i in a for j in b]
    return min(between) / (sum(within) / len(within))


@clustering
def nearest_seed(d, k=2):
    """Each point joins the nearest of the first k points."""
    return [min(range(k), key=lambda seed: d[i, seed]) for i in range(len(d))]
