import threading

import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QComboBox, QLineEdit, QSlider

import lrgui
from lrgui.app.training import pacing
from lrgui.model.solvers import SOLVERS
from lrgui.model.training.loop import Trainer
from tests import oracles
from tests.driver import LEFT, RIGHT, wait_until
from tests.oracles import gradient, weights_of

X, y = oracles.clouds()
RAW = {"standardize": False, "learning_rate": 0.1}
ENDLESS = {"iterations": 1_000_000, "tolerance": 0}


def step(ui, times=1):
    for _ in range(times):
        ui.key(Qt.Key.Key_Right)
    ui.settle()
    return weights_of(ui.window.result())


def start_running(ui):
    ui.choose("Speed", "Max")
    ui.press("Run")
    wait_until(lambda: ui.frame.cursor > 0)


def test_first_launch_starts_visibly_wrong_and_converges(ui):
    points, labels = ui.window.data()
    assert np.mean((ui.window.result().predict_proba(points) > 0.5) == labels) < 0.7
    ui.run_to_end()
    assert ui.window.result().status == "converged" and "Converged" in ui.texts()
    assert ui.window.result().loss == pytest.approx(
        -oracles.statsmodels_fit(points, labels).llf / 100, abs=1e-6
    )


@pytest.mark.parametrize("solver", SOLVERS)
def test_the_window_agrees_with_fit(show, solver):
    options = {"solver": solver, "iterations": 300, "test_fraction": 0.2}
    ui = show(X, y, **options)
    step(ui, 2)
    ui.run_to_end()
    shown, expected = ui.window.result(), lrgui.fit(X, y, **options)
    assert shown.status == expected.status
    np.testing.assert_array_equal(shown.history.weights, expected.history.weights)


def test_training_runs_on_a_thread_of_its_own(show, monkeypatch):
    threads, advance = set(), Trainer.advance
    monkeypatch.setattr(
        Trainer,
        "advance",
        lambda *given: threads.add(threading.current_thread().name) or advance(*given),
    )
    show(X, y).run_to_end()
    assert threads == {"lrgui training_0"}


def test_step_back_and_reset(show):
    ui = show(X, y, **RAW)
    first = step(ui)
    np.testing.assert_allclose(first, -0.1 * gradient(X, y, np.zeros(3)))
    np.testing.assert_allclose(step(ui), first - 0.1 * gradient(X, y, first))
    assert ui.frame.recording.last == 2
    ui.press("Back")
    np.testing.assert_array_equal(weights_of(ui.window.result()), first)
    ui.key(Qt.Key.Key_Home)
    assert not weights_of(ui.window.result()).any()


def test_after_the_limit_run_continues_if_it_is_raised_and_else_starts_over(show):
    ui = show(X, y, iterations=10, **RAW)
    ui.run_to_end()
    ui.type("Iterations", "10,000")
    assert ui.window.result().iterations == 10
    ui.run_to_end()
    np.testing.assert_array_equal(
        ui.window.result().history.loss, lrgui.fit(X, y, solver="gd", **RAW).history.loss
    )
    step(ui)
    assert ui.window.result().iterations == 10_001
    ui.press("Run")
    assert ui.frame.cursor == 0 and len(ui.frame.previous_loss) == 10_002


def test_after_reset_nothing_of_the_old_curve_stays_on_the_loss_plot(ui):
    plot = ui.find("loss_plot")

    def has_curve_in_the_middle():
        image = plot.viewport().grab().toImage()
        colors = (image.pixelColor(image.width() // 2, y) for y in range(image.height()))
        return any(color.blue() - color.red() > 80 for color in colors)

    ui.window.resize(1280, 900)
    ui.run_to_end()
    assert has_curve_in_the_middle()
    ui.press("Reset")  # the previous run's gray curve now reaches far beyond the plot
    ui.settle()
    assert not has_curve_in_the_middle()


def test_a_new_learning_rate_applies_from_the_cursor(show):
    ui = show(X, y, **RAW)
    third = step(ui, 3)
    step(ui, 4)
    ui.click((3, ui.window.result().loss), plot=ui.find("loss_plot"))
    ui.type("Learning rate", "1e-5")
    assert (ui.frame.recording.last, ui.frame.recording.rate_changes()) == (3, [3])
    np.testing.assert_allclose(step(ui), third - 1e-5 * gradient(X, y, third), rtol=1e-12)


def test_the_timeline_goes_to_any_iteration(show):
    ui = show(X, y, iterations=200, **RAW)
    timeline = ui.find("timeline")
    QTest.mouseClick(timeline, LEFT, pos=timeline.rect().center())
    ui.settle()
    assert abs(ui.window.result().iterations - 100) <= 1


def test_an_edit_keeps_the_line_softens_it_and_plays_on(show):
    ui = show([[1, 1], [2, 1], [8, 8], [9, 9]], [0, 0, 1, 1], solver="newton")
    ui.run_to_end()
    before = weights_of(ui.window.result())
    ui.click((8.5, 8.5), RIGHT)
    after = ui.window.result()
    assert after.iterations == 0 and after.loss <= 0.7
    np.testing.assert_allclose(weights_of(after) / after.intercept, before / before[-1])

    ui = show(X, y, **ENDLESS)
    start_running(ui)
    ui.click((2, 2))
    wait_until(lambda: ui.frame.cursor > 0)
    assert ui.frame.is_playing and len(ui.frame.recording.dataset) == len(y) + 1


def test_live_fit_follows_a_drag_and_gives_way_to_step(show):
    ui = show(X, y)
    ui.press("Live fit")
    ui.drag(X[0], (5, 5), release=False)
    ui.settle()
    np.testing.assert_allclose(
        weights_of(ui.window.result()), oracles.statsmodels_fit(*ui.window.data()).params, rtol=1e-6
    )
    QTest.mouseRelease(ui.canvas.viewport(), LEFT)
    ui.choose("Data", "Separable")
    ui.settle()
    assert "lightly penalized" in ui.texts()
    step(ui)
    assert not ui.control("Live fit").isChecked() and not ui.window.result().history.weights[0].any()


@pytest.mark.parametrize("rows", [80, 300_000])
def test_pause_reset_a_new_file_and_closing_work_mid_run(show, tmp_path, rows):
    ui = show(*oracles.clouds(rows), **ENDLESS)
    start_running(ui)
    ui.key(Qt.Key.Key_Space)
    paused_at = ui.frame.cursor
    ui.settle()
    assert ui.frame.cursor == paused_at
    start_running(ui)
    ui.press("Reset")
    ui.settle()
    assert ui.frame.recording.last == 0

    frames = []
    ui.workspace.frame_changed.connect(frames.append)
    start_running(ui)
    (tmp_path / "new.txt").write_text("1 2 0\n3 4 1\n2 2 1\n")
    ui.drop(tmp_path / "new.txt")
    assert ui.window.data()[1].tolist() == [0, 1, 1]
    assert all(frame.recording.dataset is frame.dataset for frame in frames if frame.recording)
    start_running(ui)
    assert ui.window.close()


def test_a_recipe_shows_its_settings_waits_and_restores_the_users_own(show):
    ui = show(X, y, learning_rate=0.3)
    ui.action("recipe_newton").trigger()
    assert "Hovering is expected" in ui.texts()
    ui.action("recipe_descent").trigger()
    assert not (
        ui.control("Standardize features").isChecked() or ui.control("Stop when converged").isChecked()
    )
    assert ui.frame.cursor == 0 and not ui.frame.is_playing
    ui.run_to_end()
    weights = np.zeros(3)
    for _ in range(10_000):
        weights -= 0.01 * gradient(X, y, weights)
    np.testing.assert_allclose(weights_of(ui.window.result()), weights, rtol=1e-10)
    ui.press("Restore my settings")
    assert (
        ui.control("Learning rate", QLineEdit).text() == "0.3"
        and ui.control("Standardize features").isChecked()
    )


@pytest.mark.parametrize(
    "options",
    [
        {"learning_rate": 1e6},
        {"solver": "newton-plain", "start": "ones", "standardize": False},
        {"learning_rate": 1e6, "l2": 1},
    ],
)
def test_divergence_is_said_and_drawn(show, options):
    ui = show(X * 20, y, **options)
    ui.run_to_end()
    for name in ("log_loss", "log_iterations"):
        ui.action(name).trigger()
        ui.window.grab()
    assert ui.window.result().status == "diverged" and "Diverged" in ui.texts()


def test_keys_stay_with_a_field_until_it_is_committed(show):
    ui = show(X, y)
    ui.type("Learning rate", "0.25", enter=False)
    for key in (Qt.Key.Key_Left, Qt.Key.Key_Right, Qt.Key.Key_Space):
        ui.key(key)
    assert ui.frame.cursor == 0 and not ui.frame.is_playing
    ui.press("Step")
    assert ui.frame.settings.learning_rate == 0.25 and QApplication.focusWidget() is ui.canvas
    ui.press("More")
    ui.press("Standardize features")
    assert QApplication.focusWidget() is ui.canvas


def test_refused_text_names_the_cause_and_changes_nothing(ui):
    ui.type("Learning rate", "fast")
    assert "must be a number" in ui.texts() and ui.control("Learning rate", QLineEdit).text() == "0.5"


def test_scrolling_changes_no_control(ui):
    before = ui.frame.settings
    for widget in (ui.control("Solver", QComboBox), ui.control("Learning rate slider", QSlider)):
        ui.scroll(widget, QPoint(5, 5), -1)
    assert ui.frame.settings == before


def test_newton_says_why_it_has_no_learning_rate(ui):
    ui.choose("Solver", "Newton")
    field = ui.control("Learning rate", QLineEdit)
    assert not field.isEnabled() and "no learning rate" in field.toolTip()


def test_a_small_window_keeps_run_and_step_in_sight(ui):
    ui.window.resize(1024, 540)
    ui.settle()
    assert (ui.window.width(), ui.window.height()) == (1024, 540)
    assert all(
        ui.control(name).visibleRegion().boundingRect() == ui.control(name).rect() for name in ("Run", "Step")
    )
    assert not ui.find("loss_plot").isVisible()
    ui.key(Qt.Key.Key_T)
    assert ui.find("loss_plot").isVisible()


@pytest.mark.parametrize("length", [8, 10_000, 1_000_000])
def test_auto_takes_about_six_seconds_and_begins_slowly(length):
    positions = [0.0]
    while positions[-1] < length:
        positions.append(pacing.moved(positions[-1], 1 / 60, pacing.AUTO, length))
    assert 5 < len(positions) / 60 < 7 and positions[30] < 10


def test_a_recipes_line_stops_describing_settings_that_have_changed(show):
    ui = show(X, y)
    ui.action("recipe_descent").trigger()
    ui.type("Iterations", "50")
    assert "10,000 iterations" not in ui.texts()
    ui.press("Restore my settings")
    assert ui.control("Iterations", QLineEdit).text() == "10,000"


def test_the_users_own_points_start_from_zeros_and_not_from_the_first_wrong_line(ui):
    assert weights_of(ui.window.result()).any()
    ui.press("Clear")
    ui.click((2, 2))
    ui.click((7, 7), RIGHT)
    ui.settle()
    assert not weights_of(ui.window.result()).any()
