"""Which columns become numbers and categories, and which are left out."""

import numpy as np
import pytest

from lrgui.common.messages import InputError
from lrgui.model.data.feature import Feature
from lrgui.model.training.settings import Settings
from tests.files.columns.tables import chosen, columns, rows, said

Y, A = [0, 1, 1, 0] * 3, [n * 7 % 13 for n in range(12)]


def with_column(cells, name="c", **choice):
    return chosen(columns(a=A, **{name: cells}, y=Y), label="y", **choice)


@pytest.mark.parametrize(
    ("cells", "levels"),
    [
        (["male", "Female", " MALE ", "male"] * 3, ("Female", "male")),
        (["TRUE", "FALSE", "FALSE"] * 4, ("FALSE", "TRUE")),
        (["R10", "R2", "R5"] * 4, ("R2", "R5", "R10")),
        (["3rd"] * 10 + ["1st"] * 2, ("1st", "3rd")),
        (["None", "Weekly", "NA"] * 4, ("None", "Weekly")),
        ([0, 1, 2, "3+"] * 3, ("0", "1", "2", "3+")),
        ([0, 1, 2] * 3 + [0, 1, "l"], ()),
        ([1, 2, "unknown"] * 4, ()),
    ],
)
def test_what_is_a_category(cells, levels):
    dataset = with_column(cells).dataset
    assert dataset.features[1] == Feature("c", levels)
    if levels:
        written = [str(cell).strip().casefold() for cell in cells if cell != "NA"]
        assert [levels[int(code)].casefold() for code in dataset.x[:, 1]] == written


def test_a_near_spelling_of_a_level_is_named():
    assert '"east." is a level of its own. Is it a slip for "east"? Check line 2' in said(
        with_column(["east.", *["west", "east"] * 5, "west"])
    )


def test_codes_can_be_made_a_category_with_any_reference():
    assert with_column([10, 2, 5] * 4, categorical=(("c", "5.0"),)).dataset.features[1] == Feature(
        "c", ("2", "5", "10"), 1
    )
    assert with_column(["EU", "NA"] * 6, categorical=(("2", "NA"),)).dataset.features[1] == Feature(
        "c", ("EU", "NA"), 1
    )


def test_a_declared_category_keeps_its_order_unless_it_is_made_a_number():
    text = "@relation r\n@attribute c {3,1,7,2}\n@attribute y {0,1}\n@data\n1,0\n2,1\n3,0\n1,1\n2,0\n3,1"
    assert chosen(text).dataset.features == (Feature("c", ("3", "1", "2")),)
    assert chosen(text, numeric=("c",)).dataset.x.ravel().tolist() == [1, 2, 3] * 2


def test_a_table_of_text_alone_and_a_level_that_only_skipped_rows_have():
    dataset = chosen("sky,play\nsun,yes\nrain,no\nfog,\nsun,no\nrain,yes\nfog,", label="play").dataset
    assert (dataset.features, dataset.x.ravel().tolist()) == (
        (Feature("sky", ("rain", "sun")),),
        [1, 0, 1, 0],
    )


@pytest.mark.parametrize(
    ("name", "cells", "reason"),
    [
        ("who", [f"Ann {letter}" for letter in "abcdefghijkl"], "names, dates or free text"),
        ("when", ["2024-03-01", "2024-04-01"] * 6, "names, dates or free text"),
        ("when", ["3 Jan 2020", "4 Feb 2021"] * 6, "names, dates or free text"),
        ("ones", [1] * 12, "constant"),
        ("ward", ["east"] * 12, "constant"),
        ("cm", [value * 2.54 + 1 for value in A], "a combination of earlier columns"),
        *((name, range(1, 13), "row numbers") for name in ["No", "Obs", "Subject", "rownames", "编号", ""]),
        *((name, range(1, 13), "row numbers") for name in ["User ID", "PassengerId", "row_index"]),
        *((name, range(1, 13), None) for name in ["hours", "n", "width"]),
        ("NO", [40, 12, 33, 12] * 3, None),
        ("age", ["20-29", "30-39"] * 6, None),
        ("cm", [round(value * 2.54) for value in A], None),
    ],
)
def test_what_is_left_out(name, cells, reason):
    selection = with_column(cells, name)
    assert selection.dataset.feature_count == (1 if reason else 2)
    assert f"left out ({reason}" in said(selection) if reason else not selection.warnings
    assert with_column(cells, name, features=("1", "2")).dataset.feature_count == 2


def test_the_last_of_a_full_set_of_dummies_stays_only_under_a_penalty():
    p, q, r = np.eye(3, dtype=int)[[0, 1, 2] * 4].T
    text = columns(p=p, a=A, q=q, r=r, kind=list("uvw") * 4, y=Y)
    assert chosen(text).dataset.feature_names == ("p", "a", "q")
    assert chosen(text, Settings(l2=1)).dataset.feature_count == 5


def test_a_rare_dummy_and_a_shared_far_value_are_no_combination():
    count = 1500  # more than are looked at first
    a, b = np.random.default_rng(0).normal(size=(2, count)).round(2)
    a[0] = b[0] = 1e11
    text = columns(a=a, b=b, rare=(np.arange(count) == 7).astype(int), y=np.arange(count) % 2)
    assert chosen(text).dataset.feature_count == 3


@pytest.mark.parametrize(
    ("choice", "words"),
    [
        ({"categorical": (("kind", "z"),)}, "no level z. Its levels are: p, q, r"),
        ({"categorical": (("n", None),)}, "more than 100 values"),
        ({"categorical": (("kind", None),), "features": ("a",)}, "not among the features"),
        ({"numeric": ("a",), "unused": ("a",)}, "a is given two roles"),
    ],
)
def test_what_cannot_be_a_category_is_named(choice, words):
    with pytest.raises(InputError, match=words):
        chosen("n,a,kind,y\n" + rows("{n},{a},{kind},{y}", 101), **choice)


@pytest.mark.parametrize("header", ["PATIENTID", "passengerid"])
def test_an_id_is_left_out_however_its_header_is_cased(header):
    assert chosen(f"{header},a,y\n" + rows("{n},{a},{y}")).dataset.feature_names == ("a",)
