"""Categories, counts, gaps and classes in arrays and DataFrames."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf

import lrgui
from lrgui.model.data.classes import stray_values
from lrgui.model.data.levels import Levels
from tests.pupils import PUPILS

X, y = PUPILS[["hours", "school"]], PUPILS.y
MODEL = smf.logit("y ~ hours + school", PUPILS).fit(disp=0)
CODES = X.school.map({"east": 2, "north": 5, "west": 10})


@pytest.mark.filterwarnings("ignore:.*were taken as one")
@pytest.mark.parametrize(
    ("X", "options", "terms"),
    [
        (X, {}, "hours school[north] school[west]"),
        (X.astype({"school": object, "hours": str}), {}, "hours school[north] school[west]"),
        (
            X.assign(school=X.school.where(X.index % 9 > 0, " " + X.school.str.upper())),
            {},
            "hours school[north] school[west]",
        ),
        (X.assign(school=CODES), {"categorical": ["School"]}, "hours school[5] school[10]"),
        (np.c_[X.hours, CODES], {"categorical": [1]}, "x1 x2[5] x2[10]"),
        (X.to_numpy().tolist(), {}, "x1 x2[north] x2[west]"),
        (pd.get_dummies(X, drop_first=True), {}, "hours school_north[True] school_west[True]"),
    ],
)
def test_every_form_of_a_category_gives_the_same_model(X, options, terms):
    result = lrgui.fit(X, y, **options)
    assert list(result.terms) == terms.split()
    assert result.coefficients == pytest.approx(MODEL.params.iloc[[3, 1, 2]].to_numpy())
    assert result.predict_proba(X[:2]) == pytest.approx(MODEL.predict(PUPILS[:2]).to_numpy())


def test_the_reference_is_given_or_declared():
    declared = X.assign(school=pd.Categorical(X.school, ["west", "none", "north", "east"]))
    assert lrgui.fit(declared, y).terms[1:] == ("school[north]", "school[east]")
    for categorical in ({"school": "west"}, ["school=west"], "school=west"):
        assert lrgui.fit(X, y, categorical=categorical).terms[1:] == ("school[east]", "school[north]")


def test_an_unseen_level_is_named_and_gets_no_prediction():
    with pytest.warns(UserWarning, match="school is south"):
        found = lrgui.fit(X, y, fill=True).predict_proba(
            pd.DataFrame({"school": ["south", "east"], "hours": 1})
        )
    assert np.isnan(found).tolist() == [True, False]


def test_counts_give_the_fit_of_the_repeated_rows():
    counts = np.arange(len(X)) % 4
    expected = lrgui.fit(X.loc[X.index.repeat(counts)], y.repeat(counts)).standard_errors
    assert lrgui.fit(X, y, counts=counts).standard_errors == pytest.approx(expected)
    assert lrgui.fit(X.assign(n=counts), y, counts="n").standard_errors == pytest.approx(expected)


def test_gaps_are_refused_unless_they_are_filled():
    gaps = X.assign(hours=X.hours.mask(X.index < 5), school=X.school.mask(X.index > 115, "NA"))
    with pytest.raises(ValueError, match="Row 1 of hours"):
        lrgui.fit(gaps, y)
    filled = gaps.fillna(gaps.hours.median()).replace("NA", X.school[:116].mode()[0])
    assert lrgui.fit(gaps, y, fill=True).loss == pytest.approx(lrgui.fit(filled, y).loss)


@pytest.mark.parametrize(
    ("X", "y", "options", "words"),
    [
        (X.assign(hours=X.hours.astype(str).mask(X.index == 3, "4x")), y, {}, "4x"),
        (X.assign(school=[f"pupil {row}" for row in X.index]), y, {}, "school has more than 100 values"),
        (X, y, {"categorical": ["town"]}, "no column named town"),
        (X, y, {"counts": [1, 2]}, "counts must hold one value for each"),
        (X, y, {"reference": 1}, "three or more classes"),
        (X, X.hours, {}, "really a measurement"),
        (X, y.mask(y.index < 9, 9), {}, "y is 9 in row 1"),
    ],
)
def test_what_cannot_be_used_is_named(X, y, options, words):
    with pytest.raises(ValueError, match=words):
        lrgui.fit(X, y, **options)


def test_three_classes_are_sorted_or_declared():
    assert lrgui.fit(X.hours, CODES).classes == ("2", "5", "10")
    declared = pd.Categorical(X.school, ["west", "east", "north"])
    assert lrgui.fit(X.hours, declared).classes == ("west", "east", "north")


@pytest.mark.parametrize(
    ("common", "rare", "is_stray"),
    [
        *(("yes no", rare, True) for rare in ["yse", "yess", "y", "no.", "unknown"]),
        ("setosa virginica", "setossa", True),
        ("0 1", "9", True),
        ("1 2 3", "-99", True),
        ("-1 1", "9", True),
        ("0 1", "2", False),
        ("10 20", "1.0", False),
        ("mild severe", "None", False),
        ("typical none", "atypical", False),
        ("cat dog", "rat", False),
        ("A B", "AB", False),
        ("I II", "III", False),
        ("groupA groupB", "groupC", False),
        ("class1 class2", "class12", False),
    ],
)
def test_which_rare_values_are_no_class(common, rare, is_stray):
    names = [rare, *common.split()]
    for count, expected in ((2, is_stray), (1, True)):
        levels = Levels.of(names, np.repeat(range(len(names)), [count] + [20] * (len(names) - 1)))
        assert stray_values(levels) == [rare] * expected
