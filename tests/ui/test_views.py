"""The pixels of every view, at places that the tests work out for themselves."""

import numpy as np
import pytest
from PySide6.QtCore import QPoint, QRect
from PySide6.QtGui import QColor, QImage
from PySide6.QtWidgets import QTableView
from scipy.special import expit, logit
from sklearn import metrics

from lrgui.ui.theme import LIGHT
from tests import oracles
from tests.driver import wait_until

X, y = oracles.clouds()
RAW = {"solver": "gd", "standardize": False}


class Shot:
    """A widget's pixels. On a plot, a place is a pair of values; elsewhere it is a rectangle."""

    def __init__(self, ui, widget):
        ui.settle()
        self._ui, self._widget = ui, widget
        surface = widget.viewport() if hasattr(widget, "viewport") else widget
        image = surface.grab().toImage().convertToFormat(QImage.Format.Format_RGBX8888)
        self.rgb = np.array(image.constBits()).reshape(image.height(), -1, 4)[..., :3].astype(int)

    def around(self, place, reach=2):
        if not isinstance(place, QRect):
            place = self._ui.pixel(place, self._widget)
            place = QRect(place.x() - reach, place.y() - reach, 2 * reach + 1, 2 * reach + 1)
        return self.rgb[max(place.top(), 0) : place.bottom() + 1, max(place.left(), 0) : place.right() + 1]

    def count(self, color, place, reach=2, tolerance=40):
        return int(
            (abs(self.around(place, reach) - QColor(color).getRgb()[:3]).max(axis=2) <= tolerance).sum()
        )

    def has_ink(self, place, reach=2):
        """Whether anything there is much darker than the paper."""
        return bool((self.around(place, reach).max(axis=2) < 190).any())

    def hue(self, place):
        """Above 0 where it is greener than it is red."""
        red, green, _ = np.median(self.around(place), axis=(0, 1))
        return green - red


def descent(weights, rate, steps):
    path = [np.array(weights, float)]
    for _ in range(steps):
        path.append(path[-1] - rate * oracles.gradient(X, y, path[-1]))
    return np.array(path)


def plot_area(plot):
    return plot.mapFromScene(plot.getViewBox().sceneBoundingRect()).boundingRect()


SIX = np.array([[1, 1], [2, 8], [9, 2], [8, 9], [3, 4], [7, 5.0]]), np.array([0, 0, 1, 1, 1, 0])


def test_the_canvas_has_points_rings_shading_and_lines(show):
    ui = show(*SIX, start=(1, 0, -5), **RAW)
    shot = Shot(ui, ui.canvas)
    ui.workspace.update_view(selection=np.array([1]))
    selected = Shot(ui, ui.canvas)
    for row, (spot, label) in enumerate(zip(*SIX, strict=True)):
        assert shot.count(LIGHT.class_color(label), spot) > 15
        is_wrong = (spot[0] > 5) != label
        assert (shot.count(LIGHT.ink, spot, 11, 70) > 10) == is_wrong
        assert (selected.count(LIGHT.accent, spot, 16) > 20) == (row == 1)
    assert shot.hue((2, 6)) < -20 and shot.hue((8, 7)) > 10
    assert shot.count(LIGHT.ink, (5, 6)) >= 5 and not shot.has_ink((4.5, 6))
    for probability in (0.1, 0.9):
        assert shot.has_ink((5 + logit(probability), 6.5), 5)
    under_the_axes = QRect(0, ui.canvas.height() - 28, ui.canvas.width(), 26)
    assert shot.count(LIGHT.ink, under_the_axes) > 100  # the equation


def test_the_canvas_keeps_earlier_and_compared_boundaries(show):
    ui = show(*SIX, start=(1, 0, -5), learning_rate=0.2, **RAW)
    ui.press("Step")
    trace = Shot(ui, ui.canvas).around((5, 6)).sum(axis=2)
    assert np.ptp(trace) > 40 and trace.min() > 400  # a faint line, where the dark one was
    ui.tab("Compare")
    ui.press("Pin this run")
    ui.workspace.update_settings(start=(1, 0, -6))
    assert Shot(ui, ui.canvas).count(LIGHT.compared_pen(0).color(), (5, 6), 6) >= 3


def test_a_curved_boundary_and_its_shading(show):
    points = np.array([[-4, -4], [4, 4], [0, 0.5], [-4, 4.0]])
    ui = show(points, [1, 1, 0, 1], degree=2, start=(0, 0, 1, 0, 1, -4), **RAW)  # a circle of radius 2
    shot = Shot(ui, ui.canvas)
    assert all(shot.count(LIGHT.ink, (2 * np.cos(turn), 2 * np.sin(turn))) >= 4 for turn in range(6))
    assert shot.hue((0, -0.5)) < -20 and shot.hue((3, -3)) > 10


def test_one_feature_gets_the_s_curve_and_an_empty_canvas_a_hint(show):
    ui = show(np.array([[-4], [-1], [1], [4.0]]), [0, 1, 0, 1], start=(1, 0), **RAW)
    shot = Shot(ui, ui.canvas)
    assert all(shot.count(LIGHT.ink, (x, expit(x))) >= 4 for x in (-2.5, -0.7, 1.5, 3))
    ui.press("Clear")
    assert Shot(ui, ui.canvas).count(LIGHT.ink, (5, 5), 40, 70) > 20


def test_a_batch_glows_and_a_named_class_has_a_legend(show):
    ui = show(SIX[0], np.array(["chinchilla", "dog"])[SIX[1]], solver="sgd", batch_size=2)
    shot, glow = Shot(ui, ui.canvas), LIGHT.tint(LIGHT.warning, 0.44)
    glowing = [row for row, spot in enumerate(SIX[0]) if shot.count(glow, spot, 11, 12) > 50]
    assert glowing == sorted(ui.frame.recording.batch_at(0))
    above = QRect(ui.canvas.width() // 3, 0, ui.canvas.width(), plot_area(ui.canvas).top())
    assert shot.count(LIGHT.class_color(1), above) > 15 and shot.has_ink(above)


def test_many_points_are_drawn_as_a_density(show):
    points = np.random.default_rng(0).normal(size=(60_000, 2)) * 0.3 + np.repeat([[-2], [2]], 30_000, axis=0)
    ui = show(points, np.repeat([0, 1], 30_000))
    shot = Shot(ui, ui.canvas)
    assert (
        shot.count(LIGHT.class_color(0), (-2, -2), 5) > 110
        and shot.count(LIGHT.class_color(1), (2, 2), 5) > 110
    )


def test_the_loss_plot_has_its_curve_cursor_and_best_loss(show):
    ui = show(X, y, learning_rate=0.1, iterations=20, start=(-0.5, 0, 0), **RAW)
    ui.run_to_end()
    plot, losses = ui.find("loss_plot"), [oracles.loss(X, y, w) for w in descent((-0.5, 0, 0), 0.1, 20)]
    shot = Shot(ui, plot)
    assert all(shot.count(LIGHT.accent, spot) >= 3 for spot in enumerate(losses))
    assert shot.count(LIGHT.accent, (20, losses[20]), 4) > 45 > shot.count(LIGHT.accent, (10, losses[10]), 4)
    assert not shot.has_ink((15, losses[0]))
    best = -oracles.statsmodels_fit(X, y).llf / len(y)
    assert shot.around((17, best), 4).min() < 200
    left_of_the_plot = QRect(QPoint(0, 0), plot_area(plot).bottomLeft() - QPoint(4, 0))
    assert shot.has_ink(left_of_the_plot)  # the axis's numbers
    ui.workspace.runs.seek(5)
    shot = Shot(ui, plot)
    assert shot.count(LIGHT.accent, (5, losses[5]), 4) > 45 and not shot.count(LIGHT.accent, (15, losses[15]))


def test_curves_are_named_beside_their_ends_and_not_over_them(show):
    ui = show(X, y, solver="gd", iterations=20, test_fraction=0.3)
    ui.run_to_end()
    plot, run = ui.find("loss_plot"), ui.frame.recording
    shot, area = Shot(ui, plot), plot_area(plot)
    assert shot.count(LIGHT.warning, (10, run.test_loss[10]), 4)
    for color, loss in ((LIGHT.accent, run.loss), (LIGHT.warning, run.test_loss)):
        beside = QRect(area.right() + 2, ui.pixel((20, loss[20]), plot).y() - 16, 80, 32)
        assert shot.count(color, beside) >= 5 and shot.count(LIGHT.ink, beside, tolerance=80) >= 10
    assert not shot.count(LIGHT.ink, area)


def test_the_landscape_has_contours_a_path_an_arrow_and_the_optimum(show):
    U = (X - X.mean(axis=0)) / X.std(axis=0)
    ui = show(U, y, learning_rate=3, start=(-3, 3, 0), **RAW)
    path = [np.array([-3, 3, 0.0])]
    for _ in range(2):
        path.append(path[-1] - 3 * oracles.gradient(U, y, path[-1]))
    start, here, ahead = np.array(path)[:, :2]
    ui.press("Step")
    wait_until(lambda: ui.find("landscape") and ui.workspace.is_idle)
    plot, optimum = ui.find("landscape"), oracles.statsmodels_fit(U, y).params[:2]
    shot = Shot(ui, plot)
    assert shot.count(LIGHT.accent, (start + here) / 2) >= 3 and shot.count(LIGHT.accent, here) > 15
    assert shot.count(LIGHT.ink, ahead, 4, 70) >= 3 and shot.count(LIGHT.ink, optimum) > 15
    near, far = (np.median(shot.around(spot)[..., 0]) for spot in (optimum + np.array([0.8, 0]), (-3, -1)))
    assert near > far + 20  # the higher the loss, the deeper the shade
    assert not shot.count(LIGHT.warning, plot_area(plot))
    ui.workspace.update_settings(solver="newton", start="zeros")
    below_the_legend = plot_area(plot).adjusted(0, 35, 0, -35)
    shot, corner = Shot(ui, plot), QRect(0, 0, plot.width(), plot_area(plot).top())
    assert shot.count(LIGHT.warning, below_the_legend) > 20  # Newton's ellipse
    assert shot.count(LIGHT.ink, corner, tolerance=80) > 20  # and its name
    ui.press("Clear")
    assert Shot(ui, plot).has_ink(plot_area(plot))  # why it is empty


def test_the_roc_curve_and_its_dot(show):
    ui = show(X, y, start=(1, 0, -4), **RAW)
    ui.tab("Scores")
    shot, z = Shot(ui, ui.find("roc")), X[:, 0] - 4
    assert all(shot.count(LIGHT.accent, spot, 3) for spot in zip(*metrics.roc_curve(y, z)[:2], strict=True))
    assert shot.count(LIGHT.accent, ((z > 0)[y == 0].mean(), (z > 0)[y == 1].mean()), 3) > 25
    assert not shot.count(LIGHT.accent, (0.7, 0.3), 10)


@pytest.mark.parametrize(
    ("tab", "names"),
    [
        ("Scores", ("Ratios", "Confusion matrix")),
        ("Compare", ("Compared runs",)),
        ("Points", ("Points",)),
    ],
)
def test_tables_show_their_numbers(show, tab, names):
    ui = show(X, y, solver="newton")
    ui.run_to_end()
    ui.action("expand").trigger()
    ui.tab(tab)
    for name in names:
        table = ui.control(name, QTableView)
        shot, first_row = (
            Shot(ui, table),
            [table.visualRect(table.model().index(0, column)) for column in range(3)],
        )
        assert all(shot.has_ink(cell) for cell in first_row[1:]), name
        if name == "Compared runs":
            assert shot.count(LIGHT.accent, first_row[0]) > 20  # the sample of its curve's pen
        if name == "Confusion matrix":
            right, wrong = (np.median(shot.around(cell), axis=(0, 1)) for cell in first_row[1:])
            assert right.sum() < wrong.sum() - 40 and max(np.ptp(right), np.ptp(wrong)) < 8  # two grays


def test_words_that_are_painted_by_hand_appear(show):
    ui = show(X, y, solver="newton")
    ui.run_to_end()
    ui.tab("This step")
    for name in ("verdict", "step_title", "step_page", "solver"):
        assert Shot(ui, ui.find(name)).has_ink(QRect(5, 4, 80, 30 if name == "step_page" else 16)), name
