"""Files as people save them give the same points as a clean one."""

import numpy as np
import pytest

from lrgui.common import limits
from lrgui.common.cancellation import reporting_to
from lrgui.common.messages import InputError
from lrgui.files.columns.choice import select
from lrgui.files.tables.reader import ENCODINGS, read_pasted, read_table

X = [[1.5, 2.0], [3.25, -4.0], [5.0, 6.5], [7.0, 8.0]]
Y = [False, True, True, False]
BODY = "1.5,2,0\n3.25,-4,1\n5,6.5,1\n7,8,0\n"
SPACED = BODY.replace(",", " ")
ARFF = "% about\n@RELATION r\n@attribute 'a a' real\n@ATTRIBUTE b\tREAL\n@attribute y {0,1}\n@data\n"


def said(selection):
    return "\n".join(map(str, selection.notes))


@pytest.fixture
def write(tmp_path):
    def write(content, name="points.csv"):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return tmp_path / name

    return write


@pytest.mark.parametrize(
    ("text", "names", "is_clean"),
    [
        (BODY, "x1 x2", True),
        ("a,b,y\n" + BODY.replace("\n", ",\n"), "a b", True),
        ("a,b,y,\n" + BODY, "a b", True),
        ("a;b;y\n" + BODY.replace(",", ";").replace(".", ","), "a b", True),
        (SPACED.replace(".", ","), "x1 x2", True),
        ("a，b，y\n" + BODY.replace(",", "，").replace("-", "−"), "a b", True),
        ("1.5\t2 0\n3.25\t\t-4 1\n  5 6.5\t1\n7 8 0", "x1 x2", True),
        (
            "Exam 1  Exam 2  Result\n" + BODY.replace(",", "   ").replace("  0", "  not in"),
            "Exam 1 Exam 2",
            True,
        ),
        ("# a b y\n" + SPACED, "a b", True),
        ("0,1,2\n" + BODY, "0 1", True),
        ("2019,2020,result\n" + BODY, "2019 2020", True),
        (ARFF + BODY, "a a b", True),
        ("0 1:1.5 2:2\n1 1:3.25 2:-4 # note\n+1 2:6.5 1:5\n0 1:7 2:8\n", "x1 x2", True),
        ("0 0:1.5 1:2\n1 0:3.25 1:-4\n1 0:5 1:6.5\n0 0:7 1:8\n", "x1 x2", True),
        ("My data,,\n\nRows:,4,\n\na,b,y\ncm,kg,\n" + BODY + ",,\n", "a b", False),
        ("Sizes,,Result\na,b,y\n" + BODY, "a b", False),
        ("Points from the first lab\n" + SPACED, "x1 x2", False),
        ("Training data\n" + SPACED, "x1 x2", False),
        ("sep=;\na;b;y\n" + BODY.replace(",", ";"), "a b", False),
        (
            "```\n| a | b | y |\n|--|--|--|\n"
            + BODY.replace(",", "|").replace("\n", "|\n|").join("|`")
            + "``",
            "a b",
            False,
        ),
        (
            '"a" "b" "y"\n' + "".join(f'"{n}" {row}\n' for n, row in enumerate(SPACED.splitlines())),
            "a b",
            False,
        ),
        (
            "day,a,b,y\n" + "".join(f"{n} Jan 2020,{row}\n" for n, row in enumerate(BODY.split())),
            "a b",
            False,
        ),
        ("a,b,y\n$1.5,2 kg,0\n$3.25,-4 kg,1\n$5,6.5 kg,1\n$7,8 kg,0\n", "a b", False),
        (
            "n,a,b,y\n" + "".join(f"#{n},{row}\n" for n, row in enumerate(BODY.split())) + "Total,17,12,2",
            "a b",
            False,
        ),
    ],
)
def test_forms_of_one_table(text, names, is_clean):
    selection = select(read_pasted(text))
    assert selection.dataset.x.tolist() == X
    assert selection.dataset.y.tolist() == Y
    assert " ".join(selection.dataset.feature_names) == names
    assert selection.is_clean == is_clean


@pytest.mark.parametrize(
    ("delimiter", "cells", "values", "is_guess"),
    [
        (",", ['"0,435"', '"1,234"', "7"], [0.435, 1.234, 7], False),
        (",", ['"1,234.5"', '"2,000"', "7"], [1234.5, 2000, 7], False),
        (",", ['"1,234"', '"2,567"', "7"], [1234, 2567, 7], True),
        (",", ["1.234", "2.567", "7"], [1.234, 2.567, 7], False),
        (";", ["1.234,5", "2.000", "1\u00a0000"], [1234.5, 2000, 1000], False),
        (";", ["1,234", "2,567", "7"], [1.234, 2.567, 7], True),
        (";", ["19.000", "20.500", "7"], [19000, 20500, 7], True),
        (",", ["(1.5)", "2.5-", '"(1,234.5)"'], [-1.5, -2.5, -1234.5], False),
        ("\t", ["1,234", "950", "1'000"], [1234, 950, 1000], True),
    ],
)
def test_decimal_and_thousands_marks(delimiter, cells, values, is_guess):
    rows = [("a", "y"), *zip(cells, "011", strict=True)]
    selection = select(read_pasted("\n".join(map(delimiter.join, rows))))
    assert selection.dataset.x[:, 0].tolist() == values
    assert ("can be read in two ways" in said(selection)) == is_guess


@pytest.mark.parametrize("padding", [0, 30_000], ids=["first block", "later block"])
def test_every_skipped_row_is_named_by_its_line(padding):
    troubles = ["NA,1,0", "", "1,about 2,1", "# remark", "1,2,?", "1,5,2,0", "a,b,y", "inf,1,0", "1_0,1,0"]
    selection = select(
        read_pasted("a,b,y\n" + BODY * 3 + "1.5,2,0\n" * padding + "\n".join(troubles) + "\n" + BODY)
    )
    first = 14 + padding
    assert (len(selection.dataset), selection.skipped_rows) == (16 + padding, 7)
    assert {str(note) for note in selection.warnings} == {
        f"Skipped 1 row (a is missing): line {first}.",
        f'Skipped 1 row (b is no number, as in "about 2"): line {first + 2}.',
        f"Left out as titles, comments or units: line {first + 3}.",
        f"Skipped 1 row (y is missing): line {first + 4}.",
        f"Skipped 1 row (the number of cells is not 3): line {first + 5}.",
        f"Skipped 1 row (a footnote or a repeated header): line {first + 6}.",
        f'Skipped 2 rows (a is no number, as in "inf"): lines {first + 7}-{first + 8}.',
    }


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "gbk"])
def test_encodings_are_detected(write, encoding):
    text = "密度,含糖率,好瓜\r\n" + BODY.replace(",0\n", ",否\r\n").replace(",1\n", ",是\r\n")
    dataset = select(read_table(write(text.encode(encoding)))).dataset
    assert (dataset.feature_names, dataset.class_names) == (("密度", "含糖率"), ("否", "是"))


def test_a_chosen_encoding_is_used(write):
    path = write(("рост,вес,y\n" + BODY).encode("cp1251"))
    assert "cp1251" in ENCODINGS
    assert read_table(path, encoding="cp1251").columns[0].name == "рост"
    with pytest.raises(InputError, match="not utf-8 text"):
        read_table(path, encoding="utf-8")
    with pytest.raises(InputError, match="no encoding klingon"):
        read_table(path, encoding="klingon")


def test_utf8_that_first_shows_far_into_the_file(write):
    table = read_table(write("1.5,2.5,no\n" * 20_000 + "3,4,sí\n"))
    assert table.columns[2].classes == ("no", "sí")


@pytest.mark.parametrize(
    "labels", ["0\n1\n1\n0\n", "no\nyes\nyes\nno", "id,y\n1,0\n2,1\n3,1\n4,0", "y\nn\nt\nt\nn"]
)
def test_labels_in_a_second_file(write, labels):
    features = write("".join(f"  {a:e}  {b:e}\n" for a, b in X))
    dataset = select(read_table(features, labels=write(labels, "y.dat"))).dataset
    assert (dataset.x.tolist(), dataset.y.tolist()) == (X, Y)
    with pytest.raises(InputError, match=r"4 rows, but y\.dat has 3 labels"):
        read_table(features, labels=write("0\n1\n1\n", "y.dat"))


def test_libsvm_agrees_with_scikit_learn(write):
    from sklearn.datasets import dump_svmlight_file

    random = np.random.default_rng(0)
    x = random.integers(1, 99, (9000, 9)) / 4 * (random.random((9000, 9)) < 0.5)
    x[:-1, -1], x[0] = 0, 0
    x[-1, -1] = 1
    y = random.choice([-1, 1], len(x))
    path = write("")
    dump_svmlight_file(x, y, str(path), zero_based=False)
    dataset = select(read_table(path)).dataset
    assert np.array_equal(dataset.x, x)
    assert np.array_equal(dataset.y, y == 1)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "empty"),
        (b"\n \n", "no rows"),
        (b"a,b,y\n", "no rows"),
        (bytes(range(256)) * 4, "binary"),
        (b"\x1f\x8b\x08\x00", "gzip. Unpack"),
        (b"MATLAB 5.0 MAT-file", "MATLAB file is damaged"),
        (b'[{"x": 1}]', "JSON"),
        (b"PK\x03\x04 broken", "damaged"),
        (b'a,b,y\n1,2,0\n3,4,"1\n5,6,1\n', "line 3 never ends"),
        (b"a,b,y\n1,5,2,5,0\n3,5,4,5,1\n", "3 names, but the rows have 5"),
        (b"1 1:2\n0 1:x\n", "Line 2 is not a LIBSVM row"),
        (b"1 999999999999:2\n", "limit is 2,000"),
        (ARFF.encode() + b"{0 1, 2 1}", "sparse ARFF"),
        pytest.param(b"1," * 2000 + b"1", "2,001 columns", id="wide"),
        pytest.param(b"1" * 1_300_000, "line is longer", id="one long line"),
    ],
)
def test_refusals_name_the_file_and_the_cause(write, content, cause):
    with pytest.raises(InputError, match=rf"points\.csv: .*{cause}"):
        read_table(write(content))


def test_what_is_no_file(tmp_path):
    with pytest.raises(InputError, match="folder"):
        read_table(tmp_path)
    with pytest.raises(InputError, match="no such file"):
        read_table(tmp_path / "gone.csv")


def test_limits_are_met_before_the_cells_are_read(write, monkeypatch):
    path, fractions = write(BODY * 100_000), []
    monkeypatch.setattr(limits, "MAX_ROWS", 399_999 - 2_000)
    with pytest.raises(InputError, match="more rows than the limit"), reporting_to(fractions.append):
        read_table(path)
    assert max(fractions) < 0.1
    monkeypatch.setattr(limits, "MAX_ROWS", 400_000)
    assert read_table(path).row_count == 400_000
    monkeypatch.setattr(limits, "MAX_FILE_BYTES", 1_000)
    with pytest.raises(InputError, match="the limit is 1,000"):
        read_table(path)


def test_progress_rises_and_can_cancel(write):
    path, fractions = write(BODY * 30_000), []
    with reporting_to(fractions.append):
        read_table(path)
    assert len(fractions) > 3
    assert fractions == sorted(fractions)
    assert fractions[-1] == 1
    with reporting_to((paired := []).append):
        read_table(path, labels=path)
    assert paired == sorted(paired) and paired[len(fractions) - 1] == 0.8 and paired[-1] == 1

    def stop(fraction):
        if fraction > 0.5:
            raise KeyError("stop")

    with pytest.raises(KeyError, match="stop"), reporting_to(stop):
        read_table(path)


def test_preview_shows_cells_as_understood():
    table = read_pasted("a;name;y\n1,50; Ann ;1\n?;Bo;0\n3;Cy;0")
    assert table.preview(2) == [["1.5", "Ann", "1"], ["", "Bo", "0"]]
    assert [column.is_numeric for column in table.columns] == [True, False, True]
