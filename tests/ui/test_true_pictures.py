"""Pictures and gestures that must not mislead."""

import numpy as np
from PySide6.QtCore import QPoint, QRect
from PySide6.QtTest import QTest
from scipy.special import expit

from lrgui.ui.theme import LIGHT
from tests import oracles
from tests.driver import LEFT
from tests.ui.test_lessons import start
from tests.ui.test_views import RAW, Shot, plot_area


def test_a_file_opens_with_a_click_that_selects_and_its_classes_go_by_its_label(ui, tmp_path):
    (path := tmp_path / "births.csv").write_text("age,lwt,low\n20,9,0\n25,3,1\n30,8,1\n35,2,0\n28,5,1\n")
    ui.drop(path)
    points = ui.frame.dataset
    ui.click((23, 6))
    ui.drag((28, 5), (30, 6))
    ui.click((30, 8))
    assert ui.frame.dataset is points
    ui.press("Fit the view")
    ui.click((30, 8))
    assert ui.frame.view.selection.tolist() == [2]
    assert "5 points, 3 with low = 1" in ui.texts() and "P (low = 1)" in " ".join(
        ui.canvas.accessibleDescription().split()
    )
    ui.press("low = 0")
    ui.click((23, 6))
    assert ui.window.data()[1].tolist() == [0, 1, 1, 0, 1, 0] and "Click: add low = 0" in ui.texts()
    ui.press("Brush")
    ui.action("clear").trigger()
    assert ui.frame.view.tool == "brush"


def test_in_a_crowd_each_class_has_its_share_of_the_ink(show):
    rng = np.random.default_rng(0)
    x = np.vstack([rng.uniform(4.5, 5.5, (1800, 2)), [[0, 0], [10, 10]]])
    ui = show(x, np.sort(rng.random(len(x)) < 0.56))
    red, green = (Shot(ui, ui.canvas).count(LIGHT.class_color(label), (5, 5), 18) for label in (0, 1))
    assert 0.3 < red / (red + green) < 0.6


def test_the_steepness_handle_follows_an_upward_drag(show):
    ui = show(np.array([[-4], [-1], [1], [4.0]]), [0, 1, 0, 1], start=(0.3, 0), **RAW)
    ui.action("by_hand").trigger()
    canvas = ui.canvas
    first = canvas.mapFromScene(canvas.box.mapToScene(*canvas.handles.spots["steepness"]))
    QTest.mousePress(canvas.viewport(), LEFT, pos=first)
    QTest.mouseMove(canvas.viewport(), last := first - QPoint(0, 80))
    QTest.mouseRelease(canvas.viewport(), LEFT, pos=last)
    place, (weight, intercept) = canvas.box.mapSceneToView(canvas.mapToScene(last)), ui.frame.settings.start
    assert abs(expit(weight * place.x() + intercept) - place.y()) < 0.01 and abs(intercept) < 1e-6


def test_a_points_card_leaves_the_curve_in_sight(ui):
    start(ui, 2)
    ui.press("Show everything")
    shot = Shot(ui, ui.canvas)
    assert all(shot.count(LIGHT.ink, (hours, expit(hours - 5)), 1) >= 3 for hours in np.arange(2.5, 8, 0.25))


def test_newtons_model_is_an_area_and_a_pinned_run_a_named_line_of_another_color(show):
    ui = show(*oracles.clouds(), solver="gd")
    ui.run_to_end()
    ui.workspace.runs.pin()
    ui.choose("Solver", "Newton")
    ui.settle()
    plot, pinned = ui.find("landscape"), LIGHT.compared_pen(0).color()
    legend = QRect(0, 0, plot.width(), plot_area(plot).top())
    shot = Shot(ui, plot)
    assert shot.count(pinned, legend) > 10 and shot.count(LIGHT.warning, legend) > 5
    assert abs(pinned.hue() - LIGHT.pen(LIGHT.warning, 1).color().hue()) > 60
    red, _, blue = np.median(shot.around(plot.sample.ellipse.mean(axis=0), 8), axis=(0, 1))
    assert red > blue  # where the map itself is blue or white
