"""The Points tab, interactions and renaming."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QDialog, QLineEdit

from tests.driver import LEFT
from tests.pupils import PUPILS

X, y = PUPILS[["hours", "school"]], PUPILS.y
KEYS = {"\t": Qt.Key.Key_Tab, "\n": Qt.Key.Key_Return}


def type_at(ui, row, column, text):
    """Through the window, so that its shortcuts get their chance at each key."""
    table = ui.find("points_table")
    table.scrollTo(index := table.model().index(row, column))
    QTest.mouseClick(table.viewport(), LEFT, pos=table.visualRect(index).center())
    for letter in text:
        ui.key(KEYS.get(letter, letter))
    ui.settle()


def line(ui, row):
    model = ui.find("points_table").model()
    return [model.index(row, column).data() for column in range(model.columnCount())]


def test_five_points_are_typed_as_in_a_spreadsheet(ui):
    ui.press("Clear")
    ui.tab("Points")
    type_at(ui, 0, 0, "1\t1\t0\n3\t2\tr\n2\n1\n1\n2\t3\tgreen\t40\t-3.5\t1\n")
    points, labels = ui.window.data()
    assert points.tolist() == [[1, 1], [3, 2], [2, 1], [2, 3], [40, -3.5]]
    assert labels.tolist() == [0, 0, 1, 1, 1] and ui.frame.view.extent.right > 40
    type_at(ui, 5, 0, "7\t7\t-1\n")
    assert len(ui.frame.dataset) == 5 and "must be one of: 0, 1" in ui.texts()
    ui.key("0")
    ui.key(Qt.Key.Key_Return)
    assert len(ui.frame.dataset) == 6 and "must be one of" not in ui.texts()


@pytest.mark.parametrize(("column", "text", "then"), [(2, "1", "theme_dark"), (0, "55", "close")])
def test_a_cell_that_is_still_being_typed_is_not_lost(show, column, text, then):
    ui = show([[1, 1], [2, 1], [3, 4], [4, 4]], [0, 0, 1, 1])
    ui.tab("Points")
    type_at(ui, 0, column, text)
    ui.window.close() if then == "close" else ui.action(then).trigger()
    ui.settle()
    assert np.column_stack(ui.window.data())[0, column] == float(text) and ui.window.isVisible()


def test_levels_counts_and_gaps_are_shown_and_edited(show):
    gappy, counts = X.assign(hours=X.hours.mask(X.index == 1)), np.arange(len(y)) % 3 + 1
    ui = show(gappy, y, counts=counts, fill=True)
    ui.tab("Points")
    median = np.nanmedian(np.repeat(gappy.hours, counts))
    assert line(ui, 1)[:4] == [f"({median:g})", X.school[1], str(y[1]), "2"]
    other = "north" if X.school[0] != "north" else "west"
    type_at(ui, 0, 1, f"{other[0]}\t\t25\n")
    assert line(ui, 0)[1:4] == [other, str(y[0]), "25"] and ui.frame.dataset.counts[0] == 25
    ui.press("Undo")
    assert ui.frame.dataset.counts.tolist() == counts.tolist()


def test_a_level_is_predicted_under_an_interaction(show):
    ui = show(X, y, solver="newton", interactions=["hours:school"])
    ui.run_to_end()
    ui.tab("Points")
    ui.type("Predict", "4")
    ui.choose("school", "school = west")
    fit = smf.logit("y ~ hours * school", PUPILS).fit(disp=False)
    assert f"= {fit.predict(pd.DataFrame({'hours': [4], 'school': ['west']}))[0]:.6g} " in ui.texts()


def test_three_classes_have_a_probability_each_and_take_turns(show):
    ui = show(PUPILS[["hours"]], PUPILS.school, solver="newton")
    ui.run_to_end()
    ui.tab("Points")
    expected = smf.mnlogit("k ~ hours", PUPILS.assign(k=PUPILS.school.factorize(sort=True)[0])).fit(
        disp=False
    )
    assert line(ui, 0)[2:] == [f"{chance:.4f}" for chance in expected.predict()[0]]
    type_at(ui, 0, 1, "w\n")
    type_at(ui, 0, 0, "")
    ui.press("Next class")
    assert line(ui, 0)[1] == "east"


def rename(ui, **names):
    ui.action("names").trigger()
    dialog = next(each for each in ui.window.findChildren(QDialog) if each.isVisible())
    for field in dialog.findChildren(QLineEdit):
        if field.text() in names:
            name = names[field.text()]
            field.selectAll()
            QTest.keyClicks(field, name)
    ui.press("Rename")
    ui.settle()
    return dialog


def test_renaming_is_one_undo_step_that_keeps_the_run(show):
    ui = show(X, np.where(y, "yes", "no"), solver="newton", interactions=["hours:school"])
    ui.run_to_end()
    before = ui.window.result()
    refused = rename(ui, hours="School")
    assert "is there twice" in ui.texts()
    refused.reject()
    rename(ui, hours="time", yes="passed")
    after = ui.window.result()
    assert after.terms[-1] == "time:school[west]" and after.classes == ("no", "passed")
    assert ui.canvas.getAxis("bottom").label.toPlainText().strip() == "time"
    np.testing.assert_array_equal(after.history.weights, before.history.weights)
    np.testing.assert_allclose(after.standard_errors, before.standard_errors)
    ui.press("Undo")
    assert (ui.window.result().terms, ui.frame.iteration) == (before.terms, before.iterations)


def test_new_rows_are_predicted_under_the_names_of_before(show, tmp_path):
    PUPILS.to_csv(tmp_path / "train.csv", index=False)
    X[:3].to_csv(tmp_path / "new.csv", index=False)
    ui = show()
    ui.drop(tmp_path / "train.csv")
    if dialog := ui.find("import"):
        dialog.accept()
    ui.settle()
    ui.choose("Solver", "Newton")
    ui.run_to_end()
    rename(ui, hours="time")
    ui.action("predict_file").trigger()
    ui.name_file(tmp_path / "new.csv")
    ui.name_file(tmp_path / "out.csv")
    assert pd.read_csv(tmp_path / "out.csv").probability.notna().tolist() == [True] * 3
