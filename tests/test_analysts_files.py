"""Files that are easy to misread give the right numbers, or an error that names the cause."""

import bz2
import gzip
import io
import json
import lzma
import re
import zipfile

import numpy as np
import openpyxl
import pandas as pd
import pytest
from scipy.io import arff
from scipy.spatial.distance import pdist, squareform
from sklearn.metrics import silhouette_score

from axiomatics import InputError, check
from axiomatics.checking.data_rows import read_rows
from axiomatics.cli.app import run
from axiomatics.data import read_distances, read_points, score, sheets

RNG = np.random.default_rng(0)
KINDS = np.arange(24) // 8
FRAME = pd.DataFrame((RNG.normal(size=(24, 3)) + 4 * KINDS[:, None]).round(2), columns=list("abc"))
LINE = "x\n0\n1\n2\n10\n11\n12\n"
TABLE = "x,y,kind\n0.5,1,red\n1.5,-2,red\n3,4.75,blue\n4,4.5,blue\n"
POINTS, COLOURS = [[0.5, 1], [1.5, -2], [3, 4.75], [4, 4.5]], ["red", "red", "blue", "blue"]


@pytest.fixture
def saved(tmp_path):
    def save(content, name="data.csv"):
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return tmp_path / name

    return save


@pytest.fixture
def labels_of(saved):
    def read(points, labels, asked=(), **options):
        table = read_points(saved(points), labels=asked, labels_file=saved(labels, "labels.csv"), **options)
        [found] = table.labels.values()
        return found

    return read


@pytest.mark.parametrize(
    ("labels", "count"),
    [
        ("0 0 0 1 1", 5),
        ("1 1 1 2 2", 5),
        ("a a a b b b b", 7),
        ("kind a a a b b", 5),
        ("cluster 0 0 0 1 1", 5),
        ("0 0 0 1 1 1 1", 7),
    ],
)
def test_too_few_or_too_many_labels_give_both_counts(labels_of, labels, count):
    with pytest.raises(InputError, match=f"{count} rows of labels, but there are 6 points"):
        labels_of(LINE, labels.replace(" ", "\n"))


@pytest.mark.parametrize(
    "values", [[0, 0, 0, 1, 1, 1], [2, 2, 2, 1, 1, 1], ["a b", "a b", "a b", "c", "c", "d"]]
)
@pytest.mark.parametrize("name", [None, "cluster"])
@pytest.mark.parametrize("options", [{}, {"header": False}, {"index": False}, {"index_label": "id"}])
def test_labels_saved_by_pandas(labels_of, values, name, options):
    text, asked = pd.Series(values, name=name).to_csv(**options), []
    if text.startswith("0\n0\n"):  # Nothing tells this header from one label too many.
        with pytest.raises(InputError, match="--labels 0"):
            labels_of(LINE, text)
        asked = ["0"]
    assert labels_of(LINE, text, asked) == list(map(str, values))


@pytest.mark.parametrize(
    "text", ["1,1,1,2,2,2", "1 1 1 2 2 2", '"","x"\n"1",1\n"2",1\n"3",1\n"4",2\n"5",2\n"6",2']
)
def test_labels_in_one_row_or_saved_by_r(labels_of, text):
    assert labels_of(LINE, text) == list("111222")


@pytest.mark.parametrize("header", ["", "species\n", "true species\n", "# species\n"])
@pytest.mark.parametrize(
    "pair", [("Iris setosa", "Iris virginica"), ("cluster 1", "cluster 2"), ("a b c", "d e")]
)
def test_labels_with_spaces(labels_of, header, pair):
    labels = [pair[0]] * 3 + [pair[1]] * 3
    assert labels_of(LINE, header + "\n".join(labels)) == labels


@pytest.mark.parametrize(
    "ids", [list("uvwxyz"), [1, 2, 3, 4, 5, 6], [3, 1, 2, 6, 4, 5], [17, 4, 90, 12, 5, 33]]
)
@pytest.mark.parametrize("layout", [["id", "cluster"], ["cluster", "id"]])
@pytest.mark.parametrize("index", [False, True])
def test_labels_are_matched_by_id(labels_of, ids, layout, index):
    table = pd.DataFrame({"x": [0, 1, 2, 10, 11, 12], "id": ids, "cluster": list("000111")})
    shuffled = table.iloc[[4, 0, 5, 2, 3, 1]].reset_index(drop=True)[layout]
    assert labels_of(table[["x", "id"]].to_csv(index=index), shuffled.to_csv(index=index)) == list("000111")


@pytest.mark.parametrize(
    ("points", "labels", "message"),
    [
        ("id,x\n1,0\n2,1\n3,5\n4,6", "cluster,id\n0,1\n0,2\n1,3\n1,5", "no row for the point '4'"),
        ("id,x\n1,0\n2,1\n3,5\n4,6", "cluster,id\n0,1\n0,2\n1,4\n1,4", "repeats"),
        ("id,x\n1,0\n1,1\n3,5\n4,6", "cluster,id\n0,4\n0,2\n1,3\n1,1", "repeats"),
        ("x\n0.5\n1\n5\n6", ",0\n2,1\n0,0\n3,1\n1,0", "more than one way"),
        ("id,x\n2,0\n0,1\n3,5\n1,6", ",0\n0,0\n1,0\n2,1\n3,1", "more than one way"),
        ("x,plot\n0.5,17\n1,4\n5,90\n6,12", "plot,k\n4,0\n90,1\n12,1\n17,0", "'plot' identifies the rows"),
        ("id,x\n1,0\n2,1\n3,5\n4,6", "id,k\n0,0\n1,0\n2,1\n3,1", "no row for the point '4'"),
    ],
)
def test_ids_that_do_not_settle_the_match(labels_of, points, labels, message):
    with pytest.raises(InputError, match=message):
        labels_of(points, labels)


@pytest.mark.parametrize("position", [0, 1, 3])
@pytest.mark.parametrize(
    "ids",
    [
        1001 + np.arange(24),
        np.sort(RNG.choice(400, 24, False)),
        500 - 10 * np.arange(24),
        RNG.permutation(24),
    ],
)
def test_a_column_that_numbers_the_rows_is_no_coordinate(saved, position, ids):
    table = FRAME.copy()
    table.insert(position, "X", ids)
    with pytest.raises(InputError, match=r"'X' numbers.*--columns a,b,c"):
        read_points(saved(table.to_csv(index=False)))


@pytest.mark.parametrize("name", ["patient", "Subject No.", "sampleNumber", "X", "X.1", "...1"])
def test_nor_is_one_that_is_named_as_ids_are_however_few_or_scattered(saved, name):
    table = FRAME.head(5).assign(**{name: [907, 12, 5311, 48, 260]})
    with pytest.raises(InputError, match="--columns a,b,c"):
        read_points(saved(table.to_csv(index=False)))


def test_x_is_a_coordinate_beside_y(saved):
    assert read_points(saved("X,Y\n3,0.5\n9,1.5\n4,2.5\n")).columns == ["X", "Y"]


def test_whole_numbers_that_are_measurements_are_used(saved):
    table = FRAME.assign(age=RNG.integers(20, 60, 24), income=RNG.integers(10**4, 10**5, 24))
    assert read_points(saved(table.to_csv(index=False))).columns == list(table)


SQUARE = pd.DataFrame(squareform(pdist(FRAME)))


@pytest.mark.parametrize(
    "text",
    [
        SQUARE.to_csv(),
        SQUARE.to_csv(header=False, index=False),
        SQUARE.rename(columns=lambda c: c + 1).to_csv(index=False),
        SQUARE.assign(k=KINDS).add_prefix("p").to_csv(index=False),
        (SQUARE - 2.2e-16 * np.eye(24)).to_csv(header=False),
        SQUARE.rename(index=lambda i: i + 101, columns=lambda i: i + 101).to_csv(),
        (SQUARE * np.tri(24)).to_csv(),
    ],
    ids=range(7),
)
def test_a_distance_matrix_is_not_scored_as_points(saved, text):
    with pytest.raises(InputError, match=r"--distances.*--columns"):
        read_points(saved(text))
    assert read_points(saved(text), ["2", "3"]).values.shape[1] == 2


def test_nor_is_one_in_an_array():
    with pytest.raises(InputError, match="distances=True"):
        score(SQUARE, KINDS, "silhouette")
    as_points = score(SQUARE, KINDS, "silhouette", distances=False)["silhouette"].value
    assert as_points == pytest.approx(silhouette_score(SQUARE.to_numpy(), KINDS))


def test_rounding_below_zero_is_forgiven(saved):
    matrix = squareform([0, 4, 5, 4, 5, 2.0]) - 2.2e-16 * np.eye(4)
    matrix[0, 1], matrix[1, 0] = -2.2e-16, 1.1e-16
    found = read_distances(saved(pd.DataFrame(matrix).to_csv())).values
    assert found.tolist() == squareform([0, 4, 5, 4, 5, 2]).tolist()
    with pytest.raises(InputError, match=r"itself is -0\.01"):
        score(matrix - 0.01 * np.eye(4), [0, 0, 1, 1], distances=True)


@pytest.mark.parametrize(
    ("text", "values"),
    [
        ("5,1 3,5 1,0\n4,9 3,0 2,0\n", [[5.1, 3.5, 1], [4.9, 3, 2]]),
        ("a b\n5,1 3\n4,9 3,25\n", [[5.1, 3], [4.9, 3.25]]),
        ("5,1 103,5\n4,2 220,1\n", [[5.1, 103.5], [4.2, 220.1]]),
        ("5,1 3,5 red\n4,9 3,0 blue\n", [[5.1, 3.5], [4.9, 3]]),
        ("1, 2, 3\n4, 5, 6\n", [[1, 2, 3], [4, 5, 6]]),
        ("when,x\nday 1,5\nday 2,6\n", [[5], [6]]),
        ("1.5\t\t2\t3\n4\t5\t\t6\n7\t8\t9\n", [[1.5, 2, 3], [4, 5, 6], [7, 8, 9]]),
        ("1.5\t2\t3\n4 5\t6\n7\t8\t9\n", [[1.5, 2, 3], [4, 5, 6], [7, 8, 9]]),
    ],
)
def test_separators(saved, text, values):
    assert read_points(saved(text)).values.tolist() == values


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("a\tb\tc\n1\t\t3\n4\t5\t6\n", "column 'b': the value is missing"),
        ("1\t\t3\n\t5\t6\n7\t8\t\n4\t\t2\n", "the value is missing"),
        ("a,b,c\n1,2 3,4\n5,6 7,8\n", "several numbers"),
        ("a,b,k\n5,1,3,5,red\n4,9,3,0,red\n", "may hold a decimal comma"),
        ("sepal length sepal width\n5.1 3.5\n4.9 3\n", "more names than columns"),
        ("a,b\n1,inf\n3,-inf\n", "'inf' is not a finite number"),
        ("a,b\n#REF!,1\n#REF!,2\n", "row 2, column 'a': its formula gave '#REF!'"),
        ("a,b\n1,1\n#N/A,2\n3,4\n", "row 3, column 'a': the value is missing"),
    ],
)
def test_cells_are_never_shifted_or_skipped(saved, text, message):
    with pytest.raises(InputError, match=message):
        read_points(saved(text))


@pytest.mark.parametrize(
    "text",
    [
        "# one, two, three, four\n#\n" + TABLE + "# end\n",
        "# " + TABLE,
        "#" + TABLE,
        '# a "survey, of, 2024\n# ' + TABLE.replace("kind\n", "kind\n# in cm\n"),
        TABLE.replace("\n3,", "\n#9,9,red\n  # the blue ones\n3,"),
        ("# made by me\n# " + TABLE).replace(",", " "),
        "".join(f"#{i or ''},{line}\n" for i, line in enumerate(TABLE.splitlines())),
    ],
)
def test_comments(saved, text):
    for asked in ["kind"], []:
        table = read_points(saved(text), labels=asked)
        assert (table.values.tolist(), table.columns) == (POINTS, ["x", "y"])


def test_numbers_as_labels_have_one_spelling(saved):
    cells = ["0.0", "0", "-0", "1", "1.0", "1e0", "+1", "01", "1.000000000000000000e+00", ".5", "0.50"]
    table = read_points(saved("x,k\n" + "".join(f"1,{cell}\n" for cell in cells)), labels=["k"])
    assert table.labels["k"] == ["0"] * 3 + ["1"] * 6 + ["0.5"] * 2


ARFF = """% A comment, with an apostrophe's quote
@RELATION 'a survey'
@attribute 'x 1' REAL
@ATTRIBUTE\ty\tnumeric
@attribute batch{1,2}
@attribute kind {'dark red', blue}

@DATA
0.5,1,1,'dark red'
% between rows
1.5, -2, 2, 'dark red'
3,4.75,1,blue
4,4.5,2,blue
"""


def test_arff_is_read_as_scipy_reads_it(saved):
    text = ARFF.replace("batch{", "batch {").replace(", -2, 2, ", ",-2,2,")
    theirs, _ = arff.loadarff(io.StringIO(text))
    ours = read_points(saved(ARFF, "data.arff"), labels=["kind"])
    assert ours.values.tolist() == list(map(list, theirs[["x 1", "y"]].tolist())) and ours.columns == [
        "x 1",
        "y",
    ]
    assert ours.labels["kind"] == theirs["kind"].astype(str).tolist()


def test_arff_with_text_a_gap_or_sparse_rows(saved):
    text = ARFF.replace("{'dark red', blue}", "string").replace("4,4.5,2,blue", r"4,?,2,'it\'s 5%' % odd")
    assert read_points(saved(text, "a.arff"), ["x 1"], ["kind"]).labels["kind"][-1] == "it's 5%"
    with pytest.raises(InputError, match="row 13, column 'y': the value is missing"):
        read_points(saved(text, "a.arff"))
    with pytest.raises(InputError, match="sparse"):
        read_points(saved(ARFF + "{0 1, 3 blue}\n", "a.arff"))


@pytest.mark.parametrize(("ending", "module"), [("gz", gzip), ("bz2", bz2), ("xz", lzma)])
def test_compressed_files(saved, monkeypatch, ending, module):
    np.save(array := io.BytesIO(), POINTS)
    for name, content in ("a.csv", TABLE.encode()), ("a.arff", ARFF.encode()), ("a.npy", array.getvalue()):
        assert read_points(saved(module.compress(content), f"{name}.{ending}")).values.tolist() == POINTS
    for damaged in module.compress(TABLE.encode())[:-9], TABLE.encode():
        with pytest.raises(InputError, match="cannot read"):
            read_points(saved(damaged, f"a.csv.{ending}"))
    monkeypatch.setattr(sheets, "MAX_BYTES", 1000)
    with pytest.raises(InputError, match="over the limit"):
        read_points(saved(module.compress(b"1,2\n" * 1000), f"a.csv.{ending}"))


def workbook(path, **pages):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in pages.items():
        page = book.create_sheet(name)
        for row in rows:
            page.append(row)
    book.save(path)
    return path


@pytest.mark.parametrize("value", ["", "0", "7"])
def test_formulas_need_saved_values(tmp_path, value):
    rows = [["x", "twice"], *([x, f"=2*A{row}"] for row, x in enumerate([0.5, 3, 1], 2))]
    with (
        zipfile.ZipFile(workbook(io.BytesIO(), data=rows)) as old,
        zipfile.ZipFile(tmp_path / "a.xlsx", "w") as new,
    ):
        for name in old.namelist():
            new.writestr(name, re.sub(r"<v ?/>|<v></v>", f"<v>{value}</v>", old.read(name).decode()))
    if value == "7":
        assert read_points(tmp_path / "a.xlsx").values[:, 1].tolist() == [7, 7, 7]
        return
    for labels in [], ["twice"]:
        with pytest.raises(InputError, match="row 2, column 'twice': its formula has no saved value"):
            read_points(tmp_path / "a.xlsx", labels=labels)
    assert read_points(tmp_path / "a.xlsx", ["x"]).columns == ["x"]


def test_choosing_a_sheet(tmp_path):
    about = [["A survey"], ["Made in May"], ["Lengths are in cm"], ["Ask before use"]]
    rows = [["x", "y", "kind"], *([*point, kind] for point, kind in zip(POINTS, COLOURS))]
    path = workbook(tmp_path / "a.xlsx", About=about, Data=rows)
    for command in ["score", str(path), "--labels", "kind"], ["check", "dunn", "--data", str(path)]:
        with pytest.raises(InputError, match=r"'About'.*'Data'.*--sheet"):
            run(command)
        with pytest.raises(InputError, match=r"no sheet 'Dta'\. Its sheets are 'About', 'Data'"):
            run([*command, "--sheet", "Dta"])
    assert [read_points(path, sheet=name).values.tolist() for name in ("data", 2)] == [POINTS] * 2
    with pytest.raises(InputError, match="is not one"):
        read_points(tmp_path / "a.csv", sheet="Data")


GAPPY = FRAME.assign(kind=KINDS.astype(float), sex=["f", None] * 12)
GAPPY.loc[3, ["a", "b"]] = GAPPY.loc[20, "kind"] = np.nan
WHOLE = GAPPY.drop([3, 20])
EXPECTED = pytest.approx(silhouette_score(WHOLE[list("abc")], WHOLE["kind"]))


def test_dropping_rows_with_missing_values(saved):
    path = saved(GAPPY.to_csv(index=False, na_rep="NA"))
    command = ["score", str(path), "--labels", "kind", "--measure", "silhouette"]
    with pytest.raises(InputError, match=r"row 5, column 'a'.*--drop-missing"):
        run(command)
    data = run([*command, "--drop-missing"]).data
    assert (data["n"], data["scores"]["silhouette"]) == (22, EXPECTED)
    assert (
        "2 of 24 rows for missing values in a (1), b (1), the labels 'kind' (1): rows 5, 22."
        in data["notes"][0]
    )
    assert read_rows(path, "kind", None, False, drop_missing=True).names[2:4] == ["3", "5"]
    with pytest.raises(InputError, match="'oops' is text"):
        read_points(saved(TABLE.replace("-2", "oops")), drop_missing=True)


def test_dropping_from_arrays_and_matrices(saved):
    points = GAPPY[list("abc")]
    for data, distances in (points.convert_dtypes(), False), (pdist(points), True):
        found = score(data, GAPPY["kind"], "silhouette", distances=distances, drop_missing=True)
        assert found["silhouette"].value == EXPECTED and "rows 3, 20" in found.notes[0]
    matrix = pd.DataFrame(squareform(pdist(points))).assign(kind=GAPPY["kind"])
    table = read_distances(saved(matrix.to_csv()), ["kind"], drop_missing=True)
    assert np.allclose(table.values, squareform(pdist(WHOLE[list("abc")])))
    [result] = check("dunn", "richness", data=points, labels=GAPPY["kind"], drop_missing=True)
    assert "Dropped 2 of 24" in result.data_notes[0]


def test_a_file_of_labels_may_list_all_rows_or_the_complete_ones(labels_of):
    points = LINE.replace("\n1\n", "\nNA\n")
    for labels in "aaabbb", "aabbb":
        assert labels_of(points, "\n".join(labels), drop_missing=True) == list("aabbb")


def test_a_labelling_with_one_cluster_leaves_the_others(saved):
    path = saved(FRAME.assign(one=0, good=KINDS, poor=[0, 1] * 12).to_csv(index=False))
    report = run(["score", str(path), "--labels", "one,good,poor", "--measure", "silhouette"])
    one, good, _ = json.loads(json.dumps(report.data))["labelings"]
    assert one["scores"] == {"silhouette": None} and "undefined" in one["reasons"]["silhouette"]
    assert (
        good["scores"]["silhouette"] == pytest.approx(silhouette_score(FRAME, KINDS)) and report.status == 0
    )
    assert report.blocks[1].rows[0][3].text.startswith("*")


@pytest.mark.parametrize(
    ("labels", "given"), [("5 5 -1 2", "5 5 -1 2"), ("1.0 1 0 0", "1 1 0 0"), ("b -1 a a", "0 -1 1 1")]
)
def test_an_outside_measure_gets_the_labels_as_they_are(saved, labels, given):
    code = saved(
        f"def same(X, labels):\n    return float(list(labels) == {list(map(int, given.split()))})", "m.py"
    )
    path = saved(pd.DataFrame({"x": [0.5, 1, 5, 6], "k": labels.split()}).to_csv(index=False))
    assert run(["score", str(path), "--labels", "k", "--measure", f"{code}:same"]).data["scores"] == {
        "same": 1
    }


@pytest.mark.parametrize(
    "printed",
    [str, repr, lambda x: str(tuple(x.tolist())), lambda x: json.dumps(x.tolist(), indent=1)],
    ids=["print", "repr", "tuple", "json"],
)
@pytest.mark.parametrize("values", [[0, -1], ["a b", "c"]])
def test_labels_printed_as_a_list(labels_of, printed, values):
    labels = np.repeat(values, 30)
    points = "x\n" + "0.5\n" * 60
    assert labels_of(points, printed(labels) + "\n") == list(map(str, labels))


def test_points_printed_as_lists_are_refused(saved):
    with pytest.raises(InputError, match="list of lists"):
        read_points(saved(str(FRAME.to_numpy())))


def test_intervals_are_labels_and_no_list(labels_of):
    assert labels_of(LINE, "[0-1]\n" * 3 + "[2-3]\n" * 3) == ["[0-1]"] * 3 + ["[2-3]"] * 3


def test_a_comment_after_a_label_makes_no_cluster(saved):
    with pytest.raises(InputError, match="row 2, column 'kind': 'red # odd' may be the label 'red'"):
        read_points(saved(TABLE.replace("red\n", "red # odd\n", 1)), labels=["kind"])
    numbered = TABLE.replace("red", "team #1").replace("blue", "team #2")
    assert set(read_points(saved(numbered), labels=["kind"]).labels["kind"]) == {"team #1", "team #2"}


def test_two_tabs_everywhere_leave_the_columns_their_numbers(saved):
    table = read_points(saved(TABLE.split("\n", 1)[1].replace(",", "\t\t")), labels=["3"])
    assert (table.values.tolist(), table.labels["3"]) == (POINTS, COLOURS)


def with_gaps(no_point, no_label, **options):
    frame, kinds = FRAME.copy(), pd.Series(KINDS, name="kind", dtype=float)
    frame.iloc[no_point], kinds.iloc[no_label] = np.nan, np.nan
    return frame.to_csv(index=False), kinds.to_csv(**options)


@pytest.mark.parametrize(
    ("no_point", "no_label", "index"),
    [([3], [], False), ([3], [], True), ([], [3], False), ([3, 9], [20], False), ([3], [3], False)],
)
def test_rows_that_pandas_saves_empty_keep_the_labels_in_step(saved, no_point, no_label, index):
    points, labels = with_gaps(no_point, no_label, index=index)
    table = read_points(saved(points), labels_file=saved(labels, "labels.csv"), drop_missing=True)
    kept = np.setdiff1d(range(24), no_point + no_label)
    assert table.values.tolist() == FRAME.iloc[kept].to_numpy().tolist()
    assert table.labels == {"kind": list(map(str, KINDS[kept]))}


def test_empty_rows_that_may_shift_the_labels_are_refused(labels_of):
    with pytest.raises(InputError, match=r"24 rows of labels, but there are 23 points.*--drop-missing"):
        labels_of(*with_gaps([3], [], index=False))
    with pytest.raises(InputError, match="empty rows in different places"):
        labels_of(*with_gaps([3], [20], index=False))
    with pytest.raises(InputError, match="--labels 0"):
        labels_of(LINE.replace("\n10", "\n\n10"), "0\n0\n0\n0\n1\n1\n1\n", drop_missing=True)
