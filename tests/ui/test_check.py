"""Compare > Check my run."""

import numpy as np
import pytest
from PySide6.QtCore import QRect
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QPlainTextEdit, QPushButton

from lrgui.ui import theme
from tests.app.contents import content
from tests.driver import LEFT
from tests.explain.check.homework import points, run, sigmoid
from tests.ui.test_views import Shot, plot_area

X, y = points(np.random.default_rng(1), 80, 2)
CHOICES = {"rate": 0.5, "steps": 40, "scaling": "standardized"}
STALE = run(X, y, slip="stale-gradient", **CHOICES)


def click(ui, name):
    QTest.mouseClick(ui.control(name, QPushButton), LEFT)


def paste(ui, text, **typed):
    ui.tab("Compare")
    click(ui, "Check my run…")
    ui.control("Your weights", QPlainTextEdit).setPlainText(text)
    for name, value in typed.items():
        QTest.keyClicks(ui.control(f"Your {name}"), value)
    click(ui, "Check")
    ui.settle()


def my_run_pixels(ui, name):
    plot = ui.find(name)
    return Shot(ui, plot).count(theme.current().warning, QRect(plot.rect()), tolerance=15)


def test_a_wrong_run_plays_beside_the_right_one_and_this_step_opens_at_the_difference(show):
    ui = show(X, y, solver="adam")
    assert my_run_pixels(ui, "loss_plot") == 0
    paste(ui, "\n".join(f"{i} {w}" for i, w in enumerate(STALE)))
    assert (ui.frame.view.tab, ui.frame.iteration) == ("step", 1)
    np.testing.assert_allclose(
        ui.frame.recording.weights, np.roll(run(X, y, **CHOICES), -1, axis=1), atol=1e-9
    )
    assert "never recomputed" in ui.find("verdict").text() and "first differs at step 2" in ui.texts()
    ui.workspace.runs.seek(40)
    assert my_run_pixels(ui, "loss_plot") > 100 and my_run_pixels(ui, "canvas") > 100
    plot = ui.find("loss_plot")
    assert Shot(ui, plot).count(theme.current().ink, plot_area(plot), tolerance=70) > 10  # the step's ring
    click(ui, "Show the numbers")
    ui.settle()
    _, intercept, *_ = ui.control("Your weights").lines
    assert intercept[0] == "intercept" and float(intercept[1]) == pytest.approx(STALE[2, 0], rel=1e-6)
    click(ui, "Remove my run")
    assert my_run_pixels(ui, "loss_plot") == 0


def test_it_is_one_undo_step_and_is_saved_whole(show, tmp_path):
    ui = show(X, y, solver="adam")
    document = ui.workspace.document
    before = content(document.work)
    np.save(tmp_path / "w.npy", STALE)
    ui.action("check_run").trigger()
    click(ui, "Open a file…")
    ui.name_file(tmp_path / "w.npy")
    after = content(document.work)
    assert ui.frame.is_modified and ui.frame.checked.report.cause == "stale-gradient"
    ui.action("undo").trigger()
    ui.settle()
    assert content(document.work) == before and "first differs" not in ui.texts()
    ui.action("redo").trigger()
    ui.window.files.saving.save(tmp_path / "checked.lrgui")
    ui.settle()
    other = show()
    other.drop(tmp_path / "checked.lrgui")
    assert content(other.workspace.document.work) == after and my_run_pixels(other, "loss_plot") > 100


def test_a_right_run_bad_text_and_an_edit(show):
    ui = show(X, y)
    paste(ui, "[0.1 0.2 -0.3 0.4]")
    assert "has 4 numbers" in ui.texts() and not ui.frame.can_undo
    paste(ui, str(run(X, y, newton=True, steps=6)))
    assert "Your run is right" in ui.texts() and "has 4 numbers" not in ui.texts()
    assert (ui.frame.settings.solver, ui.frame.settings.standardize) == ("newton-plain", False)
    ui.action("clear").trigger()
    assert ui.frame.checked is None


def test_final_weights_need_the_rate_and_the_iterations(show):
    ui, last = show(X, y), str(run(X, y, **CHOICES)[-1])
    paste(ui, last)
    assert "do not show whether" in ui.texts() and "print(i, " in ui.texts()
    paste(ui, last, rate="fast")
    assert "The learning rate" in ui.texts()
    ui.find("check").reject()
    ui.settle()
    paste(ui, last, rate="0,5", iterations="40")
    assert "40 steps lead to your result" in ui.texts()
    np.testing.assert_allclose(ui.frame.recording.weights[-1], np.roll(run(X, y, **CHOICES)[-1], -1))


def test_summed_costs_are_drawn_as_mean_losses_over_the_right_curve(show):
    ui = show(X, y)
    p = sigmoid(run(X, y, rate=0.02, steps=20, slip="wrong-sign") @ np.c_[np.ones(80), X].T)
    costs = -np.log(np.where(y, p, 1 - p)).sum(axis=1)
    paste(ui, "\n".join(f"cost: {each}" for each in costs))
    assert "goes uphill" in ui.texts() and my_run_pixels(ui, "loss_plot") > 100
    np.testing.assert_allclose(ui.frame.checked.loss, costs / 80)
    assert my_run_pixels(ui, "canvas") == 0  # costs do not tell where the boundary is
