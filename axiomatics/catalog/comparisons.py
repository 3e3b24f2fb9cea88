"""Published indices that compare a clustering b with a reference a, written as a user would write them.

Where a formula gives 0/0, the index is 1 if the two partitions are equal, and otherwise 0.
"""

from collections import Counter
from collections.abc import Hashable, Iterable, Sequence
from math import comb, log, sqrt
from typing import Any

from axiomatics import comparison

Labels = Sequence[int]


def joined(labels: Iterable[Hashable]) -> int:
    """How many pairs of points share a label."""
    return sum(comb(size, 2) for size in Counter(labels).values())


def pair_counts(a: Labels, b: Labels) -> tuple[int, int, int, int]:
    """How many pairs are joined in both partitions, in a only, in b only, and in neither."""
    both, in_a, in_b = joined(zip(a, b)), joined(a), joined(b)
    return both, in_a - both, in_b - both, comb(len(a), 2) - in_a - in_b + both


def ratio(top: Any, bottom: Any, a: Labels, b: Labels) -> Any:
    """The quotient, for an index that is 1 on equal partitions."""
    _, only_a, only_b, _ = pair_counts(a, b)
    if only_a + only_b == 0:
        return 1.0
    return top / bottom if bottom != 0 else 0.0


def entropy(labels: Iterable[Hashable], n: int) -> Any:
    return sum(size / n * log(n / size) for size in Counter(labels).values())


def information(a: Labels, b: Labels) -> tuple[Any, Any, Any]:
    """The entropies of a and of b, and their mutual information, in nats."""
    of_a, of_b = entropy(a, len(a)), entropy(b, len(a))
    return of_a, of_b, of_a + of_b - entropy(zip(a, b), len(a))


def expected_information(a: Labels, b: Labels) -> Any:
    """The mean of the mutual information over all partitions with the cluster sizes of b."""
    n = len(a)
    return sum(
        comb(r, x) * comb(n - r, c - x) / comb(n, c) * x / n * log(n * x / (r * c))
        for r in Counter(a).values()
        for c in Counter(b).values()
        for x in range(1, min(r, c) + 1)
    )


def matched(a: Labels, b: Labels) -> Any:
    """The share of the points that have the commonest label of a within their cluster of b."""
    overlaps = Counter(zip(a, b))
    return sum(max(overlaps[i, j] for i in set(a)) for j in set(b)) / len(a)


def cubed_precision(a: Labels, b: Labels) -> Any:
    """The mean, over the points, of the share of their cluster in b that a joins with them."""
    sizes = Counter(b)
    return sum(overlap**2 / sizes[j] for (_, j), overlap in Counter(zip(a, b)).items()) / len(a)


def harmonic_mean(x: Any, y: Any) -> Any:
    return 2 * x * y / (x + y)


@comparison(better="higher", name="rand")
def rand(a: Labels, b: Labels) -> Any:
    """The share of the pairs of points that both partitions join or both separate (Rand, 1971)."""
    n11, n10, n01, n00 = pair_counts(a, b)
    return ratio(n11 + n00, n11 + n10 + n01 + n00, a, b)


@comparison(better="higher", name="adjusted-rand")
def adjusted_rand(a: Labels, b: Labels) -> Any:
    """The Rand index, rescaled so that its mean under chance is 0 (Hubert and Arabie, 1985)."""
    n11, n10, n01, n00 = pair_counts(a, b)
    return ratio(2 * (n11 * n00 - n10 * n01), (n11 + n10) * (n10 + n00) + (n11 + n01) * (n01 + n00), a, b)


@comparison(better="higher", name="jaccard")
def jaccard(a: Labels, b: Labels) -> Any:
    """The pairs that both partitions join, over those that either joins."""
    n11, n10, n01, _ = pair_counts(a, b)
    return ratio(n11, n11 + n10 + n01, a, b)


@comparison(better="higher", name="fowlkes-mallows")
def fowlkes_mallows(a: Labels, b: Labels) -> Any:
    """The geometric mean of the precision and the recall of joined pairs (Fowlkes and Mallows, 1983)."""
    n11, n10, n01, _ = pair_counts(a, b)
    return ratio(n11, sqrt((n11 + n10) * (n11 + n01)), a, b)


@comparison(better="higher", name="correlation")
def correlation(a: Labels, b: Labels) -> Any:
    """Pearson's correlation, over the pairs of points, between being joined in a and being joined in b."""
    n11, n10, n01, n00 = pair_counts(a, b)
    return ratio(n11 * n00 - n10 * n01, sqrt((n11 + n10) * (n11 + n01) * (n00 + n10) * (n00 + n01)), a, b)


@comparison(better="higher", name="nmi")
def nmi(a: Labels, b: Labels) -> Any:
    """Mutual information over the mean of the two entropies. It equals the V-measure."""
    of_a, of_b, mutual = information(a, b)
    return ratio(mutual, (of_a + of_b) / 2, a, b)


@comparison(better="higher", name="nmi-max")
def nmi_max(a: Labels, b: Labels) -> Any:
    """Mutual information over the greater of the two entropies."""
    of_a, of_b, mutual = information(a, b)
    return ratio(mutual, max(of_a, of_b), a, b)


@comparison(better="lower", name="variation-of-information")
def variation_of_information(a: Labels, b: Labels) -> Any:
    """The two entropies less twice the mutual information, in nats (Meilă, 2007)."""
    of_a, of_b, mutual = information(a, b)
    return of_a + of_b - 2 * mutual


@comparison(better="higher", name="ami")
def ami(a: Labels, b: Labels) -> Any:
    """NMI with the mutual information that chance gives taken from both its terms (Vinh et al., 2010)."""
    (of_a, of_b, mutual), chance = information(a, b), expected_information(a, b)
    return ratio(mutual - chance, (of_a + of_b) / 2 - chance, a, b)


@comparison(better="higher", name="f-measure")
def f_measure(a: Labels, b: Labels) -> Any:
    """The harmonic mean of the purity of b against a, and of a against b."""
    return harmonic_mean(matched(a, b), matched(b, a))


@comparison(better="higher", name="bcubed")
def bcubed(a: Labels, b: Labels) -> Any:
    """The harmonic mean of precision and recall, each averaged over the points (Bagga and Baldwin, 1998)."""
    return harmonic_mean(cubed_precision(a, b), cubed_precision(b, a))


@comparison(better="higher", name="purity")
def purity(a: Labels, b: Labels) -> Any:
    """The share of the points that have the commonest reference label of their cluster."""
    return matched(a, b)
