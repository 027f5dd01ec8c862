import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from scipy.optimize import brentq
from scipy.special import expit
from sklearn.datasets import load_iris
from sklearn.linear_model import LinearRegression

from tests import oracles
from tests.driver import LEFT, PLAIN, RIGHT

CTRL = Qt.KeyboardModifier.ControlModifier
X, y = oracles.clouds()


@pytest.fixture
def blank(ui):
    ui.press("Clear")
    return ui


def view_range(ui):
    return np.ravel(ui.canvas.getViewBox().viewRange())


def test_clicks_add_points_of_the_chosen_and_the_other_color(blank):
    np.testing.assert_array_equal(view_range(blank), [0, 10, 0, 10])
    assert not blank.action("run").isEnabled()
    blank.click((7, 7))
    assert "red" in blank.canvas.hint and not blank.action("step").isEnabled()
    blank.click((2, 3), RIGHT)
    blank.click((3, 1), modifiers=Qt.KeyboardModifier.ShiftModifier)
    blank.key(Qt.Key.Key_R)
    blank.click((1, 1))
    points, labels = blank.window.data()
    np.testing.assert_allclose(points, [[7, 7], [2, 3], [3, 1], [1, 1]], atol=0.03)
    assert labels.tolist() == [1, 0, 0, 0]
    assert blank.action("run").isEnabled()
    np.testing.assert_array_equal(view_range(blank), [0, 10, 0, 10])


def test_a_shaky_click_is_a_click_and_a_double_click_is_two(blank):
    viewport, spot = blank.canvas.viewport(), blank.pixel((5, 5))
    QTest.mousePress(viewport, LEFT, PLAIN, spot)
    QTest.mouseMove(viewport, spot + QPoint(2, 2))
    QTest.mouseRelease(viewport, LEFT, PLAIN, spot + QPoint(2, 2))
    QTest.mouseDClick(
        blank.window.windowHandle(), LEFT, PLAIN, viewport.mapTo(blank.window, blank.pixel((2, 2)))
    )
    assert len(blank.window.data()[1]) == 3


def test_each_gesture_is_one_undo_step(blank):
    states = [blank.window.data()[0]]
    blank.click((5, 5))
    states.append(blank.window.data()[0])
    blank.drag((5, 5), (8, 2))
    states.append(blank.window.data()[0])
    np.testing.assert_allclose(states[-1], [[8, 2]], atol=0.05)
    blank.press("Brush")
    blank.drag((1, 8), (9, 8))
    states.append(blank.window.data()[0])
    assert len(states[-1]) > 30 and (np.abs(states[-1][1:, 1] - 8) < 0.7).all()
    blank.press("Erase")
    blank.drag((0.2, 8), (5, 8))
    states.append(blank.window.data()[0])
    assert not ((states[-1][:, 0] < 5) & (np.abs(states[-1][:, 1] - 8) < 0.3)).any()
    assert 10 < len(states[-1]) < len(states[-2])
    for state in reversed(states[:-1]):
        blank.key(Qt.Key.Key_Z, CTRL)
        np.testing.assert_array_equal(blank.window.data()[0], state)
    for state in states[1:]:
        blank.press("Redo")
        np.testing.assert_array_equal(blank.window.data()[0], state)


def test_clear_can_be_undone(ui):
    before = ui.window.data()
    ui.press("Clear")
    ui.press("Undo")
    np.testing.assert_array_equal(ui.window.data()[0], before[0])


def test_pan_zoom_and_fit(blank):
    blank.drag((5, 5), (7, 4))
    np.testing.assert_allclose(view_range(blank), [-2, 8, 1, 11], atol=0.05)
    spot = blank.pixel((0, 3))
    blank.scroll(blank.canvas.viewport(), spot, 3)
    assert np.ptp(view_range(blank)[:2]) < 7 and (blank.pixel((0, 3)) - spot).manhattanLength() <= 2
    blank.key(Qt.Key.Key_F)
    np.testing.assert_array_equal(view_range(blank), [0, 10, 0, 10])
    assert len(blank.window.data()[1]) == 0


@pytest.mark.parametrize(("scale", "offset"), [(1, 0), (1e9, 0), (1e-9, 0), (1, 1e9)])
def test_a_vertical_boundary_is_drawn_where_it_is_in_any_units(show, scale, offset):
    points = np.array([[x, height] for x in (1, 2, 3, 4) for height in (-1, 1)]) * scale + offset
    ui = show(points, [0, 0, 1, 1, 0, 0, 1, 1], solver="newton")
    ui.run_to_end()
    for _ in range(2):
        on, left, right = (ui.color_at((x * scale + offset, 0.1 * scale + offset)) for x in (2.5, 2.1, 2.9))
        assert on.max() < 90 and left[0] > left[1] and right[1] > right[0]
        ui.scroll(ui.canvas.viewport(), ui.pixel((2.5 * scale + offset, offset)), 5)


def test_zero_weights_draw_no_boundary(show):
    ui = show([[0, 0], [1, 1]], [0, 1])
    assert all(ui.color_at((x, 0.4)).min() == 255 for x in np.linspace(0, 1, 30))


def test_a_curved_boundary_is_where_the_probability_is_a_half(ui):
    ui.choose("Data", "Circles")
    ui.workspace.update_settings(degree=2, solver="newton", l2=1)
    ui.run_to_end()
    result = ui.window.result()
    crossing = brentq(lambda x: result.predict_proba([x, 5])[0] - 0.5, 5, 9)
    ui.scroll(ui.canvas.viewport(), ui.pixel((crossing, 5)), 25)
    assert ui.color_at((crossing, 5)).max() < 90


def test_the_pointer_and_the_equation_give_the_fitted_model(show):
    ui = show(X, y, solver="newton")
    ui.run_to_end()
    weights = oracles.statsmodels_fit(X, y).params
    QTest.mouseMove(ui.canvas.viewport(), ui.pixel((4, 4)))
    shown = float(ui.texts().split("P(green) = ")[1].split()[0])
    assert shown == pytest.approx(expit(weights @ [4, 4, 1]), abs=0.01)
    assert all(f"{abs(weight):#.4g}" in ui.canvas.accessibleDescription() for weight in weights)


def test_only_misclassified_points_get_a_ring(show):
    ui = show([[1, 1], [2, 5], [8, 8], [9, 2]], [0, 1, 1, 1], start=[1, 0, -5], standardize=False)
    image = ui.canvas.viewport().grab().toImage()
    darkest = [
        min(image.pixelColor(ui.pixel(spot) + QPoint(0, up)).value() for up in range(8, 12))
        for spot in ui.window.data()[0]
    ]
    assert [value < 150 for value in darkest] == [False, True, False, False]


def test_one_feature_is_a_curve_and_takes_clicks(show):
    ui = show(X[:, 0], y, solver="newton")
    ui.click((3.0, 0.7), RIGHT)
    ui.run_to_end()
    points, labels = ui.window.data()
    assert (points[-1, 0], labels[-1]) == (pytest.approx(3, abs=0.02), 0)
    weights = oracles.statsmodels_fit(points, labels).params
    assert ui.color_at((4.5, expit(weights @ [4.5, 1]))).max() < 120


def test_hidden_features_follow_the_two_on_screen(show):
    X, y = oracles.clouds(features=4)
    ui = show(X, y, solver="newton")
    assert ui.action("probability_view").isChecked()
    ui.choose("Across", "x4")
    ui.run_to_end()
    follow = LinearRegression().fit(X[:, [3, 1]], X).predict
    weights = oracles.statsmodels_fit(X, y).params
    crossing = brentq(lambda x4: weights @ [*follow([[x4, 3.4]])[0], 1], -9, 19)
    assert ui.color_at((crossing, 3.4)).max() < 120
    whole, shown = (x @ weights[:-1] + weights[-1] > 0 for x in (X, follow(X[:, [3, 1]])))
    assert f"disagrees with the model for {np.mean(whole != shown):.0%}" in ui.canvas.accessibleDescription()
    ui.click((2, 4))
    np.testing.assert_allclose(ui.window.data()[0][-1], follow([[2, 4]])[0], atol=0.02)


def test_setosa_is_shaded_in_its_own_color(show):
    X, species = load_iris(return_X_y=True)
    ui = show(X, species == 0, solver="newton", l2=1)
    ui.press("Boundary")
    ui.run_to_end()
    red, green, _ = ui.color_at((5.25, 3.95))
    assert green > red + 10 and "disagrees" not in ui.canvas.accessibleDescription()


def test_in_a_crowd_a_lone_outlier_is_seen_and_zooming_in_gives_markers_to_drag(show):
    X, y = oracles.clouds(150_000)
    X[0] = 14, 14
    ui = show(X, y)
    assert ui.color_at((14, 14))[1] < 100 and ui.color_at((12, 12)).min() == 255
    ui.scroll(ui.canvas.viewport(), ui.pixel(X[5]), 32)
    ui.settle()
    left, right, bottom, top = view_range(ui)
    ui.drag(X[5], (0.9 * left + 0.1 * right, 0.9 * bottom + 0.1 * top))
    assert (ui.window.data()[0] != X).any(axis=1).sum() == 1


def test_the_first_axes_are_features_with_many_values(show):
    ui = show(np.column_stack([y[::-1], X[:, 0], X[:, 0] > 3, X[:, 1]]), y)
    assert [ui.control(name).currentText() for name in ("Across", "Up")] == ["x2", "x4"]


def test_the_boundary_lies_over_a_crowd(show):
    ui = show(*oracles.clouds(150_000), start=[1, 0, -3.4], standardize=False)
    assert ui.color_at((3.4, 3.4)).max() < 90
