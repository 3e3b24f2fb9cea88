"""Files as people save them give the numbers of the clean file, or a message that names the fault."""

import numpy as np
import openpyxl
import pandas as pd
import pytest
from scipy.spatial.distance import squareform

from axiomatics import InputError
from axiomatics.data import read_distances, read_points
from axiomatics.data.reading import read_label_file

CLEAN = "x,y,kind\n0.5,1,red\n1204.25,-2,red\n3,4.75,blue\n3,4.75,blue\n"
POINTS = [[0.5, 1], [1204.25, -2], [3, 4.75], [3, 4.75]]
KINDS = ["red", "red", "blue", "blue"]
CONDENSED = [1.5, 4, 5, 3.25, 6, 2]
SQUARE = squareform(CONDENSED)


@pytest.fixture
def saved(tmp_path):
    def save(text, name="data.csv"):
        (tmp_path / name).write_bytes(text if isinstance(text, bytes) else text.encode())
        return tmp_path / name

    return save


def with_first_column(name, cells):
    return "".join(f"{cell},{line}\n" for cell, line in zip([name, *cells], CLEAN.splitlines()))


SPELLINGS = {
    "clean": CLEAN,
    "semicolons and decimal commas": CLEAN.replace(",", ";").replace(".", ","),
    "tabs": CLEAN.replace(",", "\t"),
    "spaces": CLEAN.replace(",", "  "),
    "byte-order mark": "\ufeff" + CLEAN,
    "CRLF": CLEAN.replace("\n", "\r\n"),
    "title": "Survey of 2024, second draft\n\n" + CLEAN,
    "padded title": "Survey,,\n,,\n" + CLEAN,
    "empty rows": CLEAN.replace("\n", "\n\n,,\n"),
    "id column": with_first_column("Sample ID", [17, 4, 9, 12]),
    "pandas index": with_first_column("", range(4)),
    "names": with_first_column("who", "abcd"),
    "thousands": CLEAN.replace("1204.25", '"1,204.25"'),
    "header in capitals": CLEAN.replace("kind", "KIND"),
    "label in capitals": CLEAN.replace("-2,red", "-2,Red."),
    "all at once": "\ufeffSurvey\r\n\r\n"
    + CLEAN.replace(",", ";").replace(".", ",").replace("\n", "\r\n\r\n"),
}


@pytest.mark.parametrize("spelling", SPELLINGS)
def test_spellings_of_one_table(saved, spelling):
    table = read_points(saved(SPELLINGS[spelling]), labels=["kind"])
    assert (table.values.tolist(), table.columns, table.labels) == (POINTS, ["x", "y"], {"kind": KINDS})
    assert "Used 4 rows and the columns x, y." in table.notes


def test_what_is_left_out_or_merged_is_said(saved):
    text = "Draft\n" + with_first_column("id", "abcd").replace("-2,red", "-2,RED")
    table = read_points(saved(text), labels=["kind"])
    notes = " ".join(table.notes)
    assert "row 1 for a title" in notes and "id (identifies the rows)" in notes and "'RED'" in notes
    assert table.row_names == list("abcd")


def test_short_labels_keep_their_case(saved):
    table = read_points(saved("x,gene\n1,AA\n2,Aa\n3,aa\n"), labels=["gene"])
    assert table.labels == {"gene": ["AA", "Aa", "aa"]}


def test_a_workbook_with_a_cover_page(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["Exported on Monday"])
    page = book.create_sheet("points")
    for row in [["Survey"], [], ["x", "y", "kind"], *([*p, kind] for p, kind in zip(POINTS, KINDS))]:
        page.append(row)
    book.save(tmp_path / "data.xlsx")
    table = read_points(tmp_path / "data.xlsx", labels=["kind"])
    assert (table.values.tolist(), table.labels["kind"]) == (POINTS, KINDS)
    assert "'points'" in table.notes[0]


def test_columns_by_number_in_an_array_and_without_a_header(tmp_path, saved):
    np.save(tmp_path / "data.npy", np.column_stack([POINTS, [0, 0, 1, 1]]))
    for path in tmp_path / "data.npy", saved("0.5,1,0\n1204.25,-2,0\n3,4.75,1\n3,4.75,1.0\n"):
        table = read_points(path, labels=["3"])
        assert (table.values.tolist(), table.labels) == (POINTS, {"3": list("0011")})


def test_an_array_of_objects_is_never_unpickled(tmp_path):
    np.save(tmp_path / "data.npy", np.array([{}, {}]), allow_pickle=True)
    with pytest.raises(InputError, match="array of numbers"):
        read_points(tmp_path / "data.npy")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (CLEAN.replace("-2", ""), "row 3, column 'y': the value is missing"),
        ("Title\n\n" + CLEAN.replace("-2", "NA"), "row 5, column 'y': the value is missing"),
        (CLEAN.replace("-2", "two"), "row 3, column 'y': 'two' is text"),
        (CLEAN.replace("0.5", "half"), "row 2, column 'x': 'half' is text"),
        (CLEAN.replace("-2", "inf"), "row 3, column 'y': 'inf' is not a finite"),
        (CLEAN.replace("-2,red", "-2,"), "row 3, column 'kind': the label is missing"),
        (CLEAN.replace("-2", "-2,5"), "row 3 has 4 cells"),
        (CLEAN.replace("-2,red", '-2,"red'), "row 3: a quote"),
        (CLEAN + "1210.75,8.5,Total\n", "row 6.*summary"),
        ("x\tkind\n1,234\ta\n2,500\ta\n7\tb\n", "is ambiguous"),
        ("x,kind,kind\n1,a,a\n", "columns 2 and 3"),
        ("x,y,kinds\n1,2,a\n", "Did you mean 'kinds'"),
        ("x,y,kind\n", "no rows"),
        ("", "is empty"),
        (CLEAN.encode("utf-16"), "not UTF-8"),
    ],
)
def test_faults_in_a_table(saved, text, message):
    with pytest.raises(InputError, match=message):
        read_points(saved(text), labels=["kind"])


def test_a_column_that_counts_the_rows_is_not_guessed_at(saved):
    path = saved("n,x\n" + "".join(f"{i},{i * i}\n" for i in range(12)))
    with pytest.raises(InputError, match="counts the rows"):
        read_points(path)
    assert read_points(path, ["n", "x"]).values.shape == (12, 2)


NAMED = pd.DataFrame(SQUARE, list("abcd"), list("abcd"))
MATRICES = {
    "bare": NAMED.to_csv(header=False, index=False),
    "header": NAMED.to_csv(index=False),
    "row names": NAMED.to_csv(header=False),
    "both": NAMED.to_csv(),
    "numbered": pd.DataFrame(SQUARE).to_csv(),
    "as R writes it": NAMED.to_csv(sep=" ", index_label=False),
    "German": "Abstände\n\n" + NAMED.to_csv(sep=";", decimal=","),
    "columns in another order": NAMED.assign(name=list("abcd"))[[*"dbca", "name"]].to_csv(index=False),
    "condensed row": ",".join(map(str, CONDENSED)),
    "condensed column": "distance\n" + "\n".join(map(str, CONDENSED)),
}


@pytest.mark.parametrize("spelling", MATRICES)
def test_spellings_of_one_matrix(saved, spelling):
    assert read_distances(saved(MATRICES[spelling])).values.tolist() == SQUARE.tolist()


@pytest.mark.parametrize("array", [SQUARE, np.array(CONDENSED)])
def test_a_matrix_as_an_array(tmp_path, array):
    np.save(tmp_path / "d.npy", array)
    assert read_distances(tmp_path / "d.npy").values.tolist() == SQUARE.tolist()


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (NAMED.to_csv().replace("3.25", "3.5", 1), "not symmetric.*row 3, column 'c'.*row 4, column 'b'"),
        (NAMED.to_csv().replace("3.25", "-3.25"), "row 3, column 'c': the distance -3.25 is negative"),
        (NAMED.to_csv().replace("3.25", ""), "row 3, column 'c': the value is missing"),
        ((NAMED + 1).to_csv(), "row 2, column 'a'.*itself"),
        (NAMED[:3].to_csv(), "not a square matrix"),
        ("0\n1,0\n2,3,0\n4,5,6,0\n", "triangle"),
        ("1,2,3,4", "not one for each pair"),
    ],
)
def test_faults_in_a_matrix(saved, text, message):
    with pytest.raises(InputError, match=message):
        read_distances(saved(text))


def test_a_file_of_labels_is_matched_by_name_or_position(saved):
    def labels(text):
        return list(read_label_file(saved(text), [], list("abcd"), []).values())

    assert labels("name,kind\nd,blue\na,red\nc,blue\nb,red\n") == labels("\n".join(KINDS)) == [KINDS]
    with pytest.raises(InputError, match="no row for the point 'b'"):
        labels("name,kind\nd,blue\na,red\nc,blue\nz,red\n")
    with pytest.raises(InputError, match="2 rows of labels"):
        labels("kind\n1\n2\n")
