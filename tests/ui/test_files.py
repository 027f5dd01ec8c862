import subprocess
import sys

import numpy as np
import openpyxl
import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QLabel, QLineEdit, QMessageBox, QTextBrowser

from lrgui.app.document.source import Generated
from lrgui.app.persistence.preferences import Preferences
from lrgui.files.experiment import saved as experiment
from tests import oracles
from tests.driver import LEFT, RIGHT, wait_until

CTRL = Qt.KeyboardModifier.ControlModifier
X, y = oracles.clouds()
FLOWERS = "id,petal,sepal,kind\n1,1,5,rose\n2,2,4,lily\n3,3,6,iris\n4,4,NA,rose\n5,5,2,lily\n6,6,1,iris\n"


@pytest.fixture
def write(tmp_path):
    def write(name, content):
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return tmp_path / name

    return write


def table(ui):
    return np.column_stack(ui.window.data()).tolist()


def answer(ui, button):
    QTest.mouseClick(ui.find("unsaved", QMessageBox).button(button), LEFT)


def test_a_clean_file_opens_with_no_question_and_can_be_undone(ui, write):
    before, path = table(ui), write("clean.csv", "a,b,pass\n1,2,no\n3,4,yes\n")
    ui.press("Open…")
    ui.name_file(path)
    assert table(ui) == [[1, 2, 0], [3, 4, 1]] and "yes against no" in ui.texts()
    assert ui.window.preferences.recent_files == [path]
    ui.press("Undo")
    assert table(ui) == before


@pytest.mark.parametrize(
    ("content", "words"), [(b"", "empty"), (None, "no such file"), (bytes(range(256)) * 9, "binary")]
)
def test_a_bad_file_is_named_and_the_points_stay(ui, write, tmp_path, content, words):
    before = table(ui)
    ui.drop(tmp_path / "bad.csv" if content is None else write("bad.csv", content))
    assert words in ui.texts() and table(ui) == before


def test_the_import_dialog_is_filled_in_and_the_choice_can_change_later(ui, write):
    path = write("flowers.csv", FLOWERS)
    ui.drop(path)
    ui.choose("Classes", "two of them")
    ui.choose("Red", "rose")
    ui.choose("Green", "iris")
    assert "line 5" in ui.find("notes", QTextBrowser).toPlainText()
    ui.press("Open")
    assert table(ui) == [[1, 5, 0], [3, 6, 1], [6, 1, 1]]

    path.unlink()
    ui.settle()
    ui.press("Choose columns…")
    ui.choose("Red", "all the others")
    ui.choose("Role of sepal", "Unused")
    ui.press("Open")
    assert table(ui) == [[1, 0], [2, 0], [3, 1], [4, 0], [5, 0], [6, 1]]


def test_the_dialog_offers_sheets(ui, tmp_path):
    book = openpyxl.Workbook()
    for sheet, value in ((book.active, 1), (book.create_sheet("Later"), 7)):
        for cells in (["a", "y"], [value, 0], [value + 1, 1]):
            sheet.append(cells)
    book.save(tmp_path / "book.xlsx")
    ui.drop(tmp_path / "book.xlsx")
    ui.choose("Sheet", "Later")
    ui.settle()
    ui.press("Open")
    assert table(ui) == [[7, 0], [8, 1]]


def test_labels_in_a_second_file_and_pasted_cells(ui, write):
    ui.drop(write("y.dat", "0\n1\n"), write("x.dat", "1.5 2\n3 4\n"))
    assert table(ui) == [[1.5, 2, 0], [3, 4, 1]]
    QGuiApplication.clipboard().setText("a\tb\ty\n5\t6\t1\n7\t8\t0\n")
    ui.key(Qt.Key.Key_V, CTRL)
    ui.settle()
    assert table(ui) == [[5, 6, 1], [7, 8, 0]] and ui.window.isWindowModified()


def test_loading_can_be_cancelled(ui, write):
    before = table(ui)
    ui.drop(write("points.txt", "1 2 0\n3 4 1\n"), settle=False)
    ui.press("Cancel")
    ui.settle()
    assert table(ui) == before


def test_the_real_sets_are_listed(ui):
    from sklearn.datasets import load_iris

    ui.choose("Data", "Iris")
    ui.settle()
    np.testing.assert_array_equal(ui.window.data()[0], load_iris().data[50:, 2:])


def test_names_stay_text(ui, write):
    ui.drop(write("a&amp;b.csv", "<b>x,=1+1,<u>y\n1,2,<h1>a\n3,4,{b}\n"))
    assert all(
        each.textFormat() == Qt.TextFormat.PlainText
        for each in ui.window.findChildren(QLabel)
        if "<b>" in each.text()
    )
    assert ui.canvas.getAxis("bottom").label.toPlainText().strip() == "<b>x"
    ui.tab("Points")
    assert "&lt;b&gt;x" in ui.find("predict").toolTip()


def test_the_table_edits_flips_deletes_and_follows_the_canvas(show):
    ui = show([[1, 1], [2, 5], [8, 8]], [0, 1, 1])
    ui.tab("Points")
    cells = ui.find("points_table")
    ui.click((2, 5), modifiers=CTRL)
    assert [index.row() for index in cells.selectionModel().selectedRows()] == [1]
    ui.press("Flip label")
    QTest.mouseClick(cells.viewport(), LEFT, pos=cells.visualRect(cells.model().index(2, 1)).center())
    assert ui.frame.view.selection.tolist() == [2]
    ui.key(Qt.Key.Key_F2)
    QTest.keyClicks(cells.findChild(QLineEdit), "2.5")
    ui.key(Qt.Key.Key_Return)
    ui.settle()
    assert table(ui) == [[1, 1, 0], [2, 5, 0], [8, 2.5, 1]]
    ui.key(Qt.Key.Key_Up)  # Enter has moved on to the empty row
    ui.press("Delete")
    assert table(ui) == [[1, 1, 0], [2, 5, 0]]
    for _ in range(3):
        ui.press("Undo")
    assert table(ui) == [[1, 1, 0], [2, 5, 1], [8, 8, 1]]


def test_a_typed_point_is_predicted_and_can_be_added(show):
    ui = show(X, y, solver="newton")
    ui.run_to_end()
    ui.tab("Points")
    ui.type("Predict", "4, 3.5")
    assert (
        ui.find("prediction").text()
        == f"P(green) = {oracles.statsmodels_fit(X, y).predict([4, 3.5, 1])[0]:.6g}  →  green"
    )
    ui.press("Add")
    assert table(ui)[-1] == [4, 3.5, 1]


def test_an_experiment_comes_back_exactly_and_goes_on(show, tmp_path):
    ui = show(X, y, solver="adam", degree=2, test_fraction=0.2, iterations=40)
    ui.click((3, 3), RIGHT)
    ui.run_to_end()
    ui.press("Back")
    ui.drag((1.5, 5), (2, 4), Qt.MouseButton.MiddleButton)
    ui.action("log_loss").trigger()
    assert ui.window.isWindowModified()
    ui.key(Qt.Key.Key_S, CTRL)
    ui.name_file(tmp_path / "work")
    assert not ui.window.isWindowModified()

    again = show()
    again.drop(tmp_path / "work.lrgui")
    assert table(again) == table(ui) and not again.window.isWindowModified()
    assert (again.frame.cursor, again.frame.settings) == (39, ui.frame.settings)
    assert again.frame.view.to_saved() == ui.frame.view.to_saved()
    for each in (ui, again):
        each.type("Iterations", "60")
        each.run_to_end()
    np.testing.assert_array_equal(again.window.result().history.weights, ui.window.result().history.weights)


@pytest.mark.parametrize("action", ["save", "export_points"])
def test_nothing_overwrites_the_table_that_the_points_came_from(ui, write, action):
    path = write("course.csv", "1,2,0\n3,4,1\n")
    ui.drop(path)
    ui.action(action).trigger()
    ui.name_file(path)
    assert path.read_text() == "1,2,0\n3,4,1\n" and "another name" in ui.texts()


def test_exported_points_open_as_the_same_dataset(ui, tmp_path):
    before = table(ui)
    ui.action("export_points").trigger()
    ui.name_file(tmp_path / "out.csv")
    ui.press("Clear")
    ui.drop(tmp_path / "out.csv")
    assert table(ui) == before


def test_closing_with_unsaved_points_asks(ui, tmp_path):
    ui.click((5, 5))
    assert not ui.window.close()
    answer(ui, QMessageBox.StandardButton.Cancel)
    assert not ui.window.close()
    answer(ui, QMessageBox.StandardButton.Save)
    ui.name_file(tmp_path / "kept.lrgui")
    assert (tmp_path / "kept.lrgui").exists() and not ui.window.isVisible()


def test_closing_asks_about_unsaved_points_that_other_data_replaced(ui, write, show, tmp_path):
    ui.click((5, 5))
    placed = table(ui)
    ui.drop(write("a.csv", "1,2,0\n3,4,1\n"))
    ui.drop(write("b.csv", "5,6,0\n7,8,1\n"))
    assert not ui.window.close()
    answer(ui, QMessageBox.StandardButton.Save)
    ui.name_file(tmp_path / "kept.lrgui")
    assert not ui.window.isVisible()
    other = show()
    other.drop(tmp_path / "kept.lrgui")
    assert table(other) == placed


@pytest.mark.parametrize("fate", ["cleared", "saved later"])
def test_closing_does_not_ask_about_points_that_were_dealt_with(ui, write, tmp_path, fate):
    ui.click((5, 5))
    if fate == "cleared":
        ui.press("Clear")
    ui.drop(write("a.csv", "1,2,0\n3,4,1\n"))
    if fate == "saved later":
        ui.press("Undo")
        ui.action("save_as").trigger()
        ui.name_file(tmp_path / "kept.lrgui")
        ui.action("redo").trigger()
    assert len(table(ui)) == 2 and ui.window.close()


def test_closing_asks_about_a_run_made_since_the_last_save(ui, tmp_path):
    ui.action("save").trigger()
    ui.name_file(tmp_path / "work.lrgui")
    ui.run_to_end()
    assert ui.window.isWindowModified() and not ui.window.close()
    answer(ui, QMessageBox.StandardButton.Save)
    ui.settle()
    assert not ui.window.isVisible()
    assert experiment.load(tmp_path / "work.lrgui").recording.last == ui.frame.cursor > 0


def test_closing_after_a_run_on_an_untouched_sample_asks_nothing(ui):
    ui.run_to_end()
    ui.choose("Solver", "Newton")
    ui.run_to_end()
    assert ui.window.close()


def test_one_answer_discards_all_unsaved_work(ui):
    for data in ("Iris", "Two clouds"):
        ui.choose("Data", data)
        ui.settle()
        ui.press("Point")
        ui.click(np.mean(ui.window.data()[0], axis=0))
    assert not ui.window.close()
    answer(ui, QMessageBox.StandardButton.NoToAll)
    assert not ui.window.isVisible() and not list(ui.window.preferences.folder.glob("recovery/*"))


@pytest.mark.parametrize(("button", "count"), [("Cancel", 101), ("Save", 101), ("Discard", 102)])
def test_save_asks_before_it_overwrites_what_another_window_saved(show, tmp_path, button, count):
    first, path = show(), tmp_path / "work.lrgui"
    first.action("save").trigger()
    first.name_file(path)
    second = show()
    second.drop(path)
    for ui, clicks in ((first, 1), (second, 2)):
        for click in range(clicks):
            ui.click((5, 5 + click))
        ui.action("save").trigger()
        ui.settle()
    assert not first.find("changed_elsewhere")
    second.find("changed_elsewhere").button(QMessageBox.StandardButton[button]).click()
    if button == "Save":
        second.name_file(tmp_path / "other.lrgui")
    second.settle()
    assert len(experiment.load(path).dataset) == count
    assert second.window.isWindowModified() == (button == "Cancel")


@pytest.mark.parametrize(
    ("action", "name"), [("points", "a.csv"), ("canvas", "a.png"), ("animation", "a.gif")]
)
def test_quitting_waits_for_an_export(show, tmp_path, action, name):
    ui = show(iterations=1)
    ui.action(f"export_{action}").trigger()
    ui.name_file(tmp_path / name, settle=False)
    assert not ui.window.close() and f"once {name} is written" in ui.texts()
    wait_until(lambda: not ui.window.isVisible())
    assert [path.name for path in tmp_path.iterdir()] == [name]


def test_an_export_that_is_stopped_to_quit_leaves_no_file(ui, tmp_path):
    ui.action("export_animation").trigger()
    ui.name_file(tmp_path / "run.gif", settle=False)
    wait_until(lambda: list(tmp_path.iterdir()))
    ui.window.close()
    ui.press("Stop writing and quit")
    assert not ui.window.isVisible() and not list(tmp_path.iterdir())


def test_the_window_stays_open_if_the_export_that_it_waits_for_fails(ui, write):
    ui.drop(path := write("course.csv", "1,2,0\n3,4,1\n"))
    ui.action("export_points").trigger()
    ui.name_file(path, settle=False)
    ui.window.close()
    ui.settle()
    assert ui.window.isVisible() and "another name" in ui.texts() and "will quit" not in ui.texts()


def test_a_closed_fold_shows_what_is_not_the_default(show):
    ui = show(degree=3, l2=0.5, seed=7, start="random", test_fraction=0.2)
    ui.workspace.generate(Generated(noise=0.8))
    for summary in ("degree 3, L2 0.5", "random, seed 7", "20%", "noise 80%"):
        assert summary in ui.texts()


def test_the_closed_model_fold_shows_an_interaction(show):
    assert "line + x1:x2" in show(X, y, interactions=["x1:x2"]).texts()


def test_an_interrupt_keeps_points_that_other_data_replaced(ui, write, show):
    ui.click((5, 5))
    ui.settle()
    placed = table(ui)
    ui.drop(write("a.csv", "1,2,0\n3,4,1\n"))
    ui.window.close_now(keep_copy=True)
    other = show()
    other.press("Restore it")
    other.settle()
    assert table(other) == placed


def test_after_a_kill_the_points_of_both_windows_are_offered_back(show):
    folder = str(Preferences().folder.parent)
    program = f"""
import os, lrgui
from PySide6.QtCore import QSettings
from tests.driver import drive
QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, {folder!r})
for clicks in (1, 2):
    ui = drive(lrgui.show(block=False))
    for _ in range(clicks):
        ui.click((5, 5))
    ui.settle()
os._exit(9)
"""
    assert subprocess.run([sys.executable, "-c", program], check=False).returncode == 9
    windows = [show(), show()]
    for ui in windows:
        ui.press("Restore it")
        ui.settle()
    assert sorted(len(table(ui)) for ui in windows) == [101, 102]
    assert "not saved" not in show().texts()  # those windows are alive, so their points are not on offer


def test_the_layout_is_remembered(show):
    ui = show()
    ui.find("loss_plot").parent().parent().setSizes([400, 200])
    height = ui.find("loss_plot").height()
    ui.window.close()
    assert show().find("loss_plot").height() == height > 300
