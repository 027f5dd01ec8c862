import threading
from contextlib import closing
from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QFontMetricsF
from PySide6.QtWidgets import QAbstractButton, QTabBar

from lrgui.cli import main
from lrgui.explain.landscape.surface import LossSlice
from lrgui.ui.figures import stills
from lrgui.ui.figures.figure import Figure, completed
from lrgui.ui.panels.landscape.framing import compared_on_surface
from lrgui.ui.theme import LIGHT
from tests import oracles
from tests.driver import wait_until
from tests.ui.test_legibility import ticks
from tests.ui.test_views import Shot

X, y = oracles.clouds()
U = oracles.standardized(X)


def landscape(ui):
    wait_until(lambda: ui.find("landscape") and ui.find("landscape").sample and ui.workspace.is_idle)
    return ui.find("landscape")


def is_in_view(plot, spots):
    low, high = np.transpose(plot.getViewBox().viewRange())
    return bool(((low < spots) & (spots < high)).all())


def test_it_opens_first_and_all_titles_fit(ui):
    assert landscape(ui).isVisible() and "held at the optimum" in ui.texts()
    bar = ui.find("tabs", QTabBar)
    titles = [bar.tabText(index) for index in range(bar.count())]
    assert titles == ["Landscape", "This step", "Scores", "Compare", "Points"]
    assert bar.tabRect(4).right() <= bar.width()
    for index, title in enumerate(titles):
        assert bar.tabRect(index).width() > bar.fontMetrics().horizontalAdvance(title)


def test_it_frames_the_path_and_the_optimum_and_is_computed_off_the_gui_thread(show, monkeypatch):
    threads, mesh = set(), LossSlice.mesh
    monkeypatch.setattr(LossSlice, "mesh", lambda *given: threads.add(threading.get_ident()) or mesh(*given))
    ui = show(X, y, solver="momentum", start=(-6, 9, 1))
    ui.run_to_end()
    plot = landscape(ui)
    assert plot.sample.plane.center == pytest.approx(oracles.statsmodels_fit(U, y).params[:2])
    assert is_in_view(plot, ui.frame.recording.weights[:, :2])
    assert threads and threading.get_ident() not in threads
    contour_map = plot.sample.contour_map
    ui.key(Qt.Key.Key_Left)
    assert landscape(ui).sample.contour_map.surface is contour_map.surface


@pytest.mark.parametrize("solver", ["gd", "sgd", "adam", "newton"])
def test_the_arrow_points_where_the_next_step_lands(show, solver):
    ui = show(X, y, solver=solver, start=(-1, 0.5, 0.3))
    for _ in range(3):
        promised = landscape(ui).next_spot()
        assert (landscape(ui).sample.ellipse is not None) == (solver == "newton")
        ui.key(Qt.Key.Key_Right)
        ui.settle()
        np.testing.assert_array_equal(promised, ui.frame.predictor.weights[:2])


def test_a_click_starts_from_there_on_the_chosen_weights(show):
    ui = show(X, y, solver="gd")
    landscape(ui)
    ui.press("Axes")
    ui.choose("Weight up", "b: intercept")
    ui.press("Live fit")
    ui.click((0.9, -0.1), plot=landscape(ui))
    ui.settle()
    best = oracles.statsmodels_fit(U, y).params
    assert ui.frame.predictor.weights == pytest.approx([0.9, best[1], -0.1], abs=0.03)
    assert ui.frame.iteration == 0 and not ui.frame.is_live
    ui.choose("Weight across", "b: intercept")
    assert ui.frame.view.landscape_axes == (2, 0)
    ui.workspace.update_view(landscape_axes=(7, 1))
    assert landscape(ui).sample.plane.axes == (0, 1)


def test_a_narrow_slanted_valley_is_drawn_narrow_and_in_one_piece(show):
    far = X * [1, 1.7] + [300, -210]
    plot = landscape(show(far, y, standardize=False))
    (left, right), (bottom, top) = plot.getViewBox().viewRange()
    assert (right - left) / (top - bottom) == pytest.approx(plot.area.width / plot.area.height)
    contour_map = plot.sample.contour_map
    lowest = contour_map.contours[-1]
    assert len(lowest.outlines) == 1
    outline = lowest.outlines[0]
    length, width = np.linalg.svd(outline - outline.mean(axis=0), compute_uv=False)
    assert length > 30 * width
    seen = [spot for spot in outline if is_in_view(plot, spot)]
    losses = [oracles.loss(far, y, contour_map.surface.plane.weights_at(spot)) for spot in seen]
    assert np.array([min(losses), max(losses)]) == pytest.approx(lowest.loss, rel=0.06)


def test_it_says_when_there_is_no_optimum_a_sample_or_no_data(show):
    ui = show(X, X[:, 0] > 3.4)
    assert not landscape(ui).sample.contour_map.surface.is_optimum and "Separable: no optimum" in ui.texts()
    ui.press("Clear")
    assert ui.find("landscape").sample is None and "no optimum" not in ui.texts()
    ui = show(*oracles.clouds(2500))
    assert landscape(ui) and "2,000 of 2,500 points" in ui.texts()


def test_a_run_that_blows_up_stays_in_view(show):
    ui = show(X, y, solver="gd", l2=100, learning_rate=1e6)
    ui.run_to_end()
    weights = ui.frame.predictor.weights[:2]
    assert abs(weights).max() > 1e90 and is_in_view(landscape(ui), weights)
    assert not landscape(ui).grab().isNull()


def test_a_figure_is_all_vectors_and_has_the_compared_runs_of_its_own_model(show, monkeypatch):
    ui = show(X, y, solver="newton")
    ui.choose("Speed", "Max")
    ui.workspace.runs.race([ui.frame.settings.updated(**each) for each in ({"degree": 2}, {"solver": "gd"})])
    ui.settle()
    assert [index for index, _ in compared_on_surface(ui.frame)] == [1]
    ui.workspace.runs.seek(0)  # where there is an arrow too
    with closing(Figure("landscape", ui.frame)) as figure:
        monkeypatch.delattr(LossSlice, "mesh")  # nothing slow is left to do
        text = completed(stills.drawn(figure, ".svg")).decode()
    assert "<image" not in text and "degree 2" not in text
    for words in ("held at the optimum", "standardized", "Newton, degree 1", "Gradient descent, degree 1"):
        assert words in text


def test_many_weights_open_in_the_plane_of_the_path_which_stays_put_and_named_ones_remain(show):
    site = pd.Series(np.resize(["north", "south"], len(y)))
    species = np.resize(["ash", "elm", "oak"], len(y))
    ui = show(
        pd.DataFrame({"age": X[:, 0], "site": site}), species, solver="gd", start="random", iterations=50
    )
    plane = landscape(ui).sample.plane
    ui.run_to_end()
    assert landscape(ui).sample.plane is plane and "9 weights, in the path's plane" in ui.texts()
    shot = Shot(ui, landscape(ui))
    assert shot.count(LIGHT.accent, (0, 0), 3) >= 3  # the start
    ui.press("Axes")
    ui.choose("Weight up", "w2: oak, site[south]")
    assert landscape(ui).sample.plane.axes == (0, 7)
    assert "oak, site[south]" in landscape(ui).getAxis("left").labelText
    ui.choose("Weight across", "Follow the path")
    assert landscape(ui).sample.plane.axes == ()


def along_the_step(ui):
    landscape(ui)
    ui.press("Along the step")
    ui.settle()
    return ui.find("along_step")


def test_along_the_step_draws_its_three_curves_and_follows_the_cursor(show):
    ui = show(U, y, solver="gd", learning_rate=3, start=(-2, 2, 0), standardize=False)
    plot, w = along_the_step(ui), np.array([-2.0, 2, 0])
    for _ in range(2):
        g, now, shot = oracles.gradient(U, y, w), oracles.loss(U, y, w), Shot(ui, plot)
        s = -3 * g
        assert shot.count(LIGHT.accent, (2, oracles.loss(U, y, w + 2 * s))) >= 3
        assert shot.count(LIGHT.muted, (0.9, now + 0.9 * g @ s), 3, 60)
        assert shot.count(LIGHT.warning, (1.4, now + 1.4 * g @ s + 0.98 * s @ oracles.hessian(U, w) @ s), 4)
        w += s
        ui.key(Qt.Key.Key_Right)
    ui.press("Along the step")
    assert plot.isVisible() and ui.control("Along the step", QAbstractButton).isChecked()
    ui.press("Map")
    assert landscape(ui).isVisible() and not plot.isVisible()


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"solver": "gd", "learning_rate": 300}, "The step is too long"),
        ({"solver": "gd", "learning_rate": 0.1}, "a longer one would gain more"),
        ({"solver": "newton"}, "goes to the bottom of its parabola"),
        ({"solver": "newton-plain", "start": (5, 5, 0)}, "overshoots"),
        ({"solver": "newton", "start": (5, 5, 0)}, "The line search tried"),
    ],
)
def test_along_the_step_says_what_it_shows(show, options, words):
    ui = show(U, y, standardize=False, **options)
    plot = along_the_step(ui)
    assert words in ui.texts()
    for t, height in plot.picture.profile.trials[:1]:
        top = plot.area.extent.top
        assert Shot(ui, plot).count(LIGHT.ink, (t, min(plot.picture.profile.loss_now + height, top)), 5, 70)


def test_a_first_try_near_the_step_is_not_named_over_it(ui):
    ui.workspace.update_settings(solver="newton", start=(5, -5, 0))
    plot = along_the_step(ui)
    assert 1 < plot.picture.profile.trials[:, 0].max() < 1.2
    places = ticks(plot, "bottom")
    assert "next" in places and not any(a.intersects(b) for a, b in combinations(places.values(), 2))


def test_the_numbers_of_a_tiny_step_keep_clear_of_the_axis_title(show):
    ui = show(U, y, solver="gd", learning_rate=1e-10, standardize=False)
    axis = along_the_step(ui).getAxis("left")
    ui.window.grab()
    ui.settle()
    [(spacing, values)] = axis.tickValues(*axis.range, axis.height())
    numbers = map(QFontMetricsF(LIGHT.font(11.5)).horizontalAdvance, axis.tickStrings(values, 1, spacing))
    assert max(numbers) + 0.8 * axis.label.boundingRect().height() < axis.width()


def test_along_the_step_is_saved_and_exported(show, tmp_path):
    ui = show(X, y, solver="newton")
    along_the_step(ui)
    ui.window.files.saving.save(path := tmp_path / "step.lrgui")
    ui.settle()
    ui.press("Map")
    ui.drop(path)
    assert ui.find("along_step").isVisible()
    assert not main(["render", str(path), "--view", "step", "-o", str(tmp_path / "step.svg")])
    text = (tmp_path / "step.svg").read_text(encoding="utf-8")
    assert all(words in text for words in ("tangent", "bottom of its parabola", "next"))


def test_the_dot_follows_a_line_moved_by_hand_with_no_wait_for_other_threads(show):
    ui = show(X, y, solver="gd", start=(1, 0.5, 0))
    ui.key(Qt.Key.Key_H)
    plot, before = landscape(ui), ui.frame.predictor.weights
    for _ in range(12):
        ui.key(Qt.Key.Key_BracketRight)
    after, image = ui.frame.predictor.weights, plot.viewport().grab().toImage()
    assert abs(after - before)[:2].max() > 0.2
    assert image.pixelColor(ui.pixel(after[:2], plot)).name() == LIGHT.accent
