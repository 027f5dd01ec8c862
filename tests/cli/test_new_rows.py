"""`lrgui predict` and `--test`, against statsmodels and scikit-learn."""

import json

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import log_loss

from lrgui.cli import main
from lrgui.files.columns.choice import select
from lrgui.files.experiment.saved import Experiment, save
from lrgui.files.tables.reader import read_table
from lrgui.files.tables.text import line_source
from lrgui.model.training.settings import Settings
from tests.pupils import PUPILS

TRAIN, TEST = PUPILS[:90], PUPILS[90:]
MODEL = smf.logit("y ~ hours + school", TRAIN).fit(disp=0)


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    TRAIN.to_csv("train.csv", index=False)
    return tmp_path


def predicted(folder, text, *options, source="train.csv"):
    (folder / "new.csv").write_text(text, encoding="utf-8", newline="")
    assert main(["predict", source, "new.csv", "-o", "out.csv", *options]) == 0
    return pd.read_csv("out.csv", dtype=str, keep_default_na=False)


def probability(hours, school):
    return pytest.approx(MODEL.predict(pd.DataFrame({"hours": [hours], "school": [school]}))[0], rel=1e-6)


def test_every_row_comes_out_as_it_was_with_a_prediction_or_a_reason(folder, capsys):
    new = "SCHOOL,id, Hours\nwest,0007,1.50\nsouth,0008,2\n NORTH,=1+1,9\neast,10,NA\neast,11,2x\n"
    out = predicted(folder, new)
    assert list(out) == ["SCHOOL", "id", "Hours", "probability", "predicted"]
    assert out.id.tolist() == ["0007", "0008", "'=1+1", "10", "11"]
    assert out.Hours.tolist() == ["1.50", "2", "9", "NA", "2x"]
    assert [float(out.probability[row]) for row in (0, 2)] == [
        probability(1.5, "west"),
        probability(9, "north"),
    ]
    assert out.predicted.tolist() == ["0", "", "1", "", ""] and set(out.probability[[1, 3, 4]]) == {""}
    said = capsys.readouterr().err
    assert all(words in said for words in ("south, which no training row has): line 3", "line 5", "2x"))


def test_gaps_are_filled_from_the_training_rows_alone(folder):
    out = predicted(folder, "hours,school\n999,west\n50,\n60,west\n3,south\n", "--fill", "--missing", "999")
    expected = [probability(TRAIN.hours.median(), "west"), probability(50, TRAIN.school.mode()[0])]
    assert out.probability[:2].astype(float).tolist() == expected and out.probability[3] == ""


@pytest.mark.parametrize("text", ["1.5,west\n2,east\n", "1.5,west,0\n2,east,1\n"])
def test_columns_with_no_header_go_by_position(folder, text):
    assert float(predicted(folder, text).probability[0]) == probability(1.5, "west")


def test_an_empty_line_of_a_single_column_is_a_row(folder):
    out = predicted(folder, "hours\n1\n\n-\n9\n", "--features", "hours")
    assert (out.hours.tolist(), out.predicted.tolist()) == (["1", "", "-", "9"], ["0", "", "", "1"])


def test_an_experiment_predicts_as_its_table_does(folder):
    dataset = select(read_table(folder / "train.csv")).dataset
    save(folder / "model.lrgui", Experiment(dataset, Settings()))
    out = predicted(folder, "school,hours\nwest,2\nwest,999\n", "--missing", "999", source="model.lrgui")
    assert float(out.probability[0]) == probability(2, "west") and out.probability[1] == ""
    assert main(["predict", "model.lrgui", "new.csv", "-o", "out.csv", "--missing", "huors=999"]) == 2


def test_each_of_three_classes_gets_a_column(folder):
    options = "--label school --features hours --l2 1 --no-standardize"
    out = predicted(folder, "hours\n1\n8\n", *options.split())
    expected = LogisticRegression(tol=1e-10).fit(TRAIN[["hours"]].to_numpy(), TRAIN.school)
    assert list(out)[1:4] == [f"probability[{name}]" for name in expected.classes_]
    np.testing.assert_allclose(out.iloc[:, 1:4].astype(float), expected.predict_proba([[1], [8]]), rtol=1e-5)
    assert out.predicted.tolist() == expected.predict([[1], [8]]).tolist()


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ("predict train.csv new.csv -o out.csv", "new.csv: It has no column school"),
        ("predict train.csv new.csv -o new.csv", "another name"),
        ("predict train.csv new.csv -o train.csv", "another name"),
        ("predict train.csv train.csv -o out.xlsx", "ends in .csv"),
        ("fit train.csv --test new.csv", "new.csv: It has no column school, y"),
        ("fit train.csv --test train.csv --test-fraction 0.2", "just one of"),
        ("fit train.csv --reference 1", "three or more classes"),
    ],
)
def test_what_cannot_be_done_is_refused_and_nothing_is_written(folder, capsys, arguments, words):
    (folder / "new.csv").write_text("id,hours\n1,2\n", encoding="utf-8")
    before = {path: path.read_bytes() for path in folder.iterdir()}
    assert main(arguments.split()) == 2 and words in capsys.readouterr().err
    assert {path: path.read_bytes() for path in folder.iterdir()} == before


def test_a_test_file_is_scored_but_for_a_level_that_only_it_has(capsys):
    unseen = pd.DataFrame({"hours": [0.1], "school": ["central"], "y": [1]})
    pd.concat([unseen, TEST]).iloc[:, ::-1].rename(columns=str.upper).to_csv("test.csv", index=False)
    assert main(["fit", "train.csv", "--test", "test.csv", "--json"]) == 0
    printed = capsys.readouterr()
    report, expected = json.loads(printed.out), MODEL.predict(TEST)
    assert report["terms"] == ["hours", "school[north]", "school[west]"] and "central" in printed.err
    assert report["intercept"] == pytest.approx(MODEL.params["Intercept"])
    assert (report["rows"], report["test_rows"]) == (len(TRAIN), len(TEST) + 1)
    assert report["test_loss"] == pytest.approx(log_loss(TEST.y, expected))
    assert report["test_accuracy"] == pytest.approx(((expected > 0.5) == TEST.y).mean())


def test_grouped_test_rows_count_as_their_trials(folder, capsys):
    (folder / "a.csv").write_text("x,hit,of\n1,1,9\n2,4,9\n3,5,8\n4,9,10\n", encoding="utf-8")
    (folder / "b.csv").write_text("of,hit,x\n5,1,1.5\n7,6,3.5\n", encoding="utf-8")
    assert main(["fit", "a.csv", "--label", "hit", "--trials", "of", "--test", "b.csv", "--json"]) == 0
    report = json.loads(capsys.readouterr().out)
    p = 1 / (1 + np.exp(-report["intercept"] - report["coefficients"][0] * np.array([1.5, 1.5, 3.5, 3.5])))
    assert report["test_loss"] == pytest.approx(log_loss([0, 1, 0, 1], p, sample_weight=[4, 1, 1, 6]))


@pytest.mark.parametrize("count", [1, 3])
@pytest.mark.parametrize("first", ["placebo", "5mg"])
def test_units_and_levels_are_read_as_in_the_training_table(folder, first, count):
    doses = {"east": first, "north": "10mg", "west": "20mg"}
    table = TRAIN.assign(hours=TRAIN.hours.astype(str) + " h", school=TRAIN.school.map(doses))
    table.to_csv("train.csv", index=False)
    new = ["2 h,20mg", "3 h,10mg", "4 h,20mg"][:count]
    out = predicted(folder, "\n".join(["hours,school", *new]), "--categorical", "school")
    expected = [probability(2, "west"), probability(3, "north"), probability(4, "west")]
    assert out.probability.astype(float).tolist() == expected[:count]


@pytest.mark.parametrize("saved_in", [".", "a folder that has moved"])
def test_the_table_that_an_experiment_came_from_is_not_written_over(folder, capsys, saved_in):
    table, window = folder / "train.csv", {"tables": [str(folder / saved_in / "train.csv")]}
    before = table.read_bytes()
    save(folder / "model.lrgui", Experiment(select(read_table(table)).dataset, Settings(), window=window))
    TEST.to_csv("new.csv", index=False)
    assert main(["predict", "model.lrgui", "new.csv", "-o", "train.csv"]) == 2
    assert "another name" in capsys.readouterr().err and table.read_bytes() == before


def test_a_level_that_an_earlier_column_gives_has_no_term_as_in_r(folder, capsys):
    table = TRAIN.assign(is_west=TRAIN.school == "west")
    table[["hours", "is_west", "school", "y"]].to_csv("a.csv", index=False)
    assert main(["fit", "a.csv", "--json"]) == 0
    printed = capsys.readouterr()
    report = json.loads(printed.out)
    assert report["terms"] == ["hours", "is_west[True]", "school[north]"] and "school[west]" in printed.err
    expected = MODEL.bse[["hours", "school[T.west]", "school[T.north]", "Intercept"]]
    assert report["standard_errors"] == pytest.approx(expected.tolist(), rel=1e-5)
    save(folder / "model.lrgui", Experiment(select(read_table(folder / "a.csv")).dataset, Settings()))
    out = predicted(folder, "hours,is_west,school\n2,True,west\n", source="model.lrgui")
    assert (
        float(out.probability[0]) == probability(2, "west") and "No prediction" not in capsys.readouterr().err
    )
    assert main(["fit", "a.csv", "--json", "--interaction", "hours:school"]) == 0
    assert "hours:school[west]" in json.loads(capsys.readouterr().out)["terms"]


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_rows_past_the_first_block_keep_their_spelling(folder, monkeypatch, line_end):
    monkeypatch.setattr(line_source, "BLOCK_CHARACTERS", 200)
    notes = ["plain"] * 50 + ['say "hi", twice', "two\nlines", "=1+1", "-"] + ["plain"] * 50
    new = pd.DataFrame({"id": "0007", "note": notes, "school": "west", "hours": "+1.50"})
    out = predicted(folder, new.to_csv(index=False, lineterminator=line_end))
    assert out[list(new)].equals(new.replace("=1+1", "'=1+1"))
    assert out.probability.astype(float).tolist() == [probability(1.5, "west")] * len(new)
    assert predicted(folder, "school\n" + "west\n" * 99, "--features", "school").school.eq("west").sum() == 99
