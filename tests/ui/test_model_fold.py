"""Ticks, Add a term and the typed formula, through real clicks and keys. All three stay in step."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QFileDialog, QMenu, QMessageBox

from lrgui.app import editing
from tests.driver import LEFT, submenu
from tests.pupils import PUPILS

TABLE = PUPILS.assign(sleep=PUPILS.index % 7 + 3.0)


@pytest.fixture
def ui(show):
    ui = show(TABLE, formula="y ~ hours + school", solver="newton")
    ui.press("Model")
    return ui


def ticks(ui):
    lines = ui.find("terms")
    return {
        (item := lines.item(at)).text(): item.checkState() == Qt.CheckState.Checked
        for at in range(lines.count())
    }


def tick(ui, title):
    lines = ui.find("terms")
    QTest.mouseClick(
        lines.viewport(), LEFT, pos=lines.visualItemRect(lines.item([*ticks(ui)].index(title))).center()
    )


def add(ui, *path):
    ui.press("Add a term…")
    top = menu = next(each for each in ui.window.findChildren(QMenu, "add_term") if each.isVisible())
    for title in path:
        action = next(each for each in menu.actions() if each.text() == title)
        if menu := submenu(action):
            menu.aboutToShow.emit()
    action.trigger()
    top.close()


def enter(ui, setting, text):
    box = ui.find(setting)
    box.setFocus()
    box.selectAll()
    QTest.keyClicks(box, text)
    QTest.keyClick(box, Qt.Key.Key_Return)


def assert_fits(ui, formula, rows=TABLE):
    ui.run_to_end()
    assert ui.window.result().inference.aic == pytest.approx(smf.logit(formula, rows).fit(disp=0).aic)


def test_a_model_is_built_without_typing_and_undo_takes_it_apart(ui):
    assert ticks(ui) == {"hours": True, "school": True, "sleep": False}
    add(ui, "Log of", "sleep")
    add(ui, "Square of", "hours")
    add(ui, "Interaction of", "hours ×", "school")
    assert ui.find("formula").toPlainText() == "y ~ hours + school + log(sleep) + I(hours^2) + hours:school"
    assert_fits(ui, "y ~ hours * school + np.log(sleep) + I(hours**2)")
    tick(ui, "school")  # which takes its interaction along
    assert ticks(ui) == {"hours": True, "school": False, "sleep": False, "log(sleep)": True, "hours^2": True}
    assert_fits(ui, "y ~ hours + np.log(sleep) + I(hours**2)")
    for _ in range(4):
        ui.action("undo").trigger()
    assert ui.find("formula").toPlainText() == "y ~ hours + school"


def test_a_typed_formula_sets_the_ticks_and_a_category_stays_one(ui):
    enter(ui, "formula", "y ~ factor(sleep) + hours")
    assert ticks(ui) == {"hours": True, "school": False, "sleep": True}
    for _ in range(2):
        tick(ui, "sleep")
    assert_fits(ui, "y ~ C(sleep) + hours")


def test_a_mistake_is_shown_in_place_and_the_model_stays(ui):
    ui.run_to_end()
    run = ui.frame.recording
    enter(ui, "formula", "y ~ log(sleep - 3)")
    assert (
        "sleep is 3: lines 1, 8" in ui.find("formula_problem").text()
        and ui.find("formula_problem").isVisible()
    )
    assert (ui.frame.recording, ui.find("formula").toPlainText()) == (run, "y ~ log(sleep - 3)")
    QTest.keyClick(ui.find("formula"), Qt.Key.Key_Escape)
    assert ui.find("formula").toPlainText() == "y ~ hours + school" and ui.find("formula_problem").isHidden()
    tick(ui, "hours")
    tick(ui, "school")
    assert "at least one term" in ui.texts() and ticks(ui)["school"]


def test_the_fold_for_the_test_split_takes_the_two_conditions(ui):
    ui.press("Test split")
    ui.workspace.update_settings(test_fraction=0.3)
    enter(ui, "where", "sleep > 4")
    enter(ui, "test_where", "sleep == 9")
    assert_fits(ui, "y ~ hours + school", TABLE[TABLE.sleep.between(5, 8)])
    assert ui.window.result().is_test.sum() == (TABLE.sleep == 9).sum()


def test_an_empty_cell_is_named_below_the_formula(show):
    ui = show(TABLE[(TABLE.sleep > 3) | (TABLE.school != "west")], formula="y ~ hours")
    ui.press("Model")
    enter(ui, "formula", "y ~ school * factor(sleep)")
    assert "No training row is in these cells: school[west]:sleep[3]" in ui.texts()


def test_predictions_come_from_the_best_fit_whatever_the_run_has_reached(show, tmp_path):
    ui = show(TABLE, formula="y ~ log(sleep) + hours", learning_rate=1e6)
    ui.run_to_end()
    assert ui.window.result().status == "diverged"
    TABLE.to_csv(new := tmp_path / "june.csv", index_label="id")
    expected = smf.logit("y ~ np.log(sleep) + hours", TABLE).fit(disp=0).predict(TABLE)
    for kind in (0, 1):
        ui.action("predict_file").trigger()
        ui.name_file(new)
        dialog = next(each for each in ui.window.findChildren(QFileDialog) if each.isVisible())
        assert dialog.selectedFiles()[0].endswith("june-predicted.csv")
        dialog.selectNameFilter(dialog.nameFilters()[kind])
        ui.name_file(tmp_path / f"{kind}.csv")
    np.testing.assert_allclose(pd.read_csv(tmp_path / "0.csv").probability, expected, rtol=1e-6)
    assert pd.read_csv(tmp_path / "1.csv").to_dict("list") == {
        "id": [*TABLE.index],
        "y": [*1 * (expected > 0.5)],
    }


def test_quitting_asks_about_work_whose_file_was_deleted(ui, tmp_path):
    ui.action("save").trigger()
    ui.name_file(tmp_path / "work.lrgui")
    (tmp_path / "work.lrgui").unlink()
    assert not ui.window.close() and ui.find("unsaved", QMessageBox).isVisible()


def test_an_added_term_comes_into_sight(show):
    ui = show(TABLE.assign(**{f"c{k}": np.sin(k * TABLE.hours) for k in range(1, 12)}), formula="y ~ hours")
    ui.press("Model")
    add(ui, "Square of", "sleep")
    lines = ui.find("terms")
    assert lines.itemAt(5, lines.viewport().height() - 5).text() == "sleep^2"


def test_test_rows_cannot_take_a_whole_class_and_pinned_runs_outlast_its_last_training_point(ui):
    ui.press("Test split")
    enter(ui, "test_where", "y == 1")
    assert "leaves only one class" in ui.find("test_where_problem").text()
    enter(ui, "test_where", "sleep == 9")
    ui.run_to_end()
    editing.pin(ui.workspace)
    ui.workspace.update_view(selection=np.flatnonzero((TABLE.y == 1) & (TABLE.sleep != 9)))
    ui.action("delete").trigger()
    ui.settle()
    assert "Add one" in ui.canvas.hint and len(ui.workspace.runs.state.compared) == 1
    assert not any(notice.is_error for notice in ui.frame.notices)
