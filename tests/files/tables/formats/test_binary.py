"""SPSS, Stata and MATLAB files, written by pyreadstat, pandas and SciPy."""

import numpy as np
import pandas as pd
import pyreadstat
import pytest
from scipy.io import savemat
from scipy.sparse import csc_matrix

from lrgui.common.messages import InputError
from lrgui.files.tables.reader import read_table

X = np.array([[1.5, 2], [3, np.nan], [5, 6]])
Y = np.array([[0], [1], [1]], np.uint8)


def test_spss_labels_and_missing_codes(tmp_path):
    frame = pd.DataFrame(
        {
            "id": ["0007", "0008", "0009", "0010"],
            "age": [31, 999, 45, np.nan],
            "school": [3, 1, 8, 2],
            "liking": [1, 2, 4, 5],
            "sex": ["f", "m", "x", "f"],
        }
    )
    labels = {
        "age": {999: "refused"},
        "school": {1: "west", 2: "NA", 3: "east", 8: "unsure"},
        "liking": {1: "low", 5: "high"},
        "sex": {"f": "女", "m": "男"},
    }
    missing = {"age": [999], "school": [{"lo": 8, "hi": 9}], "sex": ["x"]}
    pyreadstat.write_sav(frame, tmp_path / "a.sav", variable_value_labels=labels, missing_ranges=missing)
    table = read_table((tmp_path / "a.sav").rename(tmp_path / "数据"), as_written=True)
    assert [row[1:] for row in table.preview(9)] == [
        ["31", "east", "1", "女"],
        ["", "west", "2", "男"],
        ["45", "", "4", ""],
        ["", "NA", "5", "女"],
    ]
    assert [tuple(map(column.label_of, column.declared.levels)) for column in table.columns] == [
        (),
        (),
        ("west", "NA", "east"),
        (),
        ("女", "男"),
    ]
    assert table.written_columns(slice(1, 2)) == [["0008"], ["999"], ["west"], ["2"], ["男"]]


@pytest.mark.parametrize("version", [114, 118])
def test_stata_labels(tmp_path, version):
    size = pd.Categorical(["big", "small", None], categories=["small", "big"])
    frame = pd.DataFrame({"a": X[:, 1], "size": size, "town": ["Ely", "", "Rye"]})
    frame.to_stata(tmp_path / "a.dta", version=version, write_index=False)
    table = read_table(tmp_path / "a.dta")
    assert table.preview(9) == [["2", "big", "Ely"], ["", "small", ""], ["6", "", "Rye"]]
    assert [tuple(map(column.label_of, column.declared.levels)) for column in table.columns] == [
        (),
        ("small", "big"),
        (),
    ]


def test_stata_missing_codes(tmp_path):
    frame = pd.DataFrame({"a": np.array([1.5, "a", 3.0], dtype=object)})
    labels = {"a": {1: "one", "a": "refused"}}
    pyreadstat.write_dta(
        frame, tmp_path / "a.dta", missing_user_values={"a": ["a"]}, variable_value_labels=labels
    )
    (column,) = read_table(tmp_path / "a.dta").columns
    assert (column.filled().tolist(), column.declared.is_category) == ([True, False, True], False)


def test_text_may_end_in_dta_too(tmp_path):
    (tmp_path / "in.dta").write_text("1.5 2 1\n3 4 -1\n")
    assert read_table(tmp_path / "in.dta").preview(9) == [["1.5", "2", "1"], ["3", "4", "-1"]]


@pytest.mark.parametrize(
    "variables",
    [
        {"X": X, "y": Y},
        {"Xval": X + 1, "yval": 1 - Y, "y": Y.T.astype(bool), "X": X},
        {"Xtest": csc_matrix(X), "ytest": Y, "about": "text"},
        {"x": X.T, "Y": Y},
    ],
)
def test_matlab(tmp_path, variables):
    savemat(tmp_path / "a.mat", variables)
    table = read_table(tmp_path / "a.mat")
    assert table.preview(9) == [["1.5", "2", "0"], ["3", "", "1"], ["5", "6", "1"]]
    assert (table.label_index, bool(table.notes)) == (2, len(variables) > 2)


@pytest.mark.parametrize(
    ("variables", "words"),
    [
        ({"A": X, "B": X}, "named X .* A, B"),
        ({"X": X, "y": np.ones((5, 1))}, "X is 3×2, but y is 5×1"),
        ({"X": X * 1j, "y": Y}, "complex"),
    ],
)
def test_matlab_refusals(tmp_path, variables, words):
    savemat(tmp_path / "a.mat", variables)
    with pytest.raises(InputError, match=words):
        read_table(tmp_path / "a.mat")


@pytest.mark.parametrize(("start", "program"), [(b"$FL2@(#) SPSS", "SPSS"), (b"<stata_dta>", "Stata")])
def test_a_damaged_file_is_named(tmp_path, start, program):
    (tmp_path / "a").write_bytes(start + bytes(500))
    with pytest.raises(InputError, match=f"{program} file is damaged"):
        read_table(tmp_path / "a")
