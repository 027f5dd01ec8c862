"""How much the Train page shows at once, and which panel gets the room."""

from collections import Counter

import numpy as np
import pytest
import shiboken6
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QStandardItem
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QApplication, QComboBox, QLineEdit, QSlider, QTabBar, QWidget

from lrgui.ui import theme
from tests.driver import LEFT, enabled_rows, submenu, wait_until
from tests.ui.test_lessons import restyle


def control_names(ui):
    """Of all that are in sight, with each tab as one."""
    names = []
    for widget in filter(QWidget.isVisible, ui.window.centralWidget().findChildren(QWidget)):
        if isinstance(widget, QTabBar):
            names += [widget.tabText(index) for index in range(widget.count()) if widget.isTabVisible(index)]
        elif isinstance(widget, QAbstractButton | QComboBox | QLineEdit | QSlider):
            names.append(widget.accessibleName())
    return names


def is_whole(widget):
    return widget.visibleRegion().boundingRect() == widget.rect()


def test_the_first_screen_has_few_controls_and_the_menus_few_entries(ui):
    ui.point_at(ui.window.menuBar())
    assert {"Results", "Run", "Try lesson 1"} < set(control_names(ui)) and len(control_names(ui)) <= 36
    entries = [each for title in ui.window.menuBar().actions() for each in submenu(title).actions()]
    assert sum(not each.isSeparator() for each in entries) <= 55


@pytest.mark.parametrize("tab", ["Landscape", "This step", "Scores", "Compare", "Points"])
def test_no_two_controls_share_a_name(ui, tab):
    ui.action("lesson_5").trigger()
    ui.settle()
    ui.press("Show everything")
    for fold in ui.window.findChildren(QAbstractButton):
        if fold.property("role") == "fold":
            fold.click()
    ui.workspace.update_view(expanded=False)
    ui.tab(tab)
    names = Counter()
    for panel in (ui.canvas, ui.find("loss_plot"), ui.find("tabs")):
        ui.point_at(panel)
        names |= Counter(control_names(ui))
    assert {"Boundary", "Weights"} < set(names) and [name for name in names if names[name] > 1] == []


def test_a_plots_switches_show_for_the_pointer_and_for_the_keyboard(ui):
    log_y, sigmoid, plot = ui.control("log y"), ui.control("Sigmoid"), ui.find("loss_plot")
    ui.point_at(ui.window.menuBar())
    place = plot.geometry()
    assert not log_y.isVisible() and not sigmoid.isVisible()
    ui.point_at(plot)
    assert log_y.isVisible() and not sigmoid.isVisible() and plot.geometry() == place
    ui.point_at(ui.window.menuBar())
    assert not log_y.isVisible()
    reached = set()
    for _ in range(80):
        ui.key(Qt.Key.Key_Tab)
        reached.add(QApplication.focusWidget().accessibleName())
    assert {"Sigmoid", "Fit the view", "Weights", "log y", "Along the step", "Expand the tab"} < reached


def test_the_panel_in_use_gets_the_room(ui):
    card = ui.find("tabs").parent()
    usual = card.height()
    ui.tab("This step")
    assert card.height() > usual + 50
    page = ui.find("step_page")
    gradient = page.cursorRect(page.document().find("gradient"))
    assert 0 < gradient.bottom() < page.viewport().height() / 2
    ui.tab("Compare")
    ui.choose("Speed", "Max")
    ui.type("Iterations", "50")
    ui.press("Sweep rates")
    ui.settle()
    table = ui.find("runs_table")
    assert table.rowCount() == 7 and table.verticalScrollBar().maximum() == 0 and is_whole(table)
    assert ui.find("loss_plot").area.height > 150
    ui.tab("Landscape")
    before = ui.find("landscape").height()
    ui.press("Live fit")
    ui.settle()
    assert not ui.find("loss_plot").isVisible() and ui.find("landscape").height() > before + 150
    assert "accuracy 86%" in ui.texts()


def test_the_datasets_stand_under_headings_and_the_same_one_can_be_chosen_again(ui):
    data, fresh = ui.control("Data", QComboBox), ui.window.data()[0]
    headings = [row for row in range(data.count()) if row not in enabled_rows(data)]
    assert headings[0] == 0 and np.diff([*headings, data.count()]).max() <= 7
    ui.click((5, 5))
    data.showPopup()
    QTest.keyClick(data.view(), Qt.Key.Key_Return)
    ui.settle()
    np.testing.assert_array_equal(ui.window.data()[0], fresh)
    ui.press("Undo")
    assert len(ui.frame.dataset) == 101


def test_a_clicked_slider_keeps_the_arrow_keys(ui):
    ui.press("Live fit")
    ui.tab("Scores")
    slider = ui.control("Threshold", QSlider)
    QTest.mouseClick(slider, LEFT, pos=QPoint(slider.width() // 3, 5))
    before = ui.frame.view.threshold
    ui.key(Qt.Key.Key_Right)
    assert ui.frame.is_live and ui.frame.view.threshold == pytest.approx(before + 0.01)


def test_another_theme_keeps_the_folds_and_typed_text_and_other_data_does_not(ui):
    ui.press("Start")
    ui.tab("Points")
    ui.type("Predict", "3, 4", enter=False)
    restyle(ui, theme="dark")
    wait_until(lambda: ui.find("predict"))
    assert ui.control("Seed").isVisible() and not ui.control("Standardize features").isVisible()
    assert ui.find("predict").text() == "3, 4" and "P(green)" in ui.find("prediction").text()
    ui.choose("Data", "Moons")
    ui.settle()
    assert ui.find("predict").text() == ui.find("prediction").text() == ""


def test_the_landscape_forgets_the_axes_of_other_data(ui):
    ui.choose("Data", "Badly scaled")
    ui.workspace.update_view(landscape_axes=(2, 1))
    ui.settle()
    title = ui.find("landscape").getAxis("left").label
    assert "salary" in title.toPlainText()
    ui.press("Clear")
    ui.settle()
    assert not (title.isVisible() and title.toPlainText()) and ui.frame.view.landscape_axes == ()


def test_the_results_page_takes_the_place_of_the_run_and_a_run_brings_train_back(ui):
    ui.press("Results")
    ui.settle()
    assert ui.find("results").isVisible() and not ui.canvas.isVisible()
    assert {"Data", "Model"} < set(control_names(ui)) and not {"Solver", "Run"} & set(control_names(ui))
    ui.action("step").trigger()
    ui.settle()
    assert ui.canvas.isVisible() and ui.frame.iteration == 1 and QApplication.focusWidget() is ui.canvas


def test_the_list_of_datasets_leaves_no_wrapper_of_a_deleted_item(ui):
    """Such a wrapper is handed out for the next object at its address, which crashes PySide 6.9."""
    for title in ("Five points", "Penguins, three species"):
        ui.choose("Data", title)
        ui.settle()
    items = [each for each in shiboken6.getAllValidWrappers() if isinstance(each, QStandardItem)]
    assert items and all(map(shiboken6.createdByPython, items))


def test_the_current_tab_is_underlined(ui):
    bar = ui.find("tabs")
    image, middle = bar.grab().toImage(), bar.tabRect(0).center().x()
    assert image.pixelColor(middle, image.height() - 1).name() == theme.current().accent.lower()
