import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf

import lrgui
from lrgui.explain.meaning import meaning
from tests.pupils import PUPILS

X, y = PUPILS[["hours", "school"]], PUPILS.y.rename("admit")


def numbers(summary, name):
    line = next(line for line in summary.splitlines() if line.startswith(name + "  "))
    return [float(cell) for cell in line.removeprefix(name).split()]


def test_the_summary_has_the_numbers_of_statsmodels():
    summary, fit = lrgui.fit(X, y).summary(), smf.logit("y ~ hours + school", PUPILS).fit(disp=False)
    term = "school[T.north]"
    assert numbers(summary, "school[north]")[:2] == pytest.approx([fit.params[term], fit.bse[term]], rel=1e-3)
    for name, expected in {
        "deviance": [-2 * fit.llf],
        "null deviance": [-2 * fit.llnull],
        "AIC": [fit.aic],
        "likelihood ratio, 3 df": [fit.llr, fit.llr_pvalue],
    }.items():
        assert numbers(summary, name) == pytest.approx(expected, rel=5e-3, abs=0)


def test_a_notebook_gets_a_table_in_which_names_stay_text():
    page = lrgui.fit(X.rename(columns={"hours": "<b>"}), y, l2=1)._repr_html_()
    assert ">&lt;b&gt;</td>" in page and "Set L1 and L2 to 0" in page


@pytest.mark.parametrize("classes", [(0, 1), (-1, 1), (False, True), ("no", "yes")])
def test_predict_gives_the_classes_as_they_came(classes):
    result = lrgui.fit(X, np.array(classes)[y])
    expected = np.array(classes)[(result.predict_proba(X) > 0.7).astype(int)]
    called = result.predict(X, threshold=0.7)
    assert called.tolist() == expected.tolist() and called.dtype.kind == expected.dtype.kind


def test_an_unseen_level_gets_no_class():
    new = pd.DataFrame({"hours": [10, 10], "school": ["south", "north"]})
    with pytest.warns(UserWarning, match="south"):
        assert lrgui.fit(X, y).predict(new).tolist() == [None, 1]


@pytest.mark.parametrize(
    ("options", "place", "sentence"),
    [
        (
            {},
            1,
            "school = north instead of east multiplies the odds of admit = 1 by #, the others held fixed.",
        ),
        ({}, 3, "Where hours = 0 and school = east, the odds of admit = 1 are #."),
        (
            {"interactions": "hours:school"},
            0,
            "Where school = east, one more unit of hours multiplies the odds of admit = 1 by #.",
        ),
        (
            {"interactions": "hours:school"},
            3,
            "school = north instead of east multiplies the odds ratio of one more unit of hours by #.",
        ),
        ({"degree": 2}, 3, f"as a whole. u(hours) is 0 where hours is {X.hours.mean():.6g}"),
    ],
)
def test_a_coefficient_in_words(options, place, sentence):
    result = lrgui.fit(X, y, **options)
    odds = np.exp(np.append(result.coefficients, result.intercept)[place])
    start, mark, end = sentence.partition("#")
    said = str(meaning(result.recording, result.inference, 1, place))
    assert start in said and said.endswith(end)
    if mark:
        assert float(said.partition(start)[2].removesuffix(end)) == pytest.approx(odds, rel=5e-3)


@pytest.mark.parametrize(
    ("terms", "sentence"),
    [
        ("hours", "One more unit of hours multiplies the odds of y = 1 by "),
        ("late", "late = 1 instead of 0 multiplies"),
        ("log2(hours)", "hours being 2 times as large multiplies"),
        ("I(hours > 5)", "hours > 5 being true multiplies"),
        ("hours + log(hours)", "hours: one more unit of this term"),
        ("1", "The odds of y = 1 are "),
    ],
)
def test_a_term_of_a_formula_in_words(terms, sentence):
    table = PUPILS.assign(hours=PUPILS.hours + 1, late=PUPILS.index % 2)
    result = lrgui.fit(table, formula=f"y ~ {terms}")
    assert str(meaning(result.recording, result.inference, 1, 0)).startswith(sentence)
