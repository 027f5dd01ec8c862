import re
from contextlib import closing

import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QGuiApplication
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QTableView
from sklearn import metrics

import lrgui
from lrgui.ui import theme
from lrgui.ui.figures.figure import Figure, completed
from lrgui.ui.figures.stills import drawn
from tests import oracles
from tests.driver import LEFT, wait_until
from tests.pupils import PUPILS
from tests.ui.test_points import rename

X, y = oracles.clouds()


def scores(show, *points, **options):
    ui = show(*points, **options)
    ui.tab("Scores")
    return ui


def cells(ui, name):
    """The text of a table's cells, without the headings."""
    table = ui.control(name, QTableView)
    model = table.model()
    rows = range(model.rowCount() * table.isVisible())
    return [[model.index(row, column).data() for column in range(model.columnCount())] for row in rows]


def counts(ui):
    return [int(text.replace(",", "")) for row in cells(ui, "Confusion matrix") for text in row[1:]]


@pytest.mark.parametrize("rows", [80, 12_000])
def test_scores_agree_with_scikit_learn_at_the_threshold(show, rows):
    X, y = oracles.clouds(rows)
    ui = scores(show, X, y, solver="gd", iterations=5, test_fraction=0.3)
    ui.run_to_end()
    slider = ui.control("Threshold")
    QTest.mouseClick(slider, LEFT, pos=QPoint(slider.width() * 4 // 7, 10))
    ui.settle()
    result, threshold = ui.window.result(), ui.frame.view.threshold
    assert 0.52 < threshold < 0.62
    for side, (name, chosen) in enumerate(
        {"Training rows": ~result.is_test, "Test rows": result.is_test}.items()
    ):
        truth, p = y[chosen], result.predict_proba(X[chosen])
        judges = metrics.accuracy_score, metrics.precision_score, metrics.recall_score, metrics.f1_score
        expected = [*(judge(truth, p > threshold) for judge in judges), metrics.roc_auc_score(truth, p)]
        expected.insert(3, metrics.recall_score(truth, p > threshold, pos_label=0))  # the specificity
        assert cells(ui, "Ratios")[side][1:] == [f"{v:.3f}" for v in expected]
        ui.choose("Rows in the matrix", name)
        assert counts(ui) == metrics.confusion_matrix(truth, p > threshold).ravel().tolist()


def test_the_whole_matrix_is_in_sight_with_large_counts_and_with_small_ones_after_them(show):
    ui = scores(show, *oracles.clouds(30_000))
    matrix = ui.control("Confusion matrix", QTableView)
    for data in (None, "Two clouds"):
        if data:
            ui.choose("Data", data)
        ui.settle()
        corner = matrix.visualRect(matrix.model().index(1, 2))
        assert matrix.viewport().rect().contains(corner) and corner.width() > 30, data


def test_the_threshold_stays_between_0_and_1(show):
    ui = scores(show, X, y)
    for key, threshold in ((Qt.Key.Key_Home, 0.01), (Qt.Key.Key_End, 0.99)):
        QTest.keyClick(ui.control("Threshold"), key)
        assert ui.frame.view.threshold == threshold
    assert cells(ui, "Ratios")[0][2] == "–"  # nothing is called green


def test_a_typed_threshold_is_taken_whole_and_one_out_of_range_is_refused(show):
    ui = scores(show, X, y, solver="newton")
    ui.run_to_end()
    ui.type("Threshold value", "0.125")
    assert (
        counts(ui)
        == metrics.confusion_matrix(y, ui.window.result().predict_proba(X) > 0.125).ravel().tolist()
    )
    ui.type("Threshold value", "7")
    assert "The threshold must be" in ui.texts() and ui.control("Threshold value").text() == "0.125"


def test_three_classes_are_scored_each(show):
    points, labels = PUPILS[["hours", "y"]].rename(columns={"y": "passed"}), PUPILS.school
    ui = scores(show, points, labels, solver="newton")
    ui.run_to_end()
    result, names = ui.window.result(), ["east", "north", "west"]
    called, chances = result.predict(points), result.predict_proba(points)
    assert not ui.control("Threshold").isVisible()
    assert counts(ui) == metrics.confusion_matrix(labels, called).ravel().tolist()
    for place, row in enumerate(cells(ui, "Ratios")[1:]):
        truth = labels == names[place]
        expected = (
            metrics.recall_score(truth, called == names[place]),
            metrics.roc_auc_score(truth, chances[:, place]),
        )
        assert (row[0], row[3], row[5]) == (names[place], *(f"{value:.3f}" for value in expected))


def test_the_roc_curve_is_copied_as_a_picture(show):
    ui = scores(show, X, y, solver="newton")
    ui.run_to_end()
    ui.action("copy_roc").trigger()
    ui.settle()
    picture = QGuiApplication.clipboard().image()
    column = {picture.pixelColor(picture.width() // 2, up).name() for up in range(picture.height() // 3)}
    assert theme.LIGHT.accent in column  # the curve, well above the diagonal


def test_test_rows_of_an_unseen_level_are_named(show):
    rare = PUPILS.assign(
        school=PUPILS.school.mask(lrgui.fit(PUPILS[["hours"]], PUPILS.y, test_fraction=0.05).is_test, "south")
    )
    ui = scores(show, rare[["hours", "school"]], rare.y, test_fraction=0.05)
    assert f"school = south ({(rare.school == 'south').sum()} of them)" in ui.texts()


def test_two_classes_that_are_left_of_three_are_scored_under_their_own_names(show):
    ui = scores(show, PUPILS[["hours"]], PUPILS.school, solver="newton", reference="east")
    ui.workspace.update_view(selection=np.flatnonzero(PUPILS.school == "east"))
    ui.action("delete").trigger()
    ui.run_to_end()
    rest = PUPILS[PUPILS.school != "east"]
    fit = oracles.statsmodels_fit(rest[["hours"]].to_numpy(), (rest.school == "west").to_numpy())
    assert ui.control("Threshold").isVisible()
    assert counts(ui) == fit.pred_table().ravel().tolist()
    assert cells(ui, "Ratios")[0][6] == f"{metrics.roc_auc_score(rest.school == 'west', fit.predict()):.3f}"


def test_large_data_is_scored_less_often_in_a_run_but_a_new_threshold_shows_at_once(show, monkeypatch):
    monkeypatch.setattr("lrgui.ui.panels.tabs._CELLS_A_MILLISECOND", 1e-3)  # so these points count as many
    monkeypatch.setattr("lrgui.ui.panels.tabs._LONGEST_PAUSE", 600_000)
    ui = scores(show, X, y, iterations=100_000, tolerance=0)
    at_the_start = cells(ui, "Ratios")
    ui.workspace.runs.set_speed(60)
    ui.press("Run")
    wait_until(lambda: ui.frame.cursor >= 10)
    assert cells(ui, "Ratios") == at_the_start
    ui.control("Threshold").setValue(70)
    predicted = ui.window.result().predict_proba(X) > 0.7
    assert ui.frame.is_playing and cells(ui, "Ratios")[0][1] == f"{metrics.accuracy_score(y, predicted):.3f}"


def test_ctrl_c_copies_the_matrix_that_was_clicked_and_its_figure_names_its_rows_and_threshold(show):
    ui = scores(show, X, y, solver="newton", test_fraction=0.25)
    ui.run_to_end()
    QTest.mouseClick(ui.control("Confusion matrix", QTableView).viewport(), LEFT)
    ui.key(Qt.Key.Key_C, Qt.KeyboardModifier.ControlModifier)
    ui.settle()
    assert list(map(int, re.findall(r"\d+", QGuiApplication.clipboard().text())))[:4] == counts(ui)
    with closing(Figure("matrix", ui.frame)) as figure:
        svg = completed(drawn(figure, ".svg")).decode()
    assert "of the 20 test rows, at a threshold of 0.5" in svg and "loss" not in svg


def test_an_empty_matrix_follows_the_names_of_the_classes(show):
    ui = scores(show, X, np.where(y, "yes", "no"))
    ui.workspace.update_view(selection=np.arange(len(y)))
    ui.action("delete").trigger()
    rename(ui, yes="passed")
    assert [row[0] for row in cells(ui, "Confusion matrix")] == ["no", "passed"]
