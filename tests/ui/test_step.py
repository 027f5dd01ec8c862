import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from tests import oracles
from tests.driver import LEFT, wait_until

X, y = oracles.clouds()
CTRL = Qt.KeyboardModifier.ControlModifier


@pytest.fixture
def ui(show):
    ui = show(X, y, solver="gd", standardize=False)
    ui.tab("This step")
    return ui


def shown(ui):
    ui.settle()
    return ui.find("step_page").toPlainText().replace("−", "-")


def test_it_follows_the_cursor_and_the_rate_and_keeps_its_place(ui):
    weights = -0.5 * oracles.gradient(X, y, np.zeros(3))
    assert f"{weights[0]:#.6g}" in shown(ui) and ui.find("step_title").text().startswith("0 → 1")
    page = ui.find("step_page")
    ui.scroll(page.viewport(), QPoint(50, 50), -5)
    place = page.verticalScrollBar().value()
    ui.key(Qt.Key.Key_Right)
    ui.settle()
    ui.type("Learning rate", "0.1")
    weights -= 0.1 * oracles.gradient(X, y, weights)
    assert f"{weights[0]:#.6g}" in shown(ui) and ui.find("step_title").text().startswith("1 → 2")
    assert page.verticalScrollBar().value() == place > 0
    ui.press("12 digits")
    assert f"{weights[0]:#.12g}" in shown(ui)


def test_rows_and_the_canvas_select_each_other(ui):
    row = int(X[:, 0].argmax())
    assert row > 5 and f"{X[row, 0]:#.6g}" not in shown(ui)
    ui.click(X[row], modifiers=CTRL)
    assert f"{X[row, 0]:#.6g}" in shown(ui)
    page = ui.find("step_page")
    cursor = page.document().find(f"{X[2, 0]:#.6g}")
    page.verticalScrollBar().setValue(page.verticalScrollBar().value() + page.cursorRect(cursor).top() - 30)
    QTest.mouseClick(page.viewport(), LEFT, CTRL, page.cursorRect(cursor).center())
    assert ui.frame.view.selection.tolist() == [2, row]
    QTest.mouseClick(page.viewport(), LEFT, pos=page.cursorRect(cursor).center())
    assert ui.frame.view.selection.tolist() == [2]


def test_copying(ui):
    after = f"{-0.5 * oracles.gradient(X, y, np.zeros(3))[0]:#.6g}"
    for name, rule in (("Copy as text", "w' = w - η g"), ("Copy as LaTeX", r"\[w' = w - \eta")):
        ui.press(name)
        assert rule in QApplication.clipboard().text() and after in QApplication.clipboard().text()


def test_edits_live_fit_and_an_empty_canvas(ui):
    ui.click(X.max(axis=0))
    wait_until(lambda: "n = 81" in shown(ui))
    ui.press("Live fit")
    best = oracles.statsmodels_fit(*ui.window.data()).params
    assert "Live fit takes no steps" in shown(ui) and f"{best[0]:#.6g}" in shown(ui)
    ui.press("Clear")
    assert "Add points of two classes" in shown(ui) and not ui.control("Copy as text").isEnabled()


def test_wide_numbers_need_no_sideways_scrolling(show):
    ui = show(X * [1e-9, 1e12], y, solver="adam", standardize=False, l2=1, start="random")
    ui.tab("This step")
    for _ in range(2):
        assert "×10" in shown(ui) and ui.find("step_page").horizontalScrollBar().maximum() == 0
        ui.press("12 digits")
