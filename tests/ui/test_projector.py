"""Presentation mode, and a presenter's clicker."""

import numpy as np
import pytest
from PySide6.QtCore import QEvent, QPoint, QSize, Qt
from PySide6.QtGui import QHelpEvent, QScreen
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QSlider, QToolTip

from tests.driver import LEFT, submenu, wait_until

Key = Qt.Key


def present(ui):
    before = ui.window.screen_area
    ui.key(Key.Key_F5)
    wait_until(lambda: ui.window.screen_area is not before)
    ui.settle()


@pytest.mark.parametrize("size", [(1280, 720), (1920, 1080)])
def test_type_and_lines_are_the_same_share_of_any_screen(ui, monkeypatch, size):
    monkeypatch.setattr(QScreen, "size", lambda screen: QSize(*size))
    present(ui)
    assert ui.control("Step").font().pixelSize() / size[1] == pytest.approx(1 / 40, rel=0.04)
    assert ui.canvas.theme.pen("black", 1).widthF() == pytest.approx(size[1] / 520, rel=0.02)
    assert size == ui.window.minimumSizeHint().expandedTo(QSize(*size)).toTuple()


def test_the_tabs_the_data_the_lessons_and_the_main_settings_are_within_reach(ui):
    present(ui)
    assert not ui.find("sidebar").isVisible() and ui.find("landscape") is None
    tall = ui.find("loss_plot").height()
    ui.tab("Landscape")
    wait_until(lambda: ui.find("landscape") and ui.find("landscape").isVisible())
    assert ui.find("loss_plot").height() < 0.6 * tall
    ui.tab("Landscape")
    assert not ui.find("landscape").isVisible() and ui.find("loss_plot").height() == tall
    ui.choose("Solver", "Adam")
    ui.choose("Data", "Moons")
    for name, presses in (("Learning rate", 1), ("Degree", 2), ("Penalty", 3)):
        slider = ui.control(name, QSlider)
        assert slider.isVisible()
        QTest.mouseClick(slider, LEFT, pos=QPoint(1, 5))
        for _ in range(presses):
            ui.key(Key.Key_Right)
    settings = ui.frame.settings
    assert (settings.solver, settings.learning_rate, settings.degree, settings.l2) == (
        "adam",
        1.5e-5,
        3,
        0.01,
    )
    assert ui.frame.source.generated.name == "moons" and ui.frame.cursor == 0
    ui.press("Lessons")
    assert submenu(QApplication.activePopupWidget().actions()[0]).actions()[0] is ui.action("lesson_1")
    QApplication.activePopupWidget().close()


@pytest.mark.parametrize("key", [Key.Key_B, Key.Key_Period])
def test_the_blank_screen_key_blanks_the_screen_and_picks_no_brush(ui, key):
    def is_black():
        image = ui.window.grab().toImage()
        return not np.frombuffer(image.constBits(), np.uint8).reshape(-1, 4)[:, :3].any()

    present(ui)
    for lifting in (key, Key.Key_PageDown):
        ui.key(key)
        assert is_black()
        ui.key(lifting)
        assert not is_black() and not ui.action("brush").isChecked() and ui.frame.cursor == 0
    present(ui)
    ui.key(Key.Key_B)
    assert ui.action("brush").isChecked()


def test_a_clicker_steps_until_a_lessons_step_is_done_and_then_moves_on(ui, tmp_path):
    step = "[[step]]\nsay = 'a'\nthen = 'b'\n"
    first = "points = { generator = 'xor' }\ndone = { iteration = 2 }\n"
    (path := tmp_path / "mine.toml").write_text(
        f"title = 'T'\n{step}{first}{step}ask = {{ answer = 7 }}\n[[step]]\nsay = 'c'", "utf-8"
    )
    ui.drop(path)
    present(ui)
    lesson_player, states = ui.window.lesson_player, []
    for key in [Key.Key_PageDown] * 5 + [Key.Key_PageUp] * 2:
        ui.key(key)
        ui.settle()
        states.append((lesson_player.place, ui.frame.cursor, lesson_player.is_done))
    forward = [(0, 1, False), (0, 2, True), (1, 0, False), (1, 0, True), (2, 0, False)]
    assert states == [*forward, (1, 0, False), (0, 0, False)]


def test_no_tooltip_covers_the_data(ui):
    def has_tip(widget, place):
        QToolTip.hideText()
        wait_until(lambda: not QToolTip.isVisible())
        QApplication.sendEvent(widget, QHelpEvent(QEvent.Type.ToolTip, place, widget.mapToGlobal(place)))
        return QToolTip.isVisible()

    assert not has_tip(ui.canvas.viewport(), ui.pixel((5, 5)))
    assert has_tip(ui.control("Step"), QPoint(5, 5))
    present(ui)
    assert not has_tip(ui.control("Step"), QPoint(5, 5)) and not ui.canvas.hint
