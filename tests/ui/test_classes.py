"""Three to ten classes on the canvas."""

import re
from itertools import combinations

import numpy as np
import pytest
from PIL import Image
from PySide6.QtCore import QRect, Qt
from PySide6.QtGui import QColor, QGuiApplication
from PySide6.QtTest import QTest
from scipy.special import softmax
from sklearn.linear_model import LogisticRegression

from lrgui.cli import main
from lrgui.model.data.generators import GENERATORS
from lrgui.ui.theme import LIGHT
from tests.ui.test_appearance import LOOKS, lab, linear
from tests.ui.test_views import Shot, plot_area

RAW = {"solver": "gd", "standardize": False}
CORNERS = np.array([[-4, -4], [4, -4], [0, 4.0]])
WEIGHTS = np.array([[-1, -1, 0], [1, -1, 0], [0, 1, 0.0]])  # the boundaries meet at the origin
SURE = [LIGHT.tint(LIGHT.class_color(label), 0.25) for label in range(10)]


def test_a_third_class_carries_on_from_the_line_and_erasing_it_goes_back(ui):
    ui.workspace.runs.seek(4)
    ui.settle()
    line = ui.window.result().predict_proba(ui.window.data()[0])
    ui.press("Add a class")
    ui.click((8, 1.5))
    ui.settle()
    three = ui.window.result().predict_proba(ui.window.data()[0][:-1])
    np.testing.assert_array_equal(three.argmax(axis=1), line > 0.5)
    assert Shot(ui, ui.canvas).count(LIGHT.class_color(2), (8, 1.5)) > 15 and "1 purple" in ui.texts()
    ui.press("Erase")
    ui.click((8, 1.5))
    ui.settle()
    np.testing.assert_allclose(ui.window.result().predict_proba(ui.window.data()[0]), line)
    assert "purple" not in ui.canvas.accessibleDescription()
    np.testing.assert_allclose(ui.frame.settings.start, (-1, 1.5, 0), atol=1e-12)
    ui.press("Undo")
    assert ui.frame.dataset.class_counts == (50, 50, 1)


def test_number_keys_choose_classes_and_any_two_of_them_train(ui):
    ui.press("Clear")
    for key in "34567890":
        ui.key(Qt.Key(ord(key)))
    assert not ui.action("add_class").isEnabled()
    ui.click((8, 5))
    ui.key(Qt.Key.Key_4)
    ui.click((2, 5))
    ui.workspace.runs.seek(300)
    shot = Shot(ui, ui.canvas)
    assert ui.window.data()[1].tolist() == [9, 3] and "(gray) = σ" in ui.canvas.accessibleDescription()
    assert shot.count(SURE[3], (0.5, 8), tolerance=4) == shot.count(SURE[9], (9.5, 8), tolerance=4) == 25


@pytest.mark.parametrize("degree", [1, 2])
def test_regions_have_their_colors_and_their_boundaries_meet_at_any_zoom(show, degree):
    start = np.insert(WEIGHTS, [2] * 3 * (degree - 1), 0, axis=1)
    start[2, 2] += 0.02 * (degree - 1)
    ui = show(CORNERS, [0, 1, 2], degree=degree, start=start.ravel(), **RAW)
    shot = Shot(ui, ui.canvas)
    for label, spot in enumerate([(-4.3, -3.3), (4.3, -3.3), (1, 4.2)]):
        assert shot.count(SURE[label], spot, tolerance=4) == 25
    assert shot.around((0.2, -0.2), 0).min() > 230  # hardly sure of anything there
    for reach in (4, 1e-5):
        ui.workspace.update_view(extent=ui.frame.view.extent._make([-reach, reach] * 2))
        shot = Shot(ui, ui.canvas)
        for way in reach * np.array([[0, -1], [1, 0.5], [-1, 0.5]]):
            assert all(shot.count(LIGHT.ink, share * way, 1, 60) for share in (0, 0.01, 0.02, 0.3))
            assert not any(shot.has_ink(-share * way, 1) for share in (0.03, 0.3))


def test_the_pointer_the_equation_and_the_triangle_give_the_fitted_model(show):
    data = GENERATORS["three-clouds"].make(30, noise=1)
    peer = LogisticRegression(C=1, tol=1e-10).fit(data.x, data.y)
    ui = show(data.x, data.y, solver="newton", l2=1, standardize=False)
    ui.press("Probabilities")
    ui.settle()
    area = plot_area(ui.canvas)
    corners = ui.canvas.chart.corners(ui.canvas.area) + np.array([area.left(), area.top()])

    def near(spot):
        return QRect(round(spot[0]) - 3, round(spot[1]) - 3, 7, 7)

    shot = Shot(ui, ui.canvas)
    assert sum(shot.count(LIGHT.class_color(k), near(corners.mean(axis=0))) for k in range(3)) > 20
    ui.run_to_end()
    shot, spots = Shot(ui, ui.canvas), peer.predict_proba(data.x) @ corners
    assert all(shot.count(LIGHT.class_color(2), near(spot)) > 10 for spot in spots[data.y == 2])
    for label, middle in enumerate((corners + np.roll(corners, -1, axis=0)) / 2):
        assert shot.count(LIGHT.ink, near(0.9 * middle + 0.1 * corners.mean(axis=0))) >= 5  # a boundary
        name = near(corners[label] + [0, -19 if label == 2 else 19]).adjusted(-9, -4, 9, 4)
        assert shot.count(LIGHT.class_color(label), name) >= 10
    ui.press("Boundary")
    ui.settle()
    QTest.mouseMove(ui.canvas.viewport(), ui.pixel((5, 5)))
    shown = re.findall(r"P\((?:red|green|purple)\) = ([\d.]+)", ui.texts())
    np.testing.assert_allclose(np.array(shown, float), peer.predict_proba([[5, 5]])[0], atol=0.02)
    ui.action("copy_equation").trigger()
    lines = QGuiApplication.clipboard().text().replace("- ", "-").splitlines()
    assert lines[0] == "P = softmax(z[red], z[green], z[purple])"
    copied = np.array([re.findall(r"-?\d+\.\d+", line) for line in lines[1:]], float)
    np.testing.assert_allclose(copied, np.column_stack([peer.coef_, peer.intercept_]), atol=2e-3)


def test_strips_show_the_probability_of_each_points_own_class(show):
    weights = np.array([[-1, 0], [0.5, 0], [1, -1], [0, 0.3]])
    x = np.array([[-2], [0], [2], [1.0]])
    ui = show(x, list("abcd"), start=weights.ravel(), **RAW)
    ui.press("Probabilities")
    shot, own = Shot(ui, ui.canvas), softmax(x * weights[:, 0] + weights[:, 1], axis=1).diagonal()
    for label, probability in enumerate(own):
        heights = np.linspace(-0.3, 0.3, 15) - label
        assert max(shot.count(LIGHT.class_color(label), (probability, up)) for up in heights) > 15
    assert shot.hue((0.95, 0)) < -20 and shot.hue((0.95, -1)) > 10 > shot.hue((0.02, -1))


def test_a_density_has_the_color_of_each_class(show):
    points = np.random.default_rng(0).normal(size=(30_000, 2)) * 0.2 + np.tile(CORNERS, (10_000, 1))
    ui = show(points, np.tile([0, 1, 2], 10_000))
    shot = Shot(ui, ui.canvas)
    assert ui.canvas.points.density
    assert all(shot.count(LIGHT.class_color(label), spot) == 25 for label, spot in enumerate(CORNERS))


@pytest.mark.parametrize("look", LOOKS)
def test_no_class_looks_like_another_or_like_a_compared_run(look):
    colors = [*map(look.class_color, range(10)), *(look.compared_pen(run).color() for run in range(7))]
    assert min(np.linalg.norm(lab(linear(a)) - lab(linear(b))) for a, b in combinations(colors, 2)) > 19


@pytest.mark.parametrize("classes", [2, 3, 10])
def test_a_gif_keeps_each_classs_color_in_the_view_that_is_asked_for(qapp, tmp_path, classes):
    rows = [f"{row % classes + row / 40},{'abcdefghij'[row % classes]}" for row in range(30)]
    (tmp_path / "in.csv").write_text("\n".join(["x,class", *rows]))
    view = "sigmoid" if classes == 2 else "probabilities"
    options = ["--view", view, "--iterations", "2", "--l2", "1", "-o", str(tmp_path / "out.gif")]
    assert main(["render", str(tmp_path / "in.csv"), *options]) == 0
    with Image.open(tmp_path / "out.gif") as gif:
        gif.seek(gif.n_frames - 1)
        colors = {color: count for count, color in gif.convert("RGB").getcolors()}
    assert max(colors, key=colors.get) == (255, 255, 255)
    assert all(colors[QColor(LIGHT.class_color(label)).getRgb()[:3]] > 20 for label in range(classes))
