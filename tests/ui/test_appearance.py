import re

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QColor
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QApplication,
    QComboBox,
    QHeaderView,
    QLineEdit,
    QSlider,
    QTabBar,
    QTextBrowser,
    QWidget,
)

from lrgui.files.resources import ASSETS
from lrgui.ui import theme
from lrgui.ui.dialogs.manual import PAGES
from lrgui.ui.panels.tabs import PANELS

# Machado, Oliveira and Fernandes (2009), deuteranopia at full severity, on linear RGB.
DEUTERANOPIA = np.array(
    [[0.367322, 0.860646, -0.227968], [0.280085, 0.672501, 0.047413], [-0.01182, 0.04294, 0.968881]]
)
LOOKS = [theme.themed(dark=dark, blue_orange=other) for dark in (False, True) for other in (False, True)]


def switch(ui, name):
    ui.action(name).trigger()
    ui.settle()


def linear(color):
    return np.array(QColor(color).getRgbF()[:3]) ** 2.2


def lab(rgb):
    to_xyz = np.array([[0.4124, 0.3576, 0.1805], [0.2126, 0.7152, 0.0722], [0.0193, 0.1192, 0.9505]])
    x, y, z = np.cbrt(to_xyz @ rgb.clip(0, 1) / to_xyz.sum(axis=1))
    return np.array([116 * y - 16, 500 * (x - y), 200 * (y - z)])


def controls(ui):
    kinds = QAbstractButton | QAbstractItemView | QComboBox | QLineEdit | QSlider | QTabBar | QTextBrowser
    found = (each for each in ui.window.centralWidget().findChildren(QWidget) if isinstance(each, kinds))
    return [
        each
        for each in found
        if each.isVisible()
        and not isinstance(each, QHeaderView)
        and not isinstance(each.parent(), QAbstractItemView)
    ]


@pytest.mark.parametrize("look", LOOKS)
def test_the_classes_differ_to_a_deuteranope_and_text_has_contrast(look):
    difference = np.linalg.norm(
        lab(DEUTERANOPIA @ linear(look.class_color(0))) - lab(DEUTERANOPIA @ linear(look.class_color(1)))
    )
    assert difference > (80 if look.is_blue_orange else 25)
    for ink in (look.ink, look.muted, look.accent_ink):
        low, high = sorted(linear(color) @ [0.2126, 0.7152, 0.0722] + 0.05 for color in (ink, look.backdrop))
        assert high / low > 4.5


def test_the_theme_changes_mid_run_loses_nothing_and_is_remembered(show):
    ui = show()
    ui.click((5, 5))
    ui.key(Qt.Key.Key_Right)
    switch(ui, "theme_dark")
    assert (len(ui.window.data()[1]), ui.frame.cursor) == (101, 1)
    assert show().window.grab().toImage().pixelColor(3, 300).value() < 60


def test_the_wording_follows_the_palette(ui):
    switch(ui, "blue_orange")
    said = (
        ui.texts()
        + ui.canvas.accessibleDescription()
        + " ".join(each.toolTip() + each.accessibleName() for each in controls(ui))
    )
    assert "50 orange, 50 blue" in said and not re.search(r"\b(red|green)\b", said, re.IGNORECASE)


def test_presenting_fills_the_screen_and_a_clicker_steps(ui):
    ui.key(Qt.Key.Key_F5)
    ui.settle()
    assert ui.window.isFullScreen() and ui.find("loss_plot").isVisible()
    assert not ui.find("sidebar").isVisible()
    for key in (Qt.Key.Key_PageDown, Qt.Key.Key_PageDown, Qt.Key.Key_PageUp):
        ui.key(key)
    ui.settle()
    assert ui.frame.cursor == 1
    ui.key(Qt.Key.Key_Escape)
    ui.settle()
    assert not ui.window.isFullScreen() and ui.find("sidebar").isVisible()


@pytest.mark.parametrize("panel", PANELS.values(), ids=PANELS)
def test_every_control_has_a_name_and_a_tooltip_and_tab_reaches_it(ui, panel):
    for fold in ("Size and noise", "More", "Model", "Start", "Test split"):
        ui.control(fold, QAbstractButton).click()
    ui.tab(str(panel.title))
    assert [
        each for each in controls(ui) if not (each.accessibleName() and re.sub("<.*?>", "", each.toolTip()))
    ] == []
    reached = set()
    for _ in range(150):
        ui.key(Qt.Key.Key_Tab)
        reached.add(QApplication.focusWidget())
    assert [each.accessibleName() for each in controls(ui) if each.isEnabled() and each not in reached] == []


def test_a_control_reached_with_tab_keeps_space(ui):
    ui.press("More")
    ui.control("Standardize features").setFocus(Qt.FocusReason.TabFocusReason)
    ui.key(Qt.Key.Key_Space)
    assert not ui.frame.settings.standardize and not ui.frame.is_playing


def test_help_shows_every_page_and_the_shortcuts(ui):
    assert {path.name.split(".")[0] for path in (ASSETS / "manual").iterdir()} | {"shortcuts"} == set(PAGES)
    ui.action("shortcuts").trigger()
    assert re.search(r"Space\s+Run or pause", ui.control("Manual", QTextBrowser).toPlainText())


def test_tab_goes_from_the_tabs_into_their_panel(ui):
    ui.tab("Compare")
    ui.find("tabs").setFocus(Qt.FocusReason.TabFocusReason)
    for _ in range(2):
        ui.key(Qt.Key.Key_Tab)
    assert QApplication.focusWidget().accessibleName() == "Pin this run"
