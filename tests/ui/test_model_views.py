"""Sigmoid, one point's card, fit by hand and the canvas's switches."""

from threading import Event

import numpy as np
import pytest
from PySide6.QtCore import QPoint, QRect, QSize, Qt
from PySide6.QtGui import QGuiApplication
from PySide6.QtTest import QTest
from scipy.special import expit, logit

from lrgui.app.training import pacing
from lrgui.app.training.pending_run import PendingRun
from lrgui.ui.canvas.point_card import card_lines
from lrgui.ui.theme import LIGHT
from tests import oracles
from tests.driver import LEFT, wait_until
from tests.ui.test_views import RAW, SIX, Shot, plot_area

X, y = oracles.clouds()


def weights(ui):
    result = ui.window.result()
    return np.append(result.coefficients, result.intercept)


def handle(ui, name):
    return ui.canvas.mapFromScene(ui.canvas.box.mapToScene(*ui.canvas.handles.spots[name]))


def drag_handle(ui, name, to):
    viewport, start, end = ui.canvas.viewport(), handle(ui, name), ui.pixel(to)
    QTest.mousePress(viewport, LEFT, pos=start)
    for place in ((start + end) / 2, end):
        QTest.mouseMove(viewport, place)
    QTest.mouseRelease(viewport, LEFT, pos=end)


def test_in_sigmoid_each_point_stands_at_its_score_with_a_stem_to_the_curve(show):
    points = np.column_stack([SIX[0], [1, 0, 0, -1, 0, 2]])
    ui = show(points, SIX[1], start=(1, 0, 0.5, -5), learning_rate=0.2, **RAW)
    for _ in range(2):
        shot, z = Shot(ui, ui.canvas), points @ weights(ui)[:-1] + weights(ui)[-1]
        for score, label in zip(z, SIX[1], strict=True):
            assert shot.count(LIGHT.class_color(label), (score, label), 9) > 30
        assert all(shot.count(LIGHT.ink, (score, expit(score))) >= 4 for score in (-2.2, 0.4, 1.2))
        assert np.ptp(shot.around((z[5], 0.25))[..., 1]) > 40  # the stem of a red point that scores high
        ui.press("Step")
    ui.workspace.update_view(threshold=0.8)
    assert Shot(ui, ui.canvas).has_ink((logit(0.8), 0.4))
    ui.click((points[2] @ weights(ui)[:-1] + weights(ui)[-1], 1))
    assert ui.frame.view.selection.tolist() == [2] and len(ui.frame.dataset) == 6
    ui.workspace.update_view(selection=np.array([5]))
    score = points[5] @ weights(ui)[:-1] + weights(ui)[-1]
    assert Shot(ui, ui.canvas).count(LIGHT.class_color(0), (score, 0.25)) >= 10  # its stem stands out


def test_in_sigmoid_a_crowd_of_wrong_points_keeps_its_color_inside_its_rings(show):
    x = np.random.default_rng(0).uniform(-2, 2, 500)
    ui = show(np.column_stack([x, np.cos(x)]), np.arange(500) % 2, start=(1, 0, 0), **RAW)
    ui.action("probability_view").trigger()
    shot = Shot(ui, ui.canvas)
    right, wrong = (shot.count(LIGHT.class_color(0), (z, 0), 8) for z in (-1, 1))
    assert wrong > 0.6 * right > 50
    assert shot.count(LIGHT.ink, (1, 0), 16) > shot.count(LIGHT.ink, (-1, 0), 16) + 50


def test_resting_on_a_point_shows_its_card_and_hides_no_point(show):
    ui = show(*SIX, start=(1, 0, -5), **RAW)
    before = Shot(ui, ui.canvas)
    QTest.mouseMove(ui.canvas.viewport(), ui.pixel(SIX[0][5]))
    wait_until(lambda: ui.canvas.card_row == 5)
    assert card_lines(ui.frame, 5) == [
        "Point 6: red",
        *("x1 = 7", "x2 = 5", "z = 2"),
        f"P(green) = σ(z) = {expit(2):.4f}",
        f"P(red) = {expit(-2):.4f}",
        f"loss = −ln {expit(-2):.4f} = {np.log1p(np.exp(2)):.3f}",
    ]
    shot = Shot(ui, ui.canvas)
    assert (shot.rgb != before.rgb).any(axis=2).sum() > 5000
    assert all(shot.count(LIGHT.class_color(label), spot) > 15 for spot, label in zip(*SIX, strict=True))


def test_a_sure_points_probability_has_the_digits_to_check_its_loss_by(show):
    ui = show(*SIX, start=(0, 0, -10), **RAW)
    p, loss = map(float, card_lines(ui.frame, 5)[-1].removeprefix("loss = −ln ").replace("−", "-").split("="))
    assert -np.log(p) == pytest.approx(loss, rel=1e-3) and loss == pytest.approx(np.exp(-10), rel=1e-3)


def test_a_markers_area_can_show_its_share_of_the_loss(show):
    ui = show(*SIX, start=(0.3, 0, -1.5), **RAW)
    ui.action("loss_sizes").trigger()
    shot, red = Shot(ui, ui.canvas), SIX[0][SIX[1] == 0]
    areas = np.array([shot.count(LIGHT.class_color(0), spot, 20) for spot in red])
    losses = np.log1p(np.exp(0.3 * red[:, 0] - 1.5))
    np.testing.assert_allclose(areas / areas.sum(), losses / losses.sum(), rtol=0.2)


def test_each_layer_can_be_switched_off_and_a_copied_picture_follows(show):
    ui = show(*SIX, start=(1, 0, -5), learning_rate=0.2, **RAW)
    ui.press("Step")
    ui.settle()
    w = weights(ui)
    dashed = ((logit(0.1) - w[2] - 6.5 * w[1]) / w[0], 6.5)
    places = {"shading": (1, 6), "dashed_lines": dashed, "rings": SIX[0][5], "earlier_boundaries": (5, 7.5)}
    copies = []
    for name, place in places.items():
        before = Shot(ui, ui.canvas).around(place, 11)
        ui.action(name).trigger()
        assert (Shot(ui, ui.canvas).around(place, 11) > before + 15).any()
        ui.action("copy_canvas").trigger()
        ui.settle()
        copies.append(bytes(QGuiApplication.clipboard().image().constBits()))
    assert len(set(copies)) == 4


def test_the_equation_shows_no_rounding_noise_but_keeps_a_weight_that_is_small_by_its_units(show):
    points = np.array([[x, height] for x in (0.1, 0.7, 1.3, 1.9) for height in (-0.3, 0.9)])
    ui = show(points - [1, 0], [0, 0, 1, 1, 0, 0, 1, 1], solver="newton")
    ui.run_to_end()
    assert "×10" not in ui.canvas.accessibleDescription()
    ui = show(X * [1e16, 1], y, solver="newton")
    ui.run_to_end()
    assert "×10" in ui.canvas.accessibleDescription()


def test_handles_move_turn_and_steepen_the_line_and_run_starts_from_it(show):
    ui = show(X, y)
    assert not ui.canvas.handles
    ui.key(Qt.Key.Key_H)
    drag_handle(ui, "first", (4.5, 2))
    drag_handle(ui, "second", (2, 4.5))
    w = weights(ui)
    np.testing.assert_allclose(np.array([[4.5, 2, 1], [2, 4.5, 1]]) @ w, 0, atol=0.06)
    drag_handle(ui, "move", (3, 3))
    np.testing.assert_allclose(weights(ui), [*w[:2], -3 * w[:2].sum()], rtol=0.02)
    drag_handle(ui, "steepness", (4, 4))
    assert ui.frame.recording  # with no wait for the worker
    w, best = weights(ui), -oracles.statsmodels_fit(X, y).llf / len(y)
    assert expit(w @ [4, 4, 1]) == pytest.approx(0.9, abs=0.01)
    assert ui.canvas.headline == f"Your line: loss {oracles.loss(X, y, w):.4f}. Best possible: {best:.4f}."
    above = QRect(0, 0, ui.canvas.width(), plot_area(ui.canvas).top())
    assert Shot(ui, ui.canvas).count(LIGHT.accent_ink, above) > 100
    ui.press("Undo")
    assert weights(ui) @ [4, 4, 1] != pytest.approx(w @ [4, 4, 1], abs=0.2)
    ui.press("Redo")
    ui.run_to_end()
    np.testing.assert_allclose(ui.window.result().history.weights[0], w)
    assert not ui.canvas.headline


def test_handles_show_near_the_line_and_a_click_on_one_adds_a_point(show):
    ui = show(*SIX, start=(1, 0, -5), **RAW)
    QTest.mouseMove(ui.canvas.viewport(), ui.pixel((5, 7)) + QPoint(9, 0))
    spot = handle(ui, "move")
    assert Shot(ui, ui.canvas).count(LIGHT.accent, QRect(spot - QPoint(2, 2), QSize(5, 5))) == 25
    QTest.mouseClick(ui.canvas.viewport(), LEFT, pos=spot)
    assert len(ui.frame.dataset) == 7 and ui.frame.settings.start == (1, 0, -5)
    QTest.mouseMove(ui.canvas.viewport(), ui.pixel((1.5, 5)))
    assert not ui.canvas.handles


def on_screen(ui):
    """The canvas as it was last painted. Grabbing the widget would paint it anew."""
    for _ in range(2):  # the scene gathers what has changed, and then the window paints it
        QGuiApplication.processEvents()
    area = QRect(ui.canvas.mapTo(ui.window, QPoint()), ui.canvas.size())
    return ui.window.screen().grabWindow(ui.window.winId()).toImage().copy(area)


def test_the_canvas_is_painted_again_for_changes_that_leave_the_weights_alone(show, monkeypatch):
    ui = show(*SIX, start=(1, 0, -5), **RAW)
    ui.key(Qt.Key.Key_H)
    ui.settle()
    with_handles = on_screen(ui)
    monkeypatch.setattr(pacing, "moved", lambda position, *_: position)  # the first step never comes
    for is_paused in (False, True):
        ui.key(Qt.Key.Key_Space)
        assert (on_screen(ui) == with_handles) == is_paused
    begin, is_painted = PendingRun.trainer, Event()
    monkeypatch.setattr(PendingRun, "trainer", lambda *given: is_painted.wait(60) and begin(*given))
    ui.choose("Solver", "Mini-batch SGD")
    on_screen(ui)
    is_painted.set()
    ui.settle()
    assert on_screen(ui) != with_handles  # the batch glows
    ui.key(Qt.Key.Key_S)
    ui.choose("Solver", "Newton")
    ui.action("rings").trigger()  # off, since they follow the markers' sizes
    ui.settle()
    evenly_sized = on_screen(ui)
    ui.action("loss_sizes").trigger()
    assert on_screen(ui) != evenly_sized


def test_nothing_of_a_wide_equation_stays_behind_on_leaving_the_sigmoid_view(show):
    ui = show(X, y, degree=2, start=[-0.001234] * 6)
    for name in ("probability_view", "points_view"):
        ui.action(name).trigger()
        ui.canvas.viewport().repaint(0, 0, 9, 9)  # as a button on it does, before the scene has caught up
        ui.settle()
        left_behind = on_screen(ui)
    ui.canvas.viewport().update()
    assert on_screen(ui) == left_behind


def test_the_keys_fit_a_curve_by_hand_in_one_undo_step(show):
    ui = show(X[:, 0], y)
    ui.key(Qt.Key.Key_H)
    slope, intercept = weights(ui)
    ui.key(Qt.Key.Key_Right, Qt.KeyboardModifier.AltModifier)
    assert weights(ui)[0] == pytest.approx(slope) and weights(ui)[1] < intercept
    ui.key(Qt.Key.Key_Greater)
    ui.key(Qt.Key.Key_BracketRight)
    assert weights(ui)[0] == pytest.approx(-1.12 * slope)
    ui.press("Undo")
    assert ui.frame.settings.start == "zeros"


def test_an_experiment_keeps_the_view_and_its_switches(ui, show, tmp_path):
    names = ("class_3", "rings", "loss_sizes", "probability_view")
    for name in names:
        ui.action(name).trigger()
    ui.window.files.saving.save(tmp_path / "work.lrgui")
    ui.settle()
    other = show()
    other.drop(tmp_path / "work.lrgui")
    assert [other.action(name).isChecked() for name in names] == [True, False, True, True]
