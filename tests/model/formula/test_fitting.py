"""Formulas and conditions through Python, the command line and an exported script, against statsmodels."""

import json
import runpy

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
import statsmodels.formula.api as smf

import lrgui
from lrgui.cli import main
from lrgui.files.exports.script import export_script
from tests.oracles import weights_of

RANDOM = np.random.default_rng(5)
FRAME = pd.DataFrame(
    {
        "age": RANDOM.integers(18, 70, 300).astype(float),
        "pay": RANDOM.lognormal(3, 0.5, 300).round(2),
        "town": RANDOM.choice(["east", "north", "west"], 300),
        "rank": RANDOM.integers(1, 4, 300),
    }
)
FRAME["y"] = (RANDOM.logistic(size=300) < (FRAME.age - 40) / 15 + (FRAME.town == "west")).astype(int)


@pytest.mark.parametrize(
    ("right", "theirs", "terms"),
    [
        ("age + I(age^2) + log(pay)", "age + I(age**2) + np.log(pay)", "age age^2 log(pay)"),
        ("I(age^3) + age:pay", "I(age**3) + age:pay", "age^3 age:pay"),
        ("pay + pay:town", "pay + pay:town", "pay pay:town[north] pay:town[west]"),
        ("sqrt(pay) * I(age/10)", "np.sqrt(pay) * I(age/10)", "sqrt(pay) age/10 sqrt(pay):(age/10)"),
        ('I(town=="west"|!(age<50))', 'I(1 * ((town == "west") | (age >= 50)))', None),
        (
            "factor(rank) * town",
            "C(rank) * town",
            "rank[2] rank[3] town[north] town[west] rank[2]:town[north] rank[3]:town[north] "
            "rank[2]:town[west] rank[3]:town[west]",
        ),
    ],
)
def test_a_formula_gives_the_fit_of_statsmodels_everywhere(right, theirs, terms, tmp_path, capsys):
    peer = smf.logit(f"y ~ {theirs}", FRAME).fit(disp=0)
    result = lrgui.fit(FRAME, formula=f"y ~ {right}")
    order = [*range(1, len(peer.params)), 0]
    assert terms is None or list(result.terms) == terms.split()
    np.testing.assert_allclose(weights_of(result), peer.params.iloc[order], rtol=1e-6)
    np.testing.assert_allclose(result.standard_errors, peer.bse.iloc[order], rtol=1e-6)
    np.testing.assert_allclose(result.predict_proba(FRAME.iloc[:9, ::-1]), peer.predict(FRAME[:9]), rtol=1e-6)

    FRAME.to_csv(tmp_path / "a.csv", index=False)
    assert main(["fit", str(tmp_path / "a.csv"), "--formula", f"y ~ {right}", "--json"]) == 0
    assert json.loads(capsys.readouterr().out)["coefficients"] == result.coefficients.tolist()
    export_script(tmp_path / "run.py", result.recording, result.iterations)
    assert runpy.run_path(str(tmp_path / "run.py"))["coefficients"] == pytest.approx(
        result.coefficients, rel=1e-6
    )


@pytest.mark.parametrize("right", ["age + log(pay)", "age + age:pay", "age + I(age^3)"])
def test_a_degree_raises_the_plain_numbers_and_changes_no_other_term(right, tmp_path):
    theirs = right.replace("log", "np.log").replace("^", "**")
    result = lrgui.fit(FRAME, formula=f"y ~ {right}", degree=2)
    assert result.loss == pytest.approx(-smf.logit(f"y ~ {theirs} + I(age**2)", FRAME).fit(disp=0).llf / 300)
    export_script(tmp_path / "run.py", result.recording, result.iterations)
    assert runpy.run_path(str(tmp_path / "run.py"))["coefficients"] == pytest.approx(
        result.coefficients, rel=1e-6
    )


def test_conditions_choose_the_rows_and_the_test_rows():
    frame = FRAME.assign(
        pay=FRAME.pay.mask(FRAME.index < 9)
    )  # where the condition is missing, a row is not used
    result = lrgui.fit(
        frame, formula="y ~ age + town", where='pay > 12 & town != "north"', test_where="rank == 3"
    )
    used = frame[(frame.pay > 12) & (frame.town != "north")]
    peer = smf.logit("y ~ town + age", used[used["rank"] != 3]).fit(disp=0)
    assert result.terms == ("age", "town[west]") and result.is_test.tolist() == (used["rank"] == 3).tolist()
    assert result.coefficients == pytest.approx(peer.params[["age", "town[T.west]"]].to_numpy())
    same = lrgui.fit(FRAME[["age", "rank"]], FRAME.y, where="rank < 3")
    assert same.loss == pytest.approx(lrgui.fit(FRAME[FRAME["rank"] < 3], formula="y ~ age + rank").loss)


def test_a_condition_that_leaves_two_of_three_classes_gives_a_model_of_two():
    result = lrgui.fit(FRAME, formula="town ~ age", where='town != "north"')
    assert result.recording.dataset.class_names == ("east", "west") and result.coefficients.shape == (1,)


def test_the_left_side_may_be_a_condition_or_counts():
    peer = smf.logit("z ~ age", FRAME.assign(z=1 * (FRAME.pay > 20))).fit(disp=0)
    assert lrgui.fit(FRAME, formula="pay > 20 ~ age").intercept == pytest.approx(peer.params.Intercept)
    doses = {"dose": [1, 2, 3, 4], "dead": [1, 4, 6, 9], "total": [10, 11, 9, 10]}
    outcomes = np.c_[doses["dead"], np.subtract(doses["total"], doses["dead"])]
    grouped = sm.GLM(outcomes, sm.add_constant(doses["dose"]), sm.families.Binomial()).fit()
    assert lrgui.fit(doses, formula="cbind(dead, total - dead) ~ .").inference.aic == pytest.approx(
        grouped.aic
    )


def test_an_empty_cell_loses_its_term_and_is_named():
    frame = FRAME[
        (FRAME["rank"] != 1) | (FRAME.town != "west")
    ]  # a reference level, so that no column is all 0
    with pytest.warns(UserWarning) as notes:
        result = lrgui.fit(frame, formula="y ~ factor(rank) * town")
    assert "rank[3]:town[west]" in str(notes[0].message) and "rank[1]:town[west]" in str(notes[1].message)
    cells = smf.logit("y ~ cell", frame.assign(cell=frame.town + frame["rank"].astype(str))).fit(disp=0)
    assert result.inference.aic == pytest.approx(cells.aic) and len(result.standard_errors) == 8


@pytest.mark.parametrize(
    ("options", "words"),
    [
        (
            {"formula": "y ~ log(rank - 1)"},
            r"log\(rank - 1\) is undefined or too large, as where rank is 1: lines \d",
        ),
        ({"formula": "y ~ town + town:age"}, r"Write town \* age"),
        ({"formula": "y ~ log(town)"}, "town is a category"),
        ({"formula": "y ~ rank + factor(rank)"}, "both a number and a category"),
        ({"formula": "y ~ age", "where": 'town == "south"'}, "no level south.*east, north, west"),
        ({"formula": "y ~ age", "where": "age > 99"}, "No row can be used.*true in 0 of 300"),
        ({"formula": "y ~ age", "test_where": "age > 99"}, "true of all rows or of none"),
        ({"formula": "y ~ age", "test_where": "age > 50", "test_fraction": 0.2}, "not both"),
        ({"formula": "y ~ age + pay", "interactions": ["age:pay"]}, "one or the other"),
        ({"formula": "cbind(rank, 2 - rank) ~ age"}, "rank is more than 2"),
        ({"formula": "y ~ factor(age) * factor(rank) * town * pay * log(pay)"}, "the limit is 1,000"),
        ({}, "either y or a formula"),
    ],
)
def test_what_cannot_be_fitted_is_named(options, words):
    with pytest.raises(ValueError, match=words):
        lrgui.fit(FRAME, **options)


def test_a_dot_is_multiplied_out_with_the_terms_beside_it():
    frame = FRAME[["y", "age", "pay"]].assign(id=np.arange(300))
    squared = lrgui.fit(frame.drop(columns=["pay", "id"]), formula="y ~ (. + log(age))^2")
    assert squared.terms == ("age", "log(age)", "age:log(age)")
    assert lrgui.fit(frame, formula="y ~ . + .:id").terms == ("age", "pay", "age:id", "pay:id")


@pytest.mark.parametrize(
    ("frame", "options", "words"),
    [
        (FRAME[:0], {"formula": "age > 40 ~ 1"}, "no rows of data"),
        (FRAME.assign(age2=FRAME.pay), {"formula": "y ~ age + age²"}, "no column age²"),
        (FRAME, {"formula": "y ~ age", "where": "(age, pay)"}, r", stands where \) should"),
    ],
)
def test_a_refusal_names_the_true_cause(frame, options, words):
    with pytest.raises(ValueError, match=words):
        lrgui.fit(frame, **options)


def test_cbind_counts_conditions_on_a_category():
    two = FRAME[FRAME.town != "north"]
    peer = sm.Logit(two.town == "west", sm.add_constant(two.age, prepend=False)).fit(disp=0)
    result = lrgui.fit(FRAME, formula='cbind(town == "west", town == "east") ~ age')
    np.testing.assert_allclose(weights_of(result), peer.params, rtol=1e-6)


@pytest.mark.parametrize("label", ["cbind(y, rank)", "cbind(y, rank, age)"])
def test_notes_count_a_row_of_counts_once(label, tmp_path, capsys):
    FRAME.assign(pay=FRAME.pay.mask(FRAME.index < 2)).to_csv(tmp_path / "t.csv", index=False)
    options = ["--formula", f"{label} ~ pay + town", "--fill", "--test-where", 'town == "west"']
    assert main(["fit", str(tmp_path / "t.csv"), *options]) == 0
    said = "".join(capsys.readouterr())
    assert "pay is missing in 2 rows" in said
    assert f"town = west ({(FRAME.town == 'west').sum()} of them)" in said


def test_a_condition_on_a_category_holds_for_a_new_level(tmp_path, capsys):
    old, new, out = (str(tmp_path / name) for name in ("old.csv", "new.csv", "out.csv"))
    FRAME.to_csv(old, index=False)
    (rows := FRAME[:3].assign(town="south")).to_csv(new, index=False)
    formula = 'y ~ age + I(town == "west")'
    assert main(["predict", old, new, "-o", out, "--formula", formula]) == 0
    assert main(["fit", old, "--test", new, "--formula", formula]) == 0
    assert "No prediction" not in "".join(capsys.readouterr())
    peer = smf.logit(formula, FRAME).fit(disp=0).predict(rows)
    np.testing.assert_allclose(pd.read_csv(out).probability, peer, rtol=1e-6)
    np.testing.assert_allclose(lrgui.fit(FRAME, formula=formula).predict_proba(rows), peer, rtol=1e-6)


def test_a_new_value_outside_a_domain_gets_no_prediction():
    with pytest.warns(UserWarning, match=r"log\(pay\) is undefined or too large"):
        found = lrgui.fit(FRAME, formula="y ~ log(pay)").predict_proba([0, -1, 20])
    assert np.isnan(found).tolist() == [True, True, False]


@pytest.mark.parametrize("classes", [2, 3])
def test_a_test_split_divides_counts_just_as_if_they_were_written_out(classes, tmp_path):
    x, y, counts = np.arange(12.0) // classes, np.arange(12) % classes, RANDOM.integers(0, 90, 12)
    counted, written = (
        lrgui.fit(*points, test_fraction=0.3, seed=4, counts=own)
        for points, own in (((x, y), counts), ((x.repeat(counts), y.repeat(counts)), None))
    )
    assert counted.coefficients == pytest.approx(written.coefficients)
    assert counted.history.test_loss[-1] == pytest.approx(written.history.test_loss[-1])
    export_script(tmp_path / "run.py", counted.recording, counted.iterations)
    assert runpy.run_path(str(tmp_path / "run.py"))["coefficients"] == pytest.approx(
        written.coefficients, rel=1e-6
    )


def test_the_later_level_of_a_categorical_is_positive_unless_a_word_or_a_code_says_otherwise():
    for levels, positive in ((["mild", "bad"], "bad"), (["yes", "no"], "yes"), ([1, 0], "1")):
        y = pd.Categorical.from_codes(FRAME.y, levels)
        assert lrgui.fit(FRAME.age, y).classes[1] == positive
