"""The catalogue's comparison indices and their fast paths, against scikit-learn; and `score --against`."""

import json
from pathlib import Path

import numpy as np
import pytest
from hypothesis import example, given, strategies
from scipy.stats import entropy
from sklearn import metrics
from sklearn.metrics.cluster import contingency_matrix

from axiomatics import InputError, Partition, comparison, testing
from axiomatics.catalog import CATALOG
from axiomatics.data import Status, compare

EXAMPLES = Path(__file__).parent.parent / "examples" / "data"
INDICES = [name for name, entry in CATALOG.items() if entry.kind == "comparison"]


def on_pairs(score):
    """A score of the two lists that say which pairs are joined."""
    return lambda a, b: score(*((x[:, None] == x)[np.triu_indices(len(x), 1)] for x in (a, b)))


def purity(a, b):
    return contingency_matrix(a, b).max(axis=0).sum() / len(a)


def bcubed(a, b):
    in_a, in_b = a[:, None] == a, b[:, None] == b
    precision, recall = (np.mean((in_a & in_b).sum(axis=1) / x.sum(axis=1)) for x in (in_b, in_a))
    return 2 / (1 / precision + 1 / recall)


THEIRS = {
    "rand": metrics.rand_score,
    "adjusted-rand": metrics.adjusted_rand_score,
    "jaccard": on_pairs(lambda x, y: metrics.jaccard_score(x, y, zero_division=0)),
    "fowlkes-mallows": metrics.fowlkes_mallows_score,
    "correlation": on_pairs(metrics.matthews_corrcoef),
    "nmi": metrics.v_measure_score,
    "nmi-max": lambda a, b: metrics.normalized_mutual_info_score(a, b, average_method="max"),
    "variation-of-information": lambda a, b: (
        entropy(np.bincount(a)) + entropy(np.bincount(b)) - 2 * metrics.mutual_info_score(a, b)
    ),
    "ami": metrics.adjusted_mutual_info_score,
    "f-measure": lambda a, b: 2 / (1 / purity(a, b) + 1 / purity(b, a)),
    "bcubed": bcubed,
    "purity": purity,
}


@pytest.mark.filterwarnings("ignore::UserWarning")
@given(testing.label_pairs(strategies.integers(1, 25)))
@example((np.zeros(4, int), np.arange(4)))
@example((np.arange(4), np.arange(4)))
@example((np.zeros(4, int), np.zeros(4, int)))
def test_each_index_and_its_fast_path_agree_with_scikit_learn(pair):
    fast = compare(*pair)
    assert list(fast) == list(THEIRS) == INDICES
    for name, theirs in THEIRS.items():
        perfect = 0 if name == "variation-of-information" else 1
        expected = perfect if Partition(pair[0]) == Partition(pair[1]) else theirs(*pair)
        assert (CATALOG[name](*pair), fast[name].value) == pytest.approx((expected,) * 2, abs=1e-12), name


@pytest.mark.parametrize("clusters", [3, 40])
def test_many_rows_overflow_nothing(clusters):
    random = np.random.default_rng(0)
    a = random.integers(clusters, size=120_000) ** 2 % clusters
    b = np.where(random.random(len(a)) < 0.6, a, random.integers(clusters + 2, size=len(a)))
    names = ["rand", "adjusted-rand", "fowlkes-mallows", "nmi", "ami"]
    found = {name: score.value for name, score in compare(a, b, names).items()}
    assert found == pytest.approx({name: THEIRS[name](a, b) for name in names}, rel=1e-8)


def test_the_table_is_never_laid_out_in_full():
    rows = np.arange(200_000)
    assert compare(rows // 2, (rows + 1) // 2, "purity")["purity"].value == pytest.approx(0.5, abs=1e-4)


def test_an_outside_index_gets_the_reference_first_with_labels_from_0():
    first = comparison(better="higher", name="first")(lambda a, b: a.max() + 1)
    found = compare([7, 7, -1, 9], "ppqq", [first, metrics.homogeneity_score, lambda a, b: 1 / 0])
    assert found["first"].value == 3
    assert found["homogeneity_score"].value == pytest.approx(
        metrics.homogeneity_score([0, 0, 1, 2], [0, 0, 1, 1])
    )
    assert found["<lambda>"].status is Status.UNDEFINED


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (([0, 1], [0, 1, 1]), "3 labels, and the reference has 2"),
        (([0, None], [0, 1]), r"reference\[1\] is missing"),
        (([0, 1], [np.nan, 1]), r"labels\[0\] is missing"),
        (([], []), "0 labels"),
        (([0, 1], [[0], [1]]), "flat list"),
        ((np.eye(2), [0, 1]), "flat list"),
        (([0, 1], [0, 1], "dunn"), "dunn is a quality measure, not a comparison index"),
    ],
)
def test_bad_labels_are_refused(arguments, message):
    with pytest.raises(InputError, match=message):
        compare(*arguments)


def test_two_columns_of_a_file_that_has_no_others(cli, tmp_path):
    (tmp_path / "labels.csv").write_text("Truth;found\ncat;1\nCat;1.0\ndog;1\n;2\nbird;2\nbird;2\n")
    command = ("score", "labels.csv", "--labels", "found", "--against", "truth")
    assert "row 5, column 'Truth'" in cli(*command).stderr
    data = json.loads(cli(*command, "--drop-missing", "--json").stdout)
    assert (data["against"], data["n"], data["scores"]["purity"]) == ("truth", 5, 0.8)
    assert data["scores"]["ami"] == pytest.approx(THEIRS["ami"]([0, 0, 1, 2, 2], [0, 0, 0, 1, 1]))


def test_labels_from_a_file_of_their_own(cli):
    done = cli(
        "score",
        EXAMPLES / "iris.csv",
        "--labels-file",
        EXAMPLES / "iris-clusters.csv",
        "--against",
        "species",
    )
    assert done.returncode == 0 and all(name in done.stdout for name in INDICES)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (("--against", "species", "--distances"), "does not go with"),
        (("--against", "speceis"), "Did you mean 'species'"),
        (("--measure", "rand"), "go with --against"),
    ],
)
def test_options_that_do_not_fit(cli, options, message):
    done = cli("score", EXAMPLES / "iris.csv", "--labels", "species", *options)
    assert done.returncode == 2 and message in done.stderr
